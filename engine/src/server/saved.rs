//! A server as one snapshot, and back.

use super::{Player, Server};
use crate::error::Error;
use crate::limits::MAX_PLAYERS;
use crate::movers::Movers;
use crate::player::{Command, Controller, PlayerSettings, PlayerState};
use crate::slots::Slots;
use crate::snapshot::{self, Reader, SnapshotError, Subject};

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
            self.controller.settings().save(out);
            self.players.save(out, |_, player, out| {
                player.state.save(out);
                player.command.save(out);
            });
            self.movers.save(out);
            out.flags([self.separates]);
        });
    }

    /// Becomes the server that made `snapshot`, which must have been on the same map, and from then
    /// on gives the bits that it did. Handles are as they were then, and there are no events.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        let (world, settings, players, movers, [separates]) =
            snapshot::open(snapshot, SERVER, self.world.map().fingerprint(), |from| {
                let (world, settings) = (self.world.load(from)?, PlayerSettings::load(from)?);
                let players = Slots::load(from, MAX_PLAYERS, load_player)?;
                Ok((world, settings, players, Movers::load(from)?, from.flags()?))
            })?;
        self.world.adopt(world);
        self.movers.adopt(movers);
        self.controller = Controller::unchecked(settings, self.world.settings());
        (self.players, self.separates) = (players, separates);
        Ok(())
    }
}

fn load_player(from: &mut Reader) -> Result<Player, SnapshotError> {
    Ok(Player { state: PlayerState::load(from)?, command: Command::load(from)? })
}
