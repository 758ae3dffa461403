//! Probes with faults that a test plants through the environment.

use std::{env, fs, thread};

use firkin_harness::{Draw, Figure, Probe, Record};

pub fn probes() -> Vec<Probe> {
    [crate::program::probes(), vec![gated(), needle(), heap()]].concat()
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok()?.parse().ok()
}

/// The case `STALL` never ends, and says so in a file. The case `BREAK` breaks the limit, and
/// `NUDGE` is one bit off.
fn gated() -> Probe {
    let [stall, broken, nudged] = ["STALL", "BREAK", "NUDGE"].map(setting);
    let run = move |&(index, x): &(u64, f64), record: &mut Record| {
        while stall == Some(index) {
            fs::write("stalled", "").unwrap();
            thread::park();
        }
        if index == 2 {
            record.reach("the third case");
        }
        let x = if nudged == Some(index) { x.next_up() } else { x };
        record.figure("x", x + f64::from(broken == Some(index)));
    };
    Probe::new("gated", "", |draw| (draw.index(), draw.unit()), run)
        .cases(10, 9_000, 100_000)
        .figure(Figure::new("x", "").at_most(1.0))
        .must_reach("the third case")
        .build()
}

/// It fails within 0.02 of one point in five dimensions, which one case in 60 million is, and has
/// a lower and wider hill elsewhere to mislead the search.
fn needle() -> Probe {
    let run = |at: &[f64; 5], record: &mut Record| {
        let hill = |top: [f64; 5], height: f64, width: f64| {
            let squares = at.iter().zip(top).map(|(x, top)| (x - top) * (x - top));
            height / (1.0 + squares.sum::<f64>().sqrt() / width)
        };
        record.figure("error", hill([0.31, 0.77, 0.52, 0.13, 0.9], 1.1, 0.2));
        record.figure("error", hill([0.8, 0.2, 0.3, 0.7, 0.4], 0.5, 0.5));
    };
    Probe::new("needle", "", |draw| [(); 5].map(|()| draw.unit()), run)
        .cases(10, 1_000, 1_000_000)
        .figure(Figure::new("error", "").at_most(1.0))
        .build()
}

/// It fails if a stone weighs over 9 kg. `HEAVIEST` changes the generator.
fn heap() -> Probe {
    let heaviest = setting("HEAVIEST").unwrap_or(10) as f64;
    let generate = move |draw: &mut Draw| {
        Vec::from_iter((0..1 + draw.below(40)).map(|_| draw.range(0.0, heaviest)))
    };
    let run = |stones: &Vec<f64>, record: &mut Record| {
        stones.iter().for_each(|&stone| record.figure("stone", stone));
    };
    Probe::new("heap", "", generate, run)
        .cases(10, 100, 1_000)
        .figure(Figure::new("stone", "kg").at_most(9.0))
        .shrink(|_, breach| Some(format!("<{}> = {:?}\n", breach.figure, breach.high?)))
        .build()
}
