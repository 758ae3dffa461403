//! Telling a game which touches began and ended in a tick.

use glam::Vec3;

use super::Bodies;
use super::body::{Activity, Body, BodyId};
use super::collide::{Contact, Contacts};
use super::sensors;
use super::warm_start::Partner;
use crate::contact::{Manifolds, Outcome, Source};
use crate::geometry::Solid;
use crate::tolerance::{PAIR_SLOP, TOUCH};

/// A touch that began or ended, from [`World::events`](crate::World::events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// Whether the touch began, rather than ended.
    pub began: bool,
    /// The sensor, the body on the map, or of two bodies the one with the lower index. If a touch
    /// ended because a body was removed, that body's handle is stale.
    pub body: BodyId,
    /// What it touches.
    pub against: Against,
    /// Whether `body` is a sensor. The rest is zero if it is, and for an end.
    pub is_sensed: bool,
    /// In newton seconds, along the normals, over the whole tick.
    pub impulse: f32,
    /// The point that took the most of it, at the end of the tick.
    pub point: Vec3,
    /// The way that `body` was pushed there.
    pub normal: Vec3,
}

/// What a body touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Against {
    /// Any of the map's triangles and bounds.
    Map,
    /// Another body.
    Body(BodyId),
}

/// Ordered as events are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Touch {
    pub body: BodyId,
    pub against: Against,
    pub is_sensed: bool,
}

impl Touch {
    fn event(self, began: bool) -> ContactEvent {
        let Self { body, against, is_sensed } = self;
        let (point, normal) = (Vec3::ZERO, Vec3::ZERO);
        ContactEvent { began, body, against, is_sensed, impulse: 0.0, point, normal }
    }

    /// Whether it holds without being found again, since neither side was looked at this tick.
    fn is_dormant(self, bodies: &Bodies) -> bool {
        let lies_still =
            |id| bodies.get(id).is_ok_and(|body| !matches!(body.activity, Activity::Awake { .. }));
        !self.is_sensed
            && lies_still(self.body)
            && match self.against {
                Against::Map => true,
                Against::Body(other) => lies_still(other),
            }
    }
}

/// One point of a touch that was found this tick.
#[derive(Clone, Copy, Debug)]
struct Found {
    touch: Touch,
    impulse: f32,
    point: Vec3,
    normal: Vec3,
}

#[derive(Clone, Debug, Default)]
pub struct Events {
    /// In order. All else is of the last tick only.
    pub touches: Vec<Touch>,
    pub list: Vec<ContactEvent>,
    found: Vec<Found>,
}

impl Events {
    pub fn of(touches: Vec<Touch>) -> Self {
        Self { touches, ..Self::default() }
    }

    /// After the bodies have moved, and before any is put to sleep.
    pub fn update(&mut self, bodies: &Bodies, contacts: &Contacts) {
        self.list.clear();
        self.found.clear();
        if bodies.reporting > 0 {
            for contact in contacts.pairs.iter().chain(&contacts.statics) {
                self.find_in(contact, bodies, contacts);
            }
        }
        let bare = |touch| Found { touch, impulse: 0.0, point: Vec3::ZERO, normal: Vec3::ZERO };
        sensors::each_touch(bodies, contacts, |touch| self.found.push(bare(touch)));
        let dormant = self.touches.iter().filter(|touch| touch.is_dormant(bodies));
        self.found.extend(dormant.map(|&touch| bare(touch)));
        // The hardest point comes first. The rest of the key leaves the sort no ties to settle.
        self.found.sort_unstable_by_key(|found| {
            let [point, normal] =
                [found.point, found.normal].map(|v| v.to_array().map(f32::to_bits));
            (found.touch, std::cmp::Reverse(found.impulse.to_bits()), point, normal)
        });
        self.compare();
    }

    fn find_in(&mut self, contact: &Contact, bodies: &Bodies, contacts: &Contacts) {
        let index = bodies.awake_in(contact.slots[0]);
        let body = bodies.at(index);
        let Manifolds { patches, points, outcomes, .. } = &contacts.manifolds;
        for patch in &patches[contact.patches.clone()] {
            for (point, outcome) in patch.points.clone().map(|at| (&points[at], &outcomes[at])) {
                let other = match (contact.partner, point.source) {
                    (Partner::Body(other), _) | (_, Source::Body(other)) => Some(other),
                    _ => None,
                };
                if !(body.reports || other.is_some_and(|other| bodies.at(other).reports)) {
                    continue;
                }
                let (first, against, sense) = match other {
                    None => (index, Against::Map, 1.0),
                    Some(other) if other < index => (other, Against::Body(bodies.id(index)), -1.0),
                    Some(other) => (index, Against::Body(bodies.id(other)), 1.0),
                };
                let touch = Touch { body: bodies.id(first), against, is_sensed: false };
                if self.is_touching(touch, outcome) {
                    let at = place_of(outcome, body);
                    let normal = patch.normal * sense;
                    self.found.push(Found { touch, impulse: outcome.load, point: at, normal });
                }
            }
        }
    }

    /// A touch ends across a wider gap than it begins at, so a body that trembles reports nothing.
    fn is_touching(&self, touch: Touch, outcome: &Outcome) -> bool {
        let gap = f64::from(outcome.separation);
        outcome.load > 0.0
            || gap <= TOUCH
            || (gap <= PAIR_SLOP && self.touches.binary_search(&touch).is_ok())
    }

    fn compare(&mut self) {
        let is_found =
            |touch| self.found.binary_search_by_key(&touch, |found| &found.touch).is_ok();
        let ended = self.touches.iter().filter(|touch| !is_found(touch));
        self.list.extend(ended.map(|touch| touch.event(false)));
        let each_touch = || self.found.chunk_by(|a, b| a.touch == b.touch);
        for points in each_touch() {
            let Found { touch, point, normal, .. } = points[0];
            if self.touches.binary_search(&touch).is_err() {
                let impulse = points.iter().map(|point| point.impulse).sum();
                self.list.push(ContactEvent { impulse, point, normal, ..touch.event(true) });
            }
        }
        self.touches.clear();
        self.touches.extend(each_touch().map(|points| points[0].touch));
    }
}

fn place_of(outcome: &Outcome, body: &Body) -> Vec3 {
    (body.convex().centre() + outcome.arm.as_dvec3()).as_vec3()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_touch_begins_with_a_load_or_no_gap_and_lasts_across_a_small_one() {
        let touch = Touch { body: BodyId::from_bits(0), against: Against::Map, is_sensed: false };
        let cases = [(1.0, 0.1), (0.0, 0.0), (0.0, 0.001), (0.0, 0.003)];
        let holds = |events: Events| {
            cases.map(|(load, separation)| {
                events.is_touching(touch, &Outcome { load, separation, arm: Vec3::ZERO })
            })
        };
        assert_eq!(holds(Events::default()), [true, true, false, false]);
        assert_eq!(holds(Events::of(vec![touch])), [true, true, true, false]);
    }
}
