//! What `diff` and `bisect` share: their options, running arms, and giving the answer.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::value_parser;
use globset::{Glob, GlobMatcher};
use regex::bytes::Regex;

use super::{
    Comparison, Listing, Tolerance, Verdict,
    arms::{self, Arm, Arms, Recipe, Results},
    folder::{DiffFolder, Origin},
    lines::Rules,
    outputs::OutputsDiff,
    report::{Report, Sides},
    sweeps::SweepsDiff,
    traces::{Divergence, overlay},
};
use crate::{
    checkout::{
        Attempt, Building, Caching, Choice, Dependencies, FeatureSet, Repo, Revision, Sweeping,
    },
    error::{Error, Exit},
    probe::{Size, draw::DEFAULT_SEED, validate::MOST_CASES},
    program::{Harness, cores::MOST_JOBS},
    terminal::print,
    wording::printable,
};

#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Options {
    /// Compare only this probe; may be repeated [default: all]
    #[arg(long = "probe", value_name = "NAME")]
    pub probes: Vec<String>,
    /// Which of each probe's case counts to use [default: full]
    #[arg(long, value_enum)]
    size: Option<Size>,
    /// Run this many cases of each probe, whatever the size
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_CASES))]
    cases: Option<u64>,
    /// The seed from which the cases are drawn [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Worker threads of each sweep [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// The repository, or the project's folder in it [default: the current folder]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    skipping: Skipping,
    /// Run this shell command in each arm, and compare what it prints and the files that it writes; or its probes, if it is a worker
    #[arg(long, value_name = "CMD", conflicts_with_all = ["bin", "example", "features", "skip_feature"])]
    run: Option<String>,
    /// Drop the lines that match; may be repeated
    #[arg(long, value_name = "REGEX", requires = "run", allow_hyphen_values = true)]
    ignore: Vec<Regex>,
    /// Blank what matches, and keep the rest of the line; may be repeated
    #[arg(long, value_name = "REGEX", requires = "run", allow_hyphen_values = true)]
    redact: Vec<Regex>,
    /// Leave out the written files that match, by their path from the repository's root; may be repeated
    #[arg(long, value_name = "GLOB", requires = "run", value_parser = glob)]
    ignore_file: Vec<GlobMatcher>,
    /// Let the lines come in another order
    #[arg(long, requires = "run")]
    any_order: bool,
    #[command(flatten)]
    pub tolerance: Tolerance,
    /// Keep the command's output in the cache, and use it again. Only for one that reads nothing outside the repository
    #[arg(long, requires = "run", conflicts_with_all = ["fresh", "twice"])]
    reuse: bool,
    /// Run the first arm two times, and report what is not stable
    #[arg(long)]
    pub twice: bool,
    /// Run the arms even if the cache has their results
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    caching: Caching,
    /// The folder for the results: new, empty, or an earlier diff's [default: reports/runs/TIME-COMMIT]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

fn first_given<const N: usize>(options: [(bool, &'static str); N]) -> Option<&'static str> {
    options.into_iter().find_map(|(is_given, name)| is_given.then_some(name))
}

fn glob(text: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(Glob::new(text)?.compile_matcher())
}

#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Skipping {
    /// Do not try the change with these cargo features; with `default`, nor without the default ones
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub skip_feature: Vec<String>,
}

impl Skipping {
    /// For the answer.
    pub fn caveat(&self) -> Option<String> {
        let names = printable(&self.skip_feature.join(", "));
        (!names.is_empty()).then(|| format!("These features were not tried: {names}"))
    }
}

impl Options {
    pub fn repo(&self) -> Result<Repo, Error> {
        Repo::open(self.repo.as_deref().unwrap_or(Path::new(".")))
    }

    /// An option that was given, and that says how to run something.
    pub fn about_running(&self) -> Option<&'static str> {
        let given = [(self.run.is_some(), "--run"), (self.twice, "--twice")];
        first_given(given).or(self.about_cases())
    }

    fn about_cases(&self) -> Option<&'static str> {
        first_given([
            (self.size.is_some(), "--size"),
            (self.cases.is_some(), "--cases"),
            (self.seed.is_some(), "--seed"),
        ])
    }

    fn about_probes(&self) -> Option<&'static str> {
        let given = [(!self.probes.is_empty(), "--probe"), (self.jobs.is_some(), "--jobs")];
        first_given(given).or(self.about_cases())
    }

    fn recipe(&self, harness: &Harness) -> Recipe {
        let sweeping = Sweeping {
            building: Building { choice: self.choice.clone(), own_names: harness.own_names() },
            inputs: harness.inputs.clone(),
            probes: self.probes.clone(),
            size: self.size.unwrap_or(Size::Full),
            cases: self.cases,
            seed: self.seed.unwrap_or(DEFAULT_SEED),
            jobs: self.jobs,
        };
        Recipe { script: self.run.clone(), sweeping }
    }
}

/// Runs and compares the arms of one repository.
pub(super) struct Comparer<'a> {
    options: &'a Options,
    pub arms: Arms,
    /// Those with which arms are now built.
    features: FeatureSet,
    /// The other builds in which the arms have agreed.
    agreeing: Vec<FeatureSet>,
}

/// An arm that has run, and what it was made from.
pub(super) struct Side {
    revision: Revision,
    arm: Arm,
}

impl<'a> Comparer<'a> {
    /// `commit` goes into the name of a default folder.
    pub fn start(
        options: &'a Options,
        harness: &Harness,
        repo: Repo,
        commit: Option<&str>,
        dependencies: Dependencies,
    ) -> Result<(Self, DiffFolder), Error> {
        if let Some((input, _)) = harness.inputs.first().zip(options.run.as_ref()) {
            let option = &input.option;
            return Err(Error::Usage(format!(
                "{option} and --run both say what to compare: give one"
            )));
        }
        let cache = options.caching.open(&repo.root)?;
        let folder = DiffFolder::start(options.out.as_deref(), commit)?;
        let out = fs::canonicalize(&folder.path).map_err(Error::writing(&folder.path))?;
        let arms = Arms { repo, cache, recipe: options.recipe(harness), dependencies, out };
        Ok((
            Comparer { options, arms, features: FeatureSet::default(), agreeing: Vec::new() },
            folder,
        ))
    }

    pub fn run(&self, revision: Revision) -> Result<Side, Error> {
        self.run_with(revision, &self.features)
    }

    /// Gives the two back if they differ, or agree with all features. Otherwise it gives two that
    /// differ, and builds every later arm with their features.
    pub fn look_behind_features(&mut self, [a, b]: [Side; 2]) -> Result<[Side; 2], Error> {
        let features =
            a.arm.features().with(&b.arm.features()).without(&self.options.skipping.skip_feature);
        let has_others = features.has_defaults || !features.off.is_empty();
        let Some(change) = a.arm.change_from(&b.arm).filter(|_| has_others) else {
            return Ok([a, b]);
        };
        let usual = self.verdict(&a, &b)?;
        if !usual.holds() {
            return Ok([a, b]);
        }
        // A build in which they agree only within the tolerance, so that they are not called identical.
        let (mut agreeing, mut tolerated) = (Vec::new(), None);
        let found = features.try_all(&change, |set| {
            Ok(match [&a, &b].map(|side| self.run_with(side.revision.clone(), set)) {
                [Err(Error::ArmFailed { .. }), Err(cause @ Error::ArmFailed { .. })] => {
                    Attempt::DoesNotBuild(cause)
                }
                [a, b] => {
                    let sides = [a?, b?];
                    match self.verdict(&sides[0], &sides[1])? {
                        verdict if !verdict.holds() => return Ok(Attempt::Found(sides)),
                        verdict if verdict > usual => tolerated = Some((set.clone(), sides)),
                        _ => agreeing.push(set.clone()),
                    }
                    Attempt::Held
                }
            })
        })?;
        self.agreeing = agreeing;
        let Some((features, sides)) = found.or(tolerated) else { return Ok([a, b]) };
        self.features = features;
        Ok(sides)
    }

    fn run_with(&self, revision: Revision, features: &FeatureSet) -> Result<Side, Error> {
        let Options { fresh, twice, run, reuse, .. } = self.options;
        // There is no telling what a command reads.
        let arm =
            self.arms.run(&revision, features, *fresh || *twice || (run.is_some() && !reuse))?;
        Ok(Side { revision, arm })
    }

    fn compare(&self, a: &Side, b: &Side, listing: &mut Listing) -> Result<Comparison, Error> {
        Ok(match (&a.arm.results, &b.arm.results) {
            (Results::Swept(_, a), Results::Swept(_, b)) => Comparison::Sweeps(
                SweepsDiff::between([a, b], &self.options.probes, self.options.tolerance, listing)?,
            ),
            (Results::Printed(a), Results::Printed(b)) => {
                if let Some(option) = self.options.about_probes() {
                    return Err(Error::Usage(format!(
                        "{option} is for probes, and the command is no worker"
                    )));
                }
                let Options { ignore, redact, any_order, ignore_file, tolerance, .. } =
                    self.options;
                let rules = Rules { ignore, redact, any_order: *any_order, tolerance: *tolerance };
                Comparison::Outputs(
                    OutputsDiff::between([a, b], rules, ignore_file, listing)?.into(),
                )
            }
            _ => {
                return Err(Error::NothingToCompare(
                    "the command is a worker in only one arm".into(),
                ));
            }
        })
    }

    pub fn verdict(&self, a: &Side, b: &Side) -> Result<Verdict, Error> {
        Ok(self.compare(a, b, &mut Listing::nowhere())?.verdict())
    }

    /// With `--twice`, runs `side` again, and gives the second run if it differs from the first.
    pub fn instability(&self, side: &Side) -> Result<Option<Side>, Error> {
        if !self.options.twice {
            return Ok(None);
        }
        let again = self.run(side.revision.clone())?;
        Ok((!self.verdict(side, &again)?.holds()).then_some(again))
    }

    /// Compares two arms in full, replays what changed, and gives the answer.
    pub fn answer(
        &self,
        a: &Side,
        b: &Side,
        sides: Sides,
        folder: DiffFolder,
    ) -> Result<Exit, Error> {
        let mut listing = Listing::create(folder.drafts(), self.options.tolerance)?;
        let mut comparison = self.compare(a, b, &mut listing)?;
        listing.finish()?;
        if comparison.verdict().holds() && sides == Sides::TwoVersions {
            arms::require_all_tested(&a.arm, &b.arm)?;
        }
        let mut caveats = arms::caveats(&a.arm, &b.arm);
        if self.features != FeatureSet::default() {
            caveats.push(format!(
                "The arms agree in the usual build, and differ with {}",
                self.features
            ));
        }
        caveats.extend(self.agreeing.iter().map(|set| format!("The arms agree with {set}")));
        caveats.extend(self.options.skipping.caveat());
        if let (Comparison::Sweeps(diff), Results::Swept(a, _), Results::Swept(b, _)) =
            (&mut comparison, &a.arm.results, &b.arm.results)
        {
            for probe in &mut diff.probes {
                let Some(first) = probe.first else { continue };
                probe.divergence = Some(Divergence::by_replay([a, b], &probe.name, first));
                let page = overlay([a, b], &probe.name, first);
                let write = |page: String| folder.write_view(&probe.name, first.case, &page);
                probe.view = page.map(write).transpose()?;
            }
        }
        let mut origins = [self.origin(a), self.origin(b)];
        if sides == Sides::OneArmTwice {
            origins[1].label += ", run again";
        }
        answer(&comparison, origins, sides, caveats, folder)
    }

    fn origin(&self, Side { revision, arm }: &Side) -> Origin {
        let label = arm.label.clone();
        let origin = match &arm.results {
            Results::Swept(_, run) => Origin::of_run(label, run),
            Results::Printed(_) => Origin { label, ..Origin::default() },
        };
        match revision {
            Revision::Commit(commit) => {
                Origin { commit: Some(commit.clone()), dirty: Some(false), ..origin }
            }
            Revision::WorkingTree => {
                let repo = &self.arms.repo;
                Origin { commit: repo.commit("HEAD").ok(), dirty: repo.is_dirty(), ..origin }
            }
        }
    }
}

/// Writes the reports, and prints the answer.
pub(super) fn answer(
    comparison: &Comparison,
    origins: [Origin; 2],
    sides: Sides,
    caveats: Vec<String>,
    folder: DiffFolder,
) -> Result<Exit, Error> {
    let report = Report::new(comparison, &origins, sides, caveats);
    let verdict = comparison.verdict();
    let [summary, page] = folder.finish(origins, verdict, &report.markdown(), &report.page())?;
    print(&format!(
        "{}Summary: {}\nReport: {}\n",
        report.terminal(),
        summary.display(),
        page.display()
    ))?;
    Ok(if verdict.holds() { Exit::Held } else { Exit::Found })
}
