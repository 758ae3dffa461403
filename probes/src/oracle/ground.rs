//! The space under a ground piece, in which a thing that fell through the ground is sunk.

use glam::{DQuat, DVec3};

use super::separation::gap;
use super::slide::SEAM;
use super::solid::Solid;

#[derive(Clone, Debug)]
pub(super) struct Ground {
    pub centre: DVec3,
    pub rotation: DQuat,
    pub half_x: f64,
    pub half_z: f64,
    pub rounding: f64,
}

impl Ground {
    fn up(&self) -> DVec3 {
        self.rotation * DVec3::Y
    }

    fn local(&self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.centre)
    }

    fn spans(&self, local: DVec3) -> bool {
        local.x.abs() <= self.half_x && local.z.abs() <= self.half_z
    }

    /// Of the solid's top over the plane.
    fn top(&self, solid: &Solid) -> f64 {
        solid.extent(self.up()) - self.centre.dot(self.up())
    }

    /// Where the line between two points goes down through the plane, if it does.
    fn descent(&self, from: DVec3, to: DVec3) -> Option<DVec3> {
        let (start, end) = (self.local(from).y, self.local(to).y);
        (start >= 0.0 && end < 0.0).then(|| from.lerp(to, start / (start - end)))
    }

    fn is_pierced_by(&self, from: DVec3, to: DVec3) -> bool {
        self.descent(from, to).is_some_and(|point| self.spans(self.local(point)))
    }

    /// Whether the solid has its centre above the ground and reaches down through it.
    pub fn is_stood_in_by(&self, solid: &Solid) -> bool {
        self.is_pierced_by(solid.core.centre(), solid.support(-self.up()))
    }

    /// Whether the solid's centre has just gone down through the ground, from where it was `last`.
    /// One that is placed part way through counts as having come from above.
    pub fn is_entered_by(&self, solid: &Solid, last: Option<&Solid>) -> bool {
        let centre = solid.core.centre();
        let Some(last) = last else {
            return self.top(solid) > SEAM + self.rounding
                && self.is_pierced_by(solid.support(self.up()), centre);
        };
        self.descent(last.core.centre(), centre).is_some_and(|point| {
            // A solid that cuts through the border within one tick leaves no overlap to show for it.
            let cut_the_border = || {
                self.top(solid) < 0.0
                    && self.depth_beyond(&solid.moved(point - centre), self.rounding).is_some()
            };
            self.spans(self.local(point)) || cut_the_border()
        })
    }

    /// Whether the solid's centre is below the plane, and some of it is within the ground's extent.
    pub fn covers(&self, solid: &Solid) -> bool {
        let centre = self.local(solid.core.centre());
        centre.y < 0.0 && (self.spans(centre) || self.depth_beyond(solid, self.rounding).is_some())
    }

    /// Whether the two lie in one plane, as the tiles of one floor do.
    pub fn is_level_with(&self, other: &Self) -> bool {
        self.up().abs_diff_eq(other.up(), 1e-6)
            && self.local(other.centre).y.abs() <= SEAM + self.rounding + other.rounding
    }

    /// How deep the solid is under the ground, if that is more than `known`.
    pub fn depth_beyond(&self, solid: &Solid, known: f64) -> Option<f64> {
        let up = self.up();
        let lowest = self.local(solid.support(-up));
        let full = -lowest.y;
        if full <= known {
            return None;
        }
        if lowest.x.abs() < self.half_x && lowest.z.abs() < self.half_z {
            return Some(full);
        }
        // At the border, a solid that still reaches the surface may be hanging over the edge.
        let half = DVec3::new(self.half_x, full, self.half_z);
        let beneath = Solid::cuboid(self.centre - up * full, self.rotation, half);
        let inside = -gap(solid, &beneath);
        let wholly_under = self.top(solid) < 0.0;
        let depth = if wholly_under && inside > self.rounding { full } else { inside };
        (depth > known).then_some(depth)
    }
}
