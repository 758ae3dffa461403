//! A body in a snapshot.

use glam::Vec3;

use super::colliders::Compound;
use super::mass::{self, Overrides};
use super::{Activity, Body, BodyKind, Collider, ColliderId, Colliders, Locks, Surface, Target};
use crate::error::{Error, each_within, in_range, no_longer_than};
use crate::filter::Filter;
use crate::limits::{MAX_COLLIDERS, MAX_HALF_SIZE, MAX_RATE, MAX_ROLL, MAX_SPEED};
use crate::shape::{Material, ShapeReader, ShapeWriter};
use crate::snapshot::{FARTHEST, Reader, SnapshotError, Writer, checked, require};
use crate::tape::{wire_choice, wire_fields};

const KINDS: [BodyKind; 3] = [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed];
/// Added to the kind of a body that has any of the things that few do.
const HAS_MORE: u8 = 4;
const HAS_USER_DATA: u8 = 8;
/// Kilograms. Wider than what can be given, since a mass may come of a volume.
const MASSES: [f32; 2] = [1e-30, 1e30];

wire_choice!(BodyKind, KINDS, "kind");
wire_fields!(Overrides { centre, inertia, inertia_axes });

fn is_set(values: &[f32]) -> bool {
    values.iter().any(|value| value.to_bits() != 0)
}

fn flatten([a, b]: [Vec3; 2]) -> [f32; 6] {
    [a.x, a.y, a.z, b.x, b.y, b.z]
}

/// What is zero or the default takes a flag and no more.
pub fn save_body(body: &Body, shapes: &mut ShapeWriter, out: &mut Writer) {
    let first = &body.colliders()[0];
    let has_more = body.colliders.compound().is_some()
        || first.material.rules_to_byte() != 0
        || body.gravity_scale != 1.0
        || body.buoyancy != 1.0
        || body.target != Target::None
        || body.locks != Locks::default();
    shapes.write(&first.shape, out);
    let (motion, drive) = (flatten([body.velocity, body.spin]), flatten(body.drive));
    let [is_moving, is_driven, is_damped] = [&motion[..], &drive, &body.damping].map(is_set);
    let (has_material, has_filter) =
        (first.material != Material::default(), first.filter != Filter::default());
    let kind = KINDS.iter().take_while(|&&kind| kind != body.kind).count() as u8;
    let user_data = Some(body.user_data).filter(|&it| it != 0);
    out.byte(kind | if has_more { HAS_MORE } else { 0 } | user_data.map_or(0, |_| HAS_USER_DATA));
    user_data.into_iter().for_each(|it| out.long(it));
    out.flags([
        first.is_sensor,
        body.reports,
        is_moving,
        is_driven,
        is_damped,
        has_material,
        has_filter,
        body.is_placed,
    ]);
    out.float(body.mass);
    out.wide_vector(body.position);
    out.floats(body.rotation.to_array());
    let material = first.material.to_array();
    let parts = [&motion[..], &drive, &body.damping, &material];
    for (part, is_kept) in parts.into_iter().zip([is_moving, is_driven, is_damped, has_material]) {
        part.iter().filter(|_| is_kept).for_each(|&value| out.float(value));
    }
    if has_filter {
        first.filter.save(out);
    }
    match body.activity {
        Activity::Static => out.whole(0),
        Activity::Awake { .. } => {
            out.whole(1);
            out.float(body.still_time);
        }
        Activity::Asleep { next } => out.whole(next + 2),
    }
    if has_more {
        out.float(body.gravity_scale);
        body.locks.into_iter().for_each(|axes| out.flags(axes));
        out.byte(first.material.rules_to_byte());
        let [is_set, is_reached] = [Target::Set, Target::Reached].map(|it| body.target == it);
        out.flags([body.colliders.compound().is_some(), body.buoyancy != 1.0, is_set, is_reached]);
        if body.buoyancy != 1.0 {
            out.float(body.buoyancy);
        }
        body.colliders.compound().into_iter().for_each(|it| save_compound(it, shapes, out));
    }
}

fn save_compound(compound: &Compound, shapes: &mut ShapeWriter, out: &mut Writer) {
    let Overrides { centre, inertia, inertia_axes } = compound.overrides;
    out.whole(compound.next_id.0);
    [centre, inertia].into_iter().for_each(|it| out.option(it, Writer::vector));
    out.floats(inertia_axes.to_array());
    out.count(compound.colliders.len());
    for collider in &compound.colliders {
        out.whole(collider.id.0);
        shapes.write(&collider.shape, out);
        out.vector(collider.position);
        out.floats(collider.rotation.to_array());
        collider.material.save(out);
        collider.filter.save(out);
        out.flags([collider.is_sensor]);
        out.float(collider.mass);
    }
}

fn load_compound(shapes: &mut ShapeReader, from: &mut Reader) -> Result<Colliders, SnapshotError> {
    let next_id = ColliderId(from.whole()?);
    let (centre, inertia) = (from.option(Reader::vector)?, from.option(Reader::vector)?);
    let overrides = Overrides { centre, inertia, inertia_axes: from.rotation()? };
    let list = from.list(|from| {
        Ok(Collider {
            id: ColliderId(from.whole()?),
            shape: shapes.read(from)?,
            position: checked(each_within("", from.vector()?, MAX_HALF_SIZE), "collider")?,
            rotation: from.rotation()?,
            material: Material::load(from)?,
            filter: Filter::load(from)?,
            is_sensor: from.flags()? == [true],
            mass: checked(in_range("", from.float()?, 0.0, MASSES[1]), "collider")?,
        })
    })?;
    let is_numbered = list.iter().map(|it| it.id).chain([next_id]).is_sorted_by(|a, b| a < b);
    require(is_numbered && list.len() <= MAX_COLLIDERS && mass::total(&list) > 0.0, "collider")?;
    Ok(Colliders::new(list, next_id, checked(overrides.checked(), "mass property")?))
}

pub fn load_body(shapes: &mut ShapeReader, from: &mut Reader) -> Result<Body, SnapshotError> {
    let shape = shapes.read(from)?;
    let byte = from.byte()?;
    let kind = *KINDS
        .get(usize::from(byte & !(HAS_MORE | HAS_USER_DATA)))
        .ok_or(SnapshotError::Malformed("kind"))?;
    let user_data = if byte & HAS_USER_DATA != 0 { from.long()? } else { 0 };
    let [is_sensor, reports, is_moving, is_driven, is_damped, has_material, has_filter, is_placed] =
        from.flags()?;
    let mut first = Collider::new(shape, Surface { is_sensor, ..Surface::default() });
    let mut body = Body {
        kind,
        reports,
        is_placed,
        user_data,
        ..Body::at_rest(Colliders::plain(first.clone()))
    };
    body.mass = from.float()?;
    body.position = from.position()?;
    body.rotation = from.rotation()?;
    if is_moving {
        (body.velocity, body.spin) = (from.vector()?, from.vector()?);
    }
    if is_driven {
        body.drive = [from.vector()?, from.vector()?];
    }
    if is_damped {
        body.damping = from.floats()?;
    }
    if has_material {
        first.material = checked(Material::from_array(from.floats()?), "material")?;
    }
    if has_filter {
        first.filter = Filter::load(from)?;
    }
    match from.whole()? {
        0 => {}
        1 => (body.activity, body.still_time) = (Activity::Awake { slot: 0 }, from.float()?),
        next => body.activity = Activity::Asleep { next: next - 2 },
    }
    let mut compound = None;
    if byte & HAS_MORE != 0 {
        (body.gravity_scale, body.locks) = (from.float()?, [from.flags()?, from.flags()?]);
        first.material = first.material.load_rules(from)?;
        let [is_compound, has_buoyancy, is_set, is_reached] = from.flags()?;
        if has_buoyancy {
            body.buoyancy = from.float()?;
        }
        body.target = match (is_set, is_reached) {
            (true, _) => Target::Set,
            (_, true) => Target::Reached,
            _ => Target::None,
        };
        compound = is_compound.then(|| load_compound(shapes, from)).transpose()?;
    }
    body.colliders =
        compound.unwrap_or_else(|| Colliders::plain(Collider { mass: body.mass, ..first }));
    checked(check_ranges(&body), "number in a body")?;
    require(is_consistent(&body), "state of motion")?;
    Ok(body)
}

fn check_ranges(body: &Body) -> Result<(), Error> {
    in_range("mass", body.mass, MASSES[0], MASSES[1])?;
    super::checked_gravity_scale(body.gravity_scale)?;
    super::checked_buoyancy(body.buoyancy)?;
    each_within("position", body.position(), FARTHEST)?;
    for (motion, scale) in [([body.velocity, body.spin], 1.0), (body.drive, MAX_RATE as f32)] {
        // Holding a vector to a limit can leave it a few roundings past.
        no_longer_than("velocity", motion[0], MAX_SPEED * scale * 1.001)?;
        no_longer_than("spin", motion[1], MAX_ROLL * scale * 1.01)?;
    }
    super::checked_damping(body.damping).map(drop)
}

fn is_consistent(body: &Body) -> bool {
    let is_driven = body.drive != [Vec3::ZERO; 2];
    let is_still = [body.velocity, body.spin] == [Vec3::ZERO; 2] && !is_driven;
    match body.activity {
        Activity::Static => is_still && !body.is_dynamic(),
        Activity::Awake { .. } => body.is_dynamic() || (body.kind != BodyKind::Fixed && !is_driven),
        Activity::Asleep { .. } => is_still && body.is_dynamic(),
    }
}
