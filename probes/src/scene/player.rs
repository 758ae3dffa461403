//! The players of a scene and their scripts.

use glam::{DVec3, Quat, Vec2, Vec3};
use serde::Serialize;

/// What a player is asked to do. The default is to stand still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Command {
    /// World x and z, as a share of full speed: `move` in a file. Its length may pass 1 by
    /// rounding, up to [`MAX_MOVE`](super::limits::MAX_MOVE).
    pub movement: Vec2,
    /// Whether to sprint.
    pub sprint: bool,
    /// Whether to crouch.
    pub crouch: bool,
    /// Whether to jump.
    pub jump: bool,
}

impl Command {
    /// A walk along world x and z.
    pub fn walk(x: f64, z: f64) -> Self {
        Self { movement: Vec2::new(x as f32, z as f32), ..Self::default() }
    }

    /// The same, at a sprint.
    #[must_use]
    pub fn sprinting(self) -> Self {
        Self { sprint: true, ..self }
    }

    /// The same, crouched.
    #[must_use]
    pub fn crouching(self) -> Self {
        Self { crouch: true, ..self }
    }

    /// The same, jumping.
    #[must_use]
    pub fn jumping(self) -> Self {
        Self { jump: true, ..self }
    }
}

/// A command that holds from the step of its tick until the next one's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TimedCommand {
    /// The first tick whose step obeys it.
    pub tick: u32,
    /// What to do.
    pub command: Command,
}

/// A player at the start of a scene.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Player {
    /// Unique among the scene's bodies and players.
    pub name: String,
    /// The lowest point of its capsule.
    pub feet: Vec3,
    /// In rising order of tick.
    pub commands: Vec<TimedCommand>,
    /// Its own, in place of the scene's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<PlayerSettings>,
    /// A number that the engine only keeps.
    #[serde(skip_serializing_if = "super::is_default")]
    pub user_data: u64,
}

/// A body that a player is told to hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hold {
    /// Its name.
    pub body: String,
    /// From the eye to its centre of mass.
    pub offset: Vec3,
    /// How it is to be turned.
    pub rotation: Option<Quat>,
}

impl Player {
    /// A player that stands still.
    pub fn new(name: impl Into<String>, feet: DVec3) -> Self {
        Self {
            name: name.into(),
            feet: feet.as_vec3(),
            commands: Vec::new(),
            settings: None,
            user_data: 0,
        }
    }

    /// Gives it settings of its own.
    #[must_use]
    pub fn with(self, settings: PlayerSettings) -> Self {
        Self { settings: Some(settings), ..self }
    }

    /// Gives a command from `tick` on, in place of any that began at that same tick.
    #[must_use]
    pub fn starting_at(mut self, tick: u32, command: Command) -> Self {
        match self.commands.binary_search_by_key(&tick, |timed| timed.tick) {
            Ok(index) => self.commands[index].command = command,
            Err(index) => self.commands.insert(index, TimedCommand { tick, command }),
        }
        self
    }

    /// The command for the step from `tick` to `tick + 1`.
    pub fn command_at(&self, tick: u32) -> Command {
        let begun = self.commands.partition_point(|timed| timed.tick <= tick);
        self.commands[..begun].last().map_or_else(Command::default, |timed| timed.command)
    }
}

/// The size and the abilities of a player. Lengths are in metres, speeds in m/s.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PlayerSettings {
    pub radius: f32,
    pub height: f32,
    pub crouch_height: f32,
    pub walk_speed: f32,
    pub sprint_speed: f32,
    pub crouch_speed: f32,
    pub swim_speed: f32,
    pub jump_speed: f32,
    pub step_height: f32,
    /// In radians.
    pub max_slope: f32,
    /// In newtons.
    pub push_force: f32,
    /// In seconds.
    pub camera_lag: f32,
    #[serde(skip_serializing_if = "super::is_default")]
    pub abilities: Abilities,
}

/// How a player gathers speed, and what it does to other things.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Abilities {
    /// In m/s², as are the next two. `None` is at once.
    pub acceleration: Option<f32>,
    pub air_acceleration: Option<f32>,
    pub braking: f32,
    /// In kilograms.
    pub mass: Option<f32>,
    pub solid: bool,
    pub max_escape: f32,
    /// In newtons.
    pub carry_force: f32,
    pub carry_reach: f32,
}

impl Default for Abilities {
    fn default() -> Self {
        Self {
            acceleration: None,
            air_acceleration: None,
            braking: 10.0,
            mass: None,
            solid: false,
            max_escape: 1.0,
            carry_force: 1_000.0,
            carry_reach: 2.0,
        }
    }
}

impl From<Abilities> for PlayerSettings {
    fn from(abilities: Abilities) -> Self {
        Self { abilities, ..Self::default() }
    }
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.8,
            crouch_height: 1.2,
            walk_speed: 4.0,
            sprint_speed: 7.0,
            crouch_speed: 2.0,
            swim_speed: 2.5,
            jump_speed: 5.0,
            step_height: 0.35,
            max_slope: std::f32::consts::FRAC_PI_4,
            push_force: 500.0,
            camera_lag: 0.08,
            abilities: Abilities::default(),
        }
    }
}

impl PlayerSettings {
    /// Each setting that is always a number, with its key in a file.
    pub(super) fn keyed(&mut self) -> [(&'static str, &mut f32); 16] {
        [
            ("radius", &mut self.radius),
            ("height", &mut self.height),
            ("crouch_height", &mut self.crouch_height),
            ("walk_speed", &mut self.walk_speed),
            ("sprint_speed", &mut self.sprint_speed),
            ("crouch_speed", &mut self.crouch_speed),
            ("swim_speed", &mut self.swim_speed),
            ("jump_speed", &mut self.jump_speed),
            ("step_height", &mut self.step_height),
            ("max_slope", &mut self.max_slope),
            ("push_force", &mut self.push_force),
            ("camera_lag", &mut self.camera_lag),
            ("braking", &mut self.abilities.braking),
            ("max_escape", &mut self.abilities.max_escape),
            ("carry_force", &mut self.abilities.carry_force),
            ("carry_reach", &mut self.abilities.carry_reach),
        ]
    }

    /// Those that may be `false` instead.
    pub(super) fn optional(&mut self) -> [(&'static str, &mut Option<f32>); 3] {
        let Abilities { acceleration, air_acceleration, mass, .. } = &mut self.abilities;
        [("acceleration", acceleration), ("air_acceleration", air_acceleration), ("mass", mass)]
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    pub fn height_if(&self, crouched: bool) -> f32 {
        if crouched { self.crouch_height } else { self.height }
    }

    /// What is left at its default is left to the engine, so the probes test what a game gets.
    pub fn for_the_engine(&self) -> firkin_engine::PlayerSettings {
        let (mut settings, plain) = (firkin_engine::PlayerSettings::default(), Self::default());
        macro_rules! copy_if_changed {
            ($own:expr, $plain:expr, $($field:ident)*) => {$(
                if $own.$field != $plain.$field {
                    settings.$field = $own.$field;
                }
            )*};
        }
        copy_if_changed!(self, plain, radius height crouch_height walk_speed sprint_speed);
        copy_if_changed!(self, plain, crouch_speed swim_speed jump_speed step_height max_slope);
        copy_if_changed!(self, plain, push_force camera_lag);
        let (own, plain) = (self.abilities, plain.abilities);
        copy_if_changed!(own, plain, acceleration air_acceleration braking mass solid max_escape);
        copy_if_changed!(own, plain, carry_force carry_reach);
        settings
    }
}
