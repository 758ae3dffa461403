//! The movers of a scene.

use glam::{DVec3, Vec3};
use serde::Serialize;

/// What a mover is to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum MoverKind {
    /// It is parted from other walkers.
    Walker,
    /// It flies straight, and stops at the first solid.
    Projectile,
    /// It shoves nothing, and nothing shoves it.
    Sensor,
    /// The others know nothing of it.
    Decor,
}

impl MoverKind {
    pub(super) const ALL: [Self; 4] = [Self::Walker, Self::Projectile, Self::Sensor, Self::Decor];

    /// As written in a scene file.
    pub fn name(self) -> &'static str {
        ["walker", "projectile", "sensor", "decor"][self as usize]
    }
}

/// Where a rider sits.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Seat {
    /// The name of an earlier mover.
    pub carrier: String,
    /// From the carrier's centre.
    pub offset: Vec3,
}

/// A box that never turns, at the start of a scene.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mover {
    /// Unique in the scene.
    pub name: String,
    /// What it is to the others.
    pub kind: MoverKind,
    /// The full extents.
    pub size: Vec3,
    /// Of its centre.
    pub position: Vec3,
    /// In m/s. It keeps the level part up.
    pub velocity: Vec3,
    /// How hard it is to shove. 0 counts as 1.
    pub push_mass: f32,
    /// The share of gravity that it feels.
    pub gravity_scale: f32,
    /// Whether it is ejected, before each step, from a plain box that has its centre.
    pub eject: bool,
    /// If it is a rider.
    pub seat: Option<Seat>,
    /// The tallest step that it walks up or down.
    #[serde(skip_serializing_if = "is_plain_step")]
    pub step_height: f32,
    /// The groups that stop it.
    #[serde(skip_serializing_if = "is_every_group")]
    pub meets: u32,
    /// Whether the engine lists its touches as events.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reports_contacts: bool,
    /// A number that the engine only keeps.
    #[serde(skip_serializing_if = "super::is_default")]
    pub user_data: u64,
}

fn is_plain_step(height: &f32) -> bool {
    *height == Mover::STEP_HEIGHT
}

fn is_every_group(meets: &u32) -> bool {
    *meets == u32::MAX
}

impl Mover {
    /// In metres, of one that states none.
    pub const STEP_HEIGHT: f32 = 0.55;

    /// A walker at rest.
    pub fn new(name: impl Into<String>, size: DVec3, position: DVec3) -> Self {
        Self {
            name: name.into(),
            kind: MoverKind::Walker,
            size: size.as_vec3(),
            position: position.as_vec3(),
            velocity: Vec3::ZERO,
            push_mass: 0.0,
            gravity_scale: 1.0,
            eject: true,
            seat: None,
            step_height: Self::STEP_HEIGHT,
            meets: u32::MAX,
            reports_contacts: false,
            user_data: 0,
        }
    }

    /// Sets what it is to the others.
    #[must_use]
    pub fn kind(self, kind: MoverKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets the velocity.
    #[must_use]
    pub fn moving(self, velocity: DVec3) -> Self {
        Self { velocity: velocity.as_vec3(), ..self }
    }

    /// Sets the push mass.
    #[must_use]
    pub fn push_mass(self, push_mass: f64) -> Self {
        Self { push_mass: push_mass as f32, ..self }
    }

    /// Takes its gravity away.
    #[must_use]
    pub fn weightless(self) -> Self {
        Self { gravity_scale: 0.0, ..self }
    }

    /// Seats it on the mover called `carrier`.
    #[must_use]
    pub fn riding(self, carrier: impl Into<String>, offset: DVec3) -> Self {
        Self { seat: Some(Seat { carrier: carrier.into(), offset: offset.as_vec3() }), ..self }
    }
}
