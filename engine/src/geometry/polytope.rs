//! A hull at its pose, and the edges of shapes that can be nearest to another.

use glam::DVec3;

use super::{Segment, Solid, Triangle};
use crate::math::{Frame, min};
use crate::shape::{Hull, HullFace};

/// The frame's origin is the centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct Polytope<'a> {
    pub frame: Frame,
    pub hull: &'a Hull,
}

impl<'a> Polytope<'a> {
    #[inline]
    pub fn corner(&self, index: u32) -> DVec3 {
        self.frame.world_point(self.hull.corner(index as usize))
    }

    /// The corners within `depth` of the farthest along `toward`, in the hull's own axes.
    #[inline]
    pub fn leading_corners(&self, toward: DVec3, depth: f64, visit: impl FnMut(DVec3)) {
        self.hull.each_beyond(self.frame.local_vector(toward), self.extent(toward) - depth, visit);
    }

    /// Its surface as a map would hold it, with the edges that lie within a face.
    pub fn triangles(self) -> impl Iterator<Item = (Triangle, [bool; 3])> + use<'a> {
        self.hull.triangles.iter().filter_map(move |(corners, seams)| {
            Some((Triangle::exact(corners.map(|index| self.corner(index)))?, *seams))
        })
    }

    /// A contact face at its farthest corner along `toward`, and how far that corner is.
    #[inline]
    pub fn leading_face(&self, toward: DVec3) -> (&'a HullFace, f64) {
        let local = self.frame.local_vector(toward);
        let tip = self.hull.farthest(local);
        (self.hull.face_at(tip, local), self.hull.corner(tip).dot(local))
    }

    /// Of the edges at its farthest corner, the one that is most square to `toward`.
    pub fn leading_edge(&self, toward: DVec3) -> Segment {
        let tip = self.hull.farthest(self.frame.local_vector(toward)) as u32;
        let mut best = (f64::MIN, Segment::point(self.corner(tip)));
        for &next in &self.hull.neighbours[tip as usize] {
            let line = Segment { end: self.corner(next), ..best.1 };
            let slope = line.span().normalize().dot(toward);
            if slope > best.0 {
                best = (slope, line);
            }
        }
        best.1
    }
}

impl Solid for Polytope<'_> {
    const IS_SYMMETRIC: bool = false;

    fn centre(&self) -> DVec3 {
        self.frame.origin
    }

    fn extent(&self, toward: DVec3) -> f64 {
        let local = self.frame.local_vector(toward);
        self.hull.corner(self.hull.farthest(local)).dot(local)
    }

    #[inline]
    fn farthest(&self, toward: DVec3) -> DVec3 {
        self.corner(self.hull.farthest(self.frame.local_vector(toward)) as u32)
    }

    fn distance_to(&self, point: DVec3) -> f64 {
        let (hull, local) = (self.hull, self.frame.local_point(point));
        let heights = hull.faces.iter().map(|face| (face.normal.dot(local) - face.height, face));
        let (height, face) =
            heights.fold((f64::MIN, &hull.faces[0]), |a, b| if b.0 > a.0 { b } else { a });
        let is_over = |edge: Segment| edge.span().cross(local - edge.start).dot(face.normal) >= 0.0;
        if height <= 0.0 || Segment::ring(&face.boundary).all(is_over) {
            return height;
        }
        let edges = hull.edges.iter().map(|edge| edge.ends.map(|end| hull.corners[end as usize]));
        let squared = edges.map(|[start, end]| Segment { start, end }.nearest(local) - local);
        squared.fold(f64::MAX, |least, offset| min(least, offset.length_squared())).sqrt()
    }
}

/// An edge, with a point on each side of it from which to tell whether it leads in a direction.
#[derive(Clone, Copy)]
pub struct Ridge {
    pub edge: Segment,
    pub wings: [DVec3; 2],
}

impl Ridge {
    /// The least and the greatest that it reaches along `axis`.
    pub fn shadow(&self, axis: DVec3) -> [f64; 2] {
        let heights = [self.edge.start, self.edge.end, self.wings[0], self.wings[1]];
        let heights = glam::DVec4::from_array(heights.map(|point| point.dot(axis)));
        [heights.min_element(), heights.max_element()]
    }
}

impl Polytope<'_> {
    /// Visits at least the edges that come within `depth` of its farthest point along `toward`.
    pub fn leading_ridges(&self, toward: DVec3, depth: f64, mut visit: impl FnMut(Ridge)) {
        let (local, least) = (self.frame.local_vector(toward), self.extent(toward) - depth);
        for edge in &self.hull.edges {
            if edge.ends.iter().any(|&end| self.hull.corners[end as usize].dot(local) >= least) {
                let [start, end] = edge.ends.map(|end| self.corner(end));
                let wings = edge.wings.map(|wing| self.corner(wing));
                visit(Ridge { edge: Segment { start, end }, wings });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_point_over_a_face_of_a_hull_is_its_height_away_and_one_beside_it_is_further() {
        let shape = spike();
        let hull = super::super::Convex::new(&shape, Frame::WORLD);
        assert_near(hull.distance_to(at(0.1, -3.0, 0.1)), 2.0, 1e-9);
        assert_near(hull.distance_to(at(3.5, -5.0, 0.0)), 5.0, 1e-9);
        assert_near(hull.distance_to(at(-0.55, -5.0, 0.0)), libm::hypot(0.3, 4.0), 1e-9);
    }
}
