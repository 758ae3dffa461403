//! `run.json`: what was run, by which code, and how it ended.

use std::{collections::BTreeMap, path::Path, time::SystemTime};

use serde::{Deserialize, Serialize};

use super::{
    FORMAT, KIND, MANIFEST, Shard,
    input_file::{self, InputFile},
    ledger::Ledger,
    recorded::{RecordedFigure, read_sweep_manifest},
    source::Source,
};
use crate::{
    error::Error,
    probe::{
        Outcome, Probe, Size,
        kinds::Group,
        tally::{FAILURES_KEPT, Failure},
    },
    wording::{abbreviated, printable},
};

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Manifest {
    format: u64,
    kind: String,
    pub program: String,
    /// `None` unless the program was told which to run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<InputFile>,
    /// The command whose workers ran the cases, if any did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    #[serde(flatten)]
    pub source: Source,
    /// A digest of the program's file, which tells builds apart where no commit can.
    pub executable: Option<String>,
    pub toolchain: String,
    pub target: String,
    pub profile: String,
    #[serde(flatten)]
    pub setup: Setup,
    pub jobs: usize,
    pub started: String,
    ended: Option<String>,
    pub seconds: Option<f64>,
    pub finished: bool,
    pub passed: Option<bool>,
    pub probes: Vec<Entry>,
}

/// The options that decide which cases a sweep takes.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Setup {
    pub seed: u64,
    pub size: Size,
    pub cases: Option<u64>,
    pub shard: Option<Shard>,
    pub budget_seconds: Option<f64>,
    #[serde(default)]
    pub rows: Rows,
}

/// Which cases get a row in `figures/`. Under a budget, only the notable ones ever do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rows {
    /// Every case
    #[default]
    All,
    /// Of a probe with over 1,000 cases, only the failures and the worst; digests stand for the rest
    Notable,
}

impl Setup {
    /// Whether a probe of so many cases in all keeps only its notable rows.
    pub fn is_sparse(&self, cases: u64) -> bool {
        self.budget_seconds.is_some() || (self.rows == Rows::Notable && cases > 1000)
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Entry {
    pub name: String,
    pub cases: u64,
    rules: Vec<String>,
    pub figures: Vec<RecordedFigure>,
    #[serde(flatten)]
    pub result: Option<Ending>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Ending {
    pub passed: bool,
    failed: u64,
    steps: u64,
    marks: BTreeMap<String, u64>,
    pub first_failures: Vec<Failure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hung: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    crashed: Vec<u64>,
    /// The stem of each kind's files, by which they are told from the user's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    kinds: Vec<String>,
    /// Each one's first case, and the one after its last.
    #[serde(skip_serializing_if = "Option::is_none")]
    ranges: Option<Vec<[u64; 2]>>,
    /// In its table, if that has not one for each case.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<usize>,
}

pub(crate) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

impl Manifest {
    /// A run that starts now.
    pub fn new(
        program: &str,
        source: Source,
        probes: &[(Probe, u64)],
        setup: Setup,
        jobs: usize,
    ) -> Self {
        let entry = |(probe, cases): &(Probe, u64)| Entry {
            name: probe.name().to_owned(),
            cases: *cases,
            rules: probe.spec.rules.clone(),
            figures: probe.spec.figures.iter().map(RecordedFigure::from).collect(),
            result: None,
        };
        Manifest {
            format: FORMAT,
            kind: KIND.into(),
            program: program.to_owned(),
            engine: None,
            inputs: Vec::new(),
            run: None,
            source,
            executable: super::source::digest_of_this_program(),
            toolchain: env!("HARNESS_TOOLCHAIN").into(),
            target: env!("HARNESS_TARGET").into(),
            profile: env!("HARNESS_PROFILE").into(),
            setup,
            jobs,
            started: now(),
            ended: None,
            seconds: None,
            finished: false,
            passed: None,
            probes: probes.iter().map(entry).collect(),
        }
    }

    /// Its code is then no longer this program alone.
    pub fn set_command(&mut self, command: &str) {
        self.run = Some(command.into());
        self.executable =
            self.executable.as_ref().map(|it| super::source::digest_of_command(command, it));
    }

    pub fn read(folder: &Path) -> Result<Manifest, Error> {
        serde_json::from_value(read_sweep_manifest(folder)?).map_err(|error| Error::Damaged {
            path: folder.join(MANIFEST),
            problem: format!("{error}. Copy it again from the sweep"),
        })
    }

    /// The run of which this is a shard, not yet finished.
    pub fn whole(&self) -> Manifest {
        let mut whole = Manifest { ended: None, finished: false, passed: None, ..self.clone() };
        whole.setup.shard = None;
        whole.probes.iter_mut().for_each(|entry| entry.result = None);
        whole
    }

    pub fn probe_names(&self) -> Vec<String> {
        self.probes.iter().map(|entry| entry.name.clone()).collect()
    }

    /// Why the cases of this run and of `other` do not belong together, whichever shards they are.
    pub fn difference(&self, other: &Manifest) -> Option<String> {
        if let Some(why) = input_file::mismatch(&other.inputs, &self.inputs) {
            return Some(format!("their input files differ. As for the other, {why}"));
        }
        let facts = |run: &Manifest| {
            let Setup { seed, size, cases, budget_seconds, rows, .. } = run.setup;
            let commit = run.source.commit.as_deref().map_or("unknown".into(), printable);
            let budget = if budget_seconds.is_some() { "given" } else { "not given" };
            [
                ("--engine", run.engine.as_deref().map_or("not given".into(), printable)),
                ("--run", run.run.as_deref().map_or("not given".into(), printable)),
                ("commit", commit),
                ("seed", seed.to_string()),
                ("--budget", budget.into()),
                ("--rows", if rows == Rows::All { "all" } else { "notable" }.into()),
                ("size", size.to_string()),
                ("--cases", cases.map_or("not given".into(), |cases| cases.to_string())),
            ]
        };
        let mut pairs = facts(self).into_iter().zip(facts(other));
        if let Some(((what, ours), (_, theirs))) = pairs.find(|(ours, theirs)| ours != theirs) {
            return Some(format!("its {what} is {ours}, and the other's is {theirs}"));
        }
        let are_clean = [self, other].iter().all(|run| run.source.dirty == Some(false));
        if !are_clean && (self.executable.is_none() || self.executable != other.executable) {
            let commit = self.source.commit.as_deref().map_or("no known commit", abbreviated);
            return Some(format!("it is another build, and {commit} does not say from what code"));
        }
        self.probe_apart(other).or_else(|| other.probe_apart(self))
    }

    /// The first of its probes that `other` lacks, or defines in another way.
    pub fn probe_apart(&self, other: &Manifest) -> Option<String> {
        self.probes.iter().find_map(|ours| {
            let name = printable(&ours.name);
            match other.probes.iter().find(|theirs| theirs.name == ours.name) {
                None => Some(format!("only one of the two has the probe {name}")),
                Some(theirs) if theirs.figures == ours.figures => None,
                Some(_) => Some(format!("the figures or the limits of {name} differ")),
            }
        })
    }

    pub(crate) fn set_seconds(&mut self, seconds: f64) {
        self.seconds = Some((seconds * 1000.0).round() / 1000.0);
    }

    /// Notes that the run has ended now. The outcomes and the ledgers are in the order of the plan.
    pub(crate) fn finish(
        &mut self,
        outcomes: &[Outcome],
        ledgers: &[Ledger],
        sparse: &[bool],
        seconds: f64,
    ) {
        self.ended = Some(now());
        self.set_seconds(seconds);
        self.finished = true;
        self.passed = Some(outcomes.iter().all(Outcome::passed));
        let has_gaps = self.setup.budget_seconds.is_some() || self.setup.shard.is_some();
        for (((entry, outcome), ledger), is_sparse) in
            self.probes.iter_mut().zip(outcomes).zip(ledgers).zip(sparse)
        {
            let ranges = ledger.ranges().into_iter().map(|cases| [cases.start, cases.end]);
            entry.cases = outcome.tally.cases;
            entry.result = Some(Ending {
                passed: outcome.passed(),
                failed: outcome.tally.failed,
                steps: outcome.tally.steps,
                marks: outcome.tally.marks.clone(),
                first_failures: outcome.tally.first_failures(FAILURES_KEPT),
                hung: ledger.hung.iter().copied().collect(),
                crashed: ledger.crashed.keys().copied().collect(),
                kinds: outcome.kinds().iter().flat_map(Group::stems).collect(),
                ranges: has_gaps.then(|| ranges.collect()),
                rows: is_sparse.then_some(ledger.rows.len()),
            });
        }
    }

    /// `<time>-<commit>`, such as `20260314T092653Z-1a2b3c4`.
    pub(crate) fn folder_name(&self) -> String {
        folder_name(&self.started, self.source.short_commit())
    }
}

pub(crate) fn folder_name(started: &str, commit: Option<&str>) -> String {
    format!("{}-{}", started.replace(['-', ':'], ""), commit.unwrap_or("unknown"))
}
