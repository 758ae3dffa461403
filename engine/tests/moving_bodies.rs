//! Players and movers among walls that lean or turn, among bodies that move, and far from home.

use firkin_engine::glam::{Quat, Vec2, Vec3};
use firkin_engine::*;

fn block(size: [f32; 3], centre: [f32; 3], kind: BodyKind) -> BodyDef {
    BodyDef::new(Shape::cuboid(size.into()).unwrap()).position(centre.into()).kind(kind)
}

fn server(bodies: &[BodyDef], rides: bool) -> Server {
    let (mut map, mut settings) = (MapBuilder::new(), PlayerSettings::default());
    map.add_bound(Vec3::ZERO, Vec3::Y, Material::default()).unwrap();
    let mut world = World::new(map.build(), WorldSettings::default()).unwrap();
    bodies.iter().for_each(|body| _ = world.add_body(body).unwrap());
    settings.rides = rides;
    Server::new(world, settings).unwrap()
}

fn villager(feet: Vec3) -> MoverDef {
    MoverDef::new(Vec3::new(0.6, 1.8, 0.6)).position(feet + Vec3::Y * 0.901)
}

fn walk(x: f32) -> Command {
    Command::moving(Vec2::X * x).unwrap()
}

/// The state of a player after each of so many ticks.
fn player(mut server: Server, feet: Vec3, command: Command, ticks: u32) -> Vec<PlayerState> {
    let id = server.add_player(feet).unwrap();
    server.set_command(id, command).unwrap();
    let each = (0..ticks).map(|_| {
        server.tick();
        *server.player(id).unwrap()
    });
    each.collect()
}

fn mover(mut server: Server, def: &MoverDef, ticks: u32) -> Mover {
    let id = server.add_mover(def).unwrap();
    (0..ticks).for_each(|_| server.tick());
    server.mover(id).unwrap().clone()
}

#[test]
fn a_bat_that_would_pass_in_one_tick_sweeps_a_player_and_a_mover_before_it() {
    for speed in [90.0, 400.0] {
        let bat = block([0.02, 4.0, 4.0], [-0.5, 1.0, 0.0], BodyKind::Kinematic);
        let (bat, face) = ([bat.velocity(Vec3::X * speed)], speed / 60.0 - 0.49);
        let feet = player(server(&bat, false), Vec3::ZERO, walk(0.0), 1)[0].feet();
        assert!((feet.x - face - 0.3).abs() < 0.002, "{feet}");
        assert!(mover(server(&bat, false), &villager(Vec3::ZERO), 1).position().x > face + 0.1);
    }
}

#[test]
fn a_lift_that_comes_down_crushes_a_player_and_does_not_put_it_on_top() {
    for (speed, ticks) in [(1.0, 80), (200.0, 1)] {
        let lift = block([9.0, 0.2, 9.0], [0.0, 2.0, 0.0], BodyKind::Kinematic);
        let wall = |x, z| block([9.0; 3], [x, 0.0, z], BodyKind::Fixed);
        let shaft = [
            lift.velocity(Vec3::NEG_Y * speed),
            wall(6., 0.),
            wall(-6., 0.),
            wall(0., 6.),
            wall(0., -6.),
        ];
        let states = player(server(&shaft, false), Vec3::ZERO, walk(0.0), ticks);
        assert!(states.iter().all(|state| state.feet().y < 0.01));
        assert_eq!(states[states.len() - 1].crushed_by(), Some(Struck::Body(BodyId::from_bits(0))));
    }
}

#[test]
fn a_jump_slides_up_a_wall_that_leans_over_it() {
    let wall = block([0.2, 20.0, 20.0], [0.55, 0.0, 0.0], BodyKind::Fixed);
    let leaning = [wall.rotation(Quat::from_xyzw(0.0, 0.0, 0.04, 1.0))];
    let states = player(server(&leaning, false), Vec3::ZERO, walk(1.0).jump(true), 30);
    assert!(states[29].feet().y > 1.2, "{}", states[29].feet());
}

#[test]
fn a_step_needs_only_the_headroom_that_it_uses() {
    for rise in [0.05, 0.15, 0.25] {
        let sill = block([4.0, rise, 4.0], [3.0, rise / 2.0, 0.0], BodyKind::Fixed);
        let lintel = block([4.0, 1.0, 4.0], [3.0, rise + 2.33, 0.0], BodyKind::Fixed);
        let end = player(server(&[sill, lintel], false), Vec3::ZERO, walk(1.0), 40)[39].feet();
        assert!(end.x > 2.0, "at a sill of {rise} it got to {end}");
    }
}

#[test]
fn a_can_underfoot_gives_a_player_no_speed() {
    let [on_a_can, on_a_raft] = [0.04, 2.0].map(|radius| {
        let sliding = BodyDef::new(Shape::cylinder(radius, 0.06).unwrap()).position(Vec3::Y * 0.06);
        let sliding = sliding.velocity(Vec3::X).material(Material::new(0.0, 0.0).unwrap());
        player(server(&[sliding], true), Vec3::Y * 0.120_5, walk(0.0), 2)[1].carried().x
    });
    assert!(on_a_can == 0.0 && on_a_raft > 0.99, "{on_a_can} and {on_a_raft}");
}

#[test]
fn a_mover_keeps_the_part_of_its_speed_that_runs_along_any_wall() {
    let turn = Quat::from_xyzw(0.0, 1.0, 0.0, 3.0);
    let wall = [block([0.2, 4.0, 40.0], [1.0, 2.0, 0.0], BodyKind::Fixed).rotation(turn)];
    let walker = villager(Vec3::ZERO).velocity(Vec3::X * 3.0);
    let [early, late] =
        [60, 120].map(|ticks| mover(server(&wall, false), &walker, ticks).position());
    assert!((late - early).distance(Vec3::new(1.08, 0.0, 1.44)) < 0.001, "{}", late - early);
}

#[test]
fn a_platform_carries_a_mover_only_where_players_ride() {
    let deck =
        [block([9.0, 0.2, 9.0], [0.0, 0.9, 0.0], BodyKind::Kinematic).velocity(Vec3::X * 2.0)];
    let [left, carried] =
        [false, true].map(|rides| mover(server(&deck, rides), &villager(Vec3::Y), 60).position().x);
    assert!(left == 0.0 && (carried - 2.0).abs() < 0.001, "{left} and {carried}");
}

#[test]
fn a_mover_that_starts_deep_in_the_ground_does_not_fall_through_it() {
    let corner =
        |index: u32| Vec3::new((index % 21) as f32 - 10.0, 0.0, (index / 21) as f32 - 10.0) * 0.2;
    let cells = (0..420).filter(|it| it % 21 < 20);
    let triangles: Vec<_> =
        cells.flat_map(|it| [[it, it + 21, it + 22], [it, it + 22, it + 1]]).collect();
    let mut map = MapBuilder::new();
    map.add_mesh(&Vec::from_iter((0..441).map(corner)), &triangles, Material::default()).unwrap();
    let world = World::new(map.build(), WorldSettings::default()).unwrap();
    let server = Server::new(world, PlayerSettings::default()).unwrap();
    let y = mover(server, &villager(Vec3::new(0.03, -0.85, 0.04)), 120).position().y;
    assert!(y > -0.001, "its centre is at {y}");
}

#[test]
fn a_pebble_does_not_drag_a_mover() {
    let pebble = BodyDef::new(Shape::sphere(0.05).unwrap()).position(Vec3::new(-2.0, 1.4, 0.0));
    let thrown = [pebble.velocity(Vec3::new(6.0, 1.0, 0.0))];
    assert_eq!(mover(server(&thrown, false), &villager(Vec3::ZERO), 60).position().x, 0.0);
}

#[test]
fn a_crawl_goes_as_far_16_km_out() {
    let far = Vec3::X * 16_000.0;
    let walked = player(server(&[], false), far, walk(0.005), 600)[599].feet().x;
    let moved =
        mover(server(&[], false), &villager(far).velocity(Vec3::X * 0.02), 600).position().x;
    assert_eq!([walked, moved], [16_000.2; 2]);
}

#[test]
fn a_player_and_a_mover_that_fall_off_the_map_stop_at_the_limit() {
    let world = World::new(Map::default(), WorldSettings::default()).unwrap();
    let (empty, low) =
        (Server::new(world, PlayerSettings::default()).unwrap(), Vec3::Y * -16_383.0);
    let states = player(empty.clone(), low, walk(1.0), 120);
    assert!(!states[0].is_out_of_bounds() && states[119].is_out_of_bounds());
    assert!(states[119].feet().y > -16_385.0 && states[119].velocity() == Vec3::ZERO);
    let fallen = mover(empty, &villager(low), 120);
    assert!(fallen.is_out_of_bounds() && fallen.position().y > -16_385.0);
}

#[test]
fn a_ball_that_glances_off_a_wall_is_stopped_by_a_mover_in_the_same_tick() {
    let slant = Quat::from_xyzw(0.0, 0.382_683_43, 0.0, 0.923_879_5);
    let wall = block([0.1, 1.0, 1.0], [0.0, 1.0, 0.0], BodyKind::Fixed).rotation(slant);
    let ball = BodyDef::new(Shape::sphere(0.05).unwrap()).position(Vec3::new(-0.5, 1.0, 0.0));
    let ball = ball.material(Material::new(0.0, 1.0).unwrap()).velocity(Vec3::X * 150.0);
    let mut server = server(&[wall, ball], false);
    server.add_mover(&villager(Vec3::Z * 1.2)).unwrap();
    server.tick();
    let end = server.world().body(BodyId::from_bits(1)).unwrap().position();
    assert!((0.84..0.86).contains(&end.z), "{end}");
}

/// Throws a weightless ball along x from `start`, at a mover that walks along x from 0. Gives the
/// ball's speed after half a second, and the least gap that there was between the two.
fn throw_at_a_walker(start: f32, speed: f32, pace: f32) -> (f32, f32) {
    let ball = BodyDef::new(Shape::sphere(0.2).unwrap()).mass(1.0).gravity_scale(0.0);
    let ball = ball.position(Vec3::new(start, 1.0, 0.0)).velocity(Vec3::X * speed);
    let mut server = server(&[ball], false);
    let walker = server.add_mover(&villager(Vec3::ZERO).velocity(Vec3::X * pace)).unwrap();
    let (mut speed, mut least) = (speed, f32::MAX);
    for _ in 0..30 {
        server.tick();
        let ball = server.world().body(BodyId::from_bits(0)).unwrap();
        let gap = (ball.position().x - server.mover(walker).unwrap().position().x).abs() - 0.5;
        (speed, least) = (ball.velocity().x, if gap < least { gap } else { least });
    }
    (speed, least)
}

#[test]
fn a_mover_stops_a_ball_that_it_walks_into_and_does_not_drive_it_back() {
    for (speed, pace) in [(-3.0, 2.0), (-8.0, 2.0), (-1.0, 6.0), (-8.0, 6.0)] {
        let (left, _) = throw_at_a_walker(2.0, speed, pace);
        assert!(left.abs() < 0.01, "met at {pace} m/s, it goes at {left} m/s");
    }
}

#[test]
fn a_ball_that_catches_up_with_a_mover_follows_it_and_stays_out_of_it() {
    for (speed, pace) in [(8.0, 2.0), (15.0, 2.0), (8.0, 6.0), (15.0, 6.0)] {
        let (left, gap) = throw_at_a_walker(-1.0, speed, pace);
        assert!(gap.abs() < 0.003, "at {speed} m/s after {pace} m/s, the least gap is {gap} m");
        assert!((left - pace).abs() < 0.05, "it follows at {left} m/s, and not {pace}");
    }
}

#[test]
fn a_ball_that_catches_up_with_a_falling_mover_is_turned_only_by_the_speed_between_them() {
    let (feet, fall) = (Vec3::Y * 90.0, Vec3::NEG_Y * 30.0);
    for (across, up) in (0..12_u8).flat_map(|it| (0..9_u8).map(move |up| (it, up))) {
        let place = feet + Vec3::new(0.05 * f32::from(across), 2.02 + 0.01 * f32::from(up), 0.0);
        let ball = BodyDef::new(Shape::sphere(0.2).unwrap()).position(place);
        let mut server = server(&[ball.velocity(fall - Vec3::Y * 2.0)], false);
        let id = server.add_mover(&villager(feet).velocity(fall)).unwrap();
        (0..12).for_each(|_| server.tick());
        let ball = server.world().body(BodyId::from_bits(0)).unwrap();
        let between = ball.velocity().distance(server.mover(id).unwrap().velocity());
        assert!(between < 2.01, "from {place}, they part at {between} m/s");
    }
}

#[test]
fn a_mover_steps_onto_a_crate_on_a_lift_and_not_onto_one_that_flies_up() {
    for is_on_the_lift in [true, false] {
        let lift = block([9.0, 0.2, 9.0], [0.0, 0.9, 0.0], BodyKind::Kinematic);
        let lift = lift.velocity(Vec3::Y * if is_on_the_lift { 3.0 } else { 0.0 });
        let low =
            block([2.0, 0.2, 2.0], [1.35, 1.1, 0.0], BodyKind::Dynamic).velocity(Vec3::Y * 3.0);
        let walker = villager(Vec3::Y).velocity(Vec3::X * 2.0);
        let x = mover(server(&[lift, low], true), &walker, 6).position().x;
        assert_eq!(x > 0.1, is_on_the_lift, "{x}");
    }
}
