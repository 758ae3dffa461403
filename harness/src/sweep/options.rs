//! Options that the commands which run cases share.

use std::time::Duration;

use clap::{builder::FalseyValueParser, value_parser};

use crate::program::cores::{MOST_JOBS, cores};

pub(crate) const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Workers {
    /// Worker threads; the results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// A case that takes longer than this has hung, and fails
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration)]
    pub case_timeout: Duration,
    #[command(flatten)]
    pub foreign: Foreign,
}

#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Foreign {
    /// Take the probes of this shell command, which speaks the workers' protocol in any language
    #[arg(long, value_name = "CMD")]
    pub run: Option<String>,
}

impl Workers {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(cores, usize::from)
    }
}

/// What a sweep or a merge does once its results are safe.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Extras {
    /// Write pages that play so many of each probe's worst cases; with 0, no pages at all [default: 8 in all for the probes that pass, and 5 for each that fails]
    #[arg(long, value_name = "N", env = "FIRKIN_VIEWS")]
    pub views: Option<usize>,
    /// Count the kinds of failure, but make no example of each
    #[arg(long, env = "FIRKIN_NO_EXAMPLES", value_parser = FalseyValueParser::new())]
    pub no_examples: bool,
    /// Print the figures of every probe, however many have passed
    #[arg(long)]
    pub verbose: bool,
}

impl Extras {
    pub fn runs_cases_again(&self) -> bool {
        self.views != Some(0) || !self.no_examples
    }
}

pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text).ok();
    time.filter(|time| (Duration::from_millis(1)..=LONGEST).contains(time))
        .ok_or("give a time with its unit, such as 90s, 20m or 7h30m, from 1ms to 365 days")
}
