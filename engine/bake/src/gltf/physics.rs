//! The JSON of `KHR_implicit_shapes` and `KHR_physics_rigid_bodies`, with their defaults.

use glam::{DQuat, DVec3};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ImplicitShapes {
    pub shapes: Vec<Implicit>,
}

#[derive(Deserialize)]
pub struct Implicit {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub sphere: Sphere,
    #[serde(default, rename = "box")]
    pub cuboid: Cuboid,
    #[serde(default)]
    pub capsule: Tapered,
    #[serde(default)]
    pub cylinder: Tapered,
    #[serde(default)]
    pub plane: Plane,
}

#[derive(Deserialize)]
#[serde(default)]
pub struct Sphere {
    pub radius: f64,
}

impl Default for Sphere {
    fn default() -> Self {
        Self { radius: 0.5 }
    }
}

#[derive(Deserialize)]
#[serde(default)]
pub struct Cuboid {
    pub size: DVec3,
}

impl Default for Cuboid {
    fn default() -> Self {
        Self { size: DVec3::ONE }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tapered {
    /// Between a cylinder's caps, or the centres of a capsule's ends.
    pub height: f64,
    pub radius_bottom: f64,
    pub radius_top: f64,
}

impl Default for Tapered {
    fn default() -> Self {
        Self { height: 0.5, radius_bottom: 0.25, radius_top: 0.25 }
    }
}

/// Endless along an axis that has no size.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Plane {
    pub size_x: Option<f64>,
    pub size_z: Option<f64>,
    pub double_sided: bool,
}

/// What the document's colliders refer to.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Shared {
    pub physics_materials: Vec<PhysicsMaterial>,
    pub collision_filters: Vec<CollisionFilter>,
    pub physics_joints: Vec<PhysicsJoint>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PhysicsMaterial {
    pub static_friction: Option<f32>,
    pub dynamic_friction: Option<f32>,
    #[serde(default)]
    pub restitution: f32,
    pub friction_combine: Option<Rule>,
    pub restitution_combine: Option<Rule>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    Average,
    Minimum,
    Maximum,
    Multiply,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PhysicsJoint {
    pub limits: Vec<Limit>,
    pub drives: Vec<Drive>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Limit {
    pub linear_axes: Vec<usize>,
    pub angular_axes: Vec<usize>,
    pub min: Option<f32>,
    pub max: Option<f32>,
    /// With none, it is hard.
    pub stiffness: Option<f32>,
    pub damping: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Drive {
    #[serde(rename = "type")]
    pub kind: DriveKind,
    #[serde(default)]
    pub mode: DriveMode,
    pub axis: usize,
    pub max_force: Option<f32>,
    #[serde(default)]
    pub position_target: f32,
    #[serde(default)]
    pub velocity_target: f32,
    #[serde(default)]
    pub stiffness: f32,
    #[serde(default)]
    pub damping: f32,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DriveKind {
    Linear,
    Angular,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DriveMode {
    #[default]
    Force,
    Acceleration,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CollisionFilter {
    pub collision_systems: Vec<String>,
    pub collide_with_systems: Option<Vec<String>>,
    pub not_collide_with_systems: Vec<String>,
}

impl CollisionFilter {
    pub fn admits(&self, other: &Self) -> bool {
        let lists_it =
            |list: &Vec<String>| other.collision_systems.iter().any(|it| list.contains(it));
        self.collide_with_systems.as_ref().is_none_or(lists_it)
            && !lists_it(&self.not_collide_with_systems)
    }
}

#[derive(Default, Deserialize)]
pub struct NodePhysics {
    pub motion: Option<Motion>,
    pub collider: Option<Collider>,
    pub trigger: Option<Trigger>,
    pub joint: Option<Joint>,
}

/// It has a geometry, or else the `nodes` under it whose triggers it is made of.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Trigger {
    pub geometry: Option<Outline>,
    pub nodes: Vec<usize>,
    pub collision_filter: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Joint {
    pub connected_node: usize,
    pub joint: usize,
    #[serde(default)]
    pub enable_collision: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Motion {
    pub is_kinematic: bool,
    /// Zero is infinite.
    pub mass: Option<f32>,
    pub center_of_mass: Option<DVec3>,
    pub inertia_diagonal: Option<DVec3>,
    pub inertia_orientation: DQuat,
    pub linear_velocity: DVec3,
    pub angular_velocity: DVec3,
    pub gravity_factor: Option<f32>,
}

impl Motion {
    /// Whether its body is kinematic: it says so, or no force can move or turn it.
    pub fn is_driven(&self) -> bool {
        self.is_kinematic
            || (self.mass == Some(0.0) && self.inertia_diagonal.is_none_or(|it| it == DVec3::ZERO))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Collider {
    pub geometry: Outline,
    pub physics_material: Option<usize>,
    pub collision_filter: Option<usize>,
}

/// A collider's `geometry`. Older drafts name a `node` where newer ones name a `mesh`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Outline {
    pub shape: Option<usize>,
    pub mesh: Option<usize>,
    pub node: Option<usize>,
    pub convex_hull: bool,
}
