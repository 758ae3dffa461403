//! A player on steps and slopes.

use firkin_harness::Probe;
use glam::DVec3;

use super::kit::*;
use crate::scene::{Command, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![steps(), kerbs(), stair_climbs(), ramps(), downhill()]
}

fn steps() -> Probe {
    simulated(
        "steps",
        "A player walks up onto a block or a fixed body of up to 0.35 m, and not onto a taller one",
        |draw| {
            let is_low = draw.index() % 2 == 0;
            let height = if is_low { draw.range(0.01, 0.349) } else { draw.range(0.351, 0.8) };
            let (size, centre) = (xyz(8.0, height, 12.0), xyz(4.0, height / 2.0, 0.0));
            let scene = match draw.chance(0.5) {
                true => on_ground(60).with_map(MapPiece::block(size).at(centre)),
                false => on_ground(60).with_body(fixed("step", cuboid(size)).at(centre)),
            };
            let (aside, ahead) = libm::sincos(draw.either_way(0.9));
            Case::new(
                scene.with_player(player(DVec3::NEG_X, Command::walk(ahead, aside))),
                draw.yaw(),
            )
            .given(if is_low { height } else { 0.0 })
        },
        |run, height, record| {
            record.figure("height_error", (run.end("player").position.y - height).abs());
            record.figure("grounded", run.always_grounded("player"));
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(16, 128, 8_000)
    .rules(&["move-modes", "stand-on-bodies"])
    .figure(metres("height_error").at_most(0.001))
    .figure(fact("grounded"))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn kerbs() -> Probe {
    simulated(
        "kerbs",
        "At any pace and tick rate a player gets over a low kerb with a steep face, a pipe, a \
         step at the top of a ramp, and steep stairs",
        |draw| {
            let (rate, pace) = (draw.pick(&[30, 60, 240]), draw.pick(&[2.0, 4.0, 7.0]));
            let (scene, height) = (
                on_ground((8.0 / pace * f64::from(rate)) as u32).rate(rate),
                draw.range(0.1, 0.34),
            );
            let up_to = |profile: &[(f64, f64)], top: f64| {
                extruded(&[&[(0.0, 0.0)], profile, &[(12.0, top)]].concat(), &[-4.0, 4.0])
            };
            let scene = match draw.index() % 4 {
                0 => scene.with_map(up_to(
                    &[(height / libm::tan(draw.range(46.0, 85.0).to_radians()), height)],
                    height,
                )),
                1 => scene.with_body(
                    fixed("pipe", cylinder(height / 2.0, 4.0))
                        .turned(along_z())
                        .at(DVec3::Y * (height / 2.0)),
                ),
                2 => {
                    let rise = draw.range(0.1, 0.6);
                    scene.with_map(up_to(&[(1.0, rise), (1.0, rise + height)], rise + height))
                }
                _ => scene.with_map(stairs(6, draw.range(0.15, 0.25), draw.range(0.2, 0.3))),
            };
            let command = if pace > 4.0 {
                Command::walk(1.0, 0.0).sprinting()
            } else {
                Command::walk(pace / 4.0, 0.0)
            };
            Case::new(
                scene.with_player(player(DVec3::NEG_X * draw.range(0.5, 1.0), command)),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("reached", run.end("player").position.x);
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(24, 192, 12_000)
    .rules(&["move-modes"])
    .figure(metres("reached").at_least(3.0))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn stair_climbs() -> Probe {
    simulated(
        "stair-climbs",
        "A player goes up ten stairs and down again, slowly and fast, at 30, 60 and 240 ticks a \
         second, and never leaves the ground",
        |draw| {
            let (rate, pace) =
                ([30, 60, 240][draw.index() as usize % 3], [0.5, 4.0][draw.index() as usize % 2]);
            // A fifth more than the level time.
            let ticks = (1.2 * 4.0 / pace * f64::from(rate)) as u32;
            let script = player(DVec3::NEG_X * 0.7, Command::walk(pace / 4.0, 0.0))
                .starting_at(ticks, Command::walk(-pace / 4.0, 0.0));
            Case::new(
                Scene::new(2 * ticks)
                    .rate(rate)
                    .with_map(shuffled(draw, stairs(10, 0.18, 0.28)))
                    .with_player(script),
                draw.yaw(),
            )
        },
        |run, (), record| {
            let is_level = |at: &&Moment| !(-0.45..2.7).contains(&at.position.x);
            let mut on_the_level = run.track("player").iter().filter(is_level);
            record.figure("stepped_on_the_level", on_the_level.any(|at| at.sample.climb != 0.0));
            record.figure("top", run.most("player", |moment| moment.position.y));
            record.figure("bottom", run.end("player").position.y.abs());
            record.figure("grounded", run.always_grounded("player"));
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(6, 24, 1_200)
    .rules(&["move-modes"])
    .figure(never("stepped_on_the_level"))
    .figure(metres("top").within(1.8, 0.001))
    .figure(metres("bottom").at_most(0.001))
    .figure(fact("grounded"))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn ramps() -> Probe {
    simulated(
        "ramps",
        "A player walks up a ramp of 44°, and not up one of 46°, head on or obliquely",
        |draw| {
            let is_walkable = draw.index() % 2 == 0;
            let (aside, ahead) =
                libm::sincos(if draw.index() < 2 { 0.0 } else { draw.either_way(0.8) });
            let scene = Scene::new(120)
                .with_map(shuffled(draw, ramp(if is_walkable { 44.0 } else { 46.0 })));
            Case::new(
                scene.with_player(player(DVec3::NEG_X, Command::walk(ahead, aside))),
                draw.yaw(),
            )
            .given(is_walkable)
        },
        |run, &is_walkable, record| {
            let gained = run.most("player", |moment| moment.position.y);
            record.figure("as_ruled", if is_walkable { gained >= 3.0 } else { gained <= 0.001 });
            record.figure("depth", run.depth("player"));
        },
    )
    .rules(&["move-modes"])
    .figure(fact("as_ruled"))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn downhill() -> Probe {
    simulated(
        "downhill",
        "A player stands on a slope of 30° for 600 ticks without drifting, then sprints down it \
         without leaving the ground",
        |draw| {
            // The capsule's foot touches a slope to one side of its lowest point.
            let feet = xyz(
                8.0,
                8.0 * libm::tan(30_f64.to_radians()) + PLAYER_RADIUS * (2.0 / 3_f64.sqrt() - 1.0),
                1.0,
            );
            let script = idle_player(feet).starting_at(600, Command::walk(-1.0, 0.0).sprinting());
            Case::new(
                Scene::new(690).with_map(shuffled(draw, ramp(30.0))).with_player(script),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure(
                "drift",
                run.track("player")[600].position.distance(run.track("player")[0].position),
            );
            record.figure("grounded", run.always_grounded("player"));
            record.figure("bottom", run.end("player").position.y.abs());
        },
    )
    .rules(&["move-modes"])
    .figure(metres("drift").at_most(0.001))
    .figure(fact("grounded"))
    .figure(metres("bottom").at_most(0.001))
    .build()
}
