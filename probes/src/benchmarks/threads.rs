//! Ticks on two threads.

use firkin_harness::Benchmark;
use rayon::ThreadPoolBuilder;

use super::{Tick, Work};

/// The other contenders run outside any pool, where the engine would take the global one.
pub fn keep_to_one() {
    // This fails only when it has been done already.
    let _ = ThreadPoolBuilder::new().num_threads(1).build_global();
}

/// Adds `engine` again, to do what `start` gives in a pool of two.
pub fn also_on_two(
    benchmark: Benchmark,
    engine: &str,
    work: Work,
    start: impl Fn() -> Tick + 'static,
) -> Benchmark {
    if work != Work::Tick {
        return benchmark;
    }
    benchmark.threaded_contender(engine, 2, move || {
        let pool = ThreadPoolBuilder::new().num_threads(2).build().expect("two threads can start");
        let mut tick = start();
        move || pool.install(&mut tick)
    })
}
