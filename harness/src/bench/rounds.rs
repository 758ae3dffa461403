//! Times contenders in turns, so that a machine whose speed drifts treats them alike.

use std::time::{Duration, Instant};

use super::{Round, Timing};
use crate::{
    error::Error,
    isolation::panics,
    program::benchmark::{AllocationCounter, Benchmark, Contender},
};

/// Turns in a round. More would follow drift better, and start more ticks on a cold cache.
const TURNS: u32 = 10;
const MOST_ROUNDS: usize = 31;
/// Rounds go on until each contender has had about this long.
const ENOUGH: Duration = Duration::from_secs(2);

/// How much measuring is done.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// `None` if the clock decides.
    pub rounds: Option<usize>,
    pub most_ticks: Option<u32>,
    pub counter: Option<AllocationCounter>,
}

impl Effort {
    fn ticks(&self, benchmark: &Benchmark) -> u32 {
        benchmark.ticks.min(self.most_ticks.unwrap_or(u32::MAX))
    }

    /// Whether to go on after `done` rounds, which have taken each contender so long.
    pub fn wants_more(&self, done: usize, least: usize, spent: Duration) -> bool {
        match self.rounds {
            Some(rounds) => done < rounds,
            None => done < least || done < MOST_ROUNDS && spent < ENOUGH,
        }
    }
}

pub(crate) fn interleaved(benchmark: &Benchmark, effort: Effort) -> Result<Race, Error> {
    const LEAST_ROUNDS: usize = 3;
    let (contenders, started) = (&benchmark.contenders, Instant::now());
    let mut rounds: Vec<Vec<Round>> = contenders.iter().map(|_| Vec::new()).collect();
    let each = || started.elapsed() / contenders.len() as u32;
    while effort.wants_more(rounds[0].len(), LEAST_ROUNDS, each()) {
        let latest = one_round(benchmark, contenders, effort, rounds[0].len())?;
        rounds.iter_mut().zip(latest).for_each(|(all, round)| all.push(round));
    }
    let (mut entries, mut notes) = (Vec::new(), benchmark.notes.clone());
    for (contender, rounds) in contenders.iter().zip(&rounds) {
        let measure = || contender.depth.as_ref().map(|measure| measure(effort.ticks(benchmark)));
        let measured = panics::catch(measure).map_err(|why| failed(benchmark, contender, why))?;
        let (depth, note) = measured.unzip();
        notes.extend(note.flatten().filter(|note| !notes.contains(note)));
        let (engine, threads) = (contender.name.clone(), contender.threads);
        entries.push(Entry { engine, threads, timing: Timing::of(rounds), depth });
    }
    Ok(Race { scene: benchmark.name.clone(), about: benchmark.about.clone(), entries, notes })
}

fn failed(benchmark: &Benchmark, contender: &Contender, why: String) -> Error {
    Error::NoVerdict(format!("{} in the scene {} {why}", contender.name, benchmark.name))
}

/// The `number` of the round decides who goes first.
pub(crate) fn one_round(
    benchmark: &Benchmark,
    contenders: &[Contender],
    effort: Effort,
    number: usize,
) -> Result<Vec<Round>, Error> {
    let ticks = effort.ticks(benchmark);
    let mut runners = Vec::new();
    for contender in contenders {
        let tick =
            panics::catch(&*contender.start).map_err(|why| failed(benchmark, contender, why))?;
        runners.push(Runner { tick, times: Vec::with_capacity(ticks as usize), allocations: 0 });
    }
    let end_of = |turn: u32| (u64::from(ticks) * u64::from(turn) / u64::from(TURNS)) as usize;
    for turn in 0..TURNS {
        for place in (0..runners.len()).map(|place| (place + number) % contenders.len()) {
            let (runner, is_warm) = (&mut runners[place], turn >= TURNS / 2);
            panics::catch(|| runner.run_to(end_of(turn + 1), effort.counter.filter(|_| is_warm)))
                .map_err(|why| failed(benchmark, &contenders[place], why))?;
        }
    }
    let operations = f64::from(benchmark.operations);
    let warm = (ticks as usize - end_of(TURNS / 2)) as f64 * operations;
    let round = |runner: Runner| Round {
        ticks: runner.times.iter().map(|time| time.as_nanos() as f64 / operations).collect(),
        allocations: effort.counter.map(|_| runner.allocations as f64 / warm),
    };
    Ok(runners.into_iter().map(round).collect())
}

struct Runner {
    tick: Box<dyn FnMut()>,
    /// With room for all, so that keeping one allocates nothing.
    times: Vec<Duration>,
    allocations: u64,
}

impl Runner {
    fn run_to(&mut self, end: usize, counter: Option<AllocationCounter>) {
        let mut run = || {
            while self.times.len() < end {
                let started = Instant::now();
                (self.tick)();
                self.times.push(started.elapsed());
            }
        };
        match counter {
            Some(count) => self.allocations += count(&mut run),
            None => run(),
        }
    }
}

#[test]
fn contenders_take_turns_and_take_it_in_turns_to_go_first() {
    use std::{cell::RefCell, rc::Rc};
    let order = Rc::new(RefCell::new(String::new()));
    let writing = |letter| {
        let order = order.clone();
        move || {
            let order = order.clone();
            move || order.borrow_mut().push(letter)
        }
    };
    let both = Benchmark::new("", "", 90).contender("", writing('a')).contender("", writing('b'));
    let effort = Effort { rounds: Some(2), most_ticks: Some(20), counter: None };
    interleaved(&both, effort).unwrap();
    assert_eq!(*order.borrow(), "aabb".repeat(10) + &"bbaa".repeat(10));
}

/// One contender's times in one scene.
pub(crate) struct Entry {
    pub engine: String,
    pub threads: u32,
    pub timing: Timing,
    pub depth: Option<f64>,
}

/// The first entry is the one that the others are compared with.
pub(crate) struct Race {
    pub scene: String,
    pub about: String,
    pub entries: Vec<Entry>,
    pub notes: Vec<String>,
}
