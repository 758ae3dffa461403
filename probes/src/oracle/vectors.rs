//! Vector operations that stay accurate when their inputs are nearly parallel.

use glam::DVec3;

/// Below this squared length, underflow would spoil a normalised vector.
const LEAST_SQUARED_LENGTH: f64 = 1e-280;

pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

pub(super) fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// `vector` at length 1, unless it has no direction.
#[inline]
pub(super) fn unit(vector: DVec3) -> Option<DVec3> {
    let squared = vector.length_squared();
    (squared > LEAST_SQUARED_LENGTH).then(|| vector * (1.0 / squared.sqrt()))
}

/// The part of `vector` square to `line`, scaled by the line's squared length.
///
/// Subtracting the parallel part would leave its rounding error behind, pointing along the line.
#[inline]
pub(super) fn square_to(line: DVec3, vector: DVec3) -> DVec3 {
    line.cross(vector.cross(line))
}

/// A multiple of `a × b` that is square to both, however small the angle between them.
#[inline]
pub(super) fn common_normal(a: DVec3, b: DVec3) -> DVec3 {
    square_to(a, a.cross(b))
}

/// The unit vector square to `line` that is nearest to `vector`; any, if the two are parallel.
pub(super) fn radial(line: DVec3, vector: DVec3) -> DVec3 {
    unit(square_to(line, vector))
        .or_else(|| unit(line).map(|line| line.any_orthonormal_vector()))
        .unwrap_or(DVec3::Y)
}
