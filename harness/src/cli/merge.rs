//! `merge`: joins the shards of a sweep or of a mutation run.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
};

use super::{
    Harness,
    mutants::{Since, answer},
    options::{Extras, Workers},
    sweep,
};
use crate::{
    Exit,
    error::Error,
    folder::{self, MutantsFolder, MutationRun, Subject},
    mutants::Shard,
};

#[derive(Clone, Debug, clap::Args)]
pub struct Merge {
    /// The run folder of each shard
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for the whole: new, empty, or an earlier such run's to replace
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    since: Since,
    /// Afterwards, shrink a failure of each failed probe of a sweep into the folder's shrunk/
    #[arg(long)]
    shrink: bool,
    #[command(flatten)]
    extras: Extras,
    #[command(flatten)]
    pub(super) workers: Workers,
}

impl Merge {
    pub(super) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let out = fs::canonicalize(&self.out).ok();
        if out.is_some() && self.shards.iter().any(|shard| fs::canonicalize(shard).ok() == out) {
            let reason = "is one of the shards".into();
            return Err(Error::FolderTaken { path: self.out.clone(), reason });
        }
        if self.shards.iter().any(|shard| folder::is_sweep(shard)) {
            let extras = (&self.extras, self.shrink);
            return sweep::join(harness, &self.shards, &self.out, extras, &self.workers);
        }
        self.join_mutation_runs()
    }

    fn join_mutation_runs(&self) -> Result<Exit, Error> {
        let runs = self.shards.iter().map(|path| MutationRun::open(path));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        refuse_unless_whole(&runs)?;
        let subject = Subject { shard: Shard::WHOLE, ..runs[0].manifest.subject.clone() };
        let earlier = self.since.named()?;
        let folder =
            MutantsFolder::start(Some(&self.out), subject, &runs[0].plan, &BTreeMap::new())?;
        let mut tests = BTreeSet::new();
        for run in &runs {
            tests.extend(run.manifest.tests.iter().cloned());
            for (&index, judgement) in &run.judged {
                let log = fs::read(run.path.join(MutationRun::log_name(index)));
                folder.record(index, judgement, &log.unwrap_or_default())?;
            }
        }
        answer(folder, tests, earlier.as_ref())
    }
}

/// A merge that lacked a shard would pass for a run with fewer survivors.
fn refuse_unless_whole(runs: &[MutationRun]) -> Result<(), Error> {
    let (first, whole) = (runs[0].path.display(), &runs[0].manifest.subject);
    let mut seen = BTreeSet::new();
    for run in runs {
        let (path, Subject { shard, digest, .. }) = (run.path.display(), &run.manifest.subject);
        if *digest != whole.digest || shard.of != whole.shard.of {
            return Err(Error::Usage(format!(
                "{path} and {first} are not shards of one run: their files or options differ"
            )));
        }
        if !seen.insert(shard.index) {
            return Err(Error::Usage(format!("shard {shard} is given twice: leave out {path}")));
        }
        if !run.manifest.finished {
            return Err(Error::NoVerdict(format!("{path} is unfinished: finish it with --resume")));
        }
    }
    match (0..whole.shard.of).find(|index| !seen.contains(index)) {
        Some(index) => {
            Err(Error::NoVerdict(format!("shard {index}/{} is missing", whole.shard.of)))
        }
        None => Ok(()),
    }
}
