//! How deep a solid is in a surface of triangles.
//!
//! A triangle's own least translation is only a lower bound, for it may lead sideways into the next
//! triangle; and the depth below its plane is only an upper bound, for the solid may be hanging over
//! an edge. Where the two differ, the solid is slid along likely directions until it is clear of
//! that triangle and of those that carry its surface on, and the shortest slide counts. Walls that
//! rise from the surface are overlaps of their own, so in a corner the deeper of the two is reported.

use glam::DVec3;

use super::bounds::Bounds;
use super::convex::{Convex, Triangle};
use super::separation::{Separation, clearance, each_parting_direction, separation_below};
use super::solid::Solid;
use super::surface::Oriented;
use super::sweep::first_touch;
use super::vectors::{greater, lesser, unit};

/// Metres. A shallower overlap does not stop a slide. It must exceed the touch that ends one.
pub(super) const GRAZE: f64 = 1e-9;

/// Metres. Bounds on a depth that are this close need no more work.
const CLOSE_ENOUGH: f64 = 2e-8;

/// The cosine of the sharpest hollow crease across which a surface still carries on: about 45°.
pub(super) const GENTLE_CREASE: f64 = 0.7;

/// Metres. How far from a triangle's plane its neighbour may start, besides rounding.
pub(super) const SEAM: f64 = 1e-5;

/// Directions tried for one solid. Leaving one out can only make a depth read greater.
const MOST_DIRECTIONS: usize = 64;

/// The most deeply overlapped triangles propose those directions, up to this many.
const MOST_PROPOSERS: usize = 12;

/// Triangles looked at by one solid's slides. A solid deep among hundreds of triangles uses them up,
/// and then reads one slide clear of them all, which can only be longer than the best.
const BUDGET: usize = 16_000;

/// What sliding past a triangle costs, as a count of triangles looked at.
const STEP_COST: usize = 8;

/// A triangle that the solid overlaps.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    pub triangle: Triangle,
    /// From this triangle alone.
    pub own: Separation,
    pub plane_depth: f64,
}

/// The longest of the shortest slides out of each of the `overlaps`, of which there is at least one.
/// The solid is known to be `at_least` as deep, which allows for each overlap's own gap.
pub(super) fn depth(
    surface: Oriented,
    solid: &Solid,
    mut overlaps: Vec<Overlap>,
    at_least: f64,
) -> f64 {
    overlaps.sort_by(|a, b| a.own.gap.total_cmp(&b.own.gap));
    let Overlap { triangle, own, .. } = overlaps[0];
    let likeliest = faces(&triangle, own.direction).then_some(own.direction);
    let mut slider = Slider { surface, solid, spent: 0 };
    let mut depth = at_least;

    let mut ceiling = overlaps.iter().map(|overlap| overlap.plane_depth).fold(depth, greater);
    if ceiling <= depth + CLOSE_ENOUGH {
        return ceiling;
    }

    // The usual case: the way out of the deepest triangle is a way out of them all.
    if let Some(direction) = likeliest {
        let needs = |overlap: &Overlap| -clearance(solid, &overlap.triangle.solid(), direction);
        let distance = overlaps.iter().map(needs).fold(depth, greater);
        if distance <= depth + CLOSE_ENOUGH && slider.frees(direction, distance) {
            return distance;
        }
    }

    // No slide out of one triangle is longer than a slide the same way that clears them all.
    ceiling = likeliest.map_or(ceiling, |direction| slider.clear_of_all(direction, ceiling));
    let mut favourites = Vec::from_iter(likeliest);
    let mut others = None;
    for Overlap { triangle, plane_depth, .. } in &overlaps {
        let enough = depth + CLOSE_ENOUGH;
        let mut shortest = lesser(*plane_depth, ceiling);
        slider.shorten(&mut shortest, triangle, &favourites, enough);
        if shortest > enough && slider.spent < BUDGET {
            let others = others.get_or_insert_with(|| slider.directions_out());
            if let Some(direction) = slider.shorten(&mut shortest, triangle, others, enough)
                && overlaps.iter().all(|overlap| faces(&overlap.triangle, direction))
            {
                ceiling = slider.clear_of_all(direction, ceiling);
                favourites.retain(|&known| known != direction);
                favourites.insert(0, direction);
            }
        }
        depth = greater(depth, shortest);
    }
    if slider.spent >= BUDGET {
        let mean_normal = unit(overlaps.iter().map(|overlap| overlap.triangle.normal).sum());
        depth = mean_normal.map_or(depth, |direction| slider.clear_of_all(direction, depth));
    }
    depth
}

struct Slider<'a> {
    surface: Oriented<'a>,
    solid: &'a Solid,
    spent: usize,
}

impl Slider<'_> {
    /// Whether the solid overlaps nothing once moved.
    fn frees(&self, direction: DVec3, distance: f64) -> bool {
        let moved = self.solid.moved(direction * distance);
        self.surface
            .farthest_near(&moved, direction, |next| blocks(next, &moved, direction))
            .is_none()
    }

    /// The most deeply overlapped triangles, each with its own gap.
    fn proposers(&self) -> Vec<(f64, Triangle)> {
        let (mut deepest, mut limit) = (Vec::<(f64, Triangle)>::new(), 0.0);
        self.surface.each_near(self.solid, limit, |triangle| {
            let own = separation_below(self.solid, &triangle.solid(), limit).gap;
            if own < limit {
                deepest.insert(deepest.partition_point(|known| known.0 <= own), (own, *triangle));
                deepest.truncate(MOST_PROPOSERS);
                limit = deepest.get(MOST_PROPOSERS - 1).map_or(limit, |last| last.0 - GRAZE);
            }
            limit
        });
        deepest
    }

    /// Directions in which the solid might best leave the surface, the most promising first.
    fn directions_out(&self) -> Vec<DVec3> {
        // A direction ranks higher the deeper its triangle is overlapped, and the nearer it comes
        // to being that triangle's shortest way out.
        let mut ranked = Vec::new();
        for (own, triangle) in self.proposers() {
            let other = triangle.solid();
            let in_front = clearance(self.solid, &other, triangle.normal);
            ranked.push((own, triangle.normal));
            each_parting_direction(self.solid, &other, |direction| {
                if faces(&triangle, direction) {
                    let room = clearance(self.solid, &other, direction);
                    if room > in_front {
                        ranked.push((own * (own / room), direction));
                    }
                }
            });
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut directions: Vec<DVec3> = Vec::new();
        for (_, direction) in ranked {
            let is_known = |known: &DVec3| known.abs_diff_eq(direction, 1e-12);
            if directions.len() < MOST_DIRECTIONS && !directions.iter().any(is_known) {
                directions.push(direction);
            }
        }
        directions
    }

    /// Lowers `shortest` to the shortest slide from `start`, and returns its direction if there is
    /// one. Stops at a slide that is short `enough`.
    fn shorten(
        &mut self,
        shortest: &mut f64,
        start: &Triangle,
        directions: &[DVec3],
        enough: f64,
    ) -> Option<DVec3> {
        let mut best = None;
        for &direction in directions {
            if *shortest <= enough {
                break;
            }
            // The way back from a ceiling that was met from behind is no way out of the floor.
            if self.surface.has_flips() && start.normal.dot(direction) < -GENTLE_CREASE {
                continue;
            }
            let distance = self.slide(start, direction, *shortest);
            if distance < *shortest {
                (*shortest, best) = (distance, Some(direction));
            }
        }
        best
    }

    /// How far the solid must go along `direction` to be clear of `start` and of the surface that
    /// carries on from it, or `limit` if that is less.
    fn slide(&mut self, start: &Triangle, direction: DVec3, limit: f64) -> f64 {
        let (mut travelled, mut here, mut last) = (0.0, self.solid.clone(), *start);
        while self.spent < BUDGET {
            self.spent += STEP_COST;
            travelled += way_through(&here, &last, direction, limit - travelled);
            if travelled >= limit {
                break;
            }
            here = self.solid.moved(direction * travelled);
            let in_the_way = |next: &Triangle| {
                self.spent += 1;
                (carries_on(&last, next) || carries_on(start, next))
                    && blocks(next, &here, direction)
            };
            match self.surface.farthest_near(&here, direction, in_the_way) {
                Some(next) => last = next,
                None => return travelled,
            }
        }
        limit
    }

    /// How far the solid must go along `direction` to overlap nothing, or `limit` if that is less.
    fn clear_of_all(&self, direction: DVec3, limit: f64) -> f64 {
        let mut travelled = 0.0;
        // Each round leaves at least one triangle for good.
        while travelled < limit {
            let here = self.solid.moved(direction * travelled);
            let in_the_way = |next: &Triangle| blocks(next, &here, direction);
            let Some(next) = self.surface.farthest_near(&here, direction, in_the_way) else {
                return travelled;
            };
            travelled += way_through(&here, &next, direction, limit - travelled);
        }
        limit
    }
}

/// How far a solid that overlaps `triangle` must go along `direction` to be clear of it. Infinite
/// if `limit` is not far enough, and never zero.
fn way_through(solid: &Solid, triangle: &Triangle, direction: DVec3, limit: f64) -> f64 {
    let other = triangle.solid();
    let beyond = lesser(-clearance(solid, &other, direction), limit);
    match first_touch(&solid.moved(direction * beyond), -direction * beyond, &other) {
        Some(0.0) if beyond == limit => f64::INFINITY,
        back => greater(beyond * (1.0 - back.unwrap_or(0.0)), GRAZE),
    }
}

/// Whether the triangle overlaps the solid. `heading` often shows at once that it does not.
fn blocks(triangle: &Triangle, solid: &Solid, heading: DVec3) -> bool {
    let other = triangle.solid();
    clearance(solid, &other, heading) < -GRAZE
        && separation_below(solid, &other, -GRAZE).gap < -GRAZE
}

/// Whether `next` meets the plane of `from` and bends away from it, or rises from it only gently.
pub(super) fn carries_on(from: &Triangle, next: &Triangle) -> bool {
    let seam = seam(next);
    let plane = from.corners[0].dot(from.normal);
    let (low, high) = Convex::Triangle(*next).shadow(from.normal);
    let meets = low <= plane + seam && high >= plane - seam;
    meets && (high <= plane + seam || from.normal.dot(next.normal) > GENTLE_CREASE)
}

/// [`SEAM`], and the rounding of the triangle's corners.
pub(super) fn seam(triangle: &Triangle) -> f64 {
    SEAM + 4.0 * f64::from(f32::EPSILON) * Bounds::of_points(triangle.corners).magnitude()
}

/// Whether `direction` leads to the triangle's front or along its plane, and not out at the back.
fn faces(triangle: &Triangle, direction: DVec3) -> bool {
    triangle.normal.dot(direction) > -1e-6
}
