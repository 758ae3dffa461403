//! The description that a joint is made from.

use glam::{DQuat, DVec3, Quat, Vec3};

use super::{Axis, Freedom, Motor};
use crate::error::{self, Error, each_within, in_range};

/// Which constructor made a [`JointDef`]. It gives the axis that [`JointDef::limits`] acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named after its constructor")]
pub enum JointKind {
    Fixed,
    Ball,
    Hinge,
    Slider,
    Distance,
    Generic,
}

/// Where a joint holds one of its bodies. Its X is the joint's axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointFrame {
    /// The anchor.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
}

/// A joint to be made. It is given in the world, as its bodies stand when it is added, and
/// [`World::add_joint`](crate::World::add_joint) checks its numbers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct JointDef {
    /// What made it.
    pub kind: JointKind,
    /// The first body's, and the second's.
    pub frames: [JointFrame; 2],
    /// In the order of [`Axis::ALL`].
    pub freedoms: [Freedom; 9],
    /// The force and the torque that break it.
    pub breaking: [f32; 2],
    /// Whether its two bodies meet.
    pub collides: bool,
    /// What was asked of a main axis that it lacks.
    pub(super) misuse: Option<&'static str>,
}

impl JointDef {
    /// Leaves all six axes free, until they are limited.
    pub fn generic(anchor: Vec3, rotation: Quat) -> Self {
        Self {
            kind: JointKind::Generic,
            frames: [JointFrame { position: anchor, rotation }; 2],
            freedoms: Default::default(),
            breaking: [f32::INFINITY; 2],
            collides: false,
            misuse: None,
        }
    }

    /// With each of the six axes locked, but for those that are `free`.
    fn of(kind: JointKind, anchor: Vec3, free: &[Axis]) -> Self {
        let mut def = Self { kind, ..Self::generic(anchor, Quat::IDENTITY) };
        for &axis in Axis::ALL[..6].iter().filter(|axis| !free.contains(axis)) {
            def.freedoms[axis as usize] = Freedom::LOCKED;
        }
        def
    }

    /// Makes two bodies move as one. Its torque is taken about the `anchor`.
    pub fn fixed(anchor: Vec3) -> Self {
        Self::of(JointKind::Fixed, anchor, &[])
    }

    /// Lets them turn any way about the `anchor`.
    pub fn ball(anchor: Vec3) -> Self {
        Self::of(JointKind::Ball, anchor, &Axis::ABOUT)
    }

    /// Lets them turn about one line.
    pub fn hinge(anchor: Vec3, axis: Vec3) -> Result<Self, Error> {
        Self::of(JointKind::Hinge, anchor, &[Axis::AboutX]).axis(axis)
    }

    /// Lets them slide along one line, and not turn.
    pub fn slider(anchor: Vec3, axis: Vec3) -> Result<Self, Error> {
        Self::of(JointKind::Slider, anchor, &[Axis::X]).axis(axis)
    }

    /// A rod between an anchor on each. With limits it is a rope, and with a motor a spring or a winch.
    pub fn distance(anchors: [Vec3; 2]) -> Self {
        let frames = anchors.map(|position| JointFrame { position, rotation: Quat::IDENTITY });
        Self { frames, ..Self::of(JointKind::Distance, Vec3::ZERO, &Axis::ALL) }
    }

    /// Aims both frames' X, which a ball joint twists about and swings from.
    pub fn axis(self, axis: Vec3) -> Result<Self, Error> {
        let way = axis.as_dvec3().try_normalize().ok_or(Error::NotAnAxis(axis))?;
        // The shortest turn from X, or a half turn about Y if there is none.
        let turn = DQuat::from_vec4(DVec3::X.cross(way).extend(1.0 + way.x));
        let rotation = match turn.length_squared() > 1e-18 {
            true => turn.normalize().as_quat(),
            false => Quat::from_xyzw(0.0, 1.0, 0.0, 0.0),
        };
        Ok(Self { frames: self.frames.map(|it| JointFrame { rotation, ..it }), ..self })
    }

    /// Gives each body a frame of its own, so that the joint starts off its zero. If that breaks a
    /// limit, the bodies are drawn together and gain no speed by it.
    pub fn frames(self, frames: [JointFrame; 2]) -> Self {
        Self { frames, ..self }
    }

    /// Limits a hinge's angle, a slider's travel, a ball joint's twist or a distance joint's length.
    pub fn limits(self, low: f32, high: f32) -> Self {
        self.on_main_axes("limits", 1, |def, axis| def.limits_on(axis, low, high))
    }

    /// Drives the same axis, or each of a ball joint's three.
    pub fn motor(self, motor: Motor) -> Self {
        self.on_main_axes("a motor", 3, |def, axis| def.motor_on(axis, motor))
    }

    /// Sets the force or the torque that it takes to move the same.
    pub fn friction(self, most: f32) -> Self {
        self.on_main_axes("friction", 3, |def, axis| def.friction_on(axis, most))
    }

    /// Keeps the second frame's X within a cone about the first's.
    pub fn swing_limit(self, angle: f32) -> Self {
        self.limits_on(Axis::Swing, 0.0, angle)
    }

    /// Limits any axis. Equal limits lock it.
    pub fn limits_on(mut self, axis: Axis, low: f32, high: f32) -> Self {
        self.freedoms[axis as usize].limits = Some([low, high]);
        self
    }

    /// Drives any axis.
    pub fn motor_on(mut self, axis: Axis, motor: Motor) -> Self {
        self.freedoms[axis as usize].motor = Some(motor);
        self
    }

    /// Gives any axis friction.
    pub fn friction_on(mut self, axis: Axis, most: f32) -> Self {
        self.freedoms[axis as usize].friction = most;
        self
    }

    /// Makes it break once it would bear more `force` or more `torque`, as a mean over a tick. Either
    /// may be infinite.
    pub fn breaks_at(self, force: f32, torque: f32) -> Self {
        Self { breaking: [force, torque], ..self }
    }

    /// Sets whether its two bodies meet. They do not.
    pub fn collide(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    fn on_main_axes(
        self,
        what: &'static str,
        most: usize,
        set: impl Fn(Self, Axis) -> Self,
    ) -> Self {
        let axes: &[Axis] = match self.kind {
            JointKind::Ball => &Axis::ABOUT[..most],
            JointKind::Hinge => &[Axis::AboutX],
            JointKind::Slider => &[Axis::X],
            JointKind::Distance => &[Axis::Distance],
            JointKind::Fixed | JointKind::Generic => return Self { misuse: Some(what), ..self },
        };
        axes.iter().copied().fold(self, set)
    }

    /// With its rotations at unit length, if no anchor is `further` than this along any axis.
    pub(crate) fn checked(&self, further: f32) -> Result<Self, Error> {
        if let Some(what) = self.misuse {
            return Err(Error::NoMainAxis(what));
        }
        let mut def = self.clone();
        for frame in &mut def.frames {
            each_within("anchor", frame.position, further)?;
            frame.rotation = error::unit_rotation(frame.rotation)?;
        }
        for (freedom, axis) in def.freedoms.iter().zip(Axis::ALL) {
            freedom.checked(axis)?;
        }
        in_range("breaking force", def.breaking[0], 0.0, f32::INFINITY)?;
        in_range("breaking torque", def.breaking[1], 0.0, f32::INFINITY)?;
        Ok(def)
    }
}
