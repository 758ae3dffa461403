//! Writing a scene from a replay.
//!
//! It does not read the calls. It compares the state before a tick's calls with that after them, so
//! every way of changing a server comes out alike, a restore included.

use std::collections::{BTreeMap, BTreeSet};

use firkin_engine::{self as engine, JointId, PieceId, Server, inspect};
use glam::{Quat, Vec3};

use super::{actors, bodies};
use crate::scene::{
    Action, Change, Event, JointAction, MapForm, MapPiece, Mesh, Piece, PieceAction, Scene, Water,
    level,
};
use crate::simulation::Handle;

pub struct Transcript {
    scene: Scene,
    /// Of the scene's bodies, its players and its movers.
    handles: [Vec<Handle>; 3],
    joint_ids: Vec<JointId>,
    /// What is there now: each with its name, and its place in its list.
    things: BTreeMap<Handle, (String, usize)>,
    joints: BTreeMap<JointId, String>,
    pieces: BTreeMap<PieceId, String>,
    /// How often each name has been given.
    names: BTreeMap<String, u32>,
    /// The events whose target is wherever the body turns out to go.
    targets: Vec<(usize, engine::BodyId)>,
    /// `None` until the first state has been written.
    tick: Option<u32>,
    unsaid: Option<&'static str>,
}

fn handles_of(server: &Server) -> impl Iterator<Item = Handle> {
    let bodies = server.world().bodies().map(|it| Handle::Body(it.0));
    let players = server.players().map(|it| Handle::Player(it.0));
    bodies.chain(players).chain(server.movers().map(|it| Handle::Mover(it.0)))
}

/// Whether it is still there, with no change that an event cannot say.
fn lasts(handle: Handle, before: &Server, now: &Server) -> bool {
    match handle {
        Handle::Body(id) => {
            let both = before.world().body(id).ok().zip(now.world().body(id).ok());
            both.is_some_and(|(before, now)| bodies::lasts(before, now))
        }
        Handle::Player(id) => now.player(id).is_ok(),
        Handle::Mover(id) => {
            let [before, now] = [before, now]
                .map(|it| it.mover(id).ok().map(|it| (it.kind(), it.size(), inspect::mover(it).0)));
            before == now
        }
    }
}

impl Transcript {
    pub fn new(server: &Server) -> Self {
        let (map, settings) = (server.world().map(), server.world().settings());
        let scene = Scene {
            rate: settings.rate,
            gravity: settings.gravity,
            sleep: settings.sleep,
            ..Scene::new(0)
        };
        let (handles, joint_ids, things, joints, pieces, names, targets, tick, unsaid) =
            Default::default();
        let mut this = Self {
            scene,
            handles,
            joint_ids,
            things,
            joints,
            pieces,
            names,
            targets,
            tick,
            unsaid,
        };
        (this.scene.map, this.scene.water) = this.scenery(map, None);
        for (position, normal, material) in inspect::planes(map) {
            this.scene
                .map
                .push(MapPiece { position, ..level::piece(MapForm::Bound { normal }, material) });
        }
        this.scene.separation = inspect::separates(server);
        this.add_what_is_new(server);
        this.tick = Some(0);
        this
    }

    /// `before` is the state that the last tick left.
    pub fn note_calls(&mut self, before: &Server, now: &Server) {
        let [old, new] = [before, now].map(|it| it.world().settings());
        if (old.rate, old.sleep) != (new.rate, new.sleep) {
            self.unsaid = Some("a restore to another tick rate, or to another setting of sleep");
        }
        if old.gravity != new.gravity {
            self.event(Action::Gravity(new.gravity));
        }
        if inspect::separates(before) != inspect::separates(now) {
            self.event(Action::Separation(inspect::separates(now)));
        }
        let gone: BTreeSet<_> =
            self.things.keys().copied().filter(|&it| !lasts(it, before, now)).collect();
        for (id, name) in std::mem::take(&mut self.joints) {
            // One that is not there before has broken.
            let Ok(old) = before.world().joint(id) else { continue };
            let (first, second) = old.bodies();
            let has_bodies =
                first.into_iter().chain([second]).all(|it| !gone.contains(&Handle::Body(it)));
            match now
                .world()
                .joint(id)
                .ok()
                .filter(|_| has_bodies)
                .and_then(|new| bodies::adjustments(old, new))
            {
                Some(all) => {
                    all.into_iter().for_each(|it| {
                        self.event(Action::Joint(name.clone(), JointAction::Adjust(it)))
                    });
                    self.joints.insert(id, name);
                }
                None => self.event(Action::Joint(name, JointAction::Remove)),
            }
        }
        for (name, _) in gone.iter().filter_map(|it| self.things.remove(it)).collect::<Vec<_>>() {
            self.event(Action::Remove(name));
        }
        for (id, name) in std::mem::take(&mut self.pieces) {
            let [old, new] = [before, now].map(|it| {
                it.world()
                    .map()
                    .piece(id)
                    .ok()
                    .map(|it| (it.fingerprint(), it.position(), it.rotation()))
            });
            if old == new {
                self.pieces.insert(id, name);
            } else {
                self.event(Action::Piece(name, PieceAction::Remove));
            }
        }
        let lasting: BTreeSet<_> = self.things.keys().copied().collect();
        // A joint is given where its bodies now are, so they must be moved first.
        self.add_things(now);
        for handle in handles_of(now) {
            self.note_change(handle, lasting.contains(&handle).then_some(before), now);
        }
        self.add_what_is_new(now);
    }

    pub fn note_tick(&mut self, now: &Server) {
        for (event, id) in self.targets.drain(..) {
            if let (Action::Change(_, change), Ok(body)) =
                (&mut self.scene.events[event].action, now.world().body(id))
            {
                change.target = Some((body.position(), body.rotation()));
            }
        }
        self.scene.ticks += 1;
        self.tick = Some(self.scene.ticks);
    }

    pub fn finish(self) -> (Scene, Vec<Handle>, Vec<JointId>, Option<&'static str>) {
        (self.scene, self.handles.concat(), self.joint_ids, self.unsaid)
    }

    /// What is there from the start needs none.
    fn event(&mut self, action: Action) {
        self.scene.events.extend(self.tick.map(|tick| Event { tick, action }));
    }

    fn name(&mut self, kind: &str, index: u32) -> String {
        let name = format!("{kind}{index}");
        let count = self.names.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1);
        if *count == 1 { name } else { format!("{name}.{count}") }
    }

    fn scenery(
        &mut self,
        map: &engine::Map,
        piece: Option<&engine::Piece>,
    ) -> (Vec<MapPiece>, Vec<Water>) {
        let (meshes, waters) = inspect::meshes(map, piece);
        if meshes.iter().any(|it| it.is_one_way) {
            self.unsaid = Some("a one-way mesh");
        }
        let mesh = |inspect::Mesh { vertices, triangles, material, .. }| {
            level::piece(MapForm::Mesh(Mesh { vertices, triangles }), material)
        };
        let water = |[low, high]: [Vec3; 2]| Water::between(low.into(), high.into());
        (meshes.into_iter().map(mesh).collect(), waters.into_iter().map(water).collect())
    }

    fn add_things(&mut self, now: &Server) {
        for handle in handles_of(now) {
            if self.things.contains_key(&handle) {
                continue;
            }
            let (list, name) = match handle {
                Handle::Body(id) => (0, self.name("body", id.index())),
                Handle::Player(id) => (1, self.name("player", id.index())),
                Handle::Mover(id) => (2, self.name("mover", id.index())),
            };
            match handle {
                Handle::Body(id) => {
                    self.scene.bodies.extend(now.world().body(id).map(|it| bodies::body(&name, it)))
                }
                Handle::Player(id) => actors::add_player(&mut self.scene, &name, now, id),
                Handle::Mover(id) => {
                    self.scene.movers.extend(now.mover(id).map(|it| actors::mover(&name, it)))
                }
            }
            self.event(Action::Add(name.clone()));
            self.things.insert(handle, (name, self.handles[list].len()));
            self.handles[list].push(handle);
        }
    }

    fn add_what_is_new(&mut self, now: &Server) {
        self.add_things(now);
        let world = now.world();
        for (id, piece) in world.map().pieces() {
            if !self.pieces.contains_key(&id) {
                let (name, (map, water)) =
                    (self.name("piece", id.index()), self.scenery(world.map(), Some(piece)));
                self.event(Action::Piece(name.clone(), PieceAction::Add));
                self.scene.pieces.push(Piece { water, ..Piece::new(&name, map) });
                self.pieces.insert(id, name);
            }
        }
        for (id, joint) in world.joints() {
            if !self.joints.contains_key(&id) {
                let (name, (first, second)) = (self.name("joint", id.index()), joint.bodies());
                let end = |id| self.things[&Handle::Body(id)].0.as_str();
                let def = inspect::joint_def(world, joint);
                self.scene.joints.push(level::joint(&name, first.map(end), end(second), &def));
                self.event(Action::Joint(name.clone(), JointAction::Add));
                self.joint_ids.push(id);
                self.joints.insert(id, name);
            }
        }
    }

    /// `before` is `None` for a thing that has just been added.
    fn note_change(&mut self, handle: Handle, before: Option<&Server>, now: &Server) {
        let (name, place) = self.things[&handle].clone();
        // At the first tick, what a thing starts with and cannot state is said by an event too.
        let is_fresh = before.is_none() || self.tick == Some(0);
        let name_of = |handle| self.things.get(&handle).map(|it| it.0.clone());
        let change = match handle {
            Handle::Body(id) => {
                let Ok(body) = now.world().body(id) else { return };
                let mut change = bodies::change(
                    before.and_then(|it| it.world().body(id).ok()).unwrap_or(body),
                    body,
                );
                if inspect::has_a_target(body) {
                    (change.velocity, change.spin, change.target) =
                        (None, None, Some((Vec3::ZERO, Quat::IDENTITY)));
                    self.targets.push((self.scene.events.len(), id));
                }
                change
            }
            Handle::Player(id) => {
                actors::note_command(&mut self.scene.players[place], self.scene.ticks, now, id);
                actors::change_of_player(before.unwrap_or(now), now, id, is_fresh, name_of)
            }
            Handle::Mover(id) => {
                actors::change_of_mover(before.unwrap_or(now), now, id, is_fresh, name_of)
            }
        };
        if change != Change::default() {
            self.event(Action::Change(name, change.into()));
        }
    }
}
