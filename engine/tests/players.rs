//! What stops players and movers, and what does not.

use firkin_engine::glam::{Vec2, Vec3};
use firkin_engine::*;

/// Ground that is a bound, and another bound across x = 6.
fn fenced_server(settings: PlayerSettings) -> Server {
    let mut map = MapBuilder::new();
    map.add_bound(Vec3::ZERO, Vec3::Y, Material::default()).unwrap();
    map.add_bound(Vec3::X * 6.0, Vec3::NEG_X, Material::default()).unwrap();
    Server::new(World::new(map.build(), WorldSettings::default()).unwrap(), settings).unwrap()
}

/// From x = 2 to 3.
fn wall() -> BodyDef {
    let shape = Shape::cuboid(Vec3::new(1.0, 4.0, 20.0)).unwrap();
    BodyDef::new(shape).kind(BodyKind::Fixed).position(Vec3::new(2.5, 2.0, 0.0))
}

/// Where the fronts of a player and of a mover get to along x, to the centimetre.
fn fronts(obstacle: &BodyDef) -> [f32; 2] {
    let mut server = fenced_server(PlayerSettings::default());
    server.world_mut().add_body(obstacle).unwrap();
    let player = server.add_player(Vec3::ZERO).unwrap();
    server.set_command(player, Command::moving(Vec2::X).unwrap()).unwrap();
    let mover = MoverDef::new(Vec3::ONE).position(Vec3::Y).velocity(Vec3::X * 4.0);
    let mover = server.add_mover(&mover).unwrap();
    (0..120).for_each(|_| server.tick());
    assert_eq!(server.player(player).unwrap().standing_on(), Some(Struck::Bound(0)));
    [server.player(player).unwrap().feet().x + 0.3, server.mover(mover).unwrap().position().x + 0.5]
        .map(|x| (x * 100.0).round() / 100.0)
}

#[test]
fn a_body_stops_those_that_its_filter_meets_and_a_bound_stops_the_rest() {
    assert_eq!(fronts(&wall()), [2.0, 2.0]);
    assert_eq!(fronts(&wall().filter(Filter::new(1, !Filter::PLAYERS))), [6.0, 2.0]);
    assert_eq!(fronts(&wall().filter(Filter::new(1, !Filter::MOVERS))), [2.0, 6.0]);
}

#[test]
fn a_sensor_stops_no_one() {
    assert_eq!(fronts(&wall().sensor(true)), [6.0, 6.0]);
}

#[test]
fn a_player_is_not_pushed_out_of_a_sensor_or_of_a_body_that_does_not_meet_it() {
    for body in [wall().sensor(true), wall().filter(Filter::new(1, !Filter::PLAYERS))] {
        let mut server = fenced_server(PlayerSettings::default());
        server.world_mut().add_body(&body).unwrap();
        let inside = PlayerState::new(Vec3::new(2.5, 1.0, 0.0)).unwrap();
        let solids = server.world().solids().with_sensors();
        assert_eq!(server.controller().push_out(&inside, &solids), inside);
    }
}

#[test]
fn a_bad_push_mass_or_bad_water_is_named() {
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let mut settings = PlayerSettings::default();
        settings.push_mass = Some(bad);
        let mut server = fenced_server(PlayerSettings::default());
        let refusals = [
            (Controller::new(settings, &WorldSettings::default()).map(drop), "push mass"),
            (server.add_mover(&MoverDef::new(Vec3::ONE).push_mass(bad)).map(drop), "push mass"),
            (MapBuilder::new().add_water(Vec3::ZERO, Vec3::splat(bad)), "the water's size"),
        ];
        for (result, name) in refusals {
            let message = result.unwrap_err().to_string();
            assert!(message.starts_with(&format!("{name} is {bad}")), "{message}");
        }
        assert_eq!(server.movers().count(), 0);
    }
}
