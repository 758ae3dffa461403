//! Scenes in which players have gone wrong in games: round things, and places far from the origin.

use firkin_harness::Probe;
use glam::DVec3;

use super::kit::*;
use crate::scene::{Body, Command, MapPiece, Scene};

pub fn probes() -> Vec<Probe> {
    vec![caps(), round_barrels(), every_shape(), sunk_from_above(), far_walls(), far_stairs()]
}

fn caps() -> Probe {
    simulated(
        "cap-crossings",
        "On any chord of a fixed cylinder's cap, of radius 2, a player stays grounded and level",
        |draw| {
            let aside = 1.95 * ((draw.index() % 50) as f64 / 24.5 - 1.0);
            let half = (4.0 - aside * aside).sqrt();
            let drum = fixed("drum", cylinder(2.0, 0.5)).at(DVec3::Y * 0.5);
            let scene = on_ground(60).with_body(drum.turned(turn(DVec3::Y, draw.yaw())));
            let walker = player(xyz(-half, 1.0, aside), Command::walk(half / 2.0, 0.0));
            Case::new(scene.with_player(walker), draw.yaw()).given(2.0 * half)
        },
        |run, chord, record| {
            record.figure("grounded", run.always_grounded("player"));
            record.figure("off_level", run.most("player", |at| (at.position.y - 1.0).abs()));
            record.figure("travel_error", run.travel("player").distance(DVec3::X * *chord));
        },
    )
    .cases(50, 200, 10_000)
    .rules(&["stand-on-bodies"])
    .figure(fact("grounded"))
    .figure(metres("off_level").at_most(0.001))
    .figure(metres("travel_error").at_most(0.001))
    .build()
}

fn round_barrels() -> Probe {
    simulated(
        "round-barrels",
        "Walking into a fixed barrel 0.2 m off centre, a player is past it within 120 ticks",
        |draw| {
            let post = barrel().kind(crate::scene::BodyKind::Fixed);
            let feet = xyz(-draw.range(1.0, 2.0), 0.0, draw.pick(&[-0.2, 0.2]));
            let scene =
                on_ground(120).with_body(post).with_player(player(feet, Command::walk(1.0, 0.0)));
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            record.figure("reached", run.end("player").position.x);
            record.figure("grounded", run.always_grounded("player"));
            record.figure("lifted", run.most("player", |moment| moment.position.y));
            record.figure("depth", run.depth("player"));
        },
    )
    .rules(&["heavy-cylinder"])
    .figure(metres("reached").at_least(BARREL_RADIUS + PLAYER_RADIUS))
    .figure(fact("grounded"))
    .figure(metres("lifted").at_most(0.001))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn every_shape() -> Probe {
    simulated(
        "every-shape",
        "Of every kind of shape, a player stands on one, climbs over a low one, pushes a light one \
         and is shoved by one that moves",
        |draw| {
            let shape = draw.shape(draw.index() as usize % KINDS, 0.4, 0.6);
            let at = |name, z| Body::new(name, shape.clone()).at(DVec3::Z * z);
            let standing = |name, z| lowest_at(at(name, z), 0.0);
            let still = |body: Body| body.kind(crate::scene::BodyKind::Fixed);
            let perch = still(standing("perch", 0.0));
            let top = solid(&perch).support(DVec3::Y);
            let sunk = xyz(-top.x, 0.3 - top.y, 4.0 - top.z);
            let low = still(at("low", 0.0)).at(perch.position.as_dvec3() + sunk);
            let ram = standing("ram", -4.0)
                .kind(crate::scene::BodyKind::Kinematic)
                .moving(DVec3::X * 2.0);
            let who = |name, feet, x| {
                crate::scene::Player::new(name, feet).starting_at(0, Command::walk(x, 0.0))
            };
            let scene = [perch, low, standing("light", -8.0).mass(5.0), ram]
                .into_iter()
                .fold(on_ground(90), Scene::with_body);
            let players = [
                who("stands", top + DVec3::Y * 0.05, 0.0),
                who("climbs", xyz(-1.5, 0.0, 4.0), 1.0),
                who("pushes", xyz(-1.5, 0.0, -8.0), 1.0),
                who("shoved", xyz(1.5, 0.0, -4.0), 0.0),
            ];
            Case::new(players.into_iter().fold(scene, Scene::with_player), draw.yaw())
        },
        |run, (), record| {
            record.figure("fell", -run.travel("stands").y);
            record.figure("climbed", run.most("climbs", |moment| moment.position.y));
            record.figure("got_over", run.end("climbs").position.x);
            record.figure("pushed", run.travel("light").length());
            record.figure("shoved", run.travel("shoved").length());
            for name in ["stands", "climbs", "pushes", "shoved"] {
                record.figure("depth", run.depth(name));
            }
        },
    )
    .cases(10, 200, 10_000)
    .rules(&["stand-on-bodies", "push-asked-velocity", "push-out-order"])
    .figure(metres("fell").within(0.05, 0.001))
    .figure(metres("climbed").at_least(0.2))
    .figure(metres("got_over").at_least(2.0))
    .figure(metres("pushed").at_least(0.1))
    .figure(metres("shoved").at_least(0.1))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn sunk_from_above() -> Probe {
    queried(
        "starts-inside",
        "Sunk 1 mm to 0.9 m into a 60 m box or one triangle, an overlap and a sweep both say so",
        |draw| {
            let (scene, low, high) =
                (Scene::new(0), xyz(-30.0, -60.0, -30.0), xyz(30.0, 0.0, 30.0));
            let corners = [xyz(-30.0, 0.0, -30.0), xyz(0.0, 0.0, 30.0), xyz(30.0, 0.0, -30.0)];
            let scene = match draw.index() % 3 {
                0 => scene.with_body(plain_box("box", low, high)),
                1 => scene.with_map(shuffled(draw, block(low, high))),
                _ => scene.with_map(MapPiece::triangles(corners, [[0, 1, 2]])),
            };
            let feet = draw.point_within(xyz(5.0, 0.0, 5.0)) - DVec3::Y * draw.scale(0.001, 0.9);
            let motion = draw.direction() * draw.scale(0.001, 10.0);
            Case::new(scene.with_player(idle_player(feet)), draw.yaw()).given(motion.as_vec3())
        },
        |world, case, record| {
            let feet = case.scene.players[0].feet;
            let (solids, capsule) = (world.solids(), player_capsule(feet));
            let depth = solids.overlap(&capsule).map_or(0.0, |found| found.depth);
            record.figure("depth_error", (depth + feet.y).abs());
            let hit = solids.sweep(&capsule, case.given)?;
            record.figure(
                "starts_inside",
                hit.is_some_and(|it| it.started_inside && it.fraction == 0.0),
            );
            Ok(())
        },
    )
    .cases(60, 3_000, 300_000)
    .rules(&["sweep-first-touch"])
    .figure(metres("depth_error").at_most(1e-5))
    .figure(fact("starts_inside"))
    .build()
}

/// How far from the origin, and the names of the depth and of the share of its pace kept there.
const FAR: [(f64, &str, &str); 3] = [
    (100.0, "depth_100m", "pace_100m"),
    (1_000.0, "depth_1km", "pace_1km"),
    (10_000.0, "depth_10km", "pace_10km"),
];

/// Three copies of a scene of map pieces, bodies and one player, each player named for its distance.
fn far_copies(near: Case, way: DVec3) -> Case {
    let mut case = near;
    let Scene { map, bodies, players, .. } = case.scene.clone();
    let scene = &mut case.scene;
    (scene.map, scene.bodies, scene.players) = Default::default();
    for (distance, name, _) in FAR {
        let there = |point: glam::Vec3| point.as_dvec3() + way * distance;
        scene.map.extend(map.iter().map(|piece| piece.clone().at(there(piece.position))));
        let moved = bodies.iter().map(|body| body.clone().at(there(body.position)));
        scene.bodies.extend(moved.map(|body| named(format!("{}_{name}", body.name), body)));
        let feet = there(players[0].feet).as_vec3();
        scene.players.push(crate::scene::Player { name: name.into(), feet, ..players[0].clone() });
    }
    case
}

fn far_walls() -> Probe {
    simulated(
        "far-walls",
        "100 m, 1 km and 10 km from the origin, a player slides along a wall: its depth, and the \
         least share of its pace along the wall in any tick",
        |draw| {
            let (into, along) =
                libm::sincos([5.0, 30.0, 60.0, 85.0_f64][draw.index() as usize % 4].to_radians());
            let (low, high) = (xyz(0.0, -1.0, -20.0), xyz(1.0, 3.0, 20.0));
            let scene = match draw.chance(0.5) {
                true => on_ground(300).with_map(block(low, high)),
                false => on_ground(300).with_body(plain_box("wall", low, high)),
            };
            let scene =
                scene.with_player(player(xyz(-0.4, 0.0, -10.0), Command::walk(into, along)));
            far_copies(Case::new(scene, draw.yaw()), draw.level_direction()).given(4.0 * along)
        },
        |run, along, record| {
            for (_, name, pace) in FAR {
                record.figure(name, run.depth(name));
                record.figure(pace, run.least(name, |moment| moment.velocity.z / along));
                record.figure("grounded", run.always_grounded(name));
            }
        },
    )
    .cases(4, 96, 4_000)
    .rules(&["move-modes"])
    .figure(metres("depth_100m").at_most(1e-4))
    .figure(metres("depth_1km").at_most(1e-4))
    .figure(metres("depth_10km").at_most(0.001))
    .figure(number("pace_100m").at_least(0.95))
    .figure(number("pace_1km").at_least(0.95))
    .figure(number("pace_10km").at_least(0.95))
    .figure(fact("grounded"))
    .build()
}

fn far_stairs() -> Probe {
    simulated(
        "far-stairs",
        "100 m, 1 km and 10 km from the origin, a player goes up ten stairs: its depth, and its \
         share of the pace on the level",
        |draw| {
            let (rate, pace) =
                ([30, 60, 240][draw.index() as usize % 3], [0.5, 4.0][draw.index() as usize % 2]);
            let scene = Scene::new((8.0 / pace) as u32 * rate).rate(rate);
            let scene = scene.with_map(shuffled(draw, stairs(10, 0.18, 0.28)));
            let scene =
                scene.with_player(player(DVec3::NEG_X * 0.7, Command::walk(pace / 4.0, 0.0)));
            far_copies(Case::new(scene, draw.yaw()), draw.level_direction())
        },
        |run, (), record| {
            for (_, name, pace) in FAR {
                record.figure(name, run.depth(name));
                record.figure(pace, run.travel(name).x / 8.0);
                record.figure("top", run.end(name).position.y);
                record.figure("grounded", run.always_grounded(name));
            }
        },
    )
    .cases(6, 48, 2_400)
    .rules(&["move-modes"])
    .figure(metres("depth_100m").at_most(1e-4))
    .figure(metres("depth_1km").at_most(1e-4))
    .figure(metres("depth_10km").at_most(0.001))
    .figure(number("pace_100m").at_least(0.5))
    .figure(number("pace_1km").at_least(0.5))
    .figure(number("pace_10km").at_least(0.5))
    .figure(metres("top").within(1.8, 0.002))
    .figure(fact("grounded"))
    .build()
}
