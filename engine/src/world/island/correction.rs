//! Position correction: moving and turning bodies out of overlaps, with no change to their speed.
//!
//! It is the same solve as a step's, for moves in place of velocities. What a tick has made is
//! undone at once. What it began with is left to `parting`.

use std::mem::take;

use glam::DVec3;

use super::goal::{Goal, Overlaps};
use super::{Island, Link, Member, Role, Surroundings};
use crate::math::{max, min};
use crate::threads::Run;
use crate::tolerance::{AT_REST, PARTING_SPEED, STEP_TURN, STILL_TIME};
use crate::world::islands::HEAP;
use crate::world::motion::Moving;

/// The most passes in mid-tick, and at its end.
const PASSES: [u32; 2] = [1, 4];
/// The most after those, for the joints.
const JOINT_PASSES: u32 = 8;
/// In a tick, passes may leave a jointed body so many times the longest move of one from where it was.
const MOST_MOVES: f64 = 2.0;
/// The slops by which leaving a press may sink a body into the ground.
const SQUASHED: f64 = 3.0;

impl Member {
    #[inline]
    fn is_kinematic(&self) -> bool {
        matches!(self.role, Role::Body(_)) && !self.moving.rigid.is_dynamic()
    }

    /// The share of the move that was solved for after which it has been dragged by the `most`.
    fn share_within(&self, most: f64) -> f64 {
        let (dragged, way) = (self.dragged.as_dvec3(), self.moving.rigid.velocity);
        let (along, squared) = (dragged.dot(way), way.length_squared());
        let room = max(most * most - dragged.length_squared(), 0.0);
        if squared > 0.0 {
            ((along * along + squared * room).sqrt() - along) / squared
        } else {
            1.0
        }
    }
}

impl Island {
    pub(super) fn correct_positions(
        &mut self,
        around: &Surroundings,
        ends_the_tick: bool,
        is_sunk: bool,
    ) {
        self.is_sprung = !self.budget.is_coarse() && self.has_a_strong_spring();
        let gives = |island: &Self, link: &Link| link.is_crushing && !island.is_firm(link);
        let has_guests = self.members.len() > self.dynamic + 1;
        if !(has_guests && self.any_link(|link| gives(self, link))) {
            self.part_overlaps(around, ends_the_tick, is_sunk, |_| false);
            return;
        }
        self.hold_poses();
        // Parting holds poses of its own.
        let held = (take(&mut self.before), take(&mut self.joints.before));
        // Deeper, and a thin body could come out of the wrong side.
        let is_squashed = |island: &Self| {
            island.links.iter().zip(&held.0.1).any(|(link, (_, depth))| {
                let sunk = island.deepest(link) - depth;
                (island.is_firm(link) && sunk > SQUASHED * link.slop)
                    || (island.is_between_dynamic_bodies(link) && sunk > island.thinnest(link))
            })
        };
        let is_done = self.part_overlaps(around, ends_the_tick, is_sunk, is_squashed);
        (self.before, self.joints.before) = held;
        if is_done
            && !self.is_stretched()
            && !self.links.iter().any(|link| !gives(self, link) && self.is_deep(link, false))
        {
            return;
        }
        // To leave both a press and the ground, a body was shot along the wedge between them.
        self.restore_poses();
        self.look_to_the_next_tick(around);
        for place in 0..self.links.len() {
            if gives(self, &self.links[place]) {
                self.links[place].old_depth = self.deepest(&self.links[place]);
            }
        }
        self.part_overlaps(around, ends_the_tick, false, |_| false);
    }

    /// Returns false if a pass left it so that it `gives_up`.
    fn part_overlaps(
        &mut self,
        around: &Surroundings,
        ends_the_tick: bool,
        is_sunk: bool,
        gives_up: impl Fn(&Self) -> bool,
    ) -> bool {
        if ends_the_tick && is_sunk {
            self.part_slowly(around);
        }
        if ends_the_tick {
            self.close_joints(around);
        }
        // In a heap there is always some slow pair, and nothing to gain by it until that has settled.
        let may_rest = |island: &Self, link: &Link| {
            ends_the_tick
                && (!island.budget.is_coarse()
                    || island.first_speed < AT_REST.1
                    || (island.dynamic <= HEAP && island.has_settled(around, link)))
        };
        let rigour = if ends_the_tick { self.budget.rigour() as u32 } else { 1 };
        let (mut pass, most_passes) = (0, PASSES[usize::from(ends_the_tick)] * rigour);
        while self.is_stretched()
            || self.any_link(|link| self.is_deep(link, pass == 0 && may_rest(self, link)))
        {
            if pass == most_passes {
                // Where not all can be freed, a kinematic body gives first, then a joint, and the ground last.
                let is_torn = self.tear_for_a_contact();
                let is_squashed =
                    |link: &Link| self.is_between_dynamic_bodies(link) && self.is_deep(link, false);
                if is_torn
                    || (ends_the_tick && self.is_pressed() && self.links.iter().any(is_squashed))
                {
                    (0..2).for_each(|_| self.correct_once(around, Overlaps::Uncrushed));
                }
                for _ in 0..if ends_the_tick && !self.budget.is_a_net { JOINT_PASSES } else { 0 } {
                    let is_sunk = |link: &Link| self.is_firm(link) && self.is_deep(link, false);
                    if self.is_stretched()
                        || (!self.joints.is_empty() && self.links.iter().any(is_sunk))
                    {
                        self.correct_once(around, Overlaps::Uncrushed);
                    }
                }
                for _ in 0..PASSES[usize::from(ends_the_tick)] {
                    if self.links.iter().any(|link| self.is_firm(link) && self.is_deep(link, false))
                    {
                        self.correct_once(around, Overlaps::InWhatIsFirm);
                    }
                }
                for _ in 0..if self.is_pressed() { PASSES[usize::from(ends_the_tick)] } else { 0 } {
                    let on_the_ground = &self.links[self.first_on_the_ground..];
                    if on_the_ground.iter().any(|link| self.is_deep(link, false)) {
                        self.correct_once(around, Overlaps::InTheGround);
                    }
                }
                break;
            }
            self.find_wholes();
            self.correct_once(around, Overlaps::New);
            self.restore_angular_momentum();
            if gives_up(self) {
                return false;
            }
            pass += 1;
        }
        true
    }

    pub(super) fn is_between_dynamic_bodies(&self, link: &Link) -> bool {
        link.sides.iter().all(|&side| (side as usize) < self.dynamic)
    }

    /// Whether it is with the ground, or with a kinematic body that stands still and so crushes nothing.
    #[inline]
    pub(super) fn is_unyielding(&self, link: &Link) -> bool {
        let guest = &self.members[link.sides[0].max(link.sides[1]) as usize];
        guest.role == Role::Ground
            || (guest.is_kinematic() && guest.pace == 0.0 && link.old_depth == 0.0)
    }

    /// Whether it is that, or with a kinematic body that a faster one presses towards and that is not
    /// itself crushing. A joint is firmer than the last.
    pub(super) fn is_firm(&self, link: &Link) -> bool {
        let guest = &self.members[link.sides[0].max(link.sides[1]) as usize];
        self.is_unyielding(link)
            || (guest.is_kinematic()
                && self.joints.is_empty()
                && !link.is_crushing
                && self.lag_of(guest) > 0.0)
    }

    fn has_settled(&self, around: &Surroundings, link: &Link) -> bool {
        let bodies = link.sides.iter().filter(|&&side| (side as usize) < self.dynamic);
        bodies
            .filter_map(|&side| around.body(self.members[side as usize].role))
            .all(|body| body.still_time > 0.5 * STILL_TIME)
    }

    fn is_pressed(&self) -> bool {
        self.members[self.dynamic..]
            .iter()
            .any(|it| matches!(it.role, Role::Body(_)) && it.was_loaded)
    }

    fn is_deep(&self, link: &Link, may_rest: bool) -> bool {
        let depth = self.deepest(link) - link.old_depth;
        depth > AT_REST.0 * link.slop && {
            let [first, second] = link.sides.map(|side| &self.members[side as usize]);
            let is_slow =
                || first.moving.rigid.velocity.distance(second.moving.rigid.velocity) < AT_REST.1;
            (depth > link.slop || self.is_sprung || (may_rest && is_slow()))
                && !matches!(second.role, Role::Pusher(_))
        }
    }

    /// A correction may weigh bodies as it likes. With all its mass at its reach, a body that is pushed
    /// out at one point does not tip in at another, which its manifold may not have.
    fn round_inertias(&mut self) {
        for Member { moving: Moving { rigid, reach, .. }, moments, .. } in self.bodies() {
            *moments = rigid.moments;
            rigid.round_moments(max(moments.max_element(), *reach * *reach));
        }
        self.round_inertias_to_the_anchors();
    }

    pub(super) fn correct_once(&mut self, around: &Surroundings, overlaps: Overlaps) {
        self.hold_velocities();
        // A wedge can turn a small overlap into a long move. None is longer than could have made it.
        let fastest = self.fastest();
        let longest =
            (0.15 * PARTING_SPEED + max(fastest, self.first_speed)) * around.settings.dt();
        self.round_inertias();
        // Where joints and contacts disagree, pass after pass would carry them far.
        let is_counted =
            !self.joints.is_empty() && matches!(overlaps, Overlaps::New | Overlaps::Uncrushed);
        let stretch = (is_counted && !self.has_overshot).then(|| self.stretch());
        for retry in 0..2 {
            for Member { moving, .. } in &mut self.members {
                (moving.rigid.velocity, moving.rigid.spin) = (DVec3::ZERO, DVec3::ZERO);
            }
            self.solve(around, Goal::Correct(overlaps));
            let share_of = |Member { moving, allowance, .. }: &Member, is_parting: bool| {
                let most = match overlaps {
                    Overlaps::Old(_) => max(*allowance, f64::MIN_POSITIVE),
                    // Pass after pass would otherwise shoot it out.
                    _ if is_parting => min(max(allowance + longest, f64::MIN_POSITIVE), longest),
                    _ => longest,
                };
                min(
                    min(
                        most / moving.rigid.velocity.length(),
                        STEP_TURN / moving.rigid.spin.length(),
                    ),
                    1.0,
                )
            };
            // The same share of every move takes no body into another, and opens no joint.
            let mut least = self.bodies().iter().map(|it| share_of(it, false)).fold(1.0, min);
            let is_jointed = self.system.joints.are_on;
            if is_jointed && is_counted {
                let left = |it: &Member| it.share_within(MOST_MOVES * longest);
                least = self.bodies().iter().map(left).fold(least, min);
            }
            for (place, member) in self.members[..self.dynamic].iter_mut().enumerate() {
                let own = share_of(member, self.is_parting.get(place) == Some(&true));
                let share = if is_jointed {
                    least
                } else if let Overlaps::Old(_) = overlaps {
                    max(least, 0.1 * own)
                } else {
                    own
                };
                member.moving.rigid.velocity *= share;
                member.moving.rigid.spin *= share;
            }
            if retry == 1 || !self.is_surprised(around, 1.0) {
                break;
            }
        }
        let is_a_drag = matches!(overlaps, Overlaps::Old(_)) && !self.joints.is_empty();
        let is_a_jam = self.budget.has_run_out && matches!(overlaps, Overlaps::New);
        if is_a_drag || (is_a_jam && !self.budget.is_coarse()) {
            self.shorten_a_plunge(around);
        }
        self.each_run_of_members(|island, Run { first, items, share, .. }| {
            for (place, member) in (first..island.dynamic).zip(items) {
                member.moving.rigid.moments = member.moments;
                let (travel, share) = member.clip(around, 1.0, &mut share.builder);
                let Member { moving, held, swung, allowance, dragged, .. } = member;
                if is_counted {
                    *dragged += travel.as_vec3();
                }
                if island.is_parting.get(place) == Some(&true) {
                    *allowance -= travel.length();
                }
                *swung += moving.swing(1.0);
                let angle = std::mem::replace(&mut moving.rigid.spin, held[1]);
                moving.rigid.displace(travel, angle * share);
                held[1] = moving.rigid.spin;
            }
        });
        self.restore_velocities();
        self.track_joints(0.0);
        self.has_overshot |= stretch.is_some_and(|before| self.stretch() > max(before, 1.0));
        self.track();
        self.look_to_the_next_tick(around);
    }
}
