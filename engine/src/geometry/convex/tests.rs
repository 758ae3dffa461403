use super::*;
use crate::testing::*;
use glam::{Quat, Vec3};

fn each_shape(visit: impl Fn([Convex; 4])) {
    let half = Vec3::new(2.0, 6.0, 3.0);
    let (round, square) = (Shape::capsule(2.0, 6.0), Shape::cuboid(half * 2.0));
    let shapes = [round, square, Shape::cylinder(4.5, 6.0), Shape::hull(&corners_of_box(half))];
    let shapes = shapes.map(Result::unwrap);
    visit(shapes.each_ref().map(|shape| Convex::new(shape, unturned(DVec3::ONE))));
}

#[test]
fn the_distance_to_a_point_is_true_outside_and_negative_inside() {
    each_shape(|shapes| {
        let from = |point| shapes.map(|shape| shape.distance_to(point + DVec3::ONE));
        assert_near(from(at(0.5, 1.0, 0.0)), [-1.5, -1.5, -4.0, -1.5], 1e-9);
        assert_near(from(at(-7.0, 1.0, 0.0)), [5.0, 5.0, 2.5, 5.0], 1e-9);
        let past_an_edge = [libm::hypot(5.0, 4.0) - 2.0, 5.0, libm::hypot(0.5, 4.0), 5.0];
        assert_near(from(at(5.0, -10.0, 0.0)), past_an_edge, 1e-9);
    });
}

#[test]
fn the_inner_radius_is_half_of_the_thinnest_part() {
    each_shape(|shapes| {
        assert_near(shapes.map(|shape| shape.inner_radius()), [2.0, 2.0, 4.5, 2.0], 1e-9);
    });
}

#[test]
fn of_a_level_side_the_upper_end_is_the_farthest_and_only_a_ball_has_a_tip() {
    each_shape(|shapes| {
        assert_near(
            shapes[..3].iter().map(|it| it.farthest(DVec3::X).y).collect::<Vec<_>>(),
            [7.0; 3],
            0.0,
        );
        assert_eq!(shapes.map(|shape| shape.tip_of_ball(DVec3::X)), [None; 4]);
    });
    assert_eq!(ball(DVec3::ONE, 2.0).tip_of_ball(DVec3::X), Some(at(3.0, 1.0, 1.0)));
}

#[test]
fn a_hull_reaches_further_one_way_than_the_other() {
    assert_near(Convex::new(&spike(), Frame::WORLD).extents(DVec3::Y), [1.0, 3.0], 1e-9);
}

#[test]
fn the_ring_goes_evenly_round_from_x_to_z() {
    let cylinder = drum(DVec3::ZERO, Quat::IDENTITY, 1.0, 1.0);
    for (step, place) in RING.into_iter().enumerate() {
        let (sine, cosine) = libm::sincos(step as f64 * std::f64::consts::FRAC_PI_8);
        assert_near(cylinder.spoke(place), [cosine, 0.0, sine], 1e-15);
    }
}

#[test]
fn a_shape_reaches_as_far_as_its_farthest_point() {
    each_shape(|shapes| assert_near(shapes.map(|shape| shape.reach()), [8.0, 7.0, 7.5, 7.0], 1e-9));
}
