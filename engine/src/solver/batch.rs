//! Constraints side by side, one to a lane: packing them, and taking their impulses out again.
//!
//! No lane may affect another. Where a batch skips work, the work would have changed nothing.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::contact::Turn;
use super::{Constraint, Friction, Octet, Row, System};
use crate::math::lanes::{Lanes, MAX_WIDTH, Matrices, Symmetric, Vectors, gather_vectors};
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

/// More batches than this do not stay in a processor's cache.
const CACHED: usize = 2_048;
/// The most batches that are swept together.
const GANG: usize = 4;

/// What batches are made from. The masses are by seat, as are the velocities that go with them.
pub struct Packing<'a, Seats> {
    pub constraints: &'a [Constraint],
    pub rows: &'a [Row],
    pub masses: &'a [Octet],
    pub seat_of: Seats,
}

/// How the unknowns are carried on between two sweeps.
#[derive(Clone, Copy)]
pub struct Momentum {
    pub beta: f32,
    /// 0 to forget the last sweep's change as well, and otherwise 1.
    pub kept: f32,
    /// The share of the impulse that a point lacks which the sweep gives it.
    pub relaxation: f32,
}

impl Momentum {
    pub const RESTART: Self = Self { beta: 0.0, kept: 0.0, relaxation: 1.0 };

    pub fn of(beta: f32) -> Self {
        Self { beta, kept: 1.0, relaxation: 1.0 }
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
    const ZERO: Self = Self { value: L::ZERO, change: L::ZERO, way: L::ZERO };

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
    pub inverse_inertias: [Symmetric<L>; 2],
    /// The blocks of `J M⁻¹ Jᵀ`: what a unit impulse of each kind does to each kind of motion.
    pub parting: Symmetric<L>,
    pub slipping: Symmetric<L>,
    /// What a normal impulse does to the slipping.
    pub coupling: Matrices<L>,
    pub friction: L,
    pub rolling_arm: L,
    pub limit: L,
    pub slip: [L; 2],
    /// Along each tangent, and about the normal.
    pub friction_impulses: [Unknown<L>; 3],
    /// About each tangent.
    pub rolling: [Unknown<L>; 2],
    pub rows: Range<usize>,
    pub has_friction: bool,
    pub has_rolling: bool,
    pub has_limit: bool,
    /// Most patches that are only foreseen never bear anything. Until one does, its batch has no masses.
    is_weighed: bool,
}

pub struct WideRow<L> {
    /// Its speed of parting is the parting's dot product with 1 and these.
    pub lever: [L; 2],
    pub response: Vectors<L>,
    /// The impulse that a sweep gives for a unit of that speed, and the speed that a unit impulse
    /// gives. Both are zero in a lane with no row, and the second is 1 in the rest until it is weighed.
    pub mass: L,
    pub inverse_mass: L,
    pub target: L,
    pub floor: L,
    pub impulse: Unknown<L>,
}

pub struct Batches<L> {
    /// The first `count` are in use. They are large, so they are filled in where they lie.
    batches: Vec<Batch<L>>,
    count: usize,
    rows: Vec<WideRow<L>>,
    /// Runs of batches that share no body. Each stage of a sweep goes through a whole one, so that
    /// the processor has the next batch to work on while it waits for a root or a quotient.
    gangs: Vec<Range<usize>>,
    turns: [Turn<L>; GANG],
}

impl<L: Lanes> Default for Batches<L> {
    fn default() -> Self {
        let (batches, count, rows, gangs) = Default::default();
        Self { batches, count, rows, gangs, turns: [Turn::ZERO; GANG] }
    }
}

impl<L: Lanes> Batches<L> {
    #[inline(always)]
    pub fn pack<'a>(
        &mut self,
        packing: &Packing<impl Fn(u32) -> u32>,
        colours: impl Iterator<Item = &'a [usize]>,
        velocities: &mut [Octet],
    ) {
        self.count = 0;
        self.rows.clear();
        self.gangs.clear();
        for colour in colours {
            // Lone constraints are not coloured.
            for gang in colour.chunks(if L::WIDTH == 1 { 1 } else { GANG * L::WIDTH }) {
                let start = self.count;
                for members in gang.chunks(L::WIDTH) {
                    self.add(packing, members, velocities);
                }
                self.gangs.push(start..self.count);
            }
        }
    }

    /// Returns `|Δλ|²`, weighted to be an energy, and the square of the most that a speed changed by.
    #[inline(always)]
    pub fn sweep(
        &mut self,
        velocities: &mut [Octet],
        masses: &[Octet],
        momentum: Momentum,
    ) -> (f32, f32) {
        let relaxation = L::splat(momentum.relaxation);
        let momentum = [L::splat(momentum.beta), L::splat(momentum.kept)];
        let (mut total, mut worst) = (0.0, L::ZERO);
        let Self { batches, rows, gangs, turns, count } = self;
        for gang in gangs.iter() {
            let (gang, later) = batches[gang.start..*count].split_at_mut(gang.len());
            let later = if *count > CACHED { &*later } else { &[] };
            for (place, (batch, turn)) in gang.iter_mut().zip(&mut *turns).enumerate() {
                L::prefetch(later.get(place..=place).unwrap_or_default());
                batch.begin(turn, velocities);
                if !batch.is_weighed && batch.is_closing(turn, &rows[batch.rows.clone()]) {
                    batch.weigh(&mut rows[batch.rows.clone()], masses);
                }
            }
            for (batch, turn) in gang.iter_mut().zip(&mut *turns).filter(|it| it.0.is_weighed) {
                batch.press(turn, &mut rows[batch.rows.clone()], (momentum, relaxation));
            }
            for (place, (batch, turn)) in gang.iter_mut().zip(&mut *turns).enumerate() {
                L::prefetch(later.get(place).map_or(&[], |it| &rows[it.rows.clone()]));
                if batch.is_weighed {
                    batch.rub(turn, &rows[batch.rows.clone()], momentum);
                }
            }
            for (batch, turn) in gang.iter().zip(&*turns).filter(|it| it.0.is_weighed) {
                let change = batch.end(turn, velocities);
                worst = worst.at_least(change * batch.parting.xx);
                // In order, so that the sum is the same for any width.
                for lane in 0..L::WIDTH {
                    total += change.get(lane);
                }
            }
        }
        (total, (0..L::WIDTH).fold(0.0, |most, lane| max(most, worst.get(lane))))
    }

    #[inline(always)]
    pub fn unpack(&self, system: &mut System) {
        for batch in self.batches[..self.count].iter().filter(|batch| batch.is_weighed) {
            for (lane, &index) in batch.constraints[..batch.used].iter().enumerate() {
                let constraint = &mut system.constraints[index as usize];
                // Zeros come out positive: the padding of a batch can change their sign.
                let of = |unknown: &Unknown<L>| unknown.value.get(lane) + 0.0;
                let ([x, y, twisting], rolling) =
                    (batch.friction_impulses.each_ref().map(of), batch.rolling.each_ref().map(of));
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
    fn add(
        &mut self,
        packing: &Packing<impl Fn(u32) -> u32>,
        members: &[usize],
        velocities: &mut [Octet],
    ) {
        let still = velocities.len() as u32 - 1;
        let (mut constraints, mut bodies) = ([0; MAX_WIDTH], [[still; MAX_WIDTH]; 2]);
        let (mut lanes, mut length) = ([&NO_CONSTRAINT; MAX_WIDTH], 0);
        for (lane, &index) in members.iter().enumerate() {
            (constraints[lane], lanes[lane]) = (index as u32, &packing.constraints[index]);
            let [first, second] = lanes[lane].bodies;
            (bodies[0][lane], bodies[1][lane]) =
                ((packing.seat_of)(first), (packing.seat_of)(second));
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
        let [tangent_x, tangent_y, roll_x, roll_y] =
            L::gather(|lane| pairs(lanes[lane].impulse.sliding, lanes[lane].impulse.rolling));
        let [slip_x, slip_y, guess_x, guess_y] =
            L::gather(|lane| pairs(lanes[lane].slip, lanes[lane].guess.1.sliding));
        let (pressing, guessed_twist) = gather_vectors::<L>(|lane| {
            let (load, friction) = lanes[lane].guess;
            (load + Vec3::new(0.0, friction.rolling.x, friction.rolling.y), friction.twisting)
        });
        let (start, mut bearing) = (self.rows.len(), L::ZERO);
        for place in 0..length {
            let (mut rows, mut used) = ([&NO_ROW; MAX_WIDTH], 0);
            for lane in 0..L::WIDTH {
                if place < lanes[lane].rows.len() {
                    rows[lane] = &packing.rows[lanes[lane].rows.start + place];
                    used |= 1 << lane;
                }
            }
            let [x, y, target, impulse] = L::gather(|lane| {
                let Row { lever, target, impulse, .. } = *rows[lane];
                [lever.x, lever.y, target, impulse]
            });
            let [floor, ..] = L::gather(|lane| [rows[lane].floor; 4]);
            bearing += impulse + floor;
            self.rows.push(WideRow {
                lever: [x, y],
                response: Vectors::ZERO,
                mass: L::ZERO,
                inverse_mass: L::choose(L::mask(used), L::splat(1.0), L::ZERO),
                target,
                floor,
                impulse: Unknown::new(impulse),
            });
        }
        if self.count == self.batches.len() {
            self.batches.push(Batch::EMPTY);
        }
        let batch = &mut self.batches[self.count];
        self.count += 1;
        (batch.constraints, batch.used, batch.bodies) = (constraints, members.len(), bodies);
        (batch.axes, batch.arms) = ([first, normal.cross(first), normal], [first_arm, second_arm]);
        (batch.friction, batch.rolling_arm) = (friction, rolling_arm);
        (batch.limit, batch.slip) = (limit, [slip_x, slip_y]);
        batch.friction_impulses =
            [Unknown::new(tangent_x), Unknown::new(tangent_y), Unknown::new(twisting)];
        batch.rolling = [Unknown::new(roll_x), Unknown::new(roll_y)];
        (batch.rows, batch.is_weighed) = (start..self.rows.len(), false);
        let rolling = roll_x.magnitude() + roll_y.magnitude();
        let holding = tangent_x.magnitude() + tangent_y.magnitude() + twisting.magnitude();
        batch.has_limit = L::any(L::splat(f32::MAX).above(limit));
        batch.has_rolling = L::any((rolling_arm + rolling).above(L::ZERO));
        batch.has_friction = L::any((friction + rolling_arm + holding).above(L::ZERO));
        if L::any((bearing + rolling + holding).above(L::ZERO)) {
            batch.weigh(&mut self.rows[start..], packing.masses);
            let sides = [batch.gather(0, velocities), batch.gather(1, velocities)];
            let rubbing = Vectors::new(guess_x, guess_y, guessed_twist);
            batch.apply(sides, pressing, rubbing, velocities);
        }
    }
}

impl<L: Lanes> Batch<L> {
    const EMPTY: Self = Self {
        constraints: [0; MAX_WIDTH],
        used: 0,
        bodies: [[0; MAX_WIDTH]; 2],
        axes: [Vectors::ZERO; 3],
        arms: [Vectors::ZERO; 2],
        inverse_masses: [L::ZERO; 2],
        inverse_inertias: [Symmetric::ZERO; 2],
        parting: Symmetric::ZERO,
        slipping: Symmetric::ZERO,
        coupling: Matrices::ZERO,
        friction: L::ZERO,
        rolling_arm: L::ZERO,
        limit: L::ZERO,
        slip: [L::ZERO; 2],
        friction_impulses: [Unknown::ZERO; 3],
        rolling: [Unknown::ZERO; 2],
        rows: 0..0,
        has_friction: false,
        has_rolling: false,
        has_limit: false,
        is_weighed: false,
    };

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
    fn weigh(&mut self, rows: &mut [WideRow<L>], masses: &[Octet]) {
        let [first, second, normal] = self.axes;
        let (mut parting, mut slipping) = (Symmetric::ZERO, Symmetric::ZERO);
        let mut coupling = Matrices::ZERO;
        for side in 0..2 {
            let [[xx, yy, zz, inverse_mass], [xy, xz, yz, _]] = L::gather_two(
                #[inline(always)]
                |lane| masses[self.bodies[side][lane] as usize].0,
            );
            let inverse = Symmetric { xx, yy, zz, xy, xz, yz };
            (self.inverse_masses[side], self.inverse_inertias[side]) = (inverse_mass, inverse);
            if !L::any(inverse_mass.above(L::ZERO)) {
                continue;
            }
            // The torque of a unit of each impulse, and the spin that it gives.
            let arm = self.arms[side];
            let pressing = Matrices([arm.cross(normal), first, second]);
            let rubbing = Matrices([arm.cross(first), arm.cross(second), normal]);
            let pressed = inverse.times_each(&pressing);
            parting.add_product(&pressing, &pressed);
            slipping.add_product(&rubbing, &inverse.times_each(&rubbing));
            for column in 0..3 {
                coupling.0[column] += rubbing.dots(pressed.0[column]);
            }
            parting.xx += inverse_mass;
            slipping.xx += inverse_mass;
            slipping.yy += inverse_mass;
        }
        (self.parting, self.slipping, self.coupling) = (parting, slipping, coupling);
        // Rounding can take a thin rod's below what its mass alone gives.
        let least = self.inverse_masses[0] + self.inverse_masses[1];
        for row in rows {
            let jacobian = Vectors::new(L::splat(1.0), row.lever[0], row.lever[1]);
            row.response = parting.times(jacobian);
            row.inverse_mass = row.inverse_mass * jacobian.dot(row.response).at_least(least);
            row.mass = self.relaxed(row.inverse_mass, jacobian).inverse_or_zero();
        }
        self.is_weighed = true;
    }
}
