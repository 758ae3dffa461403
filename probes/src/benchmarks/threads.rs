//! The piles on two threads.

use firkin_harness::Benchmark;
use rayon::ThreadPoolBuilder;

use crate::{peer, scene::Scene, simulation};

/// The other contenders run outside any pool, where the engine would take the global one.
pub fn keep_to_one() {
    // This fails only when it has been done already.
    let _ = ThreadPoolBuilder::new().num_threads(1).build_global();
}

pub fn also_on_two(
    benchmark: Benchmark,
    name: &str,
    scene: impl Fn() -> &'static Scene + 'static,
) -> Benchmark {
    if !name.starts_with("pile") {
        return benchmark;
    }
    benchmark.threaded_contender(peer::FIRKIN, 2, move || {
        let pool = ThreadPoolBuilder::new().num_threads(2).build().expect("two threads can start");
        let mut world = simulation::world(scene()).expect("a pile is a valid world");
        move || pool.install(|| world.step())
    })
}
