//! A body as a level describes it.

use glam::{Quat, Vec3};

use crate::body::{BodyDef, BodyKind, ColliderDef};
use crate::error::Error;
use crate::filter::Filter;
use crate::map::Map;
use crate::shape::{Form, Hull, Material, Shape};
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
    /// Kind 5: several of the others.
    Compound { parts: Vec<Part> },
}

/// One collider of a compound. Its fields mean what they do in a [`ColliderDef`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Any but a compound.
    pub shape: PropShape,
    /// In its prop's frame.
    pub position: Vec3,
    /// The same.
    pub rotation: Quat,
    /// Its friction and bounce.
    pub material: Material,
    /// What it meets.
    pub filter: Filter,
    /// Whether it only senses.
    pub is_sensor: bool,
}

impl Part {
    /// Solid, at its prop's origin.
    pub fn new(shape: PropShape) -> Self {
        let (position, rotation, material, filter) = Default::default();
        Self { shape, position, rotation, material, filter, is_sensor: false }
    }

    fn collider(&self) -> Result<ColliderDef, Error> {
        let placed =
            ColliderDef::new(self.shape.shape()?).position(self.position).rotation(self.rotation);
        Ok(placed.material(self.material).filter(self.filter).sensor(self.is_sensor))
    }
}

impl PropShape {
    /// The hull of `points`, keeping only those that are its corners.
    pub fn hull_of(points: &[Vec3]) -> Result<Self, Error> {
        Ok(Self::Hull { points: Hull::new(points)?.points })
    }

    /// The shape itself. A compound has none.
    pub fn shape(&self) -> Result<Shape, Error> {
        match *self {
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Capsule { radius, half_length } => Shape::capsule(radius, half_length),
            Self::Box { size } => Shape::cuboid(size),
            Self::Hull { ref points } => Shape::hull(points),
            Self::Cylinder { radius, half_length } => Shape::cylinder(radius, half_length),
            Self::Compound { .. } => Err(Error::NotOneShape),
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
    /// What it meets. A compound's parts have their own, as they have of the material and the next.
    pub filter: Filter,
    /// Whether it only senses.
    pub is_sensor: bool,
    /// In its own frame, in place of what its shape gives.
    pub centre_of_mass: Option<Vec3>,
    /// Its principal moments, in place of what its shape gives.
    pub inertia: Option<Vec3>,
    /// Turns the axes of those from its own.
    pub inertia_axes: Quat,
    /// How many times gravity it feels.
    pub gravity_scale: f32,
    /// The world's axes along which it cannot move.
    pub locked_position: [bool; 3],
    /// Those about which it cannot turn.
    pub locked_rotation: [bool; 3],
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
            filter: Filter::default(),
            is_sensor: false,
            centre_of_mass: None,
            inertia: None,
            inertia_axes: Quat::IDENTITY,
            gravity_scale: 1.0,
            locked_position: [false; 3],
            locked_rotation: [false; 3],
        }
    }

    /// For adding it to a world of your own, such as one with another tick rate.
    pub fn body(&self) -> Result<BodyDef, Error> {
        let def = match &self.shape {
            PropShape::Compound { parts } => {
                BodyDef::compound(parts.iter().map(Part::collider).collect::<Result<Vec<_>, _>>()?)
            }
            one => BodyDef::new(one.shape()?),
        };
        let def = def
            .kind(self.kind)
            .position(self.position)
            .rotation(self.rotation)
            .velocity(self.velocity)
            .spin(self.spin)
            .material(self.material)
            .damping(self.linear_damping, self.angular_damping)
            .filter(self.filter)
            .sensor(self.is_sensor)
            .inertia_axes(self.inertia_axes)
            .gravity_scale(self.gravity_scale)
            .locked_position(self.locked_position)
            .locked_rotation(self.locked_rotation);
        let def = self.centre_of_mass.into_iter().fold(def, BodyDef::centre_of_mass);
        let def = self.inertia.into_iter().fold(def, BodyDef::inertia);
        Ok(self.mass.into_iter().fold(def, BodyDef::mass))
    }

    /// Whether a world would take it.
    pub(super) fn check(&self, empty: &Map) -> Result<(), Error> {
        World::new(empty.clone(), WorldSettings::default())?.add_body(&self.body()?).map(drop)
    }
}

impl From<&Shape> for PropShape {
    fn from(shape: &Shape) -> Self {
        match shape.0 {
            Form::Round { radius, half_length: 0.0 } => Self::Sphere { radius },
            Form::Round { radius, half_length } => Self::Capsule { radius, half_length },
            Form::Cuboid { half } => Self::Box { size: half * 2.0 },
            Form::Cylinder { radius, half_length } => Self::Cylinder { radius, half_length },
            Form::Hull(ref hull) => Self::Hull { points: hull.points.clone() },
        }
    }
}
