//! A world as a snapshot, and back. The broad phase is not saved: its shape never reaches the physics.

use glam::{Quat, Vec3};

use super::body::{Activity, Body, BodyId, BodyKind};
use super::events::{Against, Events, Touch};
use super::rests::Rests;
use super::world::{World, WorldSettings};
use super::{Bodies, warm_start};
use crate::error::{Error, each_within, in_range, no_longer_than};
use crate::filter::Filter;
use crate::limits::{MAX_BODIES, MAX_DAMPING, MAX_RATE, MAX_ROLL, MAX_SPEED};
use crate::math::rotation;
use crate::shape::{Material, ShapeReader, ShapeWriter};
use crate::slots::{Key, Slots};
use crate::snapshot::{self, FARTHEST, Reader, SnapshotError, Subject, Writer, checked, require};

const WORLD: Subject = Subject { tag: 0, name: "world" };
const KINDS: [BodyKind; 3] = [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed];
/// Kilograms. Wider than what can be given, since a mass may come of a volume.
const MASSES: [f32; 2] = [1e-9, 1e16];

/// All of a world that a snapshot holds, read and checked.
pub struct Saved {
    settings: WorldSettings,
    bodies: Bodies,
    touches: Vec<Touch>,
}

impl World {
    /// Its settings and bodies as bytes, without the map. They are the same on every machine.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.snapshot_into(&mut bytes);
        bytes
    }

    /// The same, in place of what `bytes` held.
    pub fn snapshot_into(&self, bytes: &mut Vec<u8>) {
        snapshot::seal(bytes, WORLD, self.map.fingerprint(), |out| self.save(out));
    }

    /// Becomes the world that made `snapshot`, which must have been on the same map, and from then
    /// on gives the bits that it did. Handles are as they were then, and there are no events.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        let saved =
            snapshot::open(snapshot, WORLD, self.map.fingerprint(), |from| self.load(from))?;
        self.adopt(saved);
        Ok(())
    }

    pub(crate) fn save(&self, out: &mut Writer) {
        let WorldSettings { rate, gravity, sleep } = self.settings;
        out.whole(rate);
        out.vector(gravity);
        out.flags([sleep]);
        let mut shapes = ShapeWriter::default();
        self.bodies.all.save(out, |index, body, out| {
            shapes.write(&body.shape, out);
            save_body(body, out);
            warm_start::save(self.bodies.impulses.of(index), out);
        });
        self.bodies.rests.iter().for_each(|rests| rests.save(out));
        out.count(self.events.touches.len());
        self.events.touches.iter().for_each(|touch| save_touch(touch, out));
    }

    /// Changes nothing: [`Self::adopt`] does, once all else in the snapshot has been read too.
    pub(crate) fn load(&self, from: &mut Reader) -> Result<Saved, SnapshotError> {
        let (rate, gravity, [sleep]) = (from.whole()?, from.vector()?, from.flags()?);
        let settings = WorldSettings { rate, gravity, sleep };
        checked(settings.check(), "setting")?;
        let mut shapes = ShapeReader::reusing(self.bodies().map(|(_, body)| &body.shape));
        let mut impulses = Vec::new();
        let all = Slots::load(from, MAX_BODIES, |from| {
            let body = load_body(&mut shapes, from)?;
            impulses.push(warm_start::load(from)?);
            Ok(body)
        })?;
        check_rings(&all)?;
        let rests = [Rests::load(from)?, Rests::load(from)?];
        let touches = from.list(load_touch)?;
        require(touches.is_sorted_by(|a, b| a < b), "order of touches")?;
        Ok(Saved { settings, bodies: Bodies { rests, ..Bodies::of(all, impulses) }, touches })
    }

    pub(crate) fn adopt(&mut self, saved: Saved) {
        (self.settings, self.bodies) = (saved.settings, saved.bodies);
        self.events = Events::of(saved.touches);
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
        (body.material != Material::default(), body.filter != Filter::default());
    out.byte(KINDS.iter().take_while(|&&kind| kind != body.kind).count() as u8);
    out.flags([
        body.is_sensor,
        body.reports,
        is_moving,
        is_driven,
        is_damped,
        has_material,
        has_filter,
    ]);
    out.float(body.mass);
    out.vector(body.position);
    out.floats(body.rotation.to_array());
    let material = body.material.to_array();
    let parts = [&motion[..], &drive, &body.damping, &material];
    for (part, is_kept) in parts.into_iter().zip([is_moving, is_driven, is_damped, has_material]) {
        part.iter().filter(|_| is_kept).for_each(|&value| out.float(value));
    }
    if has_filter {
        out.whole(body.filter.groups());
        out.whole(!body.filter.meets());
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
    let [is_sensor, reports, is_moving, is_driven, is_damped, has_material, has_filter] =
        from.flags()?;
    let mut body = Body { kind, is_sensor, reports, ..Body::at_rest(shape) };
    (body.mass, body.position) = (from.float()?, from.vector()?);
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
        body.material = checked(Material::from_array(from.floats()?), "material")?;
    }
    if has_filter {
        body.filter = Filter::new(from.whole()?, !from.whole()?);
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
    each_within("position", body.position, FARTHEST)?;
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

/// Each sleeper must be followed by a sleeper that follows no other.
fn check_rings(all: &Slots<Body>) -> Result<(), SnapshotError> {
    let (mut sleepers, mut followers) = (Vec::new(), Vec::new());
    for (key, body) in all.iter() {
        if let Activity::Asleep { next } = body.activity {
            sleepers.push(key.index);
            followers.push(next);
        }
    }
    followers.sort_unstable();
    require(sleepers == followers, "island")
}

fn save_touch(touch: &Touch, out: &mut Writer) {
    out.flags([touch.is_sensed, touch.against != Against::Map]);
    touch.body.0.save(out);
    if let Against::Body(other) = touch.against {
        other.0.save(out);
    }
}

fn load_touch(from: &mut Reader) -> Result<Touch, SnapshotError> {
    let ([is_sensed, has_other], body) = (from.flags()?, BodyId(Key::load(from)?));
    let against = if has_other { Against::Body(BodyId(Key::load(from)?)) } else { Against::Map };
    Ok(Touch { body, against, is_sensed })
}

#[cfg(test)]
mod tests;
