//! A scene under way on another engine, measured as it is on ours.

use super::{Depths, Sample, player_solid, pose_bits};
use crate::oracle::Solid;
use crate::peer::{Peer, Stepper};
use crate::scene::Scene;

pub struct OnPeer<'a> {
    scene: &'a Scene,
    stepper: Box<dyn Stepper + 'a>,
    depths: Depths,
}

impl<'a> OnPeer<'a> {
    pub fn new(peer: &dyn Peer, scene: &'a Scene) -> Self {
        let depths = Depths::new(&scene.map, scene.bodies.len() + scene.players.len());
        Self { scene, stepper: peer.start(scene), depths }
    }

    pub fn step(&mut self) {
        self.stepper.step();
    }

    /// Every thing, with its number.
    pub fn measure(&mut self) -> Vec<(usize, Sample)> {
        let mut samples: Vec<_> = self.stepper.samples().into_iter().enumerate().collect();
        for &(thing, Sample { position, rotation, crouched, .. }) in &samples {
            let solid = match self.scene.bodies.get(thing) {
                Some(body) => Solid::of_shape(&body.shape, position, rotation),
                None => player_solid(position, crouched),
            };
            self.depths.place(thing, solid, pose_bits(position, rotation, crouched));
        }
        self.depths.measure(&mut samples, self.scene.bodies.len(), |_| false);
        samples
    }
}
