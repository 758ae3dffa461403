//! A player's level velocity: the gait that it steers, plus the knockback that it brakes.

use glam::{DVec3, Vec3};

use super::{Controller, PlayerState, level};
use crate::error::{Error, each_within, no_longer_than};
use crate::limits::{MAX_FORCE, MAX_SPEED};
use crate::math::{capped, flush, max, min};
use crate::tolerance::TOUCH;

impl PlayerState {
    /// Puts it somewhere else at rest, with no sweep. It stays as crouched and as dead as it was.
    pub fn teleport(&mut self, feet: Vec3) -> Result<(), Error> {
        let Self { crouched, dead, grip, .. } = *self;
        *self = Self { crouched, dead, grip, ..Self::new(feet)? };
        Ok(())
    }

    /// Replaces its velocity, as a jump pad does. Its own walking adds to that from the next step.
    pub fn launch(&mut self, velocity: Vec3) -> Result<(), Error> {
        let velocity = no_longer_than("velocity", velocity, MAX_SPEED)?;
        (self.velocity, self.gait, self.knockback) = Default::default();
        self.add_velocity(velocity);
        Ok(())
    }

    /// The level part is knockback. An upward part takes it off the ground.
    pub(super) fn add_velocity(&mut self, change: Vec3) {
        self.knockback = capped(self.knockback + change.with_y(0.0), MAX_SPEED).map(flush);
        self.footing.take_if(|_| change.y > 0.0);
        let rise = if self.is_grounded() { 0.0 } else { self.velocity.y + change.y };
        self.velocity =
            (self.velocity + change).with_y(rise.clamp(-MAX_SPEED, MAX_SPEED)).map(flush);
    }

    /// Takes from its pace what a wall took from the last step, which was `lost` metres a second.
    /// The gait that it still wants is kept, so that it goes on pushing, and takes a step at speed.
    pub(super) fn lose_speed(&mut self, lost: DVec3, wanted: Vec3, dt: f64) {
        if level(lost).length() * dt > TOUCH {
            let (way, most) = (level(lost).normalize().as_vec3(), level(lost).length() as f32);
            let less = |velocity: Vec3, kept: f32| {
                (velocity - way * min(max(velocity.dot(way) - kept, 0.0), most)).map(flush)
            };
            self.knockback = less(self.knockback, 0.0);
            self.gait = less(self.gait, max(wanted.dot(way), 0.0));
        }
    }
}

impl Controller {
    /// Strikes a player with `impulse` newton seconds, which changes its velocity by that over its
    /// [mass](crate::PlayerSettings::mass). One with no mass counts as 80 kg.
    pub fn apply_impulse(&self, state: &mut PlayerState, impulse: Vec3) -> Result<(), Error> {
        let impulse = each_within("impulse", impulse, MAX_FORCE)?;
        let change = impulse.as_dvec3() / f64::from(self.settings.kilograms());
        state.add_velocity(change.clamp_length_max(MAX_SPEED.into()).as_vec3());
        Ok(())
    }

    /// Brings gait and knockback a tick on, and returns their mean over it. `has_traction` on the
    /// ground and in water.
    pub(super) fn pace(&self, state: &mut PlayerState, wanted: Vec3, has_traction: bool) -> Vec3 {
        let settings = &self.settings;
        let limit = if has_traction { settings.acceleration } else { settings.air_acceleration };
        let (gait, mean_gait) = match limit {
            Some(limit) => self.approach(state.gait, wanted, limit),
            None => (wanted.map(flush), wanted),
        };
        let (knockback, mean_knockback) = self.braked(state.knockback, has_traction);
        (state.gait, state.knockback) = (gait, knockback);
        mean_gait + mean_knockback
    }

    /// What is left of it after a tick, and its mean over that.
    pub(super) fn braked(&self, knockback: Vec3, has_traction: bool) -> (Vec3, Vec3) {
        self.approach(knockback, Vec3::ZERO, if has_traction { self.settings.braking } else { 0.0 })
    }

    /// A velocity after a tick of constant `acceleration` towards `target`, and its mean over that.
    fn approach(&self, from: Vec3, target: Vec3, acceleration: f32) -> (Vec3, Vec3) {
        let (change, most) = (target - from, acceleration * self.dt as f32);
        match change.length() {
            0.0 => (target.map(flush), target),
            length if length <= most => {
                (target.map(flush), target - change * (0.5 * length / most))
            }
            length => {
                let made = change * (most / length);
                ((from + made).map(flush), from + made * 0.5)
            }
        }
    }
}
