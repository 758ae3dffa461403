//! A map, the bodies on it, and the step that moves them.

mod bodies;
mod contacts;
mod events;
mod forces;
mod island;
mod islands;
mod joints;
mod motion;
mod pairs;
mod saved;
mod sensors;
mod threads;
mod tick;

use glam::{Quat, Vec3};

pub(crate) use bodies::Bodies;
pub use events::{Against, ContactEvent, Incident};
pub use joints::BrokenJoint;
pub(crate) use motion::path_of;
pub(crate) use pairs::Pusher;

use crate::body::{Body, BodyDef, BodyId, BodyKind, ColliderDef, ColliderId};
use crate::error::{self, Error, in_range, no_longer_than};
use crate::filter::Filter;
use crate::joint::Joint;
use crate::limits::{MAX_GRAVITY, MAX_RATE, MIN_RATE};
use crate::map::Map;
use crate::slots::Slots;
use contacts::Contacts;
use events::Events;
use tick::Scratch;

/// What holds for a whole world. Start from the default and change its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Ticks a second: 60.
    pub rate: u32,
    /// In metres a second squared: 9.81 along -Y.
    pub gravity: Vec3,
    /// Whether still bodies sleep: they do.
    pub sleep: bool,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { rate: 60, gravity: Vec3::new(0.0, -9.81, 0.0), sleep: true }
    }
}

impl WorldSettings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        in_range("rate", self.rate as f32, MIN_RATE as f32, MAX_RATE as f32)?;
        no_longer_than("gravity", self.gravity, MAX_GRAVITY).map(drop)
    }

    pub(crate) fn dt(&self) -> f64 {
        1.0 / f64::from(self.rate)
    }
}

/// Rigid bodies on a map. A clone carries on exactly as the original does.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) map: Map,
    pub(crate) settings: WorldSettings,
    pub(crate) bodies: Bodies,
    joints: Slots<Joint>,
    contacts: Contacts,
    events: Events,
    incidents: Vec<Incident>,
    broken: Vec<BrokenJoint>,
    scratch: Scratch,
}

impl World {
    /// A world with no bodies yet.
    pub fn new(map: Map, settings: WorldSettings) -> Result<Self, Error> {
        settings.check()?;
        let (bodies, joints, contacts, events, incidents, broken, scratch) = Default::default();
        Ok(Self { map, settings, bodies, joints, contacts, events, incidents, broken, scratch })
    }

    /// Its static triangles.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// What it was made with.
    pub fn settings(&self) -> &WorldSettings {
        &self.settings
    }

    /// Adds a body, awake.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<BodyId, Error> {
        let id = self.bodies.add(def)?;
        self.change_ground(id);
        Ok(id)
    }

    /// Removes a body and its joints, and wakes whatever it was holding up.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        self.remove_joints_of(id)?;
        self.change_ground(id);
        self.bodies.remove(id)
    }

    /// One body.
    pub fn body(&self, id: BodyId) -> Result<&Body, Error> {
        self.bodies.get(id)
    }

    /// Every body, by index.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.bodies.all.iter().map(|(key, body)| (BodyId(key), body))
    }

    /// Sets a body's velocity and spin, and wakes it.
    pub fn set_motion(&mut self, id: BodyId, velocity: Vec3, spin: Vec3) -> Result<(), Error> {
        self.bodies.set_motion(id, velocity, spin)
    }

    /// Puts a body somewhere else at once, and wakes what it was holding up and what it now touches.
    /// To carry things along instead, make it kinematic and set its motion.
    pub fn set_pose(&mut self, id: BodyId, position: Vec3, rotation: Quat) -> Result<(), Error> {
        let pose = (error::position("position", position)?, error::unit_rotation(rotation)?);
        self.change(id, |body| {
            (body.position, body.rotation, body.is_placed) = (pose.0.as_dvec3(), pose.1, true)
        })
    }

    /// Changes what all of a body's colliders meet, and wakes it and its neighbours.
    pub fn set_filter(&mut self, id: BodyId, filter: Filter) -> Result<(), Error> {
        self.reshape(id, |body| body.set_filter(filter))
    }

    /// Gives a body another collider, and its mass. One with no density is as dense as the body, and what
    /// else it does not set it takes from the first. The body keeps its pose and its motion.
    pub fn add_collider(&mut self, id: BodyId, def: &ColliderDef) -> Result<ColliderId, Error> {
        let body = self.body(id)?;
        let (added, colliders) = (body.colliders.next_id(), body.colliders_with(def)?);
        self.reshape(id, |body| body.set_colliders(colliders)).map(|()| added)
    }

    /// Takes a collider and its mass from a body, which must keep some.
    pub fn remove_collider(&mut self, id: BodyId, collider: ColliderId) -> Result<(), Error> {
        let colliders = self.body(id)?.colliders_without(collider)?;
        self.reshape(id, |body| body.set_colliders(colliders))
    }

    /// The touches that ended in the last tick and then those that began, each in order of index.
    /// Only sensors and bodies that [report their contacts](BodyDef::reports_contacts) have any.
    /// Falling asleep ends no touch.
    pub fn events(&self) -> &[ContactEvent] {
        &self.events.list
    }

    /// The bodies that were crushed in the last tick, and then those that left the world's limits.
    pub fn incidents(&self) -> &[Incident] {
        &self.incidents
    }

    /// Moves the bodies on by one tick.
    pub fn step(&mut self) {
        self.step_pushed(&[]);
    }

    pub(crate) fn step_pushed(&mut self, pushers: &[Pusher]) {
        self.advance(pushers);
    }

    fn change(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) -> Result<(), Error> {
        self.change_ground(id);
        self.bodies.change(id, change)?;
        self.change_ground(id);
        Ok(())
    }

    /// For a change that its manifolds do not outlast.
    fn reshape(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) -> Result<(), Error> {
        self.change(id, change)?;
        self.contacts.forget(id);
        Ok(())
    }

    /// A fixed body is part of the ground, whose manifolds hold only while it stays as it is.
    fn change_ground(&mut self, id: BodyId) {
        if let Some(body) = self.bodies.get(id).ok().filter(|body| body.kind == BodyKind::Fixed) {
            self.contacts.forget_ground_near(&body.bounds(), &self.bodies);
        }
    }
}
