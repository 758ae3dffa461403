//! What a game can do to one player: settings, acceleration, blows, teleports and solidity.

use firkin_harness::Probe;
use glam::DVec3;

use super::kit::*;
use crate::scene::{Abilities, Body, BodyKind, Change, Command, Player, PlayerSettings, Scene};

pub fn probes() -> Vec<Probe> {
    vec![
        own_settings(),
        growing(),
        accelerations(),
        air_control(),
        knockback(),
        jump_pads(),
        knocks_into_walls(),
        teleports(),
        stacked_players(),
        solid_players(),
        escape_limits(),
    ]
}

fn for_seconds(seconds: u32, rate: u32) -> Scene {
    Scene::new(seconds * rate).rate(rate).with_map(crate::scene::MapPiece::ground(200.0, 25.0))
}

fn own_settings() -> Probe {
    simulated(
        "own-settings",
        "A small player walks under a bar that stops another, at its own speed, and at a new one \
         from the tick that it is given that",
        |draw| {
            let (rate, speeds) = (any_rate(draw), [(); 2].map(|()| draw.range(1.5, 6.0)));
            let [first, second] = speeds.map(|speed| PlayerSettings {
                height: 1.0,
                crouch_height: 0.8,
                walk_speed: speed as f32,
                ..PlayerSettings::default()
            });
            let walks = Command::walk(1.0, 0.0);
            let scene = for_seconds(2, rate)
                .with_map(block(xyz(1.0, 1.05, -5.0), xyz(1.2, 3.0, 5.0)))
                .with_player(player(DVec3::ZERO, walks).with(first))
                .with_player(Player::new("other", DVec3::Z * 2.0).starting_at(0, walks));
            let change = Change { settings: Some(second), ..Change::default() };
            Case::new(scene.with_change(rate, "player", change), draw.yaw())
                .given(speeds[0] + speeds[1])
        },
        |run, walk, record| {
            record.figure("off_its_walk", run.travel("player").x - walk);
            record.figure("other_stopped_at", run.end("other").position.x);
            record.figure("depth", run.deepest());
        },
    )
    .rules(&["own-settings"])
    .figure(metres("off_its_walk").within(0.0, 0.001))
    .figure(metres("other_stopped_at").within(0.7, 0.001))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn growing() -> Probe {
    simulated(
        "own-growing",
        "A player that grows too tall for its ceiling crouches and stays on the floor, and stands \
         once it has walked out",
        |draw| {
            let (ceiling, walks) = (draw.range(1.85, 2.2), Command::walk(1.0, 0.0));
            let height = draw.range(2.3, 4.0) as f32;
            let settings = Some(PlayerSettings { height, ..PlayerSettings::default() });
            let scene = on_ground(120)
                .with_map(block(xyz(-2.0, ceiling, -2.0), xyz(1.0, ceiling + 0.1, 2.0)))
                .with_player(idle_player(DVec3::ZERO).starting_at(20, walks));
            Case::new(
                scene.with_change(10, "player", Change { settings, ..Change::default() }),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("crouches", run.track("player")[15].sample.crouched);
            record.figure("stands", !run.end("player").sample.crouched);
            record.figure("off_the_floor", run.most("player", |it| it.position.y.abs()));
            record.figure("depth", run.deepest());
        },
    )
    .rules(&["own-settings"])
    .figure(fact("crouches"))
    .figure(fact("stands"))
    .figure(metres("off_the_floor").at_most(0.001))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn accelerations() -> Probe {
    simulated(
        "accelerations",
        "At an acceleration a, a player loses v²/2a in getting up to speed and runs on by as much \
         when it stops. It keeps no run into a wall that it has stopped pushing at",
        |draw| {
            let (rate, acceleration) = (any_rate(draw), draw.scale(4.5, 80.0));
            let own = Abilities { acceleration: Some(acceleration as f32), ..Abilities::default() };
            let script = |name, z, then| {
                let player = Player::new(name, DVec3::Z * z).with(own.into());
                player.starting_at(0, Command::walk(1.0, 0.0)).starting_at(rate, then)
            };
            let scene = for_seconds(2, rate)
                .with_map(block(xyz(1.0, 0.0, 2.0), xyz(2.0, 3.0, 6.0)))
                .with_player(script("player", 0.0, Command::default()))
                .with_player(script("turner", 4.0, Command::walk(-1.0, 0.0)));
            Case::new(scene, draw.yaw()).given(acceleration)
        },
        |run, acceleration, record| {
            let (lost, second) = (8.0 / acceleration, run.scene.rate as usize);
            let at = |name, tick: usize| run.track(name)[tick].position.x;
            record.figure("starting", at("player", second) - (4.0 - lost));
            record.figure("stopping", at("player", 2 * second) - at("player", second) - lost);
            let turned = at("turner", second) - at("turner", 2 * second);
            record.figure("late_to_turn", ((4.0 - lost) - turned) / 4.0 * second as f64);
        },
    )
    .rules(&["acceleration"])
    .figure(metres("starting").within(0.0, 0.001))
    .figure(metres("stopping").within(0.0, 0.001))
    .figure(number("late_to_turn").within(0.0, 1.01))
    .build()
}

fn air_control() -> Probe {
    simulated(
        "air-control",
        "A falling player that asks to go sideways goes a t²/2, for its own acceleration in the air",
        |draw| {
            let air = draw.pick(&[0.0, 1.0, 1.0]) * draw.range(0.5, 4.0);
            let own = Abilities { air_acceleration: Some(air as f32), ..Abilities::default() };
            let faller = player(DVec3::Y * 20.0, Command::walk(1.0, 0.0)).with(own.into());
            Case::new(for_seconds(1, any_rate(draw)).with_player(faller), draw.yaw()).given(air)
        },
        |run, air, record| record.figure("off_its_curve", run.travel("player").x - air / 2.0),
    )
    .rules(&["acceleration"])
    .figure(metres("off_its_curve").within(0.0, 0.001))
    .build()
}

fn knockback() -> Probe {
    simulated(
        "knockback",
        "A level impulse J slides a standing player by (J/m)²/2b, where m is 80 kg if it has no mass",
        |draw| {
            let mass = draw.chance(0.6).then(|| draw.scale(20.0, 200.0) as f32);
            let (braking, speed) = (draw.scale(6.0, 40.0), draw.range(0.5, 10.0));
            let own = Abilities { mass, braking: braking as f32, ..Abilities::default() };
            let impulse = Some((DVec3::X * speed).as_vec3() * mass.unwrap_or(80.0));
            let scene = for_seconds(2, any_rate(draw))
                .with_player(idle_player(DVec3::ZERO).with(own.into()))
                .with_change(2, "player", Change { impulse, ..Change::default() });
            Case::new(scene, draw.yaw()).given(speed * speed / (2.0 * braking))
        },
        |run, slide, record| {
            record.figure("off_its_slide", run.travel("player").distance(DVec3::X * *slide));
            record.figure("grounded", run.always_grounded("player"));
        },
    )
    .rules(&["knockback"])
    .figure(metres("off_its_slide").at_most(0.001))
    .figure(fact("grounded"))
    .build()
}

fn jump_pads() -> Probe {
    simulated(
        "jump-pads",
        "A launched player flies a parabola from the ground, whatever knock it had before",
        |draw| {
            let velocity = xyz(draw.range(0.0, 30.0), draw.range(6.0, 30.0), 0.0);
            let knock = Change { impulse: Some(glam::Vec3::Z * 0.5 * 80.0), ..Change::default() };
            let (rate, launch) = (any_rate(draw), Some(velocity.as_vec3()));
            let scene = Scene { ticks: rate + 3, ..for_seconds(1, rate) }
                .with_player(idle_player(DVec3::ZERO))
                .with_change(3, "player", knock)
                .with_change(3, "player", Change { velocity: launch, ..Change::default() });
            Case::new(scene, draw.yaw()).given(velocity - DVec3::Y * GRAVITY / 2.0)
        },
        |run, &end, record| record.figure("off_its_curve", run.travel("player").distance(end)),
    )
    .rules(&["knockback"])
    .figure(metres("off_its_curve").at_most(0.002))
    .build()
}

fn knocks_into_walls() -> Probe {
    simulated(
        "knocks-into-walls",
        "A player that is blown at a thin wall at up to 400 m/s stays on its side, and has only \
         the part of its speed along the wall once it has slid past the end",
        |draw| {
            let velocity = Some(xyz(draw.scale(20.0, 400.0), 0.0, 6.0).as_vec3());
            let scene = in_space(60)
                .with_map(block(xyz(1.0, -3.0, -3.0), xyz(1.01, 3.0, 3.0)))
                .with_player(idle_player(DVec3::ZERO));
            Case::new(
                scene.with_change(0, "player", Change { velocity, ..Change::default() }),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("off_its_way", run.travel("player").distance(xyz(0.7, 0.0, 6.0)));
            record.figure("depth", run.deepest());
        },
    )
    .rules(&["knockback"])
    .figure(metres("off_its_way").at_most(0.01))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn teleports() -> Probe {
    simulated(
        "teleports",
        "A crouching player in flight, teleported through a wall to under a low roof, is there at \
         rest and still crouched",
        |draw| {
            let velocity = Some((draw.direction() * 20.0).as_vec3());
            let there = xyz(14.0, 0.0005, draw.either_way(1.0));
            let script = player(DVec3::Y * 9.0, Command::default().crouching());
            let scene = on_ground(30)
                .with_map(block(xyz(10.0, 0.0, -16.0), xyz(11.0, 30.0, 16.0)))
                .with_map(block(xyz(12.0, 1.3, -2.0), xyz(16.0, 1.4, 2.0)))
                .with_player(script.starting_at(10, Command::default()))
                .with_change(0, "player", Change { velocity, ..Change::default() })
                .with_change(
                    10,
                    "player",
                    Change { position: Some(there.as_vec3()), ..Change::default() },
                );
            Case::new(scene, draw.yaw()).given(there)
        },
        |run, &there, record| {
            for moment in &run.track("player")[11..] {
                record.figure("off", moment.position.distance(there));
                record.figure("crouched", moment.sample.crouched);
            }
        },
    )
    .rules(&["teleport"])
    .figure(metres("off").at_most(1e-4))
    .figure(fact("crouched"))
    .build()
}

fn solid() -> PlayerSettings {
    Abilities { solid: true, ..Abilities::default() }.into()
}

fn stacked_players() -> Probe {
    simulated(
        "stacked-players",
        "Two solid players dropped on a third stand on each other's heads, and ride there as it \
         sprints, in whatever order they joined",
        |draw| {
            let rate = any_rate(draw);
            let at = |name, level: f64| {
                Player::new(name, xyz(0.1 * level, 1.9 * level, 0.0)).with(solid())
            };
            let runner = at("low", 0.0).starting_at(rate, Command::walk(0.6, 0.8).sprinting());
            let mut players = vec![runner, at("middle", 1.0), at("top", 2.0)];
            draw.shuffle(&mut players);
            Case::new(Scene { players, ..for_seconds(2, rate).rides(true) }, draw.yaw())
        },
        |run, (), record| {
            // The centres of the two round ends are a diameter apart.
            let seat = xyz(0.1, 1.2 + (0.6005_f64 * 0.6005 - 0.01).sqrt(), 0.0);
            for [upper, lower] in [["middle", "low"], ["top", "middle"]] {
                let offset = run.end(upper).position - run.end(lower).position;
                record.figure("off_its_seat", offset.distance(seat));
                record.figure("grounded", run.end(upper).sample.grounded);
            }
            record.figure("ran", run.travel("low").length());
        },
    )
    .rules(&["solid-players"])
    .figure(metres("off_its_seat").at_most(0.002))
    .figure(fact("grounded"))
    .figure(metres("ran").within(7.0, 0.001))
    .build()
}

fn solid_players() -> Probe {
    simulated(
        "solid-players",
        "A player is stopped by another only if both are solid and alive. Two that are put on one \
         spot are parted",
        |draw| {
            let (kind, own) =
                (draw.index() % 4, |is: bool| if is { solid() } else { PlayerSettings::default() });
            let at = |name, x, z| Player::new(name, xyz(x, 0.0, z)).with(solid());
            let scene = on_ground(60)
                .with_player(player(DVec3::ZERO, Command::walk(1.0, 0.0)).with(own(kind != 1)))
                .with_player(at("other", 2.0, 0.0).with(own(kind != 2)))
                .with_player(at("twin", 0.0, 5.0))
                .with_player(at("twins_twin", draw.pick(&[0.0, 0.2]), 5.0))
                .with_change(0, "other", Change { dead: Some(kind == 3), ..Change::default() });
            Case::new(scene, 0.0).given(if kind == 0 { 1.4 } else { 4.0 })
        },
        |run, &stop, record| {
            record.figure("off_its_stop", run.end("player").position.x - stop);
            record.figure("other_moved", run.travel("other").length());
            record
                .figure("apart", run.end("twin").position.distance(run.end("twins_twin").position));
        },
    )
    .rules(&["solid-players"])
    .figure(metres("off_its_stop").within(0.0, 0.001))
    .figure(metres("other_moved").at_most(0.001))
    .figure(metres("apart").within(0.6, 0.002))
    .build()
}

fn escape_limits() -> Probe {
    simulated(
        "escape-limits",
        "A press comes down on a player, or a lift takes one up to a ceiling. The player is moved out \
         by the edge if that is within its limit, and is otherwise crushed where it stands",
        |draw| {
            let (most, is_near) = (draw.scale(0.6, 3.0), draw.chance(0.5));
            let edge = if is_near { (most - PLAYER_RADIUS) * draw.range(0.6, 0.98) } else { most * draw.range(1.02, 2.0) };
            let (rate, speed, is_a_lift) = (any_rate(draw), draw.scale(0.3, 5.0), draw.chance(0.5));
            let thickness = draw.scale(0.02, 1.0);
            let (height, way) = if is_a_lift { (-thickness / 2.0, 1.0) } else { (1.9 + thickness / 2.0, -1.0) };
            let slab = Body::new("slab", cuboid(xyz(20.0, thickness, 20.0))).kind(BodyKind::Kinematic);
            let slab = slab.at(xyz(edge - 10.0, height, 0.0)).moving(DVec3::Y * way * speed);
            let still = if is_a_lift { 1.9 } else { -1.0 };
            let own = Abilities { max_escape: most as f32, ..Abilities::default() };
            let scene = Scene::new((1.3 / speed * f64::from(rate)) as u32)
                .rate(rate)
                .with_map(block(xyz(-20.0, still, -20.0), xyz(20.0, still + 1.0, 20.0)))
                .with_body(slab)
                .with_player(idle_player(DVec3::ZERO).with(own.into()));
            Case::new(scene, draw.yaw()).given((most, is_near))
        },
        |run, &(most, is_near), record| {
            let track = run.track("player");
            for pair in track.windows(2) {
                record.figure("share_of_the_limit", (pair[1].position - pair[0].position).with_y(0.0).length() / most);
            }
            record.figure("crushed_if_far", track[track.len() * 2 / 3].sample.crushed != is_near);
            // It rises with the lift, and may fall once that is past its middle, but makes no leap.
            let (speed, dt) = (run.end("slab").velocity.length(), 1.0 / f64::from(run.scene.rate));
            for pair in track.windows(2) {
                let allowed = (speed + pair[1].velocity.length()) * dt;
                let leap = pair[0].position.distance(pair[1].position) - allowed;
                record.figure("leap_if_far", if is_near { 0.0 } else { leap });
            }
        },
    )
    .cases(16, 200, 8_000)
    .rules(&["escape-limit"])
    .figure(number("share_of_the_limit").at_most(1.001))
    .figure(fact("crushed_if_far"))
    .figure(metres("leap_if_far").at_most(0.001))
    .build()
}
