//! Mutation runs: break the code in one place at a time, and see whether a check notices.
//!
//! `gather` makes the [`Plan`], the [`Lab`] or the [`Switch`] gives each mutant of it a
//! [`Judgement`], and [`Findings`] is what the two mean together. Nothing is ever written to the
//! checkout.

mod baseline;
mod catalogue;
mod changes;
pub(crate) mod command;
mod config;
mod doc_lines;
mod extra;
mod findings;
mod folder;
mod gather;
mod guard;
pub(crate) mod join;
mod lab;
mod log;
mod memory;
mod meter;
mod mutant;
mod packages;
mod placebo;
mod plan;
mod project;
mod recorder;
mod report;
pub(crate) mod rules;
mod sandbox;
mod select;
mod stage;
mod switch;
mod syntax;
mod tool;
mod unbuilt;
mod verdict;
mod verify;
mod witness;
mod workbench;

pub(crate) use config::Config;
pub(crate) use findings::{Counts, Findings, News, Pinning, Row, RuleFindings};
pub(crate) use gather::gather;
pub(crate) use lab::Lab;
pub(crate) use memory::Memory;
pub(crate) use mutant::{Journal, Judgement, Mutant, Origin, Route, Verdict};
pub(crate) use packages::digest_of_outside_packages;
pub(crate) use plan::Plan;
pub(crate) use project::Project;
pub(crate) use sandbox::Sandbox;
pub(crate) use select::Selection;
pub(crate) use switch::Switch;
pub(crate) use tool::{Tool, VERSION as TOOL_VERSION};
pub(crate) use unbuilt::leave_out_unbuilt;
pub(crate) use verify::{Timing, Verification, Verifier, sample_to_verify};

#[cfg(test)]
mod samples;
