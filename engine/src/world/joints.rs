//! Adding, changing and removing a world's joints.

use glam::Vec3;

use super::{Bodies, World};
use crate::body::{Body, BodyId, Tie};
use crate::error::Error;
use crate::joint::{Axis, Freedom, Joint, JointDef, JointId, Motor};
use crate::limits::MAX_JOINTS;
use crate::tape::Call;

/// A joint that broke, from [`World::broken_joints`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// Its handle, which is now stale.
    pub joint: JointId,
    /// Its first body, which is `None` for the world.
    pub first: Option<BodyId>,
    /// Its second.
    pub second: BodyId,
    /// The force that it would have had to bear, on the second body.
    pub force: Vec3,
    /// The torque.
    pub torque: Vec3,
}

fn stale(id: JointId) -> Error {
    Error::StaleHandle { what: "joint", index: id.index() }
}

impl World {
    /// Joins the `second` body to the `first`, or with `None` to the world, and wakes both.
    pub fn add_joint(
        &mut self,
        first: impl Into<Option<BodyId>>,
        second: BodyId,
        def: &JointDef,
    ) -> Result<JointId, Error> {
        let first = first.into();
        self.told(Call::AddJoint, (first, second, def), |world| {
            let first = first.map(|id| world.body(id).map(|body| (id, body))).transpose()?;
            let joint = Joint::new(first, (second, world.body(second)?), def)?;
            if joint.first == Some(second) {
                return Err(Error::JoinedToItself);
            }
            if world.joints.len() >= MAX_JOINTS {
                return Err(Error::TooMany { what: "joints", limit: MAX_JOINTS });
            }
            let id = JointId(world.joints.insert(joint));
            world.bodies.tie(id.index(), &world.joints[id.index()]);
            world.retie(id.index());
            Ok(id)
        })
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.told(Call::RemoveJoint, id, |world| {
            world.joint(id)?;
            world.retie(id.index());
            for body in world.joints.remove(id.0).iter().flat_map(ends) {
                world.bodies.all[body.index()].ties.retain(|tie| tie.joint != id.index());
            }
            Ok(())
        })
    }

    /// One joint.
    pub fn joint(&self, id: JointId) -> Result<&Joint, Error> {
        self.joints.get(id.0).ok_or_else(|| stale(id))
    }

    /// Every joint, by index.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &Joint)> {
        self.joints.iter().map(|(key, joint)| (JointId(key), joint))
    }

    /// Where a joint is on one axis, in metres or radians.
    pub fn joint_position(&self, id: JointId, axis: Axis) -> Result<f32, Error> {
        let joint = self.joint(id)?;
        Ok(joint.position(self.bodies.joined_by(joint), axis) as f32)
    }

    /// Changes or removes the motor of one axis. It wakes the bodies, unless that is no change.
    pub fn set_motor(
        &mut self,
        id: JointId,
        axis: Axis,
        motor: Option<Motor>,
    ) -> Result<(), Error> {
        self.set_freedom(id, axis, Freedom { motor, ..self.joint(id)?.freedom(axis) })
    }

    /// The same for its limits.
    pub fn set_limits(
        &mut self,
        id: JointId,
        axis: Axis,
        limits: Option<[f32; 2]>,
    ) -> Result<(), Error> {
        self.set_freedom(id, axis, Freedom { limits, ..self.joint(id)?.freedom(axis) })
    }

    /// The same for its friction.
    pub fn set_joint_friction(
        &mut self,
        id: JointId,
        axis: Axis,
        friction: f32,
    ) -> Result<(), Error> {
        self.set_freedom(id, axis, Freedom { friction, ..self.joint(id)?.freedom(axis) })
    }

    /// The joints that broke in the last tick, in order of index. They are gone.
    pub fn broken_joints(&self) -> &[BrokenJoint] {
        &self.broken
    }

    pub(super) fn set_freedom(
        &mut self,
        id: JointId,
        axis: Axis,
        freedom: Freedom,
    ) -> Result<(), Error> {
        self.told(Call::SetFreedom, (id, axis, freedom), |world| {
            world.joint(id)?;
            let (freedom, joint) = (freedom.checked(axis)?, &mut world.joints[id.index()]);
            if joint.set_freedom(axis, freedom) {
                ends(joint).for_each(|body| world.bodies.rouse(body.index()));
            }
            Ok(())
        })
    }

    /// For a joint that has come or is going, and so changes what its bodies meet.
    fn retie(&mut self, index: u32) {
        let joint = &self.joints[index];
        ends(joint).for_each(|body| self.bodies.rouse(body.index()));
        if let Some(first) = joint.first.filter(|_| !joint.def.collides) {
            // The contact of a pair is not kept unless the two meet, but a fixed body is part of the ground.
            for [own, other] in [[first, joint.second], [joint.second, first]] {
                if self.bodies.at(other.index()).kind() == crate::body::BodyKind::Fixed {
                    self.contacts.forget_ground_of(own);
                }
            }
        }
    }

    pub(super) fn remove_joints_of(&mut self, id: BodyId) -> Result<(), Error> {
        self.body(id)?;
        let ties = std::mem::take(&mut self.bodies.all[id.index()].ties);
        ties.iter().try_for_each(|tie| self.remove_joint(JointId(self.joints.key(tie.joint))))
    }
}

pub(super) fn ends(joint: &Joint) -> impl Iterator<Item = BodyId> + use<> {
    joint.first.into_iter().chain([joint.second])
}

impl Bodies {
    pub(super) fn tie(&mut self, index: u32, joint: &Joint) {
        let indices = [joint.first, Some(joint.second)].map(|id| id.map(BodyId::index));
        for (own, other) in indices.into_iter().zip([indices[1], indices[0]]) {
            if let Some(ties) = own.map(|own| &mut self.all[own].ties) {
                let tie = Tie { joint: index, other, collides: joint.def.collides };
                ties.insert(ties.partition_point(|it| it.joint < index), tie);
            }
        }
    }

    /// Whether the body at `index` is the one that is `held`, or is dynamic and is let through that by a joint.
    pub(crate) fn goes_with(&self, index: u32, held: BodyId) -> bool {
        let body = self.at(index);
        self.id(index) == held || (body.is_dynamic() && body.passes_through(held.index()))
    }

    pub(crate) fn joined_by(&self, joint: &Joint) -> [Option<&Body>; 2] {
        [joint.first, Some(joint.second)].map(|id| id.map(|id| self.at(id.index())))
    }
}
