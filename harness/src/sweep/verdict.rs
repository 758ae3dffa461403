//! The verdict on a whole sweep.

use crate::{
    probe::Outcome,
    store::Manifest,
    wording::{counted, grouped, printable},
};

/// In one line.
pub(crate) fn verdict(run: &Manifest, outcomes: &[Outcome]) -> String {
    let probes = counted(outcomes.len() as u64, "probe");
    let cases = counted(outcomes.iter().map(|one| one.tally.cases).sum(), "case");
    let failed_cases = grouped(outcomes.iter().map(|one| one.tally.failed).sum());
    let shard = run.setup.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let shard = run.engine.iter().fold(shard, |shard, it| format!("{shard} on {}", printable(it)));
    let tails: String = outcomes.iter().map(Outcome::about_tails).collect();
    match outcomes.iter().filter(|one| !one.passed()).count() {
        _ if !run.finished => format!("Unfinished: {failed_cases} of {cases}{shard} failed so far"),
        0 => format!("Passed: {probes}, {cases}{shard}{tails}"),
        failed => format!("FAILED: {failed} of {probes}, {failed_cases} of {cases}{shard}{tails}"),
    }
}
