//! Playing a recording again.

use std::sync::Arc;

use crate::player::PlayerSettings;
use crate::server::Server;
use crate::snapshot::{Reader, SnapshotError};
use crate::tape::frames::{self, Frame};
use crate::tape::{Call, Decoded, Decoder, RecordingError, Seen};
use crate::world::{World, WorldSettings};

/// A recording being played, a tick at a time. That of a world plays on a server with nobody on it.
#[derive(Clone)]
pub struct Replay {
    bytes: Arc<[u8]>,
    /// The version of snapshots that it was written beside.
    version: u32,
    /// How many bytes and how many frames have been read.
    read: (usize, u64),
    seen: Seen,
    progress: Progress,
}

#[derive(Clone)]
struct Progress {
    server: Server,
    /// The call that the last frame ended with, until it is made.
    due: Option<Call>,
    digest: u32,
    ticks: u32,
    checked: u32,
    first_difference: Option<u32>,
    is_whole: bool,
    /// A frame that is bad half way has had some of its calls made, so it is not read again.
    fault: Option<RecordingError>,
}

impl std::fmt::Debug for Replay {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Replay").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}

fn server_on(map: crate::map::Map) -> Server {
    let world = World::new(map, WorldSettings::default());
    world.and_then(|it| Server::new(it, PlayerSettings::default())).expect("the defaults are sound")
}

impl Replay {
    /// Whether `bytes` begin as a recording does.
    pub fn is_recording(bytes: &[u8]) -> bool {
        frames::read_header(bytes) != Err(RecordingError::NotARecording)
    }

    /// At the state in which the recording began.
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Result<Self, RecordingError> {
        let bytes = bytes.into();
        let version = frames::read_header(&bytes)?;
        let (due, digest, ticks, checked, first_difference, is_whole) = Default::default();
        let server = server_on(Default::default());
        let progress = Progress {
            server,
            due,
            digest,
            ticks,
            checked,
            first_difference,
            is_whole,
            fault: None,
        };
        let mut replay =
            Self { bytes, version, read: (frames::HEADER, 0), seen: Seen::default(), progress };
        if replay.read_frame()? { Ok(replay) } else { Err(RecordingError::Empty) }
    }

    /// The state that it has come to.
    pub fn server(&self) -> &Server {
        &self.progress.server
    }

    /// For changing the course of the run, which then differs from the recording.
    pub fn server_mut(&mut self) -> &mut Server {
        &mut self.progress.server
    }

    /// Makes the calls that come before the next tick, and returns whether there is such a tick.
    pub fn prepare(&mut self) -> Result<bool, RecordingError> {
        while self.progress.due.is_none() && !self.progress.is_whole && self.read_frame()? {}
        Ok(self.progress.due.is_some())
    }

    /// Does that if it is yet to be done, and takes the tick. Returns whether there was one.
    pub fn tick(&mut self) -> Result<bool, RecordingError> {
        self.prepare()?;
        let Progress { server, due, digest, ticks, .. } = &mut self.progress;
        let Some(call) = due.take() else { return Ok(false) };
        *digest = if call == Call::Tick {
            server.tick();
            server.digest()
        } else {
            server.world_mut().step();
            server.world().digest()
        } as u32;
        *ticks += 1;
        Ok(true)
    }

    /// How many ticks it has taken.
    pub fn ticks(&self) -> u32 {
        self.progress.ticks
    }

    /// How many of them it has compared with the recorded bits. The last tick before a cut cannot be.
    pub fn checked_ticks(&self) -> u32 {
        self.progress.checked
    }

    /// The first of those whose state is not the recorded one, as with another release of the engine.
    /// It plays on from there, leaving out any call that is refused.
    pub fn first_difference(&self) -> Option<u32> {
        self.progress.first_difference
    }

    /// Whether it has come to the end that its writer gave it. One that a crash cut short has none.
    pub fn is_whole(&self) -> bool {
        self.progress.is_whole
    }

    fn read_frame(&mut self) -> Result<bool, RecordingError> {
        self.progress.fault.map_or(Ok(()), Err)?;
        let tick = self.ticks();
        let (content, length) = match frames::read(&self.bytes[self.read.0..], self.read.1) {
            Frame::Whole(content, length) => (content, length),
            Frame::Cut => return Ok(false),
            Frame::Damaged => return Err(RecordingError::Damaged { tick }),
        };
        let mut from =
            Decoder { from: Reader::of_version(content, self.version), seen: &mut self.seen };
        while !from.from.is_empty() {
            if let Err(cause) = self.progress.obey(&mut from) {
                self.progress.due = None;
                return Err(*self.progress.fault.insert(RecordingError::Malformed { tick, cause }));
            }
        }
        self.read = (self.read.0 + length, self.read.1 + 1);
        Ok(true)
    }
}

impl Progress {
    fn obey(&mut self, from: &mut Decoder) -> Decoded<()> {
        let call = Call::numbered(from.get()?).filter(|_| self.due.is_none() && !self.is_whole);
        match call.ok_or(SnapshotError::Malformed("call"))? {
            Call::Begin => self.server = server_on(from.get()?),
            Call::End => self.is_whole = true,
            Call::Step | Call::Tick => self.due = call,
            Call::Digest => {
                self.checked = self.ticks;
                if u32::from_le_bytes(from.get()?) != self.digest {
                    self.first_difference.get_or_insert(self.ticks);
                }
            }
            call => {
                if !self.server.obey(call, from)? {
                    self.first_difference.get_or_insert(self.ticks + 1);
                }
            }
        }
        Ok(())
    }
}
