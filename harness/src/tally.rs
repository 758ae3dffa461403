//! What is kept of a probe's cases: a fixed amount, which merges the same in any order.

use std::{
    cmp::{self, Ordering},
    collections::BTreeMap,
};

use serde::Serialize;

use crate::{
    Probe, Value,
    case::Case,
    figure::{Limit, Severity},
    histogram::Histogram,
};

const FAILURES_KEPT: usize = 10;
const WORST_KEPT: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub cases: u64,
    pub failed: u64,
    /// Cases that failed for a reason other than a figure against its limit.
    pub faulted: u64,
    /// In the order in which the figures were declared.
    pub figures: Vec<FigureTally>,
    /// How many cases reached each mark.
    pub marks: BTreeMap<String, u64>,
    /// The failures with the lowest indices.
    pub failures: Vec<Failure>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Failure {
    pub case: u64,
    pub why: String,
}

impl Tally {
    pub fn new(probe: &Probe) -> Self {
        Tally {
            cases: 0,
            failed: 0,
            faulted: 0,
            figures: vec![FigureTally::default(); probe.spec.figures.len()],
            marks: probe
                .spec
                .marks
                .iter()
                .map(|mark| (mark.clone(), 0))
                .collect(),
            failures: Vec::new(),
        }
    }

    /// Adds a case whose index is above all those added before.
    pub fn add(&mut self, case: &Case) {
        self.cases += 1;
        self.faulted += u64::from(case.has_faults());
        for (tally, (figure, value)) in self.figures.iter_mut().zip(case.figures()) {
            tally.add(case.index, figure.limit, value);
        }
        for mark in case.marks() {
            *self.marks.entry(mark.clone()).or_default() += 1;
        }
        if !case.ok() {
            self.failed += 1;
            if self.failures.len() < FAILURES_KEPT {
                self.failures.push(Failure {
                    case: case.index,
                    why: case.why(),
                });
            }
        }
    }

    pub fn merge(&mut self, other: Tally) {
        self.cases += other.cases;
        self.failed += other.failed;
        self.faulted += other.faulted;
        for (tally, other) in self.figures.iter_mut().zip(other.figures) {
            tally.merge(other);
        }
        for (mark, count) in other.marks {
            *self.marks.entry(mark).or_default() += count;
        }
        self.failures.extend(other.failures);
        self.failures.sort_by_key(|failure| failure.case);
        self.failures.truncate(FAILURES_KEPT);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FigureTally {
    /// Cases in which it broke its limit, was NaN or was missing.
    pub failed: u64,
    /// Worst first; among equals, the lowest index first.
    pub worst: Vec<Worst>,
    pub histogram: Histogram,
    range: Option<(f64, f64)>,
    /// Whether any value was an f64. If none was, statistics are written as f32s.
    wide: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Worst {
    pub case: u64,
    pub value: Option<Value>,
    pub severity: Severity,
}

impl Worst {
    fn rank(&self, other: &Worst) -> Ordering {
        (other.severity.compare(self.severity)).then(self.case.cmp(&other.case))
    }
}

impl FigureTally {
    fn add(&mut self, case: u64, limit: Limit, value: Option<Value>) {
        let severity = limit.severity(value);
        self.failed += u64::from(severity.fails());
        self.consider(Worst {
            case,
            value,
            severity,
        });
        self.wide |= matches!(value, Some(Value::F64(_)));
        if let Some(x) = value.map(Value::to_f64).filter(|x| !x.is_nan()) {
            self.histogram.add(x);
            self.widen_range((x, x));
        }
    }

    fn merge(&mut self, other: FigureTally) {
        self.failed += other.failed;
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
        let place = self
            .worst
            .partition_point(|kept| kept.rank(&candidate).is_lt());
        if place < WORST_KEPT {
            self.worst.insert(place, candidate);
            self.worst.truncate(WORST_KEPT);
        }
    }

    fn widen_range(&mut self, (low, high): (f64, f64)) {
        let (min, max) = self.range.unwrap_or((low, high));
        self.range = Some((
            cmp::min_by(min, low, f64::total_cmp),
            cmp::max_by(max, high, f64::total_cmp),
        ));
    }

    /// Min, median, p99 and max of the values that were numbers, if there were any.
    pub fn statistics(&self) -> Option<[Value; 4]> {
        let (min, max) = self.range?;
        let (median, p99) = (
            self.histogram.percentile(50)?,
            self.histogram.percentile(99)?,
        );
        Some([min, median, p99, max].map(|x| match self.wide {
            true => Value::F64(x),
            false => Value::F32(x as f32),
        }))
    }
}
