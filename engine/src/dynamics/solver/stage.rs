//! One kind of contact in the solver: its batches, and running through them.

use super::batch::Batch;
use super::colouring::Colouring;
use super::kernel::{Goal, Pass, Work};
use super::motion::{Stance, Velocity};
use super::packing::{Packed, Sources};
use super::stirs::Stirs;
use crate::contact::Manifolds;
use crate::dynamics::collide::Contact;
use crate::math::lanes::Lanes;

pub struct Stage<L, const SIDES: usize> {
    batches: Vec<Batch<L, SIDES>>,
    packed: Packed<L, SIDES>,
    has_bounce: bool,
}

impl<L, const SIDES: usize> Default for Stage<L, SIDES> {
    fn default() -> Self {
        Self { batches: Vec::new(), packed: Packed::default(), has_bounce: false }
    }
}

impl<L: Lanes, const SIDES: usize> Stage<L, SIDES> {
    /// Its colours take the `turns` of a round that come next, and are added to that count.
    pub fn load(
        &mut self,
        from: &Sources,
        stances: &[Stance],
        colouring: &mut Colouring,
        turns: &mut u32,
    ) {
        self.batches.clear();
        self.packed.clear();
        self.has_bounce = false;
        if from.contacts.is_empty() {
            return;
        }
        let order = colouring.sort(from.contacts, from.manifolds, from.movers);
        L::run(
            #[inline(always)]
            || {
                for colour in order.chunk_by(|a, b| a.colour == b.colour) {
                    for members in colour.chunks(L::WIDTH) {
                        let place = self.batches.len();
                        self.batches.push(Batch::empty(from.movers.len() as u32 - 1, *turns));
                        let batch = &mut self.batches[place];
                        self.packed.pack(batch, members, from);
                        self.has_bounce |= batch.has_bounce;
                        self.packed.work_on(batch).track(stances, None);
                    }
                    *turns += 1;
                }
            },
        );
    }

    pub fn has_bounce(&self) -> bool {
        self.has_bounce
    }

    pub fn store(&mut self, contacts: &[Contact], manifolds: &mut Manifolds) {
        self.each(
            #[inline(always)]
            |work| {
                if work.batch.has_been_loaded {
                    work.unpack(contacts, manifolds);
                }
            },
        );
    }

    pub fn tally(&mut self, contacts: &[Contact], manifolds: &mut Manifolds) {
        for batch in &mut self.batches {
            self.packed.work_on(batch).tally(contacts, manifolds);
        }
    }

    /// Notes how fast bouncy contacts close, before any impulse is given.
    pub fn note_approach(&mut self, velocities: &[Velocity]) {
        if !self.has_bounce {
            return;
        }
        self.each(
            #[inline(always)]
            |mut work| {
                if work.batch.has_bounce {
                    work.note_approach(&work.batch.gather(velocities));
                }
            },
        );
    }

    pub fn warm_start(&mut self, velocities: &mut [Velocity]) {
        self.each(
            #[inline(always)]
            |mut work| {
                if work.batch.has_been_loaded {
                    let mut wide = work.batch.gather(velocities);
                    work.warm_start(&mut wide);
                    work.batch.scatter(&wide, velocities);
                }
            },
        );
    }

    /// Round 0 solves every contact. A later one solves those whose bodies `stirs` has marked since.
    pub fn solve(
        &mut self,
        velocities: &mut [Velocity],
        stances: &[Stance],
        pass: &Pass,
        stirs: &mut Stirs,
    ) {
        let round = stirs.rounds_done() as f32;
        self.each(
            #[inline(always)]
            |mut work| {
                let (mut active, turn) = (L::mask(0), work.batch.turn);
                if stirs.rounds_done() == 0 {
                    if pass.after.is_some() {
                        work.track(stances, pass.after);
                    }
                    work.batch.unsettled = 0;
                    active = work.set_targets(pass);
                }
                // What does not bounce itself must still hold against what does.
                if stirs.rounds_done() > 0 || pass.goal == Goal::Bounce {
                    let Batch { slots, rounds, unsettled, .. } = &*work.batch;
                    let due = stirs.due_among(slots, L::WIDTH, turn) | unsettled;
                    active = active | (L::mask(due) & rounds.above(L::splat(round)));
                }
                if !L::any(active) {
                    return;
                }
                let mut wide = work.batch.gather(velocities);
                let change = work.solve(&mut wide, pass, active);
                let batch = work.batch;
                if !batch.has_been_loaded {
                    return;
                }
                batch.scatter(&wide, velocities);
                let jolted = L::bits(change.above(batch.stirred));
                for (slots, movable) in batch.slots.iter().zip(batch.movable) {
                    stirs.mark(slots, jolted & movable, turn);
                }
                if jolted & L::bits(batch.rounds.above(L::splat(round + 1.0))) != 0 {
                    stirs.ask_for_a_round();
                }
            },
        );
    }

    #[inline(always)]
    fn each(&mut self, mut run: impl FnMut(Work<'_, L, SIDES>)) {
        if self.batches.is_empty() {
            return;
        }
        L::run(
            #[inline(always)]
            || {
                for batch in &mut self.batches {
                    run(self.packed.work_on(batch));
                }
            },
        );
    }
}
