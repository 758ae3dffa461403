//! Passing a heavy load through light bodies.
//!
//! A sweep passes on only a light body's share of a load, so a thousand to one takes thousands of
//! them. With ballast the light bodies are nearly as heavy as the rest, and the load gets through
//! in a few. The impulses that this finds are then given to the true masses, whose own errors are
//! local and soon swept out. It is a preconditioner: the answer is that of the true masses.

use super::{Octet, System};
use crate::math::{max, min};

/// Ballast is for bodies lighter than the heaviest by this, times how many bodies there are.
/// At 1, the ballast is as heavy as the load, and the turns diverge.
const RATIO: f32 = 4.0;
/// The least that ballast multiplies an inverse mass by. Taking it off magnifies the rounding of a velocity as much.
const LEAST_SCALE: f32 = 1e-4;

#[derive(Default)]
pub struct Ballast {
    /// The inverse mass that the light bodies are given.
    inverse_mass: f32,
    lightest: f32,
    /// Each body's velocity and true mass as it was loaded.
    held: Vec<[Octet; 2]>,
}

fn inverse_mass(Octet([[.., inverse], _]): &Octet) -> f32 {
    *inverse
}

impl Ballast {
    pub fn is_needed(&mut self, system: &System) -> bool {
        let dynamic = system.masses.iter().map(inverse_mass).filter(|&inverse| inverse > 0.0);
        let (heaviest, count) =
            dynamic.fold((f32::MAX, 0.0), |all, it| (min(all.0, it), all.1 + 1.0));
        (self.inverse_mass, self.lightest) = (heaviest * RATIO * count, system.lightest);
        system.lightest > 2.0 * self.inverse_mass
    }

    /// The most that it lessens a change of speed.
    pub fn damping(&self) -> f32 {
        max(self.inverse_mass / self.lightest, LEAST_SCALE)
    }

    pub fn load(&mut self, system: &mut System) {
        self.held.clear();
        for (velocity, mass) in system.velocities.iter().zip(&mut system.masses) {
            self.held.push([*velocity, *mass]);
            let scale = (self.inverse_mass / inverse_mass(mass)).clamp(LEAST_SCALE, 1.0);
            mass.0.as_flattened_mut().iter_mut().for_each(|part| *part *= scale);
        }
    }

    pub fn unload(&self, system: &mut System) {
        let bodies = system.velocities.iter_mut().zip(&mut system.masses);
        for ((Octet(velocity), mass), [Octet(before), own]) in bodies.zip(&self.held) {
            let scale = min(inverse_mass(own) / self.inverse_mass, 1.0 / LEAST_SCALE);
            if scale > 1.0 {
                let parts = velocity.as_flattened_mut().iter_mut().zip(before.as_flattened());
                parts.for_each(|(now, before)| *now = before + (*now - before) * scale);
            }
            *mass = *own;
        }
    }
}
