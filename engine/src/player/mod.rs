//! The player: an upright capsule, moved by a pure step so that a client can predict with it.

mod camera;
mod command;
mod foothold;
mod grip;
mod mass;
mod pace;
mod push_out;
mod ride;
mod saved;
mod settings;
mod state;
mod swim;
mod walker;

use glam::{DVec3, Vec3};

pub use command::Command;
pub(crate) use foothold::Foothold;
pub(crate) use grip::Grip;
pub(crate) use ride::Seat;
pub use settings::PlayerSettings;
pub use state::PlayerState;

use crate::error::Error;
use crate::geometry::{AxisBox, Solid};
use crate::limits::MAX_SPEED;
use crate::solids::{Among, Capsule, Solids};
use crate::tolerance::{SLOPE_ROUNDING, TOUCH};
use crate::world::WorldSettings;
use walker::Walker;

/// Moves players. It holds only settings, so one serves any number of them.
#[derive(Clone, Debug)]
pub struct Controller {
    settings: PlayerSettings,
    /// The least upward part of a normal that can be stood on.
    walkable: f64,
    dt: f64,
    /// Along +Y. A player is always upright, and feels no other part of gravity.
    gravity: f64,
}

impl Controller {
    /// For the tick rate and gravity of `world`.
    pub fn new(settings: PlayerSettings, world: &WorldSettings) -> Result<Self, Error> {
        settings.check()?;
        world.check()?;
        Ok(Self::unchecked(settings, world))
    }

    pub(crate) fn unchecked(settings: PlayerSettings, world: &WorldSettings) -> Self {
        let mut controller = Self {
            settings,
            walkable: libm::cos(settings.max_slope.into()) - SLOPE_ROUNDING,
            dt: 0.0,
            gravity: 0.0,
        };
        controller.follow(world);
        controller
    }

    /// What it was made with.
    pub fn settings(&self) -> &PlayerSettings {
        &self.settings
    }

    pub(crate) fn walkable(&self) -> f64 {
        self.walkable
    }

    /// What a player meets of `solids`.
    pub(crate) fn view<'a>(&self, state: &PlayerState, solids: &Solids<'a>) -> Solids<'a> {
        let solids = solids.for_players().holding(state.holding());
        if self.settings.solid && !state.dead { solids } else { solids.without_actors() }
    }

    /// The state of a player that `old` has moved until now.
    pub(crate) fn take_over(
        &self,
        old: &Self,
        state: &PlayerState,
        solids: &Solids<'_>,
    ) -> PlayerState {
        // It stands up again on its next step, once it is clear of any wall that it has grown into.
        let has_grown = self.settings.height > old.settings.height;
        let ducks = has_grown && !self.has_headroom(state, &self.view(state, solids));
        PlayerState { crouched: state.crouched || ducks, ..*state }
    }

    pub(crate) fn follow(&mut self, world: &WorldSettings) {
        (self.dt, self.gravity) = (1.0 / f64::from(world.rate), world.gravity.y.into());
    }

    /// The shape of a player in this state.
    pub fn capsule(&self, state: &PlayerState) -> Capsule {
        Capsule::standing(state.feet, self.settings.radius.into(), self.height(state.crouched))
    }

    pub(crate) fn box_round(&self, state: &PlayerState) -> AxisBox {
        let capsule = self.capsule(state).0;
        AxisBox { centre: capsule.centre(), half: capsule.core.span() * 0.5 + capsule.radius }
    }

    /// One tick: pushes the player out of whatever it is in, then moves it. It meets what
    /// `solids` does, but for sensors and whatever does not meet [players](crate::Filter::PLAYERS).
    /// Only a [solid](PlayerSettings::solid) one meets others, so `solids` must then leave itself out.
    #[must_use]
    pub fn step(&self, state: &PlayerState, command: &Command, solids: &Solids<'_>) -> PlayerState {
        if state.is_out_of_bounds() {
            let (velocity, gait, knockback, carried) = Default::default();
            return PlayerState { velocity, gait, knockback, carried, ..*state };
        }
        let solids = &self.view(state, solids);
        let command = if state.dead { Command::default() } else { *command };
        let ducked = PlayerState { crouched: state.crouched || command.crouch, ..*state };
        let mut state = self.push_out(&ducked, solids);
        state.crouched = command.crouch || (state.crouched && !self.has_headroom(&state, solids));

        let (start, rise) = (state.feet, f64::from(state.velocity.y));
        let room = self.room_to_swim(start, solids);
        state.swimming = room.is_some();
        let mut walker = Walker::new(self, solids, start, state.crouched);
        // One that was just placed on the ground is not marked so yet.
        let grounded = state.is_grounded() || (rise == 0.0 && walker.settle_if_touching());
        let wanted = self.wanted_velocity(&state, &command);
        let pace = self.pace(&mut state, wanted, grounded || room.is_some()).as_dvec3();
        let stride = pace * self.dt;
        let rise = match room {
            Some(room) => self.swim(&mut walker, &command, stride, rise, room),
            None if !grounded => self.fly(&mut walker, stride, rise),
            None if command.jump => self.fly(&mut walker, stride, self.settings.jump_speed.into()),
            None => {
                walker.walk(stride);
                0.0
            }
        };
        let has_walked = state.is_grounded() && walker.footing().is_some();
        let walked = if has_walked { walker.feet - start } else { DVec3::ZERO };
        let made = (walker.feet - start) / self.dt;
        state.lose_speed(pace - made, wanted, self.dt);
        PlayerState {
            feet: walker.feet,
            velocity: made.with_y(rise).as_vec3(),
            footing: walker.footing(),
            steady_for: self.steady_after(&state, grounded || room.is_some()),
            camera: self.camera_after(state.camera, &walker, walked),
            ..state
        }
    }

    /// A step through the air. Returns how fast it now rises, given how fast it did.
    fn fly(&self, walker: &mut Walker, stride: DVec3, rise: f64) -> f64 {
        let after = (rise + self.gravity * self.dt).clamp((-MAX_SPEED).into(), MAX_SPEED.into());
        let was_stopped = walker.fly(stride, 0.5 * (rise + after) * self.dt);
        if was_stopped { 0.0 } else { after }
    }

    /// Moves a player on the level, as far as the solids let it, and keeps it to the ground.
    pub(crate) fn shove(&self, state: &mut PlayerState, shove: DVec3, solids: &Solids<'_>) {
        let solids = self.view(state, solids);
        let mut walker = Walker::new(self, &solids, state.feet, state.crouched);
        if state.is_grounded() {
            walker.walk(shove);
        } else {
            walker.slide(shove, true);
        }
        (state.feet, state.footing) = (walker.feet, walker.footing());
    }

    /// `value` a tick nearer to `target`, which it follows `lag` seconds behind.
    fn eased(&self, value: f64, target: f64, lag: f64) -> f64 {
        let left = (value - target) * lag / (lag + self.dt);
        if left.abs() > TOUCH { target + left } else { target }
    }

    fn height(&self, crouched: bool) -> f64 {
        f64::from(if crouched { self.settings.crouch_height } else { self.settings.height })
    }

    fn has_headroom(&self, state: &PlayerState, solids: &Solids<'_>) -> bool {
        let standing = self.capsule(&PlayerState { crouched: false, ..*state });
        solids.deepest(&standing.0, -TOUCH, Among::Everything).is_none()
    }

    fn wanted_velocity(&self, state: &PlayerState, command: &Command) -> Vec3 {
        let speed = if state.swimming {
            self.settings.swim_speed
        } else if state.crouched {
            self.settings.crouch_speed
        } else if command.sprint {
            self.settings.sprint_speed
        } else {
            self.settings.walk_speed
        };
        Vec3::new(command.heading.x, 0.0, command.heading.y) * speed
    }
}

fn level(vector: DVec3) -> DVec3 {
    vector.with_y(0.0)
}

#[cfg(test)]
mod tests;
