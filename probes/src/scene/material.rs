//! How a surface of a scene grips and bounces.

use serde::Serialize;

use super::DEFAULT_FRICTION;

/// How two frictions, or two restitutions, make a pair's. Of two rules, the later one here wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Combine {
    /// The geometric mean of frictions, and the larger of restitutions.
    #[default]
    Usual,
    /// The average, which any later rule overrides.
    WeakAverage,
    Multiply,
    Maximum,
    Minimum,
    Average,
}

impl Combine {
    /// In the order of the variants.
    pub const NAMED: [(Self, &'static str); 6] = [
        (Self::Usual, "usual"),
        (Self::WeakAverage, "weak_average"),
        (Self::Multiply, "multiply"),
        (Self::Maximum, "maximum"),
        (Self::Minimum, "minimum"),
        (Self::Average, "average"),
    ];

    /// As written in a scene file.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }

    pub fn is_usual(&self) -> bool {
        *self == Self::Usual
    }

    /// The friction of a pair that goes by this rule.
    pub fn friction(self, a: f64, b: f64) -> f64 {
        let [least, most] = if a < b { [a, b] } else { [b, a] };
        match self {
            Self::Usual => (a * b).sqrt(),
            Self::Multiply => a * b,
            Self::Maximum => most,
            Self::Minimum => least,
            Self::WeakAverage | Self::Average => a.midpoint(b),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Material {
    pub friction: f32,
    pub restitution: f32,
    pub rolling_resistance: f32,
    pub friction_rule: Combine,
    pub restitution_rule: Combine,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            friction: DEFAULT_FRICTION,
            restitution: 0.0,
            rolling_resistance: 0.0,
            friction_rule: Combine::Usual,
            restitution_rule: Combine::Usual,
        }
    }
}

/// For a body and a piece of map, whose digests need these five as fields of their own.
macro_rules! has_a_material {
    ($owner:ty) => {
        impl $owner {
            pub fn material(&self) -> Material {
                Material {
                    friction: self.friction,
                    restitution: self.restitution,
                    rolling_resistance: self.rolling_resistance,
                    friction_rule: self.friction_rule,
                    restitution_rule: self.restitution_rule,
                }
            }

            pub fn set_material(&mut self, material: Material) {
                Material {
                    friction: self.friction,
                    restitution: self.restitution,
                    rolling_resistance: self.rolling_resistance,
                    friction_rule: self.friction_rule,
                    restitution_rule: self.restitution_rule,
                } = material;
            }
        }
    };
}
pub(super) use has_a_material;
