//! Which of a server's things stand for a scene's, and reading them off it.

use std::collections::BTreeMap;

use firkin_engine::{BodyId, Error, JointId, MoverId, PlayerId, Server};

use super::{Load, Sample, Touch, contacts};
use crate::scene::{Action, Change, Event, Scene};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Handle {
    Body(BodyId),
    Player(PlayerId),
    Mover(MoverId),
}

#[derive(Clone)]
pub struct Roster {
    /// `None` for a thing that is not there.
    pub handles: Vec<Option<Handle>>,
    /// `None` for a joint that has not been added. One that has gone keeps its stale id.
    pub joints: Vec<Option<JointId>>,
    /// By thing, as in a [`Sample`].
    settings_from: Vec<Option<u32>>,
}

impl Roster {
    pub fn empty(scene: &Scene) -> Self {
        let things = scene.thing_count();
        Self {
            handles: vec![None; things],
            joints: vec![None; scene.joints.len()],
            settings_from: vec![None; things],
        }
    }

    /// Takes in one of the scene's own changes.
    pub fn note(&mut self, scene: &Scene, thing: usize, change: &Change) {
        let is_it =
            |it: &Event| matches!(&it.action, Action::Change(_, it) if std::ptr::eq(&**it, change));
        if change.settings.is_some() {
            self.settings_from[thing] = scene.events.iter().position(is_it).map(|it| it as u32);
        }
    }

    pub fn sample(&self, server: &Server, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        samples.clear();
        let number = |body| self.handles.iter().position(|&it| it == Some(Handle::Body(body)));
        for (thing, handle) in self.handles.iter().enumerate() {
            let sample = match *handle {
                Some(Handle::Body(id)) => Sample::of_body(server.world().body(id)?),
                Some(Handle::Player(id)) => {
                    let state = server.player(id)?;
                    let holding = state.holding().and_then(number).map(|it| it as u32);
                    Sample {
                        holding,
                        settings_from: self.settings_from[thing],
                        ..Sample::of_player(state)
                    }
                }
                Some(Handle::Mover(id)) => Sample::of_mover(server.mover(id)?),
                None => continue,
            };
            samples.push((thing, sample));
        }
        Ok(())
    }

    pub fn loads(&self, server: &Server) -> Vec<Option<Load>> {
        let joints = self.joints.iter().map(|&id| server.world().joint(id?).ok());
        joints.map(|it| it.map(|it| Load { force: it.force(), torque: it.torque() })).collect()
    }

    pub fn touches(&self, scene: &Scene, server: &Server) -> Vec<Touch> {
        let (world, mut touches, mut bodies) = (server.world(), Vec::new(), BTreeMap::new());
        for (thing, handle) in self.handles.iter().enumerate() {
            match *handle {
                Some(Handle::Body(id)) => drop(bodies.insert(id.index(), thing)),
                Some(Handle::Player(id)) => {
                    let player = &scene.players[thing - scene.bodies.len()];
                    let settings = scene.settings_of(player, self.settings_from[thing]);
                    let of_state = |state| contacts::of_player(thing, state, settings, world);
                    touches.extend(server.player(id).into_iter().flat_map(of_state));
                }
                _ => {}
            }
        }
        touches.extend(contacts::of_bodies(world, &bodies));
        touches
    }
}
