//! The description that a body is made from.

use glam::{Quat, Vec3};

use super::collider::Surface;
use super::mass::Overrides;
use super::{BodyKind, ColliderDef, Locks};
use crate::filter::Filter;
use crate::shape::{Material, Shape};
use crate::tape::wire_fields;

/// A body to be made. [`World::add_body`](crate::World::add_body) checks its numbers.
#[derive(Clone, Debug)]
#[must_use]
pub struct BodyDef {
    pub(super) colliders: Vec<ColliderDef>,
    pub(super) surface: Surface,
    pub(super) kind: BodyKind,
    pub(super) mass: Option<f32>,
    pub(super) overrides: Overrides,
    pub(super) position: Vec3,
    pub(super) rotation: Quat,
    pub(super) velocity: Vec3,
    pub(super) spin: Vec3,
    pub(super) damping: [f32; 2],
    pub(super) gravity_scale: f32,
    pub(super) locks: Locks,
    pub(super) reports: bool,
    pub(super) buoyancy: f32,
    pub(super) user_data: u64,
}

impl BodyDef {
    /// A dynamic body at rest at the origin, as dense as water, with no damping.
    pub fn new(shape: Shape) -> Self {
        Self::compound([ColliderDef::new(shape)])
    }

    /// The same, of several shapes. Where they overlap, each still has its whole mass.
    pub fn compound(colliders: impl IntoIterator<Item = ColliderDef>) -> Self {
        Self {
            colliders: colliders.into_iter().collect(),
            surface: Surface::default(),
            kind: BodyKind::Dynamic,
            mass: None,
            overrides: Overrides::default(),
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            damping: [0.0; 2],
            gravity_scale: 1.0,
            locks: Locks::default(),
            reports: false,
            buoyancy: 1.0,
            user_data: 0,
        }
    }

    /// Sets what moves it.
    pub fn kind(self, kind: BodyKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets its mass, in kilograms. The solid colliders with no density share, by volume, what the
    /// others leave of it. If all have a density, they are scaled to it.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets its centre of mass, in its own frame. Its inertia is then about that point.
    pub fn centre_of_mass(self, centre: Vec3) -> Self {
        Self { overrides: Overrides { centre: Some(centre), ..self.overrides }, ..self }
    }

    /// Sets its principal moments of inertia, in kilogram square metres.
    pub fn inertia(self, moments: Vec3) -> Self {
        Self { overrides: Overrides { inertia: Some(moments), ..self.overrides }, ..self }
    }

    /// Turns the axes that [`Self::inertia`] is about, which are otherwise its own.
    pub fn inertia_axes(self, inertia_axes: Quat) -> Self {
        Self { overrides: Overrides { inertia_axes, ..self.overrides }, ..self }
    }

    /// Sets how many times gravity it feels, which may be negative.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Sets how many times Archimedes' force it feels in water: 1. With 0 it feels no water at all.
    pub fn buoyancy(self, buoyancy: f32) -> Self {
        Self { buoyancy, ..self }
    }

    /// Gives it a number of the game's own, which snapshots keep.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Keeps a dynamic body's centre of mass from moving along the world's X, Y or Z.
    pub fn locked_position(self, axes: [bool; 3]) -> Self {
        Self { locks: [axes, self.locks[1]], ..self }
    }

    /// Keeps a dynamic body from turning about the world's X, Y or Z.
    pub fn locked_rotation(self, axes: [bool; 3]) -> Self {
        Self { locks: [self.locks[0], axes], ..self }
    }

    /// Sets where its origin is: the centre of a lone shape, or the origin of a hull's points.
    pub fn position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// Sets how it is turned. The quaternion need not be of unit length.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the velocity of its centre of mass, in metres a second.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets its spin, in radians a second about the world's axes.
    pub fn spin(self, spin: Vec3) -> Self {
        Self { spin, ..self }
    }

    /// Sets its friction and bounce.
    pub fn material(self, material: Material) -> Self {
        Self { surface: Surface { material, ..self.surface }, ..self }
    }

    /// Sets the rates, per second, at which its velocity and its spin die away.
    pub fn damping(self, linear: f32, angular: f32) -> Self {
        Self { damping: [linear, angular], ..self }
    }

    /// Sets what it meets.
    pub fn filter(self, filter: Filter) -> Self {
        Self { surface: Surface { filter, ..self.surface }, ..self }
    }

    /// Makes it a sensor, which touches nothing, and has an [event](crate::World::events) when a
    /// dynamic or kinematic body enters or leaves it.
    pub fn sensor(self, is_sensor: bool) -> Self {
        Self { surface: Surface { is_sensor, ..self.surface }, ..self }
    }

    /// Gives it an [event](crate::World::events) when it begins or ends touching the map or a body.
    pub fn reports_contacts(self, reports: bool) -> Self {
        Self { reports, ..self }
    }
}

wire_fields!(BodyDef {
    colliders,
    surface,
    kind,
    mass,
    overrides,
    position,
    rotation,
    velocity,
    spin,
    damping,
    gravity_scale,
    locks,
    reports,
    buoyancy,
    user_data,
});
