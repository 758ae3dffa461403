//! Numbers as bytes: floats by their bits, little end first, and whole numbers seven bits a byte.

use glam::Vec3;

use super::{SnapshotError, require};

type Result<T> = std::result::Result<T, SnapshotError>;

pub struct Writer<'a>(pub(crate) &'a mut Vec<u8>);

impl Writer<'_> {
    pub fn byte(&mut self, value: u8) {
        self.0.push(value);
    }

    /// Up to eight, in one byte.
    pub fn flags<const N: usize>(&mut self, flags: [bool; N]) {
        const { assert!(N <= 8) };
        self.byte(flags.iter().rev().fold(0, |byte, &flag| byte << 1 | u8::from(flag)));
    }

    pub fn whole(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        self.byte(value as u8);
    }

    pub fn count(&mut self, count: usize) {
        self.whole(count as u32);
    }

    pub fn float(&mut self, value: f32) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn floats<const N: usize>(&mut self, values: [f32; N]) {
        values.into_iter().for_each(|value| self.float(value));
    }

    pub fn vector(&mut self, vector: Vec3) {
        self.floats(vector.to_array());
    }
}

pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.0.split_first_chunk().ok_or(SnapshotError::Malformed("length"))?;
        self.0 = rest;
        Ok(*taken)
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.take().map(|[byte]| byte)
    }

    pub fn flags<const N: usize>(&mut self) -> Result<[bool; N]> {
        let byte = u32::from(self.byte()?);
        require(byte >> N == 0, "flag")?;
        Ok(std::array::from_fn(|bit| byte >> bit & 1 == 1))
    }

    pub fn whole(&mut self) -> Result<u32> {
        let mut value = 0_u64;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return super::checked(u32::try_from(value), "number");
            }
        }
        Err(SnapshotError::Malformed("number"))
    }

    /// A count, then that many items. Each takes a byte at least, so a false count reserves little.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.whole()? as usize;
        require(count <= self.0.len(), "count")?;
        let mut items = Vec::with_capacity(count.min(1 << 16));
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// Always finite.
    pub fn float(&mut self) -> Result<f32> {
        let value = f32::from_le_bytes(self.take()?);
        require(value.is_finite(), "number")?;
        Ok(value)
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = self.float()?;
        }
        Ok(values)
    }

    pub fn vector(&mut self) -> Result<Vec3> {
        self.floats().map(Vec3::from)
    }
}
