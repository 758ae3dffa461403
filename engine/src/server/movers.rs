//! What a game does with a server's movers.

use glam::Vec3;

use super::Server;
use super::recording::Loan;
use crate::error::Error;
use crate::handles::Actor;
use crate::movers::{Mover, MoverDef, MoverId};
use crate::tape::Call;

impl From<MoverId> for Actor {
    fn from(id: MoverId) -> Self {
        Self::Mover(id)
    }
}

impl Server {
    /// Adds a mover.
    pub fn add_mover(&mut self, def: &MoverDef) -> Result<MoverId, Error> {
        self.told(Call::AddMover, def, |server| server.movers.add(def))
    }

    /// Removes a mover. Its riders carry on by themselves.
    pub fn remove_mover(&mut self, id: MoverId) -> Result<(), Error> {
        self.told(Call::RemoveMover, id, |server| server.movers.remove(id))
    }

    /// One mover.
    pub fn mover(&self, id: MoverId) -> Result<&Mover, Error> {
        self.movers.get(id)
    }

    /// For steering a mover, or putting it elsewhere.
    pub fn mover_mut(&mut self, id: MoverId) -> Result<&mut Mover, Error> {
        self.lend(|server| Ok(Loan::Mover(id, server.mover(id)?.clone())))?;
        self.movers.get_mut(id)
    }

    /// Every mover, by index.
    pub fn movers(&self) -> impl Iterator<Item = (MoverId, &Mover)> {
        self.movers.iter()
    }

    /// From the next tick on, `rider` ends each one at `offset` from the centre of `carrier`, with
    /// its velocity. It meets no solid and shoves no one. A rider may carry others, but not itself.
    pub fn attach(&mut self, rider: MoverId, carrier: MoverId, offset: Vec3) -> Result<(), Error> {
        self.told(Call::Attach, (rider, carrier, offset), |server| {
            server.movers.attach(rider, carrier, offset)
        })
    }

    /// Lets a rider go, with the velocity that it has.
    pub fn detach(&mut self, rider: MoverId) -> Result<(), Error> {
        self.told(Call::Detach, rider, |server| server.movers.detach(rider))
    }

    /// If a mover's centre is inside a fixed, unturned box body, takes it out by the shortest way
    /// that ends neither in another solid nor under the map. Returns whether it moved.
    ///
    /// Mere overlap is left alone, and so is a rider, so it is safe to call on every tick.
    pub fn eject_from_solid(&mut self, id: MoverId) -> Result<bool, Error> {
        self.catch_up();
        let has_moved = self.movers.eject(id, &self.world.solids())?;
        if has_moved { self.told(Call::Eject, id, |_| Ok(true)) } else { Ok(false) }
    }

    /// Whether ticks part the walkers that overlap. They do unless this turns it off.
    pub fn set_separation(&mut self, separates: bool) {
        _ = self.told(Call::SetSeparation, separates, |_| Ok(()));
        self.separates = separates;
    }
}
