//! Taking an island's joints out of the world, and giving back what became of them.

use glam::{DQuat, DVec3, Vec3};

use super::layout::{Law, Measure, Row, rows_of_joint, rows_of_locks};
use super::{Coupling, Couplings};
use crate::body::BodyKind;
use crate::joint::{Axis, JointPose, JointState, Mounts};
use crate::math::{flush, max, min};
use crate::solver::{Activity, Rigid};
use crate::tolerance::{JOINT_SLOP, SLOP};
use crate::world::island::{Island, JointOutcome, Results, Role, Surroundings};
use crate::world::islands::Members;

impl Island {
    pub(in crate::world::island) fn load_joints(
        &mut self,
        around: &Surroundings,
        members: Members,
        ground: u32,
    ) {
        self.joints.list.clear();
        self.joints.rows.clear();
        (self.joints.pace, self.joints.stiffened_for) = Default::default();
        self.system.joints.clear();
        for &place in members.joints {
            self.load_joint(around, around.pairs.joints[place].0, ground);
        }
        for (place, &slot) in (0..).zip(members.slots) {
            let body = around.bodies.at(around.bodies.awake[slot]);
            if body.has_locks() {
                let (start, own) = (self.joints.rows.len(), &self.members[place as usize].moving);
                rows_of_locks(body.locks, &mut self.joints.rows);
                let mounts = Mounts {
                    anchors: [own.centre(), DVec3::ZERO],
                    bases: [DQuat::IDENTITY, own.rigid.rotation.conjugate()],
                    pole: 0,
                };
                self.couple([ground, place], mounts, start);
            }
        }
        if self.joints.is_empty() {
            return;
        }
        self.system.joints.order(self.members.len());
        let Couplings { rows, ahead, .. } = &mut self.joints;
        ahead.resize(self.members.len(), Default::default());
        let solved = self.system.joints.nodes.iter_mut().flat_map(|node| &mut node.rows);
        solved.zip(&*rows).for_each(|(solved, row)| solved.activity = last_activity(row));
        self.track_joints(0.0);
        // What was put past the stop is not out of its limits, and only goes no further.
        for row in self.joints.rows.iter_mut().filter(|row| row.measure == Measure::Lean) {
            if let Law::Limit([_, high]) = &mut row.law {
                *high = max(*high, row.position);
            }
        }
        if self.joints.rows.iter().any(|row| row.measure == Measure::Lean) {
            self.track_joints(0.0);
        }
        self.note_true_inertias();
        self.set_the_pace(around.settings.dt());
    }

    fn load_joint(&mut self, around: &Surroundings, index: u32, ground: u32) {
        let (joint, bodies) = (&around.joints[index], around.bodies);
        let mut mounts = joint.mounts(bodies.joined_by(joint));
        let sides = [0, 1].map(|side| {
            let Some(index) = [joint.first, Some(joint.second)][side].map(|id| id.index()) else {
                return ground;
            };
            let body = bodies.at(index);
            match bodies.slot_of(index) {
                Some(slot) if body.is_dynamic() => around.islands.place_of(slot),
                Some(slot) if body.kind == BodyKind::Kinematic => {
                    self.guest(Role::Body(index), || around.pairs.starts[slot].moving)
                }
                _ => {
                    mounts.anchors[side] = body.centred_frame().world_point(mounts.anchors[side]);
                    mounts.bases[side] = body.rotation.as_dquat().normalize() * mounts.bases[side];
                    ground
                }
            }
        });
        let (start, rigids) =
            (self.joints.rows.len(), sides.map(|it| &self.members[it as usize].moving.rigid));
        rows_of_joint(
            joint,
            mounts.pole,
            |axis| reduced_mass(rigids, &mounts, axis),
            &mut self.joints.rows,
        );
        for row in &mut self.joints.rows[start..] {
            row.load = row
                .home
                .map_or(0.0, |(axis, which)| joint.state.loads[axis as usize][which].into());
        }
        self.joints.pace = max(self.joints.pace, joint.state.pace.into());
        let coupling = self.couple(sides, mounts, start);
        (coupling.joint, coupling.credit) = (Some(index), joint.state.credit.into());
        coupling.is_weld = joint.is_a_weld();
        coupling.breaking = joint.def.breaking.map(|it| f64::from(it) * around.settings.dt());
        (coupling.pose.twist, coupling.load) = (joint.state.twist, joint.state.load.into());
        coupling.braced = [joint.state.braced.into(); 2];
    }

    /// Makes one of the rows from `start` on.
    fn couple(&mut self, sides: [u32; 2], mounts: Mounts, start: usize) -> &mut Coupling {
        let Couplings { list, rows, .. } = &mut self.joints;
        let own = start..rows.len();
        rows.resize(own.end.next_multiple_of(3), Row::new(Measure::Spin(0), Law::Unused, None));
        self.system.joints.add(sides, self.dynamic, own.len());
        let (mut thinnest, mut reach) = (f64::MAX, 0.0);
        for (side, anchor) in sides.into_iter().zip(mounts.anchors) {
            let moving = &self.members[side as usize].moving;
            if moving.rigid.is_dynamic() {
                (thinnest, reach) = (
                    min(thinnest, moving.inner_radius),
                    max(reach, max(moving.reach, anchor.length())),
                );
            }
        }
        list.push(Coupling {
            joint: None,
            sides,
            mounts,
            is_oriented: rows[own.clone()].iter().any(|row| row.measure.is_oriented()),
            is_weld: false,
            pose: JointPose::new(&mounts, Default::default(), None),
            rows: own,
            slop: [min(JOINT_SLOP[0], SLOP[0] * thinnest), JOINT_SLOP[1]],
            error: [0.0; 2],
            breaking: [f64::INFINITY; 2],
            reach,
            impulse: Default::default(),
            moved: Default::default(),
            landed: Default::default(),
            load: 0.0,
            braced: [0.0; 2],
            is_broken: false,
            allowed_energy: 0.0,
            credit: 0.0,
            first_error: [0.0; 2],
            is_open: false,
            keeps_its_gap: false,
            may_be_strained: false,
            tug: sides.iter().position(|&it| {
                it as usize >= self.dynamic && self.members[it as usize].role != Role::Ground
            }),
        });
        let last = list.len() - 1;
        &mut list[last]
    }

    /// Returns whether a motor or a kinematic body keeps the island awake.
    pub(in crate::world::island) fn unload_joints(
        &self,
        around: &Surroundings,
        tag: (usize, u32),
        results: &mut Results,
    ) -> bool {
        let mut is_held_awake = false;
        for joint in &self.joints.list {
            let Some(index) = joint.joint else { continue };
            let mut state = JointState {
                twist: if joint.pose.twist.is_finite() { joint.pose.twist } else { 0.0 },
                borne: joint.impulse.map(|it| (it / around.settings.dt()).as_vec3().map(flush)),
                loads: [Vec3::ZERO; 9],
                pace: flush(self.joints.pace as f32),
                credit: flush(joint.credit as f32),
                load: flush(joint.load as f32),
                braced: flush(joint.braced[1] as f32),
            };
            for row in &self.joints.rows[joint.rows.clone()] {
                if let Some((axis, which)) = row.home {
                    state.loads[axis as usize][which] = flush(row.load as f32);
                }
                // One that has stalled changes nothing.
                if let Law::Motor { speed, .. } | Law::Spring { speed, .. } = row.law {
                    is_held_awake |=
                        speed != 0.0 && row.midway[0].abs() > (1.0 - STALLED) * speed.abs();
                }
            }
            is_held_awake |= joint.is_broken || joint.tug.is_some();
            results.joints.push((tag, JointOutcome { index, state, is_broken: joint.is_broken }));
        }
        is_held_awake
    }
}

/// A motor has stalled once it gives this share of its most force, or has lost this share of its speed.
const STALLED: f64 = 0.999;

fn last_activity(row: &Row) -> Activity {
    match row.law {
        Law::Motor { most, .. } | Law::Spring { most, .. } if row.load.abs() >= STALLED * most => {
            if row.load > 0.0 {
                Activity::Pushing
            } else {
                Activity::Pulling
            }
        }
        _ if row.load > 0.0 => Activity::Low,
        _ if row.load < 0.0 => Activity::High,
        _ => Activity::Idle,
    }
}

/// For a turning axis it is the reduced moment of inertia, each body's being about that axis of its
/// own frame. So it does not change as the joint moves, and a spring keeps its energy.
fn reduced_mass(rigids: [&Rigid; 2], mounts: &Mounts, axis: Axis) -> f64 {
    let inverse = |side: usize| {
        let (rigid, own) = (rigids[side], if axis == Axis::Swing { 1 } else { axis as usize % 3 });
        let way = mounts.bases[side] * DVec3::AXES[own];
        let principal = rigid.principal.map_or(way, |it| it.conjugate() * way);
        let moment = (principal * principal).dot(rigid.moments)
            + mounts.anchors[side].cross(way).length_squared();
        rigid.inverse_mass / if axis.turns() { moment } else { 1.0 }
    };
    1.0 / (inverse(0) + inverse(1))
}
