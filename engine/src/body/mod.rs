//! A rigid body: what moves it, its colliders, and where it is.

mod box_tree;
mod collider;
mod colliders;
mod def;
mod mass;
mod saved;

use glam::{DMat3, DVec3, Quat, Vec3};

pub use crate::handles::BodyId;
pub(crate) use collider::Surface;
pub use collider::{Collider, ColliderDef, ColliderId};
pub(crate) use colliders::{Colliders, Part};
pub use def::BodyDef;
pub(crate) use saved::{load_body, save_body};

use crate::error::{self, Error, in_range, no_longer_than};
use crate::filter::Filter;
use crate::limits::{
    MAX_COLLIDERS, MAX_DAMPING, MAX_GRAVITY_SCALE, MAX_MASS, MAX_ROLL, MAX_SPEED, MAX_SPIN,
    MIN_MASS,
};
use crate::math::{Aabb, Frame, capped};
use crate::shape::{Material, Shape};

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
    pub(crate) activity: Activity,
    /// Seconds for which it has been still.
    pub(crate) still_time: f32,
    /// Whether it was put where it is, and may be part way through the map.
    pub(crate) is_placed: bool,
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
            activity: Activity::Static,
            still_time: 0.0,
            is_placed: false,
        }
    }

    pub(crate) fn new(def: &BodyDef) -> Result<Self, Error> {
        let BodyDef { kind, locks, reports, .. } = *def;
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
        let mut body = Self { kind, locks, reports, is_placed: true, ..plain };
        body.mass = stated.unwrap_or(body.mass);
        body.gravity_scale =
            in_range("gravity scale", def.gravity_scale, -MAX_GRAVITY_SCALE, MAX_GRAVITY_SCALE)?;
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

    pub(crate) fn set_filter(&mut self, filter: Filter) {
        let list = self.colliders().iter().map(|it| Collider { filter, ..it.clone() });
        self.colliders = self.colliders.with(list.collect(), 0);
    }

    pub(crate) fn capped_spin(&self, spin: Vec3) -> Vec3 {
        self.colliders.symmetry.capped_spin(self.frame().axes.y_axis.as_vec3(), spin)
    }

    fn checked_spin(&self, spin: Vec3) -> Result<Vec3, Error> {
        // What a body reports may be given back to it, though rounding leave it a hair past a limit.
        if self.capped_spin(spin).distance(spin) <= 1e-5 * spin.length() {
            return no_longer_than("spin", spin, 2.0 * MAX_ROLL);
        }
        no_longer_than("spin", spin, MAX_SPIN)
    }

    /// Its first collider's shape.
    pub fn shape(&self) -> &Shape {
        &self.colliders()[0].shape
    }

    /// All of its colliders, in order of id. There is always one.
    pub fn colliders(&self) -> &[Collider] {
        self.colliders.list()
    }

    /// One of them.
    pub fn collider(&self, id: ColliderId) -> Result<&Collider, Error> {
        let place = self.colliders().binary_search_by_key(&id, |it| it.id);
        let stale = Error::StaleHandle { what: "collider", index: id.0 };
        Ok(&self.colliders()[place.map_err(|_| stale)?])
    }

    /// About its centre of mass, in its own axes, in kilogram square metres.
    pub fn inertia(&self) -> DMat3 {
        let own = self.colliders.mass_properties();
        let axes = DMat3::from_quat(own.principal.unwrap_or_default());
        axes * DMat3::from_diagonal(own.moments * f64::from(self.mass)) * axes.transpose()
    }

    /// How many times gravity it feels.
    pub fn gravity_scale(&self) -> f32 {
        self.gravity_scale
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// In kilograms. Only a dynamic body's has any effect.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// Its origin: the centre of a lone shape, or the origin of a hull's points. It is rounded to `f32`.
    pub fn position(&self) -> Vec3 {
        self.position.as_vec3()
    }

    /// The same as the engine holds it, which matters far from the origin.
    pub fn precise_position(&self) -> DVec3 {
        self.position
    }

    /// The point that it turns about, and whose velocity it reports.
    pub fn centre_of_mass(&self) -> Vec3 {
        self.centre().as_vec3()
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

    /// Its first collider's friction and bounce.
    pub fn material(&self) -> Material {
        self.colliders()[0].material
    }

    /// What its first collider meets.
    pub fn filter(&self) -> Filter {
        self.colliders()[0].filter
    }

    /// Whether all of it senses what is in it instead of touching it.
    pub fn is_sensor(&self) -> bool {
        self.colliders().iter().all(|it| it.is_sensor)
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

fn check_count(colliders: usize) -> Result<(), Error> {
    if colliders > MAX_COLLIDERS {
        return Err(Error::TooMany { what: "colliders", limit: MAX_COLLIDERS });
    }
    Ok(())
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
