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
