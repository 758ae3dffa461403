//! Compares two sets of results bit for bit: two sweeps, or what a command gave in two arms.

pub(crate) mod arms;
pub(crate) mod bisect;
mod blocks;
mod changes;
pub(crate) mod command;
pub(crate) mod comparing;
mod folder;
mod line;
mod lines;
mod listing;
mod moves;
mod names;
mod number;
mod outputs;
mod probe;
mod report;
mod sweeps;
mod tolerance;
mod traces;

use crate::probe::Value;
pub(crate) use listing::Listing;
use outputs::OutputsDiff;
use sweeps::SweepsDiff;
pub use tolerance::Tolerance;

pub(crate) enum Comparison {
    Sweeps(SweepsDiff),
    Outputs(Box<OutputsDiff>),
}

/// How much differs, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Identical,
    /// Figures have moved, but none further than the tolerance.
    Tolerated,
    /// What both sides have is the same, but something was added, removed or redefined.
    Reshaped,
    Moved,
}

impl Verdict {
    fn of(has_moved: bool, is_reshaped: bool) -> Verdict {
        match (has_moved, is_reshaped) {
            (true, _) => Verdict::Moved,
            (false, true) => Verdict::Reshaped,
            (false, false) => Verdict::Identical,
        }
    }

    fn or_tolerated(self, has_changed: bool) -> Verdict {
        if has_changed { self.max(Verdict::Tolerated) } else { self }
    }

    /// Whether its exit code is 0.
    pub fn holds(self) -> bool {
        self <= Verdict::Tolerated
    }
}

impl Comparison {
    pub fn verdict(&self) -> Verdict {
        match self {
            Comparison::Sweeps(diff) => diff.verdict(),
            Comparison::Outputs(diff) => diff.verdict(),
        }
    }
}

/// -0.0 differs from 0.0, an f32 from an f64, and no NaN from another.
fn same_bits(a: Option<Value>, b: Option<Value>) -> bool {
    a.map(Value::tagged_bits) == b.map(Value::tagged_bits)
}

/// The steps from one float to another of the same width. The two zeros are one step apart.
fn ulps(a: Value, b: Value) -> Option<u64> {
    let rank = |bits: u64, sign: u64| match bits & sign {
        0 => i128::from(bits),
        _ => -1 - i128::from(bits & !sign),
    };
    let sign = match (a, b) {
        _ if a.to_f64().is_nan() || b.to_f64().is_nan() => return None,
        (Value::F32(_), Value::F32(_)) => 1 << 31,
        (Value::F64(_), Value::F64(_)) => 1 << 63,
        _ => return None,
    };
    rank(a.tagged_bits().1, sign).abs_diff(rank(b.tagged_bits().1, sign)).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ulps_count_the_floats_between_two_values_across_zero_too() {
        let between = |a: f64, b: f64| ulps(a.into(), b.into());
        assert_eq!(between(-9.81, (-9.81_f64).next_up()), Some(1));
        assert_eq!(between(0.0, -0.0), Some(1));
        assert_eq!(between(-5e-324, 5e-324), Some(3));
        assert_eq!(between(f64::NEG_INFINITY, f64::INFINITY), Some(0xffe0_0000_0000_0001));
        assert_eq!(between(1.0, f64::NAN), None);
        assert_eq!(ulps(1.0_f32.into(), 2.0_f32.into()), Some(1 << 23));
        assert_eq!(ulps(0.0_f32.into(), (-0.0_f32).into()), Some(1));
        assert_eq!(ulps(1.0_f32.into(), 1.0_f64.into()), None);
    }
}
