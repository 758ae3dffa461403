//! Running a scene on the engine, with the oracle measuring every tick.

mod build;
mod depths;
mod film;
mod on_peer;
mod sample;

use firkin_engine::{BodyId, Error, MoverId, PlayerId, Server};
use glam::{Quat, Vec3};

pub use build::{body_def, world};
pub use film::{Film, Frame, Touch};
pub use on_peer::OnPeer;
pub use sample::{Sample, TRACE_COLUMNS};

use crate::oracle::Solid;
use crate::scene::{Action, Mover, MoverKind, Scene, Seat};
use depths::Depths;

/// Does to a server, at a tick, what a scene cannot say.
pub type Drive = fn(u32, &mut Server) -> Result<(), Error>;

/// A scene under way. Its things are numbered with the bodies first, then the players, then the movers.
#[derive(Clone)]
pub struct Simulation<'a> {
    scene: &'a Scene,
    server: Server,
    /// `None` once removed.
    handles: Vec<Option<Handle>>,
    /// The tick and the thing of each removal to come, the next one last.
    removals: Vec<(u32, usize)>,
    depths: Depths,
    tick: u32,
    film: Option<Film>,
}

#[derive(Clone, Copy)]
enum Handle {
    Body(BodyId),
    Player(PlayerId),
    Mover(MoverId),
}

/// The names of a scene's things, in the order of their numbers.
pub fn names(scene: &Scene) -> impl Iterator<Item = &str> {
    let bodies = scene.bodies.iter().map(|body| body.name.as_str());
    let players = scene.players.iter().map(|player| player.name.as_str());
    bodies.chain(players).chain(scene.movers.iter().map(|mover| mover.name.as_str()))
}

/// The number of each thing, by name.
pub fn numbers(scene: &Scene) -> std::collections::BTreeMap<&str, usize> {
    names(scene).zip(0..).collect()
}

impl<'a> Simulation<'a> {
    pub fn new(scene: &'a Scene) -> Result<Self, Error> {
        assert!(crate::peer::chosen().is_none(), "this probe would run on Firkin, not on the peer");
        let mut server = Server::new(world(scene)?, build::player_settings(scene))?;
        let mut handles: Vec<_> =
            server.world().bodies().map(|(id, _)| Some(Handle::Body(id))).collect();
        for player in &scene.players {
            handles.push(Some(Handle::Player(build::add_player(&mut server, player)?)));
        }
        let numbers = numbers(scene);
        for mover in &scene.movers {
            let id = server.add_mover(&build::mover_def(mover))?;
            let carrier = |seat: &Seat| *handles.get(*numbers.get(seat.carrier.as_str())?)?;
            if let Some(seat) = &mover.seat
                && let Some(Handle::Mover(carrier)) = carrier(seat)
            {
                server.attach(id, carrier, seat.offset)?;
            }
            handles.push(Some(Handle::Mover(id)));
        }
        let removal =
            |tick, Action::Remove(name): &Action| Some((tick, *numbers.get(name.as_str())?));
        let mut removals: Vec<_> =
            scene.events.iter().filter_map(|event| removal(event.tick, &event.action)).collect();
        removals.sort_by_key(|&(tick, _)| tick);
        removals.reverse();
        Ok(Self {
            scene,
            server,
            depths: Depths::new(&scene.map, handles.len()),
            handles,
            removals,
            tick: 0,
            film: None,
        })
    }

    pub fn server_mut(&mut self) -> &mut Server {
        &mut self.server
    }

    /// Has a run keep what the viewer shows. It changes nothing in the run.
    pub fn start_filming(&mut self) {
        self.film = Some(Film::new(self.scene));
    }

    pub fn take_film(&mut self) -> Option<Film> {
        self.film.take()
    }

    fn first_mover(&self) -> usize {
        self.scene.bodies.len() + self.scene.players.len()
    }

    pub fn kill_players(&mut self) {
        for handle in &self.handles {
            if let Some(Handle::Player(id)) = handle
                && let Ok(state) = self.server.player_mut(*id)
            {
                state.set_dead(true);
            }
        }
    }

    /// Runs to the scene's last tick, showing `watch` every thing still there at every tick.
    pub fn run<E: From<Error>>(
        &mut self,
        watch: impl FnMut(u32, usize, &Sample) -> Result<(), E>,
    ) -> Result<(), E> {
        self.run_driven(|_, _| Ok(()), watch)
    }

    /// The same, with `drive` given the server before the step of each tick.
    pub fn run_driven<E: From<Error>>(
        &mut self,
        drive: Drive,
        mut watch: impl FnMut(u32, usize, &Sample) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut samples = Vec::new();
        loop {
            self.measure(&mut samples)?;
            if let Some(film) = &mut self.film {
                film.see(self.tick, &samples, self.server.world());
            }
            for (thing, sample) in &samples {
                watch(self.tick, *thing, sample)?;
            }
            if self.tick >= self.scene.ticks {
                return Ok(());
            }
            drive(self.tick, &mut self.server)?;
            self.step()?;
        }
    }

    pub fn step(&mut self) -> Result<(), Error> {
        while let Some((_, thing)) = self.removals.pop_if(|(tick, _)| *tick <= self.tick) {
            match self.handles[thing].take() {
                Some(Handle::Body(id)) => self.server.world_mut().remove_body(id)?,
                Some(Handle::Player(id)) => self.server.remove_player(id)?,
                Some(Handle::Mover(id)) => self.server.remove_mover(id)?,
                None => {}
            }
        }
        for (handle, player) in
            self.handles[self.scene.bodies.len()..].iter().zip(&self.scene.players)
        {
            if let Some(Handle::Player(id)) = handle {
                self.server.set_command(*id, build::command(player.command_at(self.tick))?)?;
            }
        }
        for (handle, mover) in self.handles[self.first_mover()..].iter().zip(&self.scene.movers) {
            if let Some(Handle::Mover(id)) = handle.filter(|_| mover.eject) {
                self.server.eject_from_solid(id)?;
            }
        }
        self.server.tick();
        self.tick += 1;
        Ok(())
    }

    /// Replaces `samples` with those of every thing that is still there.
    pub fn measure(&mut self, samples: &mut Vec<(usize, Sample)>) -> Result<(), Error> {
        samples.clear();
        for (thing, handle) in self.handles.iter().enumerate() {
            let (sample, solid) = match *handle {
                Some(Handle::Body(id)) => {
                    let sample = Sample::of_body(self.server.world().body(id)?);
                    (
                        sample,
                        Solid::of_shape(
                            &self.scene.bodies[thing].shape,
                            sample.position,
                            sample.rotation,
                        ),
                    )
                }
                Some(Handle::Player(id)) => {
                    let sample = Sample::of_player(self.server.player(id)?);
                    (sample, player_solid(sample.position, sample.crouched))
                }
                Some(Handle::Mover(id)) => {
                    let sample = Sample::of_mover(self.server.mover(id)?);
                    let mover = &self.scene.movers[thing - self.first_mover()];
                    (sample, mover_solid(mover, sample.position))
                }
                None => continue,
            };
            self.depths.place(
                thing,
                solid,
                pose_bits(sample.position, sample.rotation, sample.crouched),
            );
            samples.push((thing, sample));
        }
        let (scene, first_mover) = (self.scene, self.first_mover());
        let is_in_the_crowd = |thing: usize| {
            let mover = thing.checked_sub(first_mover).map(|index| &scene.movers[index]);
            mover.is_some_and(|mover| mover.kind == MoverKind::Walker && mover.seat.is_none())
        };
        self.depths.measure(samples, scene.bodies.len(), is_in_the_crowd);
        Ok(())
    }
}

/// The rules' player, by the oracle's own numbers.
pub fn player_solid(feet: Vec3, crouched: bool) -> Solid {
    let height: f32 = if crouched { 1.2 } else { 1.8 };
    Solid::upright_capsule(feet.as_dvec3(), 0.3_f32.into(), height.into())
}

pub fn mover_solid(mover: &Mover, centre: Vec3) -> Solid {
    Solid::cuboid(centre.as_dvec3(), glam::DQuat::IDENTITY, mover.size.as_dvec3() / 2.0)
}

fn pose_bits(position: Vec3, rotation: Quat, crouched: bool) -> [u32; 8] {
    let ([x, y, z], [a, b, c, d]) = (position.to_array(), rotation.to_array());
    [x, y, z, a, b, c, d, f32::from(crouched)].map(f32::to_bits)
}
