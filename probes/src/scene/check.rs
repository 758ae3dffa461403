//! Bounds that a scene's trace must keep.

use std::fmt;

use serde::Serialize;

/// A number that the trace gives for each body and player at each tick, or its speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Column {
    X,
    Y,
    Z,
    Qx,
    Qy,
    Qz,
    Qw,
    Vx,
    Vy,
    Vz,
    Wx,
    Wy,
    Wz,
    Grounded,
    Asleep,
    Depth,
    Speed,
}

impl Column {
    /// In the order of the variants.
    pub(super) const NAMED: [(Self, &'static str); 17] = [
        (Self::X, "x"),
        (Self::Y, "y"),
        (Self::Z, "z"),
        (Self::Qx, "qx"),
        (Self::Qy, "qy"),
        (Self::Qz, "qz"),
        (Self::Qw, "qw"),
        (Self::Vx, "vx"),
        (Self::Vy, "vy"),
        (Self::Vz, "vz"),
        (Self::Wx, "wx"),
        (Self::Wy, "wy"),
        (Self::Wz, "wz"),
        (Self::Grounded, "grounded"),
        (Self::Asleep, "asleep"),
        (Self::Depth, "depth"),
        (Self::Speed, "speed"),
    ];

    /// As written in a scene file and in the trace's header.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }
}

/// A bound on one column of one body or player. It displays as its figure, such as `barrel.depth`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    /// Of the body or player.
    pub name: String,
    /// What is bounded.
    pub column: Column,
    /// The least value allowed.
    pub min: Option<f64>,
    /// The greatest value allowed.
    pub max: Option<f64>,
    /// The first and last tick checked; `None` for every tick.
    pub ticks: Option<[u32; 2]>,
}

impl Check {
    /// A check that the column never exceeds `max`.
    pub fn at_most(name: impl Into<String>, column: Column, max: f64) -> Self {
        Self { name: name.into(), column, min: None, max: Some(max), ticks: None }
    }

    /// A check that the column never falls below `min`.
    pub fn at_least(name: impl Into<String>, column: Column, min: f64) -> Self {
        Self { name: name.into(), column, min: Some(min), max: None, ticks: None }
    }

    /// Narrows the check to the ticks from `first` to `last`, both included.
    #[must_use]
    pub fn during(self, first: u32, last: u32) -> Self {
        Self { ticks: Some([first, last]), ..self }
    }

    /// Whether the check applies at `tick`.
    pub fn covers(&self, tick: u32) -> bool {
        self.ticks.is_none_or(|[first, last]| (first..=last).contains(&tick))
    }

    /// Whether `value` keeps the bounds. NaN never does.
    ///
    /// The engine's state is f32, so its bounds are rounded as the scene's values were: a body
    /// placed at `x = 0.1` keeps `max = 0.1`. The oracle's depth is compared as it is.
    pub fn allows(&self, value: f64) -> bool {
        let rounded = |number: f64| match self.column {
            Column::Depth => number,
            _ => f64::from(number as f32),
        };
        let (min, max) = (self.min.unwrap_or(f64::NEG_INFINITY), self.max.unwrap_or(f64::INFINITY));
        (rounded(min)..=rounded(max)).contains(&rounded(value))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.name, self.column.name())
    }
}
