//! What a player is asked to do.

use glam::Vec2;

use crate::error::{Error, in_range};

/// What a player is asked to do. The default is to stand still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Command {
    pub(crate) heading: Vec2,
    pub(crate) sprint: bool,
    pub(crate) crouch: bool,
    pub(crate) jump: bool,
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

    /// Whether to crouch. A player stands up again only where there is room. In water, it dives.
    pub fn crouch(self, crouch: bool) -> Self {
        Self { crouch, ..self }
    }

    /// Whether to jump whenever it is on the ground. In water it swims up, and leaps at a bank.
    pub fn jump(self, jump: bool) -> Self {
        Self { jump, ..self }
    }
}
