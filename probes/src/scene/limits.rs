//! What a scene file may ask for. Every range includes its ends.

use std::ops::RangeInclusive;

use firkin_engine::limits as engine;
pub use firkin_engine::limits::{
    MAX_BODIES, MAX_BOUNDS, MAX_COLLIDERS, MAX_COORDINATE, MAX_FORCE, MAX_GRAVITY,
    MAX_JOINT_TRAVEL, MAX_JOINTS, MAX_MOVERS, MAX_NAME_LENGTH, MAX_PIECES, MAX_PLAYERS, MAX_ROLL,
    MAX_SPEED, MAX_SPIN, MAX_TRIANGLES, MAX_WATERS,
};

/// A body's radius, half length or half extent, in metres.
pub const HALF_SIZE: RangeInclusive<f32> = engine::MIN_HALF_SIZE..=engine::MAX_HALF_SIZE;
/// The full size of a ground, one of its cells or a block, in metres.
pub const MAP_SIZE: RangeInclusive<f32> = 0.001..=2.0 * MAX_COORDINATE;
/// Kilograms.
pub const MASS: RangeInclusive<f32> = engine::MIN_MASS..=engine::MAX_MASS;
/// Of a mover, or of a player in a crowd.
pub const PUSH_MASS: RangeInclusive<f32> = 0.0..=engine::MAX_MASS;
/// Of a mover.
pub const GRAVITY_SCALE: RangeInclusive<f32> = 0.0..=engine::MAX_GRAVITY_SCALE;
/// Of a mover, in metres.
pub const STEP_HEIGHT: RangeInclusive<f32> = 0.0..=engine::MAX_HALF_SIZE;
/// The full size of a box body or a mover, in metres.
pub const BOX_SIZE: RangeInclusive<f32> = 2.0 * engine::MIN_HALF_SIZE..=2.0 * engine::MAX_HALF_SIZE;
/// Of a body that states no mass, in kg/m³.
pub const DENSITY: f32 = 1_000.0;
/// Of a part that states one, in kg/m³.
pub const PART_DENSITY: RangeInclusive<f32> = engine::MIN_DENSITY..=engine::MAX_DENSITY;
/// A principal moment, in kg m².
pub const INERTIA: RangeInclusive<f32> = engine::MIN_INERTIA..=engine::MAX_INERTIA;
/// Of a body, which may fall upwards.
pub const BODY_GRAVITY_SCALE: RangeInclusive<f32> =
    -engine::MAX_GRAVITY_SCALE..=engine::MAX_GRAVITY_SCALE;
/// Of a body.
pub const BUOYANCY: RangeInclusive<f32> = 0.0..=engine::MAX_BUOYANCY;
/// A joint's strength or friction, or a motor's most, its stiffness or its damping.
pub const EFFORT: RangeInclusive<f32> = 0.0..=MAX_FORCE;
/// Of a spring.
pub const HERTZ: RangeInclusive<f32> = 0.0..=engine::MAX_HERTZ;
/// Of a spring, where 1 is critical.
pub const DAMPING_RATIO: RangeInclusive<f32> = 0.0..=engine::MAX_DAMPING_RATIO;
/// Ticks a second.
pub const RATE: RangeInclusive<u32> = engine::MIN_RATE..=engine::MAX_RATE;
/// The coefficient of a body or map piece.
pub const FRICTION: RangeInclusive<f32> = 0.0..=engine::MAX_FRICTION;
/// The coefficient of a body or map piece.
pub const RESTITUTION: RangeInclusive<f32> = 0.0..=1.0;
/// The coefficient of a body or map piece.
pub const ROLLING_RESISTANCE: RangeInclusive<f32> = 0.0..=1.0;
/// Linear or angular, per second.
pub const DAMPING: RangeInclusive<f32> = 0.0..=engine::MAX_DAMPING;
/// The length of a command's move: 1, with room for a diagonal typed as `[0.71, 0.71]`.
pub const MAX_MOVE: f32 = 1.005;
/// In one scene.
pub const MAX_TICKS: u32 = 10_000_000;
/// Bytes in a scene file.
pub const MAX_FILE_BYTES: usize = 64 << 20;
