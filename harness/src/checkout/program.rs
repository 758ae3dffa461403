//! An arm whose program uses the harness: built by cargo, then swept, replayed or timed.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{
    archive::{Archive, Dependencies},
    cache::{Cache, Slot, note_cached, remove_folder},
    cargo::{Cargo, Choice},
    environment::{self, Environment},
    features::{FeatureSet, Features},
    key::{Key, digest_of_file},
    packing::packed,
    process::Job,
    repo::{Repo, Revision},
    seed::{self, TARGET},
};
use crate::{
    error::Error,
    probe::{Size, draw::DEFAULT_SEED},
    store::{RecordedRun, input_file::InputFile, this_program},
    terminal::note,
};

/// What to build.
#[derive(Clone, Debug)]
pub(crate) struct Building {
    pub choice: Choice,
    /// The names of the running program, by which its counterpart in an arm is known.
    pub own_names: Vec<String>,
}

/// What to sweep.
#[derive(Clone, Debug)]
pub(crate) struct Sweeping {
    pub building: Building,
    /// Both arms are given these very files.
    pub inputs: Vec<InputFile>,
    pub probes: Vec<String>,
    pub size: Size,
    pub cases: Option<u64>,
    pub seed: u64,
    pub jobs: Option<u16>,
}

pub(crate) struct Program {
    pub label: String,
    pub features: Features,
    executable: PathBuf,
    /// Options that follow every subcommand.
    options: Vec<String>,
    folder: PathBuf,
    environment: Environment,
    /// Of the executable and the environment. The slot stands for the files.
    key: Key,
    seed: u64,
    slot: Slot,
}

/// One case, run again.
pub(crate) struct Replayed {
    pub trace: PathBuf,
    pub printed: String,
}

impl Program {
    /// For setting a commit against the working tree. `out` is the run's own folder, as a real path.
    pub fn of(
        repo: &Repo,
        cache: &Cache,
        revision: &Revision,
        out: &Path,
        building: &Building,
    ) -> Result<Program, Error> {
        let (label, archive) = packed(repo, cache, revision, Dependencies::Committed, out)?;
        Program::build(repo, cache, &archive, &label, building, &FeatureSet::default())
    }

    /// Cargo is asked every time, so that it notices a new compiler, flag or config file.
    pub(crate) fn build(
        repo: &Repo,
        cache: &Cache,
        archive: &Archive,
        label: &str,
        Building { choice, own_names }: &Building,
        more: &FeatureSet,
    ) -> Result<Program, Error> {
        let checkout = &repo.root;
        // Arms of one family are likely to need the same third-party artifacts.
        let family = Key::default().with(checkout).with(environment::build_key()).to_string();
        let family = format!("{family:.8}-");
        let key = archive.key.with(&family).with(format!("{choice:?} {more}")).with_all(own_names);
        let slot = cache.slot(&format!("{family}{key}"))?;
        let (source, target) = (slot.path.join("source"), slot.path.join(TARGET));
        let job = Job { arm: label, folder: &slot.path };
        let Some(prefix) =
            repo.prefix.ancestors().find(|folder| archive.has(&folder.join("Cargo.toml")))
        else {
            return Err(job.failed_showing(
                "has no Cargo.toml to build: give --run CMD to compare what a command prints"
                    .into(),
                &[],
            ));
        };

        let work = slot.work()?;
        unpack_once(archive, &slot, &source)?;
        if !target.exists() {
            note(format_args!("Building {label}"));
            seed::seed(cache, &slot, &family);
        }
        let folder = archive.root_in(&source).join(prefix);
        let mut environment = Environment::new(archive, checkout, &repo.prefix, &source);
        environment.set("CARGO_TARGET_DIR", &target);
        environment.set("CARGO_BUILD_BUILD_DIR", &target);
        let cargo = Cargo { job, environment: &environment, folder: &folder, checkout };
        let built = cargo.build(choice, more, own_names)?;
        seed::offer(&slot, &built.third_party).map_err(Error::writing(&slot.path))?;
        let digest =
            digest_of_file(&built.executable).map_err(Error::reading(&built.executable))?;
        drop(work);

        environment.set("CARGO_MANIFEST_DIR", &built.package_folder);
        Ok(Program {
            label: label.to_owned(),
            key: Key::default().with(digest.to_string()).with(prefix).with(environment::run_key()),
            features: built.features,
            executable: built.executable,
            options: Vec::new(),
            folder,
            environment,
            seed: DEFAULT_SEED,
            slot,
        })
    }

    /// This very program, running the workers of `command` in the arm. Nothing of it is kept, since
    /// there is no telling what a command reads.
    pub(crate) fn of_workers(
        repo: &Repo,
        cache: &Cache,
        archive: &Archive,
        label: &str,
        command: &str,
    ) -> Result<Program, Error> {
        let slot = cache.scratch()?;
        let source = slot.path.join("source");
        archive.unpack(&source)?;
        archive.add_history(&source)?;
        Ok(Program {
            label: label.to_owned(),
            features: Features::default(),
            executable: this_program(),
            options: vec![format!("--run={command}")],
            folder: archive.root_in(&source).join(&repo.prefix),
            environment: Environment::new(archive, &repo.root, &repo.prefix, &source),
            key: Key::default(),
            seed: DEFAULT_SEED,
            slot,
        })
    }

    pub(crate) fn seeded(self, seed: u64) -> Program {
        Program { seed, ..self }
    }

    pub(crate) fn given(mut self, inputs: &[InputFile]) -> Result<Program, Error> {
        for InputFile { option, value, digest } in inputs {
            let path = std::path::absolute(value).map_err(Error::reading(Path::new(value)))?;
            self.options.push(format!("{option}={}", path.display()));
            self.key = self.key.with(option).with(digest);
        }
        Ok(self)
    }

    /// What it prints when run now with these words.
    pub fn output(&self, words: &[String]) -> Result<String, Error> {
        let _work = self.slot.work()?;
        self.run(&mut self.command(words), &self.slot.path)?;
        let stdout = Job { arm: &self.label, folder: &self.slot.path }.stdout();
        fs::read_to_string(&stdout).map_err(Error::reading(&stdout))
    }

    fn command(&self, words: &[String]) -> Command {
        let mut command = self.environment.command(&self.executable, &self.folder);
        command.args(words.iter().take(1)).args(&self.options).args(words.iter().skip(1));
        command
    }

    /// Runs the program with its output in `folder`. Exit code 1 is a finding, and so a result.
    fn run(&self, command: &mut Command, folder: &Path) -> Result<(), Error> {
        let job = Job { arm: &self.label, folder };
        match job.run(command)? {
            status if matches!(status.code(), Some(0 | 1)) => Ok(()),
            status => {
                let name = command.get_args().next().unwrap_or_default().display();
                Err(job.failed(format!("failed in `{name}` ({status})")))
            }
        }
    }

    /// The folder that `fill` makes for these words, now or on an earlier day.
    fn remember(
        &self,
        words: &[String],
        fill: impl FnOnce(&Path) -> Result<(), Error>,
    ) -> Result<PathBuf, Error> {
        let (_work, key) = (self.slot.work()?, self.key.with_all(words));
        self.slot.result(key).map_or_else(|| self.slot.keep(key, fill), Ok)
    }

    /// Those of `wanted` that this arm has.
    fn probes_among(&self, wanted: &[String]) -> Result<Vec<String>, Error> {
        let words = ["list".to_owned()];
        let list = self
            .remember(&words, |folder| self.run(&mut self.command(&words), folder))?
            .join("stdout");
        let list = fs::read_to_string(&list).map_err(Error::reading(&list))?;
        let names = list.lines().skip(1).filter_map(|line| line.split(' ').next());
        Ok(names.filter(|name| wanted.iter().any(|one| one == name)).map(String::from).collect())
    }

    /// With `fresh`, the sweep is made there and the cache is not asked.
    pub(crate) fn sweep(
        &self,
        sweeping: &Sweeping,
        fresh: Option<&Path>,
    ) -> Result<RecordedRun, Error> {
        let mut words = vec![
            "sweep".to_owned(),
            format!("--size={}", sweeping.size),
            format!("--seed={}", self.seed),
        ];
        words.extend(sweeping.cases.map(|cases| format!("--cases={cases}")));
        words.extend(sweeping.jobs.map(|jobs| format!("--jobs={jobs}")));
        if !sweeping.probes.is_empty() {
            match self.probes_among(&sweeping.probes)? {
                none if none.is_empty() => return Ok(RecordedRun::default()),
                probes => words.extend(probes),
            }
        }
        let mut is_cached = true;
        let mut fill = |folder: &Path| {
            is_cached = false;
            note(format_args!("Sweeping {}", self.label));
            let mut sweep = self.command(&words);
            // Not by their flags, which an older arm would refuse.
            sweep.env("FIRKIN_VIEWS", "0").env("FIRKIN_NO_EXAMPLES", "1");
            self.run(sweep.arg("--out").arg(folder.join("run")), folder)?;
            let unfinished = |_| {
                Job { arm: &self.label, folder }
                    .failed("left no finished sweep that this program can read".into())
            };
            RecordedRun::open(&folder.join("run")).map(drop).map_err(unfinished)
        };
        let folder = match fresh {
            Some(folder) => fill(folder).map(|()| folder.to_owned())?,
            None => self.remember(&words, fill)?,
        };
        if is_cached {
            note_cached(&self.label);
        }
        RecordedRun::open(&folder.join("run"))
    }

    /// The folder of a replay that writes `file` by `option`. `digest` is what the sweep recorded
    /// for the case, so that a new sweep gets a new replay.
    fn replayed(
        &self,
        (probe, case, digest): (&str, u64, u64),
        option: &str,
        file: &str,
    ) -> Result<PathBuf, Error> {
        let words = ["replay", probe, &case.to_string(), &format!("--seed={}", self.seed), option]
            .map(String::from);
        let fill = |folder: &Path| self.run(self.command(&words).arg(folder.join(file)), folder);
        self.remember(&[&words[..], &[digest.to_string()]].concat(), fill)
    }

    pub fn replay(&self, probe: &str, case: u64, digest: u64) -> Result<Replayed, Error> {
        let folder = self.replayed((probe, case, digest), "--trace", "trace.csv")?;
        let printed = fs::read(folder.join("stdout")).map_err(Error::reading(&folder))?;
        Ok(Replayed {
            trace: folder.join("trace.csv"),
            printed: String::from_utf8_lossy(&printed).into_owned(),
        })
    }

    /// The page of one case.
    pub fn view(&self, probe: &str, case: u64, digest: u64) -> Result<String, Error> {
        let page = self.replayed((probe, case, digest), "--view", "view.html")?.join("view.html");
        fs::read_to_string(&page).map_err(Error::reading(&page))
    }
}

/// Unpacks, unless that was done to the end and nothing has changed since.
fn unpack_once(archive: &Archive, slot: &Slot, source: &Path) -> Result<(), Error> {
    if source.exists() && archive.is_intact_in(source) {
        return Ok(());
    }
    let draft = source.with_extension("draft");
    remove_folder(&slot.path.join(TARGET))?;
    remove_folder(source)?;
    archive.unpack(&draft)?;
    archive.add_history(&draft)?;
    fs::rename(&draft, source).map_err(Error::writing(source))
}
