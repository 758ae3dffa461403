//! After a sweep, its worst cases are run again to be seen.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use rayon::prelude::*;

use crate::{
    error::Error,
    probe::{
        Outcome,
        case::Bench,
        tally::{FAILURES_KEPT, Failure},
    },
    store::{Ledger, view_name, write_text},
    sweep::{
        hunt::{Point, Trier},
        options::Workers,
        report::{Views, cases_to_view, figure::closest},
        runner,
    },
    terminal::note,
};

/// Pages that are shared out among the probes that pass, unless `--views` says how many each has.
const SHARED: usize = 8;

/// Of the failures that the report lists.
pub(super) fn inputs_of_failures(
    outcomes: &[Outcome],
    workers: &Workers,
) -> Result<BTreeMap<(String, u64), String>, Error> {
    let mut all = BTreeMap::new();
    for outcome in outcomes.iter().filter(|outcome| outcome.tally.failed > 0) {
        let trier = Trier::new(&outcome.probe, outcome.seed, 1, workers.case_timeout)?;
        // Of those that were lost, only one: it may be the generator that hangs or crashes.
        let failures = outcome.tally.first_failures(FAILURES_KEPT);
        let first_lost = failures.iter().find(|failure| failure.inputs.is_none());
        for Failure { case, .. } in
            failures.iter().filter(|it| it.inputs.is_some()).chain(first_lost)
        {
            all.insert(
                (outcome.probe.name().to_owned(), *case),
                trier.inputs(&Point::of_sweep(*case)),
            );
        }
    }
    Ok(all)
}

pub(super) fn write(
    folder: &Path,
    outcomes: &[Outcome],
    ledgers: &[Ledger],
    asked: Option<usize>,
    jobs: usize,
) -> Result<Views, Error> {
    let has_view = |outcome: &&Outcome| outcome.probe.code.has_view();
    let share = (SHARED / outcomes.iter().filter(has_view).count().max(1)).max(1);
    let closest = closest(outcomes).into_iter().map(|view| view.outcome);
    let mut lucky = BTreeSet::new();
    for outcome in closest.chain(outcomes.iter().filter(|it| it.passed())).filter(has_view) {
        if lucky.len() < SHARED {
            lucky.insert(outcome.probe.name());
        }
    }
    let mut chosen = Vec::new();
    for (outcome, ledger) in outcomes.iter().zip(ledgers).filter(|it| it.0.probe.code.has_view()) {
        let count = asked.unwrap_or(match outcome.passed() {
            true if lucky.contains(outcome.probe.name()) => share,
            true => 0,
            false => share.max(FAILURES_KEPT),
        });
        let lost = ledger.lost();
        let cases = cases_to_view(outcome).into_iter().filter(|case| !lost.contains_key(case));
        chosen.extend(cases.take(count).map(|case| (outcome, case)));
    }
    if chosen.is_empty() {
        return Ok(Views::new());
    }
    let write = |&(outcome, case): &(&Outcome, u64)| {
        let (name, seed) = (outcome.probe.name(), outcome.seed);
        let mut bench = Bench::new(&outcome.probe, seed);
        bench.keep_shown();
        let title = format!("{name}, case {case}, seed {seed}");
        let page = bench.run(case).page(&outcome.probe, seed, &title);
        // The verdict stands without it.
        let page =
            page.inspect_err(|error| note(format_args!("warning: {title}: {error}"))).ok()?;
        let path = folder.join(view_name(name, case));
        let made = path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::writing(&path));
        Some(made.and_then(|()| write_text(&path, &page)).map(|()| (name.to_owned(), case)))
    };
    runner::pool(jobs)?.install(|| chosen.par_iter().filter_map(write).collect())
}
