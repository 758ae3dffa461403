//! Cutting the world into upright slabs of about as many contacts each. No cut changes any bits.

use glam::Vec3;

use super::super::crew::Task;
use super::super::order::Seats;
use super::{MOST_CREWS, each_crew};
use crate::dynamics::collide::Contact;
use crate::math::min;

/// About how many contacts are looked at to place the cuts.
const SAMPLES: usize = 256;

#[derive(Default)]
pub struct Slabs {
    /// By slot: the crew in whose slab it is, and a bit for each crew that needs it.
    owners: Vec<u8>,
    holders: Vec<u32>,
    is_shared: Vec<bool>,
    samples: Vec<[Vec3; 2]>,
    places: Vec<f32>,
}

impl Slabs {
    /// One for each bit of `crews`.
    pub fn cut(&mut self, task: &Task, is_movable: &[bool], crews: u32) {
        let position = |slot: u32| task.bodies.at(task.bodies.awake_in(slot)).position;
        let stride = task.stages.iter().map(|stage| stage.len()).sum::<usize>().div_ceil(SAMPLES);
        let sampled = task.stages.iter().flat_map(|stage| stage.iter().step_by(stride));
        self.samples.clear();
        self.samples.extend(sampled.map(|contact| contact.slots.map(position)));
        let axis = self.widest_level_axis(task.gravity);
        self.places.clear();
        self.places.extend(self.samples.iter().map(|[a, b]| min(a[axis], b[axis])));
        self.places.sort_unstable_by(f32::total_cmp);

        let count = crews.count_ones() as usize;
        let mut starts = [(0, 0.0); MOST_CREWS];
        for (rank, crew) in each_crew(crews).enumerate() {
            starts[rank] = (crew as u8, self.places[self.places.len() * rank / count]);
        }
        self.owners.clear();
        self.owners.extend((0..is_movable.len() as u32).map(|slot| {
            let place = position(slot)[axis];
            starts[starts[1..count].iter().filter(|(_, start)| place >= *start).count()].0
        }));
        self.find_holders(task.stages[0], is_movable);
    }

    /// A heap works hardest at the bottom, so a level cut would not share it fairly.
    fn widest_level_axis(&self, gravity: Vec3) -> usize {
        let places = || self.samples.iter().map(|[first, _]| *first);
        let middle = places().sum::<Vec3>() / self.samples.len() as f32;
        let mut spread: Vec3 = places().map(|place| (place - middle).abs()).sum();
        spread[gravity.abs().max_position()] *= 0.1;
        spread.max_position()
    }

    fn find_holders(&mut self, pairs: &[Contact], is_movable: &[bool]) {
        self.holders.clear();
        self.holders.extend(self.owners.iter().map(|owner| 1 << owner));
        for pair in pairs {
            let crew = self.crew_of(pair);
            pair.slots.iter().for_each(|&slot| self.holders[slot as usize] |= 1 << crew);
        }
        let each = self.holders.iter().zip(is_movable);
        self.is_shared.clear();
        self.is_shared.extend(each.map(|(holders, &is)| is && !holders.is_power_of_two()));
    }

    fn crew_of(&self, contact: &Contact) -> usize {
        self.owner(contact.slots[0] as usize).min(self.owner(contact.slots[1] as usize))
    }

    pub fn owner(&self, slot: usize) -> usize {
        self.owners[slot].into()
    }

    /// By slot.
    pub fn are_shared(&self) -> &[bool] {
        &self.is_shared
    }
}

/// The bodies of one crew.
#[derive(Default)]
pub struct Holding {
    /// By its own slots, those in the list of bodies awake.
    pub slots: Vec<u32>,
    /// Its own slots of those that it shares.
    pub shared: Vec<usize>,
    own_slots: Vec<u32>,
}

impl Holding {
    pub fn take(&mut self, slabs: &Slabs, crew: usize) {
        self.slots.clear();
        self.shared.clear();
        self.own_slots.resize(slabs.holders.len(), 0);
        for slot in (0..slabs.holders.len()).filter(|&slot| slabs.holders[slot] >> crew & 1 == 1) {
            if slabs.is_shared[slot] {
                self.shared.push(self.slots.len());
            }
            self.own_slots[slot] = self.slots.len() as u32;
            self.slots.push(slot as u32);
        }
    }

    pub fn own_slot(&self, slot: usize) -> usize {
        self.own_slots[slot] as usize
    }

    pub fn seats(&self, slabs: &Slabs, crew: usize, contact: &Contact) -> Option<Seats> {
        (slabs.crew_of(contact) == crew).then(|| Seats {
            slots: contact.slots.map(|slot| self.own_slots[slot as usize]),
            are_shared: contact.slots.map(|slot| slabs.is_shared[slot as usize]),
        })
    }
}
