//! Arithmetic that gives the same bits on every machine.

mod aabb;
mod frame;
pub mod lanes;
pub mod rotation;
mod sets;
mod tree;

pub use aabb::{Aabb, MovingBox};
pub use frame::Frame;
pub use sets::{Groups, Sets};
pub use tree::Tree;

use glam::{DVec3, Vec3};

use crate::tolerance::NEGLIGIBLE;

/// The lesser, or `b` on a tie. `f32::min` may return either zero for `0.0` and `-0.0`.
#[inline]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The greater, or `b` on a tie.
#[inline]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// -1 below zero and 1 elsewhere, whatever the sign of a zero.
#[inline]
pub fn sign(value: f64) -> f64 {
    if value < 0.0 { -1.0 } else { 1.0 }
}

/// The direction of `vector`, unless it is so short as to be rounding.
#[inline]
pub fn direction(vector: DVec3) -> Option<DVec3> {
    let squared = vector.length_squared();
    (squared > 1e-20).then(|| vector * (1.0 / squared.sqrt()))
}

/// What is left of `vector` without its part along the unit `axis`.
#[inline]
pub fn across(vector: DVec3, axis: DVec3) -> DVec3 {
    vector - axis * vector.dot(axis)
}

/// `vector`, shortened to `limit` if it is longer. One that has overflowed becomes zero, so that a
/// scene too extreme to solve stays finite.
#[inline]
pub fn capped(vector: Vec3, limit: f32) -> Vec3 {
    let squared = vector.length_squared();
    if squared <= limit * limit {
        vector
    } else if squared.is_finite() {
        vector * (limit / squared.sqrt())
    } else {
        Vec3::ZERO
    }
}

/// `value` as state: finite, no negative zero, and not so small as to be slow.
#[inline]
pub fn flush(value: f32) -> f32 {
    if (NEGLIGIBLE..=f32::MAX).contains(&value.abs()) { value } else { 0.0 }
}

/// The most that rounding to `f32` can move a point near this one.
#[inline]
pub fn rounding(point: DVec3) -> f64 {
    point.abs().max_element() * f64::from(f32::EPSILON)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn ties_and_zeros_do_not_depend_on_the_machine() {
        assert!(min(0.0_f32, -0.0).is_sign_negative() && max(0.0_f32, -0.0).is_sign_negative());
        assert_eq!([-1e-300, -0.0, 0.0].map(sign), [-1.0, 1.0, 1.0]);
    }

    #[test]
    fn a_capped_vector_keeps_its_direction() {
        assert_near(capped(Vec3::new(3.0, 4.0, 0.0), 2.5), [1.5, 2.0, 0.0], 0.0);
    }
}
