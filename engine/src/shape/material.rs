//! What a surface is made of.

use crate::error::{Error, in_range};
use crate::limits::MAX_FRICTION;
use crate::math::max;

/// How a surface grips and bounces. The default has friction 0.5, no bounce and no rolling resistance.
///
/// A pair's friction is the geometric mean of the two. Its restitution and its rolling resistance
/// are the larger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    friction: f32,
    restitution: f32,
    rolling_resistance: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self { friction: 0.5, ..Self::SLIPPERY }
    }
}

impl Material {
    pub(crate) const SLIPPERY: Self =
        Self { friction: 0.0, restitution: 0.0, rolling_resistance: 0.0 };

    /// `restitution` is the share of its speed that an impact gives back, from 0 to 1.
    pub fn new(friction: f32, restitution: f32) -> Result<Self, Error> {
        Ok(Self {
            friction: in_range("friction", friction, 0.0, MAX_FRICTION)?,
            restitution: in_range("restitution", restitution, 0.0, 1.0)?,
            ..Self::SLIPPERY
        })
    }

    /// Slows what rolls, which otherwise never stops on the level. The coefficient, from 0 to 1, is
    /// the gradient that a ball or a barrel can just rest on: about 0.01 for a tyre on a road.
    pub fn with_rolling_resistance(self, coefficient: f32) -> Result<Self, Error> {
        let rolling_resistance = in_range("rolling resistance", coefficient, 0.0, 1.0)?;
        Ok(Self { rolling_resistance, ..self })
    }

    /// The coefficient of friction.
    pub fn friction(&self) -> f32 {
        self.friction
    }

    /// The coefficient of restitution.
    pub fn restitution(&self) -> f32 {
        self.restitution
    }

    /// The coefficient of rolling resistance.
    pub fn rolling_resistance(&self) -> f32 {
        self.rolling_resistance
    }

    pub(crate) fn against(self, other: Self) -> Self {
        Self {
            friction: (self.friction * other.friction).sqrt(),
            restitution: max(self.restitution, other.restitution),
            rolling_resistance: max(self.rolling_resistance, other.rolling_resistance),
        }
    }

    pub(crate) fn to_array(self) -> [f32; 3] {
        [self.friction, self.restitution, self.rolling_resistance]
    }

    pub(crate) fn from_array([friction, restitution, rolling]: [f32; 3]) -> Result<Self, Error> {
        Self::new(friction, restitution)?.with_rolling_resistance(rolling)
    }
}
