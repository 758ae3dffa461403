//! The solver's data: several contacts side by side, one to a lane.
//!
//! A batch has as many patches as its largest contact, and a patch as many rows as its largest lane.
//! `SIDES` is 2 between bodies and 1 against something that the solver does not move.

use std::ops::Range;

use super::motion::Velocity;
use crate::math::lanes::{Lanes, MAX_WIDTH, Matrices, Vectors};

/// Metres. An unused row is this far from touching, so it never bears a load.
pub const UNUSED: f32 = 1e6;

pub struct Batch<L, const SIDES: usize> {
    /// The contact in each lane that is used.
    pub contacts: [u32; MAX_WIDTH],
    pub used: usize,
    pub slots: [[u32; MAX_WIDTH]; SIDES],
    pub inertias: [Inertia<L>; SIDES],
    pub patches: Range<usize>,
    /// The most impulse that a patch may give in a substep.
    pub cap: Option<L>,
    /// The parts of each lane's [`Effort`](super::effort::Effort).
    pub softness: L,
    pub stirred: L,
    pub rounds: [u32; MAX_WIDTH],
    pub has_bounce: bool,
    pub has_friction: bool,
    pub has_brakes: bool,
    pub has_rims: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Inertia<L> {
    pub inverse_mass: L,
    pub inverse: Matrices<L>,
}

pub struct WidePatch<L, const SIDES: usize> {
    pub normal: Vectors<L>,
    pub tangents: [Vectors<L>; 2],
    pub friction: L,
    pub restitution: L,
    /// How fast a player's surface comes on along the normal.
    pub surface_speed: L,
    /// The share of a rigid impulse that a sprung point gives.
    pub firmness: L,
    /// Friction's impulse along each tangent, and about the normal.
    pub drag: [L; 2],
    pub twist: L,
    /// Rolling resistance: its impulse about each tangent, and the most of that for a unit of load.
    pub brake: [L; 2],
    pub brake_arm: L,
    pub sides: [PatchSide<L>; SIDES],
    pub rows: Range<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct PatchSide<L> {
    /// A cylinder's axis at the start of the tick, or zero.
    pub axis: Vectors<L>,
    /// From the body's centre to the centre of pressure, where friction acts.
    pub arm: Vectors<L>,
}

/// One contact point in each lane.
pub struct Row<L, const SIDES: usize> {
    pub sides: [RowSide<L>; SIDES],
    /// The separation, less what the sides' movement adds.
    pub base: L,
    pub separation: L,
    /// The impulse that changes the speed of parting by one.
    pub mass: L,
    pub impulse: L,
    /// The least speed of parting that this pass allows.
    pub target: L,
    /// The speed of parting just before the point first bore a load, and whether it has (0 or 1).
    pub approach: L,
    pub struck: L,
}

#[derive(Clone, Copy, Default)]
pub struct RowSide<L> {
    /// The parts of an [`Anchor`](crate::contact::Anchor).
    pub offset: Vectors<L>,
    pub ball: L,
    pub rim: L,
    /// Found again each substep: the lever arm, the torque of a unit impulse, and the spin it gives.
    pub arm: Vectors<L>,
    pub torque: Vectors<L>,
    pub response: Vectors<L>,
}

#[derive(Clone, Copy)]
pub struct WideVelocity<L> {
    pub linear: Vectors<L>,
    pub angular: Vectors<L>,
}

impl<L: Lanes, const SIDES: usize> Batch<L, SIDES> {
    #[inline(always)]
    pub fn gather(&self, velocities: &[Velocity]) -> [WideVelocity<L>; SIDES] {
        each_side(|side| {
            let of = |lane: usize| &velocities[self.slots[side][lane] as usize];
            WideVelocity {
                linear: Vectors::from_fn(|lane| of(lane).linear),
                angular: Vectors::from_fn(|lane| of(lane).angular),
            }
        })
    }

    #[inline(always)]
    pub fn scatter(&self, wide: &[WideVelocity<L>; SIDES], velocities: &mut [Velocity]) {
        for (slots, side) in self.slots.iter().zip(wide) {
            for lane in 0..self.used.min(L::WIDTH) {
                velocities[slots[lane] as usize] =
                    Velocity { linear: side.linear.get(lane), angular: side.angular.get(lane) };
            }
        }
    }
}

impl<L: Lanes, const SIDES: usize> WidePatch<L, SIDES> {
    pub fn unused(rows: Range<usize>) -> Self {
        Self {
            normal: Vectors::default(),
            tangents: Default::default(),
            friction: L::ZERO,
            restitution: L::ZERO,
            surface_speed: L::ZERO,
            firmness: L::ZERO,
            drag: [L::ZERO; 2],
            twist: L::ZERO,
            brake: [L::ZERO; 2],
            brake_arm: L::ZERO,
            sides: [PatchSide::default(); SIDES],
            rows,
        }
    }
}

impl<L: Lanes, const SIDES: usize> Row<L, SIDES> {
    pub fn unused() -> Self {
        Self {
            sides: [RowSide::default(); SIDES],
            base: L::splat(UNUSED),
            separation: L::ZERO,
            mass: L::ZERO,
            impulse: L::ZERO,
            target: L::ZERO,
            approach: L::ZERO,
            struck: L::ZERO,
        }
    }
}

/// A vector that acts on the first side, as it acts on `side`.
#[inline(always)]
pub fn for_side<L: Lanes>(side: usize, vector: Vectors<L>) -> Vectors<L> {
    if side == 0 { vector } else { -vector }
}

/// As `array::from_fn`, which the compiler leaves as a call when its closure is this large.
#[inline(always)]
pub fn each_side<T: Copy, const SIDES: usize>(of_side: impl Fn(usize) -> T) -> [T; SIDES] {
    let mut sides = [of_side(0); SIDES];
    if let Some(second) = sides.get_mut(1) {
        *second = of_side(1);
    }
    sides
}

/// The sum of a number from each side.
#[inline(always)]
pub fn over_sides<L: Lanes, const SIDES: usize>(of_side: impl Fn(usize) -> L) -> L {
    if SIDES == 1 { of_side(0) } else { of_side(0) + of_side(1) }
}
