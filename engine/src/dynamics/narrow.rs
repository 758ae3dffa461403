//! One body's contacts with other bodies, and with what stands still. It changes nothing in the
//! world, so any number of bodies can be done at once.

use std::ops::Range;

use glam::{DVec3, Quat, Vec3};

use super::Bodies;
use super::body::{Activity, Body};
use super::collide::Contact;
use super::moving::Moving;
use super::rests::{Resting, Rests};
use super::statics::Statics;
use super::warm_start::{Partner, recall};
use crate::contact::{self, Approach, Manifolds};
use crate::filter::Filter;
use crate::geometry::Convex;
use crate::map::Map;
use crate::math::{Aabb, Frame, min};
use crate::prefetch::prefetch;
use crate::tolerance::{FORESIGHT, REST_DRIFT, REST_TURN, SPECULATIVE};

/// The world as a tick begins.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub map: &'a Map,
    pub bodies: &'a Bodies,
    /// One for each body that is awake.
    pub moving: &'a [Moving],
    pub gravity: Vec3,
    pub dt: f32,
}

/// Where what is found goes.
pub struct Findings<'a> {
    pub manifolds: &'a mut Manifolds,
    pub contacts: &'a mut Vec<Contact>,
    pub rests: &'a mut Rests,
    pub scratch: &'a mut Scratch,
}

#[derive(Clone, Debug, Default)]
pub struct Scratch {
    pub nearby: Vec<u32>,
    pub statics: Statics,
    rest_cursor: usize,
}

/// How far gravity takes a body in a tick.
fn fall(gravity: Vec3, dt: f32) -> f32 {
    gravity.length() * dt * dt
}

/// A sleeper's leaf need hold no more than its shape, so a search covers its margin as well.
/// Otherwise whether it was found would depend on the history of the tree.
pub fn to_search(reach: Aabb, gravity: Vec3, dt: f32) -> Aabb {
    reach.grown(1.5 * SPECULATIVE as f32 + fall(gravity, dt))
}

impl Outlook<'_> {
    pub fn moving_of(&self, body: &Body) -> Moving {
        match body.activity {
            Activity::Awake { slot } => self.moving[slot as usize],
            _ => Moving::new(body, self.gravity, self.dt),
        }
    }

    #[inline(never)]
    fn sleeper_reaches(&self, sleeper: &Body, bounds: &Aabb) -> bool {
        self.moving_of(sleeper).reach().overlaps(bounds)
    }

    /// If a contact whose points move by `motion` is still enough for its manifold to be kept: how
    /// far they may drift, and what stands in for its `approach`. `radius` is the smaller body's.
    fn at_rest(&self, approach: Approach, motion: f64, radius: f64) -> Option<(f32, Approach)> {
        let allowed = min(REST_DRIFT, REST_TURN * radius);
        let margin = SPECULATIVE + f64::from(fall(self.gravity, self.dt)) + FORESIGHT;
        let still = Approach { travel: DVec3::ZERO, margin, swing: 0.0, ..approach };
        (2.0 * motion < allowed && approach.margin <= margin).then_some((allowed as f32, still))
    }

    #[inline]
    fn prefetch_ahead_of(&self, slot: usize) {
        if let Some(&index) = self.bodies.awake[slot..].get(2) {
            self.bodies.broad.prefetch(index);
            prefetch(self.bodies.impulses.of(index));
        }
    }

    /// With each body that is asleep, or later in the list of those awake. The contacts name
    /// bodies by index, not by slot, since a sleeper has none yet.
    pub fn find_pairs(&self, slot: usize, out: &mut Findings) {
        let (index, moving) = (self.bodies.awake[slot], &self.moving[slot]);
        self.prefetch_ahead_of(slot);
        let (body, reach) = (self.bodies.at(index), moving.reach());
        let searched = to_search(reach, self.gravity, self.dt);
        let sieve = self.bodies.roster.later_within(reach, slot);
        self.bodies.list_round((index, &searched), &mut out.scratch.nearby, sieve, |other| {
            match other.activity {
                Activity::Awake { .. } => true,
                Activity::Asleep { .. } => self.sleeper_reaches(other, &reach),
                Activity::Static => false,
            }
        });
        for place in 0..out.scratch.nearby.len() {
            let other = out.scratch.nearby[place];
            let partner = self.bodies.at(other);
            if !((body.is_dynamic() || partner.is_dynamic()) && body.collides_with(partner)) {
                continue;
            }
            let asleep;
            let theirs = match partner.activity {
                Activity::Awake { slot } => &self.moving[slot as usize],
                _ => {
                    asleep = self.moving_of(partner);
                    &asleep
                }
            };
            // The lower index comes first whichever woke first, so the pair finds its old impulses.
            let (slots, sides) = if index < other {
                ([index, other], [moving, theirs])
            } else {
                ([other, index], [theirs, moving])
            };
            if let Some(patches) = self.between(slots, sides, out) {
                let contact = Contact::new(slots, Partner::Body(slots[1]), patches);
                recall(self.bodies, slots[0], &contact, out.manifolds);
                out.contacts.push(contact);
            }
        }
    }

    fn between(
        &self,
        indices: [u32; 2],
        [first, second]: [&Moving; 2],
        out: &mut Findings,
    ) -> Option<Range<usize>> {
        let approach = first.approach(second);
        if first.is_far_from(second, approach.margin + FORESIGHT) {
            return None;
        }
        let [a, b] = indices.map(|index| self.bodies.at(index));
        let material = || a.material.against(b.material);
        let motion = approach.travel.length() + first.whirl + second.whirl;
        let Some((allowed, still)) =
            self.at_rest(approach, motion, min(first.radius, second.radius))
        else {
            contact::between(
                &first.shape(a),
                &second.shape(b),
                material(),
                approach,
                out.manifolds,
            );
            return out.manifolds.finish();
        };
        let between = indices.map(|index| self.bodies.id(index));
        let resting =
            Resting { between, first: a, seen_from: (&second.frame, b.rotation), allowed };
        let old = (&self.bodies.rests[0], &mut out.scratch.rest_cursor);
        out.rests.carry_over(old, &resting, out.manifolds, |shape, kept| {
            contact::between(shape, &Convex::new(&b.shape, Frame::WORLD), material(), still, kept);
        })
    }

    pub fn find_statics(&self, slot: usize, out: &mut Findings) {
        let (index, moving) = (self.bodies.awake[slot], &self.moving[slot]);
        let (body, Self { map, bodies, .. }) = (self.bodies.at(index), *self);
        if !body.is_dynamic() {
            return;
        }
        self.prefetch_ahead_of(slot);
        let (travel, swing) = (moving.travel, moving.swing);
        let approach = Approach { travel, margin: moving.margin(), swing, is_second_static: true };
        let (statics, mut may_meet_an_edge) = (&mut out.scratch.statics, false);
        statics.list_bodies(bodies, index, moving.reach());
        if !statics.has_bodies() && map.has_no_solids() {
            return;
        }
        // Only the map never changes.
        let at_rest = self
            .at_rest(approach, moving.pace + moving.whirl, moving.radius)
            .filter(|_| !statics.has_bodies() && body.blocks(Filter::of(Filter::MAP)));
        let patches = if let Some((allowed, still)) = at_rest {
            let seen_from = (&Frame::WORLD, Quat::IDENTITY);
            let resting =
                Resting { between: [bodies.id(index); 2], first: body, seen_from, allowed };
            let old = (&bodies.rests[1], &mut out.scratch.rest_cursor);
            out.rests.carry_over(old, &resting, out.manifolds, |shape, kept| {
                statics.touch(map, bodies, body, shape, still, kept);
            })
        } else {
            may_meet_an_edge =
                statics.touch(map, bodies, body, &moving.shape(body), approach, out.manifolds);
            out.manifolds.finish()
        };
        if let Some(patches) = patches {
            let contact = Contact::new([slot as u32; 2], Partner::Static, patches);
            recall(bodies, index, &contact, out.manifolds);
            out.contacts.push(Contact { may_meet_an_edge, ..contact });
        }
    }
}

#[cfg(test)]
mod tests;
