//! Looking round each body that is awake, for those that its path passes near.

use super::{Home, Pair, Pairs, Start, can_meet, in_order};
use crate::collision::{Builder, Contact, Manifolds, MotionBound, Partner};
use crate::math::min;
use crate::threads::{Run, at_least, count_shares, share_out};
use crate::world::Bodies;
use crate::world::contacts::{Contacts, rank};
use crate::world::motion::{generous, relative_motion};

/// A dynamic body that has found itself deep in so many others that were just put there looks for no
/// more of those. They part over more ticks.
const MOST_OVERLAPS: u32 = 6;

/// One thread's memory.
#[derive(Default)]
#[repr(align(128))]
pub struct Seeker {
    /// Those that it has found in this tick.
    pub manifolds: Manifolds,
    builder: Builder,
    nearby: Vec<u32>,
    pairs: Vec<Pair>,
    /// The slots of the bodies that are deep in another, and of those that stopped looking.
    crushed: Vec<usize>,
    swamped: Vec<usize>,
    cursor: usize,
    number: u32,
}

impl Pairs {
    /// Looks round each body that has not been. The list of those grows as pairs wake more.
    pub(super) fn search(&mut self, bodies: &mut Bodies, contacts: &Contacts) {
        self.admit_woken(bodies);
        while self.searched < bodies.awake.len() {
            let (slots, before) = (self.searched..bodies.awake.len(), self.list.len());
            self.searched = slots.end;
            self.owners.clear();
            let owners = slots.clone().filter(|&slot| !self.starts[slot].is_surplus);
            self.owners.extend(owners.map(|slot| bodies.awake[slot]));
            bodies.broad.list_neighbours(&self.owners);
            self.search_slots(slots, bodies, contacts);
            for pair in self.list[before..].iter().filter(|pair| pair.is_linked) {
                pair.indices.into_iter().for_each(|index| self.wake(bodies, index));
            }
            self.admit_woken(bodies);
        }
        if !self.list.is_sorted_by(|a, b| rank(a.indices) < rank(b.indices)) {
            self.list.sort_unstable_by_key(|pair| {
                (rank(pair.indices), !pair.is_linked, !pair.contact.is_near())
            });
            self.list.dedup_by_key(|pair| rank(pair.indices));
        }
    }

    fn search_slots(
        &mut self,
        slots: std::ops::Range<usize>,
        bodies: &Bodies,
        contacts: &Contacts,
    ) {
        let mut all = std::mem::take(&mut self.seekers);
        let seekers = at_least(&mut all, count_shares(|| slots.len()));
        // The first share goes on from the list itself, which spares a copy.
        std::mem::swap(&mut self.list, &mut seekers[0].pairs);
        share_out(&mut vec![(); slots.len()], seekers, |Run { first, number, items, share }| {
            let mut nearby = std::mem::take(&mut share.nearby);
            share.number = number as u32;
            for slot in slots.clone().skip(first).take(items.len()) {
                let (index, start) = (bodies.awake[slot], &self.starts[slot]);
                let others = if start.is_surplus {
                    self.swamps.list_partners(index, &start.moving, &mut nearby);
                    &nearby
                } else {
                    bodies.list_round(index, &self.to_search(self.envelopes[slot]), &mut nearby)
                };
                self.search_round(slot, others, (bodies, contacts), share);
            }
            share.nearby = nearby;
        });
        std::mem::swap(&mut self.list, &mut seekers[0].pairs);
        for Seeker { pairs, crushed, swamped, .. } in seekers {
            self.list.append(pairs);
            crushed.drain(..).for_each(|slot| self.starts[slot].is_in_a_crush = true);
            swamped.drain(..).for_each(|slot| self.starts[slot].is_swamped = true);
        }
        self.seekers = all;
    }

    /// With each body that is not awake, or is later in the list of those that are.
    fn search_round(
        &self,
        slot: usize,
        nearby: &[u32],
        (bodies, contacts): (&Bodies, &Contacts),
        seeker: &mut Seeker,
    ) {
        let (own, envelope, mut overlaps) = (&self.starts[slot], self.envelopes[slot], 0);
        let index = own.id.index();
        let is_new = |other: u32| bodies.at(other).is_placed && bodies.at(other).is_dynamic();
        for &other in nearby {
            let theirs = self.slot_of(other);
            let is_left_to_them = |theirs: usize| {
                theirs == slot || (theirs < slot && !own.is_surplus && !self.is_surplus(theirs))
            };
            let are_plain = || theirs.is_some_and(|it| own.is_plain && self.starts[it].is_plain);
            if theirs
                .is_some_and(|it| is_left_to_them(it) || !self.envelopes[it].overlaps(&envelope))
                || (theirs.is_none() && !bodies.can_be_paired(other))
                || !(are_plain() || can_meet(bodies, [index, other]))
                || (overlaps >= MOST_OVERLAPS && is_new(other))
            {
                continue;
            }
            let resting;
            let partner = match theirs {
                Some(theirs) => &self.starts[theirs],
                None => {
                    resting = self.begin(bodies, other);
                    &resting
                }
            };
            if theirs.is_none() && !partner.path.bounds(partner.bounds).overlaps(&envelope) {
                continue;
            }
            let gap = seeker.add_pair([own, partner], bodies, contacts);
            if f64::from(gap) < -0.5 * min(own.moving.inner_radius, partner.moving.inner_radius) {
                overlaps += u32::from(own.moving.rigid.is_dynamic() && is_new(other));
                seeker.crushed.extend(theirs.into_iter().chain([slot]));
            }
        }
        if own.is_surplus || overlaps >= MOST_OVERLAPS {
            seeker.swamped.push(slot);
        }
    }
}

impl Seeker {
    /// Returns the gap between them, or no more than that if it is wide.
    #[inline]
    fn add_pair(&mut self, [own, other]: [&Start; 2], bodies: &Bodies, contacts: &Contacts) -> f32 {
        let kept = contacts.recall([own.id, other.id], &mut self.cursor);
        let first = match kept {
            Some(kept) => kept.between[0].index(),
            None => in_order([own, other].map(|it| (it.id.index(), &it.moving)))[0],
        };
        let [a, b] = if first == own.id.index() { [own, other] } else { [other, own] };
        // It is large, so it is filled in where it lies.
        let place = self.pairs.len();
        self.pairs.extend(std::iter::once_with(|| Pair::apart([a, b])));
        let pair = &mut self.pairs[place];
        let motion = relative_motion([a.path, b.path], &b.moving.rigid.frame);
        let (travel, reach) = (motion.travel.length(), a.moving.reach);
        let near = reach + b.moving.reach + motion.slack + travel;
        if a.moving.centre().distance_squared(b.moving.centre()) > near * near {
            return f32::MAX;
        }
        pair.is_close = true;
        let (pose, margin) = (a.moving.seen_from(&b.moving), a.moving.margin + b.moving.margin);
        let (contact, mut manifolds) = (&mut pair.contact, &self.manifolds);
        if let Some(kept) = kept {
            (*contact, pair.home) = (kept.contact.clone(), Home::Kept(kept.store));
            manifolds = contacts.stores.at(kept.store);
            // It was near enough to be kept as the last tick ended. If a body has since been
            // placed, its island tracks it again.
            contact.follow(&pose, reach, motion.slack);
        }
        let holds = match contact.is_near() {
            true => contact.allows(MotionBound { slack: motion.slack - margin, ..motion }),
            false => contact.allows_any(motion.slack + travel) || contact.allows(motion),
        };
        if holds {
            contact.measure(manifolds);
        } else {
            if let Some(kept) = kept.filter(|it| it.contact.is_loaded) {
                contact.move_to(contacts.stores.at(kept.store), &mut self.manifolds);
            }
            let [first, second] = pair.indices.map(|index| bodies.at(index));
            let (between, bound) = ((first, Partner::Body(second)), generous(motion, margin));
            let new =
                Contact::find(between, &pose, bound, (&mut self.builder, &mut self.manifolds));
            contact.renew(new, reach, &mut self.manifolds);
            pair.home = Home::Found(self.number);
        }
        pair.is_linked = contact.is_near_within(motion);
        contact.gap()
    }
}
