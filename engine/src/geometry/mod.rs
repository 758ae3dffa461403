//! Exact geometry of shapes at their poses: gaps, farthest points and sweeps.
//!
//! State is `f32`, but everything here is scalar `f64`. That costs little, and keeps a normal
//! sharp when it comes from two points that nearly coincide or from an edge a kilometre long.

pub mod axis_box;
mod convex;
mod cylinder_axes;
mod gap;
mod hull_axes;
pub mod minkowski;
mod polytope;
mod segment;
pub mod sweep;
mod triangle;
mod volume;
mod wireframe;

pub use axis_box::AxisBox;
pub use convex::{Convex, Cuboid, Cylinder, RING, RING_ORDER, Round, Solid};
pub use gap::{Gap, gap};
pub use polytope::Polytope;
pub use segment::Segment;
pub use triangle::{Landing, Triangle};
pub use volume::volume_under;
