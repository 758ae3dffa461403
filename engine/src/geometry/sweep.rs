//! Moving a shape in a straight line until it touches another, or is clear of it.
//!
//! The gap between convex shapes is a convex function of the distance moved. So a step to where the
//! tangent of that function reaches zero, which the true nearest direction gives, never overshoots.

use glam::DVec3;

use super::Gap;
use crate::math::{max, min};
use crate::tolerance::{ARRIVED, SLIDING, SWEEP_STEPS, TOUCH};

/// Whether a shape that starts at `gap` is touching, and slides along or leaves.
pub fn leaves(gap: Gap, motion: DVec3) -> bool {
    let closing = -gap.normal.dot(motion);
    gap.distance.abs() <= TOUCH
        && gap.distance - closing >= -TOUCH
        && closing <= SLIDING * motion.length()
}

/// What a sweep does about a solid that it starts well inside.
#[derive(Clone, Copy, PartialEq)]
pub enum Inside {
    Hits,
    /// It is a hit only if the move goes deeper.
    MayLeave,
}

/// The first fraction of `motion`, up to `limit`, at which there is a touch, and the gap there.
/// `gap_at` measures after a given shift.
pub fn first_touch(
    motion: DVec3,
    limit: f64,
    inside: Inside,
    gap_at: impl Fn(DVec3) -> Gap,
) -> Option<(f64, Gap)> {
    let gap = gap_at(DVec3::ZERO);
    if gap.distance < -TOUCH {
        let deepens = -gap.normal.dot(motion) > SLIDING * motion.length();
        return (inside == Inside::Hits || deepens).then_some((0.0, gap));
    }
    if leaves(gap, motion) {
        return None;
    }
    close_in(gap, motion, limit, gap_at)
}

/// As [`first_touch`], for a shape that is known to start clear. `gap` may be that of any plane
/// which parts the two, unless they have already arrived.
pub fn close_in(
    mut gap: Gap,
    motion: DVec3,
    limit: f64,
    gap_at: impl Fn(DVec3) -> Gap,
) -> Option<(f64, Gap)> {
    let mut fraction = 0.0;
    // Running out of steps is a hit: stopping short is safe, and passing through is not.
    for _ in 0..SWEEP_STEPS {
        if gap.distance <= ARRIVED {
            // A last step, unless it is a graze, so that of two near-equal touches the true one is first.
            let closing = -gap.normal.dot(motion);
            if gap.distance > 0.0 && closing > SLIDING * motion.length() {
                fraction = min(fraction + gap.distance / closing, limit);
            }
            break;
        }
        if stays_clear(gap, motion * (limit - fraction), ARRIVED) {
            return None;
        }
        fraction = min(fraction - gap.distance / gap.normal.dot(motion), limit);
        gap = gap_at(motion * fraction);
    }
    Some((fraction, gap))
}

/// Whether the plane that parts two shapes keeps them over `margin` apart for all of `motion`.
pub fn stays_clear(gap: Gap, motion: DVec3, margin: f64) -> bool {
    gap.distance + min(gap.normal.dot(motion), 0.0) > margin
}

/// How far along the unit `way` an overlapping shape must go for its gap to be `clearance`.
/// It is known to be clear at `beyond`; `gap_at` measures after a given shift.
pub fn clearing_distance(
    way: DVec3,
    beyond: f64,
    clearance: f64,
    gap_at: impl Fn(DVec3) -> Gap,
) -> f64 {
    let mut distance = beyond;
    for _ in 0..SWEEP_STEPS {
        let gap = gap_at(way * distance);
        let (excess, opening) = (gap.distance - clearance, gap.normal.dot(way));
        if excess.abs() <= ARRIVED || opening <= 0.0 {
            break;
        }
        distance = max(distance - excess / opening, 0.0);
    }
    distance
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn over_a_floor(height: f64) -> impl Fn(DVec3) -> Gap {
        move |shift| Gap { normal: DVec3::Y, distance: height + shift.y }
    }

    fn touch(height: f64, inside: Inside, motion: DVec3) -> Option<f64> {
        first_touch(motion, 1.0, inside, over_a_floor(height)).map(|(fraction, _)| fraction)
    }

    #[test]
    fn only_the_slightest_slant_into_a_surface_is_a_slide_along_it() {
        for (height, inside) in [(0.0, Inside::Hits), (-1.0, Inside::MayLeave)] {
            let motions = [at(0.1, -2e-5, 0.0), at(0.1, -5e-6, 0.0), DVec3::ZERO];
            assert_eq!(motions.map(|it| touch(height, inside, it)), [Some(0.0), None, None]);
        }
        assert_eq!(
            [-TOUCH, -1.1 * TOUCH].map(|it| touch(it, Inside::Hits, DVec3::Y)),
            [None, Some(0.0)]
        );
    }

    #[test]
    fn a_sweep_that_has_arrived_takes_a_last_step_unless_it_grazes() {
        let gap_at = over_a_floor(5e-8);
        let fraction = |motion| close_in(gap_at(DVec3::ZERO), motion, 1.0, &gap_at).unwrap().0;
        let motions = [at(0.0, -1e-6, 0.0), at(1e-2, -5e-7, 0.0), DVec3::ZERO];
        assert_near(motions.map(fraction), [0.05, 0.0, 0.0], 1e-12);
    }

    #[test]
    fn coming_to_the_margin_is_not_staying_clear_of_it() {
        let gap = over_a_floor(1.0)(DVec3::ZERO);
        assert_eq!([-0.25, -0.5].map(|it| stays_clear(gap, DVec3::Y * it, 0.5)), [true, false]);
    }

    #[test]
    fn a_way_that_does_not_open_the_gap_is_not_shortened() {
        assert_eq!(clearing_distance(DVec3::X, 3.0, 0.0, over_a_floor(1.0)), 3.0);
    }
}
