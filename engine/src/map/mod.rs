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
    /// The low and the high corner of each.
    waters: Vec<[DVec3; 2]>,
    fingerprint: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub vertices: [u32; 3],
    pub edges: [Edge; 3],
    pub normal: DVec3,
    pub material: Material,
    /// Whether it stops bodies only from its front.
    pub is_one_way: bool,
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

    pub(crate) fn bounds(&self) -> &[Bound] {
        &self.0.bounds
    }

    pub(crate) fn waters(&self) -> &[[DVec3; 2]] {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Convex;
    use crate::math::Frame;
    use crate::testing::*;

    #[test]
    fn water_lies_round_its_centre() {
        let mut map = MapBuilder::new();
        map.add_water(Vec3::ONE, Vec3::splat(32_768.0)).unwrap();
        let map = map.build();
        assert_eq!(map.waters(), [[DVec3::splat(-16_383.0), DVec3::splat(16_385.0)]]);
    }

    #[test]
    fn a_bound_is_measured_from_the_side_of_a_hull_that_faces_it() {
        let bound =
            Bound { point: DVec3::Y * -5.0, normal: DVec3::Y, material: Material::default() };
        assert_near(bound.gap(&Convex::new(&spike(), Frame::WORLD)).distance, 4.0, 1e-9);
    }

    #[test]
    fn only_a_vertex_on_a_sharp_edge_has_spokes() {
        let rim = [[2., 0., 0.], [0., 0., -2.], [-2., 0., 0.], [0., 0., 2.]];
        let map = map_of(&[0, 1, 2, 3].map(|at| [[0.0; 3], rim[at], rim[(at + 1) % 4]]));
        let [middle, outer, _] = map.face(0).vertices;
        assert_eq!((map.spokes(middle).count(), map.spokes(outer).count()), (0, 3));
        assert_eq!(map.spokes(outer).sum::<DVec3>(), DVec3::X * -6.0);
    }

    #[test]
    fn vertices_are_one_within_a_fiftieth_of_a_millimetre_wherever_they_are() {
        for place in [Vec3::ONE, -Vec3::ONE] {
            let way = Vec3::new(0.8, 0.0, -0.6);
            let are_one = |apart| {
                let [a, b] = weld::representatives(&[place, place + way * apart])[..] else {
                    panic!()
                };
                a == b
            };
            assert_eq!([1.9e-5, 2.1e-5].map(are_one), [true, false]);
        }
    }
}
