//! A baked level as a scene.

use firkin_engine::BodyKind as Kind;
use firkin_engine::Material;
use firkin_engine::level::{Level, Prop, PropShape};

use super::{Body, BodyKind, HullPoints, MapForm, MapPiece, Mesh, Scene, Shape, Water};

impl Scene {
    /// The level's map, water, bodies and gravity. Its spawn markers make no players.
    pub fn of_level(level: &Level, ticks: u32) -> Self {
        let meshes = level.meshes.iter().map(|mesh| {
            let (vertices, triangles) = (mesh.vertices.clone(), mesh.triangles.clone());
            piece(MapForm::Mesh(Mesh { vertices, triangles }), mesh.material)
        });
        let bounds = level.bounds.iter().map(|bound| MapPiece {
            position: bound.point,
            ..piece(MapForm::Bound { normal: bound.normal }, bound.material)
        });
        let water = level.waters.iter().map(|it| Water { size: it.size, position: it.centre });
        Self {
            gravity: level.gravity,
            map: meshes.chain(bounds).collect(),
            water: water.collect(),
            bodies: level.props.iter().map(body).collect(),
            ..Self::new(ticks)
        }
    }
}

fn piece(form: MapForm, material: Material) -> MapPiece {
    MapPiece {
        friction: material.friction(),
        restitution: material.restitution(),
        rolling_resistance: material.rolling_resistance(),
        ..MapPiece::new(form)
    }
}

fn body(prop: &Prop) -> Body {
    let shape = match prop.shape {
        PropShape::Sphere { radius } => Shape::Sphere { radius },
        PropShape::Capsule { radius, half_length } => Shape::Capsule { radius, half_length },
        PropShape::Box { size } => Shape::Box { size },
        PropShape::Hull { ref points } => Shape::Hull(HullPoints::new(points.clone())),
        PropShape::Cylinder { radius, half_length } => Shape::Cylinder { radius, half_length },
        _ => unreachable!("a scene has every shape that the engine has"),
    };
    Body {
        kind: match prop.kind {
            Kind::Dynamic => BodyKind::Dynamic,
            Kind::Kinematic => BodyKind::Kinematic,
            Kind::Fixed => BodyKind::Fixed,
            _ => unreachable!("a scene has every kind of body that the engine has"),
        },
        mass: prop.mass,
        position: prop.position,
        rotation: prop.rotation,
        velocity: prop.velocity,
        spin: prop.spin,
        friction: prop.material.friction(),
        restitution: prop.material.restitution(),
        rolling_resistance: prop.material.rolling_resistance(),
        linear_damping: prop.linear_damping,
        angular_damping: prop.angular_damping,
        ..Body::new(&prop.name, shape)
    }
}
