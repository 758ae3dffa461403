//! The gap between two cores from their support points: GJK while they may be apart, then EPA.
//!
//! Both work on the Minkowski difference `a - b`, whose signed distance from the origin is the gap.
//! Each direction tried gives a clearance, which is a lower bound, and a point of the difference.
//! The hull of those points gives an upper bound. An answer counts only if the two bounds meet.

use glam::DVec3;

use super::convex::{Convex, offset_from_segment};
use super::epa;
use super::separation::Separation;
use super::shell::behind;
use super::vectors::{common_normal, greater, lesser, unit};

/// Metres. Bounds this close, besides rounding, end the search.
const SETTLED: f64 = 1e-12;

/// Metres. When rounding stops a search, bounds this close will do.
const NEARLY_SETTLED: f64 = 5e-10;

/// Polytopes take about 10 steps, and two rims about 40.
const MOST_STEPS: usize = 100;

/// The Minkowski difference of two cores, and what is known so far of their gap.
pub(super) struct Difference<'a> {
    a: &'a Convex,
    b: &'a Convex,
    /// Points are taken from here, so that they keep their digits far from the world's origin.
    origin: DVec3,
    enough: f64,
    /// The largest coordinate met, which sets the rounding.
    magnitude: f64,
    best: Separation,
    at_most: f64,
}

/// Widens `best`, and says whether it is now known to be the gap, or is `enough`.
pub(super) fn settle(a: &Convex, b: &Convex, enough: f64, best: &mut Separation) -> bool {
    let origin = b.centre();
    let start = match best.gap.is_finite() {
        true => best.direction,
        false => unit(a.centre() - origin).unwrap_or(DVec3::Y),
    };
    let mut difference =
        Difference { a, b, origin, enough, magnitude: 0.0, best: *best, at_most: f64::INFINITY };
    if let Some(simplex) = difference.approach(start) {
        epa::expand(&mut difference, simplex.points());
    }
    *best = difference.best;
    difference.is_settled() || difference.at_most - best.gap <= NEARLY_SETTLED
}

impl Difference<'_> {
    /// Its point that is least far along a unit `direction`. That height is the clearance.
    pub fn lowest(&mut self, direction: DVec3) -> DVec3 {
        let on_a = self.a.support_from(self.origin, -direction);
        let on_b = self.b.support_from(self.origin, direction);
        self.magnitude = greater(self.magnitude, (on_a.abs() + on_b.abs()).max_element());
        let point = on_a - on_b;
        let gap = point.dot(direction);
        if gap > self.best.gap {
            self.best = Separation { gap, direction };
        }
        point
    }

    /// Records an upper bound on the gap.
    pub fn limit(&mut self, at_most: f64) {
        self.at_most = lesser(self.at_most, at_most);
    }

    pub fn tolerance(&self) -> f64 {
        SETTLED + 16.0 * f64::EPSILON * self.magnitude
    }

    pub fn is_settled(&self) -> bool {
        self.best.gap >= self.enough || self.at_most - self.best.gap <= self.tolerance()
    }

    /// How many corners the two cores have in hulls.
    pub fn hull_corners(&self) -> usize {
        let count = |core: &Convex| match core {
            Convex::Hull(hull) => hull.surface.corners.points.len(),
            _ => 0,
        };
        count(self.a) + count(self.b)
    }

    /// GJK. Returns its simplex if that reaches the origin before the bounds meet.
    fn approach(&mut self, start: DVec3) -> Option<Simplex> {
        let first = self.lowest(start);
        let mut simplex = Simplex::new(&[first], first);
        for _ in 0..MOST_STEPS {
            let distance = simplex.nearest.length();
            self.limit(distance);
            if self.is_settled() {
                return None;
            }
            if distance <= 0.01 * self.tolerance() {
                return Some(simplex);
            }
            let point = self.lowest(simplex.nearest / distance);
            if self.is_settled() || simplex.points().contains(&point) {
                break;
            }
            simplex = simplex.with(point);
        }
        (!self.is_settled() && self.best.gap <= 0.0).then_some(simplex)
    }
}

/// Up to four points, and the point of their hull that is nearest to the origin.
#[derive(Clone, Copy)]
struct Simplex {
    points: [DVec3; 4],
    count: usize,
    nearest: DVec3,
}

impl Simplex {
    #[inline]
    fn new(given: &[DVec3], nearest: DVec3) -> Self {
        let mut points = [DVec3::ZERO; 4];
        points[..given.len()].copy_from_slice(given);
        Self { points, count: given.len(), nearest }
    }

    fn points(&self) -> &[DVec3] {
        &self.points[..self.count]
    }

    /// The feature nearest to the origin once `new` is added. It always holds `new`.
    fn with(&self, new: DVec3) -> Self {
        let [a, b, c, _] = self.points;
        match self.count {
            1 => Self::edge(new, a),
            2 => Self::face(new, a, b)
                .unwrap_or_else(|| Self::edge(new, a).or_nearer(Self::edge(new, b))),
            _ => Self::tetrahedron(new, [a, b, c]),
        }
    }

    fn edge(new: DVec3, old: DVec3) -> Self {
        match new.dot(old - new) >= 0.0 {
            true => Self::new(&[new], new),
            false => Self::new(&[new, old], -offset_from_segment([new, old], DVec3::ZERO)),
        }
    }

    /// The triangle, if the origin is over it. The nearest point comes from the normal: a weighted
    /// sum of the corners would lose its direction as it shrank.
    fn face(a: DVec3, b: DVec3, c: DVec3) -> Option<Self> {
        let normal = common_normal(b - a, c - a);
        let within = |from: DVec3, to: DVec3| from.cross(to - from).dot(normal) >= 0.0;
        let normal = (within(a, b) && within(b, c) && within(c, a)).then(|| unit(normal))??;
        Some(Self::new(&[a, b, c], normal * normal.dot(a)))
    }

    fn tetrahedron(new: DVec3, [a, b, c]: [DVec3; 3]) -> Self {
        let volume = behind([a, b, c], new);
        let mut is_inside = true;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if behind([to, from, new], DVec3::ZERO) * volume < 0.0 || volume == 0.0 {
                is_inside = false;
                if let Some(face) = Self::face(new, from, to) {
                    return face;
                }
            }
        }
        if is_inside && behind([a, b, c], DVec3::ZERO) * volume >= 0.0 {
            return Self::new(&[a, b, c, new], DVec3::ZERO);
        }
        Self::edge(new, a).or_nearer(Self::edge(new, b)).or_nearer(Self::edge(new, c))
    }

    fn or_nearer(self, other: Self) -> Self {
        if other.nearest.length_squared() < self.nearest.length_squared() { other } else { self }
    }
}
