//! What is kept of a solve's answer: the impulses, and the steady loads that the next starts from.

use glam::Vec2;

use super::goal::Goal;
use super::shares::Share;
use super::sides::Sides;
use super::targets::Load;
use super::whole::note_push;
use super::{Island, Link, Role};
use crate::collision::Point;
use crate::math::{flush, max, min};
use crate::solver::Friction;
use crate::threads::Run;
use crate::tolerance::BOUNCE_SPEED;

/// In weights of its whole island: the most that a steady load may be. Bodies that are wedged
/// against each other could otherwise press ever harder.
const HEAVIEST_LOAD: f64 = 1e4;

impl Island {
    pub(super) fn keep(&mut self, goal: Goal) {
        self.each_run(|island, run| island.keep_run(run, goal));
        for Share { asking, .. } in &mut self.shares[..self.runs] {
            asking.pushed.drain(..).for_each(|it| note_push(&mut self.members, self.dynamic, it));
            for (sides, is_at_its_limit) in asking.crushed.drain(..) {
                self.has_crushed |= is_at_its_limit;
                if !self.crushing.contains(&sides) {
                    self.crushing.push(sides);
                }
            }
        }
    }

    fn keep_run(&self, Run { first, items, share, .. }: Run<Link, Share>, goal: Goal) {
        let Share { manifolds, asking, .. } = share;
        let (time, share) = match goal {
            Goal::Move { step, span } => (0.5 * step as f32, (step / span) as f32),
            Goal::Land { step, span } => (step as f32, (step / span) as f32),
            _ => (1.0, 0.0),
        };
        let heaviest = (HEAVIEST_LOAD * self.weight) as f32;
        let mut later = &asking.places[..];
        for (source, constraint) in
            asking.sources.iter().zip(&self.system.constraints[asking.first..])
        {
            let (link, patch) =
                (&mut items[source.link - first], &mut manifolds.patches[source.patch]);
            let (rows, places) = (&self.system.rows[constraint.rows.clone()], later);
            later = &later[rows.len()..];
            let (mut load, mut old_force) = (Load::default(), 0.0);
            for (row, &place) in rows.iter().zip(places) {
                load.add(row.impulse, row.lever);
                old_force += manifolds.points[place].force;
            }
            let (total, centre) = (load.0.x, load.centre());
            patch.impulse = constraint.impulse.moved(centre);
            link.contact.is_loaded |= total > 0.0 || patch.impact_speed > 0.0;
            let is_at_its_limit = total > 0.99 * constraint.limit;
            link.is_crushing =
                is_at_its_limit || (link.is_crushing && !matches!(goal, Goal::Move { .. }));
            // Through a lever, sweeps can end long before a load has grown to its limit.
            let is_bound_for_it =
                self.system.is_jammed && total > 0.0 && constraint.limit < f32::MAX;
            if (is_at_its_limit || is_bound_for_it)
                && !matches!(self.members[link.sides[1] as usize].role, Role::Pusher(_))
            {
                asking.crushed.push((link.sides, is_at_its_limit));
            }
            if total > 0.0 {
                asking.pushed.push(link.sides);
            }
            if source.is_anchored {
                let grip = total * constraint.friction;
                patch.slip = match goal {
                    _ if patch.impulse.sliding.length_squared() >= 0.98 * grip * grip => Vec2::ZERO,
                    Goal::Move { .. } => {
                        let sides =
                            Sides::of(link.sides.map(|side| &self.members[side as usize]), patch);
                        // It is never quite zero, which would mean that it is not being followed.
                        patch.slip + sides.slipping_at(centre) * time + f32::MIN_POSITIVE
                    }
                    _ => patch.slip.clamp_length_max(link.slop as f32).map(flush),
                };
            }
            // An impact is no guide to the next step, so a load may only grow by degrees.
            let most = min(2.0 * (old_force + link.weight), heaviest);
            let has_bounced =
                matches!(goal, Goal::Bounce { .. }) && patch.impact_speed > BOUNCE_SPEED;
            let taken = share / max(total / most, time);
            let stays = if has_bounced && self.takes_turns { 0.0 } else { 1.0 - share };
            for (row, &place) in rows.iter().zip(places) {
                let Point { force, impulse, .. } = &mut manifolds.points[place];
                (*force, *impulse) = (flush(*force * stays + row.impulse * taken), row.impulse);
            }
            let Friction { sliding, twisting, rolling } =
                patch.force * stays + patch.impulse * taken;
            patch.force = Friction {
                sliding: sliding.map(flush),
                twisting: flush(twisting),
                rolling: rolling.map(flush),
            };
        }
    }
}
