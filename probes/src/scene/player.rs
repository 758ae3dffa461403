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
