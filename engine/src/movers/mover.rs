//! A mover, and the description that one is made from.

use glam::{DVec3, Vec3};

use crate::error::{self, Error, in_range, no_longer_than};
use crate::filter::Filter;
use crate::geometry::AxisBox;
use crate::limits::{MAX_GRAVITY_SCALE, MAX_HALF_SIZE, MAX_MASS, MAX_SPEED, MIN_HALF_SIZE};
use crate::solids::{Solids, Struck};

pub use crate::handles::MoverId;

/// What a mover is to the others. The map and the bodies stop every kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoverKind {
    /// It is parted from other walkers and stops the bodies that hit it, and its touches are reported.
    #[default]
    Walker,
    /// It flies straight and stops dead at the first solid. It touches all that it passes through.
    Projectile,
    /// Its touches are reported, but it shoves nothing and nothing shoves it.
    Sensor,
    /// Other movers and players know nothing of it.
    Decor,
}

/// A mover to be made. [`Server::add_mover`](crate::Server::add_mover) checks its numbers.
#[derive(Clone, Debug)]
#[must_use]
pub struct MoverDef(pub(super) Mover);

impl MoverDef {
    /// A walker of these full extents, at rest at the origin.
    pub fn new(size: Vec3) -> Self {
        Self(Mover {
            kind: MoverKind::Walker,
            size,
            push_mass: 0.0,
            step_height: 0.55,
            gravity_scale: 1.0,
            meets: u32::MAX,
            position: DVec3::ZERO,
            came_from: DVec3::ZERO,
            velocity: Vec3::ZERO,
            grounded: false,
            struck: None,
            seat: None,
            reports: false,
            user_data: 0,
        })
    }

    /// Sets what it is to the others.
    pub fn kind(self, kind: MoverKind) -> Self {
        Self(Mover { kind, ..self.0 })
    }

    /// Sets where its centre is.
    pub fn position(self, position: Vec3) -> Self {
        Self(Mover { position: position.as_dvec3(), ..self.0 })
    }

    /// Sets its velocity, in metres a second.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self(Mover { velocity, ..self.0 })
    }

    /// Sets how hard it is to shove, against those that it meets. The default, 0, counts as 1.
    pub fn push_mass(self, push_mass: f32) -> Self {
        Self(Mover { push_mass, ..self.0 })
    }

    /// Sets the tallest step that it walks up or down, in metres: 0.55 by default.
    pub fn step_height(self, step_height: f32) -> Self {
        Self(Mover { step_height, ..self.0 })
    }

    /// Sets the [groups](Filter) of bodies, and of the map, that stop it: all by default.
    pub fn meets(self, meets: u32) -> Self {
        Self(Mover { meets, ..self.0 })
    }

    /// Sets the share of gravity that it feels: 1 by default.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self(Mover { gravity_scale, ..self.0 })
    }

    /// Gives it an [event](crate::Server::events) when it begins or ends touching the map or a body.
    pub fn reports_contacts(self, reports: bool) -> Self {
        Self(Mover { reports, ..self.0 })
    }

    /// Sets a number of the game's own, which the engine only keeps: 0 by default.
    pub fn user_data(self, user_data: u64) -> Self {
        Self(Mover { user_data, ..self.0 })
    }
}

/// A box that never turns, and that falls, walks and is stopped, but pushes no body. A walker stops them.
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    pub(super) kind: MoverKind,
    pub(super) size: Vec3,
    pub(crate) push_mass: f32,
    pub(crate) step_height: f32,
    pub(crate) gravity_scale: f32,
    pub(crate) meets: u32,
    pub(super) position: DVec3,
    /// Where the last tick found it.
    pub(super) came_from: DVec3,
    pub(super) velocity: Vec3,
    pub(super) grounded: bool,
    pub(super) struck: Option<Struck>,
    /// Its carrier, and where it sits from the carrier's centre.
    pub(crate) seat: Option<(MoverId, Vec3)>,
    pub(crate) reports: bool,
    pub(crate) user_data: u64,
}

impl Mover {
    pub(super) fn new(def: &MoverDef) -> Result<Self, Error> {
        let mut mover = def.0.clone();
        mover.check_build()?;
        mover.set_position(mover.position())?;
        mover.set_velocity(mover.velocity)?;
        Ok(mover)
    }

    pub(super) fn check_build(&self) -> Result<(), Error> {
        for extent in self.size.to_array() {
            in_range("mover size", extent, 2.0 * MIN_HALF_SIZE, 2.0 * MAX_HALF_SIZE)?;
        }
        in_range("push mass", self.push_mass, 0.0, MAX_MASS)?;
        in_range("step height", self.step_height, 0.0, MAX_HALF_SIZE)?;
        in_range("gravity scale", self.gravity_scale, 0.0, MAX_GRAVITY_SCALE).map(drop)
    }

    /// What it is to the others.
    pub fn kind(&self) -> MoverKind {
        self.kind
    }

    /// Its full extents.
    pub fn size(&self) -> Vec3 {
        self.size
    }

    /// Its centre. Once it has landed, its underside is 1 mm off the ground.
    pub fn position(&self) -> Vec3 {
        self.position.as_vec3()
    }

    /// Whether it has gone past [`MAX_COORDINATE`](crate::limits::MAX_COORDINATE), as one that falls
    /// off the map does. It stays there until it is put somewhere else.
    pub fn is_out_of_bounds(&self) -> bool {
        crate::limits::is_out_of_bounds(self.position)
    }

    /// Puts it somewhere else, with no sweep.
    pub fn set_position(&mut self, position: Vec3) -> Result<(), Error> {
        self.place(error::position("position", position)?.as_dvec3());
        Ok(())
    }

    pub(super) fn place(&mut self, position: DVec3) {
        (self.position, self.came_from, self.grounded) = (position, position, false);
    }

    /// The level velocity that it keeps trying for, and how fast it rises or falls through the air.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Sets all of its velocity. An upward part makes it jump.
    pub fn set_velocity(&mut self, velocity: Vec3) -> Result<(), Error> {
        self.velocity = no_longer_than("velocity", velocity, MAX_SPEED)?;
        Ok(())
    }

    /// Sets its velocity along x and z, and lets it go on falling.
    pub fn steer(&mut self, level: glam::Vec2) -> Result<(), Error> {
        let level = no_longer_than("velocity", Vec3::new(level.x, 0.0, level.y), MAX_SPEED)?;
        self.velocity = level.with_y(self.velocity.y);
        Ok(())
    }

    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.grounded
    }

    /// What stopped it in the last tick: a wall, or for a projectile any solid.
    pub fn struck(&self) -> Option<Struck> {
        self.struck
    }

    /// The mover that it rides.
    pub fn carrier(&self) -> Option<MoverId> {
        self.seat.map(|(carrier, _)| carrier)
    }

    /// The game's own number for it.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    pub(crate) fn kilograms(&self) -> f32 {
        if self.push_mass == 0.0 { 1.0 } else { self.push_mass }
    }

    pub(crate) fn shape(&self) -> AxisBox {
        AxisBox { centre: self.position, half: self.size.as_dvec3() * 0.5 }
    }

    /// The middle of its underside.
    pub(super) fn sole(&self) -> DVec3 {
        self.position - DVec3::Y * self.shape().half.y
    }

    /// From where it is back to the start of what it touched in the last tick.
    pub(crate) fn trail(&self) -> DVec3 {
        let from = if self.kind == MoverKind::Projectile { self.came_from } else { self.position };
        from - self.position
    }

    pub(super) fn filter(&self) -> Filter {
        Filter::new(Filter::MOVERS, self.meets)
    }

    pub(crate) fn view<'a>(&self, solids: &Solids<'a>) -> Solids<'a> {
        solids.filtered(self.filter())
    }

    pub(super) fn joins_the_crowd(&self) -> bool {
        self.kind == MoverKind::Walker && self.seat.is_none()
    }
}
