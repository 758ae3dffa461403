//! A small simulation whose "code" is a line of settings, so that it can change without a rebuild.

use std::{cell::Cell, env, process, thread, time::Duration};

use firkin_harness::{Benchmark, Figure, Probe, Record, View};

/// Words such as `gravity=9.8 extra_probe`.
pub const SETTINGS: &str = "HARNESS_TEST_SIM";
/// 9.81, and one ULP more.
pub const HEAVIER: &str = "gravity=9.810000000000002";

fn setting(name: &str) -> Option<f64> {
    let settings = env::var(SETTINGS).unwrap_or_default();
    let rest = settings.split_whitespace().find_map(|word| word.strip_prefix(name))?;
    Some(rest.strip_prefix('=').map_or(1.0, |value| value.parse().unwrap()))
}

pub fn probes() -> Vec<Probe> {
    let mut probes = vec![drops(), constants()];
    if setting("extra_probe").is_some() {
        probes.push(Probe::new("extra", "", |_| (), |_, _| {}).build());
    }
    probes
}

thread_local! {
    /// Stands in for an allocator's count.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

pub fn count_allocations(code: &mut dyn FnMut()) -> u64 {
    ALLOCATIONS.set(0);
    code();
    ALLOCATIONS.get()
}

pub fn benchmarks() -> Vec<Benchmark> {
    let allocating = |first: u64, later: u64| {
        let mut count = first;
        let nap = setting("nap").map(|milliseconds| Duration::from_secs_f64(milliseconds / 1e3));
        move || {
            assert!(setting("trip").is_none(), "it tripped");
            nap.into_iter().for_each(thread::sleep);
            ALLOCATIONS.set(ALLOCATIONS.get() + std::mem::replace(&mut count, later));
        }
    };
    let fall = Benchmark::new("fall", "A <b>ball</b>", 10)
        .operations(2)
        .contender("ours", move || allocating(99, 0))
        .threaded_contender("=<i>peer", 2, move || allocating(0, 6))
        .contender("rare", || || ())
        .only_when_named();
    let extra = Benchmark::new("extra", "", 1).contender("ours", || || ());
    [fall].into_iter().chain(setting("extra_scene").map(|_| extra)).collect()
}

/// A ball is held for two ticks, then falls for eight. Under 9.81 its speed ends at 9.81.
fn drops() -> Probe {
    let (gravity, tallest) =
        (setting("gravity").unwrap_or(9.81), setting("tallest").unwrap_or(20.0));
    let run = move |&height: &f64, record: &mut Record| {
        if setting("abort").is_some() {
            process::exit(70);
        }
        let noise = setting("noisy").map_or(0.0, |_| f64::from(process::id()));
        let mut speed = 0.0;
        for tick in 1..=10_u32 {
            speed = gravity * f64::from(tick.saturating_sub(2)) / 8.0;
            let spin = setting("spin").filter(|_| tick == 7).unwrap_or(noise);
            record.step(
                tick.into(),
                "ball",
                &["height", "speed", "spin"],
                &[height.into(), speed.into(), spin.into()],
            );
        }
        record.figure("speed", speed);
        if height > setting("marked").unwrap_or(2.0) {
            record.reach("far");
        }
        record.figure("height", height as f32);
        if setting("extra_figure").is_some() {
            record.figure("extra", 1.0);
        }
    };
    let probe = Probe::new("drops", "A ball falls", move |draw| draw.range(1.0, tallest), run)
        .cases(5, 20, 100)
        .must_reach("far")
        .view(move |_, _| View::new("<!--takes-->", &gravity))
        .figure(Figure::new("speed", "m/s").at_most(setting("limit").unwrap_or(10.0)))
        .figure(Figure::new("height", "m"));
    match setting("extra_figure") {
        Some(_) => probe.figure(Figure::new("extra", "")).build(),
        None => probe.build(),
    }
}

fn constants() -> Probe {
    let run = |_: &Option<f64>, record: &mut Record| {
        record.figure("=zero <b>|", setting("zero").unwrap_or(0.0));
        record.figure("round", setting("round").unwrap_or(3.0));
    };
    let probe = Probe::new("constants", "", |_| setting("unused"), run);
    let probe = if setting("required").is_some() { probe.must_reach("never") } else { probe };
    probe.figure(Figure::new("=zero <b>|", "")).figure(Figure::new("round", "")).build()
}
