//! The axes that can separate an exact cylinder from a point, a line or another's rim.
//!
//! Each function offers directions of any length and either sense.

use glam::{DVec2, DVec3};

use super::{Cylinder, RING, Solid};
use crate::math::{direction, max, min, sign};
use crate::tolerance::ARRIVED;

pub fn from_point(cylinder: &Cylinder, point: DVec3, mut offer: impl FnMut(DVec3)) {
    let offset = point - cylinder.centre();
    let outward = cylinder.outward(offset).unwrap_or(cylinder.frame.axes.x_axis);
    offer(outward);
    let outside = cylinder.clearances(point);
    if outside.min_element() > 0.0 {
        offer(
            outward * outside.x + cylinder.axis() * (outside.y * sign(offset.dot(cylinder.axis()))),
        );
    }
}

/// Axes square to the line through `point` along the unit `along`.
///
/// Seen down the line, the line is a point and the cylinder is two equal ellipses, its caps,
/// joined by two straight sides.
pub fn across_line(cylinder: &Cylinder, point: DVec3, along: DVec3, mut offer: impl FnMut(DVec3)) {
    let offset = point - cylinder.centre();
    let Some(wide) = direction(cylinder.axis().cross(along)) else {
        return offer(cylinder.outward(offset).unwrap_or(cylinder.frame.axes.x_axis));
    };
    offer(wide);
    let tall = along.cross(wide);
    let seen = DVec2::new(offset.dot(wide), offset.dot(tall));
    let past_cap = seen.y.abs() - cylinder.half_length * cylinder.axis().dot(tall).abs();
    if past_cap <= 0.0 && seen.x.abs() >= cylinder.radius {
        return;
    }
    let minor = cylinder.radius * max(cylinder.axis().dot(along).abs(), 1e-12);
    let normal =
        ellipse_normal(DVec2::new(cylinder.radius, minor), DVec2::new(seen.x.abs(), past_cap));
    offer(wide * (normal.x * sign(seen.x)) + tall * (normal.y * sign(seen.y)));
}

/// The direction of the normal where the upper half of an ellipse is nearest to `point`, inside it
/// or out. The major axis is x, and the point has x ≥ 0.
///
/// The nearest point is `radii² · point / (t + shift)` for a `t` with the sign of y that puts it on
/// the ellipse (Eberly, "Distance from a Point to an Ellipse"). Newton's method on the inverse
/// length, as in Moré and Sorensen's trust-region step, moves to that `t` without overshooting.
/// Below the axis there may be no such point, and then the direction is of no use, but does no harm.
fn ellipse_normal(radii: DVec2, point: DVec2) -> DVec2 {
    let shift = DVec2::new(max(radii.x * radii.x - radii.y * radii.y, 0.0), 0.0);
    let point = point.with_y(sign(point.y) * max(point.y.abs(), 1e-12));
    let scaled = radii * point;
    let mut t = if point.y > 0.0 { (scaled - shift).max_element() } else { scaled.y };
    for _ in 0..24 {
        #[cfg(test)]
        crate::testing::spend("steps round an ellipse");
        if t + shift.x <= 0.0 {
            return DVec2::Y;
        }
        let on_circle = scaled / (shift + t);
        let squared = on_circle.length_squared();
        let (excess, slope) =
            (squared.sqrt() - 1.0, (on_circle * on_circle / (shift + t)).element_sum());
        if excess < 1e-12 || slope * t <= 0.0 {
            break;
        }
        t += excess * squared / slope;
    }
    let normal = point / (shift + t);
    normal / normal.abs().max_element()
}

/// Axes square to a rim of each, wherever the distance between two rims stops changing and is no
/// more than `within`.
pub fn between_rims(a: &Cylinder, b: &Cylinder, within: f64, mut offer: impl FnMut(DVec3)) {
    // The smaller rim is walked round, since the same steps are finer on it.
    let (walked, other) = if a.radius <= b.radius { (a, b) } else { (b, a) };
    let (sine, within) = (a.axis().cross(b.axis()).length(), within + ARRIVED);
    for cap in [walked.spine().start, walked.spine().end] {
        for other_cap in [other.spine().start, other.spine().end] {
            let offset = cap - other_cap;
            let can_meet = offset.length() <= a.radius + b.radius + within
                && offset.dot(other.axis()).abs() <= walked.radius * sine + within
                && offset.dot(walked.axis()).abs() <= other.radius * sine + within;
            if can_meet {
                Rims { walked, other, offset, within }.offer_axes(&mut offer);
            }
        }
    }
}

struct Rims<'a> {
    walked: &'a Cylinder,
    other: &'a Cylinder,
    /// From the centre of the other rim to that of the walked one.
    offset: DVec3,
    within: f64,
}

/// The rims as seen from one place on the walked one.
#[derive(Clone, Copy)]
struct Passing {
    angle: DVec2,
    /// From the nearest point of the other rim.
    between: DVec3,
    /// Square to both rims there.
    across: DVec3,
    /// How fast the distance grows with the angle.
    slope: f64,
}

impl Rims<'_> {
    /// Radians. Rims that graze can turn three times in a short arc, so near arcs are halved to this.
    const FINEST_ARC: f64 = 0.004;

    fn at(&self, angle: DVec2) -> Passing {
        #[cfg(test)]
        crate::testing::spend("samples a rim");
        let point = self.offset + self.walked.spoke(angle) * self.walked.radius;
        let outward = self.other.outward(point).unwrap_or(self.other.frame.axes.x_axis);
        let (between, tangent) =
            (point - outward * self.other.radius, self.walked.spoke(angle.perp()));
        Passing {
            angle,
            between,
            across: tangent.cross(outward.cross(self.other.axis())),
            slope: between.dot(tangent),
        }
    }

    fn offer_axes(&self, offer: &mut impl FnMut(DVec3)) {
        let ring = RING.map(|angle| self.at(angle));
        for (step, from) in ring.iter().enumerate() {
            self.search_arc(*from, ring[(step + 1) % ring.len()], offer);
        }
    }

    fn search_arc(&self, from: Passing, to: Passing, offer: &mut impl FnMut(DVec3)) {
        let arc = from.angle.distance(to.angle);
        let distance = min(from.between.length_squared(), to.between.length_squared()).sqrt();
        // No place on a short arc is farther than this from the nearer of its ends.
        if distance > self.within + 0.51 * arc * self.walked.radius {
            return;
        }
        // Over an arc, a rim bends away from its chord by about this much.
        let can_hide_turns = distance < 4.0 * arc * arc * self.walked.radius;
        if can_hide_turns && arc > Self::FINEST_ARC {
            let middle = self.at((from.angle + to.angle).normalize());
            self.search_arc(from, middle, offer);
            self.search_arc(middle, to, offer);
        } else if (from.slope < 0.0) != (to.slope < 0.0)
            && (from.slope < 0.0 || distance < self.walked.radius)
        {
            // Rims that are apart are nearest at a dip; ones that overlap may part best at a crest.
            let turning = self.level_between(from, to);
            offer(turning.across);
            offer(turning.between);
        }
    }

    /// Where the slope passes through zero on a short arc, by the Illinois method.
    fn level_between(&self, mut kept: Passing, mut last: Passing) -> Passing {
        for _ in 0..16 {
            if last.slope.abs() < 1e-10 {
                break;
            }
            let next = self.at(kept
                .angle
                .lerp(last.angle, kept.slope / (kept.slope - last.slope))
                .normalize());
            if (next.slope < 0.0) == (last.slope < 0.0) {
                kept.slope *= 0.5
            } else {
                kept = last
            }
            last = next;
        }
        last
    }
}

#[cfg(test)]
mod tests;
