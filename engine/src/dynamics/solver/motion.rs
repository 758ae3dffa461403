//! A body as the solver moves it through the substeps of one tick.

use glam::{Mat3, Quat, Vec3};

use crate::dynamics::Body;
use crate::limits::{MAX_SPEED, MAX_SPIN};
use crate::math::{Frame, capped, max, rotation};
use crate::shape::Form;
use crate::tolerance::STILL_SPEED;

#[derive(Clone, Copy, Debug, Default)]
pub struct Velocity {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Velocity {
    pub fn of(body: &Body) -> Self {
        Self { linear: body.velocity + 0.0, angular: body.spin + 0.0 }
    }
}

/// Motion is counted from the start of the tick, so it is as precise far from the origin as near.
#[derive(Clone, Copy, Debug)]
pub struct Mover {
    pub shift: Vec3,
    pub turn: Mat3,
    /// Zero for a kinematic body.
    pub inverse_mass: f32,
    /// In world axes, as it now stands.
    pub inverse_inertia: Mat3,
    pub start_axes: Mat3,
    axes: Mat3,
    turned: Quat,
    unit_inertia: Vec3,
    damping: [f32; 2],
    drive: [Vec3; 2],
}

impl Mover {
    pub const STILL: Self = Self {
        shift: Vec3::ZERO,
        turn: Mat3::IDENTITY,
        inverse_mass: 0.0,
        inverse_inertia: Mat3::ZERO,
        start_axes: Mat3::IDENTITY,
        axes: Mat3::IDENTITY,
        turned: Quat::IDENTITY,
        unit_inertia: Vec3::ONE,
        damping: [0.0; 2],
        drive: [Vec3::ZERO; 2],
    };

    pub fn new(body: &Body) -> Self {
        let mut axes = rotation::matrix(body.rotation);
        if let Form::Hull(hull) = &body.shape.0 {
            axes *= hull.balance.axes;
        }
        let mut mover = Self { start_axes: axes, axes, ..Self::STILL };
        if body.is_dynamic() {
            mover.inverse_mass = 1.0 / body.mass;
            mover.unit_inertia = body.shape.solvable_inertia();
            mover.drive = body.drive;
            mover.damping = body.damping;
            mover.inverse_inertia = mover.world_inverse_inertia();
        }
        mover
    }

    /// Whether it is harder to turn about some axes than others.
    fn is_lopsided(&self) -> bool {
        self.unit_inertia.x != self.unit_inertia.y || self.unit_inertia.y != self.unit_inertia.z
    }

    fn world_inverse_inertia(&self) -> Mat3 {
        let own = self.inverse_mass / self.unit_inertia;
        if !self.is_lopsided() {
            return Mat3::from_diagonal(own);
        }
        let Mat3 { x_axis, y_axis, z_axis } = self.axes;
        Mat3::from_cols(x_axis * own.x, y_axis * own.y, z_axis * own.z) * self.axes.transpose()
    }

    pub fn accelerate(&self, velocity: &mut Velocity, gravity: Vec3, h: f32) {
        if self.inverse_mass == 0.0 {
            return;
        }
        if self.is_lopsided() {
            velocity.angular += self.precession(velocity.angular, h);
        }
        let pull = gravity + self.drive[0];
        velocity.linear = (velocity.linear + pull * h) / (1.0 + h * self.damping[0]);
        velocity.angular = (velocity.angular + self.drive[1] * h) / (1.0 + h * self.damping[1]);
    }

    /// How a free body's spin changes in a substep: Euler's equations at the midpoint, which keeps
    /// both its energy and the size of its angular momentum.
    fn precession(&self, spin: Vec3, h: f32) -> Vec3 {
        let (own, inertia) = (self.axes.transpose() * spin, self.unit_inertia);
        let rates = Vec3::new(inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y)
            / inertia
            * h;
        let mut change = Vec3::ZERO;
        for _ in 0..3 {
            let middle = own + change * 0.5;
            change =
                rates * Vec3::new(middle.y * middle.z, middle.z * middle.x, middle.x * middle.y);
        }
        // Three rounds fall short at great speed, where what is left must not add energy.
        let energy = |spin: Vec3| (spin * spin).dot(inertia);
        let (before, after) = (energy(own), energy(own + change));
        if after > before * (1.0 + 8.0 * f32::EPSILON) {
            change = (own + change) * (before / after).sqrt() - own;
        }
        self.axes * change
    }

    pub fn advance(&mut self, velocity: &mut Velocity, h: f32) {
        *velocity = Velocity {
            linear: capped(velocity.linear, MAX_SPEED),
            angular: capped(velocity.angular, MAX_SPIN),
        };
        self.shift += velocity.linear * h;
        self.turned = rotation::turned(self.turned, velocity.angular * h);
        self.turn = rotation::matrix(self.turned);
        if self.is_lopsided() {
            self.axes = self.turn * self.start_axes;
            self.inverse_inertia = self.world_inverse_inertia();
        }
    }

    /// All but its position, which it returns the change of.
    pub fn write_back(&self, velocity: &Velocity, body: &mut Body, dt: f32) -> Vec3 {
        let angle = 2.0 * Vec3::new(self.turned.x, self.turned.y, self.turned.z).length();
        let mut shift = self.shift;
        if angle > 0.0 {
            let before = body.rotation;
            body.rotation = rotation::then(before, self.turned);
            if let Form::Hull(hull) = &body.shape.0 {
                // It turned about its centre of mass, which swung its position round.
                let arm = |rotation| Frame::new(Vec3::ZERO, rotation).axes * hull.balance.centre;
                shift += (arm(before) - arm(body.rotation)).as_vec3();
            }
        }
        body.velocity = capped(velocity.linear, MAX_SPEED) + 0.0;
        body.spin = capped(velocity.angular, MAX_SPIN) + 0.0;
        body.drive = [Vec3::ZERO; 2];
        // A body being pushed out of an overlap moves without having any velocity.
        let reach = body.shape.reach();
        let speed = max(
            body.velocity.length() + body.spin.length() * reach,
            (self.shift.length() + angle * reach) / dt,
        );
        body.still_time = if speed < STILL_SPEED { body.still_time + dt } else { 0.0 };
        shift
    }
}
