use firkin_engine::glam::Quat;

use super::*;

#[test]
fn a_blow_gives_its_momentum_and_its_moment_at_once() {
    let mut world = in_space();
    // Its inertias are 13, 10 and 5 about its own axes, and it is turned so that its x is along y.
    let brick = BodyDef::new(Shape::cuboid(Vec3::new(1.0, 2.0, 3.0)).unwrap()).mass(12.0);
    let turned = Quat::from_xyzw(0.0, 0.0, 1.0, 1.0);
    let id = world.add_body(&brick.position(Vec3::X).rotation(turned)).unwrap();
    world.apply_impulse(id, Vec3::Z * 6.0, Vec3::new(2.0, 0.5, 0.0)).unwrap();
    assert_near(world.body(id).unwrap().velocity(), [0.0, 0.0, 0.5], 1e-6);
    assert_near(world.body(id).unwrap().spin(), [3.0 / 10.0, -6.0 / 13.0, 0.0], 1e-6);
    world.apply_angular_impulse(id, Vec3::new(-3.0, 6.0, 10.0)).unwrap();
    assert_near(world.body(id).unwrap().spin(), [0.0, 0.0, 2.0], 1e-6);
}

#[test]
fn a_hull_turns_about_its_centre_of_mass() {
    let mut world = in_space();
    let id = world.add_body(&BodyDef::new(wedge()).mass(2.0)).unwrap();
    world.apply_impulse(id, Vec3::X, Vec3::splat(0.25)).unwrap();
    assert_eq!(world.body(id).unwrap().spin(), Vec3::ZERO);
    world.apply_angular_impulse(id, Vec3::new(0.1, 0.3, 0.0)).unwrap();
    run(&mut world, 60);
    assert_near(world.body(id).unwrap().centre_of_mass(), [0.75, 0.25, 0.25], 1e-4);
}

#[test]
fn forces_add_up_and_last_for_one_tick() {
    let mut world = in_space();
    let id = world.add_body(&ball(0.0, 0.0)).unwrap();
    world.apply_force(id, Vec3::X * 200.0, Vec3::ZERO).unwrap();
    world.apply_force(id, Vec3::X * 400.0, Vec3::Y * 0.3).unwrap();
    world.apply_torque(id, Vec3::Y * 60.0).unwrap();
    for _ in 0..2 {
        world.step();
        assert_near(world.body(id).unwrap().velocity(), [1.0, 0.0, 0.0], 1e-5);
        assert_near(world.body(id).unwrap().spin(), [0.0, 1.0, -2.0], 1e-5);
    }
}

#[test]
fn a_steady_push_slides_a_crate_only_past_its_friction() {
    for (force, speed) in [(45.0, 0.0), (69.05, 2.0)] {
        let mut world = on_ground();
        let id = world.add_body(&cube(0.0, 0.5)).unwrap();
        run(&mut world, 60);
        for _ in 0..60 {
            let centre = world.body(id).unwrap().centre_of_mass();
            world.apply_force(id, Vec3::X * force, centre).unwrap();
            world.step();
        }
        assert_near(world.body(id).unwrap().velocity(), [speed, 0.0, 0.0], 0.005);
    }
}

#[test]
fn a_blow_wakes_a_dynamic_body_unless_it_is_zero_and_moves_no_other_kind() {
    let mut world = on_ground();
    let id = world.add_body(&cube(0.0, 0.5)).unwrap();
    let post = world.add_body(&cube(3.0, 0.5).kind(BodyKind::Kinematic)).unwrap();
    run(&mut world, 60);
    world.apply_impulse(id, Vec3::ZERO, Vec3::ONE).unwrap();
    assert!(world.body(id).unwrap().is_asleep());
    world.apply_impulse(id, Vec3::Y * 30.0, Vec3::Y * 0.5).unwrap();
    world.apply_impulse(post, Vec3::Y * 30.0, Vec3::ZERO).unwrap();
    run(&mut world, 10);
    assert!(height(&world, id) > 0.8 && height(&world, post) == 0.5);
}

#[test]
fn bad_forces_and_poses_are_named_and_change_nothing() {
    let mut world = on_ground();
    let id = world.add_body(&cube(0.0, 0.5)).unwrap();
    let (before, bad) = (world.snapshot(), Vec3::new(0.0, f32::NAN, 0.0));
    let refusals = [
        (world.apply_impulse(id, bad, Vec3::ZERO), "impulse is NaN"),
        (world.apply_impulse(id, Vec3::X, bad), "point is NaN"),
        (world.apply_angular_impulse(id, bad), "angular impulse is NaN"),
        (world.apply_force(id, Vec3::INFINITY, Vec3::ZERO), "force is inf"),
        (world.apply_torque(id, bad), "torque is NaN"),
        (world.set_pose(id, bad, Quat::IDENTITY), "position is NaN"),
        (world.set_pose(id, Vec3::X, Quat::from_array([0.0; 4])), "rotation is"),
        (world.apply_torque(BodyId::from_bits(id.to_bits() + 1), Vec3::X), "stale"),
    ];
    for (result, words) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(world.snapshot(), before);
}
