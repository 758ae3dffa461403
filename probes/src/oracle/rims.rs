//! Normals at a cylinder's rims: the only ones that take iteration.

use glam::DVec3;

use super::convex::{Convex, Cylinder};
use super::vectors::{common_normal, greater, radial, unit};

/// Newton's method needs about 6; a rim seen almost edge on, from its very end, up to 70.
const NEWTON_STEPS: usize = 100;

/// A rim seen edge on is given this much width, as a share of its radius, to keep slopes finite.
const LEAST_ASPECT: f64 = 1e-13;

/// A little over half a turn, as tan(θ/2): two such arcs cover a rim and overlap at their ends.
const HALF_TURN: f64 = 1.125;

/// Visits the normals of a rim against an edge or a side. Pairs of features that are
/// certainly more than `reach` from each other are skipped.
pub(super) fn each_rim_normal(a: &Convex, b: &Convex, reach: f64, visit: &mut dyn FnMut(DVec3)) {
    for (own, other) in [(a, b), (b, a)] {
        let Convex::Cylinder(cylinder) = own else {
            continue;
        };
        let thickness = match other {
            Convex::Cylinder(other) => other.radius,
            _ => 0.0,
        };
        other.each_edge_set(|edge, points| {
            against_edges(cylinder, edge, points, reach + thickness, visit)
        });
    }
}

/// The pairs of rims, one from each core, that may be within `reach` of each other.
pub(super) fn rim_pairs(
    a: &Convex,
    b: &Convex,
    reach: f64,
) -> impl Iterator<Item = RimPair> + use<> {
    let cylinders = match (a, b) {
        (Convex::Cylinder(a), Convex::Cylinder(b)) => {
            Some(if a.radius <= b.radius { (*a, *b) } else { (*b, *a) })
        }
        _ => None,
    };
    let pairs = cylinders.into_iter().flat_map(|(small, large)| {
        let ends = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].into_iter();
        ends.map(move |(small_end, large_end)| RimPair::new(&small, small_end, &large, large_end))
    });
    pairs.filter(move |pair| pair.may_be_within(reach))
}

/// Seen along an edge, the edge is a point and each rim an ellipse.
fn against_edges(
    cylinder: &Cylinder,
    edge: DVec3,
    points: &[DVec3],
    reach: f64,
    visit: &mut dyn FnMut(DVec3),
) {
    let Some(edge) = unit(edge) else { return };
    let minor_axis = radial(edge, cylinder.axis);
    let major_axis = edge.cross(minor_axis);
    let major = cylinder.radius;
    let minor = major * greater(edge.dot(cylinder.axis).abs(), LEAST_ASPECT);
    for end in [1.0, -1.0] {
        let (centre, outward) = (cylinder.cap(end), minor_axis * end);
        for point in points {
            let (x, y) = ((point - centre).dot(major_axis), (point - centre).dot(outward));
            if x.abs() - major > reach || y.abs() - minor > reach {
                continue;
            }
            if let Some(lean) = ellipse_normal(major, minor, x.abs(), y) {
                visit(outward + major_axis * lean.copysign(x));
            }
        }
    }
}

/// The `t` for which `(t, 1)` is the normal of an ellipse's upper half where that is locally nearest
/// to `(x, y)`, given `x ≥ 0`.
///
/// The normal passes through the point when `x - t y - (a² - b²) t / √(a² t² + b²)` is zero. That
/// is convex in `t` and starts at `x`, so Newton's method climbs to its first root from below.
fn ellipse_normal(a: f64, b: f64, x: f64, y: f64) -> Option<f64> {
    let focal = a * a - b * b;
    let mut t = 0.0;
    for _ in 0..NEWTON_STEPS {
        let inverse = 1.0 / (a * a * t * t + b * b).sqrt();
        let miss = x - t * y - focal * t * inverse;
        let descent = y + focal * b * b * inverse * inverse * inverse;
        if miss <= 4.0 * f64::EPSILON * (x + a) {
            break;
        }
        if descent <= 0.0 {
            return None;
        }
        t += miss / descent;
    }
    t.is_finite().then_some(t)
}

/// Half of a small rim, `centre + u cos θ + v sin θ` for `t = tan(θ/2)` near [-1, 1], and the
/// whole of a large one, which is centred on the origin.
#[derive(Clone, Copy)]
pub(super) struct RimPair {
    centre: DVec3,
    u: DVec3,
    v: DVec3,
    large_axis: DVec3,
    large_radius: f64,
}

impl RimPair {
    fn new(small: &Cylinder, small_end: f64, large: &Cylinder, large_end: f64) -> Self {
        let (u, v) = small.axis.any_orthonormal_pair();
        Self {
            centre: small.cap(small_end) - large.cap(large_end),
            u: u * small.radius,
            v: v * small.radius,
            large_axis: large.axis,
            large_radius: large.radius,
        }
    }

    /// Visits the common normal wherever the distance between the whole rims has a local minimum.
    pub fn each_normal(self, visit: &mut dyn FnMut(DVec3)) {
        self.each_normal_of_half(visit);
        Self { u: -self.u, v: -self.v, ..self }.each_normal_of_half(visit);
    }

    fn may_be_within(&self, reach: f64) -> bool {
        let height = |vector: DVec3| vector.dot(self.large_axis).abs();
        height(self.centre) - height(self.u) - height(self.v) <= reach
            && self.offset(self.centre).length() - self.u.length() <= reach
    }

    /// The vector to `point` from the nearest point of the large rim.
    fn offset(&self, point: DVec3) -> DVec3 {
        point - radial(self.large_axis, point) * self.large_radius
    }

    fn point_and_tangent(&self, t: f64) -> (DVec3, DVec3) {
        let (cosine, sine) = ((1.0 - t * t) / (1.0 + t * t), 2.0 * t / (1.0 + t * t));
        (self.centre + self.u * cosine + self.v * sine, self.v * cosine - self.u * sine)
    }

    fn each_normal_of_half(&self, visit: &mut dyn FnMut(DVec3)) {
        let recession = |t| {
            let (point, tangent) = self.point_and_tangent(t);
            self.offset(point).dot(tangent)
        };
        let fences = monotone_stretches(&self.stationary_polynomial());
        let minima = fences
            .windows(2)
            .filter(|ends| recession(ends[0]) < 0.0 && recession(ends[1]) >= 0.0)
            .map(|ends| bisect(ends[0], ends[1], recession));
        // Coaxial rims are equally far apart all round, so any one point is tried too.
        for t in minima.chain([0.0]) {
            let (point, tangent) = self.point_and_tangent(t);
            visit(self.offset(point));
            // Rims that touch leave no offset to take a direction from.
            visit(common_normal(tangent, self.large_axis.cross(point)));
        }
    }

    /// A polynomial in `t`, constant term first, that is zero wherever the distance is stationary.
    ///
    /// With `p` the point, `p'` its tangent and `q` its part in the large rim's plane, that is where
    /// `(p · p') |q| = R (q · q')`. Both sides are squared and cleared of `1 + t²`.
    fn stationary_polynomial(&self) -> Vec<f64> {
        let point = [self.centre + self.u, 2.0 * self.v, self.centre - self.u];
        let tangent = [self.v, -2.0 * self.u, -self.v];
        let along = |curve: [DVec3; 3], axis: DVec3| curve.map(|term| term.dot(axis));
        let (first, second) = self.large_axis.any_orthonormal_pair();
        let planar_dot = |a, b| {
            let part = |axis| product(&along(a, axis), &along(b, axis));
            plus_scaled(&part(first), 1.0, &part(second))
        };
        let (left, right) = (along(tangent, self.centre), planar_dot(point, tangent));
        plus_scaled(
            &product(&product(&left, &left), &planar_dot(point, point)),
            -self.large_radius * self.large_radius,
            &product(&right, &right),
        )
    }
}

fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    let mut terms = vec![0.0; a.len() + b.len() - 1];
    for (i, a) in a.iter().enumerate() {
        for (j, b) in b.iter().enumerate() {
            terms[i + j] += a * b;
        }
    }
    terms
}

fn plus_scaled(a: &[f64], scale: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + scale * b).collect()
}

/// Ascending fences across ±[`HALF_TURN`], with at most one root of `polynomial` between neighbours.
fn monotone_stretches(polynomial: &[f64]) -> Vec<f64> {
    let mut fences = vec![-HALF_TURN];
    if polynomial.len() > 2 {
        let powers = polynomial.iter().zip(0u8..).skip(1);
        let derivative: Vec<f64> = powers.map(|(term, power)| term * f64::from(power)).collect();
        let slope = |t: f64| derivative.iter().rev().fold(0.0, |sum, term| sum * t + term);
        for ends in monotone_stretches(&derivative).windows(2) {
            if (slope(ends[0]) < 0.0) != (slope(ends[1]) < 0.0) {
                fences.push(bisect(ends[0], ends[1], slope));
            }
        }
    }
    fences.push(HALF_TURN);
    fences
}

/// Where `function` changes sign between `low` and `high`, to the last bit of a number near 1.
fn bisect(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    let starts_negative = function(low) < 0.0;
    while high - low > 2.0 * f64::EPSILON {
        let middle = 0.5 * (low + high);
        if (function(middle) < 0.0) == starts_negative {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}
