//! `sweep`: runs probes into a run folder.

use std::{path::PathBuf, time::Instant};

use clap::value_parser;

use super::{Harness, note, print, progress::Progress};
use crate::{
    Exit, Outcome, Probe, Size,
    draw::DEFAULT_SEED,
    error::Error,
    folder::{Manifest, RunFolder, Source},
    outcome::verdict,
    report,
    runner::{self, Plan},
    validate::MOST_CASES,
    wording::counted,
};

pub(super) const MOST_JOBS: i64 = 1024;

#[derive(Clone, Debug, clap::Args)]
pub struct Sweep {
    /// The probes to run [default: all]
    #[arg(value_name = "PROBE")]
    probes: Vec<String>,
    /// Which of each probe's case counts to use
    #[arg(long, value_enum, default_value_t = Size::Full)]
    size: Size,
    /// Run this many cases of each probe, whatever the size
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_CASES))]
    cases: Option<u64>,
    /// The seed from which the cases are drawn
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Worker threads; the results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// The run folder: new, empty, or an earlier sweep's to replace [default: reports/runs/TIME-COMMIT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Sweep {
    pub(super) fn execute(&self, harness: &Harness) -> Result<Exit, Error> {
        let started = Instant::now();
        let plan = self.plan(harness)?;
        let pool = runner::pool(self.jobs.map_or_else(runner::cores, usize::from))?;
        let jobs = pool.current_num_threads();
        let source = Source::of_this_program(harness.anchor);
        let mut manifest = Manifest::new(&harness.program, source, &plan, self.size, jobs);
        let folder = RunFolder::start(self.out.as_deref(), &manifest)?;
        if folder.replaced_a_sweep {
            note(format_args!("Replacing the earlier sweep in {}", folder.path.display()));
        }

        let progress = announce(&plan, jobs);
        let append = |probe: &Probe, rows: &[u8], first| folder.append(probe, rows, first);
        let outcomes = runner::run(&plan, &pool, Some(&append), &|status| progress.show(status))?;
        drop(progress);

        let seconds = started.elapsed().as_secs_f64();
        manifest.finish(&outcomes, seconds);
        let page = pool.install(|| report::page(&manifest, &outcomes));
        let report = folder.finish(&manifest, &outcomes, &page)?;

        // Failures come last, where the eye is when the run ends.
        let (passed, failed): (Vec<_>, Vec<_>) = outcomes.iter().partition(|one| one.passed());
        let results: String = passed.iter().chain(&failed).map(ToString::to_string).collect();
        let (verdict, report) = (verdict(&outcomes), report.display());
        print(&format!("{results}\n{verdict}, in {seconds:.2} s\nReport: {report}\n"))?;
        Ok(match outcomes.iter().all(Outcome::passed) {
            true => Exit::Held,
            false => Exit::Found,
        })
    }

    /// The chosen probes in the harness's order, so that the order of the arguments shows in no file.
    fn plan(&self, harness: &Harness) -> Result<Plan, Error> {
        for name in &self.probes {
            harness.find(name)?;
        }
        let is_chosen = |probe: &&Probe| {
            self.probes.is_empty() || self.probes.iter().any(|name| name == probe.name())
        };
        let sized = |probe: &Probe| (probe.clone(), self.cases.unwrap_or(probe.cases(self.size)));
        Ok(Plan {
            probes: harness.probes.iter().filter(is_chosen).map(sized).collect(),
            seed: self.seed,
            launcher: harness.launcher(),
        })
    }
}

fn announce(plan: &Plan, jobs: usize) -> Progress {
    let cases = plan.probes.iter().map(|(_, cases)| cases).sum();
    note(format_args!(
        "Running {} of {} on {}, seed {}",
        counted(cases, "case"),
        counted(plan.probes.len() as u64, "probe"),
        counted(jobs as u64, "thread"),
        plan.seed
    ));
    Progress::start(cases)
}
