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
/// Metres a second squared.
const MAX_ACCELERATION: f32 = 1e6;
/// Kilograms: the least and the most.
const MASSES: [f32; 2] = [0.01, 1e6];
/// Kilograms. What an impulse takes a player with no mass to weigh.
const NOMINAL_MASS: f32 = 80.0;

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
    /// How fast it gains and loses the speed that it wants, on the ground and in water, in metres a
    /// second squared. By default it does so at once.
    pub acceleration: Option<f32>,
    /// The same in the air, where 0 leaves it no control. By default it has all.
    pub air_acceleration: Option<f32>,
    /// How fast the ground or water takes its knockback away, in metres a second squared: 10.
    pub braking: f32,
    /// In kilograms. With one, it weighs on what it stands on, and trades momentum with the bodies
    /// that hit it. By default it has none.
    pub mass: Option<f32>,
    /// Whether it and the other solid players stop each other, and can stand on each other: it is not.
    pub solid: bool,
    /// The furthest that it is moved at once to free it from a body, in metres: 1. If that is not
    /// enough, it is [crushed](crate::PlayerState::crushed_by).
    pub max_escape: f32,
    /// The most that it [holds](crate::Server::hold) a body with, in newtons: 1,000.
    pub carry_force: f32,
    /// How far from its eye it can take and hold a body, in metres: 2.
    pub carry_reach: f32,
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
            acceleration: None,
            air_acceleration: None,
            braking: 10.0,
            mass: None,
            solid: false,
            max_escape: 1.0,
            carry_force: 1_000.0,
            carry_reach: 2.0,
        }
    }
}

impl PlayerSettings {
    pub(crate) fn kilograms(&self) -> f32 {
        self.mass.unwrap_or(NOMINAL_MASS)
    }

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
            ("acceleration", self.acceleration.unwrap_or(0.0), 0.0, MAX_ACCELERATION),
            ("air acceleration", self.air_acceleration.unwrap_or(0.0), 0.0, MAX_ACCELERATION),
            ("braking", self.braking, 0.0, MAX_ACCELERATION),
            ("mass", self.kilograms(), MASSES[0], MASSES[1]),
            ("max escape", self.max_escape, 0.0, 2.0 * MAX_HALF_SIZE),
            ("carry force", self.carry_force, 0.0, MAX_FORCE),
            ("carry reach", self.carry_reach, 0.0, MAX_HALF_SIZE),
        ];
        ranges
            .into_iter()
            .try_for_each(|(name, value, min, max)| in_range(name, value, min, max).map(drop))
    }
}
