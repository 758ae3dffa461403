//! Where crews post the bodies that they share, and say how far they have got.
//!
//! Time is counted in turns from the start of the tick. A crew touches a post at some time only once
//! every crew has finished all that comes before, and no two contacts of one turn share a body. So
//! the clocks order every use of a post, whose own words need no ordering.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{RwLock, TryLockError};

use super::super::link::{Border, Link, Motions};
use super::super::motion::Velocity;
use super::slabs::{Holding, Slabs};
use super::{MOST_CREWS, each_crew};
use crate::contact::Manifolds;
use crate::math::lanes::each_lane;

/// Waits are mostly far shorter than this many tries. In a longer one, the other may need the core.
const SPINS: u32 = 2_000;

pub fn try_until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let mut spins = 0..SPINS;
    loop {
        match (attempt(), spins.next()) {
            (Some(result), _) => return result,
            (None, Some(_)) => std::hint::spin_loop(),
            (None, None) => std::thread::yield_now(),
        }
    }
}

#[derive(Default)]
pub struct Board {
    /// A bit for each.
    crews: u32,
    turns_in_a_round: u64,
    /// For each crew, the time before which it has nothing left to fetch or post.
    clocks: [Clock; MOST_CREWS],
    /// The end of the latest round after which some crew wants more.
    wanted: Clock,
    /// By slot.
    posts: Vec<Post>,
}

#[derive(Default)]
#[repr(align(128))]
struct Clock(AtomicU64);

#[derive(Default)]
#[repr(align(64))]
struct Post {
    time: AtomicU64,
    mark: AtomicU64,
    /// For each axis, the bits of a velocity and of a spin.
    motion: [AtomicU64; 3],
}

impl Board {
    pub fn clear(&mut self, crews: u32, turns_in_a_round: u32, slabs: &Slabs) {
        (self.crews, self.turns_in_a_round) = (crews, turns_in_a_round.into());
        (self.clocks, self.wanted) = Default::default();
        self.posts.resize_with(slabs.are_shared().len(), Post::default);
        for (post, _) in self.posts.iter_mut().zip(slabs.are_shared()).filter(|(_, is)| **is) {
            *post = Post::default();
        }
    }

    pub fn attend(&self, crew: usize) -> Presence<'_> {
        Presence { board: self, crew, told: 0, slowest: 0 }
    }
}

/// A crew's hold on its clock. Once that is dropped, even by a panic, nobody waits for it.
pub struct Presence<'a> {
    board: &'a Board,
    crew: usize,
    /// What its own clock shows, and what the slowest of the others did when it last looked.
    told: u64,
    slowest: u64,
}

impl Drop for Presence<'_> {
    fn drop(&mut self) {
        self.tell(u64::MAX);
    }
}

impl Presence<'_> {
    fn tell(&mut self, time: u64) {
        if time > self.told {
            self.told = time;
            self.board.clocks[self.crew].0.store(time, Release);
        }
    }

    fn have_all_reached(&mut self, time: u64) -> bool {
        if self.slowest < time {
            let others = each_crew(self.board.crews & !(1 << self.crew));
            let clocks = others.map(|crew| self.board.clocks[crew].0.load(Acquire));
            self.slowest = clocks.fold(u64::MAX, u64::min);
        }
        self.slowest >= time
    }

    fn meet_at(&mut self, time: u64) {
        self.tell(time);
        try_until(|| self.have_all_reached(time).then_some(()));
    }
}

/// One crew's link to the others.
pub struct Line<'a, 'b> {
    presence: Presence<'a>,
    holding: &'a Holding,
    manifolds: &'a RwLock<&'b mut Manifolds>,
    round_start: u64,
    /// Between passes each crew moves its own copies, so posts from before this are out of date.
    pass_start: u64,
}

impl<'a, 'b> Line<'a, 'b> {
    pub fn new(
        presence: Presence<'a>,
        holding: &'a Holding,
        manifolds: &'a RwLock<&'b mut Manifolds>,
    ) -> Self {
        Self { presence, holding, manifolds, round_start: 1, pass_start: 1 }
    }

    fn post_for(&self, slot: usize) -> &Post {
        &self.presence.board.posts[self.holding.slots[slot] as usize]
    }

    fn take(&self, slot: usize, motions: &mut Motions) {
        let post = self.post_for(slot);
        if post.time.load(Relaxed) >= self.pass_start {
            let [x, y, z] = [0, 1, 2].map(|axis| post.motion[axis].load(Relaxed));
            let half = |shift: u32| [x, y, z, 0].map(|word| f32::from_bits((word >> shift) as u32));
            motions.velocities[slot] = Velocity([half(0), half(32)]);
            motions.stirs.marks[slot] = post.mark.load(Relaxed);
        }
    }
}

impl Link for Line<'_, '_> {
    fn write(&mut self, change: &mut dyn FnMut(&mut Manifolds)) {
        try_until(|| match self.manifolds.try_write() {
            Ok(mut manifolds) => {
                change(&mut manifolds);
                Some(())
            }
            Err(TryLockError::Poisoned(_)) => Some(()),
            Err(TryLockError::WouldBlock) => None,
        });
    }

    fn fetch(&mut self, Border { turn, slots, lanes }: Border, motions: &mut Motions) {
        self.presence.meet_at(self.round_start + u64::from(turn));
        each_lane(lanes).for_each(|lane| self.take(slots[lane] as usize, motions));
    }

    fn post(&mut self, Border { turn, slots, lanes }: Border, motions: &Motions) {
        for slot in each_lane(lanes).map(|lane| slots[lane] as usize) {
            let (post, Velocity([linear, angular])) =
                (self.post_for(slot), motions.velocities[slot]);
            for (axis, word) in post.motion.iter().enumerate() {
                let [low, high] = [linear[axis], angular[axis]].map(f32::to_bits).map(u64::from);
                word.store(high << 32 | low, Relaxed);
            }
            post.mark.store(motions.stirs.marks[slot], Relaxed);
            post.time.store(self.round_start + u64::from(turn), Relaxed);
        }
    }

    fn skip_to(&mut self, turn: u32) {
        self.presence.tell(self.round_start + u64::from(turn));
    }

    fn end_round(&mut self, wants_more: bool) -> bool {
        let board = self.presence.board;
        // One more, or skipping past the last turn would say that it had already had its say.
        self.round_start += board.turns_in_a_round + 1;
        if wants_more {
            board.wanted.0.fetch_max(self.round_start, Relaxed);
        }
        self.presence.tell(self.round_start);
        wants_more
            || try_until(|| {
                // In this order, since a crew asks before it tells its time.
                let is_over = self.presence.have_all_reached(self.round_start);
                let is_wanted = board.wanted.0.load(Relaxed) >= self.round_start;
                (is_over || is_wanted).then_some(is_wanted)
            })
    }

    fn end_pass(&mut self, motions: &mut Motions) {
        self.holding.shared.iter().for_each(|&slot| self.take(slot, motions));
        // Nobody may post, or ask for a round, until all have seen that this pass is over.
        self.round_start += 1;
        self.pass_start = self.round_start;
        self.presence.meet_at(self.round_start);
    }
}

#[cfg(test)]
mod tests;
