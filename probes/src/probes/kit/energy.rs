//! The energy and the momentum of a run's dynamic bodies, by the oracle.

use glam::DVec3;

use super::{Moment, Run};
use crate::oracle::{Spread, greatest, least};
use crate::scene::{Body, BodyKind, Outfit};

pub struct Mass {
    pub kilograms: f64,
    spread: Spread,
}

impl Mass {
    pub fn of(body: &Body) -> Self {
        Self { kilograms: body.kilograms(), spread: Spread::of_body(&Outfit::of(body)) }
    }

    pub fn centre(&self, moment: &Moment) -> DVec3 {
        moment.position + moment.rotation * self.spread.centre
    }

    /// About its own centre.
    pub fn angular_momentum(&self, moment: &Moment) -> DVec3 {
        let own = self.spread.inertia * (moment.rotation.conjugate() * moment.spin);
        moment.rotation * own * self.kilograms
    }

    pub fn kinetic(&self, moment: &Moment) -> f64 {
        let turning = self.angular_momentum(moment).dot(moment.spin);
        0.5 * (self.kilograms * moment.velocity.length_squared() + turning)
    }
}

impl Run<'_> {
    /// Tick by tick, with heights from y = 0. No body may be removed.
    pub fn energies(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.scene.ticks as usize + 1];
        let bodies = self.scene.bodies.iter().zip(self.tracks());
        for (body, track) in bodies.filter(|(body, _)| body.kind == BodyKind::Dynamic) {
            let mass = Mass::of(body);
            let weight = -f64::from(self.scene.gravity.y * body.gravity_scale) * mass.kilograms;
            for (total, moment) in totals.iter_mut().zip(track) {
                *total += mass.kinetic(moment) + weight * mass.centre(moment).y;
            }
        }
        totals
    }

    /// The most that the energy ever rose above its lowest so far, as a share of what it began with.
    pub fn energy_gain(&self) -> f64 {
        let energies = self.energies();
        let rises = energies.iter().scan(energies[0], |lowest, &energy| {
            *lowest = least([*lowest, energy]);
            Some(energy - *lowest)
        });
        greatest(rises) / energies[0]
    }
}
