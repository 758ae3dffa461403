//! Vectors and matrices, one to a lane.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use glam::Vec3;

use super::Lanes;

/// A vector in each lane.
#[derive(Clone, Copy)]
pub struct Vectors<L> {
    pub x: L,
    pub y: L,
    pub z: L,
}

impl<L: Lanes> Vectors<L> {
    pub const ZERO: Self = Self { x: L::ZERO, y: L::ZERO, z: L::ZERO };

    #[inline(always)]
    pub fn new(x: L, y: L, z: L) -> Self {
        Self { x, y, z }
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
}

/// A vector and a number from each lane.
#[inline(always)]
pub fn gather_vectors<L: Lanes>(of: impl Fn(usize) -> (Vec3, f32)) -> (Vectors<L>, L) {
    let [x, y, z, w] = L::gather(
        #[inline(always)]
        |lane| {
            let (vector, number) = of(lane);
            [vector.x, vector.y, vector.z, number]
        },
    );
    (Vectors::new(x, y, z), w)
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

impl<L: Lanes> Div<L> for Vectors<L> {
    type Output = Self;
    #[inline(always)]
    fn div(self, by: L) -> Self {
        Self { x: self.x / by, y: self.y / by, z: self.z / by }
    }
}

/// A matrix in each lane, by columns.
#[derive(Clone, Copy)]
pub struct Matrices<L>(pub [Vectors<L>; 3]);

impl<L: Lanes> Matrices<L> {
    pub const ZERO: Self = Self([Vectors::ZERO; 3]);

    #[inline(always)]
    pub fn transposed(&self) -> Self {
        let [a, b, c] = self.0;
        Self([
            Vectors::new(a.x, b.x, c.x),
            Vectors::new(a.y, b.y, c.y),
            Vectors::new(a.z, b.z, c.z),
        ])
    }

    #[inline(always)]
    pub fn times(&self, vector: Vectors<L>) -> Vectors<L> {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }

    /// Times each column of `other`.
    #[inline(always)]
    pub fn times_each(&self, other: &Self) -> Self {
        Self([self.times(other.0[0]), self.times(other.0[1]), self.times(other.0[2])])
    }
}
