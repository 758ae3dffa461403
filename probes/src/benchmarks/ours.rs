//! Each kind of [`Work`], on Firkin.

use std::hint::black_box;

use firkin_engine::{BodyId, Command, Controller, Error, PlayerSettings, PlayerState, World};
use glam::Vec3Swizzles;

use super::{BEDTIME, OPERATIONS, REPLAYED, Tick, Work, scenes};
use crate::probes::kit::player_capsule;
use crate::scene::Scene;
use crate::simulation::{self, Simulation};

pub fn start(work: Work, scene: &'static Scene) -> Result<Tick, Error> {
    Ok(match work {
        Work::Tick | Work::TickOfWalkers | Work::TickOfCrowd => {
            let mut simulation = Simulation::new(scene)?;
            let step = step_of(work, &mut simulation);
            ticking(move || step(&mut simulation))
        }
        Work::TickAmongSleepers(awake) => among_sleepers(scene, awake)?,
        Work::WholeRun => ticking(|| {
            let mut world = simulation::world(scene)?;
            (0..scene.ticks).for_each(|_| world.step());
            black_box(world);
            Ok(())
        }),
        Work::PlayerSteps => player_steps(scene)?,
        Work::Rollback => {
            let mut world = simulation::world(scene)?;
            let mut snapshot = world.snapshot();
            ticking(move || {
                world.restore(&snapshot)?;
                (0..REPLAYED).for_each(|_| world.step());
                world.snapshot_into(&mut snapshot);
                Ok(())
            })
        }
        Work::Sweeps(seed) => {
            let world = simulation::world(scene)?;
            let sweeps = scenes::sweeps(seed).into_iter();
            let sweeps: Vec<_> = sweeps.map(|(feet, way)| (player_capsule(feet), way)).collect();
            ticking(move || {
                for (capsule, motion) in black_box(&sweeps) {
                    let hit = black_box(world.solids().sweep(capsule, *motion)?);
                    assert!(hit.is_some(), "a sweep missed the quad");
                }
                Ok(())
            })
        }
    })
}

/// A tick of the scene, with a crowd first steered towards the middle.
pub fn step_of(
    work: Work,
    simulation: &mut Simulation,
) -> impl Fn(&mut Simulation) -> Result<(), Error> + use<> {
    let movers = simulation.server_mut().movers().map(|(id, _)| id);
    let crowd: Vec<_> = movers.filter(|_| work == Work::TickOfCrowd).collect();
    move |simulation| {
        for &id in &crowd {
            let mover = simulation.server_mut().mover_mut(id)?;
            mover.steer(-mover.position().xz().normalize_or_zero())?;
        }
        simulation.step()
    }
}

fn ticking(mut tick: impl FnMut() -> Result<(), Error> + Send + 'static) -> Tick {
    Box::new(move || tick().unwrap_or_else(|error| panic!("a tick was refused: {error}")))
}

fn among_sleepers(scene: &'static Scene, awake: usize) -> Result<Tick, Error> {
    let mut simulation = Simulation::new(scene)?;
    let world = simulation.server_mut().world();
    let props: Vec<BodyId> = world.bodies().take(awake).map(|(id, _)| id).collect();
    let tick = move |simulation: &mut Simulation| {
        let world = simulation.server_mut().world_mut();
        for &id in &props {
            let body = world.body(id)?;
            world.set_motion(id, body.velocity(), body.spin())?;
        }
        simulation.step()
    };
    let sleepers = |world: &World| world.bodies().filter(|(_, body)| body.is_asleep()).count();
    for _ in 0..BEDTIME {
        if sleepers(simulation.server_mut().world()) == scene.bodies.len() - awake {
            return Ok(ticking(move || tick(&mut simulation)));
        }
        tick(&mut simulation)?;
    }
    panic!("the sleepers are still awake after {BEDTIME} ticks")
}

fn player_steps(scene: &Scene) -> Result<Tick, Error> {
    let (world, player) = (simulation::world(scene)?, &scene.players[0]);
    let controller = Controller::new(PlayerSettings::default(), world.settings())?;
    let lap = (0..scenes::LAP).map(|tick| Command::moving(player.command_at(tick).movement));
    let lap = lap.collect::<Result<Vec<_>, _>>()?;
    let (mut state, mut step) = (PlayerState::new(player.feet)?, 0);
    Ok(Box::new(move || {
        for _ in 0..OPERATIONS {
            state = black_box(controller.step(&state, &lap[step % lap.len()], &world.solids()));
            step += 1;
        }
    }))
}
