//! A file's collision filters as the engine's groups.
//!
//! Filters that meet the same others are one class, and each class that keeps anything out gets a
//! group. So any rule of the file's holds exactly, however many systems it names.

use std::collections::{BTreeMap, BTreeSet};

use firkin_engine::Filter;

use super::physics::CollisionFilter;

/// With more in use, they are not compared pair by pair.
const MOST_FILTERS: usize = 1_024;
/// The groups that are neither the default nor the engine's.
const GROUPS: std::ops::Range<u32> = 1..28;

/// A filter is known by its index in the file, or `None` for a collider that has none.
#[derive(Default)]
pub struct Filters {
    by_index: BTreeMap<Option<usize>, Filter>,
}

impl Filters {
    /// For those that are `used`.
    pub fn new(all: &[CollisionFilter], used: BTreeSet<Option<usize>>) -> Self {
        if used.len() > MOST_FILTERS {
            return Self::default();
        }
        let none = CollisionFilter::default();
        let rules: Vec<_> =
            used.iter().map(|at| at.and_then(|at| all.get(at)).unwrap_or(&none)).collect();
        let row = |own: &&CollisionFilter| {
            rules.iter().map(|it| own.admits(it) && it.admits(own)).collect()
        };
        let rows: Vec<Vec<bool>> = rules.iter().map(row).collect();
        let classes: BTreeSet<_> = rows.iter().filter(|row| row.contains(&false)).collect();
        if classes.len() > GROUPS.len() {
            return Self::default();
        }
        let bits: BTreeMap<_, _> = classes.into_iter().zip(GROUPS).collect();
        let group = |row: &Vec<bool>| 1 << bits.get(row).unwrap_or(&0);
        let filter = |row: &Vec<bool>| {
            let kept_out = rows.iter().zip(row).filter(|(_, meets)| !**meets);
            Filter::new(group(row), !kept_out.fold(0, |all, (other, _)| all | group(other)))
        };
        Self { by_index: used.into_iter().zip(rows.iter().map(filter)).collect() }
    }

    /// `None` if the file has too many.
    pub fn get(&self, index: Option<usize>) -> Option<Filter> {
        self.by_index.get(&index).copied()
    }
}
