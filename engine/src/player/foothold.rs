//! The reaction to a player's pushing and carrying, on the loose deck that it stands on. Without it, a
//! player could drive the deck along ever faster from on board.

use glam::DVec3;

use super::{Controller, PlayerState};
use crate::body::{Body, BodyId};
use crate::math::{max, min};
use crate::world::{Effort, World};

/// For one tick. Only what is level counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Foothold {
    deck: BodyId,
    /// The deck's centre and its motion as the tick began.
    centre: DVec3,
    before: [DVec3; 2],
    /// An impulse, and its moment about that centre.
    reaction: [DVec3; 2],
}

fn motion_of(body: &Body) -> [DVec3; 2] {
    [body.velocity().as_dvec3().with_y(0.0), DVec3::Y * f64::from(body.spin().y)]
}

impl Controller {
    pub(crate) fn foothold(&self, state: &PlayerState, world: &World) -> Option<Foothold> {
        let (deck, body) = self.deck(state, world).filter(|it| it.1.is_dynamic())?;
        let (centre, before) = (body.centre(), motion_of(body));
        Some(Foothold { deck, centre, before, reaction: [DVec3::ZERO; 2] })
    }
}

impl Foothold {
    pub fn bear(&mut self, impulse: DVec3, point: DVec3) {
        let impulse = impulse.with_y(0.0);
        self.reaction[0] += impulse;
        self.reaction[1].y += (point - self.centre).cross(impulse).y;
    }

    /// Once the bodies have stepped. It changes the deck's speed by no more than that has, or has just
    /// changed by: legs have no weight, and would shoot away a light board that lies still.
    pub fn press(self, world: &mut World) {
        let [impulse, moment] = self.reaction;
        let Some(deck) = world.body(self.deck).ok().filter(|_| self.reaction != [DVec3::ZERO; 2])
        else {
            return;
        };
        let (whole, now) = (world.weldment(self.deck), motion_of(deck));
        let moment = moment + DVec3::Y * (deck.centre() - whole.centre).cross(impulse).y;
        let speed = |[velocity, spin]: [DVec3; 2]| velocity.length() + spin.length() * whole.reach;
        let allowed = max(speed(now), speed([0, 1].map(|kind| now[kind] - self.before[kind])));
        let share =
            min(allowed / speed([impulse / whole.mass, moment / whole.inertia.y_axis.y]), 1.0);
        world.exert_on_all(&whole, Effort::Impulse, [impulse * share, moment * share]);
    }
}
