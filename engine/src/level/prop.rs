//! A body as a level describes it.

use glam::{Quat, Vec3};

use crate::body::{BodyDef, BodyKind};
use crate::error::Error;
use crate::map::Map;
use crate::shape::{Hull, Material, Shape};
use crate::world::{World, WorldSettings};

/// The numbers that a [`Shape`] is made from. Capsules and cylinders lie along local Y.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the arguments of `Shape`'s constructors")]
pub enum PropShape {
    /// Kind 0 in a world file.
    Sphere { radius: f32 },
    /// Kind 1.
    Capsule { radius: f32, half_length: f32 },
    /// Kind 2.
    Box { size: Vec3 },
    /// Kind 3.
    Hull { points: Vec<Vec3> },
    /// Kind 4.
    Cylinder { radius: f32, half_length: f32 },
}

impl PropShape {
    /// The hull of `points`, keeping only those that are its corners.
    pub fn hull_of(points: &[Vec3]) -> Result<Self, Error> {
        Ok(Self::Hull { points: Hull::new(points)?.points })
    }

    /// The shape itself.
    pub fn shape(&self) -> Result<Shape, Error> {
        match *self {
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Capsule { radius, half_length } => Shape::capsule(radius, half_length),
            Self::Box { size } => Shape::cuboid(size),
            Self::Hull { ref points } => Shape::hull(points),
            Self::Cylinder { radius, half_length } => Shape::cylinder(radius, half_length),
        }
    }
}

/// A named body at the start of a level. Its fields mean what they do in a [`BodyDef`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// Unique among the level's spawns and props.
    pub name: String,
    /// Its shape.
    pub shape: PropShape,
    /// What moves it.
    pub kind: BodyKind,
    /// In kilograms. `None` makes it as dense as water.
    pub mass: Option<f32>,
    /// The centre of its shape, or the origin of a hull's points.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// In metres a second.
    pub velocity: Vec3,
    /// In radians a second, about the world's axes.
    pub spin: Vec3,
    /// Its friction and bounce.
    pub material: Material,
    /// Per second.
    pub linear_damping: f32,
    /// Per second.
    pub angular_damping: f32,
}

impl Prop {
    /// A dynamic body at rest at the origin.
    pub fn new(name: impl Into<String>, shape: PropShape) -> Self {
        Self {
            name: name.into(),
            shape,
            kind: BodyKind::Dynamic,
            mass: None,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            material: Material::default(),
            linear_damping: 0.0,
            angular_damping: 0.0,
        }
    }

    /// For adding it to a world of your own, such as one with another tick rate.
    pub fn body(&self) -> Result<BodyDef, Error> {
        let def = BodyDef::new(self.shape.shape()?)
            .kind(self.kind)
            .position(self.position)
            .rotation(self.rotation)
            .velocity(self.velocity)
            .spin(self.spin)
            .material(self.material)
            .damping(self.linear_damping, self.angular_damping);
        Ok(self.mass.into_iter().fold(def, BodyDef::mass))
    }

    /// Whether a world would take it.
    pub(super) fn check(&self, empty: &Map) -> Result<(), Error> {
        World::new(empty.clone(), WorldSettings::default())?.add_body(&self.body()?).map(drop)
    }
}
