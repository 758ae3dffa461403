//! `--resume`: finds the earlier sweep, and makes sure that it is this one.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{Sweep, describe};
use crate::{
    error::{Error, Exit},
    isolation::Worker,
    program::Harness,
    program::seed::Seed,
    store::{self, Ledger, Manifest, RecordedRun, Setup, input_file, saved},
    sweep::{folder::RunFolder, history::Night, runner::Plan},
    terminal::{note, print},
    wording::{printable, quoted},
};

pub(super) const FOLDER: &str = "folder";

/// The sweep that this process was started to go on with, after a hang or a crash.
pub(super) fn restarted_in() -> Option<PathBuf> {
    Worker::recall::<OsString>(FOLDER).map(PathBuf::from)
}

impl Sweep {
    /// The sweep to go on with, if any.
    pub(super) fn earlier(&self) -> Result<Option<(PathBuf, Manifest)>, Error> {
        let path = match (restarted_in(), &self.out) {
            (Some(path), _) => Some(path),
            _ if !self.resume => return Ok(None),
            (None, Some(out)) => Some(out.clone()).filter(|out| RecordedRun::is_in(out)),
            (None, None) => {
                let is_open = |run: Manifest| {
                    !run.finished && self.shard.is_none_or(|shard| run.setup.shard == Some(shard))
                };
                let mut runs = store::runs_in(Path::new(store::DEFAULT_PARENT))?.into_iter();
                runs.rfind(|path| Manifest::read(path).is_ok_and(is_open))
            }
        };
        if path.is_none() {
            note("There is no sweep to resume, so this one starts from the beginning");
        }
        path.map(|path| Ok((path.clone(), Manifest::read(&path)?))).transpose()
    }

    /// Options that are left out are the earlier sweep's. Those that are given must be.
    pub(super) fn plan_of_resumed(
        &self,
        harness: &Harness,
        path: &Path,
        earlier: &Manifest,
    ) -> Result<Plan, Error> {
        if let Some(why) = input_file::mismatch(&earlier.inputs, &harness.inputs) {
            return Err(Error::Usage(format!("{} cannot be resumed: {why}", path.display())));
        }
        if let Some(command) = earlier.run.as_ref().filter(|_| harness.run.is_none()) {
            let (path, command) = (path.display(), printable(&quoted(command)));
            return Err(Error::Usage(format!("{path} cannot be resumed without --run {command}")));
        }
        let before = earlier.setup;
        let setup = Setup {
            seed: if let Some(Seed::Given(seed)) = self.seed { seed } else { before.seed },
            size: self.size.unwrap_or(before.size),
            cases: self.cases.or(before.cases),
            rows: self.rows.unwrap_or(before.rows),
            shard: self.shard.or(before.shard),
            budget_seconds: self.budget.map(|time| time.as_secs_f64()).or(before.budget_seconds),
        };
        let mut names = self.probes.clone();
        if names.is_empty() {
            names.extend(earlier.probe_names().into_iter().filter(|it| harness.find(it).is_ok()));
        }
        let (mut now, plan) = describe(harness, &names, setup, earlier.jobs)?;
        if restarted_in().is_some() && now.executable == earlier.executable {
            // The same program, whatever has been done to its sources during the night.
            now.source = earlier.source.clone();
        }
        let option = |name, differs: bool| differs.then(|| format!("it has another {name}"));
        let difference = (earlier.difference(&now))
            .or_else(|| option("--shard", setup.shard != before.shard))
            .or_else(|| option("--budget", setup.budget_seconds != before.budget_seconds));
        match difference {
            None => Ok(plan),
            Some(why) => Err(Error::FolderTaken {
                path: path.to_owned(),
                reason: format!("cannot be resumed by this sweep: {why}"),
            }),
        }
    }
}

pub(super) fn nothing_left(path: &Path, earlier: Manifest, plan: &Plan) -> Result<Exit, Error> {
    // The verdict is only as good as the files that bear it out.
    if earlier.setup.shard.is_some() {
        for (probe, _) in &plan.probes {
            saved::read_final(path, &earlier, probe)?;
        }
    } else {
        RecordedRun::open(path)?.check_tables()?;
        Night::read(path, earlier.clone())?;
    }
    let (verdict, exit) = match earlier.passed {
        Some(true) => ("passed", Exit::Held),
        _ => ("FAILED", Exit::Found),
    };
    let report = path.join(store::REPORT);
    print(&format!(
        "The sweep has already finished, and {verdict}\nReport: {}\n",
        report.display()
    ))?;
    Ok(exit)
}

pub(super) fn reopen(
    path: &Path,
    earlier: Manifest,
    plan: Plan,
) -> Result<(RunFolder, Vec<Ledger>), Error> {
    let folder = RunFolder::reopen(path, earlier, plan)?;
    let mut ledgers = Vec::new();
    for (probe, _) in &folder.plan.probes {
        let ledger = match saved::read(path, &folder.manifest, probe) {
            Err(damage @ Error::Damaged { .. }) => {
                note(format_args!("{damage}, so {} starts again", probe.name()));
                None
            }
            read => read?,
        };
        ledgers.push(ledger.unwrap_or_else(|| Ledger::new(probe)));
    }
    Ok((folder, ledgers))
}
