//! The things that the rules speak of.

use std::f64::consts::FRAC_PI_2;

use firkin_engine::Capsule;
use glam::{DQuat, DVec3, Vec3};

use super::turn;
use crate::oracle::{Solid, Terrain};
use crate::scene::{Body, BodyKind, Command, MapPiece, Mover, Player, Scene, Shape};

pub const GRAVITY: f64 = 9.81;
pub const BARREL_RADIUS: f64 = 0.534_f32 as f64;
pub const BARREL_HALF_LENGTH: f64 = 0.4917_f32 as f64;
pub const PLAYER_RADIUS: f64 = 0.3_f32 as f64;

pub fn xyz(x: f64, y: f64, z: f64) -> DVec3 {
    DVec3::new(x, y, z)
}

/// 32 m of level ground in 2 m cells.
pub fn on_ground(ticks: u32) -> Scene {
    Scene::new(ticks).with_map(MapPiece::ground(32.0, 2.0))
}

pub fn in_space(ticks: u32) -> Scene {
    Scene::new(ticks).gravity(DVec3::ZERO)
}

/// A block of the map, by its least and greatest corners.
pub fn block(low: DVec3, high: DVec3) -> MapPiece {
    MapPiece::block(high - low).at((low + high) / 2.0)
}

/// Stairs that rise along +x from x = 0, 8 m wide, with level floors before and after.
pub fn stairs(steps: u32, rise: f64, tread: f64) -> MapPiece {
    let corners = (0..steps)
        .map(f64::from)
        .flat_map(|step| [(step * tread, step * rise), (step * tread, (step + 1.0) * rise)]);
    let profile: Vec<_> = [(-24.0, 0.0)]
        .into_iter()
        .chain(corners)
        .chain([(24.0, f64::from(steps) * rise)])
        .collect();
    extruded(&profile, &[-4.0, 4.0])
}

/// A surface with this `profile` in x and y, cut across at each of `cuts` along z.
pub fn extruded(profile: &[(f64, f64)], cuts: &[f64]) -> MapPiece {
    let vertices = profile.iter().flat_map(|&(x, y)| cuts.iter().map(move |&z| xyz(x, y, z)));
    let row = cuts.len() as u32;
    let cells = (0..profile.len() as u32 - 1).flat_map(|along| along * row..(along + 1) * row - 1);
    MapPiece::triangles(
        vertices,
        cells.flat_map(|at| [[at, at + 1, at + row + 1], [at, at + row + 1, at + row]]),
    )
}

/// Turns a capsule's or a cylinder's axis to lie along z.
pub fn along_z() -> DQuat {
    turn(DVec3::X, FRAC_PI_2)
}

pub fn ball(radius: f64) -> Shape {
    Shape::Sphere { radius: radius as f32 }
}

pub fn capsule(radius: f64, half_length: f64) -> Shape {
    Shape::Capsule { radius: radius as f32, half_length: half_length as f32 }
}

pub fn cuboid(size: DVec3) -> Shape {
    Shape::Box { size: size.as_vec3() }
}

pub fn cylinder(radius: f64, half_length: f64) -> Shape {
    Shape::Cylinder { radius: radius as f32, half_length: half_length as f32 }
}

/// Standing on the ground at the origin.
pub fn barrel() -> Body {
    Body::new("barrel", cylinder(BARREL_RADIUS, BARREL_HALF_LENGTH))
        .mass(30.0)
        .at(DVec3::Y * BARREL_HALF_LENGTH)
}

/// On the ground at the origin, with its axis along z.
pub fn lying_barrel() -> Body {
    barrel().turned(along_z()).at(DVec3::Y * BARREL_RADIUS)
}

/// A cube called `crate`, by the centre of its underside.
pub fn crate_on(base: DVec3, width: f64, mass: f64) -> Body {
    Body::new("crate", cuboid(DVec3::splat(width))).mass(mass).at(base + DVec3::Y * (width / 2.0))
}

pub fn named(name: impl Into<String>, mut body: Body) -> Body {
    body.name = name.into();
    body
}

pub fn fixed(name: &str, shape: Shape) -> Body {
    Body::new(name, shape).kind(BodyKind::Fixed)
}

/// A player called `player`, under one command from the start.
pub fn player(feet: DVec3, command: Command) -> Player {
    Player::new("player", feet).starting_at(0, command)
}

pub fn idle_player(feet: DVec3) -> Player {
    Player::new("player", feet)
}

/// A mover of 0.8 by 1.8 by 0.8, by the centre of its underside.
pub fn villager(name: impl Into<String>, base: DVec3) -> Mover {
    Mover::new(name, xyz(0.8, 1.8, 0.8), base + DVec3::Y * 0.9)
}

/// A plain box collider, by its least and greatest corners.
pub fn plain_box(name: &str, low: DVec3, high: DVec3) -> Body {
    fixed(name, cuboid(high - low)).at((low + high) / 2.0)
}

/// A slope that rises along +x from x = 0, with a level floor before it.
pub fn ramp(degrees: f64) -> MapPiece {
    let slope = libm::tan(degrees.to_radians());
    extruded(
        &[(-24.0, 0.0), (0.0, 0.0), (4.0, 4.0 * slope), (16.0, 16.0 * slope)],
        &[-12.0, 0.0, 12.0],
    )
}

/// Walls of this thickness and 6 m tall, just outside a square about the origin.
pub fn fence(half: f64, thickness: f64) -> [(DVec3, DVec3); 4] {
    let out = half + thickness;
    [
        (xyz(half, 0.0, -out), xyz(out, 6.0, out)),
        (xyz(-out, 0.0, -out), xyz(-half, 6.0, out)),
        (xyz(-out, 0.0, half), xyz(out, 6.0, out)),
        (xyz(-out, 0.0, -out), xyz(out, 6.0, -half)),
    ]
}

/// A standing player, as a query.
pub fn player_capsule(feet: Vec3) -> Capsule {
    Capsule::upright(feet, 0.3, 1.8).expect("probes stay within the engine's limits")
}

pub fn solid(body: &Body) -> Solid {
    Solid::of_shape(&body.shape, body.position, body.rotation)
}

/// `body` moved straight up or down until its lowest point is at `height`.
pub fn lowest_at(body: Body, height: f64) -> Body {
    let position =
        body.position.as_dvec3() + DVec3::Y * (height + solid(&body).extent(DVec3::NEG_Y));
    body.at(position)
}

/// Adds `body`, let down from above until it touches a gently sloping map.
pub fn with_resting(scene: Scene, body: Body) -> Scene {
    let (terrain, start) = (Terrain::new(&scene.map), solid(&body));
    let drop =
        (0..24).fold(0.0, |drop, _| drop + terrain.gap(&start.moved(DVec3::NEG_Y * drop), 1.0));
    let position = body.position.as_dvec3() - DVec3::Y * drop;
    scene.with_body(body.at(position))
}
