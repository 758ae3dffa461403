//! Runs of the tests with nothing mutated, on which every kill rests.

use super::{
    guard::{Guard, Limits, Phase, Stop},
    log,
};
use crate::error::Error;

pub(super) const BASELINE_LIMITS: Limits = Limits { seconds: 7200.0, mebibytes: u64::MAX };
/// A mutant may take this many times the baseline's memory, even if that is more than `--memory`.
pub(super) const MEMORY_FACTOR: u64 = 4;
/// When a baseline failed, as the middle of a sentence.
pub(super) const BEFORE: &str = "has no mutant in it, and yet";
pub(super) const AFTER: &str = "passed before the mutants, but not after them: it";

/// How often a killer that takes so many `seconds` must pass after the mutants: about a second's
/// worth, since one that fails by chance may well pass once. One that has been erratic needs more.
pub(super) fn repeats(seconds: f64, is_erratic: bool) -> usize {
    if is_erratic { 20 } else { ((1.0 / seconds) as usize).clamp(1, 10) }
}

/// The error for a baseline that has just ended so. It blames the code, which withdraws the run's
/// verdicts, unless the tests have not yet run: a resumed run may only have met a full disk.
pub(super) fn failed_baseline(guard: &Guard, stop: Stop, when: &str) -> Error {
    let is_untested =
        when == BEFORE && matches!(stop, Stop::Failed(Phase::Build) | Stop::Disturbed);
    let what = format!("{when} {}", what_failed(guard, stop));
    match is_untested {
        true => Error::NoVerdict(format!("the baseline {what}{}", guard.end_of_log())),
        false => guard.no_verdict("the baseline", what),
    }
}

/// The end of a sentence about the build or the tests that have just ended so.
pub(super) fn what_failed(guard: &Guard, stop: Stop) -> String {
    let printed = guard.log();
    match (stop, log::failed(&printed)) {
        (_, tests) if !tests.is_empty() => format!("fails in {}", tests.join(", ")),
        (Stop::Failed(Phase::Build), _) => match log::compile_error(&printed) {
            Some(error) => format!("does not build ({error})"),
            None => "does not build".into(),
        },
        (Stop::Exceeded(limit), _) => limit,
        _ => "fails".into(),
    }
}
