//! Recording a server, and doing what a recording says to one. Its world holds the tape.

use std::io::{self, Write};

use glam::Vec3Swizzles;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Server;
use crate::error::Error;
use crate::handles::{Actor, MoverId, PlayerId};
use crate::movers::Mover;
use crate::player::PlayerState;
use crate::tape::{Call, Decoded, Decoder, Encode, Tape, obey};
use crate::world::as_malformed;

/// A state that the game was given to change, as it was before. What changed is recorded at the next call.
#[derive(Clone, Debug)]
pub(super) enum Loan {
    Player(PlayerId, PlayerState),
    Mover(MoverId, Mover),
}

impl Server {
    /// As [`World::record`](crate::World::record), with all that the players and the movers are told too.
    pub fn record(&mut self, sink: impl Write + Send + 'static) -> io::Result<()> {
        self.stop_recording()?;
        let mut tape = self.world.new_tape(Box::new(sink))?;
        self.write_restore(&mut tape, &self.snapshot());
        self.loan = None;
        self.world.deck.start(tape)
    }

    /// As [`World::stop_recording`](crate::World::stop_recording).
    pub fn stop_recording(&mut self) -> io::Result<()> {
        self.catch_up();
        self.world.stop_recording()
    }

    /// Brings the tape up to date, before anything else is done to a player or a mover.
    #[inline]
    pub(super) fn catch_up(&mut self) {
        let Some(mut tape) = self.world.deck.0.take() else { return };
        let loan = self.loan.take();
        if !tape.has_server {
            self.write_restore(&mut tape, &self.snapshot());
        } else if let Some(loan) = loan {
            self.write_change(&mut tape, loan);
        }
        self.world.deck.0 = Some(tape);
    }

    pub(super) fn write_restore(&self, tape: &mut Tape, snapshot: &[u8]) {
        tape.write(Call::RestoreServer, (&self.world.sources()[..], snapshot));
        tape.has_server = true;
    }

    /// By the smallest call that makes it. That also leaves the rest to a later engine that plays it.
    fn write_change(&self, tape: &mut Tape, loan: Loan) {
        match loan {
            Loan::Player(id, mut state) => {
                let Ok(now) = self.player(id) else { return };
                if tape.is_same(&state, now) {
                    return;
                }
                state.set_dead(now.is_dead());
                match tape.is_same(&state, now) {
                    true => tape.write(Call::SetDead, (id, now.is_dead())),
                    false => tape.write(Call::PutPlayer, (id, now)),
                }
            }
            Loan::Mover(id, mut mover) => {
                let Ok(now) = self.mover(id) else { return };
                let velocity = now.velocity();
                if tape.is_same(&mover, now) {
                } else if mover.steer(velocity.xz()).is_ok() && tape.is_same(&mover, now) {
                    tape.write(Call::Steer, (id, velocity.xz()));
                } else if mover.set_velocity(velocity).is_ok() && tape.is_same(&mover, now) {
                    tape.write(Call::SetMoverVelocity, (id, velocity));
                } else {
                    tape.write(Call::PutMover, (id, now));
                }
            }
        }
    }

    #[inline]
    pub(super) fn lend(
        &mut self,
        loan: impl FnOnce(&Self) -> Result<Loan, Error>,
    ) -> Result<(), Error> {
        if self.world.deck.0.is_some() {
            self.catch_up();
            self.loan = Some(loan(self)?);
        }
        Ok(())
    }

    /// As [`World::told`](crate::World::told).
    #[inline]
    pub(super) fn told<T>(
        &mut self,
        call: Call,
        arguments: impl Encode,
        act: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.catch_up();
        let tape = self.world.deck.0.take();
        let result = act(self);
        self.world.deck.put_back(tape, result.is_ok().then_some((call, arguments)));
        result
    }

    /// Of all that moved in the last tick.
    pub(crate) fn digest(&self) -> u64 {
        let players = self.players().map(|(_, it)| [it.precise_feet(), it.velocity().as_dvec3()]);
        let movers = self.movers().map(|(_, it)| [it.shape().centre, it.velocity().as_dvec3()]);
        players.chain(movers).fold(self.world.digest(), |digest, state| {
            let words = state.map(|it| it.to_array().map(f64::to_le_bytes));
            xxh3_64_with_seed(words.as_flattened().as_flattened(), digest)
        })
    }

    /// Makes a recorded call, and returns whether it was taken.
    pub(crate) fn obey(&mut self, call: Call, from: &mut Decoder) -> Decoded<bool> {
        Ok(match call {
            Call::RestoreServer => {
                let snapshot = self.world.offered(from)?;
                self.restore(&snapshot).map(|()| true).map_err(as_malformed)?
            }
            Call::SetSeparation => {
                self.set_separation(from.get()?);
                true
            }
            Call::SetActorUserData => {
                let (actor, data): (Actor, _) = from.get()?;
                self.set_user_data(actor, data).is_ok()
            }
            Call::AddPlayer => self.add_player(from.get()?).is_ok(),
            Call::RemovePlayer => self.remove_player(from.get()?).is_ok(),
            Call::SetCommand => obey!(from, self.set_command(id, command)),
            Call::SetPlayerSettings => obey!(from, self.set_player_settings(id, settings)),
            Call::TeleportPlayer => obey!(from, self.teleport_player(id, feet)),
            Call::LaunchPlayer => obey!(from, self.launch_player(id, velocity)),
            Call::ApplyPlayerImpulse => obey!(from, self.apply_player_impulse(id, impulse)),
            Call::Hold => obey!(from, self.hold(id, body, offset, rotation)),
            Call::Release => self.release(from.get()?).is_ok(),
            Call::Throw => obey!(from, self.throw(id, velocity)),
            Call::SetDead => {
                let (id, is_dead) = from.get()?;
                self.player_mut(id).map(|it| it.set_dead(is_dead)).is_ok()
            }
            Call::PutPlayer => {
                let (id, state) = from.get()?;
                self.player_mut(id).map(|it| *it = state).is_ok()
            }
            Call::AddMover => self.add_mover(&from.get()?).is_ok(),
            Call::RemoveMover => self.remove_mover(from.get()?).is_ok(),
            Call::Attach => obey!(from, self.attach(rider, carrier, offset)),
            Call::Detach => self.detach(from.get()?).is_ok(),
            Call::Eject => self.eject_from_solid(from.get()?).is_ok(),
            Call::Steer => {
                let (id, level) = from.get()?;
                self.mover_mut(id).and_then(|it| it.steer(level)).is_ok()
            }
            Call::SetMoverVelocity => {
                let (id, velocity) = from.get()?;
                self.mover_mut(id).and_then(|it| it.set_velocity(velocity)).is_ok()
            }
            Call::PutMover => {
                let (id, mover) = from.get()?;
                self.mover_mut(id).map(|it| *it = mover).is_ok()
            }
            _ => self.world.obey(call, from)?,
        })
    }
}
