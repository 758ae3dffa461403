//! One recorded number, and how it is written as a decimal and as bits.

use std::fmt;

/// A figure's value, or one cell of a step. Made with `.into()` from a float, an integer or a bool.
///
/// It displays as the shortest decimal that reads back to the same bits; a bool as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A single-precision float.
    F32(f32),
    /// A double-precision float.
    F64(f64),
    /// A signed integer.
    Int(i64),
    /// An unsigned integer.
    Uint(u64),
    /// A flag.
    Bool(bool),
}

// Platforms disagree on a NaN's sign and payload, so every NaN is recorded as one of these.
const NAN_32: u32 = 0x7fc0_0000;
const NAN_64: u64 = 0x7ff8_0000_0000_0000;

impl Value {
    /// The value as an f64: exact, except for integers past 2^53.
    pub fn to_f64(self) -> f64 {
        match self {
            Value::F32(x) => x.into(),
            Value::F64(x) => x,
            Value::Int(x) => x as f64,
            Value::Uint(x) => x as f64,
            Value::Bool(x) => x.into(),
        }
    }

    /// A figure is stored as an f32 if it is one, and otherwise as an f64.
    pub(crate) fn to_float(self) -> Value {
        match self {
            Value::F32(_) => self,
            _ => Value::F64(self.to_f64()),
        }
    }

    /// A tag for the type, and the raw bits with NaNs made canonical.
    #[inline]
    pub(crate) fn tagged_bits(self) -> (u8, u64) {
        match self {
            Value::F32(x) => (0, if x.is_nan() { NAN_32 } else { x.to_bits() }.into()),
            Value::F64(x) => (1, if x.is_nan() { NAN_64 } else { x.to_bits() }),
            Value::Int(x) => (2, x as u64),
            Value::Uint(x) => (3, x),
            Value::Bool(x) => (4, x.into()),
        }
    }

    /// The bits in lower-case hex: 8 digits for an f32, 16 for the rest.
    pub(crate) fn hex(self) -> impl fmt::Display {
        Hex(self)
    }
}

struct Hex(Value);

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, bits) = self.0.tagged_bits();
        match self.0 {
            Value::F32(_) => write!(f, "{bits:08x}"),
            _ => write!(f, "{bits:016x}"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `Debug` turns to an exponent where `Display` would write 1e-300 with 300 zeros.
        match *self {
            Value::F32(x) => write!(f, "{x:?}"),
            Value::F64(x) => write!(f, "{x:?}"),
            Value::Int(x) => write!(f, "{x}"),
            Value::Uint(x) => write!(f, "{x}"),
            Value::Bool(x) => write!(f, "{}", u8::from(x)),
        }
    }
}

macro_rules! value_from {
    ($variant:ident as $stored:ty: $($source:ty),+) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(x: $source) -> Self {
                Value::$variant(x as $stored)
            }
        }
    )+};
}

value_from!(F32 as f32: f32);
value_from!(F64 as f64: f64);
value_from!(Int as i64: i8, i16, i32, i64, isize);
value_from!(Uint as u64: u8, u16, u32, u64, usize);
value_from!(Bool as bool: bool);
