//! Hands out chunks of cases, sized by what the cases have cost so far.

use std::{
    ops::Range,
    sync::{Condvar, Mutex, PoisonError},
    time::{Duration, Instant},
};

use super::{Share, lock};
use crate::{store::Ledger, terminal::progress::Status};

/// Long enough to hide the locks and the write, short enough that workers end together.
const CHUNK: Duration = Duration::from_millis(2);
const MOST_CASES_IN_A_CHUNK: u64 = 1024;
/// Chunks of one probe claimed and not yet entered, for each worker. This bounds the rows that pile
/// up behind a slow case; the other workers turn to other probes if it outlasts so many.
const CHUNKS_IN_FLIGHT: u64 = 128;
/// Every probe's first cases run before the bulk of any, so that the time left is soon known.
const MOST_CASES_IN_A_SAMPLE: u64 = 256;

/// Consecutive cases of one probe.
pub(super) struct Chunk {
    /// The probe's place in the plan.
    pub lane: usize,
    /// Its place among that probe's chunks.
    pub number: u64,
    pub cases: Range<u64>,
    /// What it was expected to cost.
    advance: Duration,
}

pub(super) struct Queue {
    jobs: u64,
    deadline: Option<Instant>,
    lanes: Mutex<Vec<Lane>>,
    room: Condvar,
}

struct Lane {
    share: Share,
    waiting: Option<Range<u64>>,
    /// Cases below this run even after the deadline: the first, and any that hung or crashed.
    owed: u64,
    claimed: u64,
    in_flight: u64,
    done: u64,
    spent: Duration,
    /// The expected cost of the chunks that are running.
    advanced: Duration,
}

impl Lane {
    fn new(share: Share, ledger: &Ledger) -> Lane {
        let first = share.next(0).map(|cases| cases.start);
        Lane {
            waiting: share.next(ledger.next),
            owed: first.max(ledger.lost().into_keys().next_back()).map_or(0, |case| case + 1),
            share,
            claimed: 0,
            in_flight: 0,
            done: ledger.tally.cases,
            spent: ledger.spent,
            advanced: Duration::ZERO,
        }
    }

    fn seconds_a_case(&self) -> Option<f64> {
        (self.done > 0).then(|| self.spent.as_secs_f64() / self.done as f64)
    }

    /// The lowest goes first. Under a budget that is the probe that has had the least time. Else it
    /// is the one of fewest cases: a long lone case then starts early, and the run ends on fine grains.
    fn turn(&self) -> (bool, u128) {
        match self.share.count() {
            None => (false, (self.spent + self.advanced).as_nanos()),
            Some(cases) => {
                let left = self.waiting.as_ref().map_or(0, |left| left.end - left.start);
                (cases - left >= cases.div_ceil(64).min(MOST_CASES_IN_A_SAMPLE), cases.into())
            }
        }
    }

    fn cut(&mut self, lane: usize, jobs: u64, is_late: bool) -> Option<Chunk> {
        let waiting = self.waiting.take()?;
        // Past the deadline, a case that is not owed might crash and so be owed, without end.
        let left = if is_late { waiting.end.min(self.owed) } else { waiting.end } - waiting.start;
        let each = self.seconds_a_case();
        let by_time = each.map_or(1, |each| (CHUNK.as_secs_f64() / each) as u64);
        let fair_share = if self.share.count().is_some() { left / (2 * jobs) } else { left };
        // No more than have been timed, lest a few cheap cases speak for many dear ones.
        let size = by_time.min(fair_share).min(self.done).clamp(1, MOST_CASES_IN_A_CHUNK);
        let advance = each.map_or(CHUNK, |each| Duration::from_secs_f64(each * size as f64));
        let cases = waiting.start..waiting.start + size;
        self.waiting = self.share.next(cases.end);
        self.advanced += advance;
        self.in_flight += 1;
        self.claimed += 1;
        Some(Chunk { lane, number: self.claimed - 1, cases, advance })
    }
}

impl Queue {
    pub fn new<'a>(
        lanes: impl Iterator<Item = (Share, &'a Ledger)>,
        jobs: usize,
        time: Option<Duration>,
    ) -> Self {
        Queue {
            jobs: jobs as u64,
            deadline: time.map(|time| Instant::now() + time),
            lanes: Mutex::new(lanes.map(|(share, ledger)| Lane::new(share, ledger)).collect()),
            room: Condvar::new(),
        }
    }

    /// The next chunk to run. Within a lane, chunks come in ascending order.
    pub fn claim(&self) -> Option<Chunk> {
        let mut lanes = lock(&self.lanes);
        loop {
            let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            let has_work = |(_, lane): &(usize, &Lane)| {
                lane.waiting.as_ref().is_some_and(|cases| !is_late || cases.start < lane.owed)
            };
            let mut open = lanes.iter().enumerate().filter(has_work).peekable();
            open.peek()?;
            let roomy = open.filter(|(_, lane)| !self.is_full(lane));
            if let Some((place, _)) = roomy.min_by_key(|(_, lane)| lane.turn()) {
                return lanes[place].cut(place, self.jobs, is_late);
            }
            lanes = self.room.wait(lanes).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn is_full(&self, lane: &Lane) -> bool {
        lane.in_flight >= CHUNKS_IN_FLIGHT * self.jobs
    }

    /// Notes that a chunk has run, and that so many of its lane have been entered.
    pub fn finish(&self, chunk: &Chunk, spent: Duration, entered: u64) {
        let lane = &mut lock(&self.lanes)[chunk.lane];
        if self.is_full(lane) {
            self.room.notify_all();
        }
        lane.done += chunk.cases.end - chunk.cases.start;
        lane.spent += spent;
        lane.advanced -= chunk.advance;
        lane.in_flight -= entered;
    }

    pub fn status(&self) -> Status {
        let lanes = lock(&self.lanes);
        let left = |lane: &Lane| match lane.share.count()? - lane.done {
            0 => Some(0.0),
            cases => Some(lane.seconds_a_case()? * cases as f64 / self.jobs as f64),
        };
        let by_cost =
            || Duration::try_from_secs_f64(lanes.iter().map(left).sum::<Option<_>>()?).ok();
        let by_clock = self.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        Status {
            cases_done: lanes.iter().map(|lane| lane.done).sum(),
            time_left: by_clock.or_else(by_cost),
        }
    }

    /// Hands out no more chunks.
    pub fn close(&self) {
        lock(&self.lanes).iter_mut().for_each(|lane| lane.waiting = None);
        self.room.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;
    use crate::probe::Probe;

    fn queue(lanes: usize, time: Option<Duration>) -> Queue {
        let ledger = Ledger::new(&Probe::new("p", "", |_| (), |_, _| {}).build());
        let share = Share::Blocks { part: 0, of: 1, end: 1 << 30 };
        Queue::new((0..lanes).map(|_| (share.clone(), &ledger)), 1, time)
    }

    /// Runs chunks without ever entering one, until no more may be in flight. Gives the last.
    fn fill(queue: &Queue) -> Chunk {
        (0..CHUNKS_IN_FLIGHT).map(|_| queue.claim().unwrap()).last().unwrap()
    }

    #[test]
    fn a_full_queue_hands_out_nothing_more_and_closing_it_frees_the_waiting() {
        let queue = queue(1, None);
        fill(&queue);
        thread::scope(|scope| {
            let waiting = scope.spawn(|| queue.claim());
            (0..1000).for_each(|_| thread::yield_now());
            queue.close();
            assert!(waiting.join().unwrap().is_none());
        });
    }

    #[test]
    fn entering_a_chunk_lets_a_waiting_worker_go_on() {
        let queue = queue(1, None);
        let last = fill(&queue);
        thread::scope(|scope| {
            let waiting = scope.spawn(|| queue.claim());
            (0..1000).for_each(|_| thread::yield_now());
            queue.finish(&last, Duration::ZERO, 1);
            assert!(waiting.join().unwrap().is_some());
        });
    }

    #[test]
    fn a_budget_is_shared_evenly_whatever_a_case_costs() {
        let (queue, mut spent) = (queue(3, None), [0_u64; 3]);
        while spent.iter().sum::<u64>() < 30_000_000 {
            let chunk = queue.claim().unwrap();
            let micros = [3, 700, 90_000][chunk.lane] * (chunk.cases.end - chunk.cases.start);
            spent[chunk.lane] += micros;
            queue.finish(&chunk, Duration::from_micros(micros), 1);
        }
        assert!(spent.iter().all(|micros| micros.abs_diff(10_000_000) < 100_000), "{spent:?}");
    }

    #[test]
    fn with_no_time_left_each_probe_still_gets_one_case() {
        let queue = queue(2, Some(Duration::ZERO));
        let chunks = std::iter::from_fn(|| queue.claim()).map(|chunk| (chunk.lane, chunk.cases));
        assert_eq!(Vec::from_iter(chunks), [(0, 0..1), (1, 0..1)]);
    }
}
