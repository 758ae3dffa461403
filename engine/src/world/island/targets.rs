//! What each kind of solve asks of the points of a patch.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::budget::Budget;
use super::goal::{Goal, Overlaps};
use super::joints::Redundancy;
use super::sides::Sides;
use super::timing::INSTANT;
use super::{Link, Member};
use crate::collision::{Patch, Point};
use crate::math::{max, min};
use crate::solver::{Friction, Row};
use crate::tolerance::{AT_REST, BOUNCE_SPEED, PARTING_SPEED, RECOVERY};

/// Metres. A smaller gap or overlap is rounding, and is left alone.
const ROUNDING: f32 = 5e-7;
/// The share of its slop by which the gaps of a patch may differ, and be held so.
const HAIR: f32 = 0.04;
/// The share of the most that a curve can be, by which the one that is foreseen may be out; and the
/// share of its slop that a point may sink by that.
const DOUBT: (f32, f32) = (0.25, 0.5);
/// An impact is what lands faster than so many metres a second. It lasts for so many seconds, in which
/// it may close no more than this share of the slop.
pub const IMPACT: (f32, f32, f32) = (0.1, 1e-3, 0.25);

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
pub struct Rows<'a> {
    rows: &'a mut Vec<Row>,
    places: &'a mut Vec<usize>,
    /// The places of its first row and of its first point.
    start: usize,
    first: usize,
    /// The time for which the steady loads are a first guess.
    guessing: f32,
    guess: Load,
    total: Load,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn new(rows: &'a mut Vec<Row>, places: &'a mut Vec<usize>, first: usize) -> Self {
        let (start, (guessing, guess, total)) = (rows.len(), Default::default());
        Self { rows, places, start, first, guessing, guess, total }
    }

    #[inline(always)]
    pub fn range(&self) -> Range<usize> {
        self.start..self.rows.len()
    }

    /// The friction that a solve starts from, and the first guess of the load and of that. A patch
    /// keeps its friction at its centre of pressure, which outlasts its points.
    #[inline(always)]
    pub fn friction_of(&self, patch: &Patch, is_landing: bool) -> (Friction, (Vec3, Friction)) {
        let guessed = match self.guess.0.x > 0.0 {
            true => (patch.force * self.guessing).moved(-self.guess.centre()),
            false => Friction::ZERO,
        };
        let impulse =
            if is_landing { guessed + patch.impulse.moved(-self.total.centre()) } else { guessed };
        (impulse, (self.guess.0, guessed))
    }

    /// `rule` gives a point its least speed, the impulse that it has had, and its least impulse.
    #[inline(always)]
    fn add(
        &mut self,
        sides: &Sides,
        points: &mut [Point],
        mut rule: impl FnMut(&mut Point) -> Option<[f32; 3]>,
    ) {
        let rolling = sides.rolling();
        for (place, point) in (self.first..).zip(points) {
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

/// One patch, in one solve.
pub struct Asked<'a> {
    pub link: &'a Link,
    pub members: [&'a Member; 2],
    pub budget: &'a Budget,
    pub sides: &'a Sides<'a>,
    /// The gap that counts as closed, the least that it has, and its steady load.
    pub landed: f32,
    pub least: f32,
    pub force: f32,
    pub restitution: f32,
    pub is_a_push: bool,
    pub redundancy: Redundancy,
}

impl Asked<'_> {
    /// Returns the slip that friction aims for, if its slip is being followed.
    #[inline(always)]
    pub fn add_rows(
        &self,
        goal: Goal,
        patch: &mut Patch,
        points: &mut [Point],
        rows: &mut Rows,
    ) -> Option<Vec2> {
        let (sides, landed) = (self.sides, self.landed);
        match goal {
            Goal::Move { step, span } => return self.for_a_move([step, span], patch, points, rows),
            Goal::Land { step, .. } => return self.for_a_landing(step, patch, points, rows),
            Goal::Bounce { .. } => {
                let again =
                    if patch.impact_speed > BOUNCE_SPEED { 1.0 + self.restitution } else { 1.0 };
                rows.add(sides, points, |it| {
                    (it.separation <= landed).then_some([0.0, it.impulse, it.impulse * again])
                });
            }
            Goal::HoldMove { step } | Goal::Ground { step } => {
                rows.add(sides, points, |it| {
                    Some([-max(it.separation, 0.0) / step as f32, 0.0, 0.0])
                });
            }
            Goal::Hold => {
                rows.add(sides, points, |it| (it.separation <= landed).then_some([0.0; 3]))
            }
            Goal::Correct(which) => self.for_a_correction(which, points, rows),
        }
        None
    }

    #[inline(always)]
    fn for_a_move(
        &self,
        [step, span]: [f64; 2],
        patch: &mut Patch,
        points: &mut [Point],
        rows: &mut Rows,
    ) -> Option<Vec2> {
        let Self { sides, landed, least, force, .. } = *self;
        let slop = self.link.slop as f32;
        let is_instant = step <= INSTANT;
        let (is_cut, step, span) = (step < span, step as f32, span as f32);
        let (curving, is_held) = (sides.curving(), self.redundancy != Redundancy::None);
        let curved = min(curving * span * span, slop);
        // Joints are aimed along their curves, and a point that they hold must follow.
        let veering = || sides.veering()[0];
        let allowance = match () {
            () if is_held => {
                let doubt = DOUBT.0 * (1.0 + least / (DOUBT.1 * slop)).clamp(0.0, 1.0);
                (0.5 * veering().dot(sides.normal) + doubt * curving) * step
            }
            // What it sank would be lost, and lifting it out again would be paid for.
            () if force > 0.0 => -min(0.5 * sides.rocking(patch.roundness) * step, slop / step),
            () => 0.0,
        };
        let most = match () {
            () if self.is_a_push => PARTING_SPEED as f32 * span,
            // It would only strain against the joints, or give speed to what is to part slowly.
            () if is_held || self.link.old_depth > 0.0 => 0.0,
            () => curved,
        };
        let (rate, per_span) = (RECOVERY as f32 / span, 1.0 / span);
        // Points that are a hair apart move alike, or they would set the body rocking.
        // That must not deflect a body in flight, whose landing will end a step.
        let is_timed = || self.budget.can_cut() && self.members.iter().any(|it| it.flies());
        // A gap that counts as closed can be much of a small body's height, and it would tilt by that.
        let closed = min(landed, HAIR * slop);
        let hair = match () {
            () if least <= landed => closed,
            () if is_cut || is_timed() => 0.0,
            () => IMPACT.2 * slop,
        };
        // A step that ends at an impact leaves all of it to the landing.
        let (past, per_step) = (if is_cut { 0.5 * landed } else { 0.0 }, 1.0 / step);
        // To a small body, a gap that counts as closed is no longer a hair.
        let hovering = max(least - AT_REST.0 as f32 * slop, 0.0);
        rows.guessing = 0.5 * step;
        rows.add(sides, points, |&mut Point { separation: gap, .. }| {
            let gap = if gap < least + hair { least } else { gap };
            let target = match () {
                () if is_instant => -(max(gap, 0.0) + past) * per_step,
                () if gap > max(least, 0.0) + 2.0 * closed
                    || gap > if force > 0.0 { 2.0 * landed } else { landed } =>
                {
                    -(gap + past) * per_step
                }
                () if gap > 0.0 => -max(min(least - ROUNDING, most), hovering) * per_span,
                () => min(max(-gap - ROUNDING, 0.0), most) * rate,
            };
            Some([target - allowance, 0.0, 0.0])
        });
        if self.restitution > 0.0 {
            note_impact(patch, sides, points, |gap, closing| gap < landed + closing * step);
        }
        if curved > ROUNDING * ROUNDING {
            // Aiming along the chord leaves the anchor only what that misses by.
            Some(
                patch.slip.clamp_length_max(curved) * -rate
                    - sides.across(veering()) * rows.guessing,
            )
        } else {
            patch.slip = Vec2::ZERO;
            None
        }
    }

    #[inline(always)]
    fn for_a_landing(
        &self,
        step: f64,
        patch: &mut Patch,
        points: &mut [Point],
        rows: &mut Rows,
    ) -> Option<Vec2> {
        let Self { sides, landed, .. } = *self;
        rows.guessing = 0.5 * step as f32;
        rows.add(sides, points, |point| {
            if point.separation > max(self.link.slop as f32, landed) {
                point.force = 0.0;
            }
            (point.separation <= landed).then_some([0.0, point.impulse, 0.0])
        });
        if patch.slip == Vec2::ZERO {
            return None;
        }
        // The second half of the trapezium rule, without this half step's gravity.
        let [a, b] = self.members.map(|member| member.moving.rigid.acceleration[0]);
        let fallen = sides.across((a - b).as_vec3()) * rows.guessing;
        patch.slip += (sides.slipping_at(rows.total.centre()) - fallen) * rows.guessing;
        // The rule is out by this, as the patch's axes turn.
        patch.slip += sides.across(sides.veering()[1]) * (step * step * step / 6.0) as f32;
        Some(Vec2::ZERO)
    }

    fn for_a_correction(&self, which: Overlaps, points: &mut [Point], rows: &mut Rows) {
        // What cannot be lifted out is only levelled.
        if let Overlaps::Old(most) = which
            && self.redundancy == Redundancy::Shared
            && points.iter().all(|it| it.separation < 0.0)
        {
            let mean = points.iter().map(|it| it.separation).sum::<f32>() / points.len() as f32;
            return rows
                .add(self.sides, points, |it| Some([min(mean - it.separation, most), 0.0, 0.0]));
        }
        rows.add(self.sides, points, |&mut Point { separation: gap, .. }| {
            let depth = max(-gap - 0.04 * self.link.slop as f32, 0.0);
            let push = match which {
                Overlaps::Old(most) => min(depth, most),
                _ => max(depth - self.link.old_depth as f32, 0.0),
            };
            Some([if gap > 0.0 { -gap } else { push }, 0.0, 0.0])
        });
    }
}

/// Keeps the fastest that a point of a patch is closing, of those whose gap and speed `land`.
#[inline(always)]
pub fn note_impact(
    patch: &mut Patch,
    sides: &Sides,
    points: &[Point],
    lands: impl Fn(f32, f32) -> bool,
) {
    let closing = sides.closing();
    let speeds = points.iter().map(|point| (point.separation, closing(point.lever)));
    patch.impact_speed = speeds
        .filter(|&(gap, speed)| lands(gap, speed))
        .fold(patch.impact_speed, |most, it| max(most, it.1));
}

#[test]
fn the_faintest_load_has_a_centre_that_is_a_number() {
    let mut load = Load::default();
    load.add(1e-42, Vec2::X);
    assert!(load.centre().is_finite());
}
