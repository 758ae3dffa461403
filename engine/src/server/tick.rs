//! The order of a tick.

use super::{Player, Server};
use crate::movers::Member;
use crate::player::Seat;
use crate::world::{Pusher, World};

/// Memory that a tick reuses. Nothing in it affects a later tick.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    in_the_crowd: Vec<Member>,
    pushers: Vec<Pusher>,
    /// One for each player.
    seats: Vec<Option<Seat>>,
}

impl Server {
    /// Moves the players and the movers, then the bodies, which the players push; then carries
    /// those that ride, and frees them all from any body that has moved into them.
    pub fn tick(&mut self) {
        self.tick_with(World::step_pushed);
    }

    pub(crate) fn tick_with(&mut self, step: impl FnOnce(&mut World, &[Pusher])) {
        self.controller.follow(self.world.settings());
        self.move_players();
        self.movers.step(&self.world);
        self.separate();
        self.step_bodies(step);
        self.carry_players();
        self.free_players();
        self.movers.follow_bodies(&self.world, self.controller.settings().rides);
        self.movers.pin_riders();
    }

    fn move_players(&mut self) {
        let solids = self.world.solids();
        for (_, Player { state, command }) in self.players.iter_mut() {
            let stood_on = state.standing_on();
            *state = self.controller.step(state, command, &solids);
            if state.standing_on() != stood_on {
                self.controller.board(state, &self.world);
            }
        }
    }

    fn separate(&mut self) {
        if !self.separates {
            return;
        }
        let Self { controller, players, scratch: Scratch { in_the_crowd, .. }, .. } = self;
        in_the_crowd.clear();
        if let Some(push_mass) = controller.settings().push_mass {
            let living = players.iter().filter(|(_, player)| !player.state.is_dead());
            in_the_crowd.extend(living.map(|(key, player)| {
                Member::new(controller.box_round(&player.state), push_mass, key.index, true)
            }));
        }
        let solids = self.world.solids();
        self.movers.separate(&solids, in_the_crowd, |index, shove| {
            let state = &mut players[index].state;
            controller.shove(state, shove, &solids);
            controller.box_round(state).centre
        });
    }

    fn step_bodies(&mut self, step: impl FnOnce(&mut World, &[Pusher])) {
        let Scratch { pushers, seats, .. } = &mut self.scratch;
        pushers.clear();
        seats.clear();
        for (_, Player { state, command }) in self.players.iter() {
            pushers.extend(self.controller.pusher(state, command, &self.world));
            seats.push(self.controller.seat(state, &self.world));
        }
        step(&mut self.world, pushers);
    }

    fn carry_players(&mut self) {
        for ((_, player), &seat) in self.players.iter_mut().zip(&self.scratch.seats) {
            self.controller.carry(&mut player.state, seat, &self.world);
        }
    }

    fn free_players(&mut self) {
        let solids = self.world.solids();
        for (_, Player { state, .. }) in self.players.iter_mut() {
            self.controller.give_way(state, &solids);
        }
    }
}
