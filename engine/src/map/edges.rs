//! Classing each edge by how its faces meet, so that contacts can tell a seam from a corner.

use super::face::{Edge, Face};
use crate::geometry::Triangle;
use crate::tolerance::COPLANAR;

/// One face's use of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side {
    pub face: u32,
    pub place: u8,
}

impl Side {
    pub fn ends<T: Copy>(self, corners: [T; 3]) -> [T; 2] {
        [self.place, (self.place + 1) % 3].map(|place| corners[usize::from(place)])
    }
}

/// More faces than this round one edge are left open: pairing them costs the square of their count.
const MOST_FACES_PAIRED: usize = 64;

/// For faces that are numbered from `first`.
pub fn classify(first: u32, faces: &mut [Face]) {
    let mut sides = Vec::with_capacity(3 * faces.len());
    for (face, Face { vertices, .. }) in (first..).zip(faces.iter()) {
        for side in [0, 1, 2].map(|place| Side { face, place }) {
            let [from, to] = side.ends(*vertices);
            sides.push(([from.min(to), from.max(to)], side));
        }
    }
    sides.sort_unstable();
    let mut fan = Vec::new();
    for run in sides.chunk_by(|a, b| a.0 == b.0) {
        fan.clear();
        fan.extend(run.iter().map(|(_, side)| *side));
        for &side in &fan {
            faces[(side.face - first) as usize].edges[usize::from(side.place)] =
                class(side, &fan, |face| faces[(face - first) as usize].triangle());
        }
    }
}

/// Of one `side` among the `fan` of all that are round its edge, which are in order.
pub fn class(side: Side, fan: &[Side], triangle: impl Fn(u32) -> Triangle) -> Edge {
    if fan.len() > MOST_FACES_PAIRED {
        return Edge::Open;
    }
    let own = triangle(side.face);
    let inward = own.inward(side.place.into());
    let openings = fan.iter().filter(|other| **other != side).map(|other| {
        let theirs = triangle(other.face).inward(other.place.into());
        (other, opening(theirs.dot(inward), theirs.dot(own.normal)))
    });
    // A face that lies on this one, as the two sides of a sheet do, bounds no wedge.
    let openings = openings.filter(|(_, opening)| *opening < 4.0 - COPLANAR);
    let nearest =
        |sense: f64| openings.clone().reduce(|a, b| if b.1 * sense < a.1 * sense { b } else { a });
    let sharp = |other: &Side| Edge::Sharp { neighbour: other.face, place: other.place };
    match nearest(1.0).zip(nearest(-1.0)) {
        None => Edge::Open,
        _ if openings.clone().any(|(_, it)| (it - 2.0).abs() <= COPLANAR) => Edge::Flat,
        Some(((first, opening), _)) if opening > 2.0 => sharp(first),
        Some((_, (last, opening))) if opening < 2.0 => sharp(last),
        Some(_) => Edge::Buried,
    }
}

/// A measure that grows with the angle: 2 at a half turn, near which it moves as radians do, and 4
/// at a whole one. A face that lies on this one counts as a whole turn away.
fn opening(cosine: f64, sine: f64) -> f64 {
    let share = sine / (cosine.abs() + sine.abs());
    if cosine < 0.0 {
        2.0 - share
    } else if share > COPLANAR {
        share
    } else {
        4.0 + share
    }
}

/// For each vertex on a sharp edge, the vertices that it is joined to.
#[derive(Debug, Default)]
pub struct Spokes(Vec<(u32, u32)>);

impl Spokes {
    pub fn new(first: u32, faces: &[Face]) -> Self {
        let edges = || {
            let each = faces.iter().flat_map(|face| (0..3).map(move |place| (face, place)));
            each.map(|(face, place)| {
                (face.vertices[place], face.vertices[(place + 1) % 3], face.edges[place])
            })
        };
        let mut is_sharp = vec![false; 3 * faces.len()];
        let place = |vertex: u32| (vertex - 3 * first) as usize;
        for (from, to, _) in edges().filter(|(_, _, edge)| edge.is_sharp()) {
            is_sharp[place(from)] = true;
            is_sharp[place(to)] = true;
        }
        let both_ways = edges().flat_map(|(from, to, _)| [(from, to), (to, from)]);
        let mut spokes: Vec<_> = both_ways.filter(|&(from, _)| is_sharp[place(from)]).collect();
        spokes.sort_unstable();
        spokes.dedup();
        spokes.shrink_to_fit();
        Self(spokes)
    }

    pub fn from(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let first = self.0.partition_point(|&(from, _)| from < vertex);
        self.0[first..].iter().take_while(move |&&(from, _)| from == vertex).map(|&(_, to)| to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// A face on the z axis that reaches out at `degrees` from x. One that `looks_round` faces on
    /// towards greater angles.
    fn leaf(degrees: f64, looks_round: bool) -> Corners {
        let (sine, cosine) = libm::sincos(degrees.to_radians());
        let ends = if looks_round { [-1.0, 1.0] } else { [1.0, -1.0] };
        [[0.0, 0.0, ends[0]], [0.0, 0.0, ends[1]], [cosine as f32, sine as f32, 0.0]]
    }

    fn classes<const N: usize>(leaves: [(f64, bool); N]) -> [Edge; N] {
        let map = map_of(&leaves.map(|(degrees, looks_round)| leaf(degrees, looks_round)));
        std::array::from_fn(|index| map.face(index as u32).edges[0])
    }

    #[test]
    fn two_faces_make_a_wedge_or_a_plane_whichever_way_they_look() {
        for looks_round in [false, true] {
            let class = |degrees| classes([(0.0, true), (degrees, looks_round)])[0];
            let sharp = Edge::Sharp { neighbour: 1, place: 0 };
            assert_eq!([1.0, 90.0, 179.9, 180.1, 270.0, 359.0].map(class), [sharp; 6]);
            assert_eq!([179.995, 180.005].map(class), [Edge::Flat; 2]);
        }
        assert_eq!(classes([(0.0, true), (0.005, false)])[0], Edge::Open);
    }

    #[test]
    fn a_face_that_stands_on_a_plane_has_its_edge_buried() {
        let leaves = [(0.0, true), (270.0, false), (180.0, false), (270.0, true)];
        assert_eq!(classes(leaves), [Edge::Flat, Edge::Buried, Edge::Flat, Edge::Buried]);
        let wall_on_a_floor = [(0.0, true), (180.0, false), (90.0, false)];
        assert_eq!(classes(wall_on_a_floor), [Edge::Flat, Edge::Flat, Edge::Buried]);
    }

    #[test]
    fn the_measure_of_an_opening_is_the_quarter_turns_at_each_eighth() {
        let eighths =
            [(3., 3.), (0., 3.), (-3., 3.), (-3., 0.), (-3., -3.), (0., -3.), (3., -3.), (3., 0.)];
        assert_eq!(eighths.map(|(x, y)| opening(x, y)), [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0]);
    }
}
