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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_turn_goes_the_short_way_whatever_the_signs_of_its_ends() {
        let mut dice = Dice::default();
        for _ in 0..50 {
            let (from, to) = (dice.rotation(), dice.rotation());
            let between = to.as_dquat() * from.as_dquat().conjugate();
            assert_near(small_turn(from, to), between.xyz() * 2.0 * between.w.signum(), 1e-6);
        }
        assert_eq!(small_turn(Quat::IDENTITY, Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)), Vec3::X * 2.0);
    }

    #[test]
    fn turning_by_an_angle_gives_that_angle_small_or_large() {
        let axis = at(0.6, 0.0, 0.8);
        for angle in [0.01, 0.2, 0.6, 2.5] {
            let found = turned(Quat::IDENTITY, (axis * angle).as_vec3());
            assert_near(found.to_array(), turn(axis, angle).to_array(), 2e-6);
        }
    }
}
