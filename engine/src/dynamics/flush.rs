//! Sliding over the joints between things that lie flush but share no edge: tiles, unlike meshes,
//! fixed boxes in a row.
//!
//! Each piece has real edges and sides, which would catch a body that is only passing over. They
//! are out of its reach while it stays in front of the plane that their neighbour holds it to.

use glam::DVec3;

use super::{Bodies, Body};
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
    let centre = shape.centre();
    let tolerance = FLUSH + rounding(centre);
    out.drop_pending(|theirs: DVec3, point: &Point| {
        let met = Met::of(point.source, map, bodies);
        move |normal: DVec3, support: &Point| {
            if matches!(support.source, Source::Edge(..) | Source::FaceAhead(_)) {
                return false;
            }
            // Heights are taken from the support, so the rounding of its normal does not grow with distance.
            let rest = centre + support.arm.as_dvec3() - normal * f64::from(support.separation);
            let beyond = |way: DVec3| met.reach(way) - rest.dot(way);
            let is_in_front = || normal.dot(centre - rest) - shape.extent(-normal) >= -FORESIGHT;
            let leans_back = || {
                // An edge of the supporting surface itself leans away from the support, never towards it.
                let lean = across(theirs, normal);
                let is_felt = lean.length_squared() > FAINT * FAINT || -lean.dot(travel) > TOUCH;
                direction(lean).is_some_and(|way| is_felt && beyond(way) < -FLUSH)
            };
            beyond(normal).abs() <= tolerance && leans_back() && is_in_front()
        }
    });
}

/// What a point is against.
enum Met<'a> {
    Corners([DVec3; 3]),
    Body(&'a Body),
    Endless,
}

impl<'a> Met<'a> {
    #[inline]
    fn of(source: Source, map: &Map, bodies: &'a Bodies) -> Self {
        match source {
            Source::Face(index) | Source::FaceAhead(index) => {
                Self::Corners(map.triangle(map.face(index)).corners)
            }
            Source::Edge(index, place) => {
                let edge = map.triangle(map.face(index)).edge(place.into());
                Self::Corners([edge.start, edge.end, edge.end])
            }
            Source::Body(index) => Self::Body(bodies.at(index)),
            Source::Other => Self::Endless,
        }
    }

    /// How far it gets along the unit `way`, from the origin.
    #[inline(always)]
    fn reach(&self, way: DVec3) -> f64 {
        match self {
            Self::Corners([a, b, c]) => max(max(a.dot(way), b.dot(way)), c.dot(way)),
            Self::Body(body) => reach_of_body(body, way),
            Self::Endless => f64::MAX,
        }
    }
}

fn reach_of_body(body: &Body, way: DVec3) -> f64 {
    let shape = body.convex();
    shape.centre().dot(way) + shape.extent(way)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Material;
    use crate::testing::*;

    /// A box on ground 100 m up, and the next tile, whose edge pushes back along `normal`.
    #[derive(Clone, Copy)]
    struct Joint {
        ahead: f32,
        lip: f32,
        height: f64,
        normal: DVec3,
        travel: f64,
    }

    const FLUSH_JOINT: Joint =
        Joint { ahead: 0.6, lip: 0.0, height: 0.0, normal: DVec3::NEG_X, travel: 0.0 };

    fn is_hidden(Joint { ahead, lip, height, normal, travel }: Joint) -> bool {
        let (map, shape) =
            (map_of(&[ledge(ahead, 100.0 + lip)]), cube(at(0.0, 100.5 + height, 0.0), 0.5));
        let point = |x| Point::over_plane(&shape, at(x, 100.0 + height, 0.0), DVec3::Y, height);
        let left = points_of(|out| {
            out.add(DVec3::Y, Material::default(), point(0.0));
            out.source = Source::Edge(0, 0);
            out.add(normal, Material::default(), point(0.5));
            drop_hidden_points(&map, &Bodies::default(), &shape, DVec3::X * travel, out);
        });
        left.len() == 1
    }

    #[test]
    fn an_edge_ahead_is_hidden_if_it_is_flush_and_the_body_is_in_front_of_the_floor() {
        assert_eq!(
            [0.0, 2.06e-4, 3e-4].map(|lip| is_hidden(Joint { lip, ..FLUSH_JOINT })),
            [true, true, false]
        );
        assert_eq!(
            [3e-4, 1e-4].map(|ahead| is_hidden(Joint { ahead, ..FLUSH_JOINT })),
            [true, false]
        );
        let at_height = |height| is_hidden(Joint { height, ..FLUSH_JOINT });
        assert_eq!([0.1, -5e-4, -2e-3].map(at_height), [true, true, false]);
    }

    #[test]
    fn a_faint_lean_counts_only_if_the_body_would_feel_it() {
        let leaning = |(lean, travel): (f64, f64)| {
            is_hidden(Joint { normal: at(-lean, 1.0, 0.0), travel, ..FLUSH_JOINT })
        };
        assert_eq!([(0.02, 0.0), (0.005, 0.1)].map(leaning), [true; 2]);
        assert_eq!([(0.005, 0.0), (0.005, 0.005)].map(leaning), [false; 2]);
    }

    #[test]
    fn a_hull_is_in_front_of_the_floor_by_its_underside() {
        let (map, spike) = (map_of(&[ledge(0.6, 0.0)]), spike());
        let shape = Convex::new(&spike, unturned(DVec3::Y));
        let left = points_of(|out| {
            out.add(
                DVec3::Y,
                Material::default(),
                Point::over_plane(&shape, DVec3::ZERO, DVec3::Y, 0.0),
            );
            out.source = Source::Edge(0, 0);
            out.add(
                -DVec3::X,
                Material::default(),
                Point::over_plane(&shape, DVec3::X * 0.5, DVec3::Y, 0.0),
            );
            drop_hidden_points(&map, &Bodies::default(), &shape, DVec3::ZERO, out);
        });
        assert_eq!(left.len(), 1);
    }
}
