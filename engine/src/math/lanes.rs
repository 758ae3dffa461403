//! Numbers side by side in a register. Plain `f32` is the scalar twin: one lane, the same bits.
//!
//! Only operations that IEEE 754 defines exactly are offered: no fused multiply-add, no estimates.

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use glam::{Mat3, Vec3};
use wide::f32x4;

/// The lanes that the engine ships with.
pub type Native = f32x4;
/// No implementation has more lanes than this.
pub const MAX_WIDTH: usize = 8;

pub trait Lanes:
    Copy
    + Default
    + Add<Output = Self>
    + AddAssign
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    const WIDTH: usize;
    const ZERO: Self;
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    fn splat(value: f32) -> Self;
    fn from_fn(lane: impl Fn(usize) -> f32) -> Self;
    fn get(&self, lane: usize) -> f32;
    fn set(&mut self, lane: usize, value: f32);
    fn root(self) -> Self;
    fn above(self, other: Self) -> Self::Mask;
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self;
    fn any_of(mask: Self::Mask) -> bool;

    #[inline(always)]
    fn all_lanes() -> Self::Mask {
        Self::splat(1.0).above(Self::ZERO)
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self::choose(self.above(floor), self, floor)
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self::choose(ceiling.above(self), self, ceiling)
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.at_least(-self)
    }

    /// One over it, or zero where it is too small to have an inverse.
    #[inline(always)]
    fn inverse_or_zero(self) -> Self {
        Self::choose(self.above(Self::splat(1e-36)), Self::splat(1.0) / self, Self::ZERO)
    }
}

impl Lanes for f32 {
    const WIDTH: usize = 1;
    const ZERO: Self = 0.0;
    type Mask = bool;

    fn splat(value: f32) -> Self {
        value
    }
    fn from_fn(lane: impl Fn(usize) -> f32) -> Self {
        lane(0)
    }
    fn get(&self, _: usize) -> f32 {
        *self
    }
    fn set(&mut self, _: usize, value: f32) {
        *self = value;
    }
    fn root(self) -> Self {
        self.sqrt()
    }
    fn above(self, other: Self) -> bool {
        self > other
    }
    fn choose(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
    fn any_of(mask: bool) -> bool {
        mask
    }
}

macro_rules! wide_lanes {
    ($type:ty, $($lane:literal)*) => {
        impl Lanes for $type {
            const WIDTH: usize = [$($lane),*].len();
            const ZERO: Self = <$type>::ZERO;
            type Mask = Self;

            #[inline(always)]
            fn splat(value: f32) -> Self {
                <$type>::splat(value)
            }
            #[inline(always)]
            fn from_fn(lane: impl Fn(usize) -> f32) -> Self {
                Self::from_array([$(lane($lane)),*])
            }
            #[inline(always)]
            fn get(&self, lane: usize) -> f32 {
                self.as_array()[lane]
            }
            #[inline(always)]
            fn set(&mut self, lane: usize, value: f32) {
                self.as_mut_array()[lane] = value;
            }
            #[inline(always)]
            fn root(self) -> Self {
                self.sqrt()
            }
            #[inline(always)]
            fn above(self, other: Self) -> Self {
                self.simd_gt(other)
            }
            #[inline(always)]
            fn choose(mask: Self, yes: Self, no: Self) -> Self {
                mask.select(yes, no)
            }
            #[inline(always)]
            fn any_of(mask: Self) -> bool {
                mask.any()
            }
        }
    };
}

wide_lanes!(f32x4, 0 1 2 3);
#[cfg(test)]
wide_lanes!(wide::f32x8, 0 1 2 3 4 5 6 7);

/// A vector in each lane.
#[derive(Clone, Copy, Default)]
pub struct Vectors<L> {
    pub x: L,
    pub y: L,
    pub z: L,
}

impl<L: Lanes> Vectors<L> {
    #[inline(always)]
    pub fn from_fn(lane: impl Fn(usize) -> Vec3) -> Self {
        Self {
            x: L::from_fn(|i| lane(i).x),
            y: L::from_fn(|i| lane(i).y),
            z: L::from_fn(|i| lane(i).z),
        }
    }

    /// Zeros come out positive: the padding of a batch can change their sign, and nothing else.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.get(lane), self.y.get(lane), self.z.get(lane)) + 0.0
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec3) {
        self.x.set(lane, value.x);
        self.y.set(lane, value.y);
        self.z.set(lane, value.z);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn length(self) -> L {
        self.dot(self).root()
    }

    #[inline(always)]
    pub fn choose(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self {
            x: L::choose(mask, yes.x, no.x),
            y: L::choose(mask, yes.y, no.y),
            z: L::choose(mask, yes.z, no.z),
        }
    }
}

impl<L: Lanes> Add for Vectors<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<L: Lanes> AddAssign for Vectors<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<L: Lanes> Sub for Vectors<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<L: Lanes> Neg for Vectors<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl<L: Lanes> Mul<L> for Vectors<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: L) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}

/// A matrix in each lane, by columns.
#[derive(Clone, Copy, Default)]
pub struct Matrices<L>([Vectors<L>; 3]);

impl<L: Lanes> Matrices<L> {
    #[inline(always)]
    pub fn from_fn<'a>(lane: impl Fn(usize) -> &'a Mat3) -> Self {
        Self([
            Vectors::from_fn(|i| lane(i).x_axis),
            Vectors::from_fn(|i| lane(i).y_axis),
            Vectors::from_fn(|i| lane(i).z_axis),
        ])
    }

    #[inline(always)]
    pub fn times(&self, vector: Vectors<L>) -> Vectors<L> {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }
}
