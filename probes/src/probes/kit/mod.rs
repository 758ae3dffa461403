//! What probes are made from: cases, random draws, stock props and figures.

mod case;
mod draws;
mod energy;
mod floors;
mod props;
mod rigs;

pub use case::{Case, Moment, Run, queried, record_world, simulated};
pub use draws::{Draws, GridOrRange, KINDS, any_rate, turn};
pub use energy::Mass;
pub use floors::{on_any_floor, shuffled};
pub use props::*;
pub use rigs::*;

use firkin_harness::Figure;

pub fn metres(name: &'static str) -> Figure {
    Figure::new(name, "m")
}

pub fn radians(name: &'static str) -> Figure {
    Figure::new(name, "rad")
}

pub fn speed(name: &'static str) -> Figure {
    Figure::new(name, "m/s")
}

pub fn number(name: &'static str) -> Figure {
    Figure::new(name, "")
}

/// A statement that must be true.
pub fn fact(name: &'static str) -> Figure {
    number(name).exactly(1.0)
}

/// A count, or a statement that must be false.
pub fn never(name: &'static str) -> Figure {
    number(name).at_most(0.0)
}
