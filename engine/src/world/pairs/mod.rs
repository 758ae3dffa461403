//! The pairs of bodies that may meet in a tick, and waking the sleepers among them.

mod pushes;
mod search;
mod strays;
mod swamps;

use glam::DVec3;

pub use pushes::Pusher;

use super::Bodies;
use super::contacts::Contacts;
use super::motion::{Moving, Path};
use crate::body::{Body, BodyId};
use crate::collision::{Contact, Manifolds};
use crate::math::Aabb;
use crate::threads::{Run, count_shares, share_out};
use crate::tolerance::MARGIN;
use search::Seeker;
use swamps::Swamps;

/// Two bodies whose paths pass near each other.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The smaller body first.
    pub indices: [u32; 2],
    pub is_dynamic: [bool; 2],
    /// As the tick begins, but for the separations of its points.
    pub contact: Contact,
    home: Home,
    /// Whether they must be stepped together.
    pub is_linked: bool,
    /// Whether the balls round them may meet.
    pub is_close: bool,
}

/// Where a pair's manifold is: in a store of the last tick's, or with a seeker.
#[derive(Clone, Copy, Debug)]
enum Home {
    Kept(u32),
    Found(u32),
}

impl Pair {
    #[inline]
    fn apart([a, b]: [&Start; 2]) -> Self {
        Self {
            indices: [a.id.index(), b.id.index()],
            is_dynamic: [a.moving.rigid.is_dynamic(), b.moving.rigid.is_dynamic()],
            contact: Contact::default(),
            home: Home::Kept(0),
            is_linked: false,
            is_close: false,
        }
    }
}

/// A body that is awake, as the tick begins.
#[derive(Clone, Copy)]
pub struct Start {
    pub id: BodyId,
    pub moving: Moving,
    pub bounds: Aabb,
    /// What it is set to do, until it is known what it did.
    pub path: Path,
    pub is_placed: bool,
    /// Whether it stopped looking for others.
    pub is_swamped: bool,
    /// Whether it is deep in any other.
    pub is_in_a_crush: bool,
    /// Whether it never began, since its swamp gives it partners.
    is_surplus: bool,
    /// Whether it can meet any other that is plain.
    is_plain: bool,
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
    /// By index: the slot that a body last had, which is still its own if `ids` agrees.
    slots: Vec<u32>,
    ids: Vec<BodyId>,
    swamps: Swamps,
    has_surplus: bool,
    /// The slot and the pusher of each of the `pushes`, in order.
    known: Vec<(usize, usize)>,
    owners: Vec<u32>,
    seekers: Vec<Seeker>,
    nearby: Vec<u32>,
}

impl Pairs {
    pub fn find(
        &mut self,
        bodies: &mut Bodies,
        contacts: &Contacts,
        pushers: &[Pusher],
        (gravity, dt): (DVec3, f64),
    ) {
        (self.gravity, self.dt, self.searched, self.has_surplus) = (gravity, dt, 0, false);
        self.strongest_pull = gravity.length() * f64::from(bodies.strongest_gravity);
        self.seekers.iter_mut().for_each(|it| it.manifolds.clear());
        self.ids.clear();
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
        let placed = self.starts.iter().filter(|it| it.is_placed && it.moving.rigid.is_dynamic());
        self.swamps.fill(placed.map(|it| (it.id.index(), &it.moving)));
        for slot in self.swamps.surplus().filter_map(|index| bodies.slot_of(index)) {
            (self.starts[slot].is_surplus, self.has_surplus) = (true, true);
        }
    }

    /// Of a body that may be asleep, or a kinematic one that stands still.
    pub fn start_of(&self, bodies: &Bodies, index: u32) -> Start {
        match bodies.slot_of(index).and_then(|slot| self.starts.get(slot)) {
            Some(&start) => start,
            None => self.begin(bodies, index),
        }
    }

    /// Of a body that has been admitted. Most neighbours are passed over, and this spares reading them.
    #[inline]
    pub fn slot_of(&self, index: u32) -> Option<usize> {
        let slot = *self.slots.get(index as usize)? as usize;
        (self.ids.get(slot)?.index() == index).then_some(slot)
    }

    #[inline]
    pub fn id_of(&self, bodies: &Bodies, index: u32) -> BodyId {
        self.slot_of(index).map_or_else(|| bodies.id(index), |slot| self.ids[slot])
    }

    #[inline]
    pub fn manifolds_of<'a>(&'a self, pair: &Pair, contacts: &'a Contacts) -> &'a Manifolds {
        match pair.home {
            Home::Kept(store) => contacts.stores.at(store),
            Home::Found(seeker) => &self.seekers[seeker as usize].manifolds,
        }
    }

    #[inline]
    fn is_surplus(&self, slot: usize) -> bool {
        self.has_surplus && self.starts[slot].is_surplus
    }

    /// One that has been admitted is awake, which spares reading it.
    #[inline]
    fn wake(&self, bodies: &mut Bodies, index: u32) {
        if self.slot_of(index).is_none() {
            bodies.wake(index);
        }
    }

    fn begin(&self, bodies: &Bodies, index: u32) -> Start {
        let body = bodies.at(index);
        let moving = Moving::new(body, self.gravity);
        let bounds = body.colliders.bounds(&moving.rigid.frame);
        Start {
            id: bodies.id(index),
            moving,
            bounds,
            path: moving.path(self.dt),
            is_placed: body.is_placed,
            is_swamped: false,
            is_in_a_crush: false,
            is_surplus: false,
            is_plain: body.is_dynamic() && body.ties.is_empty() && body.colliders.is_unfiltered(),
        }
    }

    /// A sleeper's leaf need hold no more than its shape, so a search covers its margin as well.
    fn to_search(&self, envelope: Aabb) -> Aabb {
        envelope.grown((2.0 * MARGIN.1[1] + self.strongest_pull * self.dt * self.dt) as f32)
    }

    fn admit_woken(&mut self, bodies: &mut Bodies) {
        let first = self.ids.len();
        while let Some(&index) = bodies.awake.get(self.ids.len()) {
            self.follow_joints(bodies, self.ids.len());
            self.slots[index as usize] = self.ids.len() as u32;
            self.ids.push(bodies.id(index));
        }
        // The last tick's are written over where they lie.
        let mut starts = std::mem::take(&mut self.starts);
        starts.truncate(self.ids.len());
        let (fresh, awake) = (&mut starts[first..], &self.ids[first..]);
        let shares = &mut vec![(); count_shares(|| fresh.len())];
        share_out(fresh, shares, |Run { first, items, .. }| {
            items
                .iter_mut()
                .zip(&awake[first..])
                .for_each(|(it, id)| *it = self.begin(bodies, id.index()));
        });
        starts.extend(self.ids[starts.len()..].iter().map(|id| self.begin(bodies, id.index())));
        for Start { id, path, bounds, .. } in &starts[first..] {
            let envelope = path.bounds(*bounds);
            self.envelopes.push(envelope);
            bodies.broad.cover(id.index(), self.to_search(envelope), path.travel.as_vec3());
        }
        self.starts = starts;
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
                let start = self.begin(bodies, index);
                start.path.bounds(start.bounds)
            },
        )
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
