//! One escape of a capsule from the bodies that it overlaps.

use firkin_engine::{Error, Escape, World};
use firkin_harness::{Draw, Probe, Record};
use glam::{DQuat, DVec3};

use super::kit::*;
use crate::oracle::{Solid, gap, greatest, least, separation};
use crate::scene::{Body, MapPiece, Scene};
use crate::simulation::player_solid;
use crate::view::Ghost;

pub fn probes() -> Vec<Probe> {
    vec![escapes(), shortest_way(), ways(), least_free(), trapped()]
}

pub fn small_floor() -> Scene {
    Scene::new(1).with_map(MapPiece::ground(8.0, 2.0)).with_player(idle_player(DVec3::ZERO))
}

/// The player of a scene, as it stands before its escape.
fn standing<T>(case: &Case<T>) -> Solid {
    player_solid(case.scene.players[0].feet, false)
}

/// Asks for the escape. Returns its move, and the player where that move, made in f32, leaves it.
pub fn escape<T>(world: &World, case: &Case<T>, record: &mut Record) -> (DVec3, Solid) {
    let feet = case.scene.players[0].feet;
    let escape = match crate::peer::chosen() {
        Some(peer) => Escape::Move(peer.escape(&case.scene)),
        None => world.solids().escape(&player_capsule(feet)),
    };
    let shift = if let Escape::Move(shift) = escape { shift } else { glam::Vec3::ZERO };
    record.step(0, "escape", &["x", "y", "z"], &shift.to_array().map(Into::into));
    let ends = [0.3, 1.5].map(|height| feet + shift + glam::Vec3::Y * height);
    record.show(Ghost { label: "after the escape", ends, radius: 0.3, hit: None });
    (case.unturned() * shift.as_dvec3(), player_solid(feet + shift, false))
}

/// A body of one of the first `kinds` of shape overlaps a player who has a wall on its +x side.
/// The case is given the wall's x.
fn body_by_a_wall(draw: &mut Draw, kinds: usize) -> Case<f64> {
    let wall = PLAYER_RADIUS + draw.range(0.02, 0.5);
    let (kind, player) = (draw.below(kinds), player_solid(glam::Vec3::ZERO, false));
    let shape = draw.shape(kind, 0.15, 0.6);
    let body = loop {
        let body = Body::new("body", shape.clone())
            .turned(draw.rotation())
            .at(draw.point_within(xyz(1.4, 1.5, 1.4)) + DVec3::Y * 1.5);
        let solid = solid(&body);
        if solid.extent(DVec3::X) < wall
            && solid.extent(DVec3::NEG_Y) < 0.0
            && gap(&solid, &player) < 0.0
        {
            break body;
        }
    };
    let scene = small_floor().with_map(block(xyz(wall, 0.0, -4.0), xyz(wall + 0.5, 4.0, 4.0)));
    Case::new(scene.with_body(body), draw.yaw()).given(wall)
}

/// How deep a solid is behind the wall and under the floor, as if each went on for ever.
fn past_wall_and_floor(case: &Case<f64>, solid: &Solid) -> [f64; 2] {
    [solid.extent(case.unturned().conjugate() * DVec3::X) - case.given, solid.extent(DVec3::NEG_Y)]
}

fn escapes() -> Probe {
    queried(
        "escapes",
        "A turned box, ball or capsule overlaps a player who stands near a wall. One escape \
         must leave it just clear of all",
        |draw| body_by_a_wall(draw, 3),
        |world, case, record| {
            let (before, body) = (standing(case), solid(&case.scene.bodies[0]));
            let (_, after) = escape(world, case, record);
            let [in_wall, in_floor] = past_wall_and_floor(case, &after);
            record.figure("depth", greatest([0.0, -gap(&after, &body), in_wall, in_floor]));
            record.figure("clearance", greatest([0.0, gap(&after, &body)]));

            let direct = separation(&before, &body);
            let blocked = past_wall_and_floor(case, &before.moved(direct.direction * -direct.gap));
            for (depth, mark) in blocked.into_iter().zip([BY_WALL, BY_FLOOR]) {
                if depth > 0.001 {
                    record.reach(mark);
                }
            }
            Ok(())
        },
    )
    .cases(2_000, 27_124, 2_712_400)
    .rules(&["escape-least-free", "escape-length", "escape-ways"])
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("clearance").at_most(5e-5))
    .must_reach(BY_WALL)
    .must_reach(BY_FLOOR)
    .build()
}

const BY_WALL: &str = "an escape blocked by the wall";
const BY_FLOOR: &str = "an escape blocked by the floor";

/// The length of the move along `way` that clears `body`, by halving.
pub fn length_to_clear(player: &Solid, body: &Solid, way: DVec3) -> f64 {
    let halve = |[inside, clear]: [f64; 2], _| {
        let middle = (inside + clear) / 2.0;
        if gap(&player.moved(way * middle), body) < 0.0 {
            [middle, clear]
        } else {
            [inside, middle]
        }
    };
    (0..32).fold([0.0, 8.0], halve)[1]
}

fn shortest_way() -> Probe {
    queried(
        "escape-shortest",
        "With any shape, an escape is no longer than the shortest free way that the oracle \
         finds by trying them all",
        |draw| body_by_a_wall(draw, 4),
        |world, case, record| {
            let (before, body) = (standing(case), solid(&case.scene.bodies[0]));
            let axes =
                DVec3::AXES.map(|axis| case.scene.bodies[0].rotation.as_dquat().normalize() * axis);
            let ways = axes
                .into_iter()
                .flat_map(|axis| [axis, -axis])
                .chain([separation(&before, &body).direction]);
            let ways = ways.flat_map(|way| [Some(way), way.with_y(0.0).try_normalize()]).flatten();
            // The engine clears by a hair, which a way that grazes the body pays for in length.
            let moves = ways.map(|way| {
                let length = length_to_clear(&before, &body, way);
                let opening = separation(&before.moved(way * length), &body).direction.dot(way);
                way * (length + 5e-5 / opening)
            });
            let free = moves
                .filter(|&shift| greatest(past_wall_and_floor(case, &before.moved(shift))) <= 0.0);
            let (shift, after) = escape(world, case, record);
            record
                .figure("excess", greatest([0.0, shift.length() - least(free.map(DVec3::length))]));
            record.figure(
                "depth",
                greatest(
                    past_wall_and_floor(case, &after).into_iter().chain([0.0, -gap(&after, &body)]),
                ),
            );
            Ok(())
        },
    )
    .cases(200, 2_000, 200_000)
    .rules(&["escape-ways", "escape-least-free"])
    .figure(metres("excess").at_most(1e-6))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

/// Judges an escape against the move that the case was given.
pub fn judge_move(world: &World, case: &Case<DVec3>, record: &mut Record) -> Result<(), Error> {
    let (shift, _) = escape(world, case, record);
    record.figure("error", shift.distance(case.given));
    Ok(())
}

/// A crate's upright edge, in a direction that is no axis of the crate's: out along the gap.
fn beside_an_edge(draw: &mut Draw) -> (Body, Vec<DVec3>) {
    let (away, depth) =
        (turn(DVec3::Y, draw.range(0.2, 1.3)) * DVec3::NEG_Z, draw.range(0.01, 0.2));
    (crate_on(-away * (PLAYER_RADIUS - depth) + xyz(0.5, 0.0, 0.5), 1.0, 20.0), vec![away * depth])
}

/// A ball straight overhead offers nothing level but its own four axes, which tie.
fn under_a_ball(draw: &mut Draw) -> (Body, Vec<DVec3>) {
    let (yaw, length) = (turn(DVec3::Y, draw.range(0.0, 1.5)), (0.7_f64 * 0.7 - 0.5 * 0.5).sqrt());
    let ways = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|axis| yaw * axis * length);
    (Body::new("ball", ball(0.4)).turned(yaw).at(DVec3::Y * 2.0), ways.into())
}

/// A crate that leans on all three axes has no level axis: out along the level part of one.
fn under_a_leaning_crate(draw: &mut Draw) -> (Body, Vec<DVec3>) {
    let lean = turn(xyz(1.0, 0.2, 0.7).normalize(), draw.range(0.2, 0.4));
    let body = crate_on(xyz(0.1, 1.6, 0.05), 0.8, 20.0).turned(lean);
    let player = player_solid(glam::Vec3::ZERO, false);
    let ways = DVec3::AXES
        .into_iter()
        .flat_map(|axis| [axis, -axis])
        .map(|axis| (lean * axis).with_y(0.0).normalize());
    let moves = ways.map(|way| way * length_to_clear(&player, &solid(&body), way)).collect();
    (body, moves)
}

fn ways() -> Probe {
    queried(
        "escape-ways",
        "A crate's upright edge is left along the gap; a ball overhead, along its own axis; a \
         leaning crate, on the level",
        |draw| {
            let (body, moves) = [beside_an_edge, under_a_ball, under_a_leaning_crate]
                [draw.index() as usize % 3](draw);
            Case::new(small_floor().with_body(body), 0.0).given(moves)
        },
        |world, case, record| {
            let (shift, after) = escape(world, case, record);
            record
                .figure("error", least(case.given.iter().map(|expected| expected.distance(shift))));
            record.figure("gap", gap(&after, &solid(&case.scene.bodies[0])).abs());
            Ok(())
        },
    )
    .cases(12, 96, 6_000)
    .rules(&["escape-ways", "escape-length"])
    .figure(metres("error").at_most(1e-4))
    .figure(metres("gap").at_most(5e-5))
    .build()
}

fn least_free() -> Probe {
    queried(
        "escape-least-free",
        "Under a crate, with 0.5 down blocked by the floor, it goes 0.55 along -x; with a \
         second crate there, 0.6 along +z",
        |draw| {
            let overhead = crate_on(xyz(0.25, 1.3, -0.2), 1.0, 20.0);
            let scene = small_floor().with_body(overhead);
            let (scene, expected) = match draw.index() % 3 {
                0 => (scene, xyz(-0.55, 0.0, 0.0)),
                1 => (
                    scene.with_body(named("beside", crate_on(xyz(-0.9, 0.0, 0.0), 0.6, 20.0))),
                    xyz(0.0, 0.0, 0.6),
                ),
                // The end of the move is free of this low rail, but not the way there.
                _ => (
                    scene.with_body(
                        fixed("rail", cuboid(xyz(0.01, 0.01, 0.2))).at(xyz(-0.23, 0.04, 0.0)),
                    ),
                    xyz(0.0, 0.0, 0.6),
                ),
            };
            Case::new(scene, draw.yaw()).given(expected)
        },
        judge_move,
    )
    .rules(&["escape-least-free"])
    .figure(metres("error").at_most(1e-4))
    .build()
}

fn trapped() -> Probe {
    simulated(
        "escape-trapped",
        "A slab is lowered into a pit of its own size: the player stays in the pit, and is \
         reported crushed by the slab",
        |draw| {
            let walls = (0..4).map(|side| {
                let facing: DQuat = turn(DVec3::Y, f64::from(side) * std::f64::consts::FRAC_PI_2);
                MapPiece::block(xyz(0.2, 6.0, 2.4)).at(facing * xyz(1.1, 3.0, 0.0)).turned(facing)
            });
            let slab = Body::new("slab", cuboid(xyz(2.0, 3.0, 2.0)))
                .kind(crate::scene::BodyKind::Kinematic);
            let scene = walls
                .fold(on_ground(40), Scene::with_map)
                .with_body(slab.at(xyz(0.0, 3.4, 0.0)).moving(DVec3::NEG_Y * 0.5));
            let feet = draw.point_within(xyz(0.6, 0.0, 0.6));
            // A lid, so that there is no way out over the top either.
            Case::new(
                scene
                    .with_map(block(xyz(-1.2, 5.0, -1.2), xyz(1.2, 5.2, 1.2)))
                    .with_player(idle_player(feet)),
                draw.yaw(),
            )
        },
        |run, (), record| {
            let unreported =
                |moment: &Moment| if moment.sample.crushed { 0.0 } else { moment.sample.depth };
            record.figure("crushed", run.end("player").sample.crushed);
            record.figure("unreported_depth", run.most("player", unreported));
            record.figure("moved", run.travel("player").length());
            record.figure(
                "feet_sink",
                greatest([0.0, run.most("player", |moment| -moment.position.y)]),
            );
        },
    )
    .rules(&["escape-trapped"])
    .figure(fact("crushed"))
    .figure(metres("unreported_depth").at_most(1e-4))
    .figure(metres("moved").at_most(0.001))
    .figure(metres("feet_sink").at_most(1e-4))
    .build()
}
