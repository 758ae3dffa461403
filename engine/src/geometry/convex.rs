//! Shapes at their poses.

use glam::{DVec2, DVec3};

use super::{Polytope, Segment, Triangle};
use crate::math::{Aabb, Frame, across, direction, max, min, sign};
use crate::shape::{Form, Shape};

/// A convex solid.
pub trait Solid {
    /// Whether it is known to be its own mirror image through its centre.
    const IS_SYMMETRIC: bool = true;

    /// Its centre of mass.
    fn centre(&self) -> DVec3;
    /// How far it reaches from its centre along the unit `toward`.
    fn extent(&self, toward: DVec3) -> f64;
    /// Its extents against `axis` and along it.
    #[inline]
    fn extents(&self, axis: DVec3) -> [f64; 2] {
        let ahead = self.extent(axis);
        [if Self::IS_SYMMETRIC { ahead } else { self.extent(-axis) }, ahead]
    }
    /// A point of it that is farthest along the unit `toward`.
    fn farthest(&self, toward: DVec3) -> DVec3;
    /// Negative inside.
    fn distance_to(&self, point: DVec3) -> f64;
}

/// All within `radius` of a core: a sphere, a capsule, or with no radius a point or an edge.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub core: Segment,
    pub radius: f64,
}

impl Round {
    pub fn shifted(&self, by: DVec3) -> Self {
        Self { core: self.core.shifted(by), radius: self.radius }
    }

    pub fn grown(&self, by: f64) -> Self {
        Self { core: self.core, radius: self.radius + by }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.centre(), self.core.span().abs() * 0.5 + self.radius)
    }
}

impl Solid for Round {
    fn centre(&self) -> DVec3 {
        self.core.at(0.5)
    }

    fn extent(&self, axis: DVec3) -> f64 {
        0.5 * self.core.span().dot(axis).abs() + self.radius
    }

    fn farthest(&self, toward: DVec3) -> DVec3 {
        let end = if self.core.span().dot(toward) < 0.0 { self.core.start } else { self.core.end };
        end + toward * self.radius
    }

    fn distance_to(&self, point: DVec3) -> f64 {
        self.core.nearest(point).distance(point) - self.radius
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    pub frame: Frame,
    pub half: DVec3,
}

impl Cuboid {
    /// For `bounds` that are given in a `frame`.
    #[inline]
    pub fn of_box(bounds: &Aabb, frame: &Frame) -> Self {
        let [min, max] = [bounds.min, bounds.max].map(|it| it.as_dvec3());
        let origin = frame.world_point((min + max) * 0.5);
        Self { frame: Frame { origin, ..*frame }, half: (max - min) * 0.5 }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.frame.origin, self.frame.axes.abs() * self.half)
    }

    /// Bits 0, 1 and 2 of `index` choose the positive side of x, y and z.
    #[inline]
    pub fn corner(&self, index: usize) -> DVec3 {
        let side = |bit: usize| if index >> bit & 1 == 1 { 1.0 } else { -1.0 };
        self.frame.world_point(self.half * DVec3::new(side(0), side(1), side(2)))
    }

    /// Its faces as a map would hold them, each with the edge that is its diagonal.
    pub fn triangles(&self) -> impl Iterator<Item = (Triangle, [bool; 3])> + use<> {
        const QUADS: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corners: [_; 8] = std::array::from_fn(|index| self.corner(index));
        QUADS.into_iter().flat_map(|[a, b, c, d]| [([a, b, c], 2), ([a, c, d], 0)]).filter_map(
            move |(face, diagonal)| {
                Some((
                    Triangle::exact(face.map(|i| corners[i]))?,
                    [0, 1, 2].map(|edge| edge == diagonal),
                ))
            },
        )
    }
}

impl Solid for Cuboid {
    fn centre(&self) -> DVec3 {
        self.frame.origin
    }

    fn extent(&self, axis: DVec3) -> f64 {
        self.frame.local_vector(axis).abs().dot(self.half)
    }

    fn farthest(&self, toward: DVec3) -> DVec3 {
        self.frame.world_point(self.frame.local_vector(toward).map(sign) * self.half)
    }

    fn distance_to(&self, point: DVec3) -> f64 {
        let outside = self.frame.local_point(point).abs() - self.half;
        outside.max(DVec3::ZERO).length() + min(outside.max_element(), 0.0)
    }
}

/// Sixteen directions evenly round a circle.
pub const RING: [DVec2; 16] = {
    const COSINES: [f64; 5] = [
        1.0,
        0.923_879_532_511_286_7,
        std::f64::consts::FRAC_1_SQRT_2,
        0.382_683_432_365_089_8,
        0.0,
    ];
    let mut ring = [DVec2::ZERO; 16];
    let mut step = 0;
    while step < 4 {
        let (cosine, sine) = (COSINES[step], COSINES[4 - step]);
        ring[step] = DVec2::new(cosine, sine);
        ring[step + 4] = DVec2::new(-sine, cosine);
        ring[step + 8] = DVec2::new(-cosine, -sine);
        ring[step + 12] = DVec2::new(sine, -cosine);
        step += 1;
    }
    ring
};

/// The ring with each point far from the last: the solver converges much faster in this order.
pub const RING_ORDER: [usize; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];

#[derive(Clone, Copy, Debug)]
pub struct Cylinder {
    pub frame: Frame,
    pub radius: f64,
    pub half_length: f64,
}

impl Cylinder {
    pub fn axis(&self) -> DVec3 {
        self.frame.axes.y_axis
    }

    /// From the centre of one cap to the other's.
    pub fn spine(&self) -> Segment {
        Segment::about(self.frame.origin, self.axis() * self.half_length)
    }

    /// The unit direction, square to the axis, that leans furthest along `toward`.
    ///
    /// Built from the cylinder's own x and z, so it stays in the cap's plane however little of
    /// `toward` is left once its part along the axis is gone.
    #[inline]
    pub fn outward(&self, toward: DVec3) -> Option<DVec3> {
        let axes = &self.frame.axes;
        direction(axes.x_axis * axes.x_axis.dot(toward) + axes.z_axis * axes.z_axis.dot(toward))
    }

    /// The unit direction at `angle`, a point of the unit circle, round the axis.
    pub fn spoke(&self, angle: DVec2) -> DVec3 {
        self.frame.axes.x_axis * angle.x + self.frame.axes.z_axis * angle.y
    }

    /// The straight line of its side that is farthest along `toward`.
    #[inline]
    pub fn side_line(&self, toward: DVec3) -> Segment {
        self.spine().shifted(self.outward(toward).unwrap_or(DVec3::ZERO) * self.radius)
    }

    /// How far `point` is outside the side, and how far outside the nearer cap.
    pub fn clearances(&self, point: DVec3) -> DVec2 {
        let offset = point - self.frame.origin;
        DVec2::new(
            across(offset, self.axis()).length() - self.radius,
            offset.dot(self.axis()).abs() - self.half_length,
        )
    }
}

impl Solid for Cylinder {
    fn centre(&self) -> DVec3 {
        self.frame.origin
    }

    fn extent(&self, axis: DVec3) -> f64 {
        let local = self.frame.local_vector(axis);
        local.y.abs() * self.half_length
            + (local.x * local.x + local.z * local.z).sqrt() * self.radius
    }

    fn farthest(&self, toward: DVec3) -> DVec3 {
        let line = self.side_line(toward);
        if self.axis().dot(toward) < 0.0 { line.start } else { line.end }
    }

    fn distance_to(&self, point: DVec3) -> f64 {
        let outside = self.clearances(point);
        outside.max(DVec2::ZERO).length() + min(max(outside.x, outside.y), 0.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Convex<'a> {
    Round(Round),
    Cuboid(Cuboid),
    Cylinder(Cylinder),
    Hull(Polytope<'a>),
}

impl<'a> Convex<'a> {
    #[cfg(test)]
    pub fn new(shape: &'a Shape, frame: Frame) -> Self {
        match shape.0 {
            Form::Hull(ref hull) => Self::about(
                shape,
                Frame { origin: frame.world_point(hull.balance.centre), ..frame },
            ),
            _ => Self::about(shape, frame),
        }
    }

    /// With its centre of mass at the frame's origin.
    #[inline]
    pub fn about(shape: &'a Shape, frame: Frame) -> Self {
        match shape.0 {
            Form::Round { radius, half_length } => Self::Round(Round {
                core: Segment::about(frame.origin, frame.axes.y_axis * f64::from(half_length)),
                radius: radius.into(),
            }),
            Form::Cuboid { half } => Self::Cuboid(Cuboid { frame, half: half.as_dvec3() }),
            Form::Cylinder { radius, half_length } => Self::Cylinder(Cylinder {
                frame,
                radius: radius.into(),
                half_length: half_length.into(),
            }),
            Form::Hull(ref hull) => Self::Hull(Polytope { frame, hull }),
        }
    }

    pub fn shifted(mut self, by: DVec3) -> Self {
        match &mut self {
            Self::Round(round) => *round = round.shifted(by),
            Self::Cuboid(Cuboid { frame, .. })
            | Self::Cylinder(Cylinder { frame, .. })
            | Self::Hull(Polytope { frame, .. }) => frame.origin += by,
        }
        self
    }

    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Round(round) => round.bounds(),
            Self::Cuboid(cuboid) => cuboid.bounds(),
            Self::Cylinder(Cylinder { frame: Frame { origin, axes }, radius, half_length }) => {
                let across = (axes.x_axis * axes.x_axis + axes.z_axis * axes.z_axis).map(f64::sqrt);
                Aabb::around(*origin, axes.y_axis.abs() * *half_length + across * *radius)
            }
            Self::Hull(polytope) => {
                let [x, y, z] =
                    DVec3::AXES.map(|axis| polytope.hull.shadow(polytope.frame.local_vector(axis)));
                let [behind, ahead] = [0, 1].map(|side| DVec3::new(x[side], y[side], z[side]));
                Aabb::around(polytope.centre() + (ahead - behind) * 0.5, (ahead + behind) * 0.5)
            }
        }
    }

    /// How far its farthest point is from its centre.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Round(round) => round.radius + 0.5 * round.core.span().length(),
            Self::Cuboid(cuboid) => cuboid.half.length(),
            Self::Cylinder(cylinder) => DVec2::new(cylinder.radius, cylinder.half_length).length(),
            Self::Hull(polytope) => polytope.hull.reach,
        }
    }

    /// If it is a ball, the point of it that is farthest along the unit `toward`.
    pub fn tip_of_ball(&self, toward: DVec3) -> Option<DVec3> {
        match self {
            Self::Round(Round { core, radius }) if core.start == core.end => {
                Some(core.start + toward * *radius)
            }
            _ => None,
        }
    }

    /// Visits a box's or a hull's triangles, each with the edges that lie within a face. Returns
    /// whether it has any.
    pub fn each_triangle(&self, mut visit: impl FnMut(Triangle, [bool; 3])) -> bool {
        let visit = |(triangle, seams)| visit(triangle, seams);
        match self {
            Self::Cuboid(cuboid) => cuboid.triangles().for_each(visit),
            Self::Hull(polytope) => polytope.triangles().for_each(visit),
            Self::Round(_) | Self::Cylinder(_) => return false,
        }
        true
    }

    /// The radius of the largest ball about its centre that fits inside it.
    #[inline]
    pub fn inner_radius(&self) -> f64 {
        match self {
            Self::Round(round) => round.radius,
            Self::Cuboid(cuboid) => cuboid.half.min_element(),
            Self::Cylinder(cylinder) => min(cylinder.radius, cylinder.half_length),
            Self::Hull(polytope) => polytope.hull.inner_radius,
        }
    }
}

macro_rules! for_each_form {
    ($convex:expr, $shape:ident => $body:expr) => {
        match $convex {
            Convex::Round($shape) => $body,
            Convex::Cuboid($shape) => $body,
            Convex::Cylinder($shape) => $body,
            Convex::Hull($shape) => $body,
        }
    };
}

impl Solid for Convex<'_> {
    const IS_SYMMETRIC: bool = false;

    #[inline(always)]
    fn extents(&self, axis: DVec3) -> [f64; 2] {
        for_each_form!(self, shape => shape.extents(axis))
    }

    #[inline(always)]
    fn centre(&self) -> DVec3 {
        for_each_form!(self, shape => shape.centre())
    }

    #[inline(always)]
    fn extent(&self, axis: DVec3) -> f64 {
        for_each_form!(self, shape => shape.extent(axis))
    }

    fn farthest(&self, toward: DVec3) -> DVec3 {
        for_each_form!(self, shape => shape.farthest(toward))
    }

    fn distance_to(&self, point: DVec3) -> f64 {
        for_each_form!(self, shape => shape.distance_to(point))
    }
}

#[cfg(test)]
mod tests;
