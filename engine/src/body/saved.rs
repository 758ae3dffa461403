//! A body in a snapshot.

use glam::{Quat, Vec3};

use super::{Activity, Body, BodyKind};
use crate::error::{Error, each_within, in_range, no_longer_than};
use crate::filter::Filter;
use crate::limits::{MAX_DAMPING, MAX_RATE, MAX_ROLL, MAX_SPEED};
use crate::math::rotation;
use crate::shape::{Material, ShapeReader, ShapeWriter};
use crate::snapshot::{FARTHEST, Reader, SnapshotError, Writer, checked, require};

const KINDS: [BodyKind; 3] = [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed];
/// Kilograms. Wider than what can be given, since a mass may come of a volume.
const MASSES: [f32; 2] = [1e-9, 1e16];

impl Body {
    pub(crate) fn save(&self, shapes: &mut ShapeWriter, out: &mut Writer) {
        shapes.write(self.shape(), out);
        save_body(self, out);
    }

    pub(crate) fn load(shapes: &mut ShapeReader, from: &mut Reader) -> Result<Self, SnapshotError> {
        load_body(shapes, from)
    }
}

fn is_set(values: &[f32]) -> bool {
    values.iter().any(|value| value.to_bits() != 0)
}

fn flatten([a, b]: [Vec3; 2]) -> [f32; 6] {
    [a.x, a.y, a.z, b.x, b.y, b.z]
}

/// What is zero or the default takes a flag and no more.
fn save_body(body: &Body, out: &mut Writer) {
    let (motion, drive) = (flatten([body.velocity, body.spin]), flatten(body.drive));
    let [is_moving, is_driven, is_damped] = [&motion[..], &drive, &body.damping].map(is_set);
    let (has_material, has_filter) =
        (body.collider.material != Material::default(), body.collider.filter != Filter::default());
    out.byte(KINDS.iter().take_while(|&&kind| kind != body.kind).count() as u8);
    out.flags([
        body.collider.is_sensor,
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
    let material = body.collider.material.to_array();
    let parts = [&motion[..], &drive, &body.damping, &material];
    for (part, is_kept) in parts.into_iter().zip([is_moving, is_driven, is_damped, has_material]) {
        part.iter().filter(|_| is_kept).for_each(|&value| out.float(value));
    }
    if has_filter {
        out.whole(body.collider.filter.groups());
        out.whole(!body.collider.filter.meets());
    }
    match body.activity {
        Activity::Static => out.whole(0),
        Activity::Awake { .. } => {
            out.whole(1);
            out.float(body.still_time);
        }
        Activity::Asleep { next } => out.whole(next + 2),
    }
}

fn load_body(shapes: &mut ShapeReader, from: &mut Reader) -> Result<Body, SnapshotError> {
    let shape = shapes.read(from)?;
    let kind = *KINDS.get(usize::from(from.byte()?)).ok_or(SnapshotError::Malformed("kind"))?;
    let [is_sensor, reports, is_moving, is_driven, is_damped, has_material, has_filter, is_placed] =
        from.flags()?;
    let mut body = Body { kind, reports, is_placed, ..Body::at_rest(shape) };
    body.collider.is_sensor = is_sensor;
    body.mass = from.float()?;
    body.position = from.position()?;
    body.rotation = Quat::from_array(from.floats()?);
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
        body.collider.material = checked(Material::from_array(from.floats()?), "material")?;
    }
    if has_filter {
        body.collider.filter = Filter::new(from.whole()?, !from.whole()?);
    }
    match from.whole()? {
        0 => {}
        1 => (body.activity, body.still_time) = (Activity::Awake { slot: 0 }, from.float()?),
        next => body.activity = Activity::Asleep { next: next - 2 },
    }
    checked(check_ranges(&body), "number in a body")?;
    require((rotation::length(body.rotation) - 1.0).abs() < 1e-5, "rotation")?;
    require(is_consistent(&body), "state of motion")?;
    Ok(body)
}

fn check_ranges(body: &Body) -> Result<(), Error> {
    in_range("mass", body.mass, MASSES[0], MASSES[1])?;
    each_within("position", body.position(), FARTHEST)?;
    for (motion, scale) in [([body.velocity, body.spin], 1.0), (body.drive, MAX_RATE as f32)] {
        // Holding a vector to a limit can leave it a few roundings past.
        no_longer_than("velocity", motion[0], MAX_SPEED * scale * 1.001)?;
        no_longer_than("spin", motion[1], MAX_ROLL * scale * 1.01)?;
    }
    body.damping.iter().try_for_each(|&rate| in_range("damping", rate, 0.0, MAX_DAMPING).map(drop))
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
