//! A simulation of your own under the harness: a mass on a spring, stepped by leapfrog.
//!
//! ```text
//! cargo run --release --example spring -- sweep
//! cargo run --release --example spring -- replay swings 7 --trace swing.csv
//! cargo run --release --example spring -- diff HEAD
//! ```

use std::process::ExitCode;

use firkin_harness::{Draw, Figure, Harness, Probe, Record};
use serde::Serialize;

const TICK: f64 = 1.0 / 240.0;

/// One case: a kilogram, let go at rest.
#[derive(Serialize)]
struct Swing {
    stiffness: f64,
    stretch: f64,
}

fn generate(draw: &mut Draw) -> Swing {
    Swing { stiffness: draw.range(1.0, 400.0), stretch: draw.range(0.01, 0.5) }
}

fn run(swing: &Swing, record: &mut Record) {
    let energy = |x: f64, v: f64| (swing.stiffness * x * x + v * v) / 2.0;
    let (mut x, mut v) = (swing.stretch, 0.0);
    let at_first = energy(x, v);
    for tick in 1..=240 {
        v -= swing.stiffness * x * TICK / 2.0;
        x += v * TICK;
        v -= swing.stiffness * x * TICK / 2.0;

        record.step(tick, "mass", &["x", "v"], &[x.into(), v.into()]);
        // Recorded on every tick; the case keeps its worst.
        record.figure("energy_error", (energy(x, v) / at_first - 1.0).abs());
        if x < 0.0 {
            record.reach("a swing past the rest point");
        }
    }
}

fn main() -> ExitCode {
    let swings = Probe::new("swings", "A mass on a spring keeps its energy", generate, run)
        .cases(100, 10_000, 1_000_000)
        .figure(Figure::new("energy_error", "").at_most(0.002))
        .must_reach("a swing past the rest point");
    Harness::new("spring", [swings]).main()
}
