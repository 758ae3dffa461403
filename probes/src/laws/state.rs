//! One thing at one tick, and where it would go from there if nothing touched it.

use std::rc::Rc;

use glam::{DQuat, DVec3};

use super::part::{Part, Role};
use crate::oracle::{Bounds, Solid, greatest};
use crate::scene::Scene;
use crate::simulation::{Sample, solids_of};

/// Radians. A free turn is followed in steps of about this much.
const TURN_STEP: f64 = 0.05;
const MOST_TURN_STEPS: f64 = 400.0;

#[derive(Clone)]
pub struct State {
    pub sample: Sample,
    pub centre: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
    /// One for each of its pieces.
    pub solids: Rc<[Solid]>,
    pub bounds: Bounds,
    /// More than the trace's rounding to f32 can have moved any point of it, along each axis.
    pub rounding: DVec3,
}

impl State {
    pub fn new(scene: &Scene, thing: usize, part: &Part, sample: Sample) -> Self {
        let (position, rotation) =
            (sample.position.as_dvec3(), sample.rotation.as_dquat().normalize());
        let colliders = part.pieces.iter().filter_map(|it| it.collider.as_ref());
        let solids = solids_of(scene, thing, colliders, &sample);
        let size = position.abs() + 4.0 * (part.reach + part.centre.length());
        Self {
            sample,
            centre: position + rotation * part.centre,
            rotation,
            velocity: sample.velocity.into(),
            spin: sample.spin.into(),
            bounds: solids.iter().map(Solid::bounds).reduce(Bounds::with).expect("it has a piece"),
            solids: solids.into(),
            rounding: size * f64::from(f32::EPSILON) / 2.0,
        }
    }

    /// Of a player or a mover.
    pub fn solid(&self) -> &Solid {
        &self.solids[0]
    }

    /// How far it reaches from the world's origin along `direction`.
    pub fn extent(&self, direction: DVec3) -> f64 {
        greatest(self.solids.iter().map(|it| it.extent(direction)))
    }

    pub fn has_the_pose_of(&self, other: &Sample) -> bool {
        let own = &self.sample;
        (own.position, own.rotation, own.crouched)
            == (other.position, other.rotation, other.crouched)
    }

    pub fn rounding_along(&self, direction: DVec3) -> f64 {
        self.rounding.dot(direction.abs())
    }

    /// No point of it moves faster.
    pub fn surface_speed(&self, part: &Part) -> f64 {
        self.velocity.length() + self.spin.length() * part.reach
    }

    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.velocity + self.spin.cross(point - self.centre)
    }

    /// For one kilogram.
    pub fn kinetic_energy(&self, part: &Part) -> f64 {
        let turning = part.momentum_of(self.rotation, self.spin).dot(self.spin);
        0.5 * (self.velocity.length_squared() + turning)
    }

    pub fn to_local(&self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.centre)
    }

    pub fn to_world(&self, point: DVec3) -> DVec3 {
        self.centre + self.rotation * point
    }

    /// Its rotation and its spin after `time` with no torque, by the midpoint rule on Euler's equations.
    /// To find the spin from the momentum at each step would magnify the error of a needle's tilt.
    pub fn turned_freely(&self, part: &Part, time: f64) -> (DQuat, DVec3) {
        if self.spin == DVec3::ZERO || part.role != Role::Dynamic || part.is_a_ball() {
            return (turn_by(self.spin * time) * self.rotation, self.spin);
        }
        let change = |own: DVec3| {
            part.spin_of(DQuat::IDENTITY, part.momentum_of(DQuat::IDENTITY, own).cross(own))
        };
        let mut own = self.rotation.conjugate() * self.spin;
        let steps = (self.spin.length() * time / TURN_STEP).ceil().clamp(1.0, MOST_TURN_STEPS);
        let (mut rotation, step) = (self.rotation, time / steps);
        for _ in 0..steps as u32 {
            let midway = own + change(own) * step / 2.0;
            (rotation, own) = (rotation * turn_by(midway * step), own + change(midway) * step);
        }
        (rotation, rotation * own)
    }
}

/// The rotation about `turn` by its length.
pub fn turn_by(turn: DVec3) -> DQuat {
    let Some(axis) = turn.try_normalize() else { return DQuat::IDENTITY };
    let (sine, cosine) = libm::sincos(turn.length() / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// In radians.
pub fn angle_between(a: DQuat, b: DQuat) -> f64 {
    let turn = a * b.conjugate();
    2.0 * libm::atan2(turn.xyz().length(), turn.w.abs())
}
