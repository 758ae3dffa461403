//! Which bodies a round of solving has jolted, so that the next round goes only where it is needed.
//!
//! A blow takes several rounds to pass through a heap, and a heap at rest needs one. A contact is
//! solved again only for what has happened to its own bodies, so a far-off impact changes no bits.

use crate::math::lanes::MAX_WIDTH;

#[derive(Default)]
pub struct Stirs {
    /// Counts on through the passes of a tick, so that old marks need no clearing.
    round: u32,
    first_round: u32,
    last_asked: u32,
    /// For each body, the last round that jolted it.
    marks: Vec<u32>,
}

impl Stirs {
    pub fn reset(&mut self, bodies: usize) {
        self.marks.clear();
        self.marks.resize(bodies, 0);
        (self.round, self.last_asked) = (0, 0);
    }

    pub fn begin_pass(&mut self) {
        self.round += 1;
        self.first_round = self.round;
    }

    /// Starts another round, if the last one asked for it.
    pub fn next_round(&mut self) -> bool {
        self.round += 1;
        self.last_asked + 1 == self.round
    }

    pub fn is_first_round(&self) -> bool {
        self.round == self.first_round
    }

    pub fn rounds_done(&self) -> u32 {
        self.round - self.first_round
    }

    /// Marks the body in each of `slots` whose bit is set in `lanes`.
    #[inline(always)]
    pub fn mark(&mut self, slots: &[u32; MAX_WIDTH], mut lanes: u32) {
        while lanes != 0 {
            self.marks[slots[lanes.trailing_zeros() as usize] as usize] = self.round;
            lanes &= lanes - 1;
        }
    }

    pub fn ask_for_a_round(&mut self) {
        self.last_asked = self.round;
    }

    /// A bit for each lane with a body that was jolted in this round, or unless `is_last` in the
    /// one before.
    #[inline(always)]
    pub fn due_among(&self, sides: &[[u32; MAX_WIDTH]], width: usize, is_last: bool) -> u32 {
        let since = self.round - u32::from(!is_last);
        let mut due = 0;
        for slots in sides {
            for (lane, &slot) in slots[..width].iter().enumerate() {
                due |= u32::from(self.marks[slot as usize] >= since) << lane;
            }
        }
        due
    }
}
