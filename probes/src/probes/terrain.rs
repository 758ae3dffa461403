//! Queries, bodies and players on rough ground, and on either side of a one-sided surface.

use firkin_harness::{Draw, Probe};
use glam::DVec3;

use super::kit::*;
use super::sweeps::{Sweep, gap_to, record_hit, triangles, true_touch};
use crate::oracle::Solid;
use crate::oracle::greatest;
use crate::scene::{Body, Command, MapForm, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![
        rough_queries(),
        rough_drops(),
        rough_walks(),
        sunk_bodies(),
        behind_a_face(),
        against_a_step(),
    ]
}

/// A bowl 12 m across, its vertices up to `roughness` of a cell off it, its triangles shuffled.
fn rough_bowl(draw: &mut Draw, cell: f64, roughness: f64) -> MapPiece {
    let mut mesh = MapPiece::ground(12.0, cell).mesh();
    for vertex in &mut mesh.vertices {
        let jolt = draw.point_within(xyz(0.2, roughness, 0.2) * cell);
        *vertex =
            (vertex.as_dvec3() + jolt + DVec3::Y * (0.06 * vertex.as_dvec3().length_squared()))
                .as_vec3();
    }
    draw.shuffle(&mut mesh.triangles);
    MapPiece::new(MapForm::Mesh(mesh))
}

fn rough_queries() -> Probe {
    queried(
        "rough-queries",
        "Rays, sweeps and overlaps on hundreds of rough triangles find what trying every \
         triangle finds",
        |draw| {
            let cell = draw.range(0.7, 3.0);
            let (bowl, capsule) = (rough_bowl(draw, cell, 0.4), Sweep::any_capsule(draw));
            let (start, motion) = (
                draw.point_within(xyz(6.0, 3.0, 6.0)) + DVec3::Y * 2.0,
                draw.direction() * draw.range(0.5, 12.0),
            );
            Case::new(Scene::new(0).with_map(bowl), 0.0)
                .given(Sweep { motion: motion.as_vec3(), ..capsule.moved(start) })
        },
        |world, case, record| {
            let (sweep, triangles) = (case.given, triangles(&case.scene.map[0]));
            let ray = Sweep { ends: [sweep.ends[0]; 2], radius: 0.0, ..sweep };
            let ray_hit = world.solids().ray(ray.ends[0], ray.motion)?;
            record_hit(ray_hit, record);
            let start_gap = gap_to(&sweep.solid_at(0.0), &triangles);
            let hit = sweep.cast(world, record)?;
            // A capsule that starts touching may leave, which the oracle's first touch does not know.
            for (cast, hit) in [(ray, ray_hit), (sweep, hit)]
                .into_iter()
                .take(if start_gap.abs() > 1e-4 { 2 } else { 1 })
            {
                let truth = true_touch(&cast, &triangles);
                record.figure("mismatched", hit.is_some() != truth.is_finite());
                record.figure(
                    "stop_error",
                    hit.map_or(0.0, |hit| {
                        (f64::from(hit.fraction) - truth).abs() * f64::from(cast.motion.length())
                    }),
                );
            }
            record.figure(
                "mismatched",
                hit.is_some_and(|hit| hit.started_inside) != (start_gap < -5e-5),
            );
            record.figure(
                "mismatched",
                world.solids().overlap(&sweep.capsule()?).is_some() != (start_gap < 0.0),
            );
            record.reach(if start_gap < 0.0 {
                "a start inside"
            } else if hit.is_some() {
                "a hit"
            } else {
                "a miss"
            });
            Ok(())
        },
    )
    .cases(100, 1_000, 100_000)
    .rules(&["sweep-first-touch"])
    .figure(never("mismatched"))
    .figure(metres("stop_error").at_most(1e-4))
    .must_reach("a start inside")
    .must_reach("a hit")
    .must_reach("a miss")
    .build()
}

fn rough_drops() -> Probe {
    simulated(
        "rough-drops",
        "A body of any shape, turned and spinning, falls into a rough bowl and tumbles about in it",
        |draw| {
            let (cell, roughness) = (draw.range(0.5, 2.0), draw.scale(0.001, 0.3));
            let shape = draw.shape(draw.index() as usize % KINDS, 0.15, 0.6);
            let body = Body::new("body", shape)
                .turned(draw.rotation())
                .at(draw.point_within(xyz(2.5, 0.0, 2.5)));
            let body = lowest_at(body, draw.range(1.6, 2.5))
                .spinning(draw.direction() * draw.range(0.0, 6.0));
            Case::new(
                Scene::new(180).with_map(rough_bowl(draw, cell, roughness)).with_body(body),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("depth", run.depth("body"));
            record.figure("lowest", run.least("body", |moment| moment.position.y));
        },
    )
    .cases(12, 96, 9_600)
    .rules(&["mesh-wedges", "round-contacts-track"])
    .figure(metres("depth").at_most(0.004))
    .figure(metres("lowest").at_least(-0.6))
    .build()
}

fn rough_walks() -> Probe {
    simulated(
        "rough-walks",
        "A player sprints, jumps and crouches at random about a rough bowl, never inside it and \
         never faster than asked",
        |draw| {
            let (cell, roughness) = (draw.range(0.5, 2.0), draw.scale(0.01, 0.8));
            let mut script = idle_player(DVec3::Y * 2.0);
            for tick in (0..300).step_by(30) {
                let way = draw.level_direction();
                let mut command = Command::walk(way.x, way.z);
                (command.sprint, command.crouch, command.jump) =
                    (draw.chance(0.5), draw.chance(0.2), draw.chance(0.2));
                script = script
                    .starting_at(tick, command)
                    .starting_at(tick + 15, Command { movement: -command.movement, ..command });
            }
            Case::new(
                Scene::new(300).with_map(rough_bowl(draw, cell, roughness)).with_player(script),
                draw.yaw(),
            )
        },
        |run, (), record| {
            record.figure("depth", run.depth("player"));
            record
                .figure("crushed", run.track("player").iter().any(|moment| moment.sample.crushed));
            let pace = |pair: &[Moment]| match pair[0].sample.grounded && pair[1].sample.grounded {
                true => (pair[1].position - pair[0].position).with_y(0.0).length() * 60.0,
                false => 0.0,
            };
            record.figure("ground_speed", greatest(run.track("player").windows(2).map(pace)));
        },
    )
    .rules(&["move-modes"])
    .figure(metres("depth").at_most(1e-4))
    .figure(never("crushed"))
    .figure(speed("ground_speed").at_most(7.1))
    .build()
}

fn sunk_bodies() -> Probe {
    simulated(
        "sunk-bodies",
        "A body made part way into the ground, even past its centre, or up to 30% of its height \
         through a thin slab, comes out on top and is not flung",
        |draw| {
            let body = Body::new("body", draw.shape(draw.index() as usize % KINDS, 0.15, 0.6))
                .turned(draw.rotation());
            let height = solid(&body).extent(DVec3::Y) + solid(&body).extent(DVec3::NEG_Y);
            let (floor, share) = match draw.chance(0.5) {
                true => (MapPiece::ground(16.0, draw.pick(&[0.5, 2.0])), draw.range(0.02, 0.9)),
                false => (
                    block(xyz(-8.0, -draw.scale(0.01, 0.5), -8.0), xyz(8.0, 0.0, 8.0)),
                    draw.range(0.02, 0.3),
                ),
            };
            let body = lowest_at(body.at(draw.point_within(DVec3::ONE).round()), -height * share);
            Case::new(Scene::new(60).with_map(floor).with_body(body), draw.yaw())
        },
        |run, (), record| {
            record.figure("depth_at_end", run.end("body").sample.depth);
            let (end, shape) = (run.end("body").sample, &run.scene.bodies[0].shape);
            let lowest = Solid::of_shape(shape, end.position, end.rotation).support(DVec3::NEG_Y);
            record.figure("lowest_at_end", lowest.y);
            record.figure("speed", run.most("body", |moment| moment.velocity.length()));
        },
    )
    .cases(12, 96, 6_000)
    .rules(&["overlap-recovery"])
    .figure(metres("depth_at_end").at_most(0.001))
    .figure(metres("lowest_at_end").at_least(-0.001))
    .figure(speed("speed").at_most(5.0))
    .build()
}

fn behind_a_face() -> Probe {
    simulated(
        "behind-a-face",
        "A body wholly behind a triangle, or one that only reaches past its plane beyond its \
         edge, gets no contact from it",
        |draw| {
            let sheet = extruded(&[(0.0, 0.0), (4.0, 0.0)], &[-2.0, 2.0]);
            let body = match draw.index() % 2 {
                0 => {
                    let body =
                        Body::new("body", draw.shape(draw.index() as usize / 2 % KINDS, 0.15, 0.6))
                            .turned(draw.rotation());
                    let top = solid(&body).extent(DVec3::Y);
                    body.at(xyz(draw.range(0.0, 4.0), -top - draw.scale(1e-4, 0.05), 0.0))
                }
                // A rod with one end under the sheet and the other up beside it.
                _ => Body::new("body", cuboid(xyz(0.1, 3.0, 0.1)))
                    .turned(turn(DVec3::Z, draw.range(0.5, 1.0)))
                    .at(xyz(-0.3, -0.2, 0.0)),
            };
            Case::new(in_space(10).with_map(sheet).with_body(body), draw.yaw())
        },
        |run, (), record| record.figure("moved", run.travel("body").length()),
    )
    .rules(&["mesh-wedges"])
    .figure(metres("moved").at_most(0.0))
    .build()
}

fn against_a_step() -> Probe {
    simulated(
        "against-a-step",
        "A crate or a standing barrel made a little way into the side of a step is pushed back \
         out, not up onto it",
        |draw| {
            let (body, reach) = if draw.index() % 2 == 0 {
                (crate_on(DVec3::ZERO, 1.0, 20.0), 0.5)
            } else {
                (named("crate", barrel()), BARREL_RADIUS)
            };
            // Being pushed out can tip it by about its depth. Every step is taller than that.
            let (sunk, height) = (draw.scale(1e-5, 0.01), draw.scale(0.03, 1.5));
            let step = block(xyz(reach - sunk, 0.0, -2.0), xyz(3.0, height, 2.0));
            Case::new(on_ground(30).with_map(step).with_body(body), draw.yaw()).given(sunk)
        },
        |run, sunk, record| {
            record.figure(
                "rose",
                run.most("crate", |moment| moment.position.y) - run.track("crate")[0].position.y,
            );
            record.figure("still_in", sunk + run.travel("crate").x);
        },
    )
    .cases(16, 128, 8_000)
    .rules(&["mesh-wedges"])
    .figure(metres("rose").at_most(0.02))
    .figure(metres("still_in").at_most(0.0005))
    .build()
}
