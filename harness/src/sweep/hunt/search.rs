//! Keeps the worst cases so far, tries others near them, and repeats.
//!
//! It goes in rounds of a fixed size, each planned from the results of those before. So the cases
//! that it tries depend on the seed alone: the threads and the clock only decide how far it gets.

use std::time::Instant;

use super::{Point, Trial, Trier, variety::Variety};
use crate::probe::{Draw, Size, Value, figure::Severity};

const ROUND: u64 = 24;
/// Of each round. They find the hills that the others climb.
const FRESH: u64 = 6;
const SURVEY: u64 = 2 * ROUND;
/// Hills climbed at once for each figure.
const LEADS: usize = 4;
/// A step is at most half the range of a draw, and at least so many halvings less.
const HALVINGS: f64 = 14.0;
/// Once a probe has shown kinds of failure: the share of climbs that go to any figure, even one that
/// fails. The rest are split between figures that hold and cases of rare kinds.
const FOR_ANY_FIGURE: f64 = 0.1;

/// A case worth keeping.
#[derive(Clone)]
pub(crate) struct Find {
    pub trial: Trial,
    /// How many cases had been tried with it.
    pub after: u64,
    /// From the case that it was made from.
    step: Vec<f64>,
}

/// One figure that is hunted.
pub(crate) struct Quarry {
    pub figure: usize,
    /// Worst first. Each descends from another plain sample.
    pub leads: Vec<Find>,
    /// The worst of the plain samples.
    pub sampled: Option<(Severity, Option<Value>)>,
    /// Whether it has had two values, without which there is no slope to climb.
    varies: bool,
}

impl Quarry {
    fn consider(&mut self, find: &Find, is_fresh: bool) {
        let figure = self.figure;
        let severity = |find: &Find| find.trial.severities[figure];
        let new = severity(find);
        if is_fresh && self.sampled.is_none_or(|(worst, _)| new.compare(worst).is_gt()) {
            self.sampled = Some((new, find.trial.values[figure]));
        }
        self.varies |= self.leads.first().is_some_and(|lead| severity(lead) != new);
        let is_kin = |lead: &Find| lead.trial.point.index == find.trial.point.index;
        match self.leads.iter().position(is_kin) {
            Some(kin) if new.compare(severity(&self.leads[kin])).is_lt() => return,
            // An equal takes its place too, so that a lead can wander over a plateau.
            Some(kin) => drop(self.leads.remove(kin)),
            None => {}
        }
        let place = self.leads.partition_point(|lead| severity(lead).compare(new).is_ge());
        if place < LEADS {
            self.leads.insert(place, find.clone());
            self.leads.truncate(LEADS);
        }
    }

    fn holds(&self) -> bool {
        self.leads.first().is_none_or(|lead| !lead.trial.severities[self.figure].fails())
    }

    fn can_be_climbed(&self) -> bool {
        self.varies && self.leads.iter().any(|lead| !lead.trial.point.units.is_empty())
    }
}

pub(crate) struct Search<'a> {
    trier: &'a Trier,
    pub quarries: Vec<Quarry>,
    /// Whatever it failed on. A hang or a crash takes the place of any other.
    pub first_failure: Option<Find>,
    pub variety: Variety,
    /// Plain samples before the first climb.
    pub survey: u64,
    pub tried: u64,
    pub sampled: u64,
    has_drawn: bool,
    dice: Draw,
}

impl<'a> Search<'a> {
    pub fn new(trier: &'a Trier, figures: impl IntoIterator<Item = usize>) -> Self {
        let quarry = |figure| Quarry { figure, leads: Vec::new(), sampled: None, varies: false };
        Search {
            trier,
            quarries: figures.into_iter().map(quarry).collect(),
            first_failure: None,
            variety: Variety::default(),
            survey: SURVEY,
            tried: 0,
            sampled: 0,
            has_drawn: false,
            dice: Draw::new(trier.seed, &format!("hunt {}", trier.probe.name()), 0),
        }
    }

    /// Tries a round, or what `most` cases in all and the deadline leave of one. False at the end.
    pub fn advance(&mut self, most: u64, deadline: Option<Instant>) -> bool {
        self.advance_telling(most, deadline, |_, _| {})
    }

    /// Hands each case to `tell` too, and whether it is a plain sample.
    pub fn advance_telling(
        &mut self,
        most: u64,
        deadline: Option<Instant>,
        mut tell: impl FnMut(&Trial, bool),
    ) -> bool {
        let end = if self.tried < self.survey { self.survey.min(most) } else { most };
        let count = ROUND.min(end - self.tried);
        let mut fresh = self.sampled..;
        let plan = |place| {
            let climb =
                (self.tried >= self.survey && place >= FRESH).then(|| self.choose()).flatten();
            climb.unwrap_or_else(|| (Point::of_sweep(fresh.next().unwrap_or_default()), Vec::new()))
        };
        let (points, steps): (Vec<_>, Vec<_>) = (0..count).map(plan).unzip();
        let trials = self.trier.all(&points, deadline);
        let is_whole = trials.len() == points.len() && !trials.iter().any(|trial| trial.is_lost);
        for (trial, step) in trials.into_iter().zip(steps) {
            tell(&trial, step.is_empty());
            self.enter(trial, step);
        }
        self.variety.prune();
        let is_exhausted = !self.has_drawn && self.sampled >= self.trier.probe.cases(Size::Nightly);
        is_whole && self.tried < most && !is_exhausted
    }

    /// Enters a case that crashed before a restart, unless the search has got as far again.
    pub fn add_crash(&mut self, point: Point) {
        if !self.first_failure.as_ref().is_some_and(|find| find.trial.is_lost) {
            self.enter(self.trier.one(point), Vec::new());
        }
    }

    fn enter(&mut self, trial: Trial, step: Vec<f64>) {
        let is_fresh = step.is_empty();
        self.tried += 1;
        self.sampled += u64::from(is_fresh);
        self.has_drawn |= !trial.point.units.is_empty();
        self.variety.add(&self.trier.probe.spec.figures, self.tried, &trial);
        let find = Find { trial, after: self.tried, step };
        if !find.trial.is_lost {
            self.quarries.iter_mut().for_each(|quarry| quarry.consider(&find, is_fresh));
        }
        if find.trial.is_lost || (find.trial.why.is_some() && self.first_failure.is_none()) {
            self.first_failure = Some(find);
        }
    }

    /// A case near one that was tried, and the step that leads there.
    fn choose(&mut self) -> Option<(Point, Vec<f64>)> {
        if self.variety.kinds.is_empty() || self.dice.chance(FOR_ANY_FIGURE) {
            return self.climb(|_| true);
        }
        self.dice.chance(0.5).then(|| self.climb(Quarry::holds)).flatten().or_else(|| self.vary())
    }

    /// Near a case of a rare kind: of a hunted figure, or of a panic.
    fn vary(&mut self) -> Option<(Point, Vec<f64>)> {
        let faults = self.trier.probe.spec.figures.len();
        let is_wanted =
            |place| place == faults || self.quarries.iter().any(|it| it.figure == place);
        let (point, step) = self.variety.vary(&mut self.dice, is_wanted)?;
        Some((moved(&point, &step), step))
    }

    /// Near a lead of one of the wanted figures.
    fn climb(&mut self, is_wanted: fn(&Quarry) -> bool) -> Option<(Point, Vec<f64>)> {
        let dice = &mut self.dice;
        let is_open = |it: &&Quarry| is_wanted(it) && it.can_be_climbed();
        let open: Vec<_> = self.quarries.iter().filter(is_open).collect();
        let leads = &(!open.is_empty()).then(|| dice.pick(&open))?.leads;
        // The lower of two throws favours the worst lead.
        let lead = &leads[dice.below(leads.len()).min(dice.below(leads.len()))];
        let point @ Point { units, .. } = &lead.trial.point;
        let step = (!units.is_empty()).then(|| step(dice, units.len(), &lead.step))?;
        Some((moved(point, &step), step))
    }

    /// The failure to shrink, and the figure for which it was hunted.
    pub fn failure(&self) -> Option<(&Trial, Option<usize>)> {
        let first = &self.first_failure.as_ref()?.trial;
        let mut worst = self.quarries.iter().filter_map(|quarry| {
            let trial = &quarry.leads.first()?.trial;
            trial.severities[quarry.figure].fails().then_some((trial, Some(quarry.figure)))
        });
        worst.next().filter(|_| !first.is_lost).or(Some((first, None)))
    }
}

/// Along the last step that paid, or in one, a few or all of the draws, at any scale.
fn step(dice: &mut Draw, draws: usize, last: &[f64]) -> Vec<f64> {
    if last.len() == draws && dice.chance(0.15) {
        let stretch = dice.range(0.3, 2.5);
        return last.iter().map(|step| (step * stretch).clamp(-0.5, 0.5)).collect();
    }
    // Large steps more often: the smallest pay only at the very top.
    let size = libm::exp2(-1.0 - HALVINGS * dice.unit() * dice.unit().sqrt());
    let share = dice.pick(&[0.0, 0.0, 2.0 / draws as f64, 1.0]);
    let one = dice.below(draws);
    let moved = |draw| match draw == one || dice.chance(share) {
        true => dice.range(-size, size),
        false => 0.0,
    };
    (0..draws).map(moved).collect()
}

fn moved(Point { index, units }: &Point, step: &[f64]) -> Point {
    let units = units.iter().zip(step).map(|(unit, step)| reflected(unit + step)).collect();
    Point { index: *index, units }
}

/// Back into `[0, 1)`. Clamping would make draws exactly equal, which chance never does.
fn reflected(unit: f64) -> f64 {
    let inside = if unit >= 1.0 { 2.0 - unit } else { unit.abs() };
    inside.clamp(0.0, 1_f64.next_down())
}
