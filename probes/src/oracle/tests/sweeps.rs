use glam::{DQuat, DVec3};
use proptest::prelude::*;

use super::brute::{any_direction, pair, peak};
use super::{ACCURACY, assert_near, at, seeded};
use crate::oracle::{Solid, first_touch, gap, least_gap};

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn a_sweep_agrees_with_the_gaps_along_it((a, b) in pair(), from in any_direction(), aside in any_direction()) {
        let (moving, still) = (a.solid().moved(from * 3.0), b.solid());
        let motion = aside * 2.0 - from * 5.0;
        let gap_at = |fraction: f64| gap(&moving.moved(motion * fraction), &still);
        let sampled = -peak(0.0, 1.0, |fraction| -gap_at(fraction));
        assert_near(least_gap(&moving, motion, &still), sampled);
        match first_touch(&moving, motion, &still) {
            None => prop_assert!(sampled > 0.0),
            Some(0.0) => prop_assert!(gap_at(0.0) < ACCURACY),
            Some(fraction) => {
                assert_near(gap_at(fraction), 0.0);
                prop_assert!(fraction <= 1.0 && gap_at(fraction * 0.999) > gap_at(fraction));
            }
        }
    }
}

#[test]
fn a_capsule_meets_a_parallel_wall_at_its_radius() {
    let wall = Solid::cuboid(at(3.0, 0.0, 0.0), DQuat::IDENTITY, at(1.0, 5.0, 5.0));
    let player = Solid::upright_capsule(DVec3::ZERO, 0.3, 1.8);
    assert_near(first_touch(&player, DVec3::X * 10.0, &wall).unwrap(), 0.17);
    assert_near(first_touch(&player, DVec3::X * 1.7, &wall).unwrap(), 1.0);
    for short_or_away in [DVec3::X * 1.699_999, DVec3::NEG_X, DVec3::Z * 20.0, DVec3::ZERO] {
        assert_eq!(first_touch(&player, short_or_away, &wall), None);
    }
    assert_near(least_gap(&player, DVec3::X * 10.0, &wall), -1.3);
}

#[test]
fn a_graze_is_told_from_a_miss_by_a_hundredth_of_a_micrometre() {
    let post = Solid::cylinder(DVec3::ZERO, DQuat::IDENTITY, 0.2, 5.0);
    let passing = |clear: f64| Solid::upright_capsule(at(-5.0, 0.0, 0.5 + clear), 0.3, 1.8);
    assert_eq!(first_touch(&passing(1e-8), DVec3::X * 10.0, &post), None);
    let touch = first_touch(&passing(-1e-8), DVec3::X * 10.0, &post).unwrap();
    assert!((touch - 0.499_99).abs() < 1e-6, "{touch}");
}
