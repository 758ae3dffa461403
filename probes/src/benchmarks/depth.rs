//! The deepest overlap and the widest joint that a scene's run leaves, by the oracle, since speed can be
//! bought with either.

use firkin_engine::Error;

use super::{Work, ours};
use crate::oracle::greatest;
use crate::peer::Peer;
use crate::scene::{BodyKind, MoverKind, Scene};
use crate::simulation::{Sample, Simulation, Stepper};
use crate::wording::length;

/// Up to so many things that move, the oracle looks at every tick.
const FEW: usize = 2_000;
/// For more, since the oracle takes far longer over a pile than a tick does.
const STRIDE: u32 = 10;

/// Whether a run of this work is a run of its scene, which can be done again and measured.
pub fn has_a_meaning(work: Work) -> bool {
    matches!(work, Work::Tick | Work::TickOfCrowd | Work::TickOfWalkers | Work::WholeRun)
}

/// In metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Worst {
    depth: f64,
    gap: f64,
}

impl Worst {
    /// The depth, and a note for the report.
    pub fn told(self, engine: &str, scene: &Scene) -> (f64, Option<String>) {
        let gap = || format!("the widest gap at a joint is {} on {engine}", length(self.gap));
        let notes: Vec<_> =
            (!scene.joints.is_empty()).then(gap).into_iter().chain(caveat(scene)).collect();
        (self.depth, (!notes.is_empty()).then(|| notes.join("; ")))
    }
}

/// What the report must say of a scene that is not looked at on every tick.
fn caveat(scene: &Scene) -> Option<String> {
    (stride(scene) > 1)
        .then(|| format!("depth was measured at every {STRIDE}th tick, and the last"))
}

pub fn on_firkin(work: Work, scene: &Scene, ticks: u32) -> Result<Worst, Error> {
    let mut simulation = Simulation::new(scene)?;
    let step = ours::step_of(work, &mut simulation);
    deepest(simulation, step, scene, looks(work, scene, ticks))
}

pub fn on_peer(peer: &dyn Peer, work: Work, scene: &Scene, ticks: u32) -> Result<Worst, Error> {
    let simulation = Simulation::on(peer.start(scene, None)?, scene);
    deepest(simulation, Simulation::step, scene, looks(work, scene, ticks))
}

fn deepest<'a, S: Stepper>(
    mut simulation: Simulation<'a, S>,
    step: impl Fn(&mut Simulation<'a, S>) -> Result<(), Error>,
    scene: &Scene,
    looks: impl Iterator<Item = bool>,
) -> Result<Worst, Error> {
    let (mut samples, mut worst) = (Vec::new(), Worst::default());
    // The oracle learns from the start which side of each surface a thing is on.
    simulation.measure(&mut samples)?;
    for is_looked_at in looks {
        step(&mut simulation)?;
        if is_looked_at {
            simulation.measure(&mut samples)?;
            let gaps = simulation.linkage().each().map(|(_, link)| link.gap());
            worst.depth = greatest([worst.depth, deepest_of(scene, &samples)]);
            worst.gap = greatest(gaps.chain([worst.gap]));
        }
    }
    Ok(worst)
}

/// For each step of a round of so many ticks, whether the oracle looks after it.
fn looks(work: Work, scene: &Scene, ticks: u32) -> impl Iterator<Item = bool> {
    let (last, stride) = (if work == Work::WholeRun { scene.ticks } else { ticks }, stride(scene));
    (1..=last).map(move |tick| tick.is_multiple_of(stride) || tick == last)
}

fn stride(scene: &Scene) -> u32 {
    let things = scene.bodies.len() + scene.players.len() + scene.movers.len();
    if (0..things).filter(|&thing| is_pushed_out(scene, thing)).count() > FEW { STRIDE } else { 1 }
}

fn deepest_of(scene: &Scene, samples: &[(usize, Sample)]) -> f64 {
    let counted = samples.iter().filter(|(thing, _)| is_pushed_out(scene, *thing));
    greatest(counted.map(|(_, sample)| sample.depth).chain([0.0]))
}

/// Whether an engine is to keep this thing out of others. An overlap of two that it is not, such as
/// a wall and a floor, is the scene's own.
fn is_pushed_out(scene: &Scene, thing: usize) -> bool {
    if let Some(body) = scene.bodies.get(thing) {
        return body.kind == BodyKind::Dynamic;
    }
    let mover = (thing - scene.bodies.len()).checked_sub(scene.players.len());
    mover.map(|place| &scene.movers[place]).is_none_or(|mover| {
        mover.seat.is_none() && matches!(mover.kind, MoverKind::Walker | MoverKind::Projectile)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::benchmarks::scenes;
    use crate::probes::kit::{ball, plain_box, xyz};
    use crate::scene::Body;

    #[test]
    fn only_what_a_run_leaves_in_a_thing_that_moves_counts() {
        let slab = |name, top| plain_box(name, xyz(-5.0, -9.0, -5.0), xyz(5.0, top, 5.0));
        let walls = Scene::new(600).with_body(slab("floor", 0.0)).with_body(slab("twin", -1.0));
        assert_eq!(on_firkin(Work::Tick, &walls, 5), Ok(Worst::default()));

        // A ball of 1 m is caught under a lid that comes down at 0.6 m/s, or 1 cm a tick.
        let mut lid = plain_box("lid", xyz(-5.0, 1.0, -5.0), xyz(5.0, 9.0, 5.0));
        (lid.kind, lid.velocity.y) = (BodyKind::Kinematic, -0.6);
        let press =
            walls.with_body(lid).with_body(Body::new("ball", ball(0.5)).at(xyz(0.0, 0.5, 0.0)));
        let [early, late] =
            [4, 20].map(|ticks| on_firkin(Work::Tick, &press, ticks).unwrap().depth);
        assert!((0.019..0.05).contains(&early) && late > 0.099, "{early} {late}");
    }

    #[test]
    fn only_a_very_large_pile_is_looked_at_in_strides_and_its_last_tick_always() {
        let ticks = |scene: Scene| {
            let looks = (1..).zip(looks(Work::Tick, &scene, 23)).filter(|it| it.1);
            (Vec::from_iter(looks.map(|it| it.0)), caveat(&scene).is_some())
        };
        assert_eq!(ticks(scenes::pile(1, 1_000, 8)), (Vec::from_iter(1..=23), false));
        assert_eq!(ticks(scenes::pile(1, 10_000, 25)), (vec![10, 20, 23], true));
    }
}
