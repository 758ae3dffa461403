//! Choosing how many lanes solve a tick. The bits are the same whichever does.

use super::Solver;
use crate::dynamics::collide::Contacts;
use crate::dynamics::islands::Islands;
use crate::dynamics::{Bodies, WorldSettings};
use crate::math::lanes::Narrow;
#[cfg(target_arch = "x86_64")]
use crate::math::lanes::{Avx2, Avx512};

#[derive(Default)]
pub struct Solvers {
    lone: Solver<f32>,
    narrow: Solver<Narrow>,
    #[cfg(target_arch = "x86_64")]
    avx2: Solver<Avx2>,
    #[cfg(target_arch = "x86_64")]
    avx512: Solver<Avx512>,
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
        if bodies.awake.len() > 8 && Avx512::is_available() {
            return self.avx512.solve(bodies, contacts, islands, settings);
        }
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
