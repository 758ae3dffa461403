//! One kind of contact in the solver: its batches, and running through them.

use super::batch::Batch;
use super::kernel::{Goal, Pass, Work};
use super::link::{Border, Link, Motions};
use super::motion::{Stance, Velocity};
use super::order::Member;
use super::packing::{Packed, Sources};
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
    pub fn load(&mut self, members: &[Member], from: &Sources, stances: &[Stance]) {
        self.batches.clear();
        self.batches.reserve(4);
        self.packed.clear();
        self.has_bounce = false;
        if members.is_empty() {
            return;
        }
        L::run(
            #[inline(always)]
            || {
                for alike in members.chunk_by(Member::can_share_a_batch) {
                    for members in alike.chunks(L::WIDTH) {
                        let (place, still) = (self.batches.len(), from.movers.len() as u32 - 1);
                        self.batches.push(Batch::empty(still, members[0].turn));
                        let batch = &mut self.batches[place];
                        self.packed.pack(batch, members, from);
                        self.has_bounce |= batch.has_bounce;
                        self.packed.work_on(batch).track(stances, None);
                    }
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

    pub fn warm_start(&mut self, motions: &mut Motions, link: &mut dyn Link) {
        self.each_in_turn(
            motions,
            link,
            #[inline(always)]
            |work, Motions { velocities, .. }| {
                if !work.batch.has_been_loaded {
                    return 0;
                }
                let mut wide = work.batch.gather(velocities);
                work.warm_start(&mut wide);
                work.batch.scatter(&wide, velocities);
                u32::MAX
            },
        );
    }

    /// Round 0 solves every contact. A later one solves those left unsettled, or jolted since.
    pub fn solve(
        &mut self,
        motions: &mut Motions,
        stances: &[Stance],
        pass: &Pass,
        link: &mut dyn Link,
    ) {
        let round = motions.stirs.rounds_done() as f32;
        self.each_in_turn(
            motions,
            link,
            #[inline(always)]
            |work, Motions { velocities, stirs }| {
                let (mut active, turn) = (L::mask(0), work.batch.turn);
                #[cfg(test)]
                crate::testing::spend("visits a batch");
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
                    return 0;
                }
                let mut wide = work.batch.gather(velocities);
                let change = work.solve(&mut wide, pass, active);
                let batch = &*work.batch;
                if !batch.has_been_loaded {
                    return 0;
                }
                batch.scatter(&wide, velocities);
                let jolted = L::bits(change.above(batch.stirred));
                for (slots, movable) in batch.slots.iter().zip(batch.movable) {
                    stirs.mark(slots, jolted & movable, turn);
                }
                if jolted & L::bits(batch.rounds.above(L::splat(round + 1.0))) != 0 {
                    stirs.ask_for_a_round();
                }
                L::bits(active)
            },
        );
    }

    /// For work that changes `motions`. It returns the lanes for which it may have.
    #[inline(always)]
    fn each_in_turn(
        &mut self,
        motions: &mut Motions,
        link: &mut dyn Link,
        mut run: impl FnMut(&mut Work<'_, L, SIDES>, &mut Motions) -> u32,
    ) {
        let mut was_on_a_border = false;
        self.each(
            #[inline(always)]
            |mut work| {
                let Batch { turn, shared, .. } = *work.batch;
                let is_on_a_border = cfg!(feature = "parallel") && shared != [0; SIDES];
                if is_on_a_border {
                    for (slots, lanes) in work.batch.slots.iter().zip(shared) {
                        link.fetch(Border { turn, slots, lanes }, motions);
                    }
                } else if was_on_a_border {
                    link.skip_to(turn + 1);
                }
                let changed = run(&mut work, motions);
                if is_on_a_border {
                    for (slots, lanes) in work.batch.slots.iter().zip(shared) {
                        link.post(Border { turn, slots, lanes: lanes & changed }, motions);
                    }
                }
                was_on_a_border = is_on_a_border;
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
