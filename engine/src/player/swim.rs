//! A step in water, where a player weighs nothing.

use glam::DVec3;

use super::walker::Walker;
use super::{Command, Controller};
use crate::math::{max, min};
use crate::solids::Solids;
use crate::tolerance::{SKIN, WATER_DRAG};

/// A swimmer that makes less than this share of its stride is up against a bank, not beside one.
const AT_A_BANK: f64 = 0.75;

impl Controller {
    /// If a player there swims: how far it could rise and still do so.
    pub(super) fn room_to_swim(&self, feet: DVec3, solids: &Solids<'_>) -> Option<f64> {
        let middle = feet + DVec3::Y * (0.5 * self.height(false));
        Some(solids.water_surface(middle)? - middle.y - SKIN)
    }

    /// Returns how fast it now rises, given how fast it did.
    pub(super) fn swim(
        &self,
        walker: &mut Walker,
        command: &Command,
        stride: DVec3,
        rise: f64,
        room: f64,
    ) -> f64 {
        let start = walker.feet;
        walker.stride(stride);
        let made = walker.feet - start;
        let room = max(room - made.y, 0.0);
        let is_at_a_bank = made.dot(stride) < AT_A_BANK * stride.length_squared();
        if command.jump && is_at_a_bank && room <= SKIN {
            return self.fly(walker, DVec3::ZERO, self.settings.jump_speed.into());
        }
        let up = f64::from(i8::from(command.jump) - i8::from(command.crouch));
        let rise = self.eased(rise, up * f64::from(self.settings.swim_speed), WATER_DRAG);
        let travel = min(rise * self.dt, room);
        let was_stopped = walker.fly(DVec3::ZERO, travel) || travel == room;
        if travel == 0.0 {
            walker.settle_if_touching();
        }
        if was_stopped { 0.0 } else { rise }
    }
}
