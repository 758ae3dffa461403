//! The smallest failing case so far, and what decides whether another takes its place.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_128;

use crate::{
    probe::{Value, case::HUNG, draw::choice::Choice, kinds::Symptom},
    sweep::hunt::trial::{Point, Trial, Trier},
};

/// Shrinking is bounded by work and not by the clock, so that it repeats.
const MOST_TRIES: u64 = 10_000;
/// Of all tries together. A case of a million draws is slow to try, whatever it does with them.
const MOST_DRAWS: u64 = 20_000_000;

pub(super) struct Shrinker<'a> {
    pub trier: &'a Trier,
    failure: &'a Trial,
    /// The failure to keep.
    pub figure: Option<usize>,
    pub best: Trial,
    pub tries: u64,
    /// How often `best` has been replaced.
    pub gains: u64,
    steps: u64,
    most_steps: u64,
    draws: u64,
    /// By the digest of each case tried: how many choices it made.
    tried: BTreeMap<u128, usize>,
    /// A case has hung or crashed, and so may those near it.
    is_stuck: bool,
    /// One holds the thread.
    pub has_hung: bool,
}

impl<'a> Shrinker<'a> {
    pub fn new(trier: &'a Trier, failure: &'a Trial, figure: Option<usize>, steps: u64) -> Self {
        Shrinker {
            trier,
            failure,
            figure: figure.or_else(|| failure.severities.iter().position(|it| it.fails())),
            best: failure.clone(),
            tries: 0,
            gains: 0,
            steps: 0,
            most_steps: steps,
            draws: 0,
            tried: BTreeMap::new(),
            is_stuck: failure.is_lost,
            has_hung: false,
        }
    }

    pub fn choices(&self) -> Vec<Choice> {
        self.best.structure.choices.clone()
    }

    pub fn has_work_left(&self) -> bool {
        let is_within = self.tries < MOST_TRIES && self.draws < MOST_DRAWS;
        !self.is_stuck && is_within && self.steps < self.most_steps
    }

    pub fn has_half_of_the_work_left(&self) -> bool {
        self.tries < MOST_TRIES / 2 && self.steps < self.most_steps / 2
    }

    pub fn for_each_choice(&mut self, mut edit: impl FnMut(&mut Self, usize)) {
        let mut place = 0;
        while place < self.best.structure.choices.len() && self.has_work_left() {
            edit(self, place);
            place += 1;
        }
    }

    /// Keeps `case(n)` for the highest n that doubling and bisecting find. False if not even for 1.
    pub fn as_far_as_possible(&mut self, case: impl Fn(u128) -> Option<Vec<Choice>>) -> bool {
        let (mut kept, mut too_far) = (0, 1);
        while too_far < 1 << 126 && self.attempt(case(too_far)) {
            (kept, too_far) = (too_far, too_far * 2);
        }
        while kept + 1 < too_far {
            let middle = kept.midpoint(too_far);
            *(if self.attempt(case(middle)) { &mut kept } else { &mut too_far }) = middle;
        }
        kept > 0
    }

    /// Keeps the case if it fails alike and is simpler.
    pub fn attempt(&mut self, choices: Option<Vec<Choice>>) -> bool {
        let Some(choices) = choices.filter(|it| *it != self.best.structure.choices) else {
            return false;
        };
        let trial = self.run_once(&choices, false);
        trial.is_some_and(|trial| self.keep_if_simpler(trial))
    }

    /// Keeps the case only if it takes fewer steps.
    pub fn attempt_shorter(&mut self, choices: Option<Vec<Choice>>) -> bool {
        let choices = choices.filter(|it| *it != self.best.structure.choices);
        let trial = choices.and_then(|choices| self.run_once(&choices, true));
        trial.is_some_and(|trial| trial.steps < self.best.steps && self.keep_if_simpler(trial))
    }

    /// How many choices a case makes that starts with these. It is not kept.
    pub fn length_of(&mut self, choices: &[Choice]) -> Option<usize> {
        self.run_once(choices, true);
        self.tried.get(&key(&self.units_of(choices), true)).copied()
    }

    fn keep_if_simpler(&mut self, trial: Trial) -> bool {
        let size = |it: &Trial| (it.steps, it.structure.choices.len());
        let ranks = |it: &Trial| Vec::from_iter(it.structure.choices.iter().map(Choice::rank));
        // Numbers that slip into another library's seed would give a new value, and not a simpler.
        let is_known = |choice: &Choice| {
            !matches!(choice, Choice::Guided { .. }) || self.best.structure.choices.contains(choice)
        };
        let by_ranks = || ranks(&trial).cmp(&ranks(&self.best));
        let is_kept = self.fails_alike(&trial)
            && size(&trial).cmp(&size(&self.best)).then_with(by_ranks).is_lt()
            && trial.structure.choices.iter().all(is_known);
        if is_kept {
            self.keep(trial);
        }
        is_kept
    }

    pub fn keep(&mut self, trial: Trial) {
        self.best = trial;
        self.gains += 1;
    }

    /// What was deleted leaves zeros at the end, and not fresh random numbers.
    fn units_of(&self, choices: &[Choice]) -> Vec<f64> {
        let mut units = Vec::new();
        choices.iter().for_each(|choice| choice.write(&mut units));
        units.resize(units.len().max(self.best.point.units.len()), 0.0);
        units
    }

    /// `None` if it has been tried. One that is tried `aside`, on other terms, may be tried again.
    fn run_once(&mut self, choices: &[Choice], aside: bool) -> Option<Trial> {
        let key = key(&self.units_of(choices), aside);
        if self.tried.contains_key(&key) {
            return None;
        }
        let trial = self.run(choices)?;
        self.tried.insert(key, trial.structure.choices.len());
        Some(trial)
    }

    /// `None` if there is no work left.
    pub fn run(&mut self, choices: &[Choice]) -> Option<Trial> {
        if !self.has_work_left() {
            return None;
        }
        let point = Point { index: self.best.point.index, units: self.units_of(choices) };
        self.draws += point.units.len() as u64;
        let trial = self.trier.one(point);
        self.tries += 1;
        self.steps += trial.steps;
        self.is_stuck = trial.is_lost;
        self.has_hung = trial.why.as_deref() == Some(HUNG);
        Some(trial).filter(|trial| !trial.is_lost)
    }

    pub fn fails_alike(&self, trial: &Trial) -> bool {
        let shows = |kept: &Symptom| trial.symptoms.iter().any(|it| it.is(kept.figure, &kept.kind));
        trial.origin == self.failure.origin
            && self.kind().is_none_or(shows)
            && (trial.has_faults || self.figure.is_some_and(|it| self.breaks_alike(trial, it)))
    }

    /// A NaN, an infinity and a missing value are each another failure than a number's. And in a
    /// simulation round numbers make coincidences, so there one far worse is likely another too.
    fn breaks_alike(&self, trial: &Trial, figure: usize) -> bool {
        let [old, new] = [self.failure, trial].map(|it| it.values[figure].map(Value::to_f64));
        let sort = |x: Option<f64>| x.map(|x| (x.is_nan(), x.is_finite()));
        let is_worse = trial.severities[figure].compare(self.failure.severities[figure]).is_gt();
        let is_far = old.zip(new).is_some_and(|(old, new)| (new - old).abs() > old.abs());
        trial.severities[figure].fails()
            && sort(old) == sort(new)
            && !(self.failure.steps > 0 && is_worse && is_far)
    }

    /// The kind to keep: the worst of the figure that is kept.
    pub fn kind(&self) -> Option<&Symptom> {
        self.failure.symptoms.iter().find(|it| Some(it.figure) == self.figure)
    }
}

fn key(units: &[f64], aside: bool) -> u128 {
    let bytes = units.iter().flat_map(|unit| unit.to_le_bytes()).chain([aside.into()]);
    xxh3_128(&Vec::from_iter(bytes))
}
