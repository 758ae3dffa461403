//! The largest and smallest inputs that the engine takes. Past them, constructors return an error.

/// Largest coordinate, in metres. An `f32` resolves 1 mm just inside it.
pub const MAX_COORDINATE: f32 = 16_384.0;
/// Smallest radius, half length or half extent, in metres.
pub const MIN_HALF_SIZE: f32 = 0.0005;
/// Largest radius, half length or half extent, in metres.
pub const MAX_HALF_SIZE: f32 = 4_096.0;
/// Smallest mass that can be given, in kilograms.
pub const MIN_MASS: f32 = 1e-6;
/// Largest mass that can be given, in kilograms.
pub const MAX_MASS: f32 = 1e12;
/// Smallest density, in kilograms a cubic metre.
pub const MIN_DENSITY: f32 = 1e-3;
/// Largest density, in kilograms a cubic metre.
pub const MAX_DENSITY: f32 = 1e9;
/// Smallest moment of inertia that can be given, in kilogram square metres.
pub const MIN_INERTIA: f32 = 1e-12;
/// Largest moment of inertia that can be given, in kilogram square metres.
pub const MAX_INERTIA: f32 = 1e18;
/// Most colliders on one body.
pub const MAX_COLLIDERS: usize = 4_096;
/// Most joints in a world.
pub const MAX_JOINTS: usize = 200_000;
/// Largest limit or target of a joint, in metres or radians.
pub const MAX_JOINT_TRAVEL: f32 = 1e6;
/// Highest frequency of a joint's spring, in hertz.
pub const MAX_HERTZ: f32 = 1e4;
/// Largest damping ratio of a joint's spring.
pub const MAX_DAMPING_RATIO: f32 = 1e3;
/// Largest speed, in metres a second. Bodies and players are also held to it as they move.
pub const MAX_SPEED: f32 = 500.0;
/// Largest spin, in radians a second. Bodies are also held to it as they move.
pub const MAX_SPIN: f32 = 200.0;
/// Largest spin of a ball, or of a capsule or a cylinder about its axis, apart from that.
pub const MAX_ROLL: f32 = 5_000.0;
/// Strongest gravity, in metres a second squared.
pub const MAX_GRAVITY: f32 = 1_000.0;
/// Fewest ticks a second.
pub const MIN_RATE: u32 = 10;
/// Most ticks a second.
pub const MAX_RATE: u32 = 1_000;
/// Largest coefficient of friction.
pub const MAX_FRICTION: f32 = 100.0;
/// Largest damping, per second.
pub const MAX_DAMPING: f32 = 1_000.0;
/// Most triangles in a map.
pub const MAX_TRIANGLES: usize = 4_000_000;
/// Most pieces that a world's map can have at once.
pub const MAX_PIECES: usize = 65_536;
/// Most triangles in a map with its pieces, each piece's count taken up to a multiple of 256.
pub const MAX_STREAMED_TRIANGLES: usize = 1 << 26;
/// The most times Archimedes' force that a body can feel.
pub const MAX_BUOYANCY: f32 = 100.0;
/// Most bodies in a world.
pub const MAX_BODIES: usize = 100_000;
/// Most movers on a server.
pub const MAX_MOVERS: usize = 100_000;
/// The most times gravity that a body or a mover can feel.
pub const MAX_GRAVITY_SCALE: f32 = 100.0;
/// Most players on a server.
pub const MAX_PLAYERS: usize = 1_000;
/// Most points that a hull can be made from.
pub const MAX_HULL_POINTS: usize = 1_000_000;
/// Most of those points that can be its corners.
pub const MAX_HULL_CORNERS: usize = 4_096;
/// Most boxes of water in a map.
pub const MAX_WATERS: usize = 1_024;
/// Most bounds in a map.
pub const MAX_BOUNDS: usize = 64;
/// Largest part of a force, a torque or an impulse. What it does is held to the limits on speed and spin.
pub const MAX_FORCE: f32 = 1e20;
/// Most bytes in a world file. The largest map, with no vertex shared, takes three quarters of it.
pub const MAX_WORLD_FILE_BYTES: usize = 256 << 20;
/// Most characters in the name of a level's prop or spawn.
pub const MAX_NAME_LENGTH: usize = 128;

pub(crate) fn is_out_of_bounds(position: glam::DVec3) -> bool {
    position.abs().max_element() > MAX_COORDINATE.into()
}
