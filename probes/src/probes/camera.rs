//! The values that keep a player's camera smooth.

use firkin_harness::Probe;
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Command, Scene};

pub fn probes() -> Vec<Probe> {
    vec![on_steps(), on_slopes(), crouching()]
}

/// The most that `height` changes in one tick.
fn jolt(run: &Run, height: impl Fn(&Moment) -> f32) -> f64 {
    let pairs = run.track("player")[1..].windows(2);
    greatest(pairs.map(|pair| f64::from(height(&pair[1]) - height(&pair[0])).abs()))
}

fn on_steps() -> Probe {
    simulated(
        "camera-steps",
        "Up a step or down it, the camera moves far less in a tick than the feet do, never the \
         wrong way, and catches up. The climbs add up to the step",
        |draw| {
            let (rise, way) = (draw.range(0.15, 0.34), [1.0, -1.0][draw.index() as usize % 2]);
            let feet = xyz(-way * draw.range(0.5, 1.0), if way < 0.0 { rise } else { 0.0 }, 0.0);
            let script = player(feet, Command::walk(way, 0.0).sprinting());
            let scene = Scene::new(75).with_map(stairs(1, rise, 1.0));
            Case::new(scene.with_player(script), draw.yaw()).given(rise * way)
        },
        |run, rise, record| {
            let (track, end) = (&run.track("player")[1..], run.end("player"));
            let feet = jolt(run, |moment| moment.sample.position.y);
            record.figure("share_of_jolt", jolt(run, |moment| moment.sample.eye) / feet);
            for pair in track.windows(2) {
                let moved = f64::from(pair[1].sample.eye - pair[0].sample.eye);
                record.figure("wrong_way", -moved * rise.signum());
            }
            let climbed: f64 = track.iter().map(|moment| f64::from(moment.sample.climb)).sum();
            record.figure("climb_error", (climbed - rise).abs());
            record.figure("eye_at_end", f64::from(end.sample.eye) - end.position.y);
            record.figure("owed_at_end", end.sample.lift.abs());
        },
    )
    .rules(&["camera"])
    .figure(number("share_of_jolt").at_most(0.5))
    .figure(metres("wrong_way").at_most(1e-6))
    .figure(metres("climb_error").at_most(0.001))
    .figure(metres("eye_at_end").within(1.65, 1e-6))
    .figure(metres("owed_at_end").at_most(0.0))
    .build()
}

fn on_slopes() -> Probe {
    simulated(
        "camera-slopes",
        "On a slope a player climbs, and in a jump it does not; in neither is the camera owed \
         any lift",
        |draw| {
            let (degrees, walk) = (draw.range(5.0, 40.0_f64), Command::walk(1.0, 0.0));
            let slope = libm::tan(degrees.to_radians());
            let script = player(xyz(1.0, slope + 0.1, 0.0), walk).starting_at(60, walk.jumping());
            Case::new(Scene::new(65).with_map(ramp(degrees)).with_player(script), draw.yaw())
                .given(slope)
        },
        |run, slope, record| {
            record.figure("owed", run.most("player", |moment| moment.sample.lift.abs().into()));
            for (tick, moment) in run.track("player").iter().enumerate().skip(30) {
                let expected = if tick <= 60 { slope * 4.0 / 60.0 } else { 0.0 };
                record.figure("climb_error", (f64::from(moment.sample.climb) - expected).abs());
            }
        },
    )
    .rules(&["camera"])
    .figure(metres("owed").at_most(0.001))
    .figure(metres("climb_error").at_most(1e-4))
    .build()
}

fn crouching() -> Probe {
    simulated(
        "camera-crouches",
        "The eye eases from 1.65 m to 1.05 m and back, and is never left in a beam that the player \
         ducks under",
        |draw| {
            let (walk, beam) = (Command::walk(1.0, 0.0), draw.range(1.21, 1.4));
            let script = player(DVec3::NEG_X * 0.31, Command::default())
                .starting_at(5, walk.crouching())
                .starting_at(60, walk);
            let (is_beamed, scene) = (draw.index() % 2 == 1, on_ground(150).with_player(script));
            let over = block(xyz(0.0, beam, -2.0), xyz(2.0, 3.0, 2.0));
            let scene = if is_beamed { scene.with_map(over) } else { scene };
            Case::new(scene, draw.yaw()).given(is_beamed.then_some(beam))
        },
        |run, beam, record| {
            let track = run.track("player");
            for (tick, eye) in [(5, 1.65), (60, 1.05), (150, 1.65)] {
                record.figure("eye_error", (track[tick].sample.eye - eye).abs());
            }
            let over_the_beam = |moment: &Moment| match beam {
                Some(beam) if (-0.2..2.0).contains(&moment.position.x) => {
                    f64::from(moment.sample.eye) - beam
                }
                _ => -1.0,
            };
            record.figure("over_the_beam", run.most("player", over_the_beam));
            record.figure("jolt", if beam.is_none() { jolt(run, |at| at.sample.eye) } else { 0.0 });
        },
    )
    .rules(&["camera"])
    .figure(metres("eye_error").at_most(0.001))
    .figure(metres("over_the_beam").at_most(0.0))
    .figure(metres("jolt").at_most(0.11))
    .build()
}
