//! Kinds of failure: the different ways in which a probe's cases break each of its figures.

mod listing;
mod symptom;
mod tally;

pub(crate) use listing::{Group, Kind, OTHER_FAILURES};
pub(crate) use symptom::Symptom;
pub(crate) use tally::Kinds;
