//! The rigid bodies of a scene.

use std::f64::consts::PI;

use glam::{DQuat, DVec3, Quat, Vec3};
use serde::Serialize;

use super::material::has_a_material;
use super::{Combine, DEFAULT_FRICTION, Filter, HullPoints, Material};

/// A body's shape, centred on its position. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Shape {
    /// A ball.
    Sphere {
        /// Of the ball.
        radius: f32,
    },
    /// A capsule along local Y.
    Capsule {
        /// Of the side and the ends.
        radius: f32,
        /// Half the core, without the round ends.
        half_length: f32,
    },
    /// A box.
    Box {
        /// The full extents.
        size: Vec3,
    },
    /// A cylinder along local Y.
    Cylinder {
        /// Of the side.
        radius: f32,
        /// From the centre to a cap.
        half_length: f32,
    },
    /// The convex hull of some points, which need not be centred.
    Hull(HullPoints),
    /// One or more of the others, each at a pose of its own.
    Compound(Vec<Collider>),
}

impl Shape {
    /// As written in a scene file.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Sphere { .. } => "sphere",
            Self::Capsule { .. } => "capsule",
            Self::Box { .. } => "box",
            Self::Cylinder { .. } => "cylinder",
            Self::Hull(_) => "hull",
            Self::Compound(_) => "compound",
        }
    }

    /// In m³. Where a compound's parts overlap, each counts whole.
    pub fn volume(&self) -> f64 {
        let disc = |radius: f32| PI * f64::from(radius) * f64::from(radius);
        let ball = |radius: f32| disc(radius) * f64::from(radius) * 4.0 / 3.0;
        let tube = |radius: f32, half_length: f32| disc(radius) * 2.0 * f64::from(half_length);
        match *self {
            Self::Sphere { radius } => ball(radius),
            Self::Capsule { radius, half_length } => ball(radius) + tube(radius, half_length),
            Self::Hull(ref points) => points.wrapped().map_or(0.0, |hull| hull.volume()),
            Self::Box { size } => size.as_dvec3().element_product(),
            Self::Cylinder { radius, half_length } => tube(radius, half_length),
            Self::Compound(ref parts) => parts.iter().map(|part| part.shape.volume()).sum(),
        }
    }
}

/// One of the `parts` of a compound. What it leaves unset is its body's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Collider {
    /// Never a compound.
    pub shape: Shape,
    /// In the body's frame.
    pub position: Vec3,
    pub rotation: Quat,
    pub material: Option<Material>,
    pub filter: Option<Filter>,
    pub sensor: Option<bool>,
    /// In kg/m³. With none, it has a share of the body's mass.
    pub density: Option<f32>,
}

impl Collider {
    /// At the body's origin.
    pub fn new(shape: Shape) -> Self {
        let (material, filter, sensor, density) = Default::default();
        let (position, rotation) = (Vec3::ZERO, Quat::IDENTITY);
        Self { shape, position, rotation, material, filter, sensor, density }
    }

    #[must_use]
    pub fn at(self, position: DVec3) -> Self {
        Self { position: position.as_vec3(), ..self }
    }

    #[must_use]
    pub fn turned(self, rotation: DQuat) -> Self {
        Self { rotation: rotation.normalize().as_quat(), ..self }
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum BodyKind {
    /// Gravity and contacts.
    Dynamic,
    /// Nothing.
    Fixed,
    /// Its own velocity and spin, which never change.
    Kinematic,
}

impl BodyKind {
    pub(super) const ALL: [Self; 3] = [Self::Dynamic, Self::Fixed, Self::Kinematic];

    /// As written in a scene file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dynamic => "dynamic",
            Self::Fixed => "fixed",
            Self::Kinematic => "kinematic",
        }
    }
}

/// A rigid body at the start of a scene.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Body {
    /// Unique among the scene's bodies and players.
    pub name: String,
    /// Its shape.
    pub shape: Shape,
    /// What moves it.
    pub kind: BodyKind,
    /// In kg. `None` stands for its volume at [`DENSITY`](super::limits::DENSITY).
    pub mass: Option<f32>,
    /// In its own frame, in place of the one that its shape gives. The inertia is about this point.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub centre_of_mass: Option<Vec3>,
    /// Its principal moments in kg m², in place of those that its shape gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inertia: Option<Vec3>,
    /// Turns the axes of those moments from its own.
    #[serde(skip_serializing_if = "super::is_default")]
    pub inertia_axes: Quat,
    /// Of its origin.
    pub position: Vec3,
    /// Of length 1, to within rounding.
    pub rotation: Quat,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s, about world axes.
    pub spin: Vec3,
    /// A pair takes the geometric mean.
    pub friction: f32,
    /// A pair takes the larger.
    pub restitution: f32,
    /// A pair takes the larger.
    #[serde(skip_serializing_if = "super::is_zero")]
    pub rolling_resistance: f32,
    /// How its friction combines with another's.
    #[serde(skip_serializing_if = "Combine::is_usual")]
    pub friction_rule: Combine,
    /// The same for its restitution.
    #[serde(skip_serializing_if = "Combine::is_usual")]
    pub restitution_rule: Combine,
    /// Per second.
    pub linear_damping: f32,
    /// Per second.
    pub angular_damping: f32,
    /// How many times gravity it feels.
    #[serde(skip_serializing_if = "super::is_one")]
    pub gravity_scale: f32,
    /// How many times Archimedes' force it feels.
    #[serde(skip_serializing_if = "super::is_one")]
    pub buoyancy: f32,
    /// A number that the engine only keeps.
    #[serde(skip_serializing_if = "super::is_default")]
    pub user_data: u64,
    /// The world's axes along which its centre of mass cannot move.
    #[serde(skip_serializing_if = "super::is_default")]
    pub locked_position: [bool; 3],
    /// Those about which it cannot turn.
    #[serde(skip_serializing_if = "super::is_default")]
    pub locked_rotation: [bool; 3],
    /// What it meets.
    #[serde(skip_serializing_if = "Filter::is_plain")]
    pub filter: Filter,
    /// Whether it stops nothing, and only reports what enters it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sensor: bool,
    /// Whether the engine lists its touches as events.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reports_contacts: bool,
}

has_a_material!(Body);

impl Body {
    /// A dynamic body at rest at the origin, with friction 0.5 and no bounce or damping.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self {
            name: name.into(),
            shape,
            kind: BodyKind::Dynamic,
            mass: None,
            centre_of_mass: None,
            inertia: None,
            inertia_axes: Quat::IDENTITY,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            friction: DEFAULT_FRICTION,
            restitution: 0.0,
            rolling_resistance: 0.0,
            friction_rule: Combine::Usual,
            restitution_rule: Combine::Usual,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            buoyancy: 1.0,
            user_data: 0,
            locked_position: [false; 3],
            locked_rotation: [false; 3],
            filter: Filter::BODY,
            sensor: false,
            reports_contacts: false,
        }
    }

    /// Whether it is dynamic, and some axis of its position or its rotation is locked.
    pub fn has_locks(&self) -> bool {
        self.kind == BodyKind::Dynamic
            && [self.locked_position, self.locked_rotation] != [[false; 3]; 2]
    }

    /// Sets the position.
    #[must_use]
    pub fn at(self, position: DVec3) -> Self {
        Self { position: position.as_vec3(), ..self }
    }

    /// Sets the rotation, normalised.
    #[must_use]
    pub fn turned(self, rotation: DQuat) -> Self {
        Self { rotation: rotation.normalize().as_quat(), ..self }
    }

    /// Sets the velocity.
    #[must_use]
    pub fn moving(self, velocity: DVec3) -> Self {
        Self { velocity: velocity.as_vec3(), ..self }
    }

    /// Sets the spin.
    #[must_use]
    pub fn spinning(self, spin: DVec3) -> Self {
        Self { spin: spin.as_vec3(), ..self }
    }

    /// Sets what moves it.
    #[must_use]
    pub fn kind(self, kind: BodyKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets the mass.
    #[must_use]
    pub fn mass(self, mass: f64) -> Self {
        Self { mass: Some(mass as f32), ..self }
    }

    /// Sets the friction.
    #[must_use]
    pub fn friction(self, friction: f64) -> Self {
        Self { friction: friction as f32, ..self }
    }

    /// Sets the restitution.
    #[must_use]
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution: restitution as f32, ..self }
    }

    /// Sets the rolling resistance.
    #[must_use]
    pub fn rolling_resistance(self, coefficient: f64) -> Self {
        Self { rolling_resistance: coefficient as f32, ..self }
    }

    /// Sets the linear and the angular damping.
    #[must_use]
    pub fn damping(self, linear: f64, angular: f64) -> Self {
        Self { linear_damping: linear as f32, angular_damping: angular as f32, ..self }
    }
}
