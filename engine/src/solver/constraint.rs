//! What the solver is asked for, and where it leaves its answer.
//!
//! A patch has axes of its own: a tangent, a second that is the normal times the first, and the
//! normal. A place in it is given as a *lever*: the torque about the two tangents of a unit impulse
//! along the normal there.

use std::ops::{Add, Mul, Range};

use glam::{Vec2, Vec3};

/// Friction's impulse, or its force, on the first body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Friction {
    /// Along each tangent.
    pub sliding: Vec2,
    /// The couples about the normal and about each tangent.
    pub twisting: f32,
    pub rolling: Vec2,
}

impl Friction {
    pub const ZERO: Self = Self { sliding: Vec2::ZERO, twisting: 0.0, rolling: Vec2::ZERO };

    /// The same in effect, for a sliding part that acts `lever` further on.
    #[inline]
    pub fn moved(self, lever: Vec2) -> Self {
        Self { twisting: self.twisting + self.sliding.dot(lever), ..self }
    }
}

impl Add for Friction {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (sliding, rolling) = (self.sliding + other.sliding, self.rolling + other.rolling);
        Self { sliding, twisting: self.twisting + other.twisting, rolling }
    }
}

impl Mul<f32> for Friction {
    type Output = Self;

    #[inline]
    fn mul(self, by: f32) -> Self {
        Self {
            sliding: self.sliding * by,
            twisting: self.twisting * by,
            rolling: self.rolling * by,
        }
    }
}

/// A patch of contact points that share a normal.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub bodies: [u32; 2],
    /// The way that the first body is pushed.
    pub normal: Vec3,
    pub tangent: Vec3,
    /// From each body's centre of mass to the patch's origin.
    pub arms: [Vec3; 2],
    /// Coulomb's coefficient.
    pub friction: f32,
    /// The most couple that resists rolling, for a unit of load.
    pub rolling_arm: f32,
    /// The most impulse that its rows may give in all.
    pub limit: f32,
    /// The velocity of slip that friction aims for.
    pub slip: Vec2,
    /// At the origin. Like the rows' impulses, it includes the first guess.
    pub impulse: Friction,
    /// The first guess, which the velocities do not have yet: the rows' load with its torque about
    /// each tangent, and friction.
    pub guess: (Vec3, Friction),
    pub rows: Range<usize>,
}

/// One point of a patch.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub lever: Vec2,
    /// The least speed of parting.
    pub target: f32,
    pub impulse: f32,
    /// The least impulse.
    pub floor: f32,
}
