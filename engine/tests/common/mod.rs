//! A server with some of everything in it.

use firkin_engine::glam::{Vec2, Vec3};
use firkin_engine::*;

/// A fenced floor with a pond. The committed snapshots were made on it, so it must never change.
pub fn yard() -> Map {
    let mut map = MapBuilder::new();
    let corners = [[-9., 0., -9.], [-9., 0., 9.], [9., 0., 9.], [9., 0., -9.]].map(Vec3::from);
    map.add_mesh(&corners, &[[0, 1, 2], [0, 2, 3]], Material::default()).unwrap();
    for inward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        map.add_bound(inward * -6.0, inward, Material::default()).unwrap();
    }
    map.add_water(Vec3::new(4.0, 0.75, 4.0), Vec3::new(4.0, 1.5, 4.0)).unwrap();
    map.build()
}

/// Four players and a crowd, among a turntable and a body of each shape.
pub fn busy_server(walkers: u8) -> Result<Server, Error> {
    let mut settings = PlayerSettings::default();
    (settings.rides, settings.push_mass) = (true, Some(2.0));
    let mut server = Server::new(World::new(yard(), WorldSettings::default())?, settings)?;
    let turntable = BodyDef::new(Shape::cylinder(1.5, 0.1)?).kind(BodyKind::Kinematic);
    server.world_mut().add_body(&turntable.position(Vec3::new(-4.0, 0.1, 4.0)).spin(Vec3::Y))?;
    let rock = [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::ONE].map(|corner| corner * 0.5);
    let round = [Shape::sphere(0.3)?, Shape::capsule(0.2, 0.3)?, Shape::cylinder(0.3, 0.4)?];
    let shapes = round.into_iter().chain([Shape::cuboid(Vec3::splat(0.6))?, Shape::hull(&rock)?]);
    for (shape, x) in shapes.zip(-2_i8..) {
        let body = BodyDef::new(shape).mass(10.0).position(Vec3::new(x.into(), 1.0, 0.0));
        server.world_mut().add_body(&body)?;
    }
    for (feet, heading) in
        [([-4., 0., 0.], 1.0), ([-3., 0.3, 4.], 0.0), ([4., 0., 4.], 0.1), ([0., 0., 3.], 0.0)]
    {
        let id = server.add_player(Vec3::from(feet))?;
        server.set_command(id, Command::moving(Vec2::X * heading)?)?;
    }
    let mut last = None;
    for index in 0..walkers {
        let at = Vec3::new(f32::from(index % 10) - 5.0, 1.0, -2.0 - f32::from(index / 10) * 0.5);
        let walker = MoverDef::new(Vec3::new(0.8, 1.8, 0.8)).position(at).velocity(Vec3::Z);
        last = Some(server.add_mover(&walker)?);
    }
    let small = MoverDef::new(Vec3::splat(0.2)).position(Vec3::Y * 3.0);
    let hat = server.add_mover(&small.clone().kind(MoverKind::Sensor))?;
    last.map_or(Ok(()), |carrier| server.attach(hat, carrier, Vec3::Y))?;
    server.add_mover(&small.kind(MoverKind::Projectile).velocity(Vec3::X * 30.0))?;
    Ok(server)
}
