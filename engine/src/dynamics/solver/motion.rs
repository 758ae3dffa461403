//! A body as the solver takes it, and as it gives it back.

use glam::{Mat3, Quat, Vec3};

use super::effort::Effort;
use super::spin::twice_kinetic;
use crate::dynamics::Body;
use crate::limits::MAX_SPEED;
use crate::math::lanes::Quad;
use crate::math::{Frame, capped, max, min, rotation};
use crate::shape::{Form, Symmetry};
use crate::tolerance::STILL_SPEED;

/// Linear and then angular, laid out for lanes to gather.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Velocity(pub [Quad; 2]);

impl Velocity {
    pub fn new(linear: Vec3, angular: Vec3) -> Self {
        Self([linear.extend(0.0).to_array(), angular.extend(0.0).to_array()])
    }

    pub fn of(body: &Body) -> Self {
        Self::new(body.velocity + 0.0, body.spin + 0.0)
    }

    pub fn parts(&self) -> [Vec3; 2] {
        [Vec3::from_slice(&self.0[0]), Vec3::from_slice(&self.0[1])]
    }
}

/// What contacts need of a [`Mover`] as it now stands, laid out for lanes to gather. For each axis:
/// a column of its turn, a part of its shift, a column of its inverse inertia, and its inverse mass.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Stance(pub [[Quad; 2]; 3]);

impl Stance {
    pub const STILL: Self = Self([
        [[1.0, 0.0, 0.0, 0.0], [0.0; 4]],
        [[0.0, 1.0, 0.0, 0.0], [0.0; 4]],
        [[0.0, 0.0, 1.0, 0.0], [0.0; 4]],
    ]);
}

/// Motion is counted from the start of the tick, so it is as precise far from the origin as near.
/// What seating a contact asks of it comes first, so as to lie together.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Mover {
    /// Zero for a kinematic body.
    pub inverse_mass: f32,
    /// A cylinder's axis at the start of the tick. Zero for any other shape.
    pub axle: Vec3,
    pub effort: Effort,
    pub shift: Vec3,
    /// How its surface has turned. A cylinder's stays put as it rolls about its axis.
    pub turn: Mat3,
    /// Its principal axes at the start of the tick, and at the end.
    pub start_axes: Mat3,
    pub axes: Mat3,
    pub turned: Quat,
    /// Radians that it has turned about its own Y, apart from `turned`.
    pub rolled: f32,
    pub symmetry: Symmetry,
    pub unit_inertia: Vec3,
    pub damping: [f32; 2],
    pub drive: [Vec3; 2],
}

impl Mover {
    pub const STILL: Self = Self {
        shift: Vec3::ZERO,
        turn: Mat3::IDENTITY,
        inverse_mass: 0.0,
        start_axes: Mat3::IDENTITY,
        axes: Mat3::IDENTITY,
        turned: Quat::IDENTITY,
        axle: Vec3::ZERO,
        effort: Effort::NONE,
        rolled: 0.0,
        symmetry: Symmetry::None,
        unit_inertia: Vec3::ONE,
        damping: [0.0; 2],
        drive: [Vec3::ZERO; 2],
    };

    pub fn new(body: &Body, effort: Effort) -> Self {
        let mut axes = rotation::matrix(body.rotation);
        if let Form::Hull(hull) = &body.shape.0 {
            axes *= hull.balance.axes;
        }
        let mut mover =
            Self { start_axes: axes, axes, effort, symmetry: body.shape.symmetry(), ..Self::STILL };
        if let Form::Cylinder { .. } = body.shape.0 {
            mover.axle = axes.y_axis;
        }
        if body.is_dynamic() {
            mover.inverse_mass = 1.0 / body.mass;
            mover.unit_inertia = body.shape.solvable_inertia();
            mover.drive = body.drive;
            mover.damping = body.damping;
        }
        mover
    }

    /// Whether it is harder to turn about some axes than others.
    pub fn is_lopsided(&self) -> bool {
        self.unit_inertia.x != self.unit_inertia.y || self.unit_inertia.y != self.unit_inertia.z
    }

    pub fn is_cylinder(&self) -> bool {
        self.axle != Vec3::ZERO
    }

    /// Within the limits of speed and spin, when its own Y lies along `axis`.
    pub fn capped(&self, axis: Vec3, velocity: &Velocity) -> [Vec3; 2] {
        let [linear, angular] = velocity.parts();
        [capped(linear, MAX_SPEED), self.symmetry.capped_spin(axis, angular)]
    }

    /// Roughly the square of the angle through which its surface has turned.
    pub fn tumble(&self) -> f32 {
        let Mat3 { x_axis, y_axis, z_axis } = self.turn;
        if self.symmetry == Symmetry::Ball { 0.0 } else { 3.0 - x_axis.x - y_axis.y - z_axis.z }
    }

    /// For a body that touches only what stands still, and so can gain no energy. Rolling on a rim
    /// would, by an error of the order of the square of each substep's turn: no more is taken back.
    pub fn shed_gained_energy(&self, velocity: &mut Velocity, body: &Body, gravity: Vec3, dt: f32) {
        if body.drive != [Vec3::ZERO; 2] || self.symmetry == Symmetry::Ball {
            return;
        }
        let [linear, angular] = velocity.parts();
        let before = twice_kinetic(&self.start_axes, self.unit_inertia, body.velocity, body.spin);
        let after = twice_kinetic(&self.axes, self.unit_inertia, linear, angular);
        let allowed = before + 2.0 * gravity.dot(self.shift);
        let most = min((angular * dt).length_squared(), 0.5);
        if after > allowed && most > 0.0 {
            let scale = max(allowed / after, 1.0 - most).sqrt();
            *velocity = Velocity::new(linear * scale, angular * scale);
        }
    }

    /// Returns the most that any point of it has moved.
    pub fn write_back(&self, velocity: &Velocity, body: &mut Body, dt: f32) -> f32 {
        let turned = rotation::turned(self.turned, self.axes.y_axis * self.rolled);
        let angle = 2.0 * Vec3::new(turned.x, turned.y, turned.z).length();
        let mut shift = self.shift;
        if angle > 0.0 {
            let before = body.rotation;
            body.rotation = rotation::then(before, turned);
            if let Form::Hull(hull) = &body.shape.0 {
                // It turned about its centre of mass, which swung its position round.
                let arm = |rotation| Frame::new(Vec3::ZERO, rotation).axes * hull.balance.centre;
                shift += (arm(before) - arm(body.rotation)).as_vec3();
            }
        }
        let [linear, angular] = self.capped(self.axes.y_axis, velocity);
        (body.velocity, body.spin) = (linear + 0.0, angular + 0.0);
        body.drive = [Vec3::ZERO; 2];
        // A body being pushed out of an overlap moves without having any velocity.
        let reach = body.reach;
        let moved = self.shift.length() + angle * reach;
        let speed = max(body.velocity.length() + body.spin.length() * reach, moved / dt);
        body.still_time = if speed < STILL_SPEED { body.still_time + dt } else { 0.0 };
        body.position += shift;
        moved
    }
}

/// Takes the energy that being lifted by `lift` has given a tumbling body out of its motion.
pub fn pay_for_lift(body: &mut Body, lift: Vec3, gravity: Vec3, dt: f32) {
    let mut velocity = Velocity::of(body);
    let mover = Mover { shift: lift, ..Mover::new(body, Effort::NONE) };
    mover.shed_gained_energy(&mut velocity, body, gravity, dt);
    [body.velocity, body.spin] = velocity.parts();
}

#[cfg(test)]
mod tests;
