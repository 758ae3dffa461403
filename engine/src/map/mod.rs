//! The static world: welded triangles with classed edges, in a wide BVH.

mod bound;
mod builder;
mod bvh;
mod edges;
mod weld;

use std::sync::Arc;

use glam::{DVec3, Vec3};

pub(crate) use bound::Bound;
pub use builder::MapBuilder;
pub(crate) use edges::Edge;

use crate::geometry::Triangle;
use crate::math::{Aabb, MovingBox};
use crate::shape::Material;

/// Static triangles, bounds and water, made by a [`MapBuilder`]. The default is empty.
///
/// A map never changes, and its clones share it, so a thousand worlds on one map are cheap.
#[derive(Clone, Debug)]
pub struct Map(Arc<Mesh>);

impl Default for Map {
    fn default() -> Self {
        MapBuilder::new().build()
    }
}

#[derive(Debug)]
struct Mesh {
    vertices: Vec<Vec3>,
    faces: Vec<Face>,
    spokes: edges::Spokes,
    bvh: bvh::Bvh,
    dropped: Vec<u32>,
    bounds: Vec<Bound>,
    waters: Vec<Aabb>,
    fingerprint: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub vertices: [u32; 3],
    pub edges: [Edge; 3],
    pub normal: DVec3,
    pub material: Material,
    /// Its place among all the triangles given to the builder.
    pub source: u32,
}

impl Face {
    fn triangle(&self, vertices: &[Vec3]) -> Triangle {
        Triangle {
            corners: self.vertices.map(|index| vertices[index as usize].as_dvec3()),
            normal: self.normal,
        }
    }
}

impl Map {
    /// How many triangles it holds.
    pub fn triangle_count(&self) -> usize {
        self.0.faces.len()
    }

    /// The triangles left out because they had no area once welded, or repeated an earlier one.
    /// They are numbered in the order that they were added, across all meshes.
    pub fn dropped_triangles(&self) -> &[u32] {
        &self.0.dropped
    }

    /// A digest of what its builder was given, by which a snapshot knows its map.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    pub(crate) fn has_no_solids(&self) -> bool {
        self.0.faces.is_empty() && self.0.bounds.is_empty()
    }

    pub(crate) fn bounds(&self) -> &[Bound] {
        &self.0.bounds
    }

    pub(crate) fn waters(&self) -> &[Aabb] {
        &self.0.waters
    }

    pub(crate) fn face(&self, index: u32) -> &Face {
        &self.0.faces[index as usize]
    }

    pub(crate) fn triangle(&self, face: &Face) -> Triangle {
        face.triangle(&self.0.vertices)
    }

    /// The edges that leave a vertex at the end of a sharp edge, as vectors.
    pub(crate) fn spokes(&self, vertex: u32) -> impl Iterator<Item = DVec3> {
        let at = |index: u32| self.0.vertices[index as usize].as_dvec3();
        self.0.spokes.from(vertex).map(move |far| at(far) - at(vertex))
    }

    /// Visits the faces whose boxes overlap `bounds`.
    pub(crate) fn near(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        self.0.bvh.overlapping(bounds, visit);
    }

    /// Visits the faces in the way of `moving`. Each visit returns how much of the way still matters.
    pub(crate) fn along(&self, moving: &MovingBox, visit: impl FnMut(u32) -> f64) {
        self.0.bvh.along(moving, visit);
    }
}
