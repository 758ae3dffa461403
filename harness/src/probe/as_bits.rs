//! For `#[serde(with)]`: stores floats by their bits, since JSON has no NaN and no infinity.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

use super::Value;

pub(crate) trait Bits: Copy {
    type Stored: Serialize + DeserializeOwned;
    fn store(self) -> Self::Stored;
    fn restore(stored: Self::Stored) -> Self;
}

pub(crate) fn serialize<T: Bits, S: Serializer>(x: &T, to: S) -> Result<S::Ok, S::Error> {
    x.store().serialize(to)
}

pub(crate) fn deserialize<'a, T: Bits, D: Deserializer<'a>>(from: D) -> Result<T, D::Error> {
    T::Stored::deserialize(from).map(T::restore)
}

impl Bits for f64 {
    type Stored = u64;

    fn store(self) -> u64 {
        self.to_bits()
    }

    fn restore(bits: u64) -> f64 {
        f64::from_bits(bits)
    }
}

impl Bits for Option<(f64, f64)> {
    type Stored = Option<(u64, u64)>;

    fn store(self) -> Self::Stored {
        self.map(|(a, b)| (a.store(), b.store()))
    }

    fn restore(stored: Self::Stored) -> Self {
        stored.map(|(a, b)| (f64::restore(a), f64::restore(b)))
    }
}

/// A figure's value, which is a float: whether it is an f32, and its bits as an f64.
impl Bits for Option<Value> {
    type Stored = Option<(bool, u64)>;

    fn store(self) -> Self::Stored {
        self.map(|value| (matches!(value, Value::F32(_)), value.to_f64().store()))
    }

    fn restore(stored: Self::Stored) -> Self {
        stored.map(|(is_narrow, bits)| match is_narrow {
            true => Value::F32(f64::restore(bits) as f32),
            false => Value::F64(f64::restore(bits)),
        })
    }
}
