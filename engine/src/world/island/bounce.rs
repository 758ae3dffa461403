//! Restitution, by Poisson's rule: an impact's impulse is given again, times the coefficient.
//!
//! Impacts that land together, with friction or with unlike coefficients, can make energy by any
//! rule. So a bounce is scaled back to what the landing took.
//!
//! Bodies that only touch take an impact in turn, as in Newton's cradle: a bouncy contact that is neither
//! struck nor loaded is left out of the landing, and is struck in the next instant. This follows the
//! generalized reflections of Smith and others (2012).

use super::goal::Goal;
use super::{Island, Member, Surroundings};
use crate::math::{max, min};
use crate::tolerance::BOUNCE_SPEED;

impl Island {
    /// `before` is the energy as the step began, if anything could bounce then.
    pub(super) fn bounce(&mut self, around: &Surroundings, step: f64, before: Option<f64>) {
        // In a crush or a tear the impulse is all that a kinematic body has, and no measure of the impact.
        if self.joints.is_torn() || self.is_crushed() {
            return;
        }
        let landed = self.energy();
        self.hold_velocities();
        self.solve(around, Goal::Bounce { step });
        if let Some(before) = before.filter(|_| !self.is_driven()) {
            self.hold_to_the_energy(before, landed);
        }
        // A jammed body is struck for ever, and no bounce changes anything.
        let change = |Member { moving, held, .. }: &Member| {
            moving.rigid.velocity.distance(held[0])
                + moving.rigid.spin.distance(held[1]) * moving.reach
        };
        self.is_stalled &=
            self.members.iter().all(|it| change(it) < 0.01 * f64::from(BOUNCE_SPEED));
    }

    fn is_crushed(&self) -> bool {
        self.links.iter().any(|link| link.is_crushing && !self.is_a_push(link))
    }

    /// Scales a bounce back, so that it gives no more than the landing took.
    fn hold_to_the_energy(&mut self, before: f64, landed: f64) {
        // The energy at a share `s` of the bounce is `landed + slope s + curve s²`.
        let change = |Member { moving, held, .. }: &Member| {
            moving
                .rigid
                .kinetic_energy(moving.rigid.velocity - held[0], moving.rigid.spin - held[1])
        };
        let (gain, allowed) = (self.energy() - landed, max(before - landed, 0.0));
        let curve: f64 = self.bodies().iter().map(change).sum();
        if gain > allowed && curve > 0.0 {
            let slope = gain - curve;
            let share =
                min(((slope * slope + 4.0 * curve * allowed).sqrt() - slope) / (2.0 * curve), 1.0);
            for Member { moving, held, .. } in self.bodies() {
                moving.rigid.velocity = held[0].lerp(moving.rigid.velocity, share);
                moving.rigid.spin = held[1].lerp(moving.rigid.spin, share);
            }
        }
    }
}
