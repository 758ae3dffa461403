//! Sorting contacts into colours, within which no two share a body that can be pushed.
//!
//! The contacts of a colour can be solved in any order or all at once with the same result, so the
//! bits depend neither on how many go in a batch nor on how many threads there are.

use super::crew::Task;
use crate::dynamics::collide::Contact;

const SHARED_COLOURS: u32 = u64::BITS;

/// Each colour of each stage has a turn in a round.
#[derive(Default)]
pub struct Colouring {
    /// For each body, a bit for each colour that holds it.
    taken: Vec<u64>,
    /// For each stage, the turn of each contact.
    pub turns: [Vec<u32>; 3],
    pub turns_in_a_round: u32,
}

impl Colouring {
    pub fn colour(&mut self, &Task { islands, stages, .. }: &Task) {
        self.turns_in_a_round = 0;
        for (stage, contacts) in stages.into_iter().enumerate() {
            self.turns[stage].clear();
            if !contacts.is_empty() {
                self.colour_stage(stage, contacts, islands.are_dynamic());
            }
        }
    }

    fn colour_stage(&mut self, stage: usize, contacts: &[Contact], is_movable: &[bool]) {
        self.taken.clear();
        self.taken.resize(is_movable.len(), 0);
        let mut colours = 0;
        self.turns[stage].extend(contacts.iter().map(|contact| {
            let slots = contact.slots.map(|slot| slot as usize);
            let mut colour = (self.taken[slots[0]] | self.taken[slots[1]]).trailing_ones();
            if colour < SHARED_COLOURS {
                for slot in slots {
                    self.taken[slot] |= u64::from(is_movable[slot]) << colour;
                }
            } else {
                // A body with more contacts than there are colours has the rest solved one by one.
                colour = colours;
            }
            colours = colours.max(colour + 1);
            self.turns_in_a_round + colour
        }));
        self.turns_in_a_round += colours;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dynamics::warm_start::Partner;

    #[test]
    fn each_contact_takes_the_first_colour_free_at_both_ends_until_the_colours_run_out() {
        let turns = |slots: &[[u32; 2]]| {
            let mut colouring = Colouring { turns_in_a_round: 2, ..Colouring::default() };
            colouring.colour_stage(
                0,
                &Vec::from_iter(slots.iter().map(|&it| Contact::new(it, Partner::Static, 0..0))),
                &[true; 99],
            );
            (colouring.turns[0].clone(), colouring.turns_in_a_round)
        };
        assert_eq!(turns(&[[0, 1], [2, 3], [1, 2], [0, 2], [4, 5]]), (vec![2, 2, 3, 4, 2], 5));
        assert_eq!(turns(&Vec::from_iter((1..=70).map(|it| [0, it]))), (Vec::from_iter(2..72), 72));
    }
}
