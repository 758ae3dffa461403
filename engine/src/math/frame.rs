//! A pose in the double precision that all geometry is done in.

use glam::{DMat3, DQuat, DVec3};

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: DVec3,
    pub axes: DMat3,
}

impl Frame {
    pub const WORLD: Self = Self { origin: DVec3::ZERO, axes: DMat3::IDENTITY };

    /// Divides out what is left of the quaternion's length, so the axes are square to 1e-16.
    #[inline]
    pub fn new(origin: DVec3, rotation: DQuat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        let s = 2.0 / (x * x + y * y + z * z + w * w);
        let axes = DMat3::from_cols(
            DVec3::new(1.0 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)),
            DVec3::new(s * (x * y - w * z), 1.0 - s * (x * x + z * z), s * (y * z + w * x)),
            DVec3::new(s * (x * z + w * y), s * (y * z - w * x), 1.0 - s * (x * x + y * y)),
        );
        Self { origin, axes }
    }

    #[inline]
    pub fn axis_list(&self) -> [DVec3; 3] {
        [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis]
    }

    #[inline]
    pub fn local_vector(&self, vector: DVec3) -> DVec3 {
        DVec3::from_array(self.axis_list().map(|axis| axis.dot(vector)))
    }

    #[inline]
    pub fn local_point(&self, point: DVec3) -> DVec3 {
        self.local_vector(point - self.origin)
    }

    #[inline]
    pub fn world_point(&self, local: DVec3) -> DVec3 {
        self.origin + self.axes * local
    }
}
