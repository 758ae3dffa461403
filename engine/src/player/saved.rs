//! A player's settings, state and command in a snapshot.

use glam::Vec2;

use super::camera::Camera;
use super::{Command, PlayerSettings, PlayerState};
use crate::limits::{MAX_HALF_SIZE, MAX_SPEED};
use crate::snapshot::{FARTHEST, Reader, SnapshotError, Writer, checked, require};
use crate::solids::Struck;

impl PlayerSettings {
    /// In the order that they are saved.
    fn numbers(&mut self) -> [&mut f32; 12] {
        [
            &mut self.radius,
            &mut self.height,
            &mut self.crouch_height,
            &mut self.walk_speed,
            &mut self.sprint_speed,
            &mut self.crouch_speed,
            &mut self.swim_speed,
            &mut self.jump_speed,
            &mut self.step_height,
            &mut self.max_slope,
            &mut self.push_force,
            &mut self.camera_lag,
        ]
    }

    pub(crate) fn save(mut self, out: &mut Writer) {
        out.floats(self.numbers().map(|number| *number));
        out.flags([self.rides, self.push_mass.is_some()]);
        self.push_mass.into_iter().for_each(|mass| out.float(mass));
    }

    pub(crate) fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        let mut settings = Self::default();
        for number in settings.numbers() {
            *number = from.float()?;
        }
        let [rides, has_push_mass] = from.flags()?;
        settings.rides = rides;
        settings.push_mass = has_push_mass.then(|| from.float()).transpose()?;
        checked(settings.check(), "setting of the players")?;
        Ok(settings)
    }
}

impl PlayerState {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.wide_vector(self.feet);
        [self.velocity, self.carried].into_iter().for_each(|it| out.vector(it));
        out.floats([self.camera.eye, self.camera.lift, self.camera.climb]);
        out.flags([self.crouched, self.swimming, self.dead]);
        [self.footing, self.crushed_by].into_iter().for_each(|it| Struck::save(it, out));
    }

    pub(crate) fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        let (feet, velocity, carried) = (from.position()?, from.vector()?, from.vector()?);
        let ([eye, lift, climb], [crouched, swimming, dead]) = (from.floats()?, from.flags()?);
        let (footing, crushed_by) = (Struck::load(from)?, Struck::load(from)?);
        require(feet.abs().max_element() <= FARTHEST.into(), "position of a player")?;
        let is_slow = velocity.y.abs() <= MAX_SPEED && carried.length() <= 1.001 * MAX_SPEED;
        require(is_slow, "velocity of a player")?;
        let heights = 0.0..=2.0 * MAX_HALF_SIZE;
        require(heights.contains(&eye) && heights.contains(&lift.abs()), "camera")?;
        let camera = Camera { eye, lift, climb };
        Ok(Self { feet, velocity, carried, footing, crouched, swimming, dead, crushed_by, camera })
    }
}

impl Command {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.floats(self.heading.to_array());
        out.flags([self.sprint, self.crouch, self.jump]);
    }

    pub(crate) fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        let (heading, [sprint, crouch, jump]) = (Vec2::from(from.floats()?), from.flags()?);
        require(heading.length() <= 1.0 + 4.0 * f32::EPSILON, "command")?;
        Ok(Self { heading, sprint, crouch, jump })
    }
}
