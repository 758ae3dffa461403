//! Escapes that turn on a hair: rounding, things merely touched, and ties.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use firkin_engine::Escape;
use firkin_harness::{Draw, Probe};
use glam::{DQuat, DVec3, Vec3};

use super::escapes::{escape, judge_move, small_floor};
use super::kit::*;
use crate::oracle::{gap, greatest};
use crate::scene::{Body, MapPiece, Scene};
use crate::simulation::player_solid;

/// The depth at which the rules say that a touch becomes an overlap.
const TOUCH: f64 = 5e-5;

pub fn probes() -> Vec<Probe> {
    vec![clears(), thresholds(), in_the_way(), ties(), crushed_by()]
}

/// Any shape in any pose, or a crate with an edge so nearly upright that its two ends tie.
fn overlapping(draw: &mut Draw, feet: DVec3) -> Body {
    loop {
        let body = match draw.index() as usize % (KINDS + 1) {
            KINDS => {
                let lean = turn(draw.level_direction(), draw.scale(1e-9, 1e-5));
                Body::new("body", cuboid(DVec3::ONE)).turned(lean * turn(DVec3::Y, FRAC_PI_4))
            }
            kind => Body::new("body", draw.shape(kind, 0.15, 0.6)).turned(draw.rotation()),
        };
        let body = body.at(feet + DVec3::Y * 0.9 + draw.point_within(xyz(0.8, 1.2, 0.8)));
        if gap(&solid(&body), &player_solid(feet.as_vec3(), false)) < -0.001 {
            return body;
        }
    }
}

fn clears() -> Probe {
    queried(
        "escape-clears",
        "At the origin or up to 4 km from it, an escape made in f32 leaves no overlap at all, \
         and no more gap than rounding calls for",
        |draw| {
            let distance = if draw.chance(0.5) { 0.0 } else { draw.scale(10.0, 4_000.0) };
            let feet = draw.direction() * distance;
            Case::new(
                Scene::new(1).with_player(idle_player(feet)).with_body(overlapping(draw, feet)),
                0.0,
            )
        },
        |world, case, record| {
            let (_, after) = escape(world, case, record);
            let clearance = gap(&after, &solid(&case.scene.bodies[0]));
            let rounding = case.scene.players[0].feet.abs().max_element() * f32::EPSILON;
            record.figure("depth", greatest([0.0, -clearance]));
            record.figure("excess", greatest([0.0, clearance - 2.0 * f64::from(rounding)]));
            Ok(())
        },
    )
    .cases(120, 2_400, 240_000)
    .rules(&["escape-length"])
    .figure(metres("depth").at_most(0.0))
    .figure(metres("excess").at_most(TOUCH))
    .build()
}

fn thresholds() -> Probe {
    queried(
        "escape-threshold",
        "A capsule less than 0.05 mm deep in a crate only touches it and stays; a little \
         deeper, it is moved out",
        |draw| {
            let depth = TOUCH
                * if draw.index() % 2 == 0 { draw.either_way(0.9) } else { draw.range(1.1, 3.0) };
            let beside = crate_on(DVec3::X * (PLAYER_RADIUS + 0.5 - depth), 1.0, 20.0);
            Case::new(small_floor().with_body(beside), draw.yaw()).given(depth)
        },
        |world, case, record| {
            let is_clear = world.solids().escape(&player_capsule(Vec3::ZERO)) == Escape::Clear;
            record.figure("right_answer", is_clear == (case.given < TOUCH));
            let expected = DVec3::NEG_X * if is_clear { 0.0 } else { case.given };
            let (shift, _) = escape(world, case, record);
            record.figure("error", shift.distance(expected));
            Ok(())
        },
    )
    .rules(&["escape-ways", "escape-least-free"])
    .figure(fact("right_answer"))
    .figure(metres("error").at_most(TOUCH))
    .build()
}

/// Walls 2 cm from the player on the first `sides` of -x, +z, -z and +x.
fn walled(sides: usize) -> Scene {
    let wall = |quarters: &f64| {
        let facing = turn(DVec3::Y, quarters * FRAC_PI_2);
        MapPiece::block(xyz(0.2, 6.0, 4.0)).at(facing * xyz(0.42, 3.0, 0.0)).turned(facing)
    };
    [2.0, 3.0, 1.0, 0.0][..sides].iter().map(wall).fold(small_floor(), Scene::with_map)
}

/// How far the player must go from straight under a ball of radius 0.4 whose centre is 2 m up.
fn from_under_the_ball() -> f64 {
    (0.7_f64 * 0.7 - 0.5 * 0.5).sqrt()
}

/// With nothing else there, the way from under the crate is 0.55 along -x; the next, 0.6 along +z.
fn something_in_the_way(draw: &mut Draw) -> (Scene, DVec3) {
    let scene = small_floor().with_body(crate_on(xyz(0.25, 1.3, -0.2), 1.0, 20.0));
    let (shortest, next) = (DVec3::NEG_X * 0.55, DVec3::Z * 0.6);
    let post = |depth: f64| block(xyz(-0.3, 0.0, -0.4), xyz(-0.25, 1.0, depth - PLAYER_RADIUS));
    match draw.index() % 5 {
        0 => (scene.with_map(post(draw.range(0.1, 0.4) * TOUCH)), shortest),
        1 => (scene.with_map(post(draw.range(2.0, 20.0) * TOUCH)), next),
        2 => {
            let toward = turn(DVec3::Z, -0.5) * DVec3::NEG_Y;
            let touching = DVec3::Y * PLAYER_RADIUS + toward * (PLAYER_RADIUS + 0.01);
            (scene.with_body(fixed("pebble", ball(0.01)).at(touching)), next)
        }
        3 => (scene.with_body(fixed("overlapped", ball(0.2)).at(xyz(-0.49, 0.8, 0.0))), next),
        _ => {
            let ahead = draw.range(0.05, 0.2);
            let overhead = Body::new("ball", ball(0.4)).at(xyz(ahead, 2.0, 0.0));
            (walled(3).with_body(overhead), DVec3::X * (ahead + from_under_the_ball()))
        }
    }
}

fn in_the_way() -> Probe {
    queried(
        "escape-obstacles",
        "A way is blocked by a post that it cuts, a pebble touched at the start or a body still \
         overlapped at the end; not by a post that it brushes, nor by going deeper first",
        |draw| {
            let (scene, expected) = something_in_the_way(draw);
            Case::new(scene, draw.yaw()).given(expected)
        },
        judge_move,
    )
    .cases(10, 100, 5_000)
    .rules(&["escape-least-free"])
    .figure(metres("error").at_most(1e-4))
    .build()
}

fn ties() -> Probe {
    queried(
        "escape-ties",
        "Straight under several balls in one place, the player leaves along the first one's +x",
        |draw| {
            let half_turn = DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0);
            let [first, others] = match draw.chance(0.5) {
                true => [DQuat::IDENTITY, half_turn],
                false => [half_turn, DQuat::IDENTITY],
            };
            let balls = (0..=draw.index() % 4).map(|index| {
                let rotation = if index == 0 { first } else { others };
                fixed(&format!("ball{index}"), ball(0.4)).turned(rotation).at(DVec3::Y * 2.0)
            });
            Case::new(balls.fold(small_floor(), Scene::with_body), 0.0)
                .given(first * DVec3::X * from_under_the_ball())
        },
        judge_move,
    )
    .rules(&["escape-least-free"])
    .figure(metres("error").at_most(1e-4))
    .build()
}

fn crushed_by() -> Probe {
    queried(
        "escape-crushed-by",
        "Shut in a cell with balls sunk into it, the player is crushed by the deepest, and by \
         the first of two as deep",
        |draw| {
            let mut balls: Vec<_> = [0.2, 0.15, 0.1, 0.05]
                .map(|depth| {
                    (
                        depth,
                        (draw.level_direction() * (PLAYER_RADIUS + 0.2 - depth))
                            .with_y(draw.range(0.4, 1.4)),
                    )
                })
                .into();
            balls.push(balls[0]);
            draw.shuffle(&mut balls);
            let deepest = balls.iter().take_while(|(depth, _)| *depth < 0.2).count();
            let cell = walled(4).with_map(block(xyz(-1.0, 1.82, -1.0), xyz(1.0, 2.0, 1.0)));
            let bodies = balls
                .iter()
                .enumerate()
                .map(|(index, (_, centre))| fixed(&format!("ball{index}"), ball(0.2)).at(*centre));
            Case::new(bodies.fold(cell, Scene::with_body), draw.yaw()).given(deepest as u32)
        },
        |world, case, record| {
            let escape = world.solids().escape(&player_capsule(Vec3::ZERO));
            record.figure(
                "right_body",
                matches!(escape, Escape::Crushed(id) if id.index() == case.given),
            );
            Ok(())
        },
    )
    .cases(16, 128, 8_000)
    .rules(&["escape-trapped"])
    .figure(fact("right_body"))
    .build()
}
