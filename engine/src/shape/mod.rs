//! What a body is shaped like.

mod balance;
mod hull;
mod material;
mod saved;
mod wrap;

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{DMat3, DVec3, Mat3, Vec3};

pub(crate) use balance::diagonalised;
pub(crate) use hull::{Hull, HullFace};
pub use material::{Combine, Material};
pub(crate) use saved::{ShapeReader, ShapeWriter};

use crate::error::{Error, in_range};
use crate::limits::{MAX_HALF_SIZE, MAX_ROLL, MAX_SPIN, MIN_HALF_SIZE};
use crate::math::{capped, min};
use crate::tolerance::THINNEST;

/// A solid shape. All but a hull are centred on their body's position, and capsules and cylinders
/// lie along local +Y. Clones of a hull share it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(crate) Form);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    /// A capsule; a sphere when its core has no length.
    Round {
        radius: f32,
        half_length: f32,
    },
    Cuboid {
        half: Vec3,
    },
    Cylinder {
        radius: f32,
        half_length: f32,
    },
    Hull(Arc<Hull>),
}

/// Which turns leave a shape's surface where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Symmetry {
    None,
    /// An axis through the centre of mass, in the body's own axes.
    About(Vec3),
    Ball,
}

impl Symmetry {
    /// `spin` held to the limits, for a body with these `axes`.
    pub fn capped_spin(self, axes: &DMat3, spin: Vec3) -> Vec3 {
        match self {
            _ if spin.length_squared() <= MAX_SPIN * MAX_SPIN => spin,
            Self::None => capped(spin, MAX_SPIN),
            Self::Ball => capped(spin, MAX_ROLL),
            Self::About(own) => {
                let axis = (*axes * own.as_dvec3()).as_vec3();
                let roll = axis * axis.dot(spin);
                let held = [capped(roll, MAX_ROLL), capped(spin - roll, MAX_SPIN)];
                if held == [roll, spin - roll] { spin } else { held[0] + held[1] }
            }
        }
    }
}

pub(crate) fn half_size(name: &'static str, value: f32) -> Result<f32, Error> {
    in_range(name, value, MIN_HALF_SIZE, MAX_HALF_SIZE)
}

impl Shape {
    /// A ball.
    pub fn sphere(radius: f32) -> Result<Self, Error> {
        Ok(Self(Form::Round { radius: half_size("radius", radius)?, half_length: 0.0 }))
    }

    /// All that is within `radius` of a core that runs `half_length` each way from the centre.
    pub fn capsule(radius: f32, half_length: f32) -> Result<Self, Error> {
        let radius = half_size("radius", radius)?;
        Ok(Self(Form::Round { radius, half_length: half_size("half length", half_length)? }))
    }

    /// A box, by its full extents.
    pub fn cuboid(size: Vec3) -> Result<Self, Error> {
        for extent in size.to_array() {
            in_range("box size", extent, 2.0 * MIN_HALF_SIZE, 2.0 * MAX_HALF_SIZE)?;
        }
        Ok(Self(Form::Cuboid { half: size * 0.5 }))
    }

    /// An exact cylinder with sharp rims.
    pub fn cylinder(radius: f32, half_length: f32) -> Result<Self, Error> {
        let radius = half_size("radius", radius)?;
        Ok(Self(Form::Cylinder { radius, half_length: half_size("half length", half_length)? }))
    }

    /// The smallest convex solid that holds `points`, which are given from the body's position.
    ///
    /// Points may be in any order, repeated, coplanar or inside. It refuses a hull that is flat.
    pub fn hull(points: &[Vec3]) -> Result<Self, Error> {
        Ok(Self(Form::Hull(Arc::new(Hull::new(points)?))))
    }

    /// From its body's position, in its own axes. Only a hull's is not zero.
    pub fn centre_of_mass(&self) -> Vec3 {
        match &self.0 {
            Form::Hull(hull) => hull.balance.centre.as_vec3(),
            _ => Vec3::ZERO,
        }
    }

    /// Its principal axes of inertia, as columns. Only a hull's are not its own axes.
    pub fn principal_axes(&self) -> Mat3 {
        match &self.0 {
            Form::Hull(hull) => hull.balance.axes,
            _ => Mat3::IDENTITY,
        }
    }

    /// In cubic metres.
    pub fn volume(&self) -> f32 {
        match self.0 {
            Form::Round { radius, half_length } => {
                PI * radius * radius * (2.0 * half_length + radius * (4.0 / 3.0))
            }
            Form::Cuboid { half } => 8.0 * half.x * half.y * half.z,
            Form::Cylinder { radius, half_length } => 2.0 * PI * radius * radius * half_length,
            Form::Hull(ref hull) => hull.balance.volume as f32,
        }
    }

    /// Moments of inertia about its principal axes, for one kilogram spread evenly through it.
    pub fn unit_inertia(&self) -> Vec3 {
        match self.0 {
            Form::Round { radius, half_length } => {
                let tube = cylinder_inertia(radius, half_length);
                let ball = 0.4 * radius * radius;
                // Each half ball's centre of mass lies 3r/8 past its end of the core.
                let ends = ball + half_length * (half_length + 0.75 * radius);
                let tube_share = half_length / (half_length + radius * (2.0 / 3.0));
                tube * tube_share + Vec3::new(ends, ball, ends) * (1.0 - tube_share)
            }
            Form::Cuboid { half } => {
                let squared = half * half;
                Vec3::new(squared.y + squared.z, squared.z + squared.x, squared.x + squared.y) / 3.0
            }
            Form::Cylinder { radius, half_length } => cylinder_inertia(radius, half_length),
            Form::Hull(ref hull) => hull.balance.unit_inertia,
        }
    }

    pub(crate) fn symmetry(&self) -> Symmetry {
        match self.0 {
            Form::Round { half_length: 0.0, .. } => Symmetry::Ball,
            Form::Round { .. } | Form::Cylinder { .. } => Symmetry::About(Vec3::Y),
            Form::Cuboid { .. } | Form::Hull(_) => Symmetry::None,
        }
    }

    /// With no moment too small for `f32` to keep beside the others.
    pub(crate) fn solvable_inertia(&self) -> Vec3 {
        let inertia = self.unit_inertia();
        inertia.max(Vec3::splat(inertia.max_element() * THINNEST))
    }

    /// The radius of the largest ball about its centre of mass that fits inside it.
    pub(crate) fn inner_radius(&self) -> f32 {
        match self.0 {
            Form::Round { radius, .. } => radius,
            Form::Cuboid { half } => half.min_element(),
            Form::Cylinder { radius, half_length } => min(radius, half_length),
            Form::Hull(ref hull) => hull.inner_radius as f32,
        }
    }

    /// From its body's position to its centre of mass, in its own axes.
    pub(crate) fn centre(&self) -> DVec3 {
        match &self.0 {
            Form::Hull(hull) => hull.balance.centre,
            _ => DVec3::ZERO,
        }
    }

    /// How far its farthest point is from its centre of mass.
    pub(crate) fn reach(&self) -> f32 {
        match self.0 {
            Form::Round { radius, half_length } => radius + half_length,
            Form::Cuboid { half } => half.length(),
            Form::Hull(ref hull) => hull.reach as f32,
            Form::Cylinder { radius, half_length } => {
                (radius * radius + half_length * half_length).sqrt()
            }
        }
    }
}

fn cylinder_inertia(radius: f32, half_length: f32) -> Vec3 {
    let tumbling = radius * radius / 4.0 + half_length * half_length / 3.0;
    Vec3::new(tumbling, radius * radius / 2.0, tumbling)
}

#[cfg(test)]
mod tests;
