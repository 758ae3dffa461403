//! A case that is a scene, and what came of running it.

use firkin_engine::{Error, World};
use firkin_harness::{Draw, Probe, ProbeBuilder, Record};
use glam::{DQuat, DVec3};
use serde::Serialize;

use super::turn;
use crate::oracle::{Link, greatest};
use crate::peer;
use crate::scene::{Scene, names};
use crate::simulation::{self, Drive, Joints, Load, Sample, Simulation, TRACE_COLUMNS};

/// A scene, and whatever else its judge needs to know.
#[derive(Serialize)]
pub struct Case<T = ()> {
    pub scene: Scene,
    /// How far the scene was turned about +Y after it was laid out.
    yaw: f64,
    pub given: T,
}

impl Case {
    /// Turns the whole scene by `yaw`. A [`Run`] turns it back, so a judge reads it as laid out.
    pub fn new(scene: Scene, yaw: f64) -> Self {
        Self { scene: scene.turned(yaw), yaw, given: () }
    }

    pub fn given<T>(self, given: T) -> Case<T> {
        Case { scene: self.scene, yaw: self.yaw, given }
    }
}

impl<T> Case<T> {
    /// From the scene as it runs to the scene as it was laid out.
    pub fn unturned(&self) -> DQuat {
        turn(DVec3::Y, -self.yaw)
    }
}

/// A [`Sample`] in the frame that the scene was laid out in.
#[derive(Clone, Copy)]
pub struct Moment {
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
    pub sample: Sample,
}

impl Moment {
    /// A capsule's or a cylinder's axis.
    pub fn axis(&self) -> DVec3 {
        self.rotation * DVec3::Y
    }
}

/// Every thing of a scene at every tick.
pub struct Run<'a> {
    pub scene: &'a Scene,
    tracks: Vec<Vec<Moment>>,
    /// By tick.
    joints: Vec<Joints<'a>>,
}

impl<'a> Run<'a> {
    /// Records every step. `prepare` may change the simulation before the first.
    pub fn new<T>(
        case: &'a Case<T>,
        record: &mut Record,
        prepare: impl FnOnce(&mut Simulation),
    ) -> Result<Self, Error> {
        Self::prepared_and_driven(case, record, prepare, |_, _| Ok(()))
    }

    /// Records every step, each after `drive` has had the server.
    pub fn driven<T>(case: &'a Case<T>, record: &mut Record, drive: Drive) -> Result<Self, Error> {
        Self::prepared_and_driven(case, record, |_| (), drive)
    }

    fn prepared_and_driven<T>(
        case: &'a Case<T>,
        record: &mut Record,
        prepare: impl FnOnce(&mut Simulation),
        drive: Drive,
    ) -> Result<Self, Error> {
        let mut simulation = Simulation::new(&case.scene)?;
        prepare(&mut simulation);
        simulation.start_keeping_joints();
        if record.is_viewed() {
            simulation.start_filming(None);
        }
        let run = Self::watching(case, record, |watch| {
            simulation.run_driven(drive, |tick, thing, sample| {
                watch(tick, thing, sample);
                Ok(())
            })
        })?;
        if let Some(film) = simulation.take_film() {
            record.show((case.scene.clone(), film));
        }
        Ok(Self { joints: simulation.take_joints(), ..run })
    }

    /// Records every step, on the engine that was chosen.
    fn on_any_engine<T>(case: &'a Case<T>, record: &mut Record) -> Result<Self, Error> {
        let Some(peer) = peer::chosen() else { return Self::new(case, record, |_| ()) };
        let mut on_peer = Simulation::on(peer.start(&case.scene, None)?, &case.scene);
        on_peer.start_keeping_joints();
        let run = Self::watching(case, record, |watch| {
            on_peer.run(|tick, thing, sample| {
                watch(tick, thing, sample);
                Ok(())
            })
        })?;
        Ok(Self { joints: on_peer.take_joints(), ..run })
    }

    /// `run` shows every thing at every tick to the function that it is given.
    fn watching<T>(
        case: &'a Case<T>,
        record: &mut Record,
        run: impl FnOnce(&mut dyn FnMut(u32, usize, &Sample)) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let names: Vec<_> = names(&case.scene).collect();
        let mut tracks: Vec<_> =
            names.iter().map(|_| Vec::with_capacity(case.scene.ticks as usize + 1)).collect();
        let back = case.unturned();
        run(&mut |tick, thing, &sample| {
            record.step(tick.into(), names[thing], TRACE_COLUMNS, &sample.values());
            let [position, velocity, spin] = [sample.position, sample.velocity, sample.spin]
                .map(|vector| back * vector.as_dvec3());
            tracks[thing].push(Moment {
                position,
                rotation: back * sample.rotation.as_dquat().normalize(),
                velocity,
                spin,
                sample,
            });
        })?;
        Ok(Self { scene: &case.scene, tracks, joints: Vec::new() })
    }

    /// By tick, from the start.
    pub fn track(&self, name: &str) -> &[Moment] {
        &self.tracks[names(self.scene)
            .position(|other| other == name)
            .expect("the scene has a thing of this name")]
    }

    /// The scene's joint of this number, and its load as the scene runs, at each tick that it is there.
    pub fn joint(&self, number: usize) -> Vec<&(Link<'a>, Load)> {
        self.joints.iter().filter_map(|all| all[number].as_ref()).collect()
    }

    /// The greatest `measure` of any joint at the end of any tick.
    pub fn most_of_joints(&self, measure: impl Fn(&Link<'a>) -> f64) -> f64 {
        greatest(self.joints[1..].iter().flatten().flatten().map(|it| measure(&it.0)))
    }

    pub fn tracks(&self) -> &[Vec<Moment>] {
        &self.tracks
    }

    pub fn end(&self, name: &str) -> Moment {
        self.track(name)[self.track(name).len() - 1]
    }

    /// From its start to its end.
    pub fn travel(&self, name: &str) -> DVec3 {
        self.end(name).position - self.track(name)[0].position
    }

    /// The greatest `measure` at the end of any tick. NaN wins.
    pub fn most(&self, name: &str, measure: impl Fn(&Moment) -> f64) -> f64 {
        greatest(self.track(name)[1..].iter().map(measure))
    }

    pub fn least(&self, name: &str, measure: impl Fn(&Moment) -> f64) -> f64 {
        -self.most(name, |moment| -measure(moment))
    }

    pub fn depth(&self, name: &str) -> f64 {
        self.most(name, |moment| moment.sample.depth)
    }

    /// The greatest `measure` of any mover at the end of any tick.
    pub fn most_of_movers(&self, measure: impl Fn(&Moment) -> f64) -> f64 {
        greatest(self.movers().iter().flat_map(|track| &track[1..]).map(measure))
    }

    pub fn movers(&self) -> &[Vec<Moment>] {
        &self.tracks[self.tracks.len() - self.scene.movers.len()..]
    }

    pub fn scene(&self) -> &Scene {
        self.scene
    }

    /// Whether `name` is on the ground at the end of every tick.
    pub fn always_grounded(&self, name: &str) -> bool {
        self.track(name)[1..].iter().all(|moment| moment.sample.grounded)
    }

    pub fn all_asleep(&self) -> bool {
        self.tracks.iter().all(|track| track[track.len() - 1].sample.asleep)
    }

    /// The greatest depth of anything.
    pub fn deepest(&self) -> f64 {
        greatest(names(self.scene).map(|name| self.depth(name)))
    }
}

/// For a probe that steps a world itself: records every body as it is at `tick`.
pub fn record_world(world: &World, tick: u32, record: &mut Record) {
    for (_, body) in world.bodies() {
        record.step(tick.into(), "body", TRACE_COLUMNS, &Sample::of_body(body).values());
    }
}

#[track_caller]
fn of_scenes<T: Serialize + 'static>(
    name: &'static str,
    about: &'static str,
    generate: fn(&mut Draw) -> Case<T>,
    run: impl Fn(&Case<T>, &mut Record) -> Result<(), Error> + Send + Sync + 'static,
) -> ProbeBuilder<Case<T>> {
    let run = move |case: &Case<T>, record: &mut Record| {
        run(case, record).unwrap_or_else(|error| record.fail(error))
    };
    let probe = Probe::new(name, about, generate, run)
        .scene(|case| case.scene.to_generated_toml())
        .cases(8, 64, 4_000);
    match peer::chosen() {
        // A scene is filmed and shrunk by running it on Firkin.
        Some(_) => probe,
        None => probe
            .view(|case, shown| crate::view::of_case(&case.scene, shown))
            .shrink(|case, breach| crate::shrink::shrunk(&case.scene, breach)),
    }
}

/// A probe that runs each scene to its end, and judges the run.
#[track_caller]
pub fn simulated<T: Serialize + 'static>(
    name: &'static str,
    about: &'static str,
    generate: fn(&mut Draw) -> Case<T>,
    judge: fn(&Run, &T, &mut Record),
) -> ProbeBuilder<Case<T>> {
    of_scenes(name, about, generate, move |case, record| {
        judge(&Run::on_any_engine(case, record)?, &case.given, record);
        Ok(())
    })
}

/// A probe that builds each scene's world, and asks its own questions of it.
#[track_caller]
pub fn queried<T: Serialize + 'static>(
    name: &'static str,
    about: &'static str,
    generate: fn(&mut Draw) -> Case<T>,
    judge: fn(&World, &Case<T>, &mut Record) -> Result<(), Error>,
) -> ProbeBuilder<Case<T>> {
    of_scenes(name, about, generate, move |case, record| {
        judge(&simulation::world(&case.scene)?, case, record)
    })
}
