//! A map, the bodies on it, and the step that moves them.

use glam::{Quat, Vec3};

use super::Bodies;
use super::body::{Body, BodyDef, BodyId};
use super::collide::{Contacts, Pusher};
use super::events::{ContactEvent, Events};
use super::islands::Islands;
use super::shares::among_threads;
use super::solver::Solvers;
use crate::error::{Error, in_range, no_longer_than};
use crate::filter::Filter;
use crate::limits::{MAX_GRAVITY, MAX_RATE, MIN_RATE};
use crate::map::Map;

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

    pub(crate) fn dt(&self) -> f32 {
        1.0 / self.rate as f32
    }
}

/// Rigid bodies on a map. A clone carries on exactly as the original does.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) map: Map,
    pub(crate) settings: WorldSettings,
    pub(crate) bodies: Bodies,
    pub(super) events: Events,
    scratch: Scratch,
}

/// Memory that a tick reuses. Nothing in it affects a later tick.
#[derive(Default)]
struct Scratch {
    contacts: Contacts,
    islands: Islands,
    solvers: Solvers,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Scratch").finish_non_exhaustive()
    }
}

impl World {
    /// A world with no bodies yet.
    pub fn new(map: Map, settings: WorldSettings) -> Result<Self, Error> {
        settings.check()?;
        let (bodies, events, scratch) = Default::default();
        Ok(Self { map, settings, bodies, events, scratch })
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
        self.bodies.add(def)
    }

    /// Removes a body, and wakes whatever it was holding up.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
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
        self.bodies.set_pose(id, position, rotation)
    }

    /// Changes what a body meets, and wakes it and its neighbours.
    pub fn set_filter(&mut self, id: BodyId, filter: Filter) -> Result<(), Error> {
        self.bodies.set_filter(id, filter)
    }

    /// The touches that ended in the last tick and then those that began, each in order of index.
    /// Only sensors and bodies that [report their contacts](BodyDef::reports_contacts) have any.
    /// Falling asleep ends no touch.
    pub fn events(&self) -> &[ContactEvent] {
        &self.events.list
    }

    /// Moves the bodies on by one tick.
    pub fn step(&mut self) {
        self.step_pushed(&[]);
    }

    pub(crate) fn step_pushed(&mut self, pushers: &[Pusher]) {
        among_threads(self.bodies.awake.len(), || self.step_with(pushers, Solvers::solve));
    }

    /// Tests give their own `solve`, to choose the lanes.
    pub(super) fn step_with(
        &mut self,
        pushers: &[Pusher],
        solve: impl FnOnce(&mut Solvers, &mut Bodies, &mut Contacts, &Islands, &WorldSettings),
    ) {
        let Scratch { contacts, islands, solvers } = &mut self.scratch;
        let bodies = &mut self.bodies;
        contacts.find(&self.map, bodies, pushers, self.settings.gravity, self.settings.dt());
        if bodies.awake.is_empty() {
            return self.events.update(bodies, contacts);
        }
        islands.find(bodies, &contacts.pairs);
        solve(solvers, bodies, contacts, islands, &self.settings);
        contacts.look_again(&self.map, bodies);
        self.events.update(bodies, contacts);
        if self.settings.sleep {
            islands.put_still_ones_to_sleep(bodies, &contacts.pairs);
        }
    }
}
