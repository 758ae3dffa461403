//! The order of a tick.

use glam::DVec3;

use super::{Player, Server};
use crate::handles::{Actor, BodyId, PlayerId};
use crate::movers::Member;
use crate::player::{Foothold, PlayerState, Seat};
use crate::solids::Struck;
use crate::tape::Call;
use crate::world::Pusher;

/// Memory that a tick reuses. Nothing in it affects a later tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    in_the_crowd: Vec<Member>,
    pushers: Vec<Pusher>,
    /// Whose each pusher is.
    pub owners: Vec<Actor>,
    /// One for each player, in order.
    turns: Vec<Turn>,
}

impl Scratch {
    fn turn_of(&mut self, index: u32) -> &mut Turn {
        let place = self.turns.partition_point(|turn| turn.id.index() < index);
        &mut self.turns[place]
    }

    /// Notes an `impulse` at a `point` that the legs of the player at an `index` have to bear.
    pub fn react(&mut self, index: u32, impulse: DVec3, point: DVec3) {
        self.turn_of(index).foothold.iter_mut().for_each(|it| it.bear(impulse, point));
    }
}

/// What a tick remembers of a player.
#[derive(Clone, Debug)]
struct Turn {
    id: PlayerId,
    before: PlayerState,
    seat: Option<Seat>,
    /// The body that it kept its place on.
    carrier: Option<BodyId>,
    /// The place among the pushers of its mass, and the impulse that this was given, if that and
    /// not its step decides its velocity.
    mass: Option<usize>,
    impulse: Option<DVec3>,
    foothold: Option<Foothold>,
}

impl Server {
    /// Moves the players and the movers, then the bodies, which the players push; then carries
    /// those that ride, and frees them all from any body that has moved into them.
    pub fn tick(&mut self) {
        self.catch_up();
        let tape = self.world.deck.take_for(Call::Tick);
        self.move_all();
        self.world.deck.0 = tape.map(|tape| tape.with_digest(self.digest()));
    }

    fn move_all(&mut self) {
        self.controller.follow(self.world.settings());
        self.note_starts();
        self.move_players();
        self.movers.step(&self.world);
        self.separate();
        self.pull_held_bodies();
        self.step_bodies();
        self.recoil();
        self.carry_players();
        self.free_players();
        self.movers.follow_bodies(&self.world, self.controller.settings().rides);
        self.movers.pin_riders();
        self.list_events();
    }

    fn move_players(&mut self) {
        self.scratch.turns.clear();
        for index in 0..self.players.places() as u32 {
            let id = PlayerId(self.players.key(index));
            let Some(player) = self.players.get_mut(id.0) else { continue };
            player.controller.follow(self.world.settings());
            let (before, (seat, carrier, mass, impulse, foothold)) =
                (player.state, Default::default());
            self.scratch.turns.push(Turn { id, before, seat, carrier, mass, impulse, foothold });
            let Player { command, controller, .. } = &self.players[index];
            let mut state = controller.step(&before, command, &self.solids_for(id));
            if state.standing_on() != before.standing_on() {
                controller.board(&mut state, &self.world);
            }
            let foothold = controller.foothold(&state, &self.world);
            self.scratch.turn_of(index).foothold = foothold;
            self.replace(id, state);
        }
    }

    /// Gives a player its next state, and takes along those who ride on its head.
    fn replace(&mut self, id: PlayerId, state: PlayerState) {
        let player = &mut self.players[id.index()];
        let before = std::mem::replace(&mut player.state, state);
        let [start, end] = [before, state].map(|it| player.controller.capsule(&it).0.core.end);
        if !player.is_solid() || start == end {
            return;
        }
        for index in 0..self.players.places() as u32 {
            let Some(rider) = self.players.at(index).filter(|it| it.rides_on(id)) else { continue };
            // Each is higher than the last, so the recursion ends.
            if rider.state.precise_feet().y > before.precise_feet().y {
                let rider =
                    rider.controller.ride_along(&rider.state, end - start, &self.world.solids());
                self.replace(PlayerId(self.players.key(index)), rider);
            }
        }
    }

    fn separate(&mut self) {
        if !self.separates {
            return;
        }
        let Self { players, scratch: Scratch { in_the_crowd, turns, .. }, .. } = self;
        in_the_crowd.clear();
        for Turn { id, before, .. } in turns.iter() {
            let Player { state, controller, .. } = &players[id.index()];
            if let Some(push_mass) = controller.settings().push_mass.filter(|_| !state.is_dead()) {
                let (came_from, shape) =
                    (controller.box_round(before).centre, controller.box_round(state));
                in_the_crowd.push(Member::new(came_from, shape, push_mass, id.index(), true));
            }
        }
        let solids = self.world.solids();
        self.movers.separate(&solids, in_the_crowd, |index, shove| {
            let Player { state, controller, .. } = &mut players[index];
            controller.shove(state, shove, &solids);
            controller.box_round(state).centre
        });
    }

    fn step_bodies(&mut self) {
        let Scratch { pushers, owners, turns, .. } = &mut self.scratch;
        pushers.clear();
        owners.clear();
        for turn in turns {
            let Player { state, controller, .. } = &self.players[turn.id.index()];
            turn.seat = controller.seat(state, &self.world);
            pushers.extend(controller.legs(state, &self.world));
            let mass = controller.mass([&turn.before, state], &self.world);
            if let Some((mass, is_following)) = mass {
                (turn.mass, turn.impulse) =
                    (Some(pushers.len()), is_following.then_some(DVec3::ZERO));
                pushers.push(mass);
            }
            owners.resize(pushers.len(), Actor::Player(turn.id));
        }
        // Only an awake body can meet a mover, and only a player can wake one from here on.
        if self.world.has_a_body_awake() || !pushers.is_empty() {
            for (id, wall) in self.movers.walls(&self.world, self.controller.settings().rides) {
                pushers.push(wall);
                owners.push(Actor::Mover(id));
            }
        }
        self.world.step_pushed(pushers);
    }

    /// What it stands on only holds it up.
    fn recoil(&mut self) {
        for push in self.world.pushes() {
            let Actor::Player(id) = self.scratch.owners[push.source] else { continue };
            let turn = self.scratch.turn_of(id.index());
            let footing = self.players[id.index()].state.standing_on();
            if turn.mass != Some(push.source) {
                let (impulse, point) =
                    ((push.normal * push.impulse).as_dvec3(), push.point.as_dvec3());
                turn.foothold.iter_mut().for_each(|it| it.bear(impulse, point));
            } else if footing != Some(Struck::Body(push.body)) {
                *turn.impulse.get_or_insert_default() += (push.normal * push.impulse).as_dvec3();
            }
        }
        for (turn, impulse) in
            self.scratch.turns.iter().filter_map(|turn| Some((turn, turn.impulse?)))
        {
            let Player { state, controller, .. } = &mut self.players[turn.id.index()];
            controller.recoil(&turn.before, state, impulse);
        }
        let footholds = self.scratch.turns.iter().filter_map(|turn| turn.foothold);
        footholds.for_each(|it| it.press(&mut self.world));
    }

    fn carry_players(&mut self) {
        for place in 0..self.scratch.turns.len() {
            let turn = &mut self.scratch.turns[place];
            let (id, player) = (turn.id, &self.players[turn.id.index()]);
            let mut state = player.state;
            turn.carrier = player.controller.carry(&mut state, turn.seat, &self.world);
            self.replace(id, state);
        }
    }

    fn free_players(&mut self) {
        for place in 0..self.scratch.turns.len() {
            let Turn { id, carrier, .. } = self.scratch.turns[place];
            let Player { state, controller, .. } = &self.players[id.index()];
            self.replace(id, controller.give_way(state, carrier, &self.solids_for(id)));
        }
    }
}
