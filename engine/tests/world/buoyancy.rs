use super::*;

/// Deep water with its surface at y = 0.
fn sea(rate: u32, sleep: bool) -> World {
    let (mut map, mut settings) = (MapBuilder::new(), WorldSettings::default());
    map.add_water(Vec3::Y * -50.0, Vec3::new(400.0, 100.0, 400.0)).unwrap();
    (settings.rate, settings.sleep) = (rate, sleep);
    World::new(map.build(), settings).unwrap()
}

/// The volume of a body under y = 0 and its centroid, by rays through it from below and from above.
fn sounded(world: &World, id: BodyId, reach: f32) -> (f32, Vec3) {
    const RAYS: u16 = 60_000;
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let centre = world.body(id).unwrap().centre_of_mass();
    let area = std::f32::consts::PI * reach * reach / f32::from(RAYS);
    let (mut volume, mut moment) = (0.0, Vec3::ZERO);
    for ray in 0..RAYS {
        // A sunflower's spiral, which has no straight row for an upright face to line up with.
        let (sine, cosine) = libm::sincos(f64::from(ray) * GOLDEN_ANGLE);
        let radius = reach * ((f32::from(ray) + 0.5) / f32::from(RAYS)).sqrt();
        let at = centre + Vec3::new(cosine as f32, 0.0, -sine as f32) * radius;
        let end = |way: Vec3| world.solids().ray(at - way * reach, way * 2.0 * reach).unwrap();
        if let Some((low, high)) = end(Vec3::Y).zip(end(-Vec3::Y)) {
            let [low, high] = [low, high].map(|it| it.point.y.clamp(f32::MIN, 0.0));
            volume += (high - low) * area;
            moment += (at.with_y(0.5 * (low + high)) - centre) * (high - low) * area;
        }
    }
    (volume, centre + moment / volume)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn whatever_floats_comes_to_rest_displacing_its_own_mass_under_its_centre(
        size in 0.05..3.0_f32,
        stretch in prop::sample::select(vec![0.05_f32, 0.4, 1.0, 3.0]),
        density in 30.0..900.0_f32,
        rate in prop::sample::select(vec![10_u32, 30, 60, 144]),
        rotation in any_rotation(),
    ) {
        for shape in each_shape(size, stretch) {
            let (mut world, volume) = (sea(rate, false), shape.volume());
            let def = BodyDef::new(shape).mass(density * volume).rotation(rotation);
            let id = world.add_body(&def.position(Vec3::Y * size)).unwrap();
            run(&mut world, 90 * rate);
            let (body, reach) = (world.body(id).unwrap(), size * (0.8 + 0.7 * stretch));
            let (wet, centroid) = sounded(&world, id, reach);
            let said = format!("{:?} at {:?}", body.shape(), body.rotation());
            prop_assert!(body.velocity().length() < 1e-3, "{said} moves at {}", body.velocity());
            prop_assert!((wet / volume - density / 1_000.0).abs() < 0.03, "{said} has {} wet", wet / volume);
            let lever = (centroid - body.centre_of_mass()).with_y(0.0).length();
            prop_assert!(lever < 0.02 * reach, "{said} is borne {lever} m aside");
        }
    }

    #[test]
    fn the_force_on_a_body_at_any_pose_is_the_weight_of_what_it_displaces(
        rotation in any_rotation(),
        height in -0.4..0.2_f32,
    ) {
        for shape in each_shape(1.0, 1.5) {
            // So heavy that drag is nothing to it, and with no weight.
            let (mut world, whole) = (sea(1_000, false), shape.volume());
            let def = BodyDef::new(shape).mass(1e6).gravity_scale(0.0).rotation(rotation);
            let id = world.add_body(&def.position(Vec3::Y * height)).unwrap();
            let (volume, centroid) = sounded(&world, id, 1.5);
            world.step();
            let body = world.body(id).unwrap();
            let weight = Vec3::Y * 9_810.0 * volume;
            let axes = firkin_engine::glam::DMat3::from_quat(rotation.as_dquat());
            let torque = (axes * body.inertia() * axes.transpose() * body.spin().as_dvec3()).as_vec3() * 1e3;
            prop_assert!((body.velocity() * 1e9).distance(weight) < 49.0 * whole);
            prop_assert!(torque.distance((centroid - body.centre_of_mass()).cross(weight)) < 49.0 * whole);
        }
    }
}

#[test]
fn a_crate_bobs_at_the_textbook_rate_and_then_sleeps_at_its_waterline() {
    let mut world = sea(240, true);
    let raft = BodyDef::new(Shape::cuboid(Vec3::new(3.0, 1.0, 3.0)).unwrap()).mass(4_500.0);
    let id = world.add_body(&raft.position(Vec3::Y * 0.1)).unwrap();
    let falling = (0..2_400).take_while(|_| {
        world.step();
        world.body(id).unwrap().velocity().y < 0.0
    });
    // Half of 2π √(draught / g), and 1% more for its damping.
    assert!((falling.count() as f32 / 240.0 - 0.717).abs() < 0.01);
    run(&mut world, 4_800);
    assert!(world.body(id).unwrap().is_asleep() && height(&world, id).abs() < 0.006);
}

#[test]
fn a_raft_is_as_easy_to_tow_as_its_draught_makes_it() {
    let mut world = sea(60, true);
    let raft = BodyDef::new(Shape::cuboid(Vec3::new(3.0, 0.4, 3.0)).unwrap()).mass(900.0);
    let id = world.add_body(&raft.position(Vec3::Y * 0.1)).unwrap();
    for _ in 0..1_800 {
        world.apply_force(id, Vec3::X * 300.0, world.body(id).unwrap().centre_of_mass()).unwrap();
        world.step();
    }
    // By form drag alone, 0.3 m² with a coefficient of 1 would let it make 1.4 m/s.
    assert!((0.9..1.4).contains(&world.body(id).unwrap().velocity().x));
}

/// What a `measure` gives at each of several tick rates, for a body that has been afloat for so many seconds.
fn at_each_rate(def: &BodyDef, seconds: u32, measure: impl Fn(&Body) -> f32) -> [f32; 3] {
    [30, 60, 240].map(|rate| {
        let mut world = sea(rate, true);
        let id = world.add_body(def).unwrap();
        run(&mut world, seconds * rate);
        measure(world.body(id).unwrap())
    })
}

#[test]
fn a_boat_coasts_and_turns_alike_however_light_it_is_and_at_any_tick_rate() {
    for mass in [4.0, 15.0, 60.0, 800.0] {
        let boat = BodyDef::new(Shape::cuboid(Vec3::new(3.0, 0.4, 1.4)).unwrap()).mass(mass);
        let boat = boat.position(Vec3::Y * (0.2 - mass / 4_200.0));
        let ways = at_each_rate(&boat.clone().velocity(Vec3::X * 3.0), 10, |it| it.position().x);
        assert!(ways.iter().all(|way| (way - 7.5).abs() < 0.15), "{mass} kg coasts {ways:?}");
        let spins = at_each_rate(&boat.spin(Vec3::Y * 0.3), 1, |it| it.spin().y);
        assert!(
            spins.iter().all(|spin| (0.12..0.25).contains(spin)),
            "{mass} kg turns at {spins:?}"
        );
    }
}

#[test]
fn a_log_that_is_set_upright_capsizes_as_soon_at_any_tick_rate() {
    let log = Shape::cylinder(0.1, 2.0).unwrap();
    let log = BodyDef::new(log.clone()).mass(500.0 * log.volume());
    let log = log.rotation(Quat::from_xyzw(0.0, 0.0, 0.02, 1.0));
    let leans = at_each_rate(&log, 1, |it| (it.rotation() * Vec3::Y).x.abs());
    assert!(
        leans.iter().all(|lean| *lean > 0.15 && (lean / leans[2] - 1.0).abs() < 0.1),
        "{leans:?}"
    );
}

#[test]
fn what_drag_makes_slow_does_not_sleep_before_it_has_come_down() {
    let foam = BodyDef::new(Shape::cuboid(Vec3::new(1.0, 0.02, 1.0)).unwrap()).mass(0.5);
    let down = |it: &Body| if it.is_asleep() { it.position().y } else { f32::NAN };
    let heights = at_each_rate(&foam.position(Vec3::Y * 0.5), 10, down);
    assert!(heights.iter().all(|height| (height - 0.0095).abs() < 1e-4), "{heights:?}");
}

#[test]
fn a_stone_sinks_at_its_terminal_speed_and_one_with_no_buoyancy_falls_freely() {
    let mut world = sea(60, true);
    let stone = |x| ball(x, -1.0).mass(1_400.0);
    let ids = [stone(0.0), stone(5.0).buoyancy(0.0)].map(|def| world.add_body(&def).unwrap());
    run(&mut world, 180);
    let [slow, free] = ids.map(|id| -world.body(id).unwrap().velocity().y);
    assert!((5.0..7.0).contains(&slow) && (free - 29.43).abs() < 1e-3, "{slow} and {free}");
}

#[test]
fn a_sleeping_raft_that_is_woken_by_a_blow_is_borne_up_in_that_tick_and_after_a_restore() {
    let mut world = sea(60, true);
    let raft = BodyDef::new(Shape::cuboid(Vec3::new(3.0, 1.0, 3.0)).unwrap()).mass(4_500.0);
    let id = world.add_body(&raft).unwrap();
    run(&mut world, 60);
    assert!(world.body(id).unwrap().is_asleep());
    world
        .add_body(
            &ball(-2.2, 0.0).mass(1.0).buoyancy(0.0).gravity_scale(0.0).velocity(Vec3::X * 6.0),
        )
        .unwrap();
    let mut restored = sea(60, true);
    restored.restore(&world.snapshot()).unwrap();
    for _ in 0..10 {
        world.step();
        restored.step();
        assert!(world.body(id).unwrap().velocity().y.abs() < 1e-3);
    }
    assert!(!world.body(id).unwrap().is_asleep() && world.snapshot() == restored.snapshot());
}

#[test]
fn boxes_of_water_that_meet_are_one_and_each_bears_only_what_is_in_it() {
    let lift = |boxes: &[[f32; 3]]| {
        let mut map = MapBuilder::new();
        for &[x, low, high] in boxes {
            map.add_water(Vec3::new(x, 0.5 * (low + high), 0.0), Vec3::new(4.0, high - low, 4.0))
                .unwrap();
        }
        let mut world = World::new(map.build(), WorldSettings::default()).unwrap();
        let id = world.add_body(&cube(0.0, 0.0).mass(1e6).gravity_scale(0.0)).unwrap();
        world.step();
        (world.body(id).unwrap().velocity().y * 6e7 / 98.1).round()
    };
    assert_eq!(lift(&[[0.0, -3.0, -0.2], [0.0, -0.2, 0.1], [0.0, 0.0, 0.25]]), 75.0);
    assert_eq!(lift(&[[-2.0, -3.0, 0.0], [2.0, -3.0, 0.0]]), 50.0);
    assert_eq!(lift(&[[2.2, -3.0, 3.0], [2.4, -1.0, 1.0], [-2.1, -3.0, 0.0]]), 50.0);
    assert_eq!([lift(&[[0.0, 0.3, 3.0]]), lift(&[[9.0, -3.0, 3.0]])], [20.0, 0.0]);
}

fn water(centre: Vec3, size: Vec3) -> Map {
    let mut map = MapBuilder::new();
    map.add_water(centre, size).unwrap();
    map.build()
}

#[test]
fn the_air_between_two_waters_bears_nothing_up() {
    let mut world = World::new(Map::default(), WorldSettings::default()).unwrap();
    for y in [4.0, -5.0, -4.0] {
        let layer = water(Vec3::Y * y, Vec3::new(9.0, 2.0, 9.0));
        world.add_piece(&layer, Vec3::ZERO, Quat::IDENTITY).unwrap();
    }
    // Two metres at each end are wet, and displace its weight.
    let pole = BodyDef::new(Shape::cuboid(Vec3::new(1.0, 10.0, 1.0)).unwrap()).mass(4_000.0);
    let pole = world.add_body(&pole).unwrap();
    world.step();
    assert_near(world.body(pole).unwrap().velocity(), [0.0; 3], 1e-4);
}

#[test]
fn a_sleeper_that_water_has_come_close_under_rolls_back() {
    let mut settings = WorldSettings::default();
    settings.rate = 10;
    let mut world = World::new(ground(), settings).unwrap();
    let sleeper = world.add_body(&cube(0.0, 0.5)).unwrap();
    run(&mut world, 20);
    world.add_piece(&water(Vec3::Y * -0.55, Vec3::ONE), Vec3::ZERO, Quat::IDENTITY).unwrap();
    world.add_body(&ball(-1.5, 0.5).velocity(Vec3::X * 9.0)).unwrap();
    assert!(world.body(sleeper).unwrap().is_asleep());
    let mut restored = world.clone();
    restored.restore(&world.snapshot()).unwrap();
    run(&mut world, 5);
    run(&mut restored, 5);
    assert!(world.snapshot() == restored.snapshot());
}

#[test]
fn a_balloon_under_water_does_not_make_neighbours_of_bodies_far_away() {
    let mut world = sea(60, false);
    for place in 0..400_u16 {
        let [x, y] = [place % 20, place / 20].map(|it| 3.0 * f32::from(it));
        world.add_body(&ball(x, 9.0 + y).gravity_scale(0.0)).unwrap();
    }
    let balloon = world.add_body(&ball(-99.0, -9.0).mass(0.02).buoyancy(0.0)).unwrap();
    run(&mut world, 5);
    world.set_buoyancy(balloon, 1.0).unwrap();
    // Longer lists of neighbours would take memory.
    assert!(allocation_counter::measure(|| world.step()).bytes_total < 1_000);
}
