//! The solver's data: several contacts side by side, one to a lane.
//!
//! A batch has as many patches as its largest contact, and a patch as many rows as its largest lane.
//! `SIDES` is 2 between bodies and 1 against something that the solver does not move.

use std::ops::Range;

use super::motion::{Stance, Velocity};
use crate::math::lanes::{Lanes, MAX_WIDTH, Matrices, Vectors};

/// Metres. An unused row is this far from touching, so it never bears a load.
pub const UNUSED: f32 = 1e6;

pub struct Batch<L, const SIDES: usize> {
    /// The contact in each lane that is used.
    pub contacts: [u32; MAX_WIDTH],
    pub used: usize,
    pub slots: [[u32; MAX_WIDTH]; SIDES],
    /// A bit for each lane whose body can be pushed.
    pub movable: [u32; SIDES],
    /// A bit for each lane whose body another crew pushes too.
    pub shared: [u32; SIDES],
    pub inertias: [Inertia<L>; SIDES],
    /// A cylinder's axis at the start of the tick, or zero.
    pub axles: [Vectors<L>; SIDES],
    pub patches: Range<usize>,
    /// The most impulse that a patch may give in a substep.
    pub cap: Option<L>,
    /// The parts of each lane's [`Effort`](super::effort::Effort).
    pub softness: L,
    pub stirred: L,
    pub slack: L,
    pub rounds: L,
    /// Until a lane bears a load, the batch has no friction to solve and changes no velocity.
    pub has_been_loaded: bool,
    pub has_bounce: bool,
    pub has_friction: bool,
    pub has_brakes: bool,
    pub has_rims: bool,
}

#[derive(Clone, Copy)]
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
    /// From each body's centre to the centre of pressure, where friction acts.
    pub centres: [Vectors<L>; SIDES],
    pub rows: Range<usize>,
}

/// One contact point in each lane.
#[derive(Clone, Copy)]
pub struct Row<L, const SIDES: usize> {
    /// A bit for each lane that has one. No row has more than the one before it in its patch.
    pub lanes: u32,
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

#[derive(Clone, Copy)]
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

/// How the bodies of one side have moved since the tick began.
#[derive(Clone, Copy)]
pub struct WidePose<L> {
    pub shift: Vectors<L>,
    pub turn: Matrices<L>,
}

impl<L: Lanes> Inertia<L> {
    pub const NONE: Self = Self { inverse_mass: L::ZERO, inverse: Matrices::ZERO };
}

impl<L: Lanes> WideVelocity<L> {
    #[inline(always)]
    pub fn gather(from: &[Velocity], slot: impl Fn(usize) -> usize) -> Self {
        let [[a, b, c, _], [x, y, z, _]] = L::gather_two(
            #[inline(always)]
            |lane| from[slot(lane)].0,
        );
        Self { linear: Vectors::new(a, b, c), angular: Vectors::new(x, y, z) }
    }

    #[inline(always)]
    pub fn scatter(&self, to: &mut [Velocity], slot: impl Fn(usize) -> usize) {
        // Zeros come out positive: the padding of a batch can change their sign.
        let (Vectors { x: a, y: b, z: c }, Vectors { x, y, z }) =
            (self.linear + Vectors::ZERO, self.angular + Vectors::ZERO);
        L::scatter_two(
            [[a, b, c, L::ZERO], [x, y, z, L::ZERO]],
            #[inline(always)]
            |lane, quads| to[slot(lane)].0 = quads,
        );
    }
}

impl<L: Lanes, const SIDES: usize> Batch<L, SIDES> {
    #[inline(always)]
    pub fn gather(&self, velocities: &[Velocity]) -> [WideVelocity<L>; SIDES] {
        let mut wide = [WideVelocity { linear: Vectors::ZERO, angular: Vectors::ZERO }; SIDES];
        for (wide, slots) in wide.iter_mut().zip(&self.slots) {
            *wide = WideVelocity::gather(velocities, |lane| slots[lane] as usize);
        }
        wide
    }

    #[inline(always)]
    pub fn scatter(&self, wide: &[WideVelocity<L>; SIDES], velocities: &mut [Velocity]) {
        for (slots, wide) in self.slots.iter().zip(wide) {
            wide.scatter(velocities, |lane| slots[lane] as usize);
        }
    }

    /// Also brings its inertias up to date.
    #[inline(always)]
    pub fn gather_poses(&mut self, stances: &[Stance]) -> [WidePose<L>; SIDES] {
        let mut poses = [WidePose { shift: Vectors::ZERO, turn: Matrices::ZERO }; SIDES];
        for (side, slots) in self.slots.iter().enumerate() {
            let (mut turn, mut inverse, mut beside) =
                (Matrices::ZERO, Matrices::ZERO, [[L::ZERO; 2]; 3]);
            for (place, beside) in beside.iter_mut().enumerate() {
                let [[a, b, c, shift], [x, y, z, inverse_mass]] = L::gather_two(
                    #[inline(always)]
                    |lane| stances[slots[lane] as usize].0[place],
                );
                (turn.0[place], inverse.0[place]) = (Vectors::new(a, b, c), Vectors::new(x, y, z));
                *beside = [shift, inverse_mass];
            }
            let [[x, inverse_mass], [y, _], [z, _]] = beside;
            poses[side] = WidePose { shift: Vectors::new(x, y, z), turn };
            self.inertias[side] = Inertia { inverse_mass, inverse };
        }
        poses
    }
}

impl<L: Lanes, const SIDES: usize> Row<L, SIDES> {
    pub const ZERO: Self = Self {
        lanes: 0,
        sides: [RowSide {
            offset: Vectors::ZERO,
            ball: L::ZERO,
            rim: L::ZERO,
            arm: Vectors::ZERO,
            torque: Vectors::ZERO,
            response: Vectors::ZERO,
        }; SIDES],
        base: L::ZERO,
        separation: L::ZERO,
        mass: L::ZERO,
        impulse: L::ZERO,
        target: L::ZERO,
        approach: L::ZERO,
        struck: L::ZERO,
    };
}

/// A vector that acts on the first side, as it acts on `side`.
#[inline(always)]
pub fn for_side<L: Lanes>(side: usize, vector: Vectors<L>) -> Vectors<L> {
    if side == 0 { vector } else { -vector }
}

/// What a product comes to over the sides. `vector` acts on the first.
#[inline(always)]
pub fn along<L: Lanes, const SIDES: usize>(vector: Vectors<L>, of_sides: [Vectors<L>; 2]) -> L {
    let first = vector.dot(of_sides[0]);
    if SIDES == 1 { first } else { first - vector.dot(of_sides[1]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeros_are_scattered_positive() {
        let (zero, mut to) = (Vectors::<f32>::splat(-glam::Vec3::ZERO), [Velocity::default()]);
        WideVelocity { linear: zero, angular: zero }.scatter(&mut to, |_| 0);
        assert_eq!(to[0].parts().map(|part| part.is_negative_bitmask()), [0; 2]);
    }
}
