//! How hard a player, a mover or a kinematic body may push.

use super::goal::Goal;
use super::{Island, Link, Member, Role, Surroundings};
use crate::math::{max, min};
use crate::tolerance::{LANDED, LONGEST_STEP, PLACED_DEPTH};

/// A kinematic body pushes no harder than would give its whole island this many times its speed.
/// So what it crushes against the ground stays out of the ground, and it takes the overlap.
pub const KINEMATIC_STRENGTH: f64 = 4.0;
/// What multiplies that if the island has nothing to be crushed against. It may still work through a lever.
const UNOPPOSED: f64 = 32.0;
/// The share of that which is left to a contact that has given way, so that it cannot make others give.
const GIVEN: f64 = 0.125;

impl Island {
    /// The most impulse that a patch of `link` may give.
    #[inline]
    pub(super) fn limit(&self, around: &Surroundings, link: &Link, goal: Goal) -> f32 {
        let [first, second] = link.sides.map(|side| &self.members[side as usize]);
        let (a, b) = (&first.moving, &second.moving);
        if (a.rigid.is_dynamic() && b.rigid.is_dynamic()) || self.is_unyielding(link) {
            return f32::MAX;
        }
        let time = match goal {
            Goal::Move { step, .. } => 0.5 * step,
            Goal::Land { step, .. } | Goal::Bounce { step } => step,
            _ => 0.0,
        };
        if let Role::Pusher(place) = second.role {
            return around.pairs.pushers[place].1 * time as f32;
        }
        let [pushed, pushing] =
            if a.rigid.is_dynamic() { [first, second] } else { [second, first] };
        // An impact can come through the body from a heavier one.
        let mut speed = max(pushed.moving.speed(), self.mean_speed)
            + pushing.moving.speed()
            + self.deepest(link)
            + LANDED
            + KINEMATIC_STRENGTH * self.lag_of(pushing);
        if self.is_unopposed && link.old_depth == 0.0 {
            speed *= UNOPPOSED;
        } else if self.has_given(link) {
            // It is spread over a whole step, since shorter ones would multiply its force.
            speed *= GIVEN * if time > 0.0 { time / LONGEST_STEP } else { 1.0 };
        }
        if self.yielding.contains(&link.sides) {
            // The crush ended badly at full strength.
            speed /= self.budget.care * self.budget.care;
        }
        // However light the body, a player gives way first.
        let opposed = f64::from(pushed.opposed) * time;
        (KINEMATIC_STRENGTH * self.mass * (speed + (a.pull + b.pull) * time) + opposed) as f32
    }

    /// Notes whether one kinematic body is all that the island is near or joined to.
    pub(super) fn find_opposition(&mut self) {
        let near = self.links.iter().filter(|link| link.contact.is_near());
        let mut guests =
            near.map(|it| it.sides[0].max(it.sides[1])).filter(|&it| it as usize >= self.dynamic);
        self.is_unopposed = self.members.len() > self.dynamic + 1
            && guests.next().is_some_and(|first| guests.all(|it| it == first))
            && !self.joints.reaches_past(self.dynamic);
    }

    /// Whether it is a kinematic body's, and deeper than any push that can be followed leaves it.
    pub(super) fn has_given(&self, link: &Link) -> bool {
        !self.is_between_dynamic_bodies(link)
            && !self.is_firm(link)
            && !self.is_a_push(link)
            && self.deepest(link) > min(PLACED_DEPTH, 0.5 * self.thinnest(link))
    }

    /// How much slower a kinematic member's surface moves than that of the fastest which pushes. Of two
    /// that crush a body between them, the faster takes the overlap.
    pub(super) fn lag_of(&self, member: &Member) -> f64 {
        let pushing = self.members[self.dynamic..]
            .iter()
            .filter(|it| matches!(it.role, Role::Body(_)) && it.was_loaded);
        max(pushing.map(|it| it.pace).fold(0.0, max) - member.pace, 0.0)
    }
}
