//! Solving one tick on several threads, with the bits of one.
//!
//! Each thread's crew takes a slab of the world, and has its own copy of every body that its
//! contacts touch. Crews keep in step only over the bodies that they share, so each body still
//! meets its contacts in order of turn, and that order is all that the bits depend on.

mod board;
mod roll;
mod slabs;

use std::sync::{OnceLock, RwLock};

use super::colouring::Colouring;
use super::crew::{Crew, Task};
use super::motion::{Mover, Velocity};
use crate::contact::Manifolds;
use crate::math::lanes::Lanes;
use board::{Board, Line, try_until};
use roll::Roll;
use slabs::{Holding, Slabs};

/// Contacts. A crew with fewer would mostly be waiting for the others.
const LEAST_SHARE: usize = 400;
/// More slabs than this would be mostly border.
const MOST_CREWS: usize = 16;

/// The crews whose bits are set.
fn each_crew(bits: u32) -> impl Iterator<Item = usize> {
    (0..MOST_CREWS).filter(move |crew| bits >> crew & 1 == 1)
}

/// How many crews to ask for, and how many times to look for those that have not come.
#[derive(Clone, Copy)]
pub struct Call {
    crews: usize,
    patience: u64,
}

impl Call {
    /// `None` if the task is best done alone.
    pub fn worth_making(task: &Task) -> Option<Self> {
        let shares = task.stages.iter().map(|contacts| contacts.len()).sum::<usize>() / LEAST_SHARE;
        let crews =
            (shares > 1).then(|| shares.min(MOST_CREWS).min(rayon::current_num_threads()))?;
        (crews > 1).then_some(Self { crews, patience: roll::PATIENCE })
    }
}

pub struct Team<L: Lanes> {
    /// Tests put their own here, to be sure of their crews.
    pub call_for: fn(&Task) -> Option<Call>,
    hands: Vec<Hand<L>>,
    slabs: Slabs,
    board: Board,
}

/// Aligned so that no two threads write to one line of the cache.
#[repr(align(128))]
struct Hand<L: Lanes> {
    number: usize,
    crew: Crew<L>,
    holding: Holding,
}

/// What the first crew works out while the others are on their way.
struct Plan<'a> {
    colouring: &'a Colouring,
    slabs: &'a Slabs,
    board: &'a Board,
}

impl<L: Lanes> Default for Team<L> {
    fn default() -> Self {
        let (hands, slabs, board) = Default::default();
        Self { call_for: Call::worth_making, hands, slabs, board }
    }
}

impl<L: Lanes> Team<L> {
    pub fn solve(
        &mut self,
        call: Call,
        task: &Task,
        colouring: &mut Colouring,
        manifolds: &mut Manifolds,
    ) {
        let (Call { crews: wanted, patience }, Self { hands, slabs, board, .. }) = (call, self);
        for number in hands.len()..wanted {
            hands.push(Hand { number, crew: Crew::default(), holding: Holding::default() });
        }
        let (first, others) = hands[..wanted].split_at_mut(1);
        let (roll, plan, manifolds) = (&Roll::default(), &OnceLock::new(), &RwLock::new(manifolds));
        let lead = move || {
            // Moved, so that the plan can outlive this closure. If it panics, nobody waits for one.
            let (colouring, slabs, board, _release) = (colouring, slabs, board, Release(plan));
            colouring.colour(task);
            let crews = roll.close(wanted, patience);
            slabs.cut(task, task.islands.are_dynamic(), crews);
            board.clear(crews, colouring.turns_in_a_round, slabs);
            if let Some(plan) = plan.get_or_init(|| Some(Plan { colouring, slabs, board })) {
                first[0].work(task, plan, manifolds);
            }
        };
        let help = |hand: &mut Hand<L>| {
            if roll.sign_on(hand.number)
                && let Some(plan) = try_until(|| plan.get())
            {
                hand.work(task, plan, manifolds);
            }
        };
        rayon::join(lead, || offer_each(others, &help));
    }

    /// Where the body in a slot has got to.
    pub fn outcome(&self, slot: usize) -> (&Mover, Velocity) {
        let hand = &self.hands[self.slabs.owner(slot)];
        hand.crew.outcome(hand.holding.own_slot(slot))
    }
}

struct Release<'a, T>(&'a OnceLock<Option<T>>);

impl<T> Drop for Release<'_, T> {
    fn drop(&mut self) {
        self.0.get_or_init(|| None);
    }
}

/// Each on a thread of its own, if there are enough. Unlike a spawn, a join allocates nothing.
fn offer_each<T: Send>(items: &mut [T], run: &(impl Fn(&mut T) + Sync)) {
    if let [item] = items {
        return run(item);
    }
    let (low, high) = items.split_at_mut(items.len() / 2);
    rayon::join(|| offer_each(low, run), || offer_each(high, run));
}

impl<L: Lanes> Hand<L> {
    fn work(&mut self, task: &Task, plan: &Plan, manifolds: &RwLock<&mut Manifolds>) {
        let Self { number, crew, holding } = self;
        let presence = plan.board.attend(*number);
        holding.take(plan.slabs, *number);
        crew.load_bodies(task, holding.slots.iter().map(|&slot| slot as usize));
        // It is poisoned only if another crew has panicked, which the join passes on.
        let Ok(found) = manifolds.read() else { return };
        let seats = |contact: &_| holding.seats(plan.slabs, *number, contact);
        crew.load_contacts(task, plan.colouring, &found, seats);
        drop(found);
        crew.solve(task, &mut Line::new(presence, holding, manifolds));
    }
}

#[cfg(test)]
mod tests;
