//! Contacts between a body and the map's triangles, feature by feature, from either side.
//!
//! A face holds the body's corners that are over it, on the side that the body's centre is on.
//! Sharp edges are left to `edges`. Seams make no points, so the way that a floor is cut into
//! triangles is not felt.

use glam::DVec3;

use super::builder::{Candidate, Source};
use super::outline::{self, Keep};
use super::{MotionBound, slop_of};
use crate::geometry::{Convex, Segment, Solid, Triangle};
use crate::map::{Edge, Face, Map};
use crate::math::{max, min, sign};
use crate::shape::Material;
use crate::tolerance::{
    BURIED_INSET, FLUSH, OVERHANG, PLACED_DEPTH, SAME_SURFACE, SHALLOW, SLOP, TOUCH, WEDGE,
};

/// Radians. A face stops no further short of a gentler crest than of one this sharp.
const GENTLEST: f64 = 0.02;

/// In slops: how far past the bottom of a pit its faces still hold.
const PAST_A_PIT: f64 = 8.0;

/// A body among the `nearby` faces.
pub struct Visitor<'a> {
    pub map: &'a Map,
    pub nearby: &'a [u32],
    pub shape: &'a Convex<'a>,
    pub material: Material,
    pub motion: MotionBound,
}

/// A face as the body sees it.
struct Facet<'a> {
    index: u32,
    face: &'a Face,
    triangle: Triangle,
    /// Towards the body's centre.
    normal: DVec3,
    /// The least height of the body over the face's plane.
    lowest: f64,
    /// Into the face from each edge, and as long as that.
    inward: [DVec3; 3],
}

impl Facet<'_> {
    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.triangle.corners[0])
    }

    /// Whether `point` is over the face, once each edge has been moved out by what `beyond` gives.
    #[inline]
    fn is_under(&self, point: DVec3, beyond: impl Fn(usize) -> f64) -> bool {
        let (mut is_inside, mut widest) = (true, 0.0);
        let is_within = |place: usize| {
            let (inset, beyond) = (self.inset(place, point), beyond(place));
            (is_inside, widest) = (is_inside && inset >= 0.0, max(widest, beyond));
            self.is_within(place, inset, beyond)
        };
        (0..3).all(is_within) && (is_inside || !self.is_past_a_tip(point, widest))
    }

    /// Edges that are moved out meet far from a sharp corner: 10 mm away, for 0.04 mm on a sliver of
    /// 250 to 1. The two sharpest corners are the ends of the longest edge.
    fn is_past_a_tip(&self, point: DVec3, beyond: f64) -> bool {
        let squared = DVec3::from(self.inward.map(DVec3::length_squared));
        let longest = squared.max_position();
        let edge = self.triangle.edge(longest);
        let along = edge.span().dot(point - edge.start);
        !self.is_within(longest, min(along, squared[longest] - along), beyond)
    }

    /// Where a `point` that ends its `travel` over the face comes over it.
    fn entry(&self, point: DVec3, travel: DVec3) -> DVec3 {
        let share = |place: usize| match self.inset(place, point) {
            outside if outside < 0.0 => -outside / max(self.inward[place].dot(travel), -outside),
            _ => 0.0,
        };
        point + travel * (0..3).map(share).fold(0.0, max)
    }

    /// Times the length of the edge at `place`.
    #[inline]
    fn inset(&self, place: usize, point: DVec3) -> f64 {
        self.inward[place].dot(point - self.triangle.corners[place])
    }

    #[inline]
    fn is_within(&self, place: usize, inset: f64, beyond: f64) -> bool {
        inset * inset.abs() >= -beyond * beyond.abs() * self.inward[place].length_squared()
    }
}

impl Visitor<'_> {
    pub fn find(&self, out: &mut Vec<Candidate>) {
        let centre = self.shape.centre();
        for &index in self.nearby {
            let face = self.map.face(index);
            let triangle = self.map.triangle(face);
            let height = triangle.height(centre);
            let normal = triangle.normal * sign(height);
            let lowest = height.abs() - self.shape.extent(-normal);
            if lowest > self.motion.slack + self.motion.closing(normal)
                || (face.is_one_way && height < 0.0)
            {
                continue;
            }
            let material = self.material.against(face.material);
            let inward = [0, 1, 2].map(|place| triangle.normal.cross(triangle.edge(place).span()));
            self.on_face(&Facet { index, face, triangle, normal, lowest, inward }, material, out);
            self.on_edges(index, &triangle, material, out);
        }
    }

    fn on_face(&self, facet: &Facet, material: Material, out: &mut Vec<Candidate>) {
        if facet.lowest < 0.0 {
            out.extend(self.under_the_centre(facet, material));
        }
        let highest = facet.lowest + self.motion.depth(facet.normal, facet.lowest);
        outline::corners(self.shape, -facet.normal, highest - facet.lowest, |corner, keep| {
            let height = facet.height(corner);
            if (height <= highest || keep == Keep::Always)
                && let Some(source) = self.bears(facet, corner, height)
                && !self.is_walled_off(facet, corner - facet.normal * height)
            {
                out.push(Candidate::over_plane(
                    self.shape,
                    corner,
                    (facet.normal, height),
                    material,
                    source,
                ));
            }
        });
    }

    /// A body that is in up to its middle may have no corner over any face that it is in front of. The
    /// ball within it is still over one.
    #[inline]
    fn under_the_centre(&self, facet: &Facet, material: Material) -> Option<Candidate> {
        let (centre, inner) = (self.shape.centre(), self.shape.inner_radius());
        let height = facet.height(centre);
        (height < 0.5 * inner && facet.is_under(centre, |_| 0.0)).then(|| {
            let (bottom, source) = (centre - facet.normal * inner, Source::Face(facet.index));
            Candidate::over_plane(
                self.shape,
                bottom,
                (facet.normal, height - inner),
                material,
                source,
            )
        })
    }

    #[inline]
    fn bears(&self, facet: &Facet, corner: DVec3, height: f64) -> Option<Source> {
        if !self.stays_beside(facet, corner, height)
            && let Some(source) = self.holds(facet, corner, height)
        {
            return Some(source);
        }
        // Only a hull has tips that are thinner than its slop.
        match self.shape {
            Convex::Hull(_) if self.pierces(facet, corner, height) => {
                Some(Source::Face(facet.index))
            }
            Convex::Hull(_) if self.ends_in_a_pit(facet, corner, height) => {
                Some(Source::FaceAhead(facet.index))
            }
            _ => None,
        }
    }

    /// If a thin tip slides over a ledge while it is sunk, the edge passes over it. Only the face that
    /// it still pierces can bear it then.
    #[inline]
    fn pierces(&self, facet: &Facet, corner: DVec3, height: f64) -> bool {
        let spoke = Segment { start: self.shape.centre(), end: corner };
        (-PLACED_DEPTH..0.0).contains(&height) && facet.triangle.pierced_by(&spoke).is_some()
    }

    /// A tip that runs down into a pit comes to the far faces at their very corners, or a hair behind.
    #[inline]
    fn ends_in_a_pit(&self, facet: &Facet, corner: DVec3, height: f64) -> bool {
        let (closing, near) = (self.motion.closing(facet.normal), PAST_A_PIT * slop_of(self.shape));
        if height > closing + TOUCH || height < -near {
            return false;
        }
        let landing = corner + self.motion.travel * (height / max(closing, TOUCH)).clamp(0.0, 1.0);
        (0..3).any(|own| {
            let squared = facet.triangle.corners[own].distance_squared(landing);
            // The walls must reach well past the landing, or that could be in the open.
            let hides = |spoke: DVec3| {
                facet.normal.dot(spoke) >= -WEDGE * spoke.length()
                    && spoke.length_squared() > 16.0 * squared
            };
            squared <= near * near
                && [own, (own + 2) % 3].into_iter().all(|edge| self.has_a_crease(facet, edge))
                && self.map.spokes(facet.face.vertices[own]).all(hides)
                && !self.is_on_a_border(facet.face.vertices[own])
        })
    }

    /// A hollow at the edge of a mesh is no pit, since a tip can pass beside it.
    fn is_on_a_border(&self, vertex: u32) -> bool {
        self.nearby.iter().map(|&index| self.map.face(index)).any(|face| {
            let has_it =
                |own: usize| [own, (own + 1) % 3].iter().any(|&it| face.vertices[it] == vertex);
            (0..3).any(|own| face.edges[own] == Edge::Open && has_it(own))
        })
    }

    fn has_a_crease(&self, facet: &Facet, own: usize) -> bool {
        matches!(facet.face.edges[own], Edge::Sharp { neighbour, place }
            if self.is_in_a_crease(facet, own, neighbour, place))
    }

    /// Whether all of a corner's way is outside one edge. That is so of most, and quicker to tell
    /// than whether the face holds it.
    #[inline]
    fn stays_beside(&self, facet: &Facet, corner: DVec3, height: f64) -> bool {
        let is_outside = |own: usize| {
            let inset =
                facet.inset(own, corner) + max(facet.inward[own].dot(self.motion.travel), 0.0);
            !facet.is_within(own, inset, OVERHANG)
        };
        let outside = [0, 1, 2].map(is_outside);
        let may_pass = |own: usize| self.has_a_crease(facet, own);
        (outside[0] | outside[1] | outside[2])
            && (height >= -OVERHANG || (0..3).any(|own| outside[own] && !may_pass(own)))
    }

    /// Whether the face bears a corner now, or will once that has come down to it.
    #[inline]
    fn holds(&self, facet: &Facet, corner: DVec3, height: f64) -> Option<Source> {
        // A body that reaches well past the plane can meet the face's border only as an edge.
        let straddles = facet.lowest < min(height, 0.0) - SHALLOW;
        let beyond = |own: usize| match facet.face.edges[own] {
            Edge::Flat => OVERHANG,
            Edge::Buried => -BURIED_INSET,
            // In a crease, a corner can sink past the border of both faces.
            Edge::Sharp { neighbour, place }
                if height < -OVERHANG && self.is_in_a_crease(facet, own, neighbour, place) =>
            {
                let other = self.map.triangle(self.map.face(neighbour));
                let side = sign(other.height(self.shape.centre()));
                let behind = -other.height(corner) * side;
                // The narrower the crease, the further past the border the same depth is.
                let cosine = max(-side * other.normal.dot(facet.normal), 0.0);
                let sine = max((1.0 - cosine * cosine).sqrt(), GENTLEST);
                max(-height, (behind - height * cosine) / sine + OVERHANG)
            }
            // So a corner that slides in level with the neighbour follows the body over the edge.
            Edge::Sharp { neighbour, .. } if straddles => {
                let sine = self.map.face(neighbour).normal.cross(facet.normal).length();
                -0.5 * FLUSH / max(sine, GENTLEST)
            }
            _ if straddles => -2.0 * OVERHANG,
            _ => OVERHANG,
        };
        let is_over = facet.is_under(corner, beyond);
        let (MotionBound { travel, slack }, closing) =
            (self.motion, self.motion.closing(facet.normal));
        if !is_over && closing > max(height, TOUCH) && self.enters_by_a_crease(facet, corner) {
            return Some(Source::FaceAhead(facet.index));
        }
        if height <= TOUCH {
            let shallow = min(SHALLOW, 0.05 * self.shape.inner_radius());
            // From outside a block, its inner creases take in all that is behind them.
            let is_grazing = || height >= -shallow && facet.is_under(corner, |_| SLOP[1]);
            let is_held = is_over && (is_grazing() || self.sank_through(facet, corner));
            return is_held.then_some(Source::Face(facet.index));
        }
        let landing = corner + travel * if closing > height { height / closing } else { 1.0 };
        if is_over {
            // It may be set to fly past a ledge.
            (closing < height
                || facet.is_under(landing, |own| if straddles { beyond(own) } else { slack }))
            .then_some(Source::Face(facet.index))
        } else {
            let lands = travel != DVec3::ZERO && facet.is_under(landing, beyond);
            // Whether a face that it passes high over is listed depends on the way that the world faces.
            let lowest = || min(facet.height(landing), facet.height(facet.entry(corner, travel)));
            (lands && lowest() <= slack).then_some(Source::FaceAhead(facet.index))
        }
    }

    /// Whether a `point` on the back of a face can be reached only through a neighbour's plane. A body
    /// that has sunk into the side of a block must not be held by the underside of its top, nor one
    /// that lies on the top by the inside of a side.
    #[inline]
    fn is_walled_off(&self, facet: &Facet, point: DVec3) -> bool {
        let spoke = Segment { start: self.shape.centre(), end: point };
        let is_in_the_way = |edge: &Edge| {
            let Edge::Sharp { neighbour, .. } = *edge else { return false };
            let wall = self.map.triangle(self.map.face(neighbour));
            let is_pierced = |&index: &u32| {
                let other = self.map.triangle(self.map.face(index));
                other.normal.dot(wall.normal) >= SAME_SURFACE && other.pierced_by(&spoke).is_some()
            };
            let is_level = || {
                wall.height(point).abs() <= SHALLOW
                    && facet.triangle.corners.iter().any(|&it| wall.height(it) < -SHALLOW)
            };
            wall.height(spoke.start) > 0.0
                && (is_level()
                    || wall.height(point) < -SHALLOW && self.nearby.iter().any(is_pierced))
        };
        facet.normal != facet.triangle.normal && facet.face.edges.iter().any(is_in_the_way)
    }

    /// A corner that has sunk a little in one face of a crease reaches the plane of the other short
    /// of that face, and comes to the face itself from just behind.
    fn enters_by_a_crease(&self, facet: &Facet, corner: DVec3) -> bool {
        let (travel, sunk) = (self.motion.travel, slop_of(self.shape));
        (0..3).any(|own| {
            let Edge::Sharp { neighbour, place } = facet.face.edges[own] else { return false };
            let (edge, inward) = (facet.triangle.edge(own), facet.inward[own]);
            let share = inward.dot(edge.start - corner) / inward.dot(travel);
            let crossing = corner + travel * share;
            inward.dot(travel) > 0.0
                && (0.0..=1.0).contains(&share)
                && (-sunk..=0.0).contains(&facet.height(crossing))
                && facet.is_under(crossing, |_| OVERHANG)
                && self.is_in_a_crease(facet, own, neighbour, place)
        })
    }

    /// Whether the body's centre is between the face and the neighbour across its edge at `own`.
    fn is_in_a_crease(&self, facet: &Facet, own: usize, neighbour: u32, place: u8) -> bool {
        let other = self.map.triangle(self.map.face(neighbour));
        facet.height(other.corners[(usize::from(place) + 2) % 3]) > 0.0
            && other.height(facet.triangle.corners[(own + 2) % 3])
                * other.height(self.shape.centre())
                > 0.0
    }

    /// Whether a corner well behind a face got there through it. It may instead hang in the open
    /// under that face.
    fn sank_through(&self, facet: &Facet, corner: DVec3) -> bool {
        let spoke = Segment { start: self.shape.centre(), end: corner };
        let is_over = facet.is_under(corner, |_| OVERHANG);
        // A surface that is crossed far behind this one's plane is another.
        let is_joined = |share: f64| {
            let crossing = spoke.start.lerp(corner, share);
            -facet.height(crossing) <= crossing.distance(corner) + SHALLOW
        };
        let crosses = |&index: &u32| {
            let other = self.map.triangle(self.map.face(index));
            let is_beside = |edge: &Edge| match *edge {
                Edge::Sharp { neighbour, .. } => {
                    let beside = self.map.triangle(self.map.face(neighbour));
                    neighbour == index
                        || other.corners.iter().all(|&it| beside.height(it).abs() <= FLUSH)
                }
                _ => false,
            };
            (other.normal.dot(facet.normal).abs() >= SAME_SURFACE
                || (!is_over && facet.face.edges.iter().any(is_beside)))
                && other.pierced_by(&spoke).is_some_and(is_joined)
        };
        let under = corner - facet.normal * facet.height(corner);
        (is_over && self.shape.distance_to(under) <= TOUCH)
            || crosses(&facet.index)
            || self.nearby.iter().any(crosses)
    }
}
