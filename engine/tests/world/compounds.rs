use firkin_engine::glam::{DVec3, Quat};

use super::*;

fn block(x: f32) -> ColliderDef {
    ColliderDef::new(Shape::cuboid(Vec3::ONE).unwrap()).position(Vec3::X * x)
}

#[test]
fn mass_is_shared_by_volume_after_the_parts_that_have_a_density() {
    let mut world = in_space();
    let mut weigh = |def: BodyDef| {
        let id = world.add_body(&def)?;
        world.body(id).map(|it| (it.mass(), it.centre_of_mass().x))
    };
    let pair = |a, b| BodyDef::compound([a, b]);
    assert_eq!(weigh(pair(block(0.0), block(4.0))), Ok((2_000.0, 2.0)));
    assert_eq!(weigh(pair(block(0.0), block(4.0).sensor(true))), Ok((1_000.0, 0.0)));
    assert_eq!(weigh(pair(block(0.0).density(30.0), block(4.0)).mass(40.0)), Ok((40.0, 1.0)));
    let dense = || pair(block(0.0).density(1.0), block(4.0).density(3.0));
    assert_eq!([weigh(dense()), weigh(dense().mass(8.0))], [Ok((4.0, 3.0)), Ok((8.0, 3.0))]);
    for (def, why) in [
        (pair(block(0.0).density(30.0), block(4.0)).mass(30.0), "weigh 30 kg"),
        (BodyDef::compound([]), "needs a collider"),
        (BodyDef::compound(vec![block(0.0); 4_097]), "too many colliders"),
        (pair(block(0.0), block(f32::NAN)), "collider position is NaN"),
        (pair(block(0.0), block(1.0).density(0.0)), "density is 0"),
        (dense().inertia(Vec3::X), "inertia is 0"),
        (dense().centre_of_mass(Vec3::INFINITY), "centre of mass is inf"),
        (dense().gravity_scale(1e3), "gravity scale is 1000"),
    ] {
        let said = weigh(def).unwrap_err().to_string();
        assert!(said.contains(why), "no {why:?} in {said:?}");
    }
}

#[test]
fn a_collider_comes_and_goes_with_its_mass_and_the_body_moves_on_as_it_was() {
    let mut world = in_space();
    let id = world.add_body(&cube(0.0, 0.0).spin(Vec3::Z)).unwrap();
    let added = world.add_collider(id, &block(2.0)).unwrap();
    let body = world.body(id).unwrap();
    assert_eq!((added, body.mass(), body.position()), (ColliderId(1), 20.0, Vec3::ZERO));
    assert_eq!((body.centre_of_mass(), body.velocity()), (Vec3::X, Vec3::Y));
    assert!(body.inertia().z_axis.abs_diff_eq(DVec3::Z * (20.0 + 20.0 / 6.0), 1e-4));

    world.remove_collider(id, ColliderId(0)).unwrap();
    let body = world.body(id).unwrap();
    assert_eq!(
        (body.mass(), body.velocity(), body.colliders()[0].id()),
        (10.0, Vec3::Y * 2.0, added)
    );
    assert!(matches!(world.remove_collider(id, ColliderId(0)), Err(Error::StaleHandle { .. })));
    assert_eq!(world.remove_collider(id, added), Err(Error::NoCollider));
    assert_eq!(world.add_collider(id, &block(0.0)), Ok(ColliderId(2)));
}

#[test]
fn what_rests_on_a_collider_falls_when_that_is_removed() {
    for kind in [BodyKind::Dynamic, BodyKind::Fixed] {
        let mut world = on_ground();
        let bench = BodyDef::compound([block(0.0), block(3.0)]).kind(kind).position(Vec3::Y * 0.5);
        let [bench, rider] = [bench, cube(3.0, 1.5)].map(|def| world.add_body(&def).unwrap());
        run(&mut world, 60);
        assert!(world.body(rider).unwrap().is_asleep() && height(&world, rider) > 1.499);
        world.remove_collider(bench, ColliderId(1)).unwrap();
        run(&mut world, 60);
        assert!((height(&world, rider) - 0.5).abs() < 0.001);
    }
}

#[test]
fn hits_and_events_name_the_collider_and_each_has_its_own_filter_and_sensor_flag() {
    let mut world = on_ground();
    let ghost = block(4.0).filter(Filter::new(2, 2));
    let row = BodyDef::compound([block(0.0), block(2.0), ghost, block(6.0).sensor(true)]);
    let row = world
        .add_body(&row.kind(BodyKind::Fixed).position(Vec3::Y * 2.0).reports_contacts(true))
        .unwrap();
    let struck =
        |x| world.solids().ray(Vec3::new(x, 9.0, 0.0), Vec3::Y * -20.0).unwrap().unwrap().collider;
    assert_eq!(
        [0.0, 1.0, 2.0, 6.0].map(struck),
        [Some(ColliderId(0)), None, Some(ColliderId(1)), None]
    );

    let balls = [2.0, 4.0, 6.0].map(|x| world.add_body(&ball(x, 3.2)).unwrap());
    let events = run(&mut world, 90);
    let began = events.iter().filter(|it| it.began && it.body == row);
    let began: Vec<_> =
        began.map(|it| (it.collider.0, it.against, it.other_collider, it.is_sensed)).collect();
    let first = Some(ColliderId(0));
    assert!(
        began.len() == 2 && began.contains(&(1, Against::Body(balls[0]), first, false)),
        "{began:?}"
    );
    assert!(began.contains(&(3, Against::Body(balls[2]), first, true)));
    assert_near(balls.map(|id| height(&world, id)).into(), [3.0, 0.5, 0.5], 0.001);
}

#[test]
fn locked_axes_keep_their_bits_and_gravity_has_its_scale() {
    let mut world = on_ground();
    let def = cube(0.0, 9.0).locked_position([true, false, false]).locked_rotation([true; 3]);
    let id = world.add_body(&def.gravity_scale(-0.5).velocity(Vec3::X)).unwrap();
    for _ in 0..60 {
        world.apply_force(id, Vec3::new(50.0, 0.0, 10.0), Vec3::ONE).unwrap();
        world.step();
    }
    let body = world.body(id).unwrap();
    assert_eq!((body.position().x, body.rotation()), (0.0, Quat::IDENTITY));
    assert_near(body.velocity(), [0.0, 4.905, 1.0], 0.001);
}

#[test]
fn a_blow_turns_a_body_with_locked_axes_by_its_inertia_about_the_free_one() {
    let mut world = in_space();
    let rod = BodyDef::new(Shape::cuboid(Vec3::new(1.0, 0.2, 0.2)).unwrap()).mass(12.0);
    let leaning = rod.rotation(Quat::from_xyzw(0.0, 0.0, 0.382_683_43, 0.923_879_5));
    let id = world.add_body(&leaning.locked_rotation([true, false, true])).unwrap();
    world.apply_angular_impulse(id, Vec3::new(5.0, 0.56, 0.0)).unwrap();
    assert_near(world.body(id).unwrap().spin(), [0.0, 1.0, 0.0], 1e-4);
}

#[test]
fn the_later_of_two_rules_gives_a_pair_its_friction() {
    use Combine::*;
    for (rules, friction) in [
        ([Usual, Usual], 0.4),
        ([WeakAverage, Usual], 0.5),
        ([WeakAverage, Multiply], 0.16),
        ([Maximum, Multiply], 0.8),
        ([Maximum, Minimum], 0.2),
        ([Average, Minimum], 0.5),
    ] {
        let [a, b] = [(0.2, rules[0]), (0.8, rules[1])]
            .map(|(it, rule)| Material::new(it, 0.0).unwrap().with_friction_rule(rule));
        let mut map = MapBuilder::new();
        map.add_bound(Vec3::ZERO, Vec3::Y, a).unwrap();
        let mut world = World::new(map.build(), WorldSettings::default()).unwrap();
        let id = world.add_body(&cube(0.0, 0.5).material(b).velocity(Vec3::X * 9.81)).unwrap();
        run(&mut world, 60);
        assert_near(world.body(id).unwrap().velocity() / 9.81, [1.0 - friction, 0.0, 0.0], 0.002);
    }
}

#[test]
fn round_parts_on_one_axis_roll_as_one_cylinder_does() {
    let level = Quat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2);
    let disc = |radius: f32, at: Vec3| {
        ColliderDef::new(Shape::cylinder(radius, 0.05).unwrap()).rotation(level).position(at)
    };
    let nut = ColliderDef::new(Shape::sphere(0.1).unwrap()).position(Vec3::Z * 0.1);
    let rolling = |parts: Vec<ColliderDef>| {
        let wheel = BodyDef::compound(parts).position(Vec3::new(-18.0, 0.2, 0.0));
        wheel.velocity(Vec3::X * 80.0).spin(Vec3::Z * -400.0)
    };
    let mut world = on_ground();
    let cam = vec![disc(0.2, Vec3::ZERO), disc(0.1, Vec3::new(0.001, 0.0, 0.1))];
    assert!(world.add_body(&rolling(cam)).is_err(), "only what is round may spin so fast");
    for parts in [
        vec![disc(0.2, Vec3::ZERO)],
        vec![disc(0.2, Vec3::Z * 0.5), disc(0.2, Vec3::Z * -0.5), nut],
    ] {
        let mut world = on_ground();
        let id = world.add_body(&rolling(parts)).unwrap();
        run(&mut world, 24);
        let wheel = world.body(id).unwrap();
        assert_near(wheel.position(), [14.0, 0.2, 0.0], 0.002);
        assert_near(wheel.spin(), [0.0, 0.0, -400.0], 0.05);
    }
}
