//! The sharp edges of the map, and the normals that each may give.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;

use crate::geometry::{Convex, Segment, Solid};
use crate::map::{Edge, Face, Map};
use crate::math::{across, direction, sign};
use crate::tolerance::WEDGE;

/// A sharp edge. It can have the normals that lean over neither of its faces.
pub struct Wedge {
    pub edge: Segment,
    along: DVec3,
    ends: [u32; 2],
    /// From the edge into each face, and out of the wedge from each. An open edge has one face twice.
    wings: [DVec3; 2],
    normals: [DVec3; 2],
}

impl Wedge {
    /// Whether an edge of the face at `index` is sharp, and that face is the one to answer for it.
    #[inline]
    pub fn is_owned(face: &Face, index: u32, place: usize) -> bool {
        match face.edges[place] {
            Edge::Sharp { neighbour, .. } => index < neighbour,
            Edge::Open => true,
            Edge::Flat | Edge::Buried => false,
        }
    }

    /// The normals out of the wedge at an edge of `face`. `None` if `point` is inside the wedge, from
    /// where the edge is a crease and cannot be reached.
    #[inline]
    pub fn sides_seen_from(
        point: DVec3,
        map: &Map,
        face: &Face,
        place: usize,
    ) -> Option<[DVec3; 2]> {
        let Edge::Sharp { neighbour, place: their_place } = face.edges[place] else {
            return Some([face.normal, -face.normal]);
        };
        let (own, other) = (map.triangle(face), map.triangle(map.face(neighbour)));
        let normals = [
            own.normal * -sign(own.height(other.corners[(usize::from(their_place) + 2) % 3])),
            other.normal * -sign(other.height(own.corners[(place + 2) % 3])),
        ];
        normals
            .iter()
            .any(|normal| normal.dot(point - own.corners[place]) >= 0.0)
            .then_some(normals)
    }

    #[inline]
    pub fn new(map: &Map, face: &Face, place: usize, normals: [DVec3; 2]) -> Self {
        let own = map.triangle(face);
        let (edge, ends) = (own.edge(place), [place, (place + 1) % 3].map(|it| face.vertices[it]));
        let mut wings = [own.inward(place); 2];
        if let Edge::Sharp { neighbour, place } = face.edges[place] {
            wings[1] = map.triangle(map.face(neighbour)).inward(place.into());
        }
        Self { edge, along: edge.span().normalize(), ends, wings, normals }
    }

    /// The edge, drawn out by so much at each end.
    pub fn line(&self, past: f64) -> Segment {
        Segment {
            start: self.edge.start - self.along * past,
            end: self.edge.end + self.along * past,
        }
    }

    /// Whether a gap with this `normal` is from one of its ends.
    pub fn is_at_an_end(&self, normal: DVec3) -> bool {
        normal.dot(self.along).abs() > WEDGE
    }

    /// Whether the map comes forward along `normal` at the end that lies this `way`, and so hides
    /// the edge's line beyond it.
    pub fn is_overtaken(&self, map: &Map, way: DVec3, normal: DVec3) -> bool {
        let corner = self.ends[usize::from(way.dot(self.along) > 0.0)];
        map.spokes(corner).any(|spoke| normal.dot(spoke) > WEDGE * spoke.length())
    }

    pub fn admits(&self, map: &Map, normal: DVec3) -> bool {
        if !self.is_at_an_end(normal) {
            return self.is_between_faces(normal);
        }
        // The nearest point is an end, which is a corner only if the map falls away all round it.
        !self.is_overtaken(map, normal, normal)
    }

    fn is_between_faces(&self, normal: DVec3) -> bool {
        // Where the faces are all but one plane, the way through it leans over neither.
        self.wings.iter().all(|wing| normal.dot(*wing) <= WEDGE)
            && normal.dot(self.normals[0] + self.normals[1]) >= -WEDGE
    }

    /// `normal` made square to the edge, if that takes little and leaves it in the wedge.
    pub fn squared_up(&self, normal: DVec3) -> Option<DVec3> {
        let is_side_on = normal.dot(self.along).abs() < FRAC_1_SQRT_2;
        direction(across(normal, self.along))
            .filter(|&square| is_side_on && self.is_between_faces(square))
    }

    /// How far `shape` is in front of the plane through the edge that has this `normal`.
    pub fn clearance(&self, shape: &Convex, normal: DVec3) -> f64 {
        normal.dot(shape.centre() - self.edge.start) - shape.extent(-normal)
    }

    /// The normal of the face whose plane `shape` is further out of.
    pub fn clearer_face(&self, shape: &Convex) -> DVec3 {
        let [first, second] = self.normals.map(|normal| self.clearance(shape, normal));
        self.normals[usize::from(second > first)]
    }
}

#[cfg(test)]
mod tests {
    use crate::Shape;
    use crate::body::{Body, BodyDef};
    use crate::collision::{Contact, Manifolds, MotionBound, Partner, Pose};
    use crate::testing::*;

    #[test]
    fn a_ridge_pushes_only_between_the_normals_of_its_faces() {
        let side = |x: f32| [[0.0, 0.0, -90.0], [0.0, 0.0, 90.0], [x, -20.0, 0.0]];
        let (world, mut dice) = (world_of(&[side(-90.0), side(90.0)], &[]), Dice::default());
        let (ball, mut found) =
            (Body::new(&BodyDef::new(Shape::sphere(0.1).unwrap())).unwrap(), Manifolds::default());
        for _ in 0..200 {
            let pose =
                Pose { position: dice.vector(0.2).with_y(0.12), rotation: Default::default() };
            let motion = MotionBound { travel: dice.vector(0.3), slack: 0.05 };
            let ground = Partner::Ground(world.bodies.ground(&world.map));
            Contact::find((&ball, ground), &pose, motion, (&mut Default::default(), &mut found));
        }
        assert!(
            found.patches.len() > 100 && found.patches.iter().all(|it| it.normal.x.abs() < 0.218)
        );
    }
}
