//! Recording a world, and doing what a recording says to one.

use std::io::{self, Write};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::World;
use crate::error::Error;
use crate::map::Map;
use crate::snapshot::SnapshotError;
use crate::tape::{Call, Decoded, Decoder, Encode, Tape, obey};

impl World {
    /// From now on, writes all that it is told to `sink`, starting with its map and its state. A
    /// [`Replay`](crate::Replay) or `firkin run` plays that again, bit for bit.
    ///
    /// Each tick makes one write, so a crash loses nothing. It ends any recording under way. A clone
    /// does not record, and dropping the world ends its recording.
    pub fn record(&mut self, sink: impl Write + Send + 'static) -> io::Result<()> {
        let mut tape = self.new_tape(Box::new(sink))?;
        tape.write(Call::Restore, (&self.sources()[..], &self.snapshot()[..]));
        self.deck.start(tape)
    }

    pub(crate) fn new_tape(&mut self, sink: Box<dyn Write + Send>) -> io::Result<Tape> {
        self.stop_recording()?;
        let mut tape = Tape::new(sink);
        tape.write(Call::Begin, &self.map);
        Ok(tape)
    }

    /// Whether it is recording. It stops if its sink fails, and [`Self::stop_recording`] says why.
    pub fn is_recording(&self) -> bool {
        self.deck.0.as_ref().is_some_and(|tape| !tape.has_failed())
    }

    /// Ends any recording, and returns the error that stopped it early, if one did.
    pub fn stop_recording(&mut self) -> io::Result<()> {
        self.deck.0.take().map_or(Ok(()), |mut tape| tape.finish())
    }

    /// What a restore of its present state needs to have been offered.
    pub(crate) fn sources(&self) -> Vec<Map> {
        let mut maps: Vec<_> = self.map.pieces().map(|(_, piece)| piece.map()).collect();
        maps.sort_by_key(Map::fingerprint);
        maps.dedup_by_key(|map| map.fingerprint());
        maps
    }

    /// Does what a call asks, and records it unless it is refused. The calls that it makes are not recorded.
    #[inline]
    pub(crate) fn told<T>(
        &mut self,
        call: Call,
        arguments: impl Encode,
        act: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let tape = self.deck.0.take();
        let result = act(self);
        self.deck.put_back(tape, result.is_ok().then_some((call, arguments)));
        result
    }

    /// Of all that moved in the last tick, in whatever order.
    pub(crate) fn digest(&self) -> u64 {
        let of = |&index: &u32| {
            let body = self.bodies.at(index);
            let motion = [body.velocity, body.spin].map(|it| it.as_dvec3().extend(0.0));
            let pose = [body.position.extend(0.0), body.rotation.as_dquat().into()];
            let words = [pose, motion].map(|two| two.map(|it| it.to_array().map(f64::to_le_bytes)));
            xxh3_64_with_seed(words.as_flattened().as_flattened().as_flattened(), index.into())
        };
        self.bodies.awake.iter().map(of).fold(self.joints.len() as u64, u64::wrapping_add)
    }

    /// Makes a recorded call, and returns whether it was taken.
    pub(crate) fn obey(&mut self, call: Call, from: &mut Decoder) -> Decoded<bool> {
        Ok(match call {
            Call::Restore => {
                let snapshot = self.offered(from)?;
                self.restore(&snapshot).map(|()| true).map_err(as_malformed)?
            }
            Call::SetGravity => self.set_gravity(from.get()?).is_ok(),
            Call::AddBody => self.add_body(&from.get()?).is_ok(),
            Call::RemoveBody => self.remove_body(from.get()?).is_ok(),
            Call::SetMotion => obey!(from, self.set_motion(id, velocity, spin)),
            Call::SetPose => obey!(from, self.set_pose(id, position, rotation)),
            Call::SetTarget => obey!(from, self.set_target(id, position, rotation)),
            Call::SetFilter => obey!(from, self.set_filter(id, filter)),
            Call::AddCollider => obey!(from, self.add_collider(id, &def) with (id, def)),
            Call::RemoveCollider => obey!(from, self.remove_collider(id, collider)),
            Call::SetKind => obey!(from, self.set_kind(id, kind)),
            Call::SetMass => obey!(from, self.set_mass(id, mass)),
            Call::SetMaterial => obey!(from, self.set_material(id, material)),
            Call::SetDamping => obey!(from, self.set_damping(id, linear, angular)),
            Call::SetGravityScale => obey!(from, self.set_gravity_scale(id, scale)),
            Call::SetBuoyancy => obey!(from, self.set_buoyancy(id, scale)),
            Call::SetUserData => obey!(from, self.set_user_data(id, data)),
            Call::ApplyImpulse => obey!(from, self.apply_impulse(id, impulse, point)),
            Call::ApplyAngularImpulse => obey!(from, self.apply_angular_impulse(id, impulse)),
            Call::ApplyForce => obey!(from, self.apply_force(id, force, point)),
            Call::ApplyTorque => obey!(from, self.apply_torque(id, torque)),
            Call::AddJoint => {
                let (first, second, def): (Option<_>, _, _) = from.get()?;
                self.add_joint(first, second, &def).is_ok()
            }
            Call::RemoveJoint => self.remove_joint(from.get()?).is_ok(),
            Call::SetFreedom => obey!(from, self.set_freedom(id, axis, freedom)),
            Call::SetJointUserData => obey!(from, self.set_joint_user_data(id, data)),
            Call::AddPiece => {
                obey!(from, self.add_piece(&piece, at, rotation) with (piece, at, rotation))
            }
            Call::RemovePiece => self.remove_piece(from.get()?).is_ok(),
            Call::PlacePiece => obey!(from, self.place_piece(id, position, rotation)),
            Call::SetPieceUserData => obey!(from, self.set_piece_user_data(id, data)),
            _ => return Err(SnapshotError::Malformed("call")),
        })
    }

    /// Reads a snapshot, and takes the pieces that come with it.
    pub(crate) fn offered(&mut self, from: &mut Decoder) -> Decoded<Vec<u8>> {
        let (pieces, snapshot): (Vec<Map>, _) = from.get()?;
        pieces.iter().try_for_each(|piece| self.offer_piece(piece)).map_err(as_malformed)?;
        Ok(snapshot)
    }
}

pub(crate) fn as_malformed(error: Error) -> SnapshotError {
    if let Error::Snapshot(cause) = error { cause } else { SnapshotError::Malformed("piece") }
}
