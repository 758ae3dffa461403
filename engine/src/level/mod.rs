//! A level: what a world file holds, as plain values.
//!
//! `firkin bake` makes the file from Blender or glTF. A game needs only this module to load it.
//!
//! ```
//! use firkin_engine::level::{Level, Prop, PropShape};
//!
//! # let mut made = Level::default();
//! # made.props.push(Prop::new("ball", PropShape::Sphere { radius: 0.5 }));
//! # let bytes = made.to_bytes()?;
//! let level = Level::from_bytes(&bytes)?;
//! let mut world = level.world()?;
//! world.step();
//! for (prop, (_, body)) in level.props.iter().zip(world.bodies()) {
//!     println!("{} is at {}", prop.name, body.position());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod additions;
mod check;
mod content;
mod envelope;
mod joint;
mod prop;

use glam::Vec3;

pub use envelope::{MAGIC, WorldFileError};
pub use joint::Joint;
pub use prop::{Part, Prop, PropShape};

use crate::error::Error;
use crate::map::{Map, MapBuilder};
use crate::shape::Material;
use crate::world::{World, WorldSettings};

/// A map, the bodies that start on it, and the places where players do. The default is empty.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// In metres a second squared.
    pub gravity: Vec3,
    /// The static triangles.
    pub meshes: Vec<Mesh>,
    /// The endless planes.
    pub bounds: Vec<Bound>,
    /// What players swim in.
    pub waters: Vec<Water>,
    /// Where players start.
    pub spawns: Vec<Spawn>,
    /// The bodies. In the level's world, each has the index that it has here.
    pub props: Vec<Prop>,
    /// The same for the joints between them.
    pub joints: Vec<Joint>,
}

impl Default for Level {
    fn default() -> Self {
        let (meshes, bounds, waters, spawns, props, joints) = Default::default();
        Self {
            gravity: WorldSettings::default().gravity,
            meshes,
            bounds,
            waters,
            spawns,
            props,
            joints,
        }
    }
}

impl Level {
    /// Reads a world file. Whatever the bytes are, it does not panic, and a level that it returns
    /// makes a [`world`](Self::world).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WorldFileError> {
        let level = content::read(envelope::open(bytes)?)?;
        level.check()?;
        Ok(level)
    }

    /// Writes a world file: the same bytes for the same level. It refuses what could not be read.
    /// It has the oldest version that can hold the level.
    pub fn to_bytes(&self) -> Result<Vec<u8>, WorldFileError> {
        self.check()?;
        envelope::seal(additions::version_for(self), |out| content::write(self, out))
    }

    /// Builds its triangles, bounds and water. A client that only predicts needs no more.
    pub fn map(&self) -> Result<Map, Error> {
        self.map_builder().map(MapBuilder::build)
    }

    /// Builds its map, its props and its joints, under its gravity and otherwise default settings.
    pub fn world(&self) -> Result<World, Error> {
        let settings = WorldSettings { gravity: self.gravity, ..WorldSettings::default() };
        let mut world = World::new(self.map()?, settings)?;
        let props = self.props.iter().map(|prop| world.add_body(&prop.body()?));
        let props = props.collect::<Result<Vec<_>, _>>()?;
        for joint in &self.joints {
            joint.add_to(&mut world, &props)?;
        }
        Ok(world)
    }

    fn map_builder(&self) -> Result<MapBuilder, Error> {
        let mut map = MapBuilder::new();
        for mesh in &self.meshes {
            map.add_mesh(&mesh.vertices, &mesh.triangles, mesh.material)?;
        }
        for bound in &self.bounds {
            map.add_bound(bound.point, bound.normal, bound.material)?;
        }
        for water in &self.waters {
            map.add_water(water.centre, water.size)?;
        }
        Ok(map)
    }
}

/// Static triangles, in world space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// In metres.
    pub vertices: Vec<Vec3>,
    /// Each counter-clockwise seen from its open side.
    pub triangles: Vec<[u32; 3]>,
    /// Of every triangle.
    pub material: Material,
}

impl Mesh {
    /// From its fields.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>, material: Material) -> Self {
        Self { vertices, triangles, material }
    }
}

/// An endless plane with all solid behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bound {
    /// Any point of it.
    pub point: Vec3,
    /// Towards its open side.
    pub normal: Vec3,
    /// Of its surface.
    pub material: Material,
}

impl Bound {
    /// From its fields.
    pub fn new(point: Vec3, normal: Vec3, material: Material) -> Self {
        Self { point, normal, material }
    }
}

/// An unturned box of water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Water {
    /// Of the box.
    pub centre: Vec3,
    /// The full extents.
    pub size: Vec3,
}

impl Water {
    /// From its fields.
    pub fn new(centre: Vec3, size: Vec3) -> Self {
        Self { centre, size }
    }
}

/// A place for a player to start.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// Unique among the level's spawns and props.
    pub name: String,
    /// Where the player's feet go.
    pub feet: Vec3,
    /// The way that it faces. The bake makes it level and of unit length.
    pub facing: Vec3,
}

impl Spawn {
    /// From its fields.
    pub fn new(name: impl Into<String>, feet: Vec3, facing: Vec3) -> Self {
        Self { name: name.into(), feet, facing }
    }
}
