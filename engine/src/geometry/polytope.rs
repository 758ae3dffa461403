//! A hull at its pose, and the edges of shapes that can be nearest to another.

use glam::DVec3;

use super::{Cuboid, Round, Segment, Solid, Triangle};
use crate::math::{Frame, min};
use crate::shape::{Hull, HullFace};

/// The frame's origin is the centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct Polytope<'a> {
    pub frame: Frame,
    pub hull: &'a Hull,
}

impl<'a> Polytope<'a> {
    pub fn corner(&self, index: u32) -> DVec3 {
        self.frame.world_point(self.hull.corners[index as usize])
    }

    /// Every corner, each far from the last: the solver converges much faster in such an order.
    pub fn spread_corners(self) -> impl Iterator<Item = DVec3> + use<'a> {
        self.hull.spread.iter().map(move |&index| self.corner(index))
    }

    /// Its surface as a map would hold it, with the edges that lie within a face.
    pub fn triangles(self) -> impl Iterator<Item = (Triangle, [bool; 3])> + use<'a> {
        self.hull.triangles.iter().filter_map(move |(corners, seams)| {
            Some((Triangle::new(corners.map(|index| self.corner(index).as_vec3()))?, *seams))
        })
    }

    /// Of the faces at its farthest corner, the one that looks most along `toward`.
    pub fn leading_face(&self, toward: DVec3) -> &'a HullFace {
        let (hull, local) = (self.hull, self.frame.local_vector(toward));
        let faces = hull.faces_at[hull.farthest(local)].iter().map(|&at| &hull.faces[at as usize]);
        let better = |a: &'a HullFace, b: &'a HullFace| {
            if b.normal.dot(local) > a.normal.dot(local) { b } else { a }
        };
        faces.reduce(better).unwrap_or(&hull.faces[0])
    }

    /// Of the edges at its farthest corner, the one that is most square to `toward`.
    pub fn leading_edge(&self, toward: DVec3) -> Segment {
        let tip = self.hull.farthest(self.frame.local_vector(toward)) as u32;
        let mut best = (f64::MIN, Segment::point(self.corner(tip)));
        for edge in self.hull.edges.iter().filter(|edge| edge.ends.contains(&tip)) {
            let line = Segment { end: self.corner(edge.ends[0] + edge.ends[1] - tip), ..best.1 };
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
        self.hull.corners[self.hull.farthest(local)].dot(local)
    }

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

/// A shape with straight edges. A round shape's core counts as one.
pub trait Ridged: Solid {
    /// How far its surface stands off its edges.
    fn rounding(&self) -> f64 {
        0.0
    }

    /// Visits at least the edges that come within `depth` of its farthest point along `toward`.
    fn leading_ridges(&self, toward: DVec3, depth: f64, visit: impl FnMut(Ridge));
}

impl Ridged for Polytope<'_> {
    fn leading_ridges(&self, toward: DVec3, depth: f64, mut visit: impl FnMut(Ridge)) {
        let (local, least) = (self.frame.local_vector(toward), self.extent(toward) - depth);
        for edge in &self.hull.edges {
            if edge.ends.iter().any(|&end| self.hull.corners[end as usize].dot(local) >= least) {
                let [start, end] = edge.ends.map(|end| self.corner(end));
                visit(Ridge {
                    edge: Segment { start, end },
                    wings: edge.wings.map(|wing| self.corner(wing)),
                });
            }
        }
    }
}

impl Ridged for Cuboid {
    fn leading_ridges(&self, toward: DVec3, depth: f64, mut visit: impl FnMut(Ridge)) {
        let corners: [_; 8] = std::array::from_fn(|index| self.corner(index));
        let least = self.farthest(toward).dot(toward) - depth;
        for (index, start) in corners.into_iter().enumerate() {
            for bit in (0..3).filter(|bit| index >> bit & 1 == 0) {
                let [end, a, b] = [0, 1, 2].map(|step| corners[index ^ (1 << ((bit + step) % 3))]);
                if start.dot(toward) >= least || end.dot(toward) >= least {
                    visit(Ridge { edge: Segment { start, end }, wings: [a, b] });
                }
            }
        }
    }
}

impl Ridged for Round {
    fn rounding(&self) -> f64 {
        self.radius
    }

    fn leading_ridges(&self, _: DVec3, _: f64, mut visit: impl FnMut(Ridge)) {
        visit(Ridge { edge: self.core, wings: [self.core.start; 2] });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_box_has_twelve_ridges_each_with_a_wing_on_both_its_faces() {
        let (cuboid, mut middles) = (Cuboid { frame: Frame::WORLD, half: DVec3::ONE }, Vec::new());
        cuboid.leading_ridges(DVec3::Y, 9.0, |Ridge { edge, wings }| {
            let arms = [edge.end, wings[0], wings[1]].map(|corner| corner - edge.start);
            assert_eq!((arms[0] + arms[1] + arms[2]).abs(), DVec3::splat(2.0));
            assert!(edge.span().element_sum() == 2.0 && !middles.contains(&edge.at(0.5)));
            middles.push(edge.at(0.5));
        });
        assert_eq!(middles.len(), 12);
        assert_eq!([cuboid.rounding(), round(DVec3::X, DVec3::Y, 0.3).rounding()], [0.0, 0.3]);
    }

    #[test]
    fn a_point_over_a_face_of_a_hull_is_its_height_away_and_one_beside_it_is_further() {
        let shape = spike();
        let hull = super::super::Convex::new(&shape, Frame::WORLD);
        assert_near(hull.distance_to(at(0.1, -3.0, 0.1)), 2.0, 1e-9);
        assert_near(hull.distance_to(at(3.5, -5.0, 0.0)), 5.0, 1e-9);
        assert_near(hull.distance_to(at(-0.55, -5.0, 0.0)), libm::hypot(0.3, 4.0), 1e-9);
    }

    #[test]
    fn of_faces_and_edges_that_lead_alike_the_first_is_taken() {
        let shape = crate::Shape::hull(&corners_of_box(glam::Vec3::ONE)).unwrap();
        let super::super::Convex::Hull(it) = super::super::Convex::new(&shape, Frame::WORLD) else {
            panic!()
        };
        let (toward, tip) = (DVec3::ONE, it.hull.farthest(DVec3::ONE));
        assert!(std::ptr::eq(
            it.leading_face(toward),
            &it.hull.faces[it.hull.faces_at[tip][0] as usize]
        ));
        let first = it.hull.edges.iter().find(|edge| edge.ends.contains(&(tip as u32))).unwrap();
        assert_eq!(it.leading_edge(toward).end, it.corner(first.ends[0]));
    }
}
