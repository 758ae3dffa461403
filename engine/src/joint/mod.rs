//! Joints: what they are told, what they keep from tick to tick, and their coordinates.
//!
//! Every kind is the same thing: a frame on each body, and a [`Freedom`] for each [`Axis`].

mod axis;
mod def;
mod motor;
mod pose;
mod saved;

use glam::{DQuat, DVec3, Vec3};

use axis::Latitude;
pub use axis::{Axis, Freedom};
pub use def::{JointDef, JointFrame, JointKind};
pub use motor::{Motor, Response};
pub(crate) use pose::{Gradient, JointPose, Mounts};

use crate::body::{Body, BodyId};
use crate::error::Error;
use crate::limits::MAX_COORDINATE;

pub use crate::handles::JointId;

/// A joint in a world.
#[derive(Clone, Debug)]
pub struct Joint {
    pub(crate) first: Option<BodyId>,
    pub(crate) second: BodyId,
    /// Each frame is in its body's.
    pub(crate) def: JointDef,
    /// The axis of its twist.
    pole: usize,
    pub(crate) state: JointState,
    pub(crate) user_data: u64,
}

/// What a tick leaves in a joint.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointState {
    pub twist: f64,
    /// The mean force and torque on the second body.
    pub borne: [Vec3; 2],
    /// By axis, the steady force of its limit, its motor and its friction: the solver's first guess.
    pub loads: [Vec3; 9],
    /// The size of its steady force.
    pub load: f32,
    /// The force, times the square of a step, that its bodies were last stiffened against.
    pub braced: f32,
    /// The steps in a sixtieth of a second that its island has lately needed, and as a fraction how lately.
    pub pace: f32,
    /// In joules: its share of the energy that its island may gain back or, under 0, has yet to give up.
    pub credit: f32,
}

impl Joint {
    pub(crate) fn new(
        first: Option<(BodyId, &Body)>,
        second: (BodyId, &Body),
        def: &JointDef,
    ) -> Result<Self, Error> {
        let (mut def, bodies) =
            (def.checked(MAX_COORDINATE)?, [first.map(|it| it.1), Some(second.1)]);
        let length = def.frames[0].position.as_dvec3().distance(def.frames[1].position.as_dvec3());
        let own = &mut def.freedoms[Axis::Distance as usize];
        if def.kind == JointKind::Distance && *own == Freedom::default() {
            own.limits = Some([length as f32; 2]);
        }
        for (frame, body) in def.frames.iter_mut().zip(bodies) {
            if let Some(body) = body {
                let turn = body.rotation.as_dquat().conjugate() * frame.rotation.as_dquat();
                frame.position = body.frame().local_point(frame.position.as_dvec3()).as_vec3();
                frame.rotation = turn.normalize().as_quat();
            }
        }
        let (first, state) = (first.map(|it| it.0), JointState::default());
        let mut joint = Self { first, second: second.0, def, pole: 0, state, user_data: 0 };
        joint.pole = joint.best_pole().unwrap_or(0);
        Ok(joint)
    }

    /// Its first body, which is `None` for the world, and its second.
    pub fn bodies(&self) -> (Option<BodyId>, BodyId) {
        (self.first, self.second)
    }

    /// The game's own number for it.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// What made it.
    pub fn kind(&self) -> JointKind {
        self.def.kind
    }

    /// Each in its body's frame.
    pub fn frames(&self) -> [JointFrame; 2] {
        self.def.frames
    }

    /// What holds on one axis.
    pub fn freedom(&self, axis: Axis) -> Freedom {
        self.def.freedoms[axis as usize]
    }

    /// In newtons, on the second body: the mean over the last tick in which it was awake.
    pub fn force(&self) -> Vec3 {
        self.state.borne[0]
    }

    /// The same for its torque, about the second anchor.
    pub fn torque(&self) -> Vec3 {
        self.state.borne[1]
    }

    /// Whether it locks all six axes.
    pub(crate) fn is_a_weld(&self) -> bool {
        Axis::ALONG.iter().chain(&Axis::ABOUT).all(|&axis| self.freedom(axis).is_locked())
    }

    pub(crate) fn is_a_lasting_weld(&self) -> bool {
        self.is_a_weld() && self.def.breaking == [f32::INFINITY; 2]
    }

    /// The turning axis that is freer than both the others, since only the twist can go through whole
    /// turns. Failing that, the one that is locked, so that a shaft turns evenly.
    fn best_pole(&self) -> Option<usize> {
        let cone = self.freedom(Axis::Swing).limits.map(|_| self.freedom(Axis::Swing).latitude());
        let [x, y, z] = Axis::ABOUT.map(|axis| self.freedom(axis).latitude());
        let each = [x, y.min(cone.unwrap_or(y)), z.min(cone.unwrap_or(z))];
        let others = |axis: usize| [1, 2].map(|next| each[(axis + next) % 3]).into_iter();
        let is_freest = |&axis: &usize| others(axis).all(|it| it < each[axis]);
        let is_locked_alone = |&axis: &usize| {
            each[axis] == Latitude::Locked && others(axis).all(|it| it > each[axis])
        };
        (0..3).find(is_freest).or_else(|| (0..3).find(is_locked_alone))
    }

    /// Returns whether that is a change. The twist moves to another axis only if one of the two has
    /// been zero: otherwise the same pose would have other angles.
    pub(crate) fn set_freedom(&mut self, axis: Axis, freedom: Freedom) -> bool {
        let old = std::mem::replace(&mut self.def.freedoms[axis as usize], freedom);
        let twist = self.freedom(Axis::ABOUT[self.pole]);
        let may_take = |&pole: &usize| {
            twist.is_shut()
                || (Axis::ABOUT[pole] == axis && old.is_shut() && twist.is_short_of_a_half_turn())
        };
        if let Some(pole) = self.best_pole().filter(|&it| it != self.pole).filter(may_take) {
            (self.pole, self.state.twist) = (pole, 0.0);
        }
        old != freedom
    }

    pub(crate) fn mounts(&self, bodies: [Option<&Body>; 2]) -> Mounts {
        let centre = |side: usize| bodies[side].map_or(DVec3::ZERO, |it| it.colliders.centre());
        Mounts {
            anchors: [0, 1].map(|side| self.def.frames[side].position.as_dvec3() - centre(side)),
            bases: self.def.frames.map(|frame| frame.rotation.as_dquat()),
            pole: self.pole,
        }
    }

    pub(crate) fn position(&self, bodies: [Option<&Body>; 2], axis: Axis) -> f64 {
        let poses = bodies.map(|body| {
            body.map_or((DVec3::ZERO, DQuat::IDENTITY), |it| {
                (it.centre(), it.rotation.as_dquat().normalize())
            })
        });
        JointPose::new(&self.mounts(bodies), poses, Some(self.state.twist)).position(axis)
    }
}
