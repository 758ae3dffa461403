//! All that never moves: the map and the fixed bodies. A body has one contact with the whole of it.

use std::cell::Cell;

use glam::DVec3;

use super::bound::against_bound;
use super::builder::{Candidate, Source};
use super::flush::{Backing, Behind, drop_hidden};
use super::mesh::Visitor;
use super::parts::each_in_the_way;
use super::{Builder, Meeting, MotionBound, Tree};
use crate::body::{Body, Part};
use crate::filter::Filter;
use crate::geometry::sweep::close_in;
use crate::geometry::{Convex, Cuboid, Round, Segment, Solid, gap};
use crate::map::{Edge, Map};
use crate::math::{Aabb, Frame, MovingBox, min, sign};
use crate::slots::Slots;

/// The sine of 64°. Under a gentler slope, a sunken corner soon comes over the face itself.
const STEEP: f64 = 0.9;

#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub map: &'a Map,
    pub bodies: &'a Slots<Body>,
    /// Holds those that are fixed.
    pub fixed: &'a Tree,
}

impl Ground<'_> {
    /// Whether it is certain that nothing of it is within `radius` of `centre`.
    #[inline]
    pub fn is_clear_of(&self, centre: DVec3, radius: f64) -> bool {
        let (bounds, is_met) = (Aabb::around(centre, DVec3::splat(radius)), Cell::new(false));
        let is_near = |it: &Aabb| !is_met.get() && it.overlaps(&bounds);
        self.fixed.visit(is_near, |index| {
            self.bodies[index].each_part(is_near, |it| {
                is_met.set(is_met.get() || it.shape.distance_to(centre) <= radius)
            });
        });
        if !is_met.get() {
            self.map.along(&MovingBox::new(bounds, DVec3::ZERO), |index| {
                is_met.set(
                    is_met.get()
                        || self.map.triangle(self.map.face(index)).height(centre).abs() <= radius,
                );
                if is_met.get() { -1.0 } else { 1.0 }
            });
        }
        !is_met.get() && self.map.bounds().iter().all(|it| it.height(centre) > radius)
    }

    /// Gathers the points of a body in this `frame`.
    pub(super) fn find(&self, body: &Body, frame: &Frame, motion: MotionBound, out: &mut Builder) {
        self.each_near(body, frame, motion, |part| {
            self.find_part(body, &part, motion, out);
            out.gather(body, &part, frame);
        });
        drop_hidden(self, (body, frame), motion.travel, &mut out.gathered);
    }

    /// Visits each collider of a body in this `frame` that may come near.
    #[inline]
    pub fn each_near<'a>(
        &self,
        body: &'a Body,
        frame: &Frame,
        motion: MotionBound,
        visit: impl FnMut(Part<'a>),
    ) {
        let is_near = |own: &Cuboid| {
            let (path, mut found) = (motion.path_of(own.bounds()), false);
            let reaches = |height: f64, normal: DVec3| {
                height - own.extent(normal) <= motion.slack + motion.closing(normal)
            };
            self.map.along(&path, |index| {
                let triangle = self.map.triangle(self.map.face(index));
                let height = triangle.height(own.centre());
                found |= reaches(height.abs(), triangle.normal * sign(height));
                if found { -1.0 } else { 1.0 }
            });
            self.fixed.visit(|bounds| path.meets(bounds, 1.0), |_| found = true);
            found || self.map.bounds().iter().any(|it| reaches(it.height(own.centre()), it.normal))
        };
        body.colliders.each_part(frame, is_near, visit);
    }

    fn find_part(&self, body: &Body, part: &Part, motion: MotionBound, out: &mut Builder) {
        let (Part { collider, shape, .. }, Builder { candidates, nearby, .. }) = (part, out);
        let path = motion.path_of(shape.bounds());
        if collider.blocks(Filter::of(Filter::MAP)) {
            for bound in self.map.bounds() {
                against_bound(bound, shape, collider.material, motion, candidates);
            }
            self.list_faces(&path, nearby);
            Visitor { map: self.map, nearby, shape, material: collider.material, motion }
                .find(candidates);
        }
        self.list_fixed(body, &path, nearby);
        // The order of points sways the solver, so it must not be that in which bodies were added.
        let away =
            |index: u32| self.bodies[index].position.distance_squared(shape.centre()).to_bits();
        nearby.sort_unstable_by_key(|&index| (away(index), index));
        for &index in nearby.iter() {
            let fixed = &self.bodies[index];
            each_in_the_way(part, (fixed, &fixed.centred_frame()), motion, |other| {
                _ = Meeting::add_pair([part, &other], motion, Source::Fixed(index), candidates);
            });
        }
    }

    /// In order of index, so that how the map is turned does not change the order of the points.
    pub(super) fn list_faces(&self, path: &MovingBox, found: &mut Vec<u32>) {
        found.clear();
        self.map.along(path, |index| {
            found.push(index);
            1.0
        });
        found.sort_unstable();
    }

    fn list_fixed(&self, body: &Body, path: &MovingBox, found: &mut Vec<u32>) {
        found.clear();
        self.fixed.visit(|bounds| path.meets(bounds, 1.0), |index| found.push(index));
        found.retain(|&index| {
            body.colliders.may_meet(&self.bodies[index].colliders) && !body.passes_through(index)
        });
        found.sort_unstable();
    }

    /// Where the centre of a body's `part` must stop on its way along `motion`, so as to stay clear of the
    /// ground: the fraction of the way, and the normal there. This is what keeps a body on its own
    /// side, whatever the solver has left undone.
    pub fn stop(
        &self,
        (body, part): (&Body, &Part),
        motion: DVec3,
        scratch: &mut Builder,
    ) -> Option<(f64, DVec3)> {
        let (collider, centre) = (part.collider, part.shape.centre());
        let clear = min(0.25 * f64::from(collider.shape.inner_radius()), 0.01);
        let stretch = 1.0 + clear / motion.length();
        let (ray, point) = (motion * stretch, Round { core: Segment::point(centre), radius: 0.0 });
        let (path, line) =
            (MovingBox::new(point.bounds(), ray), Segment { start: centre, end: centre + ray });
        let mut first: Option<(f64, DVec3)> = None;
        let mut offer = |fraction: f64, normal: DVec3| {
            if normal.dot(ray) < 0.0 && first.is_none_or(|(least, _)| fraction < least) {
                first = Some((fraction, normal));
            }
        };
        if collider.blocks(Filter::of(Filter::MAP)) {
            for bound in self.map.bounds() {
                let [from, to] = [line.start, line.end].map(|end| bound.height(end));
                if from >= 0.0 && to < 0.0 {
                    offer(from / (from - to), bound.normal);
                }
            }
            self.list_faces(&path, &mut scratch.nearby);
            for face in scratch.nearby.iter().map(|&index| self.map.face(index)) {
                let triangle = self.map.triangle(face);
                let side = sign(triangle.height(centre));
                if let Some(fraction) =
                    triangle.pierced_by(&line).filter(|_| side > 0.0 || !face.is_one_way)
                {
                    offer(fraction, triangle.normal * side);
                }
            }
        }
        self.list_fixed(body, &path, &mut scratch.nearby);
        for &index in &scratch.nearby {
            self.bodies[index].each_part(
                |bounds| path.meets(bounds, 1.0),
                |other| {
                    let gap_at =
                        |shift| gap(&Convex::Round(point.shifted(shift)), &other.shape, f64::MAX);
                    let start = gap_at(DVec3::ZERO);
                    if start.distance >= 0.0
                        && collider.meets(other.collider)
                        && let Some((fraction, gap)) = close_in(start, ray, 1.0, gap_at)
                    {
                        offer(fraction, gap.normal);
                    }
                },
            );
        }
        first.map(|(fraction, normal)| {
            ((fraction * stretch - (stretch - 1.0)).clamp(0.0, 1.0), normal)
        })
    }
}

impl Behind for Ground<'_> {
    fn backing(&self, point: &Candidate) -> Backing<'_> {
        let triangle = |index| self.map.triangle(self.map.face(index));
        match point.source {
            Source::Face(index) | Source::FaceAhead(index) => {
                Backing::Corners(triangle(index).corners)
            }
            Source::Edge(index, place) => {
                let Segment { start, end } = triangle(index).edge(place.into());
                Backing::Corners([start, end, end])
            }
            Source::Fixed(index) => Backing::Shape(self.bodies[index].part(point.parts[1]).shape),
            Source::Partner | Source::Bound => Backing::Endless,
        }
    }

    /// A corner that has sunk a hair in the floor passes under such a face, and only this edge stops it.
    fn is_the_foot_of_a_wall(&self, point: &Candidate, up: DVec3) -> bool {
        let Source::Edge(index, place) = point.source else { return false };
        let rises = |index, place: u8| {
            self.map.triangle(self.map.face(index)).inward(place.into()).dot(up) > STEEP
        };
        let edge = self.map.face(index).edges[usize::from(place)];
        rises(index, place)
            || matches!(edge, Edge::Sharp { neighbour, place } if rises(neighbour, place))
    }
}
