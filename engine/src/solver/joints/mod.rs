//! Solving all of an island's joints at once, whatever their masses.
//!
//! The rows that are active give `(J M⁻¹ Jᵀ + γ) Δλ = target − u − γλ`, which is factored. A row whose
//! impulse passes a bound is pinned there, one whose speed passes a bound is made active, and the rest
//! are solved again: block principal pivoting (Júdice and Pires, 1994). Rows go in *nodes* of three.
//!
//! Among contacts this is one block of Gauss-Seidel, taken after each of their sweeps.

mod cholesky;
mod ordering;
mod row;

use std::ops::Range;

use glam::{DMat3, DVec3};

pub use row::{Activity, JointRow};

use super::batch::Momentum;
use super::{Octet, Rigid};
use crate::math::max;
use cholesky::Cholesky;
use ordering::{Ends, Ordering};

/// Rounds of pivoting that free every row that is out, and then those that free only the worst, since
/// freeing all can go round in a circle. Past them, rows are only pinned.
const RELEASES: [u32; 2] = [6, 30];

/// Three rows between two bodies.
#[derive(Clone, Copy)]
pub struct Node {
    pub bodies: [u32; 2],
    pub rows: [JointRow; 3],
    /// `J`, a row to a column: on the second body's velocity less the first's, and on each one's spin.
    pub linear: DMat3,
    pub angular: [DMat3; 2],
    /// What a unit of each impulse does to its own speed.
    pub inverse_masses: DVec3,
    /// The spin that a unit of each impulse gives each body.
    turning: [DMat3; 2],
    /// The impulses that the bodies have had, what they were as this sweep began, and the way that
    /// they have been going.
    given: DVec3,
    before: DVec3,
    way: DVec3,
    /// The softness of each row when it was factored, which is negative if it was left out.
    factored: DVec3,
    /// Whether no row can be pinned or released in this solve, and whether it has also been factored.
    is_locked: bool,
    is_ready: bool,
}

#[derive(Clone, Copy, Default)]
struct Body {
    velocity: [DVec3; 2],
    inverse_mass: f64,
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
    factors: Cholesky,
    values: Vec<DVec3>,
}

impl Node {
    #[inline]
    pub fn impulses(&self) -> DVec3 {
        DVec3::new(self.rows[0].impulse, self.rows[1].impulse, self.rows[2].impulse)
    }

    #[inline]
    fn softness(&self) -> DVec3 {
        let of = |row: &JointRow| if row.target().is_some() { row.softness } else { -1.0 };
        DVec3::new(of(&self.rows[0]), of(&self.rows[1]), of(&self.rows[2]))
    }

    #[inline]
    fn speeds(&self, bodies: &[Body]) -> DVec3 {
        let (a, b) =
            (&bodies[self.bodies[0] as usize].velocity, &bodies[self.bodies[1] as usize].velocity);
        self.linear.transpose_mul_vec3(b[0] - a[0])
            + self.angular[0].transpose_mul_vec3(a[1])
            + self.angular[1].transpose_mul_vec3(b[1])
    }

    /// Gives the bodies what its rows' impulses have gained.
    #[inline(always)]
    fn apply(&mut self, bodies: &mut [Body]) {
        let change = self.impulses() - self.given;
        if change != DVec3::ZERO {
            let push = self.linear * change;
            for side in 0..2 {
                let Body { velocity, inverse_mass } = &mut bodies[self.bodies[side] as usize];
                velocity[0] += push * if side == 0 { -*inverse_mass } else { *inverse_mass };
                velocity[1] += self.turning[side] * change;
            }
            self.given = self.impulses();
        }
    }

    /// What a unit of each of its impulses does to each of the `other`'s speeds.
    #[inline]
    fn effect_on(&self, other: &Self, bodies: &[Body]) -> DMat3 {
        let (mut block, mut shared) = (DMat3::ZERO, 0.0);
        for (own, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let inverse_mass = bodies[self.bodies[own] as usize].inverse_mass;
            if self.bodies[own] == other.bodies[theirs] && inverse_mass > 0.0 {
                shared += if own == theirs { inverse_mass } else { -inverse_mass };
                block += other.angular[theirs].transpose() * self.turning[own];
            }
        }
        if shared != 0.0 {
            block += other.linear.transpose() * self.linear * shared;
        }
        block
    }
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
        let (zero, joint) = (DMat3::ZERO, self.nodes.len() as u32);
        let (inverse_masses, given, before, way, factored) = Default::default();
        let (linear, angular, turning) = (zero, [zero; 2], [zero; 2]);
        for _ in 0..rows.div_ceil(3) {
            let rows = [JointRow::UNUSED; 3];
            self.nodes.push(Node {
                bodies,
                rows,
                linear,
                angular,
                inverse_masses,
                turning,
                given,
                before,
                way,
                factored,
                is_locked: false,
                is_ready: false,
            });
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
        }
        self.values.resize(self.nodes.len(), DVec3::ZERO);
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

    /// For when `J` or the masses have changed.
    pub fn weigh<'a>(&mut self, rigid: impl Fn(u32) -> &'a Rigid) {
        let Self { nodes, bodies, inverse_inertias, .. } = self;
        for &body in &self.joined {
            bodies[body as usize].inverse_mass = rigid(body).mobility();
            inverse_inertias[body as usize] = rigid(body).precise_inverse_inertia();
        }
        for node in nodes.iter_mut() {
            node.turning = [0, 1]
                .map(|side| inverse_inertias[node.bodies[side] as usize] * node.angular[side]);
            node.factored = DVec3::NAN;
            let [a, b] = node.bodies.map(|body| bodies[body as usize].inverse_mass);
            node.inverse_masses = DVec3::from_array([0, 1, 2].map(|row| {
                let turning =
                    |side: usize| node.angular[side].col(row).dot(node.turning[side].col(row));
                (a + b) * node.linear.col(row).length_squared() + turning(0) + turning(1)
            }));
        }
    }

    /// For a solve whose rows have been filled in. The bodies have had their impulses if it `goes_on`
    /// from the last, and otherwise those are a first guess.
    pub fn begin(&mut self, goes_on: bool) {
        self.are_on = true;
        for node in &mut self.nodes {
            node.rows.iter_mut().for_each(JointRow::begin);
            (node.is_locked, node.is_ready) = (node.rows.iter().all(JointRow::is_locked), false);
            if !goes_on {
                node.given = DVec3::ZERO;
            }
        }
    }

    /// Does to the impulses what has been done to the velocities.
    pub(super) fn carry_on(&mut self, momentum: Momentum) {
        for node in &mut self.nodes {
            let onward = node.way * f64::from(momentum.beta);
            node.way = onward + (node.given - node.before) * f64::from(momentum.kept);
            node.given += onward;
            node.before = node.given;
            node.rows.iter_mut().zip(node.given.to_array()).for_each(|(row, it)| row.impulse = it);
        }
    }

    /// The first pass of a solve, which the sweeps start from.
    pub(super) fn start(&mut self, velocities: &mut [Octet]) {
        self.sweep(velocities, true);
        self.nodes.iter_mut().for_each(|node| (node.before, node.way) = (node.given, DVec3::ZERO));
    }

    /// Returns what the contacts' sweep does. Unless it `is_thorough`, it frees rows only once.
    #[inline(never)]
    pub(super) fn sweep(&mut self, velocities: &mut [Octet], is_thorough: bool) -> (f32, f32) {
        for &body in &self.joined {
            let widened = |quad: [f32; 4]| glam::Vec3::from_slice(&quad).as_dvec3();
            self.bodies[body as usize].velocity = velocities[body as usize].0.map(widened);
        }
        if !self.is_direct() {
            self.nodes.iter_mut().for_each(|node| node.apply(&mut self.bodies));
        }
        let (mut change, mut worst, mut start) = (0.0, 0.0, 0);
        for group in 0..self.ordering.groups.len() {
            let end = self.ordering.groups[group];
            let (work, miss) = self.settle(start..end, if is_thorough { RELEASES[1] } else { 1 });
            (change, worst, start) = (change + work, max(worst, miss), end);
        }
        for &body in &self.joined {
            let narrowed = |it: DVec3| it.as_vec3().extend(0.0).to_array();
            velocities[body as usize].0 = self.bodies[body as usize].velocity.map(narrowed);
        }
        (change as f32, if self.is_direct() { 0.0 } else { worst as f32 })
    }

    /// Solves one group. Returns `Δλ·A Δλ`, and the square of the most that a speed was out by.
    fn settle(&mut self, places: Range<usize>, rounds: u32) -> (f64, f64) {
        let (mut work, mut worst) = (0.0, 0.0);
        for round in 0.. {
            loop {
                let (change, miss) = self.solve_active(places.clone());
                if !self.pin(places.clone()) {
                    (work, worst) = (work + change, max(worst, miss));
                    break;
                }
            }
            for place in places.clone() {
                if !self.factors.is_used(place) {
                    continue;
                }
                let node = &mut self.nodes[self.ordering.nodes[place] as usize];
                node.rows
                    .iter_mut()
                    .zip(self.values[place].to_array())
                    .for_each(|(row, it)| row.impulse += it);
                node.apply(&mut self.bodies);
            }
            if round == rounds || !self.release(places.clone(), round < RELEASES[0]) {
                break;
            }
        }
        (work, worst)
    }

    /// Leaves in `values` the change of impulse that the active rows need.
    fn solve_active(&mut self, places: Range<usize>) -> (f64, f64) {
        let (mut is_stale, mut worst) = (false, 0.0);
        for place in places.clone() {
            let node = &mut self.nodes[self.ordering.nodes[place] as usize];
            if std::mem::replace(&mut node.is_ready, node.is_locked) {
                continue;
            }
            node.rows.iter_mut().for_each(|row| row.impulse = row.pinned().unwrap_or(row.impulse));
            node.apply(&mut self.bodies);
            is_stale |= node.factored != node.softness();
            node.factored = node.softness();
        }
        if is_stale {
            self.factor(places.clone());
        }
        for place in places.clone().filter(|&place| self.factors.is_used(place)) {
            let node = &self.nodes[self.ordering.nodes[place] as usize];
            let speeds = node.speeds(&self.bodies);
            self.values[place] = DVec3::from_array(std::array::from_fn(|at| {
                let row = &node.rows[at];
                row.target().map_or(0.0, |target| target - speeds[at] - row.softness * row.impulse)
            }));
            worst = max(worst, self.values[place].length_squared());
        }
        (self.factors.solve(places, &mut self.values), worst)
    }

    fn factor(&mut self, places: Range<usize>) {
        let Self { nodes, bodies, ordering, factors, products, .. } = self;
        let node = |place: usize| &nodes[ordering.nodes[place] as usize];
        let is_left_out = |place: usize| node(place).factored.cmplt(DVec3::ZERO);
        let block = |place: usize, later: usize| {
            let mut block = node(place).effect_on(node(later), bodies);
            if (is_left_out(place) | is_left_out(later)).any() {
                let [columns, rows] = [place, later].map(|it| DVec3::from(!is_left_out(it)));
                let DMat3 { x_axis: x, y_axis: y, z_axis: z } = block;
                block = DMat3::from_cols(
                    x * rows * columns.x,
                    y * rows * columns.y,
                    z * rows * columns.z,
                );
            }
            // A row that is left out has a one, and so takes no part.
            if place == later {
                block + DMat3::from_diagonal(node(place).factored.abs())
            } else {
                block
            }
        };
        *products += factors.factor(ordering, places, |place| !is_left_out(place).all(), block);
    }

    /// Pins the rows that `values` would take past a bound, and says whether there were any.
    fn pin(&mut self, places: Range<usize>) -> bool {
        let mut has_changed = false;
        for place in places.filter(|&place| self.factors.is_used(place)) {
            let Node { rows, is_locked: false, .. } =
                &mut self.nodes[self.ordering.nodes[place] as usize]
            else {
                continue;
            };
            for (row, change) in rows.iter_mut().zip(self.values[place].to_array()) {
                has_changed |= row.bind(row.impulse + change);
            }
        }
        has_changed
    }

    /// Makes active `all` the pinned rows whose speeds are out, or the worst. Says whether there was any.
    fn release(&mut self, places: Range<usize>, all: bool) -> bool {
        let mut worst = (0.0, None);
        for &index in &self.ordering.nodes[places] {
            let node = &mut self.nodes[index as usize];
            if node.is_locked
                || node
                    .rows
                    .iter()
                    .all(|row| row.target().is_some() || row.speeds == JointRow::FREE)
            {
                continue;
            }
            let speeds = node.speeds(&self.bodies);
            for (at, row) in node.rows.iter_mut().enumerate() {
                let Some((activity, miss)) = row.release(speeds[at]) else { continue };
                if all {
                    row.activity = activity;
                }
                if miss > worst.0 {
                    worst = (miss, Some((index, at, activity)));
                }
            }
        }
        let Some((index, at, activity)) = worst.1 else { return false };
        self.nodes[index as usize].rows[at].activity = activity;
        true
    }
}
