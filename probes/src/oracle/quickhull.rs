//! The convex hull of some points, by quickhull with exact predicates.

use glam::{DVec3, Vec3};

use super::bounds::Bounds;
use super::convex::Triangle;
use super::corners::Corners;
use super::shell::{Face, Shell, behind};
use super::vectors::greater;

/// The surface of a hull, before it is placed.
#[derive(Debug)]
pub struct Wrapped {
    pub(super) corners: Corners,
    triangles: Vec<[usize; 3]>,
    /// Of its triangles.
    pub(super) normals: Vec<DVec3>,
    /// Each edge's ends, then the far corner of each of its triangles.
    pub(super) edges: Vec<[usize; 4]>,
    pub(super) longest_edge: f64,
    pub(super) centroid: DVec3,
    pub(super) bounds: Bounds,
}

impl Wrapped {
    /// `None` if the points are flat, or not finite.
    pub fn new(given: &[Vec3]) -> Option<Self> {
        if !given.iter().all(|point| point.is_finite()) {
            return None;
        }
        let points: Vec<DVec3> = given.iter().map(|point| point.as_dvec3()).collect();
        let faces = quickhull(&points)?.faces;
        let kept = || faces.iter().filter(|face| !face.is_removed);

        let (mut corners, mut numbers) = (Vec::new(), vec![usize::MAX; points.len()]);
        for point in kept().flat_map(|face| face.corners) {
            if numbers[point] == usize::MAX {
                numbers[point] = corners.len();
                corners.push(points[point]);
            }
        }
        let triangles: Vec<_> = kept().map(|face| face.corners.map(|at| numbers[at])).collect();
        let edge = |face: &Face, side: usize| {
            let [from, to, wing] = [0, 1, 2].map(|step| face.corners[(side + step) % 3]);
            let other = &faces[face.neighbours[side]];
            let other_wing = other.corners[(other.edge_from(from) + 1) % 3];
            (from < to).then(|| [from, to, wing, other_wing].map(|at| numbers[at]))
        };
        let edges: Vec<_> =
            kept().flat_map(|face| (0..3).filter_map(move |side| edge(face, side))).collect();

        let surface = || triangles.iter().map(|triangle| triangle.map(|at| corners[at]));
        let lengths = edges.iter().map(|&[from, to, ..]| corners[from].distance(corners[to]));
        Some(Self {
            normals: surface().map(|triangle| Triangle::new(triangle).normal).collect(),
            longest_edge: lengths.fold(0.0, greater),
            centroid: centroid(surface(), corners[0]),
            bounds: Bounds::of_points(corners.iter().copied()),
            corners: Corners::new(corners, &edges),
            triangles,
            edges,
        })
    }

    /// Its surface, counter-clockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|at| self.corners.points[at]))
    }

    /// In m³.
    pub fn volume(&self) -> f64 {
        self.triangles().map(|corners| behind(corners, self.corners.points[0]) / 6.0).sum()
    }
}

/// Sums the tetrahedra from one corner to each triangle.
fn centroid(surface: impl Iterator<Item = [DVec3; 3]>, corner: DVec3) -> DVec3 {
    let (mut moment, mut total) = (DVec3::ZERO, 0.0);
    for [a, b, c] in surface {
        let weight = behind([a, b, c], corner);
        moment += (a + b + c + corner) * (weight / 4.0);
        total += weight;
    }
    moment / total
}

fn quickhull(points: &[DVec3]) -> Option<Shell> {
    let mut shell = Shell::tetrahedron(tetrahedron(points)?);
    let height =
        |face: &Face, point: usize| -behind(face.corners.map(|at| points[at]), points[point]);
    // For each face, the points outside the hull that have it as the first face that they see.
    let mut outside: Vec<Vec<usize>> = Vec::new();
    let share_out = |orphans: Vec<usize>, faces: &[Face], outside: &mut Vec<Vec<usize>>| {
        let first = outside.len();
        outside.resize(faces.len(), Vec::new());
        for point in orphans {
            if let Some(face) = (first..faces.len()).find(|&at| height(&faces[at], point) > 0.0) {
                outside[face].push(point);
            }
        }
    };
    share_out((0..points.len()).collect(), &shell.faces, &mut outside);
    let mut next = 0;
    while let Some(face) = shell.faces.get(next) {
        let heights = outside[next].iter().map(|&point| (height(face, point), point));
        if let Some((_, apex)) = heights.max_by(|a, b| a.0.total_cmp(&b.0)) {
            shell.add(apex, next, |face| height(face, apex) > 0.0)?;
            let orphans = shell.removed.iter().flat_map(|&at| std::mem::take(&mut outside[at]));
            let orphans = orphans.filter(|&point| point != apex).collect();
            share_out(orphans, &shell.faces, &mut outside);
        }
        next += 1;
    }
    Some(shell)
}

/// Four points far apart, the last behind the first three.
fn tetrahedron(points: &[DVec3]) -> Option<[usize; 4]> {
    let best = |size: &dyn Fn(DVec3) -> f64| {
        let sizes = points.iter().map(|&point| size(point)).zip(0..);
        sizes.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index): (f64, usize)| index)
    };
    let a = best(&|point| point.distance_squared(points[0]))?;
    let b = best(&|point| point.distance_squared(points[a]))?;
    let c = best(&|point| (points[b] - points[a]).cross(point - points[a]).length_squared())?;
    let base = [points[a], points[b], points[c]];
    let d = best(&|point| behind(base, point).abs())?;
    let volume = behind(base, points[d]);
    (volume != 0.0).then_some(if volume > 0.0 { [a, b, c, d] } else { [a, c, b, d] })
}
