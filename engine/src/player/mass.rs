//! A player as the bodies feel it: legs of limited strength, and perhaps a mass behind them.
//!
//! The mass is a dynamic capsule that joins each island for one tick. Its motion there is thrown
//! away, and the player takes only the impulses that it was given.

use glam::{DVec3, Vec3};

use super::{Controller, PlayerState};
use crate::geometry::Convex;
use crate::limits::MAX_SPEED;
use crate::math::{capped, flush, max, min};
use crate::solids::Struck;
use crate::tolerance::SKIN;
use crate::world::{Pusher, World};

/// A body that goes at this share of a player's speed is keeping up, but for rounding.
const KEEPING_UP: f32 = 0.99;

impl PlayerState {
    pub(super) fn has_traction(&self) -> bool {
        self.is_grounded() || self.swimming
    }
}

impl Controller {
    /// It pushes with the velocity that it wants: what it pushes is what stopped it having that.
    /// With a mass it has nothing to push against in the air, and that mass bears on its footing.
    pub(crate) fn legs(&self, state: &PlayerState, world: &World) -> Option<Pusher> {
        let has_mass = self.settings.mass.is_some();
        let own = state.gait + state.knockback;
        // Nothing takes the reaction in the air, and hop by hop it would drive what it jumps from.
        let own =
            if state.has_traction() || state.carried == Vec3::ZERO { own } else { Vec3::ZERO };
        let deck = self.deck(state, world).map(|(id, _)| id);
        (!state.dead && (!has_mass || state.has_traction())).then(|| {
            Pusher::legs(self.capsule(state).0, own + state.carried, self.settings.push_force)
                .passing([state.holding(), deck])
        })
    }

    /// For a player that has stepped from `before` to `state`. It also says whether that step was
    /// stopped only by a body that is about to move on, and so must cost it no speed.
    pub(crate) fn mass(
        &self,
        [before, state]: [&PlayerState; 2],
        world: &World,
    ) -> Option<(Pusher, bool)> {
        let (mass, capsule) = (self.settings.mass.filter(|_| !state.dead)?, self.capsule(state).0);
        let Some((id, deck)) = self.deck(state, world).filter(|it| it.1.is_dynamic()) else {
            // Against a body, it still has the velocity that the step may have taken from it, to
            // share. Otherwise it goes over that step again, and so no further than it has gone.
            let coasting = self.coasting([before, state]).0;
            let follows = self.follows(state, coasting + state.carried, world);
            // One that has only just come to it may be about to step on to it.
            let is_stopped =
                f64::from((coasting - state.velocity).with_y(0.0).length()) * self.dt > SKIN;
            let (own, retraced) = if follows.is_some_and(|is_following| is_following || is_stopped)
            {
                (coasting, 0.0)
            } else {
                (state.velocity, self.dt)
            };
            let capsule = capsule.shifted(own.as_dvec3() * -retraced);
            let own = if state.is_grounded() { own.with_y(0.0) } else { own };
            let pusher = Pusher::mass(capsule, own + state.carried, mass);
            return Some((
                pusher.passing([state.holding(), state.body_underfoot()]),
                follows == Some(true),
            ));
        };
        // It goes with the surface, so its walking drags nothing along.
        let normal = deck.gap_from(&Convex::Round(capsule))?.normal;
        let arm = capsule.core.start - normal * capsule.radius - deck.centre();
        let surface = deck.velocity() + deck.spin().cross(arm.as_vec3());
        let has_landed = !before.is_grounded();
        let fall = min(before.velocity.y + before.carried.y, surface.y);
        let velocity = if has_landed { surface.with_y(fall) } else { surface };
        let pusher = Pusher::mass(capsule, velocity, mass).weighing_on(id, self.gravity as f32);
        Some((pusher.passing([state.holding(), None]), false))
    }

    /// If it is against a loose body, whether it follows one that goes ahead as fast as its `velocity`.
    fn follows(&self, state: &PlayerState, velocity: Vec3, world: &World) -> Option<bool> {
        let (shape, mut follows) = (Convex::Round(self.capsule(state).0), None);
        self.view(state, &world.solids()).each_contact(
            &shape,
            2.0 * SKIN,
            |struck, _, gap, point| {
                let Struck::Body(id) = struck else { return };
                let body = world.bodies.at(id.index());
                if body.is_dynamic() && state.footing != Some(struck) {
                    let surface =
                        body.velocity() + body.spin().cross((point - body.centre()).as_vec3());
                    let [own, theirs] = [velocity, surface].map(|it| -gap.normal.as_vec3().dot(it));
                    *follows.get_or_insert(false) |= own > 0.0 && theirs > KEEPING_UP * own;
                }
            },
        );
        follows
    }

    /// The velocity that it would have if its step had met nothing, and the knockback in that.
    fn coasting(&self, [before, state]: [&PlayerState; 2]) -> (Vec3, Vec3) {
        let knockback = self.braked(before.knockback, before.has_traction()).0;
        let fallen = before.velocity.y + (self.gravity * self.dt) as f32;
        let rise = if before.has_traction() { state.velocity.y } else { fallen };
        ((before.velocity + knockback - before.knockback).with_y(rise), knockback)
    }

    /// Gives a player the `impulse` that its mass took from the bodies in this tick.
    pub(crate) fn recoil(&self, before: &PlayerState, state: &mut PlayerState, impulse: DVec3) {
        let change = capped((impulse / f64::from(self.settings.kilograms())).as_vec3(), MAX_SPEED);
        let (velocity, knockback) = self.coasting([before, state]);
        // An impact first stops its run, and only the rest knocks it back.
        let (level, way) = (change.with_y(0.0), change.with_y(0.0).normalize_or_zero());
        let stopped = min(max((knockback - velocity).dot(way), 0.0), level.length());
        state.gait = (state.gait + way * min(stopped, max(-state.gait.dot(way), 0.0))).map(flush);
        state.knockback = capped(knockback + level - way * stopped, MAX_SPEED).map(flush);
        let rise = if state.is_grounded() { 0.0 } else { velocity.y + change.y };
        state.velocity = (velocity + level).with_y(rise.clamp(-MAX_SPEED, MAX_SPEED)).map(flush);
    }
}
