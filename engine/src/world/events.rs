//! Telling a game which touches began and ended in a tick.

use glam::{DVec3, Vec3};

use super::{Bodies, sensors};
use crate::body::{Activity, BodyId, ColliderId};
use crate::tolerance::{TOUCH, TOUCH_ENDS};

/// What the engine could not do as it was asked in a tick, from
/// [`World::incidents`](crate::World::incidents).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Incident {
    /// A kinematic body has left a dynamic one nowhere to go, and so overlaps it.
    Crushed {
        /// The dynamic body.
        body: BodyId,
        /// The kinematic one.
        by: BodyId,
    },
    /// A body went past [`MAX_COORDINATE`](crate::limits::MAX_COORDINATE), and was stopped there.
    OutOfBounds(BodyId),
}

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
    /// Which of its colliders. Each pair of colliders has a touch of its own.
    pub collider: ColliderId,
    /// Which of the other body's, if it is against one.
    pub other_collider: Option<ColliderId>,
    /// Whether `collider` is a sensor. The rest is zero if it is, and for an end.
    pub is_sensed: bool,
    /// In newton seconds, along the normals, over the whole tick.
    pub impulse: f32,
    /// Where the most of it was taken.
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
    /// The map counts as the first collider of its body.
    pub colliders: [ColliderId; 2],
}

impl Touch {
    fn event(self, began: bool) -> ContactEvent {
        let Self { body, against, is_sensed, colliders: [collider, other] } = self;
        let other_collider = (against != Against::Map).then_some(other);
        let (point, normal) = (Vec3::ZERO, Vec3::ZERO);
        ContactEvent {
            began,
            body,
            against,
            collider,
            other_collider,
            is_sensed,
            impulse: 0.0,
            point,
            normal,
        }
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

/// One point of a touch, in one step of this tick.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub touch: Touch,
    pub impulse: f32,
    pub separation: f32,
    pub point: Vec3,
    pub normal: Vec3,
}

/// One point at which a body pushed a player or a mover, in one step of this tick.
#[derive(Clone, Copy, Debug)]
pub struct Push {
    /// The place of the pusher in the tick's list.
    pub source: usize,
    pub body: BodyId,
    pub collider: ColliderId,
    pub impulse: f32,
    pub point: Vec3,
    /// The way that the pusher was pushed.
    pub normal: Vec3,
    /// Of that point of the body, as the tick began.
    pub velocity: Vec3,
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
    pub fn update(
        &mut self,
        bodies: &Bodies,
        points: impl Iterator<Item = Found>,
        start_of: impl Fn(usize) -> DVec3,
    ) {
        self.list.clear();
        self.found.clear();
        self.found.extend(points.filter(|point| point.is_touching(&self.touches)));
        let bare = |touch| Found {
            touch,
            impulse: 0.0,
            separation: 0.0,
            point: Vec3::ZERO,
            normal: Vec3::ZERO,
        };
        sensors::each_touch(bodies, start_of, |touch| self.found.push(bare(touch)));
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

impl Found {
    /// A touch ends across a wider gap than it begins at, so a body that trembles reports nothing.
    fn is_touching(&self, touches: &[Touch]) -> bool {
        let gap = f64::from(self.separation);
        self.impulse > 0.0
            || gap <= TOUCH
            || (gap <= TOUCH_ENDS && touches.binary_search(&self.touch).is_ok())
    }
}
