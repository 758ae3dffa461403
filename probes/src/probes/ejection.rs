//! Movers whose centres are buried in plain box colliders.

use firkin_engine::Error;
use firkin_harness::{Draw, Probe, Record};
use glam::{DVec3, Vec3};

use super::kit::*;
use crate::oracle::{Terrain, gap, least};
use crate::scene::{Body, BodyKind, HullPoints, MapPiece, Mover, Scene, Shape};
use crate::simulation::{Simulation, mover_solid};

pub fn probes() -> Vec<Probe> {
    vec![leaves_alone(), ways(), lands(), burials()]
}

/// How the scene's first mover is moved by one call, and whether a second finds more to do.
fn eject(scene: &Scene, record: &mut Record) -> Result<DVec3, Error> {
    let mut simulation = Simulation::new(scene)?;
    let server = simulation.server_mut();
    let (id, _) = server.movers().next().expect("the scene has a mover");
    let has_fired = server.eject_from_solid(id)?;
    let shift = server.mover(id)?.position().as_dvec3() - scene.movers[0].position.as_dvec3();
    record.figure("answer_is_true", has_fired == (shift != DVec3::ZERO));
    record.figure("fired_again", server.eject_from_solid(id)?);
    Ok(shift)
}

fn leaves_alone() -> Probe {
    queried(
        "eject-leaves-alone",
        "Nothing ejects a mover with its feet in a deck or its side in a wall, nor one whose \
         centre is in a hull's box, a hull, a turned box or a box that can move",
        |draw| {
            let slab = || plain_box("slab", xyz(-2.0, 0.0, -2.0), xyz(2.0, 2.0, 2.0));
            let wedge = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * 4.0);
            let wedge = || fixed("wedge", Shape::Hull(HullPoints::new(wedge.to_vec())));
            let (body, base) = match draw.index() % 6 {
                0 => (slab(), DVec3::Y * draw.range(1.11, 2.0)),
                1 => (slab(), DVec3::X * draw.range(2.001, 2.4)),
                2 => (wedge(), xyz(2.5, 1.5, 2.5) + draw.point_within(DVec3::splat(0.9))),
                3 => (wedge(), xyz(0.5, 0.0, 0.5)),
                4 => (slab().turned(turn(DVec3::Y, draw.range(0.1, 1.4))), DVec3::ZERO),
                _ => {
                    (slab().kind(draw.pick(&[BodyKind::Dynamic, BodyKind::Kinematic])), DVec3::ZERO)
                }
            };
            Case::new(on_ground(0).with_body(body).with_mover(villager("mover", base)), 0.0)
        },
        |_, case, record| {
            let shift = eject(&case.scene, record)?;
            record.figure("moved", shift.length());
            Ok(())
        },
    )
    .cases(24, 240, 12_000)
    .rules(&["eject-centre", "eject-skips-hulls"])
    .figure(metres("moved").at_most(0.0))
    .figure(fact("answer_is_true"))
    .figure(never("fired_again"))
    .build()
}

fn ways() -> Probe {
    queried(
        "eject-ways",
        "One call takes a buried mover the whole of the shortest way, passing over a gap too \
         narrow for it and the underside of the ground",
        |draw| {
            let (x, cube) =
                (draw.range(0.05, 0.2), |at| Mover::new("mover", DVec3::splat(0.7), at));
            let column =
                |name, x: f64| plain_box(name, xyz(x - 0.25, 0.0, -2.0), xyz(x + 0.25, 4.0, 2.0));
            let pad = plain_box("pad", xyz(-5.0, -0.8, -5.0), xyz(5.0, 3.0, 5.0));
            let (scene, shift) = match draw.index() % 4 {
                0 => (
                    on_ground(0)
                        .with_body(column("column", 0.0))
                        .with_mover(cube(xyz(x, 1.0, 0.0))),
                    DVec3::X * (0.601 - x),
                ),
                1 => {
                    let scene = on_ground(0)
                        .with_body(column("column", 0.0))
                        .with_body(column("next", 0.91));
                    (scene.with_mover(cube(xyz(x, 1.0, 0.0))), DVec3::NEG_X * (0.601 + x))
                }
                2 => (
                    on_ground(0).with_body(pad).with_mover(cube(DVec3::Y * (0.4 + x))),
                    DVec3::Y * (2.951 - x),
                ),
                _ => (
                    on_ground(0).with_body(pad).with_mover(cube(xyz(4.5, -0.4 - x, 0.0))),
                    DVec3::Y * (3.751 + x),
                ),
            };
            Case::new(scene, 0.0).given(shift)
        },
        |_, case, record| {
            let shift = eject(&case.scene, record)?;
            record.figure("error", shift.distance(case.given));
            Ok(())
        },
    )
    .rules(&["eject-whole"])
    .figure(metres("error").at_most(1e-6))
    .figure(fact("answer_is_true"))
    .figure(never("fired_again"))
    .build()
}

fn lands() -> Probe {
    simulated(
        "eject-lands",
        "A mover buried in a slab above the ground stands in mid-air. Ejected, it ends on the \
         slab or on the ground",
        |draw| {
            let slab = plain_box("slab", xyz(-6.0, 3.0, -6.0), xyz(6.0, 4.0, 6.0));
            let height = draw.range(2.2, 2.55) + draw.pick(&[0.0, 0.45]);
            let stuck = Mover { eject: false, ..villager("stuck", xyz(2.0, 2.9, 0.0)) };
            let scene = on_ground(60)
                .with_body(slab)
                .with_mover(stuck)
                .with_mover(villager("freed", DVec3::Y * height));
            Case::new(scene, 0.0).given(if height > 2.6 { 4.0 } else { 0.0 })
        },
        |run, floor, record| {
            record.figure("stuck_moved", run.travel("stuck").length());
            record.figure("off_the_floor", run.end("freed").position.y - 0.9 - floor);
            record.figure("depth", run.depth("freed"));
        },
    )
    .rules(&["eject-centre"])
    .figure(metres("stuck_moved").at_most(0.0))
    .figure(metres("off_the_floor").within(0.001, 1e-5))
    .figure(metres("depth").at_most(0.0))
    .build()
}

/// A mover with its centre in the first of four plain boxes, among other shapes and a block.
fn burial(draw: &mut Draw) -> Case {
    let size = |draw: &mut Draw| DVec3::splat(1.6) + draw.point_within(DVec3::splat(1.3));
    let spot = |draw: &mut Draw| draw.point_within(xyz(2.0, 1.5, 2.0)) + DVec3::Y * 1.5;
    let mut scene =
        on_ground(0).with_map(MapPiece::block(size(draw) * 0.3).at(spot(draw) + DVec3::X * 4.5));
    let (tomb, centre) = (size(draw), spot(draw));
    scene = scene.with_body(fixed("tomb", cuboid(tomb)).at(centre));
    for index in 0..6 {
        let body = match index {
            0..3 => fixed("", cuboid(size(draw))),
            _ => Body::new("", draw.shape(index - 3 + draw.index() as usize % 3, 0.3, 1.0))
                .turned(draw.rotation()),
        };
        scene = scene.with_body(named(format!("body{index}"), body).at(spot(draw)));
    }
    let at = centre + draw.point_within(tomb * 0.499);
    Case::new(scene.with_mover(Mover::new("mover", size(draw) * 0.5, at)), 0.0)
}

const PASSED_OVER: &str = "a shortest way that had to be passed over";
const ENTOMBED: &str = "a mover with no way out";

fn judge_burial(case: &Case, record: &mut Record) -> Result<(), Error> {
    let (scene, shift) = (&case.scene, eject(&case.scene, record)?);
    let (mover, terrain) = (&scene.movers[0], Terrain::new(&scene.map));
    let (shape, centre) = (mover_solid(mover, mover.position), mover.position.as_dvec3());
    let clearance = |shift: DVec3| {
        let there = shape.moved(shift);
        least(
            scene
                .bodies
                .iter()
                .map(|body| gap(&there, &solid(body)))
                .chain([terrain.gap(&there, 1.0)]),
        )
    };
    let tombs = scene.bodies[..4].iter().map(solid).filter(|tomb| tomb.holds(centre));
    let ways: Vec<_> = tombs
        .flat_map(|tomb| {
            let ways = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            ways.map(|way| way * (tomb.extent(way) + shape.extent(-way) + 0.001))
                .collect::<Vec<_>>()
        })
        .collect();
    // The block is small and apart, so a way that ends clear of it may still have gone through it.
    let is_open = |way: &&DVec3| {
        let path = crate::oracle::Solid::capsule_between(centre, centre + **way, 0.0);
        clearance(**way) > 0.0 && Terrain::new(&scene.map[1..]).gap(&path, 1.0) > 0.0
    };
    let shortest = ways.iter().filter(is_open).map(|way| way.length()).reduce(|a, b| least([a, b]));
    let has_moved = shift != DVec3::ZERO;
    record.figure("left_buried", !has_moved && shortest.is_some());
    record.figure("depth", if has_moved { -clearance(shift) } else { 0.0 });
    record.figure("longer_by", shortest.map_or(0.0, |shortest| shift.length() - shortest));
    if !has_moved {
        record.reach(ENTOMBED);
    } else if ways.iter().any(|way| way.length() < shift.length() - 0.01) {
        record.reach(PASSED_OVER);
    }
    Ok(())
}

fn burials() -> Probe {
    queried(
        "eject-burials",
        "A mover buried at random among boxes and other shapes leaves by the shortest way that \
         ends clear, if there is one",
        burial,
        |_, case, record| judge_burial(case, record),
    )
    .cases(600, 10_000, 1_000_000)
    .rules(&["eject-whole", "eject-centre"])
    .figure(never("left_buried"))
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("longer_by").at_most(1e-5))
    .figure(fact("answer_is_true"))
    .figure(never("fired_again"))
    .must_reach(PASSED_OVER)
    .must_reach(ENTOMBED)
    .build()
}
