//! A probe's verdict, and how it reads in a terminal.

use std::fmt;

use super::{
    Figure, Launcher, Probe,
    features::Coverage,
    kinds::Group,
    rounding::brief,
    tally::{FigureTally, Tally},
};
use crate::wording::{counted, grouped, printable, table};

/// Failures of limits listed under a probe in a terminal, and as many others. The report has more.
const FAILURES_SHOWN: usize = 3;

/// The result of running a probe. It displays as its figures against their limits, and each of its
/// first failures with the command that replays it.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) probe: Probe,
    pub(crate) tally: Tally,
    pub(crate) seed: u64,
    pub(crate) launcher: Launcher,
    /// Whether these are too few of the probe's cases to hold an unreached mark against it.
    pub(crate) is_part: bool,
    /// Lines on a failure that has been shrunk.
    pub(crate) shrunk: Vec<String>,
}

impl Outcome {
    /// Whether some cases ran, none failed, no tail is too long, and every required mark was reached.
    pub fn passed(&self) -> bool {
        (self.tally.cases > 0 || self.is_part)
            && self.tally.failed == 0
            && self.unreached().next().is_none()
            && (self.is_part || self.tails().all(|(_, count, most)| count <= most))
    }

    /// Each figure that has cases in its tail, how many, and how many it may have.
    fn tails(&self) -> impl Iterator<Item = (&Figure, u64, u64)> {
        self.figures().filter(|(_, tally)| tally.tail > 0).filter_map(|(figure, tally)| {
            Some((figure, tally.tail, self.tally.cases / figure.tail?.one_in))
        })
    }

    /// `; depth has a tail of 2, and may have 5`, for each figure that has one.
    pub(crate) fn about_tails(&self) -> String {
        let about = |(figure, count, most): (&Figure, u64, u64)| {
            let (count, most) = (grouped(count), grouped(most));
            format!("; {} has a tail of {count}, and may have {most}", figure.name)
        };
        self.tails().map(about).collect()
    }

    /// A figure's worst value against its limit. `None` if it is not declared, or was missing.
    pub fn worst(&self, figure: &str) -> Option<f64> {
        let (_, tally) = self.figures().find(|(found, _)| found.name == figure)?;
        Some(tally.worst.first()?.value?.to_f64())
    }

    pub(crate) fn figures(&self) -> impl Iterator<Item = (&Figure, &FigureTally)> {
        self.probe.spec.figures.iter().zip(&self.tally.figures)
    }

    pub(crate) fn kinds(&self) -> Vec<Group<'_>> {
        self.tally.kinds.groups(self.probe.name(), &self.probe.spec.figures)
    }

    /// `None` without features, and for a probe of one case, which is not meant to cover them.
    pub(crate) fn coverage(&self) -> Option<Coverage<'_>> {
        let (spec, tally) = (&self.probe.spec, &self.tally.features);
        let is_single = spec.cases == [1; 3] && self.tally.cases <= 1;
        let has_any = !spec.features.names.is_empty() && !is_single;
        has_any.then_some(Coverage { features: &spec.features, tally })
    }

    /// The required marks that no case reached, if that fails the probe.
    pub(crate) fn unreached(&self) -> impl Iterator<Item = &str> {
        self.not_yet_reached().filter(|_| !self.is_part)
    }

    fn not_yet_reached(&self) -> impl Iterator<Item = &str> {
        let marks = self.tally.marks.iter();
        marks.filter(|(_, count)| **count == 0).map(|(mark, _)| mark.as_str())
    }

    pub(crate) fn complaint_about(&self, unreached: &str) -> String {
        format!(
            "no case reached \"{unreached}\", which this probe must reach: either the cases no \
             longer get there, or {} (a small --cases or --size) did not give them the chance",
            counted(self.tally.cases, "case")
        )
    }

    pub(crate) fn replay_command(&self, case: u64) -> String {
        let (launcher, probe, seed) = (self.launcher.of("replay"), self.probe.name(), self.seed);
        format!("{launcher} {probe} {case} --seed {seed}")
    }

    /// `216 cases`, or `3 of 216 cases failed`.
    pub(crate) fn score(&self) -> String {
        let cases = counted(self.tally.cases, "case");
        let score = match self.tally.failed {
            0 => cases,
            failed => format!("{} of {cases} failed", grouped(failed)),
        };
        score + &self.about_tails()
    }

    fn figure_line(&self, figure: &Figure, tally: &FigureTally) -> [String; 4] {
        let worst = tally.worst.first();
        let value = brief(figure, worst.and_then(|worst| worst.value));
        let value = match worst {
            Some(worst) if self.tally.cases > 1 => {
                format!("{value} at worst, in case {}", worst.case)
            }
            _ => value,
        };
        let verdict = match tally.failed {
            0 => String::new(),
            failed => format!("FAILED in {}", counted(failed, "case")),
        };
        [figure.name.clone(), value, figure.demand(), verdict]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.passed() { "ok  " } else { "FAIL" };
        writeln!(f, "{verdict}  {}: {}", self.probe.name(), self.score())?;
        let lines = self.figures().map(|(figure, tally)| self.figure_line(figure, tally));
        f.write_str(&table("      ", &lines.collect::<Vec<_>>()))?;
        if let Some(coverage) = self.coverage() {
            writeln!(f, "      {coverage}")?;
        }
        for group in self.kinds() {
            f.write_str(&group.terminal("      "))?;
        }
        for mark in self.unreached() {
            writeln!(f, "      {}", self.complaint_about(mark))?;
        }
        for mark in self.not_yet_reached().filter(|_| self.is_part) {
            writeln!(f, "      not reached, in too few cases to judge: {mark}")?;
        }
        let failures = self.tally.first_failures(FAILURES_SHOWN);
        for failure in &failures {
            writeln!(f, "      case {}: {}", failure.case, failure.why)?;
            writeln!(f, "        {}", self.replay_command(failure.case))?;
        }
        if let more @ 1.. = self.tally.failed - failures.len() as u64 {
            writeln!(f, "      and {}", counted(more, "more failure"))?;
        }
        self.shrunk.iter().try_for_each(|line| writeln!(f, "      {}", printable(line)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_probe_with_no_cases_has_not_passed_unless_it_is_a_part() {
        let probe = Probe::new("empty", "", |_| (), |_, _| {}).build();
        let (tally, launcher) = (Tally::new(&probe), Launcher::default());
        let outcome = Outcome { probe, tally, seed: 1, launcher, is_part: false, shrunk: vec![] };
        assert!(!outcome.passed() && Outcome { is_part: true, ..outcome }.passed());
    }

    #[test]
    fn a_tail_is_told_and_fails_the_probe_once_it_is_too_long() {
        let outcome = |over: u64| {
            let next = std::sync::atomic::AtomicU64::new(0);
            let run = move |_: &(), record: &mut crate::probe::Record| {
                let case = next.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
                record.figure("x", if case < over { 2.0 } else { 1.0 });
            };
            let figure = Figure::new("x", "").at_most(4.0).nearly_always_at_most(1.0, 10);
            let probe = Probe::new("p", "", |_| (), run).figure(figure).build();
            let (mut tally, mut bench) =
                (Tally::new(&probe), crate::probe::case::Bench::new(&probe, 1));
            (0..20).for_each(|case| tally.add(&bench.run(case)));
            let (probe, launcher) = (probe.clone(), Launcher::default());
            Outcome { probe, tally, seed: 1, launcher, is_part: false, shrunk: vec![] }
        };
        assert_eq!(outcome(0).score(), "20 cases");
        assert_eq!(outcome(2).score(), "20 cases; x has a tail of 2, and may have 2");
        assert!(outcome(2).passed() && !outcome(3).passed());
    }

    #[test]
    fn coverage_is_told_of_a_probe_with_features_unless_it_is_of_one_case_and_ran_once() {
        let is_told = |features: &[&str], full: u64, ran: u64| {
            let probe = Probe::new("p", "", |_| (), |_, _| {}).features(features);
            let probe = probe.cases(1, full, full).build();
            let (mut tally, launcher) = (Tally::new(&probe), Launcher::default());
            tally.cases = ran;
            Outcome { probe, tally, seed: 1, launcher, is_part: false, shrunk: vec![] }
                .coverage()
                .is_some()
        };
        assert!(is_told(&["a"], 9, 1) && is_told(&["a"], 1, 2));
        assert!(!is_told(&["a"], 1, 1) && !is_told(&[], 9, 9));
    }
}
