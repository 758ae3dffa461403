//! Runs the cases of many probes on a pool of threads, and streams their rows in case order.
//!
//! There is no writer thread and no barrier. Each worker claims a chunk, runs it, formats its rows
//! and tallies it. Then it writes the rows itself, or parks them for the worker that is still busy
//! with an earlier chunk of the same probe. The clock sizes the chunks, and shows in no result.

mod queue;

use std::{
    collections::BTreeMap,
    num::NonZero,
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::Instant,
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Outcome, Probe, case::Bench, cell::Cells, error::Error, folder::rows, tally::Tally};
pub(crate) use queue::Status;
use queue::{Chunk, Queue};

/// As much as a main thread has, so that a case that replays also sweeps.
const STACK_BYTES: usize = 8 << 20;

/// What to run.
pub(crate) struct Plan {
    /// Each probe, and how many of its cases.
    pub probes: Vec<(Probe, u64)>,
    pub seed: u64,
    /// The start of every replay command.
    pub launcher: String,
}

/// Takes the next rows of a probe's table, and whether they are its first.
pub(crate) type Sink<'a> = &'a (dyn Fn(&Probe, &[u8], bool) -> Result<(), Error> + Sync);

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

pub(crate) fn pool(jobs: usize) -> Result<ThreadPool, Error> {
    Ok(ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build()?)
}

/// Gives an outcome for each probe of the plan, or the first error of the sink.
pub(crate) fn run(
    plan: &Plan,
    pool: &ThreadPool,
    sink: Option<Sink>,
    watch: &(dyn Fn(Status) + Sync),
) -> Result<Vec<Outcome>, Error> {
    let counts: Vec<_> = plan.probes.iter().map(|&(_, cases)| cases).collect();
    let run = Run {
        plan,
        sink,
        watch,
        queue: Queue::new(&counts, pool.current_num_threads()),
        lanes: plan.probes.iter().map(|(probe, _)| Lane::new(probe)).collect(),
    };
    pool.broadcast(|_| run.work()).into_iter().collect::<Result<(), _>>()?;
    let outcome = |(lane, (probe, _)): (&Lane, &(Probe, u64))| Outcome {
        probe: probe.clone(),
        tally: lock(&lane.tally).clone(),
        seed: plan.seed,
        launcher: plan.launcher.clone(),
    };
    Ok(run.lanes.iter().zip(&plan.probes).map(outcome).collect())
}

/// A poisoned lock means that another worker panicked, which the pool reports when all have ended.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Run<'a> {
    plan: &'a Plan,
    sink: Option<Sink<'a>>,
    watch: &'a (dyn Fn(Status) + Sync),
    queue: Queue,
    lanes: Vec<Lane>,
}

/// What the workers share of one probe.
struct Lane {
    tally: Mutex<Tally>,
    order: Mutex<Order>,
}

/// Puts chunks back in case order.
#[derive(Default)]
struct Order {
    next_case: u64,
    /// By first case: where the chunk ends, and its rows.
    parked: BTreeMap<u64, (u64, Vec<u8>)>,
}

impl Lane {
    fn new(probe: &Probe) -> Self {
        Lane { tally: Mutex::new(Tally::new(probe)), order: Mutex::default() }
    }
}

/// However a worker ends, the others must not wait for a chunk that it will never deliver.
struct CloseOnDrop<'a>(&'a Queue);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Run<'_> {
    fn work(&self) -> Result<(), Error> {
        let _close = CloseOnDrop(&self.queue);
        let mut next = self.queue.claim();
        while let Some(lane) = next.as_ref().map(|chunk| chunk.lane) {
            let (probe, _) = &self.plan.probes[lane];
            let mut bench = Bench::new(probe, self.plan.seed);
            let mut tally = Tally::new(probe);
            while let Some(chunk) = next.take_if(|chunk| chunk.lane == lane) {
                let started = Instant::now();
                let rows = self.run_cases(chunk.cases.clone(), &mut bench, &mut tally);
                let spent = started.elapsed();
                let written = self.deliver(&chunk, rows)?;
                if let Some(status) = self.queue.finish(&chunk, spent, written) {
                    (self.watch)(status);
                }
                next = self.queue.claim();
            }
            lock(&self.lanes[lane].tally).merge(tally);
        }
        Ok(())
    }

    fn run_cases(&self, cases: Range<u64>, bench: &mut Bench, tally: &mut Tally) -> Vec<u8> {
        const IN_MEMORY: &str = "rows of one width can be written to memory";
        let mut cells = Cells::new(Vec::new());
        for index in cases {
            let case = bench.run(index);
            tally.add(&case);
            if self.sink.is_some() {
                rows::write(&mut cells, &case).expect(IN_MEMORY);
            }
        }
        cells.finish().expect(IN_MEMORY)
    }

    /// Parks these rows, and writes all that are now in order. Gives the number of chunks written.
    fn deliver(&self, chunk: &Chunk, rows: Vec<u8>) -> Result<usize, Error> {
        let Some(sink) = self.sink else {
            return Ok(1);
        };
        let Order { next_case, parked } = &mut *lock(&self.lanes[chunk.lane].order);
        parked.insert(chunk.cases.start, (chunk.cases.end, rows));
        let mut written = 0;
        while let Some((end, rows)) = parked.remove(next_case) {
            sink(&self.plan.probes[chunk.lane].0, &rows, *next_case == 0)?;
            *next_case = end;
            written += 1;
        }
        Ok(written)
    }
}
