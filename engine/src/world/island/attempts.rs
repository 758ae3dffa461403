//! Taking a tick again, with more care, when it has ended badly.
//!
//! A budget guesses what a tick needs, and now and then an impact needs far more. The result shows it:
//! a body is left sunk, or a joint open. Stepping changes nothing in the world, so the island can
//! start again with shorter steps and more sweeps. A tick that ends well pays only for the check.

use super::flight::fly;
use super::timing::is_setting_off;
use super::{Island, Link, Outcome, Results, Surroundings};
use crate::math::{max, min};
use crate::world::islands::{HEAP, Members};

/// What each attempt multiplies the budget by.
const CARE: [f64; 3] = [1.0, 4.0, 16.0];
/// A tick may sink a body by so many slops, and at most so many metres.
const DEEPEST: [f64; 2] = [2.0, 4.5e-3];

impl Island {
    /// Of several attempts, the one that ended best is kept.
    pub fn step(
        &mut self,
        around: &Surroundings,
        members: Members,
        results: &mut Results,
        mut report: impl FnMut(usize, Outcome),
    ) {
        #[cfg(test)]
        crate::testing::spend(if members.slots.len() > HEAP { "steps a heap" } else { "steps" });
        if let Some(outcome) = fly(around, members) {
            return report(members.slots[0], outcome);
        }
        let start = [
            results.points.len(),
            results.contacts.len(),
            results.crushes.len(),
            results.joints.len(),
            results.ends.len(),
        ];
        let mut least = f64::INFINITY;
        self.crushing.clear();
        self.joints.are_strained = false;
        for care in CARE {
            self.yielding.clone_from(&self.crushing);
            let points = results.points.len();
            self.attempt(around, members, care, results);
            let is_last = self.dynamic > HEAP || self.budget.is_a_net;
            let error = if is_last { 0.0 } else { self.error() };
            if error < least || care == CARE[0] {
                least = error;
                results.points.drain(start[0]..points);
                results.contacts.truncate(start[1]);
                results.crushes.truncate(start[2]);
                results.joints.truncate(start[3]);
                results.ends.truncate(start[4]);
                let is_setting_off =
                    is_setting_off([self.first_speed, self.fastest()], around.settings.dt());
                self.unload(around, members, results, |slot, it| {
                    report(
                        slot,
                        Outcome { is_held_awake: it.is_held_awake || is_setting_off, ..it },
                    )
                });
            } else {
                results.points.truncate(points);
            }
            if least <= 1.0 || !least.is_finite() || self.budget.is_spent(least) {
                break;
            }
        }
    }

    /// After a move. What it takes half way through a body may be corrected out of the far side, or
    /// be left impaled, and the end of the tick would not show that.
    pub(super) fn note_plunges(&mut self) {
        let share = |link: &Link| self.deepest(link) / self.thinnest(link);
        if self.dynamic <= HEAP {
            self.worst = self.links_to_hold().map(share).fold(self.worst, max);
        }
    }

    /// The worst that this tick has done, as a share of what it may.
    fn error(&self) -> f64 {
        let sunk = |link: &Link| {
            let allowed = min(DEEPEST[0] * link.slop, DEEPEST[1]);
            self.deepest(link) / max(allowed, link.old_depth + 0.5 * link.slop)
        };
        self.links_to_hold().map(sunk).fold(max(self.stretch(), self.worst), max)
    }

    /// No care would mend a placed overlap, a player's, or that of a kinematic body in a crush.
    fn links_to_hold(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(|link| {
            let gives = || !self.is_firm(link) && !self.is_between_dynamic_bodies(link);
            let is_excused =
                || self.was_placed(link) || (self.has_crushed && gives()) || self.is_a_push(link);
            link.contact.is_near() && !is_excused()
        })
    }
}
