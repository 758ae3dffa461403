//! Carrying a player along with the body that it stands on.

use glam::{DVec3, Vec3};

use super::walker::Walker;
use super::{Controller, PlayerState};
use crate::dynamics::{Body, BodyId, BodyKind, World};
use crate::limits::MAX_SPEED;
use crate::math::capped;
use crate::solids::Struck;
use crate::tolerance::ARRIVED;

/// Where a player is on a body, in that body's own frame.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    body: BodyId,
    place: DVec3,
}

fn underfoot<'a>(state: &PlayerState, world: &'a World) -> Option<(BodyId, &'a Body)> {
    let Some(Struck::Body(id)) = state.footing else { return None };
    Some((id, world.body(id).ok()?))
}

impl PlayerState {
    /// What riding adds to its push. A loose body's motion adds nothing, or a player could push
    /// itself along ever faster.
    pub(super) fn carried_push(&self, world: &World) -> Option<Vec3> {
        let is_loose = |(_, body): (_, &Body)| body.kind() == BodyKind::Dynamic;
        (self.carried != Vec3::ZERO && !underfoot(self, world).is_some_and(is_loose))
            .then_some(self.carried)
    }
}

impl Controller {
    /// The centre of the capsule's round foot, which keeps its distance from a deck that tilts.
    fn ankle(&self, state: &PlayerState) -> DVec3 {
        self.capsule(state).0.core.start
    }

    /// For a player that has just set foot on a body: it is already going along with it, and must
    /// not stand in the way of what else is aboard.
    pub(crate) fn board(&self, state: &mut PlayerState, world: &World) {
        if let Some((_, body)) = underfoot(state, world).filter(|_| self.settings.rides) {
            let arm = self.ankle(state).as_vec3() - body.centre_of_mass();
            state.carried = capped(body.velocity() + body.spin().cross(arm), MAX_SPEED);
        }
    }

    /// To be taken before the bodies step.
    pub(crate) fn seat(&self, state: &PlayerState, world: &World) -> Option<Seat> {
        let (id, body) = underfoot(state, world).filter(|_| self.settings.rides)?;
        Some(Seat { body: id, place: body.frame().local_point(self.ankle(state)) })
    }

    /// Once the bodies have stepped: takes a player to where its seat now is, as far as the other
    /// solids let it. In the air it keeps the velocity that it was last given.
    pub(crate) fn carry(&self, state: &mut PlayerState, seat: Option<Seat>, world: &World) {
        let solids = world.solids().for_players();
        let (motion, solids) = match seat {
            Some(Seat { body, place }) => {
                let there = world.bodies.at(body.index()).frame().world_point(place);
                (there - self.ankle(state), solids.ignoring(body))
            }
            None if state.is_grounded() || state.swimming => (DVec3::ZERO, solids),
            None => (state.carried.as_dvec3() * self.dt, solids),
        };
        state.carried = Vec3::ZERO;
        if motion.length() > ARRIVED {
            let mut walker = Walker::new(self, &solids, state.feet.as_dvec3(), state.crouched);
            let kept = walker.drift(motion);
            state.carried = capped((kept / self.dt).as_vec3(), MAX_SPEED);
            state.feet = walker.feet.as_vec3();
        }
    }
}
