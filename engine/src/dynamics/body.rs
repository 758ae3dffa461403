//! A rigid body, and the description that one is made from.

use glam::{Quat, Vec3};

use crate::error::{self, Error, in_range, no_longer_than};
use crate::filter::Filter;
use crate::geometry::{Convex, Solid};
use crate::limits::{MAX_DAMPING, MAX_MASS, MAX_ROLL, MAX_SPEED, MAX_SPIN, MIN_MASS};
use crate::math::{Frame, rotation};
use crate::shape::{Material, Shape};
use crate::slots::Key;

/// Kilograms in a cubic metre of a body whose mass is not given.
const DENSITY: f32 = 1_000.0;

/// A handle to a body of one [`World`](crate::World). It goes stale when the body is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) Key);

impl BodyId {
    /// Its place in the world. Bodies are numbered from 0, and a removed one's place is used again.
    pub fn index(self) -> u32 {
        self.0.index
    }

    /// The handle as a number, to keep beside a snapshot or to send to another machine.
    pub fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    /// The handle that gave `bits`. Any other number gives a stale one.
    pub fn from_bits(bits: u64) -> Self {
        Self(Key::from_bits(bits))
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity and contacts.
    #[default]
    Dynamic,
    /// Its own velocity and spin, which nothing changes.
    Kinematic,
    /// Nothing.
    Fixed,
}

/// A body to be made. [`World::add_body`](crate::World::add_body) checks its numbers.
#[derive(Clone, Debug)]
#[must_use]
pub struct BodyDef {
    shape: Shape,
    kind: BodyKind,
    mass: Option<f32>,
    position: Vec3,
    rotation: Quat,
    velocity: Vec3,
    spin: Vec3,
    material: Material,
    damping: [f32; 2],
    filter: Filter,
    is_sensor: bool,
    reports: bool,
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

/// A body in a world.
#[derive(Clone, Debug)]
pub struct Body {
    pub(crate) shape: Shape,
    /// Its shape's.
    pub(super) reach: f32,
    pub(crate) kind: BodyKind,
    pub(crate) mass: f32,
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
    pub(crate) material: Material,
    pub(crate) damping: [f32; 2],
    pub(crate) filter: Filter,
    pub(crate) is_sensor: bool,
    pub(super) reports: bool,
    /// How fast forces will change its velocity and its spin during the next tick.
    pub(super) drive: [Vec3; 2],
    pub(super) activity: Activity,
    /// Seconds for which it has been still.
    pub(super) still_time: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Activity {
    /// Fixed, or kinematic with nowhere to go: to other bodies it is part of the map.
    Static,
    /// `slot` is its place in the list of bodies that are awake.
    Awake { slot: u32 },
    /// The bodies of a sleeping island form a ring.
    Asleep { next: u32 },
}

impl Body {
    pub(super) fn at_rest(shape: Shape) -> Self {
        Self {
            kind: BodyKind::Dynamic,
            mass: DENSITY * shape.volume(),
            reach: shape.reach(),
            shape,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            material: Material::default(),
            damping: [0.0; 2],
            filter: Filter::default(),
            is_sensor: false,
            reports: false,
            drive: [Vec3::ZERO; 2],
            activity: Activity::Static,
            still_time: 0.0,
        }
    }

    pub(super) fn new(def: &BodyDef) -> Result<Self, Error> {
        let BodyDef { kind, material, filter, is_sensor, reports, .. } = *def;
        let plain = Self::at_rest(def.shape.clone());
        let mut body = Self { kind, material, filter, is_sensor, reports, ..plain };
        if let Some(mass) = def.mass {
            body.mass = in_range("mass", mass, MIN_MASS, MAX_MASS)?;
        }
        body.position = error::position("position", def.position)?;
        body.rotation = error::unit_rotation(def.rotation)?;
        body.damping = [
            in_range("linear damping", def.damping[0], 0.0, MAX_DAMPING)?,
            in_range("angular damping", def.damping[1], 0.0, MAX_DAMPING)?,
        ];
        body.set_motion(def.velocity, def.spin)?;
        Ok(body)
    }

    pub(super) fn set_motion(&mut self, velocity: Vec3, spin: Vec3) -> Result<(), Error> {
        let motion = (no_longer_than("velocity", velocity, MAX_SPEED)?, self.checked_spin(spin)?);
        if self.kind == BodyKind::Fixed && motion != (Vec3::ZERO, Vec3::ZERO) {
            return Err(Error::FixedBodyMoved);
        }
        (self.velocity, self.spin) = motion;
        Ok(())
    }

    pub(super) fn capped_spin(&self, spin: Vec3) -> Vec3 {
        self.shape.symmetry().capped_spin(rotation::matrix(self.rotation).y_axis, spin)
    }

    fn checked_spin(&self, spin: Vec3) -> Result<Vec3, Error> {
        // What a body reports may be given back to it, though rounding leave it a hair past a limit.
        if self.capped_spin(spin).distance(spin) <= 1e-5 * spin.length() {
            return no_longer_than("spin", spin, 2.0 * MAX_ROLL);
        }
        no_longer_than("spin", spin, MAX_SPIN)
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// In kilograms. Only a dynamic body's has any effect.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// The centre of its shape, or the origin of a hull's points.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The point that it turns about, and whose velocity it reports. Only a hull's is not its position.
    pub fn centre_of_mass(&self) -> Vec3 {
        self.convex().centre().as_vec3()
    }

    /// How it is turned.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// In metres a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// In radians a second, about the world's axes.
    pub fn spin(&self) -> Vec3 {
        self.spin
    }

    /// Whether it has come to rest and costs nothing until woken. Only dynamic bodies sleep.
    pub fn is_asleep(&self) -> bool {
        matches!(self.activity, Activity::Asleep { .. })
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

    pub(super) fn blocks(&self, other: Filter) -> bool {
        !self.is_sensor && self.filter.admits(other)
    }

    pub(super) fn collides_with(&self, other: &Self) -> bool {
        !other.is_sensor && self.blocks(other.filter)
    }

    pub(super) fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }

    pub(super) fn can_move(&self) -> bool {
        self.is_dynamic() || self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame::new(self.position, self.rotation)
    }

    pub(crate) fn convex(&self) -> Convex<'_> {
        Convex::new(&self.shape, self.frame())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_is_as_dense_as_water_and_moves_only_if_something_can_move_it() {
        let def = BodyDef::new(Shape::cuboid(Vec3::splat(2.0)).unwrap());
        let body = Body::new(&def.kind(BodyKind::Kinematic)).unwrap();
        assert_eq!((body.mass(), body.is_sensor(), body.can_move()), (8_000.0, false, false));
        assert_eq!(BodyId::from_bits(0x3_0000_0007).to_bits(), 0x3_0000_0007);
    }

    #[test]
    fn a_spin_is_taken_up_to_a_hair_past_what_its_shape_allows() {
        let barrel = BodyDef::new(Shape::cylinder(1.0, 1.0).unwrap());
        let is_taken = |(x, y)| Body::new(&barrel.clone().spin(Vec3::new(x, y, 0.0))).is_ok();
        assert_eq!(
            [(200.0, 5_000.02), (0.0, 5_001.0), (201.0, 0.0)].map(is_taken),
            [true, false, false]
        );
    }
}
