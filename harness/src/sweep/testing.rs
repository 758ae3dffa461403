//! Probes under `cargo test`.

use std::{env, ops::ControlFlow, slice};

use super::runner::{self, Plan, Stop, Terms};
use crate::{
    error::Error,
    isolation::ExitGuard,
    probe::{Outcome, Probe, Size, draw::DEFAULT_SEED, validate},
    program::cores::cores,
};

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

/// Runs a probe in memory, on the default seed and on every core.
///
/// Replay commands in the result start `cargo run -p <the package under test>`.
pub fn check(probe: &Probe, size: Size) -> Result<Outcome, CheckError> {
    match run_in_memory(probe, size) {
        Ok(outcome) if outcome.passed() => Ok(outcome),
        Ok(outcome) => Err(CheckError::Failed(Box::new(outcome))),
        Err(error) => Err(CheckError::NotRun(error.to_string())),
    }
}

fn run_in_memory(probe: &Probe, size: Size) -> Result<Outcome, Error> {
    validate::probes(slice::from_ref(probe))?;
    let launcher = match env::var("CARGO_PKG_NAME") {
        Ok(package) => format!("cargo run -p {package} --"),
        Err(_) => "cargo run --".into(),
    };
    let probes = vec![(probe.clone(), probe.cases(size))];
    let plan = Plan { probes, seed: DEFAULT_SEED, launcher, shard: None, is_budgeted: false };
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
