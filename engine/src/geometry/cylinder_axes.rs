//! The axes that can separate an exact cylinder from a point, a line or another's rim.
//!
//! Each function offers directions of any length and either sense.

use glam::{DVec2, DVec3};

use super::{Cylinder, RING, Symmetric};
use crate::math::{across, direction, max, sign};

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
        if t + shift.x <= 0.0 {
            return DVec2::Y;
        }
        let on_circle = scaled / (shift + t);
        let squared = on_circle.length_squared();
        let (excess, slope) = (squared.sqrt() - 1.0, (on_circle * on_circle / (shift + t)).element_sum());
        if excess < 1e-12 || slope * t <= 0.0 {
            break;
        }
        t += excess * squared / slope;
    }
    let normal = point / (shift + t);
    normal / normal.abs().max_element()
}

/// Axes square to a rim of each, wherever two rims pass nearest.
pub fn between_rims(a: &Cylinder, b: &Cylinder, mut offer: impl FnMut(DVec3)) {
    for cap_a in [a.spine().start, a.spine().end] {
        for cap_b in [b.spine().start, b.spine().end] {
            // From the nearest point of b's rim to a's rim at `angle`, and the tangent of each.
            let passing = |angle: DVec2| {
                let on_a = cap_a + a.spoke(angle) * a.radius;
                let outward =
                    direction(across(on_a - cap_b, b.axis())).unwrap_or(b.frame.axes.x_axis);
                (on_a - cap_b - outward * b.radius, a.spoke(angle.perp()), outward.cross(b.axis()))
            };
            let slope = |angle| {
                let (between, tangent, _) = passing(angle);
                between.dot(tangent)
            };
            let slopes = RING.map(slope);
            for step in 0..RING.len() {
                let next = (step + 1) % RING.len();
                if slopes[step] < 0.0 && slopes[next] >= 0.0 {
                    let nearest =
                        zero_on_arc((RING[step], slopes[step]), (RING[next], slopes[next]), slope);
                    let (between, tangent_a, tangent_b) = passing(nearest);
                    offer(tangent_a.cross(tangent_b));
                    offer(between);
                }
            }
        }
    }
}

/// Where `slope` rises through zero on a short arc of the unit circle, by the Illinois method.
fn zero_on_arc(
    mut low: (DVec2, f64),
    mut high: (DVec2, f64),
    slope: impl Fn(DVec2) -> f64,
) -> DVec2 {
    let mut angle = high.0;
    let mut was_low = None;
    for _ in 0..16 {
        angle = (low.0 + (high.0 - low.0) * (low.1 / (low.1 - high.1))).normalize();
        let here = slope(angle);
        if here.abs() < 1e-10 {
            break;
        }
        let is_low = here < 0.0;
        let (moved, kept) = if is_low { (&mut low, &mut high) } else { (&mut high, &mut low) };
        *moved = (angle, here);
        if was_low.replace(is_low) == Some(is_low) {
            kept.1 *= 0.5;
        }
    }
    angle
}
