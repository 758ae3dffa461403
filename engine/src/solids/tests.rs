use super::*;
use crate::testing::*;
use crate::{BodyDef, MapBuilder, Material, Shape};

fn probe(x: f32, y: f32, radius: f32) -> Capsule {
    Capsule::new(Vec3::new(x, y, 0.0), Vec3::new(x, y, 0.0), radius).unwrap()
}

#[test]
fn a_capsule_and_a_motion_may_be_as_large_as_the_limits() {
    assert!(
        Capsule::upright(Vec3::ZERO, 1.0, 8_192.0).is_ok()
            && checked_motion(Vec3::splat(32_768.0)).is_ok()
    );
}

#[test]
fn a_touch_is_neither_an_overlap_nor_a_call_to_escape() {
    let world = world_of(&[], &[ball_at(0.0, 0.0)]);
    let solids = world.solids();
    assert!(
        solids.bodies_overlapping(&probe(1.0, 0.0, 0.5)).is_empty()
            && solids.overlap(&probe(1.0, 0.0, 0.5)).is_none()
    );
    assert_eq!(solids.escape(&probe(0.999_98, 0.0, 0.5)), Escape::Clear);
}

#[test]
fn a_ray_meets_a_triangle_that_it_starts_on_and_misses_one_that_it_passes_by_a_hair() {
    let map = map_of(&[ledge(0.0, 0.0)]);
    let hits =
        |x, y| Solids::of_map(&map).ray(Vec3::new(x, y, 0.0), Vec3::Y * 2.0).unwrap().is_some();
    assert_eq!([hits(-1.0, 0.0), hits(5e-8, -1.0)], [true, false]);
}

#[test]
fn of_triangles_that_tie_once_rounded_the_truly_nearer_is_struck() {
    let map = map_of(&[ledge(1.0, 0.0), ledge(1.0, 3e-5).map(|[x, y, z]| [x + 1.0, y, z])]);
    let hit = Solids::of_map(&map).ray(Vec3::Y * 8_000.0, Vec3::Y * -10_000.0).unwrap().unwrap();
    assert_eq!(hit.struck, Struck::Triangle(1));
}

#[test]
fn a_sweep_onto_a_face_ends_at_no_gap() {
    let (map, ball) = (map_of(&[floor()]), probe(0.0, 2.0, 0.5).0);
    let found = Solids::of_map(&map)
        .first_in_the_way(&ball, DVec3::Y * -3.0, Inside::Hits, |_| false)
        .unwrap();
    assert_eq!((found.fraction, found.gap.distance), (0.5, 0.0));
}

#[test]
fn a_rim_counts_as_the_cap_or_the_side_by_the_way_that_it_is_met() {
    let barrel =
        BodyDef::new(Shape::cylinder(1.0, 1.0).unwrap()).position(Vec3::new(3.0, 4.0, 0.0));
    let world = world_of(&[], &[barrel]);
    let face = |(x, y), motion| {
        world.solids().sweep(&probe(x, y, 0.5), motion).unwrap().unwrap().face_normal
    };
    assert_near(
        [face((4.3, 0.0), Vec3::Y * 9.0), face((0.0, 5.3), Vec3::X * 9.0)],
        [Vec3::NEG_Y, Vec3::NEG_X],
        1e-6,
    );
    let (steep, shallow) = (Vec3::new(-1.0, -4.0, 0.0), Vec3::new(-4.0, -1.0, 0.0));
    assert_near([face((5.0, 6.0), steep), face((5.5, 6.0), shallow)], [Vec3::X, Vec3::Y], 1e-6);
}

#[test]
fn only_a_face_that_has_the_touch_on_it_can_be_the_one_met() {
    let wall = |z| [[0.0, 0.0, z], [0.0, 0.0, 10.0], [0.0, -10.0, -10.0]];
    for (z, expected) in [(0.0, Vec3::X), (0.1, Vec3::Y)] {
        let map = map_of(&[ledge(0.0, 0.0), wall(z)]);
        let hit =
            Solids::of_map(&map).sweep(&probe(2.0, 0.3, 0.5), Vec3::X * -4.0).unwrap().unwrap();
        assert_eq!(hit.face_normal, expected);
    }
}

#[test]
fn a_capsule_that_leans_on_a_bound_touches_it_at_its_lower_end() {
    let mut map = MapBuilder::new();
    map.add_bound(Vec3::ZERO, Vec3::Y, Material::default()).unwrap();
    let leaning = Capsule::new(Vec3::new(2.0, 0.4, 0.0), Vec3::new(5.0, 3.0, 0.0), 0.5).unwrap();
    assert_near(Solids::of_map(&map.build()).overlap(&leaning).unwrap().point, Vec3::X * 2.0, 1e-6);
}

#[test]
fn waters_a_rounding_apart_are_one() {
    let surface = |base: f32, gap: f32, x| {
        let mut map = MapBuilder::new();
        for y in [0.0, 2.0 + gap] {
            map.add_water(Vec3::Y * (base + y), Vec3::splat(2.0)).unwrap();
        }
        Solids::of_map(&map.build()).water_surface(at(x, base.into(), 0.0)).unwrap() as f32 - base
    };
    assert_near(
        [surface(0.0, 4e-5, 1.000_04), surface(0.0, 1e-4, 0.0), surface(1_000.0, 1.2e-4, 0.0)],
        [3.0, 1.0, 3.0],
        1e-3,
    );
}

#[test]
fn a_query_measures_no_triangle_that_a_plane_or_an_edge_rules_out() {
    let slope = sheet(DVec3::ZERO, at(1.0, 1.0, 0.0));
    let (world, map) = (world_of(&[slope], &[]), map_of(&[ledge(0.0, 0.0), ledge(-2.0, 0.5)]));
    assert_work("measures a triangle", 2, || {
        assert!(world.solids().overlap(&probe(2.0, 0.0, 0.5)).is_none());
        assert!(world.solids().sweep(&probe(2.0, 0.0, 0.5), Vec3::NEG_X * 4.0).unwrap().is_some());
        assert!(
            Solids::of_map(&map)
                .sweep(&probe(-1.0, 2.0, 0.5), Vec3::NEG_Y * 4.0)
                .unwrap()
                .is_some()
        );
    });
}

#[test]
fn once_something_is_struck_nothing_beyond_it_is_looked_at() {
    // The map's triangles are met from the lowest up, and bodies after them.
    let beyond = sheet(DVec3::Y * 30.0, at(0.0, -1.0, 0.9));
    let turned = crate_at(0.0, 0.6).rotation(turn(DVec3::Z, 0.1));
    let world = world_of(&[floor(), beyond], &[turned]);
    assert_work("looks for a landing", 1, || {
        assert!(world.solids().sweep(&probe(0.0, -2.0, 0.5), Vec3::Y * 90.0).unwrap().is_some());
    });
}

#[test]
fn far_from_the_origin_a_face_within_a_rounding_of_the_touch_can_be_the_one_met() {
    let wall = [[999.999_9, 0.0, -9.0], [999.999_9, 0.0, 9.0], [999.999_9, -9.0, 0.0]];
    let map = map_of(&[ledge(1e3, 0.0), wall]);
    let hit =
        Solids::of_map(&map).sweep(&probe(1_002.0, 0.3, 0.5), Vec3::X * -4.0).unwrap().unwrap();
    assert_eq!(hit.face_normal, Vec3::X);
}
