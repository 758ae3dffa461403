use super::*;
use crate::testing::*;
use crate::{BodyKind, World};

fn asleep(bodies: &[BodyDef]) -> World {
    let mut world = world_of(&[], bodies);
    (0..40).for_each(|_| world.step());
    world
}

#[test]
fn the_counts_follow_bodies_in_and_out() {
    let defs = [
        post_at(0.0, 0.0),
        post_at(3.0, 0.0).reports_contacts(true),
        ball_at(6.0, 0.0).reports_contacts(true),
    ];
    let mut bodies = world_of(&[], &defs).bodies;
    assert_eq!((bodies.immovable, bodies.reporting, &bodies.awake[..]), (2, 2, &[2][..]));
    bodies.remove(bodies.id(1)).unwrap();
    assert_eq!((bodies.immovable, bodies.reporting), (1, 1));
}

#[test]
fn a_body_that_is_not_dynamic_wakes_only_those_that_it_is_put_against() {
    let ghost = ball_at(0.0, 1.0).filter(Filter::new(1, 0));
    for (kind, wakes) in [(BodyKind::Fixed, true), (BodyKind::Dynamic, false)] {
        let mut world = asleep(&[ball_at(1.0, 0.0), ball_at(-1.05, 0.0), ghost.clone()]);
        world.add_body(&crate_at(0.0, 0.0).kind(kind)).unwrap();
        assert_eq!([0, 1, 2].map(|it| world.bodies.at(it).is_asleep()), [!wakes, true, true]);
    }
}

#[test]
fn a_change_to_a_body_is_forgotten_only_between_it_and_its_neighbours() {
    let mut world =
        world_of(&[floor()], &[ball_at(0.0, 0.5), ball_at(0.0, 1.5), ball_at(0.0, 2.5)]);
    world.settings.gravity = Vec3::NEG_Y;
    world.step();
    let bodies = &mut world.bodies;
    assert_eq!(bodies.impulses.of(0).len(), 2);
    bodies.set_filter(bodies.id(1), Filter::default()).unwrap();
    assert!(matches!(bodies.impulses.of(0), [only] if !only.is_with_body(1)));
}

#[test]
fn a_nudged_body_is_found_where_it_is() {
    let mut world = world_of(&[], &[ball_at(0.0, 0.0)]);
    world.bodies.nudge(0, Vec3::X * 5.0);
    assert!(world.solids().ray(Vec3::new(5.0, 2.0, 0.0), Vec3::Y * -2.0).unwrap().is_some());
}

#[test]
fn the_bodies_near_a_place_come_in_order_of_index_whatever_the_shape_of_the_tree() {
    let row = Vec::from_iter([3.0, 0.0, 7.0, 1.0, 5.0, 2.0].map(|x| ball_at(x, 0.0)));
    let (bounds, mut found) =
        (Aabb::around(glam::DVec3::ZERO, glam::DVec3::splat(9.0)), Vec::new());
    world_of(&[], &row).bodies.list_near(&bounds, &mut found, |_| true);
    assert_eq!(found, [0, 1, 2, 3, 4, 5]);
}
