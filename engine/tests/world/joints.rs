use firkin_engine::glam::Quat;

use super::*;

/// A ball of 10 kg that hangs 1 m under (0, 5, 0).
fn hanging(def: JointDef) -> (World, BodyId, JointId) {
    let mut world = on_ground();
    let bob = world.add_body(&ball(0.0, 4.0)).unwrap();
    let joint = world.add_joint(None, bob, &def).unwrap();
    (world, bob, joint)
}

const HOOK: Vec3 = Vec3::new(0.0, 5.0, 0.0);

fn hinge() -> JointDef {
    JointDef::hinge(HOOK, Vec3::Z).unwrap()
}

#[test]
fn a_joint_with_a_bad_axis_limit_or_handle_is_refused_by_name_and_changes_nothing() {
    let (mut world, bob, joint) = hanging(hinge());
    let (before, gone) = (world.snapshot(), BodyId::from_bits(9));
    let refusal = |error: Option<Error>| error.map(|it| it.to_string()).unwrap_or_default();
    for axis in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        assert!(refusal(JointDef::slider(HOOK, axis).err()).starts_with("axis is"));
    }
    for (def, why) in [
        (hinge().limits(1.0, -1.0), "limits are 1 to -1"),
        (hinge().limits(f32::NAN, 1.0), "lower limit is NaN"),
        (JointDef::ball(HOOK).swing_limit(-1.0), "upper limit is -1"),
        (JointDef::ball(Vec3::NAN), "anchor is NaN"),
        (JointDef::fixed(HOOK).limits(0.0, 1.0), "no main axis for limits"),
        (JointDef::generic(HOOK, Quat::from_array([0.0; 4])), "rotation is"),
        (hinge().motor(Motor::speed(1.0, -1.0)), "motor's most force is -1"),
        (hinge().motor(Motor::spring(0.0, -2.0, 1.0)), "hertz is -2"),
        (hinge().motor(Motor::spring(0.0, 2.0, 1.0).play(-1.0, 0.0)), "motor's play is -1"),
        (hinge().motor(Motor::speed(1.0, 1.0).play(0.0, 1.0)), "play of a motor with a speed is 1"),
        (hinge().friction(f32::INFINITY), "joint friction is inf"),
        (hinge().breaks_at(f32::NAN, 1.0), "breaking force is NaN"),
    ] {
        let said = refusal(world.add_joint(None, bob, &def).err());
        assert!(said.contains(why), "no {why:?} in {said:?}");
    }
    assert_eq!(world.add_joint(bob, bob, &hinge()), Err(Error::JoinedToItself));
    assert!(refusal(world.add_joint(gone, bob, &hinge()).err()).contains("body 9 is gone"));
    assert!(refusal(world.remove_joint(JointId::from_bits(7)).err()).contains("joint 7 is gone"));
    assert!(world.set_limits(joint, Axis::AboutX, Some([2.0, 1.0])).is_err());
    assert!(world.snapshot() == before);
}

#[test]
fn a_hanging_crate_that_starts_sunk_in_a_slope_is_not_torn_off_its_hook() {
    // The slope pushes it nearly straight at the hook, which is the one way that it cannot go.
    for (depth, tilt) in [0.136, 0.14, 0.144, 0.148]
        .into_iter()
        .flat_map(|it| [-0.2, -0.13, -0.07, 0.07, 0.13, 0.2].map(|tilt| (it, tilt)))
    {
        for arm in [Vec3::new(0.03, 0.4, 0.0), Vec3::new(-0.05, 0.55, 0.0)] {
            let mut world = on_ground();
            let slope = cube(0.0, 1.35 + depth).kind(BodyKind::Fixed);
            world.add_body(&slope.rotation(Quat::from_xyzw(0.0, 0.0, 0.5 * tilt, 1.0))).unwrap();
            let load = BodyDef::new(Shape::cuboid(Vec3::splat(0.3)).unwrap()).mass(1.0);
            let id = world.add_body(&load.position(Vec3::Y * 2.0)).unwrap();
            let hook = Vec3::Y * 2.0 + arm;
            world.add_joint(None, id, &JointDef::ball(hook)).unwrap();
            for _ in 0..30 {
                world.step();
                let body = world.body(id).unwrap();
                let open = hook.distance(body.position() + body.rotation() * arm);
                assert!(open < 0.01, "{depth} m into a tilt of {tilt}, it opens by {open} m");
            }
        }
    }
}

#[test]
fn a_joint_bears_its_load_and_sleeps_and_its_body_falls_when_it_goes() {
    let (mut world, bob, joint) = hanging(hinge());
    run(&mut world, 60);
    assert!(world.body(bob).unwrap().is_asleep());
    assert_near(world.joint(joint).unwrap().force(), [0.0, 98.1, 0.0], 0.01);
    world.remove_joint(joint).unwrap();
    run(&mut world, 120);
    assert!((height(&world, bob) - 0.5).abs() < 0.001 && world.joint(joint).is_err());
}

#[test]
fn a_joint_goes_with_either_body_and_wakes_when_what_it_hangs_from_moves() {
    for kind in [BodyKind::Fixed, BodyKind::Kinematic] {
        let mut world = on_ground();
        let beam = world.add_body(&cube(0.0, 9.0).kind(kind)).unwrap();
        let bob = world.add_body(&ball(0.0, 4.0)).unwrap();
        world.add_joint(beam, bob, &JointDef::ball(HOOK)).unwrap();
        run(&mut world, 60);
        match kind {
            BodyKind::Fixed => world.set_pose(beam, Vec3::Y * 10.0, Quat::IDENTITY).unwrap(),
            _ => world.set_motion(beam, Vec3::Y, Vec3::ZERO).unwrap(),
        }
        run(&mut world, 60);
        assert!((height(&world, bob) - 5.0).abs() < 0.001, "{}", height(&world, bob));
        world.remove_body(beam).unwrap();
        run(&mut world, 180);
        assert!(world.joints().count() == 0 && height(&world, bob) < 0.501);
    }
}

#[test]
fn a_motor_wakes_its_bodies_only_when_it_changes_and_its_angle_counts_whole_turns() {
    let (mut world, bob, joint) = hanging(hinge());
    for _ in 0..60 {
        world.set_motor(joint, Axis::AboutX, None).unwrap();
        world.step();
    }
    assert!(world.body(bob).unwrap().is_asleep());
    for (speed, ticks, angle) in [(0.01, 120, 0.02), (5.0, 120, 10.02)] {
        world.set_motor(joint, Axis::AboutX, Some(Motor::speed(speed, 1e6))).unwrap();
        run(&mut world, ticks);
        let found = world.joint_position(joint, Axis::AboutX).unwrap();
        assert!((found - angle).abs() < 0.002, "{found}");
    }
}

#[test]
fn a_hinge_about_y_can_be_locked_after_any_number_of_turns() {
    let others = [Axis::X, Axis::Y, Axis::Z, Axis::AboutX, Axis::AboutZ];
    let def = others
        .into_iter()
        .fold(JointDef::generic(HOOK, Quat::IDENTITY), |def, axis| def.limits_on(axis, 0.0, 0.0));
    let (mut world, bob, joint) = hanging(def.motor_on(Axis::AboutY, Motor::speed(4.0, 1e4)));
    run(&mut world, 60);
    let rotation = world.body(bob).unwrap().rotation();
    world.set_limits(joint, Axis::AboutY, Some([4.0; 2])).unwrap();
    world.restore(&world.snapshot()).unwrap();
    run(&mut world, 60);
    assert!(world.body(bob).unwrap().rotation().abs_diff_eq(rotation, 0.002));
}

#[test]
fn a_drive_against_its_limit_and_a_winch_that_is_reeled_in_both_sleep() {
    let winch = JointDef::distance([HOOK, HOOK - Vec3::Y])
        .limits(0.0, 2.0)
        .motor(Motor::speed(-1.0, 500.0));
    for def in [hinge().limits(-0.1, 0.1).motor(Motor::drive(0.0, 2.0, 0.0, 50.0, 900.0)), winch] {
        let (mut world, bob, _) = hanging(def);
        run(&mut world, 200);
        assert!(world.body(bob).unwrap().is_asleep());
    }
}

#[test]
fn a_joint_that_breaks_says_so_once_and_does_not_stop_the_blow() {
    let (mut world, bob, joint) = hanging(hinge().breaks_at(200.0, f32::INFINITY));
    run(&mut world, 10);
    assert_eq!(world.broken_joints(), []);
    world.set_motion(bob, Vec3::NEG_Y * 5.0, Vec3::ZERO).unwrap();
    world.step();
    let [broken] = world.broken_joints()[..] else { panic!("{:?}", world.broken_joints()) };
    assert!((broken.joint, broken.first, broken.second) == (joint, None, bob));
    assert!(broken.force.y > 2_999.0 && world.joint(joint).is_err());
    assert!(world.body(bob).unwrap().velocity().y < -5.0);
    world.step();
    assert_eq!(world.broken_joints(), []);
}

#[test]
fn joined_bodies_meet_only_if_told_to() {
    for (kind, collides) in
        [BodyKind::Dynamic, BodyKind::Fixed].into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let mut world = on_ground();
        let [under, over] =
            [cube(0.0, 0.5).kind(kind), cube(0.0, 1.5)].map(|it| world.add_body(&it).unwrap());
        run(&mut world, 10);
        let rail = JointDef::slider(Vec3::Y, Vec3::Y).unwrap().collide(collides);
        world.add_joint(under, over, &rail).unwrap();
        run(&mut world, 90);
        assert!((height(&world, over) - if collides { 1.5 } else { 0.5 }).abs() < 0.002);
    }
}

/// Every kind of joint, motor and part, in mid-swing.
pub fn machinery() -> World {
    let mut world = on_ground();
    let slick = Material::default().with_friction_rule(Combine::Minimum);
    let parts = [wedge(), Shape::sphere(0.2).unwrap()].map(ColliderDef::new);
    let [a, b] = parts.map(|part| part.position(Vec3::X * 0.3));
    let toy = BodyDef::compound([a.material(slick), b.sensor(true)]).centre_of_mass(Vec3::Z * 0.1);
    let mut last =
        world.add_body(&toy.position(Vec3::new(0.0, 0.5, 0.0)).reports_contacts(true)).unwrap();
    let at = |x: f32| Vec3::new(x, 1.5, 0.2);
    for (x, def) in (1_u8..).map(|x| f32::from(x) * 1.5).zip([
        JointDef::ball(at(1.0)).swing_limit(0.3).friction(2.0),
        JointDef::hinge(at(2.2), Vec3::Z).unwrap().motor(Motor::speed(3.0, 40.0)),
        JointDef::slider(at(3.7), Vec3::ONE).unwrap().motor(Motor::spring(0.2, 2.0, 0.1)),
        JointDef::distance([at(4.7), at(5.8)]).limits(0.0, 1.2),
        JointDef::fixed(at(6.7)).breaks_at(400.0, 300.0),
    ]) {
        let def_of_body = cube(x, 1.5).gravity_scale(2.0).locked_rotation([x > 7.0, false, false]);
        let body = world.add_body(&def_of_body).unwrap();
        world.add_joint(std::mem::replace(&mut last, body), body, &def).unwrap();
    }
    run(&mut world, 20);
    world
}

#[test]
fn a_restore_at_any_tick_carries_joints_and_compounds_on_bit_for_bit() {
    let (mut world, mut copy) = (machinery(), on_ground());
    for _ in 0..90 {
        copy.restore(&world.snapshot()).unwrap();
        assert_eq!(run(&mut world, 1), run(&mut copy, 1));
        assert!(world.snapshot() == copy.snapshot());
    }
}

#[test]
fn a_stored_snapshot_of_joints_and_compounds_still_opens() {
    let mut world = on_ground();
    world.restore(include_bytes!("../fixtures/joints-2.snapshot")).unwrap();
    let described = |world: &World| {
        let joints = world
            .joints()
            .map(|(_, it)| (it.bodies(), it.frames(), Axis::ALL.map(|axis| it.freedom(axis))));
        let bodies = world
            .bodies()
            .map(|(_, it)| (it.colliders().len(), it.mass(), it.material(), it.gravity_scale()));
        (joints.collect::<Vec<_>>(), bodies.collect::<Vec<_>>())
    };
    assert_eq!(described(&world), described(&machinery()));
}

#[test]
fn no_byte_of_such_a_snapshot_can_be_changed_to_make_a_panic() {
    let (snapshot, mut world) = (machinery().snapshot(), on_ground());
    for place in 14..snapshot.len() - 8 {
        let mut bytes = snapshot.clone();
        bytes[place] ^= [0x01, 0x40, 0x7f][place % 3];
        if world.restore(&snapshots::resealed(bytes)).is_ok() {
            world.step();
            assert!(world.bodies().all(|(_, body)| body.position().is_finite()), "{place}");
        }
    }
}
