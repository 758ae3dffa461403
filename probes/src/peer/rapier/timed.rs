//! Each kind of [`Work`] that Rapier has a like of.

use std::hint::black_box;

use glam::Vec3;

use super::{Rapier, cast, posed_capsule, theirs, world::Running};
use crate::benchmarks::{BEDTIME, OPERATIONS, REPLAYED, Tick, Work, scenes};
use crate::scene::Scene;

/// It has no movers, and its tuning does not touch its queries.
pub fn is_timed(rapier: Rapier, work: Work) -> bool {
    match work {
        Work::Tick | Work::TickAmongSleepers(_) | Work::WholeRun | Work::Rollback => true,
        Work::PlayerSteps | Work::Sweeps(_) => rapier == Rapier::Default,
        Work::TickOfCrowd | Work::TickOfWalkers => false,
    }
}

pub fn start(rapier: Rapier, work: Work, scene: &'static Scene) -> Tick {
    let mut running = Running::new(rapier, scene);
    match work {
        Work::Tick | Work::TickOfCrowd | Work::TickOfWalkers => Box::new(move || running.tick()),
        Work::TickAmongSleepers(awake) => among_sleepers(running, awake),
        Work::WholeRun => Box::new(move || {
            let mut running = Running::new(rapier, scene);
            (0..scene.ticks).for_each(|_| running.tick());
            black_box(running);
        }),
        Work::PlayerSteps => {
            let mut ticks = (0..scenes::LAP).cycle();
            Box::new(move || {
                for tick in ticks.by_ref().take(OPERATIONS as usize) {
                    black_box(&mut running.players[0]).walk(tick, &running.world);
                }
            })
        }
        Work::Rollback => Box::new(move || (0..REPLAYED).for_each(|_| running.tick())),
        Work::Sweeps(seed) => {
            let world = running.ready_for_queries().world;
            let sweep = |(feet, motion): (Vec3, Vec3)| {
                (posed_capsule([0.3, 1.5].map(|up| feet + Vec3::Y * up), 0.3), theirs(motion))
            };
            let sweeps: Vec<_> = scenes::sweeps(seed).into_iter().map(sweep).collect();
            Box::new(move || {
                for ((pose, capsule), motion) in black_box(&sweeps) {
                    let hit = black_box(cast(&world, pose, capsule, *motion));
                    assert!(hit.is_some(), "a sweep missed the quad");
                }
            })
        }
    }
}

fn among_sleepers(mut running: Running<'static>, awake: usize) -> Tick {
    let tick = move |running: &mut Running| {
        running.bodies[..awake]
            .iter()
            .flatten()
            .for_each(|&body| running.world.wake_up(body, true));
        running.tick();
    };
    for _ in 0..BEDTIME {
        if running.bodies[awake..]
            .iter()
            .flatten()
            .all(|&body| running.world.bodies[body].is_sleeping())
        {
            return Box::new(move || tick(&mut running));
        }
        tick(&mut running);
    }
    panic!("the sleepers are still awake after {BEDTIME} ticks")
}
