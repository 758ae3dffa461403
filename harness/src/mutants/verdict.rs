//! What the end of a build or of some tests says of a mutant.

use std::collections::BTreeSet;

use super::{
    Judgement, Verdict,
    guard::{Guard, Phase, Stop},
    log,
};
use crate::error::Error;

const ATTEMPTS: usize = 3;
/// Tests that fail only now and then kill at this many failures, unless they first pass
/// `ERRATIC_PASSES` times running.
const ERRATIC_FAILURES: usize = 3;
const ERRATIC_PASSES: usize = 6;

pub(super) struct Confirmed {
    pub judgement: Judgement,
    /// Whether the tests that killed it also passed with it.
    pub is_erratic: bool,
}

/// Has the tests that gave the `first` verdict run `again` until it can be believed. One failure
/// is not yet a kill: it may be chance, or come of what the last mutant left behind. Nor does one
/// pass undo it: the test may draw new inputs each time.
pub(super) fn confirmed(
    first: Judgement,
    mut again: impl FnMut() -> Result<Judgement, Error>,
) -> Result<Confirmed, Error> {
    let (mut judgement, mut failures, mut passes, mut has_passed) = (first, 0, 0, false);
    loop {
        match judgement.verdict {
            Verdict::Killed => (failures, passes) = (failures + 1, 0),
            Verdict::Survived if failures > 0 => (passes, has_passed) = (passes + 1, true),
            _ => return Ok(Confirmed { judgement, is_erratic: false }),
        }
        let is_killed = failures == if has_passed { ERRATIC_FAILURES } else { 2 };
        if is_killed || passes == ERRATIC_PASSES {
            return Ok(Confirmed { judgement, is_erratic: is_killed && has_passed });
        }
        judgement = again()?;
    }
}

/// Repeats an `attempt` on `subject` until it shows something of the code.
pub(super) fn conclusive<T>(
    guard: &Guard,
    subject: &str,
    mut attempt: impl FnMut() -> Result<Option<T>, Error>,
) -> Result<T, Error> {
    let conclusion = (0..ATTEMPTS).find_map(|_| attempt().transpose());
    conclusion.unwrap_or_else(|| {
        let what = format!("failed {ATTEMPTS} times, for a reason that is not in the code");
        Err(guard.no_verdict(subject, what))
    })
}

/// `None` if the failure shows nothing about the mutant. The `discounted` tests kill nothing.
pub(super) fn read_verdict(
    stop: Option<Stop>,
    printed: &str,
    discounted: &BTreeSet<String>,
) -> Option<Judgement> {
    let mut failed = log::failed(printed);
    failed.retain(|test| !discounted.contains(test));
    let (verdict, killed_by, detail) = match stop {
        None => (Verdict::Survived, Vec::new(), None),
        Some(_) if log::ran_out_of_room(printed) => return None,
        Some(Stop::Disturbed) => return None,
        Some(Stop::Failed(Phase::Build)) => {
            (Verdict::Unviable, Vec::new(), Some(log::compile_error(printed)?))
        }
        Some(_) if !failed.is_empty() => (Verdict::Killed, failed, None),
        Some(Stop::Failed(Phase::Test)) => {
            let mut crashes = log::crashes(printed).into_iter();
            let crash = crashes.find(|it| !it.is_from_outside && !discounted.contains(&it.name))?;
            (Verdict::Killed, vec![crash.name], Some("it crashed".into()))
        }
        Some(Stop::Exceeded(limit)) => (Verdict::Timeout, Vec::new(), Some(format!("it {limit}"))),
    };
    Some(Judgement { killed_by, detail, ..Judgement::of(verdict) })
}

#[test]
fn a_kill_is_two_failures_running_or_three_that_are_not_far_apart() {
    let outcome = |runs: &str| {
        let verdict = |run| if run == 'F' { Verdict::Killed } else { Verdict::Survived };
        let mut runs = runs.chars().map(|run| Judgement::of(verdict(run)));
        let end = confirmed(runs.next().unwrap(), || Ok(runs.next().unwrap())).unwrap();
        assert!(runs.next().is_none());
        (end.judgement.verdict == Verdict::Killed, end.is_erratic)
    };
    assert_eq!([".", "F......", "F.F......"].map(outcome), [(false, false); 3]);
    assert_eq!(
        ["FF", "F.FF", "F.....F.....F"].map(outcome),
        [(true, false), (true, true), (true, true)]
    );
}

#[test]
fn a_failure_kills_only_if_it_is_named_counted_and_the_codes_own() {
    let read = |log: &str| {
        let discounted = BTreeSet::from(["tidy".into(), "cargo test --test tidy".into()]);
        let judgement = read_verdict(Some(Stop::Failed(Phase::Test)), log, &discounted)?;
        Some(format!("{} {:?} {:?}", judgement.verdict, judgement.killed_by, judgement.detail))
    };
    let named = "test tidy ... FAILED\ntest sums ... FAILED\n";
    assert_eq!(read(named).unwrap(), r#"killed ["sums"] None"#);
    let crash =
        |target| format!("     Running `x`\nerror: test failed, to rerun pass `{target}`\n");
    let both = read(&(crash("--test tidy") + &crash("--lib"))).unwrap();
    assert_eq!(both, r#"killed ["cargo test --lib"] Some("it crashed")"#);
    let starved = crash("--lib") + "process didn't exit successfully: (signal: 9, SIGKILL)";
    let full = format!("{named}No space left on device");
    assert_eq!([&starved, &full, &crash("--test tidy")].map(|log| read(log)), [None, None, None]);
}
