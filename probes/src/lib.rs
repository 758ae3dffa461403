//! The probes that hold the Firkin engine to its limits, and the `firkin` command that runs them.
//!
//! The product is the command. This library exists so that the tests can reach the probes.

mod bake;
mod benchmarks;
mod by_laws;
mod cli;
mod laws;
mod level;
mod oracle;
mod peer;
mod probes;
mod recorded;
mod recording;
mod regressions;
mod run;
mod scene;
mod shrink;
mod simulation;
mod view;
mod wording;
mod worlds;

#[doc(hidden)]
pub use {cli::main, probes::probes};
