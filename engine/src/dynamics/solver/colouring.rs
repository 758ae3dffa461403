//! Sorting contacts into colours, within which no two share a body that can be pushed.
//!
//! The contacts of a colour can be solved in any order or all at once with the same result, so the
//! bits do not depend on how many go in a batch.

use super::motion::Mover;
use crate::contact::Manifolds;
use crate::dynamics::collide::Contact;

const SHARED_COLOURS: u32 = u64::BITS;

/// Sizes past this are not told apart.
const LARGEST: usize = 31;
/// Each size, bearing a load or not.
const CLASSES: usize = 2 * (LARGEST + 1);

#[derive(Clone, Copy, Default)]
pub struct Coloured {
    pub colour: u32,
    /// Contacts that are alike go in a batch together, so that little of it is padding or idle.
    class: u32,
    pub contact: u32,
}

impl Coloured {
    pub fn is_loaded(&self) -> bool {
        self.class as usize > LARGEST
    }

    fn bucket(&self) -> usize {
        if self.colour < SHARED_COLOURS {
            self.colour as usize * CLASSES + self.class as usize
        } else {
            SHARED_COLOURS as usize * CLASSES
        }
    }
}

#[derive(Default)]
pub struct Colouring {
    /// For each body, a bit for each colour that holds it.
    taken: Vec<u64>,
    unsorted: Vec<Coloured>,
    starts: Vec<u32>,
    order: Vec<Coloured>,
}

impl Colouring {
    pub fn sort(
        &mut self,
        contacts: &[Contact],
        manifolds: &Manifolds,
        movers: &[Mover],
    ) -> &[Coloured] {
        self.unsorted.clear();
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
            let points =
                &manifolds.points[patches[0].points.start..patches[patches.len() - 1].points.end];
            let size = (points.len() + 3 * (patches.len() - 1)).min(LARGEST);
            let is_loaded = points.iter().any(|point| point.impulse > 0.0);
            let class = (size + usize::from(is_loaded) * (LARGEST + 1)) as u32;
            self.unsorted.push(Coloured { colour, class, contact: index });
        }
        self.count_into_order();
        &self.order
    }

    fn count_into_order(&mut self) {
        self.starts.clear();
        self.starts.resize(self.unsorted.iter().map(Coloured::bucket).max().unwrap_or(0) + 1, 0);
        self.unsorted.iter().for_each(|each| self.starts[each.bucket()] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += std::mem::replace(start, total);
        }
        self.order.resize(self.unsorted.len(), Coloured::default());
        for each in &self.unsorted {
            let place = &mut self.starts[each.bucket()];
            self.order[*place as usize] = *each;
            *place += 1;
        }
    }
}
