//! The `energy` law: with nothing driving it, a group's energy never rises.

use glam::DVec3;

use super::Law;
use super::group::{Account, Group};
use super::springs;
use super::verdict::Verdict;
use crate::oracle::{Limited, greatest, least};
use crate::wording::number;

/// The share of what it started with that a group may gain.
const ENERGY: f64 = 0.01;
/// In m/s. The energy of so slow a speed may be gained as well, by a group that started with none.
const STILL: f64 = 0.01;
/// A group that comes up out of its overlaps rises by their sum, up to so many times the deepest.
const MOST_LAYERS: f64 = 10.0;

#[derive(Clone, Copy, Default)]
pub struct Energy {
    /// The lowest so far, and what it was at the start. `None` until a step has been seen.
    energies: Option<[f64; 2]>,
    /// The potential of the lowest point that the group has reached, for a kilogram; and the same for
    /// one that falls upwards.
    floors: [f64; 2],
    /// The most that it has started with, above that floor.
    wealth: f64,
    /// How it first rose past the limit.
    cause: Option<&'static str>,
}

impl Account for Energy {
    fn joined(self, other: Self) -> Self {
        let both = self.energies.zip(other.energies);
        Self {
            energies: both.map(|(a, b)| [a[0] + b[0], a[1] + b[1]]),
            floors: lower(self.floors, other.floors),
            wealth: self.wealth + other.wealth,
            cause: self.cause.or(other.cause),
        }
    }

    fn reopened(self) -> Self {
        Self { wealth: self.wealth, ..Self::default() }
    }

    fn judge(&mut self, group: &Group, verdict: &mut Verdict) {
        if group.assemblies().any(|it| group.step.is_powered(it.bodies[0])) {
            *self = self.reopened();
            return;
        } else if self.energies.is_some() && group.is_still() {
            return;
        }
        let [lowest, start] = self.energies.unwrap_or_else(|| {
            self.floors = group.floors(0);
            [group.energy(0) + group.sunk(0), group.energy(0)]
        });
        let now = group.energy(1);
        self.floors = lower(self.floors, group.floors(1));
        let [down, up] = group.weights();
        self.wealth = self.wealth.at_least(start - down * self.floors[0] - up * self.floors[1]);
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
}

fn lower(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].at_most(b[0]), a[1].at_most(b[1])]
}

impl Group<'_> {
    fn energy_of(&self, thing: usize, end: usize) -> f64 {
        let (state, part) = (self.step.ends(thing)[end], self.step.part(thing));
        part.mass
            * (state.kinetic_energy(part) - self.step.stage.gravity_on(thing).dot(state.centre))
    }

    fn energy(&self, end: usize) -> f64 {
        let springs = &[self.step.before, &self.step.after][end].springs;
        let sprung = self.assemblies().flat_map(|it| &it.joints).map(|&joint| springs[joint]);
        self.members.iter().map(|&thing| self.energy_of(thing, end)).chain(sprung).sum()
    }

    /// The mass that gravity draws down, and that which it draws up, each times its scale.
    fn weights(&self) -> [f64; 2] {
        let parts = || self.members.iter().map(|&thing| self.step.part(thing));
        [1.0, -1.0]
            .map(|way| parts().map(|it| it.mass * (way * it.gravity_scale()).at_least(0.0)).sum())
    }

    fn floors(&self, end: usize) -> [f64; 2] {
        [self.step.stage.gravity, -self.step.stage.gravity].map(|gravity| match gravity {
            DVec3::ZERO => 0.0,
            _ => least(self.each(end).map(|(_, state)| -state.extent(gravity) * gravity.length())),
        })
    }

    /// The energy that it may regain by rising out of its overlaps, as its joints close, or by rounding.
    fn sunk(&self, end: usize) -> f64 {
        let (frame, gravity) = ([self.step.before, &self.step.after][end], self.step.stage.gravity);
        let depths = || {
            self.members
                .iter()
                .flat_map(|&it| frame.contacts_of(it))
                .map(|it| (-it.gap).at_least(0.0))
        };
        let rise = depths().sum::<f64>().at_most(MOST_LAYERS * greatest(depths()).at_least(0.0));
        let links =
            || self.assemblies().flat_map(|it| &it.joints).map(|&it| self.step.stage.link(it));
        // A joint that turns back into line swings all that hangs on it.
        let places = || self.each(end).map(|(_, state)| state.centre);
        let first = places().next().unwrap_or_default();
        let span = greatest(places().map(|it| it.distance(first)));
        let sag: f64 = links().map(|link| link.gap() + link.misalignment() * span).sum();
        let weigh = |&thing: &usize| {
            let weight = self.step.stage.gravity_on(thing) * self.step.part(thing).mass;
            frame.state(thing).rounding_along(weight)
        };
        let blur = greatest(self.each(end).map(|(_, state)| 2.0 * state.rounding.length()));
        let of_springs = links().map(|it| springs::doubt(it, &self.step.stage.parts, blur));
        let rounding: f64 = self.members.iter().map(weigh).chain(of_springs).sum();
        self.weights().iter().sum::<f64>() * gravity.length() * (rise + sag) + 2.0 * rounding
    }

    fn cause_of_a_gain(&self) -> &'static str {
        let step = self.step;
        let near = || self.members.iter().flat_map(|&it| &step.neighbours[it]);
        let bodies = near().chain(self.members).flat_map(|&it| step.part(it).materials());
        let pieces = step.stage.scene.whole_map().map(|piece| piece.restitution);
        if self.assemblies().next().is_some() {
            "with joints"
        } else if near().next().is_none()
            && !self.members.iter().any(|&it| step.may_touch_the_map(it))
        {
            "in free flight"
        } else if pieces.chain(bodies.map(|it| it.restitution)).any(|it| it > 0.0) {
            "with restitution"
        } else {
            "with no restitution"
        }
    }
}
