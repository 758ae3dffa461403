//! Probes under `cargo test`.

use std::{env, ops::ControlFlow, slice, time::Duration};

use super::{
    hunt::{Point, SavedCase, Shrunk, Trier, shrink_briefly},
    runner::{self, Plan, Stop, Terms},
    testify::testify,
};
use crate::{
    error::Error,
    isolation::ExitGuard,
    probe::{Launcher, Outcome, Probe, Size, draw::DEFAULT_SEED, validate},
    program::cores::cores,
};

/// Set where only the verdict is read, as under `mutants`.
const NO_SHRINKING: &str = "FIRKIN_NO_SHRINKING";
const CASE_TIMEOUT: Duration = Duration::from_secs(60);

/// Why [`check`] did not pass. `Debug` shows the same as `Display`, so `unwrap` reads well.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The probe ran, and failed.
    #[error("{0}")]
    Failed(Box<Outcome>),
    /// The probe could not be run, for this reason.
    #[error("{0}")]
    NotRun(String),
}

impl std::fmt::Debug for CheckError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\n{self}")
    }
}

/// Runs a probe in memory, on the default seed and on every core. If a case fails, the error has
/// its shrunk inputs.
///
/// Replay commands in the result start `cargo run -p <the package under test>`.
pub fn check(probe: &Probe, size: Size) -> Result<Outcome, CheckError> {
    match testify(probe).and_then(|_| run_in_memory(probe, size)) {
        Ok(outcome) if outcome.passed() => Ok(outcome),
        Ok(mut outcome) => {
            let is_wanted = env::var_os(NO_SHRINKING).is_none() && !probe.code.has_examples();
            let first = outcome.tally.first_failures(1).first().map(|failure| failure.case);
            let shrunk = first.filter(|_| is_wanted).map(|it| shrunk(probe, DEFAULT_SEED, it..=it));
            if let Some(Ok(Some(Counterexample { case, inputs, why, .. }))) = shrunk {
                outcome.shrunk =
                    vec![format!("case {case}, shrunk: {why}"), format!("  Inputs: {inputs}")];
            }
            Err(CheckError::Failed(Box::new(outcome)))
        }
        Err(error) => Err(CheckError::NotRun(error.to_string())),
    }
}

/// A failing case, shrunk.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The index of the case that it was shrunk from.
    pub case: u64,
    /// Its inputs, as `replay` prints them.
    pub inputs: String,
    /// Why it fails.
    pub why: String,
    /// How many cases were run to shrink it.
    pub tries: u64,
    /// The text of its `.case` file, for [`saved_case`](crate::saved_case).
    pub file: String,
}

/// Runs a probe's cases in order on one thread, and shrinks the first that fails. `None` if none does.
pub fn counterexample(
    probe: &Probe,
    size: Size,
    seed: u64,
) -> Result<Option<Counterexample>, CheckError> {
    let found = validate::probes(slice::from_ref(probe))
        .and_then(|()| shrunk(probe, seed, 0..probe.cases(size)));
    found.map_err(|error| CheckError::NotRun(error.to_string()))
}

fn shrunk(
    probe: &Probe,
    seed: u64,
    cases: impl Iterator<Item = u64>,
) -> Result<Option<Counterexample>, Error> {
    // The second thread is for the inputs of a case that holds the first.
    let (trier, _guard) = (Trier::new(probe, seed, 2, CASE_TIMEOUT)?, ExitGuard::start());
    let mut trials = cases.map(|case| trier.one(Point::of_sweep(case)));
    Ok(trials.find(|trial| trial.why.is_some()).map(|failure| {
        let Shrunk { trial, tries, .. } = shrink_briefly(&trier, &failure);
        let inputs = trier.inputs(&trial.point);
        Counterexample {
            case: trial.point.index,
            inputs: inputs.strip_prefix("Inputs: ").unwrap_or(&inputs).to_owned(),
            file: SavedCase::text(&trier, &trial),
            why: trial.why.unwrap_or_default(),
            tries,
        }
    }))
}

fn run_in_memory(probe: &Probe, size: Size) -> Result<Outcome, Error> {
    validate::probes(slice::from_ref(probe))?;
    let program = match env::var("CARGO_PKG_NAME") {
        Ok(package) => format!("cargo run -p {package} --"),
        Err(_) => "cargo run --".into(),
    };
    let launcher = Launcher { program, options: String::new() };
    let probes = vec![(probe.clone(), probe.cases(size))];
    let plan = Plan {
        probes,
        seed: DEFAULT_SEED,
        launcher,
        shard: None,
        is_budgeted: false,
        sparse: vec![false],
    };
    let jobs = cores().min(probe.cases(size).try_into().unwrap_or(usize::MAX));
    let (terms, mut ledgers) = (Terms { jobs, ..Terms::default() }, plan.new_ledgers());
    let _guard = ExitGuard::start();
    match runner::run(&plan, terms, &mut ledgers, |_| ControlFlow::Continue(())) {
        Ok(()) => Ok(plan.outcomes(&ledgers).remove(0)),
        Err(Stop::Failed(error)) => Err(error),
        Err(_) => unreachable!("there is no timeout, and nothing interrupts"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probe::{Figure, tally::FAILURES_KEPT};

    #[test]
    fn a_failure_names_its_worst_case_and_counts_those_that_it_does_not_list() {
        let probe = Probe::new("high", "", |draw| draw.index(), |&x, record| record.figure("x", x));
        let probe = probe.cases(9, 9, 9).figure(Figure::new("x", "").at_least(2.0).at_most(3.0));
        let Err(CheckError::Failed(outcome)) = check(&probe.build(), Size::Quick) else { panic!() };
        let text = outcome.to_string();
        assert!(
            text.contains("8 at worst, in case 8") && text.contains("and 4 more failures"),
            "{text}"
        );
        assert_eq!(outcome.tally.first_failures(99).len(), FAILURES_KEPT);
    }
}
