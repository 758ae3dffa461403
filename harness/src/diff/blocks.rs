//! Compares two runs of a probe, at least one of them budgeted, over the blocks that both have.

use std::ops::{Range, RangeInclusive};

use super::Listing;
use crate::{
    error::Error,
    store::{RecordedProbe, RecordedRun},
};

#[derive(Default)]
pub(crate) struct BlocksDiff {
    pub compared: u64,
    /// In the blocks compared.
    pub cases: u64,
    pub changed: u64,
    /// The changed blocks whose inputs changed.
    pub new_inputs: u64,
    /// The cases of the first changed block.
    pub first: Option<RangeInclusive<u64>>,
    /// For each run, the blocks in which no case failed, and of which the other ran more or fewer.
    clean: [Vec<Range<u64>>; 2],
}

impl BlocksDiff {
    pub(super) fn between(
        runs: [&RecordedRun; 2],
        probes: [&RecordedProbe; 2],
        listing: &mut Listing,
    ) -> Result<BlocksDiff, Error> {
        let (ours, theirs) = (runs[0].blocks(probes[0])?, runs[1].blocks(probes[1])?);
        let pairs = ours.0.iter().filter_map(|(number, a)| Some((a, theirs.0.get(number)?)));
        let mut diff = BlocksDiff::default();
        for (a, b) in pairs {
            if (a.first, a.cases) != (b.first, b.cases) {
                for (clean, it) in diff.clean.iter_mut().zip([a, b]).filter(|it| it.1.failed == 0) {
                    clean.push(it.first..it.first + it.cases);
                }
                continue;
            }
            diff.compared += 1;
            diff.cases += a.cases;
            if a != b {
                let last = (a.first + a.cases).saturating_sub(1);
                diff.changed += 1;
                diff.new_inputs += u64::from(a.inputs != b.inputs);
                diff.first.get_or_insert(a.first..=last);
                listing.change(&probes[0].name, a.first, "block", &format!("to case {last}"))?;
            }
        }
        Ok(diff)
    }

    /// For a failed case whose row only one `side` has kept. Where the digests of a block cannot be
    /// compared, that is still a change if the other side ran the case and nothing there failed.
    pub(super) fn note_failure(
        &mut self,
        (probe, case): (&str, u64),
        side: usize,
        listing: &mut Listing,
    ) -> Result<(), Error> {
        let clean = &mut self.clean[1 - side];
        let Some(place) = clean.iter().position(|it| it.contains(&case)) else { return Ok(()) };
        clean.swap_remove(place);
        (self.compared, self.changed) = (self.compared + 1, self.changed + 1);
        self.first.get_or_insert(case..=case);
        listing.change(probe, case, "ok", ["now passes", "now fails"][side])
    }
}
