//! For each law, a run that holds it and the same run doctored so that it must not.

mod actors;
mod compounds;
mod joints;
mod motion;
mod passing;
mod promises;

use firkin_engine::{Error, Map};
use glam::{Quat, Vec3};

use super::{Law, Site, Trial, Verdict};
use crate::scene::Scene;
use crate::simulation::{Engine, Firkin, Load, Sample, Stepper};

/// Alters the sample of one thing, given the tick and the scene that is being run.
type Doctor = fn(u32, &mut Sample, &Scene);

/// Firkin, with the trace of the thing called "it" doctored. A joint called "lost" lets go at tick 5.
struct Doctored(Doctor);

struct DoctoredRun<'a> {
    honest: Box<dyn Stepper + 'a>,
    scene: &'a Scene,
    doctor: Doctor,
    tick: u32,
}

impl Engine for Doctored {
    fn start<'a>(
        &self,
        scene: &'a Scene,
        map: Option<&Map>,
    ) -> Result<Box<dyn Stepper + 'a>, Error> {
        Ok(Box::new(DoctoredRun {
            honest: Firkin.start(scene, map)?,
            scene,
            doctor: self.0,
            tick: 0,
        }))
    }
}

impl Stepper for DoctoredRun<'_> {
    fn cue(&mut self) -> Result<(), Error> {
        self.honest.cue()
    }

    fn advance(&mut self) -> Result<(), Error> {
        self.tick += 1;
        self.honest.advance()
    }

    fn loads(&self) -> Vec<Option<Load>> {
        let both = self.honest.loads().into_iter().zip(&self.scene.joints);
        both.map(|(load, joint)| load.filter(|_| joint.name != "lost" || self.tick < 5)).collect()
    }

    fn sample(&self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        self.honest.sample(samples)?;
        let patients = samples.iter_mut().filter(|it| self.scene.thing(it.0).name() == "it");
        patients.for_each(|it| (self.doctor)(self.tick, &mut it.1, self.scene));
        Ok(())
    }
}

fn verdict(text: &str, doctor: Doctor) -> Verdict {
    let scene = Scene::parse(text).unwrap();
    let site = Site::of(&scene).unwrap();
    Trial { engine: &Doctored(doctor), ..Trial::new(&scene, &site) }.verdict().unwrap()
}

fn clauses(verdict: &Verdict, law: Law) -> Vec<&'static str> {
    verdict.breaches().filter(|it| it.kind.law == law).map(|it| it.kind.clause).collect()
}

#[track_caller]
fn assert_holds(law: Law, text: &str, doctor: Doctor) {
    assert_eq!(clauses(&verdict(text, doctor), law), [""; 0]);
}

#[track_caller]
fn assert_breaks(law: Law, clause: &str, text: &str, doctor: Doctor) {
    assert!(
        !clauses(&verdict(text, |_, _, _| ()), law).contains(&clause),
        "it is broken undoctored"
    );
    let verdict = verdict(text, doctor);
    assert!(clauses(&verdict, law).contains(&clause), "{:?}", Vec::from_iter(verdict.breaches()));
    assert!(verdict.share(law).is_some_and(|share| share > 1.0));
}

fn put(it: &mut Sample, is_time: bool, position: [f32; 3]) {
    if is_time {
        it.position = position.into();
    }
}

const SPACE: &str = "ticks = 10\ngravity = [0, 0, 0]\nsleep = false\n";
const FLOOR: &str = "[[map]]\nground = { size = [40, 40], cell = 40 }\n";
const BALL: &str = "[[body]]\nname = 'it'\nsphere = { radius = 0.05 }\n";
const CRATE: &str = "[[body]]\nname = 'it'\nbox = { size = [0.4, 0.4, 0.4] }\n";
const PLAYER: &str = "[[player]]\nname = 'it'\n";
const WALKS: &str = "commands = [{ tick = 0, move = [1, 0] }]\n";

fn stopped(it: &mut Sample) {
    (it.velocity, it.spin, it.rotation) = (Vec3::ZERO, Vec3::ZERO, Quat::IDENTITY);
}
