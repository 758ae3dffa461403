//! Vectors and matrices, one to a lane.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use glam::{Mat3, Vec3};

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
    pub fn splat(vector: Vec3) -> Self {
        Self::new(L::splat(vector.x), L::splat(vector.y), L::splat(vector.z))
    }

    /// Zeros come out positive: the padding of a batch can change their sign, and nothing else.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.get(lane), self.y.get(lane), self.z.get(lane)) + 0.0
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec3) {
        self.x.set(lane, value.x);
        self.y.set(lane, value.y);
        self.z.set(lane, value.z);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// Part by part.
    #[inline(always)]
    pub fn each_times(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn length(self) -> L {
        self.dot(self).root()
    }

    #[inline(always)]
    pub fn choose(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self {
            x: L::choose(mask, yes.x, no.x),
            y: L::choose(mask, yes.y, no.y),
            z: L::choose(mask, yes.z, no.z),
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
    pub fn diagonal(Vectors { x, y, z }: Vectors<L>) -> Self {
        let o = L::ZERO;
        Self([Vectors::new(x, o, o), Vectors::new(o, y, o), Vectors::new(o, o, z)])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Mat3 {
        Mat3::from_cols(self.0[0].get(lane), self.0[1].get(lane), self.0[2].get(lane))
    }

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

    #[inline(always)]
    pub fn choose(mask: L::Mask, yes: &Self, no: &Self) -> Self {
        Self([
            Vectors::choose(mask, yes.0[0], no.0[0]),
            Vectors::choose(mask, yes.0[1], no.0[1]),
            Vectors::choose(mask, yes.0[2], no.0[2]),
        ])
    }
}
