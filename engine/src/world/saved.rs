//! A world as a snapshot, and back. The broad phase is not saved: its shape never reaches the physics.

use super::Bodies;
use super::contacts::Contacts;
use super::events::{Against, Events, Touch};
use super::joints::ends;
use super::{World, WorldSettings};
use crate::body::{Activity, Body, BodyId, ColliderId, load_body, save_body};
use crate::error::Error;
use crate::joint::Joint;
use crate::limits::{MAX_BODIES, MAX_JOINTS};
use crate::map::Map;
use crate::shape::{ShapeReader, ShapeWriter};
use crate::slots::{Key, Slots};
use crate::snapshot::{self, Reader, SnapshotError, Subject, Writer, checked, require};
use crate::tape::Call;

const WORLD: Subject = Subject { tag: 0, name: "world" };

/// All of a world that a snapshot holds, read and checked.
pub struct Saved {
    map: Map,
    settings: WorldSettings,
    bodies: Bodies,
    joints: Slots<Joint>,
    contacts: Contacts,
    touches: Vec<Touch>,
}

impl World {
    /// Its settings, bodies, joints and the list of its pieces as bytes, without any triangle. They are the same on every machine.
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
        if let Some(mut tape) = self.deck.0.take() {
            tape.write(Call::Restore, (&self.sources()[..], snapshot));
            self.deck.0 = Some(tape);
        }
        Ok(())
    }

    pub(crate) fn save(&self, out: &mut Writer) {
        let WorldSettings { rate, gravity, sleep } = self.settings;
        out.whole(rate);
        out.vector(gravity);
        let has_joints = self.joints.places() > 0;
        out.flags([sleep, has_joints, self.map.has_had_pieces()]);
        if self.map.has_had_pieces() {
            self.map.save_pieces(out);
        }
        let mut shapes = ShapeWriter::default();
        self.bodies.all.save(out, |_, body, out| save_body(body, &mut shapes, out));
        if has_joints {
            self.joints.save(out, |_, joint, out| joint.save(out));
        }
        self.contacts.save(&self.bodies, out);
        out.count(self.events.touches.len());
        self.events.touches.iter().for_each(|touch| save_touch(touch, out));
    }

    /// Changes nothing: [`Self::adopt`] does, once all else in the snapshot has been read too.
    pub(crate) fn load(&self, from: &mut Reader) -> Result<Saved, SnapshotError> {
        let (rate, gravity, [sleep, has_joints, has_pieces]) =
            (from.whole()?, from.vector()?, from.flags()?);
        let settings = WorldSettings { rate, gravity, sleep };
        checked(settings.check(), "setting")?;
        let map = self.map.with_saved_pieces(has_pieces.then_some(&mut *from), &self.shelf)?;
        let colliders = self.bodies().flat_map(|(_, body)| body.colliders());
        let mut shapes = ShapeReader::reusing(colliders.map(|collider| collider.shape()));
        let all = Slots::load(from, MAX_BODIES, |from| {
            let body = load_body(&mut shapes, from)?;
            if from.version() == 1 {
                skip_impulses(from)?;
            }
            Ok(body)
        })?;
        check_rings(&all)?;
        let mut bodies = Bodies::of(all);
        for index in 0..bodies.all.places() as u32 {
            if bodies.all.at(index).is_some_and(Body::is_asleep) {
                bodies.immerse(index, &map, &settings);
            }
        }
        let joints =
            if has_joints { Slots::load(from, MAX_JOINTS, Joint::load)? } else { Slots::default() };
        for (key, joint) in joints.iter() {
            require(ends(joint).all(|id| bodies.get(id).is_ok()), "body of a joint")?;
            bodies.tie(key.index, joint);
        }
        let contacts = match from.version() {
            1 => skip_rests(from).and_then(|()| skip_rests(from)).map(|()| Contacts::default())?,
            _ => Contacts::load(from, &bodies, bodies.ground(&map))?,
        };
        let touches = from.list(load_touch)?;
        require(touches.is_sorted_by(|a, b| a < b), "order of touches")?;
        Ok(Saved { map, settings, bodies, joints, contacts, touches })
    }

    pub(crate) fn adopt(&mut self, saved: Saved) {
        (self.settings, self.bodies, self.contacts) =
            (saved.settings, saved.bodies, saved.contacts);
        self.joints = saved.joints;
        self.replace_map(saved.map);
        self.broken.clear();
        self.incidents.clear();
        self.events = Events::of(saved.touches);
    }
}

/// Version 1 has first guesses for another solver. The next tick finds the loads again.
fn skip_impulses(from: &mut Reader) -> Result<(), SnapshotError> {
    for _ in 0..from.whole()? {
        let (_partner, _normal_and_friction) = (from.whole()?, from.floats::<7>()?);
        if from.flags()? == [true] {
            from.vector()?;
        }
        from.list(Reader::floats::<4>)?;
    }
    Ok(())
}

/// It also has the poses at which its manifolds were found.
fn skip_rests(from: &mut Reader) -> Result<(), SnapshotError> {
    from.list(|from| Ok((Key::load(from)?, Key::load(from)?, from.floats::<7>()?))).map(drop)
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
    let is_compound = touch.colliders != [ColliderId(0); 2];
    out.flags([touch.is_sensed, touch.against != Against::Map, is_compound]);
    touch.body.0.save(out);
    if let Against::Body(other) = touch.against {
        other.0.save(out);
    }
    touch.colliders.iter().filter(|_| is_compound).for_each(|id| out.whole(id.0));
}

fn load_touch(from: &mut Reader) -> Result<Touch, SnapshotError> {
    let ([is_sensed, has_other, is_compound], body) = (from.flags()?, BodyId(Key::load(from)?));
    let against = if has_other { Against::Body(BodyId(Key::load(from)?)) } else { Against::Map };
    let colliders = if is_compound { [from.whole()?, from.whole()?] } else { [0; 2] };
    Ok(Touch { body, against, is_sensed, colliders: colliders.map(ColliderId) })
}
