//! Which bodies have been jolted, so that the next round goes only where it is needed.
//!
//! A blow takes several rounds to pass through a heap, and a heap at rest needs one. A contact that
//! has settled is solved again only if another has since jolted one of its own bodies, so a far-off
//! impact changes no bits.

use crate::math::lanes::{MAX_WIDTH, each_lane};

/// Time is counted in turns: one for each colour of each stage, in each round. It runs on through
/// the passes of a tick, so that old marks need no clearing.
#[derive(Default)]
pub struct Stirs {
    turns_in_a_round: u64,
    /// The first turn of this round.
    start: u64,
    rounds_done: u32,
    is_another_wanted: bool,
    /// For each body, the turn that last jolted it.
    pub marks: Vec<u64>,
}

impl Stirs {
    pub fn reset(&mut self, bodies: usize, turns_in_a_round: u32) {
        self.marks.clear();
        self.marks.resize(bodies, 0);
        (self.turns_in_a_round, self.start) = (turns_in_a_round.into(), 0);
    }

    pub fn begin_pass(&mut self) {
        self.start += self.turns_in_a_round;
        self.rounds_done = 0;
    }

    /// Starts another round, if the last one asked for it.
    pub fn next_round(&mut self) -> bool {
        self.start += self.turns_in_a_round;
        self.rounds_done += 1;
        std::mem::take(&mut self.is_another_wanted)
    }

    pub fn rounds_done(&self) -> u32 {
        self.rounds_done
    }

    /// Marks the body in each of `slots` whose bit is set in `lanes`, at a `turn` of this round.
    #[inline(always)]
    pub fn mark(&mut self, slots: &[u32; MAX_WIDTH], lanes: u32, turn: u32) {
        for lane in each_lane(lanes) {
            self.marks[slots[lane] as usize] = self.start + u64::from(turn);
        }
    }

    pub fn ask_for_a_round(&mut self) {
        self.is_another_wanted = true;
    }

    /// A bit for each lane with a body that has been jolted since this `turn` of the round before.
    #[inline(always)]
    pub fn due_among(&self, sides: &[[u32; MAX_WIDTH]], width: usize, turn: u32) -> u32 {
        let then = self.start + u64::from(turn) - self.turns_in_a_round;
        let mut due = 0;
        for lane in (0..width).rev() {
            let latest =
                sides.iter().map(|slots| self.marks[slots[lane] as usize]).fold(0, u64::max);
            due = due << 1 | u32::from(latest > then);
        }
        due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lane_is_due_if_either_body_was_jolted_since_its_turn_of_the_round_before() {
        let (mut stirs, slots) =
            (Stirs::default(), [[0, 1, 2, 3, 0, 0, 0, 0], [4, 5, 6, 7, 0, 0, 0, 0]]);
        stirs.reset(8, 5);
        stirs.begin_pass();
        assert_eq!(stirs.due_among(&slots, 4, 0), 0);
        stirs.mark(&slots[0], 0b0001, 2);
        stirs.mark(&slots[1], 0b1010, 3);
        assert_eq!(stirs.due_among(&slots, 4, 4), 0b1011);
        stirs.next_round();
        assert_eq!([1, 2, 3].map(|turn| stirs.due_among(&slots, 4, turn)), [0b1011, 0b1010, 0]);
    }
}
