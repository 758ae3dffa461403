//! A flat face of a shape, and what lies over it.

use glam::{DVec2, DVec3};

use super::outline::Keep;
use crate::geometry::{Cuboid, Cylinder, Polytope, RING, RING_ORDER, Segment, Solid};
use crate::math::{max, min, sign};
use crate::shape::HullFace;
use crate::tolerance::{OVERHANG, SAME_POINT, UPRIGHT};

/// A box's face, a cylinder's cap or a hull's face. Places on the first two are given in units of
/// their half sizes.
pub struct Flat<'a> {
    centre: DVec3,
    pub normal: DVec3,
    axes: [DVec3; 2],
    half: DVec2,
    border: Border<'a>,
}

enum Border<'a> {
    Square,
    Round,
    /// With how far out the hull's other corners must be to count as its own.
    Polygon(Polytope<'a>, &'a HullFace, f64),
}

const SQUARE: [DVec2; 4] =
    [DVec2::new(1.0, 1.0), DVec2::new(-1.0, 1.0), DVec2::new(-1.0, -1.0), DVec2::new(1.0, -1.0)];

impl<'a> Flat<'a> {
    pub fn face(cuboid: &Cuboid, toward: DVec3) -> Self {
        let local = cuboid.frame.local_vector(toward);
        let facing = local.abs().max_position();
        let (u, v) = ((facing + 1) % 3, (facing + 2) % 3);
        let axes = cuboid.frame.axis_list();
        let normal = axes[facing] * sign(local[facing]);
        let centre = cuboid.centre() + normal * cuboid.half[facing];
        Self {
            centre,
            normal,
            axes: [axes[u], axes[v]],
            half: DVec2::new(cuboid.half[u], cuboid.half[v]),
            border: Border::Square,
        }
    }

    pub fn cap(cylinder: &Cylinder, toward: DVec3) -> Self {
        let normal = cylinder.axis() * sign(cylinder.axis().dot(toward));
        Self {
            centre: cylinder.centre() + normal * cylinder.half_length,
            normal,
            axes: [cylinder.frame.axes.x_axis, cylinder.frame.axes.z_axis],
            half: DVec2::splat(cylinder.radius),
            border: Border::Round,
        }
    }

    /// Its corners include the hull's others that are within `depth` of leading.
    pub fn polygon(polytope: &Polytope<'a>, toward: DVec3, depth: f64) -> Self {
        let (face, extent) = polytope.leading_face(toward);
        let normal = polytope.frame.axes * face.normal;
        Self {
            centre: polytope.centre() + normal * face.height,
            normal,
            axes: [DVec3::ZERO; 2],
            half: DVec2::ZERO,
            border: Border::Polygon(*polytope, face, extent - depth),
        }
    }

    /// Of two faces, the one to clip against: a cap is exact as a boundary, but only sixteen
    /// chords as an outline.
    pub fn clips_better_than(&self, other: &Self) -> bool {
        self.is_round() && (!other.is_round() || self.half.x > other.half.x)
    }

    pub fn is_round(&self) -> bool {
        matches!(self.border, Border::Round)
    }

    /// The nearest point of a cap to one in its plane.
    pub fn within_rim(&self, point: DVec3) -> DVec3 {
        self.centre + (point - self.centre).clamp_length_max(self.half.x)
    }

    /// Counter-clockwise from outside, if it is a polygon.
    pub fn edges(&self, mut visit: impl FnMut(Segment)) {
        let places: &[DVec2] = match self.border {
            Border::Square => &SQUARE,
            Border::Round => &RING,
            Border::Polygon(Polytope { frame, .. }, HullFace { boundary, .. }, _) => {
                return Segment::ring(boundary).for_each(|Segment { start, end }| {
                    visit(Segment { start: frame.world_point(start), end: frame.world_point(end) });
                });
            }
        };
        for (index, &from) in places.iter().enumerate() {
            visit(Segment {
                start: self.at(from),
                end: self.at(places[(index + 1) % places.len()]),
            });
        }
    }

    pub fn edge_nearest(&self, point: DVec3) -> Segment {
        let mut nearest = (f64::MAX, Segment::point(point));
        self.edges(|edge| {
            let squared = edge.nearest(point).distance_squared(point);
            if squared < nearest.0 {
                nearest = (squared, edge);
            }
        });
        nearest.1
    }

    pub fn at(&self, place: DVec2) -> DVec3 {
        self.centre
            + self.axes[0] * (place.x * self.half.x)
            + self.axes[1] * (place.y * self.half.y)
    }

    fn in_plane(&self, vector: DVec3) -> DVec2 {
        DVec2::new(self.axes[0].dot(vector), self.axes[1].dot(vector))
    }

    pub fn deepest(&self, toward: DVec3) -> Option<DVec2> {
        self.lean(toward, UPRIGHT)
    }

    fn lean(&self, toward: DVec3, least_tilt: f64) -> Option<DVec2> {
        let lean = self.in_plane(toward);
        (lean.length_squared() > least_tilt * least_tilt).then(|| lean.normalize())
    }

    pub fn corners(&self, toward: DVec3, mut visit: impl FnMut(DVec3, Keep)) {
        if let Border::Polygon(polytope, face, least) = self.border {
            for &corner in &face.boundary {
                visit(polytope.frame.world_point(corner), Keep::IfNear);
            }
            // A hull's faces may be small, so a corner of another can be the next to touch.
            return polytope.hull.each_beyond(
                polytope.frame.local_vector(toward),
                least,
                |corner| {
                    if !face.boundary.contains(&corner) {
                        visit(polytope.frame.world_point(corner), Keep::IfNear);
                    }
                },
            );
        }
        if !self.is_round() {
            return [0, 2, 1, 3]
                .into_iter()
                .for_each(|index| visit(self.at(SQUARE[index]), Keep::IfNear));
        }
        // Even within `UPRIGHT`, the rim between two of the ring can be microns deeper than both.
        let lean = self.lean(toward, UPRIGHT * UPRIGHT);
        if let Some(deepest) = lean {
            visit(self.at(deepest), Keep::IfNear);
        }
        // One step of the ring, and a little more in case the deepest is taken for a point of it.
        let flanking = RING[1].x - SAME_POINT / self.half.x;
        for place in RING_ORDER.map(|index| RING[index]) {
            // A tilted cap always keeps the two that flank its deepest point, and the one across.
            let nearness = lean.map_or(0.0, |deepest| deepest.dot(place));
            let is_kept = nearness >= flanking || nearness <= -HALF_STEP_COSINE;
            visit(self.at(place), if is_kept { Keep::Always } else { Keep::IfNear });
        }
    }

    /// How far back along `along` it is from a point, were it endless.
    #[inline]
    pub fn rise_along(&self, along: DVec3) -> impl Fn(DVec3) -> f64 + Copy + use<> {
        let (slope, centre) = (self.normal / self.normal.dot(along), self.centre);
        move |point| slope.dot(point - centre)
    }

    /// Where a line from `point` along `along` meets it, were it endless.
    #[inline]
    pub fn under(&self, point: DVec3, along: DVec3) -> DVec3 {
        point - along * (self.normal.dot(point - self.centre) / self.normal.dot(along))
    }

    /// The true surface at a `point` that it holds. A hull's contact face may be a little off that.
    #[inline]
    pub fn surface(&self, point: DVec3) -> DVec3 {
        let Border::Polygon(Polytope { frame, .. }, HullFace { parts, normal: own, .. }, _) =
            self.border
        else {
            return point;
        };
        if parts.is_empty() {
            return point;
        }
        // Coming straight down on it, a line enters the hull by the last plane that it crosses.
        let (local, is_steep) =
            (frame.local_point(point), |normal: &DVec3| normal.dot(*own) <= 0.2);
        let facing = parts.iter().filter(|it| !is_steep(&it.0));
        let heights =
            facing.map(|(normal, height)| (normal.dot(local) - height) / normal.dot(*own));
        let under = local - *own * heights.reduce(max).unwrap_or(0.0);
        // Its boundary cuts across any bay in that of its parts, and so passes outside a steep one.
        let drawn_in = |at: DVec3, (normal, height): &(DVec3, f64)| {
            at - normal * max(normal.dot(at) - height, 0.0)
        };
        frame.world_point(parts.iter().filter(|it| is_steep(&it.0)).fold(under, drawn_in))
    }

    /// For a point in its plane.
    #[inline]
    pub fn holds(&self, point: DVec3) -> bool {
        if let Border::Polygon(polytope, face, _) = self.border {
            let local = polytope.frame.local_point(point);
            return face.fences.iter().fold(0.0, |least, it| min(least, it.inset(local)))
                >= -OVERHANG;
        }
        let (offset, half) = (self.in_plane(point - self.centre), self.half + OVERHANG);
        if self.is_round() {
            offset.length_squared() <= half.x * half.x
        } else {
            offset.abs().cmple(half).all()
        }
    }

    /// The fractions at which a line in its plane enters and leaves it, were the line endless.
    pub fn span_of(&self, line: &Segment) -> Option<[f64; 2]> {
        if let Border::Polygon(polytope, face, _) = self.border {
            return span_in_polygon(
                face,
                [line.start, line.end].map(|it| polytope.frame.local_point(it)),
            );
        }
        let (start, step) = (self.in_plane(line.start - self.centre), self.in_plane(line.span()));
        if self.is_round() {
            let squared = step.length_squared();
            if squared < 1e-20 {
                return None;
            }
            let middle = -start.dot(step) / squared;
            let room = self.half.x * self.half.x - (start + step * middle).length_squared();
            let half = (room >= 0.0).then(|| (room / squared).sqrt())?;
            return Some([middle - half, middle + half]);
        }
        let [mut enters, mut exits] = [f64::MIN, f64::MAX];
        for axis in 0..2 {
            let (from, to, half) = (start[axis], start[axis] + step[axis], self.half[axis]);
            // A line that runs along a boundary must not be cut wherever rounding has it cross.
            if max(from.abs(), to.abs()) <= half + OVERHANG {
                continue;
            }
            if step[axis] == 0.0 {
                return None;
            }
            let (one, other) = ((-half - from) / step[axis], (half - from) / step[axis]);
            enters = max(enters, min(one, other));
            exits = min(exits, max(one, other));
        }
        (enters <= exits).then_some([enters, exits])
    }
}

fn span_in_polygon(face: &HullFace, ends: [DVec3; 2]) -> Option<[f64; 2]> {
    let [mut enters, mut exits] = [f64::MIN, f64::MAX];
    for fence in &face.fences {
        let [from, to] = ends.map(|end| fence.inset(end));
        if max(from, to) < -OVERHANG {
            return None;
        } else if from < -OVERHANG {
            enters = max(enters, from / (from - to));
        } else if to < -OVERHANG {
            exits = min(exits, from / (from - to));
        }
    }
    (enters <= exits).then_some([enters, exits])
}

/// cos 11.25°, a hair under: half a step of the ring.
const HALF_STEP_COSINE: f64 = 0.980_785;

#[cfg(test)]
mod tests;
