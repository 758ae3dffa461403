//! The pairs of bodies that may meet in a tick, and waking the sleepers among them.

mod pushes;
mod strays;
mod swamps;

use glam::DVec3;

pub use pushes::Pusher;

use super::Bodies;
use super::contacts::{Contacts, rank};
use super::motion::{Moving, Path, generous, relative_motion};
use crate::body::Body;
use crate::collision::{Builder, Contact, MotionBound, Partner};
use crate::math::{Aabb, min};
use crate::tolerance::MARGIN;
use swamps::Swamps;

/// A dynamic body that has found itself deep in so many others that were just put there looks for no
/// more of those. They part over more ticks.
const MOST_OVERLAPS: u32 = 6;

/// Two bodies whose paths pass near each other.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The smaller body first.
    pub indices: [u32; 2],
    pub is_dynamic: [bool; 2],
    /// As the tick begins.
    pub contact: Contact,
    /// Whether they must be stepped together.
    pub is_linked: bool,
}

/// A body that is awake, as the tick begins.
#[derive(Clone, Copy)]
pub struct Start {
    pub moving: Moving,
    pub bounds: Aabb,
    /// What it is set to do, until it is known what it did.
    pub path: Path,
    /// Whether it stopped looking for others.
    pub is_swamped: bool,
    /// Whether it is deep in any other.
    pub is_in_a_crush: bool,
    /// Whether it never began, since its swamp gives it partners.
    is_surplus: bool,
}

#[derive(Default)]
pub struct Pairs {
    gravity: DVec3,
    /// No sleeper would fall faster.
    strongest_pull: f64,
    dt: f64,
    /// By slot: each body, and the box in which its neighbours have been looked for.
    pub starts: Vec<Start>,
    envelopes: Vec<Aabb>,
    /// How many of those have been looked round.
    searched: usize,
    /// In order of [`rank`].
    pub list: Vec<Pair>,
    /// The bodies that stand in for [`Pusher`]s, each with its force and that pusher's place in its
    /// list, and the slot of each body that one may touch.
    pub pushers: Vec<(Body, f32, usize)>,
    pub pushes: Vec<(usize, usize)>,
    /// Each joint of a dynamic body that is awake, with the slots of those of its bodies that are
    /// dynamic. One alone is there twice.
    pub joints: Vec<(u32, [usize; 2])>,
    /// By index: the slot that a body last had, which is still its own if `indices` agrees.
    slots: Vec<u32>,
    indices: Vec<u32>,
    swamps: Swamps,
    /// The slot and the pusher of each of the `pushes`, in order.
    known: Vec<(usize, usize)>,
    seekers: Vec<u32>,
    nearby: Vec<u32>,
    builder: Builder,
}

impl Pairs {
    pub fn find(
        &mut self,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        pushers: &[Pusher],
        (gravity, dt): (DVec3, f64),
    ) {
        (self.gravity, self.dt, self.searched) = (gravity, dt, 0);
        self.strongest_pull = gravity.length() * f64::from(bodies.strongest_gravity);
        self.starts.clear();
        self.indices.clear();
        self.slots.resize(bodies.all.places(), 0);
        self.envelopes.clear();
        self.list.clear();
        self.pushers.clear();
        self.pushes.clear();
        self.joints.clear();
        bodies.renumber_awake();
        self.admit_woken(bodies);
        self.find_swamps(bodies);
        self.find_pushes(bodies, pushers);
        self.search(bodies, contacts);
        self.find_stops(bodies, pushers);
    }

    /// Only a body that was put where it is can be in one.
    fn find_swamps(&mut self, bodies: &Bodies) {
        let all =
            bodies.awake.iter().zip(&self.starts).map(|(&index, start)| (index, &start.moving));
        self.swamps.fill(all.filter(|it| bodies.at(it.0).is_placed && it.1.rigid.is_dynamic()));
        for slot in self.swamps.surplus().filter_map(|index| bodies.slot_of(index)) {
            self.starts[slot].is_surplus = true;
        }
    }

    /// Of a body that may be asleep, or a kinematic one that stands still.
    pub fn start_of(&self, bodies: &Bodies, index: u32) -> Start {
        match bodies.slot_of(index).and_then(|slot| self.starts.get(slot)) {
            Some(&start) => start,
            None => self.begin(bodies.at(index)),
        }
    }

    /// Of a body that has been admitted. Most neighbours are passed over, and this spares reading them.
    #[inline]
    pub fn slot_of(&self, index: u32) -> Option<usize> {
        let slot = *self.slots.get(index as usize)? as usize;
        (self.indices.get(slot) == Some(&index)).then_some(slot)
    }

    fn begin(&self, body: &Body) -> Start {
        let moving = Moving::new(body, self.gravity);
        let bounds = body.colliders.bounds(&moving.rigid.frame);
        Start {
            moving,
            bounds,
            path: moving.path(self.dt),
            is_swamped: false,
            is_in_a_crush: false,
            is_surplus: false,
        }
    }

    /// A sleeper's leaf need hold no more than its shape, so a search covers its margin as well.
    fn to_search(&self, envelope: Aabb) -> Aabb {
        envelope.grown((2.0 * MARGIN.1[1] + self.strongest_pull * self.dt * self.dt) as f32)
    }

    fn admit_woken(&mut self, bodies: &mut Bodies) {
        while self.starts.len() < bodies.awake.len() {
            let slot = self.starts.len();
            self.follow_joints(bodies, slot);
            let start = self.begin(bodies.at(bodies.awake[slot]));
            self.starts.push(start);
            self.indices.push(bodies.awake[slot]);
            self.slots[bodies.awake[slot] as usize] = slot as u32;
            self.envelopes.push(start.path.bounds(start.bounds));
            bodies.broad.cover(
                bodies.awake[slot],
                self.to_search(self.envelopes[slot]),
                start.path.travel.as_vec3(),
            );
        }
    }

    /// Wakes whatever the body in a slot is joined to, and lists the joints that no earlier slot has.
    #[inline]
    fn follow_joints(&mut self, bodies: &mut Bodies, slot: usize) {
        let index = bodies.awake[slot];
        for place in 0..bodies.at(index).ties.len() {
            let tie = bodies.at(index).ties[place];
            tie.other.into_iter().for_each(|other| bodies.wake(other));
            let dynamic = tie.other.filter(|&other| bodies.at(other).is_dynamic());
            let other = dynamic.and_then(|other| bodies.slot_of(other)).unwrap_or(slot);
            if other >= slot && bodies.at(index).is_dynamic() {
                self.joints.push((tie.joint, [slot, other]));
            }
        }
    }

    fn envelope_of(&self, bodies: &Bodies, index: u32) -> Aabb {
        bodies.slot_of(index).and_then(|slot| self.envelopes.get(slot).copied()).unwrap_or_else(
            || {
                let start = self.begin(bodies.at(index));
                start.path.bounds(start.bounds)
            },
        )
    }

    /// Looks round each body that has not been. The list of those grows as pairs wake more.
    fn search(&mut self, bodies: &mut Bodies, contacts: &mut Contacts) {
        let (mut nearby, mut cursor) = (std::mem::take(&mut self.nearby), 0);
        self.admit_woken(bodies);
        while self.searched < bodies.awake.len() {
            let (slots, before) = (self.searched..bodies.awake.len(), self.list.len());
            self.searched = slots.end;
            self.seekers.clear();
            let seekers = slots.clone().filter(|&slot| !self.starts[slot].is_surplus);
            self.seekers.extend(seekers.map(|slot| bodies.awake[slot]));
            bodies.broad.list_neighbours(&self.seekers);
            for slot in slots {
                let (index, start) = (bodies.awake[slot], &self.starts[slot]);
                let others = if start.is_surplus {
                    self.swamps.list_partners(index, &start.moving, &mut nearby);
                    &nearby
                } else {
                    bodies.list_round(index, &self.to_search(self.envelopes[slot]), &mut nearby)
                };
                self.search_round(slot, others, bodies, (contacts, &mut cursor));
            }
            for pair in self.list[before..].iter().filter(|pair| pair.is_linked) {
                pair.indices.into_iter().for_each(|index| bodies.wake(index));
            }
            self.admit_woken(bodies);
        }
        self.nearby = nearby;
        if !self.list.is_sorted_by(|a, b| rank(a.indices) < rank(b.indices)) {
            self.list.sort_unstable_by_key(|pair| {
                (rank(pair.indices), !pair.is_linked, !pair.contact.is_near())
            });
            self.list.dedup_by_key(|pair| rank(pair.indices));
        }
    }

    /// With each body that is not awake, or is later in the list of those that are.
    fn search_round(
        &mut self,
        slot: usize,
        nearby: &[u32],
        bodies: &Bodies,
        (contacts, cursor): (&mut Contacts, &mut usize),
    ) {
        let (index, envelope, mut overlaps) = (bodies.awake[slot], self.envelopes[slot], 0);
        let is_surplus = self.starts[slot].is_surplus;
        let is_new = |other: u32| bodies.at(other).is_placed && bodies.at(other).is_dynamic();
        for &other in nearby {
            let theirs = self.slot_of(other);
            let is_left_to_them = |theirs: usize| {
                theirs == slot || (theirs < slot && !is_surplus && !self.starts[theirs].is_surplus)
            };
            if theirs
                .is_some_and(|it| is_left_to_them(it) || !self.envelopes[it].overlaps(&envelope))
                || (theirs.is_none() && !bodies.can_be_paired(other))
                || !can_meet(bodies, [index, other])
                || (overlaps >= MOST_OVERLAPS && is_new(other))
            {
                continue;
            }
            let resting;
            let partner = match theirs {
                Some(theirs) => &self.starts[theirs],
                None => {
                    resting = self.begin(bodies.at(other));
                    &resting
                }
            };
            if theirs.is_none() && !partner.path.bounds(partner.bounds).overlaps(&envelope) {
                continue;
            }
            let kept = contacts.recall([index, other].map(|index| bodies.id(index)), cursor);
            let (is_first, mut contact) = match kept {
                Some(kept) => (kept.between[0].index() == index, kept.contact.clone()),
                None => (
                    in_order([(index, &self.starts[slot].moving), (other, &partner.moving)])[0]
                        == index,
                    Contact::default(),
                ),
            };
            let (indices, [a, b]) = match is_first {
                true => ([index, other], [&self.starts[slot], partner]),
                false => ([other, index], [partner, &self.starts[slot]]),
            };
            let is_dynamic = [a, b].map(|it| it.moving.rigid.is_dynamic());
            let motion = relative_motion([a.path, b.path], &b.moving.rigid.frame);
            let travel = motion.travel.length();
            let near = a.moving.reach + b.moving.reach + motion.slack + travel;
            let thinnest = min(a.moving.inner_radius, b.moving.inner_radius);
            if a.moving.centre().distance_squared(b.moving.centre()) > near * near {
                contact = Contact::default();
            } else {
                let (pose, margin) =
                    (a.moving.seen_from(&b.moving), a.moving.margin + b.moving.margin);
                let [first, second] = indices.map(|index| bodies.at(index));
                // It was near enough to be kept as the last tick ended. If a body has since been
                // placed, its island tracks it again.
                contact.track(
                    || pose,
                    first.colliders.reach,
                    motion.slack,
                    &mut contacts.manifolds,
                );
                let needed = MotionBound { slack: motion.slack - margin, ..motion };
                let holds = match contact.is_near() {
                    true => contact.allows(needed),
                    false => contact.allows_any(motion.slack + travel) || contact.allows(motion),
                };
                if !holds {
                    let memory = (&mut self.builder, &mut contacts.manifolds);
                    let new = Contact::find(
                        (first, Partner::Body(second)),
                        &pose,
                        generous(motion, margin),
                        memory,
                    );
                    contact.renew(new, first.colliders.reach, &mut contacts.manifolds);
                }
            }
            if f64::from(contact.gap()) < -0.5 * thinnest {
                overlaps += u32::from(is_dynamic == [true; 2] && is_new(other));
                theirs
                    .into_iter()
                    .chain([slot])
                    .for_each(|it| self.starts[it].is_in_a_crush = true);
            }
            let is_linked = contact.is_near_within(motion.slack);
            self.list.push(Pair { indices, is_dynamic, is_linked, contact });
        }
        self.starts[slot].is_swamped = is_surplus || overlaps >= MOST_OVERLAPS;
    }
}

#[inline]
fn can_meet(bodies: &Bodies, indices: [u32; 2]) -> bool {
    let [a, b] = indices.map(|index| bodies.at(index));
    // A hub's list of joints may be long.
    let is_let_through = || match a.ties.len() <= b.ties.len() {
        true => a.passes_through(indices[1]),
        false => b.passes_through(indices[0]),
    };
    (a.is_dynamic() || b.is_dynamic()) && a.colliders.may_meet(&b.colliders) && !is_let_through()
}

/// The smaller body comes first, and of two alike the higher, so that how they were listed seldom matters.
fn in_order(bodies: [(u32, &Moving); 2]) -> [u32; 2] {
    let [a, b] = bodies.map(|(index, moving)| (moving.reach, -moving.centre().y, index));
    if a < b { [a.2, b.2] } else { [b.2, a.2] }
}
