//! Deterministic 3D game physics: exact cylinders, and a capsule player that pushes bodies and
//! escapes from them.
//!
//! Units are metres, kilograms, seconds and radians, and +Y is up. The same inputs give the same
//! bits. The engine has no files, clock or global state, uses threads only with its `parallel`
//! feature, and refuses bad numbers with an [`Error`] instead of panicking.
//!
//! ```
//! use firkin_engine::glam::Vec3;
//! use firkin_engine::{BodyDef, MapBuilder, Material, Shape, World, WorldSettings};
//!
//! let mut map = MapBuilder::new();
//! let floor = [Vec3::new(-9.0, 0.0, -9.0), Vec3::new(0.0, 0.0, 9.0), Vec3::new(9.0, 0.0, -9.0)];
//! map.add_mesh(&floor, &[[0, 1, 2]], Material::default())?;
//! let mut world = World::new(map.build(), WorldSettings::default())?;
//! let barrel = world.add_body(&BodyDef::new(Shape::cylinder(0.4, 0.5)?).position(Vec3::Y * 2.0))?;
//! for _ in 0..120 {
//!     world.step();
//! }
//! assert!((world.body(barrel)?.position().y - 0.5).abs() < 1e-4);
//! # Ok::<(), firkin_engine::Error>(())
//! ```
//!
//! A [`Server`] adds players and movers to a world, and [`Solids`] answers rays, sweeps and overlaps.
//! A [`level::Level`] loads a world that was baked from Blender or glTF.

// In layers: each module uses only those above it.
pub mod limits;

mod tolerance;

mod math;

mod snapshot;

mod error;
mod filter;
mod slots;

mod handles;
mod threads;

mod shape;

mod geometry;

mod map;

mod tape;

mod body;

mod joint;

mod collision;
mod solver;

mod world;

mod solids;

mod movers;
mod player;

mod server;

mod replay;

pub mod level;

#[cfg(feature = "inspect")]
#[doc(hidden)]
pub mod inspect;

#[cfg(test)]
mod testing;

/// The guide's examples are tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/engine.md")]
#[doc = include_str!("../../docs/players.md")]
#[doc = include_str!("../../docs/recordings.md")]
mod guide {}

pub use glam;

pub use body::{Body, BodyDef, BodyId, BodyKind, Collider, ColliderDef, ColliderId};
pub use error::Error;
pub use filter::Filter;
pub use handles::{Actor, PieceId, PlayerId};
pub use joint::{Axis, Freedom, Joint, JointDef, JointFrame, JointId, JointKind, Motor, Response};
pub use map::{Map, MapBuilder, Piece};
pub use movers::{Mover, MoverDef, MoverId, MoverKind};
pub use player::{Command, Controller, PlayerSettings, PlayerState};
pub use replay::Replay;
pub use server::{ActorEvent, Server, Touch, TouchKind, Touches};
pub use shape::{Combine, Material, Shape};
pub use snapshot::SnapshotError;
pub use solids::{Capsule, Escape, Hit, Overlap, Posed, Solids, Struck};
pub use tape::RecordingError;
pub use world::{
    Against, BodyContact, BrokenJoint, ContactEvent, Drawn, Incident, Line, World, WorldSettings,
};
