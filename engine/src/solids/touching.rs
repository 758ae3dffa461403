//! All that a player or a mover touches, and the sensors that it is in or has crossed.

use glam::DVec3;

use super::piece::{Found, Part, Piece};
use super::{Solids, Struck};
use crate::body::{BodyId, ColliderId};
use crate::collision::touching_point;
use crate::geometry::sweep::{Inside, first_touch};
use crate::geometry::{AxisBox, Convex, Gap, Solid, gap};

impl Solids<'_> {
    /// Visits, in no set order, each piece that is nearer than `within` to a capsule or an unturned
    /// box, with its gap and the point on it.
    pub(crate) fn each_contact(
        &self,
        shape: &Convex,
        within: f64,
        mut visit: impl FnMut(Struck, Option<ColliderId>, Gap, DVec3),
    ) {
        self.each_obstacle(&shape.bounds().grown(within as f32), |obstacle| {
            let part = obstacle.part;
            let found = match (part, shape) {
                (Part::Body(id, place), _) => {
                    let other = self.body(id).part(place).shape;
                    let gap = gap(shape, &other, within);
                    (gap.distance < within).then(|| (gap, touching_point(shape, &other, gap)))
                }
                (Part::Face(index), Convex::Round(round)) => {
                    let piece = Piece::of_map(self.map, index);
                    piece.gap_below(round, within).map(|gap| {
                        let found = Found { part, piece, fraction: 0.0, gap };
                        (gap, self.surface(&found, round, gap.normal).point)
                    })
                }
                (Part::Bound(index), Convex::Round(round)) => {
                    let gap = self.map.bounds()[index as usize].gap(round);
                    Some((gap, round.farthest(-gap.normal)))
                }
                _ => {
                    let half = DVec3::from(DVec3::AXES.map(|axis| shape.extent(axis)));
                    let gap = self.flush_gap(&AxisBox { centre: shape.centre(), half }, part);
                    Some((gap, shape.centre() - gap.normal * shape.extent(gap.normal)))
                }
            };
            if let Some((gap, point)) = found.filter(|it| it.0.distance < within) {
                visit(self.struck(part), self.collider(part), gap, point);
            }
        });
    }

    /// With the normal of a triangle's plane if the box is clear of that, or the edge of the next
    /// triangle of a floor would be a wall.
    fn flush_gap(&self, shape: &AxisBox, part: Part) -> Gap {
        let gap = self.box_gap(shape, part);
        let Part::Face(index) = part else { return gap };
        let triangle = self.map.triangle(self.map.face(index));
        let height = triangle.normal.dot(shape.centre - triangle.corners[0]);
        let is_clear = height.abs() > shape.half.dot(triangle.normal.abs());
        if is_clear { Gap { normal: triangle.normal * height.signum(), ..gap } } else { gap }
    }

    /// Visits the sensors that `shape` is in, or came into while it moved by `travel` to get here.
    pub(crate) fn each_sensor(
        &self,
        shape: &Convex,
        travel: DVec3,
        mut visit: impl FnMut(BodyId, ColliderId),
    ) {
        let bounds = shape.bounds().swept(-travel.as_vec3());
        self.with_sensors().each_collider(
            |other| other.overlaps(&bounds),
            |id, _, part| {
                let gap_at = |moved| gap(&shape.shifted(moved - travel), &part.shape, f64::MAX);
                let has_entered = || {
                    gap_at(DVec3::ZERO).distance >= 0.0
                        && first_touch(travel, 1.0, Inside::Hits, gap_at).is_some()
                };
                if part.collider.is_sensor && (gap_at(travel).distance < 0.0 || has_entered()) {
                    visit(id, part.collider.id);
                }
            },
        );
    }
}
