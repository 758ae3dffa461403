//! `gate`: all that a change must pass, and its evidence.

mod report;

use std::{
    fs,
    io::stderr,
    path::{Path, PathBuf},
    process,
};

use clap::{Args, ValueEnum};

use crate::{
    bench::command::Bench,
    checkout::{
        Attempt, Building, Caching, Choice, Dependencies, FeatureSet, Features, Repo, Revision,
        Sweeping, workspace_features,
    },
    diff::{
        arms::{Arm, Arms, Recipe, Results},
        command::Diff,
        comparing::Skipping,
    },
    error::{Error, Exit},
    mutants::{Project, command::Mutants},
    probe::{Size, draw::DEFAULT_SEED},
    program::Harness,
    store::{MARKDOWN, PlainFolder, Source},
    terminal::{complain, note, print},
    wording::{counted, printable},
};
use report::Finding;

#[derive(Clone, Debug, clap::Args)]
pub struct Gate {
    /// The branch that the change will be merged into
    #[arg(default_value = "main")]
    base: String,
    /// Fail if any bit has changed, as it must not in a refactor
    #[arg(long)]
    identical: bool,
    /// Leave a step out, and say so in the verdict. May be repeated
    #[arg(long, value_enum, value_name = "STEP")]
    skip: Vec<Step>,
    #[command(flatten)]
    skipping: Skipping,
    /// The repository, or the project's folder in it
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    #[command(flatten)]
    caching: Caching,
    /// The run folder: new, empty, or an earlier gate's [default: reports/runs/TIME-COMMIT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Step {
    Format,
    Lint,
    Tests,
    Sweep,
    Diff,
    Mutants,
    Bench,
}

impl Step {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A gate on its way.
struct Run<'a> {
    gate: &'a Gate,
    harness: &'a Harness,
    arms: Arms,
    /// Where the change left its base: what has happened there since is not the change's.
    fork: String,
    /// The code in the files that it touches.
    change: String,
}

impl Gate {
    pub(super) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let steps = Step::value_variants();
        if steps.iter().all(|step| self.skip.contains(step)) {
            return Err(Error::NoVerdict("every step is skipped, so nothing was checked".into()));
        }
        if self.identical && self.skip.contains(&Step::Diff) {
            return Err(Error::Usage("--identical needs the diff: do not skip it".into()));
        }
        let repo = Repo::open(&self.repo)?;
        let fork = repo.fork_from(repo.commit(&self.base)?);
        let about = format!("Against {}", repo.describe(&Revision::Commit(fork.clone()))?);
        let (commit, dirty) = (repo.commit("HEAD").ok(), repo.is_dirty());
        if self.identical && commit.as_ref() == Some(&fork) && dirty == Some(false) {
            let base = printable(&self.base);
            let why =
                format!("nothing has changed since {base}: give the commit before the change");
            return Err(Error::NoVerdict(why));
        }
        let source = Source { commit, dirty, why_no_commit: None };
        let cache = self.caching.open(&repo.root)?;
        let folder = PlainFolder::start("gate", self.out.as_deref(), source, &[])?;
        // No step may take another's reports for part of the change.
        folder.write(".gitignore", "*\n")?;
        let out = fs::canonicalize(&folder.path).map_err(Error::writing(&folder.path))?;
        let arms = Arms {
            repo,
            cache,
            recipe: full_sweep(harness),
            dependencies: Dependencies::Committed,
            out,
        };
        let change = arms.change_since(&fork)?;
        let run = Run { gate: self, harness, arms, fork, change };

        // It may write the lock file, which no later step then has to.
        run.cargo("fetch")?;
        let files = run.arms.working_files()?;
        let findings = Vec::from_iter(steps.iter().map(|&step| run.take(step)));
        if files != run.arms.working_files()? {
            return Err(Error::NoVerdict("the working tree changed while the gate ran".into()));
        }
        let (exit, page) =
            report::verdict(&findings, [about].into_iter().chain(self.skipping.caveat()).collect());
        let places = folder.finish(&page)?;
        print(&format!("\n{}{places}", page.terminal())).map(|()| exit)
    }
}

/// As `diff` makes it, which then finds it in the cache.
fn full_sweep(harness: &Harness) -> Recipe {
    let sweeping = Sweeping {
        building: Building { choice: Choice::default(), own_names: harness.own_names() },
        inputs: Vec::new(),
        probes: Vec::new(),
        size: Size::Full,
        cases: None,
        seed: DEFAULT_SEED,
        jobs: None,
    };
    Recipe { script: None, sweeping }
}

impl Run<'_> {
    fn take(&self, step: Step) -> Finding {
        let name = step.name();
        if self.gate.skip.contains(&step) {
            return Finding { step: name, exit: None, result: "skipped".into(), summary: None };
        }
        note(format_args!("Gate: {name}"));
        let folder = self.arms.out.join(&name);
        // Only a step that ran has a summary: an earlier gate may have left one there.
        let ((exit, result), summary) = match self.check(step, &folder) {
            Ok(Some(found)) => (found, fs::read_to_string(folder.join(MARKDOWN)).ok()),
            Ok(None) => ((Exit::Held, "nothing to try".into()), None),
            Err(error) => {
                complain(&error);
                let cause = error.to_string().lines().next().unwrap_or_default().into();
                ((Exit::NoVerdict, cause), None)
            }
        };
        Finding { step: name, exit: Some(exit), result, summary }
    }

    /// `None` if the change gives the step nothing to do.
    fn check(&self, step: Step, out: &Path) -> Result<Option<(Exit, String)>, Error> {
        let (fork, repo) = (self.fork.as_str(), &self.gate.repo);
        let worded = |exit, held: &str, found: &str| {
            (exit, if exit == Exit::Held { held } else { found }.to_owned())
        };
        Ok(Some(match step {
            Step::Format => self.cargo("fmt --all --check")?,
            Step::Lint => {
                self.cargo_with_features("clippy --workspace --all-targets", " -- -D warnings")?
            }
            Step::Tests => self.cargo_with_features("test --workspace", "")?,
            Step::Sweep => self.sweep()?,
            Step::Diff => match self.diff(out)? {
                Exit::Found if !self.gate.identical => (Exit::Held, "bits have changed".into()),
                exit => worded(exit, "bit-identical", "bits have changed"),
            },
            Step::Mutants => {
                // Given a member's folder, it would pass over the changes in all the others.
                let root = Project::open(Some(repo))?.root;
                let mutants: Mutants =
                    self.options(&["--runner=switch", "--in-diff", fork], &root, out)?;
                match mutants.execute(self.harness) {
                    Err(Error::NoMutants { is_stale: false } | Error::NoViableMutants) => {
                        return Ok(None);
                    }
                    Err(Error::NoMutants { .. }) => (Exit::Found, "the catalogue is stale".into()),
                    exit => worded(exit?, "none survived", "a survivor, or a wrong catalogue"),
                }
            }
            Step::Bench if self.harness.benchmarks.make(0).is_empty() => return Ok(None),
            Step::Bench => {
                let bench: Bench = self.options(&["--against", fork], repo, out)?;
                worded(bench.execute(self.harness)?, "no slower", "slower")
            }
        }))
    }

    fn cargo(&self, words: &str) -> Result<(Exit, String), Error> {
        let failure = |problem: String| Error::Tool { tool: "cargo".into(), problem };
        let mut cargo = process::Command::new("cargo");
        cargo.args(words.split(' ')).current_dir(&self.gate.repo).stdout(stderr());
        let status = cargo.status().map_err(|error| failure(error.to_string()))?;
        match status.code() {
            Some(0) => Ok((Exit::Held, format!("cargo {words}"))),
            Some(_) => Ok((Exit::Found, format!("cargo {words}"))),
            None => Err(failure(status.to_string())),
        }
    }

    /// With the default features, and then with the others.
    fn cargo_with_features(&self, start: &str, end: &str) -> Result<(Exit, String), Error> {
        let usual = self.cargo(&format!("{start}{end}"))?;
        let features = || workspace_features(&self.gate.repo);
        self.with_other_features(usual, features, |set| {
            let (exit, words) = self.cargo(&format!("{start} {set}{end}"))?;
            if exit == Exit::Held {
                return Ok(Attempt::Held);
            }
            Ok(match self.cargo(&format!("check --workspace {set}"))? {
                (Exit::Held, _) => Attempt::Found(words),
                (_, tool) => Attempt::DoesNotBuild(Error::Tool {
                    tool,
                    problem: "it does not compile".into(),
                }),
            })
        })
    }

    /// What a step has found, once it has been tried with the other features too.
    fn with_other_features(
        &self,
        (exit, mut result): (Exit, String),
        features: impl FnOnce() -> Result<Features, Error>,
        mut attempt: impl FnMut(&FeatureSet) -> Result<Attempt<String>, Error>,
    ) -> Result<(Exit, String), Error> {
        if exit != Exit::Held {
            return Ok((exit, result));
        }
        let features = features()?.without(&self.gate.skipping.skip_feature);
        let found = features.try_all(&self.change, |set| {
            let attempt = attempt(set)?;
            if matches!(attempt, Attempt::Held) {
                result += &format!("; also with {set}");
            }
            Ok(attempt)
        })?;
        Ok(found.map_or((Exit::Held, result), |(_, found)| (Exit::Found, found)))
    }

    fn diff(&self, out: &Path) -> Result<Exit, Error> {
        let skipped = self.gate.skipping.skip_feature.iter().flat_map(|it| ["--skip-feature", it]);
        let words = Vec::from_iter([self.fork.as_str()].into_iter().chain(skipped));
        self.options::<Diff>(&words, &self.gate.repo, out)?.execute(self.harness)
    }

    /// Of the working tree, which this program may be older than.
    fn sweep(&self) -> Result<(Exit, String), Error> {
        let run = |set: &FeatureSet| self.arms.run(&Revision::WorkingTree, set, false);
        let usual = run(&FeatureSet::default())?;
        self.with_other_features(
            Run::swept(&usual),
            || Ok(usual.features()),
            |set| {
                Ok(match run(set).map(|arm| Run::swept(&arm)) {
                    Ok((Exit::Held, _)) => Attempt::Held,
                    Ok((_, failed)) => Attempt::Found(format!("{failed}, with {set}")),
                    Err(cause @ Error::ArmFailed { .. }) => Attempt::DoesNotBuild(cause),
                    Err(error) => return Err(error),
                })
            },
        )
    }

    fn swept(arm: &Arm) -> (Exit, String) {
        let Results::Swept(_, run) = &arm.results else { unreachable!("its recipe is a sweep") };
        let failed = run.probes.iter().filter(|probe| !probe.passed);
        let failed = Vec::from_iter(failed.map(|probe| printable(&probe.name)));
        let cases = counted(run.probes.iter().map(|probe| probe.cases).sum(), "case");
        match failed.is_empty() {
            true => (Exit::Held, format!("{}, {cases}", counted(run.probes.len() as u64, "probe"))),
            false => (Exit::Found, failed.join(", ")),
        }
    }

    /// The options of another of the harness's commands.
    fn options<T: Args>(&self, words: &[&str], repo: &Path, out: &Path) -> Result<T, Error> {
        let places = ["--repo".into(), repo.into(), "--out".into(), out.into()];
        let words = words.iter().map(Into::into).chain(places).chain(self.gate.caching.words());
        let parser = T::augment_args(clap::Command::new("").no_binary_name(true));
        let options = parser.try_get_matches_from(words).and_then(|it| T::from_arg_matches(&it));
        options.map_err(|error| Error::Usage(error.to_string()))
    }
}
