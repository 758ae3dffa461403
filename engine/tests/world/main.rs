//! What a game does to a world between ticks, and what it reads back.

mod compounds;
mod events;
mod filters;
mod forces;
mod joints;
mod levels;
mod mechanics;
mod model;
mod snapshots;
mod solidity;

use firkin_engine::glam::Vec3;
use firkin_engine::*;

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
