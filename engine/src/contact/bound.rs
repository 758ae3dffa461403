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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use glam::DVec3;

    #[test]
    fn a_bound_holds_what_is_within_the_margin_and_the_heart_of_what_is_fast() {
        let held = |shape: Convex, approach| {
            let bound =
                Bound { point: DVec3::ZERO, normal: DVec3::Y, material: Material::default() };
            separations(|out| against_bound(&bound, &shape, bound.material, approach, out))
        };
        let slow = approach(DVec3::ZERO, 0.1, 0.0);
        assert_eq!(held(cube(DVec3::Y, 1.0), slow), [0.0; 4]);
        assert_eq!(held(ball(DVec3::Y * slow.point_margin(), 0.0), slow), [0.18]);
        assert_eq!(
            held(Convex::Cylinder(drum(DVec3::Y * 9.0, turn(DVec3::X, 0.1), 1.0, 1.0)), slow),
            []
        );
        assert_eq!(
            held(ball(DVec3::Y * 1.5, 1.0), approach(DVec3::Y * -3.0, 3.0, 0.0)),
            [0.5, 1.0]
        );
    }
}
