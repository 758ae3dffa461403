//! Whether a point went through a surface, or may have gone round it.
//!
//! A trace gives only the two ends of a tick's path. That the straight line between them crosses a
//! triangle proves nothing, for the path may have bent round an edge. It has passed through only if
//! no path that is short enough goes round.

use std::collections::BTreeMap;

use glam::DVec3;

use super::bounds::Bounds;
use super::extremes::Limited;

/// A search round more waypoints or triangles than this is not finished, and so proves nothing.
const MOST_WAYPOINTS: usize = 600;
const MOST_TRIANGLES: usize = 3_000;
/// Waypoints are sampled, so a way through them may be longer than the best by this factor.
const ROUGHNESS: f64 = 1.1;
/// Metres. It takes a line off the seams that round numbers would put it on.
const NUDGE: DVec3 = DVec3::new(1.137e-9, 1.741e-9, -1.319e-9);

/// Where a line goes through a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// The triangle's own, towards its front.
    pub normal: DVec3,
    /// How far the line's end is past the triangle's plane.
    pub beyond: f64,
    pub is_from_the_front: bool,
}

/// Those of the line from one of `ends` to the other.
pub fn crossings(triangles: &[[DVec3; 3]], ends: [DVec3; 2]) -> Vec<Crossing> {
    let line = ends.map(|end| end + NUDGE);
    let crossing = |&[a, b, c]: &[DVec3; 3]| {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let is_from_the_front = normal.dot(ends[1] - ends[0]) < 0.0;
        Crossing { normal, beyond: normal.dot(ends[1] - a).abs(), is_from_the_front }
    };
    triangles.iter().filter(|triangle| crosses(triangle, line)).map(crossing).collect()
}

/// By exact predicates, so that a line crosses just one of two triangles that share an edge.
fn crosses(&[a, b, c]: &[DVec3; 3], [from, to]: [DVec3; 2]) -> bool {
    let is_left = |points: [DVec3; 4]| {
        let [a, b, c, d] = points.map(|DVec3 { x, y, z }| robust::Coord3D { x, y, z });
        robust::orient3d(a, b, c, d) > 0.0
    };
    if is_left([a, b, c, from]) == is_left([a, b, c, to]) {
        return false;
    }
    let side = is_left([from, to, a, b]);
    side == is_left([from, to, b, c]) && side == is_left([from, to, c, a])
}

/// Whether every path between `ends` that is no longer than `length`, and that keeps about `room`
/// from the triangles, is barred. `triangles` must include all that such a path could reach.
pub fn is_walled_off(triangles: &[[DVec3; 3]], ends: [DVec3; 2], length: f64, room: f64) -> bool {
    let crossed = crossings(triangles, ends).len();
    if crossed == 0 {
        return false;
    }
    let (offset, length) = (room / 4.0, length.at_least(ends[0].distance(ends[1])) * ROUGHNESS);
    let edges = edges_in_reach(triangles, ends, length);
    // With no open edge in reach, every path crosses as many times as the line does, give or take two.
    if crossed % 2 == 1 && edges.iter().all(|edge| edge.wings.len() % 2 == 0) {
        return true;
    }
    let detour = |point: &DVec3| point.distance(ends[0]) + point.distance(ends[1]);
    let waypoints = edges.iter().filter(|it| !it.is_flat()).flat_map(|it| it.waypoints(offset));
    let waypoints: Vec<_> = waypoints.filter(|it| detour(it) <= length + 4.0 * offset).collect();
    waypoints.len() <= MOST_WAYPOINTS
        && triangles.len() <= MOST_TRIANGLES
        && !has_a_way(triangles, waypoints, ends, length + 4.0 * offset)
}

struct Edge {
    ends: [DVec3; 2],
    /// The point of it by which the detour is shortest.
    nearest: DVec3,
    /// How far from that point a detour can still be short enough.
    span: f64,
    /// For each triangle on it, the unit direction in which that leaves it.
    wings: Vec<DVec3>,
}

fn edges_in_reach(triangles: &[[DVec3; 3]], [from, to]: [DVec3; 2], length: f64) -> Vec<Edge> {
    let mut edges = BTreeMap::new();
    for &[a, b, c] in triangles {
        for [p, q, far] in [[a, b, c], [b, c, a], [c, a, b]] {
            let along = (q - p).normalize_or_zero();
            // Unfolded about the edge, the shortest detour is a straight line.
            let [(s, x), (t, y)] =
                [from, to].map(|end| (along.dot(end - p), along.cross(end - p).length()));
            let place = s + (t - s) * x / (x + y).at_least(f64::MIN_POSITIVE);
            let nearest = p + along * place.clamp(0.0, p.distance(q));
            let detour = nearest.distance(from) + nearest.distance(to);
            if detour <= length {
                let mut key = [p, q].map(|end| (end + 0.0).to_array().map(f64::to_bits));
                key.sort_unstable();
                let span = (length * length - detour * detour).sqrt() / 2.0;
                let edge = Edge { ends: [p, q], nearest, span, wings: Vec::new() };
                let wing = (far - p).reject_from_normalized(along).normalize_or_zero();
                edges.entry(key).or_insert(edge).wings.push(wing);
            }
        }
    }
    edges.into_values().collect()
}

impl Edge {
    /// No shortest path bends at such an edge.
    fn is_flat(&self) -> bool {
        matches!(self.wings[..], [a, b] if a.dot(b) < -1.0 + 1e-10)
    }

    /// Points just outside it, and just past its ends.
    fn waypoints(&self, offset: f64) -> impl Iterator<Item = DVec3> {
        let [p, q] = self.ends;
        let (along, length) = ((q - p).normalize_or_zero(), p.distance(q));
        let outwards = match self.wings[..] {
            [a, b] => vec![-(a + b).normalize_or_zero()],
            _ => {
                let both_sides =
                    |wing: &DVec3| [1.0, -1.0].map(|it| along.cross(*wing) * it - wing);
                self.wings.iter().flat_map(both_sides).collect()
            }
        };
        let place = |share: f64| {
            (along.dot(self.nearest - p) + share * self.span).clamp(-offset, length + offset)
        };
        let mut places = [-0.6, -0.2, 0.0, 0.2, 0.6].map(place).to_vec();
        places.dedup();
        places.into_iter().flat_map(move |place| {
            outwards.clone().into_iter().map(move |outward| p + along * place + outward * offset)
        })
    }
}

/// A* over the waypoints that can see each other.
fn has_a_way(triangles: &[[DVec3; 3]], waypoints: Vec<DVec3>, ends: [DVec3; 2], most: f64) -> bool {
    let boxed: Vec<_> = triangles.iter().map(|it| (Bounds::of_points(*it), it)).collect();
    let sees = |from: DVec3, to: DVec3| {
        let (line, span) = ([from + NUDGE, to + NUDGE], Bounds::of_points([from, to]));
        !boxed.iter().any(|(bounds, it)| bounds.is_within(1e-8, &span) && crosses(it, line))
    };
    let mut open: Vec<_> = waypoints.into_iter().map(|point| (point, f64::INFINITY)).collect();
    let (mut here, mut gone) = (ends[0], 0.0);
    while !sees(here, ends[1]) {
        for (point, best) in &mut open {
            let length = gone + here.distance(*point);
            if length < *best && length + point.distance(ends[1]) <= most && sees(here, *point) {
                *best = length;
            }
        }
        let total = |&place: &usize| open[place].1 + open[place].0.distance(ends[1]);
        let next = (0..open.len()).min_by(|a, b| total(a).total_cmp(&total(b)));
        let Some(next) = next.filter(|it| total(it) <= most) else { return false };
        (here, gone) = open.swap_remove(next);
    }
    true
}

/// Whether the triangles lie in one level plane, and have no open edge within `bounds`.
pub fn is_a_level_sheet(triangles: &[[DVec3; 3]], bounds: &Bounds) -> bool {
    let (middle, across) = (bounds.low.midpoint(bounds.high), bounds.low.distance(bounds.high));
    let mut corners = triangles.iter().flatten();
    // An edge that lacks its other triangle only because that is out of bounds is out of bounds too.
    let is_inside = |edge: &Edge| Bounds::of_points(edge.ends).is_within(0.0, bounds);
    corners.next().is_some_and(|first| corners.all(|corner| corner.y == first.y))
        && edges_in_reach(triangles, [middle; 2], across)
            .iter()
            .all(|it| it.is_flat() || !is_inside(it))
}
