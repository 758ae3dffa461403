//! Getting a player out of the map, and then out of bodies.

use glam::DVec3;

use super::walker::Walker;
use super::{Controller, PlayerState};
use crate::geometry::{Convex, Gap};
use crate::math::across;
use crate::solids::{Among, Solids, Struck};
use crate::tolerance::{ARRIVED, SKIN, TOUCH};

/// Each move frees one surface. A square corner takes three; a sharp one, more.
const MAP_MOVES: u32 = 16;
/// Enough for a square corner. Where more would be needed, the skin stays thin.
const SKIN_MOVES: u32 = 3;

impl Controller {
    /// Frees a player from the map, deepest overlap first, and then from bodies by an escape.
    ///
    /// The stages are apart because a body may push the player anywhere that is free, but the
    /// map must never be traded against it.
    #[must_use]
    pub fn push_out(&self, state: &PlayerState, solids: &Solids<'_>) -> PlayerState {
        let (mut state, solids) =
            (PlayerState { crushed_by: None, ..*state }, &solids.for_players());
        if self.thin_skin(&state, solids).is_none() {
            return state;
        }
        state.crushed_by = self.leave_map(&mut state, solids);
        match solids.way_out(&self.capsule(&state).0) {
            Ok(None) => {}
            Ok(Some(shift)) => state.feet += self.slide_out(&state, solids, shift).unwrap_or(shift),
            Err(body) => state.crushed_by = Some(Struck::Body(body)),
        }
        self.with_whole_skin(state, solids).unwrap_or(state)
    }

    /// A shorter move than the long escape by `shift`, if sliding along the map finds one. In a
    /// gully, every straight way from a pebble but one over the top of it can be blocked.
    fn slide_out(&self, state: &PlayerState, solids: &Solids<'_>, shift: DVec3) -> Option<DVec3> {
        let mut slid = (shift.length() > self.settings.radius.into()).then_some(*state)?;
        for _ in 0..MAP_MOVES {
            let Some(found) = solids.deepest(&self.capsule(&slid).0, 0.0, Among::Bodies) else {
                return Some(slid.feet - state.feet).filter(|it| it.length() < shift.length());
            };
            let Struck::Body(body) = solids.struck(found.part) else { break };
            let push = found.gap.normal * (SKIN - found.gap.distance);
            self.drift(&mut slid, &solids.ignoring(body), push);
        }
        None
    }

    /// Moves a player as far along `push` as the solids let it slide, and returns the move.
    fn drift(&self, state: &mut PlayerState, solids: &Solids<'_>, push: DVec3) -> DVec3 {
        let start = state.feet;
        let mut walker = Walker::new(self, solids, start, state.crouched);
        walker.drift(push);
        state.feet = walker.feet;
        state.feet - start
    }

    /// Once the bodies have stepped: moves a player before the kinematic ones that went through where
    /// it stands, and then frees it.
    pub(crate) fn give_way(&self, state: &mut PlayerState, solids: &Solids<'_>) {
        let (solids, shape) = (solids.for_players(), Convex::Round(self.capsule(state).0));
        let others = match state.footing {
            Some(Struck::Body(seat)) if self.settings.rides => solids.ignoring(seat),
            _ => solids,
        };
        let crusher = others.sweep_past(shape, self.dt, |body, push| {
            self.drift(state, &solids.ignoring(body), push)
        });
        *state = self.push_out(state, &solids);
        state.crushed_by = state.crushed_by.or(crusher.map(Struck::Body));
    }

    /// Returns what it is stuck in.
    fn leave_map(&self, state: &mut PlayerState, solids: &Solids<'_>) -> Option<Struck> {
        let mut last = DVec3::ZERO;
        for _ in 0..MAP_MOVES {
            let gap = solids.deepest(&self.capsule(state).0, -0.5 * TOUCH, Among::Map)?.gap;
            // Along a surface that it has just left, or a sharp corner would take hundreds of moves.
            let way =
                if gap.normal.dot(last) < 0.0 { across(gap.normal, last) } else { gap.normal };
            let opening = way.length_squared();
            let is_near = -gap.distance < way.length() * f64::from(self.settings.radius);
            shift(state, if is_near { way / opening } else { gap.normal }, gap, 0.0);
            last = gap.normal;
        }
        solids
            .deepest(&self.capsule(state).0, -TOUCH, Among::Map)
            .map(|found| solids.struck(found.part))
    }

    fn thin_skin(&self, state: &PlayerState, solids: &Solids<'_>) -> Option<Gap> {
        Some(solids.deepest(&self.capsule(state).0, 0.5 * SKIN, Among::Everything)?.gap)
    }

    /// A skin away from all that it touches, if there is room. In a pinch it must stay put, or it
    /// would shiver from side to side.
    fn with_whole_skin(&self, mut state: PlayerState, solids: &Solids<'_>) -> Option<PlayerState> {
        let mut gap = self.thin_skin(&state, solids).filter(|gap| gap.distance >= -TOUCH)?;
        for _ in 0..SKIN_MOVES {
            // A slow slant wears the skin a little on every tick. To give it all back would be a hop.
            let is_worn = gap.distance > 0.5 * SKIN - TOUCH;
            shift(&mut state, gap.normal, gap, if is_worn { 0.5 * SKIN + ARRIVED } else { SKIN });
            let Some(next) = self.thin_skin(&state, solids) else { return Some(state) };
            gap = next;
        }
        None
    }
}

/// Moves the feet along `way`, each unit of which opens `gap` by one, until that is `wanted`.
fn shift(state: &mut PlayerState, way: DVec3, gap: Gap, wanted: f64) {
    state.feet += way * (wanted - gap.distance);
}
