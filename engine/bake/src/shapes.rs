//! Hulls for what has no exact shape in the engine.

use std::f64::consts::{PI, TAU};

use firkin_engine::Error;
use firkin_engine::level::PropShape;
use glam::DVec3;

use crate::Fault;
use crate::draft::Draft;
use crate::placing::narrowed;

/// Round a circle.
const SIDES: u32 = 24;
/// Per cent of the radius by which a hull lies inside a ring, 1 - cos(π / SIDES), and inside a ball,
/// which is faceted both ways.
pub const RING_ERROR: f64 = 0.9;
pub const BALL_ERROR: f64 = 1.7;
/// Of a hull that has too many for the engine.
const FEWER_CORNERS: u32 = 256;
/// Metres, for a flat hull that must be a body.
pub const THICKNESS: f64 = 0.01;

pub fn ring(radius: f64, y: f64) -> impl Iterator<Item = DVec3> {
    (0..SIDES).map(move |side| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
        DVec3::new(radius * cosine, y, radius * sine)
    })
}

pub fn ball(radius: f64, y: f64) -> impl Iterator<Item = DVec3> {
    let rings = (1..SIDES / 2).flat_map(move |step| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(step) / f64::from(SIDES));
        ring(radius * sine, y + radius * cosine)
    });
    rings.chain([y - radius, y + radius].map(|pole| DVec3::Y * pole))
}

pub fn is_flat(points: &[DVec3]) -> bool {
    exact_hull(points) == Err(Error::FlatHull)
}

fn exact_hull(points: &[DVec3]) -> Result<PropShape, Error> {
    PropShape::hull_of(&points.iter().copied().map(narrowed).collect::<Vec<_>>())
}

/// The hull of `points`, or with a warning the nearest that the engine takes.
pub fn hull(name: &str, points: &[DVec3], draft: &mut Draft) -> Result<PropShape, Fault> {
    if points.is_empty() {
        return Err(Fault::of(name, "it has no vertices to make a hull of"));
    }
    let (hull, change) = nearest_hull(points).map_err(|cause| Fault::of(name, cause))?;
    change.into_iter().for_each(|text| draft.warn(name, text));
    Ok(hull)
}

/// The same, with what had to be changed.
pub fn nearest_hull(points: &[DVec3]) -> Result<(PropShape, Option<String>), Error> {
    match exact_hull(points) {
        Err(Error::TooMany { .. }) => {
            let change = format!("its hull has too many corners: {FEWER_CORNERS} are kept");
            Ok((exact_hull(&outermost(points))?, Some(change)))
        }
        Err(Error::FlatHull) => {
            let spikes = DVec3::AXES.map(|axis| axis * THICKNESS / 2.0);
            let thicken = |at: DVec3| spikes.into_iter().flat_map(move |by| [at - by, at + by]);
            let thick: Vec<_> = outermost(points).into_iter().flat_map(thicken).collect();
            Ok((
                exact_hull(&thick)?,
                Some(format!("it is flat: its hull is made {THICKNESS} m thick")),
            ))
        }
        other => Ok((other?, None)),
    }
}

/// `None` if it is flat, and NaN if it has too many corners to tell.
pub fn hull_volume(points: &[DVec3]) -> Option<f64> {
    match exact_hull(points) {
        Err(Error::TooMany { .. }) => Some(f64::NAN),
        hull => Some(hull.ok()?.shape().ok()?.volume().into()),
    }
}

/// The note for a round shape that is baked as a hull, for this `reason`.
pub fn faceted(reason: &str, error: f64) -> String {
    format!(
        "{reason}, so it is baked as a hull, which lies inside it by at most {error}% of its largest radius"
    )
}

/// The farthest point in each of some directions, which spiral evenly over the sphere.
fn outermost(points: &[DVec3]) -> Vec<DVec3> {
    let farthest = |step: u32| {
        let y = 1.0 - f64::from(2 * step + 1) / f64::from(FEWER_CORNERS);
        let (sine, cosine) = libm::sincos(f64::from(step) * PI * (3.0 - 5.0_f64.sqrt()));
        let way = (DVec3::new(cosine, 0.0, sine) * (1.0 - y * y).sqrt()).with_y(y);
        points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
    };
    (0..FEWER_CORNERS).filter_map(farthest).collect()
}
