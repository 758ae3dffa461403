//! What a game does with a server's movers.

use glam::Vec3;

use super::Server;
use crate::error::Error;
use crate::movers::{Mover, MoverDef, MoverId};

impl Server {
    /// Adds a mover.
    pub fn add_mover(&mut self, def: &MoverDef) -> Result<MoverId, Error> {
        self.movers.add(def)
    }

    /// Removes a mover. Its riders carry on by themselves.
    pub fn remove_mover(&mut self, id: MoverId) -> Result<(), Error> {
        self.movers.remove(id)
    }

    /// One mover.
    pub fn mover(&self, id: MoverId) -> Result<&Mover, Error> {
        self.movers.get(id)
    }

    /// For steering a mover, or putting it elsewhere.
    pub fn mover_mut(&mut self, id: MoverId) -> Result<&mut Mover, Error> {
        self.movers.get_mut(id)
    }

    /// Every mover, by index.
    pub fn movers(&self) -> impl Iterator<Item = (MoverId, &Mover)> {
        self.movers.iter()
    }

    /// From the next tick on, `rider` ends each one at `offset` from the centre of `carrier`, with
    /// its velocity. It meets no solid and shoves no one. A rider may carry others, but not itself.
    pub fn attach(&mut self, rider: MoverId, carrier: MoverId, offset: Vec3) -> Result<(), Error> {
        self.movers.attach(rider, carrier, offset)
    }

    /// Lets a rider go, with the velocity that it has.
    pub fn detach(&mut self, rider: MoverId) -> Result<(), Error> {
        self.movers.detach(rider)
    }

    /// If a mover's centre is inside a fixed, unturned box body, takes it out by the shortest way
    /// that ends neither in another solid nor under the map. Returns whether it moved.
    ///
    /// Mere overlap is left alone, and so is a rider, so it is safe to call on every tick.
    pub fn eject_from_solid(&mut self, id: MoverId) -> Result<bool, Error> {
        self.movers.eject(id, &self.world.solids())
    }

    /// Whether ticks part the walkers that overlap. They do unless this turns it off.
    pub fn set_separation(&mut self, separates: bool) {
        self.separates = separates;
    }
}
