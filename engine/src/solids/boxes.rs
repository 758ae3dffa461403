//! The questions that movers ask: what is near a box, where it stops, and what it is in.

use glam::DVec3;

use super::Solids;
use super::piece::Part;
use crate::body::{self, Body, BodyId, BodyKind};
use crate::geometry::axis_box::{entry, widest_gap};
use crate::geometry::sweep::{Inside, first_touch};
use crate::geometry::{AxisBox, Convex, Cuboid, Gap, Segment, gap};
use crate::math::{Aabb, MovingBox, min};
use crate::tolerance::SLIDING;

/// A triangle, a bound or a body, with a box that holds all of it that was asked about.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub bounds: Aabb,
    pub part: Part,
    /// The map's is fixed.
    pub kind: BodyKind,
}

/// A body's part as a plain box collider, if it is one: fixed, a box, and not turned.
fn plain_box(body: &Body, part: &body::Part) -> Option<AxisBox> {
    match part.shape {
        Convex::Cuboid(Cuboid { frame, half })
            if body.kind == BodyKind::Fixed && frame.axes == glam::DMat3::IDENTITY =>
        {
            Some(AxisBox { centre: frame.origin, half })
        }
        _ => None,
    }
}

impl<'a> Solids<'a> {
    /// Visits, in no set order, whatever has a box that overlaps `bounds`.
    pub(crate) fn each_obstacle(&self, bounds: &Aabb, mut visit: impl FnMut(Obstacle)) {
        if self.has_map() {
            self.map.near(bounds, |index| {
                let corners = self.map.triangle(self.map.face(index)).corners;
                let bounds = Aabb::of_points(corners.map(|corner| corner.as_vec3()));
                visit(Obstacle { bounds, part: Part::Face(index), kind: BodyKind::Fixed });
            });
            let (centre, half) = (bounds.centre().as_dvec3(), (bounds.max - bounds.min).as_dvec3());
            for (index, bound) in (0..).zip(self.map.bounds()) {
                // Twice the box's own reach, which covers rounding.
                if bound.height(centre) <= half.dot(bound.normal.abs()) {
                    visit(Obstacle {
                        bounds: *bounds,
                        part: Part::Bound(index),
                        kind: BodyKind::Fixed,
                    });
                }
            }
        }
        self.each_collider(
            |other| other.overlaps(bounds),
            |id, body, part| {
                let own =
                    plain_box(body, &part).map_or_else(|| part.shape.bounds(), |it| it.bounds());
                if own.overlaps(bounds) {
                    visit(Obstacle {
                        bounds: own,
                        part: Part::Body(id, part.place),
                        kind: body.kind,
                    });
                }
            },
        );
    }

    /// Visits the plain box colliders that have `point` inside them.
    pub(crate) fn each_plain_box_round(&self, point: DVec3, mut visit: impl FnMut(AxisBox)) {
        let point = AxisBox { centre: point, half: DVec3::ZERO };
        let bounds = point.bounds();
        self.each_collider(
            |other| other.overlaps(&bounds),
            |_, body, part| {
                let holds_it = |collider: &AxisBox| collider.overlap(&point).min_element() > 0.0;
                plain_box(body, &part).filter(holds_it).map(&mut visit);
            },
        );
    }

    pub(super) fn body(&self, id: BodyId) -> &'a Body {
        self.bodies.expect("a view without bodies finds none").at(id.index())
    }

    /// Exact where they overlap.
    pub(crate) fn box_gap(&self, shape: &AxisBox, part: Part) -> Gap {
        match part {
            Part::Face(index) => {
                widest_gap(shape.shadows_of_triangle(&self.map.triangle(self.map.face(index))))
            }
            Part::Bound(index) => self.map.bounds()[index as usize].gap(&shape.convex()),
            Part::Actor(actor) => gap(&shape.convex(), &self.actor_shape(actor), f64::MAX),
            Part::Body(id, place) => {
                gap(&shape.convex(), &self.body(id).part(place).shape, f64::MAX)
            }
        }
    }

    /// The fraction of `motion` at which `shape` touches `part`, and the normal there. What it
    /// starts in stops it only from going deeper.
    pub(crate) fn box_touch(
        &self,
        shape: &AxisBox,
        motion: DVec3,
        part: Part,
    ) -> Option<(f64, DVec3)> {
        let collider = match part {
            Part::Body(id, place) => plain_box(self.body(id), &self.body(id).part(place)),
            _ => None,
        };
        let (fraction, normal) = match (part, collider) {
            (Part::Face(index), _) => {
                entry(shape.shadows_of_triangle(&self.map.triangle(self.map.face(index))), motion)?
            }
            (_, Some(collider)) => entry(shape.shadows_of_box(&collider), motion)?,
            (_, None) => {
                let gap_at = |shift| self.box_gap(&shape.shifted(shift), part);
                let (fraction, gap) = first_touch(motion, 1.0, Inside::MayLeave, gap_at)?;
                return Some((fraction, gap.normal));
            }
        };
        if fraction >= 0.0 {
            return Some((fraction, normal));
        }
        // Deep in the ground, the shortest way out of each triangle is sideways, and none would hold it up.
        if let Part::Face(index) = part {
            let triangle = self.map.triangle(self.map.face(index));
            let path = Segment { start: shape.centre, end: shape.centre + motion };
            if triangle.normal.dot(motion) < 0.0 && triangle.pierced_by(&path).is_some() {
                return Some((0.0, triangle.normal));
            }
        }
        let way_out = self.box_gap(shape, part).normal;
        (-way_out.dot(motion) > SLIDING * motion.length()).then_some((0.0, way_out))
    }

    /// Where `path` goes through the map's triangles.
    pub(crate) fn map_crossings(&self, path: &Segment) -> Crossings {
        let mut crossings = Crossings { first: [f64::INFINITY; 2], counts: [0; 2] };
        if !self.has_map() {
            return crossings;
        }
        let moving = MovingBox::new(Aabb::around(path.start, DVec3::ZERO), path.span());
        self.map.along(&moving, |index| {
            let triangle = self.map.triangle(self.map.face(index));
            if let Some(fraction) = triangle.pierced_by(path) {
                let side = usize::from(triangle.normal.dot(path.span()) > 0.0);
                crossings.first[side] = min(crossings.first[side], fraction);
                crossings.counts[side] += 1;
            }
            1.0
        });
        crossings
    }
}

/// Of the fronts of triangles, and of their backs.
pub struct Crossings {
    /// The fraction of the path at the first, which is infinite if there is none.
    pub first: [f64; 2],
    pub counts: [u32; 2],
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_box_that_starts_in_a_wall_is_stopped_only_from_going_deeper() {
        let map = map_of(&[sheet(DVec3::X * 0.4, -DVec3::X)]);
        let shape = AxisBox { centre: DVec3::ZERO, half: DVec3::splat(0.5) };
        let is_stopped =
            |motion| Solids::of_map(&map).box_touch(&shape, motion, Part::Face(0)).is_some();
        assert_eq!(
            [at(2e-5, 0.1, 0.0), at(5e-6, 0.1, 0.0), DVec3::ZERO].map(is_stopped),
            [true, false, false]
        );
    }

    #[test]
    fn a_point_on_the_face_of_a_collider_is_not_in_it() {
        let (world, mut count) = (world_of(&[], &[post_at(0.0, 0.0)]), 0);
        for x in [0.4, 0.5] {
            world.solids().each_plain_box_round(DVec3::X * x, |_| count += 1);
        }
        assert_eq!(count, 1);
    }
}
