//! Which side of the map's surfaces a thing is on, from where it has been.

use super::convex::Triangle;
use super::separation::{clearance, separation, separation_below};
use super::slide::{GENTLE_CREASE, GRAZE, carries_on, seam};
use super::solid::Solid;
use super::surface::Surface;

/// A direction whose cosine with a normal is less than this runs along the plane, or behind it.
const ALONG_THE_PLANE: f64 = 1e-6;

/// What [`Terrain::follow`](super::Terrain::follow) remembers of one thing. Start from the default.
#[derive(Clone, Debug, Default)]
pub struct Sides {
    pub(super) last: Option<Solid>,
    /// By the triangles' numbers.
    pub(super) crossings: Vec<Crossing>,
    /// The grounds that it came down through, and is still under.
    pub(super) fallen_through: Vec<usize>,
}

/// A triangle that a thing overlaps with its centre behind it. It has either sunk more than half
/// way from the front, or come from behind.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub number: usize,
    pub triangle: Triangle,
    pub is_from_behind: bool,
}

impl Sides {
    /// The crossings of the thing, now that it has moved to be `solid`.
    pub(super) fn crossings_of(&self, solid: &Solid, surface: &Surface) -> Vec<Crossing> {
        let (centre, mut crossings) = (solid.core.centre(), Vec::new());
        surface.each_facing_away(solid, centre, |number, triangle| {
            if separation_below(solid, &triangle.solid(), -GRAZE).gap < -GRAZE {
                let is_from_behind = self.came_from_behind(solid, number, &triangle);
                crossings.push(Crossing { number, triangle, is_from_behind });
            }
        });
        crossings.sort_unstable_by_key(|crossing| crossing.number);
        crossings
    }

    fn came_from_behind(&self, solid: &Solid, number: usize, triangle: &Triangle) -> bool {
        let Some(last) = &self.last else {
            // Placed against the back, give or take rounding, and not part way through.
            return clearance(solid, &triangle.solid(), -triangle.normal) >= -seam(triangle);
        };
        if let Ok(at) = self.crossings.binary_search_by_key(&number, |crossing| crossing.number) {
            return self.crossings[at].is_from_behind;
        }
        if triangle.normal.dot(last.core.centre() - triangle.corners[0]) >= 0.0 {
            return false;
        }
        // Sliding over a seam, a thing meets the next triangle edge on and keeps its side.
        let is_on_the_sheet = |from_behind: bool| {
            self.crossings.iter().any(|crossing| {
                crossing.is_from_behind == from_behind
                    && crossing.triangle.normal.dot(triangle.normal) > GENTLE_CREASE
                    && carries_on(&crossing.triangle, triangle)
            })
        };
        let approach = || separation(last, &triangle.solid()).direction.dot(triangle.normal);
        !is_on_the_sheet(false) && (is_on_the_sheet(true) || approach() < ALONG_THE_PLANE)
    }
}
