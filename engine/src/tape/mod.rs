//! Writing down what a world is told. `replay` reads it back.
//!
//! A frame ends with the call of a tick, and goes to the sink before that tick is taken. So a tick
//! that never returns is in the recording.

mod call;
pub mod frames;
mod wire;

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

pub use call::Call;
pub(crate) use call::obey;
pub use wire::{Decode, Decoded, Decoder, Encode, Encoder, Seen};
pub(crate) use wire::{wire, wire_choice, wire_fields};

/// Why bytes were refused as a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordingError {
    /// They do not begin as a recording does.
    #[error("these bytes are not a recording")]
    NotARecording,
    /// A later release wrote them.
    #[error("the recording was made by a later release: upgrade")]
    Newer,
    /// They end before the map and the first state do.
    #[error("the recording was cut short before its first tick")]
    Empty,
    /// Some are not what was written, and more follow them.
    #[error("the recording is damaged at tick {tick}: a checksum does not match")]
    #[non_exhaustive]
    Damaged {
        /// How many ticks come before.
        tick: u32,
    },
    /// They match their checksums, but hold something that the engine never writes.
    #[error("the recording is malformed at tick {tick}: {cause}")]
    #[non_exhaustive]
    Malformed {
        /// How many ticks come before.
        tick: u32,
        /// What could not be read.
        cause: crate::snapshot::SnapshotError,
    },
}

/// The sink, or what stopped it.
type Sink = io::Result<Box<dyn Write + Send>>;

pub struct Tape {
    /// The mutex is never contended. It only lets a world be shared between threads.
    sink: Mutex<Sink>,
    pending: Encoder,
    framed: Vec<u8>,
    frames: u64,
    /// Whether it has the state of a server, as well as of its world.
    pub has_server: bool,
}

impl Tape {
    pub fn new(sink: Box<dyn Write + Send>) -> Self {
        let (sink, framed) = (Mutex::new(Ok(sink)), frames::header().to_vec());
        Self { sink, pending: Encoder::default(), framed, frames: 0, has_server: false }
    }

    pub fn write(&mut self, call: Call, arguments: impl Encode) {
        self.pending.bytes.push(call as u8);
        arguments.encode(&mut self.pending);
    }

    /// Of the state that a tick has left.
    pub fn with_digest(mut self: Box<Self>, digest: u64) -> Box<Self> {
        self.write(Call::Digest, (digest as u32).to_le_bytes());
        self
    }

    /// Whether two values, with no shape or map in them, have the same bits.
    pub fn is_same<T: Encode>(&mut self, a: &T, b: &T) -> bool {
        let start = self.pending.bytes.len();
        a.encode(&mut self.pending);
        let middle = self.pending.bytes.len();
        b.encode(&mut self.pending);
        let is_same = self.pending.bytes[start..middle] == self.pending.bytes[middle..];
        self.pending.bytes.truncate(start);
        is_same
    }

    /// Sends all that is pending as one frame.
    pub fn flush(&mut self) {
        let sink = self.sink.get_mut().unwrap_or_else(PoisonError::into_inner);
        frames::write(&self.pending.bytes, self.frames, &mut self.framed);
        if let Ok(out) = sink
            && let Err(error) = out.write_all(&self.framed).and_then(|()| out.flush())
        {
            *sink = Err(error);
        }
        self.frames += 1;
        self.framed.clear();
        self.pending.bytes.clear();
    }

    pub fn has_failed(&self) -> bool {
        self.sink.lock().is_ok_and(|sink| sink.is_err())
    }

    /// Closes the sink, and returns the first error that it gave.
    pub fn finish(&mut self) -> io::Result<()> {
        // A panic is a crash, and the recording must not claim to be whole.
        if !std::thread::panicking() {
            self.write(Call::End, ());
        }
        self.flush();
        let sink = self.sink.get_mut().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(sink, Err(io::ErrorKind::BrokenPipe.into())).map(drop)
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        _ = self.finish();
    }
}

/// A world's tape, if it has one. A clone has none.
#[derive(Default)]
pub struct Deck(pub Option<Box<Tape>>);

impl Deck {
    /// Sends a new tape's first frame, and keeps it unless that fails.
    pub fn start(&mut self, mut tape: Tape) -> io::Result<()> {
        tape.flush();
        if tape.has_failed() {
            return tape.finish();
        }
        self.0 = Some(Box::new(tape));
        Ok(())
    }

    /// Writes the `call` of a tick, and takes the tape out, so that what the tick does is not recorded.
    pub fn take_for(&mut self, call: Call) -> Option<Box<Tape>> {
        let mut tape = self.0.take()?;
        tape.write(call, ());
        tape.flush();
        Some(tape)
    }

    /// With a call that was `made` while it was out.
    #[inline]
    pub fn put_back(&mut self, tape: Option<Box<Tape>>, made: Option<(Call, impl Encode)>) {
        self.0 = tape;
        if let (Some(tape), Some((call, arguments))) = (&mut self.0, made) {
            tape.write(call, arguments);
        }
    }
}

impl Clone for Deck {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl std::fmt::Debug for Deck {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(if self.0.is_some() { "recording" } else { "not recording" })
    }
}
