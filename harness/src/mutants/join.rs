//! Joins the shards of a mutation run.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use super::{
    command::{Since, answer},
    folder::{MutantsFolder, MutationRun, Subject},
};
use crate::{
    error::{Error, Exit},
    store::Shard,
};

pub(crate) fn join(shards: &[PathBuf], out: &Path, since: &Since) -> Result<Exit, Error> {
    let runs = shards.iter().map(|path| MutationRun::open(path));
    let runs = runs.collect::<Result<Vec<_>, _>>()?;
    refuse_unless_whole(&runs)?;
    let subject = Subject { shard: Shard::WHOLE, ..runs[0].manifest.subject.clone() };
    let earlier = since.named()?;
    let folder = MutantsFolder::start(Some(out), subject, &runs[0].plan, &BTreeMap::new())?;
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
