//! A world with players and movers in it, and the order of a tick.

mod carrying;
mod events;
mod movers;
mod players;
mod queries;
mod recording;
mod saved;
mod tick;
mod touches;

pub use events::{ActorEvent, TouchKind};
pub use touches::{Touch, Touches};

use crate::error::Error;
use crate::movers::Movers;
use crate::player::{Command, Controller, PlayerSettings, PlayerState};
use crate::slots::Slots;
use crate::world::World;

#[derive(Clone, Debug)]
pub(crate) struct Player {
    state: PlayerState,
    pub command: Command,
    controller: Controller,
    user_data: u64,
}

/// A world with players and movers. A clone carries on exactly as the original does.
#[derive(Clone, Debug)]
pub struct Server {
    world: World,
    controller: Controller,
    players: Slots<Player>,
    movers: Movers,
    pub(crate) separates: bool,
    loan: Option<recording::Loan>,
    events: events::Events,
    scratch: tick::Scratch,
}

impl Server {
    /// One with no players yet. Each joins with these settings, and movers ride if these do.
    pub fn new(world: World, settings: PlayerSettings) -> Result<Self, Error> {
        let controller = Controller::new(settings, world.settings())?;
        Ok(Self {
            world,
            controller,
            players: Slots::default(),
            movers: Movers::default(),
            separates: true,
            loan: None,
            events: events::Events::default(),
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

    /// What moves a player until it has [settings of its own](Self::set_player_settings). A client can
    /// predict one player with it alone.
    pub fn controller(&self) -> &Controller {
        &self.controller
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::PlayerId;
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
