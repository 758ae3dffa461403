//! The few quaternion operations, in scalar form: glam's own differ between platforms.

use glam::{Mat3, Quat, Vec3};

pub fn length(rotation: Quat) -> f64 {
    let [x, y, z, w] = rotation.to_array().map(f64::from);
    (x * x + y * y + z * z + w * w).sqrt()
}

/// `first`, and then `second`, at unit length.
#[inline]
pub fn then(first: Quat, second: Quat) -> Quat {
    let [ax, ay, az, aw] = second.to_array();
    let [bx, by, bz, bw] = first.to_array();
    let x = aw * bx + ax * bw + ay * bz - az * by;
    let y = aw * by - ax * bz + ay * bw + az * bx;
    let z = aw * bz + ax * by - ay * bx + az * bw;
    let w = aw * bw - ax * bx - ay * by - az * bz;
    let scale = 1.0 / (x * x + y * y + z * z + w * w).sqrt();
    Quat::from_xyzw(x * scale, y * scale, z * scale, w * scale)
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
    if angle.length_squared() > 0.25 {
        let (sine, cosine) = libm::sincosf(0.5 * angle.length());
        return then(
            rotation,
            Quat::from_array((angle * (sine / angle.length())).extend(cosine).to_array()),
        );
    }
    // Two terms of tan(θ/2): with one, fast spin would lose 5% of its angle.
    let half = angle * (0.5 + angle.length_squared() * (1.0 / 24.0));
    then(rotation, Quat::from_xyzw(half.x, half.y, half.z, 1.0))
}

/// The least rotation that takes the unit `from` to the unit `to`, unless they are near opposite.
#[inline]
pub fn between(from: Vec3, to: Vec3) -> Option<Quat> {
    let (axis, w) = (from.cross(to), 1.0 + from.dot(to));
    let scale = 1.0 / (axis.length_squared() + w * w).sqrt();
    (w > 0.01).then(|| Quat::from_xyzw(axis.x * scale, axis.y * scale, axis.z * scale, w * scale))
}

#[inline]
pub fn matrix(unit: Quat) -> Mat3 {
    let [x, y, z, w] = unit.to_array();
    Mat3::from_cols(
        Vec3::new(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
        Vec3::new(2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)),
        Vec3::new(2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)),
    )
}
