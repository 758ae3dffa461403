//! Bodies on each other: stacks, impacts, sleep and waking.

use firkin_harness::Probe;
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, BodyKind, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![on_a_cap(), stacks(), broadside(), islands(), lifts(), coincident(), heaps()]
}

fn on_a_cap() -> Probe {
    simulated(
        "on-a-cap",
        "A box, a ball, a capsule or a second barrel is set on a barrel's cap, stays there and \
         sleeps",
        |draw| {
            let load = match draw.index() % 4 {
                0 => crate_on(DVec3::ZERO, draw.range(0.3, 1.2), 20.0)
                    .turned(turn(DVec3::Y, draw.yaw())),
                1 => Body::new("", ball(0.2)).mass(10.0),
                2 => {
                    Body::new("", capsule(0.15, draw.range(0.2, 0.8))).mass(10.0).turned(along_z())
                }
                _ => barrel().turned(turn(DVec3::Y, draw.yaw())),
            };
            let load = lowest_at(
                named("load", load).at(draw.level_direction() * draw.scale(1e-5, 0.25)),
                2.0 * BARREL_HALF_LENGTH,
            );
            Case::new(on_ground(120).with_body(barrel()).with_body(load), draw.yaw())
        },
        |run, (), record| {
            record.figure("depth", run.deepest());
            record.figure("drift", run.travel("load").length());
            record.figure("asleep", run.all_asleep());
        },
    )
    .rules(&["cylinder-cap-face"])
    .figure(metres("depth").at_most(0.001))
    .figure(metres("drift").at_most(0.002))
    .figure(fact("asleep"))
    .build()
}

fn stacks() -> Probe {
    simulated(
        "stacks",
        "Three to six crates or cylinders, each dropped 1 cm onto the last, stand and sleep \
         within a second for each, at 30 and 60 ticks a second",
        |draw| {
            let shape = if draw.index() % 2 == 0 { cuboid(DVec3::ONE) } else { cylinder(0.4, 0.5) };
            let rate = if draw.index() / 2 % 2 == 0 { 60 } else { 30 };
            let levels = 3 + draw.below(4);
            let mut scene = on_ground(levels as u32 * rate).rate(rate);
            for level in 0..levels {
                let at = draw.point_within(xyz(0.02, 0.0, 0.02)).with_y(0.51 + 1.01 * level as f64);
                scene = scene.with_body(
                    Body::new(format!("level{level}"), shape.clone())
                        .at(at)
                        .turned(turn(DVec3::Y, draw.yaw())),
                );
            }
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            record.figure("depth", run.deepest());
            record.figure(
                "drift",
                greatest(run.tracks().iter().map(|track| {
                    (track[track.len() - 1].position - track[0].position).with_y(0.0).length()
                })),
            );
            record.figure("asleep", run.all_asleep());
        },
    )
    .rules(&["islands-sleep", "cylinder-cap-face"])
    .figure(metres("depth").at_most(0.003))
    .figure(metres("drift").at_most(0.01))
    .figure(fact("asleep"))
    .build()
}

fn broadside() -> Probe {
    simulated(
        "broadside",
        "One barrel rolls broadside into another that is asleep, and sets it rolling straight",
        |draw| {
            let rolling = lying_barrel()
                .at(xyz(-3.0, BARREL_RADIUS, draw.either_way(0.2)))
                .moving(DVec3::X * 2.0)
                .spinning(DVec3::NEG_Z * (2.0 / BARREL_RADIUS));
            Case::new(
                on_ground(150).with_body(rolling).with_body(named("struck", lying_barrel())),
                draw.yaw(),
            )
        },
        |run, (), record| {
            let end = run.end("struck");
            record.figure("was_asleep", run.track("struck")[45].sample.asleep);
            record.figure("speed", end.velocity.x);
            record.figure("slip", (end.velocity.x + end.spin.z * BARREL_RADIUS).abs());
            record.figure("depth", run.deepest());
        },
    )
    .rules(&["cylinder-side", "islands-sleep"])
    .figure(fact("was_asleep"))
    .figure(speed("speed").at_least(0.4))
    .figure(speed("slip").at_most(0.01))
    .figure(metres("depth").at_most(0.002))
    .build()
}

fn islands() -> Probe {
    simulated(
        "islands",
        "Three cubes asleep on a pedestal all fall when it is removed, while a cube apart from \
         them sleeps on",
        |draw| {
            let kind = draw.pick(&[BodyKind::Fixed, BodyKind::Dynamic, BodyKind::Kinematic]);
            let pedestal = named("pedestal", crate_on(DVec3::ZERO, 2.0, 100.0).kind(kind));
            let cubes = (0..3).map(|level| {
                named(
                    format!("cube{level}"),
                    crate_on(DVec3::Y * (2.0 + 0.5 * f64::from(level)), 0.5, 10.0),
                )
            });
            let scene = cubes
                .fold(on_ground(120).with_body(pedestal), Scene::with_body)
                .with_body(crate_on(DVec3::X * 3.0, 0.5, 10.0));
            Case::new(scene.with_removal(90, "pedestal"), draw.yaw())
        },
        |run, (), record| {
            for name in ["cube0", "cube1", "cube2"] {
                record.figure("slept", run.track(name)[90].sample.asleep);
                record.figure("fell", -run.travel(name).y);
            }
            record.figure(
                "other_slept_on",
                run.track("crate")[45..].iter().all(|moment| moment.sample.asleep),
            );
        },
    )
    .rules(&["islands-sleep"])
    .figure(fact("slept"))
    .figure(metres("fell").at_least(1.1))
    .figure(fact("other_slept_on"))
    .build()
}

fn lifts() -> Probe {
    simulated(
        "lifts",
        "A kinematic deck keeps its velocity, and carries a crate up and along by friction",
        |draw| {
            let velocity = xyz(draw.range(0.0, 1.0), draw.range(0.001, 0.5), 0.0);
            let deck = Body::new("deck", cuboid(xyz(4.0, 0.2, 4.0)))
                .kind(BodyKind::Kinematic)
                .at(DVec3::NEG_Y * 0.1)
                .moving(velocity);
            Case::new(
                Scene::new(120).with_body(deck).with_body(crate_on(DVec3::ZERO, 0.6, 50.0)),
                draw.yaw(),
            )
            .given(velocity)
        },
        |run, &velocity, record| {
            record.figure("deck_error", run.travel("deck").distance(velocity * 2.0));
            record.figure("crate_lag", run.end("crate").velocity.distance(velocity));
            record.figure("depth", run.deepest());
        },
    )
    .rules(&["body-kinds"])
    .figure(metres("deck_error").at_most(1e-4))
    .figure(speed("crate_lag").at_most(0.001))
    .figure(metres("depth").at_most(0.001))
    .build()
}

fn coincident() -> Probe {
    simulated(
        "coincident",
        "Every pair of shapes, made at one pose without gravity, has parted within 120 ticks \
         and is never flung",
        |draw| {
            let (kinds, rotation) = (draw.index() as usize % (KINDS * KINDS), draw.rotation());
            let bodies = [("first", kinds % KINDS), ("second", kinds / KINDS)]
                .map(|(name, kind)| Body::new(name, draw.shape(kind, 0.2, 0.5)).turned(rotation));
            Case::new(bodies.into_iter().fold(in_space(120), Scene::with_body), 0.0)
        },
        |run, (), record| {
            record.figure("depth_at_end", run.end("first").sample.depth);
            for name in ["first", "second"] {
                record.figure("speed", run.most(name, |moment| moment.velocity.length()));
            }
        },
    )
    .cases(16, 128, 8_000)
    .rules(&["overlap-recovery"])
    .figure(metres("depth_at_end").at_most(0.001))
    .figure(speed("speed").at_most(5.0))
    .build()
}

fn heaps() -> Probe {
    simulated(
        "heaps",
        "Twenty bodies of every shape fall up to 6 m onto each other in a bin, and none sinks into another",
        |draw| {
            let walls = [(1.0_f64, 0.0_f64), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].map(|(x, z)| {
                MapPiece::block(xyz(3.0 - 2.8 * x.abs(), 12.0, 3.0 - 2.8 * z.abs())).at(xyz(
                    1.4 * x,
                    6.0,
                    1.4 * z,
                ))
            });
            let mut scene = walls.into_iter().fold(on_ground(240), Scene::with_map);
            for index in 0..20 {
                let at = xyz(
                    (index % 2) as f64 * 1.2 - 0.6,
                    0.7 + (index / 4) as f64 * 1.2,
                    (index / 2 % 2) as f64 * 1.2 - 0.6,
                );
                let kind = draw.below(KINDS);
                scene = scene.with_body(
                    Body::new(format!("body{index}"), draw.shape(kind, 0.2, 0.3))
                        .at(at)
                        .turned(draw.rotation()),
                );
            }
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            record.figure("depth", run.deepest());
            record.figure(
                "depth_at_end",
                greatest(run.tracks().iter().map(|track| track[track.len() - 1].sample.depth)),
            );
        },
    )
    .cases(2, 16, 800)
    .rules(&["cylinder-points", "overlap-recovery"])
    .figure(metres("depth").at_most(0.005))
    .figure(metres("depth_at_end").at_most(0.005))
    .build()
}
