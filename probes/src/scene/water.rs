//! The water of a scene.

use glam::{DVec3, Vec3};
use serde::Serialize;

/// A box of water that is never turned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Water {
    /// The full extents.
    pub size: Vec3,
    /// Of its centre.
    pub position: Vec3,
}

impl Water {
    /// By its least and greatest corners.
    pub fn between(low: DVec3, high: DVec3) -> Self {
        Self { size: (high - low).as_vec3(), position: ((low + high) / 2.0).as_vec3() }
    }
}
