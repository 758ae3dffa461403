//! After a sweep, its worst cases are run again to be seen.

use std::{fs, path::Path};

use rayon::prelude::*;

use crate::{
    error::Error,
    probe::{Outcome, case::Bench, tally::FAILURES_KEPT},
    store::{Ledger, view_name, write_text},
    sweep::{
        report::{Views, cases_to_view},
        runner,
    },
    terminal::note,
};

/// Pages that are shared out among a sweep's probes, unless `--views` says how many each has.
const SHARED: usize = 48;
const MOST_BY_DEFAULT: usize = 8;

pub(super) fn write(
    folder: &Path,
    outcomes: &[Outcome],
    ledgers: &[Ledger],
    asked: Option<usize>,
    jobs: usize,
) -> Result<Views, Error> {
    let share = (SHARED / outcomes.len().max(1)).clamp(1, MOST_BY_DEFAULT);
    let mut chosen = Vec::new();
    for (outcome, ledger) in outcomes.iter().zip(ledgers).filter(|it| it.0.probe.code.has_view()) {
        let count =
            asked.unwrap_or(if outcome.passed() { share } else { share.max(FAILURES_KEPT) });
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
