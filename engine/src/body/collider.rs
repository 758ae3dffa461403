//! What a body touches the world with.

use glam::{Quat, Vec3};

use crate::error::{self, Error, in_range, no_longer_than};
use crate::filter::Filter;
use crate::limits::{MAX_DENSITY, MAX_HALF_SIZE, MIN_DENSITY};
use crate::math::Frame;
use crate::shape::{Material, Shape};
use crate::tape::{wire, wire_fields};

/// Names one of a body's colliders. They are numbered from 0 in the order that they were added, and
/// a number is never used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderId(pub u32);

/// One shape of a body, to be made. What it does not set, it takes from the body.
#[derive(Clone, Debug)]
#[must_use]
pub struct ColliderDef {
    pub(super) shape: Shape,
    position: Vec3,
    rotation: Quat,
    material: Option<Material>,
    filter: Option<Filter>,
    is_sensor: Option<bool>,
    pub(super) density: Option<f32>,
}

impl ColliderDef {
    /// At the body's origin, and not turned.
    pub fn new(shape: Shape) -> Self {
        let (material, filter, is_sensor, density) = Default::default();
        let (position, rotation) = (Vec3::ZERO, Quat::IDENTITY);
        Self { shape, position, rotation, material, filter, is_sensor, density }
    }

    /// Sets where it is, in the body's frame.
    pub fn position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// Sets how it is turned, in the body's frame.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets its friction and bounce.
    pub fn material(self, material: Material) -> Self {
        Self { material: Some(material), ..self }
    }

    /// Sets what it meets.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Makes it a sensor, which weighs nothing unless it has a density or the body has no solid part.
    pub fn sensor(self, is_sensor: bool) -> Self {
        Self { is_sensor: Some(is_sensor), ..self }
    }

    /// Sets its density, in kilograms a cubic metre.
    pub fn density(self, density: f32) -> Self {
        Self { density: Some(density), ..self }
    }

    /// It has a mass only if it has a density.
    pub(super) fn build(&self, id: ColliderId, body: Surface) -> Result<Collider, Error> {
        let density = self.density.map(|it| in_range("density", it, MIN_DENSITY, MAX_DENSITY));
        Ok(Collider {
            id,
            shape: self.shape.clone(),
            position: no_longer_than("collider position", self.position, MAX_HALF_SIZE)?,
            rotation: error::unit_rotation(self.rotation)?,
            material: self.material.unwrap_or(body.material),
            filter: self.filter.unwrap_or(body.filter),
            is_sensor: self.is_sensor.unwrap_or(body.is_sensor),
            mass: density.transpose()?.unwrap_or(0.0) * self.shape.volume(),
        })
    }
}

/// What a body's colliders have unless they say otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surface {
    pub material: Material,
    pub filter: Filter,
    pub is_sensor: bool,
}

/// One shape of a body: where it is, what it is made of, and what it meets.
#[derive(Clone, Debug)]
pub struct Collider {
    pub(crate) id: ColliderId,
    pub(crate) shape: Shape,
    pub(super) position: Vec3,
    pub(super) rotation: Quat,
    pub(crate) material: Material,
    pub(crate) filter: Filter,
    pub(crate) is_sensor: bool,
    /// Its share of the body's.
    pub(super) mass: f32,
}

impl Collider {
    /// As dense as water, at the body's origin.
    pub(crate) fn new(shape: Shape, Surface { material, filter, is_sensor }: Surface) -> Self {
        let (position, rotation, mass) = (Vec3::ZERO, Quat::IDENTITY, WATER * shape.volume());
        Self { id: ColliderId(0), shape, position, rotation, material, filter, is_sensor, mass }
    }

    /// Its number in its body.
    pub fn id(&self) -> ColliderId {
        self.id
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// In its body's frame.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// In its body's frame.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// Its friction and bounce.
    pub fn material(&self) -> Material {
        self.material
    }

    /// What it meets.
    pub fn filter(&self) -> Filter {
        self.filter
    }

    /// Whether it senses what is in it instead of touching it.
    pub fn is_sensor(&self) -> bool {
        self.is_sensor
    }

    /// Its centroid and its axes, in its body's frame.
    pub(super) fn frame(&self) -> Frame {
        let frame = Frame::new(self.position.as_dvec3(), self.rotation.as_dquat());
        Frame { origin: frame.world_point(self.shape.centre()), ..frame }
    }

    pub(crate) fn blocks(&self, other: Filter) -> bool {
        !self.is_sensor && self.filter.admits(other)
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        !other.is_sensor && self.blocks(other.filter)
    }
}

wire!(ColliderId, |it, out| out.whole(it.0), |from| from.whole().map(Self));
wire_fields!(ColliderDef { shape, position, rotation, material, filter, is_sensor, density });
wire_fields!(Surface { material, filter, is_sensor });

/// Kilograms in a cubic metre of what has neither a mass nor a density.
pub(super) const WATER: f32 = 1_000.0;
