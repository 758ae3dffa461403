//! `mutants`: a mutation run and its survival report.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::Instant,
};

use clap::value_parser;
use xxhash_rust::xxh3::xxh3_128;

use super::{
    Config, Judgement, Lab, Memory, Plan, Project, Route, Sandbox, Selection, Switch, TOOL_VERSION,
    Timing, Tool, Verdict, Verification, Verifier,
    catalogue::{Catalogue, USUAL_FOLDER},
    digest_of_outside_packages,
    folder::{MutantsFolder, MutationRun, Subject},
    gather, leave_out_unbuilt,
    recorder::Recorder,
    report::Report,
    sample_to_verify,
    witness::Terms,
    workbench::Bench,
};
use crate::{
    checkout::Caching,
    error::{Error, Exit},
    probe::draw::DEFAULT_SEED,
    program::{Harness, cores::cores},
    store::Shard,
    terminal::{note, print},
    wording::{counted, printable, quoted},
};

const USUAL_MEBIBYTES: u64 = 2048;
/// Goes up when the same mutant and tests may get another verdict, so that no older run is resumed.
const JUDGING: u8 = 3;
const OWN_PACKAGE: &str = "Note: as under cargo-mutants, a mutant meets only its own package's tests. \
    For them all, put `test_workspace = true` in mutants.toml";
const REUSED: &str = "This verdict is an earlier run's. --fresh tries the mutant again.\n";
const TRUSTED: &str = "The catalogue lists this mutant as equivalent, and it was not tried.\n";

#[derive(Clone, Debug, clap::Args)]
pub struct Mutants {
    /// The Cargo project to mutate [default: the workspace of the current folder]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// The catalogue's folder, from the workspace's root [default: probes/rules, if it exists]
    #[arg(long, value_name = "DIR")]
    catalogue: Option<PathBuf>,
    /// cargo-mutants' settings, from the workspace's root [default: mutants.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// What builds and tests the mutants
    #[arg(long, value_enum, default_value_t = Runner::CargoMutants)]
    runner: Runner,
    #[command(flatten)]
    selection: Selection,
    /// Try only every N-th mutant, from the K-th; K counts from 0. `merge` joins the shards
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Print the names of the chosen mutants, and try none
    #[arg(long, conflicts_with_all = ["resume", "out", "since"])]
    list: bool,
    /// Keep the verdicts of the run in --out, or else of the latest run that is like this one
    #[arg(long)]
    resume: bool,
    /// After a switch run, have cargo-mutants judge N of its mutants too, and compare
    #[arg(long, value_name = "N", conflicts_with = "list", value_parser = value_parser!(u32).range(1..))]
    verify: Option<u32>,
    /// Try every mutant, even one whose code and checks are as they were in an earlier switch run
    #[arg(long)]
    fresh: bool,
    /// Do not try the mutants that the catalogue lists as equivalent
    #[arg(long)]
    trust_equivalents: bool,
    /// To find a survivor's witness, each probe runs this many times its quick size in fresh cases,
    /// and as many under a hunt [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=10_000))]
    witness_effort: Option<u64>,
    /// How many of the switch's mutants to try at once [default: 1, or one a core if the project
    /// sets `parallel-tests`]
    #[arg(long, value_name = "J", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Stop a mutant whose tests take more MiB than this, and more than four times the baseline's
    #[arg(long, value_name = "MIB", default_value_t = USUAL_MEBIBYTES, value_parser = value_parser!(u64).range(32..))]
    memory: u64,
    #[command(flatten)]
    since: Since,
    #[command(flatten)]
    caching: Caching,
    /// The run folder: new, empty, or an earlier mutation run's [default: reports/runs/TIME-COMMIT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Runner {
    /// A build for each mutant
    CargoMutants,
    /// One build for many, and for each the checks that reach it first
    Switch,
}

#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Since {
    /// Report what is new since the mutation run in this folder
    #[arg(long, value_name = "DIR")]
    since: Option<PathBuf>,
}

impl Since {
    pub fn named(&self) -> Result<Option<MutationRun>, Error> {
        self.since.as_deref().map(MutationRun::open).transpose()
    }
}

impl Mutants {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        if !cfg!(unix) {
            return Err(Error::NoVerdict("a mutation run needs Unix's process groups".into()));
        }
        if self.verify.is_some() && self.runner != Runner::Switch {
            return Err(Error::Usage("--verify checks the switch: add --runner switch".into()));
        }
        if self.jobs.is_some() && self.runner != Runner::Switch {
            return Err(Error::Usage("--jobs is for the switch: add --runner switch".into()));
        }
        if self.witness_effort.is_some() && self.runner != Runner::Switch {
            return Err(Error::Usage(
                "--witness-effort is for the switch: add --runner switch".into(),
            ));
        }
        let project = Project::open(self.repo.as_deref())?;
        let earlier = self.since.named()?;
        let cache = self.caching.open(project.checkout())?;
        let bench = Bench::set_up(&cache, &project.root, project.repo.as_ref())?;
        bench.warnings.iter().for_each(|warning| note(format_args!("Note: {warning}")));
        let catalogue =
            Catalogue::find(&bench.root, self.catalogue.as_deref())?.unwrap_or_default();
        let config = Config::read(&bench.root, self.config.as_deref())?;
        let files = &self.selection.file;
        let globs = if files.is_empty() { &config.examine_globs } else { files };
        let tool = Tool::new(&bench, &config, globs, cache.homes());
        let plan = gather(&project, &bench.root, &catalogue, &self.selection, &tool)?;
        for problem in &plan.stale {
            note(format_args!("stale: {}", printable(problem)));
        }
        if plan.mutants.is_empty() {
            return Err(Error::NoMutants { is_stale: !plan.stale.is_empty() });
        }
        if self.list {
            let share = self.shard.share(plan.mutants.len());
            print(&share.map(|it| printable(&plan.mutants[it].name) + "\n").collect::<String>())?;
            return Ok(Exit::Held);
        }

        config.require_obeyed(self.out.is_some(), self.shard != Shard::WHOLE)?;
        let outside = digest_of_outside_packages(&bench)?;
        let subject = self.subject(harness, &project, &bench, &plan, &outside)?;
        let earlier = earlier.or_else(|| self.last_report(&subject));
        let resumed = self.resumed(&subject)?;
        let out = self.out.clone().or(resumed.as_ref().map(|run| run.path.clone()));
        let mut progress = self.verification(resumed.as_ref())?;
        let kept = resumed.as_ref().map(standing).unwrap_or_default();
        let toolchain = subject.toolchain.clone();
        let mut folder = MutantsFolder::start(out.as_deref(), subject, &plan, &kept)?;
        let share = Vec::from_iter(self.shard.share(plan.mutants.len()));
        let to_verify =
            self.verify.map(|it| sample_to_verify(&plan, &share, it as usize, self.selection.seed));
        let left = Vec::from_iter(share.iter().copied().filter(|it| !kept.contains_key(it)));
        let left = self.trust(&plan, left, to_verify.as_deref().unwrap_or_default(), &folder)?;
        let sandbox = Sandbox::new(&bench, &config, &plan)?;
        if sandbox.leaves_out_tests_unasked() {
            note(OWN_PACKAGE);
        }
        let lab = || Lab::new(&sandbox, &tool, self.memory);
        if self.runner == Runner::CargoMutants {
            folder.drop_verification()?;
            let tests = {
                let recorder = &mut Recorder::new(&folder, &plan, left.len());
                let left = leave_out_unbuilt(&sandbox, left, recorder)?;
                lab()?.judge_all(&kept, &left, recorder)?
            };
            return answer(folder, tests, earlier.as_ref());
        }

        let catalogue = self.catalogue.as_deref().unwrap_or(Path::new(USUAL_FOLDER));
        let terms = format!("{toolchain} {} {:?} {outside}", self.memory, self.config);
        let memory = Memory::open(&bench, catalogue, &terms)?;
        let left = self.reuse(&memory, &plan, left, &folder)?;
        if let Some(progress) = &mut progress {
            progress.timing = progress.timing.filter(|_| left.is_empty());
            folder.keep_verification(progress)?;
        }
        let jobs = self.jobs.map(usize::from).or(project.has_parallel_tests().then(cores));
        let (started, jobs) = (Instant::now(), jobs.unwrap_or(1));
        let mut tests = {
            let recorder = &mut Recorder::new(&folder, &plan, left.len());
            let left = leave_out_unbuilt(&sandbox, left, recorder)?;
            Switch::new(&sandbox, self.memory, jobs, memory.killers(), self.terms())?
                .judge_all(&kept, &left, recorder)?
        };
        let timing = Timing { seconds: started.elapsed().as_secs_f64(), jobs };
        let switched = &tried(MutationRun::open(&folder.path)?.judged);
        if let (Some(sample), Some(mut progress)) = (&to_verify, progress) {
            progress.timing = kept.is_empty().then_some(timing).or(progress.timing);
            let keep = &|progress: &Verification| folder.keep_verification(progress);
            keep(&progress)?;
            let agreement =
                Verifier { plan: &plan, switched, sample, progress, keep }.verify(lab()?);
            if let Err(error @ Error::RunnersDisagree { .. }) = agreement {
                return folder.keep_only(&BTreeMap::new()).and(memory.forget()).and(Err(error));
            }
            let agreement = agreement?;
            print(&format!("{agreement}\n"))?;
            folder.mark_verified(agreement);
        }
        tests.extend(memory.tests().iter().cloned());
        memory.keep(&plan, switched, &tests)?;
        answer(folder, tests, earlier.as_ref())
    }

    fn terms(&self) -> Terms {
        Terms { seed: self.selection.seed, effort: self.witness_effort.unwrap_or(1) }
    }

    /// What there is to carry on from. Only in a run that began with `--verify` is every verdict
    /// known to be the switch's own.
    fn verification(&self, resumed: Option<&MutationRun>) -> Result<Option<Verification>, Error> {
        let Some(run) = resumed.filter(|run| !tried(run.judged.clone()).is_empty()) else {
            return Ok(self.verify.map(|_| Verification::default()));
        };
        match run.verification()? {
            None if self.verify.is_some() => Err(Error::Usage(format!(
                "{} was not started with --verify: leave out --resume, or --verify",
                run.path.display()
            ))),
            progress => Ok(progress),
        }
    }

    /// Records the equivalents that are taken on trust, and gives the mutants that are left.
    fn trust(
        &self,
        plan: &Plan,
        chosen: Vec<usize>,
        to_verify: &[usize],
        folder: &MutantsFolder,
    ) -> Result<Vec<usize>, Error> {
        let (trusted, left): (Vec<_>, Vec<_>) = chosen.into_iter().partition(|index| {
            self.trust_equivalents
                && plan.mutants[*index].equivalent.is_some()
                && plan.mutants[*index].bound.is_none()
                && !to_verify.contains(index)
        });
        let judgement = Judgement { route: Route::Trusted, ..Judgement::of(Verdict::Equivalent) };
        for index in trusted {
            folder.record(index, &judgement, TRUSTED.as_bytes())?;
        }
        Ok(left)
    }

    /// Records the verdicts that still hold, and gives the mutants that have none.
    fn reuse(
        &self,
        memory: &Memory,
        plan: &Plan,
        chosen: Vec<usize>,
        folder: &MutantsFolder,
    ) -> Result<Vec<usize>, Error> {
        if self.fresh || self.verify.is_some() {
            return Ok(chosen);
        }
        let mut left = Vec::new();
        for &index in &chosen {
            match memory.recall(&plan.mutants[index], plan, self.terms()) {
                Some(judgement) => folder.record(index, &judgement, REUSED.as_bytes())?,
                None => left.push(index),
            }
        }
        if let reused @ 1.. = chosen.len() - left.len() {
            let reused = counted(reused as u64, "verdict");
            note(format_args!("Reusing {reused}: the code and the checks are unchanged"));
        }
        Ok(left)
    }

    fn subject(
        &self,
        harness: &Harness,
        project: &Project,
        bench: &Bench,
        plan: &Plan,
        outside: &str,
    ) -> Result<Subject, Error> {
        let compiler = bench.output("rustc", bench.command("rustc").arg("-vV"))?;
        let line =
            |start| compiler.lines().find(|line| line.starts_with(start)).unwrap_or_default();
        let mut contents =
            serde_json::to_vec(&(JUDGING, &bench.digest, outside, plan)).expect("it is plain data");
        contents.extend(self.config.iter().flat_map(|file| file.as_os_str().as_encoded_bytes()));
        contents.extend(self.witness_effort.iter().flat_map(|it| it.to_le_bytes()));
        if self.memory != USUAL_MEBIBYTES {
            contents.extend(self.memory.to_le_bytes());
        }
        let mut command = harness.launcher().of("mutants");
        let paths = [&self.repo, &self.catalogue, &self.config];
        for (flag, path) in ["--repo", "--catalogue", "--config"].into_iter().zip(paths) {
            command
                .extend(path.iter().map(|it| format!(" {flag}={}", quoted(&it.to_string_lossy()))));
        }
        if self.runner == Runner::Switch {
            command += " --runner=switch";
            let seed = Some(self.selection.seed).filter(|&it| it != DEFAULT_SEED);
            command.extend(seed.map(|it| format!(" --seed={it}")));
            command.extend(self.witness_effort.map(|it| format!(" --witness-effort={it}")));
        }
        let source = project.source();
        Ok(Subject {
            project: project.name(),
            commit: source.commit,
            dirty: source.dirty,
            toolchain: line("rustc ").to_owned(),
            target: line("host: ").trim_start_matches("host: ").to_owned(),
            cargo_mutants: self.selection.wants_generated().then(|| TOOL_VERSION.into()),
            seed: self.selection.seed,
            digest: format!("{:032x}", xxh3_128(&contents)),
            shard: self.shard,
            command,
        })
    }

    /// The run in `--out`, if there is one.
    fn run_in_out(&self) -> Option<&Path> {
        self.out.as_deref().filter(|out| MutationRun::is_in(out))
    }

    /// The report that this one replaces, or else the project's latest in the default place.
    fn last_report(&self, subject: &Subject) -> Option<MutationRun> {
        let Some(_) = self.out else {
            return MutationRun::latest(|it| it.finished && it.subject.project == subject.project);
        };
        MutationRun::open(self.run_in_out()?).ok().filter(|run| run.manifest.finished)
    }

    fn resumed(&self, subject: &Subject) -> Result<Option<MutationRun>, Error> {
        if !self.resume {
            return Ok(None);
        }
        let is_same = |other: &Subject| {
            (&other.digest, other.shard, &other.toolchain)
                == (&subject.digest, subject.shard, &subject.toolchain)
        };
        let run = match &self.out {
            Some(_) => self.run_in_out().map(MutationRun::open).transpose()?,
            None => MutationRun::latest(|manifest| is_same(&manifest.subject)),
        };
        match &run {
            None => note("There is no run to resume, so this one starts from the beginning"),
            Some(run) if is_same(&run.manifest.subject) => {
                let kept = counted(standing(run).len() as u64, "verdict");
                note(format_args!("Resuming {}, with {kept} kept", run.path.display()));
            }
            Some(run) => {
                let reason =
                    "cannot be resumed, since the files or the options have changed".into();
                return Err(Error::FolderTaken { path: run.path.clone(), reason });
            }
        }
        Ok(run)
    }
}

/// A verdict taken on trust must not be resumed, reused or timed as if a check had given it.
fn tried(mut judged: BTreeMap<usize, Judgement>) -> BTreeMap<usize, Judgement> {
    judged.retain(|_, it| it.route != Route::Trusted);
    judged
}

/// The verdicts that a resumed run keeps.
fn standing(run: &MutationRun) -> BTreeMap<usize, Judgement> {
    let mut judged = tried(run.judged.clone());
    judged.retain(|_, it| run.manifest.finished || !it.provisional);
    judged
}

/// Writes the reports, and prints the answer.
pub(super) fn answer(
    folder: MutantsFolder,
    tests: BTreeSet<String>,
    earlier: Option<&MutationRun>,
) -> Result<Exit, Error> {
    let run = folder.finish(tests, |run| Report::new(run, earlier).files())?;
    let report = Report::new(&run, earlier);
    print(&format!("{}Report: {}\n", report.terminal(), run.path.join("index.html").display()))?;
    match run.findings() {
        findings if !findings.held() => Ok(Exit::Found),
        findings if run.has_tested_nothing() => Err(match findings.counts().get(Verdict::Unbuilt) {
            0 => Error::NoViableMutants,
            // Unlike a change with no viable mutant, this one could be tested and has not been.
            _ => Error::NoVerdict(
                "`cfg` leaves the mutants out, so nothing was tested: turn on their `features` in mutants.toml".into(),
            ),
        }),
        _ => Ok(Exit::Held),
    }
}
