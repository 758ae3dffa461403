//! Eight lanes, for a processor that turns out to have AVX2 when the game runs.
//!
//! Rust offers these instructions safely only to a build made for them, which would leave out most
//! games. Every `unsafe` here rests on one rule: nothing computes with an [`Avx2`] unless
//! [`Avx2::is_available`]. The solver, which alone names the type, checks that before each tick.
#![allow(unsafe_code, reason = "a tick of a large heap takes three quarters of the time")]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use super::{Lanes, Quad};

/// Operators that are one instruction each.
macro_rules! operators {
    ($lanes:ty: $($trait:ident $method:ident $instruction:ident),*) => {$(
        impl $trait for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::of(unsafe { $instruction(self.register(), other.register()) })
            }
        }
    )*};
}

/// It is also its own mask.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Avx2([f32; 8]);

impl Avx2 {
    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx2")
    }

    #[inline(always)]
    fn of(register: __m256) -> Self {
        unsafe { transmute(register) }
    }

    #[inline(always)]
    fn register(self) -> __m256 {
        unsafe { transmute(self) }
    }
}

#[target_feature(enable = "avx2")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    // Otherwise the frame may not be aligned, and what is spilled straddles lines of the cache.
    std::hint::black_box(&mut std::mem::MaybeUninit::<Avx2>::uninit());
    work()
}

/// Each half of the four registers is transposed by itself.
#[inline(always)]
fn transposed([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    unsafe {
        let (first, second) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
        let (third, fourth) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(first, second),
            _mm256_shuffle_ps::<0xee>(first, second),
            _mm256_shuffle_ps::<0x44>(third, fourth),
            _mm256_shuffle_ps::<0xee>(third, fourth),
        ]
    }
}

#[inline(always)]
fn joined([low, high]: [Quad; 2]) -> __m256 {
    unsafe { _mm256_loadu2_m128(high.as_ptr(), low.as_ptr()) }
}

operators!(Avx2: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps);
operators!(Avx2: Div div _mm256_div_ps, BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps);

impl AddAssign for Avx2 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Avx2 {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::of(unsafe { _mm256_xor_ps(self.register(), _mm256_set1_ps(-0.0)) })
    }
}

impl Not for Avx2 {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self::choose(self, Self::ZERO, Self::mask(u32::MAX))
    }
}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    const ZERO: Self = Self([0.0; 8]);
    type Mask = Self;

    #[inline(always)]
    fn run<R>(work: impl FnOnce() -> R) -> R {
        unsafe { with_avx2(work) }
    }
    #[inline(always)]
    fn prefetch<T>(items: &[T]) {
        for offset in (0..size_of_val(items)).step_by(64) {
            unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().cast::<i8>().wrapping_add(offset)) }
        }
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::of(unsafe { _mm256_set1_ps(value) })
    }
    #[inline(always)]
    fn gather(quad: impl Fn(usize) -> Quad) -> [Self; 4] {
        let rows = [
            joined([quad(0), quad(4)]),
            joined([quad(1), quad(5)]),
            joined([quad(2), quad(6)]),
            joined([quad(3), quad(7)]),
        ];
        unsafe { transmute(transposed(rows)) }
    }
    #[inline(always)]
    fn scatter([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, Quad)) {
        let rows = transposed([a.register(), b.register(), c.register(), d.register()]);
        for (lane, row) in rows.into_iter().enumerate() {
            let [low, high]: [Quad; 2] = unsafe { transmute(row) };
            put(lane, low);
            put(lane + 4, high);
        }
    }
    #[inline(always)]
    fn get(&self, lane: usize) -> f32 {
        self.0[lane]
    }
    #[inline(always)]
    fn set(&mut self, lane: usize, value: f32) {
        self.0[lane] = value;
    }
    #[inline(always)]
    fn root(self) -> Self {
        Self::of(unsafe { _mm256_sqrt_ps(self.register()) })
    }
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self::of(unsafe { _mm256_max_ps(self.register(), floor.register()) })
    }
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self::of(unsafe { _mm256_min_ps(self.register(), ceiling.register()) })
    }
    #[inline(always)]
    fn above(self, other: Self) -> Self {
        Self::of(unsafe { _mm256_cmp_ps::<_CMP_GT_OQ>(self.register(), other.register()) })
    }
    #[inline(always)]
    fn choose(mask: Self, yes: Self, no: Self) -> Self {
        Self::of(unsafe { _mm256_blendv_ps(no.register(), yes.register(), mask.register()) })
    }
    #[inline(always)]
    fn bits(mask: Self) -> u32 {
        unsafe { _mm256_movemask_ps(mask.register()) as u32 }
    }
    #[inline(always)]
    fn mask(bits: u32) -> Self {
        unsafe {
            let each = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
            let chosen = _mm256_and_si256(_mm256_set1_epi32(bits as i32), each);
            Self::of(_mm256_castsi256_ps(_mm256_cmpeq_epi32(chosen, each)))
        }
    }
}
