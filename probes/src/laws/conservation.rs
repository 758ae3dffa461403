//! The `energy` and `momentum` laws.
//!
//! Bodies that have never come near each other are separate scenes, and each such group keeps its
//! own account. So a large body does not hide a small one's gain, nor does a driver far away excuse it.

use std::collections::BTreeMap;

use glam::DVec3;

use super::Law;
use super::overlaps::Overlaps;
use super::sets::Sets;
use super::stage::Other;
use super::state::State;
use super::step::Step;
use super::verdict::{Finding, Kind, Verdict};
use crate::oracle::{Limited, Solid, greatest, is_a_level_sheet, least};
use crate::scene::limits::{MAX_ROLL, MAX_SPEED, MAX_SPIN};
use crate::wording::number;

/// Shares of what a group has.
const ENERGY: f64 = 0.01;
const LINEAR: f64 = 1e-4;
const ANGULAR: f64 = 0.01;
/// A lone body's tilt to its angular momentum is set by its energy, which goes as the square.
const TUMBLING: f64 = 2.0 * ANGULAR;
/// In m/s. Slower than this is rest, and so the least that a share is taken of.
const STILL: f64 = 0.01;
/// An engine may round a velocity so many times a tick, or so many times a second.
const SUBSTEPS: [f64; 2] = [4.0, 240.0];
/// A group that comes up out of its overlaps rises by their sum, up to so many times the deepest.
const MOST_LAYERS: f64 = 10.0;

#[derive(Clone, Copy, Default)]
struct Account {
    /// The lowest energy so far, and what it was at the start. `None` until a step has been seen.
    energies: Option<[f64; 2]>,
    /// The potential of the lowest point that the group has reached, for a kilogram.
    floor: f64,
    /// The energy above that floor, at least.
    wealth: f64,
    /// Linear momentum, angular momentum and a lone body's energy of spin.
    drifts: [DVec3; 3],
    scales: [f64; 3],
    /// What adding gravity to f32 velocities, a little at a time, can have lost of the first.
    lost: f64,
    /// How its energy first rose past the limit.
    cause: Option<&'static str>,
}

pub struct Conservation {
    groups: Sets,
    accounts: Vec<Account>,
}

/// The bodies of one account, in one step.
struct Group<'a> {
    step: &'a Step<'a>,
    members: &'a [usize],
    mass: f64,
}

impl Conservation {
    pub fn new(things: usize) -> Self {
        Self { groups: Sets::new(things), accounts: vec![Account::default(); things] }
    }

    /// For a body that has left the world: its group's totals are no longer what they were.
    pub fn forget(&mut self, thing: usize) {
        let account = &mut self.accounts[self.groups.root(thing)];
        *account = Account { wealth: account.wealth, ..Account::default() };
    }

    pub fn judge(
        &mut self,
        step: &Step,
        clusters: &[Vec<usize>],
        overlaps: &Overlaps,
        verdict: &mut Verdict,
    ) {
        for pair in clusters.iter().flat_map(|cluster| cluster.windows(2)) {
            if let Some([kept, gone]) = self.groups.join(pair[0], pair[1]) {
                self.accounts[kept] = self.accounts[kept].joined(self.accounts[gone]);
            }
        }
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for cluster in clusters {
            groups.entry(self.groups.root(cluster[0])).or_default().extend(cluster);
        }
        for (root, members) in &groups {
            let account = &mut self.accounts[*root];
            let group =
                Group { step, members, mass: members.iter().map(|&it| step.part(it).mass).sum() };
            if members.iter().any(|&it| step.is_driven(it) || overlaps.is_excused(it)) {
                *account = Account { wealth: account.wealth, ..Account::default() };
            } else if members.iter().any(|&it| !step.path(it).is_still) {
                account.judge_energy(&group, verdict);
                account.judge_momentum(&group, verdict);
            } else if account.energies.is_none() {
                account.judge_energy(&group, verdict);
            }
        }
    }
}

impl Account {
    fn joined(self, other: Self) -> Self {
        let both = self.energies.zip(other.energies);
        Self {
            energies: both.map(|(a, b)| [a[0] + b[0], a[1] + b[1]]),
            floor: self.floor.at_most(other.floor),
            wealth: self.wealth + other.wealth,
            lost: self.lost + other.lost,
            cause: self.cause.or(other.cause),
            drifts: [
                self.drifts[0] + other.drifts[0],
                self.drifts[1] + other.drifts[1],
                DVec3::ZERO,
            ],
            scales: [self.scales[0] + other.scales[0], self.scales[1] + other.scales[1], 0.0],
        }
    }

    fn judge_energy(&mut self, group: &Group, verdict: &mut Verdict) {
        let [lowest, start] = self.energies.unwrap_or_else(|| {
            self.floor = group.floor(0);
            [group.energy(0) + group.sunk(0), group.energy(0)]
        });
        let now = group.energy(1);
        self.floor = self.floor.at_most(group.floor(1));
        self.wealth = self.wealth.at_least(start - group.mass * self.floor);
        self.energies = Some([lowest.at_most(now + group.sunk(1)), start]);
        let allowed = ENERGY * self.wealth + group.mass * STILL * STILL / 2.0;
        verdict.note(Law::Energy, (now - lowest) / allowed, || {
            let gain = |&thing: &usize| group.energy_of(thing, 1) - group.energy_of(thing, 0);
            let thing = *group
                .members
                .iter()
                .max_by(|a, b| gain(a).total_cmp(&gain(b)))
                .expect("a group has bodies");
            let cause = *self.cause.get_or_insert_with(|| group.cause_of_a_gain());
            let says = format!(
                "{} J more than at its lowest, where {} J is allowed",
                number(now - lowest),
                number(allowed)
            );
            let mut finding =
                group.finding(Law::Energy, thing, ["gains energy", "gain energy"], &says);
            finding.kind.cause = cause;
            finding
        });
    }

    fn judge_momentum(&mut self, group: &Group, verdict: &mut Verdict) {
        let (step, members) = (group.step, group.members);
        let Some(freedom) = group.freedom() else {
            (self.drifts, self.scales, self.lost) = Default::default();
            return;
        };
        let [before, after] = [0, 1].map(|end| group.momenta(end));
        let weight = step.stage.gravity * step.stage.dt * group.mass;
        let (pushed, turned) =
            (after.linear - before.linear - weight, after.angular - before.angular);
        let changes = match freedom {
            Freedom::Whole if members.len() == 1 => {
                [pushed, turned, DVec3::X * (after.spin_energy - before.spin_energy)]
            }
            Freedom::Whole => [pushed, turned, DVec3::ZERO],
            Freedom::Level => [DVec3::ZERO, turned * DVec3::Y, DVec3::ZERO],
        };
        if weight != DVec3::ZERO {
            let substeps = (SUBSTEPS[1] * step.stage.dt).at_least(SUBSTEPS[0]);
            self.lost += substeps * after.scales[0] * f64::from(f32::EPSILON) / 2.0;
        }
        let reach = greatest(members.iter().map(|&it| step.part(it).reach));
        let least = [STILL, STILL * reach, STILL * STILL].map(|it| it * group.mass);
        let clauses = match freedom {
            Freedom::Whole => [
                ["changes its momentum", "change their momentum"],
                ["changes its angular momentum", "change their angular momentum"],
                ["changes its tilt as it tumbles"; 2],
            ],
            Freedom::Level => [["changes its angular momentum on a slippery floor"; 2]; 3],
        };
        for (index, limit) in [LINEAR, ANGULAR, TUMBLING].into_iter().enumerate() {
            self.drifts[index] += changes[index];
            self.scales[index] = greatest([self.scales[index], before.scales[index], least[index]]);
            let rounding = [self.lost, before.rounding + after.rounding, 0.0][index];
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
    /// A lone body on a level floor with no friction keeps its angular momentum about the vertical.
    Level,
}

struct Momenta {
    linear: DVec3,
    /// About the group's centre of mass, where gravity has no torque.
    angular: DVec3,
    spin_energy: f64,
    /// What each of those three would be if none of its terms cancelled.
    scales: [f64; 3],
    /// Of the angular momentum.
    rounding: f64,
}

impl Group<'_> {
    /// Each body's mass and its state at one `end` of the step.
    fn each(&self, end: usize) -> impl Iterator<Item = (f64, &State)> {
        self.members.iter().map(move |&it| (self.step.part(it).mass, self.step.ends(it)[end]))
    }

    fn energy_of(&self, thing: usize, end: usize) -> f64 {
        let (state, part) = (self.step.ends(thing)[end], self.step.part(thing));
        part.mass * (state.kinetic_energy(part) - self.step.stage.gravity.dot(state.centre))
    }

    fn energy(&self, end: usize) -> f64 {
        self.members.iter().map(|&thing| self.energy_of(thing, end)).sum()
    }

    fn floor(&self, end: usize) -> f64 {
        let gravity = self.step.stage.gravity;
        let potential = |solid: &Solid| {
            if gravity == DVec3::ZERO { 0.0 } else { -solid.extent(gravity) * gravity.length() }
        };
        least(self.each(end).map(|(_, state)| potential(&state.solid)))
    }

    /// The energy that it may regain by rising out of its overlaps, or by rounding.
    fn sunk(&self, end: usize) -> f64 {
        let (frame, gravity) = ([self.step.before, &self.step.after][end], self.step.stage.gravity);
        let depths = || {
            self.members
                .iter()
                .flat_map(|&it| frame.contacts_of(it))
                .map(|it| (-it.gap).at_least(0.0))
        };
        let rise = depths().sum::<f64>().at_most(MOST_LAYERS * greatest(depths()).at_least(0.0));
        let rounding: f64 =
            self.each(end).map(|(mass, state)| mass * state.rounding_along(gravity)).sum();
        self.mass * gravity.length() * rise + 2.0 * rounding
    }

    fn cause_of_a_gain(&self) -> &'static str {
        let step = self.step;
        let near = || self.members.iter().flat_map(|&it| &step.neighbours[it]);
        let bodies = near().chain(self.members).filter_map(|&it| step.part(it).body);
        let pieces = step.stage.scene.map.iter().map(|piece| piece.restitution);
        if near().next().is_none() && !self.members.iter().any(|&it| step.may_touch_the_map(it)) {
            "in free flight"
        } else if pieces.chain(bodies.map(|it| it.restitution)).any(|it| it > 0.0) {
            "with restitution"
        } else {
            "with no restitution"
        }
    }

    fn freedom(&self) -> Option<Freedom> {
        let step = self.step;
        let is_held_back = |&thing: &usize| {
            let ([before, after], part) = (step.ends(thing), step.part(thing));
            part.is_damped()
                || (after.sample.asleep && !before.sample.asleep)
                || self.may_be_capped(thing)
                || step.neighbours[thing].iter().any(|&other| !step.part(other).is_dynamic())
        };
        match *self.members {
            _ if self.members.iter().any(is_held_back) => None,
            _ if !self.members.iter().any(|&it| step.may_touch_the_map(it)) => Some(Freedom::Whole),
            [only] if self.is_on_ice(only) => Some(Freedom::Level),
            _ => None,
        }
    }

    /// The engine's limits on speed and spin are documented, and take what is over them. A blow may
    /// spin a body past its limit, and another slow it again, within a tick.
    fn may_be_capped(&self, thing: usize) -> bool {
        let (step, part, ends) = (self.step, self.step.part(thing), self.step.ends(thing));
        let closing = |&other: &usize| {
            let (theirs, reach) = (step.ends(other)[0], step.part(other).reach);
            theirs.velocity.distance(ends[0].velocity) + theirs.spin.length() * reach
        };
        let of_the_map = step.may_touch_the_map(thing).then(|| ends[0].velocity.y.abs());
        let blow =
            greatest(step.neighbours[thing].iter().map(closing).chain(of_the_map)).at_least(0.0);
        let spin =
            greatest(ends.map(|it| part.most_spin(it.rotation, it.spin))) + part.spin_with(blow);
        let most_spin = if part.is_a_ball() { MAX_ROLL } else { MAX_SPIN };
        let speed = greatest(ends.map(|it| it.velocity.length())) + 2.0 * blow;
        speed > 0.9 * f64::from(MAX_SPEED) || spin > 0.9 * f64::from(most_spin)
    }

    fn is_on_ice(&self, thing: usize) -> bool {
        let (stage, part, sweep) =
            (self.step.stage, self.step.part(thing), &self.step.path(thing).sweep);
        let friction = || stage.walls.friction_in(sweep).map_or(0.0, |[_, most]| most);
        let rolling = stage.scene.map.iter().map(|piece| piece.rolling_resistance);
        stage.meets(thing, Other::Map)
            && stage.gravity.with_y(0.0) == DVec3::ZERO
            && rolling.chain(part.body.map(|body| body.rolling_resistance)).all(|it| it == 0.0)
            && (part.friction() == 0.0 || friction() == 0.0)
            && is_a_level_sheet(&stage.walls.triangles_in(sweep), sweep)
    }

    fn momenta(&self, end: usize) -> Momenta {
        let linear: DVec3 = self.each(end).map(|(mass, it)| it.velocity * mass).sum();
        let centre = self.each(end).map(|(mass, it)| it.centre * mass).sum::<DVec3>() / self.mass;
        let mut all = Momenta {
            linear,
            angular: DVec3::ZERO,
            spin_energy: 0.0,
            scales: [0.0; 3],
            rounding: 0.0,
        };
        for &thing in self.members {
            let (state, part) = (self.step.ends(thing)[end], self.step.part(thing));
            let own = part.momentum_of(state.rotation, state.spin) * part.mass;
            let momentum = (state.velocity - linear / self.mass) * part.mass;
            let arm = state.centre - centre;
            all.angular += own + arm.cross(momentum);
            all.spin_energy += own.dot(state.spin) / 2.0;
            all.scales[0] += state.velocity.length() * part.mass;
            all.scales[1] +=
                own.length() + arm.cross(momentum).length() + part.reach * momentum.length();
            let speed_rounding = state.velocity.length() * f64::from(f32::EPSILON) * part.mass;
            all.rounding +=
                state.rounding.length() * momentum.length() + arm.length() * speed_rounding;
        }
        all.scales[2] = all.spin_energy;
        all
    }

    /// `clauses` are for one body and for several.
    fn finding(&self, law: Law, thing: usize, clauses: [&'static str; 2], says: &str) -> Finding {
        let part = self.step.part(thing);
        let (kind, who) = match self.members.len() {
            1 => {
                (Kind::new(law, part.label, clauses[0]), format!("`{}` {}", part.name, clauses[0]))
            }
            count => (
                Kind::new(law, Kind::SEVERAL, clauses[1]),
                format!("`{}` and {} more {}", part.name, count - 1, clauses[1]),
            ),
        };
        Finding {
            kind,
            thing,
            place: self.step.after.state(thing).centre,
            says: format!("{who}: {says}"),
        }
    }
}
