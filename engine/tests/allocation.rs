//! Once its memory has grown to fit, a tick allocates nothing.

mod common;

use allocation_counter::measure;
use firkin_engine::glam::{Vec2, Vec3};
use firkin_engine::*;

/// Ticks after which all that `play` asks for comes round again.
const ROUND: u32 = 240;

/// A round of all that a game does on every tick.
fn play(server: &mut Server, players: &[PlayerId], movers: &[MoverId], touches: &mut Touches) {
    for tick in 0..ROUND {
        let way = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][(tick * 4 / ROUND) as usize];
        let command = Command::moving(way).unwrap().jump(tick % 80 == 0).crouch(tick % 80 > 60);
        players.iter().for_each(|&id| server.set_command(id, command).unwrap());
        for &id in movers {
            server.mover_mut(id).unwrap().steer(way * -2.0).unwrap();
            server.eject_from_solid(id).unwrap();
        }
        server.tick();
        server.find_touches(touches);
    }
}

/// Puts things where they were, so that the next round is no busier than the last.
fn put_back(server: &mut Server, start: &Server) -> Result<(), Error> {
    for (id, body) in start.world().bodies() {
        server.world_mut().set_pose(id, body.position(), body.rotation())?;
        server.world_mut().set_motion(id, body.velocity(), body.spin())?;
    }
    for (id, state) in start.players() {
        *server.player_mut(id)? = *state;
    }
    start.movers().try_for_each(|(id, mover)| server.mover_mut(id).map(|it| *it = mover.clone()))
}

#[test]
fn a_warm_tick_with_players_joints_and_a_crowd_allocates_nothing() {
    let (mut server, mut touches) = (common::busy_server(50).unwrap(), Touches::default());
    let players: Vec<_> = server.players().map(|(id, _)| id).collect();
    let movers: Vec<_> = server.movers().map(|(id, _)| id).collect();
    let bodies: Vec<_> = server.world().bodies().map(|(id, _)| id).collect();
    let (mut mound, float) = (MapBuilder::new(), BodyDef::new(Shape::capsule(0.2, 0.3).unwrap()));
    mound.add_height_field(&[0.1; 4], 2, Vec3::ZERO, Vec2::ONE, Material::default()).unwrap();
    server.world_mut().add_piece(&mound.build(), Vec3::NEG_X, glam::Quat::IDENTITY).unwrap();
    server.world_mut().add_body(&float.mass(40.0).position(Vec3::new(5.0, 2.0, 5.0))).unwrap();
    let (hinge, knob) =
        (JointDef::hinge(Vec3::new(0.5, 1.0, 0.0), Vec3::Y).unwrap(), Shape::sphere(0.2).unwrap());
    server.world_mut().add_joint(bodies[3], bodies[4], &hinge.limits(-1.0, 1.0)).unwrap();
    server
        .world_mut()
        .add_collider(bodies[4], &ColliderDef::new(knob).position(Vec3::Z * 0.3))
        .unwrap();
    let start = server.clone();
    server.record(std::io::sink()).unwrap();
    let mut round = || {
        put_back(&mut server, &start).unwrap();
        measure(|| play(&mut server, &players, &movers, &mut touches)).count_total
    };
    assert!(round() > 0, "the first round must be seen to allocate");
    round();
    assert_eq!([round(), round()], [0, 0]);
    assert!(!touches.all().is_empty());
}

#[test]
fn a_warm_tick_with_all_that_a_player_can_do_allocates_nothing() {
    let mut server = common::busy_server(20).unwrap();
    let players: Vec<_> = server.players().map(|(id, _)| id).collect();
    let bodies: Vec<_> = server.world().bodies().map(|(id, _)| id).collect();
    let gate = BodyDef::new(Shape::cuboid(Vec3::new(1.0, 4.0, 12.0)).unwrap()).sensor(true);
    server.world_mut().add_body(&gate.kind(BodyKind::Fixed)).unwrap();
    let mut settings = *server.controller().settings();
    (settings.mass, settings.acceleration, settings.solid) = (Some(80.0), Some(20.0), true);
    let start = server.clone();
    let mut round = || {
        put_back(&mut server, &start).unwrap();
        let (mut events, mut thrown) = (0, None);
        let count = measure(|| {
            players.iter().for_each(|&id| server.set_player_settings(id, settings).unwrap());
            server.teleport_player(players[3], Vec3::new(-4.0, 1.9, 0.0)).unwrap();
            for tick in 0..ROUND {
                match tick {
                    0..100 => _ = server.hold(players[0], bodies[1], Vec3::X, None).unwrap(),
                    100 => thrown = server.throw(players[0], Vec3::NEG_Z * 8.0).unwrap(),
                    120 => server.launch_player(players[1], Vec3::new(4.0, 4.0, -4.0)).unwrap(),
                    _ => server.apply_player_impulse(players[0], Vec3::X * 15.0).unwrap(),
                }
                server.tick();
                events += server.events().len();
            }
        });
        assert!(events > 10 && thrown.is_some(), "{events}");
        count.count_total
    };
    assert!(round() > 0, "the first round must be seen to allocate");
    round();
    assert_eq!([round(), round()], [0, 0]);
}

#[test]
fn ejecting_a_mover_allocates_nothing() {
    let mut server = common::busy_server(0).unwrap();
    let tomb = BodyDef::new(Shape::cuboid(Vec3::splat(2.0)).unwrap()).kind(BodyKind::Fixed);
    let centre = Vec3::new(3.0, 1.0, -3.0);
    server.world_mut().add_body(&tomb.position(centre)).unwrap();
    let buried = server.add_mover(&MoverDef::new(Vec3::ONE).position(centre)).unwrap();
    assert_eq!(measure(|| assert_eq!(server.eject_from_solid(buried), Ok(true))).count_total, 0);
}
