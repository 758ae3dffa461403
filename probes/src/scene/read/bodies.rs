//! Reading a `[[body]]`, its shape or its parts, and materials.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::Result;
use super::node::{Node, Table};
use super::quantities::span;
use crate::scene::{
    Body, BodyKind, Collider, Combine, Fault, Filter, HullPoints, Material, Outfit, Retuning,
    Shape, Tuning, limits,
};

const SHAPES: [&str; 5] = ["sphere", "capsule", "box", "cylinder", "hull"];
pub(super) const MATERIAL_KEYS: [&str; 5] =
    ["friction", "restitution", "rolling_resistance", "friction_rule", "restitution_rule"];
const OF_A_BODY_OR_PART: [&str; 4] = ["position", "rotation", "filter", "sensor"];
const OF_A_BODY: [&str; 16] = [
    "parts",
    "kind",
    "mass",
    "centre_of_mass",
    "inertia",
    "inertia_axes",
    "velocity",
    "spin",
    "linear_damping",
    "angular_damping",
    "gravity_scale",
    "buoyancy",
    "user_data",
    "locked_position",
    "locked_rotation",
    "reports_contacts",
];

pub(super) fn body_keys() -> Vec<&'static str> {
    [&["name"][..], &SHAPES, &OF_A_BODY, &OF_A_BODY_OR_PART, &MATERIAL_KEYS].concat()
}

pub(super) fn read_body(table: &Table<'_>, name: String) -> Result<Body> {
    let shape = table.only_shape(&[&SHAPES[..], &["parts"]].concat())?;
    let material = read_material(table, Material::default())?;
    let mut body = match shape.key {
        "parts" => Body::new(name, read_parts(shape, material)?),
        _ => Body::new(name, read_shape(shape)?),
    };
    body.set_material(material);
    let (new, mut tuning) = (read_retuning(table, material)?, Tuning::of(&body));
    tuning.apply(&new);
    (body.kind, body.gravity_scale, body.buoyancy) =
        (tuning.kind, tuning.gravity_scale, tuning.buoyancy);
    ([body.linear_damping, body.angular_damping], body.mass) = (tuning.damping, new.mass);
    table.set(&mut body.user_data, "user_data", read_user_data)?;
    table.set(&mut body.position, "position", Node::position)?;
    table.set(&mut body.rotation, "rotation", Node::rotation)?;
    table.set(&mut body.velocity, "velocity", |node| {
        read_motion(node, body.kind, limits::MAX_SPEED, "m/s")
    })?;
    table.set(&mut body.spin, "spin", |node| {
        read_motion(node, body.kind, limits::MAX_SPIN, "rad/s")
    })?;
    let locks = |node: Node<'_>| node.array("three flags, for x, y and z", Node::flag);
    table.set(&mut body.locked_position, "locked_position", locks)?;
    table.set(&mut body.locked_rotation, "locked_rotation", locks)?;
    table.set(&mut body.filter, "filter", read_filter)?;
    table.set(&mut body.sensor, "sensor", Node::flag)?;
    table.set(&mut body.reports_contacts, "reports_contacts", Node::flag)?;
    read_mass(table, shape, &mut body)?;
    Ok(body)
}

/// Of the keys that a body and its events share. What the table leaves out of a material is as in `material`.
pub(super) fn read_retuning(table: &Table<'_>, material: Material) -> Result<Retuning> {
    let kinds = BodyKind::ALL.map(|kind| (kind, kind.name()));
    let number = |key, range: RangeInclusive<f32>| table.read(key, |node| node.number(range, ""));
    let has_material = !table.present(&MATERIAL_KEYS).is_empty();
    Ok(Retuning {
        kind: table.read("kind", |node| node.choose("kind of body", node.string()?, &kinds))?,
        mass: table.read("mass", |node| node.number(limits::MASS, "kg"))?,
        material: has_material.then(|| read_material(table, material)).transpose()?,
        damping: [
            number("linear_damping", limits::DAMPING)?,
            number("angular_damping", limits::DAMPING)?,
        ],
        gravity_scale: number("gravity_scale", limits::BODY_GRAVITY_SCALE)?,
        buoyancy: number("buoyancy", limits::BUOYANCY)?,
    })
}

pub(super) fn read_user_data(node: Node<'_>) -> Result<u64> {
    let expected = || format!("a whole number from 0 to {}", u64::MAX);
    let whole: i128 = node.float().ok_or_else(|| node.wrong_type(expected()))?;
    whole.try_into().map_err(|_| node.out_of_range(expected()))
}

fn read_mass(table: &Table<'_>, shape: Node<'_>, body: &mut Body) -> Result<()> {
    body.centre_of_mass =
        table.read("centre_of_mass", |node| node.vector(*limits::HALF_SIZE.end(), "m"))?;
    let moment = |node: Node<'_>| node.number(limits::INERTIA, "kg m²");
    body.inertia =
        table.read("inertia", |node| node.array("three moments", moment).map(Vec3::from))?;
    table.set(&mut body.inertia_axes, "inertia_axes", |node| match body.inertia {
        Some(_) => node.rotation(),
        None => Err(node.error(Fault::NeedsKey { key: "inertia_axes", needed: "inertia" })),
    })?;
    let outfit = Outfit::of(body);
    if let Some(node) = table.get("mass") {
        if outfit.colliders.iter().any(|it| it.mass < 0.0 || (it.mass == 0.0 && !it.sensor)) {
            let parts = outfit.colliders.iter().map(|it| it.mass).filter(|&it| it > 0.0).sum();
            return Err(node.error(Fault::PartsOutweighBody { value: node.quote(), parts }));
        }
    } else if body.kind == BodyKind::Dynamic && !limits::MASS.contains(&(outfit.mass() as f32)) {
        let (mass, expected) = (outfit.mass(), span(&limits::MASS, "kg"));
        return Err(shape.error(Fault::DerivedMass { mass, expected }));
    }
    Ok(())
}

/// What the table leaves out is as in `material`.
pub(super) fn read_material(table: &Table<'_>, mut material: Material) -> Result<Material> {
    table.set(&mut material.friction, "friction", |node| node.number(limits::FRICTION, ""))?;
    table.set(&mut material.restitution, "restitution", |node| {
        node.number(limits::RESTITUTION, "")
    })?;
    table.set(&mut material.rolling_resistance, "rolling_resistance", |node| {
        node.number(limits::ROLLING_RESISTANCE, "")
    })?;
    let rule = |node: Node<'_>| node.choose("rule", node.string()?, &Combine::NAMED);
    table.set(&mut material.friction_rule, "friction_rule", rule)?;
    table.set(&mut material.restitution_rule, "restitution_rule", rule)?;
    Ok(material)
}

pub(super) fn read_filter(node: Node<'_>) -> Result<Filter> {
    let (table, mut filter) = (node.table(&["groups", "meets"])?, Filter::BODY);
    table.set(&mut filter.groups, "groups", |node| node.whole(0..=u32::MAX))?;
    table.set(&mut filter.meets, "meets", |node| node.whole(0..=u32::MAX))?;
    Ok(filter)
}

fn read_parts(node: Node<'_>, material: Material) -> Result<Shape> {
    let parts = node.list("a list such as [{ sphere = { radius = 1 }, position = [0, 1, 0] }]")?;
    if !(1..=limits::MAX_COLLIDERS).contains(&parts.len()) {
        return Err(node.error(Fault::PartCount { count: parts.len() }));
    }
    parts.map(|part| read_part(part, material)).collect::<Result<_>>().map(Shape::Compound)
}

/// `material` is its body's.
pub(super) fn read_part(node: Node<'_>, material: Material) -> Result<Collider> {
    let keys = [&SHAPES[..], &OF_A_BODY_OR_PART, &MATERIAL_KEYS, &["density"]];
    let table = node.table(&keys.concat())?;
    let mut part = Collider::new(read_shape(table.only_shape(&SHAPES)?)?);
    table.set(&mut part.position, "position", |node| node.vector(*limits::HALF_SIZE.end(), "m"))?;
    table.set(&mut part.rotation, "rotation", Node::rotation)?;
    if !table.present(&MATERIAL_KEYS).is_empty() {
        part.material = Some(read_material(&table, material)?);
    }
    part.filter = table.read("filter", read_filter)?;
    part.sensor = table.read("sensor", Node::flag)?;
    part.density = table.read("density", |node| node.number(limits::PART_DENSITY, "kg/m³"))?;
    Ok(part)
}

fn read_shape(node: Node<'_>) -> Result<Shape> {
    let half_size = |table: &Table<'_>, key| table.require(key)?.number(limits::HALF_SIZE, "m");
    Ok(match node.key {
        "sphere" => Shape::Sphere { radius: half_size(&node.table(&["radius"])?, "radius")? },
        "hull" => read_hull(node)?,
        "box" => {
            Shape::Box { size: node.table(&["size"])?.require("size")?.lengths(limits::BOX_SIZE)? }
        }
        key => {
            let table = node.table(&["radius", "half_length"])?;
            let (radius, half_length) =
                (half_size(&table, "radius")?, half_size(&table, "half_length")?);
            match key {
                "capsule" => Shape::Capsule { radius, half_length },
                _ => Shape::Cylinder { radius, half_length },
            }
        }
    })
}

fn read_hull(node: Node<'_>) -> Result<Shape> {
    let (farthest, list) = (*limits::HALF_SIZE.end(), node.table(&["points"])?.require("points")?);
    let coordinate = |node: Node<'_>| node.number(-farthest..=farthest, "m");
    let point = |node: Node<'_>| node.array("three numbers, [x, y, z]", coordinate).map(Vec3::from);
    let points: Vec<_> = list.list("a list of [x, y, z]")?.map(point).collect::<Result<_>>()?;
    // Only building it shows whether it is too flat, or has too many corners.
    firkin_engine::Shape::hull(&points).map_err(|cause| list.error(Fault::BadHull { cause }))?;
    Ok(Shape::Hull(HullPoints::new(points)))
}

/// A velocity or a spin.
fn read_motion(node: Node<'_>, kind: BodyKind, fastest: f32, unit: &str) -> Result<Vec3> {
    let motion = node.vector(fastest, unit)?;
    if kind == BodyKind::Fixed && motion != Vec3::ZERO {
        return Err(node.error(Fault::FixedBodyMoves { key: node.key.into(), value: node.quote() }));
    }
    Ok(motion)
}
