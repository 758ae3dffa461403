//! The part of a shape that faces a given way: a point, a line or a flat face.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;

use super::flat::Flat;
use crate::geometry::{Convex, Segment, Solid};
use crate::math::sign;

/// Cosine. A hull's face that is turned further away than this is too steep to clip against.
const STEEPEST_FACE: f64 = 0.25;

/// Whether a point stays in a manifold however far it is from touching.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    IfNear,
    Always,
}

pub enum Outline<'a> {
    Point(DVec3),
    Line(Segment),
    Flat(Flat<'a>),
}

impl<'a> Outline<'a> {
    /// Generous on purpose: a face counts up to 45° away, so that the points which will touch
    /// once the body has turned are already in the manifold.
    #[inline(always)]
    pub fn of(shape: &Convex<'a>, toward: DVec3, depth: f64) -> Self {
        match shape {
            Convex::Round(round) if round.core.span() == DVec3::ZERO => {
                Self::Point(round.farthest(toward))
            }
            Convex::Round(round) => Self::Line(round.core.shifted(toward * round.radius)),
            Convex::Cuboid(cuboid) => Self::Flat(Flat::face(cuboid, toward)),
            Convex::Cylinder(cylinder) if cylinder.axis().dot(toward).abs() >= FRAC_1_SQRT_2 => {
                Self::Flat(Flat::cap(cylinder, toward))
            }
            Convex::Cylinder(cylinder) => Self::Line(cylinder.side_line(toward)),
            Convex::Hull(polytope) => match Flat::polygon(polytope, toward, depth) {
                flat if flat.normal.dot(toward) >= STEEPEST_FACE => Self::Flat(flat),
                _ => Self::Line(polytope.leading_edge(toward)),
            },
        }
    }

    pub fn corners(&self, toward: DVec3, mut visit: impl FnMut(DVec3, Keep)) {
        match self {
            Self::Point(point) => visit(*point, Keep::IfNear),
            Self::Line(line) => {
                [line.start, line.end].into_iter().for_each(|end| visit(end, Keep::IfNear))
            }
            Self::Flat(flat) => flat.corners(toward, visit),
        }
    }

    pub fn edges(&self, mut visit: impl FnMut(Segment)) {
        match self {
            Self::Point(_) => {}
            Self::Line(line) => visit(*line),
            Self::Flat(flat) => flat.edges(visit),
        }
    }
}

/// Every point of `shape` that could be the first to reach an endless plane lying `toward` it.
/// Those more than `depth` behind the first may be left out.
pub fn corners(shape: &Convex, toward: DVec3, depth: f64, mut visit: impl FnMut(DVec3, Keep)) {
    if let Convex::Cuboid(cuboid) = shape {
        return [0, 7, 3, 4, 5, 2, 6, 1]
            .into_iter()
            .for_each(|index| visit(cuboid.corner(index), Keep::IfNear));
    }
    if let Convex::Hull(polytope) = shape {
        return polytope.leading_corners(toward, depth, |corner| {
            visit(polytope.frame.world_point(corner), Keep::IfNear)
        });
    }
    let outline = Outline::of(shape, toward, depth);
    outline.corners(toward, &mut visit);
    if let (Convex::Cylinder(cylinder), Outline::Flat(cap)) = (shape, &outline)
        && let Some(deepest) = cap.deepest(toward)
    {
        visit(cap.at(deepest) - cap.normal * (2.0 * cylinder.half_length), Keep::IfNear);
    }
}

/// A straight line of the surface through the point that is farthest along `toward`.
pub fn leading_line(shape: &Convex, toward: DVec3) -> Segment {
    match shape {
        Convex::Round(round) => round.core.shifted(toward * round.radius),
        Convex::Cylinder(cylinder) => cylinder.side_line(toward),
        Convex::Hull(polytope) => polytope.leading_edge(toward),
        Convex::Cuboid(cuboid) => {
            let local = cuboid.frame.local_vector(toward);
            let start = local.map(sign) * cuboid.half;
            let mut end = start;
            end[local.abs().min_position()] *= -1.0;
            Segment { start: cuboid.frame.world_point(start), end: cuboid.frame.world_point(end) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Frame;
    use crate::testing::*;

    #[test]
    fn a_ball_shows_a_point_and_a_hull_a_line_where_its_faces_are_steep() {
        let spike = spike();
        let hull = Convex::new(&spike, Frame::WORLD);
        assert!(matches!(Outline::of(&ball(DVec3::ZERO, 1.0), DVec3::Y, 0.0), Outline::Point(_)));
        assert!(matches!(Outline::of(&hull, DVec3::Y, 0.0), Outline::Line(_)));
        assert!(matches!(Outline::of(&hull, -DVec3::Y, 0.0), Outline::Flat(_)));
    }

    #[test]
    fn a_tilted_cylinder_also_shows_the_low_point_of_its_far_rim() {
        let (barrel, mut last) = (drum(DVec3::ONE, glam::Quat::IDENTITY, 2.0, 3.0), DVec3::ZERO);
        corners(&Convex::Cylinder(barrel), at(0.6, -0.8, 0.0), 9.0, |corner, _| last = corner);
        assert_near(last, [3.0, 4.0, 1.0], 1e-12);
    }

    #[test]
    fn the_leading_line_of_a_box_is_a_whole_edge() {
        let line = leading_line(&cube(DVec3::ZERO, 3.0), at(0.6, 0.01, -0.8));
        assert_near([line.start, line.end], [[3.0, 3.0, -3.0], [3.0, -3.0, -3.0]], 0.0);
    }
}
