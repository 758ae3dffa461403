//! What a surface is made of.

use crate::error::{Error, in_range};
use crate::limits::MAX_FRICTION;
use crate::math::{max, min};
use crate::snapshot::{Reader, SnapshotError, Writer, checked};

/// How a pair's friction, or its restitution, comes of its two materials'. Of two rules the later in
/// this list wins, as in glTF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Combine {
    /// The geometric mean of two frictions, and the larger of two restitutions.
    #[default]
    Usual,
    /// Half their sum, unless the other has a rule below: what a glTF material with no rule means.
    WeakAverage,
    /// Their product.
    Multiply,
    /// The larger.
    Maximum,
    /// The smaller.
    Minimum,
    /// Half their sum.
    Average,
}

impl Combine {
    const ALL: [Self; 6] = [
        Self::Usual,
        Self::WeakAverage,
        Self::Multiply,
        Self::Maximum,
        Self::Minimum,
        Self::Average,
    ];

    #[inline]
    fn of(self, a: f32, b: f32, usual: f32) -> f32 {
        match self {
            Self::Usual => usual,
            Self::Multiply => a * b,
            Self::Maximum => max(a, b),
            Self::Minimum => min(a, b),
            Self::WeakAverage | Self::Average => 0.5 * (a + b),
        }
    }
}

/// How a surface grips and bounces. The default has friction 0.5, no bounce and no rolling resistance.
///
/// A pair's friction is the geometric mean of the two. Its restitution and its rolling resistance
/// are the larger. A [`Combine`] rule changes the first two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    friction: f32,
    restitution: f32,
    rolling_resistance: f32,
    /// For friction, and for restitution.
    rules: [Combine; 2],
}

impl Default for Material {
    fn default() -> Self {
        Self { friction: 0.5, ..Self::SLIPPERY }
    }
}

impl Material {
    pub(crate) const SLIPPERY: Self = Self {
        friction: 0.0,
        restitution: 0.0,
        rolling_resistance: 0.0,
        rules: [Combine::Usual; 2],
    };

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

    /// Sets how its friction combines with another's.
    #[must_use]
    pub fn with_friction_rule(self, rule: Combine) -> Self {
        Self { rules: [rule, self.rules[1]], ..self }
    }

    /// Sets how its restitution combines with another's.
    #[must_use]
    pub fn with_restitution_rule(self, rule: Combine) -> Self {
        Self { rules: [self.rules[0], rule], ..self }
    }

    /// How its friction combines with another's.
    pub fn friction_rule(&self) -> Combine {
        self.rules[0]
    }

    /// How its restitution combines with another's.
    pub fn restitution_rule(&self) -> Combine {
        self.rules[1]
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
        let rule = |which: usize| self.rules[which].max(other.rules[which]);
        let ([a, b], [c, d]) =
            ([self.friction, other.friction], [self.restitution, other.restitution]);
        Self {
            friction: min(rule(0).of(a, b, (a * b).sqrt()), MAX_FRICTION),
            restitution: rule(1).of(c, d, max(c, d)),
            rolling_resistance: max(self.rolling_resistance, other.rolling_resistance),
            ..Self::SLIPPERY
        }
    }

    /// Zero for the usual ones.
    pub(crate) fn rules_to_byte(self) -> u8 {
        self.rules[0] as u8 | (self.rules[1] as u8) << 4
    }

    pub(crate) fn load_rules(self, from: &mut Reader) -> Result<Self, SnapshotError> {
        let rule = |number: u8| checked(Combine::ALL.get(usize::from(number)).ok_or(()), "rule");
        let byte = from.byte()?;
        Ok(Self { rules: [*rule(byte & 15)?, *rule(byte >> 4)?], ..self })
    }

    pub(crate) fn save(self, out: &mut Writer) {
        out.floats(self.to_array());
        out.byte(self.rules_to_byte());
    }

    pub(crate) fn load(from: &mut Reader) -> Result<Self, SnapshotError> {
        checked(Self::from_array(from.floats()?), "material")?.load_rules(from)
    }

    pub(crate) fn to_array(self) -> [f32; 3] {
        [self.friction, self.restitution, self.rolling_resistance]
    }

    pub(crate) fn from_array([friction, restitution, rolling]: [f32; 3]) -> Result<Self, Error> {
        Self::new(friction, restitution)?.with_rolling_resistance(rolling)
    }
}
