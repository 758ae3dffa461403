//! Quaternions in double precision, which glam does in scalar form on every platform.

use glam::{DQuat, DVec3, Quat};

pub fn length(rotation: Quat) -> f64 {
    rotation.as_dquat().length()
}

/// The rotation about `angle` by its length.
#[inline]
pub fn by(angle: DVec3) -> DQuat {
    let squared = 0.25 * angle.length_squared();
    let (scale, cosine) = if squared < 0.01 {
        // Four terms of each series are right to 3e-13.
        let series = |[a, b, c]: [f64; 3]| 1.0 - squared * (a - squared * (b - squared * c));
        (
            0.5 * series([1.0 / 6.0, 1.0 / 120.0, 1.0 / 5040.0]),
            series([0.5, 1.0 / 24.0, 1.0 / 720.0]),
        )
    } else {
        let (sine, cosine) = libm::sincos(squared.sqrt());
        (0.5 * sine / squared.sqrt(), cosine)
    };
    DQuat::from_vec4((angle * scale).extend(cosine))
}

/// Twice the sine of half the angle from one rotation to another, along its axis: for a small
/// angle, the angle itself.
#[inline]
pub fn small_turn(from: DQuat, to: DQuat) -> DVec3 {
    let turn = to * from.conjugate();
    turn.xyz() * if turn.w < 0.0 { -2.0 } else { 2.0 }
}

/// The same for any angle: the shorter turn, as [`by`] takes it.
pub fn between(from: DQuat, to: DQuat) -> DVec3 {
    let (chord, cosine) = (small_turn(from, to), from.dot(to).abs());
    let sine = 0.5 * chord.length();
    if sine == 0.0 { chord } else { chord * (libm::atan2(sine, cosine) / sine) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_turn_goes_the_short_way_whatever_the_signs_of_its_ends() {
        let (from, turn) = (by(at(1.0, 2.0, 0.5)), at(1e-3, 0.0, -2e-3));
        for to in [by(turn) * from, -(by(turn) * from)] {
            assert_near(small_turn(from, to), turn, 1e-9);
        }
    }

    #[test]
    fn turning_by_an_angle_gives_that_angle_small_or_large() {
        for angle in [0.01, 0.199, 0.201, 2.5] {
            let (sine, cosine) = libm::sincos(0.5 * angle);
            assert_near(
                by(at(0.6, 0.0, 0.8) * angle).to_array(),
                [0.6 * sine, 0.0, 0.8 * sine, cosine],
                1e-12,
            );
        }
    }
}
