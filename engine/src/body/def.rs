//! The description that a body is made from.

use glam::{Quat, Vec3};

use super::BodyKind;
use crate::filter::Filter;
use crate::shape::{Material, Shape};

/// A body to be made. [`World::add_body`](crate::World::add_body) checks its numbers.
#[derive(Clone, Debug)]
#[must_use]
pub struct BodyDef {
    pub(super) shape: Shape,
    pub(super) kind: BodyKind,
    pub(super) mass: Option<f32>,
    pub(super) position: Vec3,
    pub(super) rotation: Quat,
    pub(super) velocity: Vec3,
    pub(super) spin: Vec3,
    pub(super) material: Material,
    pub(super) damping: [f32; 2],
    pub(super) filter: Filter,
    pub(super) is_sensor: bool,
    pub(super) reports: bool,
}

impl BodyDef {
    /// A dynamic body at rest at the origin, as dense as water, with no damping.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            kind: BodyKind::Dynamic,
            mass: None,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            material: Material::default(),
            damping: [0.0; 2],
            filter: Filter::default(),
            is_sensor: false,
            reports: false,
        }
    }

    /// Sets what moves it.
    pub fn kind(self, kind: BodyKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets its mass, in kilograms.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets where it is: the centre of its shape, or the origin of a hull's points.
    pub fn position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// Sets how it is turned. The quaternion need not be of unit length.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets its velocity, in metres a second.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets its spin, in radians a second about the world's axes.
    pub fn spin(self, spin: Vec3) -> Self {
        Self { spin, ..self }
    }

    /// Sets its friction and bounce.
    pub fn material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Sets the rates, per second, at which its velocity and its spin die away.
    pub fn damping(self, linear: f32, angular: f32) -> Self {
        Self { damping: [linear, angular], ..self }
    }

    /// Sets what it meets.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Makes it a sensor, which touches nothing, and has an [event](crate::World::events) when a
    /// dynamic or kinematic body enters or leaves it.
    pub fn sensor(self, is_sensor: bool) -> Self {
        Self { is_sensor, ..self }
    }

    /// Gives it an [event](crate::World::events) when it begins or ends touching the map or a body.
    pub fn reports_contacts(self, reports: bool) -> Self {
        Self { reports, ..self }
    }
}
