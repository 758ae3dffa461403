//! Makes a failing case smaller and its random numbers rounder, while it fails in the same way.

use super::{Point, Trial, Trier};
use crate::{Value, panics};

/// Shrinking is bounded by work and not by the clock, so that it repeats.
const MOST_TRIES: u64 = 2_000;
const MOST_STEPS: u64 = 2_000_000;
/// A probe's own shrinker runs many cases, so it has hung only after so many times a case's timeout.
const TIMEOUTS_FOR_A_SCENE: u32 = 5;

/// A figure that broke its limit: what [`ProbeBuilder::shrink`](crate::ProbeBuilder::shrink) is
/// asked to keep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breach {
    /// The figure's name.
    pub figure: String,
    /// Its value in the failing case.
    pub value: f64,
    /// The lowest value that holds.
    pub low: Option<f64>,
    /// The highest value that holds.
    pub high: Option<f64>,
}

pub(crate) struct Shrunk {
    pub trial: Trial,
    pub tries: u64,
    /// A scene file that fails by itself, if the probe could make one.
    pub scene: Option<String>,
}

/// `figure` is the failure to keep, if `failure` has several.
pub(crate) fn shrink(trier: &Trier, failure: &Trial, figure: Option<usize>) -> Shrunk {
    let figure = figure.or_else(|| failure.severities.iter().position(|it| it.fails()));
    let best = failure.clone();
    let mut shrinker =
        Shrinker { trier, failure, figure, best, tries: 0, steps: 0, is_stuck: failure.has_hung };
    shrinker.lessen();
    shrinker.round();
    let scene = (!shrinker.is_stuck).then(|| shrinker.scene()).flatten();
    Shrunk { trial: shrinker.best, tries: shrinker.tries, scene }
}

struct Shrinker<'a> {
    trier: &'a Trier,
    failure: &'a Trial,
    figure: Option<usize>,
    best: Trial,
    tries: u64,
    steps: u64,
    /// A case has hung, and holds a thread.
    is_stuck: bool,
}

impl Shrinker<'_> {
    /// Lowers the draws that stand for a count or a duration, with at most half of the work.
    fn lessen(&mut self) {
        let mut draw = 0;
        while draw < self.best.point.units.len() && self.has_work_left(2) {
            let unit = self.best.point.units[draw];
            let mut lower = [0.0, 0.5, 0.75, 0.9].into_iter().map(|share| unit * share);
            if unit == 0.0 || !lower.any(|lower| self.attempt(self.with(draw, lower), true)) {
                draw += 1;
            }
        }
    }

    fn round(&mut self) {
        let all = |scale| self.best.point.units.iter().map(|&unit| rounded(unit, scale)).collect();
        let all: [Vec<_>; 4] = [1e1, 1e2, 1e3, 1e4].map(all);
        let _ = all.into_iter().any(|units| self.attempt(units, false));
        let mut draw = 0;
        while let Some(&unit) = self.best.point.units.get(draw) {
            let rounder = [0.0, 0.5].into_iter().chain([1e1, 1e2, 1e3].map(|it| rounded(unit, it)));
            let mut rounder = rounder.take_while(|&rounder| rounder != unit);
            let _ = rounder.any(|rounder| self.attempt(self.with(draw, rounder), false));
            draw += 1;
        }
    }

    fn with(&self, draw: usize, unit: f64) -> Vec<f64> {
        let mut units = self.best.point.units.clone();
        units[draw] = unit;
        units
    }

    fn has_work_left(&self, parts: u64) -> bool {
        !self.is_stuck && self.tries * parts < MOST_TRIES && self.steps * parts < MOST_STEPS
    }

    /// Keeps the case if it fails alike and is no larger.
    fn attempt(&mut self, units: Vec<f64>, must_be_smaller: bool) -> bool {
        if !self.has_work_left(1) {
            return false;
        }
        let trial = self.trier.one(Point { index: self.best.point.index, units });
        self.tries += 1;
        self.steps += trial.steps;
        self.is_stuck = trial.has_hung;
        let size = |trial: &Trial| (trial.steps, trial.point.units.len());
        let order = size(&trial).cmp(&size(&self.best));
        let is_small = if must_be_smaller { order.is_lt() } else { order.is_le() };
        let is_kept = is_small && self.fails_alike(&trial);
        if is_kept {
            self.best = trial;
        }
        is_kept
    }

    /// Round numbers make coincidences, and a failure far worse than the first is likely another.
    fn fails_alike(&self, trial: &Trial) -> bool {
        let gist = |trial: &Trial| {
            let words = trial.why.iter().flat_map(|why| why.chars()).filter(|c| c.is_alphabetic());
            trial.has_faults.then(|| words.take(40).collect::<String>())
        };
        let value = |trial: &Trial, figure: usize| trial.values[figure].map(Value::to_f64);
        let is_near = |figure: usize| match (value(self.failure, figure), value(trial, figure)) {
            (Some(old), Some(new)) => old.total_cmp(&new).is_eq() || (new - old).abs() <= old.abs(),
            (old, new) => old.is_none() && new.is_none(),
        };
        let breaks_alike = |figure: usize| trial.severities[figure].fails() && is_near(figure);
        gist(trial) == gist(self.failure)
            && (trial.has_faults || self.figure.is_some_and(breaks_alike))
    }

    /// For the figure that was kept, or else for any other that is broken.
    fn scene(&self) -> Option<String> {
        let (probe, best) = (self.trier.probe.clone(), &self.best);
        let others = (0..best.values.len()).filter(|&figure| Some(figure) != self.figure);
        let breach = |place: usize| {
            let figure = &probe.spec.figures[place];
            let value = best.values[place].filter(|_| best.severities[place].fails())?.to_f64();
            let (low, high) = figure.limit.bounds();
            Some(Breach { figure: figure.name.clone(), value, low, high })
        };
        let breaches: Vec<_> = self.figure.into_iter().chain(others).filter_map(breach).collect();
        let (point, seed) = (best.point.clone(), self.trier.seed);
        let pending = self.trier.start(move || {
            let draw = || point.draw(seed, probe.name());
            let scene = |breach| panics::catch(|| probe.code.shrink(&mut draw(), breach)).ok()?;
            breaches.iter().find_map(scene)
        });
        pending.wait(self.trier.timeout * TIMEOUTS_FOR_A_SCENE)?
    }
}

fn rounded(unit: f64, scale: f64) -> f64 {
    (unit * scale).round().clamp(0.0, scale - 1.0) / scale
}
