//! Bodies in scenes modelled on faults that users of other engines have met.

use std::f64::consts::FRAC_PI_2;

use firkin_engine::inspect;
use firkin_harness::{Draw, Figure, Probe};
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, MapPiece, Scene};
use crate::simulation::Simulation;

pub fn probes() -> Vec<Probe> {
    vec![
        glides(),
        flush_floors(),
        ledge_returns(),
        standing_cylinders(),
        steady_rolls(),
        resting_capsules(),
        tilted_slab(),
        wheels(),
        creased_wheels(),
        ledge_grazes(),
        far_from_home(),
    ]
}

fn glider(draw: &mut Draw) -> Body {
    let shape = match draw.index() % 2 {
        0 => cuboid(DVec3::splat(0.6)),
        _ => cylinder(0.3, 0.3),
    };
    let body = Body::new("body", shape).friction(0.0).turned(turn(DVec3::Y, draw.yaw()));
    body.at(xyz(-4.0, 0.3, draw.either_way(1.0))).moving(DVec3::X * 8.0)
}

fn gliding(name: &'static str, about: &'static str, generate: fn(&mut Draw) -> Case) -> Probe {
    simulated(name, about, generate, |run, (), record| {
        record.figure("speed", run.least("body", |moment| moment.velocity.x));
        record.figure("vertical", run.most("body", |moment| moment.velocity.y.abs()));
        record.figure("spin", run.most("body", |moment| moment.spin.length()));
    })
    .cases(12, 96, 6_000)
    .rules(&["mesh-wedges"])
    .figure(speed("speed").at_least(7.99))
    .figure(speed("vertical").at_most(0.01))
    .figure(Figure::new("spin", "rad/s").at_most(0.01))
    .build()
}

fn glides() -> Probe {
    let about =
        "A frictionless cube or cylinder crosses two abutting meshes of 0.25 m cells at 8 m/s";
    gliding("glides", about, |draw| {
        let halves =
            [-3.0, 3.0].map(|x| shuffled(draw, MapPiece::ground(6.0, 0.25).at(DVec3::X * x)));
        let scene = halves.into_iter().fold(Scene::new(60), Scene::with_map);
        Case::new(scene.with_body(glider(draw)), draw.yaw())
    })
}

fn flush_floors() -> Probe {
    let about =
        "The same over flush floors that share no vertices: unlike meshes, blocks or fixed boxes";
    gliding("flush-floors", about, |draw| {
        let (mut scene, kind, mut start) = (Scene::new(60), draw.index() / 2 % 3, -6.0);
        while start < 6.0 {
            let size = xyz(draw.range(0.5, 3.0), draw.range(0.1, 1.0), draw.range(4.0, 6.0));
            let top = DVec3::X * (start + size.x / 2.0);
            let centre = top - DVec3::Y * (size.y / 2.0);
            scene = match kind {
                0 => {
                    let (size, cell) = (
                        glam::Vec2::new(size.x as f32, size.z as f32),
                        draw.range(0.3, 2.0) as f32,
                    );
                    scene.with_map(
                        MapPiece::new(crate::scene::MapForm::Ground { size, cell }).at(top),
                    )
                }
                1 => scene.with_map(MapPiece::block(size).at(centre)),
                _ => scene.with_body(fixed(&format!("tile at {start}"), cuboid(size)).at(centre)),
            };
            start += size.x;
        }
        Case::new(scene.with_body(glider(draw)), draw.yaw())
    })
}

fn ledge_returns() -> Probe {
    let about = "The same from overhanging a ledge or a crest, back onto its top";
    gliding("ledge-returns", about, |draw| {
        let edge = -4.0 - draw.range(0.05, 0.3);
        let (down, out) = libm::sincos(draw.pick(&[5.0, 45.0, 90.0, 120.0_f64]).to_radians());
        let profile = [(edge - out, -down), (edge, 0.0), (6.0, 0.0)];
        let ledge = shuffled(draw, extruded(&profile, &[-3.0, 3.0]));
        Case::new(Scene::new(60).with_map(ledge).with_body(glider(draw)), draw.yaw())
    })
}

/// One cylinder dropped 1 cm, and beside it a stack of three.
fn cylinders_at(draw: &mut Draw, seconds: u32, rate: u32, place: DVec3) -> Scene {
    let ground = shuffled(draw, MapPiece::ground(8.0, 2.0).at(place));
    let heights =
        [("alone", 2.0, 0.51), ("bottom", 0.0, 0.51), ("middle", 0.0, 1.52), ("top", 0.0, 2.53)];
    let aside = draw.point_within(xyz(1.0, 0.0, 1.0));
    heights.into_iter().fold(
        Scene::new(seconds * rate).rate(rate).with_map(ground),
        |scene, (name, x, y)| {
            let body = Body::new(name, cylinder(0.4, 0.5)).turned(turn(DVec3::Y, draw.yaw()));
            scene.with_body(body.at(place + aside + xyz(x, y, 0.0)))
        },
    )
}

fn drift(run: &Run) -> f64 {
    let strayed = |track: &Vec<Moment>| {
        greatest(
            track.iter().map(|moment| (moment.position - track[0].position).with_y(0.0).length()),
        )
    };
    greatest(run.tracks().iter().map(strayed))
}

fn standing_cylinders() -> Probe {
    simulated(
        "standing-cylinders",
        "A cylinder and a stack of three, at 30 or 60 ticks a second, sleep in 3 s or stay put \
         for 60",
        |draw| {
            let (rate, sleep) = ([60, 30][draw.index() as usize % 2], draw.index() / 2 % 2 == 0);
            let scene = cylinders_at(draw, if sleep { 3 } else { 60 }, rate, DVec3::ZERO);
            Case::new(scene.sleep(sleep), draw.yaw()).given(sleep)
        },
        |run, &sleep, record| {
            record.figure("drift", drift(run));
            record.figure("slept_if_allowed", run.all_asleep() == sleep);
        },
    )
    .cases(4, 16, 800)
    .rules(&["islands-sleep"])
    .figure(metres("drift").at_most(0.001))
    .figure(fact("slept_if_allowed"))
    .build()
}

fn rolling(body: Body, radius: f64, start: DVec3, pace: f64) -> Body {
    let body = body.turned(along_z()).at(start + DVec3::Y * radius);
    body.moving(DVec3::X * pace).spinning(DVec3::NEG_Z * (pace / radius))
}

fn steady_rolls() -> Probe {
    simulated(
        "steady-rolls",
        "A lying cylinder rolls at 0.02, 0.2 or 2 m/s for a minute, and never gains energy",
        |draw| {
            let pace = [0.02, 0.2, 2.0][draw.index() as usize % 3];
            let ground = shuffled(draw, MapPiece::ground(128.0, 4.0));
            let start = xyz(-30.0 * pace, 0.0, draw.either_way(2.0));
            let body = rolling(barrel(), BARREL_RADIUS, start, pace);
            Case::new(Scene::new(3_600).sleep(false).with_map(ground).with_body(body), draw.yaw())
        },
        |run, (), record| {
            let mass = Mass::of(&barrel());
            let start = mass.kinetic(&run.track("barrel")[0]);
            record.figure("gain", run.most("barrel", |moment| mass.kinetic(moment)) / start - 1.0);
            record.figure("kept", mass.kinetic(&run.end("barrel")) / start);
        },
    )
    .cases(3, 24, 1_200)
    .rules(&["barrel-mechanics"])
    .figure(number("gain").at_most(0.001))
    .figure(number("kept").at_least(0.99))
    .build()
}

fn resting_capsules() -> Probe {
    queried(
        "resting-capsules",
        "With sleep off, a lying capsule and one of 1 cm stay put on a box floor for 200,000 ticks",
        |draw| {
            let floor = fixed("floor", cuboid(xyz(10.0, 1.0, 10.0))).at(DVec3::NEG_Y * 0.5);
            let mut scene = Scene::new(200_000).sleep(false).with_body(floor);
            for (name, radius, x) in [("large", 0.25, -2.0), ("small", 0.005, 2.0)] {
                let body = Body::new(name, capsule(radius, 2.0 * radius));
                let at = draw.point_within(DVec3::ONE).with_y(radius) + DVec3::X * x;
                scene = scene.with_body(body.turned(turn(DVec3::Y, draw.yaw()) * along_z()).at(at));
            }
            Case::new(scene, draw.yaw())
        },
        |world, case, record| {
            let (mut world, mut drift) = (world.clone(), 0.0);
            for _ in 0..case.scene.ticks {
                world.step();
                let bodies = world.bodies().zip(&case.scene.bodies);
                let strayed =
                    bodies.map(|((_, body), given)| body.position().distance(given.position));
                drift = greatest(strayed.map(f64::from).chain([drift]));
            }
            record_world(&world, case.scene.ticks, record);
            record.figure("drift", drift);
            Ok(())
        },
    )
    .cases(1, 2, 40)
    .rules(&["round-contacts-track"])
    .figure(metres("drift").at_most(0.001))
    .build()
}

fn tilted_slab() -> Probe {
    queried(
        "tilted-slab",
        "A small cylinder slides on a frictionless box 400 m wide, 0.1 thick and tilted 8°",
        |draw| {
            let tilt = turn(DVec3::Z, 8_f64.to_radians());
            let slab = fixed("slab", cuboid(xyz(400.0, 0.1, 400.0))).turned(tilt).friction(0.0);
            let (radius, half) = (draw.scale(0.02, 0.3), draw.scale(0.02, 0.3));
            let (pose, height) = draw.pick(&[(0.0, half), (FRAC_PI_2, radius)]);
            let body = Body::new("body", cylinder(radius, half))
                .turned(tilt * turn(DVec3::Y, draw.yaw()) * turn(DVec3::X, pose))
                .at(tilt * draw.point_within(DVec3::splat(180.0)).with_y(0.05 + height));
            Case::new(Scene::new(180).with_body(slab).with_body(body), draw.yaw())
        },
        |_, case, record| {
            let face = case.scene.bodies[0].rotation.as_dquat().normalize() * DVec3::Y;
            let mut simulation = Simulation::new(&case.scene)?;
            for _ in 0..case.scene.ticks {
                let points = inspect::contacts(simulation.server_mut().world());
                record.figure("in_contact", !points.is_empty());
                let errors = points.iter().map(|point| point.normal.as_dvec3().distance(face));
                record.figure("normal_error", greatest(errors.chain([0.0])));
                simulation.step()?;
            }
            let run = Run::new(case, record, |_| ())?;
            record.figure("depth", run.depth("body"));
            Ok(())
        },
    )
    .rules(&["cylinder-cap-or-side"])
    .figure(fact("in_contact"))
    .figure(number("normal_error").at_most(0.001))
    .figure(metres("depth").at_most(0.001))
    .build()
}

/// A wheel at 5 m/s on a road of 0.5 m cells, which bends by `crease` between each and the next.
fn wheel_on_road(draw: &mut Draw, crease: f64) -> Case {
    let rise = 0.5 * libm::tan(crease / 2.0);
    let profile: Vec<_> =
        (-4..36).map(|cell| (0.5 * f64::from(cell), rise * f64::from(cell & 1))).collect();
    let cuts: Vec<_> = (-4..=4).map(|cell| 0.5 * f64::from(cell)).collect();
    let scene = Scene::new(180).with_map(shuffled(draw, extruded(&profile, &cuts)));
    let start = xyz(draw.either_way(0.5), rise, draw.either_way(0.5));
    let wheel = rolling(Body::new("wheel", cylinder(0.35, 0.125)), 0.35, start, 5.0);
    Case::new(scene.with_body(wheel), draw.yaw())
}

fn wheels() -> Probe {
    simulated(
        "wheels",
        "A wheel at 5 m/s keeps its speed and its line over level cells",
        |draw| wheel_on_road(draw, 0.0),
        |run, (), record| {
            let error = run.most("wheel", |moment| (moment.velocity.length() / 5.0 - 1.0).abs());
            record.figure("speed_error", error);
            record.figure("drift", run.travel("wheel").z.abs());
        },
    )
    .rules(&["mesh-wedges"])
    .figure(number("speed_error").at_most(0.005))
    .figure(metres("drift").at_most(0.01))
    .build()
}

fn creased_wheels() -> Probe {
    simulated(
        "creased-wheels",
        "A wheel at 5 m/s gains no energy from creases of 1°",
        |draw| wheel_on_road(draw, 1_f64.to_radians()),
        |run, (), record| {
            let rises =
                run.energies().windows(2).map(|pair| pair[1] / pair[0] - 1.0).collect::<Vec<_>>();
            record.figure("rise_in_a_tick", greatest(rises));
            record.figure("speed_at_end", run.end("wheel").velocity.x);
            record.figure("depth", run.depth("wheel"));
        },
    )
    .rules(&["mesh-wedges"])
    .figure(number("rise_in_a_tick").at_most(0.001))
    .figure(speed("speed_at_end").at_least(4.8))
    .figure(metres("depth").at_most(0.001))
    .build()
}

fn ledge_grazes() -> Probe {
    simulated(
        "ledge-grazes",
        "A ball of radius 0.1 at 180 m/s grazes a ledge on its way to a wall of the same mesh",
        |draw| {
            let ledge = draw.scale(0.3, 6.0);
            let profile = [(-ledge, -20.0), (-ledge, 0.0), (0.0, 0.0), (0.0, 40.0)];
            let map = shuffled(draw, extruded(&profile, &[-40.0, -1.0, 2.0, 40.0]));
            let way = xyz(1.0, draw.either_way(0.05), draw.either_way(0.3)).normalize();
            let graze = xyz(-ledge, 0.1 - draw.scale(1e-4, 0.08), 0.0);
            let body = Body::new("ball", ball(0.1)).at(graze - way * draw.range(0.5, 6.0));
            Case::new(Scene::new(10).with_map(map).with_body(body.moving(way * 180.0)), draw.yaw())
        },
        |run, (), record| {
            record.figure("past_wall", run.most("ball", |moment| moment.position.x + 0.1));
            record.figure("depth", run.depth("ball"));
        },
    )
    .cases(100, 2_000, 200_000)
    .rules(&["no-tunnelling"])
    .figure(metres("past_wall").at_most(0.005))
    .figure(metres("depth").at_most(0.005))
    .build()
}

/// How far from the origin, and the names of the depth and the drift there.
const DISTANCES: [(f64, &str, &str); 3] = [
    (100.0, "depth_100m", "drift_100m"),
    (1_000.0, "depth_1km", "drift_1km"),
    (10_000.0, "depth_10km", "drift_10km"),
];

fn far_from_home() -> Probe {
    let probe = queried(
        "far-from-home",
        "The standing cylinders 100 m, 1 km and 10 km out along each axis, where an f32 is coarser",
        |draw| {
            let away = DVec3::from_array([(); 3].map(|()| draw.pick(&[-1.0, 1.0])));
            let cases = DISTANCES.map(|(distance, ..)| {
                Case::new(cylinders_at(draw, 5, 60, away * distance).sleep(false), 0.0)
            });
            Case::new(cases[2].scene.clone(), 0.0).given(cases)
        },
        |_, case, record| {
            for (case, (_, depth, strayed)) in case.given.iter().zip(DISTANCES) {
                let run = Run::new(case, record, |_| ())?;
                record.figure(depth, run.deepest());
                record.figure(strayed, drift(&run));
            }
            Ok(())
        },
    );
    // Beside what holds at the origin, a position is out by up to two steps of an f32.
    let with_limits = DISTANCES.into_iter().fold(probe, |probe, (distance, depth, drift)| {
        let limit = 0.001 + 2.0 * distance * f64::from(f32::EPSILON);
        probe.figure(metres(depth).at_most(limit)).figure(metres(drift).at_most(limit))
    });
    with_limits.cases(1, 8, 400).rules(&["awkward-bodies"]).build()
}
