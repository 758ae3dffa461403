//! Runs cases from given random numbers, on threads that can be left behind if they hang.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use rayon::ThreadPool;

use crate::{
    error::Error,
    isolation::{self, Stage, Task},
    probe::{
        Draw, Probe, Value,
        case::{Bench, Case, HUNG, inputs_in_words},
        draw::Structure,
        figure::Severity,
        kinds::Symptom,
    },
    sweep::runner,
};

const GLANCE: Duration = Duration::from_millis(50);

/// A case by its first random numbers. Any further ones are those of the sweep's case `index`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Point {
    pub index: u64,
    pub units: Vec<f64>,
}

impl Point {
    pub fn of_sweep(index: u64) -> Point {
        Point { index, units: Vec::new() }
    }

    pub fn draw(&self, seed: u64, probe: &str) -> Draw {
        Draw::new(seed, probe, self.index).starting_with(self.units.clone())
    }

    pub fn task<'a>(&'a self, stage: Stage, probe: &'a str, seed: u64) -> Task<'a> {
        Task { units: self.units[..].into(), ..Task::new(stage, probe, seed, self.index) }
    }
}

/// A case that has been tried.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    /// With just the numbers that it drew, unless it is lost.
    pub point: Point,
    pub structure: Structure,
    pub inputs: Option<u64>,
    pub digest: u64,
    pub values: Vec<Option<Value>>,
    pub severities: Vec<Severity>,
    pub symptoms: Vec<Symptom>,
    pub steps: u64,
    /// Why it failed, if it did.
    pub why: Option<String>,
    pub has_faults: bool,
    /// Where its first fault arose, by which one is told from another.
    pub origin: Option<String>,
    /// It hung or crashed, and trying more like it would be slow.
    pub is_lost: bool,
}

impl Trial {
    fn new(point: Point, case: &Case) -> Trial {
        Trial {
            point,
            structure: Structure::default(),
            origin: case.origin().map(String::from),
            inputs: case.inputs,
            digest: case.digest,
            values: case.figures().map(|(_, value)| value).collect(),
            severities: case.figures().map(|(it, value)| it.limit.severity(value)).collect(),
            symptoms: case.symptoms().to_vec(),
            steps: case.step_count(),
            why: (!case.ok()).then(|| case.why()),
            has_faults: case.has_faults(),
            is_lost: false,
        }
    }

    fn lost(probe: &Probe, seed: u64, point: &Point, why: &str) -> Trial {
        let trial = Trial::new(point.clone(), &Bench::new(probe, seed).lost(point.index, why));
        Trial { is_lost: true, ..trial }
    }

    fn run(probe: &Probe, seed: u64, point: &Point) -> Trial {
        if let Some(why) = isolation::crash_of(&point.task(Stage::Run, probe.name(), seed)) {
            return Trial::lost(probe, seed, point, why);
        }
        let (mut bench, mut draw) = (Bench::new(probe, seed), point.draw(seed, probe.name()));
        let case = bench.run_on(&mut draw, &point.units);
        let (units, structure) = draw.into_drawn();
        Trial { structure, ..Trial::new(Point { index: point.index, units }, &case) }
    }
}

pub(crate) struct Trier {
    pub probe: Probe,
    pub seed: u64,
    pub timeout: Duration,
    pool: ThreadPool,
}

impl Trier {
    pub fn new(probe: &Probe, seed: u64, jobs: usize, timeout: Duration) -> Result<Trier, Error> {
        Ok(Trier { probe: probe.clone(), seed, timeout, pool: runner::pool(jobs)? })
    }

    pub fn start<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Pending<T> {
        let (sender, receiver) = mpsc::channel();
        self.pool.spawn_fifo(move || drop(sender.send(job())));
        Pending(receiver)
    }

    /// In order. They end early with one that is lost, or before one that the deadline overtook.
    pub fn all(&self, points: &[Point], deadline: Option<Instant>) -> Vec<Trial> {
        // Those after a known crash are not started, since each might be another.
        let (name, seed) = (self.probe.name(), self.seed);
        let crashes = |it: &Point| isolation::crash_of(&it.task(Stage::Run, name, seed)).is_some();
        let points = points.split_inclusive(crashes).next().unwrap_or_default();
        let start = |point: &Point| {
            let (probe, seed, point) = (self.probe.clone(), self.seed, point.clone());
            let is_in_time = move || deadline.is_none_or(|deadline| Instant::now() < deadline);
            self.start(move || is_in_time().then(|| Trial::run(&probe, seed, &point)))
        };
        let mut trials = Vec::new();
        for (point, pending) in points.iter().zip(Vec::from_iter(points.iter().map(start))) {
            match pending.wait(self.timeout) {
                Some(Some(trial)) => trials.push(trial),
                Some(None) => break,
                None => {
                    trials.push(Trial::lost(&self.probe, self.seed, point, HUNG));
                    break;
                }
            }
        }
        trials
    }

    /// The inputs of a case as text, or why there is none.
    pub fn inputs(&self, point: &Point) -> String {
        let (probe, seed, point) = (self.probe.clone(), self.seed, point.clone());
        let pending = self.start(move || {
            let task = point.task(Stage::Inputs, probe.name(), seed);
            inputs_in_words(&probe, &task, point.draw(seed, probe.name()))
        });
        pending.wait(self.timeout).unwrap_or_else(|| "There are no inputs: making them hung".into())
    }

    pub fn one(&self, point: Point) -> Trial {
        self.all(&[point], None).remove(0)
    }
}

pub(crate) struct Pending<T>(Receiver<T>);

impl<T> Pending<T> {
    /// It counts glances and not the clock, so that a suspended process does not wake to a hang.
    pub fn wait(self, timeout: Duration) -> Option<T> {
        let glances = 0..timeout.as_millis().div_ceil(GLANCE.as_millis());
        let mut answers = glances.map(|_| self.0.recv_timeout(GLANCE));
        answers.find(|answer| !matches!(answer, Err(RecvTimeoutError::Timeout)))?.ok()
    }
}
