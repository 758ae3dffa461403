//! Running a scene on an engine, with the oracle measuring every tick.

mod build;
mod contacts;
mod depths;
mod film;
mod linkage;
mod on_firkin;
mod roster;
mod sample;
mod stepper;

use firkin_engine::{Error, Server};
use glam::{Quat, Vec3};

pub use build::{body_def, map, player_settings, world};
pub use film::{Film, Frame, JointMark};
pub use linkage::Linkage;
pub use on_firkin::{Firkin, OnFirkin};
pub use roster::{Handle, Roster};
pub use sample::{Sample, TRACE_COLUMNS, mover_solid, player_solid, solids_of};
pub use stepper::{Engine, Load, Restorable, Stepper, Touch};

use crate::oracle::Link;
use crate::scene::{Action, Fitted, MoverKind, Outfit, Scene, Script, Thing};
use depths::Depths;

/// Does to a server, at a tick, what a scene cannot say.
pub type Drive = fn(u32, &mut Server) -> Result<(), Error>;

/// Each joint of a scene at one tick, if it is there, and what it bore.
pub type Joints<'a> = Vec<Option<(Link<'a>, Load)>>;

/// A scene under way, and measured.
#[derive(Clone)]
pub struct Simulation<'a, S = OnFirkin<'a>> {
    scene: &'a Scene,
    stepper: S,
    script: Script<'a>,
    /// Of each body.
    outfits: Vec<Outfit<'a>>,
    linkage: Linkage<'a>,
    depths: Depths,
    tick: u32,
    film: Option<Film>,
    joints: Option<Vec<Joints<'a>>>,
}

impl<'a> Simulation<'a> {
    pub fn new(scene: &'a Scene) -> Result<Self, Error> {
        assert!(crate::peer::chosen().is_none(), "this probe would run on Firkin, not on the peer");
        Ok(Self::on(OnFirkin::new(scene, map(scene)?)?, scene))
    }

    pub fn server_mut(&mut self) -> &mut Server {
        self.stepper.server_mut()
    }

    pub fn kill_players(&mut self) {
        self.stepper.kill_players();
    }

    /// As [`run`](Self::run), with `drive` given the server before the step of each tick.
    pub fn run_driven<E: From<Error>>(
        &mut self,
        drive: Drive,
        watch: impl FnMut(u32, usize, &Sample) -> Result<(), E>,
    ) -> Result<(), E> {
        self.run_with(|tick, stepper| drive(tick, stepper.server_mut()), watch)
    }
}

impl<'a, S: Stepper> Simulation<'a, S> {
    /// `stepper` is at the start of `scene`.
    pub fn on(stepper: S, scene: &'a Scene) -> Self {
        let depths = Depths::new(&scene.scenery_at(None).0, scene.thing_count());
        let (script, outfits) = (Script::new(scene), scene.bodies.iter().map(Outfit::of).collect());
        let linkage = Linkage::new(scene, &script);
        Self { scene, stepper, script, outfits, linkage, depths, tick: 0, film: None, joints: None }
    }

    /// Has a run keep what the viewer shows, and not leave out `key_tick`. It changes nothing in the run.
    pub fn start_filming(&mut self, key_tick: Option<u32>) {
        self.film = Some(Film::new(self.scene, key_tick));
    }

    /// The joints, as they were last measured.
    pub fn linkage(&self) -> &Linkage<'a> {
        &self.linkage
    }

    /// Has a run keep each joint, and its load, at every tick.
    pub fn start_keeping_joints(&mut self) {
        self.joints = Some(Vec::new());
    }

    pub fn take_joints(&mut self) -> Vec<Joints<'a>> {
        self.joints.take().unwrap_or_default()
    }

    pub fn take_film(&mut self) -> Option<Film> {
        self.film.take()
    }

    /// Runs to the scene's last tick, showing `watch` every thing that is there at every tick.
    pub fn run<E: From<Error>>(
        &mut self,
        watch: impl FnMut(u32, usize, &Sample) -> Result<(), E>,
    ) -> Result<(), E> {
        self.run_with(|_, _| Ok(()), watch)
    }

    fn run_with<E: From<Error>>(
        &mut self,
        drive: impl Fn(u32, &mut S) -> Result<(), Error>,
        mut watch: impl FnMut(u32, usize, &Sample) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut samples = Vec::new();
        loop {
            self.measure_and_keep(&mut samples)?;
            for (thing, sample) in &samples {
                watch(self.tick, *thing, sample)?;
            }
            if self.tick >= self.scene.ticks {
                return Ok(());
            }
            drive(self.tick, &mut self.stepper)?;
            self.step()?;
        }
    }

    /// Apart from `run_with`, which is compiled again for each of its callers.
    fn measure_and_keep(&mut self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        self.measure(samples)?;
        if let Some(film) = &mut self.film {
            film.see(self.tick, samples, &self.linkage, || self.stepper.touches());
        }
        if let Some(joints) = &mut self.joints {
            let both = self.linkage.links.iter().zip(self.stepper.loads());
            joints.push(both.map(|(link, load)| link.clone().zip(load)).collect());
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result<(), Error> {
        self.stepper.step()?;
        let cues = self.script.due(self.tick);
        self.linkage.cue(&cues);
        if cues.iter().any(|cue| matches!(cue.1, Action::Piece(..))) {
            self.depths =
                Depths::new(&self.scene.scenery_at(Some(self.tick)).0, self.scene.thing_count());
        }
        for cue in cues {
            let (Some(thing), Action::Change(_, change)) = cue else { continue };
            self.outfits.get_mut(thing).into_iter().for_each(|outfit| outfit.apply(change));
            if change.position.is_some() || change.changes_the_parts() || change.settings.is_some()
            {
                self.depths.forget(thing);
            }
        }
        self.tick += 1;
        Ok(())
    }

    /// Replaces `samples` with those of every thing that is there.
    pub fn measure(&mut self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        let (scene, script) = (self.scene, &self.script);
        self.stepper.sample(samples)?;
        self.linkage.follow(samples);
        self.linkage.remove(&self.linkage.broken(&self.stepper.loads()));
        let colliders = |thing: usize| self.outfits.get(thing).map_or(&[][..], |it| &it.colliders);
        for (thing, sample) in samples.iter() {
            let pose = pose_bits(sample.position, sample.rotation, sample.crouched);
            self.depths.place(*thing, || solids_of(scene, *thing, colliders(*thing), sample), pose);
        }
        let is_in_the_crowd = |thing: usize| {
            matches!(scene.thing(thing), Thing::Mover(mover) if mover.kind == MoverKind::Walker)
                && !script.is_seated(thing)
        };
        let filter = |thing: usize, piece: usize| {
            colliders(thing).get(piece).map_or(scene.thing(thing).filter(), Fitted::solid_filter)
        };
        let may_meet = |things| self.linkage.lets_meet(things);
        self.depths.measure(samples, scene.bodies.len(), is_in_the_crowd, filter, may_meet);
        Ok(())
    }
}

fn pose_bits(position: Vec3, rotation: Quat, crouched: bool) -> [u32; 8] {
    let ([x, y, z], [a, b, c, d]) = (position.to_array(), rotation.to_array());
    [x, y, z, a, b, c, d, f32::from(crouched)].map(f32::to_bits)
}
