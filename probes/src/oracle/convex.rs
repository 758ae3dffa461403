//! The convex core of a solid, seen as corners, edges, faces and rims. All in world space.

use glam::{DMat3, DVec3};

use super::bounds::Bounds;
use super::polytope::Polytope;
use super::vectors::{common_normal, greater, lesser, radial, square_to, unit};

#[derive(Clone, Debug)]
pub(super) enum Convex {
    Point(DVec3),
    Segment([DVec3; 2]),
    Triangle(Triangle),
    Cuboid(Cuboid),
    Cylinder(Cylinder),
    Hull(Polytope),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [DVec3; 3],
    /// Of length 1, towards the front.
    pub normal: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cuboid {
    pub centre: DVec3,
    pub axes: DMat3,
    pub half: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cylinder {
    pub centre: DVec3,
    pub axis: DVec3,
    pub radius: f64,
    pub half_length: f64,
}

impl Triangle {
    /// A triangle of no area gets a normal square to the line that it lies on.
    pub fn new(corners: [DVec3; 3]) -> Self {
        let [a, b, c] = corners;
        let normal = unit(common_normal(b - a, c - a))
            .unwrap_or_else(|| radial(if a == b { c - a } else { b - a }, DVec3::Y));
        Self { corners, normal }
    }

    pub fn offset_to(&self, point: DVec3) -> DVec3 {
        let [a, b, c] = self.corners;
        let edges = [[a, b], [b, c], [c, a]];
        let within =
            |[from, to]: &[DVec3; 2]| (to - from).cross(point - from).dot(self.normal) > 0.0;
        if edges.iter().all(within) {
            return self.normal * self.normal.dot(point - a);
        }
        let nearer = |a: DVec3, b: DVec3| {
            if b.length_squared() < a.length_squared() { b } else { a }
        };
        let [first, second, third] = edges.map(|edge| offset_from_segment(edge, point));
        nearer(nearer(first, second), third)
    }
}

impl Cuboid {
    fn corner(&self, signs: DVec3) -> DVec3 {
        self.centre + self.axes * (self.half * signs)
    }

    /// The widest clearance from `bounds` along the box's own axes.
    #[inline]
    pub fn clearance(&self, bounds: &Bounds) -> f64 {
        let half = (bounds.high - bounds.low) * 0.5;
        let reach = DVec3::from_array([0, 1, 2].map(|axis| self.axes.col(axis).abs().dot(half)));
        (self.local(bounds.low + half - self.centre).abs() - self.half - reach).max_element()
    }

    /// World vector in the box's own axes.
    #[inline]
    pub fn local(&self, vector: DVec3) -> DVec3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.axes;
        DVec3::new(x_axis.dot(vector), y_axis.dot(vector), z_axis.dot(vector))
    }
}

impl Cylinder {
    /// The centre of the cap on the side given by `end`, which is 1 or -1.
    pub fn cap(&self, end: f64) -> DVec3 {
        self.centre + self.axis * (end * self.half_length)
    }

    fn offset_to(&self, point: DVec3) -> DVec3 {
        let from_centre = point - self.centre;
        let outward = radial(self.axis, from_centre);
        let height = from_centre.dot(self.axis);
        outward * greater(from_centre.dot(outward) - self.radius, 0.0)
            + self.axis * greater(height.abs() - self.half_length, 0.0).copysign(height)
    }
}

#[inline]
pub(super) fn offset_from_segment([from, to]: [DVec3; 2], point: DVec3) -> DVec3 {
    let line = to - from;
    let (along, squared) = ((point - from).dot(line), line.length_squared());
    if along <= 0.0 {
        point - from
    } else if along >= squared {
        point - to
    } else {
        square_to(line, point - from) * (1.0 / squared)
    }
}

impl Convex {
    /// The least and the greatest of `direction · x` over the core. `direction` has length 1.
    #[inline]
    pub fn shadow(&self, direction: DVec3) -> (f64, f64) {
        let around = |centre: DVec3, reach: f64| {
            let middle = centre.dot(direction);
            (middle - reach, middle + reach)
        };
        match self {
            Self::Hull(hull) => (-hull.extent(-direction), hull.extent(direction)),
            Self::Point(point) => around(*point, 0.0),
            Self::Segment([a, b]) => {
                let (a, b) = (a.dot(direction), b.dot(direction));
                (lesser(a, b), greater(a, b))
            }
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => {
                let (a, b, c) = (a.dot(direction), b.dot(direction), c.dot(direction));
                (lesser(lesser(a, b), c), greater(greater(a, b), c))
            }
            Self::Cuboid(cuboid) => {
                around(cuboid.centre, cuboid.local(direction).abs().dot(cuboid.half))
            }
            Self::Cylinder(cylinder) => {
                // The sine from the cosine would lose half its digits near the axis.
                let sine = cylinder.axis.cross(direction).length();
                let cosine = cylinder.axis.dot(direction).abs();
                around(cylinder.centre, cylinder.radius * sine + cylinder.half_length * cosine)
            }
        }
    }

    /// The far end of its [`shadow`](Self::shadow), which for a hull is half the work.
    #[inline]
    pub fn extent(&self, direction: DVec3) -> f64 {
        match self {
            Self::Hull(hull) => hull.extent(direction),
            _ => self.shadow(direction).1,
        }
    }

    /// A point of the core that is farthest along a unit `direction`.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        self.support_from(DVec3::ZERO, direction)
    }

    /// The same, measured from `origin`.
    #[inline]
    pub fn support_from(&self, origin: DVec3, direction: DVec3) -> DVec3 {
        let farther = |a: DVec3, b: DVec3| if (b - a).dot(direction) > 0.0 { b } else { a };
        match self {
            Self::Hull(hull) => hull.origin - origin + hull.arm(direction),
            Self::Point(point) => point - origin,
            Self::Segment([a, b]) => farther(*a, *b) - origin,
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => {
                farther(farther(*a, *b), *c) - origin
            }
            Self::Cuboid(cuboid) => {
                cuboid.centre - origin + cuboid.axes * cuboid.half.copysign(cuboid.local(direction))
            }
            Self::Cylinder(Cylinder { centre, axis, radius, half_length }) => {
                centre - origin
                    + axis * half_length.copysign(axis.dot(direction))
                    + radial(*axis, direction) * radius
            }
        }
    }

    /// A box round it in its own axes, if it has any.
    pub fn oriented_box(&self) -> Option<Cuboid> {
        match *self {
            Self::Cuboid(cuboid) => Some(cuboid),
            Self::Cylinder(Cylinder { centre, axis, radius, half_length }) => {
                let (u, v) = axis.any_orthonormal_pair();
                let half = DVec3::new(radius, radius, half_length);
                Some(Cuboid { centre, axes: DMat3::from_cols(u, v, axis), half })
            }
            Self::Hull(ref hull) => {
                let Bounds { low, high } = hull.surface.bounds;
                let centre = hull.place((low + high) / 2.0);
                Some(Cuboid { centre, axes: hull.axes, half: (high - low) / 2.0 })
            }
            Self::Segment([a, b]) => {
                let axis = unit(b - a)?;
                let ((u, v), half) = (axis.any_orthonormal_pair(), DVec3::Z * a.distance(b) / 2.0);
                Some(Cuboid { centre: (a + b) / 2.0, axes: DMat3::from_cols(u, v, axis), half })
            }
            Self::Point(_) | Self::Triangle(_) => None,
        }
    }

    /// Its centroid.
    pub fn centre(&self) -> DVec3 {
        match self {
            Self::Point(centre)
            | Self::Cuboid(Cuboid { centre, .. })
            | Self::Cylinder(Cylinder { centre, .. }) => *centre,
            Self::Hull(hull) => hull.place(hull.surface.centroid),
            Self::Segment([a, b]) => (a + b) / 2.0,
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => (a + b + c) / 3.0,
        }
    }

    /// The vector to `point` from the nearest point of the core; zero inside it.
    #[inline]
    pub fn offset_to(&self, point: DVec3) -> DVec3 {
        match self {
            Self::Hull(hull) => hull.offset_to(point),
            Self::Point(own) => point - own,
            Self::Segment(ends) => offset_from_segment(*ends, point),
            Self::Triangle(triangle) => triangle.offset_to(point),
            Self::Cuboid(cuboid) => {
                let local = cuboid.local(point - cuboid.centre);
                cuboid.axes * (local - local.max(-cuboid.half).min(cuboid.half))
            }
            Self::Cylinder(cylinder) => cylinder.offset_to(point),
        }
    }

    /// A cylinder's diameter counts as an edge.
    #[inline]
    pub fn longest_edge(&self) -> f64 {
        match self {
            Self::Cuboid(cuboid) => 2.0 * cuboid.half.max_element(),
            Self::Cylinder(cylinder) => 2.0 * greater(cylinder.radius, cylinder.half_length),
            Self::Hull(hull) => hull.surface.longest_edge,
            _ => {
                let mut squared = 0.0;
                self.each_edge_direction(|edge| squared = greater(squared, edge.length_squared()));
                squared.sqrt()
            }
        }
    }

    pub fn moved(mut self, by: DVec3) -> Self {
        match &mut self {
            Self::Point(centre)
            | Self::Cuboid(Cuboid { centre, .. })
            | Self::Cylinder(Cylinder { centre, .. }) => *centre += by,
            Self::Hull(hull) => hull.origin += by,
            Self::Segment(ends) => *ends = ends.map(|end| end + by),
            Self::Triangle(Triangle { corners, .. }) => {
                *corners = corners.map(|corner| corner + by)
            }
        }
        self
    }

    #[inline]
    pub fn each_corner(&self, mut visit: impl FnMut(DVec3)) {
        match self {
            Self::Point(point) => visit(*point),
            Self::Segment(ends) => ends.iter().copied().for_each(visit),
            Self::Triangle(triangle) => triangle.corners.iter().copied().for_each(visit),
            Self::Cuboid(cuboid) => (0..8).for_each(|index| {
                let sign = |bit: u8| if index & bit == 0 { -1.0 } else { 1.0 };
                visit(cuboid.corner(DVec3::new(sign(1), sign(2), sign(4))));
            }),
            Self::Hull(hull) => hull.corners().for_each(visit),
            Self::Cylinder(_) => {}
        }
    }

    /// One normal for each set of parallel flat faces.
    #[inline]
    pub fn each_face_normal(&self, mut visit: impl FnMut(DVec3)) {
        match self {
            Self::Point(_) | Self::Segment(_) => {}
            Self::Triangle(triangle) => visit(triangle.normal),
            Self::Hull(hull) => hull.normals().for_each(visit),
            Self::Cuboid(cuboid) => (0..3).for_each(|axis| visit(cuboid.axes.col(axis))),
            Self::Cylinder(cylinder) => visit(cylinder.axis),
        }
    }

    /// Each set of parallel edges: their direction, of any length, and a point on each of them.
    /// A cylinder's side counts as one thick edge, its axis.
    #[inline]
    pub fn each_edge_set(&self, mut visit: impl FnMut(DVec3, &[DVec3])) {
        match *self {
            Self::Point(_) => {}
            Self::Hull(ref hull) => hull.edges().for_each(|(on, [edge, ..])| visit(edge, &[on])),
            Self::Segment([a, b]) => visit(b - a, &[a]),
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => {
                visit(b - a, &[a]);
                visit(c - b, &[b]);
                visit(a - c, &[c]);
            }
            Self::Cuboid(Cuboid { centre, axes, half }) => (0..3).for_each(|axis| {
                let arm = |axis: usize| axes.col(axis % 3) * half[axis % 3];
                let (u, v) = (arm(axis + 1), arm(axis + 2));
                let points = [centre + u + v, centre + u - v, centre - u + v, centre - u - v];
                visit(axes.col(axis), &points);
            }),
            Self::Cylinder(cylinder) => visit(cylinder.axis, &[cylinder.centre]),
        }
    }

    /// The direction of each edge and, for a hull, the wings that show where it can lead.
    #[inline]
    pub fn each_leading_edge(&self, mut visit: impl FnMut(DVec3, Option<[DVec3; 2]>)) {
        match self {
            Self::Hull(hull) => {
                hull.edges().for_each(|(_, [edge, wings @ ..])| visit(edge, Some(wings)))
            }
            _ => self.each_edge_direction(|direction| visit(direction, None)),
        }
    }

    /// The direction of each set of parallel edges.
    #[inline]
    pub fn each_edge_direction(&self, mut visit: impl FnMut(DVec3)) {
        match self {
            Self::Cuboid(_) => self.each_face_normal(visit),
            _ => self.each_edge_set(|direction, _| visit(direction)),
        }
    }
}
