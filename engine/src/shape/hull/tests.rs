use super::*;
use crate::math::Frame;
use crate::testing::*;

#[test]
fn a_box_at_any_pose_has_its_faces_edges_and_corners_once_each() {
    let mut dice = Dice::default();
    for frame in [(); 10].map(|()| dice.frame(3.0)).into_iter().chain([Frame::WORLD]) {
        let corners = corners_of_box(Vec3::new(1.0, 0.2, 0.5));
        let hull = Hull::new(&corners.map(|it| frame.world_point(it.into()).as_vec3())).unwrap();
        assert_eq!(Vec::from_iter(hull.faces.iter().map(|face| face.boundary.len())), [4; 6]);
        assert_eq!(
            Vec::from_iter(hull.first_face_round.windows(2).map(|it| it[1] - it[0])),
            [3; 8]
        );
        assert_eq!(Vec::from_iter(hull.edges.iter().map(|it| it.ends.is_sorted())), [true; 12]);
    }
}

#[test]
fn a_boundary_leaves_out_what_is_inside_it() {
    let mut dice = Dice::default();
    let square = [(1., 1.), (1., -1.), (-1., -1.), (-1., 1.)].map(|(x, z)| at(x + 3.0, 1.0, z));
    let inside = [(); 30].map(|()| (dice.vector(0.9) + DVec3::X * 3.0).with_y(1.0));
    let found = faces::boundary([&inside[..], &square].concat(), DVec3::Y);
    assert!(found.len() == 4 && square.iter().all(|corner| found.contains(corner)));
}

#[test]
fn a_hull_must_be_half_a_millimetre_thick() {
    let is_taken = |half| Hull::new(&corners_of_box(Vec3::new(1.0, half, 1.0))).is_ok();
    assert_eq!([0.000_24, 0.000_26].map(is_taken), [false, true]);
}

#[test]
fn points_are_counted_as_given_and_a_zero_has_no_sign() {
    let points = vec![-Vec3::ZERO; MAX_HULL_POINTS + 1];
    assert!(sorted(&points).is_err());
    assert_eq!(sorted(&points[1..]).unwrap()[0].is_negative_bitmask(), 0);
}
