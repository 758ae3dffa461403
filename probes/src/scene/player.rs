//! The players of a scene and their scripts.

use glam::{DVec3, Vec2, Vec3};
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
}

impl Player {
    /// A player that stands still.
    pub fn new(name: impl Into<String>, feet: DVec3) -> Self {
        Self { name: name.into(), feet: feet.as_vec3(), commands: Vec::new() }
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

/// The size and the abilities that a scene's players share. Lengths are in metres, speeds in m/s.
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
        }
    }
}

impl PlayerSettings {
    /// Each setting, with its key in a file.
    pub(super) fn keyed(&mut self) -> [(&'static str, &mut f32); 12] {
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
        ]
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
            ($($field:ident)*) => {$(
                if self.$field != plain.$field {
                    settings.$field = self.$field;
                }
            )*};
        }
        copy_if_changed!(radius height crouch_height walk_speed sprint_speed crouch_speed);
        copy_if_changed!(swim_speed jump_speed step_height max_slope push_force camera_lag);
        settings
    }
}
