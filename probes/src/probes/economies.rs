//! Where the engine saves work: contacts that barely move, and islands of hundreds of bodies.

use firkin_engine::{Error, World, inspect};
use firkin_harness::{Draw, Probe, Record};
use glam::DVec3;

use super::kit::*;
use crate::oracle::{Solid, gap, greatest, least, separation};
use crate::scene::{Body, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![slow_contacts(), box_walls(), piles()]
}

fn solids(world: &World, scene: &Scene) -> Vec<Solid> {
    let bodies = world.bodies().zip(&scene.bodies);
    bodies
        .map(|((_, now), given)| Solid::of_shape(&given.shape, now.position(), now.rotation()))
        .collect()
}

fn run(
    start: &World,
    ticks: u32,
    record: &mut Record,
    mut look: impl FnMut(&World, u32, &mut Record),
) {
    let mut world = start.clone();
    for tick in 1..=ticks {
        world.step();
        if tick % 10 == 0 {
            record_world(&world, tick, record);
            look(&world, tick, record);
        }
    }
}

/// A weightless body 1 cm from the ground or from another, each creeping at 1 to 2 mm a second.
fn creeping(draw: &mut Draw) -> Case<()> {
    let mut any = |name: &str| {
        let kind = draw.below(KINDS);
        let body = Body::new(name, draw.shape(kind, 0.25, 0.6)).turned(draw.rotation());
        body.moving(draw.direction() * 8e-4).spinning(draw.direction() * 1.2e-3)
    };
    let (first, second) = (any("first"), any("second"));
    let scene = Scene { gravity: glam::Vec3::ZERO, ..Scene::new(120).sleep(false) };
    let scene = if draw.index().is_multiple_of(4) {
        let height = solid(&first).extent(DVec3::NEG_Y) + 0.01;
        scene.with_map(MapPiece::ground(8.0, 0.5)).with_body(first.at(DVec3::Y * height))
    } else {
        let far = first.clone().at(draw.direction() * 4.0);
        let [one, other] = [&far, &second].map(solid);
        let nearer = separation(&one, &other).direction * (gap(&one, &other) - 0.01);
        scene.with_body(first.at(far.position.as_dvec3() - nearer)).with_body(second)
    };
    Case::new(scene, draw.yaw())
}

fn slow_contacts() -> Probe {
    let judge = |start: &World, case: &Case<()>, record: &mut Record| -> Result<(), Error> {
        run(start, case.scene.ticks, record, |world, _, record| {
            let truth = match &solids(world, &case.scene)[..] {
                [first, second] => gap(first, second),
                alone => -alone[0].extent(DVec3::NEG_Y),
            };
            let points = inspect::contacts(world);
            let found = least(points.iter().map(|point| f64::from(point.separation)));
            record.figure("gap_error", (found - truth).abs());
        });
        Ok(())
    };
    queried(
        "slow-contacts",
        "A body creeps and turns beside another, or over the ground. Its manifold, though seldom \
         found again, goes on reading the true gap",
        creeping,
        judge,
    )
    .cases(60, 2_000, 200_000)
    .rules(&["resting-manifolds"])
    .figure(metres("gap_error").at_most(2e-5))
    .build()
}

fn box_walls() -> Probe {
    queried(
        "box-walls",
        "A pyramid of cubes, 12 to 20 high and never asleep, stands for 5 s where it was built",
        |draw| {
            let (rows, size) = (20 - draw.index() % 9, draw.range(0.4, 1.0));
            let places = (0..rows).flat_map(|row| (0..rows - row).map(move |place| (row, place)));
            let scene = places.fold(on_ground(300).sleep(false), |scene, (row, place)| {
                let along = place as f64 + (row as f64 - rows as f64) / 2.0;
                let cube = crate_on(xyz(along, row as f64, 0.0) * size, size, 100.0);
                scene.with_body(named(format!("cube{row}-{place}"), cube))
            });
            Case::new(scene, draw.yaw())
        },
        |start, case, record| {
            run(start, case.scene.ticks, record, |world, _, record| {
                for ((_, now), (_, before)) in world.bodies().zip(start.bodies()) {
                    let moved = (now.position() - before.position()).as_dvec3();
                    record.figure("drift", moved.with_y(0.0).length());
                    record.figure("sag", -moved.y);
                }
            });
            Ok(())
        },
    )
    .cases(1, 4, 200)
    .rules(&["large-islands"])
    .figure(metres("drift").at_most(0.015))
    .figure(metres("sag").at_most(0.02))
    .build()
}

fn piles() -> Probe {
    queried(
        "piles",
        "200 bodies of every shape fall in 8 layers into a bin, and settle",
        |draw| {
            let wall = |(low, high): (DVec3, DVec3)| block(low, high.with_y(12.0));
            let bin = fence(2.5, 0.5).into_iter().map(wall).fold(on_ground(300), Scene::with_map);
            let scene = (0..200_u32).fold(bin, |scene, index| {
                let [x, y, z] = [index % 5, index / 25, index / 5 % 5].map(f64::from);
                let kind = draw.below(KINDS);
                let body = Body::new(format!("body{index}"), draw.shape(kind, 0.15, 0.22));
                let body = body.turned(draw.rotation());
                scene.with_body(body.at(xyz(x - 2.0, y + 0.7, z - 2.0) * 0.95))
            });
            Case::new(scene, draw.yaw())
        },
        |start, case, record| {
            run(start, case.scene.ticks, record, |world, tick, record| {
                if tick == case.scene.ticks {
                    record.figure("depth_at_end", deepest(world, &solids(world, &case.scene)));
                }
            });
            Ok(())
        },
    )
    .cases(1, 4, 200)
    .rules(&["large-islands"])
    .figure(metres("depth_at_end").at_most(0.005))
    .build()
}

/// In the ground or in each other, among bodies under a metre across.
fn deepest(world: &World, solids: &[Solid]) -> f64 {
    let places: Vec<_> = world.bodies().map(|(_, body)| body.position()).collect();
    let pairs = (0..solids.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let near = pairs.filter(|&(one, other)| places[one].distance(places[other]) < 1.0);
    let in_ground = solids.iter().map(|solid| solid.extent(DVec3::NEG_Y));
    greatest(near.map(|(one, other)| -gap(&solids[one], &solids[other])).chain(in_ground))
}
