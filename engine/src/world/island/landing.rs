//! The velocity-level solve that ends a step.
//!
//! A heap needs it too. With one solve a step, as in semi-implicit Euler, a falling pile of 10,000
//! bodies sinks eight times as far.

use glam::DVec3;

use super::goal::Goal;
use super::{Island, Surroundings};

impl Island {
    /// After a move. `energy` is that which the step began with, if anything could bounce then.
    pub(super) fn land(
        &mut self,
        around: &Surroundings,
        [step, span]: [f64; 2],
        has_more: bool,
        energy: Option<f64>,
    ) {
        if self.is_in_balance() {
            return self.each_run(|_, run| {
                run.share.manifolds.points.iter_mut().for_each(|point| point.impulse *= 2.0);
            });
        }
        self.stiffen_after_a_move(step, span, has_more);
        self.accelerate(0.5 * step);
        let is_struck = self.note_impacts();
        self.takes_turns = is_struck && self.budget.can_cut();
        self.solve(around, Goal::Land { step, span });
        if is_struck {
            self.bounce(around, step, energy);
        }
    }

    /// Whether every body was still and is borne up, and the move has left it so. The landing would
    /// then give the same impulses again, and add only the error of another solve.
    fn is_in_balance(&self) -> bool {
        let still = self.budget.stillness();
        self.joints.is_empty()
            && self.carrier().is_none_or(|it| it.spin == DVec3::ZERO)
            && self.first_speed <= still
            && self.members[..self.dynamic]
                .iter()
                .all(|it| it.was_loaded && self.speed_aboard(&it.moving) <= still)
    }
}
