//! What the end of a build or of some tests says of a mutant.

use std::collections::BTreeSet;

use super::{
    Judgement, Verdict,
    guard::{Guard, Phase, Stop},
    log,
};
use crate::error::Error;

const ATTEMPTS: usize = 3;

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
