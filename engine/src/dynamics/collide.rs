//! Finding a tick's contacts, and waking what they reach.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::Bodies;
use super::body::{Activity, Body};
use super::second_look::{lift, part};
use super::statics::Statics;
use super::warm_start::Partner;
use crate::contact::{self, Approach, Manifolds};
use crate::filter::Filter;
use crate::geometry::{Convex, Round, gap};
use crate::map::Map;
use crate::math::{Aabb, Frame, max};
use crate::shape::Material;
use crate::tolerance::{PARTING_SWEEPS, SKIN, SPECULATIVE, WAKING_SPEED};

/// A player as the solver sees it: a capsule that nothing can move, with a limit to its strength.
#[derive(Clone, Copy, Debug)]
pub struct Pusher {
    pub index: u32,
    pub capsule: Round,
    pub velocity: Vec3,
    /// In newtons, on each body.
    pub force: f32,
}

/// All that one body has with one partner. The map and every static body are a single partner.
#[derive(Clone, Debug)]
pub struct Contact {
    /// Places in the list of bodies that are awake. Only a pair uses the second.
    pub slots: [u32; 2],
    pub partner: Partner,
    pub patches: Range<usize>,
    /// A pusher's velocity and force.
    pub push: Option<(Vec3, f32)>,
}

/// A body and how far it may get this tick.
#[derive(Clone, Copy, Debug)]
struct Moving {
    frame: Frame,
    bounds: Aabb,
    travel: DVec3,
    swing: f64,
    /// The length of its travel, or of that of a body or player about to strike it.
    hurry: f64,
    /// The most that it may be lifted out of the map once the tick is solved.
    lift: f64,
    /// Whether it has a contact with what stands still, and with what moves.
    meets_statics: bool,
    meets_movers: bool,
}

impl Moving {
    fn new(body: &Body, gravity: Vec3, dt: f32) -> Self {
        let frame = body.frame();
        let shape = Convex::new(&body.shape, frame);
        let falls = body.is_dynamic() && !body.is_asleep();
        // Gravity widens the margin, but is no part of the forecast: the body may be resting.
        let travel = (body.velocity * dt).as_dvec3();
        let pull = if falls { gravity + body.drive[0] } else { Vec3::ZERO };
        let fall = f64::from(pull.length() * dt * dt);
        let swing = shape.swing(((body.spin + body.drive[1] * dt) * dt).as_dvec3());
        Self {
            frame,
            bounds: shape.bounds(),
            travel,
            swing,
            hurry: travel.length() + fall,
            lift: 0.0,
            meets_statics: false,
            meets_movers: false,
        }
    }

    fn shape<'a>(&self, body: &'a Body) -> Convex<'a> {
        Convex::new(&body.shape, self.frame)
    }

    fn margin(&self) -> f64 {
        SPECULATIVE + self.swing + self.hurry
    }

    fn reach(&self) -> Aabb {
        self.bounds.grown(self.margin() as f32)
    }

    fn approach(&self, other: &Self) -> Approach {
        let travel = self.travel - other.travel;
        // Bodies that move together still meet if something stops the one in front.
        let closing = max(travel.length(), max(self.hurry, other.hurry));
        let swing = self.swing + other.swing;
        Approach { travel, margin: SPECULATIVE + swing + closing, swing, is_second_static: false }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Contacts {
    pub manifolds: Manifolds,
    pub pairs: Vec<Contact>,
    pub pushes: Vec<Contact>,
    pub statics: Vec<Contact>,
    gravity: Vec3,
    dt: f32,
    /// One for each body that is awake.
    moving: Vec<Moving>,
    nearby: Vec<u32>,
    statics_near: Statics,
    /// For the second look, which must leave the tick's own manifolds for the events.
    at_the_end: Manifolds,
}

impl Contacts {
    pub fn find(
        &mut self,
        map: &Map,
        bodies: &mut Bodies,
        pushers: &[Pusher],
        gravity: Vec3,
        dt: f32,
    ) {
        (self.gravity, self.dt) = (gravity, dt);
        self.manifolds.clear();
        self.moving.clear();

        for list in [&mut self.pairs, &mut self.pushes, &mut self.statics] {
            list.clear();
        }
        bodies.renumber_awake();
        self.admit_woken(bodies);
        for pusher in pushers {
            self.find_pushes(bodies, pusher);
        }
        // The list grows as contacts wake more bodies.
        let mut slot = 0;
        while slot < bodies.awake.len() {
            self.find_pairs(bodies, slot);
            slot += 1;
        }
        self.pass_on_hurry();
        for slot in 0..bodies.awake.len() {
            self.find_statics(map, bodies, slot);
        }
    }

    /// Where the body in a slot was when the tick began.
    pub fn start_of(&self, slot: usize) -> DVec3 {
        self.moving[slot].frame.origin
    }

    pub fn touches_only_statics(&self, slot: usize) -> bool {
        self.moving[slot].meets_statics && !self.moving[slot].meets_movers
    }

    /// For a body that has turned too far for its contacts to have foreseen, moving by `swing`.
    pub fn ask_second_look(&mut self, slot: usize, swing: f32) {
        let moving = &mut self.moving[slot];
        if moving.meets_statics {
            moving.lift = max(moving.lift, moving.travel.length() + f64::from(swing));
        }
    }

    /// A sleeper's leaf need hold no more than its shape, so the search covers its margin as well.
    /// Otherwise whether it was found would depend on the history of the tree.
    fn list_within(&mut self, bodies: &Bodies, reach: Aabb) {
        let margin = 1.5 * SPECULATIVE as f32 + self.gravity.length() * self.dt * self.dt;
        bodies.list_near(&reach.grown(margin), &mut self.nearby);
    }

    fn admit_woken(&mut self, bodies: &mut Bodies) {
        for slot in self.moving.len()..bodies.awake.len() {
            self.moving.push(Moving::new(&bodies.all[bodies.awake[slot]], self.gravity, self.dt));
            self.cover(bodies, slot);
        }
    }

    fn cover(&self, bodies: &mut Bodies, slot: usize) {
        bodies.tree.cover(bodies.all[bodies.awake[slot]].leaf, self.moving[slot].reach(), 0.0);
    }

    /// Wakes a body if it is asleep, and returns its slot.
    fn slot_of(&mut self, bodies: &mut Bodies, index: u32) -> usize {
        if let Activity::Awake { slot } = bodies.all[index].activity {
            return slot as usize;
        }
        let slot = bodies.awake.len();
        bodies.wake(index);
        self.admit_woken(bodies);
        slot
    }

    fn moving_of(&self, body: &Body) -> Moving {
        match body.activity {
            Activity::Awake { slot } => self.moving[slot as usize],
            _ => Moving::new(body, self.gravity, self.dt),
        }
    }

    fn find_pushes(&mut self, bodies: &mut Bodies, pusher: &Pusher) {
        // The player stops a skin short of what it walks into, so that is where its push begins.
        let shape = Convex::Round(pusher.capsule.grown(SKIN));
        let travel = (pusher.velocity * self.dt).as_dvec3();
        let player = Moving {
            frame: Frame::new(Vec3::ZERO, glam::Quat::IDENTITY),
            bounds: shape.bounds(),
            travel,
            swing: 0.0,
            hurry: travel.length(),
            lift: 0.0,
            meets_statics: false,
            meets_movers: false,
        };
        self.list_within(bodies, player.reach());
        for place in 0..self.nearby.len() {
            let index = self.nearby[place];
            let body = &bodies.all[index];
            let moving = self.moving_of(body);
            let is_near = body.is_dynamic()
                && body.blocks(Filter::of(Filter::PLAYERS))
                && moving.reach().overlaps(&player.reach());
            if !is_near
                || (body.is_asleep() && !walks_into(&player, &shape, &moving.shape(body), self.dt))
            {
                continue;
            }
            contact::between(
                &moving.shape(body),
                &shape,
                Material::SLIPPERY,
                moving.approach(&player),
                &mut self.manifolds,
            );
            if let Some(patches) = self.manifolds.finish() {
                let slot = self.slot_of(bodies, index);
                self.moving[slot].hurry = max(self.moving[slot].hurry, player.hurry);
                self.moving[slot].meets_movers = true;
                self.cover(bodies, slot);
                let push = Some((pusher.velocity, pusher.force));
                self.pushes.push(Contact {
                    slots: [slot as u32; 2],
                    partner: Partner::Player(pusher.index),
                    patches,
                    push,
                });
            }
        }
    }

    /// With each body that is asleep, or later in the list of those awake.
    fn find_pairs(&mut self, bodies: &mut Bodies, slot: usize) {
        let (index, moving) = (bodies.awake[slot], self.moving[slot]);
        let reach = moving.reach();
        self.list_within(bodies, reach);
        for place in 0..self.nearby.len() {
            let other_index = self.nearby[place];
            let (body, other) = (&bodies.all[index], &bodies.all[other_index]);
            let is_due = match other.activity {
                Activity::Awake { slot: theirs } => theirs as usize > slot,
                Activity::Asleep { .. } => true,
                Activity::Static => false,
            };
            if !is_due || !(body.is_dynamic() || other.is_dynamic()) || !body.collides_with(other) {
                continue;
            }
            let theirs = self.moving_of(other);
            if !theirs.reach().overlaps(&reach) {
                continue;
            }
            // The lower index comes first whichever woke first, so the pair finds its old impulses.
            let mut sides = [(&moving, body), (&theirs, other)];
            if other_index < index {
                sides.reverse();
            }
            let [(first, first_body), (second, second_body)] = sides;
            let material = body.material.against(other.material);
            contact::between(
                &first.shape(first_body),
                &second.shape(second_body),
                material,
                first.approach(second),
                &mut self.manifolds,
            );
            if let Some(patches) = self.manifolds.finish() {
                let other_slot = self.slot_of(bodies, other_index);
                let slots =
                    if index < other_index { [slot, other_slot] } else { [other_slot, slot] };
                let partner = Partner::Body(index.max(other_index));
                self.pairs.push(Contact {
                    slots: slots.map(|slot| slot as u32),
                    partner,
                    patches,
                    push: None,
                });
            }
        }
    }

    /// A body that is struck may be driven into the map within the same tick.
    fn pass_on_hurry(&mut self) {
        for pair in &self.pairs {
            let [a, b] = pair.slots.map(|slot| slot as usize);
            let hurry = max(self.moving[a].travel.length(), self.moving[b].travel.length());
            for slot in [a, b] {
                self.moving[slot].hurry = max(self.moving[slot].hurry, hurry);
                self.moving[slot].meets_movers = true;
            }
        }
    }

    fn find_statics(&mut self, map: &Map, bodies: &Bodies, slot: usize) {
        let (index, moving) = (bodies.awake[slot], &self.moving[slot]);
        if !bodies.all[index].is_dynamic() {
            return;
        }
        let approach = Approach {
            travel: moving.travel,
            margin: moving.margin(),
            swing: moving.swing,
            is_second_static: true,
        };
        let shape = moving.shape(&bodies.all[index]);
        if self.statics_near.touch(map, bodies, index, &shape, approach, &mut self.manifolds) {
            self.moving[slot].lift = moving.travel.length() + moving.swing;
        }
        if let Some(patches) = self.manifolds.finish() {
            self.moving[slot].meets_statics = true;
            self.statics.push(Contact {
                slots: [slot as u32; 2],
                partner: Partner::Static,
                patches,
                push: None,
            });
        }
    }

    /// After the solver: undoes the overlaps that contacts found at the start of the tick could not
    /// foresee.
    ///
    /// A face's normal holds for a whole tick, but an edge's or a curve's turns with the bodies, and
    /// when a side lies almost along an edge the touch can race to the far end.
    pub fn look_again(&mut self, map: &Map, bodies: &mut Bodies) {
        for _ in 0..PARTING_SWEEPS {
            let mut has_parted = false;
            for pair in &self.pairs {
                let [a, b] = pair.slots.map(|slot| slot as usize);
                let approach = self.moving[a].approach(&self.moving[b]);
                // Parting one pair may have moved either body into a slow neighbour.
                let moved = max(
                    approach.travel.length() + approach.swing,
                    max(self.moving[a].lift, self.moving[b].lift),
                );
                if moved > SPECULATIVE && part(bodies, pair.slots, moved) {
                    has_parted = true;
                    for slot in [a, b] {
                        self.moving[slot].lift = max(self.moving[slot].lift, moved);
                    }
                }
            }
            if !has_parted {
                break;
            }
        }
        for (slot, moving) in self.moving.iter().enumerate().filter(|(_, moving)| moving.lift > 0.0)
        {
            lift(
                map,
                bodies,
                bodies.awake[slot],
                moving.lift,
                &mut self.statics_near,
                &mut self.at_the_end,
            );
        }
    }
}

fn walks_into(player: &Moving, capsule: &Convex, shape: &Convex, dt: f32) -> bool {
    let nearest = gap(shape, capsule, player.hurry);
    let closing = nearest.normal.dot(player.travel);
    closing > max(nearest.distance, WAKING_SPEED * f64::from(dt))
}
