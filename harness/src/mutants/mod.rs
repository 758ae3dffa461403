//! Mutation runs: break the code in one place at a time, and see whether a check notices.
//!
//! `gather` makes the [`Plan`], the [`Lab`] or the [`Switch`] gives each mutant of it a
//! [`Judgement`], and [`Findings`] is what the two mean together. Nothing is ever written to the
//! checkout.

mod changes;
mod config;
mod extra;
mod findings;
mod gather;
mod guard;
mod lab;
mod log;
mod memory;
mod meter;
mod mutant;
mod project;
mod select;
mod switch;
mod tool;
mod verify;

pub(crate) use config::Config;
pub(crate) use findings::{Counts, Findings, News, Pinning, Row, RuleFindings};
pub(crate) use gather::{Plan, gather};
pub(crate) use lab::Lab;
pub(crate) use memory::Memory;
pub(crate) use mutant::{Journal, Judgement, Mutant, Origin, Route, Verdict};
pub(crate) use project::Project;
pub(crate) use select::{Selection, Shard};
pub(crate) use switch::Switch;
pub(crate) use tool::{Tool, VERSION as TOOL_VERSION};
pub(crate) use verify::{Timing, Verification, Verifier, sample_to_verify};

#[cfg(test)]
mod samples;
