//! Triangles, and where a round shape or a ray meets one.

use glam::{DVec3, Vec3};

use super::{Gap, Round, Segment};
use crate::math::{direction, max, min, sign};

/// Counter-clockwise seen from the front. Edge `i` runs from corner `i` to the next.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [DVec3; 3],
    pub normal: DVec3,
}

/// Where a round shape is nearest to a solid.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    pub gap: Gap,
    /// On the solid.
    pub point: DVec3,
    /// The triangle's edge, if the point lies strictly between its ends.
    pub edge: Option<usize>,
}

/// What a round shape does on coming down to a triangle's plane.
pub enum Landing {
    Within,
    /// It stays clear outside one edge to the end of its move.
    Beside,
    /// It may meet an edge.
    Unsure,
}

impl Triangle {
    /// `None` if it has no area.
    pub fn new(corners: [Vec3; 3]) -> Option<Self> {
        Self::exact(corners.map(|corner| corner.as_dvec3()))
    }

    pub fn exact(corners: [DVec3; 3]) -> Option<Self> {
        let normal = direction((corners[1] - corners[0]).cross(corners[2] - corners[0]))?;
        Some(Self { corners, normal })
    }

    pub fn edge(&self, index: usize) -> Segment {
        Segment { start: self.corners[index], end: self.corners[(index + 1) % 3] }
    }

    /// The unit vector in its plane that points from an edge into it.
    pub fn inward(&self, edge: usize) -> DVec3 {
        self.normal.cross(self.edge(edge).span()).normalize()
    }

    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// Whether `point` is on the triangle's side of an edge.
    #[inline]
    fn is_inside(&self, edge: usize, point: DVec3) -> bool {
        let edge = self.edge(edge);
        self.normal.cross(edge.span()).dot(point - edge.start) >= 0.0
    }

    /// For a shape that starts clear of its plane, and reaches that after the first of `shifts`.
    /// The second is where the move ends.
    #[inline(always)]
    pub fn landing(&self, round: &Round, shifts: [DVec3; 2], margin: f64) -> Landing {
        #[cfg(test)]
        crate::testing::spend("looks for a landing");
        let Segment { start, end } = round.core;
        let is_start_first = self.height(start).abs() <= self.height(end).abs();
        let ends = if is_start_first { [start, end] } else { [end, start] };
        let (clear, mut is_within) = (round.radius + margin, true);
        for edge in [self.edge(0), self.edge(1), self.edge(2)] {
            let inward = self.normal.cross(edge.span());
            let (first, landed) = (inward.dot(ends[0] - edge.start), inward.dot(shifts[0]));
            if first + landed < 0.0 {
                is_within = false;
                let inset = max(first, inward.dot(ends[1] - edge.start))
                    + max(landed, inward.dot(shifts[1]));
                if inset * inset.abs() < -clear * clear * inward.length_squared() {
                    return Landing::Beside;
                }
            }
        }
        if is_within { Landing::Within } else { Landing::Unsure }
    }

    /// The gap between its whole plane and `round`, from the side that the shape is mostly on.
    pub fn plane_gap(&self, round: &Round) -> Gap {
        let (start, end) = (self.height(round.core.start), self.height(round.core.end));
        let side = sign(start + end);
        Gap { normal: self.normal * side, distance: min(start * side, end * side) - round.radius }
    }

    /// Either side counts. A core that pierces it is sent out by the front.
    #[inline(always)]
    pub fn nearest(&self, round: &Round) -> Nearest {
        #[cfg(test)]
        crate::testing::spend("measures a triangle");
        let core = &round.core;
        let (start, end) = (self.height(core.start), self.height(core.end));
        let (point, side) = if start * end < 0.0 {
            (core.at(start / (start - end)), 1.0)
        } else if start.abs() <= end.abs() {
            (core.start - self.normal * start, sign(start))
        } else {
            (core.end - self.normal * end, sign(end))
        };
        let inside = [self.is_inside(0, point), self.is_inside(1, point), self.is_inside(2, point)];
        if inside == [true; 3] {
            let distance = min(start * side, end * side) - round.radius;
            return Nearest {
                gap: Gap { normal: self.normal * side, distance },
                point,
                edge: None,
            };
        }
        self.nearest_on_edges(round, inside)
    }

    /// `inside` tells which edges the core's nearest point to the plane is within.
    fn nearest_on_edges(&self, round: &Round, inside: [bool; 3]) -> Nearest {
        // An edge can be nearest only to a core that reaches outside it.
        let Segment { start, end } = round.core;
        let reaches_out = |&edge: &usize| {
            !(inside[edge] && self.is_inside(edge, start) && self.is_inside(edge, end))
        };
        let mut best = (f64::MAX, DVec3::ZERO, DVec3::ZERO, None);
        for index in (0..3).filter(reaches_out) {
            #[cfg(test)]
            crate::testing::spend("measures an edge");
            let edge = self.edge(index);
            let (on_core, on_edge) = round.core.nearest_fractions(&edge);
            let between = round.core.at(on_core) - edge.at(on_edge);
            if between.length_squared() < best.0 {
                let inside = on_edge > 0.0 && on_edge < 1.0;
                best =
                    (between.length_squared(), between, edge.at(on_edge), inside.then_some(index));
            }
        }
        let (squared, between, point, edge) = best;
        let normal = direction(between).unwrap_or(self.normal);
        Nearest { gap: Gap { normal, distance: squared.sqrt() - round.radius }, point, edge }
    }

    /// The fraction of `path` at which it passes through, from either side.
    ///
    /// Two triangles compute the same volume for the edge that they share, so none slips between.
    pub fn pierced_by(&self, path: &Segment) -> Option<f64> {
        let (start, end) = (self.height(path.start), self.height(path.end));
        if start * end > 0.0 || start == end {
            return None;
        }
        let [a, b, c] = self.corners.map(|corner| corner - path.start);
        let volumes = [a.cross(b), b.cross(c), c.cross(a)].map(|area| area.dot(path.span()));
        let inside = volumes.iter().all(|&volume| volume >= 0.0)
            || volumes.iter().all(|&volume| volume <= 0.0);
        inside.then(|| (start / (start - end)).abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn ground() -> Triangle {
        Triangle::new(ledge(0.0, 0.0).map(Vec3::from)).unwrap()
    }

    #[test]
    fn a_shape_lands_within_beside_or_near_enough_to_be_unsure() {
        let landing = |x: f64| {
            let ball = round(at(x, 3.0, 0.0), at(x, 3.0, 0.0), 0.3);
            ground().landing(&ball, [DVec3::Y * -2.7, DVec3::Y * -5.0], 0.2) as u8
        };
        let [within, unsure, beside] =
            [Landing::Within, Landing::Unsure, Landing::Beside].map(|it| it as u8);
        assert_eq!(
            [-1.0, 0.0, 0.4, 0.5, 0.6].map(landing),
            [within, within, unsure, unsure, beside]
        );
    }

    #[test]
    fn a_core_through_the_plane_is_measured_from_the_side_that_has_most_of_it() {
        for (start, end, side) in [(-1.0, 3.0, 1.0), (3.0, -1.0, 1.0), (1.0, -3.0, -1.0)] {
            let gap = ground().plane_gap(&round(DVec3::Y * start, DVec3::Y * end, 0.5));
            assert_eq!((gap.normal.y, gap.distance), (side, -1.5));
        }
    }

    #[test]
    fn a_corner_belongs_to_no_edge_and_only_an_edge_that_is_reached_past_is_measured() {
        let edge = |x, z| ground().nearest(&round(at(x, 1.0, z), at(x, 1.0, z), 0.5)).edge;
        assert_eq!([edge(1.0, 12.0), edge(-3.0, 19.0), edge(-12.0, 0.0)], [None; 3]);
        assert_work("measures an edge", 1, || assert_eq!(edge(1.0, 0.0), Some(0)));
        let leaning = round(at(1.0, 1.0, 0.0), at(-2.0, 9.0, 0.0), 0.5);
        assert_work("measures an edge", 1, || assert_eq!(ground().nearest(&leaning).edge, Some(0)));
    }

    #[test]
    fn a_path_that_starts_or_ends_on_it_pierces_it() {
        let pierces = |start, end| {
            ground().pierced_by(&Segment { start: at(-1.0, start, 0.0), end: at(-1.0, end, 0.0) })
        };
        assert_eq!(
            [pierces(1.0, 0.0), pierces(0.0, 1.0), pierces(2.0, 1.0)],
            [Some(1.0), Some(0.0), None]
        );
    }
}
