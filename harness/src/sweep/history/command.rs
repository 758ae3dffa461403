//! `history`: one page over past sweeps.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use super::{Night, Retrial, report::Report};
use crate::{
    error::{Error, Exit},
    program::Harness,
    store::{
        self, DEFAULT_PARENT, Manifest, RecordedRun,
        input_file::{InputFile, are_versions},
    },
    sweep::{history, options::Workers},
    terminal::{note, print},
    wording::{counted, printable, quoted},
};

#[derive(Clone, Debug, clap::Args)]
pub struct History {
    /// Run folders, or folders of run folders
    #[arg(value_name = "DIR", default_value = DEFAULT_PARENT)]
    folders: Vec<PathBuf>,
    /// The folder in which to write history.html and history.md
    #[arg(long, value_name = "DIR", default_value = DEFAULT_PARENT)]
    out: PathBuf,
    #[command(flatten)]
    pub(crate) workers: Workers,
}

impl History {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let Runs { mut nights, broken, others } = Runs::read(&self.runs()?, harness);
        nights.sort_by(|a, b| a.run.started.cmp(&b.run.started));
        let mut series = history::series(&nights);
        // A probe that has been removed would otherwise fail for ever.
        series.retain(|series| harness.probes.iter().any(|probe| probe.name() == series.probe));
        let left_out = Vec::from_iter(of_other_inputs(&others));
        let tell = || left_out.iter().for_each(|reason| note(format_args!("Left out: {reason}")));
        if series.is_empty() && broken.is_empty() {
            tell();
            let why = "there is no finished sweep of this program's figures to look back on";
            return Err(Error::NoVerdict(why.into()));
        }
        let [page, markdown] = ["history.html", "history.md"].map(|name| self.out.join(name));
        for file in [&page, &markdown] {
            let old = fs::read(file).unwrap_or_default();
            if !old.is_empty() && !Report::is_one(&String::from_utf8_lossy(&old)) {
                let file = file.display();
                return Err(Error::Usage(format!(
                    "{file} is not a history, and would be lost: give another --out"
                )));
            }
        }
        for of_probe in series.chunk_by_mut(|one, next| one.probe == next.probe) {
            let mut retrial =
                Retrial::new(harness.find(of_probe[0].probe)?, self.workers.case_timeout);
            for series in of_probe.iter_mut().filter(|series| !series.latest().fails()) {
                series.replayed = retrial.of(&series.points)?;
            }
        }
        let report =
            Report::new(&nights, &series, (broken.clone(), left_out.clone()), &harness.launcher());
        fs::create_dir_all(&self.out).map_err(Error::writing(&self.out))?;
        store::write_text(&page, &report.page())?;
        store::write_text(&markdown, &report.markdown())?;
        print(&format!("{}Report: {}\n", report.terminal(), page.display()))?;
        tell();
        match report.has_failures {
            true => Ok(Exit::Found),
            false if broken.is_empty() => Ok(Exit::Held),
            false => Err(Error::NoVerdict(printable(&broken.join("; ")))),
        }
    }

    /// Each once, however often and by whatever path it is named.
    fn runs(&self) -> Result<Vec<PathBuf>, Error> {
        let (mut runs, mut seen) = (Vec::new(), BTreeSet::new());
        for path in &self.folders {
            match path {
                _ if is_a_run(path) => runs.push(path.clone()),
                _ if path.is_dir() || path == Path::new(DEFAULT_PARENT) => {
                    runs.extend(store::sorted_entries(path)?.into_iter().filter(|it| is_a_run(it)))
                }
                _ => return Err(Error::Usage(format!("{} is not a folder", path.display()))),
            }
        }
        runs.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
        Ok(runs)
    }
}

/// Says how to see the runs that have a history of their own.
fn of_other_inputs(runs: &[Manifest]) -> impl Iterator<Item = String> + use<> {
    let mut counts = BTreeMap::<_, u64>::new();
    for run in runs {
        let command = run.run.iter().map(|it| format!("--run {}", quoted(it)));
        let options =
            Vec::from_iter(run.inputs.iter().map(InputFile::words).chain(command)).join(" ");
        *counts.entry(printable(&options)).or_default() += 1;
    }
    counts.into_iter().map(|(options, count)| match &*options {
        "" => format!("{} with no input file, which plain `history` shows", counted(count, "run")),
        _ => {
            format!("{} with {options}, which `history` shows if given that", counted(count, "run"))
        }
    })
}

fn is_a_run(path: &Path) -> bool {
    RecordedRun::is_in(path) || store::has_lost_its_manifest(path)
}

/// The sweeps among some run folders.
#[derive(Default)]
struct Runs {
    nights: Vec<Night>,
    /// What is wrong with each that gives no verdict.
    broken: Vec<String>,
    /// Those of other input files, or of another command.
    others: Vec<Manifest>,
}

impl Runs {
    fn read(paths: &[PathBuf], harness: &Harness) -> Runs {
        let (mut runs, mut shards) = (Runs::default(), Vec::new());
        let told = |error: Error| error.to_string().replacen("no verdict: ", "", 1);
        for path in paths.iter().filter(|path| !store::is_of_another_kind(path)) {
            match Manifest::read(path) {
                Err(error) => runs.broken.push(told(error)),
                Ok(run) if run.engine != harness.engine => {}
                Ok(run)
                    if run.run != harness.run || !are_versions(&run.inputs, &harness.inputs) =>
                {
                    runs.others.push(run)
                }
                Ok(run) if run.setup.shard.is_some_and(|shard| shard.of > 1) => {
                    shards.push((path, run))
                }
                Ok(run) if run.finished => match Night::read(path, run) {
                    Ok(night) => runs.nights.push(night),
                    Err(error) => runs.broken.push(told(error)),
                },
                Ok(_) => runs.broken.push(format!(
                    "{} is unfinished: finish it with `sweep --resume`, or delete it",
                    path.display()
                )),
            }
        }
        for (path, shard) in shards {
            let is_its_merge = |Night { run, .. }: &Night| {
                shard.finished && run.difference(&shard).is_none() && run.started <= shard.started
            };
            if !runs.nights.iter().any(is_its_merge) {
                runs.broken
                    .push(format!("{} is a shard of a sweep that is not merged", path.display()));
            }
        }
        runs
    }
}
