//! Players who carry bodies.
//!
//! No one can fly on a held body. It is not solid to its holder, anyone else who stands on it knocks
//! it out of the holder's hands, and its weight presses on whatever loose body the holder stands on.
//! A holder in the air lifts nothing that is below its feet.

use glam::{DVec3, Quat, Vec3};

use super::{Player, Server};
use crate::error::{Error, no_longer_than};
use crate::handles::{BodyId, PlayerId};
use crate::limits::MAX_SPEED;
use crate::math::min;
use crate::player::Grip;
use crate::solids::Struck;
use crate::tape::Call;
use crate::world::Effort;

/// Metres a second squared. A loose footing bears no more than its mass times this, so a pebble
/// underfoot is not shot away.
const BEARING: f64 = 200.0;

impl Server {
    /// Has a player pick up a body, or hold it somewhere else: with its centre of mass at `offset`
    /// from the eye, in the world's axes, and turned to `rotation` if there is one.
    ///
    /// Returns whether the player now holds it. It takes only a dynamic body that is within
    /// [reach](crate::PlayerSettings::carry_reach) and that no player stands on, and none while it
    /// is dead, in the air, or within a second of landing on a loose body that is awake. Taking one
    /// drops any other.
    pub fn hold(
        &mut self,
        id: PlayerId,
        body: BodyId,
        offset: Vec3,
        rotation: Option<Quat>,
    ) -> Result<bool, Error> {
        self.told(Call::Hold, (id, body, offset, rotation), |server| {
            let grip = Grip::new(body, offset, rotation)?;
            server.world.body(body)?;
            let Player { state, controller, .. } = server.entry(id)?;
            let mut state = *state;
            controller.check_grip(&mut state, &server.world);
            let has_it =
                !server.is_stood_on(body) && controller.take(&mut state, grip, &server.world);
            server.entry_mut(id)?.state = state;
            Ok(has_it)
        })
    }

    /// Has a player let go of what it holds, which keeps its motion. Returns that body.
    pub fn release(&mut self, id: PlayerId) -> Result<Option<BodyId>, Error> {
        self.told(Call::Release, id, |server| Ok(server.entry_mut(id)?.state.let_go()))
    }

    /// The same, but the body leaves at `velocity` relative to the player. A heavy one leaves more
    /// slowly: the impulse is at most 0.3 s of [`carry_force`](crate::PlayerSettings::carry_force).
    pub fn throw(&mut self, id: PlayerId, velocity: Vec3) -> Result<Option<BodyId>, Error> {
        self.told(Call::Throw, (id, velocity), |server| {
            let velocity = no_longer_than("velocity", velocity, MAX_SPEED)?;
            server.entry(id)?;
            let Player { state, controller, .. } = &mut server.players[id.index()];
            controller.check_grip(state, &server.world);
            let Some(thrown) = state.let_go() else { return Ok(None) };
            let whole = server.world.weldment(thrown);
            let impulse = controller.throw(state, &whole, velocity);
            server.world.exert_on_all(&whole, Effort::Impulse, [impulse, DVec3::ZERO]);
            Ok(Some(thrown))
        })
    }

    fn is_stood_on(&self, body: BodyId) -> bool {
        let Some(whole) = self.world.body(body).is_ok().then(|| self.world.weldment(body)) else {
            return false;
        };
        self.players()
            .any(|it| matches!(it.1.standing_on(), Some(Struck::Body(id)) if whole.has(id)))
    }

    /// Once the players have moved, and before the bodies do.
    pub(super) fn pull_held_bodies(&mut self) {
        for index in 0..self.players.places() as u32 {
            let Some(body) = self.players.at(index).and_then(|it| it.state.holding()) else {
                continue;
            };
            let is_stood_on = self.is_stood_on(body);
            let Player { state, controller, .. } = &mut self.players[index];
            controller.check_grip(state, &self.world);
            if is_stood_on {
                state.let_go();
            }
        }
        for index in 0..self.players.places() as u32 {
            // A force that is not finite, in a scene too extreme to solve, is refused.
            _ = self.pull_held_body(index);
        }
    }

    fn pull_held_body(&mut self, index: u32) -> Option<()> {
        let player = self.players.at(index)?;
        let held = player.state.holding()?;
        let whole = self.world.weldment(held);
        let holders =
            self.players().filter(|it| it.1.holding().is_some_and(|id| whole.has(id))).count();
        let [mut force, torque] =
            player.controller.pull(&player.state, (&self.world, &whole), 1.0 / holders as f64)?;
        if let Some((footing, mass)) = self.loose_footing(player).filter(|_| force.y > 0.0) {
            force.y = min(force.y, BEARING * mass);
            let centre = self.world.body(footing).ok()?.centre_of_mass();
            self.world.apply_force(footing, Vec3::NEG_Y * force.y as f32, centre).ok()?;
        }
        self.world.exert_on_all(&whole, Effort::Force, [force, torque]);
        self.scratch.react(index, force * -self.world.settings().dt(), whole.centre);
        Some(())
    }

    /// The dynamic body under a player, or under the players that it stands on, and its mass.
    fn loose_footing(&self, player: &Player) -> Option<(BodyId, f64)> {
        let below = |footing: &Struck| match *footing {
            Struck::Player(id) => self.player(id).ok()?.standing_on(),
            _ => None,
        };
        let footings = std::iter::successors(player.state.standing_on(), below);
        let Struck::Body(id) = footings.take(self.players.len()).last()? else { return None };
        self.world.body(id).ok().filter(|it| it.is_dynamic()).map(|it| (id, it.mass().into()))
    }
}
