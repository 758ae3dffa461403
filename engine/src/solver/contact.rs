//! One sweep over a batch of contact patches.
//!
//! Friction acts on a whole patch: an impulse at its centre of pressure, and a couple about its
//! normal. Friction at each of a cap's 17 points would take many sweeps to agree; this takes one.

use super::Octet;
use super::batch::{Batch, WideRow};
use crate::math::lanes::{Lanes, Vectors};

/// Linear and angular.
type Velocity<L> = [Vectors<L>; 2];

/// What the stages of a batch's turn hand on to each other.
#[derive(Clone, Copy)]
pub struct Turn<L> {
    sides: [Velocity<L>; 2],
    parting: Vectors<L>,
    slipping: Vectors<L>,
    load: L,
    /// The impulses that it adds.
    pressing: Vectors<L>,
    rubbing: Vectors<L>,
    /// The sum over its unknowns of `Δλ²` over the effective mass.
    change: L,
}

impl<L: Lanes> Turn<L> {
    pub const ZERO: Self = Self {
        sides: [[Vectors::ZERO; 2]; 2],
        parting: Vectors::ZERO,
        slipping: Vectors::ZERO,
        load: L::ZERO,
        pressing: Vectors::ZERO,
        rubbing: Vectors::ZERO,
        change: L::ZERO,
    };
}

impl<L: Lanes> WideRow<L> {
    /// How much too slowly its point is parting.
    #[inline(always)]
    fn shortfall(&self, parting: Vectors<L>) -> L {
        self.target - (parting.x + parting.y * self.lever[0] + parting.z * self.lever[1])
    }
}

impl<L: Lanes> Batch<L> {
    /// The parting and the slipping.
    #[inline(always)]
    fn motion(&self, [a, b]: [Velocity<L>; 2]) -> [Vectors<L>; 2] {
        let [first, second, normal] = self.axes;
        let linear = a[0] + a[1].cross(self.arms[0]) - b[0] - b[1].cross(self.arms[1]);
        let angular = a[1] - b[1];
        [
            Vectors::new(linear.dot(normal), angular.dot(first), angular.dot(second)),
            Vectors::new(linear.dot(first), linear.dot(second), angular.dot(normal)),
        ]
    }

    /// The stages are this, `press`, `rub` and `end`.
    #[inline(always)]
    pub fn begin(&self, turn: &mut Turn<L>, velocities: &[Octet]) {
        turn.sides = [self.gather(0, velocities), self.gather(1, velocities)];
        [turn.parting, turn.slipping] = self.motion(turn.sides);
    }

    /// Whether any point needs an impulse.
    #[inline(always)]
    pub fn is_closing(&self, turn: &Turn<L>, rows: &[WideRow<L>]) -> bool {
        let mut most = L::ZERO;
        for row in rows {
            most = most.at_least(row.shortfall(turn.parting) * row.inverse_mass);
        }
        L::any(most.above(L::ZERO))
    }

    /// `λ ← max(λ + m (target − u), floor)` for each point in turn.
    #[inline(always)]
    pub fn press(&mut self, turn: &mut Turn<L>, rows: &mut [WideRow<L>], momentum: [L; 2]) {
        let (mut parting, mut load) = (turn.parting, L::ZERO);
        for row in rows.iter_mut() {
            row.impulse.carry_on(momentum);
            let wanted = row.impulse.value + row.mass * row.shortfall(parting);
            parting += row.response * row.impulse.set(wanted.at_least(row.floor));
            load += row.impulse.value;
        }
        if self.has_limit {
            // Scaling every point alike keeps the push aimed where it would be with no limit.
            let is_over = load.above(self.limit);
            let excess =
                L::choose(is_over, self.limit * load.inverse_or_zero() - L::splat(1.0), L::ZERO);
            for row in rows.iter_mut() {
                let less = row.impulse.value * excess;
                row.impulse.value += less;
                row.impulse.change += less;
                parting += row.response * less;
            }
            load = load.at_most(self.limit);
        }
        let (mut pressing, mut change) = (Vectors::ZERO, L::ZERO);
        for row in rows.iter() {
            let step = row.impulse.change;
            pressing += Vectors::new(step, step * row.lever[0], step * row.lever[1]);
            change += step * step * row.inverse_mass;
        }
        if self.has_rolling {
            change += self.resist_rolling([parting.y, parting.z], load, momentum);
            pressing += Vectors::new(L::ZERO, self.rolling[0].change, self.rolling[1].change);
        }
        (turn.load, turn.pressing, turn.change) = (load, pressing, change);
    }

    /// Friction, within the load that pressing has left.
    #[inline(always)]
    pub fn rub(&mut self, turn: &mut Turn<L>, rows: &[WideRow<L>], momentum: [L; 2]) {
        turn.rubbing = Vectors::ZERO;
        if self.has_friction {
            let slipping = turn.slipping + self.coupling.times(turn.pressing);
            turn.change += self.resist_slipping(slipping, rows, turn.load, momentum);
            turn.rubbing = Vectors::new(
                self.friction_impulses[0].change,
                self.friction_impulses[1].change,
                self.friction_impulses[2].change,
            );
        }
    }

    /// Returns the turn's `change`.
    #[inline(always)]
    pub fn end(&self, turn: &Turn<L>, velocities: &mut [Octet]) -> L {
        self.apply(turn.sides, turn.pressing, turn.rubbing, velocities);
        turn.change
    }

    /// Gives the bodies the impulses that resist parting and slipping.
    #[inline(always)]
    pub fn apply(
        &self,
        sides: [Velocity<L>; 2],
        pressing: Vectors<L>,
        rubbing: Vectors<L>,
        velocities: &mut [Octet],
    ) {
        let [first, second, normal] = self.axes;
        let impulse = normal * pressing.x + first * rubbing.x + second * rubbing.y;
        let couple = first * pressing.y + second * pressing.z + normal * rubbing.z;
        let ([a, b], inertias) = (sides, &self.inverse_inertias);
        let turns = [
            inertias[0].times(self.arms[0].cross(impulse) + couple),
            inertias[1].times(self.arms[1].cross(impulse) + couple),
        ];
        self.scatter(0, [a[0] + impulse * self.inverse_masses[0], a[1] + turns[0]], velocities);
        self.scatter(1, [b[0] - impulse * self.inverse_masses[1], b[1] - turns[1]], velocities);
    }

    #[inline(always)]
    fn resist_rolling(&mut self, roll: [L; 2], load: L, momentum: [L; 2]) -> L {
        let ([_, first, second], [a, b]) = (self.parting.columns().0, &mut self.rolling);
        let inverse_mass = [first.y, second.z, first.z];
        a.carry_on(momentum);
        b.carry_on(momentum);
        let wanted = coulomb([a.value, b.value], roll, inverse_mass, load * self.rolling_arm);
        let steps = [a.set(wanted[0]), b.set(wanted[1])];
        work(steps, inverse_mass)
    }

    #[inline(always)]
    fn resist_slipping(
        &mut self,
        slipping: Vectors<L>,
        rows: &[WideRow<L>],
        load: L,
        momentum: [L; 2],
    ) -> L {
        for unknown in &mut self.friction_impulses {
            unknown.carry_on(momentum);
        }
        // The centre of pressure, as a lever, and the load's mean distance from it.
        let (mut centre, mut leverage) = ([L::ZERO; 2], L::ZERO);
        for row in rows {
            centre[0] += row.lever[0] * row.impulse.value;
            centre[1] += row.lever[1] * row.impulse.value;
        }
        let share = load.inverse_or_zero();
        let centre = [centre[0] * share, centre[1] * share];
        for row in rows {
            let (x, y) = (row.lever[0] - centre[0], row.lever[1] - centre[1]);
            leverage += (x * x + y * y).root() * row.impulse.value;
        }
        // An impulse along each tangent at the centre of pressure also turns about the normal.
        let [x, y, twisting] = self.slipping.columns().0;
        let responses = [x - twisting * centre[0], y - twisting * centre[1]];
        let old = [self.friction_impulses[0].value, self.friction_impulses[1].value];

        let twist = self.friction_impulses[2].value + old[0] * centre[0] + old[1] * centre[1];
        let most = leverage * self.friction + load * self.rolling_arm;
        let wanted =
            (twist - slipping.z * twisting.z.inverse_or_zero()).at_most(most).at_least(-most);
        let (twisted, slipping) = (wanted - twist, slipping + twisting * (wanted - twist));

        let slip = [
            slipping.x - slipping.z * centre[0] - self.slip[0],
            slipping.y - slipping.z * centre[1] - self.slip[1],
        ];
        let inverse_mass = [
            responses[0].x - responses[0].z * centre[0],
            responses[1].y - responses[1].z * centre[1],
            responses[1].x - responses[1].z * centre[0],
        ];
        let new = coulomb(old, slip, inverse_mass, load * self.friction);
        let steps = [self.friction_impulses[0].set(new[0]), self.friction_impulses[1].set(new[1])];
        self.friction_impulses[2].set(wanted - new[0] * centre[0] - new[1] * centre[1]);
        twisted * twisted * twisting.z + work(steps, inverse_mass)
    }

    #[inline(always)]
    pub fn gather(&self, side: usize, from: &[Octet]) -> Velocity<L> {
        let [[a, b, c, _], [x, y, z, _]] = L::gather_two(
            #[inline(always)]
            |lane| from[self.bodies[side][lane] as usize].0,
        );
        [Vectors::new(a, b, c), Vectors::new(x, y, z)]
    }

    #[inline(always)]
    fn scatter(&self, side: usize, [linear, angular]: Velocity<L>, to: &mut [Octet]) {
        L::scatter_two(
            [[linear.x, linear.y, linear.z, L::ZERO], [angular.x, angular.y, angular.z, L::ZERO]],
            #[inline(always)]
            |lane, quads| to[self.bodies[side][lane] as usize].0 = quads,
        );
    }
}

/// `Δλ·A Δλ`, which is the same whichever way the tangents lie.
#[inline(always)]
fn work<L: Lanes>([x, y]: [L; 2], [xx, yy, xy]: [L; 3]) -> L {
    x * (x * xx + (y + y) * xy) + y * y * yy
}

/// The impulse that stops the slip if `limit` allows it, and otherwise a step towards one of that
/// size against it. The inverse mass is a symmetric matrix: its diagonal, then the rest.
#[inline(always)]
fn coulomb<L: Lanes>(impulse: [L; 2], slip: [L; 2], [xx, yy, xy]: [L; 3], limit: L) -> [L; 2] {
    let inverse = (xx * yy - xy * xy).inverse_or_zero();
    let sticking = [
        impulse[0] - (yy * slip[0] - xy * slip[1]) * inverse,
        impulse[1] - (xx * slip[1] - xy * slip[0]) * inverse,
    ];
    let sticks = (limit * limit).above(sticking[0] * sticking[0] + sticking[1] * sticking[1]);
    if !L::any(!sticks & limit.above(L::ZERO)) {
        return either(sticks, sticking, [L::ZERO; 2]);
    }
    // Shortening that one would drag a barrel askew, since it gives more one way than the other.
    // Steps straight against the slip settle on Coulomb's direction.
    let half = (xx - yy) * L::splat(0.5);
    let mass = (yy + half + (half * half + xy * xy).root()).inverse_or_zero();
    let sliding = [impulse[0] - slip[0] * mass, impulse[1] - slip[1] * mass];
    let size = (sliding[0] * sliding[0] + sliding[1] * sliding[1]).root();
    let scale = (limit * size.inverse_or_zero()).at_most(L::splat(1.0));
    either(sticks, sticking, [sliding[0] * scale, sliding[1] * scale])
}

#[inline(always)]
fn either<L: Lanes>(mask: L::Mask, yes: [L; 2], no: [L; 2]) -> [L; 2] {
    [L::choose(mask, yes[0], no[0]), L::choose(mask, yes[1], no[1])]
}
