//! Integers and floats of full width, with more than their share of the values that break code.

use std::ops::{Bound, RangeBounds};

use super::{
    Draw,
    choice::{Choice, bits_of, magnitude},
};

/// What this case has drawn so far. Chance alone never gives two equal numbers.
#[derive(Debug, Default)]
pub(super) struct Earlier {
    /// As offsets from zero.
    integers: Vec<u128>,
    floats: Vec<f64>,
}

mod sealed {
    pub trait Integer: Copy {
        /// The keys of the least value, of zero and of the greatest.
        const KEYS: [u128; 3];
        /// A number that is in the same order.
        fn key(self) -> u128;
        fn of_key(key: u128) -> Self;
    }

    pub trait Float: Copy + Into<f64> {
        const IS_NARROW: bool;
        /// The sizes at which its arithmetic changes.
        const EDGES: [f64; 5];
        fn nearest(x: f64) -> Self;
        fn step(self, is_up: bool) -> Self;
    }
}

/// A primitive integer, for [`Draw::int`].
pub trait Integer: sealed::Integer {}

/// `f32` or `f64`, for [`Draw::float`].
pub trait Float: sealed::Float {}

macro_rules! integers {
    ($zero:expr => $($type:ty),+) => {$(
        impl Integer for $type {}

        impl sealed::Integer for $type {
            const KEYS: [u128; 3] = [<$type>::MIN as u128 ^ $zero, $zero, <$type>::MAX as u128 ^ $zero];

            fn key(self) -> u128 {
                self as u128 ^ $zero
            }

            fn of_key(key: u128) -> Self {
                (key ^ $zero) as Self
            }
        }
    )+};
}

const SIGN: u128 = 1 << 127;
const NO_SIGN: u128 = 0;
integers!(NO_SIGN => u8, u16, u32, u64, u128, usize);
integers!(SIGN => i8, i16, i32, i64, i128, isize);

macro_rules! floats {
    ($($type:ident),+) => {$(
        impl Float for $type {}

        impl sealed::Float for $type {
            const IS_NARROW: bool = size_of::<Self>() == 4;
            const EDGES: [f64; 5] = [
                $type::from_bits(1) as f64,
                $type::MIN_POSITIVE as f64,
                $type::EPSILON as f64,
                (1_u64 << $type::MANTISSA_DIGITS) as f64,
                $type::MAX as f64,
            ];

            fn nearest(x: f64) -> Self {
                x as Self
            }

            fn step(self, is_up: bool) -> Self {
                if is_up { self.next_up() } else { self.next_down() }
            }
        }
    )+};
}

floats!(f32, f64);

/// Where a range is too wide to be sampled evenly, everyday floats lie within this.
const EVERYDAY: f64 = 1000.0;

impl Draw {
    /// An integer of any width: `draw.int(1..=6)`, or `draw.int::<u64>(..)` for all of them.
    ///
    /// It favours the bounds, small values, powers of two and what the case has drawn before. It
    /// shrinks towards zero. Panics if the range is empty.
    #[track_caller]
    pub fn int<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let [least, zero, most] = T::KEYS;
        let end = |bound: Bound<&T>, open: u128, inwards: i128| match bound {
            Bound::Included(x) => Some(x.key()),
            Bound::Excluded(x) => x.key().checked_add_signed(inwards),
            Bound::Unbounded => Some(open),
        };
        let ends = end(range.start_bound(), least, 1).zip(end(range.end_bound(), most, -1));
        let (low, high) = ends.filter(|(low, high)| low <= high).expect("the range is empty");
        let origin = zero.clamp(low, high);
        let biased = self.edgy_integer([low, origin, high], zero);
        let sampled = biased.filter(|key| (low..=high).contains(key));
        let sampled = sampled.unwrap_or_else(|| low + self.roll(high - low));

        let (start, (down, up)) = (self.choices_made(), (origin - low, high - origin));
        let distance = self.whole(sampled.abs_diff(origin), down.max(up));
        let wants_down = down > 0 && (up == 0 || self.whole((sampled < origin).into(), 1) == 1);
        self.end_span(start);
        let is_down = distance > up || (wants_down && distance <= down);
        let key = if is_down { origin - distance } else { origin + distance };
        self.earlier.integers.push(key.wrapping_sub(zero));
        T::of_key(key)
    }

    /// `None` for a uniform one.
    fn edgy_integer(&mut self, [low, origin, high]: [u128; 3], zero: u128) -> Option<u128> {
        let width = u128::BITS - (origin - low).max(high - origin).leading_zeros();
        let power = 1_u128 << self.roll(width.saturating_sub(1).into());
        let nudge = self.one_of(&[0, 0, 1, -1]);
        let distance = match self.roll(19) {
            0 | 1 => return self.one_of(&[low, origin, high]).checked_add_signed(nudge),
            2 | 3 if !self.earlier.integers.is_empty() => {
                let place = self.roll(self.earlier.integers.len() as u128 - 1) as usize;
                return self.earlier.integers[place].wrapping_add(zero).checked_add_signed(nudge);
            }
            // A die has no scales to explore.
            _ if width <= 8 => return None,
            4 => power.checked_add_signed(nudge)?,
            5 | 6 => self.roll(16),
            7..12 => self.roll(power),
            _ => return None,
        };
        match origin == high || (origin > low && self.roll(1) == 1) {
            true => origin.checked_sub(distance),
            false => origin.checked_add(distance),
        }
    }

    /// A float that favours edges: the bounds, both zeros, subnormals, whole numbers, every order
    /// of size, and what the case has drawn before. For an even spread, use [`Draw::range`].
    ///
    /// An open end includes its infinity, and `draw.float::<f64>(..)` gives NaN as well. It shrinks
    /// to few decimal places, and towards zero. Panics if the range is empty.
    #[track_caller]
    pub fn float<T: Float>(&mut self, range: impl RangeBounds<T>) -> T {
        let end = |bound: Bound<&T>, is_start: bool| match bound {
            Bound::Included(&x) => x.into(),
            Bound::Excluded(x) => x.step(is_start).into(),
            Bound::Unbounded if is_start => f64::NEG_INFINITY,
            Bound::Unbounded => f64::INFINITY,
        };
        let (low, high) = (end(range.start_bound(), true), end(range.end_bound(), false));
        assert!(low <= high, "the range is empty");
        let has_nan = matches!(
            (range.start_bound(), range.end_bound()),
            (Bound::Unbounded, Bound::Unbounded)
        );
        let (is_narrow, bits) = (T::IS_NARROW, |x| bits_of(x, T::IS_NARROW));
        let least = bits(0_f64.clamp(low, high));
        // The bits after an infinity's are a NaN's.
        let most = bits(low).max(bits(high)) + u64::from(has_nan);
        let biased = self.edgy_float::<T>([low, high], [least, most]);
        let sampled = biased.filter(|x| (low..=high).contains(x) || (has_nan && x.is_nan()));
        let sampled = sampled.unwrap_or_else(|| T::nearest(self.even_float(low, high)).into());

        let start = self.choices_made();
        let above =
            self.taped_whole((bits(sampled).min(most) - least).into(), (most - least).into());
        let bits = least + above as u64;
        self.note(|| Choice::Magnitude { bits, least, most, is_narrow });
        let wants_minus =
            low < 0.0 && (high < 0.0 || self.whole(sampled.is_sign_negative().into(), 1) == 1);
        self.end_span(start);
        let x = match magnitude(bits, is_narrow) {
            size if size.is_nan() => f64::NAN,
            size if size > high || (wants_minus && -size >= low) => -size,
            size => size,
        };
        self.earlier.floats.push(x);
        T::nearest(x)
    }

    fn edgy_float<T: Float>(&mut self, ends: [f64; 2], [least, most]: [u64; 2]) -> Option<f64> {
        let sign = self.one_of(&[if ends[0] < 0.0 { -1.0 } else { 1.0 }, 1.0]);
        let sign = if ends[1] < 0.0 { -1.0 } else { sign };
        let x = T::nearest(match self.roll(19) {
            0 | 1 => self.one_of(&ends),
            2 | 3 => sign * self.one_of(&[0.0, 0.0, 1.0, 0.5, f64::NAN]),
            4 => sign * self.one_of(&T::EDGES),
            5 | 6 if !self.earlier.floats.is_empty() => {
                let place = self.roll(self.earlier.floats.len() as u128 - 1) as usize;
                self.earlier.floats[place]
            }
            7 | 8 => self.even_float(ends[0], ends[1]).round(),
            9..12 => {
                sign * magnitude(least + self.roll((most - least).into()) as u64, T::IS_NARROW)
            }
            _ => return None,
        });
        let neighbour = x.step(self.roll(1) == 1);
        Some(self.one_of(&[x, x, x, neighbour]).into())
    }

    fn even_float(&mut self, low: f64, high: f64) -> f64 {
        let origin = 0_f64.clamp(low, high);
        let [from, to] = match high - low < f32::MAX.into() {
            true => [low, high],
            false => [origin - EVERYDAY, origin + EVERYDAY].map(|end| end.clamp(low, high)),
        };
        match from + (to - from) * self.fresh_unit() {
            x if x.is_nan() => origin,
            x => x.clamp(low, high),
        }
    }

    /// Off the tape.
    pub(super) fn one_of<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.roll(all.len() as u128 - 1) as usize]
    }
}
