//! Where a joint's frames are, its coordinates there, and how fast each changes as the bodies move.
//!
//! With `a` and `b` the two frames' poles, `φ` the angle between them, `n` the unit `a × b` and `ω` the
//! second body's spin less the first's:
//!
//! ```text
//! twist′ = ω·(a + b) / (1 + a·b)        swing = φ n
//! swing′ = n (ω·n) + (φ / sin φ) (a × n) (ω·(b × n))
//! ```

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3};

use super::Axis;
use crate::math::{Frame, across, direction, max};

/// Near a swing of half a turn the twist is undefined. Its rate is held to that at this `1 + cos φ`.
const NEAR_THE_FAR_POLE: f64 = 0.002;

/// A joint's frames, in its bodies' axes and from their centres of mass.
#[derive(Clone, Copy, Debug)]
pub struct Mounts {
    pub anchors: [DVec3; 2],
    pub bases: [DQuat; 2],
    /// The axis of the twist.
    pub pole: usize,
}

/// A coordinate's rate is `linear·(v₂ − v₁) + angular₁·ω₁ + angular₂·ω₂`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradient {
    pub linear: DVec3,
    pub angular: [DVec3; 2],
}

impl Gradient {
    pub fn about(axis: DVec3) -> Self {
        Self { linear: DVec3::ZERO, angular: [-axis, axis] }
    }

    /// Of each body's velocity and spin.
    #[inline]
    pub fn rate(&self, [first, second]: [[DVec3; 2]; 2]) -> f64 {
        self.linear.dot(second[0] - first[0])
            + self.angular[0].dot(first[1])
            + self.angular[1].dot(second[1])
    }
}

/// In the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct JointPose {
    /// From each centre of mass to its anchor, and from the first anchor to the second.
    pub arms: [DVec3; 2],
    pub offset: DVec3,
    pub axes: [DMat3; 2],
    /// The second frame in the first.
    pub turn: DQuat,
    pub twist: f64,
    pub swing: DVec3,
    pole: usize,
}

/// The angle from one unit vector to another, along its axis.
#[inline]
fn swing_between(a: DVec3, b: DVec3) -> DVec3 {
    let (normal, cosine) = (a.cross(b), a.dot(b));
    let sine = normal.length();
    if sine < 1e-4 && cosine > 0.0 {
        return normal;
    }
    direction(normal).unwrap_or_else(|| a.any_orthonormal_vector()) * libm::atan2(sine, cosine)
}

impl JointPose {
    /// Of bodies with these centres and rotations. The twist is that nearest to the one that is
    /// `expected`. With none, only the anchors are found.
    #[inline]
    pub fn new(mounts: &Mounts, bodies: [(DVec3, DQuat); 2], expected: Option<f64>) -> Self {
        let arms = [bodies[0].1 * mounts.anchors[0], bodies[1].1 * mounts.anchors[1]];
        let mut pose = Self {
            arms,
            offset: (bodies[1].0 - bodies[0].0) + (arms[1] - arms[0]),
            axes: [DMat3::IDENTITY; 2],
            turn: DQuat::IDENTITY,
            twist: 0.0,
            swing: DVec3::ZERO,
            pole: mounts.pole,
        };
        if let Some(expected) = expected {
            let frames = [bodies[0].1 * mounts.bases[0], bodies[1].1 * mounts.bases[1]];
            pose.axes = frames.map(|it| Frame::new(DVec3::ZERO, it).axes);
            pose.turn = frames[0].conjugate() * frames[1];
            let twist = 2.0 * libm::atan2(pose.turn.xyz()[pose.pole], pose.turn.w);
            pose.twist = twist + TAU * ((expected - twist) / TAU + 0.5).floor();
            let [a, b] = pose.poles();
            pose.swing = swing_between(a, b);
        }
        pose
    }

    #[inline]
    pub fn poles(&self) -> [DVec3; 2] {
        [self.axes[0].col(self.pole), self.axes[1].col(self.pole)]
    }

    fn cone(&self) -> DVec3 {
        if self.pole == 0 {
            self.swing
        } else {
            swing_between(self.axes[0].x_axis, self.axes[1].x_axis)
        }
    }

    pub fn position(&self, axis: Axis) -> f64 {
        let (own, axes) = (axis as usize % 3, &self.axes[0]);
        match axis {
            Axis::X | Axis::Y | Axis::Z => self.offset.dot(axes.col(own)),
            Axis::AboutX | Axis::AboutY | Axis::AboutZ if own == self.pole => self.twist,
            Axis::AboutX | Axis::AboutY | Axis::AboutZ => self.swing.dot(axes.col(own)),
            Axis::Swing => self.cone().length(),
            Axis::Distance => self.offset.length(),
            Axis::Radius => across(self.offset, axes.x_axis).length(),
        }
    }

    /// A size that is zero has no way of its own to grow, and takes that of the `motion`.
    pub fn gradient(&self, axis: Axis, motion: impl Fn() -> [DVec3; 2]) -> Gradient {
        let (own, axes) = (axis as usize % 3, &self.axes[0]);
        let way = |size: DVec3, growing: &dyn Fn() -> DVec3| {
            let is_clear = size.length_squared() > 1e-12;
            direction(if is_clear { size } else { growing() }).unwrap_or(axes.y_axis)
        };
        match axis {
            Axis::X | Axis::Y | Axis::Z => self.along(axes.col(own)),
            Axis::AboutX | Axis::AboutY | Axis::AboutZ if own == self.pole => {
                Gradient::about(self.twisting())
            }
            Axis::AboutX | Axis::AboutY | Axis::AboutZ => {
                Gradient::about(self.swinging(axes.col(own)))
            }
            Axis::Swing => Gradient::about(way(self.cone(), &|| across(motion()[1], axes.x_axis))),
            Axis::Distance => self.between(way(self.offset, &|| motion()[0])),
            Axis::Radius => self
                .along(way(across(self.offset, axes.x_axis), &|| across(motion()[0], axes.x_axis))),
        }
    }

    /// Of the offset along a `way` that stays as it is.
    #[inline]
    pub fn between(&self, way: DVec3) -> Gradient {
        Gradient { linear: way, angular: [way.cross(self.arms[0]), self.arms[1].cross(way)] }
    }

    /// Along one that turns with the first body.
    pub fn along(&self, way: DVec3) -> Gradient {
        Gradient {
            linear: way,
            angular: [way.cross(self.arms[0] + self.offset), self.arms[1].cross(way)],
        }
    }

    /// The rate of the twist is the relative spin's dot product with this.
    pub fn twisting(&self) -> DVec3 {
        let [a, b] = self.poles();
        (a + b) / max(1.0 + a.dot(b), NEAR_THE_FAR_POLE)
    }

    fn swinging(&self, about: DVec3) -> DVec3 {
        let ([a, b], angle) = (self.poles(), self.swing.length());
        if angle < 1e-9 {
            return about;
        }
        let normal = self.swing / angle;
        let sine = max(a.cross(b).length(), NEAR_THE_FAR_POLE.sqrt() * (angle - 2.0));
        normal * normal.dot(about) + b.cross(normal) * (angle / sine * a.cross(normal).dot(about))
    }
}
