//! A scene's values, as the engine takes them.

use firkin_engine::{
    BodyDef, BodyKind, Command, Error, Filter, Map, MapBuilder, Material, MoverDef, MoverKind,
    PlayerSettings, Shape, World, WorldSettings,
};

use crate::scene::{self, Scene};

/// The scene's map and bodies. A body's index is its place in the scene.
pub fn world(scene: &Scene) -> Result<World, Error> {
    let mut world = World::new(map(scene)?, settings(scene))?;
    for body in &scene.bodies {
        world.add_body(&body_def(body)?)?;
    }
    Ok(world)
}

pub fn map(scene: &Scene) -> Result<Map, Error> {
    let mut map = MapBuilder::new();
    for piece in &scene.map {
        let material = material(piece.friction, piece.restitution, piece.rolling_resistance)?;
        if let Some(normal) = piece.bound_normal() {
            map.add_bound(piece.position, normal, material)?;
        } else {
            let mesh = piece.mesh();
            map.add_mesh(&mesh.vertices, &mesh.triangles, material)?;
        }
    }
    for water in &scene.water {
        map.add_water(water.position, water.size)?;
    }
    Ok(map.build())
}

/// What a scene leaves at its default is left to the engine, so the probes test what a game gets.
pub fn settings(scene: &Scene) -> WorldSettings {
    let (mut settings, plain) = (WorldSettings::default(), Scene::new(0));
    if scene.rate != plain.rate {
        settings.rate = scene.rate;
    }
    if scene.gravity != plain.gravity {
        settings.gravity = scene.gravity;
    }
    if scene.sleep != plain.sleep {
        settings.sleep = scene.sleep;
    }
    settings
}

pub fn player_settings(scene: &Scene) -> PlayerSettings {
    let mut settings = scene.player_settings.for_the_engine();
    settings.rides |= scene.rides;
    settings.push_mass = scene.player_push_mass.or(settings.push_mass);
    settings
}

#[test]
fn a_scene_and_the_engine_have_the_same_defaults() {
    let (scene, engine) = (Scene::new(0), WorldSettings::default());
    assert_eq!(
        (scene.rate, scene.gravity, scene.sleep),
        (engine.rate, engine.gravity, engine.sleep)
    );
}

fn material(friction: f32, restitution: f32, rolling_resistance: f32) -> Result<Material, Error> {
    Material::new(friction, restitution)?.with_rolling_resistance(rolling_resistance)
}

pub fn body_def(body: &scene::Body) -> Result<BodyDef, Error> {
    let shape = match body.shape {
        scene::Shape::Sphere { radius } => Shape::sphere(radius),
        scene::Shape::Capsule { radius, half_length } => Shape::capsule(radius, half_length),
        scene::Shape::Hull(ref hull) => hull.shape(),
        scene::Shape::Box { size } => Shape::cuboid(size),
        scene::Shape::Cylinder { radius, half_length } => Shape::cylinder(radius, half_length),
    };
    let kind = match body.kind {
        scene::BodyKind::Dynamic => BodyKind::Dynamic,
        scene::BodyKind::Fixed => BodyKind::Fixed,
        scene::BodyKind::Kinematic => BodyKind::Kinematic,
    };
    let def = BodyDef::new(shape?)
        .kind(kind)
        .position(body.position)
        .rotation(body.rotation)
        .velocity(body.velocity)
        .spin(body.spin)
        .material(material(body.friction, body.restitution, body.rolling_resistance)?)
        .damping(body.linear_damping, body.angular_damping)
        .sensor(body.sensor)
        .reports_contacts(body.reports_contacts);
    let def =
        if body.filter == scene::Filter::BODY { def } else { def.filter(filter(body.filter)) };
    Ok(match body.mass {
        Some(mass) => def.mass(mass),
        None => def,
    })
}

pub fn filter(filter: scene::Filter) -> Filter {
    Filter::new(filter.groups, filter.meets)
}

pub fn mover_def(mover: &scene::Mover) -> MoverDef {
    let kind = match mover.kind {
        scene::MoverKind::Walker => MoverKind::Walker,
        scene::MoverKind::Projectile => MoverKind::Projectile,
        scene::MoverKind::Sensor => MoverKind::Sensor,
        scene::MoverKind::Decor => MoverKind::Decor,
    };
    let def = MoverDef::new(mover.size)
        .kind(kind)
        .position(mover.position)
        .velocity(mover.velocity)
        .push_mass(mover.push_mass)
        .gravity_scale(mover.gravity_scale);
    let def = if mover.meets == u32::MAX { def } else { def.meets(mover.meets) };
    if mover.step_height == scene::Mover::STEP_HEIGHT {
        def
    } else {
        def.step_height(mover.step_height)
    }
}

pub fn command(command: scene::Command) -> Result<Command, Error> {
    Ok(Command::moving(command.movement)?
        .sprint(command.sprint)
        .crouch(command.crouch)
        .jump(command.jump))
}
