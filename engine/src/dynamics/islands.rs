//! Bodies in contact form an island, and sleep only when all of it is still.

use glam::Vec3;

use super::Bodies;
use super::body::Activity;
use super::collide::Contact;
use crate::tolerance::STILL_TIME;

/// A union-find over the slots of the bodies that are awake.
#[derive(Clone, Debug, Default)]
pub struct Islands {
    parents: Vec<u32>,
    is_restless: Vec<bool>,
}

impl Islands {
    pub fn put_still_ones_to_sleep(&mut self, bodies: &mut Bodies, pairs: &[Contact]) {
        self.is_restless.clear();
        self.is_restless.extend(bodies.awake.iter().map(|&index| {
            let body = &bodies.all[index];
            // A player is in no island, so nothing would wake a body that it had been holding up.
            !body.is_dynamic()
                || body.still_time < STILL_TIME
                || body.impulses.iter().any(|old| old.leans_on_a_player(body.mass))
        }));
        if self.is_restless.iter().all(|&is_restless| is_restless) {
            return;
        }
        self.parents.clear();
        self.parents.extend(0..bodies.awake.len() as u32);
        for pair in pairs {
            self.join(pair.slots);
        }
        for slot in 0..bodies.awake.len() {
            let root = self.root(slot as u32);
            if !self.is_restless[root] {
                sleep_in_ring(bodies, bodies.awake[slot], bodies.awake[root]);
            }
        }
        bodies.awake.retain(|&index| !bodies.all[index].is_asleep());
    }

    fn root(&mut self, slot: u32) -> usize {
        let mut at = slot as usize;
        while self.parents[at] as usize != at {
            self.parents[at] = self.parents[self.parents[at] as usize];
            at = self.parents[at] as usize;
        }
        at
    }

    /// The lowest slot is the root, so it is the first of its island to be put to sleep.
    fn join(&mut self, slots: [u32; 2]) {
        let [a, b] = slots.map(|slot| self.root(slot));
        self.parents[a.max(b)] = a.min(b) as u32;
        self.is_restless[a.min(b)] |= self.is_restless[a.max(b)];
    }
}

fn sleep_in_ring(bodies: &mut Bodies, index: u32, root: u32) {
    let after_root =
        std::mem::replace(&mut bodies.all[root].activity, Activity::Asleep { next: index });
    let body = &mut bodies.all[index];
    if index != root {
        body.activity = after_root;
    }
    (body.velocity, body.spin) = (Vec3::ZERO, Vec3::ZERO);
}
