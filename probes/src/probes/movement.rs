//! A player on the bare map.

use firkin_harness::{Figure, Probe};
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Command, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![paces(), jumps(), headroom(), wall_slides(), wall_falls()]
}

fn paces() -> Probe {
    simulated(
        "paces",
        "On level ground a player walks at 4 m/s, sprints at 7 and crouches at 2, and feels no \
         seam",
        |draw| {
            let walk = Command::walk(1.0, 0.0);
            let gaits = [
                (walk, 4.0),
                (walk.sprinting(), 7.0),
                (walk.crouching(), 2.0),
                (walk.sprinting().crouching(), 2.0),
                (Command::walk(0.5, 0.0), 2.0),
            ];
            let (command, pace) = gaits[draw.index() as usize % gaits.len()];
            let scene = Scene::new(60)
                .with_map(MapPiece::ground(16.0, 0.5).turned(turn(DVec3::Y, draw.yaw())));
            Case::new(scene.with_player(player(DVec3::NEG_X * 3.0, command)), draw.yaw())
                .given(pace)
        },
        |run, pace, record| {
            record.figure(
                "pace_error",
                run.most("player", |moment| moment.velocity.distance(DVec3::X * *pace)),
            );
            record.figure("travel_error", (run.travel("player").x - pace).abs());
            record.figure("feet", run.most("player", |moment| moment.position.y.abs()));
            record.figure("grounded", run.always_grounded("player"));
        },
    )
    .cases(10, 60, 4_000)
    .rules(&["move-modes"])
    .figure(speed("pace_error").at_most(1e-4))
    .figure(metres("travel_error").at_most(1e-4))
    .figure(metres("feet").at_most(0.001))
    .figure(fact("grounded"))
    .build()
}

fn jumps() -> Probe {
    simulated(
        "jumps",
        "A jump at 5 m/s rises v²/2g, or to a ceiling, and comes down on time, at any tick rate",
        |draw| {
            let rate = draw.pick(&[30, 60, 240]);
            let jumper = player(DVec3::ZERO, Command::default().jumping())
                .starting_at(1, Command::default());
            let scene = on_ground(2 * rate).rate(rate).with_player(jumper);
            let (scene, rise) = match draw.index() % 2 {
                0 => (scene, 25.0 / (2.0 * GRAVITY)),
                _ => (scene.with_map(block(xyz(-1.0, 2.3, -1.0), xyz(1.0, 2.5, 1.0))), 0.5),
            };
            Case::new(scene, draw.yaw()).given((rise, f64::from(rate)))
        },
        |run, &(rise, rate), record| {
            record.figure(
                "rise_error",
                (run.most("player", |moment| moment.position.y) - rise).abs(),
            );
            let aloft =
                run.track("player")[1..].iter().filter(|moment| !moment.sample.grounded).count();
            let expected = (5.0 - greatest([0.0, 25.0 - 2.0 * GRAVITY * rise]).sqrt()
                + (2.0 * GRAVITY * rise).sqrt())
                / GRAVITY;
            record.figure("ticks_off", (aloft as f64 - expected * rate).abs());
            record.figure("landed", run.end("player").sample.grounded);
        },
    )
    .rules(&["move-modes"])
    .figure(metres("rise_error").at_most(0.002))
    .figure(Figure::new("ticks_off", "ticks").at_most(1.5))
    .figure(fact("landed"))
    .build()
}

fn headroom() -> Probe {
    simulated(
        "headroom",
        "A standing player is stopped by a beam 1.5 m up; crouched it goes under, and stands \
         again only once past",
        |draw| {
            let walk = Command::walk(1.0, 0.0);
            let script =
                player(DVec3::NEG_X, walk).starting_at(30, walk.crouching()).starting_at(60, walk);
            Case::new(
                on_ground(150)
                    .with_map(block(xyz(0.0, 1.5, -2.0), xyz(2.0, 2.0, 2.0)))
                    .with_player(script),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("stopped_at", run.track("player")[30].position.x);
            record.figure("stayed_down", run.track("player")[75].sample.crouched);
            record.figure("stood_up", !run.end("player").sample.crouched);
            record.figure("depth", run.depth("player"));
        },
    )
    .rules(&["move-modes"])
    .figure(metres("stopped_at").within(-0.3, 0.001))
    .figure(fact("stayed_down"))
    .figure(fact("stood_up"))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn wall_slides() -> Probe {
    simulated(
        "wall-slides",
        "Walking into a wall of one piece, of flush blocks or of flush bodies, a player keeps \
         the part of its speed that runs along it",
        |draw| {
            let listed = [5.0, 30.0, 60.0, 85.0].get(draw.index() as usize / 3).copied();
            let degrees = listed.unwrap_or_else(|| draw.range(5.0, 85.0));
            let (into, along) = libm::sincos(degrees.to_radians());
            let cubes = (-12..13).map(|z| xyz(0.5, 0.5, f64::from(z)));
            let scene = match draw.index() % 3 {
                0 => on_ground(300)
                    .with_map(shuffled(draw, block(xyz(0.0, 0.0, -20.0), xyz(1.0, 3.0, 20.0)))),
                1 => cubes.fold(on_ground(300), |scene, at| {
                    scene.with_map(MapPiece::block(DVec3::ONE).at(at))
                }),
                _ => cubes.fold(on_ground(300), |scene, at| {
                    scene.with_body(fixed(&format!("cube{}", at.z), cuboid(DVec3::ONE)).at(at))
                }),
            };
            Case::new(
                scene.with_player(player(xyz(-0.4, 0.0, -10.0), Command::walk(into, along))),
                draw.yaw(),
            )
            .given(4.0 * along)
        },
        |run, along, record| {
            for moment in &run.track("player")[1..] {
                record.figure("share_kept", moment.velocity.z / along);
            }
            record.figure("depth", run.depth("player"));
            record.figure("lifted", run.most("player", |moment| moment.position.y));
        },
    )
    .cases(12, 96, 3_000)
    .rules(&["move-modes"])
    .figure(number("share_kept").within(1.0, 0.01))
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("lifted").at_most(0.001))
    .build()
}

fn wall_falls() -> Probe {
    simulated(
        "wall-falls",
        "A player who falls 3 m while steering into a wall of 0.5 m cells lands on time, and is \
         never grounded in the air",
        |draw| {
            let wall =
                MapPiece::ground(12.0, 0.5).turned(turn(DVec3::Z, std::f64::consts::FRAC_PI_2));
            let (aside, ahead) = libm::sincos(draw.either_way(1.0));
            Case::new(
                on_ground(50)
                    .with_map(shuffled(draw, wall))
                    .with_player(player(xyz(-0.35, 3.0, 0.0), Command::walk(ahead, aside))),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("landed", run.end("player").sample.grounded);
            record.figure(
                "grounded_at",
                run.most(
                    "player",
                    |moment| if moment.sample.grounded { moment.position.y } else { 0.0 },
                ),
            );
            record.figure("depth", run.depth("player"));
        },
    )
    .rules(&["move-modes"])
    .figure(fact("landed"))
    .figure(metres("grounded_at").at_most(0.001))
    .figure(metres("depth").at_most(1e-4))
    .build()
}
