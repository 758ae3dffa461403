//! What a game does with a server's players.

use glam::Vec3;

use super::recording::Loan;
use super::{Player, Server};
use crate::error::Error;
use crate::filter::Filter;
use crate::geometry::Convex;
use crate::handles::{Actor, PlayerId};
use crate::limits::MAX_PLAYERS;
use crate::math::Aabb;
use crate::player::{Command, Controller, PlayerSettings, PlayerState};
use crate::slots::Slots;
use crate::solids::{Actors, Solids, Struck};
use crate::tape::Call;

fn stale(id: PlayerId) -> Error {
    Error::StaleHandle { what: "player", index: id.index() }
}

impl Server {
    /// Adds a player with the server's settings, who stands still until given a command.
    pub fn add_player(&mut self, feet: Vec3) -> Result<PlayerId, Error> {
        self.told(Call::AddPlayer, feet, |server| {
            if server.players.len() >= MAX_PLAYERS {
                return Err(Error::TooMany { what: "players", limit: MAX_PLAYERS });
            }
            let (state, controller) = (PlayerState::new(feet)?, server.controller.clone());
            let player = Player { state, command: Command::default(), controller, user_data: 0 };
            Ok(PlayerId(server.players.insert(player)))
        })
    }

    /// Removes a player.
    pub fn remove_player(&mut self, id: PlayerId) -> Result<(), Error> {
        self.told(Call::RemovePlayer, id, |server| {
            server.players.remove(id.0).map(drop).ok_or_else(|| stale(id))
        })
    }

    /// A player's state.
    pub fn player(&self, id: PlayerId) -> Result<&PlayerState, Error> {
        Ok(&self.entry(id)?.state)
    }

    /// Every player, by index.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &PlayerState)> {
        self.players.iter().map(|(key, player)| (PlayerId(key), &player.state))
    }

    /// For killing a player, or replacing its state.
    pub fn player_mut(&mut self, id: PlayerId) -> Result<&mut PlayerState, Error> {
        self.lend(|server| Ok(Loan::Player(id, *server.player(id)?)))?;
        Ok(&mut self.entry_mut(id)?.state)
    }

    /// Gives a player a command, which holds until the next.
    pub fn set_command(&mut self, id: PlayerId, command: Command) -> Result<(), Error> {
        if self.entry(id)?.command.has_the_bits_of(&command) {
            return Ok(());
        }
        self.told(Call::SetCommand, (id, command), |server| {
            server.entry_mut(id)?.command = command;
            Ok(())
        })
    }

    /// What moves this player, and has its settings.
    pub fn controller_of(&self, id: PlayerId) -> Result<&Controller, Error> {
        Ok(&self.entry(id)?.controller)
    }

    /// Gives a player settings of its own. Its feet stay put, and if it no longer has room to stand,
    /// it crouches.
    pub fn set_player_settings(
        &mut self,
        id: PlayerId,
        settings: PlayerSettings,
    ) -> Result<(), Error> {
        self.told(Call::SetPlayerSettings, (id, settings), |server| {
            let controller = Controller::new(settings, server.world.settings())?;
            let Player { state, controller: old, .. } = server.entry(id)?;
            let state = controller.take_over(old, state, &server.world.solids());
            let player = server.entry_mut(id)?;
            (player.controller, player.state) = (controller, state);
            Ok(())
        })
    }

    /// Does [`PlayerState::teleport`].
    pub fn teleport_player(&mut self, id: PlayerId, feet: Vec3) -> Result<(), Error> {
        self.told(Call::TeleportPlayer, (id, feet), |server| {
            server.entry_mut(id)?.state.teleport(feet)
        })
    }

    /// Does [`PlayerState::launch`].
    pub fn launch_player(&mut self, id: PlayerId, velocity: Vec3) -> Result<(), Error> {
        self.told(Call::LaunchPlayer, (id, velocity), |server| {
            server.entry_mut(id)?.state.launch(velocity)
        })
    }

    /// Does [`Controller::apply_impulse`].
    pub fn apply_player_impulse(&mut self, id: PlayerId, impulse: Vec3) -> Result<(), Error> {
        self.told(Call::ApplyPlayerImpulse, (id, impulse), |server| {
            let Player { state, controller, .. } = server.entry_mut(id)?;
            controller.apply_impulse(state, impulse)
        })
    }

    /// The game's own number for a player or a mover: 0 until it is set.
    pub fn user_data(&self, actor: impl Into<Actor>) -> Result<u64, Error> {
        match actor.into() {
            Actor::Player(id) => Ok(self.entry(id)?.user_data),
            Actor::Mover(id) => Ok(self.mover(id)?.user_data()),
        }
    }

    /// Sets that number. The engine only keeps it, in snapshots too.
    pub fn set_user_data(&mut self, actor: impl Into<Actor>, user_data: u64) -> Result<(), Error> {
        let actor = actor.into();
        self.told(Call::SetActorUserData, (actor, user_data), |server| {
            match actor {
                Actor::Player(id) => server.entry_mut(id)?.user_data = user_data,
                Actor::Mover(id) => server.movers.get_mut(id)?.user_data = user_data,
            }
            Ok(())
        })
    }

    /// What a tick moves this player through, for [`Controller::step`] to predict with: the world,
    /// and the other [solid](PlayerSettings::solid) players.
    pub fn solids_for(&self, id: PlayerId) -> Solids<'_> {
        self.world.solids().with_actors(&self.players).ignoring_player(id)
    }

    pub(crate) fn entry(&self, id: PlayerId) -> Result<&Player, Error> {
        self.players.get(id.0).ok_or_else(|| stale(id))
    }

    pub(super) fn entry_mut(&mut self, id: PlayerId) -> Result<&mut Player, Error> {
        self.players.get_mut(id.0).ok_or_else(|| stale(id))
    }
}

impl From<PlayerId> for Actor {
    fn from(id: PlayerId) -> Self {
        Self::Player(id)
    }
}

impl Player {
    pub(super) fn shape(&self) -> Convex<'static> {
        Convex::Round(self.controller.capsule(&self.state).0)
    }

    pub(super) fn rides_on(&self, other: PlayerId) -> bool {
        self.controller.settings().rides && self.state.standing_on() == Some(Struck::Player(other))
    }

    pub(super) fn is_solid(&self) -> bool {
        self.controller.settings().solid && !self.state.is_dead()
    }
}

/// The solid ones.
impl Actors for Slots<Player> {
    fn visit(&self, groups: u32, test: &dyn Fn(&Aabb) -> bool, visit: &mut dyn FnMut(Actor)) {
        for (key, player) in self.iter().filter(|_| groups & Filter::PLAYERS != 0) {
            if player.is_solid() && test(&player.shape().bounds()) {
                visit(Actor::Player(PlayerId(key)));
            }
        }
    }

    fn shape(&self, actor: Actor) -> Convex<'static> {
        let Actor::Player(id) = actor else { unreachable!("no mover was visited") };
        self[id.index()].shape()
    }

    /// One who rides on a player goes where that goes, and so is never in its way.
    fn is_hidden(&self, viewer: Actor, other: Actor) -> bool {
        let (Actor::Player(viewer), Actor::Player(id)) = (viewer, other) else { return false };
        id == viewer || self[id.index()].rides_on(viewer)
    }
}
