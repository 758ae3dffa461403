//! The set of bodies: where each is in the broad phase, and which are awake.

use glam::Vec3;

use crate::body::{Activity, Body, BodyDef, BodyId, BodyKind, Target};
use crate::collision::{Broad, Ground};
use crate::error::Error;
use crate::geometry::{Convex, Solid, gap};
use crate::limits::MAX_BODIES;
use crate::map::Map;
use crate::math::{Aabb, max};
use crate::slots::Slots;
use crate::tolerance::MARGIN;

#[derive(Clone, Debug, Default)]
pub struct Bodies {
    pub(super) all: Slots<Body>,
    pub(super) awake: Vec<u32>,
    /// The bodies that can move, and those that cannot.
    pub(super) broad: Broad,
    fixed: Broad,
    /// How many report their contacts.
    pub(super) reporting: usize,
    pub(super) sensors: Vec<u32>,
    /// No body has a larger scale of gravity. It only widens searches.
    pub(super) strongest_gravity: f32,
}

fn stale(id: BodyId) -> Error {
    Error::StaleHandle { what: "body", index: id.index() }
}

impl Bodies {
    /// For bodies that already know whether they are awake.
    pub(super) fn of(all: Slots<Body>) -> Self {
        let indices: Vec<_> = all.iter().map(|(key, _)| key.index).collect();
        let mut bodies = Self { all, ..Self::default() };
        for index in indices {
            bodies.enrol(index);
            if let Activity::Awake { .. } = bodies.all[index].activity {
                bodies.awake.push(index);
            }
        }
        bodies
    }

    pub fn at(&self, index: u32) -> &Body {
        &self.all[index]
    }

    pub fn id(&self, index: u32) -> BodyId {
        BodyId(self.all.key(index))
    }

    pub fn ground<'a>(&'a self, map: &'a Map) -> Ground<'a> {
        Ground { map, bodies: &self.all, fixed: self.fixed.tree() }
    }

    pub fn has_a_kinematic_under_way(&self) -> bool {
        self.awake.iter().any(|&index| !self.all[index].is_dynamic())
    }

    /// Visits, in no set order, at least every body whose box passes `test`.
    pub fn visit(&self, test: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(u32)) {
        self.fixed.tree().visit(&test, &mut visit);
        self.broad.tree().visit(test, visit);
    }

    /// By index, at least the bodies that can move and whose boxes overlap `bounds`. Which others
    /// it lists depends on the tree's history, and must never reach the physics.
    pub(super) fn list_near(&self, bounds: &Aabb, found: &mut Vec<u32>) {
        self.broad.tree().list(bounds, found);
        found.sort_unstable();
    }

    /// The same for `bounds` round the body at `index`. It seldom has to search the tree, and may
    /// then name some that [cannot be paired](Self::can_be_paired).
    #[inline]
    pub(super) fn list_round<'a>(
        &'a self,
        index: u32,
        bounds: &Aabb,
        found: &'a mut Vec<u32>,
    ) -> &'a [u32] {
        self.broad.neighbours(index, bounds).unwrap_or_else(|| {
            self.list_near(bounds, found);
            found
        })
    }

    /// Whether there is still a body at `index`, and it is no part of the ground.
    #[inline]
    pub(super) fn can_be_paired(&self, index: u32) -> bool {
        self.all.at(index).is_some_and(|it| it.kind != BodyKind::Fixed)
    }

    pub(super) fn get(&self, id: BodyId) -> Result<&Body, Error> {
        self.all.get(id.0).ok_or_else(|| stale(id))
    }

    pub(super) fn add(&mut self, def: &BodyDef) -> Result<BodyId, Error> {
        if self.all.len() >= MAX_BODIES {
            return Err(Error::TooMany { what: "bodies", limit: MAX_BODIES });
        }
        let id = BodyId(self.all.insert(Body::new(def)?));
        self.enrol(id.index());
        self.wake(id.index());
        if !self.all[id.index()].is_dynamic() {
            self.disturb(id.index());
        }
        Ok(id)
    }

    fn broad_of(&mut self, index: u32) -> &mut Broad {
        if self.all[index].kind == BodyKind::Fixed { &mut self.fixed } else { &mut self.broad }
    }

    fn enrol(&mut self, index: u32) {
        let body = &self.all[index];
        self.reporting += usize::from(body.reports);
        self.strongest_gravity = max(self.strongest_gravity, body.gravity_scale.abs());
        if body.colliders.has_sensor {
            self.sensors.push(index);
        }
        let bounds = body.bounds();
        self.broad_of(index).insert(index, bounds);
    }

    pub(super) fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        self.get(id)?;
        self.disturb(id.index());
        self.broad_of(id.index()).remove(id.index());
        let body = self.all.remove(id.0).ok_or_else(|| stale(id))?;
        self.reporting -= usize::from(body.reports);
        for list in [&mut self.awake, &mut self.sensors] {
            list.retain(|&index| index != id.index());
        }
        Ok(())
    }

    /// For a change that may take a body from under others, or put it into them.
    pub(super) fn change(
        &mut self,
        id: BodyId,
        change: impl FnOnce(&mut Body),
    ) -> Result<(), Error> {
        self.get(id)?;
        self.disturb(id.index());
        let body = &mut self.all[id.index()];
        let had_sensor = body.colliders.has_sensor;
        change(body);
        if body.colliders.has_sensor != had_sensor {
            self.sensors.retain(|&index| index != id.index());
            self.sensors.extend(body.colliders.has_sensor.then_some(id.index()));
        }
        let bounds = body.bounds();
        self.strongest_gravity = max(self.strongest_gravity, body.gravity_scale.abs());
        self.broad_of(id.index()).cover(id.index(), bounds, Vec3::ZERO);
        self.disturb(id.index());
        Ok(())
    }

    /// It wakes what it may have held up, and what may now hold it.
    pub(super) fn set_kind(&mut self, index: u32, kind: BodyKind) {
        self.disturb(index);
        self.broad_of(index).remove(index);
        let body = &mut self.all[index];
        (body.kind, body.drive, body.wet) = (kind, Default::default(), Default::default());
        (body.target, body.is_placed) = (Target::None, true);
        body.obey_locks();
        if kind == BodyKind::Fixed {
            (body.velocity, body.spin, body.activity) = (Vec3::ZERO, Vec3::ZERO, Activity::Static);
            body.before = None;
            self.awake.retain(|&other| other != index);
        }
        let bounds = body.bounds();
        self.broad_of(index).insert(index, bounds);
        self.disturb(index);
    }

    /// For a piece of map that may have been put part way through bodies.
    pub(super) fn note_placed_within(&mut self, bounds: &Aabb) {
        let mut near = Vec::new();
        self.list_near(bounds, &mut near);
        for index in near {
            let body = &mut self.all[index];
            body.is_placed |= body.bounds().overlaps(bounds);
        }
    }

    /// Wakes all that could be touching something within an `outline`. Boxes alone would wake more or
    /// fewer, by how the world faces.
    pub(super) fn disturb_within(&mut self, outline: &Convex, may_meet: impl Fn(&Body) -> bool) {
        let (margin, mut near) = (2.0 * MARGIN.1[1], Vec::new());
        self.list_near(&outline.bounds().grown(margin as f32), &mut near);
        for index in near {
            let body = &self.all[index];
            let own = body.colliders.outline(&body.centred_frame());
            // The depth of an overlap is dear, and is not needed.
            let is_within = outline.distance_to(own.centre()) <= 0.0;
            if may_meet(body) && (is_within || gap(outline, &own, margin).distance <= margin) {
                self.rouse(index);
            }
        }
    }

    pub(super) fn set_motion(
        &mut self,
        id: BodyId,
        velocity: Vec3,
        spin: Vec3,
    ) -> Result<(), Error> {
        self.all.get_mut(id.0).ok_or_else(|| stale(id))?.set_motion(velocity, spin)?;
        self.rouse(id.index());
        Ok(())
    }

    /// Wakes a body, or if it is awake starts its wait for sleep again.
    pub(super) fn rouse(&mut self, index: u32) {
        self.all[index].still_time = 0.0;
        self.wake(index);
    }

    /// Wakes a body and whatever could be resting on it or hanging from it.
    fn disturb(&mut self, cause: u32) {
        let (frame, colliders) =
            (self.all[cause].centred_frame(), self.all[cause].colliders.clone());
        self.disturb_within(&colliders.outline(&frame), |other| {
            other.colliders.may_meet(&colliders)
        });
        for place in 0..self.all[cause].ties.len() {
            self.all[cause].ties[place].other.into_iter().for_each(|other| self.rouse(other));
        }
        self.rouse(cause);
    }

    /// Adds a body, and the rest of its island, to the end of the list of those awake.
    pub(super) fn wake(&mut self, mut index: u32) {
        loop {
            let body = &mut self.all[index];
            let next = match body.activity {
                Activity::Asleep { next } => next,
                Activity::Static if body.can_move() => index,
                _ => return,
            };
            body.activity = Activity::Awake { slot: self.awake.len() as u32 };
            body.still_time = 0.0;
            self.awake.push(index);
            index = next;
        }
    }

    /// Puts a body to sleep in the ring of `first`, which must be the first of its island to sleep.
    pub(super) fn put_to_sleep(&mut self, index: u32, first: u32) {
        let after_first =
            std::mem::replace(&mut self.all[first].activity, Activity::Asleep { next: index });
        let body = &mut self.all[index];
        if index != first {
            body.activity = after_first;
        }
        (body.velocity, body.spin) = (Vec3::ZERO, Vec3::ZERO);
    }

    /// Puts the list of those awake in order of index, without any that have stopped for good.
    pub(super) fn renumber_awake(&mut self) {
        self.awake.sort_unstable();
        let mut slot = 0;
        self.awake.retain(|&index| {
            let body = &mut self.all[index];
            body.activity =
                if body.can_move() { Activity::Awake { slot } } else { Activity::Static };
            slot += u32::from(body.can_move());
            body.can_move()
        });
    }

    /// A body's place in the list of those awake.
    #[inline]
    pub(super) fn slot_of(&self, index: u32) -> Option<usize> {
        match self.all[index].activity {
            Activity::Awake { slot } => Some(slot as usize),
            _ => None,
        }
    }
}
