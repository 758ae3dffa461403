//! `diff`: two commits, a commit and the working tree, or two run folders.

use std::path::Path;

use super::{
    Comparison, Listing, Tolerance, Verdict,
    comparing::{Comparer, Options, answer},
    folder::{DiffFolder, Origin},
    report::{Report, Sides},
    sweeps::SweepsDiff,
};
use crate::{
    checkout::{Dependencies, Revision},
    error::{Error, Exit},
    program::Harness,
    store::RecordedRun,
};

#[derive(Clone, Debug, clap::Args)]
pub struct Diff {
    /// A commit, or a run folder. With --twice it may be left out, for the working tree
    #[arg(required_unless_present = "twice")]
    a: Option<String>,
    /// Another of the same kind [default: the working tree]
    b: Option<String>,
    #[command(flatten)]
    options: Options,
}

/// With nothing written: the verdict, the probes for which it does not hold, and the answer's text.
pub(crate) fn of_runs(
    runs: [&RecordedRun; 2],
    tolerance: Tolerance,
) -> Result<(Verdict, Vec<String>, String), Error> {
    let diff = SweepsDiff::between(runs, &[], tolerance, &mut Listing::nowhere())?;
    let changed = diff.probes.iter().filter(|it| !it.verdict().holds()).map(|it| &it.name);
    let changed =
        changed.chain(diff.lone_probes.iter().flatten().map(|it| &it.0)).cloned().collect();
    let origins = runs.map(|run| Origin::of_run(run.folder.display().to_string(), run));
    let comparison = Comparison::Sweeps(diff);
    let report = Report::new(&comparison, &origins, Sides::TwoVersions, Vec::new());
    Ok((comparison.verdict(), changed, report.terminal()))
}

impl Diff {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let names = [&self.a, &self.b].map(Option::as_deref);
        let is_run = |name: &str| RecordedRun::is_in(Path::new(name));
        let is_folder = |name: &str| Path::new(name).is_dir();
        match names {
            [Some(a), Some(b)] if (is_run(a) || is_run(b)) && is_folder(a) && is_folder(b) => {
                match harness.inputs.first() {
                    Some(input) => Err(Error::Usage(format!(
                        "{} is for comparing commits: run folders are compared as they are",
                        input.option
                    ))),
                    None => self.folders([a, b]),
                }
            }
            _ => match names.into_iter().flatten().find(|name| is_run(name)) {
                None => self.arms(harness),
                Some(run) => {
                    let other = names.into_iter().flatten().find(|name| *name != run);
                    let other = other
                        .map_or("there is no second".into(), |name| format!("{name:?} is none"));
                    Err(Error::Usage(format!(
                        "{run} is a run folder, and {other}: give two run folders, or commits"
                    )))
                }
            },
        }
    }

    fn folders(&self, names: [&str; 2]) -> Result<Exit, Error> {
        if let Some(option) = self.options.about_running() {
            return Err(Error::Usage(format!(
                "run folders are compared as they are: leave out {option}"
            )));
        }
        let folder = DiffFolder::start(self.options.out.as_deref(), None)?;
        let [a, b] = names.map(|name| RecordedRun::open(Path::new(name)));
        let runs = [a?, b?];
        let mut listing = Listing::create(folder.drafts(), self.options.tolerance)?;
        let diff = SweepsDiff::between(
            runs.each_ref(),
            &self.options.probes,
            self.options.tolerance,
            &mut listing,
        )?;
        listing.finish()?;
        let origins = [0, 1].map(|side| Origin::of_run(names[side].to_owned(), &runs[side]));
        let [a, b] = names.map(|name| Path::new(name).canonicalize().ok());
        let caveats = (a == b).then(|| "A and B are the same folder".to_owned());
        answer(
            &Comparison::Sweeps(diff),
            origins,
            Sides::TwoVersions,
            Vec::from_iter(caveats),
            folder,
        )
    }

    fn arms(&self, harness: &Harness) -> Result<Exit, Error> {
        let repo = self.options.repo()?;
        let [a, b] =
            [&self.a, &self.b].map(|name| name.as_ref().map(|name| repo.commit(name)).transpose());
        let (a, b) = (a?, b?);
        let is_one_arm = self.options.twice && b.is_none();
        let is_against_the_working_tree = b.is_none() && !is_one_arm;
        let dependencies = if is_against_the_working_tree {
            Dependencies::Committed
        } else {
            Dependencies::OnDisk
        };
        let commit = b.as_deref().or(a.as_deref());
        let (mut comparer, folder) =
            Comparer::start(&self.options, harness, repo, commit, dependencies)?;
        let [a, b] = [a, b].map(|commit| commit.map_or(Revision::WorkingTree, Revision::Commit));

        let first = comparer.run(a.clone())?;
        if is_one_arm {
            return comparer.answer(&first, &comparer.run(a)?, Sides::OneArmTwice, folder);
        }
        match comparer.instability(&first)? {
            Some(again) => comparer.answer(&first, &again, Sides::OneArmTwice, folder),
            None => {
                let [a, b] = comparer.look_behind_features([first, comparer.run(b)?])?;
                comparer.answer(&a, &b, Sides::TwoVersions, folder)
            }
        }
    }
}
