//! Progress on standard error: a bar on a terminal, plain lines elsewhere.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::note;
use crate::wording::{counted, grouped};

const BAR_STEPS: u64 = 1000;
/// Plain lines start this far apart, and thin out so that a night's log stays short.
const LINE_SECONDS: u64 = 2;

pub(crate) struct Progress {
    /// `None` if the clock decides.
    cases: Option<u64>,
    noun: &'static str,
    started: Instant,
    bar: ProgressBar,
    /// In seconds from the start.
    next_line: AtomicU64,
}

impl Progress {
    pub fn start(cases: Option<u64>) -> Self {
        Progress::new(cases, "case")
    }

    /// Through so many of anything.
    pub fn of(cases: u64, noun: &'static str) -> Self {
        Progress::new(Some(cases), noun)
    }

    fn new(cases: Option<u64>, noun: &'static str) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {wide_msg}")
            .expect("the template is well formed");
        let bar = ProgressBar::new(BAR_STEPS).with_style(style);
        let progress = Progress {
            cases,
            noun,
            started: Instant::now(),
            bar: bar.with_finish(ProgressFinish::AndClear),
            next_line: AtomicU64::new(LINE_SECONDS),
        };
        progress.show(Status { cases_done: 0, time_left: None });
        progress
    }

    /// A line that stays, above the bar.
    pub fn note(&self, line: impl std::fmt::Display) {
        self.bar.suspend(|| note(line));
    }

    pub fn show(&self, status: Status) {
        let mut message = match self.cases {
            Some(all) => format!("{} of {}", grouped(status.cases_done), counted(all, self.noun)),
            None => counted(status.cases_done, self.noun),
        };
        let elapsed = self.started.elapsed();
        if let Some(left) = status.time_left {
            message += &format!(", {} left", HumanDuration(left.max(Duration::from_secs(1))));
            // By time, not by cases: one case may cost a thousand times what another does.
            let share = elapsed.div_duration_f64(elapsed.saturating_add(left));
            self.bar.set_position(self.bar.position().max((share * BAR_STEPS as f64) as u64));
        }
        let seconds = elapsed.as_secs();
        if !self.bar.is_hidden() {
            self.bar.set_message(message);
        } else if seconds >= self.next_line.load(Ordering::Relaxed) {
            self.next_line.store(seconds + LINE_SECONDS + seconds / 10, Ordering::Relaxed);
            note(message);
        }
    }
}

/// How far a run has got.
#[derive(Clone, Copy)]
pub(crate) struct Status {
    pub cases_done: u64,
    /// `None` until some case of every probe has been timed.
    pub time_left: Option<Duration>,
}
