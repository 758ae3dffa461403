//! A balanced tree of loose boxes, which costs nothing for what does not move.

use wide::f32x4;

use glam::Vec3;

use super::Aabb;
use crate::tolerance::BROAD_MARGIN;

/// A leaf that is moved is given room for so many more ticks of its travel.
const TICKS_AHEAD: f32 = 4.0;
const NONE: u32 = u32::MAX;
/// Far more than the height of a balanced tree of the most bodies.
const STACK: usize = 96;
/// How much taller one child may be than the other. A strict balance makes for far looser boxes.
const LEAN: u32 = 4;

#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    free: Vec<u32>,
    root: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Aabb,
    parent: u32,
    /// A leaf holds its item in the first.
    children: [u32; 2],
    /// 0 for a leaf.
    height: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self { nodes: Vec::new(), free: Vec::new(), root: NONE }
    }
}

impl Tree {
    /// Returns the item's leaf, which it keeps until it is removed.
    pub fn insert(&mut self, bounds: Aabb, item: u32) -> u32 {
        let leaf = self.allocate(Node {
            bounds: bounds.grown(BROAD_MARGIN),
            parent: NONE,
            children: [item, NONE],
            height: 0,
        });
        self.attach(leaf);
        leaf
    }

    pub fn remove(&mut self, leaf: u32) {
        self.detach(leaf);
        self.free.push(leaf);
    }

    pub fn bounds(&self, leaf: u32) -> &Aabb {
        &self.node(leaf).bounds
    }

    /// Sees that a leaf's box holds `bounds`, and is not far larger. Returns whether it was moved.
    pub fn cover(&mut self, leaf: u32, bounds: Aabb, travel: Vec3) -> bool {
        let (held, ahead) = (self.node(leaf).bounds, travel * TICKS_AHEAD);
        let loosest = bounds.grown(4.0 * BROAD_MARGIN + 2.0 * ahead.abs().max_element());
        let fits = held.contains(&bounds) && loosest.contains(&held);
        if !fits {
            self.detach(leaf);
            self.node_mut(leaf).bounds = bounds.swept(ahead).grown(BROAD_MARGIN);
            self.attach(leaf);
        }
        !fits
    }

    pub fn visit(&self, test: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(u32)) {
        let mut stack = [self.root; STACK];
        let mut waiting = usize::from(self.root != NONE);
        while waiting > 0 {
            waiting -= 1;
            let node = self.node(stack[waiting]);
            if !test(&node.bounds) {
                continue;
            }
            if node.height == 0 {
                visit(node.children[0]);
            } else {
                stack[waiting..waiting + 2].copy_from_slice(&node.children);
                waiting += 2;
            }
        }
    }

    /// Replaces `found` with the items whose boxes overlap `bounds`, in no set order.
    ///
    /// Whether a box overlaps cannot be foreseen, so nothing here branches on it. The list is the
    /// queue of nodes as well: items are written over the part that has been read.
    pub fn list(&self, bounds: &Aabb, found: &mut Vec<u32>) {
        let high = f32x4::from(bounds.max.extend(f32::INFINITY).to_array());
        let low = f32x4::from([f32::NEG_INFINITY, bounds.min.x, bounds.min.y, bounds.min.z]);
        found.clear();
        found.resize(STACK, self.root);
        let (mut read, mut queued, mut items) = (0, usize::from(self.root != NONE), 0);
        while read < queued {
            if queued + 2 > found.len() {
                found.resize(2 * queued, NONE);
            }
            let Node { bounds: Aabb { min, max }, children, height, .. } = *self.node(found[read]);
            let starts_before = f32x4::from([min.x, min.y, min.z, max.x]).simd_le(high);
            let ends_after = low.simd_le(f32x4::from([min.z, max.x, max.y, max.z]));
            let overlaps = (starts_before & ends_after).all();
            found[queued..queued + 2].copy_from_slice(&children);
            found[items] = children[0];
            read += 1;
            queued += 2 * usize::from(overlaps & (height > 0));
            items += usize::from(overlaps & (height == 0));
        }
        found.truncate(items);
    }

    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index as usize]
    }

    fn allocate(&mut self, node: Node) -> u32 {
        if let Some(index) = self.free.pop() {
            *self.node_mut(index) = node;
            return index;
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    fn attach(&mut self, leaf: u32) {
        if self.root == NONE {
            return self.replace(NONE, NONE, leaf);
        }
        let bounds = self.node(leaf).bounds;
        let mut sibling = self.root;
        while self.node(sibling).height > 0 {
            let [left, right] = self.node(sibling).children;
            let cost = |child: u32| {
                let Node { bounds: held, height, .. } = *self.node(child);
                held.union(bounds).half_area() - if height > 0 { held.half_area() } else { 0.0 }
            };
            sibling = if cost(left) <= cost(right) { left } else { right };
        }
        let joint = self.allocate(*self.node(sibling));
        self.replace(self.node(sibling).parent, sibling, joint);
        self.adopt(joint, [sibling, leaf]);
        self.refit_from(joint);
    }

    fn detach(&mut self, leaf: u32) {
        let joint = self.node(leaf).parent;
        if joint == NONE {
            self.root = NONE;
            return;
        }
        let Node { parent, children, .. } = *self.node(joint);
        self.replace(parent, joint, children[usize::from(children[0] == leaf)]);
        self.free.push(joint);
        self.refit_from(parent);
    }

    /// Puts `new` where `old` was under `parent`.
    fn replace(&mut self, parent: u32, old: u32, new: u32) {
        self.node_mut(new).parent = parent;
        if parent == NONE {
            self.root = new;
        } else {
            let children = &mut self.node_mut(parent).children;
            children[usize::from(children[0] != old)] = new;
        }
    }

    fn adopt(&mut self, index: u32, children: [u32; 2]) {
        let [left, right] = children.map(|child| {
            self.node_mut(child).parent = index;
            *self.node(child)
        });
        let node = self.node_mut(index);
        node.children = children;
        node.bounds = left.bounds.union(right.bounds);
        node.height = 1 + left.height.max(right.height);
    }

    fn tall_then_short(&self, index: u32) -> [u32; 2] {
        let [left, right] = self.node(index).children;
        if self.node(left).height >= self.node(right).height {
            [left, right]
        } else {
            [right, left]
        }
    }

    fn refit_from(&mut self, mut index: u32) {
        while index != NONE {
            let [tall, short] = self.tall_then_short(index);
            match self.worth_raising(tall, short) {
                Some([raised, lowered]) => {
                    self.adopt(tall, [lowered, short]);
                    self.adopt(index, [raised, tall]);
                }
                None => self.adopt(index, [tall, short]),
            }
            index = self.node(index).parent;
        }
    }

    /// The children of `tall`, if the first should change places with `short`: because the tree
    /// leans too far, or because that makes a box smaller and leaves it balanced.
    fn worth_raising(&self, tall: u32, short: u32) -> Option<[u32; 2]> {
        let (parent, uncle) = (self.node(tall), self.node(short));
        if parent.height == 0 {
            return None;
        }
        let [first, second] = self.tall_then_short(tall);
        if parent.height > uncle.height + LEAN {
            return Some([first, second]);
        }
        let area =
            |[_, lowered]: [u32; 2]| self.node(lowered).bounds.union(uncle.bounds).half_area();
        let best = if area([first, second]) <= area([second, first]) {
            [first, second]
        } else {
            [second, first]
        };
        let joint_height = 1 + self.node(best[1]).height.max(uncle.height);
        (area(best) < parent.bounds.half_area() && joint_height <= self.node(best[0]).height + LEAN)
            .then_some(best)
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use quickcheck::{Gen, QuickCheck};

    use super::*;

    fn cube(at: [i8; 3]) -> Aabb {
        Aabb::around(DVec3::from_array(at.map(|part| f64::from(part) / 16.0)), DVec3::splat(0.5))
    }

    /// Each step inserts, moves or removes; then the tree must find all that a plain list finds.
    fn agrees_with_a_list(steps: Vec<(u8, u8, [i8; 3])>) -> bool {
        let (mut tree, mut list) = (Tree::default(), Vec::<(u32, u32, Aabb)>::new());
        (0..).zip(steps).all(|(item, (action, which, at))| {
            let which = usize::from(which) % list.len().max(1);
            match action % 4 {
                0 if !list.is_empty() => tree.remove(list.swap_remove(which).0),
                1 if !list.is_empty() => {
                    tree.cover(list[which].0, cube(at), Vec3::ZERO);
                    list[which].2 = cube(at);
                }
                _ => list.push((tree.insert(cube(at), item), item, cube(at))),
            }
            let query = cube([at[1], at[2], at[0]]).grown(3.0);
            let mut found = Vec::new();
            tree.visit(|bounds| bounds.overlaps(&query), |item| found.push(item));
            let mut listed = Vec::new();
            tree.list(&query, &mut listed);
            [&mut found, &mut listed].into_iter().for_each(|items| items.sort_unstable());
            let none_lost = list
                .iter()
                .all(|(_, item, bounds)| !bounds.overlaps(&query) || found.contains(item));
            let is_near = |found: &u32| {
                list.iter()
                    .any(|(_, item, bounds)| item == found && bounds.grown(0.5).overlaps(&query))
            };
            listed == found && none_lost && found.iter().all(is_near)
        })
    }

    #[test]
    fn any_sequence_of_changes_agrees_with_a_list() {
        QuickCheck::new()
            .rng(Gen::from_size_and_seed(200, 1))
            .quickcheck(agrees_with_a_list as fn(_) -> _);
    }

    #[test]
    fn bodies_added_in_a_row_make_a_shallow_tree() {
        let mut tree = Tree::default();
        for item in 0..4096 {
            tree.insert(Aabb::around(DVec3::X * f64::from(item), DVec3::ONE), item);
        }
        assert!(tree.node(tree.root).height <= 24);
    }

    #[test]
    fn a_leaf_moves_when_it_is_left_or_is_far_too_large() {
        let is_moved = |(growth, travel): (f32, f32)| {
            let mut tree = Tree::default();
            let leaf = tree.insert(cube([0; 3]).grown(2.0), 0);
            tree.cover(leaf, cube([0; 3]).grown(2.0 + growth), Vec3::X * travel)
        };
        assert_eq!([(0.09, 0.0), (-0.29, 0.0), (-1.29, 0.125)].map(is_moved), [false; 3]);
        assert_eq!([(0.11, 0.0), (-0.31, 0.0), (-1.31, 0.125)].map(is_moved), [true; 3]);
    }

    #[test]
    fn boxes_in_any_order_make_a_tight_and_balanced_tree() {
        let mut dice = crate::testing::Dice::default();
        let scattered = Vec::from_iter((0..512).map(|_| dice.vector(20.0)));
        let grid = Vec::from_iter(
            (0..512).map(|it| glam::IVec3::new(it % 8, it / 8 % 8, it / 64).as_dvec3() * 2.0),
        );
        let nested = Vec::from_iter((0..60).map(|it| DVec3::splat(libm::exp(f64::from(it) / 8.0))));
        for (centres, most) in [(scattered, 27.0), (grid, 27.2), (nested, 2.1)] {
            let mut tree = Tree::default();
            (0..)
                .zip(&centres)
                .for_each(|(item, &at)| _ = tree.insert(Aabb::around(at, DVec3::splat(0.5)), item));
            let joints = || tree.nodes.iter().filter(|node| node.height > 0);
            let lean = |node: &Node| {
                tree.node(node.children[0]).height.abs_diff(tree.node(node.children[1]).height)
            };
            assert!(joints().all(|node| lean(node) <= LEAN));
            // How many boxes a random line through the whole is tested against.
            let cost = joints().map(|node| node.bounds.half_area()).sum::<f32>()
                / tree.bounds(tree.root).half_area();
            assert!(cost <= most, "{cost}");
        }
    }

    #[test]
    fn a_search_that_finds_everything_outgrows_its_first_queue() {
        let mut tree = Tree::default();
        for count in 1..200 {
            tree.insert(cube([count as i8; 3]), count);
            let mut found = Vec::new();
            tree.list(&cube([0; 3]).grown(99.0), &mut found);
            assert_eq!(found.len(), count as usize);
        }
    }

    #[test]
    fn a_smaller_box_is_not_worth_a_tree_that_leans_too_far() {
        let is_raised = |height: u32| {
            let node = |x, height, children| Node {
                bounds: cube([x, 0, 0]),
                parent: NONE,
                children,
                height,
            };
            let tall = Node { bounds: cube([0; 3]).grown(9.0), ..node(0, height + 1, [1, 2]) };
            let nodes = vec![
                tall,
                node(0, height, [NONE; 2]),
                node(99, 0, [NONE; 2]),
                node(0, 1, [NONE; 2]),
            ];
            Tree { nodes, ..Tree::default() }.worth_raising(0, 3)
        };
        assert_eq!([LEAN - 1, LEAN].map(is_raised), [Some([2, 1]), None]);
    }

    #[test]
    fn boxes_at_one_place_are_balanced_by_height_alone() {
        let mut tree = Tree::default();
        for item in 0..200 {
            tree.insert(cube([0; 3]), item);
            let [tall, short] =
                tree.nodes.get(1).map_or([0; 2], |_| tree.tall_then_short(tree.root));
            assert!(tree.node(tall).height - tree.node(short).height <= LEAN);
            assert!(item != LEAN + 1 || tree.node(tree.root).height == LEAN + 1);
        }
    }
}
