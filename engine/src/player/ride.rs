//! Carrying a player along with the body that it stands on.

use glam::{DVec3, Vec3};

use super::walker::Walker;
use super::{Controller, PlayerState};
use crate::body::{Body, BodyId};
use crate::limits::MAX_SPEED;
use crate::math::capped;
use crate::solids::Solids;
use crate::tolerance::{ARRIVED, TOUCH};
use crate::world::World;

/// The point of a body that a player goes along with, in that body's own frame, and the way from
/// there to the player's ankle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat {
    body: BodyId,
    place: DVec3,
    offset: DVec3,
}

fn underfoot<'a>(state: &PlayerState, world: &'a World) -> Option<(BodyId, &'a Body)> {
    let id = state.body_underfoot()?;
    Some((id, world.body(id).ok()?))
}

impl Controller {
    /// The centre of the capsule's round foot, which keeps its distance from a deck that tilts.
    fn ankle(&self, state: &PlayerState) -> DVec3 {
        self.capsule(state).0.core.start
    }

    /// For a player that has just set foot on a body: it is already going along with it, and must
    /// not stand in the way of what else is aboard.
    pub(crate) fn board(&self, state: &mut PlayerState, world: &World) {
        if let Some((_, body, arm)) = self.mount(state, world) {
            state.carried = capped(body.velocity() + body.spin().cross(arm.as_vec3()), MAX_SPEED);
        }
    }

    /// The body that it stands on, unless that is loose and smaller than its foot.
    pub(super) fn deck<'a>(
        &self,
        state: &PlayerState,
        world: &'a World,
    ) -> Option<(BodyId, &'a Body)> {
        let bears = |body: &Body| body.colliders.reach >= self.settings.radius.into();
        underfoot(state, world).filter(|(_, body)| !body.is_dynamic() || bears(body))
    }

    /// What it rides, and its arm from that body's centre. A loose body takes it no faster than its
    /// own surface goes.
    fn mount<'a>(
        &self,
        state: &PlayerState,
        world: &'a World,
    ) -> Option<(BodyId, &'a Body, DVec3)> {
        let (id, body) = self.deck(state, world).filter(|_| self.settings.rides)?;
        let (arm, reach) = (self.ankle(state) - body.centre(), body.colliders.reach);
        Some((id, body, if body.is_dynamic() { arm.clamp_length_max(reach) } else { arm }))
    }

    /// For a player on the head of another, which has made this `motion`.
    pub(crate) fn ride_along(
        &self,
        state: &PlayerState,
        motion: DVec3,
        solids: &Solids<'_>,
    ) -> PlayerState {
        let (solids, mut state) = (self.view(state, solids), *state);
        self.drift(&mut state, &solids, motion);
        state
    }

    /// To be taken before the bodies step.
    pub(crate) fn seat(&self, state: &PlayerState, world: &World) -> Option<Seat> {
        let (id, body, arm) = self.mount(state, world)?;
        let point = body.centre() + arm;
        Some(Seat {
            body: id,
            place: body.frame().local_point(point),
            offset: self.ankle(state) - point,
        })
    }

    /// Once the bodies have stepped: takes a player to where its seat now is, as far as the other
    /// solids let it. In the air it keeps the velocity that it was last given.
    /// Returns the body that it has kept its place on.
    pub(crate) fn carry(
        &self,
        state: &mut PlayerState,
        seat: Option<Seat>,
        world: &World,
    ) -> Option<BodyId> {
        let solids = self.view(state, &world.solids());
        let (motion, solids) = match seat {
            Some(Seat { body, place, offset }) => {
                let there = world.bodies.at(body.index()).frame().world_point(place);
                (there + offset - self.ankle(state), solids.ignoring(body))
            }
            None if state.is_grounded() || state.swimming => (DVec3::ZERO, solids),
            None => (state.carried.as_dvec3() * self.dt, solids),
        };
        let goal = state.feet + motion;
        state.carried = Vec3::ZERO;
        if motion.length() > ARRIVED {
            let mut walker = Walker::new(self, &solids, state.feet, state.crouched);
            let kept = walker.drift(motion);
            state.carried = capped((kept / self.dt).as_vec3(), MAX_SPEED);
            state.feet = walker.feet;
        }
        seat.filter(|_| state.feet.distance(goal) <= TOUCH).map(|seat| seat.body)
    }
}
