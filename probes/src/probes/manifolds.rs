//! The contact points that the engine finds, held against the oracle.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use firkin_engine::World;
use firkin_engine::inspect::{self, ContactPoint};
use firkin_harness::{Draw, Probe, Record};
use glam::{DQuat, DVec3};

use super::kit::*;
use crate::oracle::{gap, greatest, least, separation};
use crate::scene::{Body, BodyKind, Scene};

pub fn probes() -> Vec<Probe> {
    vec![
        pair_points(),
        parallel_pairs(),
        point_counts(),
        cap_or_side(),
        cap_points(),
        sharp_crease(),
    ]
}

pub fn contacts(world: &World, record: &mut Record) -> Vec<ContactPoint> {
    let points = inspect::contacts(world);
    for &ContactPoint { point, normal: n, separation, .. } in &points {
        let values =
            [point.x, point.y, point.z, n.x.into(), n.y.into(), n.z.into(), separation.into()];
        record.step(
            0,
            "contact",
            &["x", "y", "z", "nx", "ny", "nz", "separation"],
            &values.map(Into::into),
        );
    }
    points
}

fn least_separation(points: &[ContactPoint]) -> f64 {
    least(points.iter().map(|point| point.separation.into()))
}

/// Half the time square to the axes or nearly so, which is where manifolds go wrong.
fn awkward_rotation(draw: &mut Draw) -> DQuat {
    let square = turn(draw.pick(&DVec3::AXES), FRAC_PI_2 * draw.below(4) as f64);
    match draw.below(4) {
        0 => square,
        1 => turn(draw.direction(), draw.scale(1e-6, 0.1)) * square,
        _ => draw.rotation(),
    }
}

/// Two shapes, from 5 mm deep to 1 mm apart.
fn touching_pair(draw: &mut Draw) -> Case {
    let (kinds, world) = (draw.index() as usize % (KINDS * KINDS), draw.rotation());
    let [first, second] =
        [("first", kinds % KINDS), ("second", kinds / KINDS)].map(|(name, kind)| {
            Body::new(name, draw.shape(kind, 0.1, 0.8)).turned(world * awkward_rotation(draw))
        });
    let first = first.at(draw.direction() * draw.range(0.5, 2.0));
    let apart = separation(&solid(&first), &solid(&second));
    let position =
        first.position.as_dvec3() + apart.direction * (draw.range(-0.005, 0.001) - apart.gap);
    Case::new(in_space(0).with_body(first.at(position)).with_body(second), 0.0)
}

fn pair_points() -> Probe {
    queried(
        "pair-points",
        "For every pair of shapes, the deepest contact reads the true gap, and every point lies \
         on the true surfaces",
        touching_pair,
        |world, case, record| {
            let [first, second] = [0, 1].map(|index| solid(&case.scene.bodies[index]));
            let (points, truth) = (contacts(world, record), gap(&first, &second));
            record.figure("gap_error", (least_separation(&points) - truth).abs());
            // The two points of nearly parallel sides are beside the touch, not at it.
            let is_a_stretch = points.len() == 2;
            for point in points {
                let mut ends =
                    [point.point, point.point - (point.normal * point.separation).as_dvec3()];
                let (holder, mut solids) = (usize::from(point.is_mirrored), [&first, &second]);
                ends.rotate_left(holder);
                solids.rotate_left(holder);
                // A capsule's far points are on the balls at its ends, which its side may hide.
                let is_hidden =
                    matches!(case.scene.bodies[holder].shape, crate::scene::Shape::Capsule { .. })
                        && f64::from(point.separation) > truth + 1e-5;
                record.figure(
                    "off_surface",
                    if is_hidden { 0.0 } else { solids[0].distance_to(ends[0]).abs() },
                );
                // At the touch, the point across the gap must be on the other surface.
                let counts = !is_a_stretch && f64::from(point.separation) <= truth + 1e-5;
                record.figure(
                    "off_other_surface",
                    if counts { solids[1].distance_to(ends[1]).abs() } else { 0.0 },
                );
            }
            Ok(())
        },
    )
    .cases(1_600, 16_000, 1_600_000)
    .rules(&["cylinder-points", "cylinder-side", "cylinder-rim"])
    .figure(metres("gap_error").at_most(1e-5))
    .figure(metres("off_surface").at_most(2e-4))
    .figure(metres("off_other_surface").at_most(5e-4))
    .build()
}

fn parallel_pairs() -> Probe {
    queried(
        "parallel-pairs",
        "A capsule or a cylinder resting along a cylinder's side touches it at the two ends of \
         the stretch that they share",
        |draw| {
            let (pose, origin) = (draw.rotation(), draw.point_within(DVec3::splat(5.0)));
            let [radius, half_length, other_radius, other_half] =
                [(); 4].map(|()| draw.range(0.15, 0.6));
            let shape = if draw.index() % 2 == 0 {
                capsule(other_radius, other_half)
            } else {
                cylinder(other_radius, other_half)
            };
            let (beside, along) =
                (draw.level_direction(), draw.either_way(half_length + other_half - 0.05));
            let skew = turn(
                beside,
                if draw.chance(0.5) { 0.0 } else { draw.either_way(2.4_f64.to_radians()) },
            );
            let resting = Body::new("resting", shape)
                .turned(pose * skew)
                .at(origin + pose * (beside * (radius + other_radius)).with_y(along));
            let scene = in_space(0).with_body(resting).with_body(
                Body::new("under", cylinder(radius, half_length)).turned(pose).at(origin),
            );
            Case::new(scene, 0.0).given(
                least([half_length, along + other_half])
                    - greatest([-half_length, along - other_half]),
            )
        },
        |world, case, record| {
            let points = contacts(world, record);
            record.figure("points", points.len() as u32);
            let stretch =
                points.first().zip(points.last()).map_or(0.0, |(a, b)| a.point.distance(b.point));
            record.figure("stretch_error", (stretch - case.given).abs());
            Ok(())
        },
    )
    .cases(400, 4_000, 400_000)
    .rules(&["cylinder-side"])
    .figure(number("points").exactly(2.0))
    .figure(metres("stretch_error").at_most(0.003))
    .build()
}

/// Something 1 mm from an upright barrel at the origin: it, its number of points and their normal.
fn beside_the_barrel(draw: &mut Draw) -> (Body, u32, DVec3) {
    let diagonal = xyz(1.0, 1.0, 0.0).normalize();
    let (side, rim) = (
        xyz(BARREL_RADIUS, draw.either_way(0.2), 0.0),
        xyz(BARREL_RADIUS, BARREL_HALF_LENGTH, 0.0),
    );
    let other = |shape, rotation| Body::new("other", shape).turned(rotation);
    let edge_first = turn(DVec3::Y, FRAC_PI_4);
    let to_edge = 0.2 * 2_f64.sqrt();
    let (body, touch, normal, reach, points) = match draw.index() % 9 {
        0 => (other(ball(0.2), draw.rotation()), side, DVec3::X, 0.2, 1),
        1 => (
            other(capsule(0.2, 0.4), turn(DVec3::X, draw.range(0.051, 1.5))),
            side,
            DVec3::X,
            0.2,
            1,
        ),
        2 => (
            other(cylinder(0.2, 0.4), turn(DVec3::X, draw.range(0.051, 1.5))),
            side,
            DVec3::X,
            0.2,
            1,
        ),
        3 => (other(cuboid(DVec3::splat(0.4)), edge_first), side, DVec3::X, to_edge, 2),
        4 => (other(ball(0.2), draw.rotation()), rim, diagonal, 0.2, 1),
        5 => (other(cylinder(0.2, 0.4), along_z()), rim, diagonal, 0.2, 1),
        6 => (other(capsule(0.2, 0.4), along_z()), rim, diagonal, 0.2, 1),
        7 => (
            other(cuboid(DVec3::splat(0.4)), turn(DVec3::Z, FRAC_PI_4) * along_z() * edge_first),
            rim,
            diagonal,
            to_edge,
            1,
        ),
        _ => (other(capsule(0.2, 0.2), DQuat::IDENTITY), side, DVec3::X, 0.2, 2),
    };
    (body.at(touch + normal * (reach + 0.001)), points, normal)
}

fn point_counts() -> Probe {
    queried(
        "side-and-rim",
        "Held 1 mm off a cylinder's side or rim, a ball, a capsule, a cylinder or a box's edge \
         has one point, or two if parallel",
        |draw| {
            let (other, points, normal) = beside_the_barrel(draw);
            Case::new(in_space(0).with_body(other).with_body(barrel().at(DVec3::ZERO)), draw.yaw())
                .given((points, normal))
        },
        |world, case, record| {
            let (points, (count, normal)) = (contacts(world, record), case.given);
            record.figure("right_count", points.len() == count as usize);
            for point in points {
                record.figure("separation", point.separation);
                record.figure(
                    "normal_error",
                    (case.unturned() * point.normal.as_dvec3()).distance(normal),
                );
            }
            Ok(())
        },
    )
    .cases(18, 144, 9_000)
    .rules(&["cylinder-side", "cylinder-rim"])
    .figure(fact("right_count"))
    .figure(metres("separation").within(0.001, 1e-6))
    .figure(number("normal_error").at_most(1e-4))
    .build()
}

/// The barrel 1 mm over a flat face at y = 0: the ground, a box or another cylinder's cap.
fn over_a_face(draw: &mut Draw, body: Body) -> Scene {
    let under = |shape| Body::new("under", shape).kind(BodyKind::Fixed).at(DVec3::NEG_Y * 0.5);
    let scene = in_space(0).with_body(lowest_at(body, 0.001));
    match draw.index() % 3 {
        0 => scene.with_map(crate::scene::MapPiece::ground(8.0, draw.pick(&[0.25, 2.0]))),
        1 => scene.with_body(under(cuboid(xyz(4.0, 1.0, 4.0)))),
        _ => scene.with_body(under(cylinder(2.0, 0.5))),
    }
}

fn cap_or_side() -> Probe {
    queried(
        "cap-or-side",
        "Over a flat face, a barrel within 45° of upright offers points round its rim, and \
         otherwise the ends of its lowest line; each reads its true gap",
        |draw| {
            let tilt = [0.0, FRAC_PI_2, FRAC_PI_2 - 0.01, 0.77, 0.8][draw.index() as usize % 5];
            let body = barrel()
                .turned(turn(DVec3::Z, tilt) * turn(DVec3::Y, draw.yaw()))
                .at(draw.point_within(DVec3::splat(0.5)));
            // Lying, both ends; steeply tilted, the low one alone; on its cap, four or more.
            let count = if tilt > 1.0 {
                [2, 2]
            } else if tilt > FRAC_PI_4 {
                [1, 1]
            } else {
                [4, 17]
            };
            Case::new(over_a_face(draw, body), draw.yaw()).given(count)
        },
        |world, case, record| {
            let (points, [fewest, most]): (_, [usize; 2]) = (contacts(world, record), case.given);
            record.figure("right_count", (fewest..=most).contains(&points.len()));
            record.figure("least_separation", least_separation(&points));
            for point in points {
                record.figure("gap_error", (f64::from(point.separation) - point.point.y).abs());
            }
            Ok(())
        },
    )
    .cases(15, 120, 6_000)
    .rules(&["cylinder-cap-or-side"])
    .figure(fact("right_count"))
    .figure(metres("least_separation").within(0.001, 1e-6))
    .figure(metres("gap_error").at_most(1e-6))
    .build()
}

fn cap_points() -> Probe {
    queried(
        "cap-points",
        "A cap whose low point is midway between two of its 16 reports that point, its two \
         neighbours and one opposite; nearly level, all 17",
        |draw| {
            let is_level = draw.index() % 2 == 0;
            let tilt = if is_level { draw.range(0.002, 0.015) } else { draw.range(0.1, 0.7) };
            let body = barrel()
                .turned(
                    turn(DVec3::Z, tilt) * turn(DVec3::Y, (draw.below(16) as f64 + 0.5) * PI / 8.0),
                )
                .at(DVec3::ZERO);
            Case::new(over_a_face(draw, body), 0.0).given(is_level)
        },
        |world, case, record| {
            let points = contacts(world, record);
            let lowest = solid(&case.scene.bodies[0]).support(DVec3::NEG_Y);
            let within = |low: f64, high: f64| {
                points
                    .iter()
                    .filter(|point| (low..high).contains(&point.point.distance(lowest)))
                    .count()
            };
            record.figure("has_low_point", within(0.0, 1e-4) == 1);
            record.figure("has_neighbours", within(0.1, 0.11) == 2);
            record.figure("has_opposite", within(1.05, 1.07) > 0);
            record.figure("level_has_all", !case.given || points.len() == 17);
            Ok(())
        },
    )
    .cases(12, 96, 6_000)
    .rules(&["cylinder-cap-points"])
    .figure(fact("has_low_point"))
    .figure(fact("has_neighbours"))
    .figure(fact("has_opposite"))
    .figure(fact("level_has_all"))
    .build()
}

fn sharp_crease() -> Probe {
    queried(
        "sharp-crease",
        "The barrel, lying 1 mm over a sharp crease of the map, has two points within 2.5° of \
         parallel to it, and one past that",
        |draw| {
            let is_parallel = draw.index() % 2 == 0;
            let skew = if is_parallel { draw.range(0.0, 2.4) } else { draw.range(2.9, 60.0) };
            let crease = extruded(&[(-2.0, -3.0), (0.0, 0.0), (2.0, -3.0)], &[-3.0, 3.0]);
            let body =
                lowest_at(barrel().turned(turn(DVec3::Y, skew.to_radians()) * along_z()), 0.001);
            Case::new(in_space(0).with_map(crease).with_body(body), draw.yaw())
                .given(if is_parallel { 2 } else { 1 })
        },
        |world, case, record| {
            let points = contacts(world, record);
            record.figure("right_count", points.len() == case.given);
            for point in points {
                record.figure("separation", point.separation);
            }
            Ok(())
        },
    )
    .rules(&["cylinder-side", "mesh-wedges"])
    .figure(fact("right_count"))
    .figure(metres("separation").within(0.001, 1e-5))
    .build()
}
