//! The `firkin` command: the harness's commands, and `run` and `bake` beside them.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};
use firkin_harness::{Harness, Probe};

use crate::bake::{Bake, say};
use crate::benchmarks::{benchmarks, count_allocations};
use crate::run::Run;
use crate::{level, peer};

/// The files of `rules/`, as `build.rs` found them.
const CATALOGUE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

const NO_PEER: &str = "this build has no Rapier: build it with `--features rapier`";

/// Holds the Firkin physics engine to its limits, and records every figure to the bit
#[derive(Parser)]
#[command(name = "firkin", version)]
struct Arguments {
    /// Run a scene on this engine; or take only the probes by which engines are compared, and run those on it
    #[arg(long, global = true, value_parser = peer::ENGINES, display_order = 900)]
    engine: Option<String>,
    /// Take the probes that throw props about this level or scene file, and walk players over it
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        conflicts_with = "engine",
        display_order = 901
    )]
    level: Option<String>,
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
    let Arguments { engine, level, command } = Arguments::parse();
    let refuse =
        |why: &str| -> ExitCode { Arguments::command().error(ErrorKind::InvalidValue, why).exit() };
    if let Some(file) = level {
        let Command::Harness(command) = command else {
            return refuse("--level is only for the commands that run probes");
        };
        return match level::probes(file.as_ref()) {
            Ok((probes, digest)) => {
                command.execute(&harness(probes).input("--level", &file, digest))
            }
            Err(error) => {
                say("error", &error);
                error.exit().into()
            }
        };
    }
    match (command, engine) {
        (Command::Harness(command), None) => command.execute(&harness(crate::probes())),
        (Command::Harness(command), Some(engine)) => match peer::choose(&engine) {
            Some(probes) => command.execute(&harness(probes).engine(engine)),
            None => refuse(NO_PEER),
        },
        (Command::Run(run), engine) => {
            match engine.filter(|it| it != peer::FIRKIN).map(|it| peer::named(&it)) {
                Some(None) => refuse(NO_PEER),
                peer => run.execute(peer.flatten()).into(),
            }
        }
        (Command::Bake(bake), None) => bake.execute().into(),
        (_, Some(_)) => refuse("--engine is only for `run`, and the commands that run probes"),
    }
}

fn harness(probes: Vec<Probe>) -> Harness {
    Harness::new("firkin", probes)
        .parser(Arguments::command)
        .catalogue(CATALOGUE)
        .benchmarks(benchmarks)
        .benchmark_files(crate::benchmarks::of_file)
        .allocation_counter(count_allocations)
}
