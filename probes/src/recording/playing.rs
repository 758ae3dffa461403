//! A recording under way, seen as the run of its scene.

use firkin_engine::{Error, Map, Replay, Server};

use super::Recording;
use crate::scene::{Action, Scene, Script};
use crate::simulation::{Engine, Load, Restorable, Roster, Sample, Stepper, Touch};

const WAS_PLAYED: &str = "it has been played to its end once";

#[derive(Clone)]
pub struct Playing<'a> {
    recording: &'a Recording,
    replay: Replay,
    script: Script<'a>,
    roster: Roster,
    tick: u32,
}

impl Recording {
    pub fn play(&self) -> Playing<'_> {
        let (script, mut roster) = (Script::new(&self.scene), Roster::empty(&self.scene));
        for (thing, &handle) in self.handles.iter().enumerate() {
            roster.handles[thing] = (!script.is_late(thing)).then_some(handle);
        }
        roster.joints = self.joints.iter().copied().map(Some).collect();
        Playing { recording: self, replay: self.start.clone(), script, roster, tick: 0 }
    }
}

impl Engine for Recording {
    /// It can run only its own scene.
    fn start<'a>(&'a self, _: &'a Scene, _: Option<&Map>) -> Result<Box<dyn Stepper + 'a>, Error> {
        Ok(Box::new(self.play()))
    }
}

impl Stepper for Playing<'_> {
    fn cue(&mut self) -> Result<(), Error> {
        self.replay.prepare().expect(WAS_PLAYED);
        for cue in self.script.due(self.tick) {
            match cue {
                (Some(thing), Action::Add(_)) => {
                    self.roster.handles[thing] = Some(self.recording.handles[thing])
                }
                (Some(thing), Action::Remove(_)) => self.roster.handles[thing] = None,
                (Some(thing), Action::Change(_, change)) => {
                    self.roster.note(&self.recording.scene, thing, change)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<(), Error> {
        self.replay.tick().expect(WAS_PLAYED);
        self.tick += 1;
        Ok(())
    }

    fn sample(&self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        self.roster.sample(self.server(), samples)
    }

    fn loads(&self) -> Vec<Option<Load>> {
        self.roster.loads(self.server())
    }

    fn touches(&self) -> Vec<Touch> {
        self.roster.touches(&self.recording.scene, self.server())
    }
}

impl Restorable for Playing<'_> {
    fn server(&self) -> &Server {
        self.replay.server()
    }

    fn continued_on(&self, server: Server) -> Self {
        let mut copy = self.clone();
        *copy.replay.server_mut() = server;
        copy
    }
}
