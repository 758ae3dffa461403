//! A window on the engine's insides, for its own probes. It is no part of the API, and may change.

use glam::{DVec3, Vec3};

use crate::dynamics::{Body, Contacts, World};
use crate::geometry::Solid;

/// A point of a manifold.
#[derive(Clone, Copy, Debug)]
pub struct ContactPoint {
    /// The index of the body that `normal` pushes.
    pub body: u32,
    /// On that body's surface.
    pub point: DVec3,
    pub normal: Vec3,
    pub separation: f32,
}

/// The points that the next tick would solve, players aside.
pub fn contacts(world: &World) -> Vec<ContactPoint> {
    let (mut bodies, mut contacts) = (world.bodies.clone(), Contacts::default());
    contacts.find(&world.map, &mut bodies, &[], world.settings.gravity, world.settings.dt());
    let mut found = Vec::new();
    for contact in contacts.pairs.iter().chain(&contacts.statics) {
        let body = bodies.awake_in(contact.slots[0]);
        for patch in &contacts.manifolds.patches[contact.patches.clone()] {
            found.extend(contacts.manifolds.points[patch.points.clone()].iter().map(|point| {
                ContactPoint {
                    body,
                    point: bodies.at(body).convex().centre() + point.arm.as_dvec3(),
                    normal: patch.normal,
                    separation: point.separation,
                }
            }));
        }
    }
    found
}

/// A body's farthest point along the unit `toward`.
pub fn farthest_point(body: &Body, toward: DVec3) -> DVec3 {
    body.convex().farthest(toward)
}

/// The least and the greatest corner of a body's box.
pub fn bounds(body: &Body) -> [Vec3; 2] {
    let bounds = body.convex().bounds();
    [bounds.min, bounds.max]
}
