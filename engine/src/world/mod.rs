//! A map, the bodies on it, and the step that moves them.

mod bodies;
mod buoyancy;
mod contacts;
mod drawing;
mod events;
mod forces;
mod island;
mod islands;
mod joints;
mod motion;
mod pairs;
mod pieces;
mod recording;
mod saved;
mod sensors;
mod setters;
mod tick;
mod touching;
mod weldment;

use glam::Vec3;

pub(crate) use bodies::Bodies;
pub use drawing::{Drawn, Line};
pub use events::{Against, ContactEvent, Incident};
pub(crate) use forces::Effort;
pub use joints::BrokenJoint;
pub(crate) use motion::path_of;
pub(crate) use pairs::Pusher;
pub(crate) use recording::as_malformed;
pub use touching::BodyContact;
pub(crate) use weldment::Weldment;

use crate::body::{Body, BodyDef, BodyId, Target};
use crate::error::{Error, in_range, no_longer_than};
use crate::joint::{Joint, JointId};
use crate::limits::{MAX_GRAVITY, MAX_RATE, MIN_RATE};
use crate::map::{Map, Shelf};
use crate::slots::Slots;
use crate::tape::{Call, Deck};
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
    shelf: Shelf,
    pub(crate) deck: Deck,
    scratch: Scratch,
    /// The bodies that were awake as the tick began.
    were_awake: Vec<u32>,
}

impl World {
    /// A world with no bodies yet.
    pub fn new(map: Map, settings: WorldSettings) -> Result<Self, Error> {
        settings.check()?;
        let (bodies, joints, contacts, events, incidents, broken, scratch) = Default::default();
        let (shelf, deck, were_awake) = Default::default();
        Ok(Self {
            map,
            settings,
            bodies,
            joints,
            contacts,
            events,
            incidents,
            broken,
            shelf,
            deck,
            scratch,
            were_awake,
        })
    }

    /// Its static triangles, with the pieces that it has added.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// What it was made with.
    pub fn settings(&self) -> &WorldSettings {
        &self.settings
    }

    /// Changes gravity, and wakes every body.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<(), Error> {
        self.told(Call::SetGravity, gravity, |world| {
            let settings = WorldSettings { gravity, ..world.settings };
            settings.check()?;
            if std::mem::replace(&mut world.settings, settings) != settings {
                for index in 0..world.bodies.all.places() as u32 {
                    if world.bodies.all.at(index).is_some() {
                        world.bodies.rouse(index);
                    }
                }
            }
            Ok(())
        })
    }

    /// Changes the game's own number for a joint.
    pub fn set_joint_user_data(&mut self, id: JointId, data: u64) -> Result<(), Error> {
        self.told(Call::SetJointUserData, (id, data), |world| {
            world.joint(id)?;
            world.joints[id.index()].user_data = data;
            Ok(())
        })
    }

    /// Adds a body, awake.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<BodyId, Error> {
        self.told(Call::AddBody, def, |world| {
            let id = world.bodies.add(def)?;
            Ok(world.with_the_ground(id, |_| id))
        })
    }

    /// Removes a body and its joints, and wakes whatever it was holding up.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        self.told(Call::RemoveBody, id, |world| {
            world.remove_joints_of(id)?;
            world.with_the_ground(id, |world| world.bodies.remove(id))
        })
    }

    /// One body.
    pub fn body(&self, id: BodyId) -> Result<&Body, Error> {
        self.bodies.get(id)
    }

    /// Every body, by index.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.bodies.all.iter().map(|(key, body)| (BodyId(key), body))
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
        let tape = self.deck.take_for(Call::Step);
        self.step_pushed(&[]);
        self.deck.0 = tape.map(|tape| tape.with_digest(self.digest()));
    }

    pub(crate) fn step_pushed(&mut self, pushers: &[Pusher]) {
        self.shelf.tick();
        self.were_awake.clone_from(&self.bodies.awake);
        for &index in &self.were_awake {
            let body = &mut self.bodies.all[index];
            body.before = Some((body.position, body.rotation));
            match body.target {
                Target::None => {}
                Target::Set => body.target = Target::Reached,
                Target::Reached => _ = body.set_motion(Vec3::ZERO, Vec3::ZERO),
            }
            self.bodies.immerse(index, &self.map, &self.settings);
        }
        self.advance(pushers);
        // A sleeper may be woken in the middle of any tick, so it must be ready for one.
        for &index in &self.were_awake {
            let body = &mut self.bodies.all[index];
            if body.is_asleep() {
                body.before = Some((body.position, body.rotation));
                self.bodies.immerse(index, &self.map, &self.settings);
            }
        }
    }
}
