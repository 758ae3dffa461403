//! `bench`: how contenders are timed, and what the times mean.

mod against;
pub(crate) mod command;
mod report;
mod rounds;
mod timing;

pub(crate) use rounds::{Effort, Entry, Race, interleaved, one_round};
pub(crate) use timing::{Round, Timing, ratio};
