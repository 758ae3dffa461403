//! Running a scene on an engine, with the oracle measuring every tick.

mod build;
mod contacts;
mod depths;
mod film;
mod on_firkin;
mod sample;
mod stepper;

use firkin_engine::{Error, Server};
use glam::{Quat, Vec3};

pub use build::{body_def, map, player_settings, world};
pub use film::{Film, Frame};
pub use on_firkin::{Firkin, OnFirkin};
pub use sample::{Sample, TRACE_COLUMNS, mover_solid, player_solid, solid_of};
pub use stepper::{Engine, Stepper, Touch};

use crate::scene::{Action, MoverKind, Scene, Script, Thing};
use depths::Depths;

/// Does to a server, at a tick, what a scene cannot say.
pub type Drive = fn(u32, &mut Server) -> Result<(), Error>;

/// A scene under way, and measured.
#[derive(Clone)]
pub struct Simulation<'a, S = OnFirkin<'a>> {
    scene: &'a Scene,
    stepper: S,
    /// Says what meets what.
    script: Script<'a>,
    depths: Depths,
    tick: u32,
    film: Option<Film>,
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
        let depths = Depths::new(&scene.map, scene.thing_count());
        Self { scene, stepper, script: Script::new(scene), depths, tick: 0, film: None }
    }

    /// Has a run keep what the viewer shows, and not leave out `key_tick`. It changes nothing in the run.
    pub fn start_filming(&mut self, key_tick: Option<u32>) {
        self.film = Some(Film::new(self.scene, key_tick));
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
            self.measure(&mut samples)?;
            if let Some(film) = &mut self.film {
                film.see(self.tick, &samples, || self.stepper.touches());
            }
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

    pub fn step(&mut self) -> Result<(), Error> {
        self.stepper.step()?;
        for cue in self.script.due(self.tick) {
            if let (Some(thing), Action::Change(_, change)) = cue
                && change.position.is_some()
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
        for (thing, sample) in samples.iter() {
            let pose = pose_bits(sample.position, sample.rotation, sample.crouched);
            self.depths.place(*thing, solid_of(scene, *thing, sample), pose);
        }
        let is_in_the_crowd = |thing: usize| {
            matches!(scene.thing(thing), Thing::Mover(mover) if mover.kind == MoverKind::Walker)
                && !script.is_seated(thing)
        };
        self.depths.measure(samples, scene.bodies.len(), is_in_the_crowd, |it| script.filter(it));
        Ok(())
    }
}

fn pose_bits(position: Vec3, rotation: Quat, crouched: bool) -> [u32; 8] {
    let ([x, y, z], [a, b, c, d]) = (position.to_array(), rotation.to_array());
    [x, y, z, a, b, c, d, f32::from(crouched)].map(f32::to_bits)
}
