//! Putting a crew's contacts in order of turn, and within a turn those that are alike together, so
//! that little of a batch is padding or idle. Only the turns affect the bits.

use crate::contact::Manifolds;
use crate::dynamics::collide::Contact;

/// Sizes past this are not told apart.
const LARGEST: u32 = 31;
const LOADED: u32 = LARGEST + 1;
/// These go first, so that other crews wait as little as they can.
const ON_A_BORDER: u32 = 2 * LOADED;

/// Where a crew keeps a contact's bodies, and whether another crew moves them too.
#[derive(Clone, Copy, Default)]
pub struct Seats {
    pub slots: [u32; 2],
    pub are_shared: [bool; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Member {
    pub contact: u32,
    pub turn: u32,
    pub seats: Seats,
    /// The greatest comes first.
    class: u32,
}

impl Member {
    pub fn is_loaded(&self) -> bool {
        self.class & LOADED != 0
    }

    pub fn can_share_a_batch(&self, other: &Self) -> bool {
        self.turn == other.turn && self.class & ON_A_BORDER == other.class & ON_A_BORDER
    }
}

#[derive(Default)]
pub struct Order {
    unsorted: Vec<Member>,
    starts: Vec<u32>,
    sorted: Vec<Member>,
}

impl Order {
    /// Of the contacts that have `seats` in this crew.
    pub fn sort(
        &mut self,
        (contacts, turns): (&[Contact], &[u32]),
        manifolds: &Manifolds,
        seats: impl Fn(&Contact) -> Option<Seats>,
    ) -> &[Member] {
        self.unsorted.clear();
        self.unsorted.reserve(contacts.len());
        for ((contact, &turn), index) in contacts.iter().zip(turns).zip(0..) {
            let Some(seats) = seats(contact) else { continue };
            let patches = &manifolds.patches[contact.patches.clone()];
            let size = patches.iter().map(|patch| patch.points.len() + 3).sum::<usize>() - 3;
            let first = &manifolds.points[patches[0].points.clone()];
            let class = LARGEST.min(size as u32)
                + LOADED * u32::from(first.iter().any(|point| point.impulse > 0.0))
                + ON_A_BORDER * u32::from(seats.are_shared != [false; 2]);
            self.unsorted.push(Member { contact: index, turn, seats, class });
        }
        if self.unsorted.len() < 2 {
            return &self.unsorted;
        }
        self.count_into_order();
        &self.sorted
    }

    fn count_into_order(&mut self) {
        let (mut first, mut last, mut top) = (u32::MAX, 0, 0);
        for each in &self.unsorted {
            (first, last, top) = (first.min(each.turn), last.max(each.turn), top.max(each.class));
        }
        let classes = top as usize + 1;
        let bucket =
            |each: &Member| (each.turn - first) as usize * classes + (top - each.class) as usize;
        self.starts.clear();
        self.starts.resize((last - first + 1) as usize * classes, 0);
        self.unsorted.iter().for_each(|each| self.starts[bucket(each)] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += std::mem::replace(start, total);
        }
        self.sorted.resize(self.unsorted.len(), Member::default());
        for each in &self.unsorted {
            let place = &mut self.starts[bucket(each)];
            self.sorted[*place as usize] = *each;
            *place += 1;
        }
    }
}
