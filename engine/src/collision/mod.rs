//! From colliders that are near each other to the points that hold them apart.
//!
//! Every normal here is the way that the first shape is pushed. Nothing here moves a body.

mod bound;
mod broad;
mod builder;
mod burial;
mod clip;
mod contact;
mod edges;
mod flat;
mod flush;
mod ground;
mod manifold;
mod mesh;
mod outline;
mod pair;
mod parts;
mod wedge;

pub use broad::Broad;
pub use builder::Builder;
pub use contact::{Contact, Partner, Pose};
pub use ground::Ground;
pub use manifold::{Manifolds, Patch, Point};
use pair::Meeting;
pub use pair::touching_point;
pub use parts::may_meet;

use glam::DVec3;

use crate::geometry::Convex;
use crate::math::{Aabb, MovingBox, Tree, max, min};
use crate::tolerance::{SLOP, TOUCH};

/// Shapes may count as near up to so many times the slack apart. Boxes that pick them out must be as
/// wide, or what is near would depend on the way that the world faces.
pub const NEARLY: f64 = 1.05;

/// How deep a shape may be in the ground without being corrected.
fn slop_of(shape: &Convex) -> f64 {
    min(SLOP[0] * shape.inner_radius(), SLOP[1])
}

/// The motion that a manifold must hold for. Past it, the manifold has to be found again.
#[derive(Clone, Copy, Debug)]
pub struct MotionBound {
    /// How far the first shape is set to move, as the second sees it.
    pub travel: DVec3,
    /// How far any point of it may stray from that line.
    pub slack: f64,
}

impl MotionBound {
    pub const NONE: Self = Self { travel: DVec3::ZERO, slack: 0.0 };

    /// Of whatever starts within `bounds`.
    #[inline]
    fn path_of(&self, bounds: Aabb) -> MovingBox {
        MovingBox::new(bounds.grown((NEARLY * self.slack) as f32), self.travel)
    }

    /// How much wider than the `least` a gap along `normal` may be, and still close. Where the travel
    /// makes up for it, the nearest point can swing away as far as another swings in.
    #[inline]
    fn depth(&self, normal: DVec3, least: f64) -> f64 {
        let closing = self.closing(normal);
        let to_spare = (closing - max(least, 0.0)).clamp(0.0, self.slack);
        min(self.slack + to_spare + max(-least, 0.0), max(self.slack + closing - least, TOUCH))
    }

    /// How much of a gap along `normal` the travel closes.
    fn closing(&self, normal: DVec3) -> f64 {
        max(-normal.dot(self.travel), 0.0)
    }
}
