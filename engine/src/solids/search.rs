//! Finding the first piece in the way, or the deepest, among the map and the bodies.

use std::cell::{Cell, OnceCell};

use glam::DVec3;

use super::Solids;
use super::piece::{Found, Part, Piece};
use crate::body::{self, Body, BodyId, Collider};
use crate::filter::Filter;
use crate::geometry::sweep::{Inside, stays_clear};
use crate::geometry::{Convex, Round, gap};
use crate::handles::Actor;
use crate::math::{Aabb, MovingBox, min};
use crate::tolerance::TOUCH;

#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    Everything,
    Map,
    Bodies,
}

/// The best so far.
#[derive(Default)]
struct Best<'a>(Option<(Rank, Found<'a>)>);

/// Between the map and bodies, scores are compared as the `f32` that a caller sees, so that what
/// looks like a tie is settled as one. Within one of them, the truly nearer triangle wins.
type Rank = (f32, Option<Actor>, Option<BodyId>, i64, Part);

impl<'a> Best<'a> {
    fn offer(&mut self, score: f64, found: Found<'a>) {
        let owner = if let Part::Body(id, _) = found.part { Some(id) } else { None };
        let actor = if let Part::Actor(actor) = found.part { Some(actor) } else { None };
        let rank = (score as f32, actor, owner, (score * 1e12) as i64, found.part);
        if self.0.as_ref().is_none_or(|(held, _)| rank < *held) {
            self.0 = Some((rank, found));
        }
    }

    fn found(self) -> Option<Found<'a>> {
        self.0.map(|(_, found)| found)
    }
}

impl<'a> Solids<'a> {
    pub(super) fn each_body(
        &self,
        test: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut(BodyId, &'a Body),
    ) {
        if let Some(bodies) = self.bodies {
            bodies.visit(test, |index| {
                let (id, body) = (bodies.id(index), bodies.at(index));
                if (self.finds_dynamic || !body.is_dynamic())
                    && self.ignored != Some(id)
                    && !self.held.is_some_and(|held| bodies.goes_with(index, held))
                {
                    visit(id, body);
                }
            });
        }
    }

    pub(super) fn finds(&self, collider: &Collider) -> bool {
        (self.finds_sensors || !collider.is_sensor) && self.filter.admits(collider.filter)
    }

    /// Visits, in no set order, at least the colliders whose boxes pass `test`.
    pub(super) fn each_collider(
        &self,
        test: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut(BodyId, &'a Body, body::Part<'a>),
    ) {
        self.each_body(&test, |id, body| {
            body.each_part(&test, |part| {
                if self.finds(part.collider) {
                    visit(id, body, part);
                }
            });
        });
    }

    /// The same, and then the players and the movers.
    pub(super) fn each_convex(
        &self,
        test: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut(Part, Convex<'a>),
    ) {
        self.each_collider(&test, |id, _, part| visit(Part::Body(id, part.place), part.shape));
        self.each_actor(&test, |actor, shape| visit(Part::Actor(actor), shape));
    }

    pub(super) fn has_map(&self) -> bool {
        self.filter.admits(Filter::of(Filter::MAP))
    }

    pub(super) fn each_bound(&self, mut visit: impl FnMut(Part, Piece<'a>)) {
        for (index, bound) in (0..).zip(self.map.bounds()) {
            visit(Part::Bound(index), Piece::Bound(bound));
        }
    }

    /// Bodies for which `passes` is true are not in the way.
    pub(crate) fn first_in_the_way(
        &self,
        round: &Round,
        motion: DVec3,
        inside: Inside,
        passes: impl Fn(&Convex) -> bool,
    ) -> Option<Found<'a>> {
        let moving = MovingBox::new(round.bounds(), motion);
        let (mut best, limit) = (Best::default(), Cell::new(1.0));
        let touching = OnceCell::new();
        let starts_touching =
            || *touching.get_or_init(|| self.deepest(round, TOUCH, Among::Everything).is_some());
        let mut try_piece = |part, piece: Piece<'a>| {
            if let Some((fraction, gap)) =
                piece.first_touch(round, motion, limit.get(), inside, starts_touching)
            {
                // Being inside one piece counts for more than touching its neighbour.
                let is_inside = inside == Inside::Hits && gap.distance < -TOUCH;
                let score = if is_inside { gap.distance } else { fraction };
                best.offer(score, Found { part, piece, fraction, gap });
                // A little past it, so that a tie is still found.
                limit.set(min(limit.get(), fraction + 1e-6));
            }
            limit.get()
        };
        self.each_of_the_map_along(&moving, &mut try_piece);
        self.each_convex(
            |bounds| moving.meets(bounds, limit.get() as f32),
            |part, convex| {
                let start = gap(&Convex::Round(*round), &convex, f64::MAX);
                if stays_clear(start, motion * limit.get(), TOUCH) || passes(&convex) {
                    return;
                }
                pieces(&convex, start.distance > TOUCH, |piece| _ = try_piece(part, piece));
            },
        );
        best.found()
    }

    /// Its faces on the way, and its bounds. Each visit returns how much of the way still matters.
    #[inline]
    pub(super) fn each_of_the_map_along(
        &self,
        moving: &MovingBox,
        mut visit: impl FnMut(Part, Piece<'a>) -> f64,
    ) {
        if self.has_map() {
            self.map
                .along(moving, |index| visit(Part::Face(index), Piece::of_map(self.map, index)));
            self.each_bound(|part, piece| _ = visit(part, piece));
        }
    }

    /// The piece with the least gap, if that is less than `below`.
    pub(crate) fn deepest(&self, round: &Round, below: f64, among: Among) -> Option<Found<'a>> {
        let bounds = round.grown(below.abs()).bounds();
        let mut best = Best::default();
        let mut try_piece = |part, piece: Piece<'a>| {
            if let Some(gap) = piece.gap_below(round, below) {
                best.offer(gap.distance, Found { part, piece, fraction: 0.0, gap });
            }
        };
        if among != Among::Bodies && self.has_map() {
            self.each_bound(&mut try_piece);
            self.map.near(&bounds, |index| {
                try_piece(Part::Face(index), Piece::of_map(self.map, index))
            });
        }
        if among != Among::Map {
            self.each_convex(
                |other| other.overlaps(&bounds),
                |part, convex| {
                    let enough = below + TOUCH;
                    let distance = gap(&Convex::Round(*round), &convex, enough).distance;
                    if distance <= enough {
                        pieces(&convex, distance > TOUCH - round.radius, |piece| {
                            try_piece(part, piece)
                        });
                    }
                },
            );
        }
        best.found()
    }
}

/// From outside, a box or a hull is met as its triangles, so it answers as a block of the map does.
pub(super) fn pieces<'a>(
    convex: &Convex<'a>,
    from_outside: bool,
    mut visit: impl FnMut(Piece<'a>),
) {
    if !(from_outside && convex.each_triangle(|face, seams| visit(Piece::Triangle(face, seams)))) {
        visit(Piece::Convex(*convex));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_box_is_measured_as_its_triangles_only_from_outside_and_within_reach() {
        let world = world_of(&[], &[crate_at(0.0, 0.0)]);
        let deepest = |centre, below| {
            world
                .solids()
                .deepest(&round(centre, centre, 0.25), below, Among::Bodies)
                .map(|it| it.piece)
        };
        assert!(matches!(deepest(DVec3::X * 0.501, 0.0), Some(Piece::Triangle(..))));
        assert!(matches!(deepest(DVec3::X * 0.499, 0.0), Some(Piece::Convex(_))));
        assert!(deepest(DVec3::X * 0.849_99, 0.1).is_some());
        assert_work("measures a piece", 12, || {
            assert!(
                deepest(at(0.7, 0.7, 0.0), 0.0).is_none() && deepest(DVec3::X * 0.7, 0.0).is_some()
            );
        });
    }

    #[test]
    fn a_box_is_swept_against_as_its_triangles() {
        let (world, ball) = (world_of(&[], &[crate_at(0.0, 0.0)]), round(DVec3::X, DVec3::X, 0.25));
        let found = world.solids().first_in_the_way(&ball, -DVec3::X, Inside::Hits, |_| false);
        assert!(matches!(found.unwrap().piece, Piece::Triangle(..)));
    }
}
