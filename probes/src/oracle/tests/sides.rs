//! Depths along a path, which depend on the side that a thing came from.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use proptest::prelude::*;

use super::brute::any_scale;
use super::terrain::{any_body, as_mesh, pressed};
use super::{assert_near, at, seeded, turn};
use crate::oracle::{Sides, Solid, Terrain};
use crate::scene::MapPiece;

/// The depth at each place that `solid` is moved to, in turn.
#[track_caller]
fn assert_path(map: &[MapPiece], solid: &Solid, path: &[(DVec3, f64)]) {
    let (terrain, mut sides) = (Terrain::new(map), Sides::default());
    for &(place, expected) in path {
        let found = terrain.follow(&solid.moved(place), &mut sides);
        assert!((found - expected).abs() < 1e-6, "{found} for {expected} at {place}");
    }
}

fn ball() -> Solid {
    Solid::sphere(DVec3::ZERO, 0.5)
}

fn cube() -> Solid {
    Solid::cuboid(DVec3::ZERO, DQuat::IDENTITY, DVec3::splat(0.5))
}

fn player() -> Solid {
    Solid::upright_capsule(DVec3::ZERO, 0.3, 1.8)
}

fn up(y: f64) -> DVec3 {
    DVec3::Y * y
}

fn two_storeys() -> [MapPiece; 2] {
    [MapPiece::ground(16.0, 2.0), MapPiece::ground(8.0, 2.0).at(up(3.0))]
}

#[test]
fn what_is_placed_or_walks_under_a_ground_is_not_sunk_in_it() {
    assert_path(&two_storeys(), &cube(), &[(up(0.5), 0.0), (up(0.499), 0.001)]);
    let walk = [6.0, 4.4, 4.0, 3.0, 0.0].map(|x| (at(x, 0.5, 0.0), 0.0));
    assert_path(&two_storeys(), &cube(), &walk);
}

#[test]
fn what_falls_off_a_ground_and_comes_back_under_it_is_not_sunk_in_it() {
    let fall = [(3.9, 3.5), (4.6, 3.4), (4.7, 2.0), (3.0, 0.5)].map(|(x, y)| (at(x, y, 0.0), 0.0));
    assert_path(&two_storeys(), &ball(), &fall);
}

#[test]
fn what_comes_down_through_a_ground_is_sunk_until_it_leaves() {
    let slowly = [(3.6, 0.0), (3.3, 0.2), (2.9, 0.6), (2.51, 0.99), (1.0, 2.5), (2.51, 0.99)];
    let at_once = [(5.0, 0.0), (1.0, 2.5), (0.5, 3.0), (4.0, 0.0)];
    for solid in [ball(), cube()] {
        assert_path(&two_storeys(), &solid, &slowly.map(|(y, depth)| (up(y), depth)));
        assert_path(&two_storeys(), &solid, &at_once.map(|(y, depth)| (up(y), depth)));
        let out_and_back =
            [(up(5.0), 0.0), (up(1.0), 2.5), (at(6.0, 1.0, 0.0), 0.0), (up(1.0), 0.0)];
        assert_path(&two_storeys(), &solid, &out_and_back);
    }
}

#[test]
fn what_cuts_through_a_border_or_drifts_under_the_next_tile_is_still_sunk() {
    assert_path(&two_storeys(), &cube(), &[(at(4.2, 5.0, 0.0), 0.0), (at(4.2, 1.0, 0.0), 2.5)]);
    let tiles = [MapPiece::ground(4.0, 2.0), MapPiece::ground(4.0, 2.0).at(DVec3::X * 4.0)];
    assert_path(&tiles, &ball(), &[(up(1.0), 0.0), (up(-1.0), 1.5), (at(4.0, -2.0, 0.0), 2.5)]);
}

#[test]
fn what_is_placed_part_way_through_must_leave_by_the_front() {
    let [_, upper] = two_storeys();
    assert_path(
        &[as_mesh(&upper)],
        &ball(),
        &[(up(2.51), 0.99), (up(2.505), 0.995), (up(2.0), 0.0)],
    );
    assert_path(&[upper], &ball(), &[(up(2.51), 0.99), (up(2.505), 0.995), (up(2.0), 1.5)]);
}

#[test]
fn what_sank_from_the_front_keeps_that_side_over_seams() {
    let floor = [as_mesh(&MapPiece::ground(8.0, 0.5))];
    let dragged = (0..20).map(|step| (at(0.1 * f64::from(step), -0.4, 0.0), 0.9));
    let path: Vec<_> = [(up(1.0), 0.0), (up(0.4), 0.1)].into_iter().chain(dragged).collect();
    assert_path(&floor, &ball(), &path);
    assert_path(&floor, &cube(), &path);
}

#[test]
fn what_went_up_through_a_ground_can_fall_through_it_again() {
    let path = [(1.0, 0.0), (2.6, 0.1), (3.4, 0.1), (2.6, 0.9), (1.0, 2.5)];
    assert_path(&two_storeys(), &ball(), &path.map(|(y, depth)| (up(y), depth)));
}

#[test]
fn a_player_against_the_back_of_a_wall_reads_the_deeper_of_that_and_the_floor() {
    let facing_away = turn(DVec3::Z, -FRAC_PI_2);
    let wall = as_mesh(&MapPiece::ground(4.0, 4.0).turned(facing_away).at(at(2.0, 2.0, 0.0)));
    let path = [
        (at(1.6, 0.0, 0.0), 0.0),
        (at(1.701, -0.0002, 0.0), 0.001),
        (at(1.701, -0.002, 1.0), 0.002),
        (at(1.701, -1.5, 1.0), 1.5),
    ];
    assert_path(&[MapPiece::ground(16.0, 2.0), wall.clone()], &player(), &path);
    // Placed against it, but for rounding.
    assert_path(&[wall], &player(), &[(at(1.700_005, 0.0, 0.0), 5e-6), (at(1.71, 0.0, 0.0), 0.01)]);
}

#[test]
fn a_ceiling_met_from_behind_hides_no_depth_in_the_floor() {
    let floors = [0.0, 0.25].map(|y| as_mesh(&MapPiece::ground(8.0, 2.0).at(up(y))));
    assert_path(&floors, &ball(), &[(up(-0.3), 0.8), (up(-0.249), 0.749)]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_body_that_slides_along_the_back_of_a_floor_reads_its_overlap(
        body in any_body(), depth in any_scale(-7.0..-2.0).prop_map(f64::abs), step in -0.3..0.3,
        cell in prop::sample::select(vec![0.25, 2.0]),
    ) {
        let ground = MapPiece::ground(8.0, cell);
        for piece in [as_mesh(&ground), ground] {
            let (terrain, mut sides) = (Terrain::new(&[piece]), Sides::default());
            assert_near(terrain.follow(&pressed(&body, DVec3::ZERO, DVec3::NEG_Y, -0.1), &mut sides), 0.0);
            for tick in 0..5 {
                let place = at(1.0, 0.0, 0.3) * step * f64::from(tick);
                let found = terrain.follow(&pressed(&body, place, DVec3::NEG_Y, depth), &mut sides);
                prop_assert!((found - depth).abs() < 1e-7, "{found} at tick {tick}");
            }
        }
    }

    #[test]
    fn a_body_that_sinks_from_the_front_reads_as_it_would_with_no_history(
        body in any_body(), step in -0.3..0.3, fall in 0.02..0.6, as_ground in any::<bool>(),
    ) {
        let ground = MapPiece::ground(16.0, 1.0);
        let terrain = Terrain::new(&[if as_ground { ground } else { as_mesh(&ground) }]);
        let mut sides = Sides::default();
        for tick in (-1..12).map(f64::from) {
            let solid = pressed(&body, at(1.0, 0.0, 0.3) * step * tick, DVec3::Y, fall * tick);
            assert_near(terrain.follow(&solid, &mut sides), terrain.depth(&solid));
        }
    }
}
