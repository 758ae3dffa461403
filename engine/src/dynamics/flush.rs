//! Sliding over the joints between things that lie flush but share no edge: tiles, unlike meshes,
//! fixed boxes in a row.
//!
//! Each piece has real edges and sides, which would catch a body that is only passing over. They
//! are out of its reach while it stays in front of the plane that their neighbour holds it to.

use glam::DVec3;

use super::Bodies;
use crate::contact::{Manifolds, Point, Source};
use crate::geometry::{Convex, Solid};
use crate::map::Map;
use crate::math::{across, direction, max, rounding};
use crate::tolerance::{FLUSH, FORESIGHT, TOUCH};

/// Radians. The way that a normal leans by less than this says little of where its edge is.
const FAINT: f64 = 0.01;

/// Takes such points out of the contact that is being built for `shape`.
pub fn drop_hidden_points(
    map: &Map,
    bodies: &Bodies,
    shape: &Convex,
    travel: DVec3,
    out: &mut Manifolds,
) {
    let reach_of = |source: Source, way: DVec3| {
        let farthest =
            |corners: &[DVec3]| corners.iter().fold(f64::MIN, |most, at| max(most, at.dot(way)));
        match source {
            Source::Face(index) | Source::FaceAhead(index) => {
                farthest(&map.triangle(map.face(index)).corners)
            }
            Source::Edge(index, place) => {
                let edge = map.triangle(map.face(index)).edge(place.into());
                farthest(&[edge.start, edge.end])
            }
            Source::Body(index) => {
                let body = bodies.at(index).convex();
                body.centre().dot(way) + body.extent(way)
            }
            Source::Other => f64::MAX,
        }
    };
    let tolerance = FLUSH + rounding(shape.centre());
    out.drop_pending(|(normal, support): (DVec3, &Point), (theirs, point): (DVec3, &Point)| {
        // Heights are taken from the support, so the rounding of its normal does not grow with distance.
        let rest = shape.centre() + support.arm.as_dvec3() - normal * f64::from(support.separation);
        let beyond = |way: DVec3| reach_of(point.source, way) - rest.dot(way);
        let is_in_front =
            || normal.dot(shape.centre() - rest) - shape.extent(-normal) >= -FORESIGHT;
        // An edge of the supporting surface itself leans away from the support, never towards it.
        let lean = across(theirs, normal);
        let is_felt = lean.length_squared() > FAINT * FAINT || -lean.dot(travel) > TOUCH;
        let leans_back = || direction(lean).is_some_and(|way| is_felt && beyond(way) < -FLUSH);
        let is_plane = !matches!(support.source, Source::Edge(..) | Source::FaceAhead(_));
        is_plane && beyond(normal).abs() <= tolerance && is_in_front() && leans_back()
    });
}
