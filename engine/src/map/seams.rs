//! Classing edges across sheets, so that where two pieces meet is felt no more than any other edge.

use std::sync::Arc;

use glam::Vec3;

use super::Map;
use super::edges::{Side, class};
use super::face::{Edge, PAGE, face_in};
use super::sheet::Sheet;
use crate::math::Aabb;
use crate::tolerance::WELD;

/// Each sheet has rounded the place of a vertex for itself, and so has the pose that put it there.
/// A height stays exact however far along the ground it is.
fn blur(point: Vec3) -> Vec3 {
    point.abs() * (2.0 * f32::EPSILON)
}

fn are_one(a: Vec3, b: Vec3) -> bool {
    ((a - b).abs() - blur(a.abs().max(b.abs()))).max(Vec3::ZERO).length() <= WELD as f32
}

fn round(point: Vec3) -> Aabb {
    Aabb::of_points([point]).grown(2.0 * (WELD as f32 + blur(point).max_element()))
}

impl Map {
    /// In order, the faces of `sheet` and of other sheets that have a corner in common.
    pub(super) fn faces_on_seams(&self, sheet: &Sheet) -> Vec<u32> {
        let mut found = Vec::new();
        for (face, index) in sheet.faces().zip(sheet.first..) {
            let bounds = face.corners.map(round).into_iter().fold(Aabb::EMPTY, Aabb::union);
            self.near_but(&bounds, Some(sheet), |other| {
                let corners = self.face(other).corners;
                if corners.iter().any(|&a| face.corners.iter().any(|&b| are_one(a, b))) {
                    found.extend([index, other]);
                }
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Finds the edges and the spokes of these `faces` again, and returns a box round them.
    pub(super) fn stitch(&mut self, faces: &[u32]) -> Aabb {
        let (mut bounds, mut fan) = (Aabb::EMPTY, Vec::new());
        for &index in faces {
            let edges = [0, 1, 2].map(|place| self.edge_among_all(index, place, &mut fan));
            let spokes = [0, 1, 2].map(|place| self.spokes_of_others(index, place));
            let pieces = Arc::make_mut(&mut self.pieces);
            let face = face_in(&pieces.pages, index);
            bounds = bounds.union(face.bounds());
            for (vertex, spokes) in face.vertices.into_iter().zip(spokes) {
                if spokes.is_empty() {
                    pieces.spokes.remove(&vertex);
                } else {
                    pieces.spokes.insert(vertex, spokes);
                }
            }
            if face.edges != edges {
                let page = Arc::make_mut(&mut pieces.pages[(index / PAGE) as usize]);
                page[(index % PAGE) as usize].edges = edges;
            }
        }
        bounds
    }

    /// Whether corners of two sheets are one vertex. Far out, the two sides of a thin wall are within
    /// rounding of each other, so each must be the nearest that its sheet has to the other.
    fn are_joined(&self, corners: [(u32, Vec3); 2]) -> bool {
        let [a, b] = corners.map(|it| it.1);
        let is_nearest = |(face, own): (u32, Vec3), other: Vec3| {
            let (sheet, mut is_nearest) = (self.sheet_of(face), true);
            sheet.bvh.overlapping(&round(other), |face| {
                let corners = self.face(sheet.first + face).corners;
                is_nearest &= corners.iter().all(|it| it.distance(other) >= own.distance(other));
            });
            is_nearest
        };
        a == b || (are_one(a, b) && is_nearest(corners[0], b) && is_nearest(corners[1], a))
    }

    fn edge_among_all(&self, index: u32, place: u8, fan: &mut Vec<Side>) -> Edge {
        let own = Side { face: index, place };
        let ends = |side: Side| side.ends(self.face(side.face).corners);
        let [from, to] = ends(own);
        fan.clear();
        self.near(&round(from), |face| {
            let is_same = |a, b| self.are_joined([(face, a), (index, b)]);
            fan.extend([0, 1, 2].map(|place| Side { face, place }).into_iter().filter(|&side| {
                let [a, b] = ends(side);
                (is_same(a, from) && is_same(b, to)) || (is_same(a, to) && is_same(b, from))
            }));
        });
        fan.sort_unstable();
        class(own, fan, |face| self.face(face).triangle())
    }

    fn spokes_of_others(&self, index: u32, place: usize) -> Vec<Vec3> {
        let (hub, mut spokes) = (self.face(index).corners[place], Vec::new());
        self.near_but(&round(hub), Some(self.sheet_of(index)), |other| {
            let corners = self.face(other).corners;
            let is_hub = |corner| self.are_joined([(other, corner), (index, hub)]);
            if corners.into_iter().any(is_hub) {
                spokes.extend(corners.into_iter().filter(|&corner| !is_hub(corner)));
            }
        });
        spokes
    }
}
