use super::*;
use crate::testing::*;
use glam::{Quat, Vec3};

use crate::geometry::Convex;

fn cap(radius: f64) -> Flat<'static> {
    Flat::cap(&drum(DVec3::Y, Quat::IDENTITY, radius, 1.0), -DVec3::Y)
}

#[test]
fn only_a_wider_cap_clips_better_than_a_cap() {
    assert_eq!(
        [1.0, 2.0, 3.0].map(|it| cap(it).clips_better_than(&cap(2.0))),
        [false, false, true]
    );
}

#[test]
fn a_tilted_cap_keeps_the_points_beside_and_across_from_its_deepest() {
    let counts = |tilt: f64, angle: f64| {
        let (mut all, mut kept) = (0, 0);
        cap(2.0).corners(at(tilt * libm::cos(angle), -1.0, tilt * libm::sin(angle)), |_, keep| {
            (all, kept) = (all + 1, kept + u8::from(keep == Keep::Always));
        });
        (all, kept)
    };
    assert_eq!([5e-5, 5e-4, 0.1].map(|angle| counts(0.1, angle)), [(17, 4), (17, 3), (17, 3)]);
    assert_eq!([1e-5, 1e-7].map(|tilt| counts(tilt, 0.1)), [(17, 3), (16, 0)]);
    let deepest = |tilt| cap(2.0).deepest(at(tilt, -1.0, 0.0));
    assert_eq!([UPRIGHT, 2.0 * UPRIGHT].map(deepest), [None, Some(DVec2::X)]);
}

#[test]
fn a_line_that_is_a_point_has_no_span_in_a_cap() {
    assert_eq!(cap(1.0).span_of(&Segment::about(DVec3::ZERO, DVec3::X * 1e-11)), None);
}

#[test]
fn the_face_of_a_hull_holds_and_cuts_what_that_of_a_box_does() {
    let shape = crate::Shape::hull(&corners_of_box(Vec3::ONE)).unwrap();
    let Convex::Hull(hull) = Convex::new(&shape, unturned(at(2.0, -1.0, 0.0))) else { panic!() };
    let face = Flat::polygon(&hull, DVec3::Y, 0.0);
    assert_eq!([2.5, 3.000_03, 3.000_2].map(|x| face.holds(DVec3::X * x)), [true, true, false]);
    let span =
        |z, end_z| face.span_of(&Segment { start: at(0.0, 0.0, z), end: at(8.0, 0.0, end_z) });
    for (z, end_z) in [(0.5, 0.5), (1.000_03, 1.000_03), (0.999_97, 1.000_03), (1.000_03, 0.999_97)]
    {
        assert_near(span(z, end_z).unwrap(), [0.125, 0.375], 1e-9);
    }
    assert_eq!([span(1.000_2, 1.000_2), span(0.9, 9.0)], [None; 2]);
}
