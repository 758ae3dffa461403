//! The piles on two threads.

use std::cell::LazyCell;

use firkin_harness::Benchmark;
use rayon::ThreadPoolBuilder;

use crate::{peer, scene::Scene, simulation};

pub fn also_on_two(benchmark: Benchmark, name: &str, scene: &'static LazyCell<Scene>) -> Benchmark {
    // The other contenders run outside any pool, where the engine would take the global one. This
    // fails only when it has been done already.
    let _ = ThreadPoolBuilder::new().num_threads(1).build_global();
    if !name.starts_with("pile") {
        return benchmark;
    }
    benchmark.threaded_contender(peer::FIRKIN, 2, move || {
        let pool = ThreadPoolBuilder::new().num_threads(2).build().expect("two threads can start");
        let mut world = simulation::world(scene).expect("a pile is a valid world");
        move || pool.install(|| world.step())
    })
}
