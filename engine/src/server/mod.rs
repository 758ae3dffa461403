//! A world with players and movers in it, and the order of a tick.

mod movers;
mod queries;
mod saved;
mod tick;
mod touches;

use glam::Vec3;

pub use touches::{Touch, Touches};

use crate::error::Error;
use crate::handles::PlayerId;
use crate::limits::MAX_PLAYERS;
use crate::movers::Movers;
use crate::player::{Command, Controller, PlayerSettings, PlayerState};
use crate::slots::Slots;
use crate::world::World;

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

/// A world with players and movers. A clone carries on exactly as the original does.
#[derive(Clone, Debug)]
pub struct Server {
    world: World,
    controller: Controller,
    players: Slots<Player>,
    movers: Movers,
    separates: bool,
    scratch: tick::Scratch,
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
            scratch: tick::Scratch::default(),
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

    /// What moves the players. A client can predict one player with it alone.
    pub fn controller(&self) -> &Controller {
        &self.controller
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

    /// For killing a player, or replacing its state to move it elsewhere.
    pub fn player_mut(&mut self, id: PlayerId) -> Result<&mut PlayerState, Error> {
        Ok(&mut self.players.get_mut(id.0).ok_or_else(|| id.stale())?.state)
    }

    /// Gives a player a command, which holds until the next.
    pub fn set_command(&mut self, id: PlayerId, command: Command) -> Result<(), Error> {
        self.players.get_mut(id.0).ok_or_else(|| id.stale())?.command = command;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn players_are_numbered_as_they_join_and_end_a_tick_outside_the_bodies() {
        let door = crate_at(-0.9, 1.0).kind(crate::BodyKind::Kinematic).velocity(Vec3::X * 12.0);
        let mut server =
            Server::new(world_of(&[floor()], &[door]), PlayerSettings::default()).unwrap();
        let ids = [0.0, 5.0].map(|x| server.add_player(Vec3::X * x).unwrap());
        server.tick();
        assert_eq!(ids.map(PlayerId::index), [0, 1]);
        assert_near(server.player(ids[0]).unwrap().feet().x, 0.1, 1e-3);
    }
}
