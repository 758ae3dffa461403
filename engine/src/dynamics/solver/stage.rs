//! One kind of contact in the solver: its batches, and running through them.

use std::ops::Range;

use super::batch::Batch;
use super::kernel::{Goal, Pass};
use super::link::{Border, Link, Motions};
use super::lookahead;
use super::motion::{Stance, Velocity};
use super::order::Member;
use super::packing::{Packed, Sources};
use crate::contact::Manifolds;
use crate::dynamics::collide::Contact;
use crate::math::lanes::{Lanes, MAX_WIDTH};

pub struct Stage<L, const SIDES: usize> {
    batches: Vec<Batch<L, SIDES>>,
    /// One for each batch.
    watches: Vec<Watch<SIDES>>,
    packed: Packed<L, SIDES>,
    has_bounce: bool,
    is_large: bool,
}

/// What tells whether a batch needs another round. Few do, so this is kept apart from their bulk.
pub struct Watch<const SIDES: usize> {
    slots: [[u32; MAX_WIDTH]; SIDES],
    shared: [u32; SIDES],
    /// The place of its colour in a round.
    turn: u32,
    /// A bit for each lane whose last solve ran out of sweeps.
    unsettled: u32,
    /// Where its bulk lies.
    pub patches: Range<usize>,
    pub rows: Range<usize>,
}

impl<L, const SIDES: usize> Default for Stage<L, SIDES> {
    fn default() -> Self {
        Self {
            batches: Vec::new(),
            watches: Vec::new(),
            packed: Packed::default(),
            has_bounce: false,
            is_large: false,
        }
    }
}

impl<L: Lanes, const SIDES: usize> Stage<L, SIDES> {
    pub fn load(&mut self, members: &[Member], from: &Sources, stances: &[Stance]) {
        self.batches.clear();
        self.batches.reserve(4);
        self.watches.clear();
        self.watches.reserve(4);
        self.packed.clear();
        self.has_bounce = false;
        self.is_large = from.contacts.len() >= lookahead::MANY_CONTACTS;
        if members.is_empty() {
            return;
        }
        L::run(
            #[inline(always)]
            || {
                let mut rest = members;
                for alike in members.chunk_by(Member::can_share_a_batch) {
                    for members in alike.chunks(L::WIDTH) {
                        if self.looks_ahead() {
                            for lane in 0..members.len() {
                                let in_a_lane = |ahead| {
                                    Some(rest.chunks(L::WIDTH).nth(ahead)?.get(lane)?.contact)
                                };
                                lookahead::manifold(in_a_lane, from.contacts, from.manifolds);
                            }
                        }
                        rest = &rest[members.len()..];
                        self.add_batch(members, from, stances);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add_batch(&mut self, members: &[Member], from: &Sources, stances: &[Stance]) {
        let (place, still) = (self.batches.len(), from.movers.len() as u32 - 1);
        self.batches.push(Batch::empty(still));
        let batch = &mut self.batches[place];
        let rows = self.packed.pack(batch, members, from);
        let (Batch { slots, shared, .. }, turn, patches) =
            (&*batch, members[0].turn, batch.patches.clone());
        self.watches.push(Watch {
            slots: *slots,
            shared: *shared,
            turn,
            unsettled: 0,
            patches,
            rows,
        });
        self.has_bounce |= batch.has_bounce;
        self.packed.work_on(batch).track(stances, None);
    }

    /// Only pairs are ever many enough, and a lone body should not pay for asking.
    #[inline(always)]
    fn looks_ahead(&self) -> bool {
        SIDES == 2 && self.is_large
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub fn has_bounce(&self) -> bool {
        self.has_bounce
    }

    pub fn store(&mut self, contacts: &[Contact], manifolds: &mut Manifolds) {
        L::run(
            #[inline(always)]
            || {
                for place in 0..self.batches.len() {
                    if self.looks_ahead() {
                        for lane in 0..L::WIDTH {
                            let in_a_lane = |ahead: usize| {
                                Some(self.batches[place..].get(ahead)?.contacts[lane])
                            };
                            lookahead::manifold(in_a_lane, contacts, manifolds);
                        }
                    }
                    let work = self.packed.work_on(&mut self.batches[place]);
                    if work.batch.has_been_loaded {
                        work.unpack(contacts, manifolds);
                    }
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
        L::run(
            #[inline(always)]
            || {
                for batch in self.batches.iter_mut().filter(|batch| batch.has_bounce) {
                    let wide = batch.gather(velocities);
                    self.packed.work_on(batch).note_approach(&wide);
                }
            },
        );
    }

    pub fn warm_start(&mut self, motions: &mut Motions, link: &mut dyn Link) {
        self.each_in_turn(
            motions,
            link,
            self.looks_ahead(),
            #[inline(always)]
            |_, batch, packed, Motions { velocities, .. }| {
                if !batch.has_been_loaded {
                    return 0;
                }
                let mut work = packed.work_on(batch);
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
        let (is_first, is_large) = (motions.stirs.rounds_done() == 0, self.looks_ahead());
        let round = motions.stirs.rounds_done() as f32;
        self.each_in_turn(
            motions,
            link,
            is_large && is_first,
            #[inline(always)]
            |watch, batch, packed, Motions { velocities, stirs }| {
                let (turn, mut due) = (watch.turn, 0);
                #[cfg(test)]
                crate::testing::spend("visits a batch");
                if is_first {
                    watch.unsettled = 0;
                }
                // What does not bounce itself must still hold against what does.
                if !is_first || pass.goal == Goal::Bounce {
                    due = stirs.due_among(&watch.slots, L::WIDTH, turn) | watch.unsettled;
                }
                if !is_first {
                    if due == 0 {
                        return 0;
                    }
                    if is_large {
                        lookahead::batch(watch, batch, packed);
                    }
                }
                let mut work = packed.work_on(batch);
                let mut active = L::mask(due) & work.batch.rounds.above(L::splat(round));
                if is_first {
                    if pass.after.is_some() {
                        work.track(stances, pass.after);
                    }
                    active = active | work.set_targets(pass);
                }
                if !L::any(active) {
                    return 0;
                }
                let mut wide = work.batch.gather(velocities);
                let (change, unsettled) = work.solve(&mut wide, pass, active);
                watch.unsettled = unsettled;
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
        looks_ahead: bool,
        mut run: impl FnMut(
            &mut Watch<SIDES>,
            &mut Batch<L, SIDES>,
            &mut Packed<L, SIDES>,
            &mut Motions,
        ) -> u32,
    ) {
        L::run(
            #[inline(always)]
            || {
                let mut was_on_a_border = false;
                for place in 0..self.batches.len() {
                    if looks_ahead && let Some(next) = self.watches[place..].get(1) {
                        lookahead::batch(next, &self.batches[place..][1], &self.packed);
                    }
                    let (watch, batch) = (&mut self.watches[place], &mut self.batches[place]);
                    let Watch { turn, shared, .. } = *watch;
                    let is_on_a_border = cfg!(feature = "parallel") && shared != [0; SIDES];
                    if is_on_a_border {
                        for (slots, lanes) in watch.slots.iter().zip(shared) {
                            link.fetch(Border { turn, slots, lanes }, motions);
                        }
                    } else if was_on_a_border {
                        link.skip_to(turn + 1);
                    }
                    let changed = run(watch, batch, &mut self.packed, motions);
                    if is_on_a_border {
                        for (slots, lanes) in watch.slots.iter().zip(shared) {
                            link.post(Border { turn, slots, lanes: lanes & changed }, motions);
                        }
                    }
                    was_on_a_border = is_on_a_border;
                }
            },
        );
    }
}
