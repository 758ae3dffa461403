//! Getting a player out of the map, and then out of bodies.

use glam::DVec3;

use super::walker::Walker;
use super::{Controller, PlayerState};
use crate::body::BodyId;
use crate::geometry::{Convex, Gap};
use crate::math::across;
use crate::solids::{Among, Solids, Struck};
use crate::tolerance::{ARRIVED, SKIN, TOUCH};

/// Each move frees one surface. A square corner takes three; a sharp one, more.
const MAP_MOVES: u32 = 16;
/// Each frees it from one body, or follows one curve a part of the way.
const SLIDES_OUT: u32 = 16;
/// A wedge that leaves less than this share of a push is closed: its angle is under 6°.
const LEAST_OPENING: f64 = 0.01;
/// Metres. No way out that slides is looked for if a straight one is this short.
const SHORT: f64 = 0.01;
/// Enough for a square corner. Where more would be needed, the skin stays thin.
const SKIN_MOVES: u32 = 3;

impl Controller {
    /// Frees a player from the map, deepest overlap first, and then from bodies by an escape.
    ///
    /// The stages are apart because a body may push the player anywhere that is free, but the
    /// map must never be traded against it.
    #[must_use]
    pub fn push_out(&self, state: &PlayerState, solids: &Solids<'_>) -> PlayerState {
        let crusher = state.crushed_by;
        let (mut state, solids) =
            (PlayerState { crushed_by: None, ..*state }, &self.view(state, solids));
        if self.thin_skin(&state, solids).is_none() {
            return state;
        }
        state.crushed_by = self.leave_map(&mut state, solids);
        match self.escape(&state, &solids.without_actors()) {
            Ok(None) => self.leave_others(&mut state, solids),
            // What has crushed it all the way through does not then put it out on the other side.
            Ok(Some(shift))
                if matches!(crusher, Some(Struck::Body(press))
                    if solids.leaves_behind(&self.capsule(&state).0, press, shift)) =>
            {
                state.crushed_by = crusher;
            }
            Ok(Some(shift)) => state.feet += shift,
            Err(body) => state.crushed_by = Some(Struck::Body(body)),
        }
        self.with_whole_skin(state, solids).unwrap_or(state)
    }

    /// The shortest move out of the bodies, straight or sliding, that is within its limit. If there is
    /// none, the body that crushes it.
    fn escape(&self, state: &PlayerState, solids: &Solids<'_>) -> Result<Option<DVec3>, BodyId> {
        let most = self.settings.max_escape.into();
        let straight = solids.way_out(&self.capsule(state).0, most);
        let length = straight.map_or(most, |shift| shift.map_or(0.0, DVec3::length));
        let is_short = straight.is_ok() && length <= SHORT;
        let slid = if is_short { None } else { self.slide_out(state, solids) };
        slid.filter(|shift| shift.length() < length).map_or(straight, |shift| Ok(Some(shift)))
    }

    /// A way out that follows what is in the way. In a gully, or between two barrels, every straight
    /// one can be blocked.
    fn slide_out(&self, state: &PlayerState, solids: &Solids<'_>) -> Option<DVec3> {
        let mut slid = *state;
        for _ in 0..SLIDES_OUT {
            let Some(found) = solids.deepest(&self.capsule(&slid).0, 0.0, Among::Bodies) else {
                return Some(slid.feet - state.feet);
            };
            let Struck::Body(body) = solids.struck(found.part) else { break };
            // Once its core is in a body, the nearer side may be the far one.
            if found.gap.distance <= -f64::from(self.settings.radius) {
                break;
            }
            // Each move is the same again in a wedge, so it is made for all that is left at once.
            let (normal, others) = (found.gap.normal, solids.ignoring(body));
            let push = normal * (SKIN - found.gap.distance);
            let made = self.drift(&mut slid, &others, push);
            let share = made.dot(push) / push.length_squared();
            if share < LEAST_OPENING {
                break;
            }
            let (before, rest) = (slid, made * ((1.0 - share) / share));
            self.drift(&mut slid, &others, rest);
            // A round body falls away, and then that is too far.
            let past = solids
                .body_struck(Struck::Body(body))
                .and_then(|it| it.gap_from(&Convex::Round(self.capsule(&slid).0)));
            if let Some(past) = past.map(|it| it.distance - SKIN).filter(|&it| it > SKIN) {
                let short = (1.0 - share) * push.length();
                slid = before;
                self.drift(&mut slid, &others, rest * (short / (short + past)));
            }
        }
        None
    }

    /// Slides it out of another player as far as the world lets it. That one then does the rest.
    fn leave_others(&self, state: &mut PlayerState, solids: &Solids<'_>) {
        let capsule = self.capsule(state).0;
        let found = self.settings.solid.then(|| solids.deepest(&capsule, -TOUCH, Among::Bodies));
        // The one underneath stays put.
        if let Some(Gap { normal, distance }) = found.flatten().map(|it| it.gap) {
            let push =
                if normal.y <= -self.walkable { DVec3::ZERO } else { normal * (SKIN - distance) };
            self.drift(state, &solids.without_actors(), push);
        }
    }

    /// Moves a player as far along `push` as the solids let it slide, and returns the move.
    pub(super) fn drift(&self, state: &mut PlayerState, solids: &Solids<'_>, push: DVec3) -> DVec3 {
        let start = state.feet;
        let mut walker = Walker::new(self, solids, start, state.crouched);
        walker.drift(push);
        state.feet = walker.feet;
        state.feet - start
    }

    /// Once the bodies have stepped: moves a player before the kinematic ones that went through where
    /// it stands, and then frees it. The `seat` that carried it has not.
    pub(crate) fn give_way(
        &self,
        state: &PlayerState,
        seat: Option<BodyId>,
        among: &Solids<'_>,
    ) -> PlayerState {
        let (mut state, shape) = (*state, Convex::Round(self.capsule(state).0));
        let solids = self.view(&state, among).without_actors();
        let others = seat.map_or(solids, |seat| solids.ignoring(seat));
        let crusher = others.sweep_past(shape, self.dt, |body, push| {
            self.drift(&mut state, &solids.ignoring(body), push)
        });
        let state = self.push_out(&state, among);
        PlayerState { crushed_by: state.crushed_by.or(crusher.map(Struck::Body)), ..state }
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
