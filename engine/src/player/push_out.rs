//! Getting a player out of the map, and then out of bodies.

use super::{Controller, PlayerState};
use crate::math::rounding;
use crate::solids::{Among, Escape, Solids, Struck};
use crate::tolerance::{SKIN, TOUCH};

/// Each move frees one surface. A square corner takes three; a sharp one, more.
const MAP_MOVES: u32 = 16;

impl Controller {
    /// Frees a player from the map, deepest overlap first, and then from bodies by an escape.
    ///
    /// The stages are apart because a body may push the player anywhere that is free, but the
    /// map must never be traded against it.
    #[must_use]
    pub fn push_out(&self, state: &PlayerState, solids: &Solids<'_>) -> PlayerState {
        let (mut state, solids) = (*state, &solids.for_players());
        state.crushed_by = self.leave_map(&mut state, solids);
        match solids.escape(&self.capsule(&state)) {
            Escape::Clear => {}
            Escape::Move(shift) => state.feet += shift,
            Escape::Crushed(body) => state.crushed_by = Some(Struck::Body(body)),
        }
        state
    }

    /// Also restores the skin, where grazing moves have worn it thin. Returns what it is stuck in.
    fn leave_map(&self, state: &mut PlayerState, solids: &Solids<'_>) -> Option<Struck> {
        for _ in 0..MAP_MOVES {
            let gap = solids.deepest(&self.capsule(state).0, 0.5 * SKIN, Among::Map)?.gap;
            let feet = state.feet.as_dvec3();
            state.feet =
                (feet + gap.normal * (SKIN + rounding(feet * gap.normal) - gap.distance)).as_vec3();
        }
        solids
            .deepest(&self.capsule(state).0, -TOUCH, Among::Map)
            .map(|found| solids.struck(found.part))
    }
}
