//! Blender's rigid body constraints, each as a generic joint with Blender's own axes.

use firkin_engine::limits::MAX_JOINT_TRAVEL;
use firkin_engine::{Axis, JointDef, Motor};
use glam::DMat3;

use super::stage::Constraint;
use crate::assembly::split;
use crate::placing::Placing;

/// Lengths are in units of so many metres. Masses and gravity are not scaled, so neither is a force:
/// what bears a weight in Blender bears it here.
pub fn joint(constraint: &Constraint, unit: f64) -> JointDef {
    let mut pose = Placing::of(constraint.matrix.transform(unit)).pose();
    let DMat3 { x_axis: x, y_axis: up, z_axis: back } = pose.matrix3;
    pose.matrix3 = DMat3::from_cols(x, -back, up);
    let (anchor, rotation) = split(pose);
    let strength = |most: Option<f64>, scale| most.map_or(f32::INFINITY, |it| (it * scale) as f32);
    let mut def = JointDef::generic(anchor, rotation).collide(constraint.collide).breaks_at(
        strength(constraint.breaks_at, 1.0),
        strength(constraint.breaks_at_torque, unit),
    );
    for (place, axis) in Axis::ALL[..6].iter().copied().enumerate() {
        // The units of a coordinate, and of a force or a torque.
        let (length, force) = if axis.turns() { (1.0, unit) } else { (unit, 1.0) };
        if let Some(limits) = constraint.limits[place] {
            let [low, high] =
                limits.map(|it| ((it * length) as f32).clamp(-MAX_JOINT_TRAVEL, MAX_JOINT_TRAVEL));
            def = def.limits_on(axis, low, high);
        }
        if let Some([stiffness, damping]) =
            constraint.springs[place].map(|it| it.map(|it| (it * force / length) as f32))
        {
            def = def.motor_on(axis, Motor::drive(0.0, 0.0, stiffness, damping, f32::INFINITY));
        }
        if let Some([speed, most]) = constraint.motors[place] {
            def = def.motor_on(axis, Motor::speed((speed * length) as f32, (most * force) as f32));
        }
    }
    def
}
