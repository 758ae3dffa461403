//! A baked level, and any other of the engine's values, in a scene's terms.

use firkin_engine as engine;
use firkin_engine::level::{self, Level, Prop, PropShape};

use super::{
    Axis, Body, BodyKind, Collider, Combine, Filter, Freedom, HullPoints, Joint, JointKind,
    MapForm, MapPiece, Material, Mesh, Motor, Scene, Shape, Water,
};

const KEEPS_UP: &str = "a scene can say all that a level can";

impl Scene {
    /// The level's map, water, bodies, joints and gravity. Its spawn markers make no players.
    pub fn of_level(level: &Level, ticks: u32) -> Self {
        let meshes = level.meshes.iter().map(|mesh| {
            let (vertices, triangles) = (mesh.vertices.clone(), mesh.triangles.clone());
            piece(MapForm::Mesh(Mesh { vertices, triangles }), mesh.material)
        });
        let bounds = level.bounds.iter().map(|bound| MapPiece {
            position: bound.point,
            ..piece(MapForm::Bound { normal: bound.normal }, bound.material)
        });
        let name = |index: u32| level.props[index as usize].name.as_str();
        let water = level.waters.iter().map(|it| Water { size: it.size, position: it.centre });
        Self {
            gravity: level.gravity,
            map: meshes.chain(bounds).collect(),
            water: water.collect(),
            bodies: level.props.iter().map(body).collect(),
            joints: level
                .joints
                .iter()
                .map(|it| joint(&it.name, it.first.map(name), name(it.second), &it.def))
                .collect(),
            ..Self::new(ticks)
        }
    }
}

pub fn piece(form: MapForm, made_of: engine::Material) -> MapPiece {
    let mut piece = MapPiece::new(form);
    piece.set_material(material(made_of));
    piece
}

pub fn material(material: engine::Material) -> Material {
    let rule = |rule| match rule {
        engine::Combine::Usual => Combine::Usual,
        engine::Combine::WeakAverage => Combine::WeakAverage,
        engine::Combine::Multiply => Combine::Multiply,
        engine::Combine::Maximum => Combine::Maximum,
        engine::Combine::Minimum => Combine::Minimum,
        engine::Combine::Average => Combine::Average,
        _ => unreachable!("{KEEPS_UP}"),
    };
    Material {
        friction: material.friction(),
        restitution: material.restitution(),
        rolling_resistance: material.rolling_resistance(),
        friction_rule: rule(material.friction_rule()),
        restitution_rule: rule(material.restitution_rule()),
    }
}

pub fn filter(filter: engine::Filter) -> Filter {
    Filter { groups: filter.groups(), meets: filter.meets() }
}

fn shape(of: &PropShape) -> Shape {
    let collider = |part: &level::Part| Collider {
        position: part.position,
        rotation: part.rotation,
        material: Some(material(part.material)),
        filter: Some(filter(part.filter)),
        sensor: Some(part.is_sensor),
        ..Collider::new(shape(&part.shape))
    };
    match *of {
        PropShape::Sphere { radius } => Shape::Sphere { radius },
        PropShape::Capsule { radius, half_length } => Shape::Capsule { radius, half_length },
        PropShape::Box { size } => Shape::Box { size },
        PropShape::Hull { ref points } => Shape::Hull(HullPoints::new(points.clone())),
        PropShape::Cylinder { radius, half_length } => Shape::Cylinder { radius, half_length },
        PropShape::Compound { ref parts } => Shape::Compound(parts.iter().map(collider).collect()),
        _ => unreachable!("{KEEPS_UP}"),
    }
}

pub fn kind(kind: engine::BodyKind) -> BodyKind {
    match kind {
        engine::BodyKind::Dynamic => BodyKind::Dynamic,
        engine::BodyKind::Kinematic => BodyKind::Kinematic,
        engine::BodyKind::Fixed => BodyKind::Fixed,
        _ => unreachable!("{KEEPS_UP}"),
    }
}

pub fn body(prop: &Prop) -> Body {
    let mut body = Body {
        kind: kind(prop.kind),
        mass: prop.mass,
        centre_of_mass: prop.centre_of_mass,
        inertia: prop.inertia,
        inertia_axes: prop.inertia_axes,
        position: prop.position,
        rotation: prop.rotation,
        velocity: prop.velocity,
        spin: prop.spin,
        linear_damping: prop.linear_damping,
        angular_damping: prop.angular_damping,
        gravity_scale: prop.gravity_scale,
        locked_position: prop.locked_position,
        locked_rotation: prop.locked_rotation,
        filter: filter(prop.filter),
        sensor: prop.is_sensor,
        ..Body::new(&prop.name, shape(&prop.shape))
    };
    body.set_material(material(prop.material));
    body
}

/// Every kind is a generic joint with some axes locked, but for the rod that a bare distance joint is.
pub fn joint(name: &str, from: Option<&str>, to: &str, def: &engine::JointDef) -> Joint {
    let kind = match def.kind {
        engine::JointKind::Distance => JointKind::Distance,
        _ => JointKind::Generic,
    };
    let ([first, second], freedoms) = (def.frames, def.freedoms.iter().map(freedom));
    Joint {
        name: name.into(),
        rotation: first.rotation,
        second_anchor: Some(second.position),
        second_rotation: Some(second.rotation),
        axes: Axis::all().zip(freedoms).filter(|it| it.1 != Freedom::default()).collect(),
        breaks_at: def.breaking.map(finite),
        collide: def.collides,
        ..Joint::new(kind, from, to, first.position.as_dvec3())
    }
}

fn finite(most: f32) -> Option<f32> {
    most.is_finite().then_some(most)
}

pub fn freedom(freedom: &engine::Freedom) -> Freedom {
    let motor =
        freedom.motor.map(|engine::Motor { target, play, speed, response, max, .. }| {
            let drive = |stiffness, damping, per_mass| Motor::Drive {
                target,
                play,
                speed,
                stiffness,
                damping,
                per_mass,
                max: finite(max),
            };
            match response {
                engine::Response::Rigid => Motor::Speed { speed, max },
                engine::Response::Force { stiffness, damping } => drive(stiffness, damping, false),
                engine::Response::Acceleration { stiffness, damping } => {
                    drive(stiffness, damping, true)
                }
                engine::Response::Tuned { hertz, damping_ratio }
                    if speed == 0.0 && play == [0.0; 2] =>
                {
                    Motor::Position { target, hertz, damping: damping_ratio, max: finite(max) }
                }
                engine::Response::Tuned { hertz, damping_ratio } => {
                    let rate = std::f32::consts::TAU * hertz;
                    drive(rate * rate, 2.0 * rate * damping_ratio, true)
                }
                _ => unreachable!("{KEEPS_UP}"),
            }
        });
    Freedom {
        limits: freedom.limits,
        motor,
        friction: Some(freedom.friction).filter(|&it| it > 0.0),
    }
}
