//! The folder that a mutation run writes. Its format is in `docs/mutants.md`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Findings, Judgement, Plan, Verification};
use crate::{
    error::Error,
    store::{
        DEFAULT_PARENT, FORMAT, Lock, MANIFEST, REPORT, Shard, given_folder,
        manifest::{folder_name, now},
        new_folder, reuse, write_manifest, write_whole,
    },
    wording::abbreviated,
};

const KIND: &str = "mutants";
const PLAN: &str = "plan.json";
const JOURNAL: &str = "verdicts.jsonl";
const VERIFICATION: &str = "verification.json";
const LOGS: &str = "logs";
const WITNESSES: &str = "witnesses";
/// The page, the Markdown, the table and Stryker's JSON.
const REPORTS: [&str; 4] = [REPORT, "summary.md", "mutants.csv", "stryker.json"];
/// Of a mutant's log, only the end is kept.
const LOG_BYTES: usize = 32 << 10;

/// What was mutated, and how.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Subject {
    pub project: String,
    pub commit: Option<String>,
    pub dirty: Option<bool>,
    pub toolchain: String,
    pub target: String,
    /// `None` if only named mutants were wanted.
    pub cargo_mutants: Option<String>,
    pub seed: u64,
    /// Of the files and the plan. Only runs that agree on it are resumed or merged.
    pub digest: String,
    pub shard: Shard,
    /// The start of the shell command that tries one mutant again.
    pub command: String,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Manifest {
    format: u64,
    kind: String,
    #[serde(flatten)]
    pub subject: Subject,
    pub started: String,
    ended: Option<String>,
    pub finished: bool,
    passed: Option<bool>,
    /// Those that passed in the baseline.
    pub tests: BTreeSet<String>,
    /// What `--verify` found, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verified: Option<String>,
}

/// A line of the journal.
#[derive(Deserialize, Serialize)]
struct Entry {
    index: usize,
    #[serde(flatten)]
    judgement: Judgement,
}

/// A mutation run, finished or not.
pub(crate) struct MutationRun {
    pub path: PathBuf,
    pub manifest: Manifest,
    pub plan: Plan,
    /// By place in the plan.
    pub judged: BTreeMap<usize, Judgement>,
}

impl MutationRun {
    pub fn open(path: &Path) -> Result<MutationRun, Error> {
        if reuse::earlier_run(path, KIND).is_none() {
            let path = path.display();
            return Err(Error::Usage(format!(
                "{path} is not a mutation run in this program's format"
            )));
        }
        let (manifest, plan): (Manifest, Plan) =
            (read(&path.join(MANIFEST))?, read(&path.join(PLAN))?);
        let journal = path.join(JOURNAL);
        let damaged = |problem: String| Error::Damaged { path: journal.clone(), problem };
        let bytes = fs::read(&journal).map_err(Error::reading(&journal))?;
        let mut judged = BTreeMap::new();
        // A kill may have cut the last line short.
        for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|it| it.ends_with(b"\n")) {
            let entry: Entry =
                serde_json::from_slice(line).map_err(|it| damaged(it.to_string()))?;
            judged.insert(entry.index, entry.judgement);
        }
        let share: BTreeSet<_> = manifest.subject.shard.share(plan.mutants.len()).collect();
        let has_strays = judged.keys().any(|index| !share.contains(index));
        if has_strays || manifest.finished && judged.len() != share.len() {
            return Err(damaged(format!("its verdicts are not those of the mutants in {PLAN}")));
        }
        Ok(MutationRun { path: path.to_owned(), manifest, plan, judged })
    }

    /// The latest run in the default place that `fits`.
    pub fn latest(fits: impl Fn(&Manifest) -> bool) -> Option<MutationRun> {
        let mut folders = reuse::entries(Path::new(DEFAULT_PARENT)).ok()?;
        folders.sort();
        let is_fit = |path: &&PathBuf| read(&path.join(MANIFEST)).is_ok_and(|it| fits(&it));
        folders.iter().rev().filter(is_fit).find_map(|path| MutationRun::open(path).ok())
    }

    pub fn is_in(path: &Path) -> bool {
        path.join(JOURNAL).exists() && reuse::earlier_run(path, KIND).is_some()
    }

    /// `None` unless it was started with `--verify`.
    pub fn verification(&self) -> Result<Option<Verification>, Error> {
        let path = self.path.join(VERIFICATION);
        path.exists().then(|| read(&path)).transpose()
    }

    pub fn findings(&self) -> Findings<'_> {
        Findings::of(&self.plan, &self.judged)
    }

    /// A shard may hold no mutant that compiles, and still be part of a verdict.
    pub fn has_tested_nothing(&self) -> bool {
        self.findings().is_vacuous() && self.manifest.subject.shard == Shard::WHOLE
    }

    /// A mutant's log, from the folder.
    pub fn log_name(index: usize) -> String {
        format!("{LOGS}/{index}.log")
    }

    /// The case that a mutant changes, from the folder.
    pub fn witness_name(index: usize) -> String {
        format!("{WITNESSES}/{index}.case")
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let damaged = |problem: String| Error::Damaged { path: path.to_owned(), problem };
    let json = fs::read(path).map_err(|error| damaged(error.to_string()))?;
    serde_json::from_slice(&json).map_err(|error| damaged(error.to_string()))
}

/// A folder that a mutation run is writing.
pub(crate) struct MutantsFolder {
    pub path: PathBuf,
    manifest: Manifest,
    _lock: Lock,
}

impl MutantsFolder {
    /// Takes `out`, or a new folder in the default place. Of an earlier run there, only the `kept`
    /// verdicts stay.
    pub fn start(
        out: Option<&Path>,
        subject: Subject,
        plan: &Plan,
        kept: &BTreeMap<usize, Judgement>,
    ) -> Result<Self, Error> {
        let started = now();
        let path = match out {
            Some(out) => given_folder(out)?,
            None => {
                let name = folder_name(&started, subject.commit.as_deref().map(abbreviated));
                let path = new_folder(Path::new(DEFAULT_PARENT), &name)?;
                // Or else the next run would find the working tree dirty.
                fs::write(path.join(".gitignore"), "*\n").map_err(Error::writing(&path))?;
                path
            }
        };
        let _lock = Lock::take(&path)?;
        let is_foreign =
            !reuse::entries(&path)?.is_empty() && reuse::earlier_run(&path, KIND).is_none();
        if out.is_some() && is_foreign {
            let reason = "holds files, and is not a mutation run in this program's format".into();
            return Err(Error::FolderTaken { path, reason });
        }
        let manifest = Manifest {
            format: FORMAT,
            kind: KIND.into(),
            subject,
            started,
            ended: None,
            finished: false,
            passed: None,
            tests: BTreeSet::new(),
            verified: None,
        };
        let folder = MutantsFolder { path, manifest, _lock };
        folder.reset(plan, kept)?;
        Ok(folder)
    }

    fn reset(&self, plan: &Plan, kept: &BTreeMap<usize, Judgement>) -> Result<(), Error> {
        let logs = self.path.join(LOGS);
        let is_outdated = |log: &PathBuf| {
            let index =
                log.file_name().and_then(|it| it.to_str()?.strip_suffix(".log")?.parse().ok());
            index.is_some_and(|index| !kept.contains_key(&index))
        };
        // First, so that no kill can leave another plan's verdicts under this manifest.
        if kept.is_empty() {
            reuse::remove([VERIFICATION, JOURNAL].map(|name| self.path.join(name)))?;
        }
        write_manifest(&self.path, &self.manifest)?;
        reuse::remove(REPORTS.map(|name| self.path.join(name)))?;
        reuse::remove(reuse::entries(&logs)?.into_iter().filter(is_outdated))?;
        let is_a_witness = |file: &PathBuf| {
            let index = file.file_name().and_then(|it| it.to_str()?.strip_suffix(".case"));
            index.is_some_and(|it| it.parse::<usize>().is_ok())
        };
        reuse::remove(
            reuse::entries(&self.path.join(WITNESSES))?.into_iter().filter(is_a_witness),
        )?;
        fs::create_dir_all(&logs).map_err(Error::writing(&logs))?;
        write_whole(&self.path.join(PLAN), |mut file| file.write_all(&serde_json::to_vec(plan)?))?;
        self.keep_only(kept)
    }

    /// Rewrites the journal.
    pub fn keep_only(&self, kept: &BTreeMap<usize, Judgement>) -> Result<(), Error> {
        write_whole(&self.path.join(JOURNAL), |mut file| {
            kept.iter().try_for_each(|(&index, judgement)| file.write_all(&line(index, judgement)))
        })
    }

    pub fn keep_verification(&self, verification: &Verification) -> Result<(), Error> {
        write_whole(&self.path.join(VERIFICATION), |mut file| {
            file.write_all(&serde_json::to_vec(verification)?)
        })
    }

    pub fn drop_verification(&self) -> Result<(), Error> {
        reuse::remove([self.path.join(VERIFICATION)])
    }

    /// For the finished run's manifest and reports.
    pub fn mark_verified(&mut self, agreement: String) {
        self.manifest.verified = Some(agreement);
    }

    pub fn record(&self, index: usize, judgement: &Judgement, log: &[u8]) -> Result<(), Error> {
        let (journal, path) =
            (self.path.join(JOURNAL), self.path.join(MutationRun::log_name(index)));
        let end = &log[log.len().saturating_sub(LOG_BYTES)..];
        fs::write(&path, end).map_err(Error::writing(&path))?;
        let file = File::options().append(true).open(&journal);
        file.and_then(|mut it| it.write_all(&line(index, judgement)))
            .map_err(Error::writing(&journal))
    }

    /// Reads back what has been recorded, has `report` word it, and marks the run as finished.
    pub fn finish(
        self,
        tests: BTreeSet<String>,
        report: impl FnOnce(&MutationRun) -> [String; 4],
    ) -> Result<MutationRun, Error> {
        let mut run = MutationRun::open(&self.path)?;
        let passed = Some(run.findings().held() && !run.has_tested_nothing());
        let (ended, verified) = (Some(now()), self.manifest.verified.clone());
        run.manifest = Manifest { tests, passed, ended, verified, finished: true, ..run.manifest };
        for row in &run.findings().rows {
            if let Some(witness) = row.witness().filter(|it| !it.file.is_empty()) {
                let (folder, path) = (
                    self.path.join(WITNESSES),
                    self.path.join(MutationRun::witness_name(row.index)),
                );
                fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
                write_whole(&path, |mut file| file.write_all(witness.file.as_bytes()))?;
            }
        }
        for (name, text) in REPORTS.iter().zip(report(&run)) {
            write_whole(&self.path.join(name), |mut file| file.write_all(text.as_bytes()))?;
        }
        write_manifest(&self.path, &run.manifest)?;
        Ok(run)
    }
}

fn line(index: usize, judgement: &Judgement) -> Vec<u8> {
    let entry = Entry { index, judgement: judgement.clone() };
    (serde_json::to_string(&entry).expect("it is plain data") + "\n").into_bytes()
}
