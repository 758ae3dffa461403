//! `sweep`: runs probes into a run folder.

pub(crate) mod join;
mod resume;
mod shift;
mod views;

use std::{path::PathBuf, time::Duration};

use clap::value_parser;

use super::{
    folder::RunFolder,
    hunt::{Point, examples::Order, shrink_command},
    options::{Extras, Workers, duration},
    report::{Links, terminal},
    runner::Plan,
    verdict::verdict,
};
use crate::{
    error::{Error, Exit},
    isolation::Worker,
    probe::{Outcome, Probe, Size, draw::DEFAULT_SEED, validate::MOST_CASES},
    program::Harness,
    program::seed::Seed,
    store::{Ledger, Manifest, Rows, Setup, Shard},
    terminal::{note, print},
};

const MOST_SHARDS: usize = 1024;

#[derive(Clone, Debug, clap::Args)]
pub struct Sweep {
    /// The probes to run [default: all, but for those that run only when named]
    #[arg(value_name = "PROBE")]
    probes: Vec<String>,
    /// Which of each probe's case counts to use [default: full; nightly with --budget]
    #[arg(long, value_enum)]
    size: Option<Size>,
    /// Run this many cases of each probe, whatever the size
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_CASES))]
    cases: Option<u64>,
    /// The seed from which the cases are drawn, or `fresh` for a new one [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<Seed>,
    /// Run for this long, such as 8h, and keep rows only for failures and worst cases
    #[arg(long, value_name = "TIME", value_parser = duration)]
    budget: Option<Duration>,
    /// Which cases get a row in figures/ [default: all with --out or --shard, and otherwise notable]
    #[arg(long, value_enum, conflicts_with = "budget")]
    rows: Option<Rows>,
    /// Run only the K-th of N parts; K counts from 0. `merge` joins the shards
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Go on with the sweep in --out, or else with the latest unfinished one in reports/runs
    #[arg(long)]
    resume: bool,
    /// Afterwards, shrink a failure of each failed probe into the folder's shrunk/
    #[arg(long, conflicts_with = "shard")]
    shrink: bool,
    #[command(flatten)]
    extras: Extras,
    #[command(flatten)]
    pub(crate) workers: Workers,
    /// The run folder: new, empty, or a finished sweep's to replace [default: reports/runs/TIME-COMMIT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Sweep {
    pub(crate) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let (mut folder, mut ledgers) = match self.earlier()? {
            None => self.start(harness)?,
            Some((path, earlier)) => {
                let plan = self.plan_of_resumed(harness, &path, &earlier)?;
                if earlier.finished && resume::restarted_in().is_none() {
                    return resume::nothing_left(&path, earlier, &plan);
                }
                resume::reopen(&path, earlier, plan)?
            }
        };
        Worker::remember(resume::FOLDER, &folder.path.as_os_str())?;
        let seconds = match folder.manifest.seconds.filter(|_| folder.manifest.finished) {
            Some(seconds) => seconds,
            None => shift::work(&mut folder, &mut ledgers, &self.workers)?,
        };
        // What follows runs cases again, and after a crash it starts from here.
        if self.shrink || self.extras.runs_cases_again() {
            folder.save(&ledgers, seconds)?;
        }
        conclude(folder, &ledgers, seconds, (&self.extras, self.shrink), &self.workers)
    }

    fn start(&self, harness: &Harness) -> Result<(RunFolder, Vec<Ledger>), Error> {
        if self.shard.is_some() && self.seed == Some(Seed::Fresh) {
            let why = "the shards of a sweep need one seed: give them all the same number";
            return Err(Error::Usage(why.into()));
        }
        // A folder that is given a name is there to be read. The others pile up.
        let is_kept = self.out.is_some() || self.shard.is_some() || self.budget.is_some();
        let setup = Setup {
            rows: self.rows.unwrap_or(if is_kept { Rows::All } else { Rows::Notable }),
            seed: self.seed.map_or(Ok(DEFAULT_SEED), Seed::choose)?,
            size: self.size.or(self.budget.and(Some(Size::Nightly))).unwrap_or(Size::Full),
            cases: self.cases,
            shard: self.shard,
            budget_seconds: self.budget.map(|budget| budget.as_secs_f64()),
        };
        let (manifest, plan) = describe(harness, &self.probes, setup, self.workers.jobs())?;
        let ledgers = plan.new_ledgers();
        let folder = RunFolder::start(self.out.as_deref(), manifest, plan)?;
        if folder.replaced_a_sweep {
            note(format_args!("Replacing the earlier sweep in {}", folder.path.display()));
        }
        Ok((folder, ledgers))
    }
}

/// Such a sweep as this program would make it. The probes are in the harness's order, so that the
/// order of the arguments shows in no file.
fn describe(
    harness: &Harness,
    names: &[String],
    setup: Setup,
    jobs: usize,
) -> Result<(Manifest, Plan), Error> {
    for name in names {
        harness.find(name)?;
    }
    if setup.shard.is_some_and(|shard| shard.index >= shard.of || shard.of > MOST_SHARDS) {
        return Err(Error::Usage(format!("a sweep takes from 1 to {MOST_SHARDS} shards")));
    }
    let is_budgeted = setup.budget_seconds.is_some();
    let is_chosen = |probe: &&Probe| match names {
        [] => !probe.spec.is_only_when_named,
        _ => names.iter().any(|name| name == probe.name()),
    };
    let sized = |probe: &Probe| {
        // A probe with no more cases for a night than for a day would only repeat itself.
        let is_endless = is_budgeted && probe.cases(setup.size) > probe.cases(Size::Full);
        let by_size = if is_endless { MOST_CASES } else { probe.cases(setup.size) };
        (probe.clone(), setup.cases.unwrap_or(by_size).min(MOST_CASES))
    };
    let probes = Vec::from_iter(harness.probes.iter().filter(is_chosen).map(sized));
    let plan = Plan {
        sparse: probes.iter().map(|&(_, cases)| setup.is_sparse(cases)).collect(),
        probes,
        seed: setup.seed,
        launcher: harness.launcher(),
        shard: setup.shard,
        is_budgeted,
    };
    if plan.probes.is_empty() {
        return Err(Error::Usage("every probe runs only when named: `list` shows them".into()));
    }
    let source = harness.source();
    let mut manifest = Manifest::new(&harness.program, source, &plan.probes, setup, jobs);
    manifest.engine = harness.engine.clone();
    manifest.inputs = harness.inputs.clone();
    if let Some(command) = &harness.run {
        manifest.set_command(command);
    }
    Ok((manifest, plan))
}

/// Finishes the folder, adds its views and examples, prints the results, and perhaps shrinks.
fn conclude(
    mut folder: RunFolder,
    ledgers: &[Ledger],
    seconds: f64,
    (extras, shrinks): (&Extras, bool),
    workers: &Workers,
) -> Result<Exit, Error> {
    let outcomes = folder.finish(ledgers, seconds)?;
    let (all, mut links) = (folder.plan.outcomes(ledgers), Links::default());
    // The results are safe by now, should a case not end this time. A shard leaves it to `merge`.
    if folder.plan.shard.is_none() && extras.runs_cases_again() {
        links.views = views::write(&folder.path, &all, ledgers, extras.views, workers.jobs())?;
        links.inputs = views::inputs_of_failures(&outcomes, workers)?;
        for outcome in outcomes.iter().filter(|_| !extras.no_examples) {
            let order = Order {
                probe: &outcome.probe,
                seed: outcome.seed,
                groups: &outcome.kinds(),
                point: &Point::of_sweep,
                with_pages: extras.views != Some(0),
            };
            links.examples.extend(order.write(&folder.path, workers)?);
        }
        folder.link(&links, &outcomes)?;
    }
    let results = terminal::results(&outcomes, extras.verbose);
    let (verdict, report) = (verdict(&folder.manifest, &outcomes), folder.report());
    print(&format!("{results}\n{verdict}, in {seconds:.2} s\nReport: {}\n", report.display()))?;
    for (outcome, ledger) in all.iter().zip(ledgers).filter(|_| shrinks) {
        if let Some(shrunk) =
            shrink_command::of_sweep(outcome, &ledger.hung, &folder.path, workers)?
        {
            links.shrunk.insert(outcome.probe.name().to_owned(), shrunk);
        }
    }
    if !links.shrunk.is_empty() {
        folder.link(&links, &outcomes)?;
    }
    folder.drop_checkpoint()?;
    Ok(match outcomes.iter().all(Outcome::passed) {
        true => Exit::Held,
        false => Exit::Found,
    })
}
