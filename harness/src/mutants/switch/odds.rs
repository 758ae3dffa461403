//! Which check to try first: the one likeliest to kill for the time that it takes.

use std::collections::{BTreeMap, BTreeSet};

use super::check::Check;
use crate::mutants::{
    Mutant, Origin, Plan,
    catalogue::{Rule, is_check},
};

/// The least that it takes to start a check.
const LEAST_SECONDS: f64 = 0.005;
/// The chance given to a check that has not been tried.
const FIRST_GUESS: f64 = 0.2;
/// Mutants this many lines apart, or fewer, tend to die alike.
const NEAR_LINES: usize = 12;

pub(super) struct Odds<'a> {
    plan: &'a Plan,
    /// By a mutant's id, a test that killed it in an earlier run.
    killers: BTreeMap<String, String>,
    /// For each check, the file and line of each caught mutant that it was tried on, and if it caught it.
    trials: BTreeMap<String, Vec<(&'a str, usize, bool)>>,
    /// The rules that a check of their own has been seen to pin.
    pinned: BTreeSet<&'a str>,
}

impl<'a> Odds<'a> {
    pub fn new(plan: &'a Plan, killers: BTreeMap<String, String>) -> Self {
        Odds { plan, killers, trials: BTreeMap::new(), pinned: BTreeSet::new() }
    }

    /// The last of the checks `tried` caught the mutant, and `killed_by` are the tests that failed.
    pub fn learn(&mut self, mutant: &'a Mutant, tried: &[&Check], killed_by: &[String]) {
        for (count, check) in (1..).zip(tried) {
            let trial = (mutant.file.as_str(), mutant.start.line, count == tried.len());
            self.trials.entry(check.name().into()).or_default().push(trial);
        }
        let pinned = rules_of(mutant, self.plan).filter(|rule| has_any(rule, killed_by));
        self.pinned.extend(pinned.map(|rule| rule.id.as_str()));
    }

    /// Only a rule's own checks can show it pinned. So they come first until they have, and always
    /// for a named mutant.
    pub fn sort(&self, checks: &mut [&Check], mutant: &Mutant) {
        let is_open = |it: &&Rule| mutant.origin == Origin::Named || !self.pinned.contains(&*it.id);
        let rules: Vec<_> = rules_of(mutant, self.plan).filter(is_open).collect();
        let killer = self.killers.get(&mutant.id);
        checks.sort_by_cached_key(|check| {
            let is_own = rules.iter().any(|rule| has_any(rule, &check.tests));
            let has_killed_it = killer.is_some_and(|test| check.tests.contains(test));
            let seconds_a_kill = (check.seconds + LEAST_SECONDS) / self.chance(check, mutant);
            // The bits of positive numbers are in their order.
            (!is_own, !has_killed_it, seconds_a_kill.to_bits())
        });
    }

    /// Its record anywhere is the first guess at its record in the file, that at its record nearby,
    /// and that at its record on the line.
    fn chance(&self, check: &Check, mutant: &Mutant) -> f64 {
        let mut tallies = [(0.0, 0.0); 4];
        for &(file, line, caught) in self.trials.get(check.name()).into_iter().flatten() {
            let closeness = match line.abs_diff(mutant.start.line) {
                _ if file != mutant.file => 0,
                0 => 3,
                1..=NEAR_LINES => 2,
                _ => 1,
            };
            for (kills, tries) in &mut tallies[..=closeness] {
                *kills += f64::from(caught);
                *tries += 1.0;
            }
        }
        tallies.iter().fold(FIRST_GUESS, |guess, (kills, tries)| (kills + guess) / (tries + 1.0))
    }
}

fn rules_of<'a>(mutant: &Mutant, plan: &'a Plan) -> impl Iterator<Item = &'a Rule> {
    plan.rules.iter().filter(|rule| mutant.rules.contains(&rule.id))
}

fn has_any<'t>(rule: &Rule, tests: impl IntoIterator<Item = &'t String>) -> bool {
    tests.into_iter().any(|test| rule.checks.iter().any(|check| is_check(check, test)))
}
