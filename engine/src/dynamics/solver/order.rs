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

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{DVec3, Vec3};

    use crate::Material;
    use crate::contact::{Anchor, Point};
    use crate::dynamics::warm_start::Partner;

    #[test]
    fn contacts_go_by_turn_then_border_then_load_then_size_and_share_batches_within_the_first_two()
    {
        // Turn, whether on a border, impulse, and the points of each patch.
        let given: [(u32, bool, f32, &[u8]); 8] = [
            (6, false, 0.0, &[1]),
            (6, false, 0.0, &[4]),
            (6, false, 0.0, &[1, 1]),
            (6, false, 0.0, &[40]),
            (6, false, 1.0, &[1]),
            (6, true, 0.0, &[1]),
            (6, true, 1.0, &[40]),
            (5, false, 0.0, &[1]),
        ];
        let mut manifolds = Manifolds::default();
        let contacts = given.map(|(_, is_shared, impulse, patches)| {
            for (&count, normal) in patches.iter().zip(DVec3::AXES) {
                let point = |x: u8| Point {
                    impulse,
                    ..Point::new([Anchor::CENTRE; 2], Vec3::X * f32::from(x), 0.0)
                };
                (0..count).for_each(|x| manifolds.add(normal, Material::default(), point(x)));
            }
            Contact::new([is_shared.into(); 2], Partner::Static, manifolds.finish().unwrap())
        });
        let seats =
            |it: &Contact| Some(Seats { slots: it.slots, are_shared: [false, it.slots[0] == 1] });
        let mut order = Order::default();
        let sorted = order.sort((&contacts, &given.map(|it| it.0)), &manifolds, seats);
        assert_eq!(Vec::from_iter(sorted.iter().map(|it| it.contact)), [7, 6, 5, 4, 3, 2, 1, 0]);
        assert_eq!(
            Vec::from_iter(sorted.iter().filter(|it| it.is_loaded()).map(|it| it.contact)),
            [6, 4]
        );
        assert_eq!(
            Vec::from_iter(sorted.chunk_by(Member::can_share_a_batch).map(<[_]>::len)),
            [1, 2, 5]
        );
        assert!(order.starts.len() <= 2 * 128);
        assert_eq!(order.sort((&contacts[..2], &[6, 5]), &manifolds, seats)[0].contact, 1);
    }
}
