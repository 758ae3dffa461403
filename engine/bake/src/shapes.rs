//! Hulls for what has no exact shape in the engine.

use std::f64::consts::{PI, TAU};

use firkin_engine::Error;
use firkin_engine::level::PropShape;
use glam::DVec3;

use crate::Fault;
use crate::draft::Draft;
use crate::placing::narrowed;

/// Round a circle. Its hull lies within 0.9% of the radius of it.
const SIDES: u32 = 24;
/// Of a hull that has too many for the engine.
const FEWER_CORNERS: u32 = 256;
/// Metres, for a flat hull that must be a body.
const THICKNESS: f64 = 0.01;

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
    let hull = match exact_hull(points) {
        Err(Error::TooMany { .. }) => {
            draft.warn(name, format!("its hull has too many corners: {FEWER_CORNERS} are kept"));
            exact_hull(&outermost(points))
        }
        Err(Error::FlatHull) => {
            draft.warn(name, format!("it is flat: its hull is made {THICKNESS} m thick"));
            let spikes = DVec3::AXES.map(|axis| axis * THICKNESS / 2.0);
            let thicken = |at: DVec3| spikes.into_iter().flat_map(move |by| [at - by, at + by]);
            exact_hull(&outermost(points).into_iter().flat_map(thicken).collect::<Vec<_>>())
        }
        other => other,
    };
    hull.map_err(|cause| Fault::of(name, cause))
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
