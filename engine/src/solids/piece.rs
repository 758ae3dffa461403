//! The triangles and convex shapes that queries are measured against, one at a time.

use glam::DVec3;

use crate::body::BodyId;
use crate::geometry::sweep::{Inside, close_in, first_touch, leaves, stays_clear};
use crate::geometry::{Convex, Gap, Landing, Round, Triangle, gap};
use crate::handles::Actor;
use crate::map::{Bound, Edge, Map};
use crate::math::{min, sign};
use crate::tolerance::{ARRIVED, TOUCH};

/// Ordered as ties are settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Face(u32),
    Bound(u32),
    /// With the place of the collider.
    Body(BodyId, u16),
    Actor(Actor),
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    /// With, for each edge, whether a neighbour carries its plane on.
    Triangle(Triangle, [bool; 3]),
    Bound(&'a Bound),
    Convex(Convex<'a>),
}

#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub part: Part,
    pub piece: Piece<'a>,
    /// 0 for an overlap.
    pub fraction: f64,
    pub gap: Gap,
}

impl Piece<'_> {
    pub fn of_map(map: &Map, index: u32) -> Self {
        let face = map.face(index);
        Self::Triangle(map.triangle(face), face.edges.map(|edge| edge == Edge::Flat))
    }

    /// The gap to `round`, if it is less than `below`.
    pub fn gap_below(&self, round: &Round, below: f64) -> Option<Gap> {
        #[cfg(test)]
        crate::testing::spend("measures a piece");
        let gap = match self {
            Self::Triangle(triangle, _) if triangle.plane_gap(round).distance >= below => {
                return None;
            }
            Self::Triangle(triangle, seams) => reported_gap(triangle, *seams, round),
            Self::Bound(bound) => bound.gap(round),
            Self::Convex(convex) => gap(&Convex::Round(*round), convex, below),
        };
        (gap.distance < below).then_some(gap)
    }

    /// A round shape of no radius is a ray. One that `starts_touching` a floor slides on over the
    /// seams of its plane.
    #[inline(always)]
    pub fn first_touch(
        &self,
        round: &Round,
        motion: DVec3,
        limit: f64,
        inside: Inside,
        starts_touching: impl Fn() -> bool,
    ) -> Option<(f64, Gap)> {
        match self {
            Self::Triangle(triangle, _) if round.radius == 0.0 => {
                let mut path = round.core;
                path.end += motion;
                let normal = triangle.normal * sign(-triangle.normal.dot(motion));
                Some((triangle.pierced_by(&path)?, Gap { normal, distance: 0.0 }))
            }
            Self::Triangle(triangle, seams) => {
                let to_plane = triangle.plane_gap(round);
                if stays_clear(to_plane, motion * limit, ARRIVED)
                    || (leaves(to_plane, motion) && starts_touching())
                {
                    return None;
                }
                let gap_at = |shift| triangle.nearest(&round.shifted(shift)).gap;
                let (fraction, gap) = if to_plane.distance > TOUCH {
                    let fraction = -to_plane.distance / to_plane.normal.dot(motion);
                    match triangle.landing(round, [motion * fraction, motion * limit], TOUCH) {
                        Landing::Within => {
                            Some((min(fraction, limit), Gap { distance: 0.0, ..to_plane }))
                        }
                        Landing::Beside => None,
                        Landing::Unsure => close_in(to_plane, motion, limit, gap_at),
                    }
                } else {
                    first_touch(motion, limit, inside, gap_at)
                }?;
                if gap.normal == to_plane.normal {
                    return Some((fraction, gap));
                }
                Some((fraction, reported_gap(triangle, *seams, &round.shifted(motion * fraction))))
            }
            Self::Bound(bound) => {
                first_touch(motion, limit, inside, |shift| bound.gap(&round.shifted(shift)))
            }
            Self::Convex(convex) => first_touch(motion, limit, inside, |shift| {
                gap(&Convex::Round(round.shifted(shift)), convex, f64::MAX)
            }),
        }
    }
}

/// On a seam the normal is the face's. That is for reporting only: stepping along any normal but
/// the true one can carry a sweep through the triangle.
fn reported_gap(triangle: &Triangle, seams: [bool; 3], round: &Round) -> Gap {
    let mut nearest = triangle.nearest(round);
    let lean = nearest.gap.normal.dot(triangle.normal);
    if nearest.edge.is_some_and(|edge| seams[edge]) && lean.abs() > ON_SEAM {
        nearest.gap.normal = triangle.normal * sign(lean);
    }
    nearest.gap
}

/// Cosine. A normal further than this from the face's is not rounding: the shape is beside the
/// triangle, and another is nearer.
const ON_SEAM: f64 = 0.99;
