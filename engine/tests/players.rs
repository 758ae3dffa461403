//! What stops players and movers, and what does not.

use firkin_engine::glam::{Quat, Vec2, Vec3};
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

#[test]
fn a_bad_number_for_a_player_is_named_and_changes_nothing() {
    let mut server = fenced_server(PlayerSettings::default());
    let body = server.world_mut().add_body(&BodyDef::new(Shape::sphere(0.2).unwrap())).unwrap();
    let id = server.add_player(Vec3::X).unwrap();
    let before = server.snapshot();
    type Spoil = fn(&mut PlayerSettings, f32);
    let settings: [(&str, Spoil); 7] = [
        ("acceleration", |it, bad| it.acceleration = Some(bad)),
        ("air acceleration", |it, bad| it.air_acceleration = Some(bad)),
        ("braking", |it, bad| it.braking = bad),
        ("mass", |it, bad| it.mass = Some(bad)),
        ("max escape", |it, bad| it.max_escape = bad),
        ("carry force", |it, bad| it.carry_force = bad),
        ("carry reach", |it, bad| it.carry_reach = bad),
    ];
    for bad in [-1e30, f32::NAN, f32::INFINITY] {
        let (vector, turn) = (Vec3::new(0.0, bad, 0.0), Quat::from_xyzw(0.0, 0.0, 0.0, bad * 0.0));
        let mut refusals = vec![
            ("feet", server.teleport_player(id, vector)),
            ("velocity", server.launch_player(id, vector)),
            ("impulse", server.apply_player_impulse(id, vector)),
            ("a held body's offset", server.hold(id, body, vector, None).map(drop)),
            ("rotation", server.hold(id, body, Vec3::X, Some(turn)).map(drop)),
            ("velocity", server.throw(id, vector).map(drop)),
        ];
        for (name, spoil) in settings {
            let mut settings = PlayerSettings::default();
            spoil(&mut settings, bad);
            refusals.push((name, server.set_player_settings(id, settings)));
        }
        for (name, result) in refusals {
            let message = result.unwrap_err().to_string();
            assert!(message.starts_with(&format!("{name} is ")), "{message}");
        }
    }
    assert_eq!(server.snapshot(), before);
}

#[test]
fn all_that_a_player_has_rolls_back_at_every_tick() {
    let mut settings = PlayerSettings::default();
    (settings.mass, settings.acceleration, settings.solid) = (Some(70.0), Some(12.0), true);
    (settings.air_acceleration, settings.braking, settings.carry_reach) = (Some(2.0), 4.0, 3.0);
    let mut server = fenced_server(PlayerSettings::default());
    let load = BodyDef::new(Shape::cuboid(Vec3::splat(0.5)).unwrap()).mass(9.0);
    let load = server.world_mut().add_body(&load.position(Vec3::new(1.0, 0.25, 0.0))).unwrap();
    server.world_mut().add_body(&wall().sensor(true)).unwrap();
    let mover = MoverDef::new(Vec3::ONE).position(Vec3::new(4.0, 0.6, 0.0)).reports_contacts(true);
    let mover = server.add_mover(&mover.user_data(u64::MAX)).unwrap();
    let [low, high] = [0.0, 1.9].map(|y| server.add_player(Vec3::Y * y).unwrap());
    [low, high].into_iter().for_each(|id| server.set_player_settings(id, settings).unwrap());
    server.set_user_data(high, 1 << 40).unwrap();
    let (mut copy, mut events) = (fenced_server(PlayerSettings::default()), 0);
    for tick in 0..180 {
        copy.restore(&server.snapshot()).unwrap();
        for server in [&mut server, &mut copy] {
            match tick {
                5 => assert!(server.hold(low, load, Vec3::X, Some(Quat::IDENTITY)).unwrap()),
                30 => server.set_command(low, Command::moving(Vec2::X).unwrap()).unwrap(),
                60 => server.apply_player_impulse(high, Vec3::new(300.0, 200.0, 0.0)).unwrap(),
                70 => assert_eq!(server.throw(low, Vec3::X * 5.0), Ok(Some(load))),
                _ => {}
            }
            server.tick();
        }
        assert_eq!(
            (copy.snapshot(), copy.events()),
            (server.snapshot(), server.events()),
            "{tick}"
        );
        events += server.events().len();
    }
    assert!(events >= 8, "{events}");
    assert_eq!([copy.user_data(high), copy.user_data(mover)], [Ok(1 << 40), Ok(u64::MAX)]);
    assert_eq!(copy.controller_of(low).unwrap().settings(), &settings);
}

#[test]
fn a_body_that_is_removed_is_no_longer_held_or_touched() {
    let mut server = fenced_server(PlayerSettings::default());
    let ball = BodyDef::new(Shape::sphere(0.2).unwrap()).position(Vec3::new(1.0, 0.2, 0.0));
    let bodies = [ball, wall().sensor(true)].map(|it| server.world_mut().add_body(&it).unwrap());
    let id = server.add_player(Vec3::X * 2.0).unwrap();
    server.tick();
    assert_eq!(server.hold(id, bodies[0], Vec3::X, None), Ok(true));
    assert_eq!(server.hold(id, bodies[1], Vec3::X, None), Ok(false));
    bodies.into_iter().for_each(|body| server.world_mut().remove_body(body).unwrap());
    server.tick();
    assert_eq!(server.throw(id, Vec3::X), Ok(None));
    let [event] = server.events() else { panic!("{:?}", server.events()) };
    assert_eq!((event.began, event.against), (false, Against::Body(bodies[1])));
}

#[test]
fn a_player_neither_holds_nor_throws_what_it_has_lost_since_the_last_tick() {
    let losses: [fn(&mut Server, PlayerId, BodyId); 3] = [
        |server, player, _| server.player_mut(player).unwrap().set_dead(true),
        |server, player, _| server.teleport_player(player, Vec3::Z * 50.0).unwrap(),
        |server, _, load| server.world_mut().set_kind(load, BodyKind::Fixed).unwrap(),
    ];
    for lose in losses {
        let mut server = fenced_server(PlayerSettings::default());
        let player = server.add_player(Vec3::ZERO).unwrap();
        let load = BodyDef::new(Shape::sphere(0.2).unwrap()).position(Vec3::new(1.0, 0.2, 0.0));
        let load = server.world_mut().add_body(&load).unwrap();
        server.tick();
        assert_eq!(server.hold(player, load, Vec3::X, None), Ok(true));
        lose(&mut server, player, load);
        assert_eq!(server.clone().hold(player, load, Vec3::X, None), Ok(false));
        assert_eq!(server.throw(player, Vec3::X), Ok(None));
    }
}
