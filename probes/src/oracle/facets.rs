//! A shape's surface as triangles.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3};

use crate::scene::{Collider, MapPiece, Shape};

/// Round a ball, a capsule or a cylinder.
const SIDES: usize = 12;
/// From a round end's equator to its pole.
const RINGS: u32 = 3;

/// A closed surface in the shape's own axes, counter-clockwise from outside. That of a round shape
/// lies inside it, so whatever crosses the triangles has crossed the shape.
pub fn facets(shape: &Shape) -> Vec<[DVec3; 3]> {
    match *shape {
        Shape::Sphere { radius } => revolved(&rounded(radius.into(), 0.0)),
        Shape::Capsule { radius, half_length } => {
            revolved(&rounded(radius.into(), half_length.into()))
        }
        Shape::Cylinder { radius, half_length } => {
            let half = DVec2::new(radius.into(), half_length.into());
            revolved(
                &[[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.0]]
                    .map(|it| half * DVec2::from(it)),
            )
        }
        Shape::Box { size } => {
            let mesh = MapPiece::block(size.as_dvec3()).mesh();
            mesh.triangles.iter().map(|it| it.map(|at| mesh.vertices[at as usize].into())).collect()
        }
        Shape::Hull(ref points) => points.wrapped().iter().flat_map(|it| it.triangles()).collect(),
        Shape::Compound(ref parts) => parts.iter().flat_map(of_a_part).collect(),
    }
}

fn of_a_part(part: &Collider) -> impl Iterator<Item = [DVec3; 3]> {
    let place = |corner: DVec3| part.position.as_dvec3() + part.rotation.as_dquat() * corner;
    facets(&part.shape).into_iter().map(move |corners| corners.map(place))
}

/// The radius and the height of each ring of a capsule, from the bottom up.
fn rounded(radius: f64, half_length: f64) -> Vec<DVec2> {
    let ring = |ring: u32| match libm::sincos(FRAC_PI_2 * f64::from(ring) / f64::from(RINGS)) {
        _ if ring == RINGS => DVec2::new(0.0, radius + half_length),
        (sine, cosine) => DVec2::new(radius * cosine, radius * sine + half_length),
    };
    let lower = (0..=RINGS).rev().map(|it| ring(it) * DVec2::new(1.0, -1.0));
    lower.chain((0..=RINGS).map(ring)).collect()
}

fn revolved(rings: &[DVec2]) -> Vec<[DVec3; 3]> {
    let at = |ring: DVec2, side: usize| {
        let (sine, cosine) = libm::sincos(TAU * (side % SIDES) as f64 / SIDES as f64);
        // Adding zero turns -0 into 0, so that a pole is one vertex.
        DVec3::new(ring.x * cosine, ring.y, ring.x * sine) + 0.0
    };
    let mut triangles = Vec::new();
    for (pair, side) in rings.windows(2).flat_map(|pair| (0..SIDES).map(move |side| (pair, side))) {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(up, on)| at(pair[up], side + on));
        triangles.extend([[a, b, c], [a, c, d]]);
    }
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    triangles
}
