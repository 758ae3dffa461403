//! Where the water is.

use glam::DVec3;

use super::Solids;
use crate::math::{Aabb, rounding};
use crate::tolerance::TOUCH;

impl Solids<'_> {
    /// The height of the surface over `point`, if that is in water. Boxes that meet are one water.
    pub(crate) fn water_surface(&self, point: DVec3) -> Option<f64> {
        let seam = TOUCH + rounding(point);
        let holds = |water: &&Aabb, at: DVec3| {
            let (low, high) = (water.min.as_dvec3(), water.max.as_dvec3());
            at.cmpge(low - seam).all() && at.cmple(high + seam).all() && at.y < high.y
        };
        let top_over = |&height: &f64| {
            let water = self.map.waters().iter().find(|water| holds(water, point.with_y(height)));
            water.map(|water| f64::from(water.max.y))
        };
        // Each top is higher than the last, so no box is met twice.
        std::iter::successors(top_over(&point.y), top_over).last()
    }
}
