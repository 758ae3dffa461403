//! Queries that land where triangles meet.

use firkin_engine::Struck;
use firkin_harness::Probe;
use glam::{DVec3, Vec3};

use super::kit::*;
use super::sweeps::Sweep;
use crate::scene::{MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![grazed_diagonals(), triangle_ties()]
}

fn grazed_diagonals() -> Probe {
    queried(
        "grazed-diagonals",
        "A ball skims down onto a crate or a block within 0.1 mm of the diagonal of its top, \
         and is given the top's normal",
        |draw| {
            let scene = match draw.index() % 2 {
                0 => Scene::new(0).with_body(crate_on(DVec3::NEG_Y * 4.0, 4.0, 10.0)),
                _ => Scene::new(0).with_map(block(xyz(-2.0, -4.0, -2.0), xyz(2.0, 0.0, 2.0))),
            };
            let (diagonal, radius) =
                (xyz(1.0, 0.0, draw.pick(&[-1.0, 1.0])), draw.range(0.02, 0.1));
            let landing = diagonal * draw.either_way(0.5) + xyz(draw.either_way(1e-4), radius, 0.0);
            let way = draw.level_direction().with_y(-draw.range(2e-4, 1e-3));
            let (ends, motion) = ([(landing - way).as_vec3(); 2], (way * 2.0).as_vec3());
            Case::new(scene, 0.0).given(Sweep { ends, radius: radius as f32, motion })
        },
        |world, case, record| {
            match case.given.cast(world, record)? {
                Some(hit) => record.figure("normal_error", hit.normal.distance(Vec3::Y)),
                None => record.fail("it missed the top"),
            }
            Ok(())
        },
    )
    .cases(400, 4_000, 400_000)
    .rules(&["solids-crate-is-block", "sweep-first-touch"])
    .figure(number("normal_error").at_most(1e-5))
    .build()
}

fn triangle_ties() -> Probe {
    queried(
        "triangle-ties",
        "Straight down onto a vertex of a shuffled floor, a query names the first of the \
         triangles that meet there",
        |draw| {
            let mut mesh = MapPiece::ground(8.0, 1.0).mesh();
            draw.shuffle(&mut mesh.triangles);
            let vertex = draw.below(mesh.vertices.len());
            let first = mesh
                .triangles
                .iter()
                .take_while(|corners| !corners.contains(&(vertex as u32)))
                .count();
            let floor =
                MapPiece::triangles(mesh.vertices.iter().map(|at| at.as_dvec3()), mesh.triangles);
            Case::new(Scene::new(0).with_map(floor), 0.0)
                .given((mesh.vertices[vertex], first as u32))
        },
        |world, case, record| {
            let (solids, (vertex, first), down) = (world.solids(), case.given, Vec3::NEG_Y * 2.0);
            let struck = [
                solids.ray(vertex + Vec3::Y, down)?.map(|hit| hit.struck),
                solids.sweep(&player_capsule(vertex + Vec3::Y), down)?.map(|hit| hit.struck),
                solids.overlap(&player_capsule(vertex - Vec3::Y * 0.1)).map(|found| found.struck),
            ];
            record.figure("right_winner", struck == [Some(Struck::Triangle(first)); 3]);
            Ok(())
        },
    )
    .rules(&["solids-ties"])
    .figure(fact("right_winner"))
    .build()
}
