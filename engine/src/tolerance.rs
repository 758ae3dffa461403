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
/// Metres. A corner deeper than this behind a face must show that it entered through that face.
/// Larger, and a box pressed against a low step pops up onto it.
pub const SHALLOW: f64 = 3e-3;

// Contacts

/// Metres. Contacts are made across this gap, plus whatever the bodies can close in a tick.
/// Smaller, and a body that is jolted sinks for a tick; larger costs time.
pub const SPECULATIVE: f64 = 0.02;
/// Sine of 2.5°. Lines closer to parallel than this touch at two points. Smaller, and a log rocks
/// on a log; larger, and crossed logs are held level.
pub const PARALLEL: f64 = 0.043_619_387;
/// Metres that a point may lie outside a face and still rest on it. At zero, flush edges flicker.
pub const OVERHANG: f64 = 1e-4;
/// Metres. Points this close in one manifold are one. It must exceed `OVERHANG` times √2.
pub const SAME_POINT: f64 = 3e-4;
/// Sine of the tilt below which a cap has no one deepest rim point.
pub const UPRIGHT: f64 = 1e-3;
/// Sine of the tilt below which a rim's contact stays where it is for the tick, unless it is on a
/// static face. Smaller, and a glancing blow there acts far from where it lands.
pub const LEVEL_CAP: f64 = 0.3;
/// Metres. Across a wider gap, a contact's normal is taken where the shapes will meet, not where
/// they stand. Larger, and a fast body is deflected by an edge that it would miss.
pub const FORESIGHT: f64 = 1e-3;
/// Metres. A body that ends a tick deeper than this in an edge is lifted to this depth. Smaller,
/// and the lift fights the solver.
pub const EDGE_SLOP: f32 = 5e-4;
/// Metres. A body gets a second look if the square of its turn in a tick, times its reach, is more.
/// Larger, and a fast tumbler ends ticks deeper; smaller costs time.
pub const TUMBLING: f32 = 0.005;
/// Square radians: about 40°. However small it is, a body that turns so far in a tick gets one too,
/// since a corner that faced away may have come round.
pub const ROLLED_OVER: f32 = 0.5;
/// Metres. Two bodies that met fast are parted if they end the tick deeper than this. It must exceed
/// the sag of a stack.
pub const PAIR_SLOP: f64 = 2e-3;
/// Most sweeps to find moves that undo all such overlaps at once. Fewer leave a heap deeper.
pub const PARTING_SWEEPS: u32 = 4;
/// Metres that a contact may drift before its manifold is found again. Larger, and a body that
/// rocks on a curve never settles; smaller costs time.
pub const REST_DRIFT: f64 = 2e-4;
/// Radians. The same for the turn of its normal, which is what limits small bodies.
pub const REST_TURN: f64 = 1e-3;
/// Cosine of the furthest a normal may turn in a tick and keep its impulse as a first guess.
pub const SAME_NORMAL: f32 = 0.9;

// The solver

/// Fewest substeps in a tick.
pub const SUBSTEPS: u32 = 4;
/// Fewest substeps in a second. Depth on impact grows with the length of a substep.
pub const SUBSTEP_RATE: u32 = 240;
/// The share of an overlap that is undone each substep. Near 1, it overshoots.
pub const RECOVERY: f32 = 0.2;
/// Metres a second. The fastest that an overlap is undone.
pub const RECOVERY_SPEED: f32 = 3.0;
/// The share of their impulse that two overlapping bodies give up each substep, for each point that
/// touches, which makes them a damped spring: in a small island, and in a large one. Lower, and a
/// stack rocks for ever; higher, and it sags and leans.
pub const PAIR_SOFTNESS: [f32; 2] = [0.005, 0.045];
/// How much of that share is lost for each metre of depth. More, and tall stacks lose their damping.
pub const PAIR_STIFFENING: f32 = 9.0;
/// Metres a second. The fastest that this spring gives way. Larger, and a blow sinks into a heap;
/// smaller, and it no longer damps.
pub const CREEP: f32 = 0.02;
/// Metres a second. A contact is solved again while a sweep over its points changes a velocity by
/// more than this. Larger, and a landing leaves error behind; smaller costs time.
pub const CONVERGED: f32 = 1e-4;
/// Against what stands still it is at least this share of the body's speed, but for a blow and at
/// the end of a tick. Larger, and a rolling body wanders; smaller costs time.
pub const CONVERGED_SHARE: f32 = 2e-3;
/// Metres a second. A greater change in one sweep is a blow.
pub const BLOW: f32 = 0.01;
/// Metres. Once a patch has landed, a point of it that is this close is stopped with the rest.
/// Smaller, and a barrel rocks on an edge; larger, and a wobbling disc is braked.
pub const HAIR: f32 = 2.5e-4;
/// Most sweeps over a body's contacts with the map in one pass. Only impacts use many.
pub const STATIC_SWEEPS: u32 = 16;
/// Most sweeps over the contact of two bodies in one pass.
pub const PAIR_SWEEPS: u32 = 2;
/// Metres a second. A body whose speed a contact changes by more has its contacts solved again: in
/// a small island, in a large one at rest, and in a large one on the move. Larger, and a heavy load
/// trembles, a stack creeps and a wall of boxes leans; smaller costs time.
pub const STIRRED: [f32; 3] = [1e-5, 1e-3, 3e-2];
/// Between the last two, it is this share of the body's own speed.
pub const STIRRED_SHARE: f32 = 0.3;
/// Most rounds in one pass, for the largest islands and for the smallest.
pub const ROUNDS: [u32; 2] = [8, 128];
/// Most pairs that an island has solved in one pass, counting each round. Fewer, and a blow sinks
/// further into a heap, and a stack of twenty is set swaying.
pub const ISLAND_BUDGET: u32 = 2560;
/// Metres a second. Slower impacts do not bounce, or nothing bouncy would come to rest.
pub const BOUNCE_SPEED: f32 = 0.5;

/// The least that a moment of inertia may be, as a share of the greatest: that of a rod some 400
/// times as long as it is wide. Smaller, and `f32` loses the greatest beside it.
pub const THINNEST: f32 = 1e-5;

// Sleep

/// Metres a second. A body is still while none of its points moves faster. Larger, and slow
/// rolling freezes.
pub const STILL_SPEED: f32 = 0.025;
/// Seconds that a whole island must be still before it sleeps. Shorter, and a body sleeps at the
/// top of a swing.
pub const STILL_TIME: f32 = 0.5;
/// Metres a second. A player wakes a body by moving into it faster than this.
pub const WAKING_SPEED: f64 = 1e-3;
/// Metres by which a body's box in the broad phase is grown, so that it is seldom moved.
pub const BROAD_MARGIN: f32 = 0.1;
