//! A short proof that a solid in a flat floor is as deep as it is below the floor's plane.
//!
//! Take a line within the solid, from its lowest point to one above the plane. After any move that
//! is shorter than that depth and does not lead down, the line still pierces the plane, close to
//! where it did. If the floor has no hole there, no such move is a way out.

use glam::{DVec2, DVec3};

use super::convex::Triangle;
use super::slide::{GRAZE, Overlap};
use super::solid::Solid;
use super::surface::Oriented;

/// Whether the solid's depth is at least the `plane_depth` of this overlap. False if in doubt.
pub(super) fn is_sunk_to_plane_depth(surface: Oriented, solid: &Solid, overlap: &Overlap) -> bool {
    let Overlap { triangle: Triangle { corners: [origin, ..], normal }, plane_depth, .. } =
        *overlap;
    let height = |point: DVec3| normal.dot(point - origin);
    let lowest = solid.support(-normal);
    let Some(above) =
        [solid.core.centre(), solid.support(normal)].into_iter().find(|&point| height(point) > 0.0)
    else {
        return false;
    };
    let pierced = lowest.lerp(above, plane_depth / (plane_depth + height(above)));

    // The rectangle of the plane within which the line can pierce it.
    let (u, v) = normal.any_orthonormal_pair();
    let centre = (lowest + normal * plane_depth + pierced) / 2.0;
    let in_plane = |point: DVec3| DVec2::new(u.dot(point - centre), v.dot(point - centre));
    let half = in_plane(pierced).abs() + plane_depth;

    let mut covered = 0.0;
    surface.each_near(&Solid::sphere(centre, half.length()), 0.0, |next| {
        if next.normal.dot(normal) > 0.0 && next.corners.iter().all(|&at| height(at).abs() <= GRAZE)
        {
            covered += area_within(next.corners.map(in_plane), half);
        }
        0.0
    });
    // Triangles that lie on each other could add up to a hole, which would only read deeper.
    (covered / (4.0 * half.x * half.y) - 1.0).abs() < 1e-6
}

/// The area of a triangle within the centred rectangle, by Sutherland-Hodgman clipping.
fn area_within(corners: [DVec2; 3], half: DVec2) -> f64 {
    let (mut polygon, mut clipped) = (corners.to_vec(), Vec::new());
    for outward in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let room = |point: DVec2| half.dot(outward.abs()) - point.dot(outward);
        if polygon.iter().all(|&point| room(point) >= 0.0) {
            continue;
        }
        clipped.clear();
        for (from, to) in edges(&polygon) {
            if room(from) >= 0.0 {
                clipped.push(from);
            }
            if (room(from) >= 0.0) != (room(to) >= 0.0) {
                clipped.push(from.lerp(to, room(from) / (room(from) - room(to))));
            }
        }
        std::mem::swap(&mut polygon, &mut clipped);
    }
    edges(&polygon).map(|(from, to)| from.perp_dot(to)).sum::<f64>().abs() / 2.0
}

fn edges(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}
