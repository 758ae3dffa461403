//! The `momentum` law: what nothing outside a group can have changed, stays.

use glam::DVec3;

use super::Law;
use super::group::{Account, Group};
use super::stage::Other;
use super::verdict::Verdict;
use crate::oracle::{Limited, greatest, is_a_level_sheet};
use crate::scene::limits::{MAX_ROLL, MAX_SPEED, MAX_SPIN};
use crate::wording::number;

/// Shares of what a group has.
const LINEAR: f64 = 1e-4;
const ANGULAR: f64 = 0.01;
/// A lone body's tilt to its angular momentum is set by its energy, which goes as the square.
const TUMBLING: f64 = 2.0 * ANGULAR;
/// In m/s. Slower than this is rest, and so the least that a share is taken of.
const STILL: f64 = 0.01;
/// An engine may round a velocity so many times a tick, or so many times a second.
const SUBSTEPS: [f64; 2] = [4.0, 240.0];

#[derive(Clone, Copy, Default)]
pub struct Momentum {
    /// Of linear momentum, of angular momentum and of a lone body's energy of spin.
    drifts: [DVec3; 3],
    scales: [f64; 3],
    /// What changing f32 velocities a little at a time can have lost of the first two, and the rounding
    /// of the poses that the second was counted from.
    lost: [f64; 2],
    /// The angular momentum as the last step ended, and its rounding.
    ended: (DVec3, f64),
}

impl Account for Momentum {
    fn joined(self, other: Self) -> Self {
        Self {
            drifts: [
                self.drifts[0] + other.drifts[0],
                self.drifts[1] + other.drifts[1],
                DVec3::ZERO,
            ],
            scales: [self.scales[0] + other.scales[0], self.scales[1] + other.scales[1], 0.0],
            lost: [self.lost[0] + other.lost[0], self.lost[1] + other.lost[1]],
            ended: (self.ended.0 + other.ended.0, self.ended.1 + other.ended.1),
        }
    }

    fn reopened(self) -> Self {
        Self::default()
    }

    fn judge(&mut self, group: &Group, verdict: &mut Verdict) {
        let (step, members) = (group.step, group.members);
        if group.is_still() {
            return;
        }
        let Some(freedom) = group.freedom() else {
            *self = self.reopened();
            return;
        };
        let [before, after] = [0, 1].map(|end| group.momenta(end));
        let weights = members.iter().map(|&it| step.stage.gravity_on(it) * step.part(it).mass);
        let weight = weights.sum::<DVec3>() * step.stage.dt;
        let (pushed, turned) =
            (after.linear - before.linear - weight, after.angular - before.angular);
        let changes = match freedom {
            Freedom::Whole if members.len() == 1 => {
                [pushed, turned, DVec3::X * (after.spin_energy - before.spin_energy)]
            }
            Freedom::Whole => [pushed, turned, DVec3::ZERO],
            Freedom::Linear => [pushed, DVec3::ZERO, DVec3::ZERO],
            Freedom::Level => [DVec3::ZERO, turned * DVec3::Y, DVec3::ZERO],
        };
        if weight != DVec3::ZERO {
            let substeps = (SUBSTEPS[1] * step.stage.dt).at_least(SUBSTEPS[0]);
            self.lost[0] += substeps * after.scales[0] * f64::from(f32::EPSILON) / 2.0;
        }
        self.lost[1] += after.levered * f64::from(f32::EPSILON) / 2.0;
        // The rounding of one step's end cancels that of the next one's start, unless the clusters have changed.
        if self.ended.0 != before.angular {
            self.lost[1] += self.ended.1 + before.rounding;
        }
        self.ended = (after.angular, after.rounding);
        let reach = greatest(members.iter().map(|&it| step.part(it).reach));
        let least = [STILL, STILL * reach, STILL * STILL].map(|it| it * group.mass);
        let clauses = match freedom {
            Freedom::Whole | Freedom::Linear => [
                ["changes its momentum", "change their momentum"],
                ["changes its angular momentum", "change their angular momentum"],
                ["changes its tilt as it tumbles"; 2],
            ],
            Freedom::Level => [["changes its angular momentum on a slippery floor"; 2]; 3],
        };
        for (index, limit) in [LINEAR, ANGULAR, TUMBLING].into_iter().enumerate() {
            self.drifts[index] += changes[index];
            self.scales[index] = greatest([self.scales[index], before.scales[index], least[index]]);
            // An impact can turn spin into speeds that are far past what the group had.
            let of_the_trace = after.scales[0] * f64::from(f32::EPSILON);
            let rounding = [self.lost[0] + of_the_trace, self.lost[1] + after.rounding, 0.0][index];
            let drift = (self.drifts[index].length() - rounding).at_least(0.0) / self.scales[index];
            verdict.note(Law::Momentum, drift / limit, || {
                let says = format!(
                    "by {}%, where {}% is allowed",
                    number(100.0 * drift),
                    number(100.0 * limit)
                );
                group.finding(Law::Momentum, members[0], clauses[index], &says)
            });
        }
    }
}

/// Which of a group's momenta nothing outside it can have changed.
#[derive(Clone, Copy)]
enum Freedom {
    Whole,
    /// Gravity turns bodies that do not feel it alike.
    Linear,
    /// A lone body on a level floor with no friction keeps its angular momentum about the vertical.
    Level,
}

#[derive(Default)]
struct Momenta {
    linear: DVec3,
    /// Each cluster's about its own centre of mass, where gravity has no torque.
    angular: DVec3,
    spin_energy: f64,
    /// What each of those three would be if none of its terms cancelled.
    scales: [f64; 3],
    /// Of the angular momentum.
    rounding: f64,
    /// Each body's momentum times its arm: what a share of error in its velocity is a share of.
    levered: f64,
}

impl Group<'_> {
    fn freedom(&self) -> Option<Freedom> {
        let step = self.step;
        let is_held_back = |&thing: &usize| {
            let ([before, after], part) = (step.ends(thing), step.part(thing));
            part.is_damped()
                || part.has_locks()
                || step.stage.assemblies.of(thing).is_some_and(|it| !it.moorings.is_empty())
                || (after.sample.asleep && !before.sample.asleep)
                || self.may_be_capped(thing)
                || step.neighbours[thing].iter().any(|&other| !step.part(other).is_dynamic())
        };
        let scale = |&thing: &usize| step.stage.gravity_on(thing);
        let falls_as_one =
            self.clusters.iter().all(|all| all.iter().all(|it| scale(it) == scale(&all[0])));
        match *self.members {
            _ if self.members.iter().any(is_held_back) => None,
            _ if !self.members.iter().any(|&it| step.may_touch_the_map(it)) => {
                Some(if falls_as_one { Freedom::Whole } else { Freedom::Linear })
            }
            [only] if self.is_on_ice(only) => Some(Freedom::Level),
            _ => None,
        }
    }

    /// The engine's limits on speed and spin are documented, and take what is over them. An impact may
    /// spin a body past its limit, and another slow it again, within a tick.
    fn may_be_capped(&self, thing: usize) -> bool {
        let (step, part, ends) = (self.step, self.step.part(thing), self.step.ends(thing));
        let closing = |&other: &usize| {
            let (theirs, reach) = (step.ends(other)[0], step.part(other).reach);
            theirs.velocity.distance(ends[0].velocity) + theirs.spin.length() * reach
        };
        let of_the_map = step.may_touch_the_map(thing).then(|| ends[0].velocity.y.abs());
        let near = step.neighbours[thing].iter().chain(step.stage.assemblies.fellows(thing));
        let impact = greatest(near.map(closing).chain(of_the_map)).at_least(0.0);
        let spin =
            greatest(ends.map(|it| part.most_spin(it.rotation, it.spin))) + part.spin_with(impact);
        let most_spin = if part.is_a_ball() { MAX_ROLL } else { MAX_SPIN };
        let speed = greatest(ends.map(|it| it.velocity.length())) + 2.0 * impact;
        speed > 0.9 * f64::from(MAX_SPEED) || spin > 0.9 * f64::from(most_spin)
    }

    fn is_on_ice(&self, thing: usize) -> bool {
        let (stage, part, sweep) =
            (self.step.stage, self.step.part(thing), &self.step.path(thing).sweep);
        let friction = || stage.friction(thing, Other::Map, sweep).map_or(0.0, |[_, most]| most);
        let rolling = stage.scene.map.iter().map(|piece| piece.rolling_resistance);
        stage.meets(thing, Other::Map)
            && stage.gravity.with_y(0.0) == DVec3::ZERO
            && rolling.chain(part.materials().map(|it| it.rolling_resistance)).all(|it| it == 0.0)
            && friction() == 0.0
            && is_a_level_sheet(&stage.walls.triangles_in(sweep), sweep)
    }

    fn momenta(&self, end: usize) -> Momenta {
        let mut all = Momenta::default();
        for cluster in self.clusters {
            let each = || cluster.iter().map(|&it| (self.step.part(it), self.step.ends(it)[end]));
            let mass: f64 = each().map(|(part, _)| part.mass).sum();
            let linear: DVec3 = each().map(|(part, it)| it.velocity * part.mass).sum();
            let centre = each().map(|(part, it)| it.centre * part.mass).sum::<DVec3>() / mass;
            all.linear += linear;
            for (part, state) in each() {
                let own = part.momentum_of(state.rotation, state.spin) * part.mass;
                let (arm, momentum) =
                    (state.centre - centre, (state.velocity - linear / mass) * part.mass);
                let whole = state.velocity.length() * part.mass;
                all.angular += own + arm.cross(momentum);
                all.spin_energy += own.dot(state.spin) / 2.0;
                all.scales[0] += whole;
                all.levered += arm.length() * whole;
                all.scales[1] +=
                    own.length() + arm.cross(momentum).length() + part.reach * momentum.length();
                all.rounding += state.rounding.length() * momentum.length()
                    + arm.length() * whole * f64::from(f32::EPSILON);
            }
        }
        all.scales[2] = all.spin_energy;
        all
    }
}
