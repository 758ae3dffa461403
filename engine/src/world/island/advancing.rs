//! Moving an island's bodies through a step: no further than their contacts foresaw, no faster than
//! the limits, and never through the ground.

use glam::DVec3;

use super::flight::is_within_the_limits;
use super::goal::Goal;
use super::{Island, Link, Member, Surroundings};
use crate::collision::{Builder, MotionBound};
use crate::geometry::Solid;
use crate::limits::MAX_SPEED;
use crate::math::{capped, max};
use crate::world::islands::HEAP;

/// The most times that a solve is repeated for what it has brought about.
const RETRIES: u32 = 4;
/// How many of those for the limits of speed follow the curves of joints.
const CURVED_RETRIES: u32 = 1;
/// A step is taken again if its answer allows less than this share of its length.
const SPUN_UP: f64 = 0.3;
/// One that sinks a body by so many slops is taken again, with this share of its length.
const RETAKE: (f64, f64) = (2.0, 0.25);
/// The error of a step that may have gone through something and cannot be taken again.
const BLIND: f64 = 2.0;

impl Island {
    /// Moves the bodies through a step, and finds their contacts there. Returns the length of the
    /// step, and what that would be if no impact had cut it short.
    ///
    /// A step's length comes from an estimate of its error. Here the error is measured.
    pub(super) fn make_the_move(&mut self, around: &Surroundings, left: f64) -> (f64, f64) {
        #[cfg(test)]
        crate::testing::spend("moves");
        let mut span = self.span(left);
        loop {
            let may_retake = !self.budget.is_coarse() && self.budget.can_cut();
            if may_retake {
                self.hold_poses();
            }
            let (step, uncut) = self.solve_for_the_move(around, span);
            let is_blind = self.is_last_try && self.would_plunge(around, step);
            self.advance(around, step);
            self.track_joints(step);
            self.track();
            if step < left {
                self.look_ahead(around, left - step)
            } else {
                self.look_to_the_next_tick(around)
            }
            span = RETAKE.1 * step;
            if !(may_retake
                && span >= self.budget.shortest_step()
                && (is_blind || self.has_sunk() || self.has_stretched(1.0)))
            {
                self.worst = max(self.worst, BLIND * f64::from(is_blind));
                return (step, uncut);
            }
            self.budget.cut();
            self.restore_poses();
            self.look_ahead(around, span);
        }
    }

    /// Whether the answer would take a body half way through something. Where each solve loses the
    /// contact that the one before found, the last can go right through it, and leave no overlap to show.
    fn would_plunge(&mut self, around: &Surroundings, step: f64) -> bool {
        let plunges = |island: &Self, link: &Link| {
            !link.is_crushing
                && !island.is_a_push(link)
                && island.would_sink(link, step as f32, island.thinnest(link))
        };
        self.dynamic <= HEAP
            && self.is_surprised(around, step)
            && self.links.iter().any(|link| plunges(self, link))
    }

    pub(super) fn hold_poses(&mut self) {
        let (mut members, mut links) = std::mem::take(&mut self.before);
        members.clone_from(&self.members);
        links.clear();
        links.extend(self.links.iter().map(|link| (link.clone(), self.deepest(link))));
        self.before = (members, links);
        self.hold_joints();
    }

    pub(super) fn restore_poses(&mut self) {
        std::mem::swap(&mut self.members, &mut self.before.0);
        self.links.clear();
        self.links.extend(self.before.1.drain(..).map(|(link, _)| link));
        self.track();
        self.restore_joints();
    }

    /// A player, and a kinematic body that crushes, take an overlap however short the step is.
    fn has_sunk(&self) -> bool {
        self.links.iter().zip(&self.before.1).any(|(link, (_, depth))| {
            self.deepest(link) > depth + RETAKE.0 * link.slop
                && !link.is_crushing
                && !self.is_a_push(link)
        })
    }

    /// The one rule for surprises: if the answer takes a body past what its contacts allowed for,
    /// they are found again before it moves, and the solve is made again. If it spins a body up, the
    /// step is shortened too.
    fn solve_for_the_move(&mut self, around: &Surroundings, mut span: f64) -> (f64, f64) {
        let mut step = self.time_of_impact(span);
        self.hold_velocities();
        for retry in 0..=RETRIES {
            if retry > 0 || !self.is_stiffened_for(span) {
                self.stiffen(span);
            }
            self.accelerate(0.5 * step);
            self.is_last_try = retry == RETRIES;
            self.solve(around, Goal::Move { step, span });
            if retry == RETRIES {
                break;
            }
            let is_surprised = self.is_overloaded() || self.is_surprised(around, step);
            let allowed =
                if !self.has_found && self.joints.is_empty() { step } else { self.span(step) };
            if allowed < SPUN_UP * step {
                (step, span) = (allowed, allowed);
            } else if !is_surprised {
                break;
            }
            self.restore_velocities();
        }
        self.hold_to_the_limits(around, Goal::HoldMove { step });
        self.hold_to_the_ground(around, step);
        (step, span)
    }

    /// A solve that ran out of sweeps may leave a body sinking into the ground, which has the last word.
    fn hold_to_the_ground(&mut self, around: &Surroundings, step: f64) {
        let sinks = |link: &Link| self.would_sink(link, step as f32, 2.0 * link.slop);
        if self.budget.has_run_out && self.links[self.first_on_the_ground..].iter().any(sinks) {
            self.solve(around, Goal::Ground { step });
        }
    }

    pub(super) fn hold_velocities(&mut self) {
        for Member { held, moving, .. } in &mut self.members {
            *held = [moving.rigid.velocity, moving.rigid.spin];
        }
    }

    pub(super) fn restore_velocities(&mut self) {
        for Member { held, moving, .. } in &mut self.members {
            [moving.rigid.velocity, moving.rigid.spin] = *held;
        }
    }

    /// An impact on a small body's corner can ask for more spin than it may have. What is taken off
    /// leaves the corner coming on, so the contacts are solved again, until the body has stopped.
    pub(super) fn hold_to_the_limits(&mut self, around: &Surroundings, goal: Goal) {
        for retry in 0..=2 * RETRIES {
            let mut was_over = match goal {
                Goal::HoldMove { step } => self.hold_arms_to_a_turn(step),
                _ => false,
            };
            for (place, Member { moving, .. }) in (0..).zip(&mut self.members[..self.dynamic]) {
                if is_within_the_limits(moving) {
                    continue;
                }
                let (velocity, spin) =
                    (moving.rigid.velocity.as_vec3(), moving.rigid.spin.as_vec3());
                let held = [capped(velocity, MAX_SPEED), moving.capped_spin()];
                // A wheel may roll much faster than it may tumble.
                if held != [velocity, spin] {
                    let rigid = &mut moving.rigid;
                    was_over |= held[0].distance(velocity) + held[1].distance(spin) > 1.0;
                    [rigid.velocity, rigid.spin] = held.map(|it| it.as_dvec3());
                    // A joint would only spin it up again.
                    if self.system.joints.joined().binary_search(&place).is_ok() {
                        self.joints.weigh_down(rigid);
                    }
                }
            }
            if !was_over || retry == 2 * RETRIES {
                break;
            }
            // Aiming at a curve that cannot be followed makes speed, and a straight move never does.
            self.is_straight = retry >= CURVED_RETRIES;
            self.solve(around, goal);
            self.is_straight = false;
        }
    }

    fn advance(&mut self, around: &Surroundings, step: f64) {
        self.each_run_of_members(|_, run| {
            for member in run.items {
                let (travel, time) = member.clip(around, step, &mut run.share.builder);
                member.swung += member.moving.swing(step);
                member.moving.rigid.advance(travel, time);
            }
        });
    }
}

impl Member {
    /// As much of its motion in `time` as leaves the centre of each collider on its own side of
    /// the ground: its travel, and the time for which it turns. One that is stopped loses its speed
    /// into the surface.
    #[inline]
    pub(super) fn clip(
        &mut self,
        around: &Surroundings,
        time: f64,
        builder: &mut Builder,
    ) -> (DVec3, f64) {
        let Member { role, moving, room, .. } = self;
        let (rigid, travel) = (&moving.rigid, moving.rigid.velocity * time);
        let Some(body) = around.body(*role).filter(|_| rigid.is_dynamic()) else {
            return (travel, time);
        };
        // Turning does not move the centre of a lone collider.
        let is_compound = body.colliders.compound().is_some();
        let swing = if is_compound { 2.0 * moving.swing(time) } else { 0.0 };
        if travel.length() + swing <= room.abs() {
            return (travel, time);
        }
        let mut turned = *rigid;
        if is_compound {
            turned.advance(DVec3::ZERO, time);
        }
        let mut first: Option<(f64, DVec3, DVec3)> = None;
        let bound = MotionBound { travel, slack: swing };
        around.ground.each_near(body, &rigid.frame, bound, |part| {
            let (mut arm, mut motion) = (DVec3::ZERO, travel);
            if is_compound {
                arm = part.shape.centre() - moving.centre();
                motion += turned.frame.axes * rigid.frame.local_vector(arm) - arm;
            }
            let stop =
                (motion != DVec3::ZERO).then(|| around.ground.stop((body, &part), motion, builder));
            if let Some((fraction, normal)) =
                stop.flatten().filter(|it| first.is_none_or(|held| it.0 < held.0))
            {
                first = Some((fraction, normal, arm));
            }
        });
        let Some((fraction, normal, arm)) = first else { return (travel, time) };
        moving.rigid.stop_at(arm, normal);
        (travel * fraction, if is_compound { time * fraction } else { time })
    }
}
