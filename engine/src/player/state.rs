//! All that carries over from one step of a player to the next.

use glam::{DVec3, Vec3};

use super::camera::Camera;
use super::grip::Grip;
use crate::body::BodyId;
use crate::error::{Error, position};
use crate::limits::is_out_of_bounds;
use crate::solids::Struck;

/// All that carries over from one step of a player to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerState {
    pub(super) feet: DVec3,
    pub(super) velocity: Vec3,
    /// The two parts of the level velocity that it tries for.
    pub(super) gait: Vec3,
    pub(super) knockback: Vec3,
    pub(super) carried: Vec3,
    pub(crate) grip: Option<Grip>,
    /// Seconds since it was last in the air, as far as they matter to a grip.
    pub(super) steady_for: f32,
    pub(super) footing: Option<Struck>,
    pub(super) crouched: bool,
    pub(super) swimming: bool,
    pub(super) dead: bool,
    pub(super) crushed_by: Option<Struck>,
    pub(super) camera: Camera,
}

impl PlayerState {
    /// Alive, upright and at rest. Its first step finds out whether it is on the ground.
    pub fn new(feet: Vec3) -> Result<Self, Error> {
        Ok(Self {
            feet: position("feet", feet)?.as_dvec3(),
            velocity: Vec3::ZERO,
            gait: Vec3::ZERO,
            knockback: Vec3::ZERO,
            carried: Vec3::ZERO,
            grip: None,
            steady_for: 0.0,
            footing: None,
            crouched: false,
            swimming: false,
            dead: false,
            crushed_by: None,
            camera: Camera::default(),
        })
    }

    /// The same, but crouched: for a place with no room to stand.
    pub fn crouching(feet: Vec3) -> Result<Self, Error> {
        Ok(Self { crouched: true, ..Self::new(feet)? })
    }

    /// The lowest point of its capsule. Standing, that is 0.5 mm off the ground.
    pub fn feet(&self) -> Vec3 {
        self.feet.as_vec3()
    }

    pub(crate) fn precise_feet(&self) -> DVec3 {
        self.feet
    }

    /// Whether it has gone past [`MAX_COORDINATE`](crate::limits::MAX_COORDINATE), as one that falls
    /// off the map does. It stays there until it is put somewhere else.
    pub fn is_out_of_bounds(&self) -> bool {
        is_out_of_bounds(self.feet)
    }

    /// What collisions left of the level velocity that it wanted and of its knockback, and how fast
    /// it rises or falls through air or water. Being shoved or [carried](Self::carried) is no part of it.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The level velocity that it has from impacts and launches, and has yet to [brake](crate::PlayerSettings::braking).
    pub fn knockback(&self) -> Vec3 {
        self.knockback
    }

    /// The velocity that it has from what it rides, or last rode if it is in the air.
    pub fn carried(&self) -> Vec3 {
        self.carried
    }

    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.footing.is_some()
    }

    /// What it stands on.
    pub fn standing_on(&self) -> Option<Struck> {
        self.footing
    }

    pub(super) fn body_underfoot(&self) -> Option<BodyId> {
        if let Some(Struck::Body(id)) = self.footing { Some(id) } else { None }
    }

    /// Whether it is crouching.
    pub fn is_crouched(&self) -> bool {
        self.crouched
    }

    /// Whether it swam its last step: half of its standing height was under water.
    pub fn is_swimming(&self) -> bool {
        self.swimming
    }

    /// Whether it is dead.
    pub fn is_dead(&self) -> bool {
        self.dead
    }

    /// A dead player takes no commands and stops no bodies. It still falls and is pushed aside.
    pub fn set_dead(&mut self, dead: bool) {
        self.dead = dead;
    }

    /// What it is stuck in, if the last push-out found no way to free it.
    pub fn crushed_by(&self) -> Option<Struck> {
        self.crushed_by
    }

    /// How far its eye is above its feet. It eases between standing and crouching, and is 0 until
    /// the first step.
    pub fn eye_height(&self) -> f32 {
        self.camera.eye
    }

    /// How much of the steps that it took the camera has yet to make. It is negative going down.
    pub fn lift(&self) -> f32 {
        self.camera.lift
    }

    /// How far the ground, by steps and by slopes, took its feet up in the last step.
    pub fn climb(&self) -> f32 {
        self.camera.climb
    }

    /// Where to put a camera: the feet, plus the eye's height, less the lift still owed.
    pub fn eye(&self) -> Vec3 {
        self.feet() + Vec3::Y * (self.camera.eye - self.camera.lift)
    }
}
