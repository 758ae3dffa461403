//! Contacts between a body and the map, feature by feature.
//!
//! A face holds the body's corners that are over it. A sharp edge is met as a capsule of no radius,
//! but only for normals in its wedge. Seams make no points, so the way that a floor is cut into
//! triangles is not felt.

use std::cell::OnceCell;

use glam::DVec3;

use super::bound::against_bound;
use super::outline::{self, Keep};
use super::pair::Meeting;
use super::prism::{Prism, Sieve};
use super::wedge::Wedge;
use super::{Approach, Manifolds, Point, Source, clip};
use crate::geometry::{Convex, Round, Segment, Solid, Triangle};
use crate::map::{Edge, Face, Map};
use crate::math::{direction, max, min};
use crate::shape::Material;
use crate::tolerance::{FORESIGHT, OVERHANG, SHALLOW, SPECULATIVE, TOUCH};

/// Cosine. Faces that agree this well are one surface to a corner that has sunk through it.
const SAME_SURFACE: f64 = 0.9;

/// The slope at which an overhanging end may hang and still be drawn over the edge.
const SAG: f64 = 0.1;

/// A body centred in a slab must leave by one face, not be held by both: mostly, the upper.
const TIES_GO: DVec3 = DVec3::new(0.1, 0.8, 0.01);

/// Adds a body's patches against the map, and returns whether an edge may take it by surprise: it
/// touches one, or its turning may bring it onto one or over a crease. `nearby` is scratch.
pub fn against_map(
    map: &Map,
    shape: &Convex,
    material: Material,
    approach: Approach,
    nearby: &mut Vec<u32>,
    out: &mut Manifolds,
) -> bool {
    for bound in map.bounds() {
        against_bound(bound, shape, material, approach, out);
    }
    let mut may_meet_an_edge = false;
    nearby.clear();
    // Even for a search of what is deep, since a face holds corners a little past a crease.
    let bounds = shape.bounds().grown(max(approach.point_margin(), SPECULATIVE) as f32);
    map.near(&bounds, |index| nearby.push(index));
    let (centre, reach) = (shape.centre(), shape.reach());
    let body = Body { map, nearby, shape, centre, reach, approach };
    for &index in body.nearby {
        let face = map.face(index);
        let triangle = map.triangle(face);
        let [lowest, highest] = body.heights_over(&triangle);
        if lowest > approach.point_margin() {
            continue;
        }
        let material = material.against(face.material);
        if highest > 0.0 {
            body.on_face(index, &triangle, lowest, material, out);
        }
        if lowest > approach.margin {
            continue;
        }
        may_meet_an_edge |= approach.swing > SPECULATIVE && face.edges.contains(&Edge::Concave);
        for place in 0..3 {
            if !Wedge::is_owned(face, index, place.into())
                || body.is_clear_of(&triangle.edge(place.into()))
            {
                continue;
            }
            let wedge = Wedge::new(map, index, place.into());
            out.source = Source::Edge(index, place);
            if highest > 0.0 || body.heights_over(&wedge.faces[1])[1] > 0.0 {
                let before = out.pending_points();
                let clearance = body.on_edge(&wedge, material, out);
                may_meet_an_edge |= out.pending_points() > before
                    || clearance.is_some_and(|clearance| clearance < approach.swing);
            }
        }
    }
    out.source = Source::Other;
    may_meet_an_edge
}

struct Body<'a> {
    map: &'a Map,
    nearby: &'a [u32],
    shape: &'a Convex<'a>,
    centre: DVec3,
    /// No point of it is further from its centre.
    reach: f64,
    approach: Approach,
}

impl Body<'_> {
    /// Whether the plane through the nearest point of `edge` shows it to be out of reach.
    #[inline]
    fn is_clear_of(&self, edge: &Segment) -> bool {
        let offset = edge.nearest(self.centre) - self.centre;
        let near = self.reach + self.approach.margin;
        let clearance = |toward: DVec3| {
            #[cfg(test)]
            crate::testing::spend("measures towards an edge");
            offset.dot(toward) - self.shape.extent(toward)
        };
        offset.length_squared() > near * near
            || direction(offset).is_some_and(|toward| clearance(toward) > self.approach.margin)
    }

    #[inline(always)]
    fn heights_over(&self, triangle: &Triangle) -> [f64; 2] {
        let (centre, [below, above]) =
            (triangle.height(self.centre), self.shape.extents(triangle.normal));
        [centre - below, centre + above]
    }

    /// `lowest` is the least height of the body over the face's plane.
    fn on_face(
        &self,
        index: u32,
        triangle: &Triangle,
        lowest: f64,
        material: Material,
        out: &mut Manifolds,
    ) {
        let (face, normal) = (self.map.face(index), triangle.normal);
        let Some(sieve) = Sieve::new(triangle, self.centre, self.reach as f32, &self.approach)
        else {
            return;
        };
        let prism = OnceCell::new();
        let is_near = |corner: DVec3| triangle.height(corner) <= self.approach.point_margin();
        let mut hold = |shape: &Convex, corner: DVec3| {
            let (height, prism) =
                (triangle.height(corner), prism.get_or_init(|| Prism::over(face, triangle)));
            if self.lands_in(prism, corner, height, normal)
                && !(lowest < -SHALLOW && self.follows_over_an_edge(face, triangle, corner, height))
                && self.is_held_by(face, triangle, corner, height)
            {
                out.source = if prism.holds(corner) {
                    Source::Face(index)
                } else {
                    Source::FaceAhead(index)
                };
                out.add(normal, material, Point::over_plane(shape, corner, normal, height));
            }
        };
        outline::corners(
            self.shape,
            -normal,
            #[inline(always)]
            |corner, keep| {
                if ((keep == Keep::Always) | is_near(corner)) & sieve.passes(corner) {
                    hold(self.shape, corner);
                }
            },
        );
        if let Some(heart) = self.approach.heart_of(self.shape)
            && is_near(heart.farthest(-normal))
        {
            hold(&heart, heart.farthest(-normal));
        }
    }

    /// Whether a corner is over the face now, or will be when it comes down to the face's plane.
    fn lands_in(&self, prism: &Prism, corner: DVec3, height: f64, normal: DVec3) -> bool {
        let travel = self.approach.travel;
        let closing = -normal.dot(travel);
        if height > 0.0 && closing > max(height - SPECULATIVE, 0.0) {
            // From well clear, only the landing counts: the corner may be set to fly past a ledge.
            // Turning makes both the time and the place of that landing unsure.
            let (landing, swing) =
                (corner + travel * min(height / closing, 1.0), self.approach.swing);
            prism.holds(landing)
                || (prism.holds(corner)
                    && (height <= FORESIGHT + swing || prism.is_within(swing, landing)))
        } else {
            prism.holds(corner) || (height >= -TOUCH && prism.holds(corner + travel))
        }
    }

    /// Whether a corner is set to reach the face only at a sharp edge. If the body already reaches
    /// past that edge, the corner follows it over: a crate slides back onto a ledge.
    fn follows_over_an_edge(
        &self,
        face: &Face,
        triangle: &Triangle,
        corner: DVec3,
        height: f64,
    ) -> bool {
        let travel = self.approach.travel;
        let closing = -triangle.normal.dot(travel);
        let share = if closing > 0.0 { (height / closing).clamp(0.0, 1.0) } else { 0.0 };
        let (landing, near) = (corner + travel * share, FORESIGHT + SAG * travel.length() * share);
        let is_at = |place: usize| {
            matches!(face.edges[place], Edge::Convex { .. } | Edge::Open)
                && triangle.inward(place).dot(landing - triangle.corners[place]) <= near
        };
        height >= -OVERHANG && (0..3).any(is_at)
    }

    /// Whether this face, rather than another, is the one to hold a corner that is over it.
    fn is_held_by(&self, face: &Face, triangle: &Triangle, corner: DVec3, height: f64) -> bool {
        if height < -SHALLOW {
            return self.sank_through(triangle, corner);
        }
        // Just inside a convex edge, the nearer face has it: a crate on a block is not pushed sideways.
        let is_nearer = |edge: &Edge| match *edge {
            Edge::Convex { neighbour } => {
                let other = self.map.triangle(self.map.face(neighbour));
                other.height(corner) > height + OVERHANG && !self.is_covered(&other, corner)
            }
            _ => false,
        };
        if height < -OVERHANG && face.edges.iter().any(is_nearer) {
            return false;
        }
        // A corner that pokes out of the far side of a slab must be free to come back through it.
        let path = Segment { start: self.centre, end: corner };
        let enters = |other: Triangle| {
            other.normal.dot(triangle.normal) < -SAME_SURFACE && other.pierced_by(&path).is_some()
        };
        triangle.height(path.start) >= 0.0
            || !(self.nearby_triangles().any(enters) || self.is_covered(triangle, corner))
    }

    /// Whether a face that the body is mostly behind lies against another at `corner`, as a block's
    /// underside does against the floor. There is no way out through it.
    fn is_covered(&self, face: &Triangle, corner: DVec3) -> bool {
        let through =
            Segment::about(corner - face.normal * face.height(corner), face.normal * SHALLOW);
        let covers = |other: Triangle| {
            other.normal.dot(face.normal) < -SAME_SURFACE && other.pierced_by(&through).is_some()
        };
        face.height(self.centre) < 0.0 && self.nearby_triangles().any(covers)
    }

    fn nearby_triangles(&self) -> impl Iterator<Item = Triangle> {
        self.nearby.iter().map(|&index| self.map.triangle(self.map.face(index)))
    }

    /// Whether a corner well behind a face got there through it. It may instead be hanging in the
    /// open under that face, or the body may be just inside a wall beside it.
    fn sank_through(&self, face: &Triangle, corner: DVec3) -> bool {
        let centre = self.centre;
        let outside =
            if face.height(centre) > 0.0 { centre } else { self.shape.farthest(face.normal) };
        let path = Round { core: Segment { start: outside, end: corner }, radius: 2.0 * OVERHANG };
        let depth_behind =
            |face: &Triangle| -self.heights_over(face)[0] - TOUCH * face.normal.dot(TIES_GO);
        let mut has_crossed = false;
        for other in self.nearby_triangles() {
            if other.normal.dot(face.normal) >= SAME_SURFACE {
                has_crossed |= other.pierced_by(&path.core).is_some();
                continue;
            }
            let way_out = depth_behind(&other);
            // Lifting a corner off the floor does not take it out of a wall that stands there.
            let stays_in = || {
                face.corners.iter().any(|&at| other.height(at) > SHALLOW)
                    && face.is_under(corner + other.normal * (max(way_out, 0.0) + 2.0 * TOUCH))
            };
            if way_out < depth_behind(face)
                && !stays_in()
                && other.nearest(&path).gap.distance <= max(way_out, 0.0) + TOUCH
            {
                return false;
            }
        }
        has_crossed
    }

    /// If the edge is within reach, returns the least gap that travel alone would leave.
    fn on_edge(&self, wedge: &Wedge, material: Material, out: &mut Manifolds) -> Option<f64> {
        let edge = Convex::Round(Round { core: wedge.edge, radius: 0.0 });
        let meeting = Meeting::find(self.shape, &edge, self.approach)?;
        let gap = meeting.gap;
        if wedge.admits(self.map, gap.normal) {
            clip::manifold(&meeting.first, &edge, gap, |facing| {
                meeting.add(facing, gap.normal, material, out)
            });
        } else {
            overhanging(wedge, &meeting, material, out);
        }
        Some(gap.distance + min(gap.normal.dot(self.approach.travel), 0.0))
    }
}

/// Something else is nearer, yet the body may overhang this edge and be about to come down on it.
/// Those points take the nearest normal that the edge can have.
fn overhanging(wedge: &Wedge, meeting: &Meeting, material: Material, out: &mut Manifolds) {
    let (edge, gap) = (Convex::Round(Round { core: wedge.edge, radius: 0.0 }), meeting.gap);
    let square = wedge.squared_up(gap.normal);
    let normal = square.unwrap_or_else(|| wedge.clearer_face(&meeting.first));
    // Along a normal that is not the true one, a touch can read as a deep overlap. It is real
    // only if the whole body is barely behind that plane.
    let clearance =
        normal.dot(meeting.first.centre() - wedge.edge.start) - meeting.first.extent(-normal);
    let is_barely_behind = gap.distance <= TOUCH && clearance >= -SPECULATIVE;
    let deepest = min(if is_barely_behind { clearance } else { gap.distance }, 0.0) - TOUCH;
    clip::overlap_along(&meeting.first, &edge, normal, square.is_some(), |facing| {
        if facing.separation >= deepest {
            meeting.add(facing, normal, material, out);
        }
    });
}

#[cfg(test)]
mod tests;
