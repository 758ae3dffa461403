//! Sorting contacts into colours, within which no two share a body that can be pushed.
//!
//! The contacts of a colour can be solved in any order or all at once with the same result, so the
//! bits do not depend on how many go in a batch.

use super::motion::Mover;
use crate::contact::Manifolds;
use crate::dynamics::collide::Contact;

const SHARED_COLOURS: u32 = u64::BITS;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Coloured {
    pub colour: u32,
    /// Contacts of a size go in a batch together, so that little of it is padding.
    size: (u32, u32),
    pub contact: u32,
}

#[derive(Default)]
pub struct Colouring {
    /// For each body, a bit for each colour that holds it.
    taken: Vec<u64>,
    order: Vec<Coloured>,
}

impl Colouring {
    pub fn sort(
        &mut self,
        contacts: &[Contact],
        manifolds: &Manifolds,
        movers: &[Mover],
    ) -> &[Coloured] {
        self.order.clear();
        self.taken.clear();
        self.taken.resize(movers.len(), 0);
        for (index, contact) in (0..).zip(contacts) {
            let slots = contact.slots.map(|slot| slot as usize);
            let mut colour = (self.taken[slots[0]] | self.taken[slots[1]]).trailing_ones();
            if colour < SHARED_COLOURS {
                for slot in slots.into_iter().filter(|&slot| movers[slot].inverse_mass > 0.0) {
                    self.taken[slot] |= 1 << colour;
                }
            } else {
                // A body with more contacts than there are colours has the rest solved one by one.
                colour += index;
            }
            let patches = &manifolds.patches[contact.patches.clone()];
            let size = (patches.len() as u32, patches[0].points.len() as u32);
            self.order.push(Coloured { colour, size, contact: index });
        }
        self.order.sort_unstable();
        &self.order
    }
}
