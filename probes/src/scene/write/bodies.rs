//! A body and its parts as TOML.

use glam::{Quat, Vec3};

use super::values::{Entries, List, Number, quoted};
use crate::scene::{Body, Collider, Filter, Material, Retuning, Shape};

pub fn body(body: &Body) -> Entries {
    let vector = |vector: Vec3| List(vector.to_array());
    let flags = |flags: [bool; 3]| format!("{flags:?}");
    Entries::default()
        .with("name", quoted(&body.name))
        .and(shape(&body.shape))
        .unless("kind", quoted(body.kind.name()), quoted("dynamic"))
        .with_any("mass", body.mass.map(Number))
        .with_any("centre_of_mass", body.centre_of_mass.map(vector))
        .with_any("inertia", body.inertia.map(vector))
        .unless("inertia_axes", List(body.inertia_axes.to_array()), List(Quat::IDENTITY.to_array()))
        .and(pose(body.position, body.rotation))
        .unless("velocity", vector(body.velocity), vector(Vec3::ZERO))
        .unless("spin", vector(body.spin), vector(Vec3::ZERO))
        .and(material(body.material(), Some(Material::default())))
        .unless("linear_damping", Number(body.linear_damping), Number(0.0))
        .unless("angular_damping", Number(body.angular_damping), Number(0.0))
        .unless("gravity_scale", Number(body.gravity_scale), Number(1.0))
        .unless("buoyancy", Number(body.buoyancy), Number(1.0))
        .unless("user_data", body.user_data, 0)
        .unless("locked_position", flags(body.locked_position), flags([false; 3]))
        .unless("locked_rotation", flags(body.locked_rotation), flags([false; 3]))
        .unless("filter", filter_table(body.filter), filter_table(Filter::BODY))
        .unless("sensor", body.sensor, false)
        .unless("reports_contacts", body.reports_contacts, false)
}

pub fn retuning(new: &Retuning) -> Entries {
    Entries::default()
        .with_any("kind", new.kind.map(|it| quoted(it.name())))
        .with_any("mass", new.mass.map(Number))
        .and(new.material.map(|it| material(it, None)).unwrap_or_default())
        .with_any("linear_damping", new.damping[0].map(Number))
        .with_any("angular_damping", new.damping[1].map(Number))
        .with_any("gravity_scale", new.gravity_scale.map(Number))
        .with_any("buoyancy", new.buoyancy.map(Number))
}

/// With both keys, even if they have their defaults.
pub fn whole_pose(position: Vec3, rotation: Quat) -> Entries {
    Entries::default()
        .with("position", List(position.to_array()))
        .with("rotation", List(rotation.to_array()))
}

pub fn part(part: &Collider) -> Entries {
    shape(&part.shape)
        .and(pose(part.position, part.rotation))
        .and(part.material.map(|it| material(it, None)).unwrap_or_default())
        .with_any("filter", part.filter.map(filter_table))
        .with_any("sensor", part.sensor)
        .with_any("density", part.density.map(Number))
}

fn shape(shape: &Shape) -> Entries {
    let (entries, table) = (Entries::default(), Entries::default());
    let lines = |items: Vec<String>| format!("[\n  {},\n]", items.join(",\n  "));
    match *shape {
        Shape::Sphere { radius } => entries.with("sphere", table.with("radius", Number(radius))),
        Shape::Capsule { radius, half_length } | Shape::Cylinder { radius, half_length } => {
            let table = table.with("radius", Number(radius));
            entries.with(shape.name(), table.with("half_length", Number(half_length)))
        }
        Shape::Box { size } => entries.with("box", table.with("size", List(size.to_array()))),
        Shape::Hull(ref hull) => {
            let points = hull.points().iter().map(|at| List(at.to_array()).to_string());
            entries.with("hull.points", lines(points.collect()))
        }
        Shape::Compound(ref parts) => {
            entries.with("parts", lines(parts.iter().map(|it| part(it).to_string()).collect()))
        }
    }
}

pub fn pose(position: Vec3, rotation: Quat) -> Entries {
    let entries = Entries::default().unless("position", List(position.to_array()), List([0.0; 3]));
    entries.unless("rotation", List(rotation.to_array()), List(Quat::IDENTITY.to_array()))
}

/// The keys in which it differs from the `default`, or with none, all of them.
pub fn material(material: Material, default: Option<Material>) -> Entries {
    let keyed = |it: Material| {
        [
            ("friction", Number(it.friction).to_string()),
            ("restitution", Number(it.restitution).to_string()),
            ("rolling_resistance", Number(it.rolling_resistance).to_string()),
            ("friction_rule", quoted(it.friction_rule.name()).to_string()),
            ("restitution_rule", quoted(it.restitution_rule.name()).to_string()),
        ]
    };
    let defaults = default.map(keyed).unwrap_or_default();
    let both = keyed(material).into_iter().zip(defaults);
    both.fold(Entries::default(), |all, ((key, own), (_, usual))| all.unless(key, own, usual))
}

pub fn filter_table(Filter { groups, meets }: Filter) -> String {
    format!("{{ groups = {groups:#x}, meets = {meets:#x} }}")
}
