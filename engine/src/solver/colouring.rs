//! Sorting constraints into colours, within which no two share a body that can be pushed.
//!
//! The constraints of a colour can be solved in any order or all at once with the same result, so
//! the bits do not depend on how many go in a batch.

use super::batch::Packing;

/// Within a colour, constraints are sorted by their rows up to this many, so that a batch's lanes
/// are about as long as each other.
const LENGTHS: usize = 5;
/// Before that, those that bear a load are put apart from those that may never.
const KINDS: usize = 2 * LENGTHS;

#[derive(Default)]
pub struct Colouring {
    /// The constraints, colour by colour, and where in that each colour ends.
    order: Vec<u32>,
    ends: Vec<usize>,
    /// For each body, a bit for each of the first colours that holds it, and the next past those.
    taken: Vec<(u64, u32)>,
    keys: Vec<usize>,
    starts: Vec<usize>,
}

impl Colouring {
    pub fn colours(&self) -> impl Iterator<Item = &[u32]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.order[start..end])
    }

    /// As they were given, for batches of one.
    pub fn in_turn(&mut self, constraints: usize) {
        self.order.clear();
        self.order.extend(0..constraints as u32);
        self.ends.clear();
        self.ends.push(self.order.len());
    }

    pub fn colour(
        &mut self,
        packing: &Packing<impl Fn(u32) -> u32>,
        chosen: impl Iterator<Item = usize> + Clone,
    ) {
        let Self { order, ends, taken, keys, starts } = self;
        taken.clear();
        taken.resize(packing.masses.len(), (0, u64::BITS));
        keys.clear();
        starts.clear();
        for constraint in chosen.clone().map(|it| &packing.constraints[it]) {
            let seats = packing.seats_of(constraint);
            let (a, b) = (taken[seats[0] as usize], taken[seats[1] as usize]);
            let free = (a.0 | b.0).trailing_ones();
            let colour = if free < u64::BITS { free } else { a.1.max(b.1) };
            for body in seats.into_iter().filter(|&it| packing.masses[it as usize].can_move()) {
                let (first, next) = &mut taken[body as usize];
                if colour < u64::BITS { *first |= 1 << colour } else { *next = colour + 1 }
            }
            let kind = LENGTHS * usize::from(constraint.guess.0.x == 0.0)
                + constraint.rows.len().min(LENGTHS)
                - 1;
            let key = colour as usize * KINDS + kind;
            if key >= starts.len() {
                starts.resize((colour as usize + 1) * KINDS, 0);
            }
            starts[key] += 1;
            keys.push(key);
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        order.resize(total, 0);
        for (constraint, &key) in chosen.zip(keys.iter()) {
            order[starts[key]] = constraint as u32;
            starts[key] += 1;
        }
        ends.clear();
        ends.extend(starts.iter().skip(KINDS - 1).step_by(KINDS));
    }
}
