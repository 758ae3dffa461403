//! The sharp edges of the map, and the normals that each may give.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;

use crate::geometry::{Convex, Segment, Solid, Triangle};
use crate::map::{Edge, Face, Map};
use crate::math::{across, direction};
use crate::tolerance::WEDGE;

/// A sharp edge, and the normals that it can have: those between the normals of its faces.
pub struct Wedge {
    pub edge: Segment,
    ends: [u32; 2],
    /// The same face twice, for an open edge.
    pub faces: [Triangle; 2],
    is_open: bool,
}

impl Wedge {
    /// Whether an edge of the face at `index` is sharp, and that face is the one to answer for it.
    #[inline]
    pub fn is_owned(face: &Face, index: u32, place: usize) -> bool {
        match face.edges[place] {
            Edge::Convex { neighbour } => index < neighbour,
            Edge::Open => true,
            _ => false,
        }
    }

    pub fn new(map: &Map, index: u32, place: usize) -> Self {
        let face = map.face(index);
        let other =
            if let Edge::Convex { neighbour } = face.edges[place] { neighbour } else { index };
        let faces = [map.triangle(face), map.triangle(map.face(other))];
        let ends = [face.vertices[place], face.vertices[(place + 1) % 3]];
        Self { edge: faces[0].edge(place), ends, faces, is_open: other == index }
    }

    pub fn admits(&self, map: &Map, normal: DVec3) -> bool {
        let along = self.edge.span().normalize();
        let lean = normal.dot(along);
        if lean.abs() <= WEDGE {
            return self.is_between_faces(normal, along);
        }
        // The nearest point is an end, which is a corner only if the map falls away all round it.
        let corner = self.ends[usize::from(lean > 0.0)];
        self.is_in_front(normal)
            && map.spokes(corner).all(|spoke| normal.dot(spoke) <= WEDGE * spoke.length())
    }

    fn is_in_front(&self, normal: DVec3) -> bool {
        self.is_open || normal.dot(self.faces[0].normal + self.faces[1].normal) >= -WEDGE
    }

    fn is_between_faces(&self, normal: DVec3, along: DVec3) -> bool {
        let leans_over_first = normal.dot(self.faces[0].normal.cross(along)) > WEDGE;
        let leans_over_second =
            !self.is_open && normal.dot(along.cross(self.faces[1].normal)) > WEDGE;
        !leans_over_first && !leans_over_second && self.is_in_front(normal)
    }

    /// `normal` made square to the edge, if that takes little and leaves it in the wedge.
    pub fn squared_up(&self, normal: DVec3) -> Option<DVec3> {
        let along = self.edge.span().normalize();
        let is_side_on = normal.dot(along).abs() < FRAC_1_SQRT_2;
        direction(across(normal, along))
            .filter(|&square| is_side_on && self.is_between_faces(square, along))
    }

    /// The normal of the face whose plane `shape` is further out of.
    pub fn clearer_face(&self, shape: &Convex) -> DVec3 {
        let clearance = |face: &Triangle| face.height(shape.centre()) - shape.extent(-face.normal);
        self.faces[usize::from(clearance(&self.faces[1]) > clearance(&self.faces[0]))].normal
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// A step whose top is at y = 0 and whose wall faces along x.
    fn step() -> Map {
        map_of(&[ledge(0.0, 0.0), [[0.0, 0.0, -10.0], [0.0, 0.0, 10.0], [0.0, -10.0, 0.0]]])
    }

    #[test]
    fn a_sharp_edge_has_one_owner() {
        let map = step();
        let owned =
            [0, 1].map(|index| [0, 1].map(|place| Wedge::is_owned(map.face(index), index, place)));
        assert_eq!(owned, [[true, true], [false, true]]);
    }

    #[test]
    fn an_edge_gives_the_normals_between_its_faces_and_at_an_end_those_clear_of_the_map() {
        let map = step();
        let admits =
            |normal: [f64; 3]| Wedge::new(&map, 0, 0).admits(&map, DVec3::from(normal).normalize());
        let admitted = [
            [1., 1., 0.],
            [0., 1., 0.],
            [1., 1., 1.],
            [1., 1., -1.],
            [0., 0., 1.],
            [-1.000_1, 3., 1.],
        ];
        assert_eq!(admitted.map(admits), [true; 6]);
        let refused =
            [[-0.01, 1., 0.], [1., -0.01, 0.], [-1., -1., 0.], [-1.001, 3., 1.], [-1., -1., 9.]];
        assert_eq!(refused.map(admits), [false; 5]);
    }

    #[test]
    fn the_clearer_face_is_the_one_that_the_whole_shape_is_further_out_of() {
        let (wedge, spike) = (Wedge::new(&step(), 0, 0), spike());
        let clearer = |x, y| wedge.clearer_face(&Convex::new(&spike, unturned(at(x, y, 0.0))));
        assert_eq!([clearer(1.0, 2.0), clearer(1.5, 2.0)], [DVec3::Y, DVec3::X]);
        assert_eq!(wedge.clearer_face(&ball(DVec3::ONE, 0.5)), DVec3::Y);
    }

    #[test]
    fn a_normal_is_squared_up_only_from_under_half_a_right_angle() {
        let squared =
            |along| Wedge::new(&step(), 0, 0).squared_up(at(0.0, FRAC_1_SQRT_2, along)).is_some();
        assert_eq!([0.7, FRAC_1_SQRT_2].map(squared), [true, false]);
    }
}
