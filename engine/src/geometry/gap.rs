//! The gap between two convex shapes, as the best of their separating axes.
//!
//! Each pair of features that can be nearest yields an axis in closed form. Every axis is measured
//! on the whole shapes, so a poor one can only understate the gap, and the same search gives the
//! distance of shapes apart and the depth of shapes that overlap.

use glam::DVec3;

use super::cylinder_axes::{across_line, between_rims, from_point};
use super::hull_axes::hull_gap;
use super::{Convex, Cuboid, Cylinder, Round, Segment, Solid};
use crate::math::{direction, min};

/// Metres. An axis must be better by this to replace an earlier one, so faces win their ties.
const BETTER: f64 = 1e-10;

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// The way that the first shape must move to get further from the second.
    pub normal: DVec3,
    /// Negative where they overlap.
    pub distance: f64,
}

impl Gap {
    pub fn mirrored(self) -> Self {
        Self { normal: -self.normal, distance: self.distance }
    }
}

/// Exact up to `enough`; past it, only known to be past it.
pub fn gap(first: &Convex, second: &Convex, enough: f64) -> Gap {
    match (first, second) {
        (Convex::Round(a), Convex::Round(b)) => round_round(a, b),
        (Convex::Round(a), Convex::Cuboid(b)) => round_cuboid(a, b, enough),
        (Convex::Round(a), Convex::Cylinder(b)) => round_cylinder(a, b, enough),
        (Convex::Cuboid(a), Convex::Cuboid(b)) => cuboid_cuboid(a, b, enough),
        (Convex::Cuboid(a), Convex::Cylinder(b)) => cuboid_cylinder(a, b, enough),
        (Convex::Cylinder(a), Convex::Cylinder(b)) => cylinder_cylinder(a, b, enough),
        (_, Convex::Hull(hull)) => hull_gap(first, hull, enough),
        _ => gap(second, first, enough).mirrored(),
    }
}

/// The best axis so far.
pub(super) struct Search<'a, A, B> {
    pub first: &'a A,
    pub second: &'a B,
    offset: DVec3,
    pub enough: f64,
    pub best: Gap,
}

impl<'a, A: Solid, B: Solid> Search<'a, A, B> {
    pub fn new(first: &'a A, second: &'a B, enough: f64) -> Self {
        let best = Gap { normal: DVec3::Y, distance: f64::MIN };
        Self { first, second, offset: first.centre() - second.centre(), enough, best }
    }

    /// Returns whether it is the best so far.
    pub fn offer(&mut self, gap: Gap) -> bool {
        let is_better = gap.distance > self.best.distance + BETTER;
        if is_better {
            self.best = gap;
        }
        is_better
    }

    pub fn try_unit(&mut self, axis: DVec3) {
        let apart = self.offset.dot(axis);
        let (first, second) = (self.first.extents(axis), self.second.extents(axis));
        let (along, against) = (apart - first[0] - second[1], -apart - first[1] - second[0]);
        self.offer(if against > along {
            Gap { normal: -axis, distance: against }
        } else {
            Gap { normal: axis, distance: along }
        });
    }

    pub fn try_axis(&mut self, axis: DVec3) {
        if let Some(unit) = direction(axis) {
            self.try_unit(unit);
        }
    }

    pub fn try_units(&mut self, axes: [DVec3; 3]) {
        axes.into_iter().for_each(|axis| self.try_unit(axis));
    }

    /// The most that the gap can be. `None` if no other axis matters: the gap is wide enough, or a
    /// point of one shape is as near to the other as the best axis says.
    pub fn upper_bound(&self) -> Option<f64> {
        let Gap { normal, distance } = self.best;
        let in_doubt = |bound: f64| (bound > distance + BETTER).then_some(bound);
        if distance > self.enough {
            return None;
        }
        let from_first = in_doubt(self.second.distance_to(self.first.farthest(-normal)))?;
        Some(min(from_first, in_doubt(self.first.distance_to(self.second.farthest(normal)))?))
    }

    fn is_settled(&self) -> bool {
        self.upper_bound().is_none()
    }
}

fn round_round(a: &Round, b: &Round) -> Gap {
    let (on_a, on_b) = a.core.nearest_fractions(&b.core);
    let between = a.core.at(on_a) - b.core.at(on_b);
    let normal = direction(between).unwrap_or_else(|| square_to_both(a.core.span(), b.core.span()));
    Gap { normal, distance: between.length() - a.radius - b.radius }
}

/// For cores that meet. Upwards if there is a choice.
fn square_to_both(a: DVec3, b: DVec3) -> DVec3 {
    let longer = if a.length_squared() > b.length_squared() { a } else { b };
    direction(a.cross(b))
        .or_else(|| direction(longer.cross(DVec3::Y).cross(longer)))
        .or_else(|| direction(longer.cross(DVec3::Z)))
        .unwrap_or(DVec3::Y)
}

fn round_cuboid(round: &Round, cuboid: &Cuboid, enough: f64) -> Gap {
    let mut search = Search::new(round, cuboid, enough);
    search.try_units(cuboid.frame.axis_list());
    if search.is_settled() {
        return search.best;
    }
    for edge in cuboid.frame.axis_list() {
        search.try_axis(edge.cross(round.core.span()));
    }
    let core = Segment {
        start: cuboid.frame.local_point(round.core.start),
        end: cuboid.frame.local_point(round.core.end),
    };
    search.try_axis(cuboid.frame.axes * shortest_from_box(&core, cuboid.half));
    search.best
}

/// The shortest vector from a box about the origin to `core`; zero if they meet.
///
/// The slope of the squared distance along the core is straight between the places where the core
/// crosses a face's plane, so bracketing its zero by those places finds it exactly.
fn shortest_from_box(core: &Segment, half: DVec3) -> DVec3 {
    let outside = |fraction| core.at(fraction) - core.at(fraction).clamp(-half, half);
    let slope = |fraction| outside(fraction).dot(core.span());
    let (mut low, mut high) = ((0.0, slope(0.0)), (1.0, slope(1.0)));
    if low.1 >= 0.0 {
        return outside(0.0);
    }
    if high.1 <= 0.0 {
        return outside(1.0);
    }
    let crossings = [(half - core.start) / core.span(), (-half - core.start) / core.span()];
    for fraction in crossings.iter().flat_map(DVec3::to_array) {
        if fraction > low.0 && fraction < high.0 {
            let here = (fraction, slope(fraction));
            if here.1 < 0.0 { low = here } else { high = here }
        }
    }
    outside(low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1))
}

fn round_cylinder(round: &Round, cylinder: &Cylinder, enough: f64) -> Gap {
    let mut search = Search::new(round, cylinder, enough);
    search.try_unit(cylinder.axis());
    if search.is_settled() {
        return search.best;
    }
    if let Some(along) = direction(round.core.span()) {
        across_line(cylinder, round.core.start, along, |axis| search.try_axis(axis));
        from_point(cylinder, round.core.end, |axis| search.try_axis(axis));
    }
    from_point(cylinder, round.core.start, |axis| search.try_axis(axis));
    search.best
}

fn cuboid_cuboid(a: &Cuboid, b: &Cuboid, enough: f64) -> Gap {
    let mut search = Search::new(a, b, enough);
    search.try_units(b.frame.axis_list());
    search.try_units(a.frame.axis_list());
    if search.is_settled() {
        return search.best;
    }
    for edge in a.frame.axis_list() {
        for other in b.frame.axis_list() {
            search.try_axis(edge.cross(other));
        }
    }
    if search.best.distance > 0.0 && search.best.distance <= enough {
        search.try_axis(from_nearest_corner(a, b));
        search.try_axis(from_nearest_corner(b, a));
    }
    search.best
}

/// The shortest vector from `other` to a corner of `cuboid`.
fn from_nearest_corner(cuboid: &Cuboid, other: &Cuboid) -> DVec3 {
    let corners = (0..8).map(|index| other.frame.local_point(cuboid.corner(index)));
    let offsets = corners.map(|corner| corner - corner.clamp(-other.half, other.half));
    let shorter = |a: DVec3, b: DVec3| if b.length_squared() < a.length_squared() { b } else { a };
    other.frame.axes * offsets.fold(DVec3::MAX, shorter)
}

fn cuboid_cylinder(cuboid: &Cuboid, cylinder: &Cylinder, enough: f64) -> Gap {
    let mut search = Search::new(cuboid, cylinder, enough);
    search.try_units(cuboid.frame.axis_list());
    search.try_unit(cylinder.axis());
    if search.is_settled() {
        return search.best;
    }
    for index in 0..8 {
        let corner = cuboid.corner(index);
        from_point(cylinder, corner, |axis| search.try_axis(axis));
        for (bit, edge) in cuboid.frame.axis_list().into_iter().enumerate() {
            if index >> bit & 1 == 0 {
                across_line(cylinder, corner, edge, |axis| search.try_axis(axis));
            }
        }
    }
    search.best
}

fn cylinder_cylinder(a: &Cylinder, b: &Cylinder, enough: f64) -> Gap {
    let mut search = Search::new(a, b, enough);
    search.try_unit(b.axis());
    search.try_unit(a.axis());
    if search.is_settled() {
        return search.best;
    }
    across_line(b, a.centre(), a.axis(), |axis| search.try_axis(axis));
    across_line(a, b.centre(), b.axis(), |axis| search.try_axis(axis));
    if !search.is_settled() {
        between_rims(a, b, |axis| search.try_axis(axis));
    }
    search.best
}
