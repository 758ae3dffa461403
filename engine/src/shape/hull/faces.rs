//! Joining a hull's triangular facets into flat faces.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::HullFace;
use crate::math::max;
use crate::shape::wrap::Facet;

const MOST_FACE_CORNERS: usize = 16;

/// Joins the facets that lie within `flatness` of one plane, and within the angle of `cosine`. Also
/// returns the face of each facet.
pub fn flat_faces(
    corners: &[DVec3],
    facets: &[Facet],
    (flatness, cosine): (f64, f64),
) -> (Vec<HullFace>, Vec<u32>) {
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
                if face_of[next] == NONE
                    && is_flat
                    && areas[next].dot(normal) > cosine * areas[next].length()
                {
                    face_of[next] = face_of[seed];
                    waiting.push(next);
                }
            }
        }
        let normal = area.normalize();
        let height = corners.iter().fold(f64::MIN, |most, corner| max(most, normal.dot(*corner)));
        faces.push(HullFace {
            normal,
            height,
            boundary: boundary(points, normal),
            fences: Vec::new(),
            parts: Vec::new(),
        });
    }
    (faces, face_of)
}

/// The convex polygon round points that lie in a plane, by Andrew's monotone chain.
pub(super) fn boundary(mut points: Vec<DVec3>, normal: DVec3) -> Vec<DVec3> {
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

/// For each contact face that is made of several faces: those, and the ones that border them.
pub fn merged_parts(
    facets: &[Facet],
    [face_of, contact_face_of]: [&[u32]; 2],
) -> BTreeMap<u32, BTreeSet<u32>> {
    let mut parts = BTreeMap::<u32, BTreeSet<u32>>::new();
    for (&merged, &face) in contact_face_of.iter().zip(face_of) {
        parts.entry(merged).or_default().insert(face);
    }
    parts.retain(|_, faces| faces.len() > 1);
    for (facet, merged) in facets.iter().zip(contact_face_of) {
        if let Some(faces) = parts.get_mut(merged) {
            faces.extend(facet.neighbours.map(|next| face_of[next as usize]));
        }
    }
    parts
}

/// Drops the corners that cut off least, until a polygon has few enough.
pub fn thin_out(polygon: &mut Vec<DVec3>) {
    while polygon.len() > MOST_FACE_CORNERS {
        let at = |place: usize| polygon[place % polygon.len()];
        let ear = |place: usize| {
            (at(place + 1) - at(place))
                .cross(at(place + polygon.len() - 1) - at(place))
                .length_squared()
        };
        let ears = (0..polygon.len()).map(|place| (ear(place), place));
        polygon.remove(ears.fold((f64::MAX, 0), |a, b| if b.0 < a.0 { b } else { a }).1);
    }
}
