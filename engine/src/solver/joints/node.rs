//! Three rows between two bodies: a block of the matrix that is factored.

use glam::{DMat3, DVec3};

use super::row::JointRow;
use crate::solver::batch::Momentum;

/// A body, as its joints take it.
#[derive(Clone, Copy, Default)]
pub struct Body {
    pub velocity: [DVec3; 2],
    pub inverse_mass: f64,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub bodies: [u32; 2],
    /// Their impulses are read as a solve starts, and written as it ends.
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
    /// The speed that each row is solved for, or else the impulse at which it is pinned.
    aims: DVec3,
    /// Of each row, as it is factored. It is negative for one that is pinned.
    softness: DVec3,
    /// Whether any row could be pinned, and whether any could be released.
    may_bind: bool,
    may_release: bool,
}

impl Node {
    pub(super) fn new(bodies: [u32; 2]) -> Self {
        let (inverse_masses, given, before, way, aims, softness) = Default::default();
        Self {
            bodies,
            rows: [JointRow::UNUSED; 3],
            linear: DMat3::ZERO,
            angular: [DMat3::ZERO; 2],
            inverse_masses,
            turning: [DMat3::ZERO; 2],
            given,
            before,
            way,
            aims,
            softness,
            may_bind: false,
            may_release: false,
        }
    }

    #[inline]
    pub fn impulses(&self) -> DVec3 {
        DVec3::new(self.rows[0].impulse, self.rows[1].impulse, self.rows[2].impulse)
    }

    /// For when `J` or the masses have changed.
    #[inline]
    pub(super) fn weigh(&mut self, inverse_mass: f64, [first, second]: [&DMat3; 2]) {
        self.turning = [*first * self.angular[0], *second * self.angular[1]];
        let of = |row: usize| {
            let turning =
                |side: usize| self.angular[side].col(row).dot(self.turning[side].col(row));
            inverse_mass * self.linear.col(row).length_squared() + turning(0) + turning(1)
        };
        self.inverse_masses = DVec3::new(of(0), of(1), of(2));
    }

    /// The bodies have had its impulses if a solve `goes_on` from the last.
    #[inline]
    pub(super) fn begin(&mut self, goes_on: bool) {
        self.rows.iter_mut().for_each(JointRow::begin);
        if !goes_on {
            self.given = DVec3::ZERO;
        }
    }

    /// Gives the bodies its first guess. Like the others that change a row, it returns whether its
    /// block must be factored again.
    #[inline]
    pub(super) fn start(&mut self, bodies: &mut [Body]) -> bool {
        self.aim(self.impulses(), bodies)
    }

    #[inline]
    pub(super) fn finish(&mut self) {
        self.rows.iter_mut().zip(self.given.to_array()).for_each(|(row, it)| row.impulse = it);
    }

    /// Takes in what its rows ask, and gives those that are solved for these `impulses`.
    fn aim(&mut self, impulses: DVec3, bodies: &mut [Body]) -> bool {
        let factored = self.softness;
        (self.may_bind, self.may_release) = (false, false);
        for (at, row) in self.rows.iter().enumerate() {
            (self.aims[at], self.softness[at]) = match row.target() {
                Some(target) => (target, row.softness),
                None => (row.pinned(), -1.0),
            };
            self.may_bind |= row.target().is_some() && !row.is_locked();
            self.may_release |= row.target().is_none() && !row.is_locked();
        }
        self.hold(impulses, bodies);
        factored != self.softness
    }

    #[inline(always)]
    fn hold(&mut self, impulses: DVec3, bodies: &mut [Body]) {
        let held = DVec3::select(self.pinned(), self.aims, impulses);
        if held != self.given {
            self.push(held - self.given, bodies);
            self.given = held;
        }
    }

    #[inline(always)]
    pub(super) fn pinned(&self) -> glam::BVec3 {
        self.softness.cmplt(DVec3::ZERO)
    }

    /// Does to the impulses what has been done to the velocities, but for those that are pinned.
    #[inline(always)]
    pub(super) fn carry_on(&mut self, momentum: Momentum, bodies: &mut [Body]) {
        let onward = self.way * f64::from(momentum.beta);
        self.way = onward + (self.given - self.before) * f64::from(momentum.kept);
        self.given += onward;
        self.before = self.given;
        if self.may_release {
            self.hold(self.given, bodies);
        }
    }

    #[inline(always)]
    fn speeds(&self, bodies: &[Body]) -> DVec3 {
        let (a, b) =
            (&bodies[self.bodies[0] as usize].velocity, &bodies[self.bodies[1] as usize].velocity);
        self.linear.transpose_mul_vec3(b[0] - a[0])
            + self.angular[0].transpose_mul_vec3(a[1])
            + self.angular[1].transpose_mul_vec3(b[1])
    }

    /// `target − u − γλ`, of the rows that are solved for.
    #[inline(always)]
    pub(super) fn shortfall(&self, bodies: &[Body]) -> DVec3 {
        let all = self.aims - self.speeds(bodies) - self.softness * self.given;
        DVec3::select(self.pinned(), DVec3::ZERO, all)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, change: DVec3, bodies: &mut [Body]) {
        self.push(change, bodies);
        self.given += change;
    }

    #[inline(always)]
    fn push(&self, impulses: DVec3, bodies: &mut [Body]) {
        let push = self.linear * impulses;
        for side in 0..2 {
            let Body { velocity, inverse_mass } = &mut bodies[self.bodies[side] as usize];
            velocity[0] += push * if side == 0 { -*inverse_mass } else { *inverse_mass };
            velocity[1] += self.turning[side] * impulses;
        }
    }

    /// Pins the rows that this `change` would take past a bound.
    #[inline(always)]
    pub(super) fn bind(&mut self, change: DVec3, bodies: &mut [Body]) -> bool {
        if !self.may_bind {
            return false;
        }
        let ([a, b, c], wanted) = (&mut self.rows, self.given + change);
        (a.bind(wanted.x) | b.bind(wanted.y) | c.bind(wanted.z)) && self.aim(self.given, bodies)
    }

    /// The furthest that the speed of a pinned row is out by, and the place of that row.
    #[inline(always)]
    pub(super) fn worst_miss(&self, bodies: &[Body]) -> Option<(f64, usize)> {
        if !self.may_release {
            return None;
        }
        let speeds = self.speeds(bodies);
        let misses = (0..3).filter_map(|at| Some((self.rows[at].release(speeds[at])?.1, at)));
        misses.reduce(|a, b| if b.0 > a.0 { b } else { a })
    }

    /// Makes active those of these `rows` that are pinned and whose speeds are out.
    pub(super) fn release(&mut self, rows: std::ops::Range<usize>, bodies: &mut [Body]) {
        let speeds = self.speeds(bodies);
        for at in rows {
            if let Some((activity, _)) = self.rows[at].release(speeds[at]) {
                self.rows[at].activity = activity;
            }
        }
        self.aim(self.given, bodies);
    }

    /// Its own block of `J M⁻¹ Jᵀ + γ`. A row that is pinned has a one, and so takes no part.
    #[inline]
    pub(super) fn own_block(&self, bodies: &[Body]) -> DMat3 {
        let [a, b] = self.bodies;
        let inverse_mass = bodies[a as usize].inverse_mass + bodies[b as usize].inverse_mass;
        let across = |row: usize, column: usize| {
            let turning =
                |side: usize| self.angular[side].col(row).dot(self.turning[side].col(column));
            let linear = self.linear.col(row).dot(self.linear.col(column));
            let is_solved = self.softness[row] >= 0.0 && self.softness[column] >= 0.0;
            if is_solved { inverse_mass * linear + turning(0) + turning(1) } else { 0.0 }
        };
        let own = DVec3::select(self.pinned(), DVec3::ONE, self.inverse_masses + self.softness);
        let (xy, xz, yz) = (across(1, 0), across(2, 0), across(2, 1));
        DMat3::from_cols_array(&[own.x, xy, xz, xy, own.y, yz, xz, yz, own.z])
    }

    /// What a unit of each of its impulses does to each of the `other`'s speeds, where both are solved for.
    #[inline]
    pub(super) fn effect_on(&self, other: &Self, bodies: &[Body]) -> DMat3 {
        let (mut block, mut shared) = (DMat3::ZERO, 0.0);
        for (own, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if self.bodies[own] != other.bodies[theirs] {
                continue;
            }
            let inverse_mass = bodies[self.bodies[own] as usize].inverse_mass;
            if inverse_mass > 0.0 {
                shared += if own == theirs { inverse_mass } else { -inverse_mass };
                block += other.angular[theirs].transpose() * self.turning[own];
            }
        }
        if shared != 0.0 {
            block += other.linear.transpose() * self.linear * shared;
        }
        if (self.pinned() | other.pinned()).any() {
            let (columns, rows) = (DVec3::from(!self.pinned()), DVec3::from(!other.pinned()));
            let DMat3 { x_axis: x, y_axis: y, z_axis: z } = block;
            block =
                DMat3::from_cols(x * rows * columns.x, y * rows * columns.y, z * rows * columns.z);
        }
        block
    }
}
