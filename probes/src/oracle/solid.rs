//! A convex shape at a pose.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use super::bounds::Bounds;
use super::convex::{Convex, Cuboid, Cylinder, Triangle};
use super::polytope::Polytope;
use super::separation::gap;
use crate::scene::{Body, Fitted, HullPoints, Outfit, Shape};

/// A convex shape at a pose. Every constructor normalises its rotation.
#[derive(Clone, Debug)]
pub struct Solid {
    pub(super) core: Convex,
    /// The solid is everything within this distance of its core. NaN marks a malformed solid.
    pub(super) radius: f64,
}

impl Solid {
    /// A scene's shape at a pose that the engine reported. A compound is no one solid, and so is malformed.
    pub fn of_shape(shape: &Shape, position: Vec3, rotation: Quat) -> Self {
        Self::posed(shape, position.as_dvec3(), rotation.as_dquat())
    }

    /// One collider of a body that has this pose.
    pub fn of_collider(collider: &Fitted, origin: DVec3, rotation: DQuat) -> Self {
        let (centre, rotation) = collider.pose(origin, rotation);
        Self::posed(collider.shape, centre, rotation)
    }

    /// Each collider of a body, as it starts.
    pub fn all_of(body: &Body) -> Vec<Self> {
        let solid = |it| Self::of_collider(it, body.position.into(), body.rotation.as_dquat());
        Outfit::of(body).colliders.iter().map(solid).collect()
    }

    fn posed(shape: &Shape, centre: DVec3, rotation: DQuat) -> Self {
        match *shape {
            Shape::Sphere { radius } => {
                Self::sphere(centre, radius.into()).checked(rotation.normalize().is_finite())
            }
            Shape::Capsule { radius, half_length } => {
                Self::capsule(centre, rotation, radius.into(), half_length.into())
            }
            Shape::Compound(_) => Self::sphere(centre, f64::NAN),
            Shape::Hull(ref points) => Self::hull(points, centre, rotation),
            Shape::Box { size } => Self::cuboid(centre, rotation, size.as_dvec3() / 2.0),
            Shape::Cylinder { radius, half_length } => {
                Self::cylinder(centre, rotation, radius.into(), half_length.into())
            }
        }
    }

    /// A ball.
    pub fn sphere(centre: DVec3, radius: f64) -> Self {
        let core = Convex::Point(centre);
        Self { core, radius }.checked(centre.is_finite() && is_size(radius))
    }

    /// A capsule along local Y. `half_length` is half its core, without the round ends.
    pub fn capsule(centre: DVec3, rotation: DQuat, radius: f64, half_length: f64) -> Self {
        let arm = axes(rotation).y_axis * half_length;
        Self::capsule_between(centre - arm, centre + arm, radius).checked(is_size(half_length))
    }

    /// A capsule whose core runs from `a` to `b`.
    pub fn capsule_between(a: DVec3, b: DVec3, radius: f64) -> Self {
        let core = Convex::Segment([a, b]);
        Self { core, radius }.checked(a.is_finite() && b.is_finite() && is_size(radius))
    }

    /// A player's capsule: `feet` is its lowest point and `height` includes the round ends.
    pub fn upright_capsule(feet: DVec3, radius: f64, height: f64) -> Self {
        let (low, high) = (radius, height - radius);
        Self::capsule_between(feet + DVec3::Y * low, feet + DVec3::Y * high, radius)
            .checked(low <= high)
    }

    /// A box, by its half extents.
    pub fn cuboid(centre: DVec3, rotation: DQuat, half: DVec3) -> Self {
        let axes = axes(rotation);
        let sound =
            centre.is_finite() && axes.is_finite() && half.to_array().into_iter().all(is_size);
        Self::sharp(Convex::Cuboid(Cuboid { centre, axes, half })).checked(sound)
    }

    /// An exact cylinder along local Y.
    pub fn cylinder(centre: DVec3, rotation: DQuat, radius: f64, half_length: f64) -> Self {
        let axis = axes(rotation).y_axis;
        let sound =
            centre.is_finite() && axis.is_finite() && is_size(radius) && is_size(half_length);
        Self::sharp(Convex::Cylinder(Cylinder { centre, axis, radius, half_length })).checked(sound)
    }

    /// The hull of points that are measured from `origin`. A flat one is malformed.
    pub fn hull(points: &HullPoints, origin: DVec3, rotation: DQuat) -> Self {
        let Some(surface) = points.wrapped() else {
            return Self::sphere(origin, f64::NAN);
        };
        let axes = axes(rotation);
        Self::sharp(Convex::Hull(Polytope { surface: surface.clone(), origin, axes }))
            .checked(origin.is_finite() && axes.is_finite())
    }

    /// A triangle of no thickness, met from either side.
    pub fn triangle(corners: [DVec3; 3]) -> Self {
        Self::sharp(Convex::Triangle(Triangle::new(corners)))
            .checked(corners.iter().all(|corner| corner.is_finite()))
    }

    /// The same solid, translated.
    #[must_use]
    pub fn moved(&self, by: DVec3) -> Self {
        Self { core: self.core.clone().moved(by), radius: self.radius }.checked(by.is_finite())
    }

    /// A point of the solid that is farthest along `direction`, which may have any length but zero.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let direction = direction.normalize();
        self.core.support(direction) + direction * self.radius
    }

    /// How far the solid reaches from the origin along `direction`, in metres whatever that vector's length.
    pub fn extent(&self, direction: DVec3) -> f64 {
        self.core.extent(direction.normalize()) + self.radius
    }

    /// The distance from `point` to the surface, negative inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        gap(self, &Self::sphere(point, 0.0))
    }

    /// Whether `point` is inside it or on it.
    pub fn holds(&self, point: DVec3) -> bool {
        self.core.offset_to(point).length() <= self.radius
    }

    pub(super) fn sharp(core: Convex) -> Self {
        Self { core, radius: 0.0 }
    }

    /// Whether every answer about it is NaN.
    pub fn is_malformed(&self) -> bool {
        self.radius.is_nan()
    }

    /// The least axis-aligned box that holds it.
    pub fn bounds(&self) -> Bounds {
        let [x, y, z] = DVec3::AXES.map(|axis| self.core.shadow(axis));
        Bounds {
            low: DVec3::new(x.0, y.0, z.0) - self.radius,
            high: DVec3::new(x.1, y.1, z.1) + self.radius,
        }
    }

    fn checked(self, sound: bool) -> Self {
        if sound { self } else { Self { radius: f64::NAN, ..self } }
    }
}

fn axes(rotation: DQuat) -> DMat3 {
    DMat3::from_quat(rotation.normalize())
}

fn is_size(length: f64) -> bool {
    length.is_finite() && length >= 0.0
}
