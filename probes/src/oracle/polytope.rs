//! The convex hull of some points, wrapped one point at a time with Shewchuk's exact predicates.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3};

use super::convex::Triangle;
use super::vectors::{greater, lesser};

/// The surface of a hull, before it is placed.
#[derive(Debug)]
pub struct Wrapped {
    corners: Vec<DVec3>,
    triangles: Vec<[usize; 3]>,
    normals: Vec<DVec3>,
    /// Each edge's ends, then the far corner of each of its triangles.
    edges: Vec<[usize; 4]>,
}

/// Positive if `point` is behind the triangle.
fn behind(corners: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c, d] = [corners[0], corners[1], corners[2], point]
        .map(|DVec3 { x, y, z }| robust::Coord3D { x, y, z });
    robust::orient3d(a, b, c, d)
}

fn sides([a, b, c]: [usize; 3]) -> [((usize, usize), usize); 3] {
    [((a, b), c), ((b, c), a), ((c, a), b)]
}

impl Wrapped {
    /// `None` if the points are flat, or not finite.
    pub fn new(given: &[Vec3]) -> Option<Self> {
        let mut points: Vec<DVec3> = given.iter().map(|point| point.as_dvec3()).collect();
        let middle = points.iter().sum::<DVec3>() / points.len() as f64;
        // With the outermost first, few are taken in only to be covered.
        points.sort_by(|a, b| b.distance_squared(middle).total_cmp(&a.distance_squared(middle)));
        let mut triangles = tetrahedron(&points).filter(|_| middle.is_finite())?;
        for (index, &point) in points.iter().enumerate() {
            let sees =
                |triangle: &mut [usize; 3]| behind(triangle.map(|at| points[at]), point) < 0.0;
            let seen: BTreeMap<_, _> = triangles.extract_if(.., sees).flat_map(sides).collect();
            let rim = seen.keys().filter(|&&(from, to)| !seen.contains_key(&(to, from)));
            triangles.extend(rim.map(|&(from, to)| [from, to, index]));
        }
        let mut used = triangles.concat();
        used.sort_unstable();
        used.dedup();
        for corner in triangles.as_flattened_mut() {
            *corner = used.partition_point(|other| other < corner);
        }
        let wings: BTreeMap<_, _> = triangles.iter().copied().flat_map(sides).collect();
        let once = wings.iter().filter(|((from, to), _)| from < to);
        let edges = once.map(|(&(from, to), &wing)| [from, to, wing, wings[&(to, from)]]).collect();
        let corners: Vec<_> = used.into_iter().map(|at| points[at]).collect();
        let normal = |triangle: &[usize; 3]| Triangle::new(triangle.map(|at| corners[at])).normal;
        let normals = triangles.iter().map(normal).collect();
        Some(Self { corners, triangles, normals, edges })
    }

    /// Its surface, counter-clockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|at| self.corners[at]))
    }

    /// In m³.
    pub fn volume(&self) -> f64 {
        self.triangles().map(|corners| behind(corners, self.corners[0]) / 6.0).sum()
    }
}

fn tetrahedron(points: &[DVec3]) -> Option<Vec<[usize; 3]>> {
    let best = |size: &dyn Fn(DVec3) -> f64| {
        (0..points.len()).max_by(|&a, &b| size(points[a]).total_cmp(&size(points[b])))
    };
    let start = *points.first()?;
    let b = best(&|point| point.distance(start))?;
    let c = best(&|point| (points[b] - start).cross(point - start).length())?;
    let base = [start, points[b], points[c]];
    let d = best(&|point| behind(base, point).abs())?;
    let (b, c) = if behind(base, points[d]) > 0.0 { (b, c) } else { (c, b) };
    (behind(base, points[d]) != 0.0).then(|| vec![[0, b, c], [b, 0, d], [c, b, d], [0, c, d]])
}

/// A hull in world space.
#[derive(Clone, Debug)]
pub(super) struct Polytope {
    pub corners: Arc<[DVec3]>,
    /// Of its triangles.
    pub normals: Arc<[DVec3]>,
    surface: Arc<Wrapped>,
}

impl Polytope {
    pub fn new(surface: Arc<Wrapped>, origin: DVec3, axes: DMat3) -> Self {
        let corners = surface.corners.iter().map(|&at| origin + axes * at).collect();
        Self { corners, normals: surface.normals.iter().map(|&it| axes * it).collect(), surface }
    }

    pub fn shift(&mut self, by: DVec3) {
        self.corners = self.corners.iter().map(|corner| corner + by).collect();
    }

    fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let (at, faces) = (&self.corners, self.surface.triangles.iter().zip(&*self.normals));
        faces.map(|(&[a, b, c], &normal)| Triangle { corners: [at[a], at[b], at[c]], normal })
    }

    /// Each edge's ends, then a corner on each side of it.
    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 4]> {
        let at = &self.corners;
        self.surface.edges.iter().map(|&[a, b, c, d]| [at[a], at[b], at[c], at[d]])
    }

    pub fn shadow(&self, direction: DVec3) -> (f64, f64) {
        let heights = self.corners.iter().map(|corner| corner.dot(direction));
        heights.fold((f64::MAX, f64::MIN), |(low, high), at| (lesser(low, at), greater(high, at)))
    }

    pub fn offset_to(&self, point: DVec3) -> DVec3 {
        let facing = self.triangles().filter(|face| face.normal.dot(point - face.corners[0]) > 0.0);
        let offsets = facing.map(|face| face.offset_to(point));
        offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    }
}

/// Whether an edge can be the farthest part of its hull along `normal`, or against it.
#[inline]
pub(super) fn can_lead([from, _, left, right]: [DVec3; 4], normal: DVec3) -> bool {
    let (left, right) = (left - from, right - from);
    let rounding =
        1e-12 * normal.length_squared() * (left.length_squared() + right.length_squared());
    normal.dot(left) * normal.dot(right) >= -rounding
}
