//! Hands out chunks of cases, sized by what the cases have cost so far.

use std::{
    collections::VecDeque,
    ops::Range,
    sync::{Condvar, Mutex, PoisonError},
    time::{Duration, Instant},
};

use super::lock;

/// Long enough to hide the locks and the write, short enough that workers end together.
const CHUNK_SECONDS: f64 = 0.002;
const MOST_CASES_IN_A_CHUNK: u64 = 1024;
/// Chunks claimed and not yet written, for each worker. This bounds the rows that pile up behind a
/// slow case; the other workers wait only if that case outlasts so many of their chunks.
const CHUNKS_IN_FLIGHT: usize = 128;
/// Every probe's first cases run before the bulk of any, so that the time left is soon known.
const MOST_CASES_IN_A_SAMPLE: u64 = 256;
const STATUS_INTERVAL: Duration = Duration::from_millis(100);

/// Consecutive cases of one probe.
pub(super) struct Chunk {
    /// The probe's place in the plan.
    pub lane: usize,
    pub cases: Range<u64>,
}

/// How far a run has got.
#[derive(Clone, Copy)]
pub(crate) struct Status {
    pub cases_done: u64,
    /// `None` until some case of every probe has been timed.
    pub time_left: Option<Duration>,
}

pub(super) struct Queue {
    jobs: usize,
    state: Mutex<State>,
    room: Condvar,
}

struct State {
    waiting: VecDeque<Chunk>,
    costs: Vec<Cost>,
    in_flight: usize,
    last_status: Instant,
}

struct Cost {
    cases: u64,
    done: u64,
    spent: Duration,
}

impl Cost {
    fn seconds_a_case(&self) -> Option<f64> {
        (self.done > 0).then(|| self.spent.as_secs_f64() / self.done as f64)
    }
}

impl Queue {
    /// `counts` has the number of cases of each lane.
    pub fn new(counts: &[u64], jobs: usize) -> Self {
        // Fewest cases first: a long lone case then starts early, and the run ends on fine grains.
        let mut lanes: Vec<_> = counts.iter().copied().enumerate().collect();
        lanes.sort_by_key(|&(_, cases)| cases);
        let sample = |cases: u64| cases.div_ceil(64).min(MOST_CASES_IN_A_SAMPLE);
        let samples = lanes.iter().map(|&(lane, cases)| (lane, 0..sample(cases)));
        let bulks = lanes.iter().map(|&(lane, cases)| (lane, sample(cases)..cases));
        let waiting = samples.chain(bulks).filter(|(_, cases)| !cases.is_empty());
        let cost = |&cases| Cost { cases, done: 0, spent: Duration::ZERO };
        let state = State {
            waiting: waiting.map(|(lane, cases)| Chunk { lane, cases }).collect(),
            costs: counts.iter().map(cost).collect(),
            in_flight: 0,
            last_status: Instant::now(),
        };
        Queue { jobs, state: Mutex::new(state), room: Condvar::new() }
    }

    /// The next chunk to run. Within a lane, chunks come in ascending order.
    pub fn claim(&self) -> Option<Chunk> {
        let is_full = |state: &mut State| {
            state.in_flight >= CHUNKS_IN_FLIGHT * self.jobs && !state.waiting.is_empty()
        };
        let waited = self.room.wait_while(lock(&self.state), is_full);
        let state = &mut *waited.unwrap_or_else(PoisonError::into_inner);
        let Chunk { lane, cases } = state.waiting.pop_front()?;
        let end = cases.start + self.chunk_size(&state.costs[lane], cases.end - cases.start);
        if end < cases.end {
            state.waiting.push_front(Chunk { lane, cases: end..cases.end });
        }
        state.in_flight += 1;
        Some(Chunk { lane, cases: cases.start..end })
    }

    fn chunk_size(&self, cost: &Cost, left: u64) -> u64 {
        let by_time = cost.seconds_a_case().map_or(1, |each| (CHUNK_SECONDS / each) as u64);
        let fair_share = left / (2 * self.jobs as u64);
        // No more than have been timed, lest a few cheap cases speak for many dear ones.
        by_time.min(fair_share).min(cost.done).clamp(1, MOST_CASES_IN_A_CHUNK)
    }

    /// Notes that a chunk has run, and that so many chunks have been written. Now and then it gives
    /// a status to show.
    pub fn finish(&self, chunk: &Chunk, spent: Duration, written: usize) -> Option<Status> {
        let mut state = lock(&self.state);
        let cost = &mut state.costs[chunk.lane];
        cost.done += chunk.cases.end - chunk.cases.start;
        cost.spent += spent;
        if state.in_flight >= CHUNKS_IN_FLIGHT * self.jobs {
            self.room.notify_all();
        }
        state.in_flight -= written;
        if state.last_status.elapsed() < STATUS_INTERVAL {
            return None;
        }
        state.last_status = Instant::now();
        Some(self.status(&state.costs))
    }

    fn status(&self, costs: &[Cost]) -> Status {
        let left = |cost: &Cost| Some(cost.seconds_a_case()? * (cost.cases - cost.done) as f64);
        let seconds: Option<f64> = costs.iter().map(left).sum();
        Status {
            cases_done: costs.iter().map(|cost| cost.done).sum(),
            time_left: seconds
                .and_then(|all| Duration::try_from_secs_f64(all / self.jobs as f64).ok()),
        }
    }

    /// Hands out no more chunks.
    pub fn close(&self) {
        lock(&self.state).waiting.clear();
        self.room.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    /// Runs chunks without ever writing one, until no more may be in flight.
    fn filled() -> Queue {
        let queue = Queue::new(&[1 << 30], 1);
        for _ in 0..CHUNKS_IN_FLIGHT {
            queue.finish(&queue.claim().unwrap(), Duration::ZERO, 0);
        }
        queue
    }

    #[test]
    fn a_full_queue_hands_out_nothing_more_and_closing_it_frees_the_waiting() {
        let queue = filled();
        thread::scope(|scope| {
            let waiting = scope.spawn(|| queue.claim());
            (0..1000).for_each(|_| thread::yield_now());
            queue.close();
            assert!(waiting.join().unwrap().is_none());
        });
    }

    #[test]
    fn writing_a_chunk_lets_a_waiting_worker_go_on() {
        let queue = filled();
        thread::scope(|scope| {
            let waiting = scope.spawn(|| queue.claim());
            (0..1000).for_each(|_| thread::yield_now());
            queue.finish(&Chunk { lane: 0, cases: 0..0 }, Duration::ZERO, 1);
            assert!(waiting.join().unwrap().is_some());
        });
    }
}
