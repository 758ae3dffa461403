//! How long a step may be.

use glam::{DVec3, Vec3};

use super::sides::Sides;
use super::{Island, Member, Role};
use crate::collision::Point;
use crate::math::{max, min};
use crate::tolerance::{BOUNCE_SPEED, LANDED, LONGEST_STEP, SETTING_OFF, STEP_TURN, STILL_TIME};
use crate::world::motion::Moving;

/// Seconds. An impact that has already landed is taken in a step this short.
pub const INSTANT: f64 = 1e-7;
/// The least share of its weight that holds a body up. Rounding alone loads a wall that it flies along.
const SUPPORT: f32 = 1e-3;

impl Member {
    pub(super) fn flies(&self) -> bool {
        self.moving.rigid.is_dynamic() && !self.is_supported
    }
}

impl Moving {
    /// Whether, with nothing to bear it, it would go on sinking or rising. Drag can make that very slow.
    pub(super) fn is_pulled(&self, gravity: Vec3) -> bool {
        self.rigid.acceleration[0].as_vec3().dot(gravity).abs()
            > SETTING_OFF as f32 * gravity.length()
    }
}

impl Island {
    /// The longest equal part of the time that is `left` for which the manifolds stay true.
    /// Their error must be within the slop, and half of any gap.
    pub(super) fn span(&mut self, left: f64) -> f64 {
        let (mut longest, shortest) =
            (LONGEST_STEP / self.budget.rigour(), self.budget.shortest_turn());
        let mut turning = 0.0;
        for link in self.links[..if shortest < longest { self.links.len() } else { 0 }]
            .iter()
            .filter(|link| link.contact.is_near())
        {
            let (curving, rate) =
                curving(link.sides.map(|side| &self.members[side as usize].moving));
            // An end that swings by more than its thickness can go through an edge that gave it no point.
            let [first, second] = link.sides.map(|side| &self.members[side as usize]);
            let swinging = if second.role == Role::Ground { first.moving.sway(rate) } else { 0.0 };
            let thickness = first.moving.inner_radius;
            if curving * longest * longest > link.slop || swinging * longest > thickness {
                let room = 0.5 * max(link.contact.gap().into(), 0.0);
                longest = min(longest, ((link.slop + room) / curving).sqrt());
                longest = min(longest, (thickness + room) / swinging);
            }
            turning =
                max(turning, rate + f64::from(max(first.moving.rocking, second.moving.rocking)));
        }
        let for_turning = max(STEP_TURN / turning / self.budget.rigour(), shortest);
        longest =
            min(max(longest / self.budget.rigour(), self.budget.shortest_step()), for_turning);
        if !self.joints.is_empty() {
            longest = min(longest, self.longest_for_the_joints());
        }
        if left <= longest {
            return left;
        }
        left / (left / longest - 1e-6).ceil().clamp(1.0, f64::MAX)
    }

    /// When the first impact lands, if that is within `span` and the budget allows a step to end there.
    /// Otherwise the solver slows the bodies so that they meet as the step ends.
    pub(super) fn time_of_impact(&mut self, span: f64) -> f64 {
        if !self.budget.can_cut() {
            return span;
        }
        self.find_supported();
        let is_a_heap =
            self.dynamic > 4 && self.members[self.dynamic..].iter().any(|guest| guest.is_supported);
        let mut first_impact = self.first_jerk(span, is_a_heap);
        for link in self.links.iter().filter(|link| link.contact.is_near()) {
            let [first, second] = link.sides.map(|side| &self.members[side as usize]);
            if let Role::Pusher(_) = second.role {
                continue;
            }
            let (a, b) = (&first.moving.rigid, &second.moving.rigid);
            let flies = [first, second].map(Member::flies);
            let pull =
                |side: usize| if flies[side] { [a, b][side].acceleration[0] } else { DVec3::ZERO };
            let pull = b.frame.local_vector(pull(0) - pull(1));
            let gentle = if flies.contains(&true) { 0.0 } else { 0.5 * f64::from(BOUNCE_SPEED) };
            let thinnest = min(first.moving.inner_radius, second.moving.inner_radius);
            // A paddle strikes by turning.
            let speed = max(a.velocity.distance(b.velocity), first.pace + second.pace);
            for (patch, points) in self.patches_of(link) {
                // In a heap, an impact that neither bounces nor could pass through is not worth a step.
                if is_a_heap && patch.material.restitution() == 0.0 && speed * span < 0.5 * thinnest
                {
                    continue;
                }
                let closing = Sides::of([first, second], patch).closing();
                let falling = -patch.normal.as_dvec3().dot(pull);
                for Point { lever, separation, force, .. } in points {
                    let (gap, closing) = (f64::from(*separation), f64::from(closing(*lever)));
                    if gap <= LANDED {
                        if closing > BOUNCE_SPEED.into() && !self.is_stalled && !link.is_crushing {
                            first_impact = INSTANT;
                        }
                        continue;
                    }
                    // A curve can bring it in early, and must not take it half way through.
                    if gap > thinnest && closing * first_impact > 0.5 * gap {
                        let (curving, way) =
                            (curving([&first.moving, &second.moving]).0, gap + 0.5 * thinnest);
                        let mean =
                            0.5 * (closing + (closing * closing + 4.0 * curving * way).sqrt());
                        first_impact = min(first_impact, way / mean);
                    }
                    // The first root of `gap = closing t + falling t² / 2`.
                    let squared = closing * closing + 2.0 * falling * gap;
                    if squared > gentle * gentle && (*force == 0.0 || gentle == 0.0) {
                        let mean = 0.5 * (closing + squared.sqrt());
                        if mean * first_impact > gap {
                            first_impact = max(gap / mean, INSTANT);
                        }
                    }
                }
            }
        }
        if first_impact < span {
            self.budget.cut();
        }
        first_impact
    }

    fn find_supported(&mut self) {
        self.members.iter_mut().for_each(|member| member.is_supported = false);
        for &place in self.system.joints.joined().iter().filter(|&&it| (it as usize) < self.dynamic)
        {
            self.members[place as usize].is_supported = true;
        }
        for link in self.links.iter().filter(|link| link.contact.is_loaded) {
            let points = self.points_of(link);
            let least = SUPPORT * link.weight;
            if points
                .iter()
                .any(|point| point.force > least && f64::from(point.separation) <= 2.0 * LANDED)
            {
                link.sides
                    .into_iter()
                    .for_each(|side| self.members[side as usize].is_supported = true);
            }
        }
    }
}

/// What a manifold can be out by, over the time squared, and how fast its bodies tumble.
///
/// It takes each point to move in a straight line. Bodies that turn by `θ` while they pass each
/// other by `d` put that out by `θ (θ r / 2 + d)`.
#[inline]
fn curving([first, second]: [&Moving; 2]) -> (f64, f64) {
    let rates = [first.tumbling(), second.tumbling()];
    let passing = first.rigid.velocity.distance(second.rigid.velocity);
    let holds_the_normal = if second.lever > 0.0 { rates[0] + rates[1] } else { 0.25 * rates[0] };
    let swinging = 0.5 * (rates[0] * first.sway(rates[0]) + rates[1] * second.sway(rates[1]));
    (swinging + holds_the_normal * passing + 0.125 * first.pull, rates[0] + rates[1])
}

/// From the fastest speeds as a tick begins and ends. A steady force adds speed in every tick. The
/// trembling of a heap does so only in some, and the heap sleeps in another.
pub fn is_setting_off([first, last]: [f64; 2], dt: f64) -> bool {
    first > SETTING_OFF * f64::from(STILL_TIME) && last > first + SETTING_OFF * dt
}
