//! Escapes from cylinders, from hulls, and from several bodies at once.

use firkin_engine::{Error, Escape, World};
use firkin_harness::{Draw, Probe, Record};
use glam::{DVec3, Vec3};

use super::escapes::{escape, length_to_clear, small_floor};
use super::kit::*;
use crate::oracle::{Solid, gap, greatest, least, separation};
use crate::scene::Body;
use crate::simulation::player_solid;

pub fn probes() -> Vec<Probe> {
    vec![heaped()]
}

/// One to four bodies overlap a player with a wall on its +x side. The first is a cylinder or a
/// hull. The case is given the wall's x.
fn heap(draw: &mut Draw) -> Case<f64> {
    let (wall, player) = (PLAYER_RADIUS + draw.range(0.02, 0.5), player_solid(Vec3::ZERO, false));
    let mut scene = small_floor().with_map(block(xyz(wall, 0.0, -4.0), xyz(wall + 0.5, 6.0, 4.0)));
    for index in 0..=draw.index() % 4 {
        let kind = if index == 0 { 3 + draw.below(2) } else { draw.below(KINDS) };
        let body = Body::new(format!("body{index}"), draw.shape(kind, 0.15, 0.6));
        scene = scene.with_body(loop {
            let at = draw.point_within(xyz(1.4, 1.5, 1.4)) + DVec3::Y * 1.5;
            let body = body.clone().turned(draw.rotation()).at(at);
            if in_the_map(&solid(&body), wall) < 0.0 && gap(&solid(&body), &player) < -1e-4 {
                break body;
            }
        });
    }
    Case::new(scene, 0.0).given(wall)
}

fn in_the_map(solid: &Solid, wall: f64) -> f64 {
    greatest([solid.extent(DVec3::X) - wall, solid.extent(DVec3::NEG_Y)])
}

/// Each move that the rules offer out of `body`: to where it just touches, and a hair clear.
fn moves_out(player: &Solid, body: &Body) -> impl Iterator<Item = [DVec3; 2]> {
    let (solid, rotation) = (solid(body), body.rotation.as_dquat().normalize());
    let axes = DVec3::AXES.into_iter().flat_map(move |axis| [rotation * axis, rotation * -axis]);
    let ways = axes.chain([separation(player, &solid).direction]);
    ways.flat_map(|way| [Some(way), way.with_y(0.0).try_normalize()]).flatten().map(move |way| {
        let length = length_to_clear(player, &solid, way);
        let opening = separation(&player.moved(way * length), &solid).direction.dot(way);
        [way * length, way * (length + 5e-5 / opening)]
    })
}

const PASSED_OVER: &str = "a shortest way that ended in another body";
const TRAPPED: &str = "a player with no way out";

fn judge(world: &World, case: &Case<f64>, record: &mut Record) -> Result<(), Error> {
    let (before, bodies) = (player_solid(Vec3::ZERO, false), &case.scene.bodies);
    let clearance = |player: &Solid| least(bodies.iter().map(|body| gap(player, &solid(body))));
    let moves = bodies.iter().flat_map(|body| moves_out(&before, body));
    let open: Vec<_> =
        moves.filter(|&[_, by]| in_the_map(&before.moved(by), case.given) <= 0.0).collect();
    // An escape may end anywhere between the two, which on a grazing way are millimetres apart.
    let is_free = |[least, most]: &&[DVec3; 2]| {
        clearance(&before.moved(*most)) > 0.0 && clearance(&before.moved(*least)) > -1e-5
    };
    let shortest =
        open.iter().filter(is_free).map(|[_, by]| by.length()).reduce(|a, b| least([a, b]));

    let is_crushed =
        matches!(world.solids().escape(&player_capsule(Vec3::ZERO)), Escape::Crushed(_));
    let (shift, after) = escape(world, case, record);
    record.figure("crushed_needlessly", is_crushed && shortest.is_some());
    let depth = greatest([0.0, -clearance(&after), in_the_map(&after, case.given)]);
    record.figure("depth", if is_crushed { 0.0 } else { depth });
    record.figure("excess", shortest.map_or(0.0, |shortest| shift.length() - shortest));
    if is_crushed {
        record.reach(TRAPPED);
    } else if open.iter().any(|[_, by]| by.length() < shift.length() - 0.01) {
        record.reach(PASSED_OVER);
    }
    Ok(())
}

fn heaped() -> Probe {
    queried(
        "escape-heaps",
        "A cylinder or a hull, and up to three more bodies, overlap a player near a wall. One \
         escape frees it from all, by the shortest way, unless the oracle finds none either",
        heap,
        judge,
    )
    .cases(60, 2_000, 200_000)
    .rules(&["escape-least-free", "escape-ways"])
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("excess").at_most(1e-5))
    .figure(never("crushed_needlessly"))
    .must_reach(PASSED_OVER)
    .build()
}
