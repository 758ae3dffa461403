use super::*;
use crate::testing::*;
use glam::Quat;

/// The gap of `a` and `b` once they are put `distance` apart across their farthest points.
fn gap_when_placed(a: &Convex, b: &Convex, normal: DVec3, distance: f64) -> f64 {
    let a = a.shifted(b.farthest(normal) + normal * distance - a.farthest(-normal));
    gap(&a, b, f64::MAX).distance
}

#[test]
fn shapes_put_a_known_distance_apart_have_that_gap() {
    let mut dice = Dice::default();
    for _ in 0..12 {
        let (firsts, seconds) = (dice.shapes(), dice.shapes());
        for (a, b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
            let [a, b] = [a, b].map(|shape| Convex::new(shape, dice.frame(3.0)));
            let distance = dice.between(0.0, 1.0);
            assert_near(gap_when_placed(&a, &b, dice.direction(), distance), distance, 1e-7);
        }
    }
}

#[test]
fn rims_put_a_known_depth_into_each_other_overlap_by_no_more() {
    let mut dice = Dice::default();
    for _ in 0..100 {
        let [a, b] =
            [0.5, 0.8].map(|it| Convex::Cylinder(drum(DVec3::ZERO, dice.rotation(), it, 1.0)));
        let found = gap_when_placed(&a, &b, dice.direction(), -1e-4);
        assert!((-1e-4 - 1e-9..0.0).contains(&found), "{found}");
    }
}

#[test]
fn few_axes_are_measured() {
    let budgets = [
        ([0, 2], 120),
        ([1, 2], 270),
        ([1, 3], 920),
        ([2, 2], 138),
        ([2, 3], 1_670),
        ([3, 3], 1_480),
    ];
    for (kinds, most) in budgets {
        let mut dice = Dice::default();
        let shapes = [dice.shapes(), dice.shapes()];
        assert_work("measures an axis", most, || {
            for enough in [0.1, f64::MAX].repeat(100) {
                let [a, b] =
                    [0, 1].map(|side| Convex::new(&shapes[side][kinds[side]], dice.frame(0.9)));
                gap(&a, &b, enough);
            }
        });
    }
}

#[test]
fn rims_are_searched_only_when_nothing_else_settles_it() {
    let mut dice = Dice::default();
    assert_work("samples a rim", 3_900, || {
        for _ in 0..300 {
            let [a, b] = [0.2, 0.3]
                .map(|it| Convex::Cylinder(drum(dice.vector(0.5), dice.rotation(), it, 0.5)));
            gap(&a, &b, f64::MAX);
        }
    });
}

#[test]
fn the_search_ends_at_the_first_axis_that_is_more_than_enough() {
    let upright = |centre| Convex::Cylinder(drum(centre, Quat::IDENTITY, 1.0, 1.0));
    let pairs = [
        (ball(at(3.0, 3.0, 0.0), 1.0), cube(DVec3::ZERO, 1.0), 0.5),
        (cube(at(3.0, 3.0, 0.0), 1.0), cube(DVec3::ZERO, 1.0), 0.5),
        (
            Convex::Round(round(at(4.0, 4.0, 3.0), at(4.0, 4.0, 5.0), 1.0)),
            upright(DVec3::ZERO),
            2.5,
        ),
        (cube(at(3.0, 3.0, 9.0), 1.0), upright(DVec3::ZERO), 0.5),
        (upright(at(9.0, 3.0, 0.0)), upright(DVec3::ZERO), 0.5),
    ];
    for (a, b, enough) in pairs {
        let early = gap(&a, &b, enough).distance;
        assert!(early > enough && gap(&a, &b, early).distance > early + 0.01, "{a:?}");
    }
}

#[test]
fn an_axis_must_be_clearly_better_and_keeps_its_own_sense_on_a_tie() {
    let shape = cube(DVec3::ZERO, 1.0);
    let mut search = Search::new(&shape, &shape, 0.0);
    search.try_unit(DVec3::X);
    assert_eq!(search.best.normal, DVec3::X);
    let offers = [-2.0 + BETTER, -2.0 + 2.0 * BETTER];
    assert_eq!(
        offers.map(|distance| search.offer(Gap { normal: DVec3::Y, distance })),
        [false, true]
    );
}

#[test]
fn a_search_is_settled_by_a_point_as_near_as_its_best_axis_and_is_far_by_the_centres() {
    let (fixed, above, aside) =
        (cube(DVec3::ZERO, 1.0), ball(at(0.5, 4.0, 0.0), 1.0), ball(at(5.0, 5.0, 0.0), 1.0));
    let search = |first, enough| {
        let mut search = Search::new(first, &fixed, enough);
        search.try_unit(DVec3::Y);
        search
    };
    assert!(search(&above, 9.0).is_settled());
    assert_near(search(&aside, 9.0).upper_bound().unwrap(), 33.0_f64.sqrt() - 1.0, 1e-12);
    let mut near = search(&aside, 9.0);
    assert!(!near.is_far() && near.best.distance == 3.0);
    assert!(search(&aside, 3.0).is_far() && search(&aside, 2.0).is_far());
}

#[test]
fn cores_that_meet_part_upwards_square_to_the_longer() {
    let up = at(-0.6, 0.8, 0.0);
    assert_near(square_to_both(at(4.0, 3.0, 0.0), DVec3::ZERO), up, 1e-12);
    assert_near(square_to_both(DVec3::ZERO, at(4.0, 3.0, 0.0)), up, 1e-12);
}

#[test]
fn a_core_just_clear_of_a_box_needs_no_axis_across_its_edges() {
    let log = Convex::Round(round(at(1.001, 0.0, 0.0), at(3.0, 1.0, 2.0), 0.5));
    assert_work("measures an axis", 1, || _ = gap(&log, &cube(DVec3::ZERO, 1.0), f64::MAX));
}

#[test]
fn boxes_stacked_square_need_no_axis_across_their_edges() {
    assert_work("measures an axis", 1, || {
        gap(&ball(DVec3::X * 3.0, 1.0), &cube(DVec3::ZERO, 1.0), f64::MAX);
        for y in [1.9, 2.0] {
            gap(&cube(at(0.5, y, 0.25), 1.0), &cube(DVec3::ZERO, 1.0), f64::MAX);
        }
    });
}

#[test]
fn no_axis_between_two_rims_beats_the_gap_however_deep_they_are() {
    let mut dice = Dice::default();
    for _ in 0..400 {
        let [a, b] = [0.5, 0.6].map(|it| drum(dice.vector(0.45), dice.rotation(), it, 0.4));
        let mut search = Search::new(&a, &b, f64::MAX);
        between_rims(&a, &b, 9.0, |axis| search.try_axis(axis));
        assert!(search.best.distance <= cylinder_cylinder(&a, &b, f64::MAX).distance + 1e-9);
    }
}
