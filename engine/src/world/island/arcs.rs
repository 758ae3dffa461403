//! Sparing a tumbling body the ground that it would only meet if its corners moved straight.
//!
//! A small island has steps so short that they all but do. In one step of a coarse island, a corner's
//! arc can end centimetres short of its tangent.

use super::sides::Sides;
use super::{Island, Link, Surroundings};
use crate::collision::{Patch, Point};
use crate::geometry::Solid;
use crate::math::{Frame, min};
use crate::solver::Row;
use crate::tolerance::LANDED;

impl Island {
    /// For the `rows` of a patch on the ground that bears nothing. If the body's flight ends a `step`
    /// clear of that plane, they let it fly, and close what is left of the gap besides.
    pub(super) fn follow_the_arc(
        &self,
        around: &Surroundings,
        (link, patch, points): (&Link, &Patch, &[Point]),
        (sides, step): (&Sides, f64),
        rows: &mut [Row],
    ) {
        let closing = sides.closing();
        let member = &self.members[link.sides[0] as usize];
        let is_stopped = rows.iter().any(|row| -closing(row.lever) < row.target);
        let Some(body) = around.body(member.role).filter(|_| is_stopped) else { return };
        let (rigid, normal) = (&member.moving.rigid, patch.normal.as_dvec3());
        // The points are as they were found.
        let shift = rigid.frame.origin - link.contact.found_at() + rigid.velocity * step;
        let end = Frame::new(shift, rigid.rotation_after(rigid.spin, step));
        let clearance = |point: &Point| {
            let shape = body.colliders.part(&end, point.parts[0]).shape;
            let from_the_point = shape.centre() - point.arm.as_dvec3();
            f64::from(point.found_separation) + normal.dot(from_the_point) - shape.extent(-normal)
        };
        let least = points.iter().map(clearance).fold(f64::MAX, min);
        for row in rows.iter_mut().filter(|_| least > LANDED) {
            row.target = min(row.target, -closing(row.lever) - (least / step) as f32);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use crate::math::min;
    use crate::testing::*;
    use crate::{BodyDef, Shape};

    #[test]
    fn a_box_that_tumbles_beside_a_heap_is_not_stopped_by_a_floor_that_it_has_yet_to_reach() {
        let (half, mut dice) = (Vec3::new(0.1, 0.14, 0.12), Dice::default());
        let lowest =
            |turn: Quat| corners_of_box(half).map(|it| (turn * it).y).into_iter().fold(0.0, min);
        let ball = BodyDef::new(Shape::sphere(0.5).unwrap());
        let at = |index: u16| Vec3::new((index % 20).into(), 0.5, (index / 20).into());
        let balls = Vec::from_iter((0..400).map(|it| ball.clone().position(at(it))));
        for _ in 0..20 {
            let thrown = BodyDef::new(Shape::cuboid(2.0 * half).unwrap())
                .rotation(dice.rotation())
                .velocity(Vec3::NEG_Y * 6.0)
                .spin(dice.direction().as_vec3() * 25.0);
            let [mut empty, mut beside] = [world_of(&[], &[]), world_of(&[floor()], &balls)];
            let id = empty.add_body(&thrown).unwrap();
            empty.step();
            let free = empty.body(id).unwrap();
            let height = 0.001 - free.position().y - lowest(free.rotation());
            let id = beside.add_body(&thrown.position(Vec3::new(-0.6, height, 3.5))).unwrap();
            beside.step();
            assert_near(beside.body(id).unwrap().velocity(), free.velocity(), 1e-4);
        }
    }
}
