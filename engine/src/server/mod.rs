//! A world with players and movers in it, and the order of a tick.

mod movers;
mod touches;

use glam::Vec3;

pub use touches::{Actor, Touch, Touches};

use crate::dynamics::{Pusher, World};
use crate::error::Error;
use crate::geometry::{AxisBox, Solid};
use crate::limits::MAX_PLAYERS;
use crate::movers::Movers;
use crate::player::{Command, Controller, PlayerSettings, PlayerState};
use crate::slots::{Key, Slots};

/// A handle to a player of one [`Server`]. It goes stale when the player is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(Key);

impl PlayerId {
    fn stale(self) -> Error {
        Error::StaleHandle { what: "player", index: self.0.index }
    }
}

#[derive(Clone, Debug)]
struct Player {
    state: PlayerState,
    command: Command,
}

/// A world and its players. Players pass through each other. A clone carries on exactly as the
/// original does.
#[derive(Clone, Debug)]
pub struct Server {
    world: World,
    controller: Controller,
    players: Slots<Player>,
    movers: Movers,
    separates: bool,
    /// Memory that a tick reuses.
    pushers: Vec<Pusher>,
}

impl Server {
    /// One with no players yet. All that join have these settings.
    pub fn new(world: World, settings: PlayerSettings) -> Result<Self, Error> {
        let controller = Controller::new(settings, world.settings())?;
        Ok(Self {
            world,
            controller,
            players: Slots::default(),
            movers: Movers::default(),
            separates: true,
            pushers: Vec::new(),
        })
    }

    /// The map and the bodies.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// For changing bodies between ticks.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Adds a player, who stands still until given a command.
    pub fn add_player(&mut self, feet: Vec3) -> Result<PlayerId, Error> {
        if self.players.len() >= MAX_PLAYERS {
            return Err(Error::TooMany { what: "players", limit: MAX_PLAYERS });
        }
        Ok(PlayerId(
            self.players
                .insert(Player { state: PlayerState::new(feet)?, command: Command::default() }),
        ))
    }

    /// Removes a player.
    pub fn remove_player(&mut self, id: PlayerId) -> Result<(), Error> {
        self.players.remove(id.0).map(drop).ok_or_else(|| id.stale())
    }

    /// A player's state.
    pub fn player(&self, id: PlayerId) -> Result<&PlayerState, Error> {
        Ok(&self.players.get(id.0).ok_or_else(|| id.stale())?.state)
    }

    /// Every player, by index.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &PlayerState)> {
        self.players.iter().map(|(key, player)| (PlayerId(key), &player.state))
    }

    fn player_box(&self, id: PlayerId) -> AxisBox {
        let capsule = self.controller.capsule(&self.players[id.0.index].state).0;
        AxisBox { centre: capsule.centre(), half: capsule.core.span() * 0.5 + capsule.radius }
    }

    /// For killing a player, or replacing its state to move it elsewhere.
    pub fn player_mut(&mut self, id: PlayerId) -> Result<&mut PlayerState, Error> {
        Ok(&mut self.players.get_mut(id.0).ok_or_else(|| id.stale())?.state)
    }

    /// Gives a player a command, which holds until the next.
    pub fn set_command(&mut self, id: PlayerId, command: Command) -> Result<(), Error> {
        self.players.get_mut(id.0).ok_or_else(|| id.stale())?.command = command;
        Ok(())
    }

    /// Moves the players, then the bodies, which the players push; then frees the players from any
    /// body that has moved into them.
    pub fn tick(&mut self) {
        self.tick_with(World::step_pushed);
    }

    fn separate(&mut self) {
        if self.separates {
            self.movers.separate(&self.world.solids(), &[], |_, shove| shove);
        }
    }

    pub(crate) fn tick_with(&mut self, step_bodies: impl FnOnce(&mut World, &[Pusher])) {
        self.controller.follow(self.world.settings());
        self.pushers.clear();
        let solids = self.world.solids();
        for (index, Player { state, command }) in self.players.iter_mut() {
            *state = self.controller.step(state, command, &solids);
            self.pushers.extend(self.controller.pusher(index, state, command));
        }
        self.movers.step(&solids, self.world.settings());
        self.separate();
        self.movers.pin_riders();
        step_bodies(&mut self.world, &self.pushers);
        let solids = self.world.solids();
        for (_, Player { state, .. }) in self.players.iter_mut() {
            *state = self.controller.push_out(state, &solids);
        }
    }
}
