//! Makes a failing case simpler, while it fails in the same way.
//!
//! One case is simpler than another if it takes fewer steps, or else makes fewer choices, or else
//! has the simpler choice where they first differ. Working on the choices and not on the values is
//! the method of Hypothesis: MacIver and Donaldson, "Test-Case Reduction via Test-Case Generation".

mod scene;
mod shrinker;
mod spans;
mod values;

use super::trial::{Trial, Trier};
use crate::probe::draw::choice::Choice;
pub(crate) use scene::TIMEOUTS_FOR_A_SCENE;
use shrinker::Shrinker;

const MOST_STEPS: u64 = 2_000_000;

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
    let mut shrinker = Shrinker::new(trier, failure, figure, MOST_STEPS);
    // A probe's example shrinks the scene itself, in far fewer runs than its draws would take.
    if !trier.probe.code.has_examples() {
        shrinker.run_passes();
    }
    let can_run = !failure.is_lost && !shrinker.has_hung;
    let (scene, says) = can_run.then(|| shrinker.scene()).flatten().unzip();
    Shrunk { trial: shrinker.best, tries: shrinker.tries, scene, says: says.flatten() }
}

/// For a test: with a tenth of the steps, and no scene.
pub(crate) fn shrink_briefly(trier: &Trier, failure: &Trial) -> Shrunk {
    let mut shrinker = Shrinker::new(trier, failure, None, MOST_STEPS / 10);
    shrinker.run_passes();
    Shrunk { trial: shrinker.best, tries: shrinker.tries, scene: None, says: None }
}

impl Shrinker<'_> {
    fn run_passes(&mut self) {
        self.delete_spans();
        self.shorten();
        self.round_all();
        self.settle();
        let gains = self.gains;
        self.for_each_choice(Self::follow_guide);
        if self.gains > gains {
            self.settle();
        }
    }

    /// Repeats the passes until none gains. The dearer ones wait until the cheap have done their all.
    fn settle(&mut self) {
        let cheap = [
            Self::delete_spans,
            Self::delete_counted,
            Self::zero_runs,
            Self::simplify_equals,
            Self::simplify_each,
        ];
        let dear = [
            Self::hoist,
            Self::delete_runs,
            Self::simplify_spans,
            Self::reorder,
            Self::delete_and_renumber,
            Self::shift_pairs,
            Self::lower_by_strides,
        ];
        let mut gains_by = |passes: &[fn(&mut Self)]| {
            let gains = self.gains;
            passes.iter().for_each(|pass| pass(self));
            self.gains > gains
        };
        // One cheap round may gain a little for ever, as two values do that take turns to fall by one.
        while gains_by(&cheap) | gains_by(&cheap) | gains_by(&dear) {}
    }

    /// Lets the library that made a value shrink it, and tells it which of its offers still fail.
    fn follow_guide(&mut self, place: usize) {
        let mut choices = self.choices();
        let mut has_failed = true;
        while let Choice::Guided { moves, .. } = &mut choices[place] {
            moves.push(has_failed);
            let Some(trial) = self.run(&choices) else { return };
            if !matches!(
                trial.structure.choices.get(place),
                Some(Choice::Guided { is_valid: true, .. })
            ) {
                return;
            }
            has_failed = self.fails_alike(&trial);
            if has_failed {
                self.keep(trial);
                choices = self.choices();
            }
        }
    }
}

#[cfg(test)]
mod tests;
