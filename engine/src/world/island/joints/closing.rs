//! Joints that are open: by what a tick has left undone, or because they were made or put so.

use super::Coupling;
use crate::math::{max, min};
use crate::tolerance::PARTING_SPEED;
use crate::world::island::goal::Overlaps;
use crate::world::island::parting::{TRIES, WRENCHED};
use crate::world::island::{Island, Link, Surroundings};

/// A move is kept if it closes the joints by this share of what it set out to.
const PROGRESS: f64 = 0.05;
/// In slops: the most that a tick may open a joint by, and past which one closes slowly.
const WIDEST: f64 = 3.0;
const OPEN: f64 = 4.0;

impl Island {
    pub(in crate::world::island) fn note_open_joints(&mut self) {
        // Contacts close loops too. That shows as a tick that ended badly.
        let has_loops = self.system.joints.has_loops || self.budget.care > 1.0;
        for joint in &mut self.joints.list {
            joint.first_error = joint.error;
            joint.is_open = joint.slops(joint.error) > OPEN;
            joint.keeps_its_gap = self.joints.are_strained;
            joint.may_be_strained = has_loops || joint.tug.is_some();
        }
    }

    /// Whether this tick has opened any by more than its slop.
    pub(in crate::world::island) fn is_stretched(&self) -> bool {
        self.joints.list.iter().any(Coupling::is_stretched)
    }

    /// The most that it has opened any by, as a share of what a tick may.
    pub(in crate::world::island) fn stretch(&self) -> f64 {
        let share = |it: &Coupling| {
            if it.is_open {
                return it.slops(it.opened()) / WIDEST;
            }
            it.slops(it.error) / max(WIDEST, it.slops(it.first_error) + 0.5)
        };
        self.joints.list.iter().map(share).fold(0.0, max)
    }

    /// Draws together those that began the tick open. Joints that disagree can never all close, and
    /// would be pulled to and fro: a move that brings them no nearer, sinks a body or wrenches one open
    /// in another way is taken back.
    pub(in crate::world::island) fn close_joints(&mut self, around: &Surroundings) {
        if !self.joints.list.iter().any(|joint| joint.is_open) {
            return;
        }
        let before = self.opening();
        // The energy that this adds need not be paid for.
        self.allow_energy(-1.0);
        for most in TRIES.map(|share| share * min(PARTING_SPEED * around.settings.dt(), before)) {
            self.hold_poses();
            self.correct_once(around, Overlaps::Old(most as f32));
            if self.opening() < before - PROGRESS * most
                && self.dragged().next().is_none()
                && !self.has_stretched(WRENCHED)
            {
                break;
            }
            self.restore_poses();
            self.look_to_the_next_tick(around);
        }
        self.allow_energy(1.0);
    }

    /// A kinematic body that tows one body into another which cannot give must not drag it through. Sweeps
    /// can stall before its joints are at their strength, so here they are torn. Returns whether any is.
    pub(in crate::world::island) fn tear_for_a_contact(&mut self) -> bool {
        let is_squashed = |link: &Link| {
            self.is_between_dynamic_bodies(link)
                && self.deepest(link) > link.old_depth + WIDEST * link.slop
        };
        let must_tear = self.joints.list.iter().any(|it| it.tug.is_some())
            && self.links.iter().any(is_squashed);
        for joint in self.joints.list.iter_mut().filter(|_| must_tear) {
            joint.is_open |= joint.tug.is_some();
        }
        must_tear
    }

    /// In metres: the root of the sum of the squares of their errors.
    fn opening(&self) -> f64 {
        let squared =
            |it: &Coupling| glam::DVec2::new(it.error[0], it.error[1] * it.reach).length_squared();
        self.joints.list.iter().map(squared).sum::<f64>().sqrt()
    }
}

impl Coupling {
    fn slops(&self, error: [f64; 2]) -> f64 {
        max(error[0] / self.slop[0], error[1] / self.slop[1])
    }

    /// Whether it is open, and may have to open further.
    pub(super) fn gives_way(&self) -> bool {
        self.is_open && self.may_be_strained
    }

    /// The error that must be undone at once. What an open one began with closes slowly.
    pub(super) fn opened(&self) -> [f64; 2] {
        match () {
            () if !self.is_open && !self.keeps_its_gap => self.error,
            () if self.gives_way() => [0.0; 2],
            () => [0, 1].map(|kind| max(self.error[kind] - self.first_error[kind], 0.0)),
        }
    }

    fn is_stretched(&self) -> bool {
        (0..2).any(|kind| self.opened()[kind] > self.slop[kind])
    }
}
