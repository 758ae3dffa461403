//! Joints that are open: by what a tick has left undone, or because they were made or put so.

use super::Coupling;
use crate::math::{max, min};
use crate::tolerance::PARTING_SPEED;
use crate::world::island::goal::Overlaps;
use crate::world::island::parting::TRIES;
use crate::world::island::{Island, Surroundings};

/// A move is kept if it closes the joints by this share of what it set out to.
const PROGRESS: f64 = 0.05;
/// In slops: the most that a tick may open a joint by, and past which one closes slowly.
const WIDEST: f64 = 3.0;
const OPEN: f64 = 4.0;

impl Island {
    pub(in crate::world::island) fn note_open_joints(&mut self) {
        for joint in &mut self.joints.list {
            joint.first_slops = joint.slops();
            joint.is_open = joint.first_slops > OPEN;
        }
    }

    /// Whether this tick has opened any by more than its slop.
    pub(in crate::world::island) fn is_stretched(&self) -> bool {
        self.joints.list.iter().any(Coupling::is_stretched)
    }

    /// The most that it has opened any by, as a share of what a tick may.
    pub(in crate::world::island) fn stretch(&self) -> f64 {
        let closed = self.joints.list.iter().filter(|it| !it.is_open);
        closed.map(|it| it.slops() / max(WIDEST, it.first_slops + 0.5)).fold(0.0, max)
    }

    /// Draws together those that began the tick open. Joints that disagree can never all close, and
    /// would be pulled to and fro: a move that brings them no nearer, or sinks a body, is taken back.
    pub(in crate::world::island) fn close_joints(&mut self, around: &Surroundings) {
        if !self.joints.list.iter().any(|joint| joint.is_open) {
            return;
        }
        let (before, energy) = (self.opening(), self.energy());
        for most in TRIES.map(|share| share * min(PARTING_SPEED * around.settings.dt(), before)) {
            self.hold_poses();
            self.correct_once(around, Overlaps::Old(most as f32));
            if self.opening() < before - PROGRESS * most && self.dragged().next().is_none() {
                break;
            }
            self.restore_poses();
            self.look_to_the_next_tick(around);
        }
        self.joints.lifted += self.energy() - energy;
    }

    /// In metres: the root of the sum of the squares of their errors.
    fn opening(&self) -> f64 {
        let squared =
            |it: &Coupling| glam::DVec2::new(it.error[0], it.error[1] * it.reach).length_squared();
        self.joints.list.iter().map(squared).sum::<f64>().sqrt()
    }
}

impl Coupling {
    fn slops(&self) -> f64 {
        max(self.error[0] / self.slop[0], self.error[1] / self.slop[1])
    }

    fn is_stretched(&self) -> bool {
        !self.is_open && (0..2).any(|kind| self.error[kind] > self.slop[kind])
    }
}
