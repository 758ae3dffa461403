//! One sweep over a batch of contact patches.
//!
//! Friction acts on a whole patch: an impulse at its centre of pressure, and a couple about its
//! normal. Friction at each of a cap's 17 points would take many sweeps to agree; this takes one.
//!
//! The two share one limit, the ellipsoid `(F / μN)² + (τ / μNρ)² ≤ 1`, where `ρ` is the load's mean
//! distance from its centre (Howe and Cutkosky, 1996). So what spins slides easily, and the reverse.
//! A thin ellipsoid would take many sweeps, so a narrow patch has a wider one, cut off at `|τ| = μNρ`.

use super::Octet;
use super::batch::{Batch, WideRow};
use crate::math::lanes::{Lanes, Vectors};

/// The least square of an ellipsoid's `ρ`, as a share of that at which twisting and sliding have one mass.
const NARROWEST: f32 = 0.25;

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
    pub fn press(
        &mut self,
        turn: &mut Turn<L>,
        rows: &mut [WideRow<L>],
        (momentum, relaxation): ([L; 2], L),
    ) {
        let (mut parting, mut load) = (turn.parting, L::ZERO);
        for row in rows.iter_mut() {
            row.impulse.carry_on(momentum);
            let wanted = row.impulse.value + row.mass * relaxation * row.shortfall(parting);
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
        let (old, limit) = ([a.value, b.value], load * self.rolling_arm);
        let mut wanted = sticking(old, roll, inverse_mass);
        let sticks = (limit * limit).above(squared(wanted));
        if L::any(!sticks) {
            let sliding = stepped(old, roll, greatest(inverse_mass).inverse_or_zero());
            wanted = either(sticks, wanted, scaled(sliding, share_within(limit, squared(sliding))));
        }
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
        let (grip, most) =
            (load * self.friction, leverage * self.friction + load * self.rolling_arm);
        let inverse_mass = [
            responses[0].x - responses[0].z * centre[0],
            responses[1].y - responses[1].z * centre[1],
            responses[1].x - responses[1].z * centre[0],
        ];

        // First the couple and the impulse that would stop it, in turn.
        let inertia = twisting.z.inverse_or_zero();
        let mut wanted = (twist - slipping.z * inertia).at_most(most).at_least(-most);
        let mut new = sticking(
            old,
            self.slip_at(centre, slipping + twisting * (wanted - twist)),
            inverse_mass,
        );
        let radius = most * grip.inverse_or_zero();
        let narrowest = (inverse_mass[0] + inverse_mass[1]) * inertia * L::splat(0.5 * NARROWEST);
        let width = (radius * radius).at_least(narrowest);
        let per_width = width.inverse_or_zero();
        let sticks = (grip * grip).above(squared(new) + wanted * wanted * per_width);
        let slides = !sticks & grip.above(L::ZERO);
        new = either(sticks, new, [L::ZERO; 2]);
        if L::any(slides) {
            // Shortening those would drag a barrel askew, since it gives more one way than the other.
            // Steps straight against the slip settle on Coulomb's direction.
            let mass = greatest(inverse_mass).at_least(twisting.z * width).inverse_or_zero();
            let (sliding, turning) = (
                stepped(old, self.slip_at(centre, slipping), mass),
                twist - slipping.z * mass * width,
            );
            let share = share_within(grip, squared(sliding) + turning * turning * per_width);
            let beside_the_cut = (grip * grip - most * most * per_width).at_least(L::ZERO).root();
            let sliding =
                scaled(sliding, share.at_least(share_within(beside_the_cut, squared(sliding))));
            new = either(slides, sliding, new);
            wanted = L::choose(slides, (turning * share).at_most(most).at_least(-most), wanted);
        }
        let twisted = wanted - twist;
        let steps = [self.friction_impulses[0].set(new[0]), self.friction_impulses[1].set(new[1])];
        self.friction_impulses[2].set(wanted - new[0] * centre[0] - new[1] * centre[1]);
        twisted * twisted * twisting.z + work(steps, inverse_mass)
    }

    /// Beside that which friction aims for.
    #[inline(always)]
    fn slip_at(&self, lever: [L; 2], slipping: Vectors<L>) -> [L; 2] {
        [
            slipping.x - slipping.z * lever[0] - self.slip[0],
            slipping.y - slipping.z * lever[1] - self.slip[1],
        ]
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

/// The impulse that stops the slip. The inverse mass is a symmetric matrix: its diagonal, then the rest.
#[inline(always)]
fn sticking<L: Lanes>(impulse: [L; 2], slip: [L; 2], [xx, yy, xy]: [L; 3]) -> [L; 2] {
    let way = [yy * slip[0] - xy * slip[1], xx * slip[1] - xy * slip[0]];
    stepped(impulse, way, (xx * yy - xy * xy).inverse_or_zero())
}

/// Of the eigenvalues of such a matrix.
#[inline(always)]
fn greatest<L: Lanes>([xx, yy, xy]: [L; 3]) -> L {
    let half = (xx - yy) * L::splat(0.5);
    yy + half + (half * half + xy * xy).root()
}

#[inline(always)]
fn stepped<L: Lanes>(impulse: [L; 2], slip: [L; 2], mass: L) -> [L; 2] {
    [impulse[0] - slip[0] * mass, impulse[1] - slip[1] * mass]
}

/// The share of an impulse of this `squared` size that a `limit` allows.
#[inline(always)]
fn share_within<L: Lanes>(limit: L, squared: L) -> L {
    (limit * squared.root().inverse_or_zero()).at_most(L::splat(1.0))
}

#[inline(always)]
fn squared<L: Lanes>([x, y]: [L; 2]) -> L {
    x * x + y * y
}

#[inline(always)]
fn scaled<L: Lanes>([x, y]: [L; 2], by: L) -> [L; 2] {
    [x * by, y * by]
}

#[inline(always)]
fn either<L: Lanes>(mask: L::Mask, yes: [L; 2], no: [L; 2]) -> [L; 2] {
    [L::choose(mask, yes[0], no[0]), L::choose(mask, yes[1], no[1])]
}
