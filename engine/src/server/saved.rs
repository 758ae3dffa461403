//! A server as one snapshot, and back.

use super::events::Events;
use super::{Player, Server};
use crate::error::Error;
use crate::limits::MAX_PLAYERS;
use crate::movers::Movers;
use crate::player::{Command, Controller, PlayerSettings, PlayerState};
use crate::slots::Slots;
use crate::snapshot::{self, Reader, SnapshotError, Subject};
use crate::world::WorldSettings;

const SERVER: Subject = Subject { tag: 1, name: "server" };

impl Server {
    /// All of it but the map, as bytes that are the same on every machine: the settings, the
    /// bodies, the players with their commands, and the movers.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.snapshot_into(&mut bytes);
        bytes
    }

    /// The same, in place of what `bytes` held.
    pub fn snapshot_into(&self, bytes: &mut Vec<u8>) {
        snapshot::seal(bytes, SERVER, self.world.map().fingerprint(), |out| {
            self.world.save(out);
            let shared = self.controller.settings();
            shared.save(out);
            self.players.save(out, |_, player, out| {
                player.state.save(out);
                player.command.save(out);
                let own = Some(*player.controller.settings()).filter(|it| it != shared);
                out.option(own, |out, settings| settings.save(out));
                out.long(player.user_data);
            });
            self.movers.save(out);
            out.flags([self.separates]);
            self.events.save(out);
        });
    }

    /// Becomes the server that made `snapshot`, which must have been on the same map, and from then
    /// on gives the bits that it did. Handles are as they were then, and there are no events.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        let (world, settings, players, movers, [separates], events) =
            snapshot::open(snapshot, SERVER, self.world.map().fingerprint(), |from| {
                let (world, settings) = (self.world.load(from)?, PlayerSettings::load(from)?);
                let players = Slots::load(from, MAX_PLAYERS, |from| load_player(from, settings))?;
                Ok((
                    world,
                    settings,
                    players,
                    Movers::load(from)?,
                    from.flags()?,
                    Events::load(from)?,
                ))
            })?;
        self.world.adopt(world);
        self.movers.adopt(movers);
        self.controller = Controller::unchecked(settings, self.world.settings());
        (self.players, self.separates, self.events) = (players, separates, events);
        self.players.iter_mut().for_each(|(_, it)| it.controller.follow(self.world.settings()));
        self.loan = None;
        if let Some(mut tape) = self.world.deck.0.take() {
            self.write_restore(&mut tape, snapshot);
            self.world.deck.0 = Some(tape);
        }
        Ok(())
    }
}

/// Its controller has yet to follow the world.
fn load_player(from: &mut Reader, shared: PlayerSettings) -> Result<Player, SnapshotError> {
    let (state, command) = (PlayerState::load(from)?, Command::load(from)?);
    let (own, user_data) = match from.version() {
        1 => (None, 0),
        _ => (from.option(PlayerSettings::load)?, from.long()?),
    };
    let controller = Controller::unchecked(own.unwrap_or(shared), &WorldSettings::default());
    Ok(Player { state, command, controller, user_data })
}
