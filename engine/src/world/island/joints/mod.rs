//! An island's joints through a tick. They are part of each of its solves.
//!
//! In the move, a joint's coordinates must *end* the step where they belong. So the curve that each
//! will follow is found from the answer and taken off its target, and the solve is made again: Newton's
//! method, with the factors of the start. A body's locked axes are a joint to the world.

mod asking;
mod closing;
mod layout;
mod ledger;
mod loading;
mod redundancy;
mod stiffening;
mod subspace;
mod timing;

use std::ops::Range;

use glam::{DQuat, DVec3};

use super::{Island, Member};
use crate::joint::{Axis, JointPose, Mounts};
use crate::math::min;
use crate::solver::Rigid;
use layout::{Law, Measure, Row};
pub use ledger::Ledger;
pub use redundancy::Redundancy;

/// A damped spring may sleep once it has so many slops to go, or would go no further in so many seconds.
const SETTLED: (f64, f64) = (2.5, 4.0);

/// A joint between two members.
#[derive(Clone)]
struct Coupling {
    /// Its index, unless it is a body's locks.
    joint: Option<u32>,
    sides: [u32; 2],
    mounts: Mounts,
    is_oriented: bool,
    /// Whether it locks all six axes.
    is_weld: bool,
    pose: JointPose,
    rows: Range<usize>,
    /// These three pairs are linear, then angular. The error that is let be, and the error that it has.
    slop: [f64; 2],
    error: [f64; 2],
    /// The impulses that break it in a tick.
    breaking: [f64; 2],
    /// What turns its angles into lengths.
    reach: f64,
    /// On the second body: in the tick's finished steps, and in this one's move and its landing.
    impulse: [DVec3; 2],
    moved: [DVec3; 2],
    landed: [DVec3; 2],
    /// The size of its steady force.
    load: f64,
    /// The force, times the square of a step, that its bodies were stiffened against in the last
    /// step, and in this.
    braced: [f64; 2],
    is_broken: bool,
    /// What its springs may hold as the tick ends, and its part of its group's [`Ledger::credit`].
    allowed_energy: f64,
    credit: f64,
    /// Its error as the tick began.
    first_error: [f64; 2],
    /// Whether it began the tick well past its slop, or a kinematic body has since torn it open.
    is_open: bool,
    /// Whether it is to stay as open as it began.
    keeps_its_gap: bool,
    /// Whether other joints or a kinematic body may ask of it what it cannot do.
    may_be_strained: bool,
    /// The side that is a kinematic body under way.
    tug: Option<usize>,
}

#[derive(Default)]
pub struct Couplings {
    list: Vec<Coupling>,
    /// Three to each of the solver's nodes.
    rows: Vec<Row>,
    /// By member.
    inertias: Vec<stiffening::Inertia>,
    ahead: Vec<(DVec3, DQuat)>,
    pub subspaces: subspace::Subspaces,
    /// Each one's twist and error, as a step that may be taken again began.
    pub before: Vec<(f64, [f64; 2])>,
    /// Whether the solver has the present gradients and masses.
    is_weighed: bool,
    /// The time for which the bodies were last accelerated, on which a damped one's mass depends.
    accelerated: f64,
    /// The length of step that its bodies are ready for.
    stiffened_for: f64,
    /// It is kept in its joints' states.
    pace: f64,
    /// Whether an attempt at this tick could not pay for closing them. Later ones leave them as open
    /// as they began.
    pub are_strained: bool,
    /// Whether a move has found loads that its bodies were not stiffened for.
    is_overloaded: bool,
    /// How fast they turn and ring, until the bodies are moved or pushed.
    pub rates: Option<[f64; 2]>,
}

impl Couplings {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// About as many patches as would cost the same to sweep.
    #[inline]
    pub fn size(&self) -> usize {
        self.rows.len() / 3
    }

    #[inline]
    pub fn note_acceleration(&mut self, time: f64) {
        self.is_weighed &=
            (std::mem::replace(&mut self.accelerated, time) - time).abs() <= 1e-6 * time;
    }

    /// Whether a motor may have done work.
    pub fn is_driven(&self) -> bool {
        let drives = |row: &Row| matches!(row.law, Law::Motor { speed, .. } | Law::Spring { speed, .. } if speed != 0.0);
        self.rows.iter().any(drives)
    }

    /// Whether a damped spring has far to go. That is about its speed times its damping over its stiffness.
    pub fn is_settling(&self) -> bool {
        self.list.iter().any(|joint| {
            self.rows[joint.rows.clone()].iter().any(|row| {
                let Law::Spring { stiffness, damping, .. } = row.law else { return false };
                let left = row.midway[0].abs() * min(damping / stiffness, SETTLED.1);
                row.moved != 0.0 && left > SETTLED.0 * joint.slop[usize::from(row.measure.turns())]
            })
        })
    }

    /// Whether a kinematic body has pulled any open.
    pub fn is_torn(&self) -> bool {
        self.list.iter().any(|joint| joint.is_open && joint.tug.is_some())
    }

    /// Whether any is with a member past the first so many.
    pub fn reaches_past(&self, dynamic: usize) -> bool {
        self.list.iter().any(|it| it.sides[0].max(it.sides[1]) as usize >= dynamic)
    }
}

impl Coupling {
    /// Of each side, the velocity and the spin.
    #[inline]
    fn motions(&self, members: &[Member]) -> [[DVec3; 2]; 2] {
        let of = |side: usize| &members[self.sides[side] as usize].moving.rigid;
        [[of(0).velocity, of(0).spin], [of(1).velocity, of(1).spin]]
    }

    /// For a body's locks, whose turns are measured from step to step. With two locked, what it has
    /// turned about them since the last is error, and is taken back.
    fn hold_upright(&mut self, rows: &[Row], rigid: &mut Rigid) {
        let is_locked =
            [0, 1, 2].map(|axis| rows.iter().any(|row| row.measure == Measure::Turn(axis)));
        if is_locked.iter().filter(|&&it| it).count() >= 2 {
            let (turn, last) =
                (rigid.rotation * self.mounts.bases[1], self.mounts.bases[1].conjugate());
            let free = DVec3::select(is_locked.into(), DVec3::ZERO, turn.xyz()).extend(turn.w);
            let turn = free.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4);
            rigid.place(rigid.frame.origin, turn * last);
        }
        self.mounts.bases[1] = rigid.rotation.conjugate();
    }

    /// Whether it has a limit on its length, and is at it.
    fn is_taut(&self, rows: &[Row]) -> bool {
        rows[self.rows.clone()].iter().any(|row| {
            row.measure == Measure::Axis(Axis::Distance)
                && matches!(row.law, Law::Limit([low, high])
                    if row.position < low + self.slop[0] || row.position > high - self.slop[0])
        })
    }

    /// The gap to a limit that counts as closed.
    fn closed_within(&self, turns: bool) -> f64 {
        0.2 * self.slop[usize::from(turns)]
    }

    /// The second anchor's velocity from the first, and the relative spin.
    fn relative_motion(&self, members: &[Member]) -> [DVec3; 2] {
        let ([a, b], arms) = (self.motions(members), self.pose.arms);
        [b[0] + b[1].cross(arms[1]) - a[0] - a[1].cross(arms[0]), b[1] - a[1]]
    }

    /// For bodies that have come to these `poses` by their `motions` in `time`.
    #[inline]
    fn pose_at(
        &self,
        poses: [(DVec3, DQuat); 2],
        motions: [[DVec3; 2]; 2],
        time: f64,
    ) -> JointPose {
        let twist =
            || self.pose.twist + time * self.pose.twisting().dot(motions[1][1] - motions[0][1]);
        JointPose::new(&self.mounts, poses, self.is_oriented.then(twist))
    }
}

impl Island {
    /// Measures the joints where the bodies now are, having moved for `time`.
    pub(super) fn track_joints(&mut self, time: f64) {
        (self.joints.rates, self.joints.subspaces.are_found) = (None, false);
        let (Couplings { list, rows, is_weighed, .. }, members) =
            (&mut self.joints, &mut self.members);
        *is_weighed = false;
        for joint in list {
            if joint.joint.is_none() {
                joint.hold_upright(
                    &rows[joint.rows.clone()],
                    &mut members[joint.sides[1] as usize].moving.rigid,
                );
            }
            let rigid = |side: usize| &members[joint.sides[side] as usize].moving.rigid;
            let poses = [0, 1].map(|side| (rigid(side).frame.origin, rigid(side).rotation));
            joint.pose = joint.pose_at(poses, joint.motions(members), time);
            let mut squared = [0.0; 2];
            for row in &mut rows[joint.rows.clone()] {
                row.gradient = row.measure.gradient(&joint.pose, || joint.relative_motion(members));
                row.position = row.measure.position(&joint.pose, &row.gradient).unwrap_or(0.0);
                squared[usize::from(row.measure.turns())] += row.error() * row.error();
            }
            joint.error = squared.map(f64::sqrt);
        }
    }

    pub(super) fn hold_joints(&mut self) {
        let Couplings { list, before, .. } = &mut self.joints;
        before.clear();
        before.extend(list.iter().map(|joint| (joint.pose.twist, joint.error)));
    }

    /// Once the members have been.
    pub(super) fn restore_joints(&mut self) {
        let Couplings { list, before, .. } = &mut self.joints;
        list.iter_mut().zip(&*before).for_each(|(joint, it)| joint.pose.twist = it.0);
        self.joints.stiffened_for = 0.0;
        self.track_joints(0.0);
    }

    /// Whether the move has opened one by more than so many `slops`.
    pub(super) fn has_stretched(&self, slops: f64) -> bool {
        self.joints.list.iter().zip(&self.joints.before).any(|(joint, (_, error))| {
            !joint.gives_way()
                && (0..2).any(|kind| joint.error[kind] > error[kind] + slops * joint.slop[kind])
        })
    }

    /// Adds a step's impulses to the tick's.
    pub(super) fn end_the_joints_step(&mut self) {
        for joint in &mut self.joints.list {
            let (moved, landed) =
                (std::mem::take(&mut joint.moved), std::mem::take(&mut joint.landed));
            if !joint.is_broken {
                joint.impulse = [0, 1].map(|kind| joint.impulse[kind] + moved[kind] + landed[kind]);
            }
            joint.braced[0] = joint.braced[1];
        }
    }
}
