//! From shapes that are near each other to the points that hold them apart.
//!
//! Every normal here is the way that the first shape is pushed.

mod bound;
mod clip;
mod flat;
mod manifold;
mod mesh;
mod outline;
mod pair;
mod prism;
mod wedge;

pub use manifold::{Anchor, Grip, Manifolds, Outcome, Patch, Point, Source};
pub use mesh::against_map;
pub use pair::{between, touching_point};

use glam::DVec3;

use crate::geometry::Convex;
use crate::math::max;
use crate::tolerance::SPECULATIVE;

/// What may happen to a gap during the tick.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    /// How far the first shape is set to move, as the second sees it.
    pub travel: DVec3,
    /// The widest gap that could close, whichever way they are knocked.
    pub margin: f64,
    /// The part of the margin that comes of turning.
    pub swing: f64,
    pub is_second_static: bool,
}

impl Approach {
    /// Of a shape that stays where it is, to something static. A negative `margin` finds only what
    /// is at least that deep.
    pub fn still(margin: f64) -> Self {
        Self { travel: DVec3::ZERO, margin, swing: 0.0, is_second_static: true }
    }

    /// The widest gap at which a point joins a manifold. When one end of a body is stopped, the
    /// other can come down up to twice as fast.
    fn point_margin(&self) -> f64 {
        max(2.0 * self.margin - SPECULATIVE, self.margin)
    }

    /// A ball deep inside `shape`, if the shape is set to move further than its own thickness.
    ///
    /// A blow on a corner can ask for more spin than a body may have, and then its corners fail to
    /// stop it. The ball holds however it turns.
    #[inline]
    fn heart_of(&self, shape: &Convex) -> Option<Convex<'static>> {
        let far = 4.0 * shape.heart_radius();
        (self.travel.length_squared() > far * far).then(|| Convex::Round(shape.heart()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_shape_has_a_heart_only_when_it_outruns_its_own_thickness() {
        let has_heart =
            |far| approach(DVec3::X * far, 0.1, 0.0).heart_of(&ball(DVec3::ZERO, 3.0)).is_some();
        assert_eq!([5.9, 6.0, 6.1].map(has_heart), [false, false, true]);
        assert_near(approach(DVec3::ZERO, 0.1, 0.0).point_margin(), 0.18, 1e-12);
        assert_eq!(Approach::still(-0.001).point_margin(), -0.001);
    }
}
