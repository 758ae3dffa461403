//! The space over and under a face of the map.

use glam::DVec3;
use wide::f32x4;

use super::Approach;
use crate::geometry::Triangle;
use crate::map::{Edge, Face};
use crate::math::lanes::{Lanes, Vectors};
use crate::tolerance::{BURIED_INSET, OVERHANG, SPECULATIVE};

/// Three inward planes.
pub struct Prism([(DVec3, f64); 3]);

impl Prism {
    pub fn over(face: &Face, triangle: &Triangle) -> Self {
        #[cfg(test)]
        crate::testing::spend("makes a prism");
        let side = |place: usize| {
            let beyond = match face.edges[place] {
                // Past a crease the plane runs under the neighbour, where it can do no harm.
                Edge::Concave => SPECULATIVE,
                Edge::Buried => -BURIED_INSET,
                Edge::Flat | Edge::Convex { .. } | Edge::Open => OVERHANG,
            };
            let inward = triangle.inward(place);
            (inward, inward.dot(triangle.corners[place]) - beyond)
        };
        Self([side(0), side(1), side(2)])
    }

    #[inline]
    pub fn holds(&self, point: DVec3) -> bool {
        self.is_within(0.0, point)
    }

    #[inline]
    pub fn is_within(&self, slack: f64, point: DVec3) -> bool {
        self.0.iter().fold(true, |is, (inward, least)| is & (inward.dot(point) + slack >= *least))
    }
}

/// A quick and generous test of whether a point can be in a face's [`Prism`] during a tick.
///
/// It has a side to a lane, and measures from a point of the body so that `f32` will do.
pub struct Sieve {
    origin: DVec3,
    inwards: Vectors<f32x4>,
    least: f32x4,
}

/// The share of the lengths in a sieve that is allowed for their rounding.
const ROUNDING: f32 = 1e-5;

impl Sieve {
    /// For points within `reach` of `origin`. `None` if it would pass none of them.
    #[inline]
    pub fn new(
        triangle: &Triangle,
        origin: DVec3,
        reach: f32,
        approach: &Approach,
    ) -> Option<Self> {
        let corner =
            |place: usize| (triangle.corners[place % 3] - origin).as_vec3().extend(0.0).to_array();
        let ([a, b, c, _], [x, y, z, _]) =
            (f32x4::gather(corner), f32x4::gather(|lane| corner(lane + 1)));
        let (starts, ends) = (Vectors::new(a, b, c), Vectors::new(x, y, z));
        let inwards = Vectors::splat(triangle.normal.as_vec3()).cross(ends - starts);
        let blocks = |Vectors { x, y, z }: Vectors<f32x4>| x.abs() + y.abs() + z.abs();
        let size = blocks(starts) + blocks(ends) + reach + approach.margin as f32;
        let beyond = inwards.length() * SPECULATIVE as f32 + size * size * ROUNDING;
        let gained = inwards.dot(Vectors::splat(approach.travel.as_vec3())).at_least(f32x4::ZERO);
        let least = inwards.dot(starts) - beyond - gained;
        (!least.above(inwards.length() * reach).any()).then_some(Self { origin, inwards, least })
    }

    #[inline]
    pub fn passes(&self, point: DVec3) -> bool {
        let insets = self.inwards.dot(Vectors::splat((point - self.origin).as_vec3()));
        !self.least.above(insets).any()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_prism_stops_short_of_a_buried_edge_and_a_sieve_stops_what_is_far_outside() {
        let map = map_of(&[ledge(0.0, 0.0)]);
        let triangle = map.triangle(map.face(0));
        let prism =
            Prism::over(&Face { edges: [Edge::Buried; 3], ..map.face(0).clone() }, &triangle);
        assert_eq!([-0.003, -0.001].map(|x| prism.holds(DVec3::X * x)), [true, false]);
        assert_eq!([0.1, 0.3].map(|x| prism.is_within(0.2, DVec3::X * x)), [true, false]);
        let sieve =
            Sieve::new(&triangle, DVec3::ZERO, 1.0, &approach(DVec3::ZERO, 0.02, 0.0)).unwrap();
        assert_eq!([0.02, 0.03].map(|x| sieve.passes(DVec3::X * x)), [true, false]);
        let is_made = |x| {
            Sieve::new(&triangle, DVec3::X * x, 0.5, &approach(DVec3::ZERO, 0.02, 0.0)).is_some()
        };
        assert_eq!([0.51, 0.53].map(is_made), [true, false]);
    }
}
