//! Probes with faults that a test plants through the environment.

use std::{env, fs, hint::black_box, process, thread};

use firkin_harness::{Draw, Example, Figure, Probe, Record, View};

pub fn probes() -> Vec<Probe> {
    [crate::program::probes(), vec![gated(), needle(), heap(), fragile()]].concat()
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok()?.parse().ok()
}

/// The case `STALL` never ends, and says so in a file. The case `BREAK` breaks the limit, and
/// `NUDGE` is one bit off. `ERASE` deletes the table of `lone`. `LIMIT` and `DIVISOR` change the probe.
fn gated() -> Probe {
    let [stall, broken, nudged] = ["STALL", "BREAK", "NUDGE"].map(setting);
    let run = move |&(index, x): &(u64, f64), record: &mut Record| {
        while stall == Some(index) {
            fs::write("stalled", "").unwrap();
            thread::park();
        }
        if setting("ERASE") == Some(index) {
            fs::remove_file("run/figures/lone.csv").unwrap();
        }
        if index == 2 {
            record.reach("the third case");
        }
        let x = if nudged == Some(index) { x.next_up() } else { x };
        record.figure("x", x + f64::from(broken == Some(index)));
    };
    let share = 1.0 / setting("DIVISOR").unwrap_or(1) as f64;
    Probe::new("gated", "", move |draw| (draw.index(), draw.unit() * share), run)
        .cases(10, 9_000, 100_000)
        .figure(Figure::new("x", "").at_most(setting("LIMIT").unwrap_or(1) as f64))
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

fn end_the_process(how: &str) {
    fn recurse(depth: u64) -> u64 {
        if black_box(depth) == u64::MAX { 0 } else { black_box(recurse(depth + 1)) + 1 }
    }
    let raise = |signal| signal_hook::low_level::raise(signal).unwrap();
    match how {
        "abort" => process::abort(),
        "exit" => process::exit(0),
        "exit-aside" => drop(std::thread::spawn(|| end_the_process("exit")).join()),
        "overflow" => drop(black_box(recurse(0))),
        "allocation" => drop(black_box(Vec::<u8>::with_capacity(1 << 60))),
        // The standard library's handler takes the first, and restores the default.
        "fault" => [signal_hook::consts::SIGSEGV; 2].into_iter().for_each(raise),
        "killed" => raise(signal_hook::consts::SIGKILL),
        // To the next worker, it is as if the sources had been committed since the sweep began.
        "abort-after-a-commit" => {
            let mut run: serde_json::Value =
                serde_json::from_slice(&fs::read("run/run.json").unwrap()).unwrap();
            run["commit"] = "abc".into();
            fs::write("run/run.json", run.to_string()).unwrap();
            process::abort()
        }
        "killed-once" if fs::create_dir("once").is_ok() => end_the_process("killed"),
        "abort-once" if fs::create_dir("once").is_ok() => end_the_process("abort"),
        _ => {}
    }
}

/// `CRASH` has words such as `7=abort`: a case, `all`, `top` for an `x` within a millionth of 1,
/// `view` or `example`, and how it ends the process. The case `BREAK` breaks the limit. `FIGURE` renames the figure.
pub fn fragile() -> Probe {
    fn crash(at: &str) {
        let plan = env::var("CRASH").unwrap_or_default();
        let ways = plan.split(' ').filter_map(|word| word.split_once('='));
        ways.filter(|way| way.0 == at).for_each(|way| end_the_process(way.1));
    }
    let name = env::var("FIGURE").unwrap_or("x".into());
    let figure = Figure::new(&name, "").at_most(1.0);
    let run = move |&(index, x): &(u64, f64), record: &mut Record| {
        [&index.to_string(), "all"].into_iter().for_each(crash);
        if x > 0.999_999 {
            crash("top");
        }
        record.figure(&name, x + f64::from(setting("BREAK") == Some(index)));
    };
    let example = |_: &_, _: &_| {
        crash("example");
        Some(Example { scene: "x = 1".into(), says: "it".into(), view: None })
    };
    let view = |_: &_, _: &_| {
        crash("view");
        View::new("<!--takes-->", &0)
    };
    Probe::new("fragile", "", |draw| (draw.index(), draw.unit()), run)
        .cases(10, 200, 100_000)
        .figure(figure)
        .example(example)
        .view(view)
        .build()
}
