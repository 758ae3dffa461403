//! Giving back what became of an island's bodies and contacts.

use glam::DVec3;

use super::{Island, Member, Outcome, Results, Role, Surroundings};
use crate::math::{max, min, rotation};
use crate::tolerance::{CONVERGED, STILL_SPEED, TOUCH_ENDS};
use crate::world::contacts::{Lasting, Stores};
use crate::world::events::{Against, Found, Incident, Push, Touch};
use crate::world::islands::{HEAP, Members};
use crate::world::motion::{Moving, Path};

impl Island {
    /// Of two bodies, it speaks of the one with the lower index.
    #[cfg(feature = "inspect")]
    pub fn each_point(
        &mut self,
        around: &Surroundings,
        members: Members,
        visit: &mut impl FnMut(u32, DVec3, glam::Vec3, f32, bool),
    ) {
        self.load(around, members);
        self.look_ahead(around, around.settings.dt());
        for link in &self.links {
            let [first, second] = link.sides.map(|side| &self.members[side as usize]);
            let (Role::Body(index), axes) = (first.role, second.moving.rigid.frame.axes) else {
                continue;
            };
            for (patch, points) in self.patches_of(link) {
                for point in points {
                    let normal = axes * patch.normal.as_dvec3();
                    let (at, gap) =
                        (first.moving.centre() + axes * point.arm.as_dvec3(), point.separation);
                    match second.role {
                        Role::Body(other) if other < index => {
                            visit(other, at - normal * f64::from(gap), -normal.as_vec3(), gap, true)
                        }
                        _ => visit(index, at, normal.as_vec3(), gap, false),
                    }
                }
            }
        }
    }

    /// Lists the points of this step that events may need.
    pub(super) fn note_touches(
        &self,
        around: &Surroundings,
        tag: (usize, u32),
        results: &mut Results,
    ) {
        let bodies = around.bodies;
        if !around.pairs.pushes.is_empty() {
            self.note_pushes(around, tag, results);
        }
        for link in self.links.iter().filter(|_| bodies.reporting > 0) {
            let [first, second] = link.sides.map(|side| &self.members[side as usize]);
            let (index, other) = match (first.role, second.role) {
                (Role::Body(index), Role::Body(other)) => (index, Some(other)),
                (Role::Body(index), Role::Ground) => (index, None),
                _ => continue,
            };
            let axes = second.moving.rigid.frame.axes;
            for (patch, points) in self.patches_of(link) {
                for point in points {
                    let other = other.or(point.fixed);
                    let is_wanted =
                        [index].into_iter().chain(other).any(|index| bodies.at(index).reports);
                    if !is_wanted
                        || (point.impulse == 0.0 && f64::from(point.separation) > TOUCH_ENDS)
                    {
                        continue;
                    }
                    let id = |index, side: usize| {
                        bodies.at(index).colliders()[usize::from(point.parts[side])].id
                    };
                    let (own, theirs) =
                        (id(index, 0), other.map(|it| id(it, 1)).unwrap_or_default());
                    let (body, against, colliders, sense) = match other {
                        None => (index, Against::Map, [own, theirs], 1.0),
                        Some(other) if other < index => {
                            (other, Against::Body(bodies.id(index)), [theirs, own], -1.0)
                        }
                        Some(other) => (index, Against::Body(bodies.id(other)), [own, theirs], 1.0),
                    };
                    let found = Found {
                        touch: Touch {
                            body: bodies.id(body),
                            against,
                            is_sensed: false,
                            colliders,
                        },
                        impulse: point.impulse,
                        separation: point.separation,
                        point: (first.moving.centre() + axes * point.arm.as_dvec3()).as_vec3(),
                        normal: (axes * patch.normal.as_dvec3() * sense).as_vec3(),
                    };
                    results.points.push((tag, found));
                }
            }
        }
    }

    /// Lists the points of this step at which a body and a player or a mover pushed each other.
    fn note_pushes(&self, around: &Surroundings, tag: (usize, u32), results: &mut Results) {
        for link in self.links[..self.first_on_the_ground].iter().filter(|it| it.contact.is_near())
        {
            let [first, second] = link.sides.map(|side| &self.members[side as usize]);
            let (Role::Body(index), Role::Pusher(place)) = (first.role, second.role) else {
                continue;
            };
            let (body, axes) = (around.bodies.at(index), second.moving.rigid.frame.axes);
            for (patch, points) in self.patches_of(link) {
                for point in points.iter().filter(|point| point.impulse > 0.0) {
                    let arm = axes * point.arm.as_dvec3();
                    let push = Push {
                        source: around.pairs.pushers[place].2,
                        body: around.bodies.id(index),
                        collider: body.colliders()[usize::from(point.parts[0])].id,
                        impulse: point.impulse,
                        point: (first.moving.centre() + arm).as_vec3(),
                        normal: (axes * -patch.normal.as_dvec3()).as_vec3(),
                        velocity: body.velocity + body.spin.cross(arm.as_vec3()),
                    };
                    results.pushes.push((tag, push));
                }
            }
        }
    }

    pub(super) fn unload(
        &mut self,
        around: &Surroundings,
        members: Members,
        results: &mut Results,
        mut report: impl FnMut(usize, Outcome),
    ) {
        let tag = (members.slots[0], around.round);
        let mut is_held_awake = self.unload_joints(around, tag, results);
        // In a heap, most pairs that are apart will be so in the next tick as well.
        let pairs = if self.dynamic > HEAP { members.pairs.len() } else { 0 };
        let first = results.contacts.len();
        let kept = self
            .links
            .iter()
            .enumerate()
            .filter(|(place, link)| *place < pairs || link.contact.is_near());
        for (_, link) in kept {
            let sides = link.sides.map(|side| &self.members[side as usize]);
            let between = match sides.map(|side| side.role) {
                [Role::Body(a), Role::Body(b)] => [a, b],
                [Role::Body(index), Role::Ground] => [index; 2],
                _ => {
                    // An actor is in no island, so nothing would wake a body that it had been holding up.
                    let points = self.points_of(link);
                    let least = CONVERGED / sides[0].moving.rigid.inverse_mass;
                    is_held_awake |= points.iter().any(|point| f64::from(point.impulse) > least);
                    continue;
                }
            };
            let ids = between.map(|index| around.pairs.id_of(around.bodies, index));
            let is_kinematic =
                |side: &&Member| side.role != Role::Ground && !side.moving.rigid.is_dynamic();
            if let Some(side) = sides.iter().position(is_kinematic) {
                is_held_awake |=
                    link.contact.is_near() && around.bodies.at(between[side]).can_move();
                if self.deepest(link) > 2.0 * link.slop {
                    results
                        .crushes
                        .push((tag, Incident::Crushed { body: ids[1 - side], by: ids[side] }));
                }
            }
            if link.contact.is_lasting() {
                let (contact, store) = (link.contact.clone(), link.share);
                results.contacts.push(Lasting { between: ids, contact, store });
            }
        }
        self.hand_in(&mut results.contacts[first..], &mut results.stores);
        results.ends.push((tag, results.contacts.len()));
        let is_settling = self.joints.is_settling();
        for (place, &slot) in members.slots.iter().enumerate() {
            let Member { ref moving, swung, is_buried, was_loaded, .. } = self.members[place];
            let is_held_awake =
                is_held_awake || (!was_loaded && moving.is_pulled(around.settings.gravity));
            let trail =
                self.trail.0.iter().zip(self.trail.1.iter().skip(place).step_by(self.dynamic));
            let outcome = Outcome::new(around, slot, moving, swung, trail);
            let speed = if is_settling { max(outcome.speed, STILL_SPEED) } else { outcome.speed };
            report(slot, Outcome { is_held_awake, is_buried, speed, ..outcome });
        }
    }

    /// Puts the manifolds of its `contacts` in the `stores`. Until then, each has its share for a store.
    fn hand_in(&mut self, contacts: &mut [Lasting], stores: &mut Stores) {
        if self.dynamic > HEAP {
            let first = stores.adopt(self.shares().iter_mut().map(|it| &mut it.manifolds));
            return contacts.iter_mut().for_each(|it| it.store += first);
        }
        for Lasting { contact, store, .. } in contacts {
            contact.move_to(&self.shares[*store as usize].manifolds, stores.common());
            *store = Stores::COMMON;
        }
    }
}

impl Outcome {
    /// Turning has `swung` its surface so far, and its centre has passed through the `trail`.
    #[inline]
    pub(super) fn new<'a>(
        around: &Surroundings,
        slot: usize,
        moving: &Moving,
        swung: f64,
        trail: impl Iterator<Item = (&'a f64, &'a DVec3)> + Clone,
    ) -> Self {
        let (start, dt) = (&around.pairs.starts[slot].moving, around.settings.dt());
        let (foreseen, travel) = (start.path(dt), moving.centre() - start.centre());
        // How far its centre got from a straight line, with the bulge of a fall between two steps.
        let off = |line: DVec3| {
            let each = trail
                .clone()
                .map(|(time, centre)| centre.distance(start.centre() + line * (time / dt)));
            each.fold(travel.distance(line), max)
        };
        let swung = min(swung, moving.lever);
        let turned = rotation::small_turn(start.rigid.rotation, moving.rigid.rotation).length();
        Outcome {
            state: moving.state(),
            path: Path { travel, stray: off(travel) + swung + 0.125 * moving.pull * dt * dt },
            has_strayed: off(foreseen.travel) + swung > foreseen.stray,
            // A body that is being moved out of an overlap has no velocity.
            speed: max(moving.speed(), (travel.length() + turned * moving.reach) / dt),
            is_held_awake: false,
            is_buried: false,
            round: around.round,
        }
    }
}
