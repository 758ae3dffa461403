//! A scene under way on Firkin.

use std::collections::{BTreeMap, BTreeSet};

use firkin_engine::{
    BodyId, ColliderId, Error, Map, MoverId, PieceId, PlayerId, PlayerState, Server, World,
};

use super::{Engine, Handle, Load, Restorable, Roster, Sample, Stepper, Touch, build};
use crate::scene::{
    Action, Adjustment, Body, Change, Hold, JointAction, PieceAction, Retuning, Scene, Script,
    Seat, Thing, numbers,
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
    roster: Roster,
    /// `None` for a piece that is not there.
    pieces: Vec<Option<PieceId>>,
    tick: u32,
}

impl<'a> OnFirkin<'a> {
    /// `map` is the scene's own, which many runs may share.
    pub fn new(scene: &'a Scene, map: Map) -> Result<Self, Error> {
        let world = World::new(map, build::settings(scene))?;
        let mut server = Server::new(world, build::player_settings(scene))?;
        if !scene.separation {
            server.set_separation(false);
        }
        let (script, numbers) = (Script::new(scene), numbers(scene));
        let (roster, pieces) = (Roster::empty(scene), vec![None; scene.pieces.len()]);
        let mut this = Self { scene, numbers, script, server, roster, pieces, tick: 0 };
        let early: BTreeSet<_> =
            scene.stays().iter().filter(|it| it.holds_at(None)).map(|it| &it.piece.name).collect();
        for (number, _) in scene.pieces.iter().enumerate().filter(|it| early.contains(&it.1.name)) {
            this.act_on_piece(number, PieceAction::Add)?;
        }
        for thing in 0..scene.thing_count() {
            if !this.script.is_late(thing) {
                this.add(thing)?;
            }
        }
        this.script.early_joints().into_iter().try_for_each(|joint| this.add_joint(joint))?;
        Ok(this)
    }

    pub fn server_mut(&mut self) -> &mut Server {
        &mut self.server
    }

    pub fn kill_players(&mut self) {
        for handle in &self.roster.handles {
            if let Some(Handle::Player(id)) = handle
                && let Ok(state) = self.server.player_mut(*id)
            {
                state.set_dead(true);
            }
        }
    }

    fn add(&mut self, thing: usize) -> Result<(), Error> {
        self.roster.handles[thing] = Some(match self.scene.thing(thing) {
            Thing::Body(body) => {
                Handle::Body(self.server.world_mut().add_body(&build::body_def(body)?)?)
            }
            Thing::Player(player) => {
                let id = self.server.add_player(player.feet)?;
                self.server.set_user_data(id, player.user_data)?;
                if let Some(own) = &player.settings {
                    self.server.set_player_settings(id, build::own_settings(self.scene, own))?;
                }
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
        let id = |name: &String| match self.roster.handles[self.numbers[name.as_str()]] {
            Some(Handle::Body(id)) => id,
            _ => panic!("`{name}` is no body in the world, so it cannot be joined"),
        };
        let (first, second) = (joint.first.as_ref().map(id), id(&joint.second));
        let world = self.server.world_mut();
        self.roster.joints[number] =
            Some(world.add_joint(first, second, &build::joint_def(joint)?)?);
        Ok(())
    }

    /// An event for a joint that has broken does nothing.
    fn act_on_joint(&mut self, number: usize, action: JointAction) -> Result<(), Error> {
        let world = self.server.world_mut();
        match (action, self.roster.joints[number].filter(|&id| world.joint(id).is_ok())) {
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
        match self.numbers.get(seat.carrier.as_str()).and_then(|&thing| self.roster.handles[thing])
        {
            Some(Handle::Mover(carrier)) => self.server.attach(rider, carrier, seat.offset),
            _ => Ok(()),
        }
    }

    fn remove(&mut self, thing: usize) -> Result<(), Error> {
        match self.roster.handles[thing].take() {
            Some(Handle::Body(id)) => self.server.world_mut().remove_body(id),
            Some(Handle::Player(id)) => self.server.remove_player(id),
            Some(Handle::Mover(id)) => self.server.remove_mover(id),
            None => Ok(()),
        }
    }

    fn change(&mut self, thing: usize, change: &Change) -> Result<(), Error> {
        match self.roster.handles[thing] {
            Some(Handle::Body(id)) => {
                change_body(self.server.world_mut(), id, &self.scene.bodies[thing], change)
            }
            Some(Handle::Player(id)) => self.change_player(thing, id, change),
            Some(Handle::Mover(id)) => self.change_mover(id, change),
            None => Ok(()),
        }
    }

    fn change_player(&mut self, thing: usize, id: PlayerId, change: &Change) -> Result<(), Error> {
        let server = &mut self.server;
        change.position.into_iter().try_for_each(|it| server.teleport_player(id, it))?;
        change.velocity.into_iter().try_for_each(|it| server.launch_player(id, it))?;
        change.impulse.into_iter().try_for_each(|it| server.apply_player_impulse(id, it))?;
        if let Some(is_dead) = change.dead {
            server.player_mut(id)?.set_dead(is_dead);
        }
        if let Some(own) = &change.settings {
            server.set_player_settings(id, build::own_settings(self.scene, own))?;
            self.roster.note(self.scene, thing, change);
        }
        match &change.hold {
            Some(Some(Hold { body, offset, rotation })) => {
                if let Some(Handle::Body(body)) = self.roster.handles[self.numbers[body.as_str()]] {
                    server.hold(id, body, *offset, *rotation)?;
                }
            }
            Some(None) => _ = server.release(id)?,
            None => {}
        }
        change.throw.into_iter().try_for_each(|it| server.throw(id, it).map(drop))
    }

    fn act_on_piece(&mut self, number: usize, action: PieceAction) -> Result<(), Error> {
        let (world, piece) = (self.server.world_mut(), &self.scene.pieces[number]);
        match (action, self.pieces[number]) {
            (PieceAction::Add, _) => {
                let map = build::map_of(&piece.map, &piece.water)?;
                world
                    .add_piece(&map, piece.position, piece.rotation)
                    .map(|id| self.pieces[number] = Some(id))
            }
            (PieceAction::Remove, Some(id)) => world.remove_piece(id),
            (PieceAction::Place(position, rotation), Some(id)) => {
                world.place_piece(id, position, rotation)
            }
            (_, None) => Ok(()),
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

fn retune(world: &mut World, id: BodyId, new: &Retuning) -> Result<(), Error> {
    new.kind.into_iter().try_for_each(|it| world.set_kind(id, build::kind(it)))?;
    new.mass.into_iter().try_for_each(|it| world.set_mass(id, it))?;
    new.material.into_iter().try_for_each(|it| world.set_material(id, build::material(it)?))?;
    if new.damping != [None; 2] {
        let old = world.body(id)?.damping();
        world.set_damping(
            id,
            new.damping[0].unwrap_or(old[0]),
            new.damping[1].unwrap_or(old[1]),
        )?;
    }
    new.gravity_scale.into_iter().try_for_each(|it| world.set_gravity_scale(id, it))?;
    new.buoyancy.into_iter().try_for_each(|it| world.set_buoyancy(id, it))
}

fn change_body(world: &mut World, id: BodyId, given: &Body, change: &Change) -> Result<(), Error> {
    retune(world, id, &change.retuning)?;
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
    change.target.into_iter().try_for_each(|(at, turned)| world.set_target(id, at, turned))?;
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

impl Stepper for OnFirkin<'_> {
    fn cue(&mut self) -> Result<(), Error> {
        self.script.due(self.tick).into_iter().try_for_each(|cue| match cue {
            (Some(thing), Action::Remove(_)) => self.remove(thing),
            (Some(thing), Action::Add(_)) => self.add(thing),
            (Some(thing), Action::Change(_, change)) => self.change(thing, change),
            (Some(joint), Action::Joint(_, action)) => self.act_on_joint(joint, *action),
            (Some(piece), Action::Piece(_, action)) => self.act_on_piece(piece, *action),
            (_, Action::Gravity(gravity)) => self.server.world_mut().set_gravity(*gravity),
            (_, Action::Separation(separates)) => {
                self.server.set_separation(*separates);
                Ok(())
            }
            (None, _) => Ok(()),
        })
    }

    fn advance(&mut self) -> Result<(), Error> {
        for thing in self.scene.bodies.len()..self.roster.handles.len() {
            match (self.roster.handles[thing], self.scene.thing(thing)) {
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
        self.roster.sample(&self.server, samples)
    }

    fn loads(&self) -> Vec<Option<Load>> {
        self.roster.loads(&self.server)
    }

    fn touches(&self) -> Vec<Touch> {
        self.roster.touches(self.scene, &self.server)
    }
}

impl Restorable for OnFirkin<'_> {
    fn server(&self) -> &Server {
        &self.server
    }

    fn continued_on(&self, server: Server) -> Self {
        let (numbers, script) = (self.numbers.clone(), self.script.clone());
        Self {
            numbers,
            script,
            server,
            roster: self.roster.clone(),
            pieces: self.pieces.clone(),
            ..*self
        }
    }
}
