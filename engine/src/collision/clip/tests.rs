use glam::{Quat, Vec3};

use super::*;
use crate::Shape;
use crate::geometry::gap;
use crate::math::Frame;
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

fn posed(position: [f32; 3], rotation: [f32; 4]) -> Frame {
    Frame::new(Vec3::from(position).as_dvec3(), Quat::from_array(rotation).as_dquat().normalize())
}

#[test]
fn rims_that_graze_have_a_point_that_reads_their_gap() {
    let pairs = [
        (
            [0.144_293_3, 1.166_240_2, -0.900_669_75],
            [
                (
                    [0.125_896_33, 0.703_863_7],
                    [-0.121_627_44, 0.898_204_2, -0.415_737_63, -0.074_821_03],
                ),
                (
                    [0.494_528_8, 0.640_526_8],
                    [0.688_032_75, 0.379_974_48, 0.582_219_84, 0.207_967_31],
                ),
            ],
        ),
        (
            [-0.448_176_1, -0.252_491_9, -0.871_452_8],
            [
                (
                    [0.456_651_54, 0.358_965_96],
                    [0.547_709_8, -0.750_170_23, -0.080_829_92, -0.361_559_24],
                ),
                (
                    [0.457_577_74, 0.179_180_9],
                    [0.547_582_86, -0.750_166_1, -0.080_860_38, -0.361_753_2],
                ),
            ],
        ),
        (
            [0.010_823_226, -0.003_874_544_3, -0.854_902],
            [
                (
                    [0.590_410_3, 0.386_995_7],
                    [-0.437_329_77, -0.503_841_6, -0.578_428_2, -0.469_368_93],
                ),
                (
                    [0.220_381_4, 0.693_224_6],
                    [0.372_051_63, -0.455_750_47, 0.256_739_02, 0.766_781_7],
                ),
            ],
        ),
    ];
    for (offset, both) in pairs {
        let shapes = both.map(|([radius, half], _)| Shape::cylinder(radius, half).unwrap());
        let [a, b] = [(0, offset), (1, [0.0; 3])]
            .map(|(it, at)| Convex::new(&shapes[it], posed(at, both[it].1)));
        let Gap { normal, distance } = gap(&a, &b, f64::MAX);
        let all = facings(&a, &b);
        let deepest = all.iter().min_by(|a, b| a.separation.total_cmp(&b.separation)).unwrap();
        assert_near(deepest.separation, distance, 1e-6);
        assert_near(b.distance_to(deepest.on[0] - normal * distance), 0.0, 1e-4);
    }
}

#[test]
fn no_point_lies_in_the_bay_of_a_merged_face() {
    let points = [
        [0.017_035_026, -0.026_122_095, 0.545_952_4],
        [-0.182_514_4, 0.034_256_585, -0.254_112_6],
        [0.160_244_33, 0.006_611_201_4, 0.090_516_895],
        [-0.064_337_984, 0.069_030_96, -0.300_975_26],
        [-0.222_355_93, 0.060_789_49, -0.031_877_734],
        [0.197_895_91, 0.019_248_197, -0.032_965_515],
        [-0.215_439_29, 0.006_611_201_4, 0.090_516_895],
        [-0.027_597_478, 0.093_478_89, 0.090_516_895],
        [-0.027_597_478, 0.006_611_201_4, -0.299_435_44],
        [-0.027_597_478, 0.006_611_201_4, 0.480_469_23],
        [-0.129_086_51, -0.029_083_73, -0.318_791_63],
        [-0.027_597_478, -0.080_256_49, 0.090_516_895],
    ];
    let (block, blade) = (
        Shape::cuboid(Vec3::from([1.453_334, 1.407_036_7, 1.178_251_3])).unwrap(),
        Shape::hull(&points.map(Vec3::from)).unwrap(),
    );
    let block = Convex::new(
        &block,
        posed(
            [-0.950_244_96, -0.655_473_2, -0.559_020_46],
            [0.997_411_3, -0.005_851_559_3, 0.010_918_722_5, 0.070_832_11],
        ),
    );
    let blade =
        Convex::new(&blade, posed([0.0; 3], [0.248_401_1, -0.741_042, -0.587_783_6, 0.208_959_5]));
    let all = facings(&block, &blade);
    assert!(all.len() > 2);
    all.iter().for_each(|it| assert_near(blade.distance_to(it.on[1]), 0.0, 1e-4));
}
