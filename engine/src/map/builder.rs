//! Meshes in, a map out.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bvh::Bvh;
use super::{Bound, Edge, Face, Map, Mesh, edges, weld};
use crate::error::{Error, in_range, position};
use crate::geometry::Triangle;
use crate::limits::{MAX_BOUNDS, MAX_COORDINATE, MAX_TRIANGLES, MAX_WATERS, MIN_HALF_SIZE};
use crate::math::{Aabb, max, rounding};
use crate::shape::Material;
use crate::tolerance::ARRIVED;

/// Gathers meshes into one [`Map`]. Vertices within 0.02 mm are welded, across meshes too.
#[derive(Clone, Debug, Default)]
pub struct MapBuilder {
    vertices: Vec<Vec3>,
    triangles: Vec<([u32; 3], Material)>,
    /// The runs of those that are one-way, in order.
    one_way: Vec<Range<u32>>,
    bounds: Vec<Bound>,
    waters: Vec<[DVec3; 2]>,
    /// Of what was given rather than of what is built, so that it is the same in every release.
    fingerprint: u64,
}

impl MapBuilder {
    /// One with no meshes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds triangles, each counter-clockwise seen from its front. They stop everything, from both sides.
    pub fn add_mesh(
        &mut self,
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
        material: Material,
    ) -> Result<(), Error> {
        if self.triangles.len() + triangles.len() > MAX_TRIANGLES {
            return Err(Error::TooMany { what: "triangles", limit: MAX_TRIANGLES });
        }
        if self.vertices.len() + vertices.len() > 3 * MAX_TRIANGLES {
            return Err(Error::TooMany { what: "vertices", limit: 3 * MAX_TRIANGLES });
        }
        for &vertex in vertices {
            position("a vertex's coordinate", vertex)?;
        }
        for (triangle, indices) in triangles.iter().enumerate() {
            if let Some(&index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
                return Err(Error::NoSuchVertex { triangle, index, vertices: vertices.len() });
            }
        }
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        self.triangles
            .extend(triangles.iter().map(|indices| (indices.map(|index| first + index), material)));
        let counts = [vertices.len() as u32, triangles.len() as u32];
        let words = counts.into_iter().chain(bits_of(vertices));
        self.digest(words.chain(triangles.iter().flatten().copied()), material);
        Ok(())
    }

    /// As [`Self::add_mesh`], for a surface that bodies pass through from behind, such as a
    /// platform that they are thrown up onto. Queries, players and movers still meet both sides.
    pub fn add_one_way_mesh(
        &mut self,
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
        material: Material,
    ) -> Result<(), Error> {
        let first = self.triangles.len() as u32;
        self.add_mesh(vertices, triangles, material)?;
        self.one_way.push(first..self.triangles.len() as u32);
        self.digest([u32::MAX - 2].into_iter(), material);
        Ok(())
    }

    /// Adds an endless plane through `point`, with all solid behind it. `normal` points to its
    /// open side, and need not be of unit length.
    pub fn add_bound(
        &mut self,
        point: Vec3,
        normal: Vec3,
        material: Material,
    ) -> Result<(), Error> {
        if self.bounds.len() >= MAX_BOUNDS {
            return Err(Error::TooMany { what: "bounds", limit: MAX_BOUNDS });
        }
        self.bounds.push(Bound {
            point: position("a bound's point", point)?.as_dvec3(),
            normal: normal.as_dvec3().try_normalize().ok_or(Error::NotADirection(normal))?,
            material,
        });
        self.digest([u32::MAX].into_iter().chain(bits_of(&[point, normal])), material);
        Ok(())
    }

    /// Adds an unturned box of water, by its centre and full extents. Players swim in it; bodies,
    /// movers and queries do not feel it.
    pub fn add_water(&mut self, centre: Vec3, size: Vec3) -> Result<(), Error> {
        if self.waters.len() >= MAX_WATERS {
            return Err(Error::TooMany { what: "boxes of water", limit: MAX_WATERS });
        }
        position("the water's centre", centre)?;
        for extent in size.to_array() {
            in_range("the water's size", extent, 2.0 * MIN_HALF_SIZE, 2.0 * MAX_COORDINATE)?;
        }
        self.waters.push([-0.5, 0.5].map(|side| centre.as_dvec3() + size.as_dvec3() * side));
        // Its mark, like a bound's, is a count that no mesh can have.
        let given = [centre, size];
        let words = [u32::MAX - 1].into_iter().chain(bits_of(&given));
        self.digest(words, Material::default());
        Ok(())
    }

    fn digest(&mut self, words: impl Iterator<Item = u32>, material: Material) {
        let mut bytes = Vec::with_capacity(1_024);
        words
            .chain(material.to_array().map(f32::to_bits))
            .chain(Some(material.rules_to_byte().into()).filter(|&rules| rules != 0))
            .for_each(|word| bytes.extend(word.to_le_bytes()));
        self.fingerprint = xxh3_64_with_seed(&bytes, self.fingerprint);
    }

    /// Welds the meshes, classes their edges and indexes them.
    pub fn build(self) -> Map {
        let Self { vertices, mut triangles, one_way, bounds, waters, fingerprint } = self;
        let welded = weld::representatives(&vertices);
        for (indices, _) in &mut triangles {
            *indices = indices.map(|index| welded[index as usize]);
        }
        let repeats = weld::repeats(triangles.iter().map(|(indices, _)| *indices));
        let corners = |indices: [u32; 3]| indices.map(|index| vertices[index as usize]);

        let (mut faces, mut dropped) = (Vec::with_capacity(triangles.len()), Vec::new());
        for (source, (indices, material)) in (0..).zip(triangles) {
            match Triangle::new(corners(indices))
                .filter(|triangle| !repeats[source as usize] && has_width(triangle))
            {
                Some(Triangle { normal, .. }) => {
                    faces.push(Face {
                        vertices: indices,
                        edges: [Edge::Open; 3],
                        normal,
                        material,
                        is_one_way: one_way
                            .get(one_way.partition_point(|run| run.end <= source))
                            .is_some_and(|run| run.contains(&source)),
                        source,
                    });
                }
                None => dropped.push(source),
            }
        }
        edges::classify(&vertices, &mut faces);
        let spokes = edges::Spokes::new(vertices.len(), &faces);
        let bvh = Bvh::new(faces.iter().map(|face| Aabb::of_points(corners(face.vertices))));
        Map(Arc::new(Mesh { vertices, faces, spokes, bvh, dropped, bounds, waters, fingerprint }))
    }
}

fn bits_of(points: &[Vec3]) -> impl Iterator<Item = u32> {
    points.iter().flat_map(Vec3::to_array).map(f32::to_bits)
}

/// A sliver's normal is noise, and no query can tell it from its neighbours' edges. Where it
/// lies does not count, or a map would have cracks far from the origin that it has not near it.
fn has_width(triangle: &Triangle) -> bool {
    let [a, b, c] = [0, 1, 2].map(|index| triangle.edge(index).span());
    let longest = max(max(a.length_squared(), b.length_squared()), c.length_squared());
    let least = [a, b, c].into_iter().map(rounding).fold(2.0 * ARRIVED, max);
    a.cross(b).length_squared() > longest * least * least
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_map_may_have_as_many_triangles_and_vertices_as_the_limits() {
        let mut map = MapBuilder::new();
        map.triangles = vec![([0; 3], Material::default()); MAX_TRIANGLES - 2];
        map.vertices = vec![Vec3::ZERO; 3 * MAX_TRIANGLES - 2];
        let mut add = |vertices, triangles| {
            map.add_mesh(&vec![Vec3::ZERO; vertices], &vec![[0; 3]; triangles], Material::default())
        };
        assert_eq!(add(2, 3), Err(Error::TooMany { what: "triangles", limit: 4_000_000 }));
        assert_eq!(add(3, 2), Err(Error::TooMany { what: "vertices", limit: 12_000_000 }));
        assert_eq!(add(2, 2), Ok(()));
    }

    #[test]
    fn a_triangle_no_wider_than_the_rounding_of_its_edges_is_dropped() {
        let is_kept = |width| {
            map_of(&[[[0.0; 3], [1_000.0, 0.0, 0.0], [500.0, 0.0, width]]]).triangle_count() == 1
        };
        assert_eq!([1.1e-4, 1.3e-4].map(is_kept), [false, true]);
    }
}
