//! The order of a tick.
//!
//! Islands are stepped apart, on the forecast that their bodies keep near their paths. One that is
//! struck or deflected may stray into a body that its island did not know of. Then the two are
//! linked, and that island is stepped again from the start. Nothing is kept until none has.

use super::contacts::Contacts;
use super::events::{Incident, Push};
use super::island::{Island, Outcome, Results, Surroundings};
use super::islands::{Islands, Members};
use super::pairs::{Pairs, Pusher};
use super::{Bodies, BrokenJoint, World};
use crate::body::BodyId;
use crate::joint::JointId;
use crate::limits::is_out_of_bounds;
use crate::threads::{Run, among_threads, at_least, count_shares, share_out};
use crate::tolerance::{STILL_SPEED, STILL_TIME};

/// Each round links all that the strays can have met, so a second is rare. But an impact that runs down a
/// row of bodies needs one for each. After so many, they go on until so many bodies have been stepped.
const ROUNDS: u32 = 8;
const MOST_STEPPED: usize = 16_384;
/// Finding the islands of so many bodies costs about as much as stepping one.
const FOUND_FOR_ONE: usize = 16;
/// An island is large if it has more than one in so many of the pairs and bodies.
const LARGE: usize = 4;

/// Memory that a tick reuses. Nothing in it affects a later tick.
#[derive(Default)]
pub struct Scratch {
    pairs: Pairs,
    islands: Islands,
    /// Memory for small islands, and for large ones.
    memories: [Island; 2],
    workers: Vec<Worker>,
    /// The islands that have yet to be stepped, and the large ones that have been taken out of those.
    due: Vec<usize>,
    large: Vec<usize>,
    results: Results,
    /// By slot, once its island has been stepped and need not be again.
    outcomes: Vec<Option<Outcome>>,
    strays: Vec<usize>,
}

/// One thread's memory for stepping islands, and what became of the body in each slot.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    island: Island,
    results: Results,
    outcomes: Vec<(usize, Outcome)>,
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

impl World {
    pub(super) fn advance(&mut self, pushers: &[Pusher]) {
        among_threads(shares_of(&self.bodies), || self.tick(pushers));
    }

    /// What the pushers of the tick just taken were given. Each one's come in a fixed order.
    pub(crate) fn pushes(&self) -> impl Iterator<Item = &Push> {
        let Scratch { results, outcomes, .. } = &self.scratch;
        results.pushes.iter().filter(|it| is_final(outcomes, it.0)).map(|it| &it.1)
    }

    pub(crate) fn has_a_body_awake(&self) -> bool {
        !self.bodies.awake.is_empty()
    }

    pub(crate) fn has_sensors(&self) -> bool {
        !self.bodies.sensors.is_empty()
    }

    fn tick(&mut self, pushers: &[Pusher]) {
        let (gravity, dt) = (self.settings.gravity.as_dvec3(), self.settings.dt());
        self.scratch.pairs.find(&mut self.bodies, &self.contacts, pushers, (gravity, dt));
        self.step_islands(pushers);
        let Self { bodies, contacts, events, incidents, scratch, .. } = self;
        let Scratch { pairs, islands, results, outcomes, .. } = scratch;
        incidents.clear();
        incidents
            .extend(results.crushes.iter().filter(|it| is_final(outcomes, it.0)).map(|it| it.1));
        for slot in 0..bodies.awake.len() {
            move_body(bodies, pairs, slot, outcomes.get(slot).and_then(Option::as_ref), dt);
        }
        let points = results.points.iter().filter(|it| is_final(outcomes, it.0)).map(|it| it.1);
        events.update(bodies, points, |slot| pairs.starts[slot].moving.centre());
        if self.settings.sleep {
            put_still_islands_to_sleep(bodies, islands, outcomes);
        }
        stop_at_the_limits(bodies, incidents);
        incidents.sort_unstable();
        let awake = bodies.awake.len();
        bodies.awake.retain(|&index| !bodies.all[index].is_asleep());
        keep_contacts(contacts, results, (bodies, bodies.awake.len() < awake), outcomes);
        self.keep_joints();
    }

    fn keep_joints(&mut self) {
        let Scratch { results, outcomes, .. } = &self.scratch;
        self.broken.clear();
        for &(_, outcome) in results.joints.iter().filter(|it| is_final(outcomes, it.0)) {
            let (id, joint) =
                (JointId(self.joints.key(outcome.index)), &mut self.joints[outcome.index]);
            joint.state = outcome.state;
            if outcome.is_broken {
                let ((first, second), [force, torque]) = (joint.bodies(), joint.state.borne);
                self.broken.push(BrokenJoint { joint: id, first, second, force, torque });
            }
        }
        self.broken.sort_unstable_by_key(|it| it.joint);
        for place in 0..self.broken.len() {
            _ = self.remove_joint(self.broken[place].joint);
        }
    }

    /// Visits the body that each point pushes, the point on it, its normal, its separation and
    /// whether it is mirrored.
    #[cfg(feature = "inspect")]
    pub(crate) fn each_point(
        mut self,
        mut visit: impl FnMut(u32, glam::DVec3, glam::Vec3, f32, bool),
    ) {
        let Self { map, bodies, joints, contacts, settings, scratch, .. } = &mut self;
        let Scratch { pairs, islands, memories: [island, _], .. } = scratch;
        pairs.find(bodies, contacts, &[], (settings.gravity.as_dvec3(), settings.dt()));
        islands.find(bodies, pairs);
        let ground = bodies.ground(map);
        let around =
            Surroundings { ground, bodies, joints, contacts, pairs, islands, settings, round: 0 };
        islands.all().for_each(|members| island.each_point(&around, members, &mut visit));
    }

    fn step_islands(&mut self, pushers: &[Pusher]) {
        let Self { map, bodies, joints, contacts, settings, .. } = self;
        let Scratch {
            pairs,
            islands,
            memories,
            workers,
            due,
            large,
            results,
            outcomes,
            strays,
            ..
        } = &mut self.scratch;
        results.clear();
        outcomes.clear();
        let mut stepped = 0;
        for round in 0.. {
            outcomes.resize(bodies.awake.len(), None);
            islands.find(bodies, pairs);
            let ground = bodies.ground(map);
            let around =
                Surroundings { ground, bodies, joints, contacts, pairs, islands, settings, round };
            let is_due = |(_, members): &(usize, Members)| {
                members.slots.iter().any(|&slot| outcomes[slot].is_none())
            };
            due.clear();
            due.extend(islands.all().enumerate().filter(is_due).map(|(number, _)| number));
            stepped += 1 + bodies.awake.len() / FOUND_FOR_ONE;
            stepped += due.iter().map(|&number| islands.members(number).slots.len()).sum::<usize>();
            // One with much of the work has all the threads, after the rest have been shared out.
            let all = pairs.list.len() + bodies.awake.len();
            let is_large = |&number: &usize| {
                let Members { slots, pairs, .. } = islands.members(number);
                LARGE * (pairs.len() + slots.len()) > all
            };
            large.clear();
            large.extend(due.extract_if(.., |number| is_large(number)));
            let count = shares_of(bodies).min(due.len());
            if count > 1 {
                let workers = at_least(workers, count);
                share_out(due, workers, |Run { items, share, .. }| {
                    let Worker { island, results, outcomes } = share;
                    for members in items.iter().map(|&number| islands.members(number)) {
                        island
                            .step(&around, members, results, |slot, it| outcomes.push((slot, it)));
                    }
                });
                for worker in workers {
                    results.take_from(&mut worker.results);
                    worker.outcomes.drain(..).for_each(|(slot, it)| outcomes[slot] = Some(it));
                }
                due.clear();
            }
            for (island, due) in memories.iter_mut().zip([&*due, &*large]) {
                island.is_alone = true;
                for members in due.iter().map(|&number| islands.members(number)) {
                    island.step(&around, members, results, |slot, it| outcomes[slot] = Some(it));
                }
            }
            strays.clear();
            for (slot, outcome) in
                outcomes.iter().enumerate().filter_map(|(slot, it)| Some((slot, it.as_ref()?)))
            {
                pairs.learn(bodies, slot, outcome.path, outcome.has_strayed);
                strays.extend(outcome.has_strayed.then_some(slot));
            }
            if strays.is_empty() || (round + 1 >= ROUNDS && stepped > MOST_STEPPED) {
                break;
            }
            due.clear();
            let ends_in_a_heap = |slots: [usize; 2]| {
                let [a, b] = slots.map(|slot| Some(outcomes.get(slot)?.as_ref()?.state.pose));
                a.zip(b)
                    .filter(|_| slots.iter().any(|&slot| islands.is_in_a_heap(slot)))
                    .map(Into::into)
            };
            pairs.link_strays(
                strays,
                (bodies, contacts),
                |place| islands.has_pair(place),
                ends_in_a_heap,
                |slot| due.push(slot),
            );
            pairs.link_strays_to_pushers(strays, (bodies, pushers), |slot| due.push(slot));
            if due.is_empty() {
                break;
            }
            due.iter().for_each(|&slot| outcomes[slot] = None);
        }
    }
}

/// Among how many a tick is shared. A few compounds can be as much work as many plain bodies.
fn shares_of(bodies: &Bodies) -> usize {
    let colliders = |&index: &u32| bodies.at(index).colliders().len();
    count_shares(|| bodies.awake.iter().map(colliders).sum())
}

/// Whether what was found for a slot in a round still stands.
fn is_final(outcomes: &[Option<Outcome>], (slot, round): (usize, u32)) -> bool {
    outcomes[slot].as_ref().is_some_and(|outcome| outcome.round == round)
}

/// A kinematic body has no outcome, since nothing changes its course.
fn move_body(bodies: &mut Bodies, pairs: &Pairs, slot: usize, outcome: Option<&Outcome>, dt: f64) {
    let index = bodies.awake[slot];
    let body = &mut bodies.all[index];
    let Some(outcome) = outcome else {
        let mut moving = pairs.starts[slot].moving;
        let motion = (body.velocity, body.spin);
        moving.rigid.advance(moving.rigid.velocity * dt, dt);
        moving.state().write_back(body);
        return (body.velocity, body.spin) = motion;
    };
    let mut state = outcome.state;
    if body.has_locks() {
        // The error of its solves must not add up from tick to tick.
        let start = pairs.starts[slot].moving.centre();
        state.pose.position = glam::DVec3::select(body.locks[0].into(), start, state.pose.position);
    }
    let (start, pose) = (&pairs.starts[slot].moving.rigid, (body.position, body.rotation));
    state.write_back(body);
    // The way to its centre of mass and back would round a pose that has not changed.
    if (state.pose.position, state.pose.rotation) == (start.frame.origin, start.rotation) {
        (body.position, body.rotation) = pose;
    }
    body.obey_locks();
    body.is_placed = outcome.is_buried || (body.is_placed && pairs.starts[slot].is_in_a_crush);
    body.still_time = if outcome.speed < STILL_SPEED { body.still_time + dt as f32 } else { 0.0 };
}

fn put_still_islands_to_sleep(
    bodies: &mut Bodies,
    islands: &Islands,
    outcomes: &[Option<Outcome>],
) {
    for members in islands.all() {
        let is_ready = |&slot: &usize| {
            bodies.at(bodies.awake[slot]).still_time >= STILL_TIME
                && outcomes[slot].is_some_and(|it| !it.is_held_awake)
        };
        if members.slots.iter().all(is_ready) {
            for &slot in members.slots {
                bodies.put_to_sleep(bodies.awake[slot], bodies.awake[members.slots[0]]);
            }
        }
    }
}

fn stop_at_the_limits(bodies: &mut Bodies, incidents: &mut Vec<Incident>) {
    for slot in 0..bodies.awake.len() {
        let index = bodies.awake[slot];
        let body = &mut bodies.all[index];
        if is_out_of_bounds(body.position) && !body.is_asleep() {
            (body.velocity, body.spin) = Default::default();
            if body.is_dynamic() {
                bodies.put_to_sleep(index, index);
            }
            incidents.push(Incident::OutOfBounds(bodies.id(index)));
        }
    }
}

fn keep_contacts(
    contacts: &mut Contacts,
    results: &mut Results,
    (bodies, may_be_asleep): (&Bodies, bool),
    outcomes: &[Option<Outcome>],
) {
    std::mem::swap(&mut contacts.list, &mut results.contacts);
    std::mem::swap(&mut contacts.stores, &mut results.stores);
    let (Contacts { list, ranks, .. }, mut start) = (contacts, 0);
    let is_awake = |id: &BodyId| !may_be_asleep || !bodies.at(id.index()).is_asleep();
    ranks.clear();
    for &(tag, end) in &results.ends {
        let places = std::mem::replace(&mut start, end)..end;
        if is_final(outcomes, tag) {
            let standing = places.filter(|&place| list[place].between.iter().all(is_awake));
            ranks.extend(standing.map(|place| (list[place].rank(), place)));
        }
    }
    ranks.sort_unstable_by_key(|it| it.0);
}
