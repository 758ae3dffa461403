//! Riding round a bend of many facets.
//!
//! A move that crosses some would be borne by the one that it ends on, which leans back. That is a
//! drag, and would soon stop a marble in a bowl. RATTLE needs the push to be along the normal that the
//! step begins with, so the facet that bears the body is asked to lift it over those ahead.

use super::rows::Asking;
use super::sides::Sides;
use super::{Link, Member};
use crate::collision::{Manifolds, Patch, Point};
use crate::math::max;
use crate::tolerance::{COPLANAR, LANDED};

/// Cosine of 10°. A facet that is turned further is no part of the same bend.
const SAME_BEND: f32 = 0.985;
/// The share by which it is lifted higher, so that the facets ahead bear nothing.
const SPARE: f32 = 0.02;

impl Asking {
    /// For a move of this `step`, once a link has added the constraints from `first` on.
    pub(super) fn ride_the_bend(
        &mut self,
        (link, members): (&Link, [&Member; 2]),
        manifolds: &Manifolds,
        first: usize,
        step: f32,
    ) {
        for (constraint, source) in self.constraints[first..].iter().zip(&self.sources[first..]) {
            for row in constraint.rows.clone() {
                let point = &manifolds.points[self.places[row]];
                if point.force > 0.0 && point.separation <= 2.0 * LANDED as f32 {
                    let bearing = (&manifolds.patches[source.patch], point);
                    let rise = rise_of(bearing, (link, members), manifolds, step);
                    if rise > 0.0 {
                        self.rows[row].target = max(self.rows[row].target, rise);
                    }
                }
            }
        }
    }
}

/// How fast a point must leave the patch that bears it, to clear the facets that it comes to in a `step`.
fn rise_of(
    (patch, point): (&Patch, &Point),
    (link, members): (&Link, [&Member; 2]),
    manifolds: &Manifolds,
    step: f32,
) -> f32 {
    let centre_of = |patch: &Patch, point: &Point| point.arm + patch.normal * patch.roundness;
    let closing = |patch: &Patch, point: &Point| Sides::of(members, patch).closing()(point.lever);
    let mut rise = 0.0;
    for ahead in &manifolds.patches[link.contact.patches.clone()] {
        let cosine = ahead.normal.dot(patch.normal);
        if cosine < SAME_BEND
            || ahead.normal.distance_squared(patch.normal) < (COPLANAR * COPLANAR) as f32
        {
            continue;
        }
        let is_the_same = |it: &&Point| {
            centre_of(ahead, it).distance_squared(centre_of(patch, point))
                < (link.slop * link.slop) as f32
        };
        for next in manifolds.points[ahead.points.clone()].iter().filter(is_the_same) {
            let over = closing(ahead, next) - max(next.separation, 0.0) / step;
            rise = max(rise, over / cosine - closing(patch, point));
        }
    }
    rise * (1.0 + SPARE)
}
