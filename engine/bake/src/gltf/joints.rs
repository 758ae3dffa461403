//! A file's joints, each as a generic one of the engine's.

use firkin_engine::limits::MAX_JOINT_TRAVEL;
use firkin_engine::{Axis, JointDef, JointFrame, Motor, Response};
use glam::{DAffine3, DMat3};

use super::Import;
use super::document::item;
use super::physics::{Drive, DriveKind, DriveMode, Joint, Limit, PhysicsJoint};
use crate::Fault;
use crate::assembly::split;
use crate::placing::Placing;

impl Import<'_> {
    /// Once every body has its prop.
    pub(super) fn add_joint(&mut self, node: usize, joint: &Joint) -> Result<(), Fault> {
        // Exporters give every joint's node the same name.
        let name = &format!("{} (nodes[{node}])", self.name(node));
        let refuse = |why: String| Fault::of(name, why);
        let rules =
            item(&self.document.extensions.physics.physics_joints, "physicsJoints", joint.joint)
                .map_err(refuse)?;
        rules.check().map_err(refuse)?;
        item(&self.document.nodes, "nodes", joint.connected_node).map_err(refuse)?;
        let Some(ends) = self.places.get(&node).zip(self.places.get(&joint.connected_node)) else {
            self.draft.warn(name, "its `connectedNode` is not in the scene: it is left out");
            return Ok(());
        };
        let (ends, mut builder) = ([*ends.0, *ends.1], Builder::new(rules));
        rules.drives.iter().try_for_each(|drive| builder.drive(drive)).map_err(refuse)?;
        rules.limits.iter().try_for_each(|limit| builder.limit(limit)).map_err(refuse)?;
        builder.losses.iter().for_each(|text| self.draft.warn(name, *text));
        let frames = ends.map(|end| {
            let Placing { axes, position, .. } = Placing::of(end.transform);
            let [x, y, z] = [0, 1, 2].map(|axis| axes.col((builder.first + axis) % 3));
            let (position, rotation) =
                split(DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), position));
            JointFrame { position, rotation }
        });
        let props = ends.map(|end| self.props.get(&end.body.or(end.holder)?).copied());
        let names =
            [name.clone()].into_iter().chain((2..).map(|it| format!("{name}, spring {it}")));
        names.zip([builder.def].into_iter().chain(builder.beside)).try_for_each(|(name, def)| {
            self.draft.add_joint(&name, props, def.frames(frames).collide(joint.enable_collision))
        })
    }
}

struct Builder {
    def: JointDef,
    beside: Vec<JointDef>,
    /// The file's axis that is the engine's X, about which a cone or a tube must lie.
    first: usize,
    losses: Vec<&'static str>,
}

fn free_joint() -> JointDef {
    JointDef::generic(Default::default(), Default::default())
}

fn axes_of(limit: &Limit) -> impl Iterator<Item = (&[usize], bool)> {
    [(&limit.linear_axes[..], false), (&limit.angular_axes[..], true)]
        .into_iter()
        .filter(|it| !it.0.is_empty())
}

/// Of two axes, the third.
fn left_out(axes: &[usize]) -> Option<usize> {
    (0..3).find(|axis| !axes.contains(axis)).filter(|_| axes.len() == 2)
}

impl Builder {
    fn new(rules: &PhysicsJoint) -> Self {
        let round = rules.limits.iter().filter(|limit| limit.max != Some(0.0)).flat_map(axes_of);
        let first = round.filter_map(|(axes, _)| left_out(axes)).next().unwrap_or(0);
        Self { def: free_joint(), beside: Vec::new(), first, losses: Vec::new() }
    }

    fn axis(&self, number: usize, turns: bool) -> Result<Axis, String> {
        if number > 2 {
            return Err(format!("it names axis {number}, and axes run from 0 to 2"));
        }
        Ok(Axis::ALL[3 * usize::from(turns) + (number + 3 - self.first) % 3])
    }

    fn limit(&mut self, limit: &Limit) -> Result<(), String> {
        let [low, high] = [limit.min.unwrap_or(f32::MIN), limit.max.unwrap_or(f32::MAX)]
            .map(|it| it.clamp(-MAX_JOINT_TRAVEL, MAX_JOINT_TRAVEL));
        for (numbers, turns) in axes_of(limit) {
            let each =
                numbers.iter().map(|&it| self.axis(it, turns)).collect::<Result<Vec<_>, _>>()?;
            let size = [if low > 0.0 { low } else { 0.0 }, high];
            let (axes, range) = match (numbers.len(), turns) {
                (1, _) => (each, [low, high]),
                _ if high == 0.0 => (each, [0.0; 2]),
                (2, _) if left_out(numbers) == Some(self.first) => {
                    (vec![if turns { Axis::Swing } else { Axis::Radius }], size)
                }
                (3, false) => (vec![Axis::Distance], size),
                _ => {
                    self.losses.push("a limit on several axes together is applied to each alone");
                    (each, [-high, high])
                }
            };
            axes.into_iter().for_each(|axis| self.hold(axis, range, limit));
        }
        Ok(())
    }

    fn hold(&mut self, axis: Axis, [low, high]: [f32; 2], limit: &Limit) {
        if let Some(stiffness) = limit.stiffness {
            let target = 0.0_f32.clamp(low, high);
            let spring = Motor::drive(target, 0.0, stiffness, limit.damping, f32::INFINITY);
            return self.add_motor(axis, spring.play(target - low, high - target));
        }
        let freedom = &mut self.def.freedoms[axis as usize];
        let [least, most] = freedom.limits.unwrap_or([low, high]);
        freedom.limits =
            Some([if low > least { low } else { least }, if high < most { high } else { most }]);
    }

    fn drive(&mut self, drive: &Drive) -> Result<(), String> {
        let &Drive { position_target, velocity_target, stiffness, damping, .. } = drive;
        let most = drive.max_force.unwrap_or(f32::INFINITY);
        let mut motor = Motor::drive(position_target, velocity_target, stiffness, damping, most);
        if drive.mode == DriveMode::Acceleration {
            motor = motor.response(Response::Acceleration { stiffness, damping });
        }
        let axis = self.axis(drive.axis, drive.kind == DriveKind::Angular)?;
        self.add_motor(axis, motor);
        Ok(())
    }

    /// An axis of a joint has one motor, so any more go in joints beside it.
    fn add_motor(&mut self, axis: Axis, motor: Motor) {
        let all = [&mut self.def].into_iter().chain(&mut self.beside);
        let vacant = all.map(|def| &mut def.freedoms[axis as usize].motor).find(|it| it.is_none());
        match vacant {
            Some(vacant) => *vacant = Some(motor),
            None => self.beside.push(free_joint().motor_on(axis, motor)),
        }
    }
}
