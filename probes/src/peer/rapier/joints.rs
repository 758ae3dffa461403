//! A scene's joints, as Rapier's impulse joints.

use std::f32::consts::TAU;

use rapier3d::prelude::{GenericJoint, JointAxesMask, JointAxis, MotorModel, Pose, Rotation};

use super::theirs;
use crate::oracle::{self, Link};
use crate::scene::{Axis, Freedom, Joint, Motor};

/// A damper so strong that only its most force bounds it.
const RIGID: f32 = 1e9;

/// What the joint has that Rapier is not given.
pub fn lacks(joint: &Joint) -> Option<&'static str> {
    let freedoms = joint.freedoms();
    let of = |axis: Axis| freedoms[axis as usize];
    let is_used = |axis: Axis| of(axis) != Freedom::default();
    let has_a_least = |axis: Axis| of(axis).limits.is_some_and(|[low, _]| low > 0.0);
    let is_coupled_twice =
        |axis: Axis, parts: &[Axis]| is_used(axis) && parts.iter().any(|&it| is_used(it));
    let lacks = [
        (joint.breaks_at != [None; 2], "joints that break"),
        (has_a_least(Axis::Distance), "rods, or a least distance"),
        (is_used(Axis::Radius), "a joint's radius"),
        (
            of(Axis::Swing) != Freedom { limits: of(Axis::Swing).limits, ..Freedom::default() },
            "a motor on a swing",
        ),
        (is_coupled_twice(Axis::Distance, &Axis::SLIDING), "a distance beside other sliding axes"),
        (
            is_coupled_twice(Axis::Swing, &Axis::TURNING[1..]),
            "a swing limit beside other tilting axes",
        ),
        (
            freedoms.iter().any(|it| it.motor.is_some() && it.friction.is_some()),
            "friction beside a motor",
        ),
        (
            freedoms
                .iter()
                .any(|it| matches!(it.motor, Some(Motor::Drive { play, .. }) if play != [0.0; 2])),
            "a spring with play",
        ),
    ];
    lacks.into_iter().find_map(|(has, what)| has.then_some(what))
}

pub fn of_link(link: &Link) -> GenericJoint {
    use JointAxis::*;
    let pose = |it: oracle::Pose| {
        let rotation = Rotation::from_array(it.rotation.as_quat().to_array());
        Pose::from((theirs(it.position.as_vec3()), rotation))
    };
    let mut joint = GenericJoint::new(JointAxesMask::empty());
    joint.set_local_frame1(pose(link.ends[0])).set_local_frame2(pose(link.ends[1]));
    joint.set_contacts_enabled(link.joint.collide);
    for (axis, own) in Axis::all().zip([LinX, LinY, LinZ, AngX, AngY, AngZ, AngY, LinX]) {
        let freedom = link.freedom(axis);
        match (axis, freedom.limits) {
            _ if freedom == Freedom::default() => continue,
            (Axis::Swing, _) => joint.coupled_axes |= JointAxesMask::ANG_Y | JointAxesMask::ANG_Z,
            (Axis::Distance, _) => joint.coupled_axes |= JointAxesMask::LIN_AXES,
            (_, Some([0.0, 0.0])) => {
                joint.lock_axes(own.into());
                continue;
            }
            _ => {}
        }
        freedom.limits.into_iter().for_each(|limits| _ = joint.set_limits(own, limits));
        let brake = freedom.friction.map(|max| Motor::Speed { speed: 0.0, max });
        freedom.motor.or(brake).into_iter().for_each(|motor| drive(&mut joint, own, motor));
    }
    joint
}

fn drive(joint: &mut GenericJoint, axis: JointAxis, motor: Motor) {
    let (model, [target, speed, stiffness, damping], max) = match motor {
        Motor::Speed { speed, max } => {
            (MotorModel::ForceBased, [0.0, speed, 0.0, RIGID], Some(max))
        }
        Motor::Position { target, hertz, damping, max } => {
            let rate = TAU * hertz;
            (MotorModel::AccelerationBased, [target, 0.0, rate * rate, 2.0 * damping * rate], max)
        }
        Motor::Drive { target, speed, stiffness, damping, per_mass, max, .. } => {
            let model =
                if per_mass { MotorModel::AccelerationBased } else { MotorModel::ForceBased };
            (model, [target, speed, stiffness, damping], max)
        }
    };
    joint.set_motor(axis, target, speed, stiffness, damping).set_motor_model(axis, model);
    joint.set_motor_max_force(axis, max.unwrap_or(f32::MAX));
}
