//! One process's stretch of a sweep: progress, checkpoints, signals, hangs and crashes.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use crate::{
    error::Error,
    isolation::{Interruption, Worker},
    store::Ledger,
    sweep::{
        folder::RunFolder,
        options::{LONGEST, Workers},
        runner::{self, Glimpse, Stop, Terms},
    },
    terminal::{note, progress::Progress},
    wording::{counted, quoted},
};

const LEAST_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(1);
/// Checkpoints are at least so many times their own cost apart.
const WORK_FOR_A_CHECKPOINT: u32 = 30;

struct Shift<'a> {
    folder: &'a mut RunFolder,
    workers: &'a Workers,
    started: Instant,
    earlier_seconds: f64,
    least_pause: Duration,
    next_checkpoint: Instant,
    interruption: Interruption,
}

/// Runs the rest of the sweep. Gives the seconds that the whole of it took.
pub(super) fn work(
    folder: &mut RunFolder,
    ledgers: &mut Vec<Ledger>,
    workers: &Workers,
) -> Result<f64, Error> {
    let started = Instant::now();
    let earlier_seconds = take_over(folder, ledgers)?;
    // Each crash costs the work since the last checkpoint, and where there is one there are more.
    let has_crashed = ledgers.iter().any(|ledger| !ledger.crashed.is_empty());
    let least_pause = if has_crashed { Duration::ZERO } else { LEAST_BETWEEN_CHECKPOINTS };
    let mut shift = Shift {
        earlier_seconds,
        least_pause,
        folder,
        workers,
        started,
        next_checkpoint: started + least_pause,
        interruption: Interruption::catch(),
    };
    while let Err(stop) = shift.run(ledgers) {
        shift.recover(stop, ledgers).inspect_err(|_| shift.tell_how_to_resume())?;
    }
    let seconds = shift.seconds();
    if shift.folder.plan.shard.is_some() || shift.folder.plan.is_budgeted {
        shift.folder.save(ledgers, seconds)?;
    }
    Ok(seconds)
}

/// Enters the crashes of earlier workers, and gives the seconds that the sweep has taken so far.
fn take_over(folder: &RunFolder, ledgers: &mut [Ledger]) -> Result<f64, Error> {
    let saved = folder.manifest.seconds.unwrap_or_default();
    let (Some(worker), Some(at_first)) = (Worker::this(), Worker::recall::<f64>("seconds")) else {
        return Worker::remember("seconds", &saved).map(|()| saved);
    };
    let lost = Duration::try_from_secs_f64(at_first + worker.time_before().as_secs_f64() - saved);
    let lost = lost.unwrap_or_default();
    let mut to_pay = None;
    for (task, why) in worker.crashed_runs() {
        let lane = folder.plan.probes.iter().position(|(probe, _)| probe.name() == task.probe);
        let Some(lane) = lane else { continue };
        if ledgers[lane].crashed.insert(task.index, why.to_owned()).is_none() {
            to_pay = Some(lane);
        }
    }
    // So that under a budget it is the probe that crashed which pays for the lost time.
    if let Some(lane) = to_pay {
        ledgers[lane].spent += lost;
    }
    Ok(saved + lost.as_secs_f64())
}

impl Shift<'_> {
    fn seconds(&self) -> f64 {
        self.earlier_seconds + self.started.elapsed().as_secs_f64()
    }

    fn run(&mut self, ledgers: &mut Vec<Ledger>) -> Result<(), Stop> {
        let left = |budget: f64| Duration::try_from_secs_f64(budget - self.seconds());
        let budget = self.folder.manifest.setup.budget_seconds;
        let terms = Terms {
            jobs: self.workers.jobs(),
            time: budget.map(|budget| left(budget).unwrap_or_default().min(LONGEST)),
            case_timeout: Some(self.workers.case_timeout),
            tables: Some(self.folder.tables(ledgers).map_err(Stop::Failed)?),
        };
        let (plan, progress) = (self.folder.plan.clone(), self.announce(&terms, ledgers));
        runner::run(&plan, terms, ledgers, |run| {
            progress.show(run.status());
            self.watch(&run)
        })
    }

    fn watch(&mut self, run: &Glimpse) -> ControlFlow<Stop> {
        let now = Instant::now();
        if self.interruption.has_come() {
            return ControlFlow::Break(Stop::Interrupted);
        } else if now >= self.next_checkpoint {
            if let Err(error) = self.folder.checkpoint(&run.ledgers(), self.seconds()) {
                return ControlFlow::Break(Stop::Failed(error));
            }
            let pause = self.least_pause.max(now.elapsed() * WORK_FOR_A_CHECKPOINT);
            self.next_checkpoint = Instant::now() + pause;
        }
        ControlFlow::Continue(())
    }

    /// Saves what there is. Returns without an error if the sweep is to go on.
    fn recover(&mut self, stop: Stop, ledgers: &[Ledger]) -> Result<(), Error> {
        let saved = self.folder.checkpoint(ledgers, self.seconds());
        match stop {
            // The first error is the one to report.
            Stop::Failed(error) => return Err(error),
            Stop::Interrupted => saved?,
            Stop::Hung { lane, case } => {
                let name = self.folder.plan.probes[lane].0.name();
                let timeout = humantime::format_duration(self.workers.case_timeout);
                note(format_args!("Case {case} of {name} hung: it has not ended in {timeout}"));
                saved?;
            }
        }
        if self.interruption.has_come() {
            return Err(Error::NoVerdict("the sweep was interrupted".into()));
        }
        match Worker::this() {
            Some(worker) => worker.restart(),
            // The sweep goes on beside the hung thread.
            None => Ok(()),
        }
    }

    fn tell_how_to_resume(&self) {
        let (launcher, out) =
            (self.folder.plan.launcher.of("sweep"), self.folder.path.to_string_lossy());
        note(format_args!("To go on: {launcher} --resume --out {}", quoted(&out)));
    }

    fn announce(&self, terms: &Terms, ledgers: &[Ledger]) -> Progress {
        let plan = &self.folder.plan;
        let cases: Option<u64> = plan.shares().map(|share| share.count()).sum();
        let amount = match terms.time {
            Some(time) => {
                let seconds = Duration::from_secs(time.as_secs_f64().round() as u64);
                humantime::format_duration(seconds).to_string()
            }
            None => counted(cases.unwrap_or_default(), "case"),
        };
        let kept = match ledgers.iter().map(|ledger| ledger.tally.cases).sum() {
            0 => String::new(),
            done => format!(", going on after {}", counted(done, "case")),
        };
        note(format_args!(
            "Running {amount} of {} on {}, seed {}{kept}",
            counted(plan.probes.len() as u64, "probe"),
            counted(terms.jobs as u64, "thread"),
            plan.seed
        ));
        Progress::start(cases)
    }
}
