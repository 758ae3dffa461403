//! Dropping the points of a contact with the ground that another part of the ground hides.
//!
//! Things that lie flush but share no edge, such as tiles or fixed boxes in a row, have real edges
//! and sides, which would catch a body that is only passing over. They are out of its reach while
//! it stays in front of the plane that their neighbour holds it to.

use glam::DVec3;

use super::Ground;
use super::builder::{Candidate, Source};
use crate::geometry::{Convex, Solid};
use crate::map::Edge;
use crate::math::{across, direction, max, min};
use crate::tolerance::{COPLANAR, FLUSH, SAME_SURFACE, SHALLOW, TOUCH};

/// Radians. The way that a normal leans by less than this says little of where its edge is.
const FAINT: f64 = 0.01;
/// The sine of 64°. Under a gentler slope, a sunken corner soon comes over the face itself.
const STEEP: f64 = 0.9;

/// The share of its inner radius past which a small body feels a lip that is under `FLUSH`.
const LIP: f64 = 0.03;

/// A dropped point hides nothing.
pub fn drop_hidden(
    ground: &Ground,
    shape: &Convex,
    travel: DVec3,
    candidates: &mut Vec<Candidate>,
) {
    let (centre, flush) = (shape.centre(), min(FLUSH, LIP * shape.inner_radius()));
    for place in (0..candidates.len()).rev() {
        let point = candidates[place];
        let hides = |support: &Candidate| {
            let normal = support.normal;
            if normal.distance_squared(point.normal) <= COPLANAR * COPLANAR
                || is_the_foot_of_a_wall(point.source, ground, normal)
            {
                return false;
            }
            // Heights are taken from the support, so the rounding of its normal does not grow with distance.
            let rest = centre + support.arm - normal * support.separation;
            let beyond = |way: DVec3| reach_of(point.source, ground, way) - rest.dot(way);
            let clearance = || normal.dot(centre - rest) - shape.extent(-normal);
            if point.separation < -SHALLOW && beyond(normal) <= flush {
                // Just inside a block's top, a corner is not deep in its side.
                if clearance() > point.separation + SHALLOW {
                    return true;
                }
            }
            let leans_back = || {
                // An edge of the supporting surface itself leans away from the support, never towards it.
                let lean = across(point.normal, normal);
                let is_felt = lean.length_squared() > FAINT * FAINT || -lean.dot(travel) > TOUCH;
                direction(lean).is_some_and(|way| is_felt && beyond(way) < -FLUSH)
            };
            !matches!(support.source, Source::Edge(..) | Source::FaceAhead(_))
                && beyond(normal).abs() <= flush
                && leans_back()
                && clearance() >= -min(5.0 * FLUSH, 0.25 * shape.inner_radius())
        };
        let Some(support) = candidates.iter().copied().find(hides) else { continue };
        let separation = support.separation + support.normal.dot(point.arm - support.arm);
        // A corner over a sliver of that floor has no other face to bear it.
        if matches!(point.source, Source::Face(_))
            && point.normal.dot(support.normal) >= SAME_SURFACE
            && (separation - point.separation).abs() <= flush
        {
            candidates[place] = Candidate { normal: support.normal, separation, ..point };
        } else {
            candidates.remove(place);
        }
    }
}

/// Whether it is an edge from which a face rises steeply along `up`. A corner that has sunk a hair in
/// the floor passes under that face, and only this edge stops it.
fn is_the_foot_of_a_wall(source: Source, ground: &Ground, up: DVec3) -> bool {
    let Source::Edge(index, place) = source else { return false };
    let rises = |index, place: u8| {
        ground.map.triangle(ground.map.face(index)).inward(place.into()).dot(up) > STEEP
    };
    let edge = ground.map.face(index).edges[usize::from(place)];
    rises(index, place)
        || matches!(edge, Edge::Sharp { neighbour, place } if rises(neighbour, place))
}

/// How far what a point is against gets along the unit `way`, from the origin.
fn reach_of(source: Source, ground: &Ground, way: DVec3) -> f64 {
    let triangle = |index| ground.map.triangle(ground.map.face(index));
    match source {
        Source::Face(index) | Source::FaceAhead(index) => {
            let [a, b, c] = triangle(index).corners.map(|corner| corner.dot(way));
            max(max(a, b), c)
        }
        Source::Edge(index, place) => {
            let edge = triangle(index).edge(place.into());
            max(edge.start.dot(way), edge.end.dot(way))
        }
        Source::Fixed(index) => {
            let shape = ground.bodies[index].convex();
            shape.centre().dot(way) + shape.extent(way)
        }
        Source::Other => f64::MAX,
    }
}
