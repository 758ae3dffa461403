//! Finding a tick's contacts, and waking what they reach.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::Bodies;
use super::body::Activity;
use super::moving::Moving;
use super::narrow::{Findings, Outlook, Scratch, to_search};
use super::rests::Rests;
use super::second_look::{lift, part};
use super::shares::Shares;
use super::solver::pay_for_lift;
use super::warm_start::{Partner, recall};
use crate::contact::{self, Manifolds};
use crate::filter::Filter;
use crate::geometry::{Convex, Round, gap};
use crate::map::Map;
use crate::math::max;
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
    /// Whether it is with a static edge or body, whose normal may turn during the tick.
    pub may_meet_an_edge: bool,
}

impl Contact {
    pub fn new(slots: [u32; 2], partner: Partner, patches: Range<usize>) -> Self {
        Self { slots, partner, patches, push: None, may_meet_an_edge: false }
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
    /// This tick's, which replace the bodies' own once they are whole.
    rests: [Rests; 2],
    scratch: Scratch,
    shares: Shares,
    /// For the second look, which must leave the tick's own manifolds for the events.
    at_the_end: Manifolds,
    /// How many bodies awake its lists have been given room for.
    room: usize,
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
        if bodies.awake.len() > self.room {
            self.make_room(bodies);
        }
        self.admit_woken(bodies);
        for pusher in pushers {
            self.find_pushes(map, bodies, pusher);
        }
        self.rests.iter_mut().for_each(Rests::clear);
        // The list grows as contacts wake more bodies.
        let mut done = 0;
        while done < bodies.awake.len() {
            let slots = done..bodies.awake.len();
            done = slots.end;
            self.find_pairs(map, bodies, slots);
        }
        self.pass_on_hurry();
        self.find_statics(map, bodies);
        self.rests.iter_mut().zip(&mut bodies.rests).for_each(|(new, old)| new.replace(old));
    }

    /// Otherwise a list would first allocate at whatever tick first needed it.
    #[cold]
    fn make_room(&mut self, bodies: &mut Bodies) {
        self.room = bodies.awake.len().next_power_of_two();
        self.manifolds.make_room(self.room);
        self.at_the_end.make_room(0);
        self.rests.iter_mut().chain(&mut bodies.rests).for_each(|rests| rests.make_room(self.room));
        for list in [&mut self.pairs, &mut self.pushes, &mut self.statics] {
            list.reserve(self.room);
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
        moving.tumbled = swing.into();
        if moving.meets_statics {
            moving.lift = max(moving.lift, moving.pace + f64::from(swing));
        }
    }

    fn admit_woken(&mut self, bodies: &mut Bodies) {
        for slot in self.moving.len()..bodies.awake.len() {
            self.moving.push(Moving::new(&bodies.all[bodies.awake[slot]], self.gravity, self.dt));
            self.cover(bodies, slot);
        }
    }

    fn cover(&self, bodies: &mut Bodies, slot: usize) {
        let searched = to_search(self.moving[slot].reach(), self.gravity, self.dt);
        bodies.broad.cover(bodies.awake[slot], searched, 0.0);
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

    fn find_pushes(&mut self, map: &Map, bodies: &mut Bodies, pusher: &Pusher) {
        // The player stops a skin short of what it walks into, so that is where its push begins.
        let shape = Convex::Round(pusher.capsule.grown(SKIN));
        let player = Moving::unturning(&shape, (pusher.velocity * self.dt).as_dvec3());
        let (gravity, dt) = (self.gravity, self.dt);
        bodies.list_near(
            &to_search(player.reach(), gravity, dt),
            &mut self.scratch.nearby,
            |body| body.is_dynamic() && body.blocks(Filter::of(Filter::PLAYERS)),
        );
        for place in 0..self.scratch.nearby.len() {
            let index = self.scratch.nearby[place];
            let body = &bodies.all[index];
            let moving = Outlook { map, bodies, moving: &self.moving, gravity, dt }.moving_of(body);
            if !moving.reach().overlaps(&player.reach())
                || (body.is_asleep() && !walks_into(&player, &shape, &moving.shape(body), dt))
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
                self.moving[slot].meet_mover(player.hurry());
                self.cover(bodies, slot);
                let contact =
                    Contact::new([slot as u32; 2], Partner::Player(pusher.index), patches);
                recall(bodies, index, &contact, &mut self.manifolds);
                self.pushes
                    .push(Contact { push: Some((pusher.velocity, pusher.force)), ..contact });
            }
        }
    }

    /// For the bodies in `slots`. It wakes the sleepers that they reach.
    fn find_pairs(&mut self, map: &Map, bodies: &mut Bodies, slots: Range<usize>) {
        for slot in slots.clone() {
            bodies.roster.enter(bodies.awake[slot], slot, self.moving[slot].reach());
        }
        bodies.broad.list_neighbours(&bodies.awake[slots.clone()]);
        let Self { manifolds, pairs, rests: [rests, _], scratch, gravity, dt, .. } = self;
        let outlook = Outlook { map, bodies, moving: &self.moving, gravity: *gravity, dt: *dt };
        let before = pairs.len();
        let out = Findings { manifolds, contacts: pairs, rests, scratch };
        self.shares.find(slots, out, |slot, out| outlook.find_pairs(slot, out));
        for place in before..self.pairs.len() {
            let indices = self.pairs[place].slots;
            self.pairs[place].slots = indices.map(|index| self.slot_of(bodies, index) as u32);
        }
    }

    /// A body that is struck may be driven into the map within the same tick.
    fn pass_on_hurry(&mut self) {
        for pair in &self.pairs {
            let [a, b] = pair.slots.map(|slot| slot as usize);
            let hurry = max(self.moving[a].pace, self.moving[b].pace);
            for slot in [a, b] {
                self.moving[slot].meet_mover(hurry);
            }
        }
    }

    fn find_statics(&mut self, map: &Map, bodies: &Bodies) {
        let Self { manifolds, statics, rests: [_, rests], scratch, gravity, dt, .. } = self;
        let outlook = Outlook { map, bodies, moving: &self.moving, gravity: *gravity, dt: *dt };
        let out = Findings { manifolds, contacts: statics, rests, scratch };
        self.shares.find(0..bodies.awake.len(), out, |slot, out| outlook.find_statics(slot, out));
        for contact in &self.statics {
            let moving = &mut self.moving[contact.slots[0] as usize];
            moving.meets_statics = true;
            if contact.may_meet_an_edge {
                moving.lift = moving.pace + moving.swing;
            }
        }
    }

    /// After the solver: undoes the overlaps that contacts found at the start of the tick could not
    /// foresee.
    ///
    /// A face's normal holds for a whole tick, but an edge's or a curve's turns with the bodies, and
    /// when a side lies almost along an edge the touch can race to the far end.
    pub fn look_again(&mut self, map: &Map, bodies: &mut Bodies) {
        if !self.moving.iter().all(Moving::is_calm) {
            self.part_pairs(bodies);
        }
        for (slot, moving) in self.moving.iter().enumerate().filter(|(_, moving)| moving.lift > 0.0)
        {
            let (index, statics) = (bodies.awake[slot], &mut self.scratch.statics);
            let lifted = lift(map, bodies, index, moving.lift, statics, &mut self.at_the_end);
            if lifted != Vec3::ZERO && !moving.meets_movers {
                pay_for_lift(&mut bodies.all[index], lifted, self.gravity, self.dt);
            }
        }
    }

    fn part_pairs(&mut self, bodies: &mut Bodies) {
        for _ in 0..PARTING_SWEEPS {
            let mut has_parted = false;
            for pair in &self.pairs {
                let [a, b] = pair.slots.map(|slot| slot as usize);
                let approach = self.moving[a].approach(&self.moving[b]);
                let tumbled = self.moving[a].tumbled + self.moving[b].tumbled;
                // Parting one pair may have moved either body into a slow neighbour.
                let moved = max(
                    approach.travel.length() + max(approach.swing, tumbled),
                    max(self.moving[a].lift, self.moving[b].lift),
                );
                if (moved > SPECULATIVE || tumbled > 0.0) && part(bodies, pair.slots, moved) {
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
    }
}

fn walks_into(player: &Moving, capsule: &Convex, shape: &Convex, dt: f32) -> bool {
    let nearest = gap(shape, capsule, player.hurry());
    let closing = nearest.normal.dot(player.travel);
    closing > max(nearest.distance, WAKING_SPEED * f64::from(dt))
}

#[cfg(test)]
mod tests;
