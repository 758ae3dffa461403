//! What a scene file may ask for. Every range includes its ends.

use std::ops::RangeInclusive;

/// Metres from the origin along each axis, for positions and for map vertices once placed.
pub const MAX_COORDINATE: f32 = 16_384.0;
/// A body's radius, half length or half extent, in metres.
pub const HALF_SIZE: RangeInclusive<f32> = 0.0005..=4_096.0;
/// The full size of a ground, one of its cells or a block, in metres.
pub const MAP_SIZE: RangeInclusive<f32> = 0.001..=2.0 * MAX_COORDINATE;
/// Kilograms.
pub const MASS: RangeInclusive<f32> = 1e-6..=1e12;
/// Of a body that states no mass, in kg/m³.
pub const DENSITY: f32 = 1_000.0;
/// Metres a second.
pub const MAX_SPEED: f32 = 500.0;
/// Radians a second.
pub const MAX_SPIN: f32 = 200.0;
/// Metres a second squared.
pub const MAX_GRAVITY: f32 = 1_000.0;
/// Ticks a second.
pub const RATE: RangeInclusive<u32> = 10..=1_000;
/// The coefficient of a body or map piece.
pub const FRICTION: RangeInclusive<f32> = 0.0..=100.0;
/// The coefficient of a body or map piece.
pub const RESTITUTION: RangeInclusive<f32> = 0.0..=1.0;
/// Linear or angular, per second.
pub const DAMPING: RangeInclusive<f32> = 0.0..=1_000.0;
/// The length of a command's move: 1, with room for a diagonal typed as `[0.71, 0.71]`.
pub const MAX_MOVE: f32 = 1.005;
/// Over all the pieces of a map.
pub const MAX_TRIANGLES: usize = 4_000_000;
/// In one scene.
pub const MAX_BODIES: usize = 100_000;
/// In one scene.
pub const MAX_PLAYERS: usize = 1_000;
/// In one scene.
pub const MAX_TICKS: u32 = 10_000_000;
/// Characters in the name of a body or player.
pub const MAX_NAME_LENGTH: usize = 128;
/// Bytes in a scene file.
pub const MAX_FILE_BYTES: usize = 64 << 20;
