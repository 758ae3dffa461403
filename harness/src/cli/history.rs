//! `history`: one page over past sweeps.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use super::{Harness, note, print};
use crate::{
    Exit,
    error::Error,
    folder::{self, DEFAULT_PARENT, Manifest, RecordedRun},
    history::{self, Night},
    input_file::{InputFile, are_versions},
    report::history::Report,
    wording::{counted, printable},
};

#[derive(Clone, Debug, clap::Args)]
pub struct History {
    /// Run folders, or folders of run folders
    #[arg(value_name = "DIR", default_value = DEFAULT_PARENT)]
    folders: Vec<PathBuf>,
    /// The folder in which to write history.html and history.md
    #[arg(long, value_name = "DIR", default_value = DEFAULT_PARENT)]
    out: PathBuf,
}

impl History {
    pub(super) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let (mut nights, mut left_out) = (Vec::new(), Vec::new());
        for path in self.runs()? {
            match read(&path) {
                Ok(night) => nights.extend(night),
                Err(error) => left_out.push(error.to_string().replacen("no verdict: ", "", 1)),
            }
        }
        nights.retain(|night| night.run.engine == harness.engine);
        let (mut nights, others): (Vec<_>, Vec<_>) =
            nights.into_iter().partition(|it| are_versions(&it.run.inputs, &harness.inputs));
        left_out.extend(of_other_inputs(&others));
        left_out.iter().for_each(|reason| note(format_args!("Left out: {reason}")));
        nights.sort_by(|a, b| a.run.started.cmp(&b.run.started));
        let mut series = history::series(&nights);
        // A probe that has been removed would otherwise fail for ever.
        series.retain(|series| harness.probes.iter().any(|probe| probe.name() == series.probe));
        if series.is_empty() {
            let why = "there is no finished sweep of this program's figures to look back on";
            return Err(Error::NoVerdict(why.into()));
        }
        let report = Report::new(&nights, &series, left_out, &harness.launcher());
        fs::create_dir_all(&self.out).map_err(Error::writing(&self.out))?;
        let page = self.out.join("history.html");
        folder::write_text(&page, &report.page())?;
        folder::write_text(&page.with_extension("md"), &report.markdown())?;
        print(&format!("{}Report: {}\n", report.terminal(), page.display()))?;
        Ok(if report.passed { Exit::Held } else { Exit::Found })
    }

    /// Each once, however often and by whatever path it is named.
    fn runs(&self) -> Result<Vec<PathBuf>, Error> {
        let (mut runs, mut seen) = (Vec::new(), BTreeSet::new());
        for path in &self.folders {
            match path {
                _ if RecordedRun::is_in(path) => runs.push(path.clone()),
                _ if path.is_dir() || path == Path::new(DEFAULT_PARENT) => {
                    runs.extend(folder::runs_in(path)?)
                }
                _ => return Err(Error::Usage(format!("{} is not a folder", path.display()))),
            }
        }
        runs.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
        Ok(runs)
    }
}

/// Says how to see the runs that have a history of their own.
fn of_other_inputs(nights: &[Night]) -> impl Iterator<Item = String> + use<> {
    let mut counts = BTreeMap::<_, u64>::new();
    for night in nights {
        let options = Vec::from_iter(night.run.inputs.iter().map(InputFile::words)).join(" ");
        *counts.entry(printable(&options)).or_default() += 1;
    }
    counts.into_iter().map(|(options, count)| match &*options {
        "" => format!("{} with no input file, which plain `history` shows", counted(count, "run")),
        _ => {
            format!("{} with {options}, which `history` shows if given that", counted(count, "run"))
        }
    })
}

/// `None` for a shard, and for a run that is no sweep.
fn read(path: &Path) -> Result<Option<Night>, Error> {
    if folder::is_of_another_kind(path) {
        return Ok(None);
    }
    match Manifest::read(path)? {
        run if run.setup.shard.is_some_and(|shard| shard.of > 1) => Ok(None),
        run if run.finished => Night::read(path, run).map(Some),
        _ => Err(Error::NoVerdict(format!("{} is unfinished", path.display()))),
    }
}
