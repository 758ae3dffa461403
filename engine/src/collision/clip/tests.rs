use super::*;
use crate::geometry::gap;
use crate::testing::*;

fn facings(first: &Convex, second: &Convex) -> Vec<Facing> {
    let mut found = Vec::new();
    manifold(first, second, gap(first, second, f64::MAX), f64::MAX, |facing| found.push(facing));
    found
}

#[test]
fn a_manifold_lies_on_both_surfaces_and_holds_their_nearest_points() {
    let mut dice = Dice::default();
    for _ in 0..16 {
        let (firsts, seconds) = (dice.shapes(), dice.shapes());
        for (a, b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
            let [a, b] = [a, b].map(|shape| Convex::new(shape, dice.frame(9.0)));
            let far = gap(&a, &b, f64::MAX);
            let a = a.shifted(
                far.normal * (dice.between(0.01, 0.1) - far.distance) + dice.vector(0.004),
            );
            let near = gap(&a, &b, f64::MAX);
            let on = nearest_points(&a, &b, near);
            assert_near([a.distance_to(on[0]), b.distance_to(on[1])], [0.0; 2], 1e-6);
            assert_near(on[0] - on[1], near.normal * near.distance, 1e-4);
            let is_at =
                |it: &Facing| (it.on[0] - it.on[1] - near.normal * near.distance).length() < 1e-4;
            assert!(facings(&a, &b).iter().any(is_at));
        }
    }
}

#[test]
fn what_clipping_has_found_is_not_found_again() {
    let table = cube(DVec3::ZERO, 1.0);
    assert_eq!(facings(&cube(at(0.1, 1.6, 0.2), 0.5), &table).len(), 4);
    for [start, end] in [[-1.0, 3.0], [3.0, -1.0]] {
        let log = Convex::Round(round(at(start, 1.5, 0.0), at(end, 1.5, 0.0), 0.25));
        assert_near(
            Vec::from_iter(facings(&log, &table).iter().map(|it| it.on[1].x)),
            [-1.0, 1.0],
            0.0,
        );
    }
}

#[test]
fn faces_that_only_overlap_at_a_corner_meet_there() {
    let corner = cube(at(5.0, 0.0, 5.0), 1.0);
    for side in [-1.0, 1.0] {
        let other = cube(corner.centre() + at(1.5 * side, 3.0, 1.5 * side), 1.0);
        let on = nearest_points(&other, &corner, Gap { normal: DVec3::Y, distance: 1.0 });
        assert!(across(on[0] - on[1], DVec3::Y).length() < 0.6, "{on:?}");
    }
}

#[test]
fn parallel_lines_that_are_aside_overlap_only_along_the_way_to_each_other() {
    let log = Convex::Round(round(at(-1.0, 1.0, 0.5), at(1.0, 1.0, 0.5), 0.2));
    let edge = Convex::Round(round(-DVec3::X, DVec3::X, 0.0));
    for (is_toward_nearest, expected) in [(true, 2), (false, 0)] {
        let mut count = 0;
        overlap_along(&log, &edge, DVec3::Y, f64::MAX, is_toward_nearest, |_| count += 1);
        assert_eq!(count, expected);
    }
}

#[test]
fn a_round_side_curves_up_over_what_is_just_beside_its_lowest_line() {
    let log = Convex::Round(round(-DVec3::X, DVec3::X, 4.0));
    let under = |x, z| under_side(&log, [at(x, 1.0, z), DVec3::ZERO], DVec3::Y).map(|it| it.on[0]);
    assert_near(under(0.0, 0.16).unwrap(), [0.0, 1.0032, 0.0], 1e-12);
    assert_eq!([under(0.0, 0.18), under(0.0024, 0.05)], [None; 2]);
    assert!(under(0.0022, 0.05).is_some());
}

#[test]
fn a_stretch_no_longer_than_a_point_is_not_shared() {
    let line = |from, to| Segment { start: DVec3::X * from, end: DVec3::X * to };
    let is_shared = |length| shared_stretch(&line(0.0, 4.0), &line(1.0, 1.0 + length)).is_some();
    assert_eq!([1e-4, 2e-4].map(is_shared), [false, true]);
}

#[test]
fn nearest_points_that_do_not_face_each_other_are_kept_only_if_nothing_is_nearer() {
    let (log, table) =
        (Convex::Round(round(at(-0.5, 1.5, 0.0), at(0.5, 1.6, 0.0), 0.25)), cube(DVec3::ZERO, 1.0));
    let count = |first: &Convex, distance| {
        let mut count = 0;
        manifold(first, &table, Gap { normal: DVec3::Y, distance }, f64::MAX, |_| count += 1);
        count
    };
    let beside = |x: f64| Convex::Round(round(at(1.0 + x, 1.5, 0.0), at(1.0 + x, 2.5, 0.0), 0.25));
    assert_eq!(
        [count(&log, 0.25), count(&beside(2e-4), 0.25), count(&beside(0.1), 0.25)],
        [2, 1, 1]
    );
}

#[test]
fn in_an_overlap_the_deepest_points_are_added_only_if_they_face_each_other() {
    let count = |inset: f64| {
        let log = Convex::Round(round(at(6.0 - inset, 1.0, -0.5), at(6.0 - inset, 1.0, 0.5), 0.25));
        let (mut count, deeper) = (0, Gap { normal: DVec3::Y, distance: -0.3 });
        manifold(&log, &cube(DVec3::X * 5.0, 1.0), deeper, f64::MAX, |_| count += 1);
        count
    };
    assert_eq!([1e-4, 2e-4].map(count), [3, 2]);
}

#[test]
fn lines_share_a_stretch_up_to_two_and_a_half_degrees_apart() {
    let line =
        |degrees: f64| Segment::about(DVec3::ZERO, at(1.0, 0.0, libm::tan(degrees.to_radians())));
    assert_eq!([2.4, 2.6].map(|it| shared_stretch(&line(0.0), &line(it)).is_some()), [true, false]);
}

#[test]
fn a_side_is_held_where_it_crosses_an_edge() {
    let log = Convex::Round(round(at(0.3, 1.0, -1.0), at(0.3, 1.2, 1.0), 0.2));
    let (edge, mut found) = (Convex::Round(round(-DVec3::X, DVec3::X, 0.0)), Vec::new());
    overlap_along(&log, &edge, DVec3::Y, f64::MAX, false, |facing| found.push(facing.on[1]));
    assert_near(found, [at(0.3, 0.0, 0.0)], 1e-12);
}
