//! A named figure, its limit, and what makes one value worse than another.

use std::{cmp::Ordering, fmt};

use serde::{Deserialize, Serialize};

use super::Value;
use crate::wording::{exact, grouped};

/// A number that every case of a probe records, and the limit it must hold. Limits are inclusive.
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct Figure {
    pub(crate) name: String,
    pub(crate) unit: String,
    pub(crate) limit: Limit,
    pub(crate) goal: Option<f64>,
    #[serde(skip)]
    pub(crate) tail: Option<Tail>,
}

/// One case in so many may be over `high`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tail {
    pub high: f64,
    pub one_in: u64,
}

impl Figure {
    /// A figure with no limit: it fails only if it is missing or NaN. The unit may be empty.
    pub fn new(name: impl Into<String>, unit: impl Into<String>) -> Self {
        Figure { name: name.into(), unit: unit.into(), limit: Limit::None, goal: None, tail: None }
    }

    /// Fails above `high`. Together with [`Figure::at_least`] it makes a range.
    pub fn at_most(mut self, high: f64) -> Self {
        self.limit = match self.limit {
            Limit::AtLeast { low } | Limit::Between { low, .. } => Limit::Between { low, high },
            _ => Limit::AtMost { high },
        };
        self
    }

    /// Fails below `low`. Together with [`Figure::at_most`] it makes a range.
    pub fn at_least(mut self, low: f64) -> Self {
        self.limit = match self.limit {
            Limit::AtMost { high } | Limit::Between { high, .. } => Limit::Between { low, high },
            _ => Limit::AtLeast { low },
        };
        self
    }

    /// Fails further than `tolerance` from `target`.
    pub fn within(mut self, target: f64, tolerance: f64) -> Self {
        self.limit = Limit::Within { target, tolerance };
        self
    }

    /// Fails unless it equals `target`. The two zeros are equal.
    pub fn exactly(mut self, target: f64) -> Self {
        self.limit = Limit::Exactly { target };
        self
    }

    /// Shows the value aimed for, beside a limit that only holds the line. A goal fails nothing.
    pub fn goal(mut self, goal: f64) -> Self {
        self.goal = Some(goal);
        self
    }

    /// Fails the probe if more than one case in `one_in` is above `high`. Those cases are its tail,
    /// and each is still held to the limit.
    pub fn nearly_always_at_most(mut self, high: f64, one_in: u64) -> Self {
        self.tail = Some(Tail { high, one_in: one_in.max(1) });
        self
    }

    /// The limit, the tail and the goal, for people.
    pub(crate) fn demand(&self) -> String {
        let limit = match self.tail {
            Some(Tail { high, one_in }) => {
                format!("{}, and over {} once in {}", self.limit, exact(high), grouped(one_in))
            }
            None => self.limit.to_string(),
        };
        match self.goal {
            Some(goal) => format!("{limit} (goal {})", exact(goal)),
            None => limit,
        }
    }

    /// `depth (m)`.
    pub(crate) fn label(&self) -> String {
        match self.unit.as_str() {
            "" => self.name.clone(),
            unit => format!("{} ({unit})", self.name),
        }
    }

    /// A number followed by this figure's unit.
    pub(crate) fn with_unit(&self, number: impl fmt::Display) -> String {
        format!("{number} {}", self.unit).trim_end().to_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Limit {
    None,
    AtMost { high: f64 },
    AtLeast { low: f64 },
    Between { low: f64, high: f64 },
    Within { target: f64, tolerance: f64 },
    Exactly { target: f64 },
}

impl Limit {
    /// The lowest and the highest value that hold.
    pub fn bounds(self) -> (Option<f64>, Option<f64>) {
        match self {
            Limit::None => (None, None),
            Limit::AtMost { high } => (None, Some(high)),
            Limit::AtLeast { low } => (Some(low), None),
            Limit::Between { low, high } => (Some(low), Some(high)),
            Limit::Within { target, tolerance } => {
                (Some(target - tolerance), Some(target + tolerance))
            }
            Limit::Exactly { target } => (Some(target), Some(target)),
        }
    }

    pub fn holds(self, value: Value) -> bool {
        // `0.001_f32` is a little more than `0.001_f64`, yet must hold a limit written as 0.001.
        let at_same_precision = |bound: f64| match value {
            Value::F32(_) if (bound as f32).is_normal() => f64::from(bound as f32),
            _ => bound,
        };
        let (low, high) = self.bounds();
        let x = value.to_f64();
        !x.is_nan()
            && low.is_none_or(|low| x >= at_same_precision(low))
            && high.is_none_or(|high| x <= at_same_precision(high))
    }

    /// How bad a value is; `None` is a figure that was never recorded.
    pub fn severity(self, value: Option<Value>) -> Severity {
        let Some(value) = value.filter(|value| !value.to_f64().is_nan()) else {
            return Severity::NO_NUMBER;
        };
        let x = value.to_f64();
        let excess = match self {
            Limit::None | Limit::AtMost { .. } => x,
            Limit::AtLeast { .. } => -x,
            Limit::Between { low, high } => (x - low.midpoint(high)).abs(),
            Limit::Within { target, .. } | Limit::Exactly { target } => (x - target).abs(),
        };
        let grade = match self.holds(value) {
            true => Grade::Holds,
            false => Grade::Breaks,
        };
        Severity { grade, excess }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Limit::None => write!(f, "no limit"),
            Limit::AtMost { high } => write!(f, "at most {}", exact(high)),
            Limit::AtLeast { low } => write!(f, "at least {}", exact(low)),
            Limit::Between { low, high } => write!(f, "from {} to {}", exact(low), exact(high)),
            Limit::Within { target, tolerance } => {
                write!(f, "within {} of {}", exact(tolerance), exact(target))
            }
            Limit::Exactly { target } => write!(f, "exactly {}", exact(target)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
enum Grade {
    Holds,
    Breaks,
    NoNumber,
}

/// Orders values from best to worst. The grade comes first, so that rounding in `excess` can never
/// rank a value that holds above one that fails.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Severity {
    grade: Grade,
    #[serde(with = "crate::probe::as_bits")]
    excess: f64,
}

impl Severity {
    const NO_NUMBER: Severity = Severity { grade: Grade::NoNumber, excess: 0.0 };

    pub fn fails(self) -> bool {
        self.grade != Grade::Holds
    }

    pub fn compare(self, other: Severity) -> Ordering {
        (self.grade.cmp(&other.grade)).then(self.excess.total_cmp(&other.excess))
    }
}

/// The header of a table of these figures.
pub(crate) fn columns(figures: &[Figure]) -> impl Iterator<Item = String> {
    let pair = |figure: &Figure| [figure.name.clone(), format!("{}_bits", figure.name)];
    let fixed = ["case", "ok", "inputs", "digest"].map(String::from);
    fixed.into_iter().chain(figures.iter().flat_map(pair))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_range_the_worse_value_is_the_one_further_from_its_middle() {
        let severity = |x: f64| Limit::Between { low: 4.0, high: 8.0 }.severity(Some(x.into()));
        assert!(severity(4.5).compare(severity(7.0)).is_gt());
    }
}
