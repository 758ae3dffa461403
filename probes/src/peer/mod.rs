//! Other engines, run on the same scenes and measured by the same oracle.
//!
//! `--engine` chooses one for the whole process. A probe then reaches it in one of three places:
//! `kit::simulated`, `escapes::escape` and `sweeps::touching`.

#[cfg(feature = "rapier")]
mod rapier;

use std::sync::OnceLock;

use firkin_harness::Probe;
use glam::Vec3;

use crate::benchmarks::{Tick, Work};
use crate::scene::Scene;
use crate::simulation::Engine;

pub const FIRKIN: &str = "firkin";
/// The peer that `bench` times unasked.
pub const STOCK: &str = "rapier";
/// Whether or not this build has them.
pub const ENGINES: [&str; 6] =
    [FIRKIN, STOCK, "rapier-tuned", "rapier-4", "rapier-16", "rapier-64"];

/// The probes that ask nothing of an engine but what every peer has.
const SHARED_PROBES: [&str; 40] = [
    "escapes",
    "drops",
    "sweeps-long",
    "sweeps-short",
    "barrel-mechanics",
    "landings",
    "rim-whirls",
    "slope-rests",
    "ridge-rests",
    "gentle-ridges",
    "edge-pivots",
    "capsule-onto-edge",
    "block-drops",
    "stair-rolls",
    "seams",
    "overhangs",
    "near-misses",
    "rough-drops",
    "on-a-cap",
    "stacks",
    "broadside",
    "heaps",
    "rolling-ball",
    "bounces",
    "skids",
    "long-rests",
    "bullets",
    "free-flight",
    "flat-landings",
    "heavy-loads",
    "tall-stacks",
    "standing-cylinders",
    "steady-rolls",
    "wheels",
    "heavy-chains",
    "shot-doors",
    "carts",
    "dampers",
    "flush-parts",
    "tiled-twins",
];

/// Each method panics, which fails the case, if the scene needs something that the peer lacks.
pub trait Peer: Engine + Sync {
    fn name(&self) -> &'static str;
    /// What the scene has that this peer is not given.
    fn lacks(&self, scene: &Scene) -> Option<&'static str>;
    /// The move that one call makes to free the scene's player.
    fn escape(&self, scene: &Scene) -> Vec3;
    /// The fraction of `motion` after which a capsule first touches anything.
    fn sweep(&self, scene: &Scene, ends: [Vec3; 2], radius: f32, motion: Vec3) -> Option<f32>;
    fn is_timed_at(&self, work: Work) -> bool;
    fn start_timed(&self, work: Work, scene: &'static Scene) -> Tick;
}

/// Those that this build has.
pub fn all() -> &'static [&'static dyn Peer] {
    #[cfg(feature = "rapier")]
    {
        use rapier::Rapier::*;
        &[
            &Default,
            &Tuned,
            &Stepped("rapier-4", 4),
            &Stepped("rapier-16", 16),
            &Stepped("rapier-64", 64),
        ]
    }
    #[cfg(not(feature = "rapier"))]
    &[]
}

pub fn named(engine: &str) -> Option<&'static dyn Peer> {
    all().iter().copied().find(|peer| peer.name() == engine)
}

static CHOSEN: OnceLock<&dyn Peer> = OnceLock::new();

/// `None` while the probes run on Firkin.
pub fn chosen() -> Option<&'static dyn Peer> {
    CHOSEN.get().copied()
}

/// Makes `engine` the one that probes run on, and gives the probes by which engines are compared.
/// `None` if this build lacks it.
pub fn choose(engine: &str) -> Option<Vec<Probe>> {
    if engine != FIRKIN {
        let peer = named(engine)?;
        CHOSEN.get_or_init(|| peer);
    }
    let mut probes = crate::probes();
    probes.retain(|probe| SHARED_PROBES.contains(&probe.name()));
    probes.push(crate::benchmarks::pile_depth());
    Some(probes)
}

#[test]
fn every_shared_probe_exists() {
    assert_eq!(choose(FIRKIN).unwrap().len(), SHARED_PROBES.len() + 1);
}
