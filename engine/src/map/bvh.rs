//! A tree of boxes with four children to a node, all four tested at once.

use wide::f32x4;

use crate::math::lanes::Lanes;
use crate::math::{Aabb, MovingBox};

/// Marks a child that is a face, not a node.
const LEAF: u32 = 1 << 31;
/// Nodes are filled before they are split, so the largest map is 11 deep; each level leaves 3 waiting.
const STACK: usize = 40;

#[derive(Debug, Default)]
pub struct Bvh {
    /// The root comes first.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    min: [f32x4; 3],
    max: [f32x4; 3],
    children: [u32; 4],
    /// A bit for each child that is there.
    used: u32,
}

type Item = (Aabb, u32);

impl Bvh {
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut items: Vec<Item> = boxes.zip(0..).collect();
        let mut bvh = Self { nodes: Vec::with_capacity(items.len() / 3 + 4) };
        if !items.is_empty() {
            bvh.add_node(&mut items);
        }
        bvh
    }

    fn add_node(&mut self, items: &mut [Item]) -> (Aabb, u32) {
        let index = self.nodes.len();
        self.nodes.push(Node::default());
        let mut per_child = 1;
        while per_child * 4 < items.len() {
            per_child *= 4;
        }
        group(items, per_child);

        let (mut node, mut whole) = (Node::default(), Aabb::EMPTY);
        for (slot, part) in items.chunks_mut(per_child).enumerate() {
            let (bounds, child) = match part {
                [(bounds, face)] => (*bounds, *face | LEAF),
                _ => self.add_node(part),
            };
            for axis in 0..3 {
                node.min[axis].set(slot, bounds.min[axis]);
                node.max[axis].set(slot, bounds.max[axis]);
            }
            node.children[slot] = child;
            node.used |= 1 << slot;
            whole = whole.union(bounds);
        }
        self.nodes[index] = node;
        (whole, index as u32)
    }

    pub fn overlapping(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        let low = bounds.min.to_array().map(f32x4::splat);
        let high = bounds.max.to_array().map(f32x4::splat);
        let overlaps = |node: &Node, _| {
            let on = |axis: usize| {
                node.min[axis].simd_le(high[axis]) & low[axis].simd_le(node.max[axis])
            };
            on(0) & on(1) & on(2)
        };
        self.descend(overlaps, 1.0, |face| {
            visit(face);
            1.0
        });
    }

    /// Up to a `limit` of the way, and returns what the visits have left of that.
    pub fn along(&self, moving: &MovingBox, limit: f32, visit: impl FnMut(u32) -> f64) -> f32 {
        let [low, high, inverse] = [moving.start.min, moving.start.max, moving.inverse_motion]
            .map(|vector| vector.to_array().map(f32x4::splat));
        let meets = |node: &Node, limit: f32| {
            let (mut enters, mut exits) = (f32x4::ZERO, f32x4::splat(limit));
            for axis in 0..3 {
                let one = (node.min[axis] - high[axis]) * inverse[axis];
                let other = (node.max[axis] - low[axis]) * inverse[axis];
                enters = enters.fast_max(one.fast_min(other));
                exits = exits.fast_min(one.fast_max(other));
            }
            enters.simd_le(exits)
        };
        self.descend(meets, limit, visit)
    }

    fn descend(
        &self,
        test: impl Fn(&Node, f32) -> f32x4,
        mut limit: f32,
        mut visit: impl FnMut(u32) -> f64,
    ) -> f32 {
        let mut stack = [0; STACK];
        let mut waiting = usize::from(!self.nodes.is_empty());
        while waiting > 0 {
            waiting -= 1;
            let node = &self.nodes[stack[waiting] as usize];
            let mut passed = test(node, limit).to_bitmask() & node.used;
            while passed != 0 {
                let child = node.children[passed.trailing_zeros() as usize];
                passed &= passed - 1;
                if child & LEAF == 0 {
                    stack[waiting] = child;
                    waiting += 1;
                } else {
                    limit = visit(child & !LEAF) as f32;
                }
            }
        }
        limit
    }
}

/// Orders `items` so that each run of `size` lies close together, by halving along the longest axis.
fn group(items: &mut [Item], size: usize) {
    let runs = items.len().div_ceil(size);
    if runs < 2 {
        return;
    }
    let spread = Aabb::of_points(items.iter().map(|(bounds, _)| bounds.centre()));
    let axis = (spread.max - spread.min).max_position();
    let middle = runs / 2 * size;
    // The index breaks ties, so the halves do not depend on how the standard library selects.
    items.select_nth_unstable_by(middle, |a, b| {
        a.0.centre()[axis].total_cmp(&b.0.centre()[axis]).then(a.1.cmp(&b.1))
    });
    let (low, high) = items.split_at_mut(middle);
    group(low, size);
    group(high, size);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use glam::DVec3;

    #[test]
    fn it_finds_the_boxes_that_overlap_and_no_others() {
        let mut dice = Dice::default();
        let boxes = [(); 70].map(|()| Aabb::around(dice.vector(4.0), DVec3::ONE));
        let bvh = Bvh::new(boxes.into_iter());
        for query in &boxes {
            let mut found = Vec::new();
            bvh.overlapping(query, |face| found.push(face));
            found.sort_unstable();
            assert_eq!(
                found,
                Vec::from_iter((0..70).filter(|&it| boxes[it as usize].overlaps(query)))
            );
        }
    }

    #[test]
    fn a_shuffled_row_is_cut_into_full_runs_along_its_length() {
        let row = (0..64)
            .map(|it| Aabb::around(at(90.0, 1e-3, f64::from(it * 37 % 64 - 70)), DVec3::ZERO));
        let bvh = Bvh::new(row);
        assert_eq!(bvh.nodes.len(), 21);
        for node in &bvh.nodes {
            assert!((0..3).all(|slot| node.max[2].get(slot) < node.min[2].get(slot + 1)));
        }
    }
}
