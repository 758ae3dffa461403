//! The player: an upright capsule, moved by a pure step so that a client can predict with it.

mod push_out;
mod settings;
mod walker;

use glam::{DVec3, Vec2, Vec3};

pub use settings::PlayerSettings;

use crate::dynamics::{Pusher, WorldSettings};
use crate::error::{Error, in_range, position};
use crate::limits::MAX_SPEED;
use crate::solids::{Among, Capsule, Solids, Struck};
use crate::tolerance::TOUCH;
use walker::Walker;

/// What a player is asked to do. The default is to stand still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Command {
    heading: Vec2,
    sprint: bool,
    crouch: bool,
    jump: bool,
}

impl Command {
    /// To move along the world's x and z, at full speed for a length of 1. A longer heading is
    /// shortened to 1; one that is not finite is refused.
    pub fn moving(heading: Vec2) -> Result<Self, Error> {
        for part in heading.to_array() {
            in_range("heading", part, f32::MIN, f32::MAX)?;
        }
        Ok(Self { heading: heading.as_dvec2().clamp_length_max(1.0).as_vec2(), ..Self::default() })
    }

    /// Whether to sprint. A crouching player does not.
    pub fn sprint(self, sprint: bool) -> Self {
        Self { sprint, ..self }
    }

    /// Whether to crouch. A player stands up again only where there is room.
    pub fn crouch(self, crouch: bool) -> Self {
        Self { crouch, ..self }
    }

    /// Whether to jump whenever it is on the ground.
    pub fn jump(self, jump: bool) -> Self {
        Self { jump, ..self }
    }
}

/// All that carries over from one step of a player to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerState {
    feet: Vec3,
    velocity: Vec3,
    grounded: bool,
    crouched: bool,
    dead: bool,
    crushed_by: Option<Struck>,
}

impl PlayerState {
    /// Alive, upright and at rest. Its first step finds out whether it is on the ground.
    pub fn new(feet: Vec3) -> Result<Self, Error> {
        let feet = position("feet", feet)?;
        Ok(Self {
            feet,
            velocity: Vec3::ZERO,
            grounded: false,
            crouched: false,
            dead: false,
            crushed_by: None,
        })
    }

    /// The same, but crouched: for a place with no room to stand.
    pub fn crouching(feet: Vec3) -> Result<Self, Error> {
        Ok(Self { crouched: true, ..Self::new(feet)? })
    }

    /// The lowest point of its capsule. Standing, that is 0.5 mm off the ground.
    pub fn feet(&self) -> Vec3 {
        self.feet
    }

    /// What collisions left of the level velocity that it wanted, and how fast it rises or falls
    /// through the air.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.grounded
    }

    /// Whether it is crouching.
    pub fn is_crouched(&self) -> bool {
        self.crouched
    }

    /// Whether it is dead.
    pub fn is_dead(&self) -> bool {
        self.dead
    }

    /// A dead player takes no commands and stops no bodies. It still falls and is pushed aside.
    pub fn set_dead(&mut self, dead: bool) {
        self.dead = dead;
    }

    /// What it is stuck in, if the last push-out found no way to free it.
    pub fn crushed_by(&self) -> Option<Struck> {
        self.crushed_by
    }
}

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
        let mut controller = Self {
            settings,
            walkable: libm::cos(settings.max_slope.into()) - 1e-6,
            dt: 0.0,
            gravity: 0.0,
        };
        controller.follow(world);
        Ok(controller)
    }

    pub(crate) fn follow(&mut self, world: &WorldSettings) {
        (self.dt, self.gravity) = (1.0 / f64::from(world.rate), world.gravity.y.into());
    }

    /// The shape of a player in this state.
    pub fn capsule(&self, state: &PlayerState) -> Capsule {
        Capsule::standing(
            state.feet.as_dvec3(),
            self.settings.radius.into(),
            self.height(state.crouched),
        )
    }

    /// One tick: pushes the player out of whatever it is in, then moves it.
    #[must_use]
    pub fn step(&self, state: &PlayerState, command: &Command, solids: &Solids<'_>) -> PlayerState {
        let command = if state.dead { Command::default() } else { *command };
        let ducked = PlayerState { crouched: state.crouched || command.crouch, ..*state };
        let mut state = self.push_out(&ducked, solids);
        state.crouched = command.crouch || (state.crouched && !self.has_headroom(&state, solids));

        let start = state.feet.as_dvec3();
        let mut walker = Walker::new(self, solids, start, state.crouched);
        let stride = self.wanted_velocity(&state, &command).as_dvec3() * self.dt;
        // One that was just placed on the ground is not marked so yet.
        let grounded = state.grounded || (state.velocity.y == 0.0 && walker.settle_if_touching());
        let rise = if grounded && !command.jump {
            state.grounded = walker.walk(stride);
            0.0
        } else {
            let rise =
                f64::from(if grounded { self.settings.jump_speed } else { state.velocity.y });
            let after =
                (rise + self.gravity * self.dt).clamp((-MAX_SPEED).into(), MAX_SPEED.into());
            let flight = walker.fly(stride, 0.5 * (rise + after) * self.dt);
            state.grounded = flight.has_landed;
            if flight.was_stopped { 0.0 } else { after }
        };
        state.feet = walker.feet.as_vec3();
        state.velocity = ((walker.feet - start) / self.dt).with_y(rise).as_vec3();
        state
    }

    fn height(&self, crouched: bool) -> f64 {
        f64::from(if crouched { self.settings.crouch_height } else { self.settings.height })
    }

    fn has_headroom(&self, state: &PlayerState, solids: &Solids<'_>) -> bool {
        let standing = self.capsule(&PlayerState { crouched: false, ..*state });
        solids.deepest(&standing.0, -TOUCH, Among::Everything).is_none()
    }

    fn wanted_velocity(&self, state: &PlayerState, command: &Command) -> Vec3 {
        let speed = if state.crouched {
            self.settings.crouch_speed
        } else if command.sprint {
            self.settings.sprint_speed
        } else {
            self.settings.walk_speed
        };
        Vec3::new(command.heading.x, 0.0, command.heading.y) * speed
    }

    /// It pushes with the velocity that it wants: what it pushes is what stopped it having that.
    pub(crate) fn pusher(
        &self,
        index: u32,
        state: &PlayerState,
        command: &Command,
    ) -> Option<Pusher> {
        (!state.dead).then(|| Pusher {
            index,
            capsule: self.capsule(state).0,
            velocity: self.wanted_velocity(state, command),
            force: self.settings.push_force,
        })
    }
}

fn level(vector: DVec3) -> DVec3 {
    vector.with_y(0.0)
}
