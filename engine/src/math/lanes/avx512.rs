//! Sixteen lanes, for a processor that turns out to have AVX-512 when the game runs.
//!
//! As with AVX2, every `unsafe` here rests on one rule: nothing computes with an [`Avx512`] unless
//! [`Avx512::is_available`].
#![allow(unsafe_code, reason = "a large heap is solved in two thirds of AVX2's time")]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use super::{Lanes, Quad};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Avx512([f32; 16]);

impl Avx512 {
    /// VBMI2 is not used. It rules out the first processors with AVX-512, which slow down to run it.
    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2")
    }

    #[inline(always)]
    fn of(register: __m512) -> Self {
        unsafe { transmute(register) }
    }

    #[inline(always)]
    fn register(self) -> __m512 {
        unsafe { transmute(self) }
    }
}

#[target_feature(enable = "avx512f,avx512dq,avx512vl")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Each quarter of the four registers is transposed by itself.
#[inline(always)]
fn transposed([a, b, c, d]: [__m512; 4]) -> [__m512; 4] {
    unsafe {
        let (first, second) = (_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d));
        let (third, fourth) = (_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d));
        [
            _mm512_shuffle_ps::<0x44>(first, second),
            _mm512_shuffle_ps::<0xee>(first, second),
            _mm512_shuffle_ps::<0x44>(third, fourth),
            _mm512_shuffle_ps::<0xee>(third, fourth),
        ]
    }
}

#[inline(always)]
fn joined(quads: [Quad; 4]) -> __m512 {
    unsafe {
        let [a, b, c, d]: [__m128; 4] = transmute(quads);
        let half = _mm512_insertf32x4::<1>(_mm512_castps128_ps512(a), b);
        _mm512_insertf32x4::<3>(_mm512_insertf32x4::<2>(half, c), d)
    }
}

#[inline(always)]
fn halves(low: [Quad; 2], high: [Quad; 2]) -> __m512 {
    unsafe {
        let [low, high]: [__m256; 2] = transmute([low, high]);
        _mm512_insertf32x8::<1>(_mm512_castps256_ps512(low), high)
    }
}

/// The even quarters of `a` and then of `b`, and the odd ones.
#[inline(always)]
fn dealt(a: __m512, b: __m512) -> [__m512; 2] {
    unsafe { [_mm512_shuffle_f32x4::<0x88>(a, b), _mm512_shuffle_f32x4::<0xdd>(a, b)] }
}

/// Undoes [`dealt`].
#[inline(always)]
fn interleaved(even: __m512, odd: __m512) -> [__m512; 2] {
    unsafe {
        let low = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
        let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
        [_mm512_permutex2var_ps(even, low, odd), _mm512_permutex2var_ps(even, high, odd)]
    }
}

operators!(Avx512: Add add _mm512_add_ps, Sub sub _mm512_sub_ps);
operators!(Avx512: Mul mul _mm512_mul_ps, Div div _mm512_div_ps);

impl AddAssign for Avx512 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Avx512 {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::of(unsafe { _mm512_xor_ps(self.register(), _mm512_set1_ps(-0.0)) })
    }
}

impl Lanes for Avx512 {
    const WIDTH: usize = 16;
    const ZERO: Self = Self([0.0; 16]);
    type Mask = __mmask16;

    #[inline(always)]
    fn run<R>(work: impl FnOnce() -> R) -> R {
        unsafe { with_avx512(work) }
    }
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::of(unsafe { _mm512_set1_ps(value) })
    }
    #[inline(always)]
    fn gather(quad: impl Fn(usize) -> Quad) -> [Self; 4] {
        let rows = [
            joined([quad(0), quad(4), quad(8), quad(12)]),
            joined([quad(1), quad(5), quad(9), quad(13)]),
            joined([quad(2), quad(6), quad(10), quad(14)]),
            joined([quad(3), quad(7), quad(11), quad(15)]),
        ];
        unsafe { transmute(transposed(rows)) }
    }
    #[inline(always)]
    fn scatter([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, Quad)) {
        let rows = transposed([a.register(), b.register(), c.register(), d.register()]);
        for (lane, row) in rows.into_iter().enumerate() {
            let quads: [Quad; 4] = unsafe { transmute(row) };
            put(lane, quads[0]);
            put(lane + 4, quads[1]);
            put(lane + 8, quads[2]);
            put(lane + 12, quads[3]);
        }
    }
    #[inline(always)]
    fn gather_two(quads: impl Fn(usize) -> [Quad; 2]) -> [[Self; 4]; 2] {
        let mut rows = [[Self::ZERO.register(); 4]; 2];
        for place in 0..4 {
            rows[0][place] = halves(quads(place), quads(place + 4));
            rows[1][place] = halves(quads(place + 8), quads(place + 12));
        }
        let (low, high) = (transposed(rows[0]), transposed(rows[1]));
        for place in 0..4 {
            [rows[0][place], rows[1][place]] = dealt(low[place], high[place]);
        }
        unsafe { transmute(rows) }
    }
    #[inline(always)]
    fn scatter_two(parts: [[Self; 4]; 2], mut put: impl FnMut(usize, [Quad; 2])) {
        let mut rows = [[Self::ZERO.register(); 4]; 2];
        for place in 0..4 {
            [rows[0][place], rows[1][place]] =
                interleaved(parts[0][place].register(), parts[1][place].register());
        }
        let rows: [[[[Quad; 2]; 2]; 4]; 2] =
            unsafe { transmute([transposed(rows[0]), transposed(rows[1])]) };
        for place in 0..4 {
            put(place, rows[0][place][0]);
            put(place + 4, rows[0][place][1]);
            put(place + 8, rows[1][place][0]);
            put(place + 12, rows[1][place][1]);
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
        Self::of(unsafe { _mm512_sqrt_ps(self.register()) })
    }
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self::of(unsafe { _mm512_max_ps(self.register(), floor.register()) })
    }
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self::of(unsafe { _mm512_min_ps(self.register(), ceiling.register()) })
    }
    #[inline(always)]
    fn above(self, other: Self) -> Self::Mask {
        unsafe { _mm512_cmp_ps_mask::<_CMP_GT_OQ>(self.register(), other.register()) }
    }
    #[inline(always)]
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self::of(unsafe { _mm512_mask_blend_ps(mask, no.register(), yes.register()) })
    }
    #[inline(always)]
    fn bits(mask: Self::Mask) -> u32 {
        mask.into()
    }
    #[inline(always)]
    fn mask(bits: u32) -> Self::Mask {
        bits as Self::Mask
    }
}
