//! Solving all of an island's joints at once, whatever their masses.
//!
//! The rows that are active give `(J M⁻¹ Jᵀ + γ) Δλ = target − u − γλ`, which is factored. A row whose
//! impulse passes a bound is pinned there, one whose speed passes a bound is made active, and the rest
//! are solved again: block principal pivoting (Júdice and Pires, 1994). Rows go in *nodes* of three.
//!
//! Among contacts this is one block of Gauss-Seidel, taken after each of their sweeps.

mod cholesky;
mod node;
mod ordering;
mod row;

use std::ops::Range;

use glam::DMat3;

pub use row::{Activity, JointRow};

use super::batch::Momentum;
use super::{Octet, Rigid};
use crate::math::max;
use cholesky::Cholesky;
use node::{Body, Node};
use ordering::{Ends, Ordering};

/// Rounds of pivoting that free every row that is out, and then those that free only the worst, since
/// freeing all can go round in a circle. Past them, rows are only pinned.
const RELEASES: [u32; 2] = [6, 30];

/// Nodes that are factored together.
#[derive(Clone)]
struct Group {
    places: Range<usize>,
    /// Their pivots, unless they must be factored again.
    pivots: Option<Range<usize>>,
}

#[derive(Default)]
pub struct Joints {
    pub nodes: Vec<Node>,
    /// Whether they take part in the next solve.
    pub are_on: bool,
    pub has_loops: bool,
    /// Of blocks, in factoring, since this was last taken.
    pub products: usize,
    ends: Vec<Ends>,
    bodies: Vec<Body>,
    /// The bodies that have any.
    joined: Vec<u32>,
    inverse_inertias: Vec<DMat3>,
    ordering: Ordering,
    /// What the ordering was found for. An island's joints seldom change, and many islands are alike.
    ordered: Vec<Ends>,
    groups: Vec<Group>,
    factors: Cholesky,
}

impl Joints {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.ends.clear();
        self.joined.clear();
        self.are_on = false;
    }

    /// Adds the nodes for so many `rows`. Only the first `dynamic` bodies can move.
    pub fn add(&mut self, bodies: [u32; 2], dynamic: usize, rows: usize) {
        let joint = self.nodes.len() as u32;
        for _ in 0..rows.div_ceil(3) {
            self.nodes.push(Node::new(bodies));
            let bodies = bodies.map(|body| ((body as usize) < dynamic).then_some(body));
            self.ends.push(Ends { bodies, joint });
        }
    }

    /// Once all have been added, among so many `bodies`.
    pub fn order(&mut self, bodies: usize) {
        if self.ends != self.ordered {
            self.ordering.find(&self.ends, bodies);
            self.has_loops = self.ordering.has_loops(&self.ends, bodies);
            self.factors.resize(&self.ordering);
            self.ordered.clone_from(&self.ends);
            let ends = &self.ordering.groups;
            let each = [&0].into_iter().chain(ends).zip(ends);
            self.groups.clear();
            self.groups
                .extend(each.map(|(&start, &end)| Group { places: start..end, pivots: None }));
        }
        self.bodies.resize(bodies, Body::default());
        self.inverse_inertias.resize(bodies, DMat3::ZERO);
        self.joined.resize(bodies, u32::MAX);
        self.nodes
            .iter()
            .flat_map(|node| node.bodies)
            .for_each(|body| self.joined[body as usize] = body);
        self.joined.retain(|&body| body != u32::MAX);
    }

    pub fn joined(&self) -> &[u32] {
        &self.joined
    }

    /// Whether one pass solves them all.
    pub fn is_direct(&self) -> bool {
        !self.ordering.is_split
    }

    /// For when `J` or the masses have changed. `fill` gives the node at a place its `J`.
    #[inline]
    pub fn weigh<'a>(&mut self, rigid: impl Fn(u32) -> &'a Rigid, fill: impl Fn(usize, &mut Node)) {
        let Self { nodes, bodies, inverse_inertias, .. } = self;
        for &body in &self.joined {
            bodies[body as usize].inverse_mass = rigid(body).mobility();
            inverse_inertias[body as usize] = rigid(body).precise_inverse_inertia();
        }
        for (place, node) in nodes.iter_mut().enumerate() {
            fill(place, node);
            let [a, b] = [node.bodies[0] as usize, node.bodies[1] as usize];
            let inverse_mass = bodies[a].inverse_mass + bodies[b].inverse_mass;
            node.weigh(inverse_mass, [&inverse_inertias[a], &inverse_inertias[b]]);
        }
        self.groups.iter_mut().for_each(|group| group.pivots = None);
    }

    /// For a solve whose rows have been filled in. The bodies have had their impulses if it `goes_on`
    /// from the last, and otherwise those are a first guess.
    pub fn begin(&mut self, goes_on: bool) {
        self.are_on = true;
        self.nodes.iter_mut().for_each(|node| node.begin(goes_on));
    }

    /// The first pass of a solve, which the sweeps start from.
    #[inline(never)]
    pub(super) fn start(&mut self, velocities: &mut [Octet]) {
        self.read(velocities);
        for Group { places, pivots } in &mut self.groups {
            for &node in &self.ordering.nodes[places.clone()] {
                if self.nodes[node as usize].start(&mut self.bodies) {
                    *pivots = None;
                }
            }
        }
        (0..self.groups.len()).for_each(|group| _ = self.settle(group));
        self.write(velocities);
    }

    /// Returns what the contacts' sweep does. The velocities have been carried on by the `momentum`.
    #[inline(never)]
    pub(super) fn sweep(&mut self, velocities: &mut [Octet], momentum: Momentum) -> (f32, f32) {
        self.read(velocities);
        self.nodes.iter_mut().for_each(|node| node.carry_on(momentum, &mut self.bodies));
        let (mut change, mut worst) = (0.0, 0.0);
        for group in 0..self.groups.len() {
            let (work, miss) = self.settle(group);
            (change, worst) = (change + work, max(worst, miss));
        }
        self.write(velocities);
        (change as f32, if self.is_direct() { 0.0 } else { worst as f32 })
    }

    /// Leaves the answer in the rows.
    pub(super) fn finish(&mut self) {
        self.nodes.iter_mut().for_each(Node::finish);
    }

    #[inline]
    fn read(&mut self, velocities: &[Octet]) {
        let widened = |quad: &[f32; 4]| glam::Vec3::from_slice(quad).as_dvec3();
        for &body in &self.joined {
            let Octet([linear, angular]) = &velocities[body as usize];
            self.bodies[body as usize].velocity = [widened(linear), widened(angular)];
        }
    }

    #[inline]
    fn write(&self, velocities: &mut [Octet]) {
        for &body in &self.joined {
            let [linear, angular] = self.bodies[body as usize].velocity;
            let narrowed = |it: glam::DVec3| it.as_vec3().extend(0.0).to_array();
            velocities[body as usize].0 = [narrowed(linear), narrowed(angular)];
        }
    }

    /// Solves one group. Returns `Δλ·A Δλ`, and the square of the most that a speed was out by.
    ///
    /// Its pivoting is seen through each time: with one round to a sweep, the sweeps can go round in a circle.
    #[inline(never)]
    fn settle(&mut self, group: usize) -> (f64, f64) {
        let (mut work, mut worst, mut round) = (0.0, 0.0, 0);
        loop {
            let used = self.groups[group].pivots.clone().unwrap_or_else(|| self.factor(group));
            let (Self { nodes, bodies, factors, .. }, mut miss) = (&mut *self, 0.0);
            let change = factors.solve(used.clone(), |node| {
                let shortfall = nodes[node].shortfall(bodies);
                miss = max(miss, shortfall.length_squared());
                shortfall
            });
            let mut has_bound = false;
            for (node, change) in factors.answer(used.clone()) {
                has_bound |= nodes[node].bind(change, bodies);
            }
            if !has_bound {
                factors.answer(used.clone()).for_each(|(node, it)| nodes[node].add(it, bodies));
                (work, worst, round) = (work + change, max(worst, miss), round + 1);
            }
            factors.forget_answer(used);
            if !has_bound && (round > RELEASES[1] || !self.release(group, round <= RELEASES[0])) {
                return (work, worst);
            }
            self.groups[group].pivots = None;
        }
    }

    #[inline(never)]
    fn factor(&mut self, group: usize) -> Range<usize> {
        let Self { nodes, bodies, ordering, factors, groups, .. } = self;
        let (used, products) = factors.factor(
            (ordering, groups[group].places.clone()),
            |node| !nodes[node].pinned().all(),
            |node| nodes[node].own_block(bodies),
            |node, later| nodes[node].effect_on(&nodes[later], bodies),
        );
        self.products += products;
        groups[group].pivots.insert(used).clone()
    }

    /// Makes active `all` the pinned rows whose speeds are out, or the worst. Says whether there was any.
    #[inline]
    fn release(&mut self, group: usize, all: bool) -> bool {
        let mut worst = (0.0, None);
        for &index in &self.ordering.nodes[self.groups[group].places.clone()] {
            let node = &mut self.nodes[index as usize];
            let Some((miss, row)) = node.worst_miss(&self.bodies) else { continue };
            if all {
                node.release(0..3, &mut self.bodies);
            }
            if miss > worst.0 {
                worst = (miss, Some((index, row)));
            }
        }
        let Some((index, row)) = worst.1 else { return false };
        self.nodes[index as usize].release(row..row + 1, &mut self.bodies);
        true
    }
}
