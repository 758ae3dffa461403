//! Joints that are open: by what a tick has left undone, or because they were made or put so.

use super::Coupling;
use crate::math::min;
use crate::tolerance::PARTING_SPEED;
use crate::world::island::rows::Overlaps;
use crate::world::island::{Island, Surroundings};

/// The shares of a whole move that are tried in turn.
const TRIES: [f64; 3] = [1.0, 0.25, 0.04];
/// A move is kept if it closes the joints by this share of what it set out to.
const PROGRESS: f64 = 0.05;

impl Island {
    pub(in crate::world::island) fn note_open_joints(&mut self) {
        self.joints.list.iter_mut().for_each(|joint| joint.is_open = joint.is_stretched());
    }

    /// Whether this tick has opened any by more than its slop.
    pub(in crate::world::island) fn is_stretched(&self) -> bool {
        self.joints.list.iter().any(Coupling::is_stretched)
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
            if self.opening() < before - PROGRESS * most && !self.has_sunk() {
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
    fn is_stretched(&self) -> bool {
        !self.is_open && (0..2).any(|kind| self.error[kind] > self.slop[kind])
    }
}
