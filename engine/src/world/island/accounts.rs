//! Taking back the energy that a tick has made.
//!
//! Lifting a body out of the depth that a step left it with is work, and steps err too. Each group of
//! bodies that have pushed each other pays for its own, out of its motion.

use glam::DVec3;

use super::joints::Ledger;
use super::{Island, Member};
use crate::math::{max, min};
use crate::solver::Rigid;
use crate::world::islands::FEW;

/// A tick may leave unpaid this share of the energy of its motion and springs, and a rise of so many metres,
/// or less if its bodies are small.
const UNPAID: [f64; 2] = [2e-3, 5e-3];
/// Nor may they rise by more than they were sunk, and this share of their inner radius. A flat body
/// has next to no height for a rise to be small beside.
const FLATTEST: f64 = 1e-3;

/// A loop gives under a load, and to close it again is work, tick after tick. It may leave unpaid only this
/// share of its energy and of a rise by its reach.
const STRAINED: f64 = 1e-4;

/// Jointed bodies in flight may pay this share of the energy of their common spin. More would add up
/// to a loss of angular momentum that shows.
const UNSPUN: f64 = 5e-5;

/// The group whose energy is counted together. In a coarse island that is everything.
#[derive(Clone, Copy)]
struct Account(Option<u32>);

impl Account {
    fn has(self, member: &Member) -> bool {
        self.0.is_none_or(|group| member.group == group)
    }
}

impl Island {
    /// Kinetic, and potential in each body's own free acceleration and in springs.
    pub(super) fn energy(&self) -> f64 {
        let bodies = self.members[..self.dynamic].iter();
        bodies.map(|it| self.energy_of(it)).sum::<f64>() + self.joints.energy()
    }

    #[inline]
    fn energy_of(&self, Member { moving, .. }: &Member) -> f64 {
        self.kinetic_energy_aboard(&moving.rigid) + self.potential_energy_aboard(&moving.rigid)
    }

    /// Adds the energy that each body and spring now has, times a `sign`, to what it may have.
    pub(super) fn allow_energy(&mut self, sign: f64) {
        for place in 0..self.dynamic {
            self.members[place].allowed_energy += sign * self.energy_of(&self.members[place]);
        }
        self.joints.allow_energy(sign);
    }

    /// Whether its springs hold more than the rise that may go unpaid.
    pub(super) fn has_a_strong_spring(&self) -> bool {
        self.joints.energy() > self.weight * UNPAID[1]
    }

    /// Whether something other than gravity and steady forces has done work on it in this tick.
    pub(super) fn is_driven(&self) -> bool {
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

    /// `sunk` is the sum of its depths as the tick began, unless it began with an overlap to part. Returns
    /// the most that any group leaves unpaid, as a share of what it may.
    pub(super) fn pay_for_lifting(&mut self, sunk: Option<f64>) -> f64 {
        if !self.members.iter().any(|it| it.was_loaded) {
            return 0.0;
        }
        let Some(sunk) = sunk.filter(|_| !self.is_driven()) else {
            self.joints.forget_credit();
            return 0.0;
        };
        if self.dynamic > FEW {
            return self.settle(Account(None), sunk, self.joints.are_strained);
        }
        let (mut worst, was_strained) = (0.0, self.joints.are_strained);
        for place in 0..self.dynamic {
            let Member { group, was_loaded, .. } = self.members[place];
            if was_loaded && group == place as u32 {
                worst = max(worst, self.settle(Account(Some(group)), sunk, was_strained));
            }
        }
        worst
    }

    fn holders(&self, account: Account) -> impl Iterator<Item = (usize, &Member)> + Clone {
        self.members[..self.dynamic].iter().enumerate().filter(move |it| account.has(it.1))
    }

    fn settle(&mut self, account: Account, sunk: f64, was_strained: bool) -> f64 {
        let mut ledger = self.joints.ledger(|place| account.has(&self.members[place]));
        let gained = |(_, it): (usize, &Member)| self.energy_of(it) - it.allowed_energy;
        let gain = self.holders(account).map(gained).sum::<f64>() + ledger.gain;
        if gain <= 0.0 && ledger.joints == 0 {
            return 0.0;
        }
        let error = self.pay(account, (gain, &mut ledger), sunk, was_strained);
        let members = &self.members;
        self.joints.keep_credit(&ledger, |place| account.has(&members[place]));
        error
    }

    fn pay(
        &mut self,
        account: Account,
        (mut gain, ledger): (f64, &mut Ledger),
        sunk: f64,
        was_strained: bool,
    ) -> f64 {
        let kinetic_of = |(_, it): (usize, &Member)| self.kinetic_energy_aboard(&it.moving.rigid);
        let (holders, is_jointed) = (self.holders(account), ledger.joints > 0);
        let kinetic: f64 = holders.clone().filter(|it| it.1.was_loaded).map(kinetic_of).sum();
        // Joints that give under a spring's load, and are then corrected, take its energy and give it back.
        let swinging = kinetic + 0.5 * ledger.stored;
        if is_jointed && swinging.is_finite() {
            gain = ledger.excess_of(gain, swinging);
        }
        let movings = holders.clone().map(|it| &it.1.moving);
        let mass: f64 = movings.clone().map(|it| 1.0 / it.rigid.inverse_mass).sum();
        let pull = movings.clone().map(|it| it.pull / it.rigid.inverse_mass).sum::<f64>() / mass;
        let rounding = 1e-6 * kinetic + 1e-7 * mass * pull;
        if !(gain > rounding && kinetic > 0.0) {
            return 0.0;
        }
        let reach = movings.clone().map(|it| it.reach).fold(0.0, max);
        let height: f64 = movings.map(|it| it.inner_radius).sum();
        let borne: f64 = holders.filter(|it| self.is_borne(it.0)).map(kinetic_of).sum();
        self.find_wholes();
        self.wholes.retain(|it| account.0.is_none_or(|group| it.group == group));
        let (paid, mut unspun) = (self.take_from_within(gain, borne), 0.0);
        if borne > 0.0 {
            // A stack is lifted out of what its sweeps left, and that would stop whatever sets off on it.
            let least = if self.may_stand() { 1.0 - self.budget.topple } else { 0.0 };
            self.slow_down(account, max(max(1.0 - gain / paid, 0.0).sqrt(), least));
        }
        if gain > paid && is_jointed && (borne == 0.0 || !self.wholes.is_empty()) {
            let overdue = ledger.owe(gain - paid, swinging);
            // A slow spin pays only its part of what a strong spring has gained.
            let share = min(overdue / (self.energy_of_spin() + ledger.stored + rounding), 1.0);
            self.take_from_spin(share);
            unspun = share / UNSPUN;
            gain = paid + overdue;
        }
        let (weight, rise) = (mass * (pull + 1.0), min(0.1 * reach, UNPAID[1]));
        let honest = max(kinetic - gain, 0.0) + ledger.stored;
        let mut unpaid = UNPAID[0] * honest + weight * min(rise, FLATTEST * height + sunk);
        if is_jointed && self.system.joints.has_loops && !was_strained {
            unpaid = min(unpaid, STRAINED * (honest + weight * reach));
            self.joints.are_strained |= gain - paid > unpaid;
        }
        // A tick that made more than it had went wrong, even if it can pay.
        max(max((gain - paid) / unpaid, gain / (honest + weight * rise)), unspun)
    }

    fn slow_down(&mut self, account: Account, scale: f64) {
        // With no friction, nothing can take from angular momentum about the vertical.
        let is_slippery = self.joints.is_empty()
            && self
                .links
                .iter()
                .flat_map(|it| self.patches_of(it))
                .all(|it| it.0.material.friction() == 0.0);
        for place in 0..self.dynamic {
            if !(self.is_borne(place) && account.has(&self.members[place])) {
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
}

/// The spin about the vertical alone that has the body's angular momentum about the vertical.
fn vertical_spin(rigid: &Rigid) -> DVec3 {
    let Some(down) = rigid.acceleration[0].try_normalize() else { return DVec3::ZERO };
    let energy = |spin| rigid.kinetic_energy(DVec3::ZERO, spin);
    down * ((energy(rigid.spin + down) - energy(rigid.spin - down)) / (4.0 * energy(down)))
}
