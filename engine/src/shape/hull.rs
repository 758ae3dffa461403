//! A convex hull in its own axes: its corners, flat faces and sharp edges.

use glam::{DVec3, Vec3};

use super::balance::Balance;
use super::wrap::{Facet, wrap};
use crate::error::{Error, each_within};
use crate::limits::{MAX_HALF_SIZE, MAX_HULL_POINTS, MIN_HALF_SIZE};
use crate::math::{max, min};

/// All but `points` is measured from the centre of mass.
#[derive(Debug)]
pub struct Hull {
    /// The corners as given, sorted. Building from them again makes this very hull.
    pub points: Vec<Vec3>,
    /// Of `points`.
    pub digest: u128,
    pub balance: Balance,
    pub corners: Vec<DVec3>,
    /// The corners' indices, each as far as can be from those before it.
    pub spread: Vec<u32>,
    pub faces: Vec<HullFace>,
    pub edges: Vec<HullEdge>,
    /// The surface, and for each edge whether it lies within a face.
    pub triangles: Vec<([u32; 3], [bool; 3])>,
    /// For each corner, the faces that meet at it.
    pub faces_at: Vec<Vec<u32>>,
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
        let (faces, face_of) = flat_faces(&corners, facets, 2.0 * flatness);
        let inner_radius = faces.iter().fold(f64::MAX, |least, face| min(least, face.height));
        // A wedge's centre of mass is nearer its base than a box's of the same thickness.
        if inner_radius < 0.5 * f64::from(MIN_HALF_SIZE) {
            return Err(Error::FlatHull);
        }
        let (mut edges, mut triangles) = (Vec::new(), Vec::new());
        let mut faces_at = vec![Vec::new(); corners.len()];
        for (facet, &face) in facets.iter().zip(&face_of) {
            let seams = facet.neighbours.map(|other| face_of[other as usize] == face);
            triangles.push((facet.corners, seams));
            for place in 0..3 {
                let [from, to, wing] = [0, 1, 2].map(|step| facet.corners[(place + step) % 3]);
                if !faces_at[from as usize].contains(&face) {
                    faces_at[from as usize].push(face);
                }
                if from < to && !seams[place] {
                    let across = facets[facet.neighbours[place] as usize].corners;
                    let other_wing = across.iter().sum::<u32>() - from - to;
                    edges.push(HullEdge { ends: [from, to], wings: [wing, other_wing] });
                }
            }
        }
        let reach = corners.iter().fold(0.0, |most, corner| max(most, corner.length()));
        let spread = spread(&corners);
        Ok(Self {
            digest: Self::digest_of(&points),
            points,
            balance,
            corners,
            spread,
            faces,
            edges,
            triangles,
            faces_at,
            inner_radius,
            reach,
        })
    }

    pub fn digest_of(points: &[Vec3]) -> u128 {
        let bytes: Vec<_> =
            points.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect();
        xxhash_rust::xxh3::xxh3_128(&bytes)
    }

    /// The first corner that is farthest along `toward`.
    pub fn farthest(&self, toward: DVec3) -> usize {
        let mut best = (f64::MIN, 0);
        for (index, corner) in self.corners.iter().enumerate() {
            let height = corner.dot(toward);
            if height > best.0 {
                best = (height, index);
            }
        }
        best.1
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

fn spread(corners: &[DVec3]) -> Vec<u32> {
    let (mut room, mut next) = (vec![f64::MAX; corners.len()], 0);
    let take = |_| {
        let taken = next;
        for (room, corner) in room.iter_mut().zip(corners) {
            *room = min(*room, corner.distance_squared(corners[taken]));
        }
        next = (0..corners.len()).fold(0, |a, b| if room[b] > room[a] { b } else { a });
        taken as u32
    };
    (0..corners.len()).map(take).collect()
}

/// Joins the facets that lie within `flatness` of one plane. Also returns the face of each facet.
fn flat_faces(corners: &[DVec3], facets: &[Facet], flatness: f64) -> (Vec<HullFace>, Vec<u32>) {
    const NONE: u32 = u32::MAX;
    let at = |facet: usize| facets[facet].corners.map(|corner| corners[corner as usize]);
    let areas: Vec<_> = (0..facets.len()).map(at).map(|[a, b, c]| (b - a).cross(c - a)).collect();
    // The largest facet of a face knows its plane best.
    let mut seeds: Vec<_> = (0..facets.len()).collect();
    seeds.sort_by(|&a, &b| areas[b].length_squared().total_cmp(&areas[a].length_squared()));
    let (mut faces, mut face_of) = (Vec::new(), vec![NONE; facets.len()]);
    for seed in seeds {
        if face_of[seed] != NONE {
            continue;
        }
        let (normal, origin) = (areas[seed].normalize(), at(seed)[0]);
        let (mut waiting, mut points, mut area) = (vec![seed], Vec::new(), DVec3::ZERO);
        face_of[seed] = faces.len() as u32;
        while let Some(facet) = waiting.pop() {
            points.extend(at(facet));
            area += areas[facet];
            for next in facets[facet].neighbours.map(|next| next as usize) {
                let is_flat = at(next).iter().all(|corner| normal.dot(origin - corner) <= flatness);
                // The far side of a vast thin hull is near the plane too.
                if face_of[next] == NONE && is_flat && areas[next].dot(normal) > 0.0 {
                    face_of[next] = face_of[seed];
                    waiting.push(next);
                }
            }
        }
        let normal = area.normalize();
        let height = corners.iter().fold(f64::MIN, |most, corner| max(most, normal.dot(*corner)));
        faces.push(HullFace { normal, height, boundary: boundary(points, normal) });
    }
    (faces, face_of)
}

/// The convex polygon round points that lie in a plane, by Andrew's monotone chain.
fn boundary(mut points: Vec<DVec3>, normal: DVec3) -> Vec<DVec3> {
    // No edge that a person would draw is square to this, so rounding does not decide the order.
    let along = normal.cross(DVec3::new(0.5381, 0.7193, 0.4394)).normalize_or(DVec3::X);
    points.sort_by(|a, b| a.dot(along).total_cmp(&b.dot(along)));
    points.dedup();
    let mut boundary: Vec<DVec3> = Vec::new();
    for _ in 0..2 {
        let start = boundary.len();
        for &point in &points {
            while let [.., a, b] = boundary[start..]
                && (b - a).cross(point - a).dot(normal) <= 0.0
            {
                boundary.pop();
            }
            boundary.push(point);
        }
        boundary.pop();
        points.reverse();
    }
    boundary
}

#[cfg(test)]
mod tests;
