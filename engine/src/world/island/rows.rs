//! What each kind of solve asks of the contacts.

use glam::{Vec2, Vec3};

use super::joints::Redundancy;
use super::sides::Sides;
use super::timing::INSTANT;
use super::{Island, Link, Member, Role, Surroundings};
use crate::collision::{Patch, Point};
use crate::math::{max, min};
use crate::solver::{Constraint, Friction, Row};
use crate::tolerance::{
    AT_REST, BOUNCE_SPEED, LANDED, LONGEST_STEP, PARTING_SPEED, PLACED_DEPTH, RECOVERY,
};

/// A kinematic body pushes no harder than would give its whole island this many times its speed.
/// So what it crushes against the ground stays out of the ground, and it takes the overlap.
pub const KINEMATIC_STRENGTH: f64 = 4.0;
/// The share of that which is left to a contact that has given way, so that it cannot make others give.
const GIVEN: f64 = 0.125;
/// Metres. A smaller gap or overlap is rounding, and is left alone.
const ROUNDING: f32 = 5e-7;
/// The share of its slop by which the gaps of a patch may differ, and be held so.
const HAIR: f32 = 0.04;
/// A blow is what lands faster than so many metres a second. It lasts for so many seconds, in which
/// it may close no more than this share of the slop.
const BLOW: (f32, f32, f32) = (0.1, 1e-3, 0.25);

/// `step` is the length of this one, and `span` what that would be if no blow had cut it short.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// Velocities to move by: `u ≥ −gap / step` where a gap is open.
    ///
    /// Where it is closed, `u ≥ 0`, but for taking back the gap, the overlap and the slip from a
    /// friction anchor that the last step's curves have left. No more is taken back than that can
    /// be: feeding back the error of a solve would set a tall stack swaying.
    Move {
        step: f64,
        span: f64,
    },
    /// Velocities to keep: `u ≥ 0` where the gap is closed. The impulses of the move count towards
    /// these, so what it gave to push out can be taken back, and adds no energy.
    Land {
        step: f64,
        span: f64,
    },
    /// The same again, with at least `1 + e` times the impulse where there was a blow.
    Bounce {
        step: f64,
    },
    /// As `Move` and as `Land`, from no impulse, for bodies that were slowed to their limits.
    HoldMove {
        step: f64,
    },
    Hold,
    /// As `HoldMove`, for the ground alone and with no friction, whatever that does to the rest.
    Ground {
        step: f64,
    },
    /// Moves, in place of velocities, that undo overlaps. They have no friction.
    Correct(Overlaps),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overlaps {
    /// Those that the tick began with, each by no more than this.
    Old(f32),
    /// Those that the tick has made. The old ones only get no deeper.
    New,
    /// The same, but for those of kinematic bodies, which take the overlap when they crush.
    Uncrushed,
    /// The same, but in what is firm alone, whatever that does to the rest.
    InWhatIsFirm,
    /// The same for the ground alone, which is firmer than any kinematic body.
    InTheGround,
}

/// Where a constraint came from.
#[derive(Clone, Copy)]
pub struct Source {
    pub link: usize,
    pub patch: usize,
    /// Whether its slip is being followed.
    pub is_anchored: bool,
}

/// The load that points bear, and its torque about each tangent.
#[derive(Clone, Copy, Default)]
pub struct Load(pub Vec3);

impl Load {
    #[inline]
    pub fn add(&mut self, impulse: f32, lever: Vec2) {
        self.0 += Vec3::new(impulse, impulse * lever.x, impulse * lever.y);
    }

    /// Of pressure, as a lever.
    #[inline]
    pub fn centre(self) -> Vec2 {
        // At the front of a load that is spreading, it is too small to have an inverse.
        if self.0.x > f32::MIN_POSITIVE {
            Vec2::new(self.0.y, self.0.z) * (1.0 / self.0.x)
        } else {
            Vec2::ZERO
        }
    }
}

/// Adds one patch's rows to a system.
struct Rows<'a> {
    rows: &'a mut Vec<Row>,
    places: &'a mut Vec<usize>,
    /// The time for which the steady loads are a first guess.
    guessing: f32,
    guess: Load,
    total: Load,
}

impl Rows<'_> {
    /// `rule` gives a point its least speed, the impulse that it has had, and its least impulse.
    #[inline(always)]
    fn add(
        &mut self,
        sides: &Sides,
        first: usize,
        points: &mut [Point],
        mut rule: impl FnMut(&mut Point) -> Option<[f32; 3]>,
    ) {
        let rolling = sides.rolling();
        for (place, point) in (first..).zip(points) {
            let Some([target, had, floor]) = rule(point) else { continue };
            let (lever, guess) = (point.lever, point.force * self.guessing);
            self.guess.add(guess, lever);
            self.total.add(had + guess, lever);
            self.rows.push(Row {
                lever,
                target: target + min(rolling.at(lever), 0.0),
                impulse: had + guess,
                floor,
            });
            self.places.push(place);
        }
    }
}

impl Island {
    /// The most impulse that a patch of `link` may give.
    #[inline]
    fn limit(&self, around: &Surroundings, link: &Link, goal: Goal) -> f32 {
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
        let lag = self.lag_of(if a.rigid.is_dynamic() { second } else { first });
        let mut speed =
            a.speed() + b.speed() + self.deepest(link) + LANDED + KINEMATIC_STRENGTH * lag;
        if self.has_given(link) {
            // It is spread over a whole step, since shorter ones would multiply its force.
            speed *= GIVEN * if time > 0.0 { time / LONGEST_STEP } else { 1.0 };
        }
        if self.yielding.contains(&link.sides) {
            // The crush ended badly at full strength.
            speed /= self.budget.care * self.budget.care;
        }
        (KINEMATIC_STRENGTH * self.mass * (speed + (a.pull + b.pull) * time)) as f32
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

    /// The gap that counts as closed. What would land while a blow lasts shares it: otherwise a hair
    /// between a barrel's ends would put the whole blow on one of them.
    #[inline]
    fn landed_within(&self, link: &Link, members: [&Member; 2]) -> f32 {
        let (mut widest, slop) = (LANDED as f32, link.slop as f32);
        let all = &self.manifolds.points[self.manifolds.points_of(&link.contact.patches)];
        if all.iter().all(|point| point.separation <= widest || point.separation > 2.0 * slop) {
            return widest;
        }
        for patch in &self.manifolds.patches[link.contact.patches.clone()] {
            let closing = Sides::of(members, patch).closing();
            for &Point { lever, separation: gap, impulse, .. } in
                &self.manifolds.points[patch.points.clone()]
            {
                // A point that bore the move is closed, though a curve has opened its gap a little.
                if gap <= LANDED as f32 || (impulse > 0.0 && gap <= slop) {
                    widest = max(
                        widest,
                        gap + ((closing(lever) - BLOW.0) * BLOW.1)
                            .clamp(min(0.25 * LANDED as f32, BLOW.2 * slop), BLOW.2 * slop),
                    );
                }
            }
        }
        widest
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

    /// Adds a link's patches to the system.
    #[inline(always)]
    pub(super) fn ask(&mut self, around: &Surroundings, place: usize, goal: Goal) {
        let link = &self.links[place];
        let members = link.sides.map(|side| &self.members[side as usize]);
        let is_a_push = matches!(members[1].role, Role::Pusher(_));
        let is_passed_over = |which| match which {
            Overlaps::InWhatIsFirm => !self.is_firm(link),
            Overlaps::InTheGround => place < self.first_on_the_ground,
            Overlaps::Uncrushed => !self.is_firm(link) && !self.is_between_dynamic_bodies(link),
            _ => is_a_push,
        };
        if matches!(goal, Goal::Correct(which) if is_passed_over(which)) {
            return;
        }
        let (slop, out_of_reach) = (link.slop as f32, self.out_of_reach(link, members, goal));
        let is_landing = matches!(goal, Goal::Land { .. } | Goal::Bounce { .. });
        let gap = link.contact.gap();
        if !link.contact.is_loaded && gap > if is_landing { LANDED as f32 } else { out_of_reach } {
            self.links[place].left_out = if is_landing { f32::MAX } else { gap };
            return;
        }
        let limit = self.limit(around, link, goal);
        let landed = if is_landing { self.landed_within(link, members) } else { LANDED as f32 };
        let (near, mut left_out) = (min(slop, (link.most_drift + 2.0 * LANDED) as f32), f32::MAX);
        for index in link.contact.patches.clone() {
            let patch = &mut self.manifolds.patches[index];
            let (first, points) =
                (patch.points.start, &mut self.manifolds.points[patch.points.clone()]);
            let (least, force) = points
                .iter()
                .fold((f32::MAX, 0.0), |all, it| (min(all.0, it.separation), all.1 + it.force));
            if let Goal::Move { .. } | Goal::HoldMove { .. } = goal {
                patch.impulse = Friction::ZERO;
                points.iter_mut().for_each(|point| point.impulse = 0.0);
            }
            if let Goal::Move { .. } = goal {
                patch.impact_speed = 0.0;
            }
            if least > out_of_reach && force == 0.0 {
                left_out = min(left_out, least);
                continue;
            }
            // A patch that was found further along the way is not touching yet, whatever its plane says.
            let is_to_come = || {
                patch.ahead.length_squared() > near * near
                    && points.iter().all(|it| it.impulse == 0.0)
            };
            let is_open =
                (least > landed || is_to_come()) && (is_landing || matches!(goal, Goal::Hold));
            let redundancy = if self.joints.is_moored() && !is_a_push && !is_open {
                self.joints.redundancy((link.sides, members), &Sides::of(members, patch), points)
            } else {
                Redundancy::None
            };
            if is_open || redundancy == Redundancy::Whole {
                (patch.force, patch.slip) = (Friction::ZERO, Vec2::ZERO);
                points.iter_mut().for_each(|point| point.force = 0.0);
                continue;
            }
            let sides = Sides::of(members, patch);
            let is_smooth = matches!(goal, Goal::Correct(_) | Goal::Ground { .. })
                || redundancy == Redundancy::Shared;
            let restitution = if is_a_push { 0.0 } else { patch.material.restitution() };
            let rolling_arm = if is_a_push || is_smooth {
                0.0
            } else {
                patch.radius * patch.material.rolling_resistance()
            };
            let start = self.system.rows.len();
            let (guess, total) = Default::default();
            let mut rows = Rows {
                rows: &mut self.system.rows,
                places: &mut self.places,
                guessing: 0.0,
                guess,
                total,
            };
            let (mut slip, mut is_anchored) = (Vec2::ZERO, false);
            match goal {
                Goal::Move { step, span } => {
                    let is_instant = step <= INSTANT;
                    let (is_cut, step, span) = (step < span, step as f32, span as f32);
                    let curved = min(sides.curving() * span * span, slop);
                    let most = match () {
                        () if is_a_push => PARTING_SPEED as f32 * span,
                        // It would only strain against the joints.
                        () if redundancy == Redundancy::Shared => 0.0,
                        () => curved,
                    };
                    let (rate, per_span) = (RECOVERY as f32 / span, 1.0 / span);
                    // Points that are a hair apart move alike, or they would set the body rocking.
                    // That must not deflect a body in flight, whose landing will end a step.
                    let is_timed = || self.budget.can_cut() && members.iter().any(|it| it.flies());
                    // A gap that counts as closed can be much of a small body's height, and it would tilt by that.
                    let closed = min(landed, HAIR * slop);
                    let hair = match () {
                        () if least <= landed => closed,
                        () if is_cut || is_timed() => 0.0,
                        () => BLOW.2 * slop,
                    };
                    // A step that ends at a blow leaves all of it to the landing.
                    let (past, per_step) = (if is_cut { 0.5 * landed } else { 0.0 }, 1.0 / step);
                    // To a small body, a gap that counts as closed is no longer a hair.
                    let hovering = max(least - AT_REST.0 as f32 * slop, 0.0);
                    rows.guessing = 0.5 * step;
                    rows.add(&sides, first, points, |&mut Point { separation: gap, .. }| {
                        let gap = if gap < least + hair { least } else { gap };
                        let target = match () {
                            () if is_instant => -(max(gap, 0.0) + past) * per_step,
                            () if gap > max(least, 0.0) + 2.0 * closed
                                || gap > if force > 0.0 { 2.0 * landed } else { landed } =>
                            {
                                -(gap + past) * per_step
                            }
                            () if gap > 0.0 => {
                                -max(min(least - ROUNDING, most), hovering) * per_span
                            }
                            () => min(max(-gap - ROUNDING, 0.0), most) * rate,
                        };
                        Some([target, 0.0, 0.0])
                    });
                    note_impact(patch, &sides, points, restitution, |gap, closing| {
                        gap < landed + closing * step
                    });
                    is_anchored = curved > ROUNDING * ROUNDING;
                    if is_anchored {
                        // Aiming along the chord leaves the anchor only what that misses by.
                        slip = patch.slip.clamp_length_max(curved) * -rate
                            - sides.veering()[0] * rows.guessing;
                    } else {
                        patch.slip = Vec2::ZERO;
                    }
                }
                Goal::Land { step, .. } => {
                    rows.guessing = 0.5 * step as f32;
                    rows.add(&sides, first, points, |point| {
                        if point.separation > max(slop, landed) {
                            point.force = 0.0;
                        }
                        (point.separation <= landed).then_some([0.0, point.impulse, 0.0])
                    });
                    note_impact(patch, &sides, points, restitution, |gap, _| gap <= landed);
                    if patch.slip != Vec2::ZERO {
                        // The second half of the trapezium rule, without this half step's gravity.
                        let [a, b] = members.map(|member| member.moving.rigid.acceleration[0]);
                        let fallen = sides.across((a - b).as_vec3()) * rows.guessing;
                        patch.slip +=
                            (sides.slipping_at(rows.total.centre()) - fallen) * rows.guessing;
                        // The rule is out by this, as the patch's axes turn.
                        patch.slip += sides.veering()[1] * (step * step * step / 6.0) as f32;
                        is_anchored = true;
                    }
                }
                Goal::Bounce { .. } => {
                    let again =
                        if patch.impact_speed > BOUNCE_SPEED { 1.0 + restitution } else { 1.0 };
                    rows.add(&sides, first, points, |it| {
                        (it.separation <= landed).then_some([0.0, it.impulse, it.impulse * again])
                    });
                }
                Goal::HoldMove { step } | Goal::Ground { step } => {
                    rows.add(&sides, first, points, |it| {
                        Some([-max(it.separation, 0.0) / step as f32, 0.0, 0.0])
                    });
                }
                Goal::Hold => rows
                    .add(&sides, first, points, |it| (it.separation <= landed).then_some([0.0; 3])),
                // What cannot be lifted out is only levelled.
                Goal::Correct(Overlaps::Old(most))
                    if redundancy == Redundancy::Shared
                        && points.iter().all(|it| it.separation < 0.0) =>
                {
                    let mean =
                        points.iter().map(|it| it.separation).sum::<f32>() / points.len() as f32;
                    rows.add(&sides, first, points, |it| {
                        Some([min(mean - it.separation, most), 0.0, 0.0])
                    })
                }
                Goal::Correct(which) => {
                    rows.add(&sides, first, points, |&mut Point { separation: gap, .. }| {
                        let depth = max(-gap - 0.04 * slop, 0.0);
                        let push = match which {
                            Overlaps::Old(most) => min(depth, most),
                            _ => max(depth - link.old_depth as f32, 0.0),
                        };
                        Some([if gap > 0.0 { -gap } else { push }, 0.0, 0.0])
                    })
                }
            }
            // Only gaps that are no numbers, in a scene too extreme to solve, leave it with none.
            if rows.rows.len() == start {
                continue;
            }
            // A patch keeps its friction at its centre of pressure, which outlasts its points.
            let guessed = if rows.guess.0.x > 0.0 {
                (patch.force * rows.guessing).moved(-rows.guess.centre())
            } else {
                Friction::ZERO
            };
            let impulse = if is_landing {
                guessed + patch.impulse.moved(-rows.total.centre())
            } else {
                guessed
            };
            self.system.constraints.push(Constraint {
                bodies: link.sides,
                normal: sides.normal,
                tangent: sides.tangent,
                arms: sides.arms,
                friction: if is_smooth { 0.0 } else { patch.material.friction() },
                rolling_arm,
                limit,
                slip,
                impulse,
                guess: (rows.guess.0, guessed),
                rows: start..rows.rows.len(),
            });
            self.burden = max(self.burden, force / link.weight);
            self.sources.push(Source { link: place, patch: index, is_anchored });
        }
        self.links[place].left_out = left_out;
    }
}

/// Keeps the fastest that a point of a bouncy patch is closing, of those whose gap and speed `land`.
#[inline(always)]
fn note_impact(
    patch: &mut Patch,
    sides: &Sides,
    points: &[Point],
    restitution: f32,
    lands: impl Fn(f32, f32) -> bool,
) {
    if restitution > 0.0 {
        let closing = sides.closing();
        let speeds = points.iter().map(|point| (point.separation, closing(point.lever)));
        patch.impact_speed = speeds
            .filter(|&(gap, speed)| lands(gap, speed))
            .fold(patch.impact_speed, |most, it| max(most, it.1));
    }
}

#[test]
fn the_faintest_load_has_a_centre_that_is_a_number() {
    let mut load = Load::default();
    load.add(1e-42, Vec2::X);
    assert!(load.centre().is_finite());
}
