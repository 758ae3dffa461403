//! Constraints side by side, one to a lane: packing them, and taking their impulses out again.
//!
//! No lane may affect another. Where a batch skips work, the work would have changed nothing.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::colouring::Colouring;
use super::{Constraint, Friction, Octet, Row, System};
use crate::math::lanes::{Lanes, MAX_WIDTH, Matrices, Vectors, gather_vectors};
use crate::math::max;

/// What fills a lane that has no constraint, or fewer rows than the rest.
static NO_CONSTRAINT: Constraint = Constraint {
    bodies: [0; 2],
    normal: Vec3::ZERO,
    tangent: Vec3::ZERO,
    arms: [Vec3::ZERO; 2],
    friction: 0.0,
    rolling_arm: 0.0,
    limit: f32::MAX,
    slip: Vec2::ZERO,
    impulse: Friction::ZERO,
    guess: (Vec3::ZERO, Friction::ZERO),
    rows: 0..0,
};
static NO_ROW: Row = Row { lever: Vec2::ZERO, target: 0.0, impulse: 0.0, floor: 0.0 };

/// Less friction than this cannot lift a point of a solid body by as much as its load does.
const ROUGH: f32 = 0.7;

/// How the unknowns are carried on between two sweeps.
#[derive(Clone, Copy)]
pub struct Momentum {
    pub beta: f32,
    /// 0 to forget the last sweep's change as well, and otherwise 1.
    pub kept: f32,
}

impl Momentum {
    pub const RESTART: Self = Self { beta: 0.0, kept: 0.0 };

    pub fn of(beta: f32) -> Self {
        Self { beta, kept: 1.0 }
    }
}

/// An impulse that is being solved for.
#[derive(Clone, Copy)]
pub struct Unknown<L> {
    pub value: L,
    /// What the last sweep added to it, and the way that it had been going before.
    pub change: L,
    way: L,
}

impl<L: Lanes> Unknown<L> {
    #[inline(always)]
    fn new(value: L) -> Self {
        Self { value, change: L::ZERO, way: L::ZERO }
    }

    /// The bodies' velocities have been carried on to match.
    #[inline(always)]
    pub fn carry_on(&mut self, [beta, kept]: [L; 2]) {
        let onward = self.way * beta;
        self.way = onward + self.change * kept;
        self.value += onward;
    }

    /// Returns the change.
    #[inline(always)]
    pub fn set(&mut self, value: L) -> L {
        (self.change, self.value) = (value - self.value, value);
        self.change
    }
}

/// The bodies' relative motion in a patch's axes is two vectors. *Parting* is the speed along the
/// normal and the spin about each tangent, which normal impulses resist. *Slipping* is the speed
/// along each tangent and the spin about the normal, which friction resists.
pub struct Batch<L> {
    pub constraints: [u32; MAX_WIDTH],
    pub used: usize,
    pub bodies: [[u32; MAX_WIDTH]; 2],
    pub axes: [Vectors<L>; 3],
    pub arms: [Vectors<L>; 2],
    pub inverse_masses: [L; 2],
    pub inverse_inertias: [Matrices<L>; 2],
    /// The blocks of `J M⁻¹ Jᵀ`: what a unit impulse of each kind does to each kind of motion.
    pub parting: Matrices<L>,
    pub slipping: Matrices<L>,
    /// What a normal impulse does to the slipping.
    pub coupling: Matrices<L>,
    pub friction: L,
    pub rolling_arm: L,
    pub limit: L,
    pub slip: [L; 2],
    /// Along each tangent, and about the normal.
    pub grip: [Unknown<L>; 3],
    /// About each tangent.
    pub rolling: [Unknown<L>; 2],
    pub rows: Range<usize>,
    pub has_friction: bool,
    pub has_rolling: bool,
    pub has_limit: bool,
}

pub struct WideRow<L> {
    /// Its speed of parting is the parting's dot product with 1 and these.
    pub lever: [L; 2],
    pub response: Vectors<L>,
    /// The impulse that a sweep gives for a unit of that speed, and the speed that a unit impulse
    /// gives. Both are zero in a lane with no row.
    pub mass: L,
    pub inverse_mass: L,
    pub target: L,
    pub floor: L,
    pub impulse: Unknown<L>,
}

pub struct Batches<L> {
    batches: Vec<Batch<L>>,
    rows: Vec<WideRow<L>>,
}

impl<L> Default for Batches<L> {
    fn default() -> Self {
        Self { batches: Vec::new(), rows: Vec::new() }
    }
}

impl<L: Lanes> Batches<L> {
    #[inline(always)]
    pub fn pack(&mut self, system: &mut System, colouring: &Colouring) {
        self.batches.clear();
        self.rows.clear();
        for colour in colouring.colours() {
            for members in colour.chunks(L::WIDTH) {
                self.add(system, members);
            }
        }
    }

    /// Returns `|Δλ|²`, weighted to be an energy, and the square of the most that a speed changed by.
    #[inline(always)]
    pub fn sweep(&mut self, velocities: &mut [Octet], momentum: Momentum) -> (f32, f32) {
        let momentum = [L::splat(momentum.beta), L::splat(momentum.kept)];
        let (mut total, mut worst) = (0.0, L::ZERO);
        for batch in &mut self.batches {
            let rows = &mut self.rows[batch.rows.clone()];
            let change = batch.solve(rows, velocities, momentum);
            worst = worst.at_least(change * batch.parting.0[0].x);
            // In order, so that the sum is the same for any width.
            for lane in 0..L::WIDTH {
                total += change.get(lane);
            }
        }
        (total, (0..L::WIDTH).fold(0.0, |most, lane| max(most, worst.get(lane))))
    }

    #[inline(always)]
    pub fn unpack(&self, system: &mut System) {
        for batch in &self.batches {
            for (lane, &index) in batch.constraints[..batch.used].iter().enumerate() {
                let constraint = &mut system.constraints[index as usize];
                // Zeros come out positive: the padding of a batch can change their sign.
                let of = |unknown: &Unknown<L>| unknown.value.get(lane) + 0.0;
                let ([x, y, twisting], rolling) =
                    (batch.grip.each_ref().map(of), batch.rolling.each_ref().map(of));
                constraint.impulse =
                    Friction { sliding: Vec2::new(x, y), twisting, rolling: rolling.into() };
                let rows = system.rows[constraint.rows.clone()].iter_mut();
                for (row, wide) in rows.zip(&self.rows[batch.rows.clone()]) {
                    row.impulse = wide.impulse.value.get(lane) + 0.0;
                }
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, system: &mut System, members: &[u32]) {
        let still = system.velocities.len() as u32 - 1;
        let (mut constraints, mut bodies) = ([0; MAX_WIDTH], [[still; MAX_WIDTH]; 2]);
        let (mut lanes, mut length) = ([&NO_CONSTRAINT; MAX_WIDTH], 0);
        for (lane, &index) in members.iter().enumerate() {
            (constraints[lane], lanes[lane]) = (index, &system.constraints[index as usize]);
            [bodies[0][lane], bodies[1][lane]] = lanes[lane].bodies;
            length = length.max(lanes[lane].rows.len());
        }
        let (normal, friction) =
            gather_vectors::<L>(|lane| (lanes[lane].normal, lanes[lane].friction));
        let (first_arm, rolling_arm) =
            gather_vectors::<L>(|lane| (lanes[lane].arms[0], lanes[lane].rolling_arm));
        let (second_arm, limit) =
            gather_vectors::<L>(|lane| (lanes[lane].arms[1], lanes[lane].limit));
        let (first, twisting) =
            gather_vectors::<L>(|lane| (lanes[lane].tangent, lanes[lane].impulse.twisting));
        let pairs = |a: Vec2, b: Vec2| [a.x, a.y, b.x, b.y];
        let [grip_x, grip_y, roll_x, roll_y] =
            L::gather(|lane| pairs(lanes[lane].impulse.sliding, lanes[lane].impulse.rolling));
        let [slip_x, slip_y, guess_x, guess_y] =
            L::gather(|lane| pairs(lanes[lane].slip, lanes[lane].guess.1.sliding));
        let (pressing, guessed_twist) = gather_vectors::<L>(|lane| {
            let (load, friction) = lanes[lane].guess;
            (load + Vec3::new(0.0, friction.rolling.x, friction.rolling.y), friction.twisting)
        });
        let second = normal.cross(first);
        let mut batch = Batch {
            constraints,
            used: members.len(),
            bodies,
            axes: [first, second, normal],
            arms: [first_arm, second_arm],
            inverse_masses: [L::ZERO; 2],
            inverse_inertias: [Matrices::ZERO; 2],
            parting: Matrices::ZERO,
            slipping: Matrices::ZERO,
            coupling: Matrices::ZERO,
            friction,
            rolling_arm,
            limit,
            slip: [slip_x, slip_y],
            grip: [Unknown::new(grip_x), Unknown::new(grip_y), Unknown::new(twisting)],
            rolling: [Unknown::new(roll_x), Unknown::new(roll_y)],
            rows: self.rows.len()..self.rows.len() + length,
            has_friction: false,
            has_rolling: false,
            has_limit: L::any(L::splat(f32::MAX).above(limit)),
        };
        batch.has_rolling =
            L::any((rolling_arm + roll_x.magnitude() + roll_y.magnitude()).above(L::ZERO));
        let gripping = grip_x.magnitude() + grip_y.magnitude() + twisting.magnitude();
        batch.has_friction = L::any((friction + rolling_arm + gripping).above(L::ZERO));
        batch.weigh(&system.masses);
        let sides = [batch.gather(0, &system.velocities), batch.gather(1, &system.velocities)];
        batch.apply(
            sides,
            pressing,
            Vectors::new(guess_x, guess_y, guessed_twist),
            &mut system.velocities,
        );
        for place in 0..length {
            let (mut rows, mut used) = ([&NO_ROW; MAX_WIDTH], 0);
            for lane in 0..L::WIDTH {
                if place < lanes[lane].rows.len() {
                    rows[lane] = &system.rows[lanes[lane].rows.start + place];
                    used |= 1 << lane;
                }
            }
            let [x, y, target, impulse] = L::gather(|lane| {
                let Row { lever, target, impulse, .. } = *rows[lane];
                [lever.x, lever.y, target, impulse]
            });
            let [floor, ..] = L::gather(|lane| [rows[lane].floor; 4]);
            let jacobian = Vectors::new(L::splat(1.0), x, y);
            let response = batch.parting.times(jacobian);
            // Rounding can take a thin rod's below what its mass alone gives.
            let least = batch.inverse_masses[0] + batch.inverse_masses[1];
            let inverse_mass =
                L::choose(L::mask(used), jacobian.dot(response).at_least(least), L::ZERO);
            let relaxed = batch.relaxed(inverse_mass, jacobian);
            self.rows.push(WideRow {
                lever: [jacobian.y, jacobian.z],
                response,
                mass: relaxed.inverse_or_zero(),
                inverse_mass,
                target,
                floor,
                impulse: Unknown::new(impulse),
            });
        }
        self.batches.push(batch);
    }
}

impl<L: Lanes> Batch<L> {
    /// A row's `inverse_mass`, or more. The friction that its impulse allows can lift its point by as
    /// much again, and sweeps would then give and take back that impulse for ever.
    #[inline(always)]
    fn relaxed(&self, inverse_mass: L, jacobian: Vectors<L>) -> L {
        let is_rough = self.friction.above(L::splat(ROUGH)) & inverse_mass.above(L::ZERO);
        if !L::any(is_rough) {
            return inverse_mass;
        }
        let slip = self.coupling.times(jacobian);
        let (x, y) = (slip.x - slip.z * jacobian.y, slip.y - slip.z * jacobian.z);
        let with_friction = inverse_mass + self.friction * (x * x + y * y).root();
        L::choose(
            is_rough,
            inverse_mass.at_least(with_friction * L::splat(2.0 / 3.0)),
            inverse_mass,
        )
    }

    /// Fills in the masses, and `J M⁻¹ Jᵀ`.
    #[inline(always)]
    fn weigh(&mut self, masses: &[Octet]) {
        let [first, second, normal] = self.axes;
        for side in 0..2 {
            let [[xx, yy, zz, inverse_mass], [xy, xz, yz, _]] = L::gather_two(
                #[inline(always)]
                |lane| masses[self.bodies[side][lane] as usize].0,
            );
            let inverse = Matrices([
                Vectors::new(xx, xy, xz),
                Vectors::new(xy, yy, yz),
                Vectors::new(xz, yz, zz),
            ]);
            (self.inverse_masses[side], self.inverse_inertias[side]) = (inverse_mass, inverse);
            // The torque of a unit of each impulse, as rows, and the spin that it gives, as columns.
            let arm = self.arms[side];
            let pressing = Matrices([arm.cross(normal), first, second]);
            let rubbing = Matrices([arm.cross(first), arm.cross(second), normal]);
            let (pressed, rubbed) = (inverse.times_each(&pressing), inverse.times_each(&rubbing));
            let (pressing, rubbing) = (pressing.transposed(), rubbing.transposed());
            for column in 0..3 {
                self.parting.0[column] += pressing.times(pressed.0[column]);
                self.coupling.0[column] += rubbing.times(pressed.0[column]);
                self.slipping.0[column] += rubbing.times(rubbed.0[column]);
            }
            self.parting.0[0].x += inverse_mass;
            self.slipping.0[0].x += inverse_mass;
            self.slipping.0[1].y += inverse_mass;
        }
    }
}
