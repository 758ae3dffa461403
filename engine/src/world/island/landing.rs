//! The velocity-level solve that ends a step, and the two cases that can do without it.
//!
//! An island in balance would only be given the move's impulses again. A heap that is astir takes
//! semi-implicit Euler steps: all the gravity comes before the move, and what is still closing after
//! it is stopped by the next. Its solves are too rough to gain by the second order.

use glam::DVec3;

use super::goal::Goal;
use super::{Island, Link, Member, Surroundings};
use crate::tolerance::AT_REST;
use crate::world::islands::HEAP;

impl Island {
    /// As the tick begins. A heap that nothing bears is in flight, which is kept exact. One in which
    /// nothing turns is a stack taking up its load, which would sink further.
    pub(super) fn takes_euler_steps(&self) -> bool {
        let bears = |link: &Link| {
            !self.is_between_dynamic_bodies(link)
                && self.points_of(link).iter().any(|it| it.force > 0.0)
        };
        let turns = |it: &Member| it.moving.rigid.spin.length() * it.moving.reach > AT_REST.1;
        self.dynamic > HEAP
            && self.members[..self.dynamic].iter().any(turns)
            && self.joints.is_empty()
            && !self.is_bouncy
            && self.links.iter().rev().any(bears)
    }

    /// After a move. `energy` is that which the step began with, if anything could bounce then.
    pub(super) fn land(
        &mut self,
        around: &Surroundings,
        [step, span]: [f64; 2],
        has_more: bool,
        energy: Option<f64>,
    ) {
        if self.kick == 1.0 && !self.is_bouncy {
            return;
        }
        if self.is_in_balance() {
            return self.each_run(|_, run| {
                run.share.manifolds.points.iter_mut().for_each(|point| point.impulse *= 2.0);
            });
        }
        self.stiffen_after_a_move(step, span, has_more);
        self.accelerate((1.0 - self.kick) * step);
        let is_struck = self.note_impacts();
        self.takes_turns = is_struck && self.budget.can_cut();
        self.solve(around, Goal::Land { step, span });
        if is_struck {
            self.bounce(around, step, energy);
        }
    }

    /// Whether every body was still and is borne up, and the move has left it so.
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
