//! The signed distance between two solids: a search through the normals of their features.

use glam::DVec3;

use super::convex::Convex;
use super::extremes::greatest;
use super::gjk;
use super::polytope::can_lead;
use super::rims::{each_rim_normal, rim_pairs};
use super::solid::Solid;
use super::vectors::{common_normal, greater, lesser, radial, square_to, unit};

/// Metres. Cores that overlap by less may be apart after all: when both lie in one plane, its
/// normal shows a clearance of zero, give or take rounding.
const SURELY_OVERLAPPING: f64 = 1e-9;

/// An offset shorter than this share of the longest edge is rough enough to need straightening.
const SHORT_OFFSET: f64 = 1e-3;

/// Metres. A lower and an upper bound this close end the search.
const SETTLED: f64 = 1e-12;

/// How two solids stand to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation {
    /// The distance between them or, if negative, the least translation that parts them.
    pub gap: f64,
    /// The unit direction in which moving the *first* solid widens the gap fastest.
    pub direction: DVec3,
}

/// The distance between two solids or, if negative, the least translation that parts them.
pub fn gap(a: &Solid, b: &Solid) -> f64 {
    separation(a, b).gap
}

/// The least translation that parts two solids, which is 0 if they are apart.
pub fn depth(a: &Solid, b: &Solid) -> f64 {
    greatest([0.0, -separation_below(a, b, 0.0).gap])
}

/// The [`gap`] between two solids, with the direction that takes `a` away from `b`.
pub fn separation(a: &Solid, b: &Solid) -> Separation {
    separation_below(a, b, f64::INFINITY)
}

/// As [`separation`], but content with any proof that the gap is at least `enough`.
pub fn separation_below(a: &Solid, b: &Solid, enough: f64) -> Separation {
    if a.is_malformed() || b.is_malformed() {
        return Separation { gap: f64::NAN, direction: DVec3::NAN };
    }
    let radii = a.radius + b.radius;
    let mut search = Search {
        a: &a.core,
        b: &b.core,
        best: Separation { gap: f64::NEG_INFINITY, direction: DVec3::Y },
    };
    let has_a_hull = matches!(a.core, Convex::Hull(_)) || matches!(b.core, Convex::Hull(_));
    if !(has_a_hull && gjk::settle(&a.core, &b.core, enough + radii, &mut search.best)) {
        search.run(enough + radii);
    }
    Separation { gap: search.best.gap - radii, ..search.best }
}

/// The clearance between the solids' shadows along `direction`, with `a` on its positive side.
pub(super) fn clearance(a: &Solid, b: &Solid, direction: DVec3) -> f64 {
    -a.core.extent(-direction) - b.core.extent(direction) - (a.radius + b.radius)
}

/// Every unit direction, in both senses, along which a pair of features could be the last to part.
pub(super) fn each_parting_direction(a: &Solid, b: &Solid, mut visit: impl FnMut(DVec3)) {
    let mut both_senses = |line| {
        if let Some(direction) = unit(line) {
            visit(direction);
            visit(-direction);
        }
    };
    let (a, b) = (&a.core, &b.core);
    a.each_face_normal(&mut both_senses);
    b.each_face_normal(&mut both_senses);
    each_edge_normal(a, b, &mut both_senses);
    each_corner_normal(a, b, &mut both_senses);
    each_rim_normal(a, b, f64::INFINITY, &mut both_senses);
    rim_pairs(a, b, f64::INFINITY).for_each(|pair| pair.each_normal(&mut both_senses));
}

/// The widest clearance found so far between two cores.
struct Search<'a> {
    a: &'a Convex,
    b: &'a Convex,
    best: Separation,
}

impl Search<'_> {
    /// Tries the families of directions, cheapest first, until the clearance is `enough`.
    fn run(&mut self, enough: f64) {
        let (a, b) = (self.a, self.b);
        for core in [a, b] {
            core.each_face_normal(|normal| {
                if self.best.gap < enough {
                    self.measure(normal);
                }
            });
        }
        if self.best.gap >= enough {
            return;
        }
        each_edge_normal(a, b, |line| {
            if self.best.gap < enough {
                self.offer(line);
            }
        });
        if self.best.gap >= enough {
            return;
        }
        let has_rims = matches!(a, Convex::Cylinder(_)) || matches!(b, Convex::Cylinder(_));
        if has_rims {
            let at_most = self.upper_bound();
            if at_most <= self.best.gap + SETTLED {
                return;
            }
            let reach = greater(at_most, -self.best.gap) + SURELY_OVERLAPPING;
            each_rim_normal(a, b, reach, &mut |line| self.offer(line));
            if self.best.gap >= enough {
                return;
            }
            let mut pairs = rim_pairs(a, b, reach).peekable();
            if pairs.peek().is_some() && gjk::settle(a, b, enough, &mut self.best) {
                return;
            }
            pairs.for_each(|pair| pair.each_normal(&mut |line| self.offer(line)));
        }
        // Only solids that are apart can be nearest at a corner that faces an edge or a corner.
        let unmeasured = self.best.gap == f64::NEG_INFINITY;
        if unmeasured || (-SURELY_OVERLAPPING..enough).contains(&self.best.gap) {
            each_corner_normal(a, b, |line| self.offer(line));
        }
        if self.best.gap == f64::NEG_INFINITY {
            self.measure(DVec3::Y);
        }
    }

    /// The gap is at most the distance from any point of one core to the other core.
    fn upper_bound(&self) -> f64 {
        let from_a = self.b.offset_to(self.a.support(-self.best.direction));
        let from_b = self.a.offset_to(self.b.support(self.best.direction));
        lesser(from_a.length(), from_b.length())
    }

    #[inline]
    fn offer(&mut self, line: DVec3) {
        if let Some(direction) = unit(line) {
            self.measure(direction);
        }
    }

    #[inline]
    fn measure(&mut self, direction: DVec3) {
        let (a_low, a_high) = self.a.shadow(direction);
        let (b_low, b_high) = self.b.shadow(direction);
        for (gap, direction) in [(a_low - b_high, direction), (b_low - a_high, -direction)] {
            if gap > self.best.gap {
                self.best = Separation { gap, direction };
            }
        }
    }
}

/// Normals of an edge against an edge, and of a cylinder's side against an edge, a corner or a side.
fn each_edge_normal(a: &Convex, b: &Convex, mut visit: impl FnMut(DVec3)) {
    a.each_leading_edge(|first, ours| {
        b.each_leading_edge(|second, theirs| {
            let normal = common_normal(first, second);
            let leads = |edge: Option<_>| edge.is_none_or(|edge| can_lead(edge, normal));
            if leads(ours) && leads(theirs) {
                visit(normal);
            }
        })
    });
    for (own, other) in [(a, b), (b, a)] {
        match (own, other) {
            (Convex::Cylinder(own), Convex::Cylinder(other)) => {
                visit(radial(own.axis, other.centre - own.centre))
            }
            (Convex::Cylinder(own), _) => {
                other.each_corner(|corner| visit(radial(own.axis, corner - own.centre)))
            }
            // Cores on one line have no other normal.
            (Convex::Segment([from, to]), Convex::Point(on) | Convex::Segment([on, _])) => {
                visit(radial(to - from, on - from));
            }
            _ => {}
        }
    }
}

/// The line from each corner to the nearest point of the other core.
fn each_corner_normal(a: &Convex, b: &Convex, mut visit: impl FnMut(DVec3)) {
    let short = SHORT_OFFSET * greater(a.longest_edge(), b.longest_edge());
    for (own, other) in [(a, b), (b, a)] {
        own.each_corner(|corner| {
            let offset = other.offset_to(corner);
            visit(offset);
            // Rounding tilts a short offset, and a long edge beside it turns the tilt into lost clearance.
            if offset.length_squared() < short * short {
                a.each_edge_direction(|edge| visit(square_to(edge, offset)));
                b.each_edge_direction(|edge| visit(square_to(edge, offset)));
            }
        });
    }
}
