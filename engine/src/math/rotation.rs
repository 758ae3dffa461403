//! The few quaternion operations, in scalar form: glam's own differ between platforms.

use glam::{Mat3, Quat, Vec3};

use super::lanes::{Rotations, Vectors};

pub fn length(rotation: Quat) -> f64 {
    let [x, y, z, w] = rotation.to_array().map(f64::from);
    (x * x + y * y + z * z + w * w).sqrt()
}

/// `first`, and then `second`, at unit length.
#[inline]
pub fn then(first: Quat, second: Quat) -> Quat {
    Rotations::<f32>::splat(first).then(Rotations::splat(second)).get(0)
}

/// Twice the sine of half the angle from one rotation to another, along its axis: for a small
/// angle, the angle itself.
#[inline]
pub fn small_turn(from: Quat, to: Quat) -> Vec3 {
    let (a, b) = (Vec3::new(to.x, to.y, to.z), Vec3::new(from.x, from.y, from.z));
    let is_opposite = to.w * from.w + a.dot(b) < 0.0;
    (a * from.w - b * to.w - a.cross(b)) * if is_opposite { -2.0 } else { 2.0 }
}

/// `rotation` turned further by an angle, given as a vector along its axis.
#[inline]
pub fn turned(rotation: Quat, angle: Vec3) -> Quat {
    Rotations::<f32>::splat(rotation).turned(Vectors::splat(angle)).get(0)
}

#[inline]
pub fn matrix(unit: Quat) -> Mat3 {
    let columns = Rotations::<f32>::splat(unit).matrices().0;
    let [x, y, z] = columns.map(|Vectors { x, y, z }| Vec3::new(x, y, z));
    Mat3::from_cols(x, y, z)
}
