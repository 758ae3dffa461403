//! The gap between a solid and a surface of triangles that have a front.

use glam::{DVec3, Vec3};

use super::bounds::{Bounds, Tree};
use super::convex::{Convex, Triangle};
use super::flat::is_sunk_to_plane_depth;
use super::separation::{clearance, separation_below};
use super::slide::{self, GRAZE, Overlap};
use super::solid::Solid;
use super::vectors::{greater, lesser};

/// With this many overlaps, it pays to ask whether they are all of one flat floor.
const MANY: usize = 4;

/// Metres. Triangles in one plane give depths below it that differ by about this much.
const ROUNDING: f64 = 1e-13;

/// Triangles, as the f32 corners that the engine is given.
#[derive(Clone, Debug)]
pub(super) struct Surface {
    /// Each with its number.
    tree: Tree<(usize, [Vec3; 3])>,
}

impl Surface {
    /// Triangles of no area have no front, and are left out.
    pub fn new(mut triangles: Vec<[Vec3; 3]>) -> Self {
        triangles.retain(|corners| {
            let [a, b, c] = widen(corners);
            (b - a).cross(c - a) != DVec3::ZERO
        });
        let numbered: Vec<_> = triangles.into_iter().enumerate().collect();
        Self { tree: Tree::new(&numbered, |(_, corners)| Bounds::of_points(widen(corners))) }
    }

    /// The signed gap, or `up_to` if that is less. `up_to` is not negative.
    pub fn gap(&self, solid: &Solid, up_to: f64) -> f64 {
        Oriented { surface: self, flipped: &[] }.gap(solid, up_to, f64::INFINITY)
    }

    /// The depth of a solid that may leave by the back the triangles that it met `from_behind`,
    /// whose numbers ascend.
    pub fn depth(&self, solid: &Solid, from_behind: &[usize]) -> f64 {
        let depth =
            |flipped, at_most| -Oriented { surface: self, flipped }.gap(solid, 0.0, at_most);
        match from_behind {
            [] => depth(&[], f64::INFINITY),
            _ => depth(&[], depth(from_behind, f64::INFINITY)),
        }
    }

    /// Visits the triangles near the solid that have `point` behind them, with their numbers.
    pub fn each_facing_away(
        &self,
        solid: &Solid,
        point: DVec3,
        mut visit: impl FnMut(usize, Triangle),
    ) {
        let least_gap = least_gap_to(solid);
        self.tree.search(
            |node| least_gap(node, 0.0),
            0.0,
            |(number, corners)| {
                let [a, b, c] = widen(corners);
                if (b - a).cross(c - a).dot(point - a) < 0.0 {
                    visit(*number, Triangle::new([a, b, c]));
                }
                0.0
            },
        );
    }
}

/// A surface with some of its triangles turned to face the other way.
#[derive(Clone, Copy)]
pub(super) struct Oriented<'a> {
    surface: &'a Surface,
    /// Their numbers, ascending.
    flipped: &'a [usize],
}

impl Oriented<'_> {
    /// As [`Surface::gap`], for a solid that is known to have a way out no longer than `at_most`.
    fn gap(&self, solid: &Solid, up_to: f64, at_most: f64) -> f64 {
        let mut least = up_to;
        let mut overlaps = Vec::new();
        self.each_near(solid, up_to, |&triangle| {
            let in_front = greater(clearance(solid, &triangle.solid(), triangle.normal), -at_most);
            if least < 0.0 && in_front >= -GRAZE {
                // A solid at rest grazes every triangle under it. Their plane is as good a measure.
                least = lesser(least, in_front);
            } else if in_front < least {
                let own = separation_below(solid, &triangle.solid(), greater(least, 0.0));
                least = lesser(least, own.gap);
                if own.gap < -GRAZE {
                    let overlap = Overlap { triangle, own, plane_depth: -in_front };
                    overlaps.push(overlap);
                    if overlaps.len() == MANY
                        && in_front > -at_most
                        && is_sunk_to_plane_depth(*self, solid, &overlap)
                    {
                        least = lesser(least, in_front - ROUNDING);
                        overlaps.retain(|known| known.plane_depth > -least);
                    }
                }
            }
            greater(least, 0.0)
        });
        if overlaps.is_empty() { least } else { -slide::depth(*self, solid, overlaps, -least) }
    }

    pub fn has_flips(&self) -> bool {
        !self.flipped.is_empty()
    }

    fn triangle(&self, (number, corners): &(usize, [Vec3; 3])) -> Triangle {
        let [a, b, c] = widen(corners);
        Triangle::new(if self.flipped.binary_search(number).is_ok() {
            [a, c, b]
        } else {
            [a, b, c]
        })
    }

    /// Visits the triangles whose gap to the solid may be at most `reach`, roughly the nearest
    /// first. Each visit returns the reach still of interest.
    pub fn each_near(&self, solid: &Solid, reach: f64, mut visit: impl FnMut(&Triangle) -> f64) {
        let least_gap = least_gap_to(solid);
        let cost = |node: &Bounds| least_gap(node, reach);
        self.surface.tree.search(cost, reach, |item| visit(&self.triangle(item)));
    }

    /// Of the triangles that the solid has yet to pass along `heading`, are near it and are
    /// accepted, the one that reaches farthest that way.
    pub fn farthest_near(
        &self,
        solid: &Solid,
        heading: DVec3,
        mut accepts: impl FnMut(&Triangle) -> bool,
    ) -> Option<Triangle> {
        let least_gap = least_gap_to(solid);
        let cost = |node: &Bounds| match least_gap(node, 0.0) > 0.0 {
            true => f64::INFINITY,
            false => -node.extent(heading),
        };
        let (mut found, mut limit) = (None, solid.core.extent(-heading) + solid.radius - GRAZE);
        self.surface.tree.search(cost, limit, |item| {
            let triangle = self.triangle(item);
            let cost = -Convex::Triangle(triangle).extent(heading);
            if cost <= limit && accepts(&triangle) {
                (found, limit) = (Some(triangle), cost - GRAZE);
            }
            limit
        });
        found
    }
}

/// A lower bound on the gap from the solid to anything within some bounds, which need only be
/// tight below a reach. The solid's own axes rule out most of a floor under a tilted slab.
fn least_gap_to(solid: &Solid) -> impl Fn(&Bounds, f64) -> f64 {
    let (bounds, own_box) = (solid.bounds(), solid.core.oriented_box());
    move |node, reach| match (bounds.clearance(node), &own_box) {
        (gap, Some(own_box)) if gap <= reach => {
            greater(gap, own_box.clearance(node) - solid.radius)
        }
        (gap, _) => gap,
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
