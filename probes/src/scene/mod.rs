//! A scene: everything that one simulation starts from, as a plain value that knows no engine.
//!
//! Probes build scenes in code, from f64 values that are rounded to f32 once, here. People write
//! them as TOML. Only reading a file checks the [`limits`].

mod body;
mod check;
mod error;
mod event;
mod filter;
mod hull;
mod joint;
pub mod level;
pub mod limits;
mod map;
mod material;
mod mover;
mod outfit;
mod piece;
mod player;
mod read;
mod script;
#[cfg(test)]
mod tests;
mod things;
mod transform;
mod tuning;
mod water;
mod write;

use glam::{DVec3, Vec3};
use serde::Serialize;

pub use body::{Body, BodyKind, Collider, Shape};
pub use check::{Check, Column};
pub use error::{Fault, SceneError};
pub use event::{Action, Change, Event};
pub use filter::Filter;
pub use hull::HullPoints;
pub use joint::{Adjustment, Axis, Freedom, Joint, JointAction, JointKind, Motor};
pub use map::{MapForm, MapPiece, Mesh};
pub use material::{Combine, Material};
pub use mover::{Mover, MoverKind, Seat};
pub use outfit::{Fitted, Outfit};
pub use piece::{Piece, PieceAction, Stay};
pub use player::{Abilities, Command, Hold, Player, PlayerSettings, TimedCommand};
pub use read::Opened;
pub use script::{Cue, Script};
pub use things::{Thing, names, numbers};
pub use tuning::{Retuning, Tuning};
pub use water::Water;
pub use write::GENERATED;

/// The version of the file format that is written, and the newest that is read.
pub const FORMAT: u32 = 1;

/// The friction of a body or map piece that states none.
const DEFAULT_FRICTION: f32 = 0.5;

/// A key that is left at its default stays out of a case's `inputs`, which so outlive new keys.
fn is_zero(value: &f32) -> bool {
    *value == 0.0
}

fn is_one(value: &f32) -> bool {
    *value == 1.0
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_true(value: &bool) -> bool {
    *value
}

/// A world, what happens in it and what must hold.
///
/// Tick 0 is the start. The step *of* tick `t` leads from the state at `t` to that at `t + 1`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scene {
    /// How many steps to run.
    pub ticks: u32,
    /// Steps a second.
    pub rate: u32,
    /// In m/s².
    pub gravity: Vec3,
    /// Whether bodies at rest may fall asleep.
    pub sleep: bool,
    /// Whether players are carried by the bodies that they stand on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rides: bool,
    /// With one, players are parted from walking movers and from each other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_push_mass: Option<f32>,
    /// The size and the abilities of every player that has none of its own.
    #[serde(skip_serializing_if = "PlayerSettings::is_plain")]
    pub player_settings: PlayerSettings,
    /// Whether walkers that overlap are parted.
    #[serde(skip_serializing_if = "is_true")]
    pub separation: bool,
    /// Whether it is held to the laws, as well as to its checks.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub laws: bool,
    /// The static triangles.
    pub map: Vec<MapPiece>,
    /// What players swim in, and bodies float in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub water: Vec<Water>,
    /// The parts of the map that can come, move and go.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Piece>,
    /// The rigid bodies.
    pub bodies: Vec<Body>,
    /// What holds bodies to each other, or to the world.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub joints: Vec<Joint>,
    /// The players.
    pub players: Vec<Player>,
    /// The movers. With none, a case's inputs have the digest that they had before there were any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub movers: Vec<Mover>,
    /// In the order written, which need not be that of their ticks.
    pub events: Vec<Event>,
    /// Bounds on the trace.
    pub checks: Vec<Check>,
}

impl Scene {
    /// An empty scene at 60 ticks a second, under Earth's gravity, with sleep on.
    pub fn new(ticks: u32) -> Self {
        Self {
            ticks,
            rate: 60,
            gravity: Vec3::new(0.0, -9.81, 0.0),
            sleep: true,
            rides: false,
            player_push_mass: None,
            player_settings: PlayerSettings::default(),
            separation: true,
            laws: false,
            map: Vec::new(),
            water: Vec::new(),
            pieces: Vec::new(),
            bodies: Vec::new(),
            joints: Vec::new(),
            players: Vec::new(),
            movers: Vec::new(),
            events: Vec::new(),
            checks: Vec::new(),
        }
    }

    /// Sets the steps a second.
    #[must_use]
    pub fn rate(self, rate: u32) -> Self {
        Self { rate, ..self }
    }

    /// Sets the gravity.
    #[must_use]
    pub fn gravity(self, gravity: DVec3) -> Self {
        Self { gravity: gravity.as_vec3(), ..self }
    }

    /// Sets whether bodies may sleep.
    #[must_use]
    pub fn sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// Sets whether players ride.
    #[must_use]
    pub fn rides(self, rides: bool) -> Self {
        Self { rides, ..self }
    }

    /// Adds a box of water.
    #[must_use]
    pub fn with_water(mut self, water: Water) -> Self {
        self.water.push(water);
        self
    }

    /// Adds a piece of map.
    #[must_use]
    pub fn with_map(mut self, piece: MapPiece) -> Self {
        self.map.push(piece);
        self
    }

    /// Adds a body.
    #[must_use]
    pub fn with_body(mut self, body: Body) -> Self {
        self.bodies.push(body);
        self
    }

    /// Adds a joint.
    #[must_use]
    pub fn with_joint(mut self, joint: Joint) -> Self {
        self.joints.push(joint);
        self
    }

    /// Does `action` just before the step of `tick`.
    #[must_use]
    pub fn with_event(mut self, tick: u32, action: Action) -> Self {
        self.events.push(Event { tick, action });
        self
    }

    /// Adds a player.
    #[must_use]
    pub fn with_player(mut self, player: Player) -> Self {
        self.players.push(player);
        self
    }

    /// Adds a mover.
    #[must_use]
    pub fn with_mover(mut self, mover: Mover) -> Self {
        self.movers.push(mover);
        self
    }

    /// Removes the thing called `name` just before the step of `tick`.
    #[must_use]
    pub fn with_removal(self, tick: u32, name: impl Into<String>) -> Self {
        self.with_event(tick, Action::Remove(name.into()))
    }

    /// Changes the thing called `name` just before the step of `tick`.
    #[must_use]
    pub fn with_change(self, tick: u32, name: impl Into<String>, change: Change) -> Self {
        self.with_event(tick, Action::Change(name.into(), change.into()))
    }

    /// Adds a check.
    #[must_use]
    pub fn with_check(mut self, check: Check) -> Self {
        self.checks.push(check);
        self
    }
}
