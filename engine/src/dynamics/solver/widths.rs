//! Choosing how many lanes solve a tick. The bits are the same whichever does.

use super::Solver;
use crate::dynamics::collide::Contacts;
use crate::dynamics::islands::Islands;
use crate::dynamics::{Bodies, WorldSettings};
#[cfg(target_arch = "x86_64")]
use crate::math::lanes::Avx2;
use crate::math::lanes::Narrow;

#[derive(Default)]
pub struct Solvers {
    lone: Solver<f32>,
    narrow: Solver<Narrow>,
    #[cfg(target_arch = "x86_64")]
    avx2: Solver<Avx2>,
}

impl Solvers {
    /// With the widest lanes that the processor has and the bodies can fill.
    pub(in crate::dynamics) fn solve(
        &mut self,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        islands: &Islands,
        settings: &WorldSettings,
    ) {
        #[cfg(target_arch = "x86_64")]
        if bodies.awake.len() > 4 && Avx2::is_available() {
            return self.avx2.solve(bodies, contacts, islands, settings);
        }
        if bodies.awake.len() == 1 {
            return self.lone.solve(bodies, contacts, islands, settings);
        }
        self.narrow.solve(bodies, contacts, islands, settings);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn one_body_takes_one_lane_up_to_four_take_four_and_more_take_the_widest() {
        let widths_used = |count| {
            let (mut world, mut solvers) =
                (world_of(&[floor()], &vec![ball_at(0.0, 0.5); count]), Solvers::default());
            world.step_with(&[], |_, bodies, contacts, islands, settings| {
                solvers.solve(bodies, contacts, islands, settings)
            });
            [&solvers.lone.colouring, &solvers.narrow.colouring].map(|it| it.turns_in_a_round > 0)
        };
        assert_eq!([1, 2, 4].map(widths_used), [[true, false], [false, true], [false, true]]);
        #[cfg(target_arch = "x86_64")]
        assert_eq!(widths_used(5), [false, !Avx2::is_available()]);
    }
}
