//! Which check to try first: the one likeliest to kill for the time that it takes.

use std::collections::BTreeMap;

use super::suite::Check;
use crate::{
    catalogue::is_check,
    mutants::{Mutant, Plan},
};

/// What it takes to start a check, which the meter is too coarse to see.
const LEAST_SECONDS: f64 = 0.02;
/// The chance given to a check that has not been tried.
const FIRST_GUESS: f64 = 0.2;
/// Mutants this many lines apart, or fewer, tend to die alike.
const NEAR_LINES: usize = 12;

/// For each check, the file and line of each caught mutant that it was tried on, and if it caught it.
#[derive(Default)]
pub(super) struct Odds<'a>(BTreeMap<String, Vec<(&'a str, usize, bool)>>);

impl<'a> Odds<'a> {
    /// The last of the checks `tried` caught the mutant.
    pub fn learn(&mut self, mutant: &'a Mutant, tried: &[&Check]) {
        for (count, check) in (1..).zip(tried) {
            let trial = (mutant.file.as_str(), mutant.start.line, count == tried.len());
            self.0.entry(check.name().into()).or_default().push(trial);
        }
    }

    /// The checks of the mutant's own rules come first, since only they can show a rule pinned.
    pub fn sort(&self, checks: &mut [&Check], mutant: &Mutant, plan: &Plan) {
        let rules = plan.rules.iter().filter(|rule| mutant.rules.contains(&rule.id));
        let own: Vec<_> = rules.flat_map(|rule| &rule.checks).collect();
        checks.sort_by_cached_key(|check| {
            let is_own = check.tests.iter().any(|test| own.iter().any(|it| is_check(it, test)));
            let seconds_a_kill = (check.seconds + LEAST_SECONDS) / self.chance(check, mutant);
            // The bits of positive numbers are in their order.
            (!is_own, seconds_a_kill.to_bits())
        });
    }

    /// Its record anywhere is the first guess at its record in the file, and that at its record nearby.
    fn chance(&self, check: &Check, mutant: &Mutant) -> f64 {
        let mut tallies = [(0.0, 0.0); 3];
        for &(file, line, caught) in self.0.get(check.name()).into_iter().flatten() {
            let in_file = file == mutant.file;
            let is_near = in_file && line.abs_diff(mutant.start.line) <= NEAR_LINES;
            for (kills, tries) in &mut tallies[..1 + usize::from(in_file) + usize::from(is_near)] {
                *kills += f64::from(caught);
                *tries += 1.0;
            }
        }
        tallies.iter().fold(FIRST_GUESS, |guess, (kills, tries)| (kills + guess) / (tries + 1.0))
    }
}
