//! The `firkin` command: the harness's commands, and `run` and `bake` beside them.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};
use firkin_harness::{Exit, Harness, Probe};

use crate::bake::{Bake, say};
use crate::benchmarks::{benchmarks, count_allocations};
use crate::run::Run;
use crate::{level, peer, recorded, recording};

/// The files of `rules/`, as `build.rs` found them.
const CATALOGUE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// The probe that `--recording` makes.
const RECORDING: &str = "recording";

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
    /// Take one probe, `recording`, which holds this recording of a game to the laws. `shrink FILE` is short for it
    #[arg(long, global = true, value_name = "FILE", conflicts_with_all = ["engine", "level"], display_order = 902)]
    recording: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Harness(Box<firkin_harness::Command>),
    /// Run a scene file and its checks, a recording, or a world, glTF or Blender file
    Run(Run),
    /// Turn a .blend, .gltf or .glb file into a world file
    Bake(Bake),
}

/// The whole of the `firkin` command.
pub fn main() -> ExitCode {
    let Arguments { engine, level, recording, command } = Arguments::parse_from(spelt_out());
    let refuse =
        |why: &str| -> ExitCode { Arguments::command().error(ErrorKind::InvalidValue, why).exit() };
    if let Some(file) = recording {
        let Command::Harness(command) = command else {
            return refuse("--recording is only for the commands that run probes");
        };
        let read = recording::read(file.as_ref());
        return match read.and_then(|it| Ok(firkin_engine::Replay::new(&it[..]).map(|_| it)?)) {
            Ok(bytes) => {
                let digest = xxhash_rust::xxh3::xxh3_64(&bytes);
                command.execute(&harness(vec![recorded::probe(RECORDING.into(), bytes)]).input(
                    "--recording",
                    &file,
                    digest,
                ))
            }
            Err(error) => {
                say("error", format!("{file}: {error}"));
                Exit::BadUsage.into()
            }
        };
    }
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

/// The command line, with `shrink FILE` written as `shrink --recording FILE recording 0`.
fn spelt_out() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let is_a_file = |word: &OsString| {
        !word.to_string_lossy().starts_with("regression-")
            && recording::is_a_recording(word.as_ref())
    };
    if words.get(1).is_some_and(|verb| verb == "shrink")
        && !words.iter().any(|word| word.to_string_lossy().starts_with("--recording"))
        && let Some(place) = words.iter().skip(2).position(is_a_file)
    {
        let file = words.remove(2 + place);
        words.splice(2..2, ["--recording".into(), file, RECORDING.into(), "0".into()]);
    }
    words
}

fn harness(probes: Vec<Probe>) -> Harness {
    Harness::new("firkin", probes)
        .parser(Arguments::command)
        .catalogue(CATALOGUE)
        .seeded_benchmarks(benchmarks)
        .benchmark_files(crate::benchmarks::of_file)
        .allocation_counter(count_allocations)
}
