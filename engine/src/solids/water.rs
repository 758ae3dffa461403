//! Where the water is.

use glam::DVec3;

use super::Solids;
use crate::math::rounding;
use crate::tolerance::TOUCH;

impl Solids<'_> {
    /// The height of the surface over `point`, if that is in water. Boxes that meet are one water.
    pub(crate) fn water_surface(&self, point: DVec3) -> Option<f64> {
        let top_over = |&height: &f64| {
            let at = point.with_y(height);
            let within = |seam: f64| {
                self.map.waters().iter().filter(move |&&[low, high]| {
                    at.cmpge(low - seam).all() && at.cmple(high + seam).all() && at.y < high.y
                })
            };
            // Rounding can leave a crack between two boxes, but adds nothing to the side of one.
            let mut near = within(TOUCH + rounding(point));
            let first = near.next()?;
            let is_stacked = height != point.y;
            let is_in = is_stacked || near.next().is_some() || within(TOUCH).next().is_some();
            is_in.then_some(first[1].y)
        };
        // Each top is higher than the last, so no box is met twice.
        std::iter::successors(top_over(&point.y), top_over).last()
    }
}
