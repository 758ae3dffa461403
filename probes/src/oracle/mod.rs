//! Plain f64 geometry: the judge of the engine, with which it shares no code.
//!
//! The signed distance between two convex solids is the widest clearance between their shadows on
//! any line. The best line is normal to a pair of their features, so the oracle lists those lines
//! and measures each. A line that is missed or badly rounded can only show less clearance: an error
//! makes an overlap read deeper, never shallower. Where the list is long, for a hull or two rims,
//! GJK and EPA propose the lines instead, and the list is the fallback if their bounds do not meet.
//!
//! A solid with a size or pose that is not finite, a negative size or a zero quaternion makes every
//! answer NaN.

mod bounds;
mod convex;
mod corners;
mod detour;
mod epa;
mod extremes;
mod facets;
mod flat;
mod gjk;
mod ground;
mod link;
mod mass;
mod neighbours;
mod polytope;
mod pose;
mod quickhull;
mod rims;
mod separation;
mod shell;
mod sides;
mod slide;
mod solid;
mod surface;
mod sweep;
mod terrain;
#[cfg(test)]
mod tests;
mod vectors;
mod walls;

pub use bounds::Bounds;
pub use detour::{Crossing, crossings, is_a_level_sheet, is_walled_off};
pub use extremes::{Limited, greatest, least};
pub use facets::facets;
pub use link::Link;
pub use mass::Spread;
pub use neighbours::{each_overlapping, overlapping};
pub use pose::Pose;
pub use quickhull::Wrapped;
pub use separation::{Separation, depth, gap, separation, separation_below};
pub use sides::Sides;
pub use solid::Solid;
pub use sweep::{first_touch, least_gap};
pub use terrain::Terrain;
pub use walls::Walls;
