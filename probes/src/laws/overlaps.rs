//! The `depth` and `parting` laws, and the two kinds of overlap that physics excuses.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::part::Role;
use super::sets::Sets;
use super::stage::{Contact, LEAST_DEPTH, Other, Stage};
use super::step::Step;
use super::verdict::{Finding, Kind, Verdict};
use super::{Law, crush};
use crate::oracle::{Bounds, Limited, crossings, greatest};
use crate::wording::{length, number};

/// In metres, and as a share of the thinner body's thickness.
const MOVING: [f64; 2] = [0.005, 0.25];
const IN_A_HEAP: [f64; 2] = [0.01, 0.25];
const AT_REST: [f64; 2] = [0.0005, 0.02];
/// An island of more bodies than this is a heap.
const HEAP: usize = 100;
/// A body is at rest once no point of it has gone faster than so many m/s for so many seconds.
const REST: [f64; 2] = [0.005, 0.5];
/// In m/s. An overlap among slower things is told apart, as no impact can have made it.
const SLOW: f64 = 0.5;
/// In m/s.
const PARTING_SPEED: f64 = 5.0;
/// A body that bounces between an impact and the floor leaves at three times the impact's speed.
const REBOUND: f64 = 3.0;
/// A tetrahedron's centre is half as far from its base as a box's, and so is through that much sooner.
const THROUGH: f64 = 0.5;
/// Seconds for which a shallow placed overlap may still be pushing.
const SETTLING: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Excuse {
    /// The two were put inside each other, or one of them in something else.
    Placed,
    /// They were put in by no more than `depth` allows, at this tick. That law holds meanwhile.
    Settling(u32),
    /// A kinematic body has left the thing nowhere to go.
    Crushed,
}

pub struct Overlaps {
    excused: BTreeMap<(usize, Other), Excuse>,
    /// By thing: whether it had a deep placed overlap, a shallow one, or any excused one, at either end of the step.
    is_parting: Vec<bool>,
    is_settling: Vec<bool>,
    is_excused: Vec<bool>,
    /// Whether an open joint draws it.
    is_drawn: Vec<bool>,
    /// The pairs that were excused at the start of the step.
    were_excused: BTreeSet<(usize, Other)>,
    still_for: Vec<u32>,
    /// For a body that is parting: the highest that it has been, and the fastest that it has been sent or struck.
    starts: Vec<(DVec3, f64)>,
}

fn allowance([metres, share]: [f64; 2], thickness: f64) -> f64 {
    metres.at_most(share * thickness).at_least(LEAST_DEPTH)
}

/// Whether a body is part way through the map, though no deeper than a `share` of what `depth` allows. It is
/// if the map runs between two of its parts, or if it comes well through from behind.
fn is_pierced(step: &Step, contact: &Contact, share: f64) -> bool {
    let (state, part) = (step.after.state(contact.thing), step.part(contact.thing));
    let centre = |piece: usize| state.to_world(part.pieces[piece].offset);
    let crossed = |end: DVec3| {
        let spoke = [centre(0), end];
        crossings(&step.stage.walls.triangles_in(&Bounds::of_points(spoke)), spoke)
    };
    let is_behind = || {
        let tip = state.solids[0].support(-contact.normal);
        share > THROUGH && crossed(tip).iter().any(|it| !it.is_from_the_front)
    };
    contact.other == Other::Map
        && ((1..part.pieces.len()).any(|it| !crossed(centre(it)).is_empty()) || is_behind())
}

impl Overlaps {
    pub fn new(things: usize) -> Self {
        Self {
            excused: BTreeMap::new(),
            is_parting: vec![false; things],
            is_settling: vec![false; things],
            is_excused: vec![false; things],
            is_drawn: vec![false; things],
            were_excused: BTreeSet::new(),
            still_for: vec![0; things],
            starts: vec![(DVec3::ZERO, 0.0); things],
        }
    }

    /// Whether it started inside something, and has not yet parted from it.
    pub fn is_parting(&self, thing: usize) -> bool {
        self.is_parting[thing]
    }

    /// Whether it was put a little way into something, and may still be leaving it.
    pub fn is_settling(&self, thing: usize) -> bool {
        self.is_settling[thing]
    }

    /// Whether it is parting, or settling, or crushed. Physics then does not say how it moves.
    pub fn is_excused(&self, thing: usize) -> bool {
        self.is_excused[thing]
    }

    /// Physics does not say how these move in this step either, as a joint of theirs is open.
    pub fn excuse(&mut self, things: &[usize]) {
        things
            .iter()
            .for_each(|&thing| (self.is_excused[thing], self.is_drawn[thing]) = (true, true));
    }

    pub fn excuses(&self, key: (usize, Other)) -> bool {
        self.excused.get(&key).is_some_and(|it| !matches!(it, Excuse::Settling(_)))
            || self.were_excused.contains(&key)
    }

    /// Excuses the overlaps of the things that have just been put where they are. Gives the deepest,
    /// as a share of what `depth` would allow.
    pub fn place(&mut self, step: &Step, is_placed: &[bool], tick: u32) -> f64 {
        let contacts = &step.after.contacts;
        let is_new = |it: &&Contact| -it.gap > LEAST_DEPTH && it.things().any(|it| is_placed[it]);
        let share = |it: &Contact| it.depth() / allowance(MOVING, it.thickness);
        let excuse = |it: &Contact| {
            if share(it) > 1.0
                || step.part(it.thing).body.is_none()
                || is_pierced(step, it, share(it))
            {
                Excuse::Placed
            } else {
                Excuse::Settling(tick)
            }
        };
        self.excused.extend(contacts.iter().filter(is_new).map(|it| (it.key(), excuse(it))));
        for (still_for, _) in self.still_for.iter_mut().zip(is_placed).filter(|it| *it.1) {
            *still_for = 0;
        }
        greatest(contacts.iter().filter(is_new).map(share).chain([0.0]))
    }

    /// Brings the excuses up to the end of `step`.
    pub fn follow(&mut self, step: &Step, tick: u32) {
        let stage = step.stage;
        let was_leaving: Vec<_> = (0..self.starts.len()).map(|it| self.is_leaving(it)).collect();
        self.is_parting.fill(false);
        self.is_settling.fill(false);
        self.is_excused.fill(false);
        self.is_drawn.fill(false);
        self.mark(stage);
        self.were_excused = self
            .excused
            .iter()
            .filter(|it| !matches!(it.1, Excuse::Settling(_)))
            .map(|it| *it.0)
            .collect();
        for thing in step.things() {
            let ([before, after], part) = (step.ends(thing), step.part(thing));
            if self.is_leaving(thing) && (!was_leaving[thing] || step.is_cued[thing]) {
                self.starts[thing] = (before.centre, before.surface_speed(part));
            }
            let moved = before.centre.distance(after.centre)
                + part.turned_by(before.rotation, after.rotation);
            let is_still = (moved / stage.dt).at_least(after.surface_speed(part)) < REST[0];
            self.still_for[thing] = if is_still { self.still_for[thing] + 1 } else { 0 };
        }
        self.excused.retain(|&key, excuse| {
            let Some(contact) = step.after.contact(key) else { return false };
            let is_shallow = contact.depth() <= allowance(AT_REST, contact.thickness);
            if *excuse == Excuse::Placed && is_shallow {
                *excuse = Excuse::Settling(tick);
            }
            match *excuse {
                Excuse::Settling(since) => {
                    // A joint to what it is in, or to what is not dynamic, may hold it in for good.
                    let is_held = stage.assemblies.of(key.0).is_some_and(|it| {
                        !it.moorings.is_empty()
                            || key.1.thing().is_some_and(|other| it.bodies.contains(&other))
                    });
                    ((is_held && !is_shallow) || tick < since + stage.ticks_in(SETTLING))
                        && contact.gap < -LEAST_DEPTH
                }
                _ => !is_shallow,
            }
        });
        for contact in &step.after.contacts {
            let is_deep = contact.depth() > allowance(AT_REST, contact.thickness);
            if !is_deep
                || matches!(
                    self.excused.get(&contact.key()),
                    Some(Excuse::Placed | Excuse::Crushed)
                )
            {
                continue;
            } else if contact.things().any(|thing| self.is_parting[thing])
                && contact.depth() > allowance(MOVING, contact.thickness)
            {
                self.excused.insert(contact.key(), Excuse::Placed);
            } else if is_crushed(step, contact) {
                self.excused.insert(contact.key(), Excuse::Crushed);
            }
        }
        self.mark(stage);
    }

    fn is_leaving(&self, thing: usize) -> bool {
        self.is_parting[thing] || self.is_settling[thing]
    }

    fn mark(&mut self, stage: &Stage) {
        for (&(thing, other), excuse) in &self.excused {
            // A body feels nothing of a mover, and little of a player.
            let other = other.thing().filter(|_| stage.parts[thing].role != Role::Mover);
            for thing in [thing].into_iter().chain(other).filter(|&it| stage.is_loose(it)) {
                self.is_parting[thing] |= *excuse == Excuse::Placed;
                self.is_settling[thing] |= matches!(excuse, Excuse::Settling(_));
                self.is_excused[thing] = true;
            }
        }
    }

    pub fn judge_depth(&self, step: &Step, verdict: &mut Verdict) {
        let (stage, island_sizes) = (step.stage, island_sizes(step));
        let is_at_rest = |thing: usize| {
            step.after.state(thing).sample.asleep
                || self.still_for[thing] >= stage.ticks_in(REST[1])
        };
        for contact in step.after.contacts.iter().filter(|it| step.part(it.thing).is_dynamic()) {
            let (key, thing) = (contact.key(), contact.thing);
            if self.excused.get(&key) == Some(&Excuse::Crushed)
                || contact.things().any(|it| self.is_parting[it])
            {
                continue;
            }
            let (limit, clause) =
                if contact.things().all(|it| is_at_rest(it) && !self.is_excused[it]) {
                    (AT_REST, "rests sunk in")
                } else {
                    (if island_sizes[thing] > HEAP { IN_A_HEAP } else { MOVING }, "sinks into")
                };
            let allowed = allowance(limit, contact.thickness);
            verdict.note(Law::Depth, contact.depth() / allowed, || {
                let (subject, object) = stage.labels(key);
                let near = || contact.things().flat_map(|it| &step.neighbours[it]).copied();
                let cause = match () {
                    () if limit == AT_REST => "",
                    () if near().chain([thing]).any(|it| self.is_drawn[it]) => {
                        "drawn by an open joint"
                    }
                    () if near()
                        .chain([thing])
                        .any(|it| self.is_excused[it] && !self.is_leaving(it)) =>
                    {
                        "in a crush"
                    }
                    () if near().chain([thing]).all(|it| step.surface_speed(it) < SLOW) => {
                        "with nothing fast"
                    }
                    () => "",
                };
                let (name, other) = (step.part(thing).name, stage.name_of(contact.other));
                let (depth, allowed) = (length(contact.depth()), length(allowed));
                Finding {
                    kind: Kind { cause, ..Kind::new(Law::Depth, subject, clause).with(object) },
                    thing,
                    place: step.after.state(thing).centre,
                    says: format!(
                        "`{name}` {clause} {other} by {depth}, where {allowed} is allowed"
                    ),
                }
            });
        }
    }

    /// An impact can run through a whole cluster of bodies in one tick.
    fn spread_impacts(&mut self, step: &Step, parting: &[usize]) {
        let mut seen = BTreeSet::new();
        for &first in parting {
            let (mut cluster, mut fastest) = (Vec::new(), 0.0_f64);
            let mut waiting = Vec::from_iter(seen.insert(first).then_some(first));
            while let Some(thing) = waiting.pop() {
                let speed = |it: usize, end: usize| step.ends(it)[end].surface_speed(step.part(it));
                let own = |it: usize| speed(it, 0);
                // A motor can get up its speed within the step.
                if step.is_powered(thing) {
                    fastest = fastest.at_least(speed(thing, 1));
                }
                let is_parting = parting.binary_search(&thing).is_ok();
                cluster.extend(is_parting.then_some(thing));
                fastest =
                    fastest.at_least(if is_parting { self.starts[thing].1 } else { own(thing) });
                let tied = step.stage.assemblies.of(thing).into_iter();
                let tied = tied.flat_map(|it| it.bodies.iter().chain(it.moorings.iter().flatten()));
                for &other in step.neighbours[thing].iter().chain(tied) {
                    if !step.part(other).is_dynamic() {
                        fastest = fastest.at_least(own(other));
                    } else if seen.insert(other) {
                        waiting.push(other);
                    }
                }
            }
            cluster.into_iter().for_each(|thing| self.starts[thing].1 = fastest);
        }
    }

    pub fn judge_parting(&mut self, step: &Step, verdict: &mut Verdict) {
        let stage = step.stage;
        let parting: Vec<_> =
            step.things().filter(|&it| self.is_leaving(it) && step.part(it).is_dynamic()).collect();
        // What a fall or an impact explains.
        for &thing in &parting {
            let (start, speed) = self.starts[thing];
            let centre = step.after.state(thing).centre;
            let drop = stage.gravity_on(thing).dot(centre - start);
            // Parting may lift it, and it then falls from there.
            let top = if drop < 0.0 { centre } else { start };
            self.starts[thing] = (top, speed.at_least((2.0 * drop.at_least(0.0)).sqrt()));
        }
        self.spread_impacts(step, &parting);
        // A motor or a spring may send it off at any speed.
        let is_sprung = |thing: usize| {
            let mut joints = stage.assemblies.of(thing).into_iter().flat_map(|it| &it.joints);
            self.is_drawn[thing]
                || step.is_powered(thing)
                || joints.any(|&it| step.before.springs[it] > 0.0)
        };
        // A force or a player's hold shows in no speed that the step begins with.
        let is_towed =
            |thing: usize| stage.assemblies.fellows(thing).iter().any(|&it| step.is_cued[it]);
        let is_free =
            |&thing: &usize| !(step.is_driven(thing) || is_sprung(thing) || is_towed(thing));
        for thing in parting.into_iter().filter(is_free) {
            let [before, after] = step.ends(thing);
            let moved = before.centre.distance(after.centre) - 2.0 * after.rounding.length();
            let speed = after.velocity.length().at_least(moved / stage.dt);
            let allowed = PARTING_SPEED + REBOUND * self.starts[thing].1;
            verdict.note(Law::Parting, speed / allowed, || {
                let (part, [speed, allowed]) = (step.part(thing), [speed, allowed].map(number));
                let has_company = step.neighbours[thing].iter().any(|&it| step.part(it).is_dynamic());
                let object = if has_company { "other bodies" } else { "what cannot move" };
                Finding {
                    kind: Kind::new(Law::Parting, part.label, "is flung out of").with(object),
                    thing,
                    place: before.centre,
                    says: format!(
                        "`{}` leaves what it started in at {speed} m/s, where {allowed} m/s is allowed",
                        part.name
                    ),
                }
            });
        }
    }
}

/// By thing, how many dynamic bodies it is joined to by contacts and joints.
fn island_sizes(step: &Step) -> Vec<usize> {
    let count = step.stage.parts.len();
    if count <= HEAP {
        return vec![0; count];
    }
    let mut sets = Sets::new(count);
    for contact in &step.after.contacts {
        if let Some(other) = contact.other.thing()
            && contact.things().all(|it| step.part(it).is_dynamic())
        {
            sets.join(contact.thing, other);
        }
    }
    for assembly in &step.stage.assemblies.all {
        assembly.bodies.iter().for_each(|&thing| _ = sets.join(thing, assembly.bodies[0]));
    }
    let mut sizes = vec![0; count];
    (0..count).for_each(|thing| sizes[sets.root(thing)] += 1);
    (0..count).map(|thing| sizes[sets.root(thing)]).collect()
}

/// A player says so itself.
fn is_crushed(step: &Step, contact: &Contact) -> bool {
    match step.part(contact.thing).role {
        Role::Player => step.after.state(contact.thing).sample.crushed,
        _ => crush::is_crushed(step, contact.key()),
    }
}
