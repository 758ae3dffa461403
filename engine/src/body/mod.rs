//! A rigid body: what moves it, its collider, and where it is.

mod collider;
mod def;
mod saved;

use glam::{DVec3, Quat, Vec3};

pub(crate) use collider::Collider;
pub use def::BodyDef;

use crate::error::{self, Error, in_range, no_longer_than};
use crate::filter::Filter;
use crate::geometry::{Convex, Solid};
use crate::limits::{MAX_DAMPING, MAX_MASS, MAX_ROLL, MAX_SPEED, MAX_SPIN, MIN_MASS};
use crate::math::Frame;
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

/// A body in a world.
#[derive(Clone, Debug)]
pub struct Body {
    pub(crate) collider: Collider,
    pub(crate) kind: BodyKind,
    pub(crate) mass: f32,
    pub(crate) position: DVec3,
    pub(crate) rotation: Quat,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
    pub(crate) damping: [f32; 2],
    pub(crate) reports: bool,
    /// How fast forces will change its velocity and its spin during the next tick.
    pub(crate) drive: [Vec3; 2],
    pub(crate) activity: Activity,
    /// Seconds for which it has been still.
    pub(crate) still_time: f32,
    /// Whether it was put where it is, and may be part way through the map.
    pub(crate) is_placed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Activity {
    /// Fixed, or kinematic with nowhere to go.
    Static,
    /// `slot` is its place in the list of bodies that are awake.
    Awake { slot: u32 },
    /// The bodies of a sleeping island form a ring.
    Asleep { next: u32 },
}

impl Body {
    pub(crate) fn at_rest(shape: Shape) -> Self {
        Self {
            kind: BodyKind::Dynamic,
            mass: DENSITY * shape.volume(),
            collider: Collider::new(shape),
            position: DVec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            damping: [0.0; 2],
            reports: false,
            drive: [Vec3::ZERO; 2],
            activity: Activity::Static,
            still_time: 0.0,
            is_placed: false,
        }
    }

    pub(crate) fn new(def: &BodyDef) -> Result<Self, Error> {
        let BodyDef { kind, material, filter, is_sensor, reports, .. } = *def;
        let plain = Self::at_rest(def.shape.clone());
        let collider = Collider { material, filter, is_sensor, ..plain.collider };
        let mut body = Self { kind, collider, reports, is_placed: true, ..plain };
        if let Some(mass) = def.mass {
            body.mass = in_range("mass", mass, MIN_MASS, MAX_MASS)?;
        }
        body.position = error::position("position", def.position)?.as_dvec3();
        body.rotation = error::unit_rotation(def.rotation)?;
        body.damping = [
            in_range("linear damping", def.damping[0], 0.0, MAX_DAMPING)?,
            in_range("angular damping", def.damping[1], 0.0, MAX_DAMPING)?,
        ];
        body.set_motion(def.velocity, def.spin)?;
        Ok(body)
    }

    pub(crate) fn set_motion(&mut self, velocity: Vec3, spin: Vec3) -> Result<(), Error> {
        let motion = (no_longer_than("velocity", velocity, MAX_SPEED)?, self.checked_spin(spin)?);
        if self.kind == BodyKind::Fixed && motion != (Vec3::ZERO, Vec3::ZERO) {
            return Err(Error::FixedBodyMoved);
        }
        (self.velocity, self.spin) = motion;
        Ok(())
    }

    pub(crate) fn capped_spin(&self, spin: Vec3) -> Vec3 {
        self.shape().symmetry().capped_spin(self.frame().axes.y_axis.as_vec3(), spin)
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
        &self.collider.shape
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// In kilograms. Only a dynamic body's has any effect.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// The centre of its shape, or the origin of a hull's points, rounded to `f32`.
    pub fn position(&self) -> Vec3 {
        self.position.as_vec3()
    }

    /// The same as the engine holds it, which matters far from the origin.
    pub fn precise_position(&self) -> DVec3 {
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
        self.collider.material
    }

    /// What it meets.
    pub fn filter(&self) -> Filter {
        self.collider.filter
    }

    /// Whether it senses what is in it instead of touching it.
    pub fn is_sensor(&self) -> bool {
        self.collider.is_sensor
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }

    pub(crate) fn can_move(&self) -> bool {
        self.is_dynamic() || self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame::new(self.position, self.rotation.as_dquat())
    }

    pub(crate) fn convex(&self) -> Convex<'_> {
        Convex::new(self.shape(), self.frame())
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
