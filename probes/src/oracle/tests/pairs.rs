use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use glam::{DQuat, DVec3, Quat, Vec3};
use proptest::prelude::*;

use super::brute::{Model, any_direction, any_scale, directions, pair, sampled_gap};
use super::{ACCURACY, assert_near, at, seeded, turn};
use crate::oracle::{Solid, Terrain, first_touch, gap, least_gap, separation};
use crate::scene::Shape;

const UPRIGHT: DQuat = DQuat::IDENTITY;

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn no_sampled_direction_beats_the_one_reported((a, b) in pair()) {
        let found = separation(&a.solid(), &b.solid());
        prop_assert!((found.direction.length() - 1.0).abs() < 1e-12);
        prop_assert!((a.clearance(&b, found.direction) - found.gap).abs() < ACCURACY);
        let sampled = sampled_gap(&a, &b, found.direction);
        prop_assert!(sampled < found.gap + ACCURACY, "{sampled} beats {}", found.gap);
    }

    #[test]
    fn the_support_point_is_on_the_surface_and_farthest((model, _) in pair(), direction in any_direction()) {
        let solid = model.solid();
        let expected = model.farthest(direction).dot(direction);
        assert_near(solid.extent(direction * 3.0), expected);
        assert_near(solid.support(direction * 3.0).dot(direction), expected);
        assert_near(solid.distance_to(solid.support(direction)), 0.0);
        for outward in directions(20) {
            assert_near(solid.distance_to(model.farthest(outward) + outward * 0.25), 0.25);
        }
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    /// With their farthest points `distance` apart along the direction, the gap is known exactly.
    /// Pushed into each other instead, they can at least be parted the way they came.
    #[test]
    fn solids_set_a_known_distance_apart_read_that_distance(
        (a, b) in pair(),
        random in any_direction(),
        family in 0..5usize,
        nudge in prop_oneof![Just(0.0), any_scale(-12.0..0.0)],
        distance in prop_oneof![1 => Just(0.0), 8 => any_scale(-10.0..0.5)],
    ) {
        let (own, other) = (a.rotation * DVec3::Y, b.rotation * DVec3::Y);
        let special = [random, own, own.cross(random), own.cross(other), b.rotation * DVec3::X][family];
        let direction = (special.normalize_or(random) + random * nudge).normalize();
        let shift = b.farthest(direction) - a.farthest(-direction) + direction * distance;
        let a = Model { centre: a.centre + shift, ..a };
        for found in [gap(&a.solid(), &b.solid()), gap(&b.solid(), &a.solid())] {
            prop_assert!(found > distance - ACCURACY, "{found}");
            prop_assert!(found < distance.abs() + ACCURACY, "{found}");
        }
    }
}

#[test]
fn concentric_solids_part_by_their_thinnest_way() {
    let barrel = Solid::cylinder(DVec3::ZERO, UPRIGHT, 0.5, 2.0);
    let ball = Solid::sphere(DVec3::ZERO, 0.25);
    let pill = Solid::capsule(DVec3::ZERO, UPRIGHT, 0.3, 0.6);
    let slab = Solid::cuboid(DVec3::ZERO, UPRIGHT, at(3.0, 4.0, 0.1));
    for (a, b, depth) in [
        (&barrel, &barrel, 1.0),
        (&barrel, &ball, 0.75),
        (&barrel, &pill, 0.8),
        (&barrel, &slab, 0.6),
        (&ball, &ball, 0.5),
        (&ball, &pill, 0.55),
        (&ball, &slab, 0.35),
        (&pill, &pill, 0.6),
        (&pill, &slab, 0.4),
        (&slab, &slab, 0.2),
    ] {
        assert_near(gap(a, b), -depth);
        assert_near(gap(b, a), -depth);
    }
}

#[test]
fn a_rim_is_sharp() {
    let barrel = Solid::cylinder(DVec3::ZERO, UPRIGHT, 1.0, 1.0);
    assert_near(barrel.distance_to(at(1.3, 1.4, 0.0)), 0.5);
    assert_near(gap(&barrel, &barrel.moved(at(2.3, 2.4, 0.0))), 0.5);
    let lying = Solid::cylinder(at(2.0, 2.0, 0.0), turn(DVec3::X, FRAC_PI_2), 1.0, 3.0);
    assert_near(gap(&barrel, &lying), SQRT_2 - 1.0);
}

#[test]
fn crossed_box_edges_overlap_along_their_common_normal() {
    let below = Solid::cuboid(DVec3::ZERO, turn(DVec3::X, FRAC_PI_4), DVec3::ONE);
    let above =
        Solid::cuboid(DVec3::Y * (2.0 * SQRT_2 - 0.01), turn(DVec3::Z, FRAC_PI_4), DVec3::ONE);
    let found = separation(&above, &below);
    assert_near(found.gap, -0.01);
    assert_near(found.direction.distance(DVec3::Y), 0.0);
}

#[test]
fn a_triangle_of_no_area_is_its_segment_or_its_point() {
    let ball = Solid::sphere(at(1.0, 3.0, 4.0), 1.0);
    assert_near(gap(&ball, &Solid::triangle([DVec3::ZERO, DVec3::X, DVec3::X * 2.0])), 4.0);
    assert_near(gap(&ball, &Solid::triangle([DVec3::X; 3])), 4.0);
}

#[test]
fn a_scene_shape_is_posed_by_a_quaternion_of_any_length() {
    let barrel = Shape::Cylinder { radius: 0.5, half_length: 2.0 };
    let lying = Solid::of_shape(&barrel, Vec3::Y, Quat::from_xyzw(3.0, 0.0, 0.0, 3.0));
    assert_near(lying.extent(DVec3::Z), 2.0);
    assert_near(lying.extent(DVec3::Y), 1.5);
    let shape = Shape::Box { size: Vec3::new(1.0, 2.0, 3.0) };
    assert_near(Solid::of_shape(&shape, Vec3::ZERO, Quat::IDENTITY).extent(DVec3::Z), 1.5);
    let player = Solid::upright_capsule(DVec3::Y, 0.3, 1.8);
    assert_near(player.extent(DVec3::Y), 2.8);
    assert_near(player.extent(DVec3::NEG_Y), -1.0);
}

#[test]
fn a_malformed_solid_makes_every_answer_nan() {
    let sound = Solid::cuboid(DVec3::ZERO, UPRIGHT, DVec3::ONE);
    let zero = DQuat::from_xyzw(0.0, 0.0, 0.0, 0.0);
    for malformed in [
        Solid::sphere(at(0.0, f64::NAN, 0.0), 1.0),
        Solid::sphere(DVec3::ZERO, -1.0),
        Solid::of_shape(&Shape::Sphere { radius: 1.0 }, Vec3::ZERO, Quat::NAN),
        Solid::capsule(DVec3::ZERO, zero, 1.0, 1.0),
        Solid::upright_capsule(DVec3::ZERO, 0.3, 0.5),
        Solid::cuboid(DVec3::ZERO, UPRIGHT, at(1.0, f64::INFINITY, 1.0)),
        Solid::cylinder(DVec3::ZERO, DQuat::NAN, 1.0, 1.0),
        Solid::triangle([DVec3::X, DVec3::NAN, DVec3::Z]),
        sound.moved(DVec3::INFINITY),
    ] {
        let answers = [
            gap(&malformed, &sound),
            gap(&sound, &malformed),
            malformed.extent(DVec3::X),
            malformed.support(DVec3::X).x,
            malformed.distance_to(DVec3::X),
            first_touch(&malformed, DVec3::X, &sound).unwrap(),
            least_gap(&malformed, DVec3::X, &sound),
            Terrain::new(&[]).depth(&malformed),
        ];
        assert!(answers.iter().all(|answer| answer.is_nan()), "{malformed:?}: {answers:?}");
    }
    assert!(first_touch(&sound, DVec3::NAN, &sound).unwrap().is_nan());
}
