//! The order in which joints are eliminated, and the blocks that this fills in.
//!
//! Two nodes are neighbours if they share a body that can move. The one with the fewest neighbours
//! goes first, which for a tree fills in nothing. Where a whole net would cost too much, the joints
//! are split into forests, each of which is factored alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::math::Sets;

/// The products of blocks that a factoring may take: so many, and so many more for each node.
const MOST_WORK: [usize; 2] = [20_000, 400];
/// With more loops than this, it is not worth finding that out.
const MOST_LOOPS: usize = 1_500;
/// The most forests, and the most joints of one body in each. Any joint that is left stands alone.
const FORESTS: u32 = 16;
const BRANCHES: u32 = 6;

/// The bodies of a node that can move, and the joint that it is part of.
#[derive(Clone, Copy, PartialEq)]
pub struct Ends {
    pub bodies: [Option<u32>; 2],
    pub joint: u32,
}

#[derive(Default)]
pub struct Ordering {
    /// The node at each place, and where each group's places end.
    pub nodes: Vec<u32>,
    pub groups: Vec<usize>,
    /// For each place in turn, its later neighbours' places in order, and where those end.
    pub later: Vec<u32>,
    pub ends: Vec<usize>,
    /// Whether groups share bodies. Otherwise each is a whole mechanism.
    pub is_split: bool,
    group_of: Vec<u32>,
    neighbours: Vec<Vec<u32>>,
    merged: Vec<u32>,
    /// A group, a body and a node for each end.
    meetings: Vec<[u32; 3]>,
    queue: BinaryHeap<Reverse<[u32; 3]>>,
    places: Vec<u32>,
    /// The bodies that the joints so far link.
    forest: Sets,
    /// By body, how many joints of the forest it has.
    branches: Vec<u32>,
}

impl Ordering {
    pub fn find(&mut self, nodes: &[Ends], bodies: usize) {
        self.forest.reset(bodies);
        let pairs = nodes
            .chunk_by(|a, b| a.joint == b.joint)
            .filter_map(|it| it[0].bodies[0].zip(it[0].bodies[1]));
        let loops = pairs.filter(|&pair| !self.forest.join(pair.into())).count();
        self.group_of.clear();
        for node in nodes {
            let root = node.bodies[0].or(node.bodies[1]).map_or(0, |body| self.forest.root(body));
            self.group_of.push(root);
        }
        self.is_split =
            loops > MOST_LOOPS || !self.eliminate(nodes, MOST_WORK[0] + MOST_WORK[1] * nodes.len());
        if self.is_split {
            self.split(nodes, bodies);
            self.eliminate(nodes, usize::MAX);
        }
    }

    pub fn later_than(&self, place: usize) -> std::ops::Range<usize> {
        self.ends[place]..self.ends[place + 1]
    }

    /// Whether some joints close a loop, through what cannot move or among themselves.
    pub fn has_loops(&mut self, nodes: &[Ends], bodies: usize) -> bool {
        self.forest.reset(bodies + 1);
        let mut joints = nodes.chunk_by(|a, b| a.joint == b.joint);
        joints.any(|joint| !self.forest.join(joint[0].bodies.map(|it| it.unwrap_or(bodies as u32))))
    }

    fn split(&mut self, nodes: &[Ends], bodies: usize) {
        self.group_of.clear();
        self.group_of.extend(nodes.iter().map(|node| FORESTS + node.joint));
        for group in 0..FORESTS {
            self.forest.reset(bodies);
            self.branches.clear();
            self.branches.resize(bodies, 0);
            let mut next = 0;
            for joint in nodes.chunk_by(|a, b| a.joint == b.joint) {
                let (own, ends) = (next..next + joint.len(), joint[0].bodies);
                next = own.end;
                let has_room = |&body: &u32| self.branches[body as usize] < BRANCHES;
                if self.group_of[own.start] >= FORESTS
                    && ends.iter().flatten().all(has_room)
                    && ends[0].zip(ends[1]).is_none_or(|pair| self.forest.join(pair.into()))
                {
                    ends.iter().flatten().for_each(|&body| self.branches[body as usize] += 1);
                    self.group_of[own].fill(group);
                }
            }
        }
    }

    /// Fails if there are more pairs of them than this.
    fn find_neighbours(&mut self, nodes: &[Ends], most: usize) -> bool {
        let Self { meetings, neighbours, group_of, .. } = self;
        meetings.clear();
        for ((node, ends), &group) in (0..).zip(nodes).zip(&*group_of) {
            meetings.extend(ends.bodies.iter().flatten().map(|&body| [group, body, node]));
        }
        meetings.sort_unstable();
        let cliques = || meetings.chunk_by(|a, b| a[..2] == b[..2]);
        if cliques().map(|it| it.len() as u64 * it.len() as u64).sum::<u64>() > most as u64 {
            return false;
        }
        if neighbours.len() < nodes.len() {
            neighbours.resize_with(nodes.len(), Vec::new);
        }
        neighbours[..nodes.len()].iter_mut().for_each(Vec::clear);
        for clique in cliques() {
            for &[.., node] in clique {
                neighbours[node as usize]
                    .extend(clique.iter().map(|it| it[2]).filter(|&it| it != node));
            }
        }
        for list in &mut neighbours[..nodes.len()] {
            list.sort_unstable();
            list.dedup();
        }
        true
    }

    /// Fails if factoring would take more than this.
    fn eliminate(&mut self, nodes: &[Ends], mut most_work: usize) -> bool {
        if !self.find_neighbours(nodes, most_work) {
            return false;
        }
        let Self {
            neighbours,
            group_of,
            queue,
            places,
            later,
            ends,
            merged,
            groups,
            nodes: order,
            ..
        } = self;
        let rank = |node: u32, neighbours: &[Vec<u32>]| {
            Reverse([group_of[node as usize], neighbours[node as usize].len() as u32, node])
        };
        queue.clear();
        queue.extend((0..nodes.len() as u32).map(|node| rank(node, neighbours)));
        places.clear();
        places.resize(nodes.len(), u32::MAX);
        order.clear();
        later.clear();
        ends.clear();
        ends.push(0);
        while let Some(top @ Reverse([_, count, node])) = queue.pop() {
            if places[node as usize] != u32::MAX || top != rank(node, neighbours) {
                continue;
            }
            let Some(left) = most_work.checked_sub((count * (count + 1) / 2) as usize) else {
                return false;
            };
            (most_work, places[node as usize]) = (left, order.len() as u32);
            order.push(node);
            let start = later.len();
            later.extend(&neighbours[node as usize]);
            ends.push(later.len());
            for &other in &later[start..] {
                unite([&neighbours[other as usize], &later[start..]], [node, other], merged);
                neighbours[other as usize].clone_from(merged);
                queue.push(rank(other, neighbours));
            }
        }
        later.iter_mut().for_each(|node| *node = places[*node as usize]);
        ends.windows(2).for_each(|run| later[run[0]..run[1]].sort_unstable());
        groups.clear();
        for run in order.chunk_by(|&a, &b| group_of[a as usize] == group_of[b as usize]) {
            groups.push(groups.last().unwrap_or(&0) + run.len());
        }
        true
    }
}

/// All that is in either sorted list, in order, but for what is `left_out`.
fn unite([mut a, mut b]: [&[u32]; 2], left_out: [u32; 2], out: &mut Vec<u32>) {
    out.clear();
    while let Some(&least) = a.first().into_iter().chain(b.first()).min() {
        a = a.strip_prefix(&[least]).unwrap_or(a);
        b = b.strip_prefix(&[least]).unwrap_or(b);
        if !left_out.contains(&least) {
            out.push(least);
        }
    }
}
