//! The kinds of failure that a hunt has met, and cases near the rare ones, where new kinds lie.

use std::collections::{BTreeMap, BTreeSet};

use super::trial::{Point, Trial};
use crate::probe::{Draw, Figure, kinds::Kinds};

/// The most draws that are thrown afresh in one variation.
const MOST_CHANGED: usize = 8;

#[derive(Default)]
pub(crate) struct Variety {
    /// Its cases are numbered in the order in which they were tried.
    pub kinds: Kinds,
    /// Of each case that the kinds name: all that is needed to run it again.
    cases: BTreeMap<u64, Kept>,
}

pub(crate) struct Kept {
    pub point: Point,
    pub inputs: Option<u64>,
    /// How often it has been varied.
    turns: u64,
}

impl Variety {
    pub(super) fn add(&mut self, figures: &[Figure], number: u64, trial: &Trial) {
        if !trial.symptoms.is_empty() {
            self.kinds.add(figures, number, trial.steps, &trial.symptoms);
            let kept = Kept { point: trial.point.clone(), inputs: trial.inputs, turns: 0 };
            self.cases.insert(number, kept);
        }
    }

    /// Forgets the cases that no kind names any longer.
    pub(super) fn prune(&mut self) {
        let named = BTreeSet::from_iter(self.kinds.cases());
        self.cases.retain(|case, _| named.contains(case));
    }

    /// One that the kinds name.
    pub fn case(&self, case: u64) -> &Kept {
        &self.cases[&case]
    }

    /// The smallest case of a kind of a wanted figure, and a step that throws a few of its draws
    /// afresh. A kind's chance falls with its count and with its turns, so a new one goes first and
    /// a barren one fades.
    pub(super) fn vary(
        &mut self,
        dice: &mut Draw,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<(Point, Vec<f64>)> {
        let (mut total, mut wheel) = (0.0, Vec::new());
        for (_, tally) in self.kinds.tallies().filter(|(figure, _)| is_wanted(*figure)) {
            let case = tally.smallest[0].case;
            let Kept { point, turns, .. } = &self.cases[&case];
            if !point.units.is_empty() {
                total += 1.0 / (tally.cases + turns) as f64;
                wheel.push((total, case));
            }
        }
        let throw = dice.range(0.0, total);
        let (_, case) = wheel.iter().find(|(end, _)| throw < *end)?;
        let Kept { point, turns, .. } = self.cases.get_mut(case)?;
        *turns += 1;
        let mut step = vec![0.0; point.units.len()];
        for _ in 0..=dice.below(MOST_CHANGED.min(step.len().div_ceil(4))) {
            let draw = dice.below(step.len());
            step[draw] = dice.unit() - point.units[draw];
        }
        Some((point.clone(), step))
    }
}
