//! Shapes, maps and worlds in a few words.

use glam::{DMat3, DVec3, Quat, Vec3};

use crate::geometry::{Convex, Cuboid, Cylinder, Round, Segment};
use crate::math::Frame;
use crate::snapshot::{Reader, Writer};
use crate::{BodyDef, BodyKind, Map, MapBuilder, Material, Shape, World, WorldSettings};

pub type Corners = [[f32; 3]; 3];

pub fn at(x: f64, y: f64, z: f64) -> DVec3 {
    DVec3::new(x, y, z)
}

pub fn turn(axis: DVec3, angle: f64) -> Quat {
    let (sine, cosine) = libm::sincos(0.5 * angle);
    Quat::from_array((axis * sine).extend(cosine).as_vec4().to_array())
}

pub fn unturned(origin: DVec3) -> Frame {
    Frame { origin, axes: DMat3::IDENTITY }
}

pub fn round(start: DVec3, end: DVec3, radius: f64) -> Round {
    Round { core: Segment { start, end }, radius }
}

pub fn ball(centre: DVec3, radius: f64) -> Convex<'static> {
    Convex::Round(round(centre, centre, radius))
}

pub fn cube(centre: DVec3, half: f64) -> Convex<'static> {
    Convex::Cuboid(Cuboid { frame: unturned(centre), half: DVec3::splat(half) })
}

pub fn drum(centre: DVec3, rotation: Quat, radius: f64, half_length: f64) -> Cylinder {
    let frame = Frame::new(centre, rotation.as_dquat());
    Cylinder { frame, radius, half_length }
}

pub fn corners_of_box(half: Vec3) -> [Vec3; 8] {
    let cuboid = Cuboid { frame: Frame::WORLD, half: half.as_dvec3() };
    std::array::from_fn(|index| cuboid.corner(index).as_vec3())
}

/// A tetrahedron whose centre of mass, the origin, is 1 over its base and 3 under its tip.
pub fn spike() -> Shape {
    let points = [[0., 3., 0.], [0.5, -1., 0.], [-0.25, -1., 0.5], [-0.25, -1., -0.5]];
    Shape::hull(&points.map(Vec3::from)).unwrap()
}

/// Level ground at height `y`, which ends at `x` in an edge along z.
pub fn ledge(x: f32, y: f32) -> Corners {
    [[x, y, 10.0], [x, y, -10.0], [x - 10.0, y, 0.0]]
}

/// Through `point`, reaching 10 m and more from it.
pub fn sheet(point: DVec3, normal: DVec3) -> Corners {
    let (u, v) = normal.normalize().any_orthonormal_pair();
    [u * 32.0, (v * 2.0 - u) * 16.0, (v * -2.0 - u) * 16.0].map(|it| (point + it).as_vec3().into())
}

pub fn floor() -> Corners {
    sheet(DVec3::ZERO, DVec3::Y)
}

pub fn block(low: DVec3, high: DVec3) -> Vec<Corners> {
    let cuboid = Cuboid { frame: unturned((low + high) * 0.5), half: (high - low) * 0.5 };
    cuboid.triangles().map(|(it, _)| it.corners.map(|corner| corner.as_vec3().into())).collect()
}

pub fn builder_of(triangles: &[Corners]) -> MapBuilder {
    let mut map = MapBuilder::new();
    for corners in triangles {
        map.add_mesh(&corners.map(Vec3::from), &[[0, 1, 2]], Material::default()).unwrap();
    }
    map
}

pub fn map_of(triangles: &[Corners]) -> Map {
    builder_of(triangles).build()
}

/// With no gravity. Each body has the index that it has here.
pub fn world_of(triangles: &[Corners], bodies: &[BodyDef]) -> World {
    let settings = WorldSettings { gravity: Vec3::ZERO, ..WorldSettings::default() };
    let mut world = World::new(map_of(triangles), settings).unwrap();
    for body in bodies {
        world.add_body(body).unwrap();
    }
    world
}

/// 1 m across and 2 kg, as is [`crate_at`].
pub fn ball_at(x: f32, y: f32) -> BodyDef {
    BodyDef::new(Shape::sphere(0.5).unwrap()).mass(2.0).position(Vec3::new(x, y, 0.0))
}

pub fn crate_at(x: f32, y: f32) -> BodyDef {
    BodyDef::new(Shape::cuboid(Vec3::ONE).unwrap()).mass(2.0).position(Vec3::new(x, y, 0.0))
}

pub fn post_at(x: f32, y: f32) -> BodyDef {
    crate_at(x, y).kind(BodyKind::Fixed)
}

pub fn written(write: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut Writer(&mut bytes));
    bytes
}

pub fn read_back<T>(write: impl FnOnce(&mut Writer), read: impl FnOnce(&mut Reader) -> T) -> T {
    read(&mut Reader::new(&written(write)))
}
