//! Why a scene file was refused.

use std::fmt;
use std::path::{Path, PathBuf};

use super::FORMAT;
use super::limits::{MAX_COLLIDERS, MAX_COORDINATE, MAX_FILE_BYTES, MAX_NAME_LENGTH};

/// A refused scene. It displays as `file, line 3: cause; mend`.
#[derive(Debug, thiserror::Error)]
pub struct SceneError {
    file: Option<PathBuf>,
    line: Option<usize>,
    fault: Box<Fault>,
}

impl SceneError {
    pub(super) fn new(line: Option<usize>, fault: Fault) -> Self {
        Self { file: None, line, fault: Box::new(fault) }
    }

    pub(super) fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    /// If the fault is that of a world, glTF or Blender file.
    pub fn of_level(&self) -> Option<&firkin_bake::Error> {
        if let Fault::Level(error) = &*self.fault { Some(error) } else { None }
    }

    /// The line, counted from 1, unless the fault is the whole file's.
    #[cfg(test)]
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong.
    #[cfg(test)]
    pub fn fault(&self) -> &Fault {
        &self.fault
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(formatter, "{}: ", file.display())?,
            (None, Some(line)) => write!(formatter, "line {line}: ")?,
            (None, None) => {}
        }
        self.fault.fmt(formatter)
    }
}

/// What is wrong with a scene file. `value` and `text` quote the file, cut short if long.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot read the file: {0}")]
    Unreadable(std::io::Error),
    #[error("the file is larger than {} MiB; use fewer or coarser meshes", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("the file is not UTF-8 text; save it with that encoding")]
    NotText,
    #[error("not valid TOML at `{text}`: {cause}")]
    Syntax { text: String, cause: String },
    #[error("`format` is {value}, but this version reads format {FORMAT}; use a newer Firkin")]
    NewerFormat { value: String },
    #[error(transparent)]
    Level(firkin_bake::Error),
    #[error("this scene is not read from a folder, so it can have no `world`; write its map in it")]
    WorldWithoutFolder,
    #[error("`spawn` is {value}, but the scene has no `world` with spawn markers; write `feet`")]
    NoSpawns { value: String },
    #[error("this player has both `feet` and `spawn`; keep one")]
    FeetAndSpawn,
    #[error("unknown key `{key}` in {table}; the nearest known key is `{nearest}` (all: {known})")]
    UnknownKey { key: String, table: String, nearest: String, known: String },
    #[error("`{key}` belongs to the whole scene, not to {table}; move it above the first table")]
    MisplacedKey { key: String, table: String },
    #[error("{table} has no `{key}`; add it")]
    MissingKey { key: String, table: String },
    #[error("`{key}` has {value}, which is {found}; write {expected}")]
    WrongType { key: String, value: String, found: String, expected: String },
    #[error("`{key}` has {value}, which is not a finite number; write {expected}")]
    NotFinite { key: String, value: String, expected: String },
    #[error("`{key}` has {value}, which is out of range; write {expected}")]
    OutOfRange { key: String, value: String, expected: String },
    #[error("`{key}` is {value}, which is zero and so names no rotation; write {example}")]
    ZeroRotation { key: String, value: String, example: String },
    #[error("{table} has no shape; give it one of {choices}")]
    NoShape { table: String, choices: String },
    #[error("{table} has two shapes, `{first}` and `{second}`; keep one, or start another table")]
    TwoShapes { table: String, first: String, second: String },
    #[error("this brings the scene to {count} {what}, and the limit is {limit}; use {mend}")]
    TooMany { what: String, count: u64, limit: usize, mend: String },
    #[error(
        "once turned and placed, this has a vertex at {vertex}; keep the map within ±{MAX_COORDINATE} m"
    )]
    VertexTooFar { vertex: String },
    #[error("{cause}")]
    BadHull { cause: firkin_engine::Error },
    #[error("in `{key}`, {cause}")]
    BadPlayerSettings { key: String, cause: firkin_engine::Error },
    #[error("{cause}")]
    BadPiece { cause: firkin_engine::Error },
    #[error("this [[piece]] has nothing in it; give it a [[piece.map]] or a [[piece.water]]")]
    EmptyPiece,
    #[error("`rows` must be two or more lists of heights, all of one length, which is two or more")]
    NotAGrid,
    #[error("the mesh has no {key}; list some, or take the piece out")]
    EmptyMesh { key: String },
    #[error(
        "at the default density this body's mass would be {mass:.3e} kg; give it a `mass`, {expected}"
    )]
    DerivedMass { mass: f64, expected: String },
    #[error(
        "`{key}` is {value}, but a fixed body never moves; take it out, or write kind = \"kinematic\""
    )]
    FixedBodyMoves { key: String, value: String },
    #[error(
        "the name {value} is not usable; write 1 to {MAX_NAME_LENGTH} characters, none a control character"
    )]
    BadName { value: String },
    #[error(
        "the name `{name}` is also that of the body, player, mover, joint or piece at line {other_line}; give each a `name` of its own"
    )]
    DuplicateName { name: String, other_line: usize },
    #[error("there is no {what} `{word}`; the nearest is `{nearest}`")]
    UnknownWord { what: String, word: String, nearest: String },
    #[error("there is no body, player or mover `{name}`, nor any other; add one")]
    NothingToName { name: String },
    #[error(
        "the command at tick {tick} follows one at tick {previous}; list commands by rising tick, one a tick"
    )]
    CommandOutOfOrder { tick: u32, previous: u32 },
    #[error(
        "`on` is {value}, but no other mover above has that name; list a carrier before its riders"
    )]
    NoCarrier { value: String },
    #[error("`body` is {value}, but no dynamic body has that name; a player can hold nothing else")]
    NothingToHold { value: String },
    #[error("`{name}` is also {what} at tick {other_tick}; keep one of the two events")]
    DoneTwice { name: String, what: &'static str, other_tick: u32 },
    #[error("this [[event]] does nothing; give it one of {choices}")]
    NoAction { choices: String },
    #[error("this [[event]] has both `{first}` and `{second}`; start another for the second")]
    TwoActions { first: String, second: String },
    #[error("the event changes nothing of `{name}`; give it any of {keys}")]
    NoChange { name: String, keys: String },
    #[error("`{name}` is a {what}, which takes no `{key}`; it takes {keys}")]
    CannotChange { key: String, name: String, what: &'static str, keys: String },
    #[error(
        "`point` says where an `impulse` or a `force` acts, and the event has neither; add one"
    )]
    PointOfNothing,
    #[error(
        "`{name}` is not in the world at tick {tick}; put this event after the one that adds it, and before the one that removes it"
    )]
    NotThere { name: String, tick: u32 },
    #[error(
        "`{rider}` sits on `{carrier}`, which is not in the world when it enters; seat it by an event"
    )]
    CarrierNotThere { rider: String, carrier: String },
    #[error(
        "the check ends at tick {last}, but `{name}` is added at tick {added}, so it cannot fail; end it later"
    )]
    TicksBeforeAddition { name: String, last: u32, added: u32 },
    #[error(
        "`{carrier}` is riding `{rider}` then, so cannot carry it; give it `seat = false` first"
    )]
    CarriesItself { rider: String, carrier: String },
    #[error("{table} has both `{first}` and `{second}`; keep one")]
    EitherKey { table: String, first: &'static str, second: &'static str },
    #[error("`{key}` means nothing without `{needed}`; add that, or take it out")]
    NeedsKey { key: &'static str, needed: &'static str },
    #[error("this gives the body {count} parts; it may have 1 to {MAX_COLLIDERS}")]
    PartCount { count: usize },
    #[error(
        "`mass` is {value}, but the parts with a `density` weigh {parts:.4} kg and leave none for the rest; raise it"
    )]
    PartsOutweighBody { value: String, parts: f64 },
    #[error(
        "`{name}` has no part {number} at tick {tick}; parts count from 0 in the order that they are added"
    )]
    NoSuchPart { name: String, number: u32, tick: u32 },
    #[error("this leaves `{name}` no part that has a mass; remove the body, or add a part first")]
    NoMassLeft { name: String },
    #[error("`until` would add or remove the part on every tick; give `{key}` an event of its own")]
    RepeatedPart { key: &'static str },
    #[error("`{name}` is not a body, so it cannot be joined; name a [[body]]")]
    JoinsNoBody { name: String },
    #[error("the joint joins `{name}` to itself; name two bodies, or one to join it to the world")]
    JoinedToItself { name: String },
    #[error("`bodies` is {value}, and a joint moves only dynamic bodies; join at least one")]
    JoinsNothingLoose { value: String },
    #[error(
        "`{name}` is not in the world at the start, so `{joint}` cannot join it; add the joint by an event too"
    )]
    JoinsTooEarly { joint: String, name: String },
    #[error("a {kind} joint has no main axis for `{key}` to act on; {mend}")]
    NoMainAxis { kind: &'static str, key: &'static str, mend: String },
    #[error("`limits` is {value}, which runs backwards; write the lower first")]
    CrossedLimits { value: String },
    #[error(
        "`motor` is {value}, which is no kind of motor; write {{ speed, max }}, {{ target, hertz, damping }} or {{ stiffness, damping }}"
    )]
    BadMotor { value: String },
    #[error("`{name}` is a joint or a piece, which has no row in the trace; check a body")]
    CheckOfAJoint { name: String },
    #[error("the figure {value} names no column; write <name>.<column>, such as \"barrel.depth\"")]
    NoColumn { value: String },
    #[error("the check has no bound, so it cannot fail; add `min`, `max` or both")]
    NoBound,
    #[error("`min` is {min}, above `max` of {max}, so the check cannot pass; swap them")]
    CrossedBounds { min: f64, max: f64 },
    #[error("`ticks` is [{first}, {last}], which runs backwards; write the earlier tick first")]
    ReversedTicks { first: u32, last: u32 },
    #[error(
        "the check runs to tick {last}, but the scene ends at {end}; shorten the check or lengthen the scene"
    )]
    TicksPastEnd { last: u32, end: u32 },
    #[error(
        "the check starts at tick {first}, but `{name}` is removed at tick {removed}, so it cannot fail; start it earlier"
    )]
    TicksAfterRemoval { name: String, first: u32, removed: u32 },
}
