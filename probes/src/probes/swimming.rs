//! A player in water, and getting out of it.

use firkin_harness::{Draw, Probe};
use glam::DVec3;

use super::kit::*;
use crate::scene::{Command, Scene, Water};

pub fn probes() -> Vec<Probe> {
    vec![paces(), dives(), climbs_out()]
}

/// Water from under the ground up to `surface`, as one box or as two that meet at `seam`.
fn flooded(draw: &mut Draw, scene: Scene, surface: f64) -> Scene {
    let layer = |low, high| Water::between(xyz(-40.0, low, -40.0), xyz(40.0, high, 40.0));
    if draw.chance(0.5) {
        return scene.with_water(layer(-1.0, surface));
    }
    // A box of water is at least a millimetre thick.
    let seam = draw.range(0.0, surface - 0.002);
    scene.with_water(layer(seam, surface)).with_water(layer(-1.0, seam))
}

fn paces() -> Probe {
    simulated(
        "swim-paces",
        "With its middle under water a player makes 2.5 m/s, whatever its gait, and keeps its \
         depth. In shallower water it walks",
        |draw| {
            let walk = Command::walk(1.0, 0.0);
            let (surface, feet, command, pace) = match draw.index() % 4 {
                0 => (draw.range(0.1, 0.89), 0.0, walk, 4.0),
                1 => (draw.range(0.91, 3.0), 0.0, walk.sprinting(), 2.5),
                2 => (1.5, 0.0, walk.crouching(), 2.5),
                _ => (6.0, draw.range(0.1, 5.0), walk, 2.5),
            };
            let scene = flooded(draw, on_ground(60), surface);
            Case::new(scene.with_player(player(DVec3::Y * feet, command)), draw.yaw()).given(pace)
        },
        |run, &pace, record| {
            record.figure(
                "pace_error",
                run.most("player", |at| at.velocity.distance(DVec3::X * pace)),
            );
            record.figure("rose", run.travel("player").y.abs());
            let is_on_the_bottom = run.end("player").position.y < 0.01;
            for Moment { sample, .. } in &run.track("player")[1..] {
                record.figure("flags", sample.swimming == (pace == 2.5));
                record.figure("flags", sample.grounded == is_on_the_bottom);
            }
        },
    )
    .rules(&["swim"])
    .figure(speed("pace_error").at_most(1e-4))
    .figure(metres("rose").at_most(0.001))
    .figure(fact("flags"))
    .build()
}

fn dives() -> Probe {
    simulated(
        "swim-dives",
        "Water stops a fall. The player then swims up at 2.5 m/s, floats at the surface without \
         bobbing, and dives to the bottom",
        |draw| {
            let (rate, idle) = (draw.pick(&[30, 60, 240]), Command::default());
            let script = idle_player(DVec3::Y * draw.range(6.0, 10.0))
                .starting_at(3 * rate, idle.jumping())
                .starting_at(6 * rate, idle.crouching());
            let scene = flooded(draw, on_ground(9 * rate).rate(rate), 6.0);
            Case::new(scene.with_player(script), draw.yaw()).given(rate as usize)
        },
        |run, &rate, record| {
            let track = run.track("player");
            record.figure("stopped_at", track[3 * rate].position.y);
            record.figure("still_sinking", track[3 * rate].velocity.length());
            for moment in &track[5 * rate..=6 * rate] {
                record.figure("floats_at", moment.position.y);
                record.figure("floats_still", moment.sample.swimming && moment.velocity.y == 0.0);
            }
            record.figure("rose_at", run.most("player", |moment| moment.velocity.y));
            record.figure("dived_at", -track[8 * rate].velocity.y);
            let end = run.end("player");
            record.figure("on_the_bottom", end.sample.grounded && end.position.y < 0.001);
        },
    )
    .rules(&["swim"])
    .figure(metres("stopped_at").at_least(3.0).at_most(4.7))
    .figure(speed("still_sinking").at_most(0.001))
    .figure(metres("floats_at").within(5.1, 0.001))
    .figure(fact("floats_still"))
    .figure(speed("rose_at").at_least(1.5).at_most(2.5))
    .figure(speed("dived_at").within(2.5, 0.001))
    .figure(fact("on_the_bottom"))
    .build()
}

fn climbs_out() -> Probe {
    simulated(
        "swim-climbs-out",
        "A swimmer leaves by a beach, by stairs or, with a leap, over a bank up to 0.35 m above \
         the water; not over one of 0.8 m",
        |draw| {
            let (rate, surface) = (draw.pick(&[30, 60, 240]), draw.range(1.0, 2.5));
            let (aside, ahead) = libm::sincos(draw.either_way(0.4));
            let swim = Command::walk(ahead, aside);
            let bank = |run: f64, top: f64| {
                extruded(&[(-24.0, 0.0), (0.0, 0.0), (run, top), (24.0, top)], &[-12.0, 12.0])
            };
            let (low, high) = (surface + draw.range(0.0, 0.35), surface + draw.range(0.8, 2.0));
            let (shore, command, top) = match draw.index() % 4 {
                0 => (bank(low / libm::tan(draw.range(0.4, 0.76)), low), swim, Some(low)),
                1 => (stairs(15, 0.18, 0.28), Command::walk(1.0, 0.0), Some(2.7)),
                2 => (bank(0.0, low), swim.jumping(), Some(low)),
                _ => (bank(0.0, high), swim.jumping(), None),
            };
            let feet = xyz(-1.0, draw.pick(&[0.0, surface - 0.95]), 0.0);
            let script = player(feet, command).starting_at(4 * rate, Command::default());
            let scene = Scene::new(6 * rate).rate(rate).with_map(shuffled(draw, shore));
            Case::new(flooded(draw, scene, surface).with_player(script), draw.yaw()).given(top)
        },
        |run, top, record| {
            let end = run.end("player");
            let is_ashore = |top: f64| end.sample.grounded && (end.position.y - top).abs() < 0.001;
            record.figure("as_ruled", top.map_or(end.position.x < 0.0, is_ashore));
            record.figure("as_ruled", end.sample.swimming == top.is_none());
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(16, 200, 10_000)
    .rules(&["swim"])
    .figure(fact("as_ruled"))
    .figure(metres("depth").at_most(1e-4))
    .build()
}
