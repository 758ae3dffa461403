//! Bad input gets an error that names the value, and changes nothing.

use firkin_engine::glam::{Quat, Vec2, Vec3};
use firkin_engine::*;

const NOT_POSITIVE: [f32; 5] = [0.0, -1.0, f32::NAN, f32::INFINITY, 1e30];
const NOT_A_PLACE: [f32; 3] = [f32::NAN, f32::NEG_INFINITY, 1e30];

fn empty_world() -> World {
    World::new(Map::default(), WorldSettings::default()).unwrap()
}

fn ball() -> BodyDef {
    BodyDef::new(Shape::sphere(0.5).unwrap())
}

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T, Error>, name: &str, value: f32) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(&format!("is {value}")), "{message}");
}

#[test]
fn a_size_or_a_mass_that_is_not_positive_is_named() {
    for bad in NOT_POSITIVE {
        assert_names(Shape::sphere(bad), "radius", bad);
        assert_names(Shape::capsule(bad, 1.0), "radius", bad);
        assert_names(Shape::capsule(1.0, bad), "half length", bad);
        assert_names(Shape::cylinder(bad, 1.0), "radius", bad);
        assert_names(Shape::cylinder(1.0, bad), "half length", bad);
        assert_names(Shape::cuboid(Vec3::new(1.0, 1.0, bad)), "size", bad);
        assert_names(Capsule::new(Vec3::ZERO, Vec3::Y, bad), "radius", bad);
        assert_names(Capsule::upright(Vec3::ZERO, 0.3, bad), "height", bad);
        assert_names(empty_world().add_body(&ball().mass(bad)), "mass", bad);
    }
}

#[test]
fn a_vector_that_is_not_finite_or_is_huge_is_named_and_the_world_is_unchanged() {
    let mut world = empty_world();
    let id = world.add_body(&ball().velocity(Vec3::X)).unwrap();
    for bad in NOT_A_PLACE {
        let vector = Vec3::new(0.0, bad, 0.0);
        assert_names(world.add_body(&ball().position(vector)), "position", bad);
        assert_names(world.add_body(&ball().velocity(vector)), "velocity", bad);
        assert_names(world.add_body(&ball().damping(0.0, bad)), "angular damping", bad);
        assert_names(world.set_motion(id, Vec3::ZERO, vector), "spin", bad);
        assert_names(world.solids().ray(vector, Vec3::X), "origin", bad);
        assert_names(world.solids().ray(Vec3::ZERO, vector), "motion", bad);
        assert_names(PlayerState::new(vector), "feet", bad);
        assert_names(Material::new(bad, 0.0), "friction", bad);
        assert_names(Material::new(0.5, bad), "restitution", bad);
        assert_names(
            MapBuilder::new().add_mesh(&[vector], &[], Material::default()),
            "vertex",
            bad,
        );
    }
    assert_names(
        world.add_body(&ball().velocity(Vec3::new(300.0, 0.0, 420.0))),
        "velocity",
        516.139_5,
    );
    assert_eq!(world.bodies().count(), 1);
    assert_eq!(world.body(id).unwrap().velocity(), Vec3::X);
}

#[test]
fn a_zero_quaternion_is_refused_and_any_other_is_brought_to_unit_length() {
    let mut world = empty_world();
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        let refused = world.add_body(&ball().rotation(Quat::from_xyzw(0.0, 0.0, 0.0, bad)));
        assert!(matches!(refused, Err(Error::NotARotation(_))));
    }
    for length in [1e-30, 2.0, 1e30] {
        let id = world.add_body(&ball().rotation(Quat::from_xyzw(0.0, length, 0.0, 0.0))).unwrap();
        assert_eq!(world.body(id).unwrap().rotation(), Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
    }
}

#[test]
fn a_handle_stays_stale_when_its_place_is_used_again() {
    let mut server = Server::new(empty_world(), PlayerSettings::default()).unwrap();
    let (body, player) =
        (server.world_mut().add_body(&ball()).unwrap(), server.add_player(Vec3::ZERO).unwrap());
    server.world_mut().remove_body(body).unwrap();
    server.remove_player(player).unwrap();
    let heir = server.world_mut().add_body(&ball()).unwrap();
    server.add_player(Vec3::ZERO).unwrap();
    assert_eq!(heir.index(), body.index());
    assert_eq!(
        server.world_mut().remove_body(body).unwrap_err().to_string(),
        "body 0 is gone: its handle is stale"
    );
    assert!(server.world().body(body).is_err() && server.world().body(heir).is_ok());
    assert!(
        server.set_command(player, Command::default()).is_err() && server.player(player).is_err()
    );
}

#[test]
fn settings_commands_and_a_moving_fixed_body_are_refused() {
    let mut settings = WorldSettings::default();
    settings.rate = 0;
    assert_names(World::new(Map::default(), settings), "rate", 0.0);
    let mut player = PlayerSettings::default();
    player.crouch_height = 2.5;
    assert_names(Server::new(empty_world(), player), "crouch height", 2.5);
    assert_names(Command::moving(Vec2::NAN), "heading", f32::NAN);
    assert_eq!(Command::moving(Vec2::X * f32::MAX), Command::moving(Vec2::X));
    assert_eq!(
        empty_world().add_body(&ball().kind(BodyKind::Fixed).spin(Vec3::X)),
        Err(Error::FixedBodyMoved)
    );
}

#[test]
fn a_map_says_which_triangles_it_dropped_and_keeps_the_numbers_of_the_rest() {
    let vertices =
        [[0., 0., 0.], [0., 0., 10.], [10., 0., 0.], [5., 0., 0.], [5., 0., 1e-7], [1e-5, 0., 0.]]
            .map(Vec3::from);
    let mut map = MapBuilder::new();
    let missing =
        map.add_mesh(&vertices, &[[0, 1, 2], [0, 1, 6]], Material::default()).unwrap_err();
    assert_eq!(missing.to_string(), "triangle 1 uses vertex 6, but the mesh has 6 vertices");
    let (collinear, sliver, welded_shut, good, repeat) =
        ([0, 3, 2], [0, 4, 2], [0, 1, 5], [0, 1, 2], [1, 2, 5]);
    map.add_mesh(&vertices, &[collinear, sliver, welded_shut, good, repeat], Material::default())
        .unwrap();
    let map = map.build();
    assert_eq!((map.triangle_count(), map.dropped_triangles()), (1, &[0, 1, 2, 4][..]));
    let hit = Solids::of_map(&map).ray(Vec3::ONE, Vec3::NEG_Y * 2.0).unwrap().unwrap();
    assert_eq!((hit.struck, hit.fraction), (Struck::Triangle(3), 0.5));
}

#[test]
fn a_flat_hull_a_bound_that_faces_nowhere_and_a_negative_resistance_are_refused() {
    let square = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::new(1.0, 0.0, 1.0)];
    for points in [&[][..], &square[..3], &square, &[Vec3::ONE; 9]] {
        assert_eq!(Shape::hull(points).unwrap_err(), Error::FlatHull);
    }
    assert_names(Shape::hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NAN]), "point", f32::NAN);
    let bound = MapBuilder::new().add_bound(Vec3::ZERO, Vec3::ZERO, Material::default());
    assert_eq!(bound, Err(Error::NotADirection(Vec3::ZERO)));
    assert_names(Material::default().with_rolling_resistance(-1.0), "rolling resistance", -1.0);
}
