//! A window on the engine's insides, for its own probes. It is no part of the API, and may change.

mod describe;

use glam::{DVec3, Vec3};

pub use describe::*;

use crate::body::Body;
use crate::geometry::Solid;
use crate::world::World;

/// A point of a manifold.
#[derive(Clone, Copy, Debug)]
pub struct ContactPoint {
    /// The index of the body that `normal` pushes.
    pub body: u32,
    /// On that body's surface.
    pub point: DVec3,
    pub normal: Vec3,
    pub separation: f32,
    /// Whether the engine holds the point across the gap, on the other body, and this one only follows.
    pub is_mirrored: bool,
}

/// The points that the next tick would start from, players aside.
pub fn contacts(world: &World) -> Vec<ContactPoint> {
    let mut found = Vec::new();
    world.clone().each_point(|body, point, normal, separation, is_mirrored| {
        found.push(ContactPoint { body, point, normal, separation, is_mirrored });
    });
    found
}

/// The farthest point of a body's first collider along the unit `toward`.
pub fn farthest_point(body: &Body, toward: DVec3) -> DVec3 {
    body.part(0).shape.farthest(toward)
}

/// The least and the greatest corner of a body's box.
pub fn bounds(body: &Body) -> [Vec3; 2] {
    let bounds = body.bounds();
    [bounds.min, bounds.max]
}
