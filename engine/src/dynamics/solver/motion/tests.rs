use super::*;
use crate::testing::*;
use glam::DVec3;

use crate::{BodyDef, Shape};

fn both(def: &BodyDef) -> (Body, Mover) {
    let body = Body::new(def).unwrap();
    (body.clone(), Mover::new(&body, Effort::NONE))
}

#[test]
fn a_mover_knows_what_is_lopsided_and_what_is_a_cylinder() {
    let sizes = [[1., 1., 1.], [2., 1., 1.], [1., 1., 2.]].map(|size| Shape::cuboid(size.into()));
    let shapes = sizes.into_iter().chain([Shape::cylinder(1.0, 2.0)]);
    let kinds = shapes
        .map(|shape| both(&BodyDef::new(shape.unwrap())).1)
        .map(|it| (it.is_lopsided(), it.is_cylinder()));
    assert_eq!(Vec::from_iter(kinds), [(false, false), (true, false), (true, false), (true, true)]);
}

#[test]
fn a_tumble_is_about_the_square_of_the_angle() {
    let turn = rotation::matrix(turn(DVec3::ONE.normalize(), 0.1));
    let tumble = |def| Mover { turn, ..both(&def).1 }.tumble();
    assert_near([crate_at(0.0, 0.0), ball_at(0.0, 0.0)].map(tumble), [0.01, 0.0], 1e-5);
}

#[test]
fn gained_energy_is_shed_by_no_more_than_the_square_of_the_turn_and_not_by_a_ball() {
    let left = |def| {
        let ((body, mover), mut velocity) = (both(&def), Velocity::new(Vec3::ZERO, Vec3::Y * 6.0));
        mover.shed_gained_energy(&mut velocity, &body, Vec3::ZERO, 0.1);
        velocity.parts()[1].y
    };
    assert_near([crate_at(0.0, 0.0), ball_at(0.0, 0.0)].map(left), [4.8, 6.0], 1e-6);
}

#[test]
fn a_body_is_still_while_no_point_of_it_has_speed_or_is_moved() {
    let after = |shift: f32, angle, speed: f32, spin: f32| {
        let (mut body, mover) = both(&ball_at(0.0, 0.0));
        let mover = Mover { shift: Vec3::X * shift, turned: turn(DVec3::Y, angle), ..mover };
        [
            mover.write_back(&Velocity::new(Vec3::X * speed, Vec3::Y * spin), &mut body, 0.5),
            body.still_time,
        ]
    };
    assert_near(after(0.008, 0.008, 0.016, 0.016), [0.012, 0.5], 1e-6);
    assert_near(after(0.009, 0.008, 0.0, 0.0), [0.013, 0.0], 1e-6);
    assert_near(
        [after(0.0, 0.0, 0.018, 0.016), after(0.0, 0.0, STILL_SPEED, 0.0)],
        [[0.0; 2]; 2],
        0.0,
    );
}

#[test]
fn zeros_go_in_and_come_out_positive_and_a_body_that_has_not_turned_keeps_its_bits() {
    let rotation = Quat::from_xyzw(0.0, 0.0, 0.0, 1.000_000_5);
    let (mut body, mover) =
        both(&ball_at(0.0, 0.0).velocity(-Vec3::ZERO).spin(-Vec3::ZERO).rotation(rotation));
    assert_eq!(Velocity::of(&body).parts().map(Vec3::is_negative_bitmask), [0; 2]);
    mover.write_back(&Velocity::new(-Vec3::ZERO, -Vec3::ZERO), &mut body, 0.5);
    assert_eq!(
        ([body.velocity, body.spin].map(Vec3::is_negative_bitmask), body.rotation),
        ([0; 2], rotation)
    );
}
