use super::*;
use crate::testing::*;
use std::f64::consts::TAU;

use glam::Quat;

fn on_circle(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

#[test]
fn the_normal_of_an_ellipse_is_found_from_outside_inside_and_below_in_a_few_steps() {
    let mut dice = Dice::default();
    assert_work("steps round an ellipse", 465, || {
        for (least_angle, out) in [(0.05, 3.0), (0.05, 1e-3), (0.6, -0.1), (1.2, -1.6)].repeat(25) {
            let radii = DVec2::new(1.0, dice.between(0.05, 0.4)) * dice.between(0.1, 10.0);
            let place = on_circle(dice.between(least_angle, 1.55));
            let normal = (place / radii).normalize();
            let found = ellipse_normal(radii, place * radii + normal * (out * radii.y));
            assert_near(found, normal / normal.max_element(), 1e-9);
        }
    });
}

#[test]
fn only_a_point_beyond_both_the_side_and_the_cap_is_parted_from_the_rim() {
    let axes = |y| {
        let mut axes = Vec::new();
        let cylinder = drum(DVec3::ZERO, Quat::IDENTITY, 1.0, 1.0);
        from_point(&cylinder, at(4.0, y, 0.0), |axis| axes.push(axis));
        axes
    };
    assert_eq!([axes(1.0), axes(-5.0)], [vec![DVec3::X], vec![DVec3::X, at(3.0, -4.0, 0.0)]]);
}

/// The places that the search stops at, as the vector from the other rim.
fn offered(rims: &Rims) -> Vec<DVec3> {
    let mut axes = Vec::new();
    rims.offer_axes(&mut |axis| axes.push(axis));
    axes.into_iter().skip(1).step_by(2).collect()
}

/// Each place where the distance turns, by looking all round, and whether it is a dip.
fn turns(rims: &Rims) -> Vec<(DVec3, bool)> {
    let between = |step: u32| {
        let point = rims.offset
            + rims.walked.spoke(on_circle(TAU * f64::from(step) / 1024.0)) * rims.walked.radius;
        let outward = crate::math::across(point, rims.other.axis()).normalize();
        point - outward * rims.other.radius
    };
    let all = Vec::from_iter((0..1026).map(between));
    let falls = |pair: &[DVec3]| pair[1].length() < pair[0].length();
    let turning = all.windows(3).filter(|it| falls(it) != falls(&it[1..]));
    turning.map(|it| (it[1], falls(it))).collect()
}

#[test]
fn two_rims_give_each_dip_within_reach_each_close_crest_and_nothing_else() {
    let mut dice = Dice::default();
    assert_work("samples a rim", 1_770, || {
        for size in [0.1, 0.5, 7.0].repeat(20) {
            let [walked, other] =
                [1.0, 1.5].map(|it| drum(DVec3::ZERO, dice.rotation(), it * size, 1.0));
            let (offset, within) = (dice.vector(1.2 * size), dice.between(0.1, 1.5) * size);
            let rims = Rims { walked: &walked, other: &other, offset, within };
            let (found, turns) = (offered(&rims), turns(&rims));
            let is_at = |a: DVec3, b: DVec3| a.distance(b) < 0.02 * size;
            for &(place, is_dip) in &turns {
                let reach = if is_dip { within } else { min(within, 0.8 * size) };
                assert!(place.length() > reach || found.iter().any(|&it| is_at(it, place)));
                let is_far =
                    place.length() > 1.2 * size && !is_dip || place.length() > within + 0.3 * size;
                assert!(!is_far || !found.iter().any(|&it| is_at(it, place)));
            }
            assert!(found.len() <= turns.len());
        }
    });
}

#[test]
fn rims_that_graze_turn_three_times_within_one_step_of_the_ring() {
    for size in [0.1, 1.0, 10.0] {
        for (overlap, angle) in [(2e-4, 0.2), (2e-3, 0.13), (8e-3, 0.19)] {
            let [walked, other] =
                [1.0, 1.5].map(|it| drum(DVec3::ZERO, Quat::IDENTITY, it * size, 1.0));
            let offset = (walked.spoke(on_circle(angle)) * (overlap - 2.5)).with_y(1e-4) * size;
            let rims = Rims { walked: &walked, other: &other, offset, within: 0.01 * size };
            let distances = Vec::from_iter(offered(&rims).iter().map(|it| it.length() / size));
            assert_near(distances, [1e-4, libm::hypot(overlap, 1e-4), 1e-4], 1e-7);
        }
    }
}

#[test]
fn only_the_smaller_rim_is_walked_and_only_near_the_other() {
    let mut dice = Dice::default();
    assert_work("samples a rim", 4_350, || {
        for _ in 0..300 {
            let [a, b] = [0.3, 0.7].map(|it| drum(dice.vector(1.0), dice.rotation(), it, 0.4));
            let [mut one_way, mut other_way] = [vec![], vec![]];
            between_rims(&a, &b, 0.05, |axis| one_way.push(axis));
            between_rims(&b, &a, 0.05, |axis| other_way.push(axis));
            assert_eq!(one_way, other_way);
        }
    });
}

#[test]
fn rims_a_rounding_out_of_reach_are_still_searched() {
    let [a, b] = [0.0, 2.5].map(|x| drum(at(0.8, 0.0, 0.6) * x, Quat::IDENTITY, 1.0, 1.0));
    let mut count = 0;
    between_rims(&a, &b, 0.5 - 0.5 * ARRIVED, |_| count += 1);
    assert_eq!(count, 4);
}

#[test]
fn a_turn_is_closed_in_on_from_either_side_within_its_arc() {
    let [walked, other] = [1.0, 1.5].map(|it| drum(DVec3::ZERO, Quat::IDENTITY, it, 1.0));
    let rims = Rims { walked: &walked, other: &other, offset: at(-2.501, 0.01, 0.0), within: 9.0 };
    for ends in [[-0.02, 0.37], [0.37, -0.02], [-0.37, 0.02], [0.02, -0.37], [0.15, -0.24]] {
        let [kept, last] = ends.map(|angle| rims.at(on_circle(angle)));
        assert_near(rims.level_between(kept, last).angle, DVec2::X, 1e-5);
    }
}
