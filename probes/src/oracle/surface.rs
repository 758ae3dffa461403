//! The gap between a solid and a surface of triangles that have a front.
//!
//! Apart, it is the distance to the nearest triangle. Overlapping, a triangle's own least
//! translation is only a lower bound, for it may lead sideways into the next triangle; and the
//! depth below its plane is only an upper bound, for the solid may be hanging over an edge.
//! Where the two differ, the solid is slid along likely directions until it is clear of that
//! triangle and of those that carry its surface on, and the shortest slide counts. Walls that rise
//! from the surface are overlaps of their own, so in a corner the deeper of the two is reported.

use glam::{DVec3, Vec3};

use super::bounds::{Bounds, Tree};
use super::convex::{Convex, Triangle};
use super::separation::{clearance, each_parting_direction, separation_below};
use super::solid::Solid;
use super::sweep::first_touch;
use super::vectors::{greater, lesser};

/// Metres. A shallower overlap does not stop a slide. It must exceed the touch that ends one.
const GRAZE: f64 = 1e-9;

/// Metres. Bounds on a depth that are this close need no more work: the upper one is taken.
const CLOSE_ENOUGH: f64 = 2e-8;

/// The cosine of the sharpest hollow crease across which a surface still carries on: about 45°.
const GENTLE_CREASE: f64 = 0.7;

/// Metres. How far from a triangle's plane its neighbour may start, besides rounding.
const SEAM: f64 = 1e-5;

/// Directions tried for one solid. Leaving one out can only make a depth read greater.
const MOST_DIRECTIONS: usize = 64;

/// Triangles, as the f32 corners that the engine is given.
#[derive(Clone, Debug)]
pub(super) struct Surface {
    tree: Tree<[Vec3; 3]>,
}

/// A triangle that the solid overlaps.
#[derive(Clone, Copy)]
struct Overlap {
    triangle: Triangle,
    /// The least translation out of this triangle alone, and its direction.
    own_depth: f64,
    own_direction: DVec3,
    plane_depth: f64,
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
            let plane_depth = -clearance(solid, &solid_of(&triangle), triangle.normal);
            if -plane_depth < least {
                let found = separation_below(solid, &solid_of(&triangle), greater(least, 0.0));
                least = lesser(least, found.gap);
                if found.gap < -GRAZE {
                    overlaps.push(Overlap {
                        triangle,
                        own_depth: -found.gap,
                        own_direction: found.direction,
                        plane_depth,
                    });
                }
            }
            greater(least, 0.0)
        });
        if overlaps.is_empty() { least } else { -self.depth(solid, overlaps) }
    }

    /// The longest of the shortest slides out of each overlap.
    fn depth(&self, solid: &Solid, mut overlaps: Vec<Overlap>) -> f64 {
        overlaps.sort_by(|a, b| b.own_depth.total_cmp(&a.own_depth));
        let deepest = overlaps[0];
        let likeliest =
            faces(&deepest.triangle, deepest.own_direction).then_some(deepest.own_direction);
        let mut others = None;
        let mut depth = deepest.own_depth;
        for overlap in &overlaps {
            let enough = depth + CLOSE_ENOUGH;
            let shortest_of = |directions: &[DVec3], mut shortest: f64| {
                for &direction in directions {
                    if shortest <= enough {
                        break;
                    }
                    shortest = self.slide(solid, &overlap.triangle, direction, shortest);
                }
                shortest
            };
            let mut shortest = shortest_of(likeliest.as_slice(), overlap.plane_depth);
            if shortest > enough {
                let others = others.get_or_insert_with(|| self.directions_out(solid));
                shortest = shortest_of(others, shortest);
            }
            depth = greater(depth, shortest);
        }
        depth
    }

    /// Directions in which the solid might best leave the surface, the most promising first.
    fn directions_out(&self, solid: &Solid) -> Vec<DVec3> {
        // A direction ranks higher the deeper its triangle is overlapped, and the nearer it comes
        // to being that triangle's shortest way out.
        let mut ranked = Vec::new();
        self.tree.each_near(&solid.bounds(), 0.0, |corners| {
            let triangle = Triangle::new(widen(corners));
            let other = solid_of(&triangle);
            let own = separation_below(solid, &other, 0.0);
            if own.gap < 0.0 {
                let in_front = clearance(solid, &other, triangle.normal);
                ranked.push((own.gap, triangle.normal));
                each_parting_direction(solid, &other, |direction| {
                    let room = clearance(solid, &other, direction);
                    if room > in_front && faces(&triangle, direction) {
                        ranked.push((own.gap * (own.gap / room), direction));
                    }
                });
            }
            0.0
        });
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut directions: Vec<DVec3> = Vec::new();
        for (_, direction) in ranked {
            if directions.len() == MOST_DIRECTIONS {
                break;
            }
            if !directions.iter().any(|known| known.abs_diff_eq(direction, 1e-12)) {
                directions.push(direction);
            }
        }
        directions
    }

    /// How far the solid must go along `direction` to be clear of `start` and of the surface that
    /// carries on from it, or `limit` if that is less.
    fn slide(&self, solid: &Solid, start: &Triangle, direction: DVec3, limit: f64) -> f64 {
        let mut travelled = 0.0;
        let mut last = *start;
        loop {
            let here = solid.moved(direction * travelled);
            let step = way_through(&here, &last, direction, limit - travelled);
            // Each step leaves one triangle for good, so there are no more steps than triangles.
            travelled += greater(step, GRAZE);
            if travelled >= limit {
                return limit;
            }
            match self.next_in_the_way(&solid.moved(direction * travelled), start, &last) {
                Some(next) => last = next,
                None => return travelled,
            }
        }
    }

    fn next_in_the_way(
        &self,
        solid: &Solid,
        start: &Triangle,
        last: &Triangle,
    ) -> Option<Triangle> {
        let mut found = None;
        self.tree.each_near(&solid.bounds(), 0.0, |corners| {
            let next = Triangle::new(widen(corners));
            if (carries_on(last, &next) || carries_on(start, &next)) && overlap(solid, &next) {
                found = Some(next);
                return f64::NEG_INFINITY;
            }
            0.0
        });
        found
    }
}

/// How far a solid that overlaps `triangle` must go along `direction` to be clear of it. Infinite
/// if `limit` is not far enough.
fn way_through(solid: &Solid, triangle: &Triangle, direction: DVec3, limit: f64) -> f64 {
    let other = solid_of(triangle);
    let beyond = lesser(-clearance(solid, &other, direction), limit);
    match first_touch(&solid.moved(direction * beyond), -direction * beyond, &other) {
        Some(0.0) if beyond == limit => f64::INFINITY,
        back => beyond * (1.0 - back.unwrap_or(0.0)),
    }
}

fn overlap(solid: &Solid, triangle: &Triangle) -> bool {
    separation_below(solid, &solid_of(triangle), -GRAZE).gap < -GRAZE
}

/// Whether `next` meets the plane of `from` and bends away from it, or rises from it only gently.
fn carries_on(from: &Triangle, next: &Triangle) -> bool {
    let magnitude = Bounds::of_points(next.corners).magnitude();
    let seam = SEAM + 4.0 * f64::from(f32::EPSILON) * magnitude;
    let plane = from.corners[0].dot(from.normal);
    let (low, high) = Convex::Triangle(*next).shadow(from.normal);
    let meets = low <= plane + seam && high >= plane - seam;
    meets && (high <= plane + seam || from.normal.dot(next.normal) > GENTLE_CREASE)
}

/// Whether `direction` leads to the triangle's front or along its plane, and not out at the back.
fn faces(triangle: &Triangle, direction: DVec3) -> bool {
    triangle.normal.dot(direction) > -1e-6
}

fn solid_of(triangle: &Triangle) -> Solid {
    Solid::sharp(Convex::Triangle(*triangle))
}

fn widen(corners: &[Vec3; 3]) -> [DVec3; 3] {
    corners.map(|corner| corner.as_dvec3())
}
