//! A convex hull in its own axes: its corners, flat faces and sharp edges.

mod faces;
mod support;

use glam::{DVec3, Vec3};
use wide::f32x4;

use super::balance::Balance;
use super::wrap::{Facet, wrap};
use crate::error::{Error, each_within};
use crate::limits::{MAX_HALF_SIZE, MAX_HULL_POINTS, MIN_HALF_SIZE};
use crate::math::{max, min};
use faces::{flat_faces, merged_parts, thin_out};
use support::{packed, spread};

/// Facets are nearly one plane within these shares of the hull's reach and of its inner radius.
/// Smaller, and a box with a little noise in its corners is met by one facet at a time.
const NEARLY_FLAT: [f64; 2] = [0.01, 0.1];
/// The cosine of 4°: a sliver can be near a plane at any angle.
const NEARLY_PARALLEL: f64 = 0.997_6;

/// All but `points` is measured from the centre of mass.
#[derive(Debug)]
pub struct Hull {
    /// The corners as given, sorted. Building from them again makes this very hull.
    pub points: Vec<Vec3>,
    /// Of `points`.
    pub digest: u128,
    pub balance: Balance,
    pub corners: Vec<DVec3>,
    /// If they are few: the x, y and z of `points` by fours. A pile of
    /// hulls waits mostly on memory, so these are all that a search reads.
    packed: Vec<[f32x4; 3]>,
    /// More than twice what `f32` can put the height of a point out by.
    rounding: f32,
    /// The corners' indices, each as far as can be from those before it.
    pub spread: Vec<u32>,
    pub faces: Vec<HullFace>,
    pub edges: Vec<HullEdge>,
    /// The surface, and for each edge whether it lies within a face.
    pub triangles: Vec<([u32; 3], [bool; 3])>,
    /// What manifolds are clipped against: faces that are nearly one plane are one, so that a
    /// support is never a sliver, and none has many corners.
    pub contact_faces: Vec<HullFace>,
    /// The contact faces that meet at each corner in turn, with their normals, and where each
    /// corner's begin.
    faces_round: Vec<(Vec3, u32)>,
    first_face_round: Vec<u32>,
    /// For each corner, those that it is joined to.
    pub neighbours: Vec<Vec<u32>>,
    /// The distances to its nearest face and to its farthest corner.
    pub inner_radius: f64,
    pub reach: f64,
}

#[derive(Debug)]
pub struct HullFace {
    pub normal: DVec3,
    pub height: f64,
    /// Counter-clockwise from outside.
    pub boundary: Vec<DVec3>,
    /// One through each edge of a contact face.
    pub fences: Vec<Fence>,
    /// The normal and the height of each face that a contact face is made of, if it is not just one.
    pub parts: Vec<(DVec3, f64)>,
}

/// A plane square to a face, which looks into it.
#[derive(Debug)]
pub struct Fence(DVec3, f64);

impl Fence {
    #[inline]
    pub fn inset(&self, point: DVec3) -> f64 {
        self.0.dot(point) - self.1
    }
}

#[derive(Debug)]
pub struct HullEdge {
    pub ends: [u32; 2],
    /// A corner of each face that meets here.
    pub wings: [u32; 2],
}

impl PartialEq for Hull {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}

impl Hull {
    pub fn new(given: &[Vec3]) -> Result<Self, Error> {
        let mut points = sorted(given)?;
        // Points meant to lie in a plane are this far out of it once rounded.
        let largest = points.iter().fold(Vec3::ZERO, |most, point| most.max(point.abs()));
        let flatness = f64::from(2.0 * f32::EPSILON * largest.max_element());
        loop {
            let wide: Vec<_> = points.iter().map(|point| point.as_dvec3()).collect();
            let facets = wrap(&wide, flatness)?;
            let mut used: Vec<_> = facets.iter().flat_map(|facet| facet.corners).collect();
            used.sort_unstable();
            used.dedup();
            if used.len() == points.len() {
                return Self::of_facets(points, &wide, &facets, flatness);
            }
            points = used.into_iter().map(|index| points[index as usize]).collect();
        }
    }

    fn of_facets(
        points: Vec<Vec3>,
        wide: &[DVec3],
        facets: &[Facet],
        flatness: f64,
    ) -> Result<Self, Error> {
        let at = |facet: &Facet| facet.corners.map(|corner| wide[corner as usize]);
        let balance = Balance::of(facets.iter().map(at));
        let corners: Vec<_> = wide.iter().map(|point| point - balance.centre).collect();
        let (faces, face_of) = flat_faces(&corners, facets, (2.0 * flatness, 0.0));
        let inner_radius = faces.iter().fold(f64::MAX, |least, face| min(least, face.height));
        // A wedge's centre of mass is nearer its base than a box's of the same thickness.
        if inner_radius < 0.5 * f64::from(MIN_HALF_SIZE) {
            return Err(Error::FlatHull);
        }
        let (mut edges, mut triangles) = (Vec::new(), Vec::new());
        let reach = corners.iter().fold(0.0, |most, corner| max(most, corner.length()));
        let nearly = min(NEARLY_FLAT[0] * reach, NEARLY_FLAT[1] * inner_radius);
        let (mut contact_faces, contact_face_of) =
            flat_faces(&corners, facets, (max(nearly, 2.0 * flatness), NEARLY_PARALLEL));
        for (face, parts) in merged_parts(facets, [&face_of, &contact_face_of]) {
            let planes = parts.into_iter().map(|part| &faces[part as usize]);
            contact_faces[face as usize].parts.extend(planes.map(|it| (it.normal, it.height)));
        }
        for HullFace { normal, boundary, fences, .. } in &mut contact_faces {
            thin_out(boundary);
            let ends = boundary.iter().zip(boundary.iter().cycle().skip(1));
            fences.extend(ends.map(|(&start, &end)| {
                let inward = normal.cross(end - start).normalize_or_zero();
                Fence(inward, inward.dot(start))
            }));
        }
        let mut faces_at = vec![Vec::new(); corners.len()];
        let mut neighbours = faces_at.clone();
        for ((facet, &face), contact_face) in facets.iter().zip(&face_of).zip(contact_face_of) {
            let seams = facet.neighbours.map(|other| face_of[other as usize] == face);
            triangles.push((facet.corners, seams));
            for place in 0..3 {
                let [from, to, wing] = [0, 1, 2].map(|step| facet.corners[(place + step) % 3]);
                neighbours[from as usize].push(to);
                if !faces_at[from as usize].contains(&contact_face) {
                    faces_at[from as usize].push(contact_face);
                }
                if from < to && !seams[place] {
                    let across = facets[facet.neighbours[place] as usize].corners;
                    let other_wing = across.iter().sum::<u32>() - from - to;
                    edges.push(HullEdge { ends: [from, to], wings: [wing, other_wing] });
                }
            }
        }
        let (mut faces_round, mut first_face_round) = (Vec::new(), vec![0]);
        for round in faces_at {
            faces_round
                .extend(round.iter().map(|&at| (contact_faces[at as usize].normal.as_vec3(), at)));
            first_face_round.push(faces_round.len() as u32);
        }
        let spread = spread(&corners);
        Ok(Self {
            digest: Self::digest_of(&points),
            packed: packed(&points),
            rounding: (4.0 * flatness) as f32,
            points,
            balance,
            corners,
            spread,
            faces,
            edges,
            triangles,
            contact_faces,
            faces_round,
            first_face_round,
            neighbours,
            inner_radius,
            reach,
        })
    }

    pub fn digest_of(points: &[Vec3]) -> u128 {
        let bytes: Vec<_> =
            points.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect();
        xxhash_rust::xxh3::xxh3_128(&bytes)
    }
}

/// Without repeats, so that neither they nor the order given can reach the physics.
fn sorted(given: &[Vec3]) -> Result<Vec<Vec3>, Error> {
    if given.len() > MAX_HULL_POINTS {
        return Err(Error::TooMany { what: "points for a hull", limit: MAX_HULL_POINTS });
    }
    let checked =
        |&point| Ok(each_within("a hull point's coordinate", point, MAX_HALF_SIZE)? + 0.0);
    let mut points = given.iter().map(checked).collect::<Result<Vec<_>, Error>>()?;
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z)));
    points.dedup();
    Ok(points)
}

#[cfg(test)]
mod tests;
