//! Tests of what a whole tick of the solver does, and of what it costs.

use glam::Vec3;

use crate::dynamics::Pusher;
use crate::testing::*;
use crate::{BodyDef, Material, Shape, World};

fn bouncy(def: BodyDef) -> BodyDef {
    def.material(Material::new(0.0, 0.5).unwrap())
}

fn speed(world: &World, index: u32) -> Vec3 {
    world.bodies.at(index).velocity
}

#[test]
fn a_pair_bounces_with_nothing_else_that_does() {
    let mut world =
        world_of(&[], &[bouncy(ball_at(0.0, 0.0)).velocity(Vec3::X * 4.0), ball_at(1.06, 0.0)]);
    world.step();
    assert_near([speed(&world, 0).x, speed(&world, 1).x], [1.0, 3.0], 1e-5);
}

#[test]
fn a_bounce_off_the_map_leads_by_half_a_substep_of_gravity() {
    let mut world = world_of(&[floor()], &[bouncy(ball_at(0.0, 0.5)).velocity(Vec3::Y * -4.0)]);
    world.settings.gravity = Vec3::Y * -24.0;
    world.step();
    assert_near(speed(&world, 0).y, 0.5 * 4.1 + 0.05, 1e-5);
}

#[test]
fn an_overlap_of_two_bodies_is_undone_like_a_spring_and_leaves_no_speed() {
    let mut world = world_of(&[], &[ball_at(0.0, 0.0), ball_at(0.999, 0.0)]);
    world.step();
    let depth = 1.0 + world.bodies.at(0).position.x - world.bodies.at(1).position.x;
    assert_near([depth, speed(&world, 0).x], [0.001 * 0.8 * 0.8 * 0.8 * 0.8, 0.0], 1e-6);

    let mut world = world_of(&[floor()], &[ball_at(0.0, 0.5), ball_at(0.0, 1.5)]);
    world.settings.gravity = Vec3::Y * -10.0;
    (0..20).for_each(|_| world.step());
    let sag = 1.0 + world.bodies.at(0).position.y - world.bodies.at(1).position.y;
    assert!((2e-6..2e-5).contains(&sag), "{sag}");
}

#[test]
fn gravity_reaches_every_lane_of_every_flight_once() {
    let mut world =
        world_of(&[], &Vec::from_iter((0..20_u8).map(|it| ball_at(2.0 * f32::from(it), 0.0))));
    world.settings.gravity = Vec3::Y * -60.0;
    world.step();
    assert_near(Vec::from_iter((0..20).map(|it| speed(&world, it).y)), [-1.0; 20], 0.0);
}

/// How far a box that starts `depth` in the floor is lifted once it has been solved as spinning in
/// free space.
fn second_look(size: f32, spin: f32, depth: f32) -> f32 {
    let def = BodyDef::new(Shape::cuboid(Vec3::splat(size)).unwrap()).spin(Vec3::Y * spin);
    let mut world = world_of(&[floor()], &[def.position(Vec3::Y * (0.5 * size - depth))]);
    world.step_with(&[] as &[Pusher], |solvers, bodies, contacts, islands, settings| {
        contacts.statics.clear();
        solvers.solve(bodies, contacts, islands, settings);
    });
    world.bodies.at(0).position.y - (0.5 * size - depth)
}

#[test]
fn a_body_that_tumbles_far_for_its_size_or_rolls_over_is_lifted_by_as_much_as_it_swung() {
    let swing = |spin: f64, size: f64| 2.0 * libm::sin(spin / 120.0) * size * 0.75_f64.sqrt();
    assert_near([2.2, 2.4].map(|spin| second_look(4.0, spin, 1.0)), [0.0, swing(2.4, 4.0)], 1e-4);
    assert_near([42.0, 45.0].map(|spin| second_look(0.006, spin, 0.0025)), [0.0, 0.002], 1e-6);
}

#[test]
fn a_body_that_is_moved_far_in_a_tick_is_found_where_it_ends() {
    let mut world = world_of(&[], &[ball_at(0.0, 0.0)]);
    world.step_with(&[], |solvers, bodies, contacts, islands, settings| {
        bodies.all[0].velocity = Vec3::X * 300.0;
        solvers.solve(bodies, contacts, islands, settings);
    });
    assert!(world.solids().ray(Vec3::new(5.0, 2.0, 0.0), Vec3::Y * -2.0).unwrap().is_some());
}

fn stack(masses: &[f32]) -> World {
    let defs =
        (0_u8..).zip(masses).map(|(level, &mass)| crate_at(0.0, 0.5 + f32::from(level)).mass(mass));
    let mut world = world_of(&[floor()], &Vec::from_iter(defs));
    world.settings.gravity = Vec3::Y * -10.0;
    world
}

#[test]
fn a_blow_passes_through_a_stack_in_one_tick_and_a_stack_at_rest_costs_little() {
    let mut world = stack(&[1.0, 1.0, 1.0, 5.0]);
    world.bodies.all[3].velocity = Vec3::NEG_Y;
    assert_work("solves a row", 22_500, || world.step());
    assert_near([0, 1, 2, 3].map(|it| speed(&world, it).y), [0.0; 4], 1e-3);
    (0..20).for_each(|_| world.step());
    assert_work("solves a row", 660, || world.step());
}

#[test]
fn an_island_gets_no_more_rounds_than_it_is_given_however_hard_it_is() {
    let mut world = stack(&[1.0, 1e4]);
    assert_work("solves a row", 40_000, || world.step());
}

#[test]
fn a_contact_that_has_settled_asks_for_no_more_rounds_and_none_is_asked_for_past_the_last() {
    let mut world = stack(&[1.0]);
    (0..9).for_each(|_| world.step());
    assert_work("visits a batch", 8, || world.step());
    assert_work("visits a batch", 2_048, || stack(&[1.0, 1e4]).step());
}

#[test]
fn a_body_on_the_move_leaves_more_for_the_next_pass_in_all_but_the_last() {
    let mut world = stack(&[1.0]);
    world.bodies.all[0].velocity = Vec3::X * 20.0;
    (0..3).for_each(|_| world.step());
    assert_work("solves a row", 32, || world.step());
}

/// The spin of a smooth box that skims the floor at 100 m/s, a tick after it was `gap` above it.
fn spin_after_skimming(gap: f32, falling: f32, gravity: f32) -> f32 {
    let def = crate_at(0.0, 0.5 + gap).material(Material::new(0.0, 0.01).unwrap());
    let mut world = world_of(&[floor()], &[def.velocity(Vec3::new(100.0, -falling, 0.0))]);
    world.settings.gravity = Vec3::NEG_Y * gravity;
    world.step();
    world.bodies.at(0).spin.length()
}

#[test]
fn a_touch_in_the_last_substep_and_a_bounce_are_fully_solved_though_too_faint_to_be_blows() {
    assert_near(spin_after_skimming(2.6e-4, 0.0, 2.0), 0.0, 1e-4);
    assert_near(spin_after_skimming(0.0, 1.0, 0.0), 0.0, 1e-4);
}

#[test]
fn a_stack_is_solved_to_the_same_bits_beside_one_that_needs_more_rounds() {
    let light = [crate_at(0.0, 0.5), crate_at(0.1, 1.5)];
    let heavy = [crate_at(3.0, 0.5), crate_at(3.0, 1.5).mass(1e4)];
    let [alone, beside] = [light.to_vec(), [light, heavy].concat()].map(|defs| {
        let mut world = world_of(&[floor()], &defs);
        world.settings.gravity = Vec3::Y * -10.0;
        (0..3).for_each(|_| world.step());
        speed(&world, 1).to_array().map(f32::to_bits)
    });
    assert_eq!(alone, beside);
}

#[test]
fn outcomes_are_kept_only_for_a_world_with_a_body_that_reports() {
    stack(&[1.0]).step_with(&[], |solvers, bodies, contacts, islands, settings| {
        solvers.solve(bodies, contacts, islands, settings);
        assert!(contacts.manifolds.outcomes.is_empty());
    });
}
