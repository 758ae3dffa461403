//! How deep the benchmark's pile sinks into itself, since speed can be bought with depth.

use firkin_engine::Error;
use firkin_harness::{Probe, Record};

use super::scenes;
use crate::oracle::greatest;
use crate::peer;
use crate::probes::kit::{metres, never};
use crate::scene::{BodyKind, Scene};
use crate::simulation::{Sample, Simulation, Stepper};

/// The oracle takes far longer over a pile than a tick does.
const TICKS_BETWEEN_LOOKS: u32 = 20;

/// Too slow for `cargo test`, so it is run only where engines are compared.
pub fn pile_depth() -> Probe {
    let about = "The benchmark's pile of 1,000 bodies, measured at every 20th tick";
    let run = |scene: &Scene, record: &mut Record| match looks(scene) {
        Ok(looks) => judge(scene, &looks, record),
        Err(error) => record.fail(error),
    };
    Probe::new("pile-depth", about, |_| scenes::pile(1, 1_000, 8), run)
        .scene(Scene::to_generated_toml)
        .figure(metres("deepest"))
        .figure(metres("deepest_at_end"))
        .figure(metres("mean_at_end"))
        .figure(never("out_of_the_bin"))
        .build()
}

fn looks(scene: &Scene) -> Result<Vec<Vec<(usize, Sample)>>, Error> {
    match peer::chosen() {
        Some(peer) => looks_at(Simulation::on(peer.start(scene, None)?, scene), scene),
        None => looks_at(Simulation::new(scene)?, scene),
    }
}

fn looks_at(
    mut simulation: Simulation<impl Stepper>,
    scene: &Scene,
) -> Result<Vec<Vec<(usize, Sample)>>, Error> {
    let looks = 0..scene.ticks / TICKS_BETWEEN_LOOKS;
    let look = |_| {
        let mut samples = Vec::new();
        (0..TICKS_BETWEEN_LOOKS).try_for_each(|_| simulation.step())?;
        simulation.measure(&mut samples).map(|()| samples)
    };
    looks.map(look).collect()
}

fn judge(scene: &Scene, looks: &[Vec<(usize, Sample)>], record: &mut Record) {
    // The bin's own boxes overlap at its corners.
    let loose = |look: &[(usize, Sample)]| -> Vec<Sample> {
        let is_loose = |(thing, _): &&(usize, _)| scene.bodies[*thing].kind == BodyKind::Dynamic;
        look.iter().filter(is_loose).map(|&(_, sample)| sample).collect()
    };
    let end = loose(&looks[looks.len() - 1]);
    let depths = || end.iter().map(|sample| sample.depth);
    record.figure("deepest", greatest(looks.iter().flat_map(|it| loose(it)).map(|it| it.depth)));
    record.figure("deepest_at_end", greatest(depths()));
    record.figure("mean_at_end", depths().sum::<f64>() / end.len() as f64);
    let is_inside = |sample: &&Sample| {
        let at = sample.position;
        at.y > 0.0 && at.x.abs() < 4.0 && at.z.abs() < 4.0
    };
    record.figure("out_of_the_bin", end.len() - end.iter().filter(is_inside).count());
}
