//! Runs the cases of many probes on a pool of threads, and enters them in case order.
//!
//! There is no writer thread and no barrier. Each worker claims a chunk, runs it, formats its rows
//! and tallies it. Then it enters the chunk itself, or parks it for the worker that is still busy
//! with an earlier chunk of the same probe. The clock sizes the chunks, and shows in no result.
//! The calling thread only watches, so that it can leave a worker that hangs behind.

mod queue;
mod share;
mod worker;

use std::{
    ops::ControlFlow,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    error::Error,
    probe::{Launcher, Outcome, Probe, Size},
    store::{Shard, Tables, ledger::Ledger},
    terminal::progress::Status,
};
pub(crate) use share::Share;
use worker::Work;

/// As much as a main thread has, so that a case that replays also sweeps.
pub(crate) const STACK_BYTES: usize = 8 << 20;
const GLANCE: Duration = Duration::from_millis(50);

/// What to run.
#[derive(Clone)]
pub(crate) struct Plan {
    /// Each probe, and how many of its cases all the shards take together: at most, under a budget.
    pub probes: Vec<(Probe, u64)>,
    pub seed: u64,
    /// The start of every replay command.
    pub launcher: Launcher,
    pub shard: Option<Shard>,
    pub is_budgeted: bool,
    /// For each probe: whether it keeps only its notable rows.
    pub sparse: Vec<bool>,
}

impl Plan {
    pub fn shares(&self) -> impl Iterator<Item = Share> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let counts = self.probes.iter().map(|&(_, cases)| cases).enumerate();
        counts.map(move |(place, cases)| Share::new(cases, shard, place, self.is_budgeted))
    }

    pub fn new_ledgers(&self) -> Vec<Ledger> {
        self.probes.iter().map(|(probe, _)| Ledger::new(probe)).collect()
    }

    pub fn outcomes(&self, ledgers: &[Ledger]) -> Vec<Outcome> {
        let outcome = |((probe, cases), ledger): (&(Probe, u64), &Ledger)| {
            let enough =
                if self.is_budgeted { probe.cases(Size::Full).min(*cases) } else { *cases };
            Outcome {
                probe: probe.clone(),
                tally: ledger.tally.clone(),
                seed: self.seed,
                launcher: self.launcher.clone(),
                is_part: self.shard.is_some() || ledger.tally.cases < enough,
                shrunk: Vec::new(),
            }
        };
        self.probes.iter().zip(ledgers).map(outcome).collect()
    }
}

/// How to run it.
#[derive(Default)]
pub(crate) struct Terms {
    pub jobs: usize,
    /// What is left of the budget.
    pub time: Option<Duration>,
    pub case_timeout: Option<Duration>,
    /// Takes every row of the probes that are not sparse.
    pub tables: Option<Tables>,
}

/// Why a run ended before its work did.
pub(crate) enum Stop {
    Interrupted,
    /// The case is in its ledger's `hung`, and its thread is still running.
    Hung {
        lane: usize,
        case: u64,
    },
    Failed(Error),
}

/// A run under way, as its watcher sees it.
pub(crate) struct Glimpse<'a>(&'a Work);

impl Glimpse<'_> {
    pub fn status(&self) -> Status {
        self.0.queue.status()
    }

    pub fn ledgers(&self) -> Vec<Ledger> {
        self.0.ledgers()
    }
}

pub(crate) fn pool(jobs: usize) -> Result<ThreadPool, Error> {
    Ok(ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build()?)
}

/// Goes on from `ledgers`, and leaves in them what was entered. After it returns, no row is written.
pub(crate) fn run(
    plan: &Plan,
    terms: Terms,
    ledgers: &mut Vec<Ledger>,
    mut watch: impl FnMut(Glimpse) -> ControlFlow<Stop>,
) -> Result<(), Stop> {
    let pool = pool(terms.jobs).map_err(Stop::Failed)?;
    let mut watchdog = Watchdog::new(&terms);
    let work = Arc::new(Work::new(plan.clone(), terms, std::mem::take(ledgers)));
    let (ended, endings) = mpsc::channel();
    let shared = Arc::clone(&work);
    pool.spawn_broadcast(move |thread| drop(ended.send(shared.work(thread.index()))));
    let stop = loop {
        let flow = match endings.recv_timeout(GLANCE) {
            Ok(Ok(())) => continue,
            Ok(Err(error)) => break Some(Stop::Failed(error)),
            Err(RecvTimeoutError::Disconnected) => break None,
            Err(RecvTimeoutError::Timeout) => watch(Glimpse(&work)),
        };
        if let Some(stop) = flow.break_value().or_else(|| watchdog.glance(&work)) {
            break Some(stop);
        }
    };
    *ledgers = work.close();
    if let Some(Stop::Hung { lane, case }) = stop {
        ledgers[lane].hung.insert(case);
        // So that under a budget it is its own probe that pays.
        ledgers[lane].spent += watchdog.timeout;
    }
    stop.map_or(Ok(()), Err)
}

/// It counts glances and not the clock, so that a suspended process does not wake to false hangs.
struct Watchdog {
    timeout: Duration,
    /// For each worker: its probe and case, and for how long it has been seen there.
    seen: Vec<(Option<(usize, u64)>, Duration)>,
}

impl Watchdog {
    fn new(terms: &Terms) -> Self {
        let timeout = terms.case_timeout.unwrap_or(Duration::MAX);
        Watchdog { timeout, seen: vec![(None, Duration::ZERO); terms.jobs] }
    }

    fn glance(&mut self, work: &Work) -> Option<Stop> {
        self.seen.iter_mut().zip(work.running()).find_map(|((before, time), now)| {
            *time = if *before == now { *time + GLANCE } else { Duration::ZERO };
            *before = now;
            now.filter(|_| *time >= self.timeout).map(|(lane, case)| Stop::Hung { lane, case })
        })
    }
}

/// A worker's panic outside a case ends the process, so a poisoned lock needs no care.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
