//! Meshes in, a map out.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::face::Finish;
use super::sheet::{Draft, Sheet};
use super::{Bound, Built, Map, Water};
use crate::error::{Error, in_range, position};
use crate::limits::{MAX_BOUNDS, MAX_COORDINATE, MAX_TRIANGLES, MAX_WATERS, MIN_HALF_SIZE};
use crate::shape::Material;

/// Gathers meshes into one [`Map`]. Vertices within 0.02 mm are welded, across meshes too.
#[derive(Clone, Debug, Default)]
pub struct MapBuilder {
    vertices: Vec<Vec3>,
    triangles: Vec<Draft>,
    meshes: u32,
    bounds: Vec<Bound>,
    waters: Vec<Water>,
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
        let finish = Finish { material, is_one_way: false, mesh: self.meshes };
        let numbered = triangles.iter().zip(self.triangles.len() as u32..);
        self.triangles
            .extend(numbered.map(|(it, source)| (it.map(|index| first + index), finish, source)));
        self.meshes += 1;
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
        let first = self.triangles.len();
        self.add_mesh(vertices, triangles, material)?;
        self.triangles[first..].iter_mut().for_each(|(_, finish, _)| finish.is_one_way = true);
        self.digest([u32::MAX - 2].into_iter(), material);
        Ok(())
    }

    /// Adds a grid of `heights` as one mesh. They come in rows along X, `columns` to a row, and rows
    /// follow each other along Z. The first is over `corner`, and the others are a `cell` apart.
    pub fn add_height_field(
        &mut self,
        heights: &[f32],
        columns: usize,
        corner: Vec3,
        cell: Vec2,
        material: Material,
    ) -> Result<(), Error> {
        if columns < 2 || heights.len() / columns < 2 || !heights.len().is_multiple_of(columns) {
            return Err(Error::NotAGrid { heights: heights.len(), columns });
        }
        if heights.len() > MAX_TRIANGLES {
            return Err(Error::TooMany { what: "triangles", limit: MAX_TRIANGLES });
        }
        for width in cell.to_array() {
            in_range("cell", width, 2.0 * MIN_HALF_SIZE, 2.0 * MAX_COORDINATE)?;
        }
        let vertex = |(index, &height): (usize, &f32)| {
            let [x, z] = [index % columns, index / columns].map(|it| it as f64);
            let offset =
                glam::DVec3::new(x * f64::from(cell.x), height.into(), z * f64::from(cell.y));
            (corner.as_dvec3() + offset).as_vec3()
        };
        let vertices: Vec<_> = heights.iter().enumerate().map(vertex).collect();
        let row = columns as u32;
        let cells = (0..heights.len() as u32 - row).filter(|at| at % row + 1 < row);
        let halves =
            cells.flat_map(|at| [[at, at + row, at + row + 1], [at, at + row + 1, at + 1]]);
        self.add_mesh(&vertices, &halves.collect::<Vec<_>>(), material)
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

    /// Adds an unturned box of water, by its centre and full extents. Players swim in it and bodies
    /// float. Movers and queries do not feel it.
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
        let Self { vertices, triangles, bounds, waters, fingerprint, .. } = self;
        let sheet = Sheet::build(&vertices, triangles, 0);
        Map::of(Arc::new(Built { sheet, bounds, waters, fingerprint }))
    }
}

fn bits_of(points: &[Vec3]) -> impl Iterator<Item = u32> {
    points.iter().flat_map(Vec3::to_array).map(f32::to_bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_map_may_have_as_many_triangles_and_vertices_as_the_limits() {
        let mut map = MapBuilder::new();
        map.triangles = vec![([0; 3], Finish::default(), 0); MAX_TRIANGLES - 2];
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
