//! What is kept of a probe's cases: a fixed amount, which merges the same in any order.

use std::{
    cmp::{self, Ordering},
    collections::BTreeMap,
};

use serde::{Deserialize, Serialize};

use super::{
    Probe, Value, as_bits,
    case::Case,
    features::PairTally,
    figure::{Limit, Severity},
    histogram::Histogram,
    kinds::Kinds,
};

/// Of those that broke only limits, and of the others.
pub(crate) const FAILURES_KEPT: usize = 5;
const WORST_KEPT: usize = 3;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Tally {
    pub cases: u64,
    pub steps: u64,
    pub failed: u64,
    /// Cases that failed for a reason other than a figure against its limit.
    pub faulted: u64,
    /// In the order in which the figures were declared.
    pub figures: Vec<FigureTally>,
    /// How many cases reached each mark.
    pub marks: BTreeMap<String, u64>,
    #[serde(default)]
    pub kinds: Kinds,
    #[serde(default)]
    pub features: PairTally,
    /// The first cases that broke only limits, and the first with other faults: kept apart, so that
    /// a thousand broken limits cannot crowd out the message of one panic.
    failures: [Vec<Failure>; 2],
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Failure {
    pub case: u64,
    pub why: String,
    /// Their digest, by which a later replay is known to be of the same case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<String>,
}

impl Tally {
    pub fn new(probe: &Probe) -> Self {
        Tally {
            cases: 0,
            steps: 0,
            failed: 0,
            faulted: 0,
            figures: vec![FigureTally::default(); probe.spec.figures.len()],
            marks: probe.spec.marks.iter().map(|mark| (mark.clone(), 0)).collect(),
            kinds: Kinds::default(),
            features: PairTally::default(),
            failures: Default::default(),
        }
    }

    /// Adds a case whose index is above all those added before.
    pub fn add(&mut self, case: &Case) {
        self.cases += 1;
        self.steps += case.step_count();
        self.faulted += u64::from(case.has_faults());
        for (tally, (figure, value)) in self.figures.iter_mut().zip(case.figures()) {
            tally.add(case.index, figure.limit, value);
            let is_in_the_tail = figure.tail.zip(value).is_some_and(|(it, x)| x.to_f64() > it.high);
            tally.tail += u64::from(is_in_the_tail);
        }
        for mark in case.marks() {
            *self.marks.entry(mark.clone()).or_default() += 1;
        }
        let failed = !case.ok();
        self.features.add(case.features(), failed);
        if failed {
            self.failed += 1;
            self.kinds.add(case.declared_figures(), case.index, case.step_count(), case.symptoms());
            let kept = &mut self.failures[usize::from(case.has_faults())];
            if kept.len() < FAILURES_KEPT {
                let inputs = case.inputs.map(|digest| format!("{digest:016x}"));
                kept.push(Failure { case: case.index, why: case.why(), inputs });
            }
        }
    }

    pub fn merge(&mut self, other: Tally) {
        self.cases += other.cases;
        self.steps += other.steps;
        self.failed += other.failed;
        self.faulted += other.faulted;
        for (tally, other) in self.figures.iter_mut().zip(other.figures) {
            tally.merge(other);
        }
        for (mark, count) in other.marks {
            *self.marks.entry(mark).or_default() += count;
        }
        self.kinds.merge(other.kinds);
        self.features.merge(other.features);
        for (kept, other) in self.failures.iter_mut().zip(other.failures) {
            kept.extend(other);
            kept.sort_by_key(|failure| failure.case);
            kept.truncate(FAILURES_KEPT);
        }
    }

    /// Whether the case is among the worst or the first failures, which a report shows.
    pub fn names(&self, case: u64) -> bool {
        self.figures.iter().flat_map(|figure| &figure.worst).any(|worst| worst.case == case)
            || self.failures.iter().flatten().any(|failure| failure.case == case)
    }

    /// Up to so many failures that broke only limits, and as many others, in case order.
    pub fn first_failures(&self, of_each: usize) -> Vec<Failure> {
        let lists = self.failures.iter();
        let mut first: Vec<_> = lists.flat_map(|kept| kept.iter().take(of_each)).cloned().collect();
        first.sort_by_key(|failure| failure.case);
        first
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct FigureTally {
    /// Cases in which it broke its limit, was NaN or was missing.
    pub failed: u64,
    /// Cases that were over what it nearly always must hold.
    #[serde(default)]
    pub tail: u64,
    /// Worst first; among equals, the lowest index first.
    pub worst: Vec<Worst>,
    pub histogram: Histogram,
    #[serde(with = "as_bits")]
    range: Option<(f64, f64)>,
    /// Whether any value was an f64. If none was, statistics are written as f32s.
    wide: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Worst {
    pub case: u64,
    #[serde(with = "as_bits")]
    pub value: Option<Value>,
    pub severity: Severity,
}

impl Worst {
    fn rank(&self, other: &Worst) -> Ordering {
        (other.severity.compare(self.severity)).then(self.case.cmp(&other.case))
    }
}

impl FigureTally {
    pub fn add(&mut self, case: u64, limit: Limit, value: Option<Value>) {
        let severity = limit.severity(value);
        self.failed += u64::from(severity.fails());
        self.consider(Worst { case, value, severity });
        self.wide |= matches!(value, Some(Value::F64(_)));
        if let Some(x) = value.map(Value::to_f64).filter(|x| !x.is_nan()) {
            self.histogram.add(x);
            self.widen_range((x, x));
        }
    }

    fn merge(&mut self, other: FigureTally) {
        self.failed += other.failed;
        self.tail += other.tail;
        self.wide |= other.wide;
        self.histogram.merge(other.histogram);
        for worst in other.worst {
            self.consider(worst);
        }
        if let Some(range) = other.range {
            self.widen_range(range);
        }
    }

    fn consider(&mut self, candidate: Worst) {
        let place = self.worst.partition_point(|kept| kept.rank(&candidate).is_lt());
        self.worst.insert(place, candidate);
        self.worst.truncate(WORST_KEPT);
    }

    fn widen_range(&mut self, (low, high): (f64, f64)) {
        let (min, max) = self.range.unwrap_or((low, high));
        self.range =
            Some((cmp::min_by(min, low, f64::total_cmp), cmp::max_by(max, high, f64::total_cmp)));
    }

    /// Min, median, p99 and max of the values that were numbers, if there were any.
    pub fn statistics(&self) -> Option<[Value; 4]> {
        let (min, max) = self.range?;
        let (median, p99) = (self.histogram.percentile(50)?, self.histogram.percentile(99)?);
        Some([min, median, p99, max].map(|x| self.as_recorded(x)))
    }

    /// One of this figure's values, at the precision in which it was recorded.
    pub fn as_recorded(&self, x: f64) -> Value {
        match self.wide {
            true => Value::F64(x),
            false => Value::F32(x as f32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probe::case::Bench;

    #[test]
    fn one_f64_among_the_values_of_any_part_makes_the_statistics_f64() {
        let (mut narrow, mut mixed) = (FigureTally::default(), FigureTally::default());
        mixed.add(0, Limit::None, Some(Value::F64(0.1)));
        mixed.add(1, Limit::None, Some(Value::F32(1.0)));
        narrow.merge(mixed);
        assert_eq!(narrow.as_recorded(0.1), Value::F64(0.1));
    }

    #[test]
    fn the_same_failures_are_kept_whether_the_cases_came_whole_or_in_parts() {
        let probe = Probe::new("p", "", |_| (), |_, record| record.fail("no")).build();
        let tally = |cases: std::ops::Range<u64>| {
            let (mut tally, mut bench) = (Tally::new(&probe), Bench::new(&probe, 1));
            cases.for_each(|case| tally.add(&bench.run(case)));
            tally
        };
        let mut merged = tally(2..20);
        merged.merge(tally(0..2));
        let named =
            |tally: Tally| Vec::from_iter(tally.first_failures(20).iter().map(|it| it.case));
        assert_eq!(named(tally(0..20)), named(merged));
    }
}
