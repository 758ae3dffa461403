//! What a scene does to its world in mid-run.

use glam::{Quat, Vec2, Vec3};
use serde::Serialize;

use super::{Collider, Filter, Hold, JointAction, PieceAction, PlayerSettings, Retuning, Seat};

/// Something done to the world just before the step of a tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    /// The last tick whose state the event has not touched.
    pub tick: u32,
    /// What is done.
    pub action: Action,
}

/// What an [`Event`] does.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Action {
    /// Takes the body, player or mover of this name out of the world.
    Remove(String),
    /// Brings in the one of this name, which is not there before.
    Add(String),
    /// Moves, strikes or changes the one of this name.
    Change(String, Box<Change>),
    /// Turns the parting of crowds on or off.
    Separation(bool),
    /// Adds, removes or changes the joint of this name.
    Joint(String, JointAction),
    /// Adds, removes or moves the piece of this name.
    Piece(String, PieceAction),
    /// Changes gravity.
    Gravity(Vec3),
}

impl Action {
    /// The name of the thing, the joint or the piece that it is done to.
    pub fn subject(&self) -> Option<&str> {
        match self {
            Self::Remove(name)
            | Self::Add(name)
            | Self::Change(name, _)
            | Self::Joint(name, _)
            | Self::Piece(name, _) => Some(name),
            Self::Separation(_) | Self::Gravity(_) => None,
        }
    }

    /// Whether it is done to the thing of this name, or has a player take it.
    pub fn names(&self, name: &str) -> bool {
        self.subject() == Some(name)
            || matches!(self, Self::Change(_, it) if it.held_body() == Some(name))
    }
}

/// Each field that is set is applied, in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Change {
    /// Of a body.
    #[serde(skip_serializing_if = "super::is_default")]
    pub retuning: Retuning,
    /// A body's or a mover's position, or a player's feet.
    pub position: Option<Vec3>,
    /// Of a body.
    pub rotation: Option<Quat>,
    /// Of any thing. A player is launched.
    pub velocity: Option<Vec3>,
    /// Of a body.
    pub spin: Option<Vec3>,
    /// The pose that a kinematic body goes to in this tick, and stops at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<(Vec3, Quat)>,
    /// Of all of a body's parts.
    pub filter: Option<Filter>,
    /// A part that a body gains.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub add_part: Option<Collider>,
    /// The number of one that it loses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remove_part: Option<u32>,
    /// In N s.
    pub impulse: Option<Vec3>,
    /// In N m s.
    pub angular_impulse: Option<Vec3>,
    /// In N, for one tick.
    pub force: Option<Vec3>,
    /// In N m, for one tick.
    pub torque: Option<Vec3>,
    /// Where in the world the impulse and the force act; `None` for the centre of mass.
    pub point: Option<Vec3>,
    /// Of a player.
    pub dead: Option<bool>,
    /// A player's from now on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<PlayerSettings>,
    /// What a player takes hold of, or nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<Option<Hold>>,
    /// The velocity at which it throws what it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub throw: Option<Vec3>,
    /// A mover's velocity along x and z.
    pub steer: Option<Vec2>,
    /// A mover's new seat, or none.
    pub seat: Option<Option<Seat>>,
    /// Whether a mover is ejected from solids, once.
    pub eject: bool,
    /// The last tick before whose step all this is done again.
    pub until: Option<u32>,
}

impl Change {
    /// Whether a body is no longer built as it was.
    pub fn is_a_refit(&self) -> bool {
        self.filter.is_some() || self.changes_the_parts() || self.retuning != Retuning::default()
    }

    pub fn changes_the_parts(&self) -> bool {
        self.add_part.is_some() || self.remove_part.is_some()
    }

    /// The name of the body that it has a player take.
    pub fn held_body(&self) -> Option<&str> {
        Some(&self.hold.as_ref()?.as_ref()?.body)
    }

    /// Whether the thing may then overlap what it did not before.
    pub fn is_a_placement(&self) -> bool {
        self.position.is_some()
            || self.rotation.is_some()
            || self.filter.is_some()
            || self.changes_the_parts()
            || self.retuning.kind.is_some()
            || self.seat.is_some()
            || self.settings.is_some()
            || self.eject
    }
}
