//! A position and a rotation.

use glam::{DQuat, DVec3, Quat, Vec3};

#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub position: DVec3,
    /// Of length 1.
    pub rotation: DQuat,
}

impl Pose {
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position: position.into(), rotation: rotation.as_dquat().normalize() }
    }

    /// In the world, a pose that is given in this one's frame.
    pub fn carry(self, local: Self) -> Self {
        let position = self.position + self.rotation * local.position;
        Self { position, rotation: self.rotation * local.rotation }
    }

    /// In this one's frame, a pose that is given in the world.
    pub fn see(self, other: Self) -> Self {
        let back = self.rotation.conjugate();
        Self { position: back * (other.position - self.position), rotation: back * other.rotation }
    }
}
