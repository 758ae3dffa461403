//! Compares two sweeps, probe by probe.

use super::{Listing, Verdict, probe::ProbeDiff, tolerance::Tolerance};
use crate::{
    error::Error,
    store::{RecordedProbe, RecordedRun, table::Table},
};

pub(crate) struct SweepsDiff {
    /// Those that both have.
    pub probes: Vec<ProbeDiff>,
    /// The names and case counts of those that only A has, and of those that only B has.
    pub lone_probes: [Vec<(String, u64)>; 2],
    pub seeds: [u64; 2],
}

impl SweepsDiff {
    /// Of the `chosen` probes, or of all if there are none.
    pub fn between(
        runs: [&RecordedRun; 2],
        chosen: &[String],
        tolerance: Tolerance,
        listing: &mut Listing,
    ) -> Result<SweepsDiff, Error> {
        if let Some(name) =
            chosen.iter().find(|name| runs.iter().all(|run| run.probe(name).is_none()))
        {
            return Err(Error::Usage(format!(
                "neither side has a probe named {name:?}; `list` shows the names"
            )));
        }
        let is_chosen = |probe: &&RecordedProbe| chosen.is_empty() || chosen.contains(&probe.name);
        let mut diff = SweepsDiff {
            probes: Vec::new(),
            lone_probes: Default::default(),
            seeds: runs.map(|run| run.seed),
        };
        for (side, change) in ["removed", "added"].into_iter().enumerate() {
            for probe in runs[side].probes.iter().filter(is_chosen) {
                match runs[1 - side].probe(&probe.name) {
                    Some(other) if side == 0 => diff.probes.push(ProbeDiff::between(
                        runs,
                        [probe, other],
                        tolerance,
                        listing,
                    )?),
                    Some(_) => {}
                    None => {
                        let mut table = Table::open(runs[side], probe)?;
                        while table.advance()? {
                            listing.change(&probe.name, table.row.case, change, "")?;
                        }
                        diff.lone_probes[side].push((probe.name.clone(), probe.cases));
                    }
                }
            }
        }
        match diff.sum(|probe| probe.cases) {
            0 => Err(diff.nothing_in_common()),
            _ => Ok(diff),
        }
    }

    fn nothing_in_common(&self) -> Error {
        let [a, b] = self.lone_probes.each_ref().map(|probes| {
            let names: Vec<_> = probes.iter().map(|(name, _)| name.as_str()).collect();
            if names.is_empty() { "none".into() } else { names.join(", ") }
        });
        Error::NothingToCompare(format!(
            "no case is on both sides. Probes removed: {a}. Probes added: {b}"
        ))
    }

    pub fn sum(&self, count: impl Fn(&ProbeDiff) -> u64) -> u64 {
        self.probes.iter().map(count).fold(0, u64::saturating_add)
    }

    pub fn verdict(&self) -> Verdict {
        let is_reshaped = self.seeds[0] != self.seeds[1]
            || self.lone_probes.iter().any(|probes| !probes.is_empty());
        self.probes
            .iter()
            .map(ProbeDiff::verdict)
            .fold(Verdict::of(false, is_reshaped), Verdict::max)
    }
}
