//! A player's size and abilities.

use crate::error::{Error, in_range};
use crate::limits::{MAX_HALF_SIZE, MAX_MASS, MAX_SPEED};

/// Metres. A thinner player could not keep its skin from the walls.
const MIN_RADIUS: f32 = 0.01;
/// Radians: 89°. A wall is never a floor.
const MAX_SLOPE: f32 = 1.553_343;
const MAX_FORCE: f32 = 1e12;
/// Seconds.
const MAX_CAMERA_LAG: f32 = 10.0;

/// Start from the default and change its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerSettings {
    /// In metres: 0.3.
    pub radius: f32,
    /// Standing, in metres: 1.8.
    pub height: f32,
    /// Crouching, in metres: 1.2.
    pub crouch_height: f32,
    /// In metres a second: 4.
    pub walk_speed: f32,
    /// In metres a second: 7.
    pub sprint_speed: f32,
    /// In metres a second: 2.
    pub crouch_speed: f32,
    /// Along and up or down, each in metres a second: 2.5.
    pub swim_speed: f32,
    /// Upwards, in metres a second: 5.
    pub jump_speed: f32,
    /// The tallest step that it walks up or down, in metres: 0.35.
    pub step_height: f32,
    /// The steepest ground that it stands on, in radians: 45°.
    pub max_slope: f32,
    /// The most that it pushes any one body with, in newtons: 500.
    pub push_force: f32,
    /// How far the [eye](crate::PlayerState::eye) trails a step or a crouch, in seconds: 0.08.
    pub camera_lag: f32,
    /// Whether a [`Server`](crate::Server) carries it with the body that it stands on: it does not.
    pub rides: bool,
    /// With one, living players are parted from walking movers and from each other, as if they had
    /// this [push mass](crate::MoverDef::push_mass). By default they have none, and pass through.
    pub push_mass: Option<f32>,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.8,
            crouch_height: 1.2,
            walk_speed: 4.0,
            sprint_speed: 7.0,
            crouch_speed: 2.0,
            swim_speed: 2.5,
            jump_speed: 5.0,
            step_height: 0.35,
            max_slope: std::f32::consts::FRAC_PI_4,
            push_force: 500.0,
            camera_lag: 0.08,
            rides: false,
            push_mass: None,
        }
    }
}

impl PlayerSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        let ranges = [
            ("radius", self.radius, MIN_RADIUS, MAX_HALF_SIZE),
            ("height", self.height, 2.0 * self.radius, 2.0 * MAX_HALF_SIZE),
            ("crouch height", self.crouch_height, 2.0 * self.radius, self.height),
            ("walk speed", self.walk_speed, 0.0, MAX_SPEED),
            ("sprint speed", self.sprint_speed, 0.0, MAX_SPEED),
            ("crouch speed", self.crouch_speed, 0.0, MAX_SPEED),
            ("swim speed", self.swim_speed, 0.0, MAX_SPEED),
            ("jump speed", self.jump_speed, 0.0, MAX_SPEED),
            ("step height", self.step_height, 0.0, self.height),
            ("max slope", self.max_slope, 0.0, MAX_SLOPE),
            ("push force", self.push_force, 0.0, MAX_FORCE),
            ("camera lag", self.camera_lag, 0.0, MAX_CAMERA_LAG),
            ("push mass", self.push_mass.unwrap_or(0.0), 0.0, MAX_MASS),
        ];
        ranges
            .into_iter()
            .try_for_each(|(name, value, min, max)| in_range(name, value, min, max).map(drop))
    }
}
