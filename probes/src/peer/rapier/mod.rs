//! rapier3d as a [`Peer`]. `docs/bench.md` says how it is set up, and why.

mod joints;
mod player;
mod timed;
mod world;

use firkin_engine::{Error, Map};
use glam::Vec3;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{Capsule, IntegrationParameters, PhysicsWorld, Pose, Vector};

use super::Peer;
use crate::benchmarks::{Tick, Work};
use crate::scene::Scene;
use crate::simulation::{Engine, Stepper};
use world::Running;

#[derive(Clone, Copy, PartialEq)]
pub enum Rapier {
    Default,
    /// For shallow landings, at a cost in time.
    Tuned,
    /// By its name: the default, taking each tick in so many whole steps.
    Stepped(&'static str, u32),
}

impl Rapier {
    fn steps(self) -> u32 {
        if let Rapier::Stepped(_, steps) = self { steps } else { 1 }
    }

    /// In metres: how far ahead of a fast body it looks for contacts.
    fn soft_ccd(self) -> f32 {
        if self == Rapier::Tuned { 1.0 } else { 0.0 }
    }

    fn parameters(self, rate: u32) -> IntegrationParameters {
        let default =
            IntegrationParameters { dt: 1.0 / (rate * self.steps()) as f32, ..Default::default() };
        match self {
            Rapier::Default | Rapier::Stepped(..) => default,
            Rapier::Tuned => IntegrationParameters {
                normalized_prediction_distance: 0.15,
                contact_recycling: false,
                contact_clustering: false,
                ..default
            },
        }
    }
}

impl Engine for Rapier {
    fn start<'a>(&self, scene: &'a Scene, _: Option<&Map>) -> Result<Box<dyn Stepper + 'a>, Error> {
        Ok(Box::new(Running::new(*self, scene)))
    }
}

impl Peer for Rapier {
    fn name(&self) -> &'static str {
        match self {
            Rapier::Default => super::STOCK,
            Rapier::Stepped(name, _) => name,
            Rapier::Tuned => "rapier-tuned",
        }
    }

    fn lacks(&self, scene: &Scene) -> Option<&'static str> {
        world::lacks(scene)
    }

    fn escape(&self, scene: &Scene) -> Vec3 {
        let running = Running::new(*self, scene);
        ours(running.players[0].escape(&running.world))
    }

    fn sweep(&self, scene: &Scene, ends: [Vec3; 2], radius: f32, motion: Vec3) -> Option<f32> {
        let running = Running::new(*self, scene).ready_for_queries();
        let (pose, capsule) = posed_capsule(ends, radius);
        cast(&running.world, &pose, &capsule, theirs(motion))
    }

    fn is_timed_at(&self, work: Work) -> bool {
        timed::is_timed(*self, work)
    }

    fn start_timed(&self, work: Work, scene: &'static Scene) -> Tick {
        timed::start(*self, work, scene)
    }
}

/// About its own centre, where its shape is most exact.
fn posed_capsule([a, b]: [Vec3; 2], radius: f32) -> (Pose, Capsule) {
    let centre = (a + b) / 2.0;
    let capsule = Capsule::new(theirs(a - centre), theirs(b - centre), radius);
    (Pose::from_translation(theirs(centre)), capsule)
}

fn cast(world: &PhysicsWorld, pose: &Pose, capsule: &Capsule, motion: Vector) -> Option<f32> {
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let hit = world.query_pipeline().cast_shape(pose, motion, capsule, options);
    hit.map(|(_, hit)| hit.time_of_impact)
}

/// Rapier has a glam of its own, of another version.
fn theirs(vector: Vec3) -> Vector {
    vector.to_array().into()
}

fn ours(vector: Vector) -> Vec3 {
    vector.to_array().into()
}
