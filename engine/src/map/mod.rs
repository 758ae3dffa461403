//! The static world: welded triangles with classed edges, in a wide BVH.

mod bound;
mod builder;
mod bvh;
mod edges;
mod face;
mod pieces;
mod room;
mod saved;
mod seams;
mod sheet;
mod weld;

use std::cell::Cell;
use std::sync::Arc;

use glam::DVec3;

pub(crate) use bound::Bound;
pub use builder::MapBuilder;
pub(crate) use face::{Edge, Face};
pub(crate) use pieces::Changed;
pub use pieces::Piece;
pub(crate) use saved::Shelf;

use crate::geometry::Triangle;
use crate::handles::PieceId;
use crate::math::{Aabb, MovingBox};
use pieces::Pieces;
use sheet::Sheet;

/// The low and the high corner of a box of water.
pub(crate) type Water = [DVec3; 2];

/// Static triangles, bounds and water, made by a [`MapBuilder`]. The default is empty.
///
/// Clones of a map share it, so a thousand worlds on one map are cheap. A world can
/// [add other maps to its own](crate::World::add_piece), which changes no other world's.
#[derive(Clone, Debug)]
pub struct Map {
    built: Arc<Built>,
    pieces: Arc<Pieces>,
}

impl Default for Map {
    fn default() -> Self {
        MapBuilder::new().build()
    }
}

/// What a builder made.
#[derive(Debug)]
struct Built {
    sheet: Sheet,
    bounds: Vec<Bound>,
    waters: Vec<Water>,
    fingerprint: u64,
}

impl Map {
    fn of(built: Arc<Built>) -> Self {
        Self { pieces: Arc::new(Pieces::on(&built)), built }
    }

    /// How many triangles it holds, with those of its pieces.
    pub fn triangle_count(&self) -> usize {
        let pieces = self.pieces().map(|(_, piece)| piece.sheet.count);
        (self.built.sheet.count + pieces.sum::<u32>()) as usize
    }

    /// The triangles left out because they had no area once welded, or repeated an earlier one.
    /// They are numbered in the order that they were added, across all meshes.
    pub fn dropped_triangles(&self) -> &[u32] {
        &self.built.sheet.dropped
    }

    /// A digest of what its builder was given, by which a snapshot knows its map and its pieces.
    pub fn fingerprint(&self) -> u64 {
        self.built.fingerprint
    }

    pub(crate) fn bounds(&self) -> &[Bound] {
        &self.built.bounds
    }

    /// In no set order.
    pub(crate) fn waters(&self) -> &[Water] {
        &self.pieces.waters
    }

    #[inline]
    pub(crate) fn face(&self, index: u32) -> &Face {
        face::face_in(&self.pieces.pages, index)
    }

    #[inline]
    pub(crate) fn triangle(&self, face: &Face) -> Triangle {
        face.triangle()
    }

    /// The faces and the water of a `piece`, or else those that were built.
    #[cfg(feature = "inspect")]
    pub(crate) fn contents<'a>(
        &'a self,
        piece: Option<&'a Piece>,
    ) -> (impl Iterator<Item = &'a Face>, &'a [Water]) {
        let (sheet, waters) =
            piece.map_or((&self.built.sheet, &self.built.waters), |it| (&*it.sheet, &it.waters));
        (sheet.faces(), waters)
    }

    /// The piece that holds a face, if one does.
    pub(crate) fn piece_of(&self, face: u32) -> Option<PieceId> {
        let (_, &owner) = self.pieces.owners.range(..=face).next_back()?;
        Some(PieceId(self.pieces.all.key(owner)))
    }

    fn sheet_of(&self, face: u32) -> &Sheet {
        self.piece_of(face).map_or(&self.built.sheet, |id| &self.pieces.all[id.index()].sheet)
    }

    /// The edges that leave a vertex at the end of a sharp edge, as vectors.
    pub(crate) fn spokes(&self, vertex: u32) -> impl Iterator<Item = DVec3> {
        let at = |name: u32| self.face(name / 3).corners[name as usize % 3];
        let (hub, own) = (at(vertex).as_dvec3(), self.sheet_of(vertex / 3).spokes.from(vertex));
        let others = self.pieces.spokes.get(&vertex).into_iter().flatten().copied();
        own.map(at).chain(others).map(move |far| far.as_dvec3() - hub)
    }

    /// Visits, in no set order, the faces whose boxes overlap `bounds`.
    #[inline]
    pub(crate) fn near(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        self.near_but(bounds, None, visit);
    }

    #[inline]
    fn near_but(&self, bounds: &Aabb, but: Option<&Sheet>, mut visit: impl FnMut(u32)) {
        self.each_sheet(
            |other| other.overlaps(bounds),
            |sheet| {
                if but.is_none_or(|but| !std::ptr::eq(but, sheet)) {
                    sheet.bvh.overlapping(bounds, |face| visit(sheet.first + face));
                }
            },
        );
    }

    /// Visits the faces in the way of `moving`. Each visit returns how much of the way still matters.
    #[inline]
    pub(crate) fn along(&self, moving: &MovingBox, mut visit: impl FnMut(u32) -> f64) {
        let limit = Cell::new(1.0);
        self.each_sheet(
            |bounds| moving.meets(bounds, limit.get()),
            |sheet| {
                limit.set(sheet.bvh.along(moving, limit.get(), |face| visit(sheet.first + face)))
            },
        );
    }

    /// The built one, and at least those of the pieces whose boxes pass `test`.
    #[inline(always)]
    fn each_sheet(&self, test: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(&Sheet)) {
        visit(&self.built.sheet);
        if !self.pieces.owners.is_empty() {
            self.pieces.tree.visit(test, |index| visit(&self.pieces.all[index].sheet));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Convex;
    use crate::math::Frame;
    use crate::shape::Material;
    use crate::testing::*;
    use glam::Vec3;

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
