//! Random numbers that are the same on every run.

use glam::{DVec3, Quat};

use crate::Shape;
use crate::math::Frame;

#[derive(Default)]
pub struct Dice(u64);

impl Dice {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 += 1;
        let bits = xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes());
        low + (high - low) * (bits as f64 / u64::MAX as f64)
    }

    pub fn vector(&mut self, size: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-size, size)))
    }

    pub fn direction(&mut self) -> DVec3 {
        self.vector(1.0).normalize()
    }

    pub fn rotation(&mut self) -> Quat {
        let parts = self.vector(1.0).extend(self.between(-1.0, 1.0)).normalize();
        Quat::from_array(parts.as_vec4().to_array())
    }

    pub fn frame(&mut self, within: f64) -> Frame {
        Frame::new(self.vector(within), self.rotation().as_dquat())
    }

    /// A ball, a capsule, a box, a cylinder and a hull, each about a metre across.
    pub fn shapes(&mut self) -> [Shape; 5] {
        let size = (self.vector(0.25) + 0.45).as_vec3();
        let points = [(); 12].map(|()| self.direction().as_vec3() * size * 1.5);
        let (round, long) = (Shape::sphere(size.x), Shape::capsule(size.y, size.z));
        let (square, drum) = (Shape::cuboid(size * 2.0), Shape::cylinder(size.z, size.x));
        [round, long, square, drum, Shape::hull(&points)].map(Result::unwrap)
    }
}
