//! A matrix held in registers, for turning many vectors. It gives the bits that a `Mat3` does.

use glam::{Mat3, Vec3};
use wide::f32x4;

#[derive(Clone, Copy)]
pub struct Columns([f32x4; 3]);

impl Columns {
    #[inline]
    pub fn of(Mat3 { x_axis, y_axis, z_axis }: Mat3) -> Self {
        let wide = |column: Vec3| f32x4::from(column.extend(0.0).to_array());
        Self([wide(x_axis), wide(y_axis), wide(z_axis)])
    }

    #[inline]
    pub fn times(&self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        Vec3::from_slice((self.0[0] * x + self.0[1] * y + self.0[2] * z).as_array())
    }
}
