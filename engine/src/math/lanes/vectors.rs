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
    pub fn times(&self, vector: Vectors<L>) -> Vectors<L> {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }

    /// Its transpose, times `vector`.
    #[inline(always)]
    pub fn dots(&self, vector: Vectors<L>) -> Vectors<L> {
        Vectors::new(self.0[0].dot(vector), self.0[1].dot(vector), self.0[2].dot(vector))
    }
}

/// A symmetric matrix in each lane.
#[derive(Clone, Copy)]
pub struct Symmetric<L> {
    pub xx: L,
    pub yy: L,
    pub zz: L,
    pub xy: L,
    pub xz: L,
    pub yz: L,
}

impl<L: Lanes> Symmetric<L> {
    pub const ZERO: Self =
        Self { xx: L::ZERO, yy: L::ZERO, zz: L::ZERO, xy: L::ZERO, xz: L::ZERO, yz: L::ZERO };

    #[inline(always)]
    pub fn columns(&self) -> Matrices<L> {
        let Self { xx, yy, zz, xy, xz, yz } = *self;
        Matrices([Vectors::new(xx, xy, xz), Vectors::new(xy, yy, yz), Vectors::new(xz, yz, zz)])
    }

    #[inline(always)]
    pub fn times(&self, vector: Vectors<L>) -> Vectors<L> {
        self.columns().times(vector)
    }

    /// Times each column of `other`.
    #[inline(always)]
    pub fn times_each(&self, Matrices([a, b, c]): &Matrices<L>) -> Matrices<L> {
        Matrices([self.times(*a), self.times(*b), self.times(*c)])
    }

    /// Adds the transpose of `left` times `right`, which must be symmetric.
    #[inline(always)]
    pub fn add_product(&mut self, Matrices(left): &Matrices<L>, Matrices(right): &Matrices<L>) {
        self.xx += left[0].dot(right[0]);
        self.yy += left[1].dot(right[1]);
        self.zz += left[2].dot(right[2]);
        self.xy += left[0].dot(right[1]);
        self.xz += left[0].dot(right[2]);
        self.yz += left[1].dot(right[2]);
    }
}
