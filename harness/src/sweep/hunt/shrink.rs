//! Makes a failing case smaller and its random numbers rounder, while it fails in the same way.

use super::{Point, Trial, Trier};
use crate::{
    isolation::{self, Stage},
    probe::{
        Breach, Figure, Value,
        case::HUNG,
        kinds::{OTHER_FAILURES, Symptom},
    },
};

/// Shrinking is bounded by work and not by the clock, so that it repeats.
const MOST_TRIES: u64 = 2_000;
const MOST_STEPS: u64 = 2_000_000;
/// A probe's own shrinker runs many cases, so it has hung only after so many times a case's timeout.
pub(crate) const TIMEOUTS_FOR_A_SCENE: u32 = 5;

pub(crate) struct Shrunk {
    pub trial: Trial,
    pub tries: u64,
    /// A scene file that fails by itself, if the probe could make one.
    pub scene: Option<String>,
    /// What the probe says of that scene, if it is an example.
    pub says: Option<String>,
}

/// `figure` is the failure to keep, if `failure` has several.
pub(crate) fn shrink(trier: &Trier, failure: &Trial, figure: Option<usize>) -> Shrunk {
    let figure = figure.or_else(|| failure.severities.iter().position(|it| it.fails()));
    let best = failure.clone();
    let mut shrinker = Shrinker {
        trier,
        failure,
        figure,
        best,
        tries: 0,
        steps: 0,
        is_stuck: failure.is_lost,
        has_hung: false,
    };
    // A probe's example shrinks the scene itself, in far fewer runs than its draws would take.
    if !trier.probe.code.has_examples() {
        shrinker.lessen();
        shrinker.round();
    }
    let can_run = !failure.is_lost && !shrinker.has_hung;
    let (scene, says) = can_run.then(|| shrinker.scene()).flatten().unzip();
    Shrunk { trial: shrinker.best, tries: shrinker.tries, scene, says: says.flatten() }
}

struct Shrinker<'a> {
    trier: &'a Trier,
    failure: &'a Trial,
    figure: Option<usize>,
    best: Trial,
    tries: u64,
    steps: u64,
    /// A case has hung or crashed, and so may those near it.
    is_stuck: bool,
    /// One holds the thread.
    has_hung: bool,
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
        self.is_stuck = trial.is_lost;
        self.has_hung = trial.why.as_deref() == Some(HUNG);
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
        let shows = |kept: &Symptom| trial.symptoms.iter().any(|it| it.is(kept.figure, &kept.kind));
        gist(trial) == gist(self.failure)
            && self.kind().is_none_or(shows)
            && (trial.has_faults || self.figure.is_some_and(breaks_alike))
    }

    /// The kind to keep: the worst of the figure that is kept.
    fn kind(&self) -> Option<&Symptom> {
        self.failure.symptoms.iter().find(|it| Some(it.figure) == self.figure)
    }

    /// Those of the best case, with the figure and the kind that were kept first.
    fn breaches(&self) -> Vec<Breach> {
        let (figures, best) = (&self.trier.probe.spec.figures, &self.best);
        let others = (0..=figures.len()).filter(|&figure| Some(figure) != self.figure);
        let faults = Figure::new(OTHER_FAILURES, "");
        let breach = |place: usize| {
            let kept = self.kind().filter(|kept| kept.figure == place);
            let is_it = |it: &&Symptom| it.is(place, &kept.unwrap_or(it).kind);
            let figure = figures.get(place).unwrap_or(&faults);
            if let Some(it) = best.symptoms.iter().find(is_it).filter(|it| it.is_named) {
                return Some(Breach::new(figure, it.value, Some(&it.kind)));
            }
            let value = best.values.get(place)?.filter(|_| best.severities[place].fails())?;
            Some(Breach::new(figure, Some(value), None))
        };
        self.figure.into_iter().chain(others).filter_map(breach).collect()
    }

    /// A scene for the first breach that gives one, and what its example says.
    fn scene(&self) -> Option<(String, Option<String>)> {
        let (probe, breaches) = (self.trier.probe.clone(), self.breaches());
        let (point, seed) = (self.best.point.clone(), self.trier.seed);
        let pending = self.trier.start(move || {
            let draw = || point.draw(seed, probe.name());
            let scene = |breach: &Breach| match probe.code.example(&mut draw(), breach) {
                Some(example) => Some((example.scene, Some(example.says))),
                None if breach.figure == OTHER_FAILURES => None,
                None => Some((probe.code.shrink(&mut draw(), breach)?, None)),
            };
            let task = point.task(Stage::Scene, probe.name(), seed);
            breaches.iter().find_map(|breach| isolation::catch(&task, || scene(breach)).ok()?)
        });
        pending.wait(self.trier.timeout * TIMEOUTS_FOR_A_SCENE)?
    }
}

fn rounded(unit: f64, scale: f64) -> f64 {
    (unit * scale).round().clamp(0.0, scale - 1.0) / scale
}
