//! All that never moves: the map and the fixed bodies. A body has one contact with the whole of it.

use glam::DVec3;

use super::bound::against_bound;
use super::builder::Source;
use super::flush::drop_hidden;
use super::mesh::Visitor;
use super::{Builder, Meeting, MotionBound, Tree};
use crate::body::{Body, Collider};
use crate::filter::Filter;
use crate::geometry::sweep::close_in;
use crate::geometry::{Convex, Round, Segment, Solid, gap};
use crate::map::Map;
use crate::math::{Frame, MovingBox, min, sign};
use crate::slots::Slots;
use crate::tolerance::{ARRIVED, PLACED_DEPTH};

#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub map: &'a Map,
    pub bodies: &'a Slots<Body>,
    /// Holds those that are fixed.
    pub fixed: &'a Tree,
}

impl Ground<'_> {
    pub(super) fn find(
        &self,
        collider: &Collider,
        (shape, frame): (&Convex, &Frame),
        motion: MotionBound,
        out: &mut Builder,
    ) {
        let path = MovingBox::new(shape.bounds().grown(motion.slack as f32), motion.travel);
        let Builder { candidates, nearby, .. } = out;
        if collider.blocks(Filter::of(Filter::MAP)) {
            for bound in self.map.bounds() {
                against_bound(bound, shape, collider.material, motion, candidates);
            }
            self.list_faces(&path, nearby);
            Visitor { map: self.map, nearby, shape, material: collider.material, motion }
                .find(candidates);
        }
        self.list_fixed(collider, &path, nearby);
        // The order of points sways the solver, so it must not be that in which bodies were added.
        let away =
            |index: u32| self.bodies[index].position.distance_squared(frame.origin).to_bits();
        nearby.sort_unstable_by_key(|&index| (away(index), index));
        for &index in nearby.iter() {
            let (other, body) = (self.bodies[index].convex(), &self.bodies[index]);
            if let Ok(meeting) = Meeting::find(shape, &other, motion) {
                meeting.add_all(
                    collider.material.against(body.material()),
                    Source::Fixed(index),
                    candidates,
                );
            }
        }
        out.thin_out(frame, shape.reach());
        drop_hidden(self, shape, motion.travel, &mut out.candidates);
    }

    /// In order of index, so that how the map is turned does not change the order of the points.
    fn list_faces(&self, path: &MovingBox, found: &mut Vec<u32>) {
        found.clear();
        self.map.along(path, |index| {
            found.push(index);
            1.0
        });
        found.sort_unstable();
    }

    fn list_fixed(&self, collider: &Collider, path: &MovingBox, found: &mut Vec<u32>) {
        found.clear();
        self.fixed.visit(|bounds| path.meets(bounds, 1.0), |index| found.push(index));
        found.retain(|&index| collider.meets(&self.bodies[index].collider));
        found.sort_unstable();
    }

    /// Where a body's centre must stop on its way along `motion`, so as to stay `clear` of the
    /// ground: the fraction of the way, and the normal there. This is what keeps a body on its own
    /// side, whatever the solver has left undone.
    pub fn stop(
        &self,
        collider: &Collider,
        (centre, motion): (DVec3, DVec3),
        clear: f64,
        scratch: &mut Builder,
    ) -> Option<(f64, DVec3)> {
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
        self.list_fixed(collider, &path, &mut scratch.nearby);
        for other in scratch.nearby.iter().map(|&index| self.bodies[index].convex()) {
            let gap_at = |shift| gap(&Convex::Round(point.shifted(shift)), &other, f64::MAX);
            let start = gap_at(DVec3::ZERO);
            if start.distance >= 0.0
                && let Some((fraction, gap)) = close_in(start, ray, 1.0, gap_at)
            {
                offer(fraction, gap.normal);
            }
        }
        first.map(|(fraction, normal)| {
            ((fraction * stretch - (stretch - 1.0)).clamp(0.0, 1.0), normal)
        })
    }

    /// For a body that was put part way through the map with its centre behind the surface: the
    /// move that takes its centre just out of the front.
    pub fn way_out(
        &self,
        collider: &Collider,
        shape: &Convex,
        scratch: &mut Builder,
    ) -> Option<DVec3> {
        if !collider.blocks(Filter::of(Filter::MAP)) {
            return None;
        }
        let (centre, inner) = (shape.centre(), shape.inner_radius());
        self.list_faces(&MovingBox::new(shape.bounds(), DVec3::ZERO), &mut scratch.nearby);
        let point = Round { core: Segment::point(centre), radius: 0.0 };
        let each = scratch.nearby.iter().map(|&index| {
            let triangle = self.map.triangle(self.map.face(index));
            let nearest = triangle.nearest(&point);
            // Of faces that are as near, such as the two sides of a sheet, one in front counts.
            let rank = nearest.gap.distance - ARRIVED * nearest.gap.normal.dot(triangle.normal);
            (rank, nearest.point, triangle)
        });
        let (_, nearest, triangle) = each.reduce(|a, b| if b.0 < a.0 { b } else { a })?;
        let (height, through) = (triangle.height(centre), shape.extent(triangle.normal));
        let is_behind = height < 0.0 && (nearest - centre).normalize().dot(triangle.normal) > 0.7;
        let spoke = Segment { start: centre, end: shape.farthest(triangle.normal) };
        let crosses =
            |&index: &u32| self.map.triangle(self.map.face(index)).pierced_by(&spoke).is_some();
        let deep = min(PLACED_DEPTH, 0.5 * inner);
        let is_deep = height + through > deep
            && (shape.distance_to(nearest) < -deep || scratch.nearby.iter().any(crosses));
        (is_behind && is_deep).then(|| triangle.normal * (0.01 * inner - height))
    }
}
