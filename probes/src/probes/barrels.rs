//! The barrel against the textbook, and against flat ground.

use firkin_engine::inspect;
use firkin_harness::{Draw, Probe};
use glam::{DMat3, DVec3};

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, Check, Column, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![mechanics(), landings(), rim_whirls(), support_points(), cylinder_shape(), slope_rests()]
}

/// Barrels side by side on level ground, and one on a slope of its own.
fn textbook_barrels(draw: &mut Draw) -> Case {
    let lane = |name: &str, z: f64, body: Body| {
        let position = body.position.as_dvec3() + xyz(0.0, 0.0, z);
        named(name, body.at(position))
    };
    let balance = libm::atan(BARREL_RADIUS / BARREL_HALF_LENGTH);
    let tipped = |angle: f64| lowest_at(barrel().turned(turn(DVec3::Z, angle)), 0.0);
    let (slope, aloft) = (turn(DVec3::Z, -10_f64.to_radians()), xyz(0.0, 0.0, 24.0));
    let scene = on_ground(180)
        .with_map(MapPiece::ground(16.0, 2.0).turned(slope).at(aloft))
        .with_body(named("downhill", lying_barrel().at(aloft + slope * DVec3::Y * BARREL_RADIUS)))
        .with_body(lane("rolling", 0.0, lying_barrel().moving(DVec3::X * 2.0)))
        .with_body(lane("standing", 3.0, barrel()))
        .with_body(lane("skidding", -3.0, barrel().moving(DVec3::X * 2.0)))
        .with_body(lane("short", 6.0, tipped(balance - 0.15)))
        .with_body(lane("past", -6.0, tipped(balance + 0.15)));
    Case::new(scene, draw.yaw())
}

fn mechanics() -> Probe {
    simulated(
        "barrel-mechanics",
        "A barrel rolls, runs downhill, stands, skids and topples as the textbook says",
        textbook_barrels,
        |run, (), record| {
            let rolled = run.end("rolling");
            record.figure("rolling_speed", rolled.velocity.length());
            record.figure("slip", (rolled.velocity.x + rolled.spin.z * BARREL_RADIUS).abs());
            record.figure("rolled", run.travel("rolling").length());
            let downhill = |tick: usize| run.track("downhill")[tick].velocity.length();
            record.figure("downhill_speed", downhill(120));
            record.figure("still_gaining", downhill(121) > downhill(120));
            record.figure(
                "resting_gap",
                run.most("standing", |moment| (moment.position.y - BARREL_HALF_LENGTH).abs()),
            );
            record.figure("skid", run.travel("skidding").length());
            record.figure(
                "skid_tilt",
                run.most("skidding", |moment| moment.axis().with_y(0.0).length()),
            );
            record.figure("returns_to_its_end", run.end("short").axis().y > 0.9999);
            record.figure("falls_on_its_side", run.end("past").axis().y.abs() < 0.01);
        },
    )
    .cases(4, 32, 2_000)
    .rules(&["barrel-mechanics"])
    .figure(speed("rolling_speed").within(4.0 / 3.0, 0.0005))
    .figure(speed("slip").at_most(0.0005))
    .figure(metres("rolled").within(4.045, 0.002))
    .figure(speed("downhill_speed").within(2.271, 0.003))
    .figure(fact("still_gaining"))
    .figure(metres("resting_gap").at_most(2e-6))
    .figure(metres("skid").within(0.408, 0.005))
    .figure(number("skid_tilt").at_most(0.001))
    .figure(fact("returns_to_its_end"))
    .figure(fact("falls_on_its_side"))
    .build()
}

fn landings() -> Probe {
    simulated(
        "landings",
        "The barrel falls 0.2 to 1.5 m, tilted 2° to 5° and spinning at 3 to 6 rad/s about any \
         axis",
        |draw| {
            let tilt = turn(draw.level_direction(), draw.range(2.0, 5.0).to_radians())
                * turn(DVec3::Y, draw.yaw());
            let body = lowest_at(
                barrel().turned(tilt).at(draw.point_within(DVec3::ONE)),
                draw.range(0.2, 1.5),
            );
            let scene =
                on_ground(180).with_body(body.spinning(draw.direction() * draw.range(3.0, 6.0)));
            Case::new(scene.with_check(Check::at_most("barrel", Column::Depth, 0.002)), draw.yaw())
        },
        |run, (), record| record.figure("depth", run.depth("barrel")),
    )
    .cases(48, 600, 60_000)
    .rules(&["cylinder-cap-points", "round-contacts-track"])
    .figure(metres("depth").at_most(0.002))
    .build()
}

fn rim_whirls() -> Probe {
    simulated(
        "rim-whirls",
        "The barrel, tilted 15° on its rim, is whirled at 8 rad/s or let fall",
        |draw| {
            let tilt = turn(DVec3::Z, 15_f64.to_radians()) * turn(DVec3::Y, draw.yaw());
            let spin =
                [DVec3::Y * 8.0, tilt * DVec3::Y * 8.0, DVec3::ZERO][draw.index() as usize % 3];
            Case::new(
                on_ground(180).with_body(lowest_at(barrel().turned(tilt), 0.0).spinning(spin)),
                draw.yaw(),
            )
        },
        |run, (), record| record.figure("depth", run.depth("barrel")),
    )
    .rules(&["cylinder-cap-points"])
    .figure(metres("depth").at_most(0.002))
    .build()
}

fn support_points() -> Probe {
    queried(
        "support-points",
        "In directions within 1e-6 of a turned cylinder's axis, its farthest point lies on the cap",
        |draw| {
            let body = barrel().turned(draw.rotation()).at(draw.point_within(DVec3::splat(5.0)));
            let axis = body.rotation.as_dquat().normalize() * DVec3::Y * draw.pick(&[-1.0, 1.0]);
            let toward = (axis + draw.direction() * draw.scale(1e-17, 1e-6)).normalize();
            Case::new(Scene::new(0).with_body(body), 0.0).given((axis, toward))
        },
        |world, case, record| {
            let (axis, toward) = case.given;
            for (_, body) in world.bodies() {
                let point = inspect::farthest_point(body, toward);
                record.step(0, "farthest", &["x", "y", "z"], &point.to_array().map(Into::into));
                let offset = point - body.position().as_dvec3();
                record.figure("plane_error", (offset.dot(axis) - BARREL_HALF_LENGTH).abs());
                record.figure(
                    "past_rim",
                    greatest([0.0, offset.cross(axis).length() - BARREL_RADIUS]),
                );
            }
            Ok(())
        },
    )
    .cases(2_000, 100_000, 10_000_000)
    .rules(&["cylinder-core"])
    .figure(metres("plane_error").at_most(1e-6))
    .figure(metres("past_rim").at_most(1e-6))
    .build()
}

/// Volume, centre of mass and inertia per kilogram, by summing over points strewn evenly in the shape.
fn integrate(body: &Body) -> (f64, DVec3, DMat3) {
    const POINTS: u32 = 240_000;
    // Roberts's sequence: unlike a grid, it lines up with no face.
    const STEP: DVec3 = DVec3::new(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902);
    let solid = crate::oracle::Solid::of_shape(&body.shape, glam::Vec3::ZERO, glam::Quat::IDENTITY);
    let [low, high] = [-1.0, 1.0]
        .map(|sense| DVec3::from_array(DVec3::AXES.map(|axis| sense * solid.extent(axis * sense))));
    let strewn = (0..POINTS).map(|index| low + (high - low) * (STEP * f64::from(index)).fract());
    let inside: Vec<_> = strewn.filter(|&point| solid.holds(point)).collect();
    let count = inside.len() as f64;
    let centre = inside.iter().sum::<DVec3>() / count;
    let inertia = inside.iter().map(|point| point - centre).map(|arm| {
        DMat3::IDENTITY * arm.length_squared()
            - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
    });
    (
        count / f64::from(POINTS) * (high - low).element_product(),
        centre,
        inertia.sum::<DMat3>() / count,
    )
}

fn cylinder_shape() -> Probe {
    queried(
        "shapes",
        "Each shape has the volume and inertia that summing over it gives, and a box that fits \
         its exact surface",
        |draw| {
            let shape = draw.shape(draw.index() as usize % KINDS, 0.2, 0.8);
            let body = if draw.index() == 3 {
                lying_barrel()
            } else {
                Body::new("body", shape).turned(draw.rotation())
            };
            Case::new(Scene::new(0).with_body(body), 0.0)
        },
        |world, case, record| {
            let (given, (volume, centre, inertia)) =
                (solid(&case.scene.bodies[0]), integrate(&case.scene.bodies[0]));
            for (_, body) in world.bodies() {
                record.figure(
                    "volume_error",
                    (f64::from(body.shape().volume()) / volume - 1.0).abs(),
                );
                record.figure(
                    "centre_error",
                    body.shape().centre_of_mass().as_dvec3().distance(centre),
                );
                for (index, moment) in
                    body.shape().unit_inertia().as_dvec3().to_array().into_iter().enumerate()
                {
                    let axis = body.shape().principal_axes().col(index).as_dvec3();
                    record.figure("inertia_error", (inertia * axis / moment).distance(axis));
                }
                for (corner, sense) in inspect::bounds(body).into_iter().zip([-1.0, 1.0]) {
                    for axis in DVec3::AXES.map(|axis| axis * sense) {
                        record.figure(
                            "box_error",
                            (corner.as_dvec3().dot(axis) - given.extent(axis)).abs(),
                        );
                    }
                }
            }
            Ok(())
        },
    )
    .cases(10, 40, 400)
    .rules(&["cylinder-shape"])
    .figure(number("volume_error").at_most(0.01))
    .figure(metres("centre_error").at_most(0.003))
    .figure(number("inertia_error").at_most(0.01))
    .figure(metres("box_error").at_most(1e-6))
    .build()
}

fn slope_rests() -> Probe {
    simulated(
        "slope-rests",
        "Set square on a 15° slope from 1 mm up, the barrel barely moves, and sleeps",
        |draw| {
            let slope = turn(DVec3::Z, 15_f64.to_radians());
            let body = barrel().turned(slope * turn(DVec3::Y, draw.yaw())).at(slope
                * (draw.point_within(xyz(1.0, 0.0, 1.0))
                    + DVec3::Y * (BARREL_HALF_LENGTH + 0.001)));
            Case::new(
                Scene::new(120).with_map(MapPiece::ground(8.0, 2.0).turned(slope)).with_body(body),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure(
                "travel",
                run.track("barrel")
                    .windows(2)
                    .map(|pair| pair[0].position.distance(pair[1].position))
                    .sum::<f64>(),
            );
            record.figure("asleep", run.end("barrel").sample.asleep);
        },
    )
    .rules(&["cylinder-core"])
    .figure(metres("travel").at_most(0.0014))
    .figure(fact("asleep"))
    .build()
}
