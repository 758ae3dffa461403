//! `run.json`: what was run, by which code, and how it ended.

use std::{collections::BTreeMap, time::SystemTime};

use serde::Serialize;

use super::source::Source;
use crate::{
    Figure, Outcome, Probe, Size,
    runner::Plan,
    tally::{FAILURES_KEPT, Failure},
};

/// The version of the whole folder: its files, the digests and the random numbers.
pub(super) const FORMAT: u64 = 1;
pub(super) const KIND: &str = "sweep";

#[derive(Serialize)]
pub(crate) struct Manifest {
    format: u64,
    kind: &'static str,
    pub program: String,
    #[serde(flatten)]
    pub source: Source,
    pub toolchain: &'static str,
    pub target: &'static str,
    pub profile: &'static str,
    pub seed: u64,
    pub size: Size,
    pub jobs: usize,
    pub started: String,
    ended: Option<String>,
    pub seconds: Option<f64>,
    finished: bool,
    passed: Option<bool>,
    probes: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    cases: u64,
    rules: Vec<String>,
    figures: Vec<Figure>,
    #[serde(flatten)]
    result: Option<Ending>,
}

#[derive(Serialize)]
struct Ending {
    passed: bool,
    failed: u64,
    steps: u64,
    marks: BTreeMap<String, u64>,
    first_failures: Vec<Failure>,
}

pub(super) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

impl Manifest {
    /// A run that starts now.
    pub fn new(program: &str, source: Source, plan: &Plan, size: Size, jobs: usize) -> Self {
        let entry = |(probe, cases): &(Probe, u64)| Entry {
            name: probe.name().to_owned(),
            cases: *cases,
            rules: probe.spec.rules.clone(),
            figures: probe.spec.figures.clone(),
            result: None,
        };
        Manifest {
            format: FORMAT,
            kind: KIND,
            program: program.to_owned(),
            source,
            toolchain: env!("HARNESS_TOOLCHAIN"),
            target: env!("HARNESS_TARGET"),
            profile: env!("HARNESS_PROFILE"),
            seed: plan.seed,
            size,
            jobs,
            started: now(),
            ended: None,
            seconds: None,
            finished: false,
            passed: None,
            probes: plan.probes.iter().map(entry).collect(),
        }
    }

    /// Notes that the run has ended now, with these outcomes in the order of the plan.
    pub fn finish(&mut self, outcomes: &[Outcome], seconds: f64) {
        self.ended = Some(now());
        self.seconds = Some((seconds * 1000.0).round() / 1000.0);
        self.finished = true;
        self.passed = Some(outcomes.iter().all(Outcome::passed));
        for (entry, outcome) in self.probes.iter_mut().zip(outcomes) {
            entry.result = Some(Ending {
                passed: outcome.passed(),
                failed: outcome.tally.failed,
                steps: outcome.tally.steps,
                marks: outcome.tally.marks.clone(),
                first_failures: outcome.tally.first_failures(FAILURES_KEPT),
            });
        }
    }

    /// `<time>-<commit>`, such as `20260314T092653Z-1a2b3c4`.
    pub(super) fn folder_name(&self) -> String {
        folder_name(&self.started, self.source.short_commit())
    }
}

pub(super) fn folder_name(started: &str, commit: Option<&str>) -> String {
    format!("{}-{}", started.replace(['-', ':'], ""), commit.unwrap_or("unknown"))
}
