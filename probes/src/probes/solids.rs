//! Rays, sweeps and overlaps against bodies.

use firkin_engine::{
    Controller, Error, Overlap, PlayerSettings, PlayerState, Solids, Struck, World,
};
use firkin_harness::{Draw, Probe, ProbeBuilder, Record};
use glam::{DVec3, Vec2, Vec3};

use super::kit::*;
use super::sweeps::{Sweep, record_hit};
use crate::oracle::{Limited, first_touch, gap, separation};
use crate::scene::{Body, MapPiece, Scene, Shape};
use crate::simulation::{self, Sample, TRACE_COLUMNS};

pub fn probes() -> Vec<Probe> {
    vec![crate_as_block(), hull_as_block(), ties(), round(), leave(), face_normal(), no_bodies()]
}

fn overlap(world: &World, sweep: &Sweep, record: &mut Record) -> Result<Option<Overlap>, Error> {
    let overlap = world.solids().overlap(&sweep.capsule()?);
    if let Some(Overlap { depth, normal: n, .. }) = overlap {
        record.step(
            0,
            "overlap",
            &["depth", "nx", "ny", "nz"],
            &[depth, n.x, n.y, n.z].map(Into::into),
        );
    }
    Ok(overlap)
}

fn lone_body<T>(body: Body, given: T) -> Case<T> {
    Case::new(Scene::new(0).with_body(body), 0.0).given(given)
}

fn turned_anywhere(draw: &mut Draw, shape: Shape) -> Body {
    fixed("body", shape).turned(draw.rotation()).at(draw.point_within(DVec3::splat(5.0)))
}

/// Even cases are sweeps that start clear. Odd ones are overlaps, whose core stays outside the
/// body: a map is only a surface, so it cannot say how deep a core is within it.
fn near_a_body(draw: &mut Draw, kind: usize) -> Case<Sweep> {
    let shape = draw.shape(kind, 0.15, 1.0);
    let body = turned_anywhere(draw, shape);
    loop {
        let capsule = Sweep::any_capsule(draw)
            .moved(body.position.as_dvec3() + draw.point_within(DVec3::splat(1.5)));
        let motion = if draw.index().is_multiple_of(2) {
            draw.direction() * draw.range(0.1, 5.0)
        } else {
            DVec3::ZERO
        };
        let sweep = Sweep { motion: motion.as_vec3(), ..capsule.moved(-motion) };
        let least_gap = if motion == DVec3::ZERO { 0.001 - f64::from(sweep.radius) } else { 0.001 };
        if gap(&sweep.solid_at(0.0), &solid(&body)) > least_gap {
            return lone_body(body, sweep);
        }
    }
}

fn crate_as_block() -> Probe {
    body_as_block(
        "crate-as-block",
        "Sweeps and overlaps get the same answers from a box body as from the same box built of \
         map triangles",
        |draw| near_a_body(draw, 2),
    )
    .figure(number("normal_error").at_most(1e-5))
    .build()
}

fn hull_as_block() -> Probe {
    body_as_block(
        "hull-as-block",
        "Sweeps and overlaps get the same answers from a hull as from its surface, cut into map \
         triangles by the oracle",
        |draw| near_a_body(draw, 4),
    )
    // The two cut a face differently, and rounding tilts a thin triangle.
    .figure(number("normal_error").at_most(1e-3))
    .build()
}

fn body_as_block(
    name: &'static str,
    about: &'static str,
    generate: fn(&mut Draw) -> Case<Sweep>,
) -> ProbeBuilder<Case<Sweep>> {
    const MARKS: [&str; 4] = [
        "a sweep that misses",
        "a sweep that hits",
        "a capsule that is clear",
        "a capsule that overlaps",
    ];
    let probe = queried(name, about, generate, |world, case, record| {
        let (body, sweep) = (&case.scene.bodies[0], &case.given);
        let mut piece = surface_of(&body.shape);
        (piece.position, piece.rotation) = (body.position, body.rotation);
        let is_overlap = sweep.motion == Vec3::ZERO;
        let mut ask = |world: &World| -> Result<_, Error> {
            Ok(match is_overlap {
                true => overlap(world, sweep, record)?
                    .map(|found| (found.depth, [found.normal, found.face_normal])),
                false => sweep.cast(world, record)?.map(|hit| {
                    (hit.fraction * sweep.motion.length(), [hit.normal, hit.face_normal])
                }),
            })
        };
        let (of_body, of_block) =
            (ask(world)?, ask(&simulation::world(&Scene::new(0).with_map(piece))?)?);
        record.reach(MARKS[2 * usize::from(is_overlap) + usize::from(of_body.is_some())]);
        record.figure("mismatched", of_body.is_some() != of_block.is_some());
        let (a, b) = of_body.zip(of_block).unwrap_or_default();
        // The map rounds its corners, so the twin is not quite the same box. A glancing sweep
        // magnifies that, and the way from an edge to a capsule's core turns by it.
        let rounding = f64::from(f32::EPSILON * (body.position.length() + 1.0));
        let glancing = sweep.motion.try_normalize().map_or(1.0, |it| it.dot(a.1[0]).abs());
        let doubt = rounding / f64::from(glancing).at_least(0.01);
        let lever = f64::from(sweep.radius - if is_overlap { a.0 } else { 0.0 });
        let past = |error: f32, doubt: f64| (f64::from(error) - doubt).at_least(0.0);
        record.figure("distance_error", past((a.0 - b.0).abs(), doubt));
        record.figure("normal_error", past(a.1[0].distance(b.1[0]), doubt / lever));
        record.figure("normal_error", f64::from(a.1[1].distance(b.1[1])));
        Ok(())
    });
    (MARKS.into_iter().fold(probe, |probe, mark| probe.must_reach(mark)))
        .cases(1_000, 4_000, 400_000)
        .rules(&["solids-crate-is-block"])
        .figure(never("mismatched"))
        .figure(metres("distance_error").at_most(1e-5))
}

fn surface_of(shape: &Shape) -> MapPiece {
    match shape {
        Shape::Box { size } => MapPiece::block(size.as_dvec3()),
        Shape::Hull(points) => {
            let corners: Vec<_> =
                points.wrapped().iter().flat_map(|hull| hull.triangles()).collect();
            let triangles = (0..corners.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
            MapPiece::triangles(corners.concat(), triangles)
        }
        _ => unreachable!("the generators make boxes and hulls"),
    }
}

fn ties() -> Probe {
    queried(
        "solids-ties",
        "Of things level with each other, a query names the map before a body, and a lower \
         index before a higher",
        |draw| {
            let twins = (0..draw.pick(&[2, 3, 5]))
                .map(|index| named(format!("twin{index}"), crate_on(DVec3::NEG_Y, 1.0, 10.0)));
            let scene = if draw.index() % 2 == 0 { on_ground(0) } else { Scene::new(0) };
            Case::new(twins.fold(scene, Scene::with_body), 0.0)
                .given(draw.point_within(xyz(0.4, 0.0, 0.4)).as_vec3())
        },
        |world, case, record| {
            let (solids, above, down) = (world.solids(), case.given + Vec3::Y, Vec3::NEG_Y * 2.0);
            let struck = [
                solids.ray(above, down)?.map(|hit| hit.struck),
                solids.sweep(&player_capsule(above), down)?.map(|hit| hit.struck),
                solids
                    .overlap(&player_capsule(case.given - Vec3::Y * 0.1))
                    .map(|found| found.struck),
            ];
            for struck in struck {
                record.figure(
                    "right_winner",
                    match struck {
                        Some(Struck::Triangle(_)) => true,
                        Some(Struck::Body(id)) => case.scene.map.is_empty() && id.index() == 0,
                        _ => false,
                    },
                );
            }
            Ok(())
        },
    )
    .rules(&["solids-ties"])
    .figure(fact("right_winner"))
    .build()
}

fn round() -> Probe {
    queried(
        "solids-round",
        "Rays, sweeps and overlaps meet every shape on its true surface, with its true normal",
        |draw| {
            let shape = draw.shape(draw.index() as usize % KINDS, 0.15, 0.8);
            let body = turned_anywhere(draw, shape);
            let (capsule, motion) = (Sweep::any_capsule(draw), draw.direction() * 6.0);
            let target = body.position.as_dvec3() + draw.point_within(DVec3::splat(0.6));
            lone_body(
                body,
                Sweep { motion: motion.as_vec3(), ..capsule.moved(target - motion * 0.7) },
            )
        },
        |world, case, record| {
            let (body, sweep) = (solid(&case.scene.bodies[0]), case.given);
            let ray = Sweep { ends: [sweep.ends[0]; 2], radius: 0.0, ..sweep };
            let ray_hit = world.solids().ray(ray.ends[0], ray.motion)?;
            record_hit(ray_hit, record);
            record.figure("surface_error", 0.0);
            record.figure("normal_error", 0.0);
            for (cast, hit) in [(ray, ray_hit), (sweep, sweep.cast(world, record)?)] {
                let truth = first_touch(&cast.solid_at(0.0), cast.motion.as_dvec3(), &body);
                record.figure("missed", hit.is_none() && truth.is_some());
                let Some(hit) = hit else { continue };
                let (stop, point) = (cast.solid_at(hit.fraction), hit.point.as_dvec3());
                for error in [gap(&stop, &body), body.distance_to(point), stop.distance_to(point)] {
                    record.figure("surface_error", error.abs());
                }
                // The true normal is the one along which nothing of the body lies past the point.
                record.figure(
                    "normal_error",
                    body.extent(hit.normal.as_dvec3()) - point.dot(hit.normal.as_dvec3()),
                );
            }
            let within = sweep.moved(sweep.motion.as_dvec3() * 0.65);
            let depth = overlap(world, &within, record)?.map_or(0.0, |found| found.depth);
            record.figure(
                "surface_error",
                (f64::from(depth) + gap(&within.solid_at(0.0), &body).clamp(f64::MIN, 0.0)).abs(),
            );
            Ok(())
        },
    )
    .cases(800, 8_000, 800_000)
    .rules(&["solids-round"])
    .figure(never("missed"))
    .figure(metres("surface_error").at_most(1e-4))
    .figure(metres("normal_error").at_most(1e-4))
    .build()
}

fn leave() -> Probe {
    queried(
        "solids-leave",
        "A capsule that touches a body slides along it and leaves it freely, and is stopped at \
         once going in",
        |draw| {
            let shape = draw.shape(draw.index() as usize % KINDS, 0.15, 0.8);
            let body = turned_anywhere(draw, shape);
            let clear =
                Sweep::any_capsule(draw).moved(body.position.as_dvec3() + draw.direction() * 3.0);
            let apart = separation(&clear.solid_at(0.0), &solid(&body));
            let touching = clear.moved(apart.direction * (draw.either_way(1e-5) - apart.gap));
            let normal = separation(&touching.solid_at(0.0), &solid(&body)).direction;
            lone_body(body, (touching, normal, normal.cross(draw.direction()).normalize()))
        },
        |world, case, record| {
            let (touching, normal, along) = case.given;
            let mut cast =
                |motion: DVec3| Sweep { motion: motion.as_vec3(), ..touching }.cast(world, record);
            let [sliding, leaving, entering] = [cast(along)?, cast(normal)?, cast(-normal)?];
            record.figure("slides", sliding.is_none());
            record.figure("leaves", leaving.is_none());
            record.figure(
                "way_in",
                entering.filter(|hit| !hit.started_inside).map_or(1.0, |hit| hit.fraction),
            );
            Ok(())
        },
    )
    .cases(200, 2_000, 200_000)
    .rules(&["solids-leave"])
    .figure(fact("slides"))
    .figure(fact("leaves"))
    .figure(metres("way_in").at_most(5e-5))
    .build()
}

fn face_normal() -> Probe {
    queried(
        "solids-face-normal",
        "Sunk into the top of a block or a crate, at a face, an edge or a corner, an overlap \
         gives its own normal and the top's",
        |draw| {
            let leans = [DVec3::ZERO, DVec3::X, xyz(1.0, 0.0, 1.0)][draw.index() as usize % 3];
            let normal = (leans * xyz(draw.range(0.1, 0.9), 0.0, draw.range(0.1, 0.9)) + DVec3::Y)
                .normalize();
            let feet = leans * 0.5 + normal * (PLAYER_RADIUS - 0.05) - DVec3::Y * PLAYER_RADIUS;
            let scene = match draw.index() % 2 {
                0 => Scene::new(0).with_map(block(xyz(-0.5, -1.0, -0.5), xyz(0.5, 0.0, 0.5))),
                _ => Scene::new(0).with_body(crate_on(DVec3::NEG_Y, 1.0, 10.0)),
            };
            Case::new(scene.with_player(idle_player(feet)), draw.yaw()).given(normal)
        },
        |world, case, record| {
            let Some(found) = world.solids().overlap(&player_capsule(case.scene.players[0].feet))
            else {
                record.fail("no overlap was found");
                return Ok(());
            };
            record.figure(
                "normal_error",
                (case.unturned() * found.normal.as_dvec3()).distance(case.given),
            );
            record.figure("face_normal_error", found.face_normal.distance(Vec3::Y));
            record.figure("depth", found.depth);
            Ok(())
        },
    )
    .cases(12, 96, 6_000)
    .rules(&["solids-face-normal"])
    .figure(number("normal_error").at_most(1e-5))
    .figure(number("face_normal_error").at_most(1e-5))
    .figure(metres("depth").within(0.05, 1e-5))
    .build()
}

fn no_bodies() -> Probe {
    queried(
        "solids-no-bodies",
        "A player mashing commands on stairs takes the same steps, and finds the same ground, bit \
         for bit, on the bare map and in a world with no bodies",
        |draw| {
            let commands: Vec<_> = (0..20)
                .map(|_| (draw.level_direction().as_vec3(), [0.3; 3].map(|odds| draw.chance(odds))))
                .collect();
            Case::new(Scene::new(0).with_map(stairs(10, 0.18, 0.28)), draw.yaw()).given(commands)
        },
        |world, case, record| {
            let controller = Controller::new(PlayerSettings::default(), world.settings())?;
            let mut states = [PlayerState::new(Vec3::Y)?; 2];
            for (tick, (way, [sprint, crouch, jump])) in
                (0..).zip(case.given.iter().flat_map(|command| [*command; 10]))
            {
                let command = firkin_engine::Command::moving(Vec2::new(way.x, way.z))?
                    .sprint(sprint)
                    .crouch(crouch)
                    .jump(jump);
                for (state, solids) in
                    states.iter_mut().zip([world.solids(), Solids::of_map(world.map())])
                {
                    *state = controller.step(state, &command, &solids);
                }
                // The debug form tells -0.0 from 0.0, which `==` does not.
                record.figure("differs", format!("{:?}", states[0]) != format!("{:?}", states[1]));
                let (above, down) = (player_capsule(states[0].feet() + Vec3::Y), Vec3::Y * -1.01);
                let [ours, bare] = [world.solids(), Solids::of_map(world.map())]
                    .map(|solids| format!("{:?}", solids.sweep(&above, down)));
                record.figure("differs", ours != bare);
                record.step(tick, "player", TRACE_COLUMNS, &Sample::of_player(&states[0]).values());
            }
            Ok(())
        },
    )
    .rules(&["solids-no-bodies"])
    .figure(never("differs"))
    .build()
}
