//! Every tuned number, with its unit and what goes wrong if it moves.

// Queries

/// Metres. A gap this close to zero is a touch, not an overlap. Smaller, and rounding a position
/// to `f32` turns a touch into an overlap; larger, and an escape leaves visible depth.
pub const TOUCH: f64 = 5e-5;
/// Metres. A sweep has arrived at this gap. Larger, and near misses become hits.
pub const ARRIVED: f64 = 1e-7;
/// Steps that a sweep may take. A tangent pass, the slowest, quarters its gap with each.
pub const SWEEP_STEPS: u32 = 40;
/// Sine of the steepest angle into a touched surface that still counts as sliding along it.
/// Smaller, and a direction rounded to `f32` sticks.
pub const SLIDING: f64 = 1e-4;
/// Metres. The gap that a player keeps. It must be well over `TOUCH`, or seams are felt.
pub const SKIN: f64 = 5e-4;
/// Metres that a player's sweep looks past its end. Smaller, and slow moves at a slant wear the
/// skin away.
pub const PLAYER_FORESIGHT: f64 = 0.05;
/// Of the cosine of the steepest slope that a player or a mover walks on. Smaller, and rounding
/// decides whether a ramp of just that slope is one.
pub const SLOPE_ROUNDING: f64 = 1e-4;

/// Seconds in which water takes two thirds of a player's rise or fall. Longer, and a diver hits the
/// bottom of a pool.
pub const WATER_DRAG: f64 = 0.15;

// Movers

/// Metres. The gap that a mover keeps. Smaller, and rounding closes it far from the origin.
pub const MOVER_SKIN: f64 = 1e-3;
/// Metres that a mover's sweep looks past its end. Smaller, and short moves at a slant wear the
/// skin away.
pub const MOVER_FORESIGHT: f64 = 0.02;
/// Metres round a mover's move in which solids are listed. It changes no result: smaller, and a
/// shoved mover searches again; larger, and it has more to look through.
pub const MOVER_ROOM: f32 = 0.1;

// The map

/// Metres. Vertices this close are one. Larger, and welding moves the surface measurably.
pub const WELD: f64 = 2e-5;
/// Radians. Faces this close to one plane share a flat edge and a manifold. Smaller, and rounding
/// makes creases in a turned floor; larger, and real creases are cut through.
pub const COPLANAR: f64 = 2e-4;
/// Radians that a normal may lie outside an edge's wedge. Larger, and seams are felt.
pub const WEDGE: f64 = 1e-4;
/// Metres by which a face hidden between flush solids stops short of its edge, so that a body
/// sliding over the joint does not catch on it.
pub const BURIED_INSET: f64 = 2e-3;
/// Metres. Static pieces whose tops are this close to one plane are one floor to a body sliding
/// over them. Larger, and a real lip is ignored.
pub const FLUSH: f64 = 2e-4;
/// The share of the slop that is left to bodies which pass each other at under so many metres a second.
/// Larger, and they rest sunk or hovering.
pub const AT_REST: (f64, f64) = (0.08, 0.25);
/// Cosine. Faces that agree this well are one surface to a corner that has sunk through it.
pub const SAME_SURFACE: f64 = 0.7;
/// Metres. A corner deeper than this behind a face must show that it entered through that face.
/// Larger, and a box pressed against a low step pops up onto it.
pub const SHALLOW: f64 = 2e-4;
/// Metres. A body that is put further than this through the back of a face, or a quarter of its
/// thickness, leaves by the front. Smaller, and one set down against the back goes through.
pub const PLACED_DEPTH: f64 = 5e-3;

// Contacts

/// Metres. A gap this narrow is closed. Larger, and near misses become hits; smaller, and a landing
/// takes more steps.
pub const LANDED: f64 = 4e-5;
/// Metres. A touch that has begun lasts across this gap. Smaller, and a trembling body sends events.
pub const TOUCH_ENDS: f64 = 2e-3;
/// A body's manifolds allow for it to stray by this share of its reach, held between so many metres.
/// Smaller, and a jolt has them found again; larger, and more points are solved.
pub const MARGIN: (f64, [f64; 2]) = (0.05, [2e-4, 0.01]);
/// Sine of 2.5°. Lines closer to parallel than this touch at two points. Smaller, and a log rocks
/// on a log; larger, and crossed logs are held level.
pub const PARALLEL: f64 = 0.043_619_387;
/// Metres that a point may lie outside a face and still rest on it. At zero, flush edges flicker.
pub const OVERHANG: f64 = 4e-5;
/// Metres. Points this close in one manifold are one. It must exceed `OVERHANG` times √2.
pub const SAME_POINT: f64 = 1.5e-4;
/// Sine of the tilt below which a cap has no one deepest rim point.
pub const UPRIGHT: f64 = 1e-3;
/// A manifold is used again until the smaller body has drifted by the first share of its reach, the
/// second of the thinner's inner radius, or so many slops. Larger, and a body that rocks on a curve
/// never settles, or a boulder's next corner sinks unseen; smaller costs time.
pub const RECYCLING: [f64; 3] = [4e-4, 0.05, 3.0];
/// Cosine of the furthest a normal may turn in a step and keep its load as a first guess.
pub const SAME_NORMAL: f32 = 0.9;

// Steps

/// The depth that a contact may have: this share of the thinner body's inner radius, and at most so
/// many metres. Steps are kept short enough to err by less, and anything deeper is corrected.
pub const SLOP: [f64; 2] = [0.2, 1e-3];
/// Seconds. No step is longer. Longer, and friction is late to stop a slide.
pub const LONGEST_STEP: f64 = 1.0 / 60.0;
/// Radians that bodies in contact may turn in a step. Larger, and a corner that faced away comes round.
pub const STEP_TURN: f64 = 0.25;
/// The share of a shallow overlap that is undone in each step. At 1, a heap trembles.
pub const RECOVERY: f64 = 0.5;
/// Metres a second. The fastest that a deep overlap is undone.
pub const PARTING_SPEED: f64 = 3.0;
/// Metres a second. A sweep that changes no speed by more has converged. Larger, and a landing
/// leaves error behind; smaller costs time.
pub const CONVERGED: f64 = 1e-4;
/// Metres a second. Slower impacts do not bounce, or nothing bouncy would come to rest.
pub const BOUNCE_SPEED: f32 = 0.5;
/// The least that a moment of inertia may be, as a share of the greatest: that of a rod some 400
/// times as long as it is wide. Smaller, and `f32` loses the greatest beside it.
pub const THINNEST: f32 = 1e-5;
/// A number of the state that is smaller is set to zero. Squared, it would be subnormal, and slow.
pub const NEGLIGIBLE: f32 = 1e-15;

// Joints

/// Metres and radians. The error that a joint may have before its bodies are moved to close it.
pub const JOINT_SLOP: [f64; 2] = [2e-4, 2e-3];

// Sleep

/// Metres a second. A body is still while none of its points moves faster. Larger, and slow
/// rolling freezes.
pub const STILL_SPEED: f64 = 0.025;
/// Seconds that a whole island must be still before it sleeps. Shorter, and a body sleeps at the
/// top of a swing.
pub const STILL_TIME: f32 = 0.5;
/// Metres a second squared. An island whose fastest point gains speed at this rate is setting off, and
/// stays awake. Larger, and a load that just overcomes its friction freezes.
pub const SETTING_OFF: f64 = 1e-3;
/// Metres a second. A player wakes a body by moving into it faster than this.
pub const WAKING_SPEED: f64 = 1e-3;
/// Metres by which a body's box in the broad phase is grown, so that it is seldom moved.
pub const BROAD_MARGIN: f32 = 0.1;
