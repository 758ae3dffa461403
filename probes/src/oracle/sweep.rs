//! One solid moving in a straight line past another.
//!
//! The gap is convex along such a motion, and the clearance in any fixed direction is a straight
//! line beneath it. Both searches follow those lines, so neither can step over a touch.

use glam::DVec3;

use super::separation::separation;
use super::solid::Solid;
use super::vectors::{greater, lesser};

/// Metres. A gap this small is a touch; it is 25 times the rounding of the farthest coordinate.
const TOUCH: f64 = 1e-10;

/// Each step at least halves the gap or the slope, so this is never reached in practice.
const STEPS: usize = 200;

/// The gap at one fraction of a motion, and its rate of change there.
#[derive(Clone, Copy)]
struct Tangent {
    fraction: f64,
    gap: f64,
    slope: f64,
}

impl Tangent {
    fn at(fraction: f64, moving: &Solid, motion: DVec3, still: &Solid) -> Self {
        let found = separation(&moving.moved(motion * fraction), still);
        Self { fraction, gap: found.gap, slope: found.direction.dot(motion) }
    }

    fn height_at(&self, fraction: f64) -> f64 {
        self.gap + self.slope * (fraction - self.fraction)
    }
}

/// The fraction of `motion`, from 0 to 1, at which `moving` first touches `still`.
///
/// It is 0 if they touch or overlap at the start, whichever way the motion leads, and NaN for
/// malformed input.
pub fn first_touch(moving: &Solid, motion: DVec3, still: &Solid) -> Option<f64> {
    let mut fraction = 0.0;
    for _ in 0..STEPS {
        let here = Tangent::at(fraction, moving, motion, still);
        if here.gap.is_nan() {
            return Some(f64::NAN);
        }
        if here.gap <= TOUCH {
            break;
        }
        if here.height_at(1.0) > TOUCH {
            return None;
        }
        fraction = lesser(fraction - here.gap / here.slope, 1.0);
    }
    Some(fraction)
}

/// The least signed gap between `moving` and `still` anywhere along `motion`, both ends included.
pub fn least_gap(moving: &Solid, motion: DVec3, still: &Solid) -> f64 {
    let tangent = |fraction| Tangent::at(fraction, moving, motion, still);
    let mut falling = tangent(0.0);
    if falling.gap.is_nan() || falling.slope >= 0.0 {
        return falling.gap;
    }
    let mut rising = tangent(1.0);
    if rising.slope <= 0.0 {
        return rising.gap;
    }
    let mut floor = f64::NEG_INFINITY;
    for _ in 0..STEPS {
        let to_crossing =
            (falling.gap - rising.height_at(falling.fraction)) / (rising.slope - falling.slope);
        let crossing = lesser(falling.fraction + greater(to_crossing, 0.0), rising.fraction);
        floor = greater(falling.height_at(crossing), rising.height_at(crossing));
        let here = tangent(crossing);
        if here.gap - floor <= TOUCH {
            return lesser(floor, here.gap);
        }
        if here.slope < 0.0 {
            falling = here;
        } else {
            rising = here;
        }
    }
    floor
}
