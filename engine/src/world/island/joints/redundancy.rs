//! Contacts that joints make redundant, such as that of a door with the floor it stands flush on.
//!
//! No motion that the joints allow changes such a gap, so any load would solve it. Sweeps would drift
//! to one whose friction jams the door. It is given none, and the joints bear it all.

use glam::{DMat2, DVec2, Vec2, Vec3};

use super::subspace::{MotionSubspace, Screw, Subspaces};
use crate::collision::Point;
use crate::world::island::Member;
use crate::world::island::sides::Sides;

/// Radians. Two points have a pivot between them if they are so near to opposite.
const IN_LINE: f32 = 1e-3;

/// A point is nearly held if the joints leave it no more than this share of its leverage.
const NEARLY: f64 = 0.1;

/// How much of what a patch does the joints do already.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Redundancy {
    None,
    /// They nearly hold a point, as beside an anchor, or may hold it by a limit. The least that it asked
    /// for against them would take a wild turn, or jam them.
    Nearly,
    /// They hold a place among its points, as under a puck whose height alone is locked. The points
    /// keep it level, but could all press any harder together, so they get no friction.
    Shared,
    /// They hold every point.
    Whole,
}

impl Subspaces {
    /// Of a patch with these `points`, of the link at `place` between the members at `places`.
    pub fn redundancy(
        &self,
        (place, places): (usize, [u32; 2]),
        members: [&Member; 2],
        sides: &Sides,
        points: &[Point],
    ) -> Redundancy {
        let each = self.of(place, places).map(|it| Redundancy::of(it, members, sides, points));
        let is_stopped = self.stopped.binary_search(&place).is_ok();
        each.fold(if is_stopped { Redundancy::Nearly } else { Redundancy::None }, Ord::max)
    }
}

impl Redundancy {
    fn of(
        subspaces: [&MotionSubspace; 2],
        members: [&Member; 2],
        sides: &Sides,
        points: &[Point],
    ) -> Self {
        let wrench = |side: usize, lever: Vec2| {
            let [force, torque] = sides.wrench(side, lever).map(Vec3::as_dvec3);
            Screw::wrench(members[side], force, torque)
        };
        let is_held = |lever: Vec2| (0..2).all(|side| subspaces[side].bears(wrench(side, lever)));
        if points.iter().all(|it| is_held(it.lever)) {
            return Self::Whole;
        }
        // `P J` is linear in the lever. Least squares finds where it is least, nearest to the middle.
        let middle = points.iter().map(|it| it.lever).sum::<Vec2>() / points.len() as f32;
        let (mut gram, mut slope) = (DMat2::ZERO, DVec2::ZERO);
        for (side, subspace) in subspaces.iter().enumerate() {
            let [base, x, y] = [Vec2::ZERO, Vec2::X, Vec2::Y]
                .map(|it| subspace.project(wrench(side, middle + it)));
            let [x, y] = [x, y].map(|it| it.plus(base, -1.0));
            gram += DMat2::from_cols_array(&[x.dot(x), x.dot(y), x.dot(y), y.dot(y)]);
            slope += DVec2::new(x.dot(base), y.dot(base));
        }
        let damping = 1e-9 * (gram.x_axis.x + gram.y_axis.y) + 1e-100;
        let pivot = middle - ((gram + DMat2::IDENTITY * damping).inverse() * slope).as_vec2();
        let arms = || points.iter().map(|it| it.lever - pivot);
        // Points that lie within less than half a turn of one of them leave it outside.
        let is_outermost = |arm: Vec2| arms().all(|it| arm.perp_dot(it) >= -IN_LINE * arm.dot(it));
        let is_nearly_held = |it: &Point| {
            (0..2).all(|side| subspaces[side].bears_all_but(NEARLY, wrench(side, it.lever)))
        };
        match () {
            () if is_held(pivot) && !arms().any(is_outermost) => Self::Shared,
            () if points.iter().any(is_nearly_held) => Self::Nearly,
            () => Self::None,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use crate::testing::*;
    use crate::{BodyDef, JointDef, Shape};

    #[test]
    fn a_contact_does_not_strain_against_a_limit_of_the_joint_between_its_bodies() {
        let limb = |radius, half_length, at: [f32; 3]| {
            BodyDef::new(Shape::capsule(radius, half_length).unwrap()).position(at.into())
        };
        let limbs = [
            limb(0.1, 0.1, [-2.6, 1.2, 3.0]).velocity(Vec3::Z * 9.0),
            limb(0.06, 0.2, [-2.7, 1.7, 2.8]),
            limb(0.077, 0.12, [-2.755, 2.0635, 2.7])
                .rotation(Quat::from_xyzw(-0.163_428, 0.361_338, 0.021_901, 0.917_74)),
            limb(0.18, 0.1, [-2.8, 2.52, 2.53])
                .rotation(Quat::from_xyzw(-0.143_01, 0.446_977, -0.006_825, 0.883_014))
                .velocity(Vec3::new(0.0, -4.5, -2.0))
                .spin(Vec3::Y * 17.0),
        ];
        let mut world = world_of(&[], &[]);
        let ids = limbs.map(|it| world.add_body(&it).unwrap());
        let joints = [
            JointDef::ball(Vec3::new(-2.68, 1.5, 2.9)),
            JointDef::ball(Vec3::new(-2.7, 1.9, 2.7)),
            JointDef::ball(Vec3::new(-2.7734, 2.18, 2.63)).limits(0.0, 0.2).collide(true),
        ];
        for (joint, pair) in joints.iter().zip(ids.windows(2)) {
            world.add_joint(pair[0], pair[1], joint).unwrap();
        }
        assert_work("sweeps", 40_000, || (0..24).for_each(|_| world.step()));
    }
}
