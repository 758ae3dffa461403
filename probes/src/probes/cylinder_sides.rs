//! Where a cylinder's side is held: at its ends, at the border of a face, on a tip, along another.

use std::f64::consts::FRAC_PI_2;

use firkin_harness::{Draw, Probe};
use glam::{DVec3, Vec3};

use super::kit::*;
use super::manifolds::contacts;
use crate::oracle::{greatest, least};
use crate::scene::{Body, HullPoints, MapPiece, Scene, Shape};

pub fn probes() -> Vec<Probe> {
    vec![side_ends(), gap_ends(), face_borders(), side_tips(), parallel_blows()]
}

/// `body` 1 mm over a face at y = 0 that reaches 1 m from the origin: a block's, a box's or a cap.
fn over_a_small_face(draw: &Draw, body: Body) -> Scene {
    let scene = in_space(0).with_body(lowest_at(body, 0.001));
    let under = |shape| fixed("under", shape).at(DVec3::NEG_Y * 0.5);
    match draw.index() % 3 {
        0 => scene.with_map(block(DVec3::NEG_ONE, xyz(1.0, 0.0, 1.0))),
        1 => scene.with_body(under(cuboid(xyz(2.0, 1.0, 2.0)))),
        _ => scene.with_body(under(cylinder(1.0, 0.5))),
    }
}

fn side_ends() -> Probe {
    queried(
        "side-ends",
        "Lying over a face with one end up to 15 mm higher, the barrel has a point on each \
         sharp rim, and each reads its own gap",
        |draw| {
            let rotation =
                turn(DVec3::Y, draw.yaw()) * turn(DVec3::Z, FRAC_PI_2 + draw.either_way(0.015));
            let body = barrel().turned(rotation).at(draw.point_within(DVec3::splat(0.2)));
            Case::new(over_a_small_face(draw, body), draw.yaw())
        },
        |world, case, record| {
            let (points, body) = (contacts(world, record), &case.scene.bodies[0]);
            let axis = body.rotation.as_dquat().normalize() * DVec3::Y;
            let down = DVec3::NEG_Y.reject_from(axis).normalize() * BARREL_RADIUS;
            record.figure("points", points.len() as u32);
            for along in [-BARREL_HALF_LENGTH, BARREL_HALF_LENGTH] {
                let end = body.position.as_dvec3() + down + axis * along;
                let errors = points.iter().map(|it| {
                    greatest([it.point.distance(end), (f64::from(it.separation) - end.y).abs()])
                });
                record.figure("end_error", least(errors.chain([1.0])));
            }
            Ok(())
        },
    )
    .cases(12, 120, 6_000)
    .rules(&["cylinder-points", "cylinder-cap-or-side"])
    .figure(number("points").exactly(2.0))
    .figure(metres("end_error").at_most(1e-5))
    .build()
}

fn gap_ends() -> Probe {
    queried(
        "gap-ends",
        "A barrel or a capsule lies along a gentle ridge, across a vertex of it, with one end \
         raised. That end is a contact too, and reads its gap",
        |draw| {
            let drop = 2.0 * libm::tan(draw.range(2.0, 6.0).to_radians() / 2.0);
            let ridge = extruded(&[(-2.0, -drop), (0.0, 0.0), (2.0, -drop)], &[-2.0, 0.0, 2.0]);
            let body = if draw.index() % 2 == 0 {
                barrel()
            } else {
                Body::new("capsule", capsule(BARREL_RADIUS, BARREL_HALF_LENGTH))
            };
            let pitch = draw.range(0.002, 0.015) * draw.pick(&[-1.0, 1.0]);
            let rotation =
                turn(DVec3::Y, draw.either_way(0.005)) * turn(DVec3::X, FRAC_PI_2 + pitch);
            let body = lowest_at(body.turned(rotation).at(DVec3::Z * draw.either_way(0.3)), 0.001);
            Case::new(in_space(0).with_map(ridge).with_body(body), draw.yaw())
        },
        |world, case, record| {
            let (points, body) = (contacts(world, record), &case.scene.bodies[0]);
            let axis = body.rotation.as_dquat().normalize() * DVec3::Y;
            let raised = body.position.as_dvec3() + axis * axis.y.signum() * BARREL_HALF_LENGTH
                - DVec3::Y * BARREL_RADIUS;
            let at_the_end = points.iter().filter(|it| it.point.distance(raised) < 0.02);
            let errors = at_the_end.map(|it| (f64::from(it.separation) - raised.y).abs());
            record.figure("gap_error", least(errors.chain([1.0])));
            Ok(())
        },
    )
    .cases(16, 160, 8_000)
    .rules(&["side-over-edges"])
    .figure(metres("gap_error").at_most(2e-4))
    .build()
}

fn face_borders() -> Probe {
    queried(
        "face-borders",
        "Lying or standing partly past the border of a block, a box or a cap, the barrel is \
         held up to that border and not beyond",
        |draw| {
            let (heading, is_round) = (turn(DVec3::Y, draw.yaw()), draw.index() % 3 == 2);
            let outward = heading * DVec3::Z;
            let to_border = if is_round { 1.0 } else { 1.0 / outward.abs().max_element() };
            let rotation = if draw.index() % 4 == 0 { heading } else { heading * along_z() };
            let body = barrel().turned(rotation).at(outward * (to_border - draw.range(0.1, 0.4)));
            Case::new(over_a_small_face(draw, body), draw.yaw()).given(is_round)
        },
        |world, case, record| {
            let places = contacts(world, record)
                .into_iter()
                .map(|it| (case.unturned() * it.point).with_y(0.0));
            let reach =
                |place: DVec3| if case.given { place.length() } else { place.abs().max_element() };
            record.figure("farthest_point", greatest(places.map(reach).chain([0.0])));
            Ok(())
        },
    )
    .cases(48, 480, 24_000)
    .rules(&["cylinder-cap-or-side", "cylinder-cap-face"])
    .figure(metres("farthest_point").within(1.0, 2e-4))
    .build()
}

/// A box's corner, a hull's tip or a spike of the map, at the origin and pointing roughly up.
fn with_a_tip(draw: &mut Draw, scene: Scene) -> Scene {
    let lean = turn(draw.level_direction(), draw.range(0.0, 0.3)) * turn(DVec3::Y, draw.yaw());
    let spike = [DVec3::ZERO, xyz(0.0, -1.0, 1.0), xyz(0.9, -1.0, -0.5), xyz(-0.9, -1.0, -0.5)];
    let body = match draw.index() % 3 {
        0 => {
            let faces = [[0, 1, 2], [0, 2, 3], [0, 3, 1]];
            return scene.with_map(MapPiece::triangles(spike, faces).turned(lean));
        }
        1 => {
            let points: Vec<Vec3> = spike.iter().map(|point| point.as_vec3()).collect();
            fixed("tip", Shape::Hull(HullPoints::new(points))).turned(lean)
        }
        _ => {
            let corner_up = turn(xyz(-1.0, 0.0, 1.0).normalize(), libm::atan(2_f64.sqrt()));
            fixed("tip", cuboid(DVec3::ONE)).turned(lean * corner_up)
        }
    };
    let tip = solid(&body).support(DVec3::Y);
    scene.with_body(body.at(-tip))
}

fn side_tips() -> Probe {
    queried(
        "side-tips",
        "Lying 1 mm over a spike of the map, a hull's tip or a box's corner, the barrel is \
         nearest straight above it, and is pushed straight up",
        |draw| {
            let body = lying_barrel().at(xyz(0.0, BARREL_RADIUS + 0.001, draw.either_way(0.4)));
            Case::new(with_a_tip(draw, in_space(0).with_body(body)), draw.yaw())
        },
        |world, _, record| {
            let points = contacts(world, record);
            match points.iter().min_by(|a, b| a.separation.total_cmp(&b.separation)) {
                Some(nearest) => {
                    record.figure("separation", nearest.separation);
                    record.figure("point_error", nearest.point.distance(DVec3::Y * 0.001));
                    record.figure("normal_error", nearest.normal.distance(Vec3::Y));
                }
                None => record.fail("there is no contact"),
            }
            Ok(())
        },
    )
    .cases(24, 240, 12_000)
    .rules(&["cylinder-side"])
    .figure(metres("separation").within(0.001, 1e-6))
    // Axes whose gaps agree to 1e-10 m are equal to the engine. On this radius that is 2e-5 rad.
    .figure(metres("point_error").at_most(5e-5))
    .figure(number("normal_error").at_most(5e-5))
    .build()
}

fn parallel_blows() -> Probe {
    simulated(
        "parallel-blows",
        "A capsule or a cylinder strikes a parallel cylinder, middle to middle. They go on \
         together, and neither is set turning",
        |draw| {
            let shape = draw.shape(if draw.index() % 2 == 0 { 1 } else { 3 }, 0.2, 0.6);
            let thrown =
                Body::new("thrown", shape).mass(30.0).at(DVec3::NEG_X * 1.2).moving(DVec3::X * 2.0);
            let mut bodies = [thrown, barrel().at(DVec3::ZERO)];
            draw.shuffle(&mut bodies);
            Case::new(bodies.into_iter().fold(in_space(30), Scene::with_body), draw.yaw())
        },
        |run, (), record| {
            for name in ["thrown", "barrel"] {
                record.figure("spin", run.end(name).spin.length());
                record.figure("speed", run.end(name).velocity.x);
            }
        },
    )
    .rules(&["cylinder-side"])
    .figure(firkin_harness::Figure::new("spin", "rad/s").at_most(0.002))
    .figure(speed("speed").within(1.0, 0.001))
    .build()
}
