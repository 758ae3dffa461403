//! The `firkin` command: the harness's commands, and `run` and `bake` beside them.

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use firkin_harness::Harness;

use crate::bake::Bake;
use crate::benchmarks::{benchmarks, count_allocations};
use crate::run::Run;

/// The files of `rules/`, as `build.rs` found them.
const CATALOGUE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// Holds the Firkin physics engine to its limits, and records every figure to the bit
#[derive(Parser)]
#[command(name = "firkin", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Harness(Box<firkin_harness::Command>),
    /// Run a scene file and its checks, or a world, glTF or Blender file
    Run(Run),
    /// Turn a .blend, .gltf or .glb file into a world file
    Bake(Bake),
}

/// The whole of the `firkin` command.
pub fn main() -> ExitCode {
    match Arguments::parse().command {
        Command::Harness(command) => {
            let harness = Harness::new("firkin", crate::probes())
                .catalogue(CATALOGUE)
                .benchmarks(benchmarks)
                .allocation_counter(count_allocations);
            command.execute(&harness)
        }
        Command::Run(run) => run.execute().into(),
        Command::Bake(bake) => bake.execute().into(),
    }
}
