//! The gap between two convex shapes, as the best of their separating axes.
//!
//! Each pair of features that can be nearest yields an axis in closed form. Every axis is measured
//! on the whole shapes, so a poor one can only understate the gap, and the same search gives the
//! distance of shapes apart and the depth of shapes that overlap.

use glam::DVec3;

use super::cylinder_axes::{across_line, between_rims, from_point};
use super::hull_axes::hull_gap;
use super::{Convex, Cuboid, Cylinder, Round, Segment, Solid};
use crate::math::{direction, max, min, sign};

/// Metres. An axis must be better by this to replace an earlier one, so faces win their ties.
const BETTER: f64 = 1e-10;
/// Metres. A core this far out of a box gives a sharp direction from its nearest point.
const CLEAR: f64 = 1e-4;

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

    #[inline(always)]
    pub fn try_unit(&mut self, axis: DVec3) {
        #[cfg(test)]
        crate::testing::spend("measures an axis");
        let apart = self.offset.dot(axis);
        let (first, second) = (self.first.extents(axis), self.second.extents(axis));
        let (along, against) = (apart - first[0] - second[1], -apart - first[1] - second[0]);
        self.offer(if against > along {
            Gap { normal: -axis, distance: against }
        } else {
            Gap { normal: axis, distance: along }
        });
    }

    /// A box's own axes, given the first centre less the second along them, and both extents summed.
    fn offer_faces(&mut self, cuboid: &Cuboid, apart: DVec3, extents: DVec3) {
        let gaps = apart.abs() - extents;
        for (index, axis) in cuboid.frame.axis_list().into_iter().enumerate() {
            self.offer(Gap { normal: axis * sign(apart[index]), distance: gaps[index] });
        }
    }

    #[inline]
    pub fn try_axis(&mut self, axis: DVec3) {
        if let Some(unit) = direction(axis) {
            self.try_unit(unit);
        }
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

    /// Whether the gap is wide enough, if need be along the line between the centres.
    fn is_far(&mut self) -> bool {
        if self.best.distance <= self.enough && self.enough < f64::MAX {
            let held = self.best;
            self.try_axis(self.offset);
            // It is seldom the true normal, so it stays only where that does not matter.
            if self.best.distance <= self.enough {
                self.best = held;
            }
        }
        self.best.distance > self.enough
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
    let core = Segment {
        start: cuboid.frame.local_point(round.core.start),
        end: cuboid.frame.local_point(round.core.end),
    };
    let extents = core.span().abs() * 0.5 + round.radius + cuboid.half;
    search.offer_faces(cuboid, core.at(0.5), extents);
    if search.best.distance > enough {
        return search.best;
    }
    let shortest = shortest_from_box(&core, cuboid.half);
    if shortest.length_squared() <= CLEAR * CLEAR {
        for edge in cuboid.frame.axis_list() {
            search.try_axis(edge.cross(round.core.span()));
        }
    }
    search.try_axis(cuboid.frame.axes * shortest);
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
        if search.best.distance > enough {
            return search.best;
        }
        from_point(cylinder, round.core.end, |axis| search.try_axis(axis));
    }
    from_point(cylinder, round.core.start, |axis| search.try_axis(axis));
    search.best
}

/// Each axis with the two that follow it.
const CYCLE: [(usize, usize, usize); 3] = [(0, 1, 2), (1, 2, 0), (2, 0, 1)];

fn cuboid_cuboid(a: &Cuboid, b: &Cuboid, enough: f64) -> Gap {
    let mut search = Search::new(a, b, enough);
    // The axes of `a`, as `b` sees them.
    let turn = a.frame.axis_list().map(|axis| b.frame.local_vector(axis));
    let size = turn.map(DVec3::abs);
    let (in_a, in_b) = (a.frame.local_vector(search.offset), b.frame.local_vector(search.offset));
    search.offer_faces(
        b,
        in_b,
        size[0] * a.half.x + size[1] * a.half.y + size[2] * a.half.z + b.half,
    );
    search.offer_faces(a, in_a, DVec3::from_array(size.map(|axis| axis.dot(b.half))) + a.half);
    if search.best.distance > enough {
        return search.best;
    }
    for (i, u, v) in CYCLE {
        for (j, p, q) in CYCLE {
            // The gap across two edges, times the sine between them. It only picks axes to measure.
            let scaled = (in_b[p] * turn[i][q] - in_b[q] * turn[i][p]).abs()
                - (a.half[u] * size[v][j] + a.half[v] * size[u][j])
                - (b.half[p] * size[i][q] + b.half[q] * size[i][p]);
            let (sine_squared, best) =
                (size[i][p] * size[i][p] + size[i][q] * size[i][q], search.best.distance + BETTER);
            if scaled * scaled.abs() > best * best.abs() * sine_squared {
                search.try_axis(a.frame.axes.col(i).cross(b.frame.axes.col(j)));
            }
        }
    }
    if search.best.distance > 0.0 && !search.is_settled() {
        search.try_axis(from_nearest_corner(a, b));
        search.try_axis(from_nearest_corner(b, a));
    }
    search.best
}

/// The shortest vector from `other` to a corner of `cuboid`.
fn from_nearest_corner(cuboid: &Cuboid, other: &Cuboid) -> DVec3 {
    let centre = other.frame.local_point(cuboid.centre());
    let [x, y, z] =
        [0, 1, 2].map(|it| other.frame.local_vector(cuboid.frame.axes.col(it)) * cuboid.half[it]);
    let corners = [-x - y, x - y, y - x, x + y].into_iter().flat_map(|it| [it - z, it + z]);
    let offsets = corners.map(|it| centre + it).map(|it| it - it.clamp(-other.half, other.half));
    let shorter = |a: DVec3, b: DVec3| if b.length_squared() < a.length_squared() { b } else { a };
    other.frame.axes * offsets.fold(DVec3::MAX, shorter)
}

fn cuboid_cylinder(cuboid: &Cuboid, cylinder: &Cylinder, enough: f64) -> Gap {
    let mut search = Search::new(cuboid, cylinder, enough);
    let centre = cuboid.frame.local_point(cylinder.centre());
    // From the cylinder's centre to its farthest point along each of the box's axes, in those axes.
    let tips = cuboid
        .frame
        .axis_list()
        .map(|axis| cuboid.frame.local_vector(cylinder.farthest(axis) - cylinder.centre()));
    search.offer_faces(cuboid, -centre, DVec3::new(tips[0].x, tips[1].y, tips[2].z) + cuboid.half);
    search.try_unit(cylinder.axis());
    if search.is_far() {
        return search.best;
    }
    // No axis of an edge or a corner has a wider gap than it gives to any one point of the cylinder.
    // `side` is ±1 on each axis whose face meets there, and 0 along an edge.
    let may_win = |side: DVec3, best: f64| {
        (0..3).filter(|&axis| side[axis] != 0.0).all(|axis| {
            let outside = (centre - tips[axis] * side[axis]) * side - cuboid.half;
            let outside = DVec3::select(side.cmpeq(DVec3::ZERO), DVec3::MIN, outside);
            let (beyond, least) = (outside.max(DVec3::ZERO), outside.max_element());
            if least > 0.0 {
                best < 0.0 || beyond.length_squared() > best * best
            } else {
                least > best
            }
        })
    };
    for index in 0..8 {
        let side =
            DVec3::from_array([0, 1, 2].map(|bit| if index >> bit & 1 == 1 { 1.0 } else { -1.0 }));
        if may_win(side, search.best.distance + BETTER) {
            from_point(cylinder, cuboid.corner(index), |axis| search.try_axis(axis));
        }
        for (bit, edge) in cuboid.frame.axis_list().into_iter().enumerate() {
            if index >> bit & 1 == 0
                && may_win(side + DVec3::AXES[bit], search.best.distance + BETTER)
            {
                across_line(cylinder, cuboid.corner(index), edge, |axis| search.try_axis(axis));
            }
        }
        if search.best.distance > enough {
            break;
        }
    }
    search.best
}

fn cylinder_cylinder(a: &Cylinder, b: &Cylinder, enough: f64) -> Gap {
    let mut search = Search::new(a, b, enough);
    search.try_unit(b.axis());
    search.try_unit(a.axis());
    if search.is_far() || search.is_settled() {
        return search.best;
    }
    across_line(b, a.centre(), a.axis(), |axis| search.try_axis(axis));
    across_line(a, b.centre(), b.axis(), |axis| search.try_axis(axis));
    let Some(bound) = search.upper_bound() else { return search.best };
    // Where two sides cross, neither's farthest point shows that nothing is nearer.
    let Gap { normal, distance } = search.best;
    let (side, other) = (a.side_line(-normal), b.side_line(normal));
    let bound = min(bound, b.distance_to(side.at(side.nearest_fractions(&other).0)));
    if bound > distance + BETTER {
        between_rims(a, b, max(bound, -distance), |axis| search.try_axis(axis));
    }
    search.best
}

#[cfg(test)]
mod tests;
