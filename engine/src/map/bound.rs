//! The endless planes that fence a world in.

use glam::DVec3;

use crate::geometry::{Gap, Solid};
use crate::shape::Material;

/// Everything behind its plane is solid.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub point: DVec3,
    /// Towards the open side.
    pub normal: DVec3,
    pub material: Material,
}

impl Bound {
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.point)
    }

    pub fn gap(&self, shape: &impl Solid) -> Gap {
        let distance = self.height(shape.centre()) - shape.extent(-self.normal);
        Gap { normal: self.normal, distance }
    }
}
