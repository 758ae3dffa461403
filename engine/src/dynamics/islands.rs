//! Bodies in contact form an island, and sleep only when all of it is still.

use glam::Vec3;

use super::Bodies;
use super::body::Activity;
use super::collide::Contact;
use crate::tolerance::STILL_TIME;

/// A union-find over the slots of the bodies that are awake. The lowest slot is the root, so it
/// is the first of its island to be put to sleep.
#[derive(Clone, Debug, Default)]
pub struct Islands {
    /// Once found, each slot's is its root.
    parents: Vec<u32>,
    is_dynamic: Vec<bool>,
    /// By root.
    pair_counts: Vec<u32>,
    is_restless: Vec<bool>,
}

impl Islands {
    /// A kinematic body passes nothing on, so it joins none.
    pub fn find(&mut self, bodies: &Bodies, pairs: &[Contact]) {
        self.parents.clear();
        self.parents.extend(0..bodies.awake.len() as u32);
        self.pair_counts.clear();
        self.pair_counts.resize(self.parents.len(), 0);
        self.is_dynamic.clear();
        self.is_dynamic.extend(bodies.awake.iter().map(|&index| bodies.at(index).is_dynamic()));
        for &Contact { slots, .. } in pairs {
            if slots.iter().all(|&slot| self.is_dynamic[slot as usize]) {
                self.join(slots);
                self.pair_counts[slots[0] as usize] += 1;
            }
        }
        for slot in 0..self.parents.len() {
            self.parents[slot] = self.parents[self.parents[slot] as usize];
            let own = std::mem::take(&mut self.pair_counts[slot]);
            self.pair_counts[self.parents[slot] as usize] += own;
        }
    }

    /// By slot.
    pub fn are_dynamic(&self) -> &[bool] {
        &self.is_dynamic
    }

    /// How many pairs there are in the island of the body in `slot`.
    pub fn pairs_with(&self, slot: usize) -> u32 {
        self.pair_counts[self.parents[slot] as usize]
    }

    pub fn put_still_ones_to_sleep(&mut self, bodies: &mut Bodies, pairs: &[Contact]) {
        self.is_restless.clear();
        self.is_restless.resize(self.parents.len(), false);
        for (&index, &root) in bodies.awake.iter().zip(&self.parents) {
            let body = &bodies.all[index];
            // A player is in no island, so nothing would wake a body that it had been holding up.
            self.is_restless[root as usize] |= !body.is_dynamic()
                || body.still_time < STILL_TIME
                || bodies.impulses.of(index).iter().any(|old| old.leans_on_a_player(body.mass));
        }
        // Nothing sleeps against a kinematic body that is under way.
        for pair in pairs {
            let [a, b] = pair.slots.map(|slot| self.parents[slot as usize] as usize);
            if a != b {
                (self.is_restless[a], self.is_restless[b]) = (true, true);
            }
        }
        for (slot, &root) in self.parents.iter().enumerate() {
            if !self.is_restless[root as usize] {
                sleep_in_ring(bodies, bodies.awake[slot], bodies.awake_in(root));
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

    fn join(&mut self, slots: [u32; 2]) {
        let [a, b] = slots.map(|slot| self.root(slot));
        self.parents[a.max(b)] = a.min(b) as u32;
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

#[cfg(test)]
mod tests {
    use super::super::warm_start::Partner;
    use super::*;
    use crate::testing::*;

    #[test]
    fn an_island_counts_the_pairs_in_it() {
        let world = world_of(&[], &vec![ball_at(0.0, 0.0); 6]);
        let pairs =
            [[0, 1], [1, 2], [3, 4]].map(|slots| Contact::new(slots, Partner::Static, 0..0));
        let mut islands = Islands::default();
        islands.find(&world.bodies, &pairs);
        assert_eq!([0, 2, 4, 5].map(|slot| islands.pairs_with(slot)), [2, 2, 1, 0]);
    }

    #[test]
    fn a_body_sleeps_once_it_has_been_still_for_half_a_second() {
        let (mut bodies, mut islands) =
            (world_of(&[], &vec![ball_at(0.0, 0.0); 2]).bodies, Islands::default());
        (bodies.all[0].still_time, bodies.all[1].still_time) = (0.5, 0.49);
        islands.find(&bodies, &[]);
        islands.put_still_ones_to_sleep(&mut bodies, &[]);
        assert_eq!(bodies.awake, [1]);
    }
}
