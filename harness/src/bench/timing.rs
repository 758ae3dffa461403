//! What a contender's rounds come to.

use serde::{Deserialize, Serialize};

/// One contender's run of a scene, from its start.
#[derive(Deserialize, Serialize)]
pub(crate) struct Round {
    /// Nanoseconds, for one operation.
    pub ticks: Vec<f64>,
    /// For one operation, in the second half of the round.
    pub allocations: Option<f64>,
}

/// In nanoseconds. Each tick counts at its best over the rounds: it is the same work in each, and
/// whatever else the machine does can only slow it. So the worst is the scene's, not the machine's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timing {
    pub median: f64,
    pub mean: f64,
    /// By nearest rank.
    pub p99: f64,
    pub worst: f64,
    /// From the fastest round's mean tick to the slowest's, as a share of the middle one's.
    pub spread: f64,
    /// Rounded up, so that 0 is none at all.
    pub allocations: Option<u64>,
    pub rounds: usize,
}

impl Timing {
    /// There is at least one round, of at least one tick.
    pub fn of(rounds: &[Round]) -> Timing {
        let best_of = |tick: usize| {
            rounds.iter().filter_map(|it| it.ticks.get(tick).copied()).fold(f64::MAX, libm::fmin)
        };
        let best = sorted((0..rounds[0].ticks.len()).map(best_of));
        let means = sorted(rounds.iter().map(Round::mean));
        let allocations = rounds.iter().filter_map(|round| round.allocations);
        Timing {
            median: middle(&best),
            mean: best.iter().sum::<f64>() / best.len() as f64,
            p99: best[(best.len() * 99).div_ceil(100) - 1],
            worst: best[best.len() - 1],
            spread: ratio(means[means.len() - 1] - means[0], middle(&means)),
            allocations: allocations.map(|count| count.ceil() as u64).max(),
            rounds: rounds.len(),
        }
    }
}

impl Round {
    pub(super) fn mean(&self) -> f64 {
        self.ticks.iter().sum::<f64>() / self.ticks.len() as f64
    }
}

pub(super) fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

pub(super) fn middle(sorted: &[f64]) -> f64 {
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// Of two times. A coarse clock may read 0 for the second.
pub(crate) fn ratio(time: f64, other: f64) -> f64 {
    time / libm::fmax(other, 1e-3)
}

#[test]
fn a_tick_that_is_slow_in_every_round_is_the_worst_and_one_that_was_interrupted_is_not() {
    let round = |ticks: [f64; 3], count| Round { ticks: ticks.into(), allocations: Some(count) };
    let rounds = [
        round([900.0, 20.0, 70.0], 0.0),
        round([10.0, 20.0, 60.0], 0.01),
        round([12.0, 25.0, 63.0], 0.0),
    ];
    let expected = Timing {
        median: 20.0,
        mean: 30.0,
        p99: 60.0,
        worst: 60.0,
        spread: 300.0 / (100.0 / 3.0),
        allocations: Some(1),
        rounds: 3,
    };
    assert_eq!(Timing::of(&rounds), expected);
}

#[test]
fn the_p99_leaves_out_the_slowest_hundredth_of_the_ticks() {
    let round = Round { ticks: (1..=600).rev().map(f64::from).collect(), allocations: None };
    assert_eq!(Timing::of(&[round]).p99, 594.0);
}
