//! A level's values as bytes. The layout is in `docs/maps.md`.

use glam::Quat;

use super::{
    Bound, Joint, Level, Mesh, Part, Prop, PropShape, Spawn, Water, WorldFileError, additions,
};
use crate::body::BodyKind;
use crate::filter::Filter;
use crate::joint::JointDef;
use crate::shape::Material;
use crate::snapshot::{Reader, SnapshotError, Writer, checked, require};

/// The reader is the snapshots', and so are its errors, until [`read`] renames them.
type Result<T> = std::result::Result<T, SnapshotError>;

const SPHERE: u8 = 0;
const CAPSULE: u8 = 1;
const BOX: u8 = 2;
const HULL: u8 = 3;
const CYLINDER: u8 = 4;
const COMPOUND: u8 = 5;

const DYNAMIC: u8 = 0;
const KINEMATIC: u8 = 1;
const FIXED: u8 = 2;

pub(super) fn write(level: &Level, out: &mut Writer) {
    let Level { gravity, meshes, bounds, waters, spawns, props, joints } = level;
    out.vector(*gravity);
    write_list(meshes, out, |Mesh { vertices, triangles, material }, out| {
        write_list(vertices, out, |&vertex, out| out.vector(vertex));
        write_list(triangles, out, |corners, out| corners.iter().for_each(|&at| out.whole(at)));
        out.floats(material.to_array());
    });
    write_list(bounds, out, |&Bound { point, normal, material }, out| {
        out.vector(point);
        out.vector(normal);
        out.floats(material.to_array());
    });
    write_list(waters, out, |&Water { centre, size }, out| {
        out.vector(centre);
        out.vector(size);
    });
    write_list(spawns, out, |Spawn { name, feet, facing }, out| {
        write_name(name, out);
        out.vector(*feet);
        out.vector(*facing);
    });
    write_list(props, out, write_prop);
    if additions::version_for(level) > 1 {
        additions::write(level, out);
        write_list(joints, out, |Joint { name, first, second, def }, out| {
            write_name(name, out);
            out.option(*first, Writer::whole);
            out.whole(*second);
            def.save(out);
        });
    }
}

fn write_list<T>(items: &[T], out: &mut Writer, write: impl Fn(&T, &mut Writer)) {
    out.count(items.len());
    items.iter().for_each(|item| write(item, out));
}

fn write_name(name: &str, out: &mut Writer) {
    write_list(name.as_bytes(), out, |&byte, out| out.byte(byte));
}

fn write_prop(prop: &Prop, out: &mut Writer) {
    write_name(&prop.name, out);
    write_shape(&prop.shape, out);
    out.byte(match prop.kind {
        BodyKind::Dynamic => DYNAMIC,
        BodyKind::Kinematic => KINEMATIC,
        BodyKind::Fixed => FIXED,
    });
    out.float(prop.mass.unwrap_or(0.0));
    out.vector(prop.position);
    out.floats(prop.rotation.to_array());
    out.vector(prop.velocity);
    out.vector(prop.spin);
    out.floats(prop.material.to_array());
    out.floats([prop.linear_damping, prop.angular_damping]);
}

fn write_shape(shape: &PropShape, out: &mut Writer) {
    match *shape {
        PropShape::Sphere { radius } => {
            out.byte(SPHERE);
            out.float(radius);
        }
        PropShape::Capsule { radius, half_length } => {
            out.byte(CAPSULE);
            out.floats([radius, half_length]);
        }
        PropShape::Box { size } => {
            out.byte(BOX);
            out.vector(size);
        }
        PropShape::Hull { ref points } => {
            out.byte(HULL);
            write_list(points, out, |&point, out| out.vector(point));
        }
        PropShape::Cylinder { radius, half_length } => {
            out.byte(CYLINDER);
            out.floats([radius, half_length]);
        }
        PropShape::Compound { ref parts } => {
            out.byte(COMPOUND);
            write_list(parts, out, |part, out| {
                write_shape(&part.shape, out);
                out.vector(part.position);
                out.floats(part.rotation.to_array());
                part.material.save(out);
                part.filter.save(out);
                out.flags([part.is_sensor]);
            });
        }
    }
}

pub(super) fn read(mut from: Reader) -> std::result::Result<Level, WorldFileError> {
    read_level(&mut from).map_err(|error| match error {
        SnapshotError::Malformed(what) => WorldFileError::Malformed(what),
        _ => WorldFileError::Damaged,
    })
}

fn read_level(from: &mut Reader) -> Result<Level> {
    let mut level = Level {
        gravity: from.vector()?,
        meshes: from.list(|from| {
            let vertices = from.list(Reader::vector)?;
            let triangles = from.list(|from| Ok([from.whole()?, from.whole()?, from.whole()?]))?;
            Ok(Mesh::new(vertices, triangles, read_material(from)?))
        })?,
        bounds: from
            .list(|from| Ok(Bound::new(from.vector()?, from.vector()?, read_material(from)?)))?,
        waters: from.list(|from| Ok(Water::new(from.vector()?, from.vector()?)))?,
        spawns: from
            .list(|from| Ok(Spawn::new(read_name(from)?, from.vector()?, from.vector()?)))?,
        props: from.list(read_prop)?,
        joints: Vec::new(),
    };
    if from.version() > 1 {
        additions::read(&mut level, from)?;
        level.joints = from.list(|from| {
            Ok(Joint::new(
                read_name(from)?,
                from.option(Reader::whole)?,
                from.whole()?,
                JointDef::load(from)?,
            ))
        })?;
    }
    require(from.is_empty(), "length")?;
    Ok(level)
}

fn read_name(from: &mut Reader) -> Result<String> {
    checked(String::from_utf8(from.list(Reader::byte)?), "name")
}

fn read_material(from: &mut Reader) -> Result<Material> {
    checked(Material::from_array(from.floats()?), "material")
}

fn read_prop(from: &mut Reader) -> Result<Prop> {
    let name = read_name(from)?;
    let shape = match from.byte()? {
        COMPOUND if from.version() > 1 => PropShape::Compound { parts: from.list(read_part)? },
        kind => read_shape(kind, from)?,
    };
    Ok(Prop {
        kind: match from.byte()? {
            DYNAMIC => BodyKind::Dynamic,
            KINEMATIC => BodyKind::Kinematic,
            FIXED => BodyKind::Fixed,
            _ => return Err(SnapshotError::Malformed("kind of body")),
        },
        mass: Some(from.float()?).filter(|&mass| mass != 0.0),
        position: from.vector()?,
        rotation: Quat::from_array(from.floats()?),
        velocity: from.vector()?,
        spin: from.vector()?,
        material: read_material(from)?,
        linear_damping: from.float()?,
        angular_damping: from.float()?,
        ..Prop::new(name, shape)
    })
}

fn read_part(from: &mut Reader) -> Result<Part> {
    Ok(Part {
        shape: read_shape(from.byte()?, from)?,
        position: from.vector()?,
        rotation: Quat::from_array(from.floats()?),
        material: Material::load(from)?,
        filter: Filter::load(from)?,
        is_sensor: from.flags()? == [true],
    })
}

fn read_shape(kind: u8, from: &mut Reader) -> Result<PropShape> {
    Ok(match kind {
        SPHERE => PropShape::Sphere { radius: from.float()? },
        CAPSULE => PropShape::Capsule { radius: from.float()?, half_length: from.float()? },
        BOX => PropShape::Box { size: from.vector()? },
        HULL => PropShape::Hull { points: from.list(Reader::vector)? },
        CYLINDER => PropShape::Cylinder { radius: from.float()?, half_length: from.float()? },
        _ => return Err(SnapshotError::Malformed("kind of shape")),
    })
}
