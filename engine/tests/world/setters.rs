use super::*;

fn assert_rolls_back(world: &World) {
    let (mut own, mut restored) =
        (world.clone(), World::new(world.map().clone(), *world.settings()).unwrap());
    restored.restore(&own.snapshot()).unwrap();
    run(&mut own, 20);
    run(&mut restored, 20);
    assert!(own.snapshot() == restored.snapshot());
}

#[test]
fn a_shelf_holds_its_load_or_falls_with_it_by_its_kind() {
    use BodyKind::*;
    for [from, to] in [
        [Fixed, Dynamic],
        [Kinematic, Dynamic],
        [Dynamic, Fixed],
        [Dynamic, Kinematic],
        [Fixed, Kinematic],
        [Kinematic, Fixed],
    ] {
        let mut world = on_ground();
        let prop = world.add_body(&cube(0.0, 0.5).kind(Fixed)).unwrap();
        let shelf = world.add_body(&cube(0.0, 1.5).kind(from)).unwrap();
        let load = world.add_body(&cube(0.0, 2.5)).unwrap();
        run(&mut world, 60);
        world.set_kind(shelf, to).unwrap();
        assert_rolls_back(&world);
        world.remove_body(prop).unwrap();
        run(&mut world, 120);
        let expected = if to == Dynamic { 1.5 } else { 2.5 };
        assert!((height(&world, load) - expected).abs() < 2e-3, "{from:?} to {to:?}");
        assert!(world.body(load).unwrap().is_asleep());
    }
}

#[test]
fn a_body_that_is_changed_moves_as_one_that_was_made_so() {
    let ice = Material::new(0.01, 0.6).unwrap();
    let dumbbell = [-1.0, 1.0].map(|x| ColliderDef::new(wedge()).position(Vec3::X * x));
    for def in [cube(0.0, 2.0), BodyDef::compound(dumbbell).mass(10.0).position(Vec3::Y * 2.0)] {
        let (mut made, mut changed) = (on_ground(), on_ground());
        let wanted = def.clone().mass(40.0).material(ice).damping(0.3, 0.2).gravity_scale(0.5);
        let id = made.add_body(&wanted.user_data(u64::MAX).buoyancy(2.0)).unwrap();
        changed.add_body(&def).unwrap();
        changed.set_mass(id, 40.0).unwrap();
        changed.set_material(id, ice).unwrap();
        changed.set_damping(id, 0.3, 0.2).unwrap();
        changed.set_gravity_scale(id, 0.5).unwrap();
        changed.set_buoyancy(id, 2.0).unwrap();
        changed.set_user_data(id, u64::MAX).unwrap();
        for world in [&mut made, &mut changed] {
            world.apply_impulse(id, Vec3::X * 50.0, Vec3::Y).unwrap();
            run(world, 120);
        }
        assert!(made.snapshot() == changed.snapshot());
        made.restore(&changed.snapshot()).unwrap();
        let body = made.body(id).unwrap();
        assert_eq!(
            (body.user_data(), body.buoyancy(), body.damping()),
            (u64::MAX, 2.0, [0.3, 0.2])
        );
    }
}

#[test]
fn a_change_of_gravity_or_of_friction_wakes_what_slept_under_the_old() {
    let mut world = on_ground();
    let id = world.add_body(&cube(0.0, 0.5)).unwrap();
    let slides = |world: &mut World| {
        run(world, 90);
        !world.body(id).unwrap().is_asleep()
    };
    world.set_gravity(Vec3::new(2.0, -9.0, 0.0)).unwrap();
    assert!(!slides(&mut world));
    let mut icy = world.clone();
    icy.set_material(id, Material::new(0.0, 0.0).unwrap()).unwrap();
    world.set_gravity(Vec3::new(6.0, -9.0, 0.0)).unwrap();
    assert!(slides(&mut icy) && slides(&mut world));
}

#[test]
fn bad_changes_are_refused_by_name_and_change_nothing() {
    let mut world = on_ground();
    let ids = [BodyKind::Dynamic, BodyKind::Kinematic]
        .map(|kind| world.add_body(&cube(0.0, 0.5).kind(kind)).unwrap());
    let before = world.snapshot();
    assert_refused(world.set_mass(ids[0], 0.0), "mass is 0");
    assert_refused(world.set_damping(ids[0], 0.0, -1.0), "angular damping is -1");
    assert_refused(world.set_gravity_scale(ids[0], f32::NAN), "gravity scale is NaN");
    assert_refused(world.set_buoyancy(ids[0], 101.0), "buoyancy is 101");
    assert_refused(world.set_gravity(Vec3::Y * 1e4), "gravity is 10000");
    assert_refused(world.set_target(ids[0], Vec3::Y, Quat::IDENTITY), "only a kinematic body");
    assert_refused(world.set_target(ids[1], Vec3::Y * 99.0, Quat::IDENTITY), "velocity is");
    assert_refused(world.set_user_data(BodyId::from_bits(7), 1), "body 7 is gone");
    assert_eq!(world.snapshot(), before);
}

proptest! {
    #[test]
    fn a_kinematic_body_ends_the_tick_at_its_target_and_stays_there(
        to in any_vector(3.0),
        turns in prop::array::uniform2(any_rotation()),
    ) {
        let mut world = in_space();
        let id = world.add_body(&BodyDef::new(wedge()).kind(BodyKind::Kinematic).rotation(turns[0])).unwrap();
        world.set_target(id, to, turns[1]).unwrap();
        for _ in 0..3 {
            assert_rolls_back(&world);
            world.step();
            let body = world.body(id).unwrap();
            prop_assert!(body.position().distance(to) < 1e-4, "{}", body.position());
            prop_assert!(body.rotation().as_dquat().dot(turns[1].as_dquat()).abs() > 1.0 - 1e-6);
        }
    }
}

#[test]
fn a_tray_that_is_led_by_targets_carries_its_load() {
    let mut world = on_ground();
    let tray = world.add_body(&cube(0.0, 1.0).kind(BodyKind::Kinematic)).unwrap();
    let load = world.add_body(&cube(0.0, 2.0)).unwrap();
    for tick in 0..240_u8 {
        let way = 1.0 - libm::cosf(f32::from(tick.min(120)) / 120.0 * std::f32::consts::PI);
        world.set_target(tray, Vec3::Y + Vec3::splat(0.4 * way), Quat::IDENTITY).unwrap();
        world.step();
    }
    assert_near(world.body(load).unwrap().position(), [0.8, 2.8, 0.8], 2e-3);
    assert!(world.body(load).unwrap().is_asleep());
}

#[test]
fn a_pose_between_ticks_is_on_the_way_unless_the_body_was_put_there() {
    let mut world = in_space();
    let id =
        world.add_body(&ball(0.0, 0.0).velocity(Vec3::X * 60.0).spin(Vec3::Y * 120.0)).unwrap();
    run(&mut world, 2);
    let pose = |world: &World, fraction| world.body(id).unwrap().pose_between(fraction);
    for (fraction, ticks) in [(-1.0, 1.0), (0.25, 1.25), (1.0, 2.0), (7.0, 2.0)] {
        let (position, rotation) = pose(&world, fraction);
        assert_near(position, [ticks, 0.0, 0.0], 1e-6);
        assert!((rotation.y - libm::sinf(ticks)).abs() < 1e-5);
    }
    world.set_pose(id, Vec3::Z, Quat::IDENTITY).unwrap();
    assert_eq!(pose(&world, 0.5), (Vec3::Z, Quat::IDENTITY));
}

#[test]
fn the_contacts_of_a_body_bear_its_weight_and_are_still_known_when_it_sleeps() {
    let mut world = on_ground();
    let [low, high] = [0.5, 1.5].map(|y| world.add_body(&cube(0.0, y)).unwrap());
    let post = world.add_body(&cube(5.0, 0.5).kind(BodyKind::Fixed)).unwrap();
    let cap = world.add_body(&ball(5.0, 1.5)).unwrap();
    run(&mut world, 10);
    let borne = |world: &World, id, against| {
        let all = world.contacts_of(id).unwrap().into_iter().filter(|it| it.against == against);
        all.map(|it| it.force.map(|force| force * it.normal.y)).sum::<Option<f32>>().map(f32::round)
    };
    let pairs = [
        (low, Against::Map),
        (low, Against::Body(high)),
        (high, Against::Body(low)),
        (post, Against::Body(cap)),
    ];
    assert_eq!(
        pairs.map(|(id, against)| borne(&world, id, against)),
        [196.0, -98.0, 98.0, -98.0].map(Some)
    );
    run(&mut world, 60);
    assert_eq!(pairs.map(|(id, against)| borne(&world, id, against)), [None; 4]);
    assert_eq!([low, high, post].map(|id| world.contacts_of(id).unwrap().len()), [8, 4, 1]);
    assert_near(world.contacts_of(cap).unwrap()[0].point, [5.0, 1.0, 0.0], 1e-3);
}

#[test]
fn the_lines_of_a_body_lie_on_it_and_only_what_is_in_view_is_drawn() {
    for (shape, count) in each_shape(1.0, 2.0).into_iter().zip([48, 68, 36, 12, 9]) {
        let (mut world, mut lines) = (on_ground(), Vec::new());
        let id =
            world.add_body(&BodyDef::new(shape).position(Vec3::Y * 9.0).rotation(QUARTER)).unwrap();
        let joint = world.add_joint(None, id, &JointDef::ball(Vec3::Y * 11.0)).unwrap();
        world.add_body(&cube(9.0, 9.0)).unwrap();
        world
            .draw([Vec3::new(3.0, 12.0, 3.0), Vec3::new(-3.0, 6.0, -3.0)], |line| lines.push(line));
        assert_eq!(lines.pop().map(|line| line.of), Some(Drawn::Joint(joint)));
        assert_eq!(lines.len(), count);
        for end in lines.iter().flat_map(|line| line.ends) {
            let found = world.solids().overlap(&Capsule::new(end, end, 0.01).unwrap()).unwrap();
            assert!((found.depth - 0.01).abs() < 1e-4 && found.struck == Struck::Body(id));
        }
    }
}

#[test]
fn a_lift_that_is_given_the_same_target_on_every_tick_stops_and_lets_its_load_sleep() {
    let mut restless = Vec::new();
    for turn in 0..40_u8 {
        let (mut world, (sine, cosine)) = (on_ground(), libm::sincosf(0.013 * f32::from(turn)));
        let sign = if turn % 4 == 3 { -1.0 } else { 1.0 };
        let rotation = Quat::from_array([0.0, sine, 0.0, cosine].map(|it| it * sign));
        let deck = ColliderDef::new(Shape::cuboid(Vec3::new(4.0, 1.0, 4.0)).unwrap());
        let deck = BodyDef::compound([deck.position(Vec3::X * 0.3 * f32::from(turn % 3))]);
        let lift = world.add_body(&deck.kind(BodyKind::Kinematic).position(Vec3::Y)).unwrap();
        let load = world.add_body(&cube(0.0, 2.2)).unwrap();
        for _ in 0..120 {
            world.set_target(lift, Vec3::new(0.0, 1.01, 0.1), rotation).unwrap();
            world.step();
        }
        restless.extend((!world.body(load).unwrap().is_asleep()).then_some(turn));
    }
    assert_eq!(restless, []);
}

#[test]
fn a_force_acts_on_the_mass_that_a_body_has_as_the_tick_begins() {
    let mut world = in_space();
    let id = world.add_body(&ball(0.0, 0.0)).unwrap();
    world.apply_force(id, Vec3::X * 600.0, Vec3::ZERO).unwrap();
    let mut speck = world.clone();
    speck.set_mass(id, 1e-6).unwrap();
    assert_rolls_back(&speck);
    world.set_mass(id, 50.0).unwrap();
    let twin = ColliderDef::new(world.body(id).unwrap().shape().clone());
    world.add_collider(id, &twin).unwrap();
    world.step();
    assert_near(world.body(id).unwrap().velocity(), [0.1, 0.0, 0.0], 1e-6);
}

#[test]
fn a_body_that_is_frozen_and_let_go_between_two_ticks_falls_as_from_rest() {
    let (mut world, mut untouched) = (on_ground(), on_ground());
    let id = world.add_body(&cube(0.0, 0.6)).unwrap();
    untouched.add_body(&cube(0.0, 0.6)).unwrap();
    world.set_kind(id, BodyKind::Fixed).unwrap();
    world.set_kind(id, BodyKind::Dynamic).unwrap();
    for _ in 0..60 {
        world.step();
        untouched.step();
        assert!(world.snapshot() == untouched.snapshot());
    }
}
