//! The features from which a swarm generator picks, and how often each pair of them has met.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::wording::{counted, grouped};

/// A tally and its matrix grow with the square of this.
pub(crate) const MOST_FEATURES: usize = 256;

/// A probe's features, in the order in which they were first declared.
#[derive(Clone, Debug, Default)]
pub(crate) struct Features {
    pub names: Vec<String>,
    /// The places of features of which a case has only one.
    exclusive: Vec<Vec<usize>>,
}

impl Features {
    /// Gives their places.
    pub fn declare(&mut self, names: &[&str]) -> Vec<usize> {
        let place = |name: &&str| {
            self.place(name).unwrap_or_else(|| {
                self.names.push((*name).into());
                self.names.len() - 1
            })
        };
        names.iter().map(place).collect()
    }

    pub fn declare_exclusive(&mut self, names: &[&str]) {
        let places = self.declare(names);
        self.exclusive.push(places);
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|declared| declared == name)
    }

    pub fn can_meet(&self, a: usize, b: usize) -> bool {
        a == b || !self.exclusive.iter().any(|group| group.contains(&a) && group.contains(&b))
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Count {
    pub cases: u64,
    pub failed: u64,
}

/// A triangular matrix, row by row, whose diagonal counts the features themselves. It grows as far
/// as it is used, so a probe with no features pays nothing.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct PairTally(Vec<Count>);

fn cell(a: usize, b: usize) -> usize {
    let (row, column) = (a.max(b), a.min(b));
    row * (row + 1) / 2 + column
}

impl PairTally {
    /// Adds a case that used the features at these places, each named once.
    pub fn add(&mut self, used: &[usize], failed: bool) {
        self.grow(used.iter().max().map_or(0, |&last| cell(last, last) + 1));
        for (done, &a) in used.iter().enumerate() {
            for &b in &used[..=done] {
                let count = &mut self.0[cell(a, b)];
                count.cases += 1;
                count.failed += u64::from(failed);
            }
        }
    }

    pub fn merge(&mut self, other: PairTally) {
        self.grow(other.0.len());
        for (count, other) in self.0.iter_mut().zip(other.0) {
            count.cases += other.cases;
            count.failed += other.failed;
        }
    }

    fn grow(&mut self, cells: usize) {
        self.0.resize(self.0.len().max(cells), Count::default());
    }
}

/// What a run reached. It displays as `58 of 60 features, 1,650 of 1,700 pairs`.
#[derive(Clone, Copy)]
pub(crate) struct Coverage<'a> {
    pub features: &'a Features,
    pub tally: &'a PairTally,
}

impl Coverage<'_> {
    /// Of a pair, or of one feature if it is given twice.
    pub fn count(self, a: usize, b: usize) -> Count {
        self.tally.0.get(cell(a, b)).copied().unwrap_or_default()
    }

    /// Every pair of different features, the earlier first.
    pub fn pairs(self) -> impl Iterator<Item = (usize, usize)> {
        let count = self.features.names.len();
        (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
    }
}

impl fmt::Display for Coverage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = |all: Vec<(usize, usize)>, noun| {
            let reached = all.iter().filter(|&&(a, b)| self.count(a, b).cases > 0).count();
            format!("{} of {}", grouped(reached as u64), counted(all.len() as u64, noun))
        };
        let singles = (0..self.features.names.len()).map(|place| (place, place)).collect();
        let pairs = self.pairs().filter(|&(a, b)| self.features.can_meet(a, b)).collect();
        write!(f, "{}, {}", score(singles, "feature"), score(pairs, "pair"))
    }
}
