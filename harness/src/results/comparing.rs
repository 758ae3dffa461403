//! Compares two run folders from a program.

use std::fmt;

use super::{Run, RunError};
use crate::diff::{Tolerance, Verdict, command::of_runs};

/// What `diff` says of two run folders. It displays as that prints it.
#[derive(Clone, Debug)]
pub struct RunDiff {
    verdict: Verdict,
    changed: Vec<String>,
    text: String,
}

impl Run {
    /// Compares this run, as A, with another. `Tolerance::default()` asks for the same bits.
    pub fn compare(&self, b: &Run, tolerance: Tolerance) -> Result<RunDiff, RunError> {
        let (verdict, changed, text) = of_runs([&self.0, &b.0], tolerance).map_err(RunError)?;
        Ok(RunDiff { verdict, changed, text })
    }
}

impl RunDiff {
    /// Whether every bit is the same.
    pub fn is_identical(&self) -> bool {
        self.verdict == Verdict::Identical
    }

    /// Whether they are identical, or else within the tolerance.
    pub fn holds(&self) -> bool {
        self.verdict.holds()
    }

    /// The probes that differ beyond the tolerance, and those that only one run has.
    pub fn changed_probes(&self) -> &[String] {
        &self.changed
    }
}

impl fmt::Display for RunDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
