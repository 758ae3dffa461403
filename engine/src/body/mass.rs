//! How a body's mass is shared among its colliders, and the mass properties that come of that.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use super::Collider;
use super::collider::WATER;
use crate::error::{self, Error, in_range, no_longer_than};
use crate::limits::{MAX_DENSITY, MAX_HALF_SIZE, MAX_INERTIA, MIN_INERTIA};
use crate::math::min;
use crate::shape::{Form, Shape, diagonalised};
use crate::tolerance::THINNEST;

/// What a game has set, in place of what the colliders would give.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides {
    pub centre: Option<Vec3>,
    pub inertia: Option<Vec3>,
    pub inertia_axes: Quat,
}

impl Overrides {
    pub fn checked(self) -> Result<Self, Error> {
        if let Some(centre) = self.centre {
            no_longer_than("centre of mass", centre, MAX_HALF_SIZE)?;
        }
        for moment in self.inertia.iter().flat_map(Vec3::to_array) {
            in_range("inertia", moment, MIN_INERTIA, MAX_INERTIA)?;
        }
        Ok(Self { inertia_axes: error::unit_rotation(self.inertia_axes)?, ..self })
    }
}

/// In the body's frame.
#[derive(Clone, Copy, Debug)]
pub struct MassProperties {
    pub centre: DVec3,
    /// Its principal axes, if those are not its own, and a kilogram's moment about each.
    pub principal: Option<DQuat>,
    pub moments: DVec3,
}

impl MassProperties {
    #[inline]
    pub fn of_shape(shape: &Shape) -> Self {
        let principal =
            if let Form::Hull(hull) = &shape.0 { Some(hull.balance.rotation) } else { None };
        Self { centre: shape.centre(), principal, moments: shape.solvable_inertia().as_dvec3() }
    }

    /// A centre that is set moves the inertia along with it.
    pub fn of(colliders: &[Collider], overrides: &Overrides) -> Self {
        let mass = total(colliders);
        let share = |collider: &Collider| f64::from(collider.mass) / mass;
        let centre: DVec3 = colliders.iter().map(|it| it.frame().origin * share(it)).sum();
        let about_the_centre = |collider: &Collider| {
            let (frame, shape) = (collider.frame(), &collider.shape);
            let (axes, arm) =
                (frame.axes * shape.principal_axes().as_dmat3(), frame.origin - centre);
            let own =
                axes * DMat3::from_diagonal(shape.unit_inertia().as_dvec3()) * axes.transpose();
            let [x, y, z] = DVec3::AXES.map(|axis| arm.cross(axis.cross(arm)));
            (own + DMat3::from_cols(x, y, z)) * share(collider)
        };
        let (principal, moments) = match overrides.inertia {
            Some(moments) => (overrides.inertia_axes.as_dquat(), moments.as_dvec3() / mass),
            None => {
                let (axes, moments) = diagonalised(colliders.iter().map(about_the_centre).sum());
                (DQuat::from_mat3(&axes), moments)
            }
        };
        Self {
            centre: overrides.centre.map_or(centre, |it| it.as_dvec3()),
            principal: Some(principal.normalize()),
            moments: moments.max(DVec3::splat(moments.max_element() * f64::from(THINNEST))),
        }
    }
}

pub fn total(colliders: &[Collider]) -> f64 {
    colliders.iter().map(|it| f64::from(it.mass)).sum()
}

/// Gives a mass to each collider that has none: its share, by volume, of what the others leave of the
/// `stated` mass. If there is no such collider, all are scaled to it.
pub fn share(colliders: &mut [Collider], stated: Option<f32>) -> Result<(), Error> {
    let (known, is_ghost) = (total(colliders), colliders.iter().all(|it| it.is_sensor));
    let is_due = |it: &Collider| it.mass == 0.0 && (!it.is_sensor || (is_ghost && known == 0.0));
    let volume = |it: &Collider| f64::from(it.shape.volume());
    let room: f64 = colliders.iter().filter(|it| is_due(it)).map(volume).sum();
    let (scale, density) = match stated.map(f64::from) {
        None => (1.0, WATER.into()),
        Some(mass) if room == 0.0 => (mass / known, 0.0),
        Some(mass) if mass > known => (1.0, (mass - known) / room),
        Some(mass) => {
            return Err(Error::PartsOutweighBody { parts: known as f32, body: mass as f32 });
        }
    };
    for collider in colliders {
        let added = if is_due(collider) { density * volume(collider) } else { 0.0 };
        collider.mass = (f64::from(collider.mass) * scale + added) as f32;
    }
    Ok(())
}

/// In kilograms a cubic metre, of the colliders that weigh anything.
pub fn mean_density(colliders: &[Collider]) -> f64 {
    let weighty = colliders.iter().filter(|it| it.mass > 0.0);
    let volume: f64 = weighty.map(|it| f64::from(it.shape.volume())).sum();
    min(total(colliders) / volume, MAX_DENSITY.into())
}
