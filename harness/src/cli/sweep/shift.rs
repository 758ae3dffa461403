//! One process's stretch of a sweep: progress, checkpoints, signals and hangs.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use super::restart::restart;
use crate::{
    cli::{
        note,
        options::{LONGEST, Workers},
        progress::Progress,
    },
    error::Error,
    folder::RunFolder,
    runner::{self, Glimpse, Ledger, Stop, Terms},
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
    let mut shift = Shift {
        earlier_seconds: folder.manifest.seconds.unwrap_or_default(),
        folder,
        workers,
        started,
        next_checkpoint: started + LEAST_BETWEEN_CHECKPOINTS,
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
            tables: self.folder.tables(ledgers).map_err(Stop::Failed)?,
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
            let pause = LEAST_BETWEEN_CHECKPOINTS.max(now.elapsed() * WORK_FOR_A_CHECKPOINT);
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
        restart(&self.folder.path);
        Ok(())
    }

    fn tell_how_to_resume(&self) {
        let (launcher, out) = (&self.folder.plan.launcher, self.folder.path.to_string_lossy());
        note(format_args!("To go on: {launcher} sweep --resume --out {}", quoted(&out)));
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

/// The first Ctrl-C or `kill` only sets a flag. One that finds the flag set acts as it always does.
struct Interruption(Arc<AtomicBool>);

impl Interruption {
    fn catch() -> Self {
        let has_come = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // Without a handler the signal kills, which costs only the work since the checkpoint.
            let _ = flag::register_conditional_default(signal, Arc::clone(&has_come))
                .and_then(|_| flag::register(signal, Arc::clone(&has_come)));
        }
        Interruption(has_come)
    }

    fn has_come(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}

impl Drop for Interruption {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}
