//! Restitution, by Poisson's rule: an impact's impulse is given again, times the coefficient.
//!
//! Impacts that land together, with friction or with unlike coefficients, can make energy by any
//! rule. So a bounce is scaled back to what the landing took.
//!
//! Bodies that only touch take an impact in turn, as in Newton's cradle: a bouncy contact that is neither
//! struck nor loaded is left out of the landing, and is struck in the next instant. This follows the
//! generalized reflections of Smith and others (2012).

use glam::DVec3;

use super::goal::Goal;
use super::{Island, Member, Surroundings};
use crate::math::{max, min};
use crate::solver::Rigid;
use crate::tolerance::BOUNCE_SPEED;

/// A tick may leave unpaid this share of the energy of its motion and springs, and a rise of so many metres,
/// or less if its bodies are small.
const UNPAID: [f64; 2] = [2e-3, 5e-3];
/// Nor may they rise by more than they were sunk, and this share of their inner radius. A flat body
/// has next to no height for a rise to be small beside.
const FLATTEST: f64 = 5e-3;

/// A loop gives under a load, and to close it again is work, tick after tick. It may leave unpaid only this
/// share of its energy and of a rise by its reach.
const STRAINED: f64 = 1e-4;

/// Jointed bodies in flight may pay this share of the energy of their common spin. More would add up
/// to a loss of angular momentum that shows.
const UNSPUN: f64 = 5e-5;

impl Island {
    /// Kinetic, and potential in each body's own free acceleration and in springs.
    pub(super) fn energy(&self) -> f64 {
        let of = |Member { moving, .. }: &Member| {
            self.kinetic_energy_aboard(&moving.rigid) + self.potential_energy_aboard(&moving.rigid)
        };
        self.members[..self.dynamic].iter().map(of).sum::<f64>() + self.joints.energy()
    }

    /// Whether something other than gravity and steady forces has done work on it in this tick.
    fn is_driven(&self) -> bool {
        let (bodies, guests) = self.members.split_at(self.dynamic);
        self.joints.is_driven()
            || bodies.iter().any(|it| {
                it.moving.rigid.acceleration[1] != DVec3::ZERO
                    || self.is_worked_aboard(&it.moving.rigid)
            })
            || guests
                .iter()
                .any(|it| it.was_loaded && self.motion_aboard(&it.moving.rigid) != [DVec3::ZERO; 2])
    }

    /// Lifting a body out of the depth that a step left it with is work, and is paid for out of the
    /// motion of the bodies that are borne up. `start` is the energy as the tick began, and `sunk` the sum
    /// of its depths. Returns what is left unpaid, as a share of what may be.
    pub(super) fn pay_for_lifting(&mut self, start: f64, sunk: f64) -> f64 {
        if !self.members.iter().any(|it| it.was_loaded) || self.is_driven() {
            return 0.0;
        }
        let mut gain = self.energy() - start;
        if gain <= 0.0 && self.joints.is_empty() {
            return 0.0;
        }
        let loaded = self.members[..self.dynamic]
            .iter()
            .filter(|it| it.was_loaded)
            .map(|it| &it.moving.rigid);
        let kinetic: f64 = loaded.map(|it| self.kinetic_energy_aboard(it)).sum();
        // Joints that give under a spring's load, and are then corrected, take its energy and give it back.
        let swinging = kinetic + 0.5 * self.joints.energy();
        if !self.joints.is_empty() && swinging.is_finite() {
            gain = self.joints.excess_of(gain, swinging);
        }
        let rounding = 1e-6 * kinetic + 1e-7 * self.mass * self.members[0].moving.pull;
        if !(gain > rounding && kinetic > 0.0) {
            return 0.0;
        }
        let mut unspun = 0.0;
        let borne = (0..self.dynamic)
            .filter(|&place| self.is_borne(place))
            .map(|place| &self.members[place].moving.rigid);
        let borne: f64 = borne.map(|it| self.kinetic_energy_aboard(it)).sum();
        self.find_wholes();
        let paid = self.take_from_within(gain, borne);
        if borne > 0.0 {
            // A stack is lifted out of what its sweeps left, and that would stop whatever sets off on it.
            let least = if self.may_stand() { 1.0 - self.budget.topple } else { 0.0 };
            self.slow_down(max(max(1.0 - gain / paid, 0.0).sqrt(), least));
        }
        if gain > paid && !self.joints.is_empty() && (borne == 0.0 || !self.wholes.is_empty()) {
            let overdue = self.joints.owe(gain - paid, swinging);
            // A slow spin pays only its part of what a strong spring has gained.
            let share =
                min(overdue / (self.energy_of_spin() + self.joints.energy() + rounding), 1.0);
            self.take_from_spin(share);
            unspun = share / UNSPUN;
            gain = paid + overdue;
        }
        let reach = self.bodies().iter().map(|it| it.moving.reach).fold(0.0, max);
        let (weight, rise) =
            (self.mass * (self.members[0].moving.pull + 1.0), min(0.1 * reach, UNPAID[1]));
        let honest = max(kinetic - gain, 0.0) + self.joints.energy();
        let height: f64 = self.bodies().iter().map(|it| it.moving.inner_radius).sum();
        let mut unpaid = UNPAID[0] * honest + weight * min(rise, FLATTEST * height + sunk);
        if !self.joints.is_empty() && !self.joints.are_strained {
            if self.system.joints.has_loops {
                unpaid = min(unpaid, STRAINED * (honest + weight * reach));
            }
            self.joints.are_strained = gain - paid > unpaid;
        }
        // A tick that made more than it had went wrong, even if it can pay.
        max(max((gain - paid) / unpaid, gain / (honest + weight * rise)), unspun)
    }

    fn slow_down(&mut self, scale: f64) {
        // With no friction, nothing can take from angular momentum about the vertical.
        let is_slippery = self.joints.is_empty()
            && self
                .links
                .iter()
                .flat_map(|it| self.patches_of(it))
                .all(|it| it.0.material.friction() == 0.0);
        for place in 0..self.dynamic {
            if !self.is_borne(place) {
                continue;
            }
            let seat = self.carrier().map(|it| it.seat_of(&self.members[place].moving.rigid));
            let ([velocity, spin], rigid) =
                (seat.unwrap_or_default(), &mut self.members[place].moving.rigid);
            let kept = if is_slippery { vertical_spin(rigid) } else { spin };
            rigid.velocity = velocity + (rigid.velocity - velocity) * scale;
            rigid.spin = kept + (rigid.spin - kept) * scale;
        }
    }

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

/// The spin about the vertical alone that has the body's angular momentum about the vertical.
fn vertical_spin(rigid: &Rigid) -> DVec3 {
    let Some(down) = rigid.acceleration[0].try_normalize() else { return DVec3::ZERO };
    let energy = |spin| rigid.kinetic_energy(DVec3::ZERO, spin);
    down * ((energy(rigid.spin + down) - energy(rigid.spin - down)) / (4.0 * energy(down)))
}
