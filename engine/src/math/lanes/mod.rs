//! Numbers side by side in a register. Plain `f32` is the scalar twin: one lane, the same bits.
//!
//! Only operations that IEEE 754 defines exactly are offered: no fused multiply-add, no estimates.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod vectors;

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use vectors::{Matrices, Symmetric, Vectors, gather_vectors};
use wide::f32x4;

/// The lanes that every processor has.
pub type Narrow = f32x4;
/// No implementation has more lanes than this.
pub const MAX_WIDTH: usize = 8;

/// Four numbers of one lane, as they lie in memory.
pub type Quad = [f32; 4];

/// Arithmetic on lanes belongs inside [`Lanes::run`], in functions that are always inlined and
/// not in closures. Anywhere else it gives the same bits, but each operation is a call.
pub trait Lanes:
    Copy
    + Send
    + Sync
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
        + Send
        + Sync
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    fn splat(value: f32) -> Self;
    /// The first number of each lane's quad, the second, and so on.
    fn gather(quad: impl Fn(usize) -> Quad) -> [Self; 4];
    fn scatter(parts: [Self; 4], put: impl FnMut(usize, Quad));
    fn get(&self, lane: usize) -> f32;
    fn set(&mut self, lane: usize, value: f32);
    fn root(self) -> Self;
    fn above(self, other: Self) -> Self::Mask;
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// A bit for each lane, the first lowest.
    fn bits(mask: Self::Mask) -> u32;
    fn mask(bits: u32) -> Self::Mask;

    /// As [`Self::gather`], for two quads that lie together.
    #[inline(always)]
    fn gather_two(quads: impl Fn(usize) -> [Quad; 2]) -> [[Self; 4]; 2] {
        [
            Self::gather(
                #[inline(always)]
                |lane| quads(lane)[0],
            ),
            Self::gather(
                #[inline(always)]
                |lane| quads(lane)[1],
            ),
        ]
    }

    #[inline(always)]
    fn scatter_two([first, second]: [[Self; 4]; 2], mut put: impl FnMut(usize, [Quad; 2])) {
        let mut firsts = [[0.0; 4]; MAX_WIDTH];
        Self::scatter(
            first,
            #[inline(always)]
            |lane, quad| firsts[lane] = quad,
        );
        Self::scatter(
            second,
            #[inline(always)]
            |lane, quad| put(lane, [firsts[lane], quad]),
        );
    }

    /// Asks for memory that will soon be read.
    #[inline(always)]
    fn prefetch<T>(_: &[T]) {}

    /// Runs `work` with the instructions that these lanes need.
    #[inline(always)]
    fn run<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        Self::bits(mask) != 0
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

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }
    #[inline(always)]
    fn gather(quad: impl Fn(usize) -> Quad) -> Quad {
        quad(0)
    }
    #[inline(always)]
    fn scatter(parts: Quad, mut put: impl FnMut(usize, Quad)) {
        put(0, parts);
    }
    #[inline(always)]
    fn get(&self, _: usize) -> f32 {
        *self
    }
    #[inline(always)]
    fn set(&mut self, _: usize, value: f32) {
        *self = value;
    }
    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }
    #[inline(always)]
    fn above(self, other: Self) -> bool {
        self > other
    }
    #[inline(always)]
    fn choose(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
    #[inline(always)]
    fn bits(mask: bool) -> u32 {
        mask.into()
    }
    #[inline(always)]
    fn mask(bits: u32) -> bool {
        bits & 1 == 1
    }
}

impl Lanes for f32x4 {
    const WIDTH: usize = 4;
    const ZERO: Self = f32x4::ZERO;
    type Mask = Self;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        f32x4::splat(value)
    }
    #[inline(always)]
    fn gather(quad: impl Fn(usize) -> Quad) -> [Self; 4] {
        f32x4::transpose([quad(0).into(), quad(1).into(), quad(2).into(), quad(3).into()])
    }
    #[inline(always)]
    fn scatter(parts: [Self; 4], mut put: impl FnMut(usize, Quad)) {
        for (lane, quad) in f32x4::transpose(parts).into_iter().enumerate() {
            put(lane, quad.to_array());
        }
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
    fn bits(mask: Self) -> u32 {
        mask.to_bitmask()
    }
    #[inline(always)]
    fn mask(bits: u32) -> Self {
        let lanes = [bits & 1, bits & 2, bits & 4, bits & 8];
        f32x4::from_array(lanes.map(|bit| f32::from_bits(if bit == 0 { 0 } else { u32::MAX })))
    }

    // Only on x86 do these instructions compare and select, as the trait's own forms do.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        self.fast_max(floor)
    }
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        self.fast_min(ceiling)
    }
}

#[cfg(test)]
mod tests;
