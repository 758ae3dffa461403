//! The gap between a hull and any shape.
//!
//! A hull has too many features to measure every axis on it, so each is first bounded by a few
//! points. The bounds only skip axes that cannot win.

use glam::DVec3;

use super::cylinder_axes::{across_line, from_point};
use super::gap::Search;
use super::polytope::{Polytope, Ridge, Ridged};
use super::{Convex, Cylinder, Gap, Solid};
use crate::math::{direction, max};
use crate::tolerance::ARRIVED;

pub fn hull_gap(other: &Convex, hull: &Polytope, enough: f64) -> Gap {
    match other {
        Convex::Round(round) => against_ridged(Search::new(round, hull, enough)),
        Convex::Cuboid(cuboid) => {
            let mut search = Search::new(cuboid, hull, enough);
            search.try_units(cuboid.frame.axis_list());
            against_ridged(search)
        }
        Convex::Cylinder(cylinder) => against_cylinder(Search::new(cylinder, hull, enough)),
        Convex::Hull(first) => {
            let mut search = Search::new(hull, first, enough);
            try_faces(&mut search);
            let best = search.best.mirrored();
            let mut search = Search::new(first, hull, enough);
            search.best = best;
            against_ridged(search)
        }
    }
}

fn try_faces(search: &mut Search<impl Solid, Polytope>) {
    let Polytope { frame, hull } = *search.second;
    let toward = direction(search.first.centre() - frame.origin).unwrap_or(DVec3::Y);
    // No face can part them by more than it clears any one point of the other shape.
    let mut witnesses = [frame.local_point(search.first.farthest(-toward)); 2];
    for face in [search.second.leading_face(toward)].into_iter().chain(&hull.faces) {
        let clears = |point: &DVec3| face.normal.dot(*point) - face.height;
        if witnesses.iter().any(|point| clears(point) <= search.best.distance) {
            continue;
        }
        let normal = frame.axes * face.normal;
        witnesses[1] = frame.local_point(search.first.farthest(-normal));
        if search.offer(Gap { normal, distance: clears(&witnesses[1]) }) {
            witnesses[0] = witnesses[1];
        }
        if search.best.distance > search.enough {
            return;
        }
    }
}

/// How far behind the front of each shape their nearest features can lie, unless the best axis is
/// already known to be the true one.
fn depth_in_doubt(search: &Search<impl Solid, impl Solid>, rounding: f64) -> Option<f64> {
    let at_most = search.upper_bound()?;
    let at_least = search.best.distance;
    Some(max(at_most + rounding, -(at_least + rounding)) - (at_least + rounding) + ARRIVED)
}

fn against_ridged(mut search: Search<impl Ridged, Polytope>) -> Gap {
    try_faces(&mut search);
    let (first, second, front) = (search.first, search.second, search.best.normal);
    let Some(depth) = depth_in_doubt(&search, first.rounding()) else {
        return search.best;
    };
    let mut shortest = DVec3::MAX;
    first.leading_ridges(-front, depth, |a| {
        second.leading_ridges(front, depth, |b| {
            if let Some(axis) = direction(a.edge.span().cross(b.edge.span()))
                && clearance(a.shadow(axis), &b, axis) - first.rounding() > search.best.distance
            {
                search.try_unit(axis);
            }
            let (on_a, on_b) = a.edge.nearest_fractions(&b.edge);
            let between = a.edge.at(on_a) - b.edge.at(on_b);
            if between.length_squared() < shortest.length_squared() {
                shortest = between;
            }
        });
    });
    if shortest != DVec3::MAX {
        search.try_axis(shortest);
    }
    search.best
}

fn against_cylinder(mut search: Search<Cylinder, Polytope>) -> Gap {
    let (cylinder, hull) = (search.first, search.second);
    search.try_unit(cylinder.axis());
    try_faces(&mut search);
    let Some(depth) = depth_in_doubt(&search, 0.0) else {
        return search.best;
    };
    hull.leading_ridges(search.best.normal, depth, |ridge| {
        let mut offer = |axis: DVec3| {
            let Some(axis) = direction(axis) else { return };
            let (middle, extent) = (cylinder.centre().dot(axis), cylinder.extent(axis));
            if clearance([middle - extent, middle + extent], &ridge, axis) > search.best.distance {
                search.try_unit(axis);
            }
        };
        across_line(cylinder, ridge.edge.start, ridge.edge.span().normalize(), &mut offer);
        from_point(cylinder, ridge.edge.start, &mut offer);
        from_point(cylinder, ridge.edge.end, &mut offer);
    });
    search.best
}

/// Between a shadow on `axis` and a ridge's.
fn clearance([low, high]: [f64; 2], ridge: &Ridge, axis: DVec3) -> f64 {
    let [ridge_low, ridge_high] = ridge.shadow(axis);
    max(low - ridge_high, ridge_low - high)
}
