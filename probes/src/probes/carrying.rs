//! A player that picks up, holds, drops and throws a body.

use firkin_harness::Probe;
use glam::{DQuat, DVec3};

use super::kit::*;
use crate::scene::{Body, Change, Command, Hold, Player};

/// The height of a standing player's eye.
const EYE: f64 = 1.65;
/// How high it jumps.
const JUMP: f64 = 25.0 / (2.0 * GRAVITY);

pub fn probes() -> Vec<Probe> {
    vec![walks(), throws(), limits(), pairs(), footings(), flights()]
}

fn holding(body: &str, offset: DVec3, rotation: Option<DQuat>) -> Change {
    let (offset, rotation) = (offset.as_vec3(), rotation.map(DQuat::as_quat));
    Change { hold: Some(Some(Hold { body: body.into(), offset, rotation })), ..Change::default() }
}

/// How far a body is from `offset` before a player's eye.
fn off_its_place(run: &Run, [player, body]: [&str; 2], tick: u32, offset: DVec3) -> f64 {
    let [player, body] = [player, body].map(|name| run.track(name)[tick as usize].position);
    body.distance(player + DVec3::Y * EYE + offset)
}

fn walks() -> Probe {
    simulated(
        "carry-walks",
        "A crate of up to 40 kg is lifted from behind, through its holder, to its place and turn. It \
         keeps them at a walk, never moves its holder, and falls when it is let go",
        |draw| {
            let (rate, rotation) = (any_rate(draw), draw.rotation());
            let (offset, mass) = (xyz(1.0, draw.either_way(0.4), draw.either_way(0.3)), draw.scale(0.5, 40.0));
            let walker = idle_player(DVec3::ZERO).starting_at(2 * rate, Command::walk(0.0, 0.5));
            let scene = on_ground(5 * rate)
                .rate(rate)
                .with_body(crate_on(DVec3::NEG_X, 0.5, mass))
                .with_player(walker)
                .with_change(2, "player", holding("crate", offset, Some(rotation)))
                .with_change(4 * rate, "player", Change { hold: Some(None), ..Change::default() });
            Case::new(scene, draw.yaw()).given((offset, rotation))
        },
        |run, &(offset, rotation), record| {
            let rate = run.scene.rate;
            for tick in [2 * rate, 4 * rate] {
                record.figure("off_its_place", off_its_place(run, ["player", "crate"], tick, offset));
                let turn = run.track("crate")[tick as usize].rotation * rotation.conjugate();
                record.figure("off_its_turn", 2.0 * turn.xyz().length());
            }
            record.figure("holder_moved", run.track("player")[4 * rate as usize].position.distance(DVec3::Z * 4.0));
            record.figure("dropped_to", run.end("crate").position.y);
        },
    )
    .rules(&["carrying"])
    .figure(metres("off_its_place").at_most(0.005))
    .figure(radians("off_its_turn").at_most(0.01))
    .figure(metres("holder_moved").at_most(0.001))
    .figure(metres("dropped_to").at_most(0.6))
    .build()
}

fn throws() -> Probe {
    simulated(
        "carry-throws",
        "A thrown body leaves at the velocity asked plus its thrower's, or with 300 N s if that is less",
        |draw| {
            let (rate, mass) = (any_rate(draw), draw.scale(1.0, 60.0));
            let velocity = xyz(1.0, draw.range(0.0, 1.0), 0.0) * draw.range(2.0, 20.0);
            let scene = on_ground(3 * rate + 1)
                .rate(rate)
                .with_body(crate_on(DVec3::X, 0.4, mass))
                .with_player(idle_player(DVec3::ZERO).starting_at(rate, Command::walk(0.0, 0.5)))
                .with_change(2, "player", holding("crate", DVec3::X, None))
                .with_change(3 * rate, "player", Change { throw: Some(velocity.as_vec3()), ..Change::default() });
            let fall = DVec3::Y * GRAVITY / f64::from(rate);
            Case::new(scene, draw.yaw()).given(velocity.clamp_length_max(300.0 / mass) + DVec3::Z * 2.0 - fall)
        },
        |run, &expected, record| record.figure("error", run.end("crate").velocity.distance(expected)),
    )
    .rules(&["carrying"])
    .figure(speed("error").at_most(0.01))
    .build()
}

fn limits() -> Probe {
    simulated(
        "carry-limits",
        "A body is not lifted if it weighs more than the carrying force, is out of reach, or is \
         grabbed at in mid-air. One that is left behind a wall is let go",
        |draw| {
            let kind = draw.index() % 4;
            let mass = if kind == 0 { draw.range(105.0, 400.0) } else { 10.0 };
            let distance = if kind == 1 { draw.range(1.9, 2.4) } else { 1.0 };
            let mut script = idle_player(DVec3::ZERO);
            let mut scene = on_ground(120).with_body(crate_on(DVec3::X * distance, 0.5, mass));
            if kind == 2 {
                script = script
                    .starting_at(1, Command::default().jumping())
                    .starting_at(2, Command::default());
            } else if kind == 3 {
                script = script.starting_at(40, Command::walk(-1.0, 0.0));
                scene = scene.with_map(block(xyz(0.4, 0.0, -9.0), xyz(0.5, 9.0, 9.0)));
            }
            let hold = holding("crate", xyz(1.0, if kind == 0 { 1.0 } else { 0.0 }, 0.0), None);
            Case::new(scene.with_player(script).with_change(3, "player", hold), draw.yaw())
                .given(kind)
        },
        |run, &kind, record| {
            let holds = |tick: usize| run.track("player")[tick].sample.holding.is_some();
            record.figure("takes_it_if_it_can", holds(4) == (kind % 3 == 0));
            record.figure("keeps_it_in_reach", holds(120) == (kind == 0));
            record.figure("lifted", run.travel("crate").y);
        },
    )
    .rules(&["carrying", "no-flying"])
    .figure(fact("takes_it_if_it_can"))
    .figure(fact("keeps_it_in_reach"))
    .figure(metres("lifted").at_most(0.12))
    .build()
}

fn pairs() -> Probe {
    simulated(
        "carry-pairs",
        "Two players hold a crate steady between them, even one that is too heavy for either",
        |draw| {
            let (rate, mass) = (any_rate(draw), draw.scale(20.0, 170.0));
            let scene = on_ground(4 * rate)
                .rate(rate)
                .with_body(crate_on(DVec3::X, 0.6, mass))
                .with_player(idle_player(DVec3::ZERO))
                .with_player(Player::new("other", DVec3::X * 2.0))
                .with_change(2, "player", holding("crate", DVec3::X, None))
                .with_change(2, "other", holding("crate", DVec3::NEG_X, None));
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            record.figure(
                "off_its_place",
                off_its_place(run, ["player", "crate"], run.scene.ticks, DVec3::X),
            );
            record.figure("speed", run.end("crate").velocity.length());
        },
    )
    .rules(&["carrying"])
    .figure(metres("off_its_place").at_most(0.005))
    .figure(speed("speed").at_most(0.01))
    .build()
}

fn footings() -> Probe {
    simulated(
        "carry-footings",
        "A held slab is lost once another player lands on it. A player who has just landed on a \
         loose body takes nothing for a second, and then does",
        |draw| {
            let slab =
                |name: &str, at| Body::new(name, cuboid(xyz(1.0, 0.2, 1.0))).mass(10.0).at(at);
            let grab = Change { until: Some(120), ..holding("crate", DVec3::X, None) };
            let scene = on_ground(120)
                .sleep(false)
                .with_body(slab("held", xyz(1.2, 0.1, 0.0)))
                .with_player(idle_player(DVec3::ZERO))
                .with_player(Player::new("jumper", xyz(1.2, draw.range(3.0, 5.0), 0.0)))
                .with_change(2, "player", holding("held", xyz(1.2, -1.0, 0.0), None))
                .with_body(slab("raft", xyz(0.0, 0.1, 6.0)))
                .with_body(crate_on(xyz(1.0, 0.0, 6.0), 0.6, 10.0))
                .with_player(Player::new("lander", xyz(0.0, draw.range(0.3, 1.0), 6.0)))
                .with_change(0, "lander", grab);
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            let holds = |it: &Moment| it.sample.holding.is_some();
            record.figure("is_lost", holds(&run.track("player")[20]) && !holds(&run.end("player")));
            let lander = run.track("lander");
            let first =
                |is: &dyn Fn(&Moment) -> bool| lander.iter().position(is).unwrap_or(999) as f64;
            record.figure("waited", (first(&holds) - first(&|it| it.sample.grounded)) / 60.0);
        },
    )
    .rules(&["no-flying"])
    .figure(fact("is_lost"))
    .figure(number("waited").within(1.0, 0.05))
    .build()
}

fn flights() -> Probe {
    simulated(
        "carry-flights",
        "Players who grab on every tick get no higher than one jump from their crates: with \
         one under their own feet, with one under the one that they stand on, or with each other's",
        |draw| {
            let (kind, mass) = (draw.index() % 4, draw.scale(1.0, 20.0));
            let command = draw.pick(&[Command::default(), Command::default().jumping()]);
            let slab = |name: &str, at: DVec3| {
                Body::new(name, cuboid(xyz(1.0, 0.2, 1.0))).mass(mass).at(at + DVec3::Y * 0.1)
            };
            let stander = |name, feet| Player::new(name, feet).starting_at(5, command);
            let lift = DVec3::NEG_Y * (EYE - draw.range(-0.15, 0.5));
            let grab =
                |body, aside| Change { until: Some(300), ..holding(body, lift + aside, None) };
            let scene = on_ground(300).rides(draw.chance(0.5)).with_body(slab("low", DVec3::ZERO));
            let scene = match kind {
                0 => scene.with_player(stander("player", DVec3::X)),
                1 => scene.with_player(stander("player", DVec3::Y * 0.2)),
                2 => scene
                    .with_body(slab("high", DVec3::Y * 0.2))
                    .with_player(stander("player", DVec3::Y * 0.4)),
                _ => scene
                    .with_body(slab("high", DVec3::X * 1.1))
                    .with_player(
                        stander("other", DVec3::X * -1.0)
                            .starting_at(5, Command::walk(0.5, 0.0))
                            .starting_at(35, command),
                    )
                    .with_player(stander("player", xyz(1.1, 0.2, 0.0)))
                    .with_change(2, "other", grab("high", DVec3::X * 1.1)),
            };
            // A friend may give it one leg up, with a slab held at the top of a jump of its own.
            let base = if kind == 3 { JUMP + 0.61 } else { 0.41 };
            let aside = if kind == 3 { DVec3::X * -1.1 } else { DVec3::ZERO };
            Case::new(scene.with_change(2, "player", grab("low", aside)), draw.yaw())
                .given(base + JUMP)
        },
        |run, top, record| {
            for player in &run.scene.players {
                record.figure("too_high", run.most(&player.name, |it| it.position.y) - top);
            }
        },
    )
    .cases(16, 200, 8_000)
    .rules(&["no-flying"])
    .figure(metres("too_high").at_most(0.0))
    .build()
}
