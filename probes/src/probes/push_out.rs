//! Bodies that move into a player, and the server's tick that frees it.

use firkin_engine::Error;
use firkin_harness::{Draw, Probe, Record};
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, Check, Column, Command, Scene};
use crate::simulation::{Sample, Simulation, TRACE_COLUMNS};

pub fn probes() -> Vec<Probe> {
    vec![drops(), push_out_order(), shoved_aside(), server_tick(), playgrounds()]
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
        "A crate of 10 to 150 kg is dropped on a standing or crouching player, whose feet must not sink and who must end no tick inside it",
        |draw| {
            let mut inputs = GridOrRange::new(draw, 216);
            let mass = inputs.among(&[10.0, 60.0, 150.0]);
            let width = inputs.among(&[0.6, 0.8, 1.2]);
            let above = inputs.among(&[0.3, 1.0, 1.8, 2.5]);
            let (command, head) = if inputs.flag() { (Command::default().crouching(), 1.2) } else { (Command::default(), 1.8) };
            let aside = inputs.among(&[0.0, 0.15, 0.3]);
            let (way, yaw) = if draw.index() < 216 { (DVec3::X, 0.0) } else { (draw.level_direction(), draw.yaw()) };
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
        "Crates fall on an idle player, or start turned in its head while its feet are in the floor: it gets out, and not downwards",
        |draw| {
            let (body, feet) = match draw.index() % 3 {
                0 => (crate_on(DVec3::Y * 3.8, 0.8, 20.0), 0.0),
                1 => (crate_on(DVec3::Y * 2.1, 1.2, 60.0), 0.0),
                _ => (crate_on(DVec3::Y * 1.5, 0.8, 20.0).turned(draw.rotation()), -draw.range(0.0, 0.4)),
            };
            Case::new(on_ground(120).with_body(body).with_player(idle_player(DVec3::Y * feet)), draw.yaw())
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

/// Two players wander, jump and crouch among eight bodies of every shape.
fn playground(draw: &mut Draw) -> Case {
    let mut scene: Scene = on_ground(600).with_map(block(xyz(2.0, 0.0, -3.0), xyz(2.5, 0.3, 3.0)));
    for index in 0..8 {
        let at = draw.point_within(xyz(2.0, 0.0, 2.0)) + DVec3::Y * (1.0 + index as f64);
        let body = Body::new(format!("body{index}"), draw.shape(index % 4, 0.2, 0.45))
            .mass(draw.range(5.0, 80.0));
        scene = scene.with_body(body.at(at).turned(draw.rotation()));
    }
    for name in ["first", "second"] {
        let mut player = crate::scene::Player::new(name, draw.level_direction() * 3.0);
        for tick in (0..600).step_by(60) {
            let way = draw.level_direction();
            let mut command = Command::walk(way.x, way.z);
            (command.jump, command.crouch) = (draw.chance(0.2), draw.chance(0.2));
            player = player
                .starting_at(tick, command)
                .starting_at(tick + 30, Command::walk(-way.x, -way.z));
        }
        scene = scene.with_player(player);
    }
    Case::new(scene, 0.0)
}

fn playgrounds() -> Probe {
    simulated(
        "playgrounds",
        "Two players wander, jump and crouch among falling bodies, and end no tick inside anything unless reported crushed",
        playground,
        |run, (), record| {
            for name in ["first", "second"] {
                record.figure("feet_sink", greatest([0.0, run.most(name, |moment| -moment.position.y)]));
                record.figure("depth", run.most(name, |moment| if moment.sample.crushed { 0.0 } else { moment.sample.depth }));
            }
        },
    )
    .cases(4, 32, 2_000)
    .rules(&["push-out-order", "server-tick"])
    .figure(metres("feet_sink").at_most(1e-4))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn bits(samples: &[(usize, Sample)]) -> impl Iterator<Item = u64> {
    samples.iter().flat_map(|(_, sample)| sample.values()).map(|value| value.to_f64().to_bits())
}

fn compare_servers(case: &Case, record: &mut Record) -> Result<(), Error> {
    let (mut plain, mut copied) = (Simulation::new(&case.scene)?, Simulation::new(&case.scene)?);
    let (mut ours, mut theirs, mut differing) = (Vec::new(), Vec::new(), 0_u32);
    for tick in 1..=case.scene.ticks {
        // A copy has none of the original's scratch memory.
        *copied.server_mut() = copied.server_mut().clone();
        for (simulation, samples) in [(&mut plain, &mut ours), (&mut copied, &mut theirs)] {
            simulation.step()?;
            simulation.measure(samples)?;
        }
        differing += u32::from(!bits(&ours).eq(bits(&theirs)));
        for (name, (_, sample)) in crate::simulation::names(&case.scene).zip(&ours) {
            record.step(tick.into(), name, TRACE_COLUMNS, &sample.values());
        }
    }
    record.figure("differing_ticks", differing);
    Ok(())
}

fn server_tick() -> Probe {
    queried(
        "server-tick",
        "Two servers given the same commands agree on every bit for 600 ticks, though one is replaced by its own copy at every tick",
        playground,
        |_, case, record| compare_servers(case, record),
    )
    .cases(2, 8, 400)
    .rules(&["server-tick"])
    .figure(never("differing_ticks"))
    .build()
}
