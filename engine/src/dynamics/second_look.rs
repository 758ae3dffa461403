//! Moving fast bodies out of what they sank into during a tick. No body is moved further than
//! the motion that could have sunk it.

use glam::Vec3;

use super::Bodies;
use super::statics::Statics;
use crate::contact::{Approach, Manifolds};
use crate::geometry::gap;
use crate::map::Map;
use crate::math::{capped, max, min};
use crate::tolerance::{EDGE_SLOP, PAIR_SLOP, PARTING_SWEEPS, SPECULATIVE};

/// Parts two bodies, the lighter one further. Returns whether they needed it.
pub fn part(bodies: &mut Bodies, slots: [u32; 2], moved: f64) -> bool {
    let indices = slots.map(|slot| bodies.awake_in(slot));
    let [first, second] = indices.map(|index| bodies.at(index));
    let overlap = gap(&first.convex(), &second.convex(), -PAIR_SLOP);
    // Stopping short of the slop keeps rounding from asking for another sweep.
    if overlap.distance >= -PAIR_SLOP {
        return false;
    }
    let apart = (overlap.normal * min(-overlap.distance - 0.5 * PAIR_SLOP, moved)).as_vec3();
    let gives = [first, second].map(|body| if body.is_dynamic() { 1.0 / body.mass } else { 0.0 });
    bodies.nudge(indices[0], apart * (gives[0] / (gives[0] + gives[1])));
    bodies.nudge(indices[1], -apart * (gives[1] / (gives[0] + gives[1])));
    true
}

/// Lifts a body out of the map and of static bodies, and returns the move.
pub fn lift(
    map: &Map,
    bodies: &mut Bodies,
    index: u32,
    moved: f64,
    statics: &mut Statics,
    scratch: &mut Manifolds,
) -> Vec3 {
    if moved < 2.0 * f64::from(EDGE_SLOP) || !bodies.at(index).is_dynamic() {
        return Vec3::ZERO;
    }
    let (body, shape) = (bodies.at(index), bodies.at(index).convex());
    statics.list_bodies(bodies, index, shape.bounds().grown(SPECULATIVE as f32));
    // Nearly always nothing is deep, and it is quicker to look for that alone.
    for within in [-0.5 * f64::from(EDGE_SLOP), SPECULATIVE] {
        scratch.clear();
        statics.touch(map, bodies, body, &shape, Approach::still(within), scratch);
        scratch.finish();
        if scratch.points.iter().all(|point| point.separation >= -EDGE_SLOP) {
            return Vec3::ZERO;
        }
    }
    let mut lift = Vec3::ZERO;
    for _ in 0..PARTING_SWEEPS {
        for patch in &scratch.patches {
            for point in &scratch.points[patch.points.clone()] {
                lift +=
                    patch.normal * max(-EDGE_SLOP - point.separation - patch.normal.dot(lift), 0.0);
            }
        }
    }
    let lift = capped(lift, moved as f32);
    bodies.nudge(index, lift);
    lift
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn two_bodies_are_parted_to_half_the_slop_the_lighter_one_further() {
        let mut bodies =
            world_of(&[], &[crate_at(0.0, 0.0), crate_at(0.919, 0.0).mass(6.0)]).bodies;
        assert!(part(&mut bodies, [0, 1], 1.0) && !part(&mut bodies, [0, 1], 1.0));
        assert_near([0, 1].map(|index| bodies.at(index).position.x), [-0.06, 0.939], 1e-6);
    }

    #[test]
    fn a_dynamic_body_that_has_moved_a_millimetre_is_lifted_to_the_slop() {
        let lifted = |def, moved| {
            let mut world = world_of(&[floor()], &[def]);
            lift(
                &world.map,
                &mut world.bodies,
                0,
                moved,
                &mut Statics::default(),
                &mut Manifolds::default(),
            )
            .y
        };
        let moves = [0.0009, 2.0 * f64::from(EDGE_SLOP), 1.0];
        assert_near(
            moves.map(|moved| lifted(crate_at(0.0, 0.49), moved)),
            [0.0, 0.001, 0.0095],
            1e-6,
        );
        assert_eq!(lifted(post_at(0.0, 0.49), 1.0), 0.0);
    }

    #[test]
    fn a_pair_within_the_slop_is_passed_over_at_its_first_axis() {
        let barrel = |y: f32| {
            crate::BodyDef::new(crate::Shape::cylinder(0.5, 0.5).unwrap()).position(Vec3::new(
                0.9 * y,
                y,
                0.0,
            ))
        };
        let mut bodies = world_of(&[], &[barrel(0.0), barrel(0.999)]).bodies;
        assert_work("measures an axis", 2, || assert!(!part(&mut bodies, [0, 1], 1.0)));
    }

    #[test]
    fn a_body_within_the_slop_is_searched_once_and_only_for_deep_points() {
        let mut world = world_of(&[floor()], &[crate_at(0.0, 0.4998)]);
        let (statics, found) = (&mut Statics::default(), &mut Manifolds::default());
        assert_eq!(lift(&world.map, &mut world.bodies, 0, 1.0, statics, found), Vec3::ZERO);
        assert!(found.points.is_empty());
        let mut world = world_of(&[floor()], &[ball_at(0.0, 0.4996)]);
        assert_work("makes a prism", 1, || {
            assert_eq!(lift(&world.map, &mut world.bodies, 0, 1.0, statics, found), Vec3::ZERO);
        });
    }

    #[test]
    fn a_body_just_past_the_slop_is_lifted_but_not_into_what_it_is_all_but_touching() {
        let lifted = |triangles: &[Corners], height| {
            let mut world = world_of(triangles, &[ball_at(0.0, height)]);
            let (statics, found) = (&mut Statics::default(), &mut Manifolds::default());
            lift(&world.map, &mut world.bodies, 0, 1.0, statics, found)
        };
        assert_near(lifted(&[floor()], 0.4994).y, 1e-4, 1e-6);
        // It slopes at 45°, and is a millimetre clear of the ball.
        let top = 0.49 + 0.501 * std::f32::consts::SQRT_2;
        let eaves = [[-3.0, top + 3.0, -5.0], [3.0, top - 3.0, 0.0], [-3.0, top + 3.0, 5.0]];
        assert!(lifted(&[floor(), eaves], 0.49).x < -0.005);
    }
}
