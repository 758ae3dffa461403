//! The parts of a batch of one lane, for tests that solve a single patch by hand.

use glam::Vec3;

use super::batch::{Inertia, Row, WidePatch, WideVelocity};
use crate::math::lanes::{Matrices, Vectors};

pub fn wide(x: f32, y: f32, z: f32) -> Vectors<f32> {
    Vectors::new(x, y, z)
}

/// Of a body of 2 kg, with a moment of 0.25 about every axis.
pub fn inertia() -> Inertia<f32> {
    Inertia { inverse_mass: 0.5, inverse: Matrices::diagonal(wide(4.0, 4.0, 4.0)) }
}

pub fn moving(linear: Vec3, angular: Vec3) -> [WideVelocity<f32>; 1] {
    [WideVelocity { linear: Vectors::splat(linear), angular: Vectors::splat(angular) }]
}

/// Level, with tangents along x and z.
pub fn patch(rows: usize) -> WidePatch<f32, 1> {
    WidePatch {
        normal: wide(0.0, 1.0, 0.0),
        tangents: [wide(1.0, 0.0, 0.0), wide(0.0, 0.0, 1.0)],
        friction: 0.25,
        restitution: 0.0,
        surface_speed: 0.0,
        firmness: 1.0,
        drag: [0.0; 2],
        twist: 0.0,
        brake: [0.0; 2],
        brake_arm: 0.0,
        centres: [Vectors::ZERO],
        rows: 0..rows,
    }
}

/// A point at `x` from the body's centre, whose load does not turn it.
pub fn row(x: f32, impulse: f32) -> Row<f32, 1> {
    let mut row = Row { lanes: 1, mass: 2.0, impulse, ..Row::ZERO };
    row.sides[0].arm = wide(x, 0.0, 0.0);
    row
}
