//! A hull at a pose. Its corners stay in its own frame, so placing it costs the same at any size.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::convex::Triangle;
use super::quickhull::Wrapped;

/// It answers in world space.
#[derive(Clone, Debug)]
pub(super) struct Polytope {
    pub surface: Arc<Wrapped>,
    pub origin: DVec3,
    pub axes: DMat3,
}

impl Polytope {
    #[inline]
    fn local(&self, vector: DVec3) -> DVec3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.axes;
        DVec3::new(x_axis.dot(vector), y_axis.dot(vector), z_axis.dot(vector))
    }

    #[inline]
    pub fn place(&self, point: DVec3) -> DVec3 {
        self.origin + self.axes * point
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.surface.corners.points.iter().map(|&corner| self.place(corner))
    }

    /// Of its triangles.
    pub fn normals(&self) -> impl Iterator<Item = DVec3> {
        self.surface.normals.iter().map(|&normal| self.axes * normal)
    }

    /// A point on each edge, and the vectors from it to the other end and to a corner on each side.
    pub fn edges(&self) -> impl Iterator<Item = (DVec3, [DVec3; 3])> {
        let at = &self.surface.corners.points;
        self.surface.edges.iter().map(move |&[from, to, left, right]| {
            let arm = |corner: usize| self.axes * (at[corner] - at[from]);
            (self.place(at[from]), [arm(to), arm(left), arm(right)])
        })
    }

    /// From its origin to the corner that is farthest along a unit `direction`.
    #[inline]
    pub fn arm(&self, direction: DVec3) -> DVec3 {
        self.axes * self.surface.corners.farthest(self.local(direction))
    }

    /// The greatest of `direction · x` over it, for a unit `direction`.
    pub fn extent(&self, direction: DVec3) -> f64 {
        let local = self.local(direction);
        self.origin.dot(direction) + self.surface.corners.farthest(local).dot(local)
    }

    pub fn offset_to(&self, point: DVec3) -> DVec3 {
        let point = self.local(point - self.origin);
        let faces = self.surface.triangles().zip(&self.surface.normals);
        let facing = faces.filter(|(corners, normal)| normal.dot(point - corners[0]) > 0.0);
        let offsets =
            facing.map(|(corners, &normal)| Triangle { corners, normal }.offset_to(point));
        let nearest = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        self.axes * nearest.unwrap_or_default()
    }
}

/// Whether an edge with these wings can be the farthest part of its hull along `normal`, or against it.
#[inline]
pub(super) fn can_lead([left, right]: [DVec3; 2], normal: DVec3) -> bool {
    let rounding =
        1e-12 * normal.length_squared() * (left.length_squared() + right.length_squared());
    normal.dot(left) * normal.dot(right) >= -rounding
}
