//! Movers: cheap boxes for crowds and projectiles, in the same world as the bodies.

mod crowd;
mod eject;
mod grid;
mod motion;
mod mover;
mod nearby;
mod saved;

use glam::{DVec3, Vec3};

pub(crate) use crowd::Member;
pub use mover::{Mover, MoverDef, MoverId, MoverKind};

use crate::dynamics::WorldSettings;
use crate::error::{Error, each_within};
use crate::limits::{MAX_HALF_SIZE, MAX_MOVERS};
use crate::slots::Slots;
use crate::solids::{Obstacle, Solids};
use crowd::Crowd;
use motion::Motion;
use nearby::{Nearby, Patch};

#[derive(Clone, Debug, Default)]
pub(crate) struct Movers {
    all: Slots<Mover>,
    scratch: Scratch,
}

/// Memory that a tick reuses. Nothing in it affects a later tick.
#[derive(Default)]
struct Scratch {
    obstacles: Vec<Obstacle>,
    /// By the index of a mover.
    patches: Vec<Patch>,
    crowd: Crowd,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Scratch").finish_non_exhaustive()
    }
}

fn stale(id: MoverId) -> Error {
    Error::StaleHandle { what: "mover", index: id.index() }
}

impl Movers {
    pub fn add(&mut self, def: &MoverDef) -> Result<MoverId, Error> {
        if self.all.len() >= MAX_MOVERS {
            return Err(Error::TooMany { what: "movers", limit: MAX_MOVERS });
        }
        Ok(MoverId(self.all.insert(Mover::new(def)?)))
    }

    pub fn remove(&mut self, id: MoverId) -> Result<(), Error> {
        self.all.remove(id.0).ok_or_else(|| stale(id))?;
        for (_, rider) in self.all.iter_mut() {
            rider.seat.take_if(|(carrier, _)| *carrier == id);
        }
        Ok(())
    }

    pub fn get(&self, id: MoverId) -> Result<&Mover, Error> {
        self.all.get(id.0).ok_or_else(|| stale(id))
    }

    pub fn get_mut(&mut self, id: MoverId) -> Result<&mut Mover, Error> {
        self.all.get_mut(id.0).ok_or_else(|| stale(id))
    }

    pub fn iter(&self) -> impl Iterator<Item = (MoverId, &Mover)> {
        self.all.iter().map(|(key, mover)| (MoverId(key), mover))
    }

    /// A mover's seat, its carrier's, and so on down to one that goes by itself.
    fn seats(&self, rider: &Mover) -> impl Iterator<Item = (MoverId, Vec3)> {
        let next = |&(carrier, _): &(MoverId, Vec3)| self.all.get(carrier.0)?.seat;
        // A game can make a ring by assigning one mover over another.
        std::iter::successors(rider.seat, next).take(self.all.len())
    }

    /// The mover that takes this one along: itself, unless it rides.
    pub fn leader(&self, id: MoverId, mover: &Mover) -> MoverId {
        self.seats(mover).last().map_or(id, |(leader, _)| leader)
    }

    pub fn attach(&mut self, rider: MoverId, carrier: MoverId, offset: Vec3) -> Result<(), Error> {
        each_within("a rider's offset", offset, 2.0 * MAX_HALF_SIZE)?;
        if rider == carrier || self.seats(self.get(carrier)?).any(|(below, _)| below == rider) {
            return Err(Error::RidesItself);
        }
        let rider = self.get_mut(rider)?;
        (rider.seat, rider.grounded, rider.struck) = (Some((carrier, offset)), false, None);
        Ok(())
    }

    pub fn detach(&mut self, rider: MoverId) -> Result<(), Error> {
        self.get_mut(rider)?.seat = None;
        Ok(())
    }

    pub fn eject(&mut self, id: MoverId, solids: &Solids<'_>) -> Result<bool, Error> {
        let mover = self.get_mut(id)?;
        Ok(mover.seat.is_none() && mover.eject(&mover.view(solids)))
    }

    /// Moves each as if it were alone.
    pub fn step(&mut self, solids: &Solids<'_>, settings: &WorldSettings) {
        let Scratch { obstacles: list, patches, .. } = &mut self.scratch;
        list.clear();
        patches.clear();
        for (index, mover) in self.all.iter_mut() {
            patches.resize_with(index as usize + 1, Patch::default);
            if mover.seat.is_none() {
                let (solids, patch) = (mover.view(solids), &mut patches[index as usize]);
                mover.step(settings, Nearby { solids, list, patch });
            }
        }
    }

    /// Parts the walkers, and `players` with them. It must follow [`step`](Self::step).
    pub fn separate(
        &mut self,
        solids: &Solids<'_>,
        players: &[Member],
        mut shove_player: impl FnMut(u32, DVec3) -> DVec3,
    ) {
        let Scratch { obstacles: list, patches, crowd } = &mut self.scratch;
        let walkers = self.all.iter().filter(|(_, mover)| mover.joins_the_crowd());
        crowd.members.clear();
        crowd.members.extend(
            walkers.map(|(key, it)| Member::new(it.shape(), it.push_mass, key.index, false)),
        );
        crowd.members.extend(players);
        crowd.separate(|member, shove| {
            if member.is_player {
                member.shape.centre = shove_player(member.index, shove);
                return;
            }
            let solids = self.all[member.index].view(solids);
            let nearby = Nearby { solids, list, patch: &mut patches[member.index as usize] };
            let mut motion = Motion { shape: member.shape, nearby };
            motion.glide(shove);
            (member.shape, member.clearing) = (motion.shape, motion.nearby.clearing(&motion.shape));
        });
        for member in crowd.members.iter().filter(|member| !member.is_player) {
            self.all[member.index].position = member.shape.centre.as_vec3();
        }
    }

    /// Puts each rider on its seat, whatever is there.
    pub fn pin_riders(&mut self) {
        for index in 0..self.scratch.patches.len() as u32 {
            let Some(rider) = self.all.get(self.all.key(index)) else { continue };
            let from_leader = |(_, sum), (carrier, offset)| (Some(carrier), sum + offset);
            let (leader, offset) = self.seats(rider).fold((None, Vec3::ZERO), from_leader);
            if let Some(leader) = leader.and_then(|leader: MoverId| self.all.get(leader.0)) {
                let (position, velocity) = (leader.position + offset, leader.velocity);
                let rider = &mut self.all[index];
                (rider.came_from, rider.position) = (rider.position, position);
                rider.velocity = velocity;
            }
        }
    }
}
