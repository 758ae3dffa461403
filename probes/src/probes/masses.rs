//! A player with a mass, and a mover, among loose bodies.

use firkin_harness::Probe;
use glam::DVec3;

use super::kit::*;
use crate::scene::{Abilities, Body, Change, Command, MapPiece, Player, Scene};

pub fn probes() -> Vec<Probe> {
    vec![seesaws(), balances(), collisions(), landings(), shoves(), stops(), sleds()]
}

fn of_mass(player: Player, mass: f64) -> Player {
    let mass = Some(mass as f32);
    player.with(Abilities { mass, air_acceleration: Some(0.0), ..Abilities::default() }.into())
}

/// A plank 6 m long and 4 cm thick, with its top at y = 2, on a hinge through its middle.
fn with_seesaw(scene: Scene, mass: f64) -> Scene {
    let middle = DVec3::Y * 1.98;
    let plank = Body::new("plank", cuboid(xyz(6.0, 0.04, 1.0))).mass(mass).at(middle);
    scene.with_body(plank).with_joint(hinge(None, "plank", middle, DVec3::Z))
}

/// How far the end at +x has gone down, in radians.
fn tilt(moment: &Moment) -> f64 {
    -libm::asin((moment.rotation * DVec3::X).y)
}

fn seesaws() -> Probe {
    simulated(
        "mass-seesaws",
        "A player of mass m at an arm r turns a seesaw at m g r / (I + m r²). One with no mass \
         leaves it level",
        |draw| {
            let (rate, [plank, mass]) = (any_rate(draw), [(); 2].map(|()| draw.scale(20.0, 200.0)));
            let (arm, has_mass) = (draw.range(0.8, 2.6), draw.index() % 4 > 0);
            let rider = idle_player(xyz(arm, 2.0005, 0.0));
            let scene = with_seesaw(Scene::new(rate / 5).rate(rate).rides(true), plank);
            let scene = scene.with_player(if has_mass { of_mass(rider, mass) } else { rider });
            let turning = mass * GRAVITY * arm / (3.0 * plank + mass * arm * arm);
            Case::new(scene, draw.yaw()).given((has_mass, turning * 0.2 * 0.2 / 2.0))
        },
        |run, &(has_mass, expected), record| {
            let share = tilt(&run.end("plank")) / expected;
            record.figure("error", share - f64::from(has_mass));
            record.figure("depth", run.depth("player"));
        },
    )
    .rules(&["player-mass"])
    .figure(number("error").within(0.0, 0.05))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn balances() -> Probe {
    simulated(
        "mass-balances",
        "Against a crate on the other end, a player's end of a sleeping seesaw goes down if its moment \
         is 5% more, and stays up if that is 5% less",
        |draw| {
            let (mass, arm, share) = (draw.scale(30.0, 150.0), draw.range(1.0, 2.5), draw.pick(&[0.95, 1.05]));
            let load = crate_on(xyz(-2.0, 2.0, 0.0), 0.4, mass * arm / (2.0 * share));
            let feet = Some(xyz(arm, 2.0005, 0.0).as_vec3());
            let scene = with_seesaw(on_ground(150), 30.0)
                .with_map(block(xyz(-3.0, 0.0, -1.0), xyz(-2.8, 1.96, 1.0)))
                .with_body(load)
                .with_player(of_mass(idle_player(DVec3::Z * 5.0), mass))
                .with_change(90, "player", Change { position: feet, ..Change::default() });
            Case::new(scene, draw.yaw()).given(share > 1.0)
        },
        |run, &is_heavier, record| {
            record.figure("slept", run.track("plank")[89].sample.asleep);
            let tilt = tilt(&run.end("plank"));
            record.figure("as_statics_says", if is_heavier { tilt > 0.02 } else { tilt.abs() < 0.001 });
        },
    )
    .rules(&["player-mass"])
    .figure(fact("slept"))
    .figure(fact("as_statics_says"))
    .build()
}

fn collisions() -> Probe {
    simulated(
        "mass-collisions",
        "In space a ball hits a player, or a launched player hits a ball. They go on together, with \
         the momentum that they had",
        |draw| {
            let (own, theirs) = (draw.scale(20.0, 200.0), draw.scale(1.0, 1_000.0));
            let speeds = [draw.pick(&[0.0, 1.0]), 1.0].map(|it| it * draw.range(2.0, 20.0));
            let speeds = if speeds[0] > 0.0 && draw.chance(0.5) { [speeds[0], 0.0] } else { speeds };
            let ball = Body::new("ball", ball(draw.range(0.1, 0.5))).mass(theirs);
            let ball = ball.at(xyz(draw.range(1.2, 2.0), 0.9, 0.0)).moving(DVec3::NEG_X * speeds[1]);
            let (rate, velocity) = (any_rate(draw), Some((DVec3::X * speeds[0]).as_vec3()));
            // A light ball can leave them slow enough to fall asleep.
            let scene = in_space(2 * rate)
                .sleep(false)
                .rate(rate)
                .with_body(ball)
                .with_player(of_mass(idle_player(DVec3::ZERO), own))
                .with_change(0, "player", Change { velocity, ..Change::default() });
            let common = (own * speeds[0] - theirs * speeds[1]) / (own + theirs);
            Case::new(scene, draw.yaw()).given((common, speeds[0] + speeds[1]))
        },
        |run, &(common, closing), record| {
            for name in ["player", "ball"] {
                record.figure("error", run.end(name).velocity.distance(DVec3::X * common) / closing);
            }
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(16, 200, 8_000)
    .rules(&["player-mass"])
    .figure(number("error").at_most(0.01))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn landings() -> Probe {
    simulated(
        "mass-landings",
        "With no gravity, a player that lands on a free slab shares its momentum with it",
        |draw| {
            let (own, theirs, speed) =
                (draw.scale(20.0, 200.0), draw.scale(20.0, 500.0), draw.range(2.0, 10.0));
            let velocity = Some((DVec3::NEG_Y * speed).as_vec3());
            let scene = in_space(60)
                .rides(true)
                .with_body(
                    Body::new("slab", cuboid(xyz(2.0, 0.4, 2.0))).mass(theirs).at(DVec3::NEG_Y),
                )
                .with_player(of_mass(idle_player(DVec3::ZERO), own))
                .with_change(0, "player", Change { velocity, ..Change::default() });
            Case::new(scene, draw.yaw()).given(own * speed / (own + theirs))
        },
        |run, &common, record| {
            record
                .figure("error", run.end("slab").velocity.distance(DVec3::NEG_Y * common) / common);
            record.figure("grounded", run.end("player").sample.grounded);
        },
    )
    .rules(&["player-mass"])
    .figure(number("error").at_most(0.01))
    .figure(fact("grounded"))
    .build()
}

fn shoves() -> Probe {
    simulated(
        "mass-shoves",
        "A player with a mass that walks into a crate too heavy to push, and stops, is not thrown back",
        |draw| {
            let (rate, walks) = (any_rate(draw), Command::walk(1.0, 0.0));
            let walks = draw.pick(&[walks, walks.sprinting()]);
            let script = of_mass(player(DVec3::ZERO, walks), draw.scale(40.0, 120.0));
            let load = crate_on(DVec3::X * draw.range(1.5, 2.0), 1.0, draw.scale(300.0, 5_000.0));
            let script = script.starting_at(rate / 2, Command::default());
            Case::new(on_ground(2 * rate).rate(rate).with_body(load).with_player(script), draw.yaw())
        },
        |run, (), record| {
            let track = run.track("player");
            track.windows(2).for_each(|it| record.figure("back", it[0].position.x - it[1].position.x));
            let face = run.track("crate")[0].position.x - 0.5 - PLAYER_RADIUS;
record.figure("met", run.end("player").position.x > face - 0.001);
        },
    )
    .rules(&["player-mass"])
    .figure(metres("back").at_most(0.001))
    .figure(fact("met"))
    .build()
}

fn stops() -> Probe {
    simulated(
        "mover-stops",
        "A walker stops what is thrown at it, of any mass and at up to 100 m/s, and is not moved. It \
         does not push a loose ball that it walks into",
        |draw| {
            let (rate, speed) = (any_rate(draw), draw.scale(3.0, 100.0));
            let thrown = Body::new("thrown", ball(draw.range(0.03, 0.3))).mass(draw.scale(0.01, 1_000.0));
            let thrown = thrown.at(xyz(-draw.range(1.0, 2.0), 0.9, draw.either_way(0.3)));
            let scene = in_space(rate)
                .rate(rate)
                .sleep(false)
                .with_body(thrown.moving(DVec3::X * speed))
                .with_body(Body::new("loose", ball(0.3)).mass(1.0).at(xyz(1.5, 0.9, 4.0)))
                .with_mover(villager("mover", DVec3::ZERO))
                .with_mover(villager("walker", DVec3::Z * 4.0).moving(DVec3::X * draw.range(1.0, 6.0)));
            Case::new(scene, 0.0).given(speed)
        },
        |run, speed, record| {
            record.figure("kept_speed", run.end("thrown").velocity.length() / speed);
            record.figure("depth", run.depth("mover"));
            record.figure("moved", run.travel("mover").length() + run.travel("loose").length());
        },
    )
    .cases(16, 200, 8_000)
    .rules(&["movers-stop-bodies"])
    .figure(number("kept_speed").at_most(0.001))
    .figure(metres("depth").at_most(0.005))
    .figure(metres("moved").at_most(0.001))
    .build()
}

fn sleds() -> Probe {
    simulated(
        "mover-sleds",
        "A mover keeps its place on a loose sled that glides over ice, and so does a crate that \
         touches its back. The sled is not slowed",
        |draw| {
            let (rate, velocity) = (any_rate(draw), DVec3::X * draw.range(1.0, 8.0));
            let sled = Body::new("sled", cuboid(xyz(4.0, 0.2, 3.0))).mass(draw.scale(20.0, 500.0));
            let sled = sled.at(DVec3::Y * 0.1).moving(velocity);
            let load = crate_on(xyz(-0.652, 0.2, 0.0), 0.5, 5.0).moving(velocity);
            let ice = MapPiece { friction: 0.0, ..MapPiece::ground(60.0, 60.0) };
            let rider = villager("mover", DVec3::Y * 0.201);
            let scene = Scene::new(2 * rate).rate(rate).rides(true).with_map(ice);
            Case::new(scene.with_body(sled).with_body(load).with_mover(rider), 0.0)
                .given(velocity * 2.0)
        },
        |run, &travel, record| {
            for name in ["sled", "crate", "mover"] {
                record.figure("left_behind", run.travel(name).distance(travel));
            }
        },
    )
    .rules(&["movers-stop-bodies", "rides"])
    .figure(metres("left_behind").at_most(0.005))
    .build()
}
