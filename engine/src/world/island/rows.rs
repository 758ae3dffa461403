//! Choosing the patches that take part in a solve, and making a constraint of each.

use glam::Vec2;

use super::goal::{Goal, Overlaps};
use super::joints::Redundancy;
use super::shares::Share;
use super::sides::Sides;
use super::targets::{Asked, IMPACT, Rows, note_impact};
use super::{Island, Link, Member, Surroundings};
use crate::collision::{Manifolds, Patch, Point};
use crate::math::{max, min};
use crate::solver::{Constraint, Friction, Row};
use crate::tolerance::{BOUNCE_SPEED, LANDED};

/// Two bodies only touch if one bears less than this share of the lighter one's weight.
const TOUCHING: f32 = 0.1;

/// Where a constraint came from.
#[derive(Clone, Copy)]
pub struct Source {
    pub link: usize,
    pub patch: usize,
    /// Whether its slip is being followed.
    pub is_anchored: bool,
}

/// What one run of links asks of a solve, and what came of that.
#[derive(Default)]
pub struct Asking {
    /// The system takes these.
    pub constraints: Vec<Constraint>,
    pub rows: Vec<Row>,
    /// One for each constraint, and the place of each row's point.
    pub sources: Vec<Source>,
    pub places: Vec<usize>,
    /// The place of its first constraint in the system.
    pub first: usize,
    /// The greatest steady load, in weights of the body that bears it.
    pub burden: f32,
    /// The sides of each constraint that was given an impulse, and of those that crushed, with whether
    /// they came to their limit.
    pub pushed: Vec<[u32; 2]>,
    pub crushed: Vec<([u32; 2], bool)>,
}

impl Asking {
    pub fn clear(&mut self) {
        self.constraints.clear();
        self.rows.clear();
        self.sources.clear();
        self.places.clear();
        self.burden = 0.0;
    }
}

/// The gap that counts as closed. What would land while an impact lasts shares it: otherwise a hair
/// between a barrel's ends would put the whole impact on one of them.
#[inline]
fn landed_within(link: &Link, members: [&Member; 2], manifolds: &Manifolds) -> f32 {
    let (touch, slop) = (LANDED as f32, link.slop as f32);
    let all = &manifolds.points[manifolds.points_of(&link.contact.patches)];
    if all.iter().all(|point| point.separation <= touch || point.separation > 2.0 * slop) {
        return touch;
    }
    // A point that the first pass adds may land far harder than those that it began with.
    let closed = widened(link, members, manifolds, touch);
    let is_added = |it: &Point| it.separation > touch && it.separation <= closed;
    if all.iter().any(is_added) { widened(link, members, manifolds, closed) } else { closed }
}

/// The widest gap that closes during the impacts of the points that are within `closed`.
#[inline]
fn widened(link: &Link, members: [&Member; 2], manifolds: &Manifolds, closed: f32) -> f32 {
    let (mut widest, slop) = (closed, link.slop as f32);
    for (patch, points) in manifolds.each(&link.contact.patches) {
        let closing = Sides::of(members, patch).closing();
        for &Point { lever, separation: gap, impulse, .. } in points {
            // A point that bore the move is closed, though a curve has opened its gap a little.
            if gap <= closed || (impulse > 0.0 && gap <= slop) {
                widest = max(
                    widest,
                    gap + ((closing(lever) - IMPACT.0) * IMPACT.1)
                        .clamp(min(0.25 * LANDED as f32, IMPACT.2 * slop), IMPACT.2 * slop),
                );
            }
        }
    }
    widest
}

impl Island {
    /// Before a landing: notes how fast each bouncy patch comes in, and returns whether any will bounce.
    pub(super) fn note_impacts(&mut self) -> bool {
        if !self.is_bouncy {
            return false;
        }
        let mut is_struck = false;
        for link in self.links.iter().filter(|link| link.contact.is_bouncy) {
            if self.is_a_push(link)
                || !(link.contact.is_loaded || link.contact.gap() <= LANDED as f32)
            {
                continue;
            }
            let members = link.sides.map(|side| &self.members[side as usize]);
            let manifolds = &mut self.shares[link.share as usize].manifolds;
            let landed = landed_within(link, members, manifolds);
            for patch in &mut manifolds.patches[link.contact.patches.clone()] {
                let points = &manifolds.points[patch.points.clone()];
                if patch.material.restitution() > 0.0 && !is_to_come(link, patch, points) {
                    note_impact(patch, &Sides::of(members, patch), points, |gap, _| gap <= landed);
                }
                is_struck |= patch.impact_speed > BOUNCE_SPEED;
            }
        }
        is_struck
    }

    /// The gap past which a patch that bears nothing is left out. Only a heap has enough to matter.
    #[inline]
    fn out_of_reach(&self, link: &Link, [first, second]: [&Member; 2], goal: Goal) -> f32 {
        match goal {
            _ if !self.budget.is_coarse() || link.is_urgent => f32::MAX,
            Goal::Move { step, .. } | Goal::HoldMove { step } => {
                (0.25 * link.slop + (first.speed + second.speed) * step) as f32
            }
            Goal::Correct(_) => 2.0 * link.slop as f32,
            _ => f32::MAX,
        }
    }

    /// Whether a correction of these `overlaps` has nothing to do with the link at `place`.
    fn is_passed_over(&self, (place, link): (usize, &Link), overlaps: Overlaps) -> bool {
        match overlaps {
            Overlaps::InWhatIsFirm => !self.is_firm(link),
            Overlaps::InTheGround => place < self.first_on_the_ground,
            Overlaps::Uncrushed => !self.is_firm(link) && !self.is_between_dynamic_bodies(link),
            _ => self.is_a_push(link),
        }
    }

    /// Adds the patches of the link at a `place` to what its run is asking.
    #[inline(always)]
    pub(super) fn ask(
        &self,
        around: &Surroundings,
        (place, link): (usize, &mut Link),
        goal: Goal,
        Share { manifolds, asking, .. }: &mut Share,
    ) {
        if matches!(goal, Goal::Correct(which) if self.is_passed_over((place, link), which)) {
            return;
        }
        let is_landing = goal.is_a_landing();
        let members = link.sides.map(|side| &self.members[side as usize]);
        let (gap, out_of_reach) = (link.contact.gap(), self.out_of_reach(link, members, goal));
        if !link.contact.is_loaded && gap > if is_landing { LANDED as f32 } else { out_of_reach } {
            link.left_out = if is_landing { f32::MAX } else { gap };
            return;
        }
        let (limit, is_a_push) = (self.limit(around, link, goal), self.is_a_push(link));
        let landed =
            if is_landing { landed_within(link, members, manifolds) } else { LANDED as f32 };
        let (mut left_out, first) = (f32::MAX, asking.sources.len());
        for index in link.contact.patches.clone() {
            let patch = &mut manifolds.patches[index];
            let points = &mut manifolds.points[patch.points.clone()];
            let (least, force) = begin(patch, points, goal);
            if least > out_of_reach && force == 0.0 {
                left_out = min(left_out, least);
                continue;
            }
            let restitution = if is_a_push { 0.0 } else { patch.material.restitution() };
            let is_open = (is_landing || matches!(goal, Goal::Hold))
                && (least > landed
                    || is_to_come(link, patch, points)
                    || (self.takes_turns
                        && restitution > 0.0
                        && can_wait(link, patch, points, goal)));
            let redundancy = if self.joints.subspaces.are_on && !is_a_push && !is_open {
                let sides = Sides::of(members, patch);
                self.joints.subspaces.redundancy((place, link.sides), members, &sides, points)
            } else {
                Redundancy::None
            };
            if is_open || redundancy == Redundancy::Whole {
                (patch.force, patch.slip) = (Friction::ZERO, Vec2::ZERO);
                points.iter_mut().for_each(|point| point.force = 0.0);
                continue;
            }
            let sides = Sides::of(members, patch);
            let mut rows = Rows::new(&mut asking.rows, &mut asking.places, patch.points.start);
            let budget = &self.budget;
            let asked = Asked {
                link,
                members,
                budget,
                sides: &sides,
                landed,
                least,
                force,
                restitution,
                is_a_push,
                redundancy,
            };
            let slip = asked.add_rows(goal, patch, points, &mut rows);
            // Only gaps that are no numbers, in a scene too extreme to solve, leave it with none.
            if rows.range().is_empty() {
                continue;
            }
            let is_smooth = redundancy == Redundancy::Shared
                || matches!(goal, Goal::Correct(_) | Goal::Ground { .. });
            let ((impulse, guess), rows) = (rows.friction_of(patch, is_landing), rows.range());
            if let Goal::Move { step, .. } = goal
                && place >= self.first_on_the_ground
                && !link.contact.is_loaded
                && self.budget.is_coarse()
                && least > landed
            {
                let rows = &mut asking.rows[rows.clone()];
                self.follow_the_arc(around, (link, patch, points), (&sides, step), rows);
            }
            asking.constraints.push(Constraint {
                bodies: link.sides,
                normal: sides.normal,
                tangent: sides.tangent,
                arms: sides.arms,
                friction: if is_smooth { 0.0 } else { patch.material.friction() },
                rolling_arm: match is_a_push || is_smooth {
                    true => 0.0,
                    false => patch.radius * patch.material.rolling_resistance(),
                },
                limit,
                slip: slip.unwrap_or_default(),
                impulse,
                guess,
                rows,
            });
            asking.burden = max(asking.burden, force / link.weight);
            asking.sources.push(Source { link: place, patch: index, is_anchored: slip.is_some() });
        }
        link.left_out = left_out;
        // A step that ends at an impact reaches nothing sooner.
        if let Goal::Move { step, span } = goal
            && asking.sources.len() > first + 1
            && step == span
            && link.contact.is_loaded
        {
            asking.ride_the_bend((link, members), manifolds, first, step as f32);
        }
    }
}

/// Clears what the last step left in a patch, if this solve begins another. Returns its least gap
/// and its steady load.
#[inline(always)]
fn begin(patch: &mut Patch, points: &mut [Point], goal: Goal) -> (f32, f32) {
    if let Goal::Move { .. } | Goal::HoldMove { .. } = goal {
        patch.impulse = Friction::ZERO;
        points.iter_mut().for_each(|point| point.impulse = 0.0);
    }
    if let Goal::Move { .. } = goal {
        patch.impact_speed = 0.0;
    }
    points.iter().fold((f32::MAX, 0.0), |all, it| (min(all.0, it.separation), all.1 + it.force))
}

/// A patch that was found further along the way is not touching yet, whatever its plane says.
#[inline(always)]
fn is_to_come(link: &Link, patch: &Patch, points: &[Point]) -> bool {
    let near = min(link.slop as f32, (link.most_drift + 2.0 * LANDED) as f32);
    patch.ahead.length_squared() > near * near && points.iter().all(|it| it.impulse == 0.0)
}

/// Whether a patch only touches, and so takes the impact of this landing in its turn.
fn can_wait(link: &Link, patch: &Patch, points: &[Point], goal: Goal) -> bool {
    let (Goal::Land { step, .. } | Goal::Bounce { step }) = goal else { return false };
    let load: f32 = points.iter().map(|it| max(it.force, it.impulse / step as f32)).sum();
    patch.impact_speed <= BOUNCE_SPEED && load < TOUCHING * link.weight
}
