//! A program whose probes fail in several kinds, and which takes a `--level` of its own.

use std::{env, fs, process::ExitCode, thread};

use clap::Parser;
use firkin_harness::{Breach, Draw, Example, Figure, Harness, Probe, Record, View};

use crate::program::MARKUP;

#[derive(Parser)]
struct Arguments {
    #[arg(long, global = true)]
    level: Option<String>,
    #[command(subcommand)]
    command: firkin_harness::Command,
}

pub fn main() -> ExitCode {
    let Arguments { level, command } = Arguments::parse();
    let Some(file) = level else { return command.execute(&Harness::new("sim", probes())) };
    let height: u64 = fs::read_to_string(&file).unwrap().parse().unwrap();
    let level = Probe::new("level", "", |_| (), move |_, record| record.figure("height", height));
    let level = level.cases(4, 4, 4).figure(Figure::new("height", "m").at_most(5.0));
    command.execute(&Harness::new("sim", [level]).input("--level", &file, height))
}

pub fn probes() -> Vec<Probe> {
    vec![yard(), swarm(), vault(), stones(), odd()]
}

fn example(case: impl std::fmt::Debug, breach: &Breach) -> Option<Example> {
    let Breach { figure, value, kind, .. } = breach;
    let (scene, says) = (format!("{case:?} {figure} {value} {kind:?}"), format!("case {case:?}"));
    Some(Example { scene, says, view: Some(View::new("<!--takes-->", &7)) })
}

/// Every even case is a box through a wall, and the rarer kinds come after a thousand of those.
/// The example of case `STALL` never ends.
fn yard() -> Probe {
    let run = |&index: &u64, record: &mut Record| {
        (0..5 - index % 5).for_each(|tick| record.step(tick, "box", &[], &[]));
        record.kind("depth", "held", 1.0, "at the limit");
        record.figure("energy", index == 2_801);
        if index.is_multiple_of(2) {
            for depth in [2, 3 + index % 7, 2] {
                record.kind("depth", "box through a wall", depth as f64, format!("by {depth}"));
            }
        }
        match index {
            2_500 | 2_504 => record.kind("depth", "Box, through a wall", 1.5, "its twin"),
            2_601 => record.kind("depth", format!("={MARKUP}: x"), 1.5, MARKUP),
            2_701 => record.kind("depth", "ball in a floor", 1.5, "no scene shows it"),
            2_901 | 2_903 => panic!("lost body {index}"),
            _ => {}
        }
    };
    let stall = env::var("STALL").ok().and_then(|case| case.parse().ok());
    Probe::new("yard", "", |draw| draw.index(), run)
        .cases(10, 3_000, 3_000)
        .figure(Figure::new("depth", "m").at_most(1.0))
        .figure(Figure::new("energy", "J").at_most(0.0))
        .example(move |&index, breach| match index {
            4 | 2_701 => None,
            14 => panic!("no luck"),
            _ if stall == Some(index) => loop {
                thread::park();
            },
            _ => example(index, breach),
        })
        .build()
}

/// A ball is never in a pit, and there is never water. It fails with a hull in a pit.
fn swarm() -> Probe {
    let run = |&index: &u64, record: &mut Record| {
        let is_pit = index.is_multiple_of(2);
        record.feature(if is_pit { "place: pit" } else { "place: room" });
        if !is_pit {
            record.feature(MARKUP);
        }
        if index.is_multiple_of(5) {
            (0..2).for_each(|_| record.feature("shape: hull"));
        }
        record.figure("stuck", index.is_multiple_of(10));
    };
    Probe::new("swarm", "", |draw| draw.index(), run)
        .cases(100, 100, 100)
        .one_of(&["place: pit", "place: room"])
        .features(&["place: pit", "shape: hull", MARKUP, "water"])
        .figure(Figure::new("stuck", "").at_most(0.0))
        .build()
}

/// `noise` fails everywhere. Each further lock that is open is a new kind, and one case in a million
/// opens all six. `crack` fails on a narrow hill.
fn vault() -> Probe {
    let run = |at: &[f64; 8], record: &mut Record| {
        let open = at[..6].iter().take_while(|&&lock| lock < 0.1).count();
        record.kind("noise", format!("{open} open"), 100.0 + at[6], "");
        record.figure("crack", 1.0001 - (at[6] - 0.3).abs() - (at[7] - 0.6).abs());
    };
    Probe::new("vault", "", |draw| [(); 8].map(|()| draw.unit()), run)
        .cases(10, 1_000, 1_000_000)
        .figure(Figure::new("noise", "").at_most(1.0))
        .figure(Figure::new("crack", "").at_most(1.0))
        .example(|at, breach| example(at, breach))
        .only_when_named()
        .build()
}

/// With fewer stones it fails just as badly, but in another kind.
fn stones() -> Probe {
    let generate = |draw: &mut Draw| Vec::from_iter((0..draw.below(400)).map(|_| draw.unit()));
    let run = |stones: &Vec<f64>, record: &mut Record| {
        record.kind("weight", if stones.len() < 3 { "few" } else { "many" }, 2.0, stones.len());
    };
    Probe::new("stones", "", generate, run)
        .figure(Figure::new("weight", "").at_most(1.0))
        .shrink(|stones, breach| Some(format!("{} {:?}", stones.len(), breach.kind)))
        .only_when_named()
        .build()
}

fn odd() -> Probe {
    let run = |_: &(), record: &mut Record| {
        record.kind("width", "any", 1.0, "");
        record.feature("wings");
    };
    Probe::new("odd", "", |_| (), run).only_when_named().build()
}
