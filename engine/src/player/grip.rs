//! Carrying a body: a servo of limited force that keeps it at a place before the player's eye.

use glam::{DVec3, Quat, Vec3};

use super::{Controller, PlayerState};
use crate::body::{Body, BodyId};
use crate::error::{Error, each_within, unit_rotation};
use crate::geometry::{Convex, Round, Segment, Solid};
use crate::limits::MAX_HALF_SIZE;
use crate::math::{max, min, rotation};
use crate::solids::Struck;
use crate::world::{Weldment, World};

/// The servo closes an error at this rate a second, and by no more than this share in a tick, at
/// which it is critically damped.
const GAIN: [f64; 2] = [20.0, 0.34];
/// A held body is lost once it is so many times the reach away.
const SLACK: f64 = 1.5;
/// Radians a second. A held body is turned no faster.
const FASTEST_TURN: f64 = 10.0;
/// Seconds for which a throw has the carrying force behind it.
const THROW_TIME: f64 = 0.3;
/// Seconds. What was dropped at the speed of a jump is back where it began after so long.
const SETTLING: f32 = 1.0;

/// A body that a player holds, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grip {
    pub body: BodyId,
    /// From the eye to the centre of mass, in the world's axes.
    pub offset: Vec3,
    pub rotation: Option<Quat>,
}

impl Grip {
    pub fn new(body: BodyId, offset: Vec3, rotation: Option<Quat>) -> Result<Self, Error> {
        let offset = each_within("a held body's offset", offset, 2.0 * MAX_HALF_SIZE)?;
        Ok(Self { body, offset, rotation: rotation.map(unit_rotation).transpose()? })
    }
}

impl PlayerState {
    /// The body that it carries.
    pub fn holding(&self) -> Option<BodyId> {
        self.grip.map(|grip| grip.body)
    }

    pub(crate) fn let_go(&mut self) -> Option<BodyId> {
        self.grip.take().map(|grip| grip.body)
    }

    fn whole_velocity(&self) -> DVec3 {
        (self.velocity + self.carried).as_dvec3()
    }
}

impl Controller {
    /// Where the eye is once the camera has caught up.
    fn hands(&self, state: &PlayerState) -> DVec3 {
        state.feet
            + DVec3::Y * (self.height(state.crouched) - 0.5 * f64::from(self.settings.radius))
    }

    fn can_reach(&self, state: &PlayerState, body: &Body, slack: f64) -> bool {
        let radius = slack * f64::from(self.settings.carry_reach);
        let reach = Convex::Round(Round { core: Segment::point(self.hands(state)), radius });
        !state.dead
            && body.is_dynamic()
            && body.gap_from(&reach).is_some_and(|it| it.distance <= 0.0)
    }

    pub(super) fn steady_after(&self, state: &PlayerState, has_traction: bool) -> f32 {
        if has_traction { min(state.steady_for + self.dt as f32, SETTLING) } else { 0.0 }
    }

    /// Returns whether it now holds the body. It takes no new one in the air, nor soon after landing
    /// on what may be falling too, or it could climb on what it had just dropped.
    pub(crate) fn take(&self, state: &mut PlayerState, grip: Grip, world: &World) -> bool {
        let may_fall = match state.footing {
            Some(Struck::Body(id)) => {
                world.body(id).is_ok_and(|it| it.is_dynamic() && !it.is_asleep())
            }
            footing => matches!(footing, Some(Struck::Player(_))),
        };
        let is_steady = state.has_traction() && (!may_fall || state.steady_for >= SETTLING);
        let is_near = || world.body(grip.body).is_ok_and(|it| self.can_reach(state, it, 1.0));
        let has_it = state.holding() == Some(grip.body) || (is_steady && is_near());
        if has_it {
            state.grip = Some(grip);
        }
        has_it
    }

    /// Lets go of a body that is gone, out of reach or no longer loose.
    pub(crate) fn check_grip(&self, state: &mut PlayerState, world: &World) {
        let body = state.holding().and_then(|id| world.body(id).ok());
        if !body.is_some_and(|body| self.can_reach(state, body, SLACK)) {
            state.grip = None;
        }
    }

    /// The force and the torque for the next tick, on the `whole` that a held body is part of. Each of
    /// several holders gives its `share`.
    pub(crate) fn pull(
        &self,
        state: &PlayerState,
        (world, whole): (&World, &Weldment),
        share: f64,
    ) -> Option<[DVec3; 2]> {
        let (grip, strength) = (state.grip?, f64::from(self.settings.carry_force));
        let body = world.body(grip.body).ok()?;
        let (mass, gain) = (whole.mass * share, min(GAIN[0], GAIN[1] / self.dt));
        let gravity = world.settings().gravity.as_dvec3() * whole.gravity_scale;
        let offset = grip.offset.as_dvec3().clamp_length_max(self.settings.carry_reach.into());
        // The player has made this tick's step, and the body has not.
        let error =
            self.hands(state) + offset - state.velocity.as_dvec3() * self.dt - body.centre();
        // No faster than half of the force that is to spare could stop it in time.
        let spare = max(strength / mass - gravity.length(), 0.1 * strength / mass);
        let closing = (error * gain).clamp_length_max((spare * error.length()).sqrt());
        let change = state.whole_velocity() + closing - whole.velocity;
        let mut force = (change / self.dt - gravity) * mass;
        // In the air it must not bring along something to land on, by itself or by a joint.
        let may_be_underfoot = || reaches_below(body, state.feet.y) || !body.ties.is_empty();
        if !state.has_traction() && may_be_underfoot() {
            force.y = min(force.y, 0.0);
        }

        let turn = |to: Quat| rotation::small_turn(body.rotation().as_dquat(), to.as_dquat());
        let (inertia, most) = (whole.inertia * share, 0.5 * strength * whole.reach);
        let angle = grip.rotation.map_or(DVec3::ZERO, turn);
        let stoppable = angle.length() * (most / max((inertia * angle).length(), 1e-30)).sqrt();
        let spin = (angle * gain).clamp_length_max(min(FASTEST_TURN, stoppable));
        let torque = inertia * (spin - body.spin().as_dvec3()) / self.dt;
        Some([force.clamp_length_max(strength), torque.clamp_length_max(most)])
    }

    /// The impulse that sends a `whole` off at `velocity` relative to the player, if it is that strong.
    pub(crate) fn throw(&self, state: &PlayerState, whole: &Weldment, velocity: Vec3) -> DVec3 {
        let change = state.whole_velocity() + velocity.as_dvec3() - whole.velocity;
        let most = f64::from(self.settings.carry_force) * THROW_TIME;
        (change * whole.mass).clamp_length_max(most)
    }
}

/// By its shape: its box is looser the further out it is.
fn reaches_below(body: &Body, height: f64) -> bool {
    let mut reaches = false;
    body.each_part(
        |bounds| f64::from(bounds.min.y) < height,
        |part| reaches |= !part.collider.is_sensor && part.shape.farthest(DVec3::NEG_Y).y < height,
    );
    reaches
}
