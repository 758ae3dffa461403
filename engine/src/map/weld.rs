//! Finding the vertices and triangles that are really one.

use glam::{DVec3, Vec3};

use crate::tolerance::WELD;

/// A unit direction that no built wall or floor is square to, so few vertices share a depth along it.
const SKEW: DVec3 = DVec3::new(0.478_314_9, 0.591_230_1, 0.649_354_9);

/// For each vertex, the index of the one that stands for it.
pub fn representatives(vertices: &[Vec3]) -> Vec<u32> {
    let at = |index: u32| vertices[index as usize].as_dvec3();
    let mut order: Vec<(f64, u32)> =
        (0..vertices.len() as u32).map(|index| (at(index).dot(SKEW), index)).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

    let mut stands_for = vec![0; vertices.len()];
    let mut kept: Vec<(f64, u32)> = Vec::with_capacity(vertices.len());
    for (depth, index) in order {
        let twin = kept
            .iter()
            .rev()
            .take_while(|(other_depth, _)| depth - other_depth <= WELD)
            .map(|&(_, other)| other)
            .find(|&other| at(other).distance_squared(at(index)) <= WELD * WELD);
        stands_for[index as usize] = twin.unwrap_or(index);
        if twin.is_none() {
            kept.push((depth, index));
        }
    }
    stands_for
}

/// For each triangle, whether an earlier one has the same corners and the same front.
pub fn repeats(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<bool> {
    let lowest_first = |[a, b, c]: [u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
    let mut order: Vec<([u32; 3], u32)> = triangles.map(lowest_first).zip(0..).collect();
    order.sort_unstable();
    let mut repeated = vec![false; order.len()];
    for pair in order.windows(2) {
        repeated[pair[1].1 as usize] = pair[0].0 == pair[1].0;
    }
    repeated
}
