//! Puts a mutation run's verdicts into its folder, and shows how far it has come.

use std::{
    cell::Cell,
    collections::BTreeMap,
    time::{Duration, Instant},
};

use super::{Journal, Judgement, Plan, folder::MutantsFolder};
use crate::{
    error::Error,
    terminal::progress::{Progress, Status},
    wording::printable,
};

pub(super) struct Recorder<'a> {
    folder: &'a MutantsFolder,
    plan: &'a Plan,
    progress: Progress,
    total: u32,
    done: u32,
    pace: Pace,
}

impl<'a> Recorder<'a> {
    pub fn new(folder: &'a MutantsFolder, plan: &'a Plan, total: usize) -> Self {
        let progress = Progress::of(total as u64, "mutant");
        Recorder { folder, plan, progress, total: total as u32, done: 0, pace: Pace::default() }
    }
}

impl Journal for Recorder<'_> {
    fn record(&mut self, index: usize, judgement: Judgement, log: &str) -> Result<(), Error> {
        self.folder.record(index, &judgement, log.as_bytes())?;
        let name = printable(&self.plan.mutants[index].name);
        self.progress.note(format_args!("{:10} {name}", judgement.verdict));
        self.done += 1;
        let time_left = self.pace.count(Instant::now()).map(|it| it * (self.total - self.done));
        self.progress.show(Status { cases_done: self.done.into(), time_left });
        Ok(())
    }

    fn withdraw(&mut self) -> Result<(), Error> {
        self.folder.keep_only(&BTreeMap::new())
    }

    /// A runner makes a note as it begins each phase.
    fn note(&self, line: &str) {
        self.pace.restart();
        self.progress.note(line);
    }
}

/// The time between verdicts in one phase. A phase may begin with a build of many minutes, and one
/// that rebuilds is hundreds of times slower than one that switches.
#[derive(Default)]
struct Pace {
    /// When the first verdict came, and how many have followed.
    first: Cell<Option<(Instant, u32)>>,
}

impl Pace {
    fn restart(&self) {
        self.first.set(None);
    }

    /// Counts a verdict, and gives the mean time between them.
    fn count(&self, now: Instant) -> Option<Duration> {
        let (first, followers) = self.first.get().map_or((now, 0), |(at, count)| (at, count + 1));
        self.first.set(Some((first, followers)));
        (now - first).checked_div(followers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pace_leaves_out_the_wait_for_a_phase_and_the_phases_before() {
        let (pace, start) = (Pace::default(), Instant::now());
        let verdict_at =
            |seconds| pace.count(start + Duration::from_secs(seconds)).map(|it| it.as_secs());
        assert_eq!([900, 901, 906].map(verdict_at), [None, Some(1), Some(3)]);
        pace.restart();
        assert_eq!([1000, 1040].map(verdict_at), [None, Some(40)]);
    }
}
