//! Compares the two tables of one probe, a row of each at a time.

use std::{collections::BTreeSet, ops::Range};

use super::{
    Listing, Verdict,
    blocks::BlocksDiff,
    same_bits,
    tolerance::{Gap, Tolerance},
    traces::{ChangedCase, Divergence},
    ulps,
};
use crate::{
    error::Error,
    probe::{Figure, Value, tally::FigureTally},
    store::{RecordedProbe, RecordedRun, table::Table},
};

/// Each pair is A's, then B's. Counts are over the cases that both have.
#[derive(Default)]
pub(crate) struct ProbeDiff {
    pub name: String,
    pub cases: u64,
    pub steps: Option<u64>,
    pub changed: u64,
    pub tolerance: Tolerance,
    /// The changed cases whose figures are all within it, with the same inputs and `ok`.
    pub tolerated: u64,
    /// The changed cases whose inputs changed.
    pub new_inputs: u64,
    /// Those of them in which nothing else did.
    pub inputs_only: u64,
    /// The changed cases with the same inputs, figures and `ok`, but another digest.
    pub digest_only: u64,
    pub failed: [u64; 2],
    pub passed: [bool; 2],
    /// The figures that both have.
    pub figures: Vec<FigureDiff>,
    /// The figures that only A has, and those that only B has.
    pub lone_figures: [Vec<String>; 2],
    pub lone_cases: [Range<u64>; 2],
    /// The marks that both count, and that another number of cases reached.
    pub marks: Vec<(String, [u64; 2])>,
    /// The first changed case of the lowest [`ChangedCase::rank`].
    pub first: Option<ChangedCase>,
    pub divergence: Option<Divergence>,
    /// The address of the page that overlays that case.
    pub view: Option<String>,
    /// If a run kept only some rows. All else but `cases` is then of those that both kept.
    pub blocks: Option<BlocksDiff>,
    pub is_budgeted: bool,
}

impl ChangedCase {
    /// A replay shows most if the run changed, and then if the inputs did not.
    fn rank(self) -> (bool, bool) {
        (self.digests[0] == self.digests[1], self.has_new_inputs)
    }
}

pub(crate) struct FigureDiff {
    pub figure: [Figure; 2],
    pub tally: [FigureTally; 2],
    pub changed: u64,
    /// B less A, where that is furthest from zero, and in which case.
    pub largest: Option<(f64, u64)>,
    pub most_ulps: Option<u64>,
    /// Its place among each side's figures.
    places: [usize; 2],
}

impl FigureDiff {
    fn note_change(&mut self, case: u64, a: Option<Value>, b: Option<Value>) {
        self.changed += 1;
        let Some((a, b)) = a.zip(b) else { return };
        self.most_ulps = self.most_ulps.max(ulps(a, b));
        let change = b.to_f64() - a.to_f64();
        if !change.is_nan() && self.largest.is_none_or(|(largest, _)| change.abs() > largest.abs())
        {
            self.largest = Some((change, case));
        }
    }
}

impl ProbeDiff {
    pub(super) fn between(
        runs: [&RecordedRun; 2],
        probes: [&RecordedProbe; 2],
        tolerance: Tolerance,
        listing: &mut Listing,
    ) -> Result<ProbeDiff, Error> {
        let is_budgeted = runs.iter().any(|run| run.is_budgeted());
        let mut diff = ProbeDiff { tolerance, is_budgeted, ..ProbeDiff::of_definitions(probes) };
        let mut tables = [Table::open(runs[0], probes[0])?, Table::open(runs[1], probes[1])?];
        if is_budgeted {
            // How far each run got is the clock's doing, and no difference.
            (diff.steps, diff.lone_cases, diff.marks) = Default::default();
        }
        if probes.iter().any(|probe| probe.rows.is_some()) {
            let blocks = BlocksDiff::between(runs, probes, listing)?;
            (diff.cases, diff.blocks) = (blocks.cases, Some(blocks));
            return diff.compare_kept_rows(&mut tables, listing).map(|()| diff);
        }
        loop {
            match [tables[0].advance()?, tables[1].advance()?] {
                [true, true] => diff.compare_case(&tables, listing)?,
                [true, false] => listing.change(&diff.name, tables[0].row.case, "removed", "")?,
                [false, true] => listing.change(&diff.name, tables[1].row.case, "added", "")?,
                [false, false] => return Ok(diff),
            }
        }
    }

    fn compare_kept_rows(
        &mut self,
        tables: &mut [Table; 2],
        listing: &mut Listing,
    ) -> Result<(), Error> {
        let mut has_row = [tables[0].advance()?, tables[1].advance()?];
        loop {
            let cases = [0, 1].map(|side| has_row[side].then_some(tables[side].row.case));
            let Some(case) = cases.into_iter().flatten().min() else { return Ok(()) };
            let keeps = cases.map(|it| it == Some(case));
            let side = usize::from(keeps[1]);
            if keeps == [true; 2] {
                self.compare_case(tables, listing)?;
            } else if let Some(blocks) = self.blocks.as_mut().filter(|_| !tables[side].row.ok) {
                blocks.note_failure((&self.name, case), side, listing)?;
            }
            for side in (0..2).filter(|&side| keeps[side]) {
                has_row[side] = tables[side].advance()?;
            }
        }
    }

    fn of_definitions([a, b]: [&RecordedProbe; 2]) -> ProbeDiff {
        let figures = [a.figures(), b.figures()];
        let place = |side: usize, figure: &Figure| {
            figures[side].iter().position(|one| one.name == figure.name)
        };
        let shared =
            figures[1].iter().filter_map(|figure| Some([place(0, figure)?, place(1, figure)?]));
        let lone = |side: usize| {
            figures[side].iter().filter(move |figure| place(1 - side, figure).is_none())
        };
        let cases = a.cases.min(b.cases);
        let marks: BTreeSet<_> = a.marks.keys().chain(b.marks.keys()).collect();
        let counts = |mark| [a, b].map(|probe| probe.marks.get(mark).copied().unwrap_or(0));
        let marks = marks.into_iter().map(|mark| (mark.clone(), counts(mark)));
        ProbeDiff {
            name: a.name.clone(),
            cases,
            steps: a.steps.or(b.steps),
            passed: [a.passed, b.passed],
            figures: shared
                .map(|places| FigureDiff {
                    figure: [0, 1].map(|side| figures[side][places[side]].clone()),
                    tally: Default::default(),
                    changed: 0,
                    largest: None,
                    most_ulps: None,
                    places,
                })
                .collect(),
            lone_figures: [0, 1].map(|side| lone(side).map(|figure| figure.name.clone()).collect()),
            lone_cases: [cases..a.cases, cases..b.cases],
            marks: marks
                .filter(|(_, counts)| a.cases == b.cases && counts[0] != counts[1])
                .collect(),
            ..ProbeDiff::default()
        }
    }

    fn compare_case(&mut self, tables: &[Table; 2], listing: &mut Listing) -> Result<(), Error> {
        let [a, b] = [&tables[0].row, &tables[1].row];
        let figures = self.compare_figures(tables, listing)?;
        let figures_moved = figures != Verdict::Identical;
        self.failed[0] += u64::from(!a.ok);
        self.failed[1] += u64::from(!b.ok);
        // A case that crashed or hung has left no digest of its inputs.
        let has_new_inputs =
            a.inputs != b.inputs && [a, b].iter().all(|it| it.ok || it.inputs.is_some());
        let change = match () {
            () if has_new_inputs => "inputs",
            () if figures_moved => "figures",
            () if a.ok != b.ok => "ok",
            () if a.digest != b.digest => "digest",
            () => return Ok(()),
        };
        tables[0].refuse_rounded_digests(&tables[1])?;
        tables[1].refuse_rounded_digests(&tables[0])?;
        self.changed += 1;
        // A digest has no size, so the figures speak for the steps. Without any, nothing does.
        let can_be_tolerated = self.tolerance.is_given() && !self.figures.is_empty();
        self.tolerated +=
            u64::from(can_be_tolerated && figures.holds() && !has_new_inputs && a.ok == b.ok);
        self.new_inputs += u64::from(has_new_inputs);
        self.digest_only += u64::from(change == "digest");
        self.inputs_only +=
            u64::from(has_new_inputs && !figures_moved && a.ok == b.ok && a.digest == b.digest);
        let changed = ChangedCase { case: a.case, has_new_inputs, digests: [a.digest, b.digest] };
        if self.first.is_none_or(|first| changed.rank() < first.rank()) {
            self.first = Some(changed);
        }
        let outcome = match (a.ok, b.ok) {
            (true, false) => "now fails",
            (false, true) => "now passes",
            _ => "",
        };
        listing.change(&self.name, a.case, change, outcome)
    }

    fn compare_figures(
        &mut self,
        tables: &[Table; 2],
        listing: &mut Listing,
    ) -> Result<Verdict, Error> {
        let (case, mut verdict) = (tables[0].row.case, Verdict::Identical);
        for diff in &mut self.figures {
            let places = diff.places;
            let values = [0, 1].map(|side| tables[side].row.values[places[side]]);
            for side in [0, 1] {
                diff.tally[side].add(case, diff.figure[side].limit, values[side]);
            }
            if !same_bits(values[0], values[1]) {
                tables[0].refuse_rounded_bits(places[0], &tables[1], places[1])?;
                tables[1].refuse_rounded_bits(places[1], &tables[0], places[0])?;
                let gap = values[0].zip(values[1]).map(|(a, b)| Gap::between(a, b));
                let is_tolerated = gap.is_some_and(|gap| self.tolerance.admits(gap));
                verdict = verdict.max(Verdict::of(!is_tolerated, false).or_tolerated(true));
                diff.note_change(case, values[0], values[1]);
                listing.figure(&self.name, case, &diff.figure[1].name, values, is_tolerated)?;
            }
        }
        Ok(verdict)
    }

    pub fn verdict(&self) -> Verdict {
        let is_reshaped = self.lone_figures.iter().any(|figures| !figures.is_empty())
            || self.lone_cases.iter().any(|cases| !cases.is_empty())
            || self.figures.iter().any(|diff| diff.figure[0].unit != diff.figure[1].unit)
            || (self.passed[0] != self.passed[1] && !self.is_budgeted);
        let has_changed_blocks = self.blocks.as_ref().is_some_and(|blocks| blocks.changed > 0);
        let has_moved =
            self.changed > self.tolerated || has_changed_blocks || !self.marks.is_empty();
        Verdict::of(has_moved, is_reshaped).or_tolerated(self.changed > 0)
    }
}

#[cfg(test)]
mod tests;
