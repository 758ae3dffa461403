//! A folder that a sweep or a merge is writing.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use super::{
    report::{self, Links},
    runner::Plan,
    summary,
};
use crate::{
    error::Error,
    probe::{Outcome, Probe},
    store::{
        BLOCKS, DEFAULT_PARENT, FEATURES_TABLE, FIGURES, JUNIT, KIND, KINDS_TABLE, Ledger, Lock,
        MARKDOWN, Manifest, PROGRESS, REPORT, SUMMARY, Tables, given_folder, new_folder, reuse,
        rows, saved, table_name, write_last_manifest, write_manifest, write_text, write_whole,
    },
};

pub(crate) struct RunFolder {
    pub path: PathBuf,
    pub replaced_a_sweep: bool,
    pub manifest: Manifest,
    pub plan: Plan,
    /// For each probe: the cases and the hangs and crashes of the ledger last saved.
    saved: Vec<Option<(u64, usize)>>,
    _lock: Lock,
}

impl RunFolder {
    /// Takes `out`, or a new folder in the default place, and marks it as an unfinished run.
    pub fn start(out: Option<&Path>, manifest: Manifest, plan: Plan) -> Result<Self, Error> {
        let path = match out {
            Some(out) => given_folder(out)?,
            None => new_folder(Path::new(DEFAULT_PARENT), &manifest.folder_name())?,
        };
        RunFolder::reopen(&path, manifest, plan)?.replace(&[PROGRESS, FIGURES])
    }

    /// Tables without a checkpoint are what an unfinished merge leaves, and its shards have them all.
    pub fn start_merge(out: &Path, manifest: Manifest, plan: Plan) -> Result<Self, Error> {
        RunFolder::reopen(&given_folder(out)?, manifest, plan)?.replace(&[PROGRESS])
    }

    /// Refuses to replace an unfinished sweep that has files in one of the `precious` folders.
    fn replace(mut self, precious: &[&str]) -> Result<Self, Error> {
        let is_unfinished =
            reuse::earlier_run(&self.path, KIND).is_some_and(|run| run["finished"] != true);
        let has_files =
            |part: &&str| reuse::entries(&self.path.join(part)).is_ok_and(|all| !all.is_empty());
        if is_unfinished && precious.iter().any(has_files) {
            let reason =
                "holds an unfinished sweep: finish that with `sweep --resume`, or delete it".into();
            return Err(Error::FolderTaken { path: self.path, reason });
        }
        self.replaced_a_sweep = reuse::clear(&self.path)?;
        write_manifest(&self.path, &self.manifest)?;
        Ok(self)
    }

    /// Takes the folder of an unfinished run, and changes nothing.
    pub fn reopen(path: &Path, manifest: Manifest, plan: Plan) -> Result<Self, Error> {
        let (_lock, saved) = (Lock::take(path)?, vec![None; plan.probes.len()]);
        Ok(RunFolder { path: path.into(), replaced_a_sweep: false, manifest, plan, saved, _lock })
    }

    fn make(&self, name: &str) -> Result<PathBuf, Error> {
        let path = self.path.join(name);
        fs::create_dir_all(&path).map_err(Error::writing(&path))?;
        Ok(path)
    }

    /// Readies the tables for the rows that follow those in the ledgers.
    pub fn tables(&self, ledgers: &mut [Ledger]) -> Result<Tables, Error> {
        self.make(FIGURES)?;
        let tables = Tables::of(&self.path);
        for (probe, ledger) in self.those_that_are_sparse(false, ledgers) {
            tables.rewind(probe, &mut ledger.seal)?;
        }
        Ok(tables)
    }

    fn those_that_are_sparse<L>(
        &self,
        is_sparse: bool,
        ledgers: impl IntoIterator<Item = L>,
    ) -> impl Iterator<Item = (&Probe, L)> {
        let all = self.plan.probes.iter().map(|(probe, _)| probe).zip(ledgers);
        all.zip(&self.plan.sparse).filter(move |(_, it)| **it == is_sparse).map(|(pair, _)| pair)
    }

    /// Saves what `--resume` needs.
    pub fn save(&mut self, ledgers: &[Ledger], seconds: f64) -> Result<(), Error> {
        self.make(PROGRESS)?;
        for (place, ledger) in ledgers.iter().enumerate() {
            let state = Some((ledger.tally.cases, ledger.hung.len() + ledger.crashed.len()));
            if self.saved[place] != state {
                saved::write(&self.path, &self.manifest, &self.plan.probes[place].0, ledger)?;
                self.saved[place] = state;
            }
        }
        self.manifest.set_seconds(seconds);
        write_manifest(&self.path, &self.manifest)
    }

    /// Saves, and writes what there is so far for people to read.
    pub fn checkpoint(&mut self, ledgers: &[Ledger], seconds: f64) -> Result<(), Error> {
        self.save(ledgers, seconds)?;
        self.write_kept_rows(ledgers)?;
        let outcomes = with_cases(self.plan.outcomes(ledgers));
        // Not beside the report, where a script would take it for the verdict.
        let summary = self.path.join(PROGRESS).join(SUMMARY);
        write_whole(&summary, |file| summary::write(file, &outcomes))?;
        write_text(
            &self.path.join(REPORT),
            &report::page(&self.manifest, &outcomes, &Links::default()),
        )
    }

    fn write_kept_rows(&self, ledgers: &[Ledger]) -> Result<(), Error> {
        for (probe, ledger) in self.those_that_are_sparse(true, ledgers) {
            let (figures, blocks) = (self.make(FIGURES)?, self.make(BLOCKS)?);
            let name = table_name(probe.name());
            let mut table = rows::header(probe);
            table.extend(ledger.rows.values().flat_map(|(_, row)| row.bytes()));
            write_whole(&figures.join(&name), |mut file| file.write_all(&table))?;
            write_whole(&blocks.join(&name), |file| ledger.blocks.write(file))?;
        }
        Ok(())
    }

    /// Writes the results, and last the manifest. Gives the outcome of each probe that has cases.
    pub fn finish(&mut self, ledgers: &[Ledger], seconds: f64) -> Result<Vec<Outcome>, Error> {
        self.write_kept_rows(ledgers)?;
        for (probe, ledger) in self.those_that_are_sparse(false, ledgers) {
            Tables::of(&self.path).check(probe, ledger.seal)?;
        }
        let outcomes = self.plan.outcomes(ledgers);
        self.manifest.finish(&outcomes, ledgers, &self.plan.sparse, seconds);
        let (run, outcomes) = (&self.manifest, with_cases(outcomes));
        write_whole(&self.path.join(SUMMARY), |file| summary::write(file, &outcomes))?;
        write_text(&self.path.join(JUNIT), &report::junit::xml(run, &outcomes))?;
        write_text(&self.path.join(MARKDOWN), &report::markdown::sweep(run, &outcomes))?;
        let covered = outcomes.iter().filter_map(|it| Some((it.probe.name(), it.coverage()?)));
        if let Some(table) = report::features::csv(&Vec::from_iter(covered)) {
            write_text(&self.path.join(FEATURES_TABLE), &table)?;
        }
        self.write_linked(&Links::default(), &outcomes)?;
        let for_the_merge = self.plan.shard.map(|_| PROGRESS);
        let parts = Vec::from_iter([FIGURES, BLOCKS].into_iter().chain(for_the_merge));
        write_last_manifest(&self.path, &parts, run)?;
        Ok(outcomes)
    }

    /// Once nothing more can crash. A shard keeps its own for `merge`.
    pub fn drop_checkpoint(&self) -> Result<(), Error> {
        match self.plan.shard {
            None => reuse::clear_part(&self.path, PROGRESS, &self.manifest.probe_names()),
            Some(_) => Ok(()),
        }
    }

    /// Writes the report and the table of kinds again, with these links.
    pub fn link(&self, links: &Links, outcomes: &[Outcome]) -> Result<(), Error> {
        let Links { views, examples, inputs, shrunk } = links;
        match views.is_empty() && examples.is_empty() && inputs.is_empty() && shrunk.is_empty() {
            true => Ok(()),
            false => self.write_linked(links, outcomes),
        }
    }

    fn write_linked(&self, links: &Links, outcomes: &[Outcome]) -> Result<(), Error> {
        let tables = Vec::from_iter(outcomes.iter().map(|it| report::kinds_of(it, links)));
        if let Some(table) = report::kinds::csv(&tables) {
            write_text(&self.path.join(KINDS_TABLE), &table)?;
        }
        write_text(&self.report(), &report::page(&self.manifest, outcomes, links))
    }

    pub fn report(&self) -> PathBuf {
        self.path.join(REPORT)
    }
}

fn with_cases(mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
    outcomes.retain(|outcome| outcome.tally.cases > 0);
    outcomes
}
