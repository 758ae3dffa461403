//! What the engine refuses, and the checks that refuse it.

use glam::{Quat, Vec3};

use crate::limits::MAX_COORDINATE;
use crate::math::rotation;
use crate::snapshot::SnapshotError;

/// A refused input. Whatever returns one has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite or past its [limit](crate::limits).
    #[error("{name} is {value}: it must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number is for.
        name: &'static str,
        /// The number given.
        value: f32,
        /// The least allowed.
        min: f32,
        /// The most allowed.
        max: f32,
    },
    /// A quaternion is zero or not finite.
    #[error("rotation is {0}: it must be finite and not zero")]
    NotARotation(Quat),
    /// A triangle names a vertex that its mesh lacks.
    #[error("triangle {triangle} uses vertex {index}, but the mesh has {vertices} vertices")]
    #[non_exhaustive]
    NoSuchVertex {
        /// The triangle's place in its mesh.
        triangle: usize,
        /// The index that it holds.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// There is no room for more of something.
    #[error("too many {what}: the limit is {limit}")]
    #[non_exhaustive]
    TooMany {
        /// What there are too many of.
        what: &'static str,
        /// The most allowed.
        limit: usize,
    },
    /// A handle's body, collider, joint, piece, player or mover has been removed.
    #[error("{what} {index} is gone: its handle is stale")]
    #[non_exhaustive]
    StaleHandle {
        /// `"body"`, `"collider"`, `"joint"`, `"piece"`, `"player"` or `"mover"`.
        what: &'static str,
        /// The handle's index.
        index: u32,
    },
    /// A mover was attached to itself, or to one that it carries.
    #[error("a mover cannot ride itself, or one that it carries")]
    RidesItself,
    /// A hull's points enclose no volume, or too little.
    #[error("the hull is flat: it needs four points or more, and to be at least 1 mm thick")]
    FlatHull,
    /// A fixed body was given a velocity or a spin.
    #[error("a fixed body cannot move: make it kinematic")]
    FixedBodyMoved,
    /// A vector that must point somewhere is zero or not finite.
    #[error("normal is {0}: it must be finite and not zero")]
    NotADirection(Vec3),
    /// A body would be left with no collider that weighs anything.
    #[error("a body needs a collider that has mass")]
    NoCollider,
    /// The colliders that have a density leave none of the body's mass for the others.
    #[error("the parts with a density weigh {parts} kg, which leaves none of the body's {body} kg")]
    #[non_exhaustive]
    PartsOutweighBody {
        /// What they weigh.
        parts: f32,
        /// The body's mass.
        body: f32,
    },
    /// A compound was given where only one shape will do.
    #[error("a compound is several shapes, and cannot stand for one")]
    NotOneShape,
    /// A joint's axis is zero or not finite.
    #[error("axis is {0}: it must be finite and not zero")]
    NotAnAxis(Vec3),
    /// A joint's lower limit is above its upper one.
    #[error("limits are {low} to {high}: the lower must come first")]
    #[non_exhaustive]
    LimitsOutOfOrder {
        /// The first given.
        low: f32,
        /// The second.
        high: f32,
    },
    /// A joint was given something that its kind has no axis for.
    #[error("this kind of joint has no main axis for {0}: name an axis, on a generic joint")]
    NoMainAxis(&'static str),
    /// A joint names one body twice.
    #[error("a joint needs two different bodies")]
    JoinedToItself,
    /// A height field's heights do not fill two rows or more, of two or more.
    #[error("{heights} heights do not make whole rows of {columns}, two each way at least")]
    #[non_exhaustive]
    NotAGrid {
        /// How many there are.
        heights: usize,
        /// How many a row should have.
        columns: usize,
    },
    /// A map that has bounds or pieces of its own was given as a piece.
    #[error("a piece can have meshes and water, but no bounds and no pieces of its own")]
    NotAPiece,
    /// A piece with water was turned off the world's axes.
    #[error("a piece that has water can be turned only by quarter turns")]
    TurnedWater,
    /// A target was given to a body that is not kinematic.
    #[error("only a kinematic body takes a target")]
    NotKinematic,
    /// Bytes could not be restored.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}

pub(crate) fn in_range(name: &'static str, value: f32, min: f32, max: f32) -> Result<f32, Error> {
    if value >= min && value <= max {
        Ok(value)
    } else {
        Err(Error::OutOfRange { name, value, min, max })
    }
}

pub(crate) fn each_within(name: &'static str, vector: Vec3, limit: f32) -> Result<Vec3, Error> {
    for value in vector.to_array() {
        in_range(name, value, -limit, limit)?;
    }
    Ok(vector)
}

pub(crate) fn position(name: &'static str, point: Vec3) -> Result<Vec3, Error> {
    each_within(name, point, MAX_COORDINATE)
}

pub(crate) fn no_longer_than(name: &'static str, vector: Vec3, limit: f32) -> Result<Vec3, Error> {
    each_within(name, vector, limit)?;
    // A vector scaled to the limit may round to just over it.
    let value = vector.length();
    if value > limit * (1.0 + 4.0 * f32::EPSILON) {
        return Err(Error::OutOfRange { name, value, min: 0.0, max: limit });
    }
    Ok(vector)
}

/// The rotation at unit length. One that is there already keeps its bits.
pub(crate) fn unit_rotation(given: Quat) -> Result<Quat, Error> {
    let length = rotation::length(given);
    if !length.is_finite() || length == 0.0 {
        return Err(Error::NotARotation(given));
    }
    if (length - 1.0).abs() < 1e-6 {
        return Ok(given);
    }
    Ok(Quat::from_array(given.to_array().map(|part| (f64::from(part) / length) as f32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_may_pass_its_limit_by_four_roundings_and_no_more() {
        let is_taken = |aside| no_longer_than("", Vec3::new(64.0, aside, 0.0), 64.0).is_ok();
        assert_eq!([0.0625, 0.125].map(is_taken), [true, false]);
    }

    #[test]
    fn a_rotation_is_scaled_only_if_it_needs_it_and_refused_if_it_cannot_be() {
        let scaled = |w| unit_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, w)).ok().map(|it| it.w);
        assert_eq!([1.000_000_5, 1.000_002].map(scaled), [Some(1.000_000_5), Some(1.0)]);
        assert_eq!([0.0, f32::NAN, f32::INFINITY].map(scaled), [None; 3]);
    }
}
