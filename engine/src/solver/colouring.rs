//! Sorting constraints into colours, within which no two share a body that can be pushed.
//!
//! The constraints of a colour can be solved in any order or all at once with the same result, so
//! the bits do not depend on how many go in a batch.

use super::System;
use crate::math::Groups;

/// Within a colour, constraints are sorted by their rows up to this many, so that a batch's lanes
/// are about as long as each other.
const LENGTHS: usize = 5;
/// Before that, those that bear a load are put apart from those that may never.
const KINDS: usize = 2 * LENGTHS;

#[derive(Default)]
pub struct Colouring {
    /// For each body, a bit for each of the first colours that holds it, and the next past those.
    taken: Vec<(u64, u32)>,
    /// By constraint: its part, its colour and its kind.
    keys: Vec<[u32; 3]>,
    colours: usize,
    constraints: Groups,
}

impl Colouring {
    /// The constraints of one `part`, colour by colour.
    pub fn colours(&self, part: usize) -> impl Iterator<Item = &[usize]> {
        let colours = part * self.colours..(part + 1) * self.colours;
        colours.map(|colour| self.constraints.of_all(colour * KINDS..(colour + 1) * KINDS))
    }

    /// As they were given, for batches of one.
    pub fn in_turn(&mut self, system: &System) {
        self.colours = 1;
        self.constraints.fill(KINDS, system.constraints.len(), |_| Some(0));
    }

    /// `part_of` gives two bodies one of so many `parts`.
    pub fn colour(&mut self, system: &System, parts: usize, part_of: impl Fn([u32; 2]) -> u32) {
        let (Self { taken, keys, .. }, mut colours) = (&mut *self, 0);
        taken.clear();
        taken.resize(system.velocities.len(), (0, u64::BITS));
        keys.clear();
        keys.extend(system.constraints.iter().map(|constraint| {
            let bodies = constraint.bodies;
            let (a, b) = (taken[bodies[0] as usize], taken[bodies[1] as usize]);
            let free = (a.0 | b.0).trailing_ones();
            let colour = if free < u64::BITS { free } else { a.1.max(b.1) };
            for body in bodies.into_iter().filter(|&it| system.masses[it as usize].can_move()) {
                let (first, next) = &mut taken[body as usize];
                if colour < u64::BITS { *first |= 1 << colour } else { *next = colour + 1 }
            }
            let kind = LENGTHS * usize::from(constraint.guess.0.x == 0.0)
                + constraint.rows.len().min(LENGTHS)
                - 1;
            colours = colours.max(colour as usize + 1);
            [part_of(bodies), colour, kind as u32]
        }));
        self.colours = colours;
        self.constraints.fill(parts * colours * KINDS, self.keys.len(), |constraint| {
            let [part, colour, kind] = self.keys[constraint];
            Some((part as usize * colours + colour as usize) * KINDS + kind as usize)
        });
    }
}
