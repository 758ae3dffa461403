//! A rigid body: what moves it, its colliders, and where it is.

mod box_tree;
mod collider;
mod colliders;
mod def;
mod mass;
mod reading;
mod saved;

use glam::{DVec3, Quat, Vec3};

pub use crate::handles::BodyId;
pub(crate) use collider::Surface;
pub use collider::{Collider, ColliderDef, ColliderId};
pub(crate) use colliders::{Colliders, Part, Spine};
pub use def::BodyDef;
pub(crate) use saved::{load_body, save_body};

use crate::error::{self, Error, in_range, no_longer_than};
use crate::limits::{
    MAX_BUOYANCY, MAX_COLLIDERS, MAX_DAMPING, MAX_GRAVITY_SCALE, MAX_MASS, MAX_ROLL, MAX_SPEED,
    MAX_SPIN, MIN_MASS,
};
use crate::math::{Aabb, Frame, capped};

/// Along each of the world's axes, and about each.
pub(crate) type Locks = [[bool; 3]; 2];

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
    pub(crate) colliders: Colliders,
    pub(crate) kind: BodyKind,
    pub(crate) mass: f32,
    pub(crate) position: DVec3,
    pub(crate) rotation: Quat,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
    pub(crate) damping: [f32; 2],
    pub(crate) gravity_scale: f32,
    pub(crate) locks: Locks,
    pub(crate) reports: bool,
    /// In order of the joints' indices.
    pub(crate) ties: Vec<Tie>,
    /// How fast forces will change its velocity and its spin during the next tick.
    pub(crate) drive: [Vec3; 2],
    /// How many times Archimedes' force it feels.
    pub(crate) buoyancy: f32,
    /// It follows from the rest, and is kept only for a body that sleeps or is in a tick.
    pub(crate) wet: Wet,
    pub(crate) target: Target,
    /// Where it was as the last tick began. It is for drawing only, and is in no snapshot.
    pub(crate) before: Option<(DVec3, Quat)>,
    pub(crate) user_data: u64,
    pub(crate) activity: Activity,
    /// Seconds for which it has been still.
    pub(crate) still_time: f32,
    /// Whether it was put where it is, and may be part way through the map.
    pub(crate) is_placed: bool,
}

/// What water does to a body during a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wet {
    /// How fast it changes the velocity and the spin.
    pub lift: [Vec3; 2],
    /// The rates at which it damps them.
    pub drag: [f32; 2],
}

/// Whether a kinematic body's motion is that of a target, and so lasts for one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    None,
    Set,
    Reached,
}

/// One of a body's joints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie {
    pub joint: u32,
    /// The index of the body at its other end.
    pub other: Option<u32>,
    pub collides: bool,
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
    pub(crate) fn at_rest(colliders: Colliders) -> Self {
        Self {
            kind: BodyKind::Dynamic,
            mass: mass::total(colliders.list()) as f32,
            colliders,
            position: DVec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            damping: [0.0; 2],
            gravity_scale: 1.0,
            locks: Locks::default(),
            reports: false,
            ties: Vec::new(),
            drive: [Vec3::ZERO; 2],
            buoyancy: 1.0,
            wet: Wet::default(),
            target: Target::None,
            before: None,
            user_data: 0,
            activity: Activity::Static,
            still_time: 0.0,
            is_placed: false,
        }
    }

    pub(crate) fn new(def: &BodyDef) -> Result<Self, Error> {
        let BodyDef { kind, locks, reports, user_data, .. } = *def;
        if def.colliders.is_empty() {
            return Err(Error::NoCollider);
        }
        check_count(def.colliders.len())?;
        let built =
            def.colliders.iter().zip(0..).map(|(it, id)| it.build(ColliderId(id), def.surface));
        let mut list = built.collect::<Result<Vec<_>, _>>()?;
        let stated = def.mass.map(|mass| in_range("mass", mass, MIN_MASS, MAX_MASS)).transpose()?;
        mass::share(&mut list, stated)?;
        let next_id = ColliderId(list.len() as u32);
        let plain = Self::at_rest(Colliders::new(list, next_id, def.overrides.checked()?));
        let mut body = Self { kind, locks, reports, user_data, is_placed: true, ..plain };
        body.mass = stated.unwrap_or(body.mass);
        body.gravity_scale = checked_gravity_scale(def.gravity_scale)?;
        body.buoyancy = checked_buoyancy(def.buoyancy)?;
        body.position = error::position("position", def.position)?.as_dvec3();
        body.rotation = error::unit_rotation(def.rotation)?;
        body.damping = checked_damping(def.damping)?;
        body.set_motion(def.velocity, def.spin)?;
        Ok(body)
    }

    pub(crate) fn set_motion(&mut self, velocity: Vec3, spin: Vec3) -> Result<(), Error> {
        let motion = (no_longer_than("velocity", velocity, MAX_SPEED)?, self.checked_spin(spin)?);
        if self.kind == BodyKind::Fixed && motion != (Vec3::ZERO, Vec3::ZERO) {
            return Err(Error::FixedBodyMoved);
        }
        ((self.velocity, self.spin), self.target) = (motion, Target::None);
        self.obey_locks();
        Ok(())
    }

    pub(crate) fn has_locks(&self) -> bool {
        self.locks != Locks::default() && self.is_dynamic()
    }

    pub(crate) fn obey_locks(&mut self) {
        if self.has_locks() {
            self.velocity = Vec3::select(self.locks[0].into(), Vec3::ZERO, self.velocity);
            self.spin = Vec3::select(self.locks[1].into(), Vec3::ZERO, self.spin);
        }
    }

    /// Its colliders, with one more. One with no density is as dense as the rest.
    pub(crate) fn colliders_with(&self, def: &ColliderDef) -> Result<Colliders, Error> {
        let (mut list, id) = (self.colliders.list().to_vec(), self.colliders.next_id());
        check_count(list.len() + 1)?;
        if id.0 == u32::MAX {
            return Err(Error::TooMany {
                what: "colliders in one body's life",
                limit: id.0 as usize,
            });
        }
        let (material, filter, is_sensor) = (self.material(), self.filter(), self.is_sensor());
        let mut new = def.build(id, Surface { material, filter, is_sensor })?;
        if def.density.is_none() && (is_sensor || !new.is_sensor) {
            new.mass = (mass::mean_density(&list) * f64::from(new.shape.volume())) as f32;
        }
        list.push(new);
        Ok(self.colliders.with(list, 1))
    }

    pub(crate) fn colliders_without(&self, id: ColliderId) -> Result<Colliders, Error> {
        self.collider(id)?;
        let list: Vec<_> = self.colliders().iter().filter(|it| it.id != id).cloned().collect();
        if mass::total(&list) == 0.0 {
            return Err(Error::NoCollider);
        }
        Ok(self.colliders.with(list, 0))
    }

    /// It keeps its pose, and each point of it keeps its velocity.
    pub(crate) fn set_colliders(&mut self, colliders: Colliders) {
        let shift = self.frame().axes * (colliders.centre() - self.colliders.centre());
        self.velocity = capped(self.velocity + self.spin.cross(shift.as_vec3()), MAX_SPEED);
        (self.mass, self.colliders) = (mass::total(colliders.list()) as f32, colliders);
        (self.spin, self.is_placed) = (self.capped_spin(self.spin), true);
        self.obey_locks();
    }

    /// For a change to each collider that leaves its mass and its place as they are.
    pub(crate) fn refinish(&mut self, change: impl Fn(&mut Collider)) {
        let mut list = self.colliders().to_vec();
        list.iter_mut().for_each(change);
        self.colliders = self.colliders.with(list, 0);
    }

    /// Its colliders, with their masses and any stated inertia scaled to a new `mass`.
    pub(crate) fn colliders_weighing(&self, mass: f32) -> Result<Colliders, Error> {
        let mut list = self.colliders().to_vec();
        let scale = f64::from(in_range("mass", mass, MIN_MASS, MAX_MASS)?) / mass::total(&list);
        list.iter_mut().for_each(|it| it.mass = (f64::from(it.mass) * scale) as f32);
        let mut overrides = self.colliders.compound().map(|it| it.overrides).unwrap_or_default();
        overrides.inertia = overrides.inertia.map(|it| (it.as_dvec3() * scale).as_vec3());
        Ok(Colliders::new(list, self.colliders.next_id(), overrides.checked()?))
    }

    pub(crate) fn capped_spin(&self, spin: Vec3) -> Vec3 {
        self.colliders.symmetry.capped_spin(&self.frame().axes, spin)
    }

    fn checked_spin(&self, spin: Vec3) -> Result<Vec3, Error> {
        // What a body reports may be given back to it, though rounding leave it a hair past a limit.
        if self.capped_spin(spin).distance(spin) <= 1e-5 * spin.length() {
            return no_longer_than("spin", spin, 2.0 * MAX_ROLL);
        }
        no_longer_than("spin", spin, MAX_SPIN)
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

    /// With its centre of mass for an origin.
    #[inline]
    pub(crate) fn centred_frame(&self) -> Frame {
        let frame = self.frame();
        Frame { origin: frame.world_point(self.colliders.centre()), ..frame }
    }

    pub(crate) fn centre(&self) -> DVec3 {
        self.centred_frame().origin
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.colliders.bounds(&self.centred_frame())
    }

    #[inline]
    pub(crate) fn part(&self, place: u16) -> Part<'_> {
        self.colliders.part(&self.centred_frame(), place)
    }

    /// Visits, where they stand, at least the colliders whose boxes pass `test`.
    #[inline]
    pub(crate) fn each_part<'a>(
        &'a self,
        test: impl Fn(&Aabb) -> bool,
        visit: impl FnMut(Part<'a>),
    ) {
        self.colliders.each_part(&self.centred_frame(), |it| test(&it.bounds()), visit);
    }

    /// Whether a joint keeps it from meeting the body at `index`.
    #[inline]
    pub(crate) fn passes_through(&self, index: u32) -> bool {
        self.ties.iter().any(|tie| tie.other == Some(index) && !tie.collides)
    }
}

pub(crate) fn checked_gravity_scale(scale: f32) -> Result<f32, Error> {
    in_range("gravity scale", scale, -MAX_GRAVITY_SCALE, MAX_GRAVITY_SCALE)
}

pub(crate) fn checked_buoyancy(scale: f32) -> Result<f32, Error> {
    in_range("buoyancy", scale, 0.0, MAX_BUOYANCY)
}

pub(crate) fn checked_damping([linear, angular]: [f32; 2]) -> Result<[f32; 2], Error> {
    Ok([
        in_range("linear damping", linear, 0.0, MAX_DAMPING)?,
        in_range("angular damping", angular, 0.0, MAX_DAMPING)?,
    ])
}

fn check_count(colliders: usize) -> Result<(), Error> {
    if colliders > MAX_COLLIDERS {
        return Err(Error::TooMany { what: "colliders", limit: MAX_COLLIDERS });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Shape;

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
