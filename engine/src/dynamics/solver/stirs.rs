//! Which bodies a round of solving has jolted, so that the next round goes only where it is needed.
//!
//! A blow takes several rounds to pass through a heap, and a heap at rest needs one. A contact is
//! solved again only for what has happened to its own bodies, so a far-off impact changes no bits.

#[derive(Default)]
pub struct Stirs {
    /// Counts on through the passes of a tick, so that old marks need no clearing.
    round: u32,
    first_round: u32,
    last_marked: u32,
    /// For each body, the last round that jolted it.
    marks: Vec<u32>,
}

impl Stirs {
    pub fn reset(&mut self, bodies: usize) {
        self.marks.clear();
        self.marks.resize(bodies, 0);
        (self.round, self.last_marked) = (0, 0);
    }

    pub fn begin_pass(&mut self) {
        self.round += 1;
        self.first_round = self.round;
    }

    /// Starts another round, if the last one jolted anything.
    pub fn next_round(&mut self) -> bool {
        self.round += 1;
        self.last_marked + 1 == self.round
    }

    pub fn is_first_round(&self) -> bool {
        self.round == self.first_round
    }

    pub fn rounds_done(&self) -> u32 {
        self.round - self.first_round
    }

    pub fn mark(&mut self, slot: u32) {
        self.marks[slot as usize] = self.round;
        self.last_marked = self.round;
    }

    /// Whether a body was jolted in this round or the last.
    pub fn is_due(&self, slot: u32) -> bool {
        self.marks[slot as usize] + 1 >= self.round
    }
}
