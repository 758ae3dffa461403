//! What a game does to a world between ticks, and what it reads back.

mod buoyancy;
mod casts;
mod compounds;
mod curves;
mod events;
mod filters;
mod flush;
mod forces;
mod heaps;
mod joints;
mod levels;
mod mechanics;
mod model;
mod pieces;
mod recordings;
mod setters;
mod snapshots;
mod solidity;

use std::f32::consts::FRAC_1_SQRT_2;

use firkin_engine::glam::{DQuat, Quat, Vec2, Vec3};
use firkin_engine::*;
use proptest::prelude::{ProptestConfig, Strategy, prop, prop_assert, prop_assert_eq, proptest};

/// Level ground at y = 0, 40 m across.
fn ground() -> Map {
    let corners = [[-20., 0., -20.], [-20., 0., 20.], [20., 0., 20.], [20., 0., -20.]];
    let mut map = MapBuilder::new();
    map.add_mesh(&corners.map(Vec3::from), &[[0, 1, 2], [0, 2, 3]], Material::default()).unwrap();
    map.build()
}

fn on_ground() -> World {
    World::new(ground(), WorldSettings::default()).unwrap()
}

fn in_space() -> World {
    let mut settings = WorldSettings::default();
    settings.gravity = Vec3::ZERO;
    World::new(Map::default(), settings).unwrap()
}

/// 1 m across and 10 kg, as is [`cube`].
fn ball(x: f32, y: f32) -> BodyDef {
    BodyDef::new(Shape::sphere(0.5).unwrap()).mass(10.0).position(Vec3::new(x, y, 0.0))
}

fn cube(x: f32, y: f32) -> BodyDef {
    BodyDef::new(Shape::cuboid(Vec3::ONE).unwrap()).mass(10.0).position(Vec3::new(x, y, 0.0))
}

/// Its centre of mass is at (0.25, 0.25, 0.25).
fn wedge() -> Shape {
    Shape::hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).unwrap()
}

/// Steps the world, and returns the events of all those ticks.
fn run(world: &mut World, ticks: u32) -> Vec<ContactEvent> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.step();
        events.extend(world.events());
    }
    events
}

fn height(world: &World, id: BodyId) -> f32 {
    world.body(id).unwrap().position().y
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(found.distance(expected.into()) <= tolerance, "{found} is not {expected:?}");
}

/// One of each kind, about `size` across and stretched by `stretch` along its Y.
fn each_shape(size: f32, stretch: f32) -> [Shape; 5] {
    let (half, long) = (0.5 * size, 0.5 * size * stretch);
    let rock = [[1., -1., 0.], [-1., -0.8, 0.7], [-0.6, -1., -1.], [0.2, 1., 0.1], [0.9, 0.3, 0.8]];
    [
        Shape::sphere(half),
        Shape::capsule(half, long),
        Shape::cylinder(half, long),
        Shape::cuboid(Vec3::new(size, size * stretch, 0.7 * size)),
        Shape::hull(&rock.map(|it| Vec3::from(it) * Vec3::new(half, long, half))),
    ]
    .map(Result::unwrap)
}

fn any_rotation() -> impl Strategy<Value = Quat> {
    let parts = prop::array::uniform4(-1.0..1.0_f64).prop_map(DQuat::from_array);
    parts.prop_filter("no rotation", |it| it.length() > 0.1).prop_map(|it| it.normalize().as_quat())
}

fn any_vector(most: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-most..most).prop_map(Vec3::from)
}

/// A quarter turn about the vertical.
const QUARTER: Quat = Quat::from_xyzw(0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2);

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, why: &str) {
    let said = result.unwrap_err().to_string();
    assert!(said.contains(why), "no {why:?} in {said:?}");
}
