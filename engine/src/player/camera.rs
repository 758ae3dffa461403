//! What keeps a camera smooth while the capsule changes height at once, and jerks up stairs.

use glam::DVec3;

use super::walker::Walker;
use super::{Controller, level};
use crate::math::{max, min};
use crate::tolerance::TOUCH;

/// The camera never lags by more than this share of the eye's height.
const MOST_OWED: f64 = 0.5;

/// In metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    pub eye: f32,
    pub lift: f32,
    pub climb: f32,
}

impl Controller {
    /// After a step that left `walker` where it is, having `walked` so far over the ground.
    pub(super) fn camera_after(&self, before: Camera, walker: &Walker, walked: DVec3) -> Camera {
        let beyond_rounding = |rise: f64| if rise.abs() > TOUCH { rise } else { 0.0 };
        // A slope is smooth as it is, so only the rest of the climb is owed.
        let sloped = walker.gradient().dot(level(walked));
        let owed = f64::from(before.lift) + beyond_rounding(walked.y - sloped);

        let lag = self.settings.camera_lag.into();
        let wanted = walker.height - 0.5 * f64::from(self.settings.radius);
        let eye =
            if before.eye == 0.0 { wanted } else { self.eased(before.eye.into(), wanted, lag) };
        let lift = self.eased(owed, 0.0, lag).clamp(-MOST_OWED * eye, MOST_OWED * eye);

        // A camera that lags above the head must not be left in a ceiling.
        let too_high = walker.lack_of_headroom(eye - lift - wanted);
        let from_eye = min(too_high, max(eye - wanted, 0.0));
        Camera {
            eye: (eye - from_eye) as f32,
            lift: (lift + too_high - from_eye) as f32,
            climb: beyond_rounding(walked.y) as f32,
        }
    }
}
