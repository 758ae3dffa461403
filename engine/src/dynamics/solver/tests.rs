use glam::{Quat, Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::dynamics::Pusher;
use crate::math::lanes::Narrow;
use crate::{
    BodyDef, Capsule, Command, MapBuilder, Material, PlayerSettings, Server, Shape, World,
};

/// A pyramid-shaped pit, half of it ice, which throws whatever falls into it together.
fn pit() -> World {
    let vertices =
        [[0., 0., 0.], [-4., 2., -4.], [-4., 2., 4.], [4., 2., 4.], [4., 2., -4.]].map(Vec3::from);
    let mut map = MapBuilder::new();
    map.add_mesh(&vertices, &[[0, 1, 2], [0, 2, 3]], Material::default()).unwrap();
    map.add_mesh(&vertices, &[[0, 3, 4], [0, 4, 1]], Material::new(0.0, 0.0).unwrap()).unwrap();
    World::new(map.build(), WorldSettings::default()).unwrap()
}

fn any_body() -> impl Strategy<Value = BodyDef> {
    let vector = |size: f32| [-size..size, -size..size, -size..size].prop_map(Vec3::from);
    let maybe = |most: f32| prop_oneof![Just(0.0), 0.0..most];
    let surface = (maybe(1.0), maybe(0.9), maybe(0.1));
    (0..5, vector(0.15), vector(1.5), vector(1.0), vector(4.0), surface).prop_map(
        |(kind, size, at, turn, spin, surface)| {
            let size = size + 0.3;
            let shape = match kind {
                0 => Shape::sphere(size.x),
                1 => Shape::capsule(size.x, size.y),
                2 => Shape::cuboid(size * 2.0),
                3 => Shape::cylinder(size.x, size.y),
                _ => Shape::hull(&[-size, size * Vec3::X, size * Vec3::Y, size * Vec3::Z]),
            };
            let def =
                BodyDef::new(shape.unwrap()).mass(20.0).position(at + Vec3::Y * 2.5).spin(spin);
            def.rotation(Quat::from_xyzw(turn.x, turn.y, turn.z, 0.5)).material(
                Material::new(surface.0, surface.1)
                    .unwrap()
                    .with_rolling_resistance(surface.2)
                    .unwrap(),
            )
        },
    )
}

/// Every bit of every body at every tick, with a player wading through them.
fn history<L: Lanes>(bodies: &[BodyDef]) -> Vec<u32> {
    let mut world = pit();
    for body in bodies {
        world.add_body(body).unwrap();
    }
    let mut server = Server::new(world, PlayerSettings::default()).unwrap();
    let player = server.add_player(Vec3::new(-3.5, 2.0, 0.0)).unwrap();
    server.set_command(player, Command::moving(Vec2::X * 0.6).unwrap()).unwrap();
    let (mut solver, mut bits) = (Solver::<L>::default(), Vec::new());
    for _ in 0..120 {
        server.tick_with(|world, pushers| {
            world.step_with(pushers, |_, bodies, contacts, islands, settings| {
                solver.solve(bodies, contacts, islands, settings)
            })
        });
        for (_, body) in server.world().bodies() {
            let vectors = [body.position(), body.velocity(), body.spin()]
                .into_iter()
                .flat_map(|vector| vector.to_array());
            bits.extend(vectors.chain(body.rotation().to_array()).map(f32::to_bits));
        }
    }
    bits
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_scalar_twin_gives_the_bits_of_every_width(bodies in prop::collection::vec(any_body(), 1..24)) {
        let scalar = history::<f32>(&bodies);
        prop_assert!(scalar == history::<Narrow>(&bodies));
        #[cfg(target_arch = "x86_64")]
        if crate::math::lanes::Avx2::is_available() {
            prop_assert!(scalar == history::<crate::math::lanes::Avx2>(&bodies));
        }
    }
}

/// A row of 5 kg balls with no gravity, after a single pass: their speeds along x.
fn speeds_after_one_pass(
    wall_at: Option<f32>,
    balls: &[(f32, f32)],
    player: Option<(f32, f32)>,
) -> Vec<f32> {
    let mut map = MapBuilder::new();
    if let Some(x) = wall_at {
        let wall = [Vec3::new(x, -5.0, -5.0), Vec3::new(x, -5.0, 5.0), Vec3::new(x, 5.0, 0.0)];
        map.add_mesh(&wall, &[[0, 1, 2]], Material::default()).unwrap();
    }
    let mut bodies = Bodies::default();
    for &(x, speed) in balls {
        let ball = BodyDef::new(Shape::sphere(0.5).unwrap()).mass(5.0);
        bodies.add(&ball.position(Vec3::X * x).velocity(Vec3::X * speed)).unwrap();
    }
    let pusher = player.map(|(x, speed)| {
        let capsule = Capsule::upright(Vec3::new(x, -1.0, 0.0), 0.5, 2.0).unwrap().0;
        Pusher { index: 0, capsule, velocity: Vec3::X * speed, force: 1e6 }
    });
    let (mut contacts, mut solver, h) =
        (Contacts::default(), Solver::<f32>::default(), 1.0 / 240.0);
    contacts.find(&map.build(), &mut bodies, pusher.as_slice(), Vec3::ZERO, 4.0 * h);
    let mut islands = Islands::default();
    islands.find(&bodies, &contacts.pairs);
    let settings = WorldSettings { gravity: Vec3::ZERO, ..WorldSettings::default() };
    let Contacts { manifolds, pairs, pushes, statics, .. } = &mut contacts;
    solver.load_all(&Task::new(&bodies, &islands, [pairs, pushes, statics], &settings), manifolds);
    solver.crew.round(&crew::rigid_passes(kernel::Goal::Relax, h), &mut Alone(manifolds));
    (0..balls.len()).map(|slot| solver.crew.outcome(slot).1.parts()[0].x).collect()
}

fn assert_near(speeds: Vec<f32>, expected: &[f32]) {
    assert!(
        speeds.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4),
        "{speeds:?} is not {expected:?}"
    );
}

#[test]
fn a_player_is_solved_after_bodies_meet_each_other() {
    // The balls share their momentum, and then the player speeds up the one that it touches.
    assert_near(
        speeds_after_one_pass(None, &[(0.0, 0.0), (1.0, -2.0)], Some((-1.0, 4.0))),
        &[4.0, -1.0],
    );
}

#[test]
fn the_map_is_solved_after_the_player() {
    assert_near(speeds_after_one_pass(Some(0.5), &[(0.0, 0.0)], Some((-1.0, 4.0))), &[0.0]);
}

#[test]
fn the_map_is_solved_after_bodies_meet_each_other() {
    assert_near(speeds_after_one_pass(Some(1.5), &[(0.0, 2.0), (1.0, 0.0)], None), &[1.0, 0.0]);
}
