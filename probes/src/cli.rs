//! The `firkin` command: the harness's commands, and `run` and `bake` beside them.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};
use firkin_harness::{Harness, Probe};

use crate::bake::Bake;
use crate::benchmarks::{benchmarks, count_allocations};
use crate::peer;
use crate::run::Run;

/// The files of `rules/`, as `build.rs` found them.
const CATALOGUE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// Holds the Firkin physics engine to its limits, and records every figure to the bit
#[derive(Parser)]
#[command(name = "firkin", version)]
struct Arguments {
    /// Take only the probes by which engines are compared, and run them on this one
    #[arg(long, global = true, value_parser = peer::ENGINES, display_order = 900)]
    engine: Option<String>,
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
    let Arguments { engine, command } = Arguments::parse();
    let refuse = |why: &str| Arguments::command().error(ErrorKind::InvalidValue, why).exit();
    match (command, engine) {
        (Command::Harness(command), None) => command.execute(&harness(crate::probes())),
        (Command::Harness(command), Some(engine)) => match peer::choose(&engine) {
            Some(probes) => command.execute(&harness(probes).engine(engine)),
            None => refuse("this build has no Rapier: build it with `--features rapier`"),
        },
        (Command::Run(run), None) => run.execute().into(),
        (Command::Bake(bake), None) => bake.execute().into(),
        (_, Some(_)) => refuse("--engine is only for the commands that run probes"),
    }
}

fn harness(probes: Vec<Probe>) -> Harness {
    Harness::new("firkin", probes)
        .catalogue(CATALOGUE)
        .benchmarks(benchmarks)
        .benchmark_files(crate::benchmarks::of_file)
        .allocation_counter(count_allocations)
}
