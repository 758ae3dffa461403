//! A game's recording, as something that can be run, judged and shrunk like a scene.
//!
//! It is played by the engine's own replay, so the bits are the game's. The oracle needs to know what
//! is in it, and is given a scene that is written from the replay.

mod actors;
mod bodies;
mod playing;
mod transcript;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use firkin_engine::{JointId, RecordingError, Replay};
use firkin_harness::Exit;

use crate::scene::Scene;
use crate::simulation::Handle;
use crate::wording::counted;
use transcript::Transcript;

const MOST_BYTES: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub enum Unplayable {
    #[error("cannot read the recording: {0}")]
    Unreadable(#[from] io::Error),
    #[error("the recording is larger than 1 GiB; record a shorter stretch")]
    TooLarge,
    #[error(transparent)]
    Refused(#[from] RecordingError),
    #[error("the laws cannot judge this recording: it has {0}")]
    Unjudged(&'static str),
}

pub struct Recording {
    /// At its first state.
    start: Replay,
    pub scene: Scene,
    /// Of each of the scene's things, and of each of its joints.
    handles: Vec<Handle>,
    joints: Vec<JointId>,
    /// Something in it that no scene can say.
    unsaid: Option<&'static str>,
    /// Played to its end.
    end: Replay,
}

/// By its ending or by how it begins. A pipe is not looked into, since that would use it up.
pub fn is_a_recording(path: &Path) -> bool {
    let mut head = [0; 8];
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("recording"))
        || (path.is_file()
            && File::open(path).and_then(|mut it| it.read_exact(&mut head)).is_ok()
            && Replay::is_recording(&head))
}

pub fn read(path: &Path) -> Result<Vec<u8>, Unplayable> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() > MOST_BYTES
        || file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES
    {
        return Err(Unplayable::TooLarge);
    }
    Ok(bytes)
}

impl Recording {
    pub fn new(bytes: &[u8]) -> Result<Self, RecordingError> {
        Self::of_stretch(Replay::new(bytes)?, u32::MAX)
    }

    /// From where `start` is, up to the tick `last`.
    fn of_stretch(start: Replay, last: u32) -> Result<Self, RecordingError> {
        let (mut end, mut transcript) = (start.clone(), Transcript::new(start.server()));
        while end.ticks() < last {
            let before = end.server().clone();
            if !end.prepare()? {
                break;
            }
            transcript.note_calls(&before, end.server());
            end.tick()?;
            transcript.note_tick(end.server());
        }
        let (scene, handles, joints, unsaid) = transcript.finish();
        Ok(Self { start, scene, handles, joints, unsaid, end })
    }

    /// A scene of only these ticks, which starts from the state that the game had at the first.
    pub fn scene_between(&self, first: u32, last: u32) -> Option<Scene> {
        let mut start = self.start.clone();
        while start.ticks() < first && start.tick().ok()? {}
        Some(Self::of_stretch(start, last).ok()?.scene)
    }

    pub fn check_for_the_laws(&self) -> Result<(), Unplayable> {
        self.unsaid.map_or(Ok(()), |what| Err(Unplayable::Unjudged(what)))
    }

    /// Whether the replay had the bits that the game had, and that in words.
    pub fn fidelity(&self) -> (Exit, String) {
        let (end, checked) = (&self.end, counted(self.end.checked_ticks() as usize, "tick"));
        let cut = match end.is_whole() {
            true => String::new(),
            false => format!("; the recording was cut short at tick {}", end.ticks()),
        };
        match end.first_difference() {
            None if end.checked_ticks() == 0 => {
                (Exit::NoVerdict, format!("not judged  bits: no tick has its digest{cut}"))
            }
            None => (Exit::Held, format!("held  bits: as recorded, for {checked}{cut}")),
            Some(tick) => (
                Exit::Found,
                format!(
                    "FAILED  bits: not as recorded from tick {tick}, as with another engine{cut}"
                ),
            ),
        }
    }
}
