//! A tree of boxes in a body's frame, by which to find the few of its colliders that are near something.

use glam::DVec3;

use crate::math::Aabb;

/// Each node is followed by those under it.
#[derive(Debug)]
pub struct BoxTree(Vec<Node>);

#[derive(Debug)]
struct Node {
    bounds: Aabb,
    /// How many nodes are under it, and if none, its item.
    below: u32,
    item: u16,
}

impl BoxTree {
    /// Of one box or more.
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut items: Vec<_> = boxes.zip(0..).collect();
        let mut tree = Self(Vec::with_capacity(2 * items.len()));
        tree.add(&mut items);
        tree
    }

    fn add(&mut self, items: &mut [(Aabb, u16)]) {
        let bounds = items.iter().fold(Aabb::EMPTY, |all, it| all.union(it.0));
        self.0.push(Node { bounds, below: 2 * items.len() as u32 - 2, item: items[0].1 });
        if items.len() > 1 {
            let spread = Aabb::of_points(items.iter().map(|it| it.0.centre()));
            let axis = DVec3::from(spread.max - spread.min).max_position();
            // Adding zero makes every zero positive, whichever the machine's `min` chose.
            let key = |it: &(Aabb, u16)| it.0.centre()[axis] + 0.0;
            items.sort_by(|a, b| key(a).total_cmp(&key(b)));
            let (low, high) = items.split_at_mut(items.len() / 2);
            self.add(low);
            self.add(high);
        }
    }

    /// The box round all.
    pub fn whole(&self) -> &Aabb {
        &self.0[0].bounds
    }

    /// Each item whose box passes `test`, as do all the boxes round it.
    #[inline]
    pub fn passing(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = u16> {
        let mut place = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.0.get(place)?;
                place += 1;
                if !test(&node.bounds) {
                    place += node.below as usize;
                } else if node.below == 0 {
                    return Some(node.item);
                }
            }
        })
    }
}
