//! Whatever the engine accepts, however absurd, it runs without a panic and stays finite.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use firkin_engine::glam::{Quat, Vec2, Vec3};
use firkin_engine::limits::*;
use firkin_engine::*;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestCaseResult};

/// Either end of a range, or anything between, evenly over its decades.
fn size(low: f32, high: f32) -> impl Strategy<Value = f32> {
    let between =
        (0.0..1.0f32).prop_map(move |share| (low * libm::powf(high / low, share)).clamp(low, high));
    prop_oneof![1 => Just(low), 1 => Just(high), 4 => between]
}

/// Zeros and small whole numbers are common, since they make things coincide.
fn vector(limit: f32) -> impl Strategy<Value = Vec3> {
    let part = || {
        prop_oneof![
            Just(0.0),
            (-2..3_i8).prop_map(f32::from),
            -1.0..1.0f32,
            size(1e-20, limit),
            size(1e-20, limit).prop_map(|part| -part)
        ]
    };
    [part(), part(), part()].prop_map(Vec3::from)
}

fn body() -> impl Strategy<Value = BodyDef> {
    let half = || size(MIN_HALF_SIZE, MAX_HALF_SIZE);
    let shape = (0..5, half(), half(), half()).prop_map(|(kind, a, b, c)| match kind {
        0 => Shape::sphere(a),
        1 => Shape::capsule(a, b),
        2 => Shape::cuboid(Vec3::new(a, b, c) * 2.0),
        3 => Shape::cylinder(a, b),
        // Some of these are too thin to be hulls.
        _ => Shape::hull(&[Vec3::ZERO, Vec3::X * a, Vec3::Y * b, Vec3::Z * c]).or(Shape::sphere(a)),
    });
    let pose = (vector(MAX_COORDINATE), vector(10.0));
    let motion = (vector(MAX_SPEED / 2.0), vector(MAX_SPIN / 2.0));
    let matter = (
        prop::option::of(size(MIN_MASS, MAX_MASS)),
        size(1e-6, MAX_FRICTION),
        prop_oneof![Just(0.0), Just(1.0)],
    );
    (shape, 0..6, pose, motion, matter).prop_map(
        |(shape, kind, (at, turn), (velocity, spin), (mass, friction, bounce))| {
            let def = BodyDef::new(shape.unwrap())
                .position(at)
                .rotation(Quat::from_xyzw(turn.x, turn.y, turn.z, 1.0));
            let def = mass
                .into_iter()
                .fold(def.material(Material::new(friction, bounce).unwrap()), BodyDef::mass);
            match kind {
                0 => def.kind(BodyKind::Fixed),
                1 => def.kind(BodyKind::Kinematic).velocity(velocity).spin(spin),
                _ => def.velocity(velocity).spin(spin),
            }
        },
    )
}

fn world() -> impl Strategy<Value = World> {
    let soup = (
        prop::collection::vec(vector(MAX_COORDINATE), 8),
        prop::collection::vec([0..8_u32, 0..8_u32, 0..8_u32], 0..12),
    );
    let settings =
        (prop_oneof![Just(MIN_RATE), Just(60), Just(MAX_RATE)], vector(MAX_GRAVITY / 2.0));
    (soup, settings, prop::collection::vec(body(), 0..6)).prop_map(
        |((vertices, triangles), (rate, gravity), bodies)| {
            let mut map = MapBuilder::new();
            map.add_mesh(&vertices, &triangles, Material::default()).unwrap();
            let mut settings = WorldSettings::default();
            (settings.rate, settings.gravity) = (rate, gravity);
            let mut world = World::new(map.build(), settings).unwrap();
            for body in &bodies {
                world.add_body(body).unwrap();
            }
            world
        },
    )
}

/// With the places of its bodies in a world's list.
fn joint() -> impl Strategy<Value = ([u64; 2], JointDef)> {
    let force = || size(1e-6, MAX_FORCE);
    let frames = ([vector(MAX_COORDINATE), vector(MAX_COORDINATE)], vector(1.0), 0..6);
    let drive = (vector(MAX_ROLL), size(1e-3, MAX_HERTZ), force(), force(), 0..6);
    ([0..6_u64, 0..6_u64], frames, drive, prop::sample::select(&Axis::ALL[..])).prop_map(
        |(ends, ([at, other], axis, kind), (range, hertz, most, strength, extra), on)| {
            let def = match kind {
                0 => JointDef::hinge(at, axis),
                1 => JointDef::slider(at, axis),
                2 => Ok(JointDef::fixed(at)),
                3 => Ok(JointDef::distance([at, other])),
                _ => Ok(JointDef::ball(at)),
            };
            let def = def.unwrap_or(JointDef::generic(at, Quat::IDENTITY));
            let def = match extra {
                0 => def.limits_on(on, range.x.abs(), range.x.abs() + range.y.abs()),
                1 => def.motor_on(on, Motor::speed(range.x, most)),
                2 => def.motor_on(on, Motor::spring(range.x, hertz, range.y.abs() / 5.0)),
                3 => def.friction_on(on, most).breaks_at(strength, most),
                _ => def,
            };
            (ends, def)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn joints_and_compounds_stay_finite_and_can_be_restored(
        mut world in world().no_shrink(),
        joints in prop::collection::vec(joint(), 1..8),
        (offset, radius) in (vector(MAX_HALF_SIZE / 2.0), size(MIN_HALF_SIZE, MAX_HALF_SIZE)),
    ) {
        let ids: Vec<_> = world.bodies().map(|(id, _)| id).collect();
        prop_assume!(!ids.is_empty());
        world.add_collider(ids[0], &ColliderDef::new(Shape::sphere(radius).unwrap()).position(offset)).unwrap();
        for (ends, def) in joints {
            let [first, second] = ends.map(|place| ids[place as usize % ids.len()]);
            world.add_joint(Some(first).filter(|&it| it != second), second, &def).unwrap();
        }
        for _ in 0..4 {
            world.step();
            for (_, body) in world.bodies() {
                let motion = body.position() + body.velocity() + body.spin();
                assert!(motion.is_finite() && body.rotation().is_finite(), "{body:?}");
            }
            assert!(world.joints().all(|(_, it)| (it.force() + it.torque()).is_finite()));
            assert_eq!(world.clone().restore(&world.snapshot()), Ok(()));
        }
    }
}

/// A world, and a player's feet and heading.
fn peopled() -> impl Strategy<Value = (World, Vec3, Vec3)> {
    (world().no_shrink(), vector(MAX_COORDINATE), vector(1.0))
}

/// These cases are slow, so two tests draw the same ones, and each runs its `half`.
fn stay_finite(half: usize, (world, feet, heading): (World, Vec3, Vec3)) -> TestCaseResult {
    static DRAWN: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
    if DRAWN[half].fetch_add(1, Relaxed) % 2 != half {
        return Ok(());
    }
    let mut server = Server::new(world, PlayerSettings::default())?;
    let player = server.add_player(feet)?;
    let command = Command::moving(Vec2::new(heading.x, heading.z))?.jump(heading.y > 0.0);
    server.set_command(player, command)?;
    for _ in 0..20 {
        server.tick();
        for (_, body) in server.world().bodies() {
            let motion = body.position() + body.velocity() + body.spin();
            assert!(motion.is_finite() && body.rotation().is_finite(), "{body:?}");
        }
        let state = server.player(player)?;
        assert!((state.feet() + state.velocity()).is_finite(), "{state:?}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn bodies_and_players_stay_finite_in_the_even_cases(case in peopled()) {
        stay_finite(0, case)?;
    }

    #[test]
    fn bodies_and_players_stay_finite_in_the_odd_cases(case in peopled()) {
        stay_finite(1, case)?;
    }

    #[test]
    fn queries_answer_in_finite_numbers(
        world in world(),
        [start, end, motion] in [vector(MAX_COORDINATE), vector(MAX_COORDINATE), vector(MAX_COORDINATE)],
        radius in size(MIN_HALF_SIZE, MAX_HALF_SIZE),
    ) {
        let (solids, capsule) = (world.solids(), Capsule::new(start, end, radius).unwrap());
        for hit in [solids.ray(start, motion).unwrap(), solids.sweep(&capsule, motion).unwrap()].into_iter().flatten() {
            assert!((0.0..=1.0).contains(&hit.fraction) && hit.point.is_finite(), "{hit:?}");
            assert!(hit.normal.is_normalized() && hit.face_normal.is_normalized(), "{hit:?}");
        }
        if let Some(found) = solids.overlap(&capsule) {
            assert!(found.depth >= 0.0 && found.point.is_finite() && found.normal.is_normalized(), "{found:?}");
        }
        if let Escape::Move(shift) = solids.escape(&capsule) {
            assert!(shift.is_finite());
        }
    }
}
