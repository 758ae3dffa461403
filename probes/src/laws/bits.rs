//! The two promises that hold to the bit: `rollback`, and that a bystander changes nothing.

use firkin_engine::{Error, Server};
use glam::DVec3;

use super::Law;
use super::verdict::{Finding, Kind, Verdict};
use crate::scene::{Body, Filter, Scene, Shape, Thing, names};
use crate::simulation::{Restorable, Sample};

/// Ticks for which a restored run goes on before the next restore, in turn.
const STRETCHES: [u32; 6] = [1, 2, 3, 5, 8, 13];

/// A copy of a run that is again and again restored from the run's snapshot.
pub struct Rollback<S> {
    restored: S,
    /// The server at the start, which knows nothing that a snapshot leaves out.
    stranger: Server,
    restores: usize,
    ticks_left: u32,
}

impl<S: Restorable> Rollback<S> {
    pub fn new(original: &S) -> Self {
        let (restored, stranger) = (original.clone(), original.server().clone());
        Self { restored, stranger, restores: 0, ticks_left: 0 }
    }

    /// Takes the step that `original` is about to take, and gives the samples after it.
    pub fn step(&mut self, original: &S, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        if self.ticks_left == 0 {
            let mut server = self.stranger.clone();
            for (_, piece) in original.server().world().map().pieces() {
                server.world_mut().offer_piece(&piece.map())?;
            }
            server.restore(&original.server().snapshot())?;
            self.restored = original.continued_on(server);
            self.ticks_left = STRETCHES[self.restores % STRETCHES.len()];
            self.restores += 1;
        }
        self.ticks_left -= 1;
        self.restored.step()?;
        self.restored.sample(samples)
    }
}

/// The scene with one more body, listed first, that tumbles far overhead and meets nothing.
pub fn with_a_bystander(scene: &Scene) -> Scene {
    let longest = names(scene).map(str::len).max().unwrap_or_default();
    let body =
        Body::new("_".repeat(longest + 1), Shape::Box { size: glam::Vec3::new(0.3, 0.5, 0.7) });
    let body = body
        .at(DVec3::Y * 8_000.0)
        .moving(DVec3::new(3.0, 40.0, 1.0))
        .spinning(DVec3::new(5.0, 7.0, 2.0));
    let mut scene = scene.clone();
    scene.bodies.insert(0, Body { filter: Filter::NOTHING, ..body });
    scene
}

/// Notes whether `copies` have the bits of `samples`.
pub fn judge(
    scene: &Scene,
    law: Law,
    [samples, copies]: [&[(usize, Sample)]; 2],
    verdict: &mut Verdict,
) {
    let differs = |place: &usize| {
        copies.get(*place).is_none_or(|copy| copy.1.bits() != samples[*place].1.bits())
    };
    let Some(&(thing, sample)) = (0..samples.len()).find(differs).map(|place| &samples[place])
    else {
        return verdict.plot(law, 0.0);
    };
    verdict.note(law, 2.0, || {
        let clause = match law {
            Law::Rollback => "has other bits after a restore",
            _ => "has other bits beside a body that touches nothing",
        };
        let label = match scene.thing(thing) {
            Thing::Body(body) => body.shape.name(),
            Thing::Player(_) => "player",
            Thing::Mover(_) => "mover",
        };
        let says = format!("`{}` {clause}", scene.thing(thing).name());
        Finding { kind: Kind::new(law, label, clause), thing, place: sample.position.into(), says }
    });
}
