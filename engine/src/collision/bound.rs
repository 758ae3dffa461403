//! Contacts between a body and a bound, which holds every corner however deep it is.

use super::MotionBound;
use super::builder::{Candidate, Source};
use super::outline::{self, Keep};
use crate::geometry::Convex;
use crate::map::Bound;
use crate::shape::Material;

pub fn against_bound(
    bound: &Bound,
    shape: &Convex,
    material: Material,
    motion: MotionBound,
    out: &mut Vec<Candidate>,
) {
    let (normal, lowest) = (bound.normal, bound.gap(shape).distance);
    if lowest > motion.slack + motion.closing(normal) {
        return;
    }
    let (material, highest) =
        (material.against(bound.material), lowest + motion.depth(normal, lowest));
    outline::corners(shape, -normal, highest - lowest, |corner, keep| {
        let height = bound.height(corner);
        if height <= highest || keep == Keep::Always {
            out.push(Candidate::over_plane(
                shape,
                corner,
                (normal, height),
                material,
                Source::Bound,
            ));
        }
    });
}
