//! A scene under way on Firkin.

use std::collections::BTreeMap;

use firkin_engine::{
    BodyId, ColliderId, Error, JointId, Map, MoverId, PlayerId, PlayerState, Server, World,
};

use super::{Engine, Load, Sample, Stepper, Touch, build, contacts};
use crate::scene::{
    Action, Adjustment, Body, Change, JointAction, Scene, Script, Seat, Thing, numbers,
};

pub struct Firkin;

impl Engine for Firkin {
    fn start<'a>(
        &self,
        scene: &'a Scene,
        map: Option<&Map>,
    ) -> Result<Box<dyn Stepper + 'a>, Error> {
        let map = map.cloned().map_or_else(|| build::map(scene), Ok)?;
        Ok(Box::new(OnFirkin::new(scene, map)?))
    }

    fn is_firkin(&self) -> bool {
        true
    }
}

#[derive(Clone)]
pub struct OnFirkin<'a> {
    scene: &'a Scene,
    numbers: BTreeMap<&'a str, usize>,
    script: Script<'a>,
    server: Server,
    /// `None` for a thing that is not there.
    handles: Vec<Option<Handle>>,
    /// `None` for a joint that has not been added. One that has gone keeps its stale id.
    joints: Vec<Option<JointId>>,
    tick: u32,
}

#[derive(Clone, Copy)]
enum Handle {
    Body(BodyId),
    Player(PlayerId),
    Mover(MoverId),
}

impl<'a> OnFirkin<'a> {
    /// `map` is the scene's own, which many runs may share.
    pub fn new(scene: &'a Scene, map: Map) -> Result<Self, Error> {
        let world = World::new(map, build::settings(scene))?;
        let mut server = Server::new(world, build::player_settings(scene))?;
        if !scene.separation {
            server.set_separation(false);
        }
        let (script, handles) = (Script::new(scene), vec![None; scene.thing_count()]);
        let (numbers, joints) = (numbers(scene), vec![None; scene.joints.len()]);
        let mut this = Self { scene, numbers, script, server, handles, joints, tick: 0 };
        for thing in 0..scene.thing_count() {
            if !this.script.is_late(thing) {
                this.add(thing)?;
            }
        }
        this.script.early_joints().into_iter().try_for_each(|joint| this.add_joint(joint))?;
        Ok(this)
    }

    pub fn server(&self) -> &Server {
        &self.server
    }

    pub fn server_mut(&mut self) -> &mut Server {
        &mut self.server
    }

    /// The same run at the same tick, on another server. Handles outlive a snapshot.
    pub fn continued_on(&self, server: Server) -> Self {
        let (numbers, script) = (self.numbers.clone(), self.script.clone());
        Self {
            numbers,
            script,
            server,
            handles: self.handles.clone(),
            joints: self.joints.clone(),
            ..*self
        }
    }

    pub fn kill_players(&mut self) {
        for handle in &self.handles {
            if let Some(Handle::Player(id)) = handle
                && let Ok(state) = self.server.player_mut(*id)
            {
                state.set_dead(true);
            }
        }
    }

    fn add(&mut self, thing: usize) -> Result<(), Error> {
        self.handles[thing] = Some(match self.scene.thing(thing) {
            Thing::Body(body) => {
                Handle::Body(self.server.world_mut().add_body(&build::body_def(body)?)?)
            }
            Thing::Player(player) => {
                let id = self.server.add_player(player.feet)?;
                if player.command_at(self.tick).crouch {
                    *self.server.player_mut(id)? = PlayerState::crouching(player.feet)?;
                }
                Handle::Player(id)
            }
            Thing::Mover(mover) => {
                let id = self.server.add_mover(&build::mover_def(mover))?;
                mover.seat.iter().try_for_each(|seat| self.seat(id, seat))?;
                Handle::Mover(id)
            }
        });
        Ok(())
    }

    fn add_joint(&mut self, number: usize) -> Result<(), Error> {
        let joint = &self.scene.joints[number];
        let id = |name: &String| match self.handles[self.numbers[name.as_str()]] {
            Some(Handle::Body(id)) => id,
            _ => panic!("`{name}` is no body in the world, so it cannot be joined"),
        };
        let (first, second) = (joint.first.as_ref().map(id), id(&joint.second));
        let world = self.server.world_mut();
        self.joints[number] = Some(world.add_joint(first, second, &build::joint_def(joint)?)?);
        Ok(())
    }

    /// An event for a joint that has broken does nothing.
    fn act_on_joint(&mut self, number: usize, action: JointAction) -> Result<(), Error> {
        let world = self.server.world_mut();
        match (action, self.joints[number].filter(|&id| world.joint(id).is_ok())) {
            (JointAction::Add, _) => self.add_joint(number),
            (JointAction::Remove, Some(id)) => world.remove_joint(id),
            (JointAction::Adjust(adjustment), Some(id)) => {
                let each = adjustment.by_axis(self.scene.joints[number].kind);
                each.into_iter().try_for_each(|(axis, Adjustment { limits, motor, .. })| {
                    let (axis, motor) = (build::axis(axis), motor.map(|it| it.map(build::motor)));
                    limits.into_iter().try_for_each(|it| world.set_limits(id, axis, it))?;
                    motor.into_iter().try_for_each(|it| world.set_motor(id, axis, it))
                })
            }
            (_, None) => Ok(()),
        }
    }

    fn seat(&mut self, rider: MoverId, seat: &Seat) -> Result<(), Error> {
        match self.numbers.get(seat.carrier.as_str()).and_then(|&thing| self.handles[thing]) {
            Some(Handle::Mover(carrier)) => self.server.attach(rider, carrier, seat.offset),
            _ => Ok(()),
        }
    }

    fn remove(&mut self, thing: usize) -> Result<(), Error> {
        match self.handles[thing].take() {
            Some(Handle::Body(id)) => self.server.world_mut().remove_body(id),
            Some(Handle::Player(id)) => self.server.remove_player(id),
            Some(Handle::Mover(id)) => self.server.remove_mover(id),
            None => Ok(()),
        }
    }

    fn change(&mut self, thing: usize, change: &Change) -> Result<(), Error> {
        match self.handles[thing] {
            Some(Handle::Body(id)) => {
                change_body(self.server.world_mut(), id, &self.scene.bodies[thing], change)
            }
            Some(Handle::Player(id)) => change_player(self.server.player_mut(id)?, change),
            Some(Handle::Mover(id)) => self.change_mover(id, change),
            None => Ok(()),
        }
    }

    fn change_mover(&mut self, id: MoverId, change: &Change) -> Result<(), Error> {
        let mover = self.server.mover_mut(id)?;
        change.position.into_iter().try_for_each(|it| mover.set_position(it))?;
        change.velocity.into_iter().try_for_each(|it| mover.set_velocity(it))?;
        change.steer.into_iter().try_for_each(|it| mover.steer(it))?;
        match &change.seat {
            Some(Some(seat)) => self.seat(id, seat)?,
            Some(None) => self.server.detach(id)?,
            None => {}
        }
        if change.eject {
            self.server.eject_from_solid(id)?;
        }
        Ok(())
    }
}

fn change_body(world: &mut World, id: BodyId, given: &Body, change: &Change) -> Result<(), Error> {
    let body = world.body(id)?;
    let (position, rotation) = (body.position(), body.rotation());
    let (velocity, spin) = (body.velocity(), body.spin());
    if change.position.is_some() || change.rotation.is_some() {
        let position = change.position.unwrap_or(position);
        world.set_pose(id, position, change.rotation.unwrap_or(rotation))?;
    }
    if change.velocity.or(change.spin).is_some() {
        world.set_motion(id, change.velocity.unwrap_or(velocity), change.spin.unwrap_or(spin))?;
    }
    change.filter.into_iter().try_for_each(|it| world.set_filter(id, build::filter(it)))?;
    if let Some(part) = &change.add_part {
        let def = build::collider_def(part)?
            .material(build::material(part.material.unwrap_or(given.material()))?)
            .filter(build::filter(part.filter.unwrap_or(given.filter)))
            .sensor(part.sensor.unwrap_or(given.sensor));
        world.add_collider(id, &def)?;
    }
    change.remove_part.into_iter().try_for_each(|it| world.remove_collider(id, ColliderId(it)))?;
    let point = change.point.unwrap_or(world.body(id)?.centre_of_mass());
    change.impulse.into_iter().try_for_each(|it| world.apply_impulse(id, it, point))?;
    change.angular_impulse.into_iter().try_for_each(|it| world.apply_angular_impulse(id, it))?;
    change.force.into_iter().try_for_each(|it| world.apply_force(id, it, point))?;
    change.torque.into_iter().try_for_each(|it| world.apply_torque(id, it))
}

/// A player that is moved starts afresh there, as crouched and as dead as it was.
fn change_player(state: &mut PlayerState, change: &Change) -> Result<(), Error> {
    let is_dead = change.dead.unwrap_or(state.is_dead());
    if let Some(feet) = change.position {
        let place = if state.is_crouched() { PlayerState::crouching } else { PlayerState::new };
        *state = place(feet)?;
    }
    state.set_dead(is_dead);
    Ok(())
}

impl Stepper for OnFirkin<'_> {
    fn cue(&mut self) -> Result<(), Error> {
        self.script.due(self.tick).into_iter().try_for_each(|cue| match cue {
            (Some(thing), Action::Remove(_)) => self.remove(thing),
            (Some(thing), Action::Add(_)) => self.add(thing),
            (Some(thing), Action::Change(_, change)) => self.change(thing, change),
            (Some(joint), Action::Joint(_, action)) => self.act_on_joint(joint, *action),
            (_, Action::Separation(separates)) => {
                self.server.set_separation(*separates);
                Ok(())
            }
            (None, _) => Ok(()),
        })
    }

    fn advance(&mut self) -> Result<(), Error> {
        for thing in self.scene.bodies.len()..self.handles.len() {
            match (self.handles[thing], self.scene.thing(thing)) {
                (Some(Handle::Player(id)), Thing::Player(player)) => {
                    self.server.set_command(id, build::command(player.command_at(self.tick))?)?;
                }
                (Some(Handle::Mover(id)), Thing::Mover(mover)) if mover.eject => {
                    self.server.eject_from_solid(id)?;
                }
                _ => {}
            }
        }
        self.server.tick();
        self.tick += 1;
        Ok(())
    }

    fn sample(&self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        samples.clear();
        for (thing, handle) in self.handles.iter().enumerate() {
            let sample = match *handle {
                Some(Handle::Body(id)) => Sample::of_body(self.server.world().body(id)?),
                Some(Handle::Player(id)) => Sample::of_player(self.server.player(id)?),
                Some(Handle::Mover(id)) => Sample::of_mover(self.server.mover(id)?),
                None => continue,
            };
            samples.push((thing, sample));
        }
        Ok(())
    }

    fn loads(&self) -> Vec<Option<Load>> {
        let joints = self.joints.iter().map(|&id| self.server.world().joint(id?).ok());
        joints.map(|it| it.map(|it| Load { force: it.force(), torque: it.torque() })).collect()
    }

    fn touches(&self) -> Vec<Touch> {
        let (world, mut touches, mut bodies) = (self.server.world(), Vec::new(), BTreeMap::new());
        for (thing, handle) in self.handles.iter().enumerate() {
            match *handle {
                Some(Handle::Body(id)) => drop(bodies.insert(id.index(), thing)),
                Some(Handle::Player(id)) => {
                    let (state, settings) = (self.server.player(id), &self.scene.player_settings);
                    let of_state = |state| contacts::of_player(thing, state, settings, world);
                    touches.extend(state.into_iter().flat_map(of_state));
                }
                _ => {}
            }
        }
        touches.extend(contacts::of_bodies(world, &bodies));
        touches
    }
}
