//! A player that walks into bodies, and onto them.

use firkin_harness::{Draw, Probe};
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, Command, Scene, Water};

pub fn probes() -> Vec<Probe> {
    vec![
        asked_velocity(),
        cap(),
        into_a_wall(),
        wakes(),
        topples(),
        dead_player(),
        stand_on_bodies(),
        heavy_cylinder(),
        rolls_a_barrel(),
        head_loads(),
    ]
}

fn forward() -> Command {
    Command::walk(1.0, 0.0)
}

/// A player who starts 1 cm behind a crate of 0.8 m.
fn behind_a_crate(ticks: u32, mass: f64, command: Command) -> Scene {
    on_ground(ticks)
        .with_body(crate_on(DVec3::X * 0.71, 0.8, mass))
        .with_player(player(DVec3::ZERO, command))
}

fn asked_velocity() -> Probe {
    queried(
        "push-asked-velocity",
        "A player brings a 20 kg crate up to its own speed, walking, crouched or swimming along \
         the bottom, and keeps behind it",
        |draw| {
            let gaits = [(forward(), 4.0), (forward().crouching(), 2.0), (forward(), 2.5)];
            let (command, pace) = gaits[draw.index() as usize % 3];
            let mut scene = behind_a_crate(60, 20.0, command);
            if pace == 2.5 {
                scene = scene.with_water(Water::between(xyz(-9.0, 0.0, -9.0), xyz(9.0, 1.5, 9.0)));
            }
            Case::new(scene, draw.yaw()).given(pace)
        },
        |_, case, record| {
            // The crate is to stay on the bottom, and meet no drag.
            let sinks = |tick, server: &mut firkin_engine::Server| {
                let id = firkin_engine::BodyId::from_bits(0);
                if tick == 0 { server.world_mut().set_buoyancy(id, 0.0) } else { Ok(()) }
            };
            let (run, pace) = (Run::driven(case, record, sinks)?, case.given);
            record.figure("share_at_one_second", run.end("crate").velocity.x / pace);
            for moment in &run.track("crate")[30..] {
                record.figure("share_once_moving", moment.velocity.x / pace);
            }
            record.figure("behind", run.end("crate").position.x - run.end("player").position.x);
            record.figure("depth", run.depth("player"));
            Ok(())
        },
    )
    .rules(&["push-asked-velocity"])
    .figure(number("share_at_one_second").within(1.0, 0.01))
    .figure(number("share_once_moving").within(1.0, 0.1))
    .figure(metres("behind").at_least(0.69).at_most(0.8))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn cap() -> Probe {
    simulated(
        "push-cap",
        "A player pushes with 500 N: a 90 kg crate gathers speed at the rate that leaves over \
         friction, and one of 110 kg stays and stops the player",
        |draw| {
            let heavy = named("heavy", crate_on(xyz(0.71, 0.0, 3.0), 0.8, 110.0));
            let second =
                crate::scene::Player::new("stopped", DVec3::Z * 3.0).starting_at(0, forward());
            Case::new(
                behind_a_crate(120, 90.0, forward()).with_body(heavy).with_player(second),
                draw.yaw(),
            )
        },
        |run, (), record| {
            let gained = run.track("crate")[120].velocity.x - run.track("crate")[60].velocity.x;
            record.figure("force", 90.0 * (gained + 0.5 * GRAVITY));
            record.figure("light_slid", run.travel("crate").x);
            record.figure("heavy_slid", run.travel("heavy").length());
            record.figure("stopped_player_went", run.travel("stopped").x);
        },
    )
    .rules(&["push-cap"])
    .figure(firkin_harness::Figure::new("force", "N").within(500.0, 1.0))
    .figure(metres("light_slid").at_least(1.0))
    .figure(metres("heavy_slid").at_most(0.001))
    .figure(metres("stopped_player_went").at_most(0.011))
    .build()
}

fn into_a_wall() -> Probe {
    simulated(
        "push-into-wall",
        "A player presses a 5 kg crate into a wall",
        |draw| {
            let wall = 1.11 + draw.range(0.0, 2.0);
            let command = if draw.chance(0.5) { forward() } else { forward().sprinting() };
            Case::new(
                behind_a_crate(90, 5.0, command)
                    .with_map(block(xyz(wall, 0.0, -4.0), xyz(wall + 0.5, 3.0, 4.0))),
                draw.yaw(),
            )
            .given(wall)
        },
        |run, wall, record| {
            record.figure("depth", run.depth("crate"));
            record.figure("from_wall", (wall - 0.4 - run.end("crate").position.x).abs());
        },
    )
    .rules(&["push-order"])
    .figure(metres("depth").at_most(0.0028))
    .figure(metres("from_wall").at_most(0.0028))
    .build()
}

fn wakes() -> Probe {
    simulated(
        "push-wakes",
        "A crate sleeps on while a player touches it, walks along it or walks away, and wakes \
         when the player walks into it",
        |draw| {
            let script = idle_player(DVec3::ZERO)
                .starting_at(60, Command::walk(0.0, 0.2))
                .starting_at(70, Command::walk(-0.2, 0.0))
                .starting_at(80, Command::default())
                .starting_at(90, forward());
            Case::new(
                on_ground(110).with_body(crate_on(DVec3::X * 0.7, 0.8, 20.0)).with_player(script),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure(
                "slept_on",
                run.track("crate")[40..=90].iter().all(|moment| moment.sample.asleep),
            );
            record.figure("pushed", run.travel("crate").x);
        },
    )
    .rules(&["push-wakes"])
    .figure(fact("slept_on"))
    .figure(metres("pushed").at_least(0.3))
    .build()
}

fn head_loads() -> Probe {
    simulated(
        "head-loads",
        "A light crate that rests on a player's head falls when the player is gone",
        |draw| {
            let scene = on_ground(150)
                .with_body(crate_on(DVec3::Y * 1.801, 0.6, draw.range(2.0, 30.0)))
                .with_player(idle_player(DVec3::ZERO));
            Case::new(scene.with_removal(60, "player"), draw.yaw())
        },
        |run, (), record| {
            record.figure("height_held", run.track("crate")[60].position.y);
            record.figure("height_at_end", run.end("crate").position.y);
        },
    )
    .rules(&["push-wakes"])
    .figure(metres("height_held").within(2.1, 0.002))
    .figure(metres("height_at_end").within(0.3, 0.001))
    .build()
}

fn topples() -> Probe {
    simulated(
        "push-topples",
        "A player knocks over a sleeping stack of four light crates",
        |draw| {
            let crates = (0..4).map(|level| {
                named(
                    format!("level{level}"),
                    crate_on(xyz(4.0, 0.6 * f64::from(level), 0.0), 0.6, 8.0),
                )
            });
            let scene = crates.fold(on_ground(180), Scene::with_body);
            Case::new(
                scene.with_player(player(DVec3::Z * draw.either_way(0.15), forward())),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("was_asleep", run.track("level3")[45].sample.asleep);
            record.figure("top_fell", -run.travel("level3").y);
            record.figure("depth", run.depth("player"));
        },
    )
    .rules(&["push-asked-velocity", "push-wakes"])
    .figure(fact("was_asleep"))
    .figure(metres("top_fell").at_least(0.5))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn dead_player() -> Probe {
    queried(
        "dead-player",
        "A dead player obeys no command, and does not slow a crate that slides into it",
        |draw| {
            let sliding = crate_on(DVec3::NEG_X, 0.8, 5.0).friction(0.0).moving(DVec3::X * 2.0);
            Case::new(
                on_ground(60)
                    .with_body(sliding)
                    .with_player(player(DVec3::ZERO, Command::walk(0.0, 1.0))),
                draw.yaw(),
            )
        },
        |_, case, record| {
            let run = Run::new(case, record, |simulation| simulation.kill_players())?;
            record.figure("crate_speed", run.end("crate").velocity.x);
            record.figure("walked", run.travel("player").z.abs());
            Ok(())
        },
    )
    .rules(&["push-asked-velocity"])
    .figure(speed("crate_speed").within(2.0, 1e-4))
    .figure(metres("walked").at_most(0.001))
    .build()
}

fn stand_on_bodies() -> Probe {
    simulated(
        "stand-on-bodies",
        "A player jumps onto a crate, stands, walks across it and off: the crate sleeps throughout",
        |draw| {
            let script = idle_player(DVec3::NEG_X * 1.7)
                .starting_at(40, Command::default().jumping())
                .starting_at(41, Command::default())
                .starting_at(58, forward())
                .starting_at(80, Command::default())
                .starting_at(130, forward());
            let platform =
                Body::new("crate", cuboid(xyz(2.0, 0.6, 2.0))).mass(20.0).at(DVec3::Y * 0.3);
            Case::new(on_ground(190).with_body(platform).with_player(script), draw.yaw())
        },
        |run, (), record| {
            for moment in &run.track("player")[100..130] {
                record.figure("stood", moment.sample.grounded);
                record.figure("feet_on_top", moment.position.y);
            }
            record.figure("feet_at_end", run.end("player").position.y.abs());
            record.figure(
                "slept",
                run.track("crate")[40..].iter().all(|moment| moment.sample.asleep),
            );
        },
    )
    .rules(&["stand-on-bodies"])
    .figure(fact("stood"))
    .figure(metres("feet_on_top").within(0.6, 0.001))
    .figure(metres("feet_at_end").at_most(0.001))
    .figure(fact("slept"))
    .build()
}

fn walk_at(draw: &mut Draw, body: Body, aside: f64, command: Command, ticks: u32) -> Case {
    Case::new(
        on_ground(ticks).with_body(body).with_player(player(xyz(-2.0, 0.0, aside), command)),
        draw.yaw(),
    )
}

fn heavy_cylinder() -> Probe {
    simulated(
        "heavy-cylinder",
        "A cylinder too heavy to shift, upright or on its side, neither bounces a walking or \
         sprinting player back nor lifts it",
        |draw| {
            let mut inputs = GridOrRange::new(draw, 36);
            let body = if inputs.flag() { barrel() } else { lying_barrel() }.mass(1e6);
            let command = if inputs.flag() { forward() } else { forward().sprinting() };
            let aside = inputs.among(&[-0.8, -0.6, -0.4, -0.2, 0.0, 0.2, 0.4, 0.6, 0.8]);
            walk_at(draw, body, aside, command, 90)
        },
        |run, (), record| {
            record.figure(
                "bounced",
                greatest(
                    run.track("player")
                        .windows(2)
                        .map(|pair| pair[0].position.x - pair[1].position.x)
                        .chain([0.0]),
                ),
            );
            record.figure("lifted", run.most("player", |moment| moment.position.y));
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(36, 144, 7_200)
    .rules(&["heavy-cylinder"])
    .figure(metres("bounced").at_most(1e-4))
    .figure(metres("lifted").at_most(0.001))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn rolls_a_barrel() -> Probe {
    simulated(
        "rolls-a-barrel",
        "The barrel, lying and met 0.40 to 0.47 m from its centre, rolls at least 3 m in 20 s",
        |draw| {
            let aside = draw.range(0.4, 0.47) * draw.pick(&[-1.0, 1.0]);
            // Met at the very end it is mostly spun, and leaves at a quarter of a metre a second.
            let script =
                player(xyz(-2.0, 0.0, aside), forward()).starting_at(120, Command::default());
            let scene = Scene::new(1200).with_map(crate::scene::MapPiece::ground(160.0, 8.0));
            Case::new(scene.with_body(lying_barrel()).with_player(script), draw.yaw())
        },
        |run, (), record| record.figure("rolled", run.travel("barrel").length()),
    )
    .rules(&["heavy-cylinder"])
    .figure(metres("rolled").at_least(3.0))
    .build()
}
