//! Keeping a light body steady between heavy loads.
//!
//! A force `F` at the end of an arm `r` is a spring of `F r` against turning: geometric stiffness
//! (Tournier and others, 2015). A link of a chain that bears a thousand times its weight rings on that
//! far faster than a step can follow. So its moment of inertia is raised by as much of `h² F r` as it
//! lacks, which slows the ringing and hardly touches the swing of the whole. A distance joint's
//! stiffness is `F / length` across it, and gets a mass between its anchors in the same way.
//!
//! What is added starts at rest, what is taken away takes its momentum along, and the rest loses a
//! little in each step. So it can only take energy. The angular momentum that goes with that is given
//! back to bodies that are free (`whole.rs`).

use glam::DVec3;

use super::{Coupling, Couplings};
use crate::math::{across, max, min};
use crate::solver::Rigid;
use crate::world::island::Island;
use crate::world::island::timing::INSTANT;

/// A body bears `h² F r` up to this share of its moment of inertia with no help.
const BORNE: f64 = 0.3;
/// The share of its momentum that added inertia keeps in a step.
const KEPT: f64 = 0.9;
/// A move is made again if it finds `h² F r` at this many times the inertia that it was solved with.
const OVERLOADED: f64 = 2.0;
/// What multiplies the inertia of a body that turns too fast, and the radians in a step that are too many.
const WEIGHED_DOWN: f64 = 8.0;
pub const MOST_TURN: f64 = 0.6;

/// Each is about the principal axes, for one kilogram of the body.
#[derive(Clone, Copy, Default)]
pub struct Inertia {
    own: DVec3,
    /// What its steady torque adds to its spin in a second, if it has only that.
    turning: DVec3,
    /// With what its anchors would drag along.
    resisting: DVec3,
    /// For what the joints were last summed by.
    stiffness: [DVec3; 2],
    /// The furthest that a move would turn any of its arms.
    turn: f64,
}

impl Coupling {
    /// The mass to put across a distance joint, and the share of its speed that this keeps.
    pub(super) fn added_mass(&self, inverse_mass: f64) -> Option<(f64, f64)> {
        let length = max(self.pose.offset.length(), self.slop[0]);
        let [before, now] =
            self.braced.map(|it| max(4.0 * it / length - BORNE / inverse_mass, 0.0));
        (now > 0.0).then(|| (now, KEPT * min(before / now, 1.0)))
    }

    /// From a side's centre of mass to where the force acts.
    pub(super) fn lever(&self, side: usize) -> DVec3 {
        let slides = side == 0 && self.is_oriented;
        self.pose.arms[side] + if slides { self.pose.offset } else { DVec3::ZERO }
    }
}

impl Couplings {
    /// Until the next step, makes a body that is at its limit of spin harder to turn. It keeps its energy.
    pub fn weigh_down(&mut self, rigid: &mut Rigid) {
        rigid.set_moments(rigid.moments * WEIGHED_DOWN, DVec3::splat(WEIGHED_DOWN.sqrt().recip()));
        (self.is_weighed, self.stiffened_for) = (false, 0.0);
    }
}

/// How far `arm` is from each axis.
fn distances(arm: DVec3) -> DVec3 {
    let squared = arm * arm;
    DVec3::new(squared.y + squared.z, squared.z + squared.x, squared.x + squared.y).map(f64::sqrt)
}

impl Island {
    pub(super) fn note_true_inertias(&mut self) {
        let Couplings { list, inertias, rows, .. } = &mut self.joints;
        inertias.clear();
        inertias.extend(self.members.iter().map(|member| {
            let own = member.moving.rigid.moments;
            let turning = member.moving.rigid.acceleration[1];
            Inertia { own, turning, resisting: own, ..Inertia::default() }
        }));
        // Only an anchor that is held on all three axes drags anything.
        let is_pinned = |it: &&Coupling| {
            let rows = &rows[it.rows.clone()];
            rows.get(2).is_some_and(|row| row.measure == super::layout::Measure::Gap(2))
        };
        for joint in list.iter().filter(is_pinned) {
            let rigids = joint.sides.map(|side| &self.members[side as usize].moving.rigid);
            for (side, (own, other)) in
                [(rigids[0], rigids[1]), (rigids[1], rigids[0])].into_iter().enumerate()
            {
                if own.is_dynamic() {
                    let turning =
                        joint.pose.arms[1 - side].length_squared() / other.moments.min_element();
                    let dragged = own.inverse_mass
                        / (own.inverse_mass + other.inverse_mass * (1.0 + turning));
                    let far = distances(own.in_principal_axes(joint.pose.arms[side]));
                    inertias[joint.sides[side] as usize].resisting += far * far * dragged;
                }
            }
        }
    }

    /// Sums, for each body, two `forces` of each of its joints times their arms.
    fn sum_stiffness(&mut self, forces: impl Fn(&Coupling) -> [f64; 2]) {
        let Couplings { list, inertias, .. } = &mut self.joints;
        self.system
            .joints
            .joined()
            .iter()
            .for_each(|&body| inertias[body as usize].stiffness = Default::default());
        for joint in list.iter() {
            let forces = forces(joint);
            for (side, &body) in
                joint.sides.iter().enumerate().filter(|it| (*it.1 as usize) < self.dynamic)
            {
                let rigid = &self.members[body as usize].moving.rigid;
                let far =
                    distances(rigid.in_principal_axes(joint.lever(side))) * rigid.inverse_mass;
                let sums = &mut inertias[body as usize].stiffness;
                *sums = [sums[0] + far * forces[0], sums[1] + far * forces[1]];
            }
        }
    }

    /// The square of the fastest rate at which the steady loads would set a body ringing.
    pub(super) fn ringing(&self) -> f64 {
        let of = |joint: &Coupling| {
            let sides = joint.sides.iter().enumerate().filter(|it| (*it.1 as usize) < self.dynamic);
            let each = sides.map(|(side, &body)| {
                let rigid = &self.members[body as usize].moving.rigid;
                let far = distances(rigid.in_principal_axes(joint.lever(side)));
                let turning = (far / self.joints.inertias[body as usize].resisting).max_element();
                let length = joint.pose.offset.length();
                let swaying = if !joint.is_oriented && length > 10.0 * joint.slop[0] {
                    1.0 / length
                } else {
                    0.0
                };
                rigid.inverse_mass * max(turning, swaying)
            });
            joint.load * each.fold(0.0, max)
        };
        self.joints.list.iter().map(of).fold(0.0, max)
    }

    /// Whether the last step left the bodies ready for one of this length.
    pub(in crate::world::island) fn is_stiffened_for(&self, span: f64) -> bool {
        (self.joints.stiffened_for - span).abs() < 1e-3 * span
    }

    /// Readies them for the next step before this one lands, so that both have the same factors.
    pub(in crate::world::island) fn stiffen_after_a_move(
        &mut self,
        step: f64,
        span: f64,
        has_more: bool,
    ) {
        for joint in &mut self.joints.list {
            // An impact is no guide to the next step.
            if step > INSTANT {
                joint.load =
                    joint.load * (1.0 - step / span) + 2.0 * joint.moved[0].length() / span;
            }
            joint.braced[0] = joint.braced[1];
        }
        if has_more {
            self.stiffen(span);
        }
    }

    /// Readies the bodies for steps of this length.
    pub(in crate::world::island) fn stiffen(&mut self, span: f64) {
        if self.joints.is_empty() {
            return;
        }
        self.joints.stiffened_for = span;
        for joint in &mut self.joints.list {
            joint.braced[1] = joint.load * span * span;
        }
        self.sum_stiffness(|joint| joint.braced);
        for &body in self.system.joints.joined().iter().filter(|&&it| (it as usize) < self.dynamic)
        {
            let Inertia { own, resisting, stiffness, .. } = self.joints.inertias[body as usize];
            let [before, now] = stiffness
                .map(|it| (it - resisting * BORNE).map(|part| (max(part, 0.0) as f32).into()));
            let rigid = &mut self.members[body as usize].moving.rigid;
            if now != DVec3::ZERO || rigid.moments != own {
                let lasting = DVec3::select(before.cmplt(now), before, now);
                rigid.set_moments(own + now, (own + lasting * KEPT) / (own + now));
                self.joints.is_weighed = false;
            }
        }
    }

    /// After the first solve for a move: whether its forces are far past those that the bodies were
    /// stiffened for. If so they become the steady loads.
    pub(in crate::world::island) fn find_overloads(&mut self, step: f64, span: f64) -> bool {
        let mut has_grown = false;
        for place in 0..self.joints.list.len() {
            let impulse = self.impulse_of(&self.joints.list[place]);
            let joint = &mut self.joints.list[place];
            joint.moved = impulse;
            has_grown |= 2.0 * step * impulse[0].length() > OVERLOADED * joint.braced[1];
        }
        let found = |joint: &Coupling| 2.0 * step * joint.moved[0].length();
        self.joints.is_overloaded = has_grown && {
            self.sum_stiffness(|joint| [found(joint), 0.0]);
            let is_too_light = |&body: &u32| {
                let Inertia { own, resisting, stiffness, .. } = self.joints.inertias[body as usize];
                let moments = self.members[body as usize].moving.rigid.moments;
                stiffness[0].cmpgt((moments - own + resisting) * OVERLOADED).any()
            };
            let sways = |joint: &Coupling| {
                let inverse =
                    joint.sides.map(|it| self.members[it as usize].moving.rigid.inverse_mass);
                let (length, grown) =
                    (joint.pose.offset.length(), found(joint) - OVERLOADED * joint.braced[1]);
                !joint.is_oriented
                    && length > 10.0 * joint.slop[0]
                    && grown * (inverse[0] + inverse[1]) > length
            };
            self.system.joints.joined().iter().any(is_too_light)
                || self.joints.list.iter().any(sways)
        };
        if self.joints.is_overloaded {
            self.joints
                .list
                .iter_mut()
                .for_each(|it| it.load = max(it.load, found(it) / (span * span)));
        }
        self.joints.is_overloaded
    }

    pub(in crate::world::island) fn is_overloaded(&mut self) -> bool {
        std::mem::take(&mut self.joints.is_overloaded)
    }

    /// For when steps can be no shorter: slows the bodies whose arms would turn further in one than
    /// Newton's method can follow. Says whether there were any.
    pub(in crate::world::island) fn hold_arms_to_a_turn(&mut self, step: f64) -> bool {
        let Couplings { list, inertias, .. } = &mut self.joints;
        // Each body's fastest arm is found first, so that the order of its joints does not matter.
        for (joint, side) in list.iter().flat_map(|it| [(it, 0), (it, 1)]) {
            let (arm, body) = (joint.lever(side), joint.sides[side] as usize);
            if body < self.dynamic && !joint.is_broken && arm.length() > joint.slop[0] {
                let swinging = across(self.members[body].moving.rigid.spin, arm.normalize());
                inertias[body].turn = max(inertias[body].turn, swinging.length() * step);
            }
        }
        let mut was_over = false;
        for &body in self.system.joints.joined() {
            let turn = std::mem::take(&mut self.joints.inertias[body as usize].turn);
            if turn > MOST_TURN {
                let rigid = &mut self.members[body as usize].moving.rigid;
                rigid.spin *= 0.5 * MOST_TURN / turn;
                self.joints.weigh_down(rigid);
                was_over = true;
            }
        }
        was_over
    }

    /// For a correction, whose inertias are round. A body that is light beside its arm would be turned
    /// further than a step of Newton's method holds for. Once one has been, all have the longest arm.
    pub(in crate::world::island) fn round_inertias_to_the_anchors(&mut self) {
        self.joints.is_weighed = false;
        let reaches = self.joints.list.iter().filter(|_| self.has_overshot).map(|it| it.reach);
        let longest = reaches.fold(0.0, max);
        for (joint, side) in self.joints.list.iter().flat_map(|it| [(it, 0), (it, 1)]) {
            let rigid = &mut self.members[joint.sides[side] as usize].moving.rigid;
            if rigid.is_dynamic() {
                let squared = max(joint.lever(side).length_squared(), longest * longest);
                rigid.round_moments(max(rigid.moments.x, squared));
            }
        }
    }

    /// A steady torque turns a body less for the inertia that has been added to it.
    pub(in crate::world::island) fn temper_torques(&mut self) {
        for &body in self.system.joints.joined() {
            let Inertia { own, turning, .. } = self.joints.inertias[body as usize];
            let rigid = &mut self.members[body as usize].moving.rigid;
            if turning != DVec3::ZERO {
                rigid.acceleration[1] = rigid.scaled_by_axis(turning, own / rigid.moments);
            }
        }
    }

    /// Gives the bodies their true inertias again.
    pub(in crate::world::island) fn unstiffen(&mut self) {
        for &body in self.system.joints.joined() {
            let (own, rigid) = (
                self.joints.inertias[body as usize].own,
                &mut self.members[body as usize].moving.rigid,
            );
            if rigid.moments != own {
                rigid.set_moments(own, DVec3::ONE);
            }
        }
    }
}
