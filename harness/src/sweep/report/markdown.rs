//! `summary.md`: a sweep's verdict and its failures, short enough for a CI job's summary.

use super::kinds;
use crate::{
    page::section::{Section, escaped, fitted},
    probe::{Outcome, rounding::brief},
    store::Manifest,
    sweep::verdict::verdict,
    wording::grouped,
};

pub(crate) fn sweep(run: &Manifest, outcomes: &[Outcome]) -> String {
    let (size, seed) = (run.setup.size, run.setup.seed);
    let commit = escaped(run.source.short_commit().unwrap_or("unknown"));
    let head =
        format!("### {}\n\nSize {size}, seed {seed}, commit {commit}.\n", verdict(run, outcomes));
    let failed = outcomes.iter().filter(|outcome| !outcome.passed());
    // The kinds come last, so that no probe is cut to make room for another's.
    let kinds = failed.clone().flat_map(|it| kinds::sections(it.probe.name(), &it.kinds()));
    fitted(head, failed.map(section).chain(kinds).map(|section| section.markdown()).collect())
}

fn section(outcome: &Outcome) -> Section {
    let mut table = vec![["figure", "worst", "limit", "failed"].map(String::from).to_vec()];
    for (figure, tally) in outcome.figures().filter(|(_, tally)| tally.failed > 0) {
        let worst = brief(figure, tally.worst.first().and_then(|worst| worst.value));
        table.push(vec![figure.name.clone(), worst, figure.demand(), grouped(tally.failed)]);
    }
    if table.len() == 1 {
        table.clear();
    }
    let failures = outcome.tally.first_failures(2).into_iter().map(|failure| {
        let replay = outcome.replay_command(failure.case);
        format!("Case {}: {}. Replay it with: {replay}", failure.case, failure.why)
    });
    let unreached = outcome.unreached().map(|mark| outcome.complaint_about(mark));
    Section {
        link: None,
        title: format!("{}: {}", outcome.probe.name(), outcome.score()),
        facts: unreached.chain(failures).collect(),
        table,
        charts: Vec::new(),
    }
}
