//! Contacts between a body and a bound, which holds every corner however deep it is.

use super::outline::{self, Keep};
use super::{Approach, Manifolds, Point};
use crate::geometry::{Convex, Solid};
use crate::map::Bound;
use crate::shape::Material;

pub fn against_bound(
    bound: &Bound,
    shape: &Convex,
    material: Material,
    approach: Approach,
    out: &mut Manifolds,
) {
    if bound.gap(shape).distance > approach.point_margin() {
        return;
    }
    let (normal, material) = (bound.normal, material.against(bound.material));
    let mut hold = |shape: &Convex, corner, keep| {
        let height = bound.height(corner);
        if height <= approach.point_margin() || keep == Keep::Always {
            out.add(normal, material, Point::over_plane(shape, corner, normal, height));
        }
    };
    outline::corners(shape, -normal, |corner, keep| hold(shape, corner, keep));
    if let Some(heart) = approach.heart_of(shape) {
        hold(&heart, heart.farthest(-normal), Keep::IfNear);
    }
}
