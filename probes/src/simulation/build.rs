//! A scene's values, as the engine takes them.

use std::collections::BTreeMap;

use firkin_engine::{
    Axis, BodyDef, BodyKind, ColliderDef, Combine, Command, Error, Filter, JointDef, JointFrame,
    Map, MapBuilder, Material, Motor, MoverDef, MoverKind, PlayerSettings, Response, Shape, World,
    WorldSettings,
};
use glam::{DVec3, Quat};

use crate::scene::{self, JointKind, Scene};

/// The scene's map, bodies and joints. A body's index is its place in the scene.
pub fn world(scene: &Scene) -> Result<World, Error> {
    let mut world = World::new(map(scene)?, settings(scene))?;
    for piece in &scene.pieces {
        world.add_piece(&map_of(&piece.map, &piece.water)?, piece.position, piece.rotation)?;
    }
    let mut ids = BTreeMap::new();
    for body in &scene.bodies {
        let id = world.add_body(&body_def(body)?)?;
        ids.extend((!scene.joints.is_empty()).then_some((&body.name, id)));
    }
    for joint in &scene.joints {
        let first = joint.first.as_ref().map(|name| ids[name]);
        world.add_joint(first, ids[&joint.second], &joint_def(joint)?)?;
    }
    Ok(world)
}

/// Without its pieces.
pub fn map(scene: &Scene) -> Result<Map, Error> {
    map_of(&scene.map, &scene.water)
}

pub fn map_of(meshes: &[scene::MapPiece], waters: &[scene::Water]) -> Result<Map, Error> {
    let mut map = MapBuilder::new();
    for piece in meshes {
        let material = material(piece.material())?;
        if let Some(normal) = piece.bound_normal() {
            map.add_bound(piece.position, normal, material)?;
        } else {
            let mesh = piece.mesh();
            map.add_mesh(&mesh.vertices, &mesh.triangles, material)?;
        }
    }
    for water in waters {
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
    own_settings(scene, &scene.player_settings)
}

/// With what the whole scene says of riding and of crowds.
pub fn own_settings(scene: &Scene, own: &scene::PlayerSettings) -> PlayerSettings {
    let mut settings = own.for_the_engine();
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

pub fn material(material: scene::Material) -> Result<Material, Error> {
    let rule = |rule| match rule {
        scene::Combine::Usual => Combine::Usual,
        scene::Combine::WeakAverage => Combine::WeakAverage,
        scene::Combine::Multiply => Combine::Multiply,
        scene::Combine::Maximum => Combine::Maximum,
        scene::Combine::Minimum => Combine::Minimum,
        scene::Combine::Average => Combine::Average,
    };
    Material::new(material.friction, material.restitution)?
        .with_friction_rule(rule(material.friction_rule))
        .with_restitution_rule(rule(material.restitution_rule))
        .with_rolling_resistance(material.rolling_resistance)
}

fn shape(shape: &scene::Shape) -> Result<Shape, Error> {
    match *shape {
        scene::Shape::Sphere { radius } => Shape::sphere(radius),
        scene::Shape::Capsule { radius, half_length } => Shape::capsule(radius, half_length),
        scene::Shape::Hull(ref hull) => hull.shape(),
        scene::Shape::Box { size } => Shape::cuboid(size),
        scene::Shape::Cylinder { radius, half_length } => Shape::cylinder(radius, half_length),
        scene::Shape::Compound(_) => unreachable!("no part is a compound"),
    }
}

/// Gives `def` a value by one of its methods, if there is any.
pub fn with<D, T>(def: D, value: Option<T>, set: impl FnOnce(D, T) -> D) -> D {
    match value {
        Some(value) => set(def, value),
        None => def,
    }
}

pub fn collider_def(part: &scene::Collider) -> Result<ColliderDef, Error> {
    let def = ColliderDef::new(shape(&part.shape)?).position(part.position).rotation(part.rotation);
    let def = with(def, part.material.map(material).transpose()?, ColliderDef::material);
    let def = with(def, part.filter.map(filter), ColliderDef::filter);
    let def = with(def, part.sensor, ColliderDef::sensor);
    Ok(with(def, part.density, ColliderDef::density))
}

pub fn kind(kind: scene::BodyKind) -> BodyKind {
    match kind {
        scene::BodyKind::Dynamic => BodyKind::Dynamic,
        scene::BodyKind::Fixed => BodyKind::Fixed,
        scene::BodyKind::Kinematic => BodyKind::Kinematic,
    }
}

pub fn body_def(body: &scene::Body) -> Result<BodyDef, Error> {
    let def = match &body.shape {
        scene::Shape::Compound(parts) => {
            BodyDef::compound(parts.iter().map(collider_def).collect::<Result<Vec<_>, _>>()?)
        }
        lone => BodyDef::new(shape(lone)?),
    };
    let def = def
        .kind(kind(body.kind))
        .buoyancy(body.buoyancy)
        .user_data(body.user_data)
        .position(body.position)
        .rotation(body.rotation)
        .velocity(body.velocity)
        .spin(body.spin)
        .material(material(body.material())?)
        .damping(body.linear_damping, body.angular_damping)
        .gravity_scale(body.gravity_scale)
        .locked_position(body.locked_position)
        .locked_rotation(body.locked_rotation)
        .sensor(body.sensor)
        .reports_contacts(body.reports_contacts);
    let def =
        if body.filter == scene::Filter::BODY { def } else { def.filter(filter(body.filter)) };
    let def = with(def, body.centre_of_mass, BodyDef::centre_of_mass);
    let def = with(def, body.inertia, |def, it| def.inertia(it).inertia_axes(body.inertia_axes));
    Ok(with(def, body.mass, BodyDef::mass))
}

pub fn joint_def(joint: &scene::Joint) -> Result<JointDef, Error> {
    let frames = joint.frames();
    let (anchor, aim) = (joint.anchor, (joint.rotation.as_dquat() * DVec3::X).as_vec3());
    let def = match joint.kind {
        JointKind::Fixed => JointDef::fixed(anchor),
        JointKind::Ball => JointDef::ball(anchor).axis(aim)?,
        JointKind::Hinge => JointDef::hinge(anchor, aim)?,
        JointKind::Slider => JointDef::slider(anchor, aim)?,
        JointKind::Distance => JointDef::distance(frames.map(|it| it.0)),
        JointKind::Generic => JointDef::generic(anchor, joint.rotation),
    };
    // Frames that its constructor gives are left to that, so that the probes test what a game calls.
    let is_plain = joint.second_rotation.is_none()
        && match joint.kind {
            JointKind::Distance => joint.rotation == Quat::IDENTITY,
            _ if joint.second_anchor.is_some() => false,
            JointKind::Fixed => joint.rotation == Quat::IDENTITY,
            _ => joint.rotation.x == 0.0 && joint.rotation.w > 0.1,
        };
    let frames = frames.map(|(position, rotation)| JointFrame { position, rotation });
    let def = with(def, (!is_plain).then_some(frames), JointDef::frames);
    let def = with(def, joint.main.limits, |def, [low, high]| def.limits(low, high));
    let def = with(def, joint.main.motor.map(motor), JointDef::motor);
    let def = with(def, joint.main.friction, JointDef::friction);
    let mut def = with(def, joint.swing_limit, JointDef::swing_limit);
    for (on, freedom) in joint.axes.iter().map(|&(on, freedom)| (axis(on), freedom)) {
        def = with(def, freedom.limits, |def, [low, high]| def.limits_on(on, low, high));
        def = with(def, freedom.motor, |def, it| def.motor_on(on, motor(it)));
        def = with(def, freedom.friction, |def, most| def.friction_on(on, most));
    }
    let strength = joint.breaks_at.map(|it| it.unwrap_or(f32::INFINITY));
    let strength = (joint.breaks_at != [None; 2]).then_some(strength);
    Ok(with(def, strength, |def, [force, torque]| def.breaks_at(force, torque))
        .collide(joint.collide))
}

pub fn axis(axis: scene::Axis) -> Axis {
    use Axis::*;
    [X, Y, Z, AboutX, AboutY, AboutZ, Swing, Distance, Radius][axis as usize]
}

pub fn motor(motor: scene::Motor) -> Motor {
    match motor {
        scene::Motor::Speed { speed, max } => Motor::speed(speed, max),
        scene::Motor::Position { target, hertz, damping, max: None } => {
            Motor::spring(target, hertz, damping)
        }
        scene::Motor::Position { target, hertz, damping, max: Some(max) } => {
            Motor::position(target, hertz, damping, max)
        }
        scene::Motor::Drive { target, play, speed, stiffness, damping, per_mass, max } => {
            let motor =
                Motor::drive(target, speed, stiffness, damping, max.unwrap_or(f32::INFINITY))
                    .play(play[0], play[1]);
            with(
                motor,
                per_mass.then_some(Response::Acceleration { stiffness, damping }),
                Motor::response,
            )
        }
    }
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
        .gravity_scale(mover.gravity_scale)
        .reports_contacts(mover.reports_contacts)
        .user_data(mover.user_data);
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
