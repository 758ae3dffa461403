//! Players who mash commands in generated rooms full of moving bodies.

use firkin_harness::{Draw, Probe, Record};
use glam::DVec3;

use super::kit::*;
use crate::oracle::{Solid, Terrain, gap, greatest};
use crate::scene::{Body, BodyKind, Command, MapPiece, Player, Scene, Water};
use crate::simulation::player_solid;

pub fn probes() -> Vec<Probe> {
    vec![mashing()]
}

/// Half the width of a room.
const HALF: f64 = 4.0;
const CEILING: f64 = 4.0;

/// A closed room with tilted slabs, steps, fixed shapes and perhaps water in it.
fn room(draw: &mut Draw, ticks: u32) -> Scene {
    let floor = shuffled(draw, MapPiece::ground(3.0 * HALF, 1.5));
    let lid = MapPiece::bound(DVec3::NEG_Y).at(DVec3::Y * CEILING);
    let walls = fence(HALF, draw.scale(0.01, 0.5)).map(|(low, high)| block(low, high));
    let mut scene = [floor, lid].into_iter().chain(walls).fold(Scene::new(ticks), Scene::with_map);
    for index in 0..3 {
        let slab = MapPiece::block(xyz(3.0, draw.scale(0.02, 0.5), 2.0)).turned(draw.rotation());
        let step = MapPiece::block(xyz(1.5, draw.range(0.2, 1.0), 1.5));
        let fixture =
            fixed(&format!("fixture{index}"), draw.shape(draw.index() as usize % KINDS, 0.2, 0.7));
        scene = scene
            .with_map(slab.at(draw.point_within(xyz(HALF, 1.0, HALF)) + DVec3::Y))
            .with_map(step.at(draw.point_within(xyz(HALF, 0.0, HALF))))
            .with_body(fixture.turned(draw.rotation()).at(draw.point_within(xyz(HALF, 0.5, HALF))));
    }
    let pool = Water::between(xyz(0.0, -1.0, -2.0), xyz(HALF, draw.range(0.5, 3.0), 2.0));
    if draw.chance(0.3) { scene.with_water(pool) } else { scene }
}

fn masher(draw: &mut Draw, name: String, feet: DVec3, ticks: u32) -> Player {
    let (mut player, mut tick) = (Player::new(name, feet), 0);
    while tick < ticks {
        let way = draw.level_direction() * draw.pick(&[0.0, 0.2, 1.0, 1.0, 1.0]);
        let mut command = Command::walk(way.x, way.z);
        [command.sprint, command.crouch, command.jump] = [0.4, 0.2, 0.3].map(|it| draw.chance(it));
        player = player.starting_at(tick, command);
        tick += draw.scale(1.0, 60.0) as u32;
    }
    player
}

/// Three players in a room, with two machines that pass through it and eight loose bodies.
pub fn bedlam(draw: &mut Draw, ticks: u32) -> Scene {
    let mut scene = room(draw, ticks).rides(draw.chance(0.3));
    let terrain = Terrain::new(&scene.map);
    let free_spot = |draw: &mut Draw, solid: Solid| loop {
        let spot = draw.point_within(xyz(3.3, 1.0, 3.3)) + DVec3::Y * 1.1;
        if terrain.depth(&solid.moved(spot)) == 0.0 {
            break spot;
        }
    };
    for index in 0..10 {
        let shape = draw.shape(index % KINDS, 0.15, if index < 8 { 0.5 } else { 1.5 });
        let body = Body::new(format!("body{index}"), shape).turned(draw.rotation());
        let body = if index < 8 {
            let spot = free_spot(draw, solid(&body));
            let body =
                body.at(spot).mass(draw.scale(1.0, 300.0)).restitution(draw.pick(&[0.0, 0.8]));
            body.moving(draw.direction() * 6.0)
        } else {
            let (way, shape) = (draw.direction(), draw.below(KINDS));
            let body =
                Body { shape: draw.shape(shape, 0.3, 1.5), ..body.kind(BodyKind::Kinematic) };
            body.at(DVec3::Y - way * 3.0).moving(way * draw.range(0.2, 1.5))
        };
        scene = scene.with_body(body.spinning(draw.direction() * draw.range(0.0, 2.0)));
    }
    for index in 0..3 {
        let feet = free_spot(draw, player_solid(glam::Vec3::ZERO, false));
        scene = scene.with_player(masher(draw, format!("player{index}"), feet, ticks));
    }
    scene
}

/// Every eighth room has a press over most of it, which ends 1 m from the floor.
fn bedlam_with_press(draw: &mut Draw) -> Scene {
    let scene = bedlam(draw, 300);
    if !draw.index().is_multiple_of(8) {
        return scene;
    }
    let press = Body::new("press", cuboid(xyz(1.5 * HALF, 1.0, 3.0 * HALF)));
    let press = press.kind(BodyKind::Kinematic).at(xyz(0.5 * HALF, CEILING + 0.5, 0.0));
    scene.with_body(press.moving(DVec3::NEG_Y * (CEILING - 1.0) / 5.0))
}

/// Whether a body that can move was within a stride of where the player began the tick, or touches
/// where it ended: a step down can take it further than a stride.
fn may_be_shoved(run: &Run, [before, now]: [&Moment; 2], tick: usize) -> bool {
    let [began, ended] = [before, now].map(|it| player_solid(it.sample.position, false));
    let bodies = run.scene.bodies.iter().zip(run.tracks());
    bodies.filter(|(body, _)| body.kind != BodyKind::Fixed).any(|(body, track)| {
        let [was, is] = [&track[tick - 1].sample, &track[tick].sample]
            .map(|sample| Solid::of_shape(&body.shape, sample.position, sample.rotation));
        gap(&began, &was) < 0.3 || gap(&began, &is) < 0.3 || gap(&ended, &is) < 0.001
    })
}

const SHOVED: &str = "a player shoved faster than it asked to go";
const CRUSHED: &str = "a player reported crushed";
const SWAM: &str = "a player that swam";

fn judge_masher(run: &Run, player: &Player, record: &mut Record) {
    for (tick, pair) in (1..).zip(run.track(&player.name).windows(2)) {
        let [before, now] = [&pair[0], &pair[1]];
        let (sample, command) = (now.sample, player.command_at(tick as u32 - 1));
        record.figure("depth", if sample.crushed { 0.0 } else { sample.depth });
        record.figure("feet_sink", -now.position.y);
        record.figure("past_a_wall", now.position.with_y(0.0).abs().max_element() + 0.3 - HALF);

        let paces = [(sample.swimming, 2.5), (sample.crouched, 2.0), (command.sprint, 7.0)];
        let pace = paces.into_iter().find(|it| it.0).map_or(4.0, |it| it.1);
        let stride = pace * f64::from(command.movement.length()) / 60.0;
        // A steep slope turns at most half of a fall sideways, and a wall that leans half of a rise.
        let fall = match (before.sample.grounded, sample.swimming) {
            _ if command.jump => greatest([before.velocity.y.abs(), 5.0]) + 0.3,
            (true, false) => 0.0,
            _ => before.velocity.y.abs() + 0.3,
        };
        let made = (now.position - before.position).with_y(0.0).length();
        let excess = made - stride - 0.5 * fall / 60.0 - f64::from(before.sample.carried) / 60.0;
        // The first tick may free it from a fixed body.
        if excess > 0.001
            && (tick == 1 || before.sample.crushed || may_be_shoved(run, [before, now], tick))
        {
            record.reach(SHOVED);
        } else {
            record.figure("too_far", excess);
        }
        record.figure("rose_at", now.velocity.y);
        [(sample.crushed, CRUSHED), (sample.swimming, SWAM)]
            .iter()
            .filter(|it| it.0)
            .for_each(|it| record.reach(it.1));
    }
}

fn mashing() -> Probe {
    simulated(
        "mashing",
        "Players mash commands in a room full of moving bodies. None ends a tick inside anything \
         unless reported crushed, leaves the room, or outruns its command unless shoved or falling",
        |draw| Case::new(bedlam_with_press(draw), draw.yaw()),
        |run, (), record| run.scene.players.iter().for_each(|it| judge_masher(run, it, record)),
    )
    .cases(24, 400, 40_000)
    .rules(&["push-out-order", "move-modes", "server-tick"])
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("feet_sink").at_most(1e-4))
    .figure(metres("past_a_wall").at_most(1e-4))
    .figure(metres("too_far").at_most(0.001))
    .figure(speed("rose_at").at_most(5.0))
    .must_reach(SHOVED)
    .must_reach(CRUSHED)
    .must_reach(SWAM)
    .build()
}
