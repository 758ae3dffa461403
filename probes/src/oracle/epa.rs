//! The expanding polytope algorithm: a shell inside the Minkowski difference, grown where it is
//! nearest to the origin. The overlap is at least the distance to its nearest face.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use super::gjk::Difference;
use super::shell::{Face, Shell, behind};
use super::vectors::{common_normal, radial, unit};

/// Steps allowed, and more for each corner of a hull: round hulls on one centre need every face.
const MOST_STEPS: usize = 120;
const STEPS_PER_CORNER: usize = 8;

/// Tightens the bounds from GJK's last `simplex`, until they meet or rounding spoils the shell.
pub(super) fn expand(difference: &mut Difference, simplex: &[DVec3]) -> Option<()> {
    let mut points = tetrahedron(difference, simplex)?;
    let mut shell = Shell::tetrahedron([0, 1, 2, 3]);
    let mut normals = Vec::with_capacity(64);
    let mut queue = BinaryHeap::with_capacity(64);
    for _ in 0..MOST_STEPS + STEPS_PER_CORNER * difference.hull_corners() {
        for (index, face) in shell.faces.iter().enumerate().skip(normals.len()) {
            let [a, b, c] = corners(face, &points);
            let normal = unit(common_normal(b - a, c - a))?;
            normals.push(normal);
            queue.push(Reverse((sort_key(normal.dot(a)), index)));
        }
        let mut by_distance = std::iter::from_fn(|| queue.pop()).map(|Reverse((_, face))| face);
        let nearest = by_distance.find(|&face| !shell.faces[face].is_removed)?;
        let normal = normals[nearest];
        let distance = normal.dot(points[shell.faces[nearest].corners[0]]);
        if distance >= 0.0 {
            difference.limit(-distance);
        }
        let point = difference.lowest(-normal);
        let sees = |face: &Face| behind(corners(face, &points), point) < 0.0;
        if difference.is_settled() || !sees(&shell.faces[nearest]) {
            break;
        }
        shell.add(points.len(), nearest, sees)?;
        points.push(point);
    }
    Some(())
}

fn corners(face: &Face, points: &[DVec3]) -> [DVec3; 3] {
    let [a, b, c] = face.corners;
    [points[a], points[b], points[c]]
}

/// An integer that sorts as `value` does.
fn sort_key(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    if value < 0.0 { -magnitude } else { magnitude }
}

/// Fills a simplex out to four points, the last behind the first three.
fn tetrahedron(difference: &mut Difference, simplex: &[DVec3]) -> Option<Vec<DVec3>> {
    let mut points = Vec::with_capacity(32);
    points.extend_from_slice(simplex);
    while points.len() < 4 {
        let across = match points[..] {
            [a, b, c] => unit(common_normal(b - a, c - a))?,
            [a, b] => radial(b - a, DVec3::Y),
            _ => DVec3::Y,
        };
        let (low, high) = (difference.lowest(across), difference.lowest(-across));
        let reach = |point: DVec3| (point - points[0]).dot(across).abs();
        points.push(if reach(low) > reach(high) { low } else { high });
    }
    let volume = behind([points[0], points[1], points[2]], points[3]);
    if volume < 0.0 {
        points.swap(1, 2);
    }
    (volume != 0.0).then_some(points)
}
