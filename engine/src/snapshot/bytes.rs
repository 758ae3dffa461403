//! Numbers as bytes: floats by their bits, little end first, and whole numbers seven bits a byte.

use glam::{DVec3, Quat, Vec3};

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

    pub fn long(&mut self, value: u64) {
        self.0.extend(value.to_le_bytes());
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

    pub fn wide_float(&mut self, value: f64) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn wide_vector(&mut self, vector: DVec3) {
        self.0.extend(vector.to_array().map(f64::to_le_bytes).as_flattened());
    }

    pub fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.flags([value.is_some()]);
        if let Some(value) = value {
            write(self, value);
        }
    }

    /// Up to eight vectors. One that is zero takes a flag and no more.
    pub fn sparse<const N: usize>(&mut self, vectors: [Vec3; N]) {
        self.flags(vectors.map(|vector| vector != Vec3::ZERO));
        vectors
            .into_iter()
            .filter(|&vector| vector != Vec3::ZERO)
            .for_each(|vector| self.vector(vector));
    }
}

/// What is left to read, and the version of its format.
pub struct Reader<'a>(&'a [u8], pub(super) u32);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes, super::VERSION)
    }

    pub fn of_version(bytes: &'a [u8], version: u32) -> Self {
        Self(bytes, version)
    }

    pub fn version(&self) -> u32 {
        self.1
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

    pub fn long(&mut self) -> Result<u64> {
        self.take().map(u64::from_le_bytes)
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

    /// Always finite.
    pub fn wide_float(&mut self) -> Result<f64> {
        let value = f64::from_le_bytes(self.take()?);
        require(value.is_finite(), "number").map(|()| value)
    }

    pub fn wide_vector(&mut self) -> Result<DVec3> {
        Ok(DVec3::new(self.wide_float()?, self.wide_float()?, self.wide_float()?))
    }

    /// Always of unit length.
    pub fn rotation(&mut self) -> Result<Quat> {
        let rotation = Quat::from_array(self.floats()?);
        require((rotation.as_dquat().length() - 1.0).abs() < 1e-5, "rotation").map(|()| rotation)
    }

    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        (self.flags()? == [true]).then(|| read(self)).transpose()
    }

    /// Version 1 has them in `f32`.
    pub fn position(&mut self) -> Result<DVec3> {
        if self.version() == 1 { Ok(self.vector()?.as_dvec3()) } else { self.wide_vector() }
    }

    pub fn sparse<const N: usize>(&mut self) -> Result<[Vec3; N]> {
        let mut vectors = [Vec3::ZERO; N];
        for (vector, is_written) in vectors.iter_mut().zip(self.flags::<N>()?) {
            if is_written {
                *vector = self.vector()?;
            }
        }
        Ok(vectors)
    }
}
