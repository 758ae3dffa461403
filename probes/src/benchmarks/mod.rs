//! The scenes that `bench` times. Each is a [`Scene`] and the [`Work`] that one tick does with it.

mod depth;
mod jointed;
mod ours;
mod pile_depth;
mod public;
pub mod scenes;
#[cfg(feature = "parallel")]
mod threads;

use std::{cell::LazyCell, path::Path};

use firkin_engine::Error;
use firkin_harness::Benchmark;

use crate::peer::{self, Peer};
use crate::{scene::Scene, simulation::Simulation};
pub use pile_depth::pile_depth;

/// Movement steps, or sweeps, in one timed tick: one alone is too short for the clock.
pub const OPERATIONS: u32 = 64;
/// Ticks in which bodies that start at rest must fall asleep.
pub const BEDTIME: u32 = 300;
/// Ticks that a rollback takes again.
pub const REPLAYED: u32 = 8;
const TICKS: u32 = 600;

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    /// A tick of the scene.
    Tick,
    /// The same, with the first so many bodies kept awake, once all the others have fallen asleep.
    TickAmongSleepers(usize),
    /// The same, with every mover steered towards the middle.
    TickOfCrowd,
    /// A tick of movers that keep to their ways.
    TickOfWalkers,
    /// Builds the world, runs it to the scene's last tick, and drops it.
    WholeRun,
    /// The scene's player takes its next [`OPERATIONS`] steps, and nothing else moves.
    PlayerSteps,
    /// Each of [`scenes::sweeps`], from this seed.
    Sweeps(u64),
    /// Restores a snapshot, takes [`REPLAYED`] ticks and keeps the next. A peer takes only the ticks.
    Rollback,
}

/// Does one tick's work.
pub type Tick = Box<dyn FnMut() + Send>;

/// Its name, what it is, its work and its scene.
type Entry = (&'static str, &'static str, Work, fn(u64) -> Scene);

fn own(seed: u64) -> [Entry; 14] {
    [
        ("props", "20 props and a player on rough terrain", Work::Tick, scenes::props),
        (
            "props-sleepers",
            "The same, beside 10,000 sleeping crates",
            Work::TickAmongSleepers(scenes::PROPS),
            scenes::props_and_sleepers,
        ),
        ("pile", "1,000 bodies dropped into a bin", Work::Tick, |seed| {
            scenes::pile(seed, 1_000, 8)
        }),
        ("pile-10000", "10,000 bodies, piled as deep", Work::Tick, |seed| {
            scenes::pile(seed, 10_000, 25)
        }),
        ("pyramid", "210 cubes, 20 high", Work::Tick, |_| scenes::pyramid()),
        ("one-barrel", "A world built, and a barrel rolled for 180 ticks", Work::WholeRun, |_| {
            scenes::one_barrel()
        }),
        ("player-step", "One movement step on rough terrain", Work::PlayerSteps, |_| {
            scenes::lone_player()
        }),
        ("capsule-sweep", "One sweep that touches a quad", Work::Sweeps(seed), |_| scenes::quad()),
        ("crowd-50", "50 packed movers", Work::TickOfCrowd, |seed| scenes::crowd(seed, 50)),
        ("crowd-200", "200 packed movers", Work::TickOfCrowd, |seed| scenes::crowd(seed, 200)),
        ("crowd-2000", "2,000 packed movers", Work::TickOfCrowd, |seed| scenes::crowd(seed, 2_000)),
        ("village", "12 movers among 500 static boxes", Work::TickOfWalkers, scenes::village),
        (
            "crowd-200-statics",
            "200 packed movers among 500 static boxes",
            Work::TickOfCrowd,
            |seed| scenes::with_statics(scenes::crowd(seed, 200)),
        ),
        (
            "rollback",
            "200 props are restored, and take 8 ticks again",
            Work::Rollback,
            scenes::many_props,
        ),
    ]
}

/// A name, what it is, its ticks and its scene.
type Public = (&'static str, &'static str, u32, fn(u64) -> Scene);

const PUBLIC: [Public; 16] = [
    ("convex-pile", "768 hulls of 32 corners collapse", 300, public::convex_pile),
    ("junkyard", "1,296 rocks fall 25 m into a bin", 400, public::junkyard),
    ("convex-vs-mesh", "484 bodies bounce on hills", 500, public::convex_vs_mesh),
    ("large-pyramid", "5,050 cubes, 100 high", 150, |_| public::large_pyramid()),
    ("wide-pyramid", "1,240 cubes drop into 15 square layers", 240, |_| public::wide_pyramid()),
    ("many-pyramids", "49 pyramids of 55 cubes", 100, |_| public::many_pyramids()),
    ("pyramid-40", "820 cubes, 40 high", 600, |_| public::pyramid_40()),
    ("wreck", "A steel ball breaks a wall of 200 bricks", 300, public::wreck),
    ("crates", "30 crates fall in a column", 400, public::crates),
    ("chain-1", "20 links of 1 kg swing a ball of 1 kg", 600, |_| jointed::chain(1.0)),
    ("chain-100", "The same with 100 kg", 600, |_| jointed::chain(100.0)),
    ("chain-1000", "The same with 1,000 kg", 600, |_| jointed::chain(1_000.0)),
    ("net", "A hanging net of 100 by 100 balls", 100, jointed::net),
    ("ragdolls", "300 ragdolls of 14 capsules rain on hills", 240, jointed::ragdolls),
    ("trunks", "50 trunks of 22 hulls topple on fine terrain", 300, jointed::trunks),
    ("drum", "8,000 cubes in a turning drum of 40 boxes", 150, jointed::drum),
];

pub fn benchmarks(seed: u64) -> Vec<Benchmark> {
    let public = PUBLIC.map(|(name, about, ticks, make)| {
        benchmark((name, about, Work::Tick, move || Scene { ticks, ..make(seed) }), ticks)
    });
    let own = own(seed)
        .map(|(name, about, work, make)| benchmark((name, about, work, move || make(seed)), TICKS));
    own.into_iter().chain(public).collect()
}

fn benchmark(
    (name, about, work, make): (&str, &str, Work, impl Fn() -> Scene + 'static),
    ticks: u32,
) -> Benchmark {
    // Made only if it is timed, and then kept for every round.
    let scene: &'static LazyCell<Scene, _> = Box::leak(Box::new(LazyCell::new(make)));
    let benchmark = match work {
        Work::WholeRun => Benchmark::new(name, about, 100),
        Work::Rollback => Benchmark::new(name, about, ticks / REPLAYED),
        Work::PlayerSteps | Work::Sweeps(_) => {
            Benchmark::new(name, about, 200).operations(OPERATIONS)
        }
        _ => Benchmark::new(name, about, ticks),
    };
    let scene = move || &**scene;
    let benchmark = on_firkin(benchmark, work, scene);
    let peers = peer::all().iter().filter(|peer| peer.is_timed_at(work));
    peers.fold(benchmark, |benchmark, &peer| on_peer(benchmark, peer, work, scene))
}

/// A scene or level file, for `bench --scene`.
pub fn of_file(path: &Path) -> Result<Benchmark, String> {
    if crate::recording::is_a_recording(path) {
        return Err(format!(
            "{} is a recording; only a scene or a level can be timed",
            path.display()
        ));
    }
    let opened = Scene::open(path, &Default::default()).map_err(|error| error.to_string())?;
    let scene: &'static Scene = Box::leak(Box::new(opened.scene));
    Simulation::new(scene).map_err(|error| format!("{}: {error}", path.display()))?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let benchmark = Benchmark::new(name, path.display().to_string(), scene.ticks);
    let benchmark = on_firkin(benchmark, Work::Tick, move || scene);
    Ok(peer::all().iter().fold(benchmark, |benchmark, &peer| match peer.lacks(scene) {
        Some(what) => benchmark.note(format!("not timed on {}, which lacks {what}", peer.name())),
        None => on_peer(benchmark, peer, Work::Tick, move || scene),
    }))
}

/// Gives a scene, which may be made only when it is first asked for.
trait Source: Fn() -> &'static Scene + Copy + 'static {}
impl<F: Fn() -> &'static Scene + Copy + 'static> Source for F {}

fn on_firkin(benchmark: Benchmark, work: Work, scene: impl Source) -> Benchmark {
    #[cfg(feature = "parallel")]
    threads::keep_to_one();
    let benchmark = benchmark.contender(peer::FIRKIN, move || accepted(ours::start(work, scene())));
    let measure =
        move |ticks| accepted(depth::on_firkin(work, scene(), ticks)).told(peer::FIRKIN, scene());
    let benchmark = if depth::has_a_meaning(work) { benchmark.depth(measure) } else { benchmark };
    #[cfg(feature = "parallel")]
    let benchmark = threads::also_on_two(benchmark, peer::FIRKIN, work, move || {
        accepted(ours::start(work, scene()))
    });
    benchmark
}

fn on_peer(
    benchmark: Benchmark,
    peer: &'static dyn Peer,
    work: Work,
    scene: impl Source,
) -> Benchmark {
    let benchmark = benchmark.contender(peer.name(), move || peer.start_timed(work, scene()));
    let measure = move |ticks| {
        accepted(depth::on_peer(peer, work, scene(), ticks)).told(peer.name(), scene())
    };
    let benchmark = if depth::has_a_meaning(work) { benchmark.depth(measure) } else { benchmark };
    if peer.name() != peer::STOCK {
        return benchmark.only_when_named();
    }
    #[cfg(feature = "parallel")]
    let benchmark =
        threads::also_on_two(benchmark, peer.name(), work, move || peer.start_timed(work, scene()));
    benchmark
}

fn accepted<T>(result: Result<T, Error>) -> T {
    result.unwrap_or_else(|error| panic!("it was refused: {error}"))
}

pub fn count_allocations(code: &mut dyn FnMut()) -> u64 {
    allocation_counter::measure(code).count_total
}

#[cfg(feature = "rapier")]
#[test]
fn each_peer_can_run_every_public_scene() {
    for (name, _, _, make) in PUBLIC {
        let scene = make(1);
        peer::all().iter().for_each(|peer| assert_eq!(peer.lacks(&scene), None, "{name}"));
    }
}
