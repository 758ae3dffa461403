//! What an event can change of a body, besides its place, its motion and its parts.

use serde::Serialize;

use super::{Body, BodyKind, Material};

/// Each field that is set takes the place of the body's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Retuning {
    pub kind: Option<BodyKind>,
    /// Its inertia is scaled along with it.
    pub mass: Option<f32>,
    /// Of all its parts.
    pub material: Option<Material>,
    /// Linear and angular.
    pub damping: [Option<f32>; 2],
    pub gravity_scale: Option<f32>,
    pub buoyancy: Option<f32>,
}

/// What a body has of those at some tick. Its parts keep their masses and their materials.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub kind: BodyKind,
    pub damping: [f32; 2],
    pub gravity_scale: f32,
    pub buoyancy: f32,
    /// Of the inertia that it states.
    pub inertia_scale: f64,
}

impl Tuning {
    pub fn of(body: &Body) -> Self {
        let Body { kind, gravity_scale, buoyancy, .. } = *body;
        Self {
            kind,
            damping: [body.linear_damping, body.angular_damping],
            gravity_scale,
            buoyancy,
            inertia_scale: 1.0,
        }
    }

    pub fn apply(&mut self, new: &Retuning) {
        self.kind = new.kind.unwrap_or(self.kind);
        self.damping = [0, 1].map(|it| new.damping[it].unwrap_or(self.damping[it]));
        self.gravity_scale = new.gravity_scale.unwrap_or(self.gravity_scale);
        self.buoyancy = new.buoyancy.unwrap_or(self.buoyancy);
    }
}
