//! All that a run knows of one probe: enough to go on from, to merge, and to report.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{blocks::Blocks, rows, seal::Seal};
use crate::probe::{
    Probe,
    case::{Case, HUNG},
    tally::Tally,
};

/// Of a probe that keeps only some rows. A probe that always fails must not fill the disk.
const MOST_FAILED_ROWS: usize = 1000;

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Ledger {
    /// Every case of the run's share below this one is entered, and no other.
    pub next: u64,
    pub tally: Tally,
    /// By all threads together.
    pub spent: Duration,
    /// These are recorded as failed without being run again.
    pub hung: BTreeSet<u64>,
    /// So are these, each for its reason.
    #[serde(default)]
    pub crashed: BTreeMap<u64, String>,
    /// Of the table, in a run that keeps every row.
    pub seal: Seal,
    /// In one that does not.
    pub blocks: Blocks,
    /// There, the failures and the worst cases: whether each is ok, and its row.
    pub rows: BTreeMap<u64, (bool, String)>,
}

impl Ledger {
    pub fn new(probe: &Probe) -> Self {
        Ledger {
            next: 0,
            tally: Tally::new(probe),
            spent: Duration::ZERO,
            hung: BTreeSet::new(),
            crashed: BTreeMap::new(),
            seal: Seal::default(),
            blocks: Blocks::default(),
            rows: BTreeMap::new(),
        }
    }

    /// The cases that hung or crashed, and why each fails.
    pub fn lost(&self) -> BTreeMap<u64, String> {
        self.hung.iter().map(|&case| (case, HUNG.to_owned())).chain(self.crashed.clone()).collect()
    }

    /// Enters a case of a probe that keeps only some rows.
    pub fn add_sparsely(&mut self, case: &Case) {
        self.tally.add(case);
        self.blocks.add(case.index, case.ok(), case.inputs, case.digest);
        if !case.ok() || self.tally.names(case.index) {
            self.rows.insert(case.index, (case.ok(), rows::line(case)));
        }
    }

    /// Takes in other cases of the same probe.
    pub fn merge(&mut self, other: Ledger) {
        self.next = self.next.max(other.next);
        self.tally.merge(other.tally);
        self.spent += other.spent;
        self.hung.extend(other.hung);
        self.crashed.extend(other.crashed);
        self.blocks.merge(other.blocks);
        self.rows.extend(other.rows);
        let is_crowded = self.rows.len() > MOST_FAILED_ROWS;
        let of_kinds: BTreeSet<_> = self.tally.kinds.cases().take_while(|_| is_crowded).collect();
        let mut failures = 0;
        self.rows.retain(|case, (ok, _)| {
            failures += usize::from(!*ok);
            (!*ok && failures <= MOST_FAILED_ROWS)
                || of_kinds.contains(case)
                || self.tally.names(*case)
                || self.hung.contains(case)
                || self.crashed.contains_key(case)
        });
    }

    /// The cases entered, as few ranges as there can be.
    pub fn ranges(&self) -> Vec<Range<u64>> {
        match self.blocks.ranges() {
            none if none.is_empty() && self.tally.cases > 0 => {
                Vec::from([Range { start: self.next - self.tally.cases, end: self.next }])
            }
            ranges => ranges,
        }
    }
}
