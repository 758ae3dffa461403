//! What a game can ask of bodies besides falling: to slow, to stay in, to move away, to roll back.

use firkin_engine::{Error, World};
use firkin_harness::{Draw, Probe, Record};
use glam::{DVec3, Quat, Vec3};

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, BodyKind, MapPiece, Scene};
use crate::simulation::body_def;

pub fn probes() -> Vec<Probe> {
    vec![resisted_rolls(), bounded(), moved_pedestals(), rollbacks()]
}

fn resisted_rolls() -> Probe {
    let about = "With rolling resistance, a ball or a cylinder stops where theory says, and sleeps";
    let generate = |draw: &mut Draw| {
        let (radius, pace) = (draw.scale(0.05, 1.0), draw.range(0.5, 2.0));
        let resistance = draw.range(0.03, 0.1);
        let (shape, inertia) = match draw.index() % 2 {
            0 => (ball(radius), 1.4),
            _ => (cylinder(radius, radius * draw.range(0.5, 2.0)), 1.5),
        };
        let body = Body::new("body", shape).turned(along_z()).at(xyz(-5.0, radius, 0.3));
        let body = body.moving(DVec3::X * pace).spinning(DVec3::NEG_Z * (pace / radius));
        // A pair takes the larger of its two.
        let [own, theirs] = draw.pick(&[[1.0, 0.0], [0.5, 1.0]]).map(|share| share * resistance);
        let ground = MapPiece::ground(32.0, 2.0).rolling_resistance(theirs);
        let scene = Scene::new(720).with_map(ground).with_body(body.rolling_resistance(own));
        Case::new(scene, draw.yaw()).given(inertia * pace * pace / (2.0 * resistance * GRAVITY))
    };
    simulated("resisted-rolls", about, generate, |run, distance, record| {
        record.figure("distance_ratio", run.travel("body").x / distance);
        record.figure("asleep", run.all_asleep());
    })
    .rules(&["rolling-resistance"])
    .figure(number("distance_ratio").within(1.0, 0.01))
    .figure(fact("asleep"))
    .build()
}

fn bounded() -> Probe {
    let about = "A bouncy body thrown at up to 100 m/s in a leaning room of six bounds stays in it";
    let generate = |draw: &mut Draw| {
        let mut scene = Scene::new(120);
        for way in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let normal = (way + draw.direction() * 0.2).normalize();
            scene = scene.with_map(MapPiece::bound(normal).at(normal * -draw.range(2.0, 4.0)));
        }
        let body = Body::new("body", draw.shape(draw.index() as usize % KINDS, 0.1, 0.6));
        let body = body.turned(draw.rotation()).restitution(draw.range(0.0, 0.8));
        let body = body.moving(draw.direction() * draw.scale(1.0, 100.0));
        Case::new(scene.with_body(body.spinning(draw.direction() * 5.0)), draw.yaw())
    };
    simulated("bounded", about, generate, |run, (), record| record.figure("depth", run.deepest()))
        .cases(20, 400, 40_000)
        .rules(&["bounds"])
        .figure(metres("depth").at_most(0.005))
        .build()
}

fn moved_pedestals() -> Probe {
    let about = "Three cubes asleep on a pedestal all fall when it is put somewhere else";
    let generate = |draw: &mut Draw| {
        let kind = draw.pick(&[BodyKind::Fixed, BodyKind::Dynamic, BodyKind::Kinematic]);
        let pedestal = named("pedestal", crate_on(DVec3::ZERO, 2.0, 100.0).kind(kind));
        let cubes =
            [2.0, 2.5, 3.0].map(|y| named(format!("{y}"), crate_on(DVec3::Y * y, 0.5, 10.0)));
        let scene = cubes.into_iter().fold(on_ground(90).with_body(pedestal), Scene::with_body);
        let place = (draw.level_direction() * draw.range(3.0, 12.0)).with_y(1.0);
        Case::new(scene, draw.yaw()).given(place.as_vec3())
    };
    queried("moved-pedestals", about, generate, |world, case, record| {
        let mut world = world.clone();
        let ids: Vec<_> = world.bodies().map(|(id, _)| id).collect();
        (0..90).for_each(|_| world.step());
        record.figure("slept", world.body(ids[3])?.is_asleep());
        world.set_pose(ids[0], case.given, Quat::IDENTITY)?;
        let hit = world.solids().ray(case.given.with_y(3.0), glam::Vec3::NEG_Y * 2.0)?;
        record.figure("found_there", hit.is_some_and(|hit| hit.fraction == 0.5));
        (0..30).for_each(|_| world.step());
        record_world(&world, 120, record);
        for (&id, cube) in ids.iter().zip(&case.scene.bodies).skip(1) {
            record.figure("fell", cube.position.y - world.body(id)?.position().y);
        }
        Ok(())
    })
    .rules(&["islands-sleep"])
    .figure(fact("slept"))
    .figure(fact("found_there"))
    .figure(metres("fell").at_least(1.1))
    .build()
}

fn any_body(draw: &mut Draw, name: String) -> Body {
    let kind = draw.below(KINDS);
    let body = Body::new(name, draw.shape(kind, 0.15, 0.4)).turned(draw.rotation());
    let body = body.at(draw.point_within(xyz(1.5, 1.0, 1.5)) + DVec3::Y * 1.6);
    let body = body.rolling_resistance(draw.pick(&[0.0, 0.2])).restitution(draw.pick(&[0.0, 0.5]));
    match draw.below(8) {
        0 => body.kind(BodyKind::Fixed),
        1 => body.kind(BodyKind::Kinematic).moving(draw.level_direction()),
        _ => body.spinning(draw.direction() * 3.0),
    }
}

fn rollbacks() -> Probe {
    let about =
        "Bodies fall, sleep and are struck; a world restored at every tick keeps every byte";
    let generate = |draw: &mut Draw| {
        let mut scene = on_any_floor(draw, 240);
        for index in 0..2 + draw.below(9) {
            scene = scene.with_body(any_body(draw, format!("body{index}")));
        }
        let late = any_body(draw, "late".into()).kind(BodyKind::Dynamic);
        Case::new(scene, draw.yaw()).given(late)
    };
    queried("rollbacks", about, generate, roll_back)
        .cases(6, 96, 6_000)
        .rules(&["snapshots", "resting-manifolds"])
        .figure(never("ticks_that_differ"))
        .figure(number("bytes_a_body"))
        .must_reach("a sleeper")
        .must_reach("a sleeper woken")
        .build()
}

/// One twin is restored at every tick, over another tick's state. The other is restored once.
fn roll_back(start: &World, case: &Case<Body>, record: &mut Record) -> Result<(), Error> {
    let [mut original, mut always, mut once] = [(); 3].map(|()| start.clone());
    let late = body_def(&case.given)?.reports_contacts(true);
    let sleepers = |world: &World| world.bodies().filter(|(_, body)| body.is_asleep()).count();
    let (mut differences, mut sizes) = (0_u32, Vec::new());
    for tick in 1..=case.scene.ticks {
        let (bytes, asleep) = (original.snapshot(), sleepers(&original));
        always.step();
        always.restore(&bytes)?;
        if tick == 35 {
            once = start.clone();
            once.restore(&bytes)?;
        }
        let sleeper = original.bodies().find(|(_, body)| body.is_asleep()).map(|(_, body)| body);
        let target = sleeper.map_or(case.given.position, |body| body.position());
        for world in [&mut original, &mut always, &mut once] {
            if tick == 180 {
                world.add_body(&late.clone().position(target + Vec3::Y * 1.2))?;
            }
            world.step();
        }
        let bytes = original.snapshot();
        let agrees = |twin: &World| twin.snapshot() == bytes && twin.events() == original.events();
        differences += u32::from(!agrees(&always) || !agrees(&once));
        sizes.push(bytes.len() as f64 / original.bodies().count() as f64);
        record_world(&always, tick, record);
        if asleep > 0 {
            record.reach("a sleeper");
        }
        if sleepers(&original) < asleep {
            record.reach("a sleeper woken");
        }
    }
    record.figure("ticks_that_differ", differences);
    record.figure("bytes_a_body", greatest(sizes));
    Ok(())
}
