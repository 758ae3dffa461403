//! Bodies that move into a player, and the server's tick that frees it.

use firkin_harness::{Probe, Record};
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Check, Column, Command};

pub fn probes() -> Vec<Probe> {
    vec![drops(), push_out_order(), shoved_aside()]
}

const SHOVED: &str = "a player that had to step out from under the crate";
const BORNE: &str = "a crate that came to rest on the player's head";

fn judge_player(run: &Run, record: &mut Record) {
    record.figure("feet_sink", greatest([0.0, run.most("player", |moment| -moment.position.y)]));
    record.figure("depth", run.depth("player"));
}

fn drops() -> Probe {
    simulated(
        "drops",
        "A crate of 10 to 150 kg is dropped on a standing or crouching player, whose feet must \
         not sink and who must end no tick inside it",
        |draw| {
            let mut inputs = GridOrRange::new(draw, 216);
            let mass = inputs.among(&[10.0, 60.0, 150.0]);
            let width = inputs.among(&[0.6, 0.8, 1.2]);
            let above = inputs.among(&[0.3, 1.0, 1.8, 2.5]);
            let (command, head) = if inputs.flag() {
                (Command::default().crouching(), 1.2)
            } else {
                (Command::default(), 1.8)
            };
            let aside = inputs.among(&[0.0, 0.15, 0.3]);
            let (way, yaw) = if draw.index() < 216 {
                (DVec3::X, 0.0)
            } else {
                (draw.level_direction(), draw.yaw())
            };
            let scene = on_ground(240)
                .with_body(crate_on(way * aside + DVec3::Y * (head + above), width, mass))
                .with_player(player(DVec3::ZERO, command))
                .with_check(Check::at_most("player", Column::Depth, 0.001).during(1, 240))
                .with_check(Check::at_least("player", Column::Y, -0.0001));
            Case::new(scene, yaw)
        },
        |run, (), record| {
            judge_player(run, record);
            if run.travel("player").length() > 0.1 {
                record.reach(SHOVED);
            }
            if run.end("crate").position.y > 1.4 {
                record.reach(BORNE);
            }
        },
    )
    .cases(72, 216, 21_600)
    .rules(&["push-out-order", "server-tick"])
    .figure(metres("feet_sink").at_most(1e-4))
    .figure(metres("depth").at_most(0.001))
    .must_reach(SHOVED)
    .build()
}

fn push_out_order() -> Probe {
    simulated(
        "push-out-order",
        "Crates fall on an idle player, or start turned in its head while its feet are in the \
         floor: it gets out, and not downwards",
        |draw| {
            let (body, feet) = match draw.index() % 3 {
                0 => (crate_on(DVec3::Y * 3.8, 0.8, 20.0), 0.0),
                1 => (crate_on(DVec3::Y * 2.1, 1.2, 60.0), 0.0),
                _ => (
                    crate_on(DVec3::Y * 1.5, 0.8, 20.0).turned(draw.rotation()),
                    -draw.range(0.0, 0.4),
                ),
            };
            Case::new(
                on_ground(120).with_body(body).with_player(idle_player(DVec3::Y * feet)),
                draw.yaw(),
            )
        },
        |run, (), record| {
            judge_player(run, record);
            record.figure("feet_at_end", run.end("player").position.y.abs());
        },
    )
    .cases(12, 96, 6_000)
    .rules(&["push-out-order"])
    .figure(metres("feet_sink").at_most(1e-4))
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("feet_at_end").at_most(0.001))
    .build()
}

fn shoved_aside() -> Probe {
    simulated(
        "shoved-aside",
        "A sliding 100 kg box moves a standing player within 10 ticks",
        |draw| {
            let sliding = crate_on(xyz(-0.85, 0.0, draw.either_way(0.3)), 1.0, 100.0)
                .moving(DVec3::X * draw.range(3.0, 6.0));
            Case::new(
                on_ground(10).with_body(sliding).with_player(idle_player(DVec3::ZERO)),
                draw.yaw(),
            )
        },
        |run, (), record| {
            judge_player(run, record);
            record.figure("moved", run.travel("player").x);
        },
    )
    .rules(&["push-out-order", "server-tick"])
    .figure(metres("feet_sink").at_most(1e-4))
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("moved").at_least(0.1))
    .build()
}
