//! Queries that are nearly parallel, very wide, or made on a dirty mesh.

use firkin_engine::{Capsule, Struck};
use firkin_harness::Probe;
use glam::{DVec3, Vec3};

use super::kit::*;
use super::sweeps::{Sweep, gap_to, triangles};
use crate::oracle::{first_touch, gap, greatest};
use crate::scene::{Body, Command, MapForm, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![glancing_casts(), wide_boxes(), past_an_edge(), dirty_floors(), bound_queries()]
}

fn upright(centre: DVec3, motion: DVec3) -> Sweep {
    let ends = [-0.6, 0.6].map(|y| (centre + DVec3::Y * y).as_vec3());
    Sweep { ends, radius: 0.3, motion: motion.as_vec3() }
}

fn glancing_casts() -> Probe {
    queried(
        "glancing-casts",
        "The capsule is cast at a 12 × 4 × 0.1 box, 0.1° to 5° off parallel, from 0.1 to 5 mm away",
        |draw| {
            let (yaw, angle) = (turn(DVec3::Y, draw.yaw()), draw.scale(0.1, 5.0).to_radians());
            let clear = PLAYER_RADIUS + 0.05 + draw.scale(1e-4, 5e-3);
            let start = xyz(draw.range(-5.0, 0.0), draw.either_way(1.0), clear);
            let motion = yaw * turn(DVec3::Y, angle) * DVec3::X * 5.0;
            let wall = fixed("wall", cuboid(xyz(12.0, 4.0, 0.1))).turned(yaw);
            Case::new(Scene::new(0).with_body(wall), 0.0).given(upright(yaw * start, motion))
        },
        |world, case, record| {
            let (hit, wall) = (case.given.cast(world, record)?, &case.scene.bodies[0]);
            record.figure("missed", hit.is_none());
            let face = wall.rotation.as_dquat().normalize() * DVec3::Z;
            record.figure(
                "normal_error",
                hit.map_or(0.0, |hit| hit.normal.as_dvec3().distance(face)),
            );
            let stop = case.given.solid_at(hit.map_or(1.0, |hit| hit.fraction));
            record.figure("gap_error", gap(&stop, &solid(wall)).abs());
            Ok(())
        },
    )
    .cases(200, 4_000, 400_000)
    .rules(&["sweep-first-touch"])
    .figure(never("missed"))
    .figure(number("normal_error").at_most(1e-4))
    .figure(metres("gap_error").at_most(1e-4))
    .build()
}

fn wide_boxes() -> Probe {
    queried(
        "wide-boxes",
        "A ball is cast down on a box 2 m to 2 km wide, level or a little tilted",
        |draw| {
            let width = draw.scale(2.0, 2_000.0);
            let tilt = if draw.chance(0.5) { 0.0 } else { draw.scale(1e-6, 0.2) };
            let rotation = turn(draw.level_direction(), tilt) * turn(DVec3::Y, draw.yaw());
            let slab = fixed("box", cuboid(xyz(width, 1.0, width))).turned(rotation);
            let centre = rotation
                * draw.point_within(DVec3::splat(0.2 * width)).with_y(draw.range(1.1, 3.0));
            let radius = draw.scale(0.01, 0.5) as f32;
            let sweep = Sweep { ends: [centre.as_vec3(); 2], radius, motion: Vec3::NEG_Y * 4.0 };
            Case::new(Scene::new(0).with_body(slab), 0.0).given(sweep)
        },
        |world, case, record| {
            let sweep = &case.given;
            let truth = first_touch(
                &sweep.solid_at(0.0),
                sweep.motion.as_dvec3(),
                &solid(&case.scene.bodies[0]),
            );
            let fraction = sweep.cast(world, record)?.map_or(f64::NAN, |hit| hit.fraction.into());
            record.figure("distance_error", 4.0 * (fraction - truth.unwrap_or(f64::NAN)).abs());
            Ok(())
        },
    )
    .cases(200, 4_000, 400_000)
    .rules(&["sweep-first-touch"])
    .figure(metres("distance_error").at_most(1e-4))
    .build()
}

fn past_an_edge() -> Probe {
    queried(
        "past-an-edge",
        "The capsule is cast down past the top edge of a triangle that is upright, or all but",
        |draw| {
            let lean = if draw.chance(0.2) {
                0.0
            } else {
                draw.scale(1e-7, 1e-3) * draw.pick(&[-1.0, 1.0])
            };
            let corners = [xyz(-2.0, 0.0, 0.0), xyz(0.0, -4.0, 4.0 * lean), xyz(2.0, 0.0, 0.0)];
            let yaw = turn(DVec3::Y, draw.yaw());
            let start = xyz(draw.either_way(1.5), draw.range(1.0, 3.0), draw.pick(&[-0.2, 0.2]));
            let scene =
                Scene::new(0).with_map(MapPiece::triangles(corners, [[0, 1, 2]]).turned(yaw));
            Case::new(scene, 0.0).given(upright(yaw * start, DVec3::NEG_Y * draw.range(3.0, 10.0)))
        },
        |world, case, record| {
            let hit = case.given.cast(world, record)?;
            record.figure("missed", hit.is_none());
            let stop = case.given.solid_at(hit.map_or(1.0, |hit| hit.fraction));
            record.figure("gap_error", gap_to(&stop, &triangles(&case.scene.map[0])).abs());
            Ok(())
        },
    )
    .cases(200, 4_000, 400_000)
    .rules(&["sweep-first-touch"])
    .figure(never("missed"))
    .figure(metres("gap_error").at_most(1e-4))
    .build()
}

fn crossing(floor: MapPiece, lanes: f64) -> Scene {
    let slider =
        crate_on(xyz(-4.0, 0.0, lanes), 0.6, 10.0).friction(0.0).moving(xyz(4.0, 0.0, -0.5));
    let roller = lying_barrel().at(xyz(-4.0, BARREL_RADIUS, lanes + 2.0)).moving(DVec3::X * 4.0);
    let ball = Body::new("ball", ball(0.2)).at(xyz(-4.0, 0.2, lanes - 1.5)).moving(DVec3::X * 4.0);
    let walker = player(xyz(-4.0, 0.0, lanes - 3.0), Command::walk(1.0, 0.0));
    [slider, roller, ball]
        .into_iter()
        .fold(Scene::new(120), Scene::with_body)
        .with_map(floor)
        .with_player(walker)
}

fn dirty_floors() -> Probe {
    queried(
        "dirty-floors",
        "Repeated vertices, collinear triangles and a 10 m sliver are dropped, and change no path",
        |draw| {
            let clean = MapPiece::ground(12.0, 2.0);
            let mesh = clean.mesh();
            let corners = |triangle: &[u32; 3]| {
                triangle.map(|index| mesh.vertices[index as usize].as_dvec3())
            };
            let mut soup: Vec<_> = mesh.triangles.iter().map(corners).collect();
            let x = draw.pick(&[0.0, 0.7]);
            soup.push([xyz(x, 0.0, -5.0), xyz(x, 0.0, 5.0), xyz(x + 1e-7, 0.0, 0.0)]);
            soup.push([-2.0, 0.0, 2.0].map(|z| xyz(2.0, 0.0, z)));
            soup.push([DVec3::ZERO, DVec3::ZERO, DVec3::Z * 2.0]);
            soup.push(soup[draw.below(72)]);
            let indices = (0..soup.len() as u32).map(|at| [0, 1, 2].map(|corner| 3 * at + corner));
            let dirty = shuffled(draw, MapPiece::triangles(soup.concat(), indices));
            let (lanes, yaw) = (draw.either_way(1.0), draw.yaw());
            Case::new(crossing(dirty, lanes), yaw).given(Case::new(crossing(clean, lanes), yaw))
        },
        |world, case, record| {
            record.figure("dropped", world.map().dropped_triangles().len() as f64);
            let (dirty, clean) =
                (Run::new(case, record, |_| ())?, Run::new(&case.given, record, |_| ())?);
            let moments = dirty.tracks().iter().flatten().zip(clean.tracks().iter().flatten());
            record.figure(
                "path_error",
                greatest(moments.map(|(a, b)| a.position.distance(b.position))),
            );
            Ok(())
        },
    )
    .rules(&["mesh-wedges"])
    .figure(number("dropped").exactly(4.0))
    .figure(metres("path_error").at_most(1e-4))
    .build()
}

fn bound_queries() -> Probe {
    queried(
        "bound-queries",
        "Rays, sweeps and overlaps meet a bound at its plane, and find all behind it solid",
        |draw| {
            let bound = MapPiece::bound(draw.direction() * draw.scale(0.01, 100.0));
            let far = MapPiece::bound(DVec3::Y).at(DVec3::NEG_Y * 100.0);
            let scene =
                Scene::new(0).with_map(far).with_map(bound.at(draw.point_within(DVec3::ONE)));
            let capsule = Sweep::any_capsule(draw).moved(draw.point_within(DVec3::splat(4.0)));
            Case::new(scene, 0.0)
                .given(Sweep { motion: (draw.direction() * 6.0).as_vec3(), ..capsule })
        },
        |world, case, record| {
            let (piece, sweep) = (&case.scene.map[1], case.given);
            let MapForm::Bound { normal } = piece.form else { return Ok(()) };
            let normal = normal.as_dvec3().normalize();
            let height = |point: DVec3| normal.dot(point - piece.position.as_dvec3());
            let gap_at = |cast: &Sweep, fraction| height(cast.solid_at(fraction).support(-normal));
            let ray = Sweep { ends: [sweep.ends[0]; 2], radius: 0.0, ..sweep };
            let ray_hit = world.solids().ray(ray.ends[0], ray.motion)?;
            for (cast, hit) in [(ray, ray_hit), (sweep, sweep.cast(world, record)?)] {
                let (start, end) = (gap_at(&cast, 0.0), gap_at(&cast, 1.0));
                let Some(hit) = hit else {
                    record.figure("error", greatest([0.0, -start, -end]));
                    continue;
                };
                record.reach(if hit.started_inside { "a start behind it" } else { "a hit" });
                record.figure("misnamed", hit.struck != Struck::Bound(1));
                let gap = gap_at(&cast, hit.fraction);
                let errors = [
                    if hit.started_inside { gap } else { gap.abs() },
                    height(hit.point.as_dvec3()).abs(),
                ];
                record.figure(
                    "error",
                    greatest(errors.into_iter().chain([hit.normal.as_dvec3().distance(normal)])),
                );
            }
            let overlap =
                world.solids().overlap(&Capsule::new(sweep.ends[0], sweep.ends[1], sweep.radius)?);
            let depth = overlap.map_or(0.0, |overlap| overlap.depth.into());
            record.figure(
                "misnamed",
                overlap.is_some_and(|overlap| overlap.struck != Struck::Bound(1)),
            );
            record.figure("error", (depth - greatest([0.0, -gap_at(&sweep, 0.0)])).abs());
            Ok(())
        },
    )
    .cases(200, 2_000, 200_000)
    .rules(&["bounds"])
    .figure(never("misnamed"))
    .figure(metres("error").at_most(1e-4))
    .must_reach("a hit")
    .must_reach("a start behind it")
    .build()
}
