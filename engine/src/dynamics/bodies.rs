//! The set of bodies: where each is in the broad phase, and which are awake.

use glam::{Quat, Vec3};

use super::body::{Activity, Body, BodyDef, BodyId};
use super::broad::Broad;
use super::impulses::Impulses;
use super::rests::Rests;
use super::roster::Roster;
use super::warm_start::Remembered;
use crate::error::{self, Error};
use crate::filter::Filter;
use crate::limits::MAX_BODIES;
use crate::math::Aabb;
use crate::slots::Slots;
use crate::tolerance::SPECULATIVE;

#[derive(Clone, Debug, Default)]
pub struct Bodies {
    pub(super) all: Slots<Body>,
    pub(super) awake: Vec<u32>,
    pub(super) broad: Broad,
    pub(super) roster: Roster,
    /// How many are not dynamic, and how many report their contacts.
    pub(super) immovable: usize,
    pub(super) reporting: usize,
    pub(super) sensors: Vec<u32>,
    pub(super) impulses: Impulses,
    /// Of pairs, and of bodies on the map.
    pub(super) rests: [Rests; 2],
}

fn stale(id: BodyId) -> Error {
    Error::StaleHandle { what: "body", index: id.index() }
}

impl Bodies {
    /// For bodies that already know whether they are awake, and the impulses of each in turn.
    pub(super) fn of(all: Slots<Body>, impulses: Vec<Vec<Remembered>>) -> Self {
        let indices: Vec<_> = all.iter().map(|(key, _)| key.index).collect();
        let mut bodies = Self { all, ..Self::default() };
        for (index, impulses) in indices.into_iter().zip(impulses) {
            bodies.enrol(index);
            impulses.into_iter().for_each(|impulse| bodies.impulses.push(index, impulse));
            if let Activity::Awake { .. } = bodies.all[index].activity {
                bodies.awake.push(index);
            }
        }
        bodies
    }

    pub fn at(&self, index: u32) -> &Body {
        &self.all[index]
    }

    /// The index of the body in a slot of the list of those awake.
    pub fn awake_in(&self, slot: u32) -> u32 {
        self.awake[slot as usize]
    }

    pub fn id(&self, index: u32) -> BodyId {
        BodyId(self.all.key(index))
    }

    /// Visits, in no set order, at least every body whose box passes `test`.
    pub fn visit(&self, test: impl Fn(&Aabb) -> bool, visit: impl FnMut(u32)) {
        self.broad.tree().visit(test, visit);
    }

    /// Of at least the bodies whose boxes overlap `bounds`, those that are `wanted`, by index: the
    /// tree's shape, which depends on its history, must never reach the physics.
    pub(super) fn list_near(
        &self,
        bounds: &Aabb,
        found: &mut Vec<u32>,
        wanted: impl Fn(&Body) -> bool,
    ) {
        self.broad.tree().list(bounds, found);
        found.retain(|&index| wanted(&self.all[index]));
        found.sort_unstable();
    }

    /// The same for `bounds` round the body at `index`, of those whose indices pass a `sieve`.
    /// It is quicker, since it seldom searches the tree or fetches the rest.
    #[inline]
    pub(super) fn list_round(
        &self,
        (index, bounds): (u32, &Aabb),
        found: &mut Vec<u32>,
        sieve: impl Fn(u32) -> bool,
        wanted: impl Fn(&Body) -> bool,
    ) {
        let Some(neighbours) = self.broad.neighbours(index, bounds) else {
            self.list_near(bounds, found, wanted);
            return found.retain(|&other| sieve(other));
        };
        // With no branch on the answer, which cannot be foreseen.
        found.resize(neighbours.len(), 0);
        let (mut kept, places) = (0, found.as_mut_slice());
        for &other in neighbours {
            places[kept] = other;
            kept += usize::from(sieve(other));
        }
        found.truncate(kept);
        found.retain(|&other| self.all.at(other).is_some_and(&wanted));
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

    fn enrol(&mut self, index: u32) {
        let body = &self.all[index];
        self.impulses.clear(index);
        self.broad.insert(index, body.convex().bounds());
        self.immovable += usize::from(!body.is_dynamic());
        self.reporting += usize::from(body.reports);
        if body.is_sensor {
            self.sensors.push(index);
        }
    }

    pub(super) fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        self.get(id)?;
        self.disturb(id.index());
        let body = self.all.remove(id.0).ok_or_else(|| stale(id))?;
        self.broad.remove(id.index());
        self.immovable -= usize::from(!body.is_dynamic());
        self.reporting -= usize::from(body.reports);
        for list in [&mut self.awake, &mut self.sensors] {
            list.retain(|&index| index != id.index());
        }
        Ok(())
    }

    pub(super) fn set_pose(
        &mut self,
        id: BodyId,
        position: Vec3,
        rotation: Quat,
    ) -> Result<(), Error> {
        let pose = (error::position("position", position)?, error::unit_rotation(rotation)?);
        self.change(id, |body| (body.position, body.rotation) = pose)
    }

    pub(super) fn set_filter(&mut self, id: BodyId, filter: Filter) -> Result<(), Error> {
        self.change(id, |body| body.filter = filter)
    }

    /// For a change that may take a body from under others, or put it into them.
    fn change(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) -> Result<(), Error> {
        self.get(id)?;
        self.disturb(id.index());
        let body = &mut self.all[id.index()];
        change(body);
        self.impulses.clear(id.index());
        self.broad.cover(id.index(), body.convex().bounds(), 0.0);
        self.disturb(id.index());
        Ok(())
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

    /// Moves a body that is awake, and sees that queries find it there.
    pub(super) fn nudge(&mut self, index: u32, by: Vec3) {
        self.all[index].position += by;
        self.follow(index);
    }

    /// Sees that queries find a body that is awake where it now is. The next tick tightens its box.
    pub(super) fn follow(&mut self, index: u32) {
        self.broad.cover(index, self.all[index].convex().bounds(), f32::INFINITY);
    }

    /// Wakes a body and whatever could be resting on it, and has them forget their impulses with it.
    fn disturb(&mut self, cause: u32) {
        let bounds = self.all[cause].convex().bounds().grown(SPECULATIVE as f32);
        let mut near = Vec::new();
        self.list_near(&bounds, &mut near, |other| {
            other.collides_with(&self.all[cause]) && other.convex().bounds().overlaps(&bounds)
        });
        for index in near {
            self.impulses.retain(index, |remembered| !remembered.is_with_body(cause));
            self.rouse(index);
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

    /// Puts the list of those awake in order of index, without any that have stopped for good.
    pub(super) fn renumber_awake(&mut self) {
        self.roster.clear(self.all.places());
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
}

#[cfg(test)]
mod tests;
