//! Bodies on the seams, creases and sharp edges of the map.

use firkin_harness::{Draw, Probe};
use glam::DVec3;

use super::kit::*;
use crate::oracle::greatest;
use crate::scene::{Body, Check, Column, MapForm, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![
        ridge_rests(),
        gentle_ridges(),
        pivots(),
        block_drops(),
        stair_rolls(),
        seams(),
        capsule_onto_edge(),
        overhangs(),
        near_misses(),
    ]
}

fn shuffled(mut piece: MapPiece, draw: &mut Draw) -> MapPiece {
    if let MapForm::Mesh(mesh) = &mut piece.form {
        draw.shuffle(&mut mesh.triangles);
    }
    piece
}

/// The barrel lying along a ridge that runs along z, in 2 m cells.
fn barrel_on_ridge(draw: &mut Draw, bend_degrees: f64, place: DVec3, skew: f64) -> Scene {
    let (slope, lines) =
        (libm::tan(bend_degrees.to_radians() / 2.0), [-6.0, -4.0, -2.0, 0.0, 2.0, 4.0, 6.0_f64]);
    let ridge = shuffled(extruded(&lines.map(|x| (x, -slope * x.abs())), &lines), draw);
    with_resting(
        Scene::new(180).with_map(ridge),
        barrel().turned(turn(DVec3::Y, skew) * along_z()).at(place + DVec3::Y),
    )
}

fn ridge_rests() -> Probe {
    const ROLLED: &str = "a barrel that rolled off the ridge";
    const STAYED: &str = "a barrel that stayed on it";
    simulated(
        "ridge-rests",
        "The barrel lies along a ridge that bends by 2° to 6°, a little off centre and askew, \
         in a turned world",
        |draw| {
            let mut inputs = GridOrRange::new(draw, 108);
            let bend = inputs.among(&[2.0, 4.0, 6.0]);
            let aside = inputs.among(&[0.0, 0.002, 0.004, 0.008]);
            let skew = inputs.among(&[0.0, 0.005, 0.01]);
            let yaw = inputs.among(&[0.0, 0.37, 1.1]);
            let along = if draw.index() < 108 { 0.0 } else { draw.either_way(1.0) };
            let scene = barrel_on_ridge(draw, bend, xyz(aside, 0.0, along), skew);
            Case::new(scene.with_check(Check::at_most("barrel", Column::Depth, 0.0005)), yaw)
        },
        |run, (), record| {
            record.figure("depth", run.depth("barrel"));
            record.reach(if run.travel("barrel").length() > 0.05 { ROLLED } else { STAYED });
        },
    )
    .cases(36, 108, 10_800)
    .rules(&["mesh-wedges", "side-over-edges"])
    .figure(metres("depth").at_most(0.0005))
    .must_reach(ROLLED)
    .must_reach(STAYED)
    .build()
}

fn gentle_ridges() -> Probe {
    simulated(
        "gentle-ridges",
        "The barrel rests centred on a 3° ridge in a world yawed 0.37, and 4 mm aside and \
         skewed 0.005 on a 2° one",
        |draw| match draw.index() % 2 {
            0 => Case::new(barrel_on_ridge(draw, 3.0, DVec3::ZERO, 0.0), 0.37),
            _ => Case::new(barrel_on_ridge(draw, 2.0, DVec3::X * 0.004, 0.005), draw.yaw()),
        },
        |run, (), record| record.figure("depth", run.depth("barrel")),
    )
    .rules(&["side-over-edges"])
    .figure(metres("depth").at_most(1e-4))
    .build()
}

/// A body on its side across the edge of a block, turning down onto its top at 3 rad/s.
fn pivoting(draw: &mut Draw, body: Body, radius: f64) -> Case {
    let tilt = turn(DVec3::Z, draw.range(0.05, 0.3));
    let centre = tilt * xyz(draw.range(0.1, 0.3), radius, 0.0);
    let spin = DVec3::NEG_Z * 3.0;
    let body = body
        .turned(tilt * turn(DVec3::Z, std::f64::consts::FRAC_PI_2))
        .at(centre)
        .spinning(spin)
        .moving(spin.cross(centre));
    Case::new(
        Scene::new(60).with_map(block(xyz(0.0, -1.0, -2.0), xyz(4.0, 0.0, 2.0))).with_body(body),
        draw.yaw(),
    )
}

fn pivots() -> Probe {
    simulated(
        "edge-pivots",
        "The barrel pivots over a block's edge at 3 rad/s until it lies flat on the block",
        |draw| pivoting(draw, barrel(), BARREL_RADIUS),
        |run, (), record| {
            record.figure("depth", run.depth("barrel"));
            record.figure("flattest", run.least("barrel", |moment| moment.axis().y.abs()));
        },
    )
    .rules(&["side-over-edges"])
    .figure(metres("depth").at_most(0.0003))
    .figure(number("flattest").at_most(3.0 / 60.0))
    .build()
}

fn capsule_onto_edge() -> Probe {
    simulated(
        "capsule-onto-edge",
        "A capsule turns onto a sharp edge at 3 rad/s",
        |draw| {
            let radius = draw.range(0.1, 0.3);
            pivoting(draw, Body::new("capsule", capsule(radius, 0.6)).mass(20.0), radius)
        },
        |run, (), record| record.figure("depth", run.depth("capsule")),
    )
    .rules(&["round-contacts-track", "side-over-edges"])
    .figure(metres("depth").at_most(0.001))
    .build()
}

fn block_drops() -> Probe {
    simulated(
        "block-drops",
        "The barrel, turned at random and spinning, falls 0.2 to 1.5 m onto a 1 m block, up to \
         0.6 m off centre",
        |draw| {
            let body =
                barrel().turned(draw.rotation()).at(draw.level_direction() * draw.range(0.0, 0.6));
            let body = lowest_at(body, 1.0 + draw.range(0.2, 1.5))
                .spinning(draw.direction() * draw.range(0.0, 3.0));
            let scene = on_ground(180)
                .with_map(block(xyz(-0.5, 0.0, -0.5), xyz(0.5, 1.0, 0.5)))
                .with_body(body);
            Case::new(scene.with_check(Check::at_most("barrel", Column::Depth, 0.003)), draw.yaw())
        },
        |run, (), record| record.figure("depth", run.depth("barrel")),
    )
    .cases(24, 200, 20_000)
    .rules(&["round-contacts-track", "mesh-wedges"])
    .figure(metres("depth").at_most(0.003))
    .build()
}

fn stair_rolls() -> Probe {
    simulated(
        "stair-rolls",
        "The barrel rolls down seven steps with its axis along their edges, and must keep its \
         heading",
        |draw| {
            let mut inputs = GridOrRange::new(draw, 96);
            let (rise, tread) = (inputs.among(&[0.1, 0.15, 0.2]), inputs.among(&[0.3, 0.4]));
            let (pace, yaw) =
                (inputs.among(&[0.5, 1.0, 2.0, 3.0]), inputs.among(&[0.0, 0.37, 1.1, 2.5]));
            let body = lying_barrel().at(xyz(6.0 * tread + 0.5, 7.0 * rise + BARREL_RADIUS, 0.0));
            let rolling =
                body.moving(DVec3::NEG_X * pace).spinning(DVec3::Z * (pace / BARREL_RADIUS));
            Case::new(
                Scene::new(240).with_map(shuffled(stairs(7, rise, tread), draw)).with_body(rolling),
                yaw,
            )
        },
        |run, (), record| {
            record.figure(
                "yaw",
                run.most("barrel", |moment| libm::asin(moment.axis().x.abs()).to_degrees()),
            );
            record.figure("depth", run.depth("barrel"));
            record.figure("at_the_bottom", run.end("barrel").position.x < 0.0);
        },
    )
    .cases(12, 96, 9_600)
    .rules(&["side-over-edges"])
    .figure(firkin_harness::Figure::new("yaw", "°").at_most(1.0))
    .figure(metres("depth").at_most(0.003))
    .figure(fact("at_the_bottom"))
    .build()
}

fn seams() -> Probe {
    simulated(
        "seams",
        "A frictionless body of any shape slides at 8 m/s over 0.25 m cells in two abutting \
         meshes, or over flush blocks, and feels no seam",
        |draw| {
            let pieces: Vec<_> = match draw.index() / 4 % 2 {
                0 => [-3.0, 3.0].map(|x| MapPiece::ground(6.0, 0.25).at(DVec3::X * x)).into(),
                _ => (-5..6)
                    .map(f64::from)
                    .map(|x| block(xyz(x, -1.0, -3.0), xyz(x + 1.0, 0.0, 3.0)))
                    .collect(),
            };
            let (shape, heading) = match draw.index() % 4 {
                0 => (cuboid(DVec3::splat(0.6)), turn(DVec3::Y, draw.yaw())),
                1 => (cylinder(0.3, 0.3), turn(DVec3::Y, draw.yaw())),
                2 => (capsule(0.2, 0.3), turn(DVec3::Y, draw.yaw()) * along_z()),
                _ => (ball(0.3), draw.rotation()),
            };
            let body = lowest_at(
                Body::new("slider", shape).turned(heading).at(xyz(-4.0, 0.0, draw.either_way(1.0))),
                0.0,
            );
            let velocity = turn(DVec3::Y, draw.either_way(0.1)) * DVec3::X * 8.0;
            Case::new(
                pieces
                    .into_iter()
                    .fold(Scene::new(60), Scene::with_map)
                    .with_body(body.friction(0.0).moving(velocity)),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("speed", run.least("slider", |moment| moment.velocity.length()));
            record.figure(
                "jolt",
                run.most("slider", |moment| {
                    greatest([moment.velocity.y.abs(), moment.spin.length()])
                }),
            );
        },
    )
    .rules(&["mesh-wedges"])
    .figure(speed("speed").at_least(7.99))
    .figure(number("jolt").at_most(0.01))
    .build()
}

fn overhangs() -> Probe {
    simulated(
        "overhangs",
        "A box or a standing cylinder as wide as a block, or wider, is set down on it and stays \
         there",
        |draw| {
            let width = if draw.chance(0.5) { 1.0 } else { draw.range(1.0, 2.5) };
            let shape = if draw.index() % 2 == 0 {
                cuboid(xyz(width, 0.5, width))
            } else {
                cylinder(width / 2.0, 0.25)
            };
            let (twist, aside) =
                (draw.scale(1e-6, 1.0), draw.level_direction() * draw.scale(1e-6, 0.3));
            let body =
                Body::new("load", shape).turned(turn(DVec3::Y, twist)).at(aside + DVec3::Y * 1.26);
            Case::new(
                on_ground(90)
                    .with_map(block(xyz(-0.5, 0.0, -0.5), xyz(0.5, 1.0, 0.5)))
                    .with_body(body),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("depth", run.depth("load"));
            record.figure("drift", (run.travel("load") + DVec3::Y * 0.01).length());
            record.figure("asleep", run.end("load").sample.asleep);
        },
    )
    .rules(&["mesh-wedges", "cylinder-cap-face"])
    .figure(metres("depth").at_most(0.0005))
    .figure(metres("drift").at_most(0.001))
    .figure(fact("asleep"))
    .build()
}

fn near_misses() -> Probe {
    simulated(
        "near-misses",
        "A fast ball passes 2 mm to 5 cm from a block's edge, and is not turned by it",
        |draw| {
            let (radius, pace) = (draw.range(0.05, 0.4), draw.scale(2.0, 100.0));
            let normal = turn(DVec3::Z, draw.range(0.1, 1.4)) * DVec3::Y;
            let velocity = normal.cross(DVec3::Z) * pace * draw.pick(&[-1.0, 1.0]);
            let start =
                normal * (radius + draw.scale(0.002, 0.05)) - velocity * draw.range(0.2, 0.3);
            let scene = in_space(30).with_map(block(xyz(0.0, -2.0, -2.0), xyz(2.0, 0.0, 2.0)));
            Case::new(
                scene.with_body(Body::new("ball", ball(radius)).at(start).moving(velocity)),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure(
                "deflection",
                run.end("ball").velocity.distance(run.track("ball")[0].velocity),
            )
        },
    )
    .cases(32, 256, 20_000)
    .rules(&["mesh-wedges"])
    .figure(speed("deflection").at_most(1e-6))
    .build()
}
