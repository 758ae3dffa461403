//! A triangle of the map, and the pages that they are kept in.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::geometry::Triangle;
use crate::math::Aabb;
use crate::shape::Material;

/// Faces to a page. A change to the map copies only the pages that it writes to.
pub const PAGE: u32 = 256;

pub type Page = Arc<[Face]>;

/// An edge, as one of its faces sees it. Which way the faces look does not matter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    /// A neighbour carries the plane on.
    Flat,
    /// Other faces close round it, so that nothing convex can reach it but through them.
    Buried,
    /// This face and the `neighbour` are the sides of a wedge of under half a turn, which holds
    /// any others. Only the face with the lower index makes contacts for the edge.
    Sharp { neighbour: u32, place: u8 },
    /// There is no neighbour.
    Open,
}

impl Edge {
    pub fn is_sharp(self) -> bool {
        matches!(self, Self::Sharp { .. } | Self::Open)
    }
}

/// What a builder was told of a triangle, besides its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finish {
    pub material: Material,
    /// Whether it stops bodies only from its front.
    pub is_one_way: bool,
    /// The number of its mesh.
    pub mesh: u32,
}

#[derive(Clone, Debug)]
pub struct Face {
    pub corners: [Vec3; 3],
    /// A vertex is named by the first corner that is at it: three times its face's index, plus its place.
    pub vertices: [u32; 3],
    pub edges: [Edge; 3],
    pub normal: DVec3,
    pub material: Material,
    pub is_one_way: bool,
    pub mesh: u32,
    /// Its place among all the triangles given to the builder.
    pub source: u32,
}

impl Face {
    #[inline]
    pub fn triangle(&self) -> Triangle {
        Triangle { corners: self.corners.map(|corner| corner.as_dvec3()), normal: self.normal }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of_points(self.corners)
    }

    pub fn finish(&self) -> Finish {
        Finish { material: self.material, is_one_way: self.is_one_way, mesh: self.mesh }
    }
}

#[inline]
pub fn face_in(pages: &[Page], index: u32) -> &Face {
    &pages[(index / PAGE) as usize][(index % PAGE) as usize]
}
