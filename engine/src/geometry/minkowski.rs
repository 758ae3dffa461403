//! The gap between shapes with corners, found on their Minkowski difference: by GJK (Gilbert, Johnson
//! and Keerthi) if they are apart, and by EPA (van den Bergen) if they touch or overlap.
//!
//! Both ask only for support points, so their cost hardly grows with a hull's corners. The gap that
//! is returned was measured along its normal, so running out of steps can only understate it.

use glam::DVec3;

use super::Gap;
use crate::math::{direction, max};

/// Metres. The bounds on a gap have met once they are this close.
const MET: f64 = 1e-10;
/// Metres. A shorter vector to the origin has no trustworthy direction.
const AT_ORIGIN: f64 = 1e-7;
const GJK_STEPS: usize = 48;
/// The most corners of EPA's polytope. Only a deep overlap of round hulls needs them all.
const EPA_CORNERS: usize = 40;
const EPA_FACES: usize = 2 * EPA_CORNERS;

/// `support` gives the point of the first shape less the second that is farthest along a vector,
/// and `inside` is any point of that difference. Exact up to `enough`.
pub fn gap(support: impl Fn(DVec3) -> DVec3, inside: DVec3, enough: f64) -> Gap {
    let mut best = Gap { normal: DVec3::Y, distance: f64::MIN };
    let (mut simplex, mut nearest) = (Simplex::default(), inside);
    for _ in 0..GJK_STEPS {
        let length = nearest.length();
        if length < AT_ORIGIN {
            return deepest(&support, simplex, best);
        }
        let normal = nearest / length;
        let corner = support(-normal);
        let distance = normal.dot(corner);
        if distance > best.distance {
            best = Gap { normal, distance };
        }
        if distance > max(enough, 0.0) || (simplex.count > 0 && length - distance <= MET) {
            break;
        }
        let is_first = simplex.count == 0;
        nearest = simplex.take_in(corner);
        if !is_first && nearest.length_squared() >= length * length {
            break;
        }
    }
    if best.distance > 0.0 { best } else { deepest(&support, simplex, best) }
}

#[derive(Clone, Copy, Default)]
struct Simplex {
    corners: [DVec3; 4],
    count: usize,
}

impl Simplex {
    /// Adds a corner, keeps those that span the point nearest the origin, and returns that point.
    #[inline]
    fn take_in(&mut self, new: DVec3) -> DVec3 {
        let (corners, last) = (&mut self.corners, self.count);
        corners[last] = new;
        let (spanning, nearest) = match last {
            0 => (1, new),
            1 => on_segment(corners, 0, 1),
            2 => on_triangle(corners, 0, 1, 2),
            _ => on_tetrahedron(corners),
        };
        self.count = 0;
        for place in 0..4 {
            corners[self.count % 4] = corners[place];
            self.count += spanning >> place & 1;
        }
        nearest
    }
}

/// A bit for each corner that spans a point, and that point.
type Spanned = (usize, DVec3);

const NOWHERE: Spanned = (0, DVec3::INFINITY);

#[inline(always)]
fn nearer(a: Spanned, b: Spanned) -> Spanned {
    if b.1.length_squared() < a.1.length_squared() { b } else { a }
}

#[inline(always)]
fn on_segment(corners: &[DVec3; 4], from: usize, to: usize) -> Spanned {
    let (a, b) = (corners[from], corners[to]);
    let span = b - a;
    if a.dot(span) >= 0.0 {
        (1 << from, a)
    } else if b.dot(span) <= 0.0 {
        (1 << to, b)
    } else {
        // Two cross products stay square to the segment, however near the origin is.
        (1 << from | 1 << to, span.cross(a.cross(span)) * (1.0 / span.length_squared()))
    }
}

#[inline(always)]
fn on_triangle(corners: &[DVec3; 4], a: usize, b: usize, c: usize) -> Spanned {
    let area = (corners[b] - corners[a]).cross(corners[c] - corners[a]);
    let mut best = NOWHERE;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if corners[from].cross(corners[to] - corners[from]).dot(area) <= 0.0 {
            best = nearer(best, on_segment(corners, from, to));
        }
    }
    if best.0 != 0 {
        return best;
    }
    (1 << a | 1 << b | 1 << c, area * (area.dot(corners[a]) / area.length_squared()))
}

/// The origin is known to be on the side of the first three that the last is on.
#[inline(always)]
fn on_tetrahedron(corners: &[DVec3; 4]) -> Spanned {
    let (apex, mut best) = (corners[3], NOWHERE);
    for (p, q, across) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        let area = (corners[p] - apex).cross(corners[q] - apex);
        if area.dot(apex) * area.dot(corners[across] - apex) >= 0.0 {
            best = nearer(best, on_triangle(corners, p, q, 3));
        }
    }
    if best.0 != 0 { best } else { (15, DVec3::ZERO) }
}

#[derive(Clone, Copy, Default)]
struct Facet {
    corners: [u8; 3],
    normal: DVec3,
    height: f64,
}

/// Grows a polytope inside the difference until its nearest facet is on the surface.
#[inline(never)]
fn deepest(support: &impl Fn(DVec3) -> DVec3, simplex: Simplex, mut best: Gap) -> Gap {
    let mut corners = [DVec3::ZERO; EPA_CORNERS];
    corners[..4].copy_from_slice(&tetrahedron(support, simplex));
    let facet = |corners: &[DVec3], indices: [u8; 3]| {
        let [a, b, c] = indices.map(|index| corners[usize::from(index)]);
        match (b - a).cross(c - a).try_normalize() {
            Some(normal) => Facet { corners: indices, normal, height: normal.dot(a) },
            None => Facet { corners: indices, normal: DVec3::Y, height: f64::MAX },
        }
    };
    let (mut facets, mut count) = ([Facet::default(); EPA_FACES], 4);
    for (place, indices) in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]].into_iter().enumerate() {
        facets[place] = facet(&corners, indices);
    }
    for new in 4..EPA_CORNERS {
        let lower = |a: Facet, b: Facet| if b.height < a.height { b } else { a };
        let Facet { normal, height, .. } = facets[1..count].iter().copied().fold(facets[0], lower);
        corners[new] = support(normal);
        let reach = normal.dot(corners[new]);
        if -reach > best.distance {
            best = Gap { normal: -normal, distance: -reach };
        }
        if reach - height <= MET {
            break;
        }
        let (mut horizon, mut edges, mut kept) = ([[0; 2]; 3 * EPA_FACES], 0, 0);
        for place in 0..count {
            let seen = facets[place];
            if seen.normal.dot(corners[new]) - seen.height <= 0.1 * MET {
                facets[kept] = seen;
                kept += 1;
                continue;
            }
            let [a, b, c] = seen.corners;
            for [from, to] in [[a, b], [b, c], [c, a]] {
                if let Some(twin) = horizon[..edges].iter().position(|&edge| edge == [to, from]) {
                    edges -= 1;
                    horizon[twin] = horizon[edges];
                } else {
                    horizon[edges] = [from, to];
                    edges += 1;
                }
            }
        }
        count = kept + edges;
        if edges == 0 || count > EPA_FACES {
            break;
        }
        for (place, &[from, to]) in horizon[..edges].iter().enumerate() {
            facets[kept + place] = facet(&corners, [from, to, new as u8]);
        }
    }
    best
}

/// The simplex filled out to four corners, the last behind the first three.
fn tetrahedron(support: &impl Fn(DVec3) -> DVec3, simplex: Simplex) -> [DVec3; 4] {
    let mut corners = simplex.corners;
    if simplex.count == 0 {
        corners[0] = support(DVec3::NEG_Y);
    }
    for next in simplex.count.max(1)..4 {
        let [a, b, c, _] = corners;
        let away = match next {
            1 => Some(DVec3::Y),
            2 => direction(b - a).map(|along| along.any_orthonormal_vector()),
            _ => (b - a).cross(c - a).try_normalize(),
        };
        let away = away.unwrap_or(DVec3::X);
        let [ahead, behind] = [support(away), support(-away)];
        corners[next] = if away.dot(ahead - a) >= away.dot(a - behind) { ahead } else { behind };
    }
    let [a, b, c, d] = corners;
    if (b - a).cross(c - a).dot(d - a) < 0.0 { [a, b, c, d] } else { [b, a, c, d] }
}

#[cfg(test)]
mod tests {
    use super::super::{Convex, gap};
    use crate::Shape;
    use crate::testing::*;

    #[test]
    fn a_hull_of_a_box_has_the_gaps_of_that_box_apart_or_overlapping() {
        let (mut dice, half) = (Dice::default(), glam::Vec3::new(0.5, 0.2, 0.7));
        let twins =
            [Shape::cuboid(half * 2.0), Shape::hull(&corners_of_box(half))].map(Result::unwrap);
        for _ in 0..100 {
            for other in &dice.shapes()[..3] {
                let (other, frame) = (Convex::new(other, dice.frame(0.8)), dice.frame(0.8));
                let [of_box, of_hull] = twins
                    .each_ref()
                    .map(|it| gap(&other, &Convex::new(it, frame), f64::MAX).distance);
                // Between the edges of boxes that are apart, an axis may fall short of the true gap.
                assert!(
                    of_hull >= of_box - 1e-9 && (of_box > 0.0 || of_hull <= of_box + 1e-9),
                    "{of_box} and {of_hull}"
                );
            }
        }
    }
}
