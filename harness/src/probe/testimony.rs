//! How a mutation run has a test's probes run given cases, and hears what came of them.
//!
//! The run names a folder in [`VARIABLE`]. A probe under test notes there that it is [`PRESENT`], and
//! obeys the [`SUMMONS`] if there is one. It answers in a file of its own: a [`Heading`], then a
//! [`Statement`] on each line as it goes, so that a crash loses only the case that caused it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) const VARIABLE: &str = "FIRKIN_WITNESS";
/// These have the version in their names, so that a program built on another harness is passed over.
pub(crate) const PRESENT: &str = "present-1";
pub(crate) const SUMMONS: &str = "summons-1.json";
pub(crate) const EXTENSION: &str = "jsonl";

#[derive(Deserialize, Serialize)]
pub(crate) enum Summons {
    /// Each probe runs `effort` times its quick size in fresh cases, and as many under a hunt.
    Hunt { seed: u64, effort: u64 },
    /// Runs these cases again. They are listed by the stem of the file that told of them.
    Repeat { seed: u64, cases: BTreeMap<String, Vec<Draws>>, is_traced: bool },
}

/// A case by its first random numbers, of which a fresh one has none.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Draws {
    pub index: u64,
    pub units: Vec<f64>,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Heading {
    pub probe: String,
    pub package: Option<String>,
    /// Each figure's name and unit.
    pub figures: Vec<(String, String)>,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Statement {
    pub draws: Draws,
    pub inputs: Option<u64>,
    pub digest: u64,
    /// As the bits of an f64, since JSON has no NaN.
    pub figures: Vec<Option<u64>>,
    /// Why it failed, if it did.
    pub why: Option<String>,
    pub trace: Option<Trace>,
}

impl Statement {
    pub fn agrees_with(&self, other: &Statement) -> bool {
        (self.inputs, self.digest) == (other.inputs, other.digest)
    }
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Trace {
    /// The text of its `.case` file.
    pub file: String,
    pub steps: Vec<TracedStep>,
}

#[derive(PartialEq, Deserialize, Serialize)]
pub(crate) struct TracedStep {
    pub tick: u64,
    pub name: String,
    /// Each column, and a decimal that reads back to its bits.
    pub cells: Vec<(String, String)>,
}
