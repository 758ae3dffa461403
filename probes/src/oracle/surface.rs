//! The gap between a solid and a surface of triangles that have a front.

use glam::{DVec3, Vec3};

use super::bounds::{Bounds, Tree};
use super::convex::{Convex, Triangle};
use super::separation::{clearance, separation_below};
use super::slide::{self, GRAZE, Overlap};
use super::solid::Solid;
use super::vectors::{greater, lesser};

/// Triangles, as the f32 corners that the engine is given.
#[derive(Clone, Debug)]
pub(super) struct Surface {
    tree: Tree<[Vec3; 3]>,
}

impl Surface {
    /// Triangles of no area have no front, and are left out.
    pub fn new(mut triangles: Vec<[Vec3; 3]>) -> Self {
        triangles.retain(|corners| {
            let [a, b, c] = widen(corners);
            (b - a).cross(c - a) != DVec3::ZERO
        });
        Self { tree: Tree::new(&triangles, |corners| Bounds::of_points(widen(corners))) }
    }

    /// The signed gap, or `up_to` if that is less. `up_to` is not negative.
    pub fn gap(&self, solid: &Solid, up_to: f64) -> f64 {
        let mut least = up_to;
        let mut overlaps = Vec::new();
        self.tree.each_near(&solid.bounds(), up_to, |corners| {
            let triangle = Triangle::new(widen(corners));
            let in_front = clearance(solid, &triangle.solid(), triangle.normal);
            if in_front < least {
                let own = separation_below(solid, &triangle.solid(), greater(least, 0.0));
                least = lesser(least, own.gap);
                if own.gap < -GRAZE {
                    overlaps.push(Overlap { triangle, own, plane_depth: -in_front });
                }
            }
            greater(least, 0.0)
        });
        if overlaps.is_empty() { least } else { -slide::depth(self, solid, overlaps) }
    }

    /// Offers each triangle whose bounds meet the solid's, until one is taken.
    pub fn find_near(
        &self,
        solid: &Solid,
        mut take: impl FnMut(&Triangle) -> bool,
    ) -> Option<Triangle> {
        let mut taken = None;
        self.tree.each_near(&solid.bounds(), 0.0, |corners| {
            taken = Some(Triangle::new(widen(corners))).filter(&mut take);
            if taken.is_some() { f64::NEG_INFINITY } else { 0.0 }
        });
        taken
    }

    /// Visits each triangle whose bounds meet the solid's.
    pub fn each_near(&self, solid: &Solid, mut visit: impl FnMut(&Triangle)) {
        self.find_near(solid, |triangle| {
            visit(triangle);
            false
        });
    }
}

impl Triangle {
    pub fn solid(&self) -> Solid {
        Solid::sharp(Convex::Triangle(*self))
    }
}

fn widen(corners: &[Vec3; 3]) -> [DVec3; 3] {
    corners.map(|corner| corner.as_dvec3())
}
