//! A scene's map as the laws see it: triangles that are met from both sides, and bounds.

use glam::{DVec3, Vec3};

use super::bounds::{Bounds, Tree};
use super::detour::{Crossing, crossings};
use super::extremes::Limited;
use super::separation::{Separation, separation_below};
use super::solid::Solid;
use crate::scene::MapPiece;

#[derive(Clone, Debug)]
pub struct Walls {
    /// Each triangle's corners and friction.
    tree: Tree<([Vec3; 3], f32)>,
    planes: Vec<Plane>,
    /// Round the triangles, if there are any.
    pub extent: Option<Bounds>,
}

#[derive(Clone, Copy, Debug)]
struct Plane {
    point: DVec3,
    normal: DVec3,
    friction: f32,
}

impl Walls {
    pub fn new(map: &[MapPiece]) -> Self {
        let (mut triangles, mut planes) = (Vec::new(), Vec::new());
        for piece in map {
            let (mesh, friction) = (piece.mesh(), piece.friction);
            let corners = mesh.triangles.iter().map(|it| it.map(|at| mesh.vertices[at as usize]));
            triangles.extend(corners.map(|corners| (corners, friction)));
            planes.extend(piece.bound_normal().map(|normal| Plane {
                point: piece.position.into(),
                normal: normal.as_dvec3().normalize(),
                friction,
            }));
        }
        triangles.retain(|(corners, _)| {
            let [a, b, c] = corners.map(DVec3::from);
            (b - a).cross(c - a) != DVec3::ZERO
        });
        let bounds = |(corners, _): &([Vec3; 3], f32)| Bounds::of_points(corners.map(DVec3::from));
        let extent = triangles.iter().map(bounds).reduce(Bounds::with);
        Self { tree: Tree::new(&triangles, bounds), planes, extent }
    }

    /// How `solid` stands to the nearest or deepest part of the map, if the gap is under `up_to`.
    ///
    /// A depth is the least move out of one triangle, by either side. Leaving them all can only be longer.
    pub fn nearest(&self, solid: &Solid, up_to: f64) -> Option<Separation> {
        let mut best = Separation { gap: up_to, direction: DVec3::ZERO };
        for &Plane { point, normal, .. } in &self.planes {
            let gap = -solid.extent(-normal) - normal.dot(point);
            if gap < best.gap {
                best = Separation { gap, direction: normal };
            }
        }
        self.tree.each_near(&solid.bounds(), best.gap.at_least(0.0), |(corners, _)| {
            let own = separation_below(solid, &Solid::triangle(corners.map(DVec3::from)), best.gap);
            if own.gap < best.gap {
                best = own;
            }
            best.gap.at_least(0.0)
        });
        (best.gap < up_to).then_some(best)
    }

    /// Visits each triangle whose box meets `bounds`, with its friction. A bound comes as one triangle
    /// that reaches well past them.
    pub fn each_in(&self, bounds: &Bounds, mut visit: impl FnMut([DVec3; 3], f64)) {
        self.tree.each_near(bounds, 0.0, |&(corners, friction)| {
            visit(corners.map(DVec3::from), friction.into());
            0.0
        });
        let (middle, half) = ((bounds.low + bounds.high) / 2.0, (bounds.high - bounds.low) / 2.0);
        for &Plane { point, normal, friction } in &self.planes {
            let height = normal.dot(middle - point);
            if height.abs() <= half.dot(normal.abs()) {
                let (foot, size) = (middle - normal * height, 8.0 * half.length() + 1.0);
                let u = normal.any_orthonormal_vector() * size;
                let v = normal.cross(u);
                visit([foot + u, foot - u + v, foot - u - v], friction.into());
            }
        }
    }

    pub fn triangles_in(&self, bounds: &Bounds) -> Vec<[DVec3; 3]> {
        let mut triangles = Vec::new();
        self.each_in(bounds, |corners, _| triangles.push(corners));
        triangles
    }

    /// The least and the greatest friction of the map within `bounds`, if any of it is.
    pub fn friction_in(&self, bounds: &Bounds) -> Option<[f64; 2]> {
        let mut range: Option<[f64; 2]> = None;
        self.each_in(bounds, |_, friction| {
            let [low, high] = range.unwrap_or([friction; 2]);
            range = Some([low.at_most(friction), high.at_least(friction)]);
        });
        range
    }

    /// Whether any triangle's box, or the solid behind any bound, meets `bounds`.
    pub fn reaches(&self, bounds: &Bounds) -> bool {
        let (middle, half) = ((bounds.low + bounds.high) / 2.0, (bounds.high - bounds.low) / 2.0);
        let meets = |it: &Plane| it.normal.dot(middle - it.point) <= half.dot(it.normal.abs());
        let mut reaches = self.planes.iter().any(meets);
        self.tree.each_near(bounds, 0.0, |_| {
            reaches = true;
            f64::NEG_INFINITY
        });
        reaches
    }

    /// Whether the line from `from` to `to` crosses nothing.
    pub fn is_open(&self, from: DVec3, to: DVec3) -> bool {
        crossings(&self.triangles_in(&Bounds::of_points([from, to])), [from, to]).is_empty()
    }

    /// Whether nothing is over a point.
    pub fn is_under_the_sky(&self, point: DVec3) -> bool {
        self.is_open(point, self.above(point))
    }

    fn above(&self, point: DVec3) -> DVec3 {
        point.with_y(self.extent.map_or(point.y, |extent| extent.high.y.at_least(point.y)) + 1.0)
    }

    /// Whether a point is in a block or under the ground: going up, it comes out of more than it went into.
    pub fn buries(&self, point: DVec3) -> bool {
        let line = [point, self.above(point)];
        let mut crossed = crossings(&self.triangles_in(&Bounds::of_points(line)), line);
        let left = |it: &Crossing| it.beyond / it.normal.y.abs();
        crossed.sort_by(|a, b| left(b).total_cmp(&left(a)));
        let mut depth = 0;
        let comes_out = |it: &Crossing| {
            depth += if it.is_from_the_front { 1 } else { -1 };
            depth < 0
        };
        self.planes.iter().any(|plane| plane.normal.dot(point - plane.point) < 0.0)
            || crossed.iter().any(comes_out)
    }
}
