//! Where a query touched, and which face it counts as having met.

use glam::DVec3;

use super::Solids;
use super::piece::{Found, Part, Piece};
use crate::collision::touching_point;
use crate::geometry::{Convex, Cylinder, Round, Segment, Solid, Triangle};
use crate::math::{Aabb, rounding, sign};
use crate::tolerance::TOUCH;

pub struct Surface {
    pub point: DVec3,
    pub face_normal: DVec3,
}

/// Cosine. A face turned further than this from the touch is round the corner from it.
const FACING: f64 = 1e-3;

/// Of the faces that meet at a touch, the one that looks most along `preferred`.
struct Choice {
    point: DVec3,
    normal: DVec3,
    preferred: DVec3,
    best: Option<(f64, u32, DVec3)>,
}

impl Choice {
    fn offer(&mut self, index: u32, face_normal: DVec3) {
        let score = -face_normal.dot(self.preferred);
        let is_better = self.best.is_none_or(|(best, held, _)| (score, index) < (best, held));
        if is_better && face_normal.dot(self.normal) > FACING {
            self.best = Some((score, index, face_normal));
        }
    }

    fn offer_triangle(&mut self, index: u32, triangle: &Triangle) {
        let point =
            Round { core: Segment::point(self.point), radius: TOUCH + rounding(self.point) };
        if triangle.plane_gap(&point).distance <= 0.0
            && triangle.nearest(&point).gap.distance <= 0.0
        {
            self.offer(index, triangle.normal);
        }
    }

    fn offer_cylinder(&mut self, cylinder: &Cylinder) {
        let (offset, clearances) =
            (self.point - cylinder.centre(), cylinder.clearances(self.point));
        if clearances.y >= -TOUCH {
            self.offer(0, cylinder.axis() * sign(cylinder.axis().dot(offset)));
        }
        if let Some(outward) = cylinder.outward(offset).filter(|_| clearances.x >= -TOUCH) {
            self.offer(1, outward);
        }
    }
}

impl Solids<'_> {
    /// Of a collider or an actor.
    fn convex_of(&self, part: Part) -> Convex<'_> {
        match part {
            Part::Body(id, place) => self.body(id).part(place).shape,
            Part::Actor(actor) => self.actor_shape(actor),
            Part::Face(_) | Part::Bound(_) => unreachable!("the map is not convex"),
        }
    }

    /// `round` is where it stands at the touch.
    #[inline]
    pub(super) fn surface(&self, found: &Found, round: &Round, preferred: DVec3) -> Surface {
        let normal = found.gap.normal;
        let point = match &found.piece {
            Piece::Triangle(triangle, _) => triangle.nearest(round).point,
            Piece::Bound(bound) => {
                let lowest = round.farthest(-normal);
                lowest - normal * bound.height(lowest)
            }
            Piece::Convex(convex) => touching_point(&Convex::Round(*round), convex, found.gap),
        };
        self.face_at(found, point, preferred)
    }

    #[inline]
    pub(super) fn face_at(&self, found: &Found, point: DVec3, preferred: DVec3) -> Surface {
        let (normal, mut fallback) = (found.gap.normal, found.gap.normal);
        if let Piece::Triangle(triangle, _) = &found.piece {
            let lean = triangle.normal.dot(normal);
            fallback = triangle.normal * sign(lean);
            if lean.abs() > 1.0 - 1e-12 {
                return Surface { point, face_normal: fallback };
            }
        }
        let mut choice = Choice { point, normal, preferred, best: None };
        match found.part {
            Part::Face(_) => self.map.near(&Aabb::around(point, DVec3::splat(TOUCH)), |index| {
                choice.offer_triangle(index, &self.map.triangle(self.map.face(index)));
            }),
            Part::Bound(_) => {}
            Part::Body(..) | Part::Actor(_) => match self.convex_of(found.part) {
                Convex::Cylinder(cylinder) => choice.offer_cylinder(&cylinder),
                convex => {
                    let mut index = 0;
                    convex.each_triangle(|triangle, _| {
                        choice.offer_triangle(index, &triangle);
                        index += 1;
                    });
                }
            },
        }
        Surface {
            point,
            face_normal: choice.best.map_or(fallback, |(_, _, face_normal)| face_normal),
        }
    }
}
