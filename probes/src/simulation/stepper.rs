//! What every engine must do to have a scene run on it.

use firkin_engine::{Error, Map, Server};
use glam::Vec3;

use super::Sample;
use crate::scene::Scene;

/// Firkin, or a peer.
pub trait Engine {
    /// `map` is Firkin's build of the scene's map, if that is at hand.
    fn start<'a>(
        &'a self,
        scene: &'a Scene,
        map: Option<&Map>,
    ) -> Result<Box<dyn Stepper + 'a>, Error>;

    /// Whether its runs can be restored from Firkin's snapshots.
    fn is_firkin(&self) -> bool {
        false
    }
}

/// A scene under way on some engine.
pub trait Stepper {
    /// Does the events of the tick that it is at.
    fn cue(&mut self) -> Result<(), Error>;

    /// Goes on to the next tick.
    fn advance(&mut self) -> Result<(), Error>;

    /// Replaces `samples` with those of the things that are there, by number and with no depth.
    fn sample(&self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error>;

    /// What each joint of the scene bore in the last step. `None` for one that is not there.
    fn loads(&self) -> Vec<Option<Load>>;

    /// Contact points for the viewer, if the engine tells them.
    fn touches(&self) -> Vec<Touch> {
        Vec::new()
    }

    fn step(&mut self) -> Result<(), Error> {
        self.cue().and_then(|()| self.advance())
    }
}

impl Stepper for Box<dyn Stepper + '_> {
    fn cue(&mut self) -> Result<(), Error> {
        (**self).cue()
    }

    fn advance(&mut self) -> Result<(), Error> {
        (**self).advance()
    }

    fn sample(&self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        (**self).sample(samples)
    }

    fn loads(&self) -> Vec<Option<Load>> {
        (**self).loads()
    }

    fn touches(&self) -> Vec<Touch> {
        (**self).touches()
    }
}

/// A run on Firkin, which can go on from a snapshot.
pub trait Restorable: Stepper + Clone {
    fn server(&self) -> &Server;

    /// The same run at the same tick, on another server. Handles outlive a snapshot.
    fn continued_on(&self, server: Server) -> Self;
}

/// What a joint puts on its second body, by the engine's own account.
#[derive(Clone, Copy, Default)]
pub struct Load {
    pub force: Vec3,
    pub torque: Vec3,
}

/// A contact point of one thing, whose `normal` pushes that thing.
#[derive(Clone, Copy)]
pub struct Touch {
    pub thing: usize,
    pub point: Vec3,
    pub normal: Vec3,
    pub separation: f32,
}
