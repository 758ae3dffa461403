//! One mover against the map and the bodies.

use firkin_harness::{Draw, Probe};
use glam::DVec3;

use super::kit::*;
use crate::oracle::{Terrain, gap, greatest, least};
use crate::scene::{Body, BodyKind, MapPiece, Mover, MoverKind, Scene};
use crate::simulation::mover_solid;

pub fn probes() -> Vec<Probe> {
    vec![walks(), thin_walls(), along_walls(), steps(), slopes(), obstacle_courses(), gives_way()]
}

fn walks() -> Probe {
    simulated(
        "mover-walks",
        "A mover falls as gravity says, lands 1 mm off a floor of small cells, and keeps its \
         level velocity throughout",
        |draw| {
            let (rate, velocity) =
                (draw.pick(&[30, 60, 240]), draw.level_direction() * draw.range(0.1, 5.0));
            let floor = MapPiece::ground(16.0, 0.5).turned(turn(DVec3::Y, draw.yaw()));
            let mover = villager("mover", DVec3::Y * 2.0).moving(velocity);
            Case::new(Scene::new(rate).rate(rate).with_map(floor).with_mover(mover), 0.0)
                .given(velocity)
        },
        |run, velocity, record| {
            let (track, end) = (run.track("mover"), run.end("mover"));
            let halfway = track[track.len() / 2];
            record.figure("fall_error", (halfway.position.y - (2.9 - GRAVITY / 8.0)).abs());
            record.figure("travel_error", run.travel("mover").with_y(0.0).distance(*velocity));
            record.figure("skin", end.position.y - 0.9);
            record.figure(
                "landed",
                end.sample.grounded && end.velocity.y == 0.0 && !halfway.sample.grounded,
            );
        },
    )
    .rules(&["mover-sweep"])
    .figure(metres("fall_error").at_most(1e-4))
    .figure(metres("travel_error").at_most(1e-4))
    .figure(metres("skin").within(0.001, 1e-5))
    .figure(fact("landed"))
    .build()
}

/// A wall across `way`, 3 m from the origin and at most 5 cm thick.
fn with_thin_wall(draw: &mut Draw, scene: Scene, way: DVec3) -> Scene {
    let thickness = draw.scale(0.002, 0.05);
    let centre = way * (3.0 + thickness / 2.0);
    let size = DVec3::splat(40.0) - way.abs() * (40.0 - thickness);
    let facing = DVec3::Y.cross(way).try_normalize().map_or(glam::DQuat::IDENTITY, |axis| {
        turn(axis, std::f64::consts::FRAC_PI_2 * draw.pick(&[-1.0, 1.0]))
    });
    let wall = |shape| fixed("wall", shape).turned(facing).at(centre);
    match draw.below(6) {
        0 => scene.with_map(MapPiece::block(size).at(centre)),
        1 if way.y == 0.0 => {
            scene.with_map(MapPiece::ground(8.0, 1.0).turned(facing).at(way * 3.0))
        }
        2 => scene.with_body(wall(cylinder(20.0, thickness / 2.0))),
        3 => scene.with_body(wall(cuboid(xyz(40.0, thickness, 40.0))).kind(BodyKind::Kinematic)),
        4 => scene.with_map(MapPiece::bound(-way).at(way * 3.0)),
        _ => scene.with_body(fixed("wall", cuboid(size)).at(centre)),
    }
}

fn thin_walls() -> Probe {
    simulated(
        "mover-thin-walls",
        "At up to 500 m/s along any axis, a mover of any kind stops 1 mm short of a thin wall \
         of any kind",
        |draw| {
            let way = draw.pick(&DVec3::AXES) * draw.pick(&[-1.0, 1.0]);
            let (rate, size) = (draw.pick(&[10, 60, 240]), draw.scale(0.01, 2.0));
            let kinds =
                [MoverKind::Walker, MoverKind::Projectile, MoverKind::Sensor, MoverKind::Decor];
            let mover = Mover::new("mover", DVec3::splat(size), draw.point_within(DVec3::ONE));
            let mover = mover.kind(draw.pick(&kinds)).moving(way * draw.scale(10.0, 499.0));
            let scene = with_thin_wall(draw, in_space(rate / 2).rate(rate), way);
            Case::new(scene.with_mover(mover), 0.0).given((way, size))
        },
        |run, &(way, size), record| {
            record.figure(
                "short_by",
                3.0 - size / 2.0 - run.most("mover", |moment| moment.position.dot(way)),
            );
        },
    )
    .cases(64, 2_000, 100_000)
    .rules(&["mover-sweep"])
    .figure(metres("short_by").within(0.001, 1e-5))
    .build()
}

fn along_walls() -> Probe {
    simulated(
        "mover-wall-slides",
        "Pressed at flush blocks or bodies, even from a start that touches them, a mover keeps \
         all of its speed along them",
        |draw| {
            let cubes = (-8..9).map(|z| xyz(0.5, 0.5, f64::from(z)));
            let scene = match draw.index() % 2 {
                0 => cubes.fold(on_ground(120), |scene, at| {
                    scene.with_map(MapPiece::block(DVec3::ONE).at(at))
                }),
                _ => cubes.fold(on_ground(120), |scene, at| {
                    scene.with_body(fixed(&format!("cube{}", at.z), cuboid(DVec3::ONE)).at(at))
                }),
            };
            let velocity = xyz(draw.range(0.0, 4.0), 0.0, draw.scale(0.02, 4.0));
            let mover =
                villager("mover", xyz(draw.pick(&[-0.4, -0.45]), 0.0, draw.range(-0.95, -0.9)))
                    .moving(velocity);
            Case::new(scene.with_mover(mover), 0.0).given(velocity.z)
        },
        |run, along, record| {
            record.figure("travel_error", (run.travel("mover").z - 2.0 * along).abs());
            record.figure("lifted", run.most("mover", |moment| moment.position.y - 0.9));
            record.figure("depth", run.depth("mover"));
        },
    )
    .rules(&["mover-sweep"])
    .figure(metres("travel_error").at_most(1e-4))
    .figure(metres("lifted").at_most(0.0011))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn steps() -> Probe {
    simulated(
        "mover-steps",
        "A mover walks over a block, a box or a pipe of up to 0.55 m without leaving the \
         ground, and is stopped by a taller block",
        |draw| {
            let is_low = draw.index() % 2 == 0;
            let height = if is_low { draw.range(0.01, 0.55) } else { draw.range(0.552, 1.0) };
            let (low, high) = (xyz(0.0, 0.0, -8.0), xyz(1.0, height, 8.0));
            let (rate, pace) = (draw.pick(&[30, 60, 240]), draw.range(1.0, 6.0));
            let scene = on_ground((4.0 / pace * f64::from(rate)) as u32).rate(rate);
            let is_a_pipe = is_low && draw.chance(0.3);
            let scene = match draw.chance(0.5) {
                _ if is_a_pipe => scene.with_body(
                    fixed("pipe", cylinder(height / 2.0, 8.0)).turned(along_z()).at(xyz(
                        0.5,
                        height / 2.0,
                        0.0,
                    )),
                ),
                true => scene.with_map(block(low, high)),
                false => scene.with_body(plain_box("step", low, high)),
            };
            let yaw = if draw.chance(0.5) { draw.yaw() } else { 0.0 };
            let mover = villager("mover", DVec3::NEG_X).moving(DVec3::X * pace);
            Case::new(scene.with_mover(mover), yaw).given((is_low.then_some(height), is_a_pipe))
        },
        |run, &(height, is_a_pipe), record| {
            let top = run.most("mover", |moment| moment.position.y - 0.9);
            record.figure("height_error", (top - height.unwrap_or(0.0)).abs());
            record.figure("as_ruled", (run.end("mover").position.x > 2.0) == height.is_some());
            record.figure("grounded", is_a_pipe || run.always_grounded("mover"));
            record.figure("depth", run.depth("mover"));
        },
    )
    .cases(24, 400, 20_000)
    .rules(&["mover-step"])
    .figure(metres("height_error").at_most(0.0011))
    .figure(fact("as_ruled"))
    .figure(fact("grounded"))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn slopes() -> Probe {
    simulated(
        "mover-slopes",
        "A mover walks up and down slopes of up to 44° at full speed and on the ground. It \
         cannot climb one of 46° or more, and slides off it",
        |draw| {
            let is_walkable = draw.index() % 2 == 0;
            let degrees = if is_walkable { draw.range(1.0, 44.0) } else { draw.range(46.0, 85.0) };
            let slope = libm::tan(degrees.to_radians());
            let climber = villager("climber", xyz(-1.0, 0.0, -3.0)).moving(DVec3::X * 3.0);
            let up = least([3.0, 2.0 / slope]);
            let dropped = villager("dropped", xyz(up - 0.57, up * slope + 0.1, 3.0));
            let dropped = dropped.moving(DVec3::NEG_X * if is_walkable { 2.0 } else { 0.0 });
            let scene =
                Scene::new(120).with_map(ramp(degrees)).with_mover(climber).with_mover(dropped);
            Case::new(scene, draw.yaw()).given(is_walkable)
        },
        |run, &is_walkable, record| {
            let has_climbed = (run.travel("climber").x - 6.0).abs() < 0.001;
            let was_refused = run.most("climber", |moment| moment.position.y) < 0.902;
            record.figure("as_ruled", if is_walkable { has_climbed } else { was_refused });
            record.figure("grounded", run.always_grounded("climber"));
            let landed = run.track("dropped").iter().skip_while(|moment| !moment.sample.grounded);
            record.figure(
                "stayed_down",
                landed.clone().all(|moment| moment.sample.grounded) && landed.count() > 0,
            );
            record.figure("bottom", run.end("dropped").position.y - 0.9);
            record.figure("depth", run.deepest());
        },
    )
    .cases(16, 200, 10_000)
    .rules(&["mover-step"])
    .figure(fact("as_ruled"))
    .figure(fact("grounded"))
    .figure(fact("stayed_down"))
    .figure(metres("bottom").at_most(0.0011))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

const ON_A_BODY: &str = "a mover that stood on a body";

/// Eight movers of any size set off among twelve fixed shapes and four tilted slabs, in a fence.
fn obstacle_course(draw: &mut Draw) -> Case {
    let walls = fence(4.0, 0.05).map(|(low, high)| block(low, high));
    let mut scene = walls.into_iter().fold(on_ground(150), Scene::with_map);
    for index in 0..12 {
        let body = fixed(&format!("body{index}"), draw.shape(index % KINDS, 0.1, 0.7));
        let at = draw.point_within(xyz(3.5, 0.5, 3.5));
        scene = scene.with_body(body.at(at).turned(draw.rotation()));
    }
    for _ in 0..4 {
        let slab = MapPiece::block(xyz(2.0, 0.1, 1.5)).at(draw.point_within(xyz(3.0, 0.5, 3.0)));
        scene = scene.with_map(slab.turned(draw.rotation()));
    }
    // The movers do not turn with the scene, so they are placed once it has.
    let mut case = Case::new(scene, draw.yaw());
    let (terrain, turned) = (Terrain::new(&case.scene.map), case.unturned().conjugate());
    let scene = &mut case.scene;
    while scene.movers.len() < 8 {
        let size = DVec3::splat(0.7) + draw.point_within(DVec3::splat(0.5));
        let at = turned * draw.point_within(xyz(3.0, 1.0, 3.0)) + DVec3::Y * 1.7;
        let mover = Mover::new(format!("mover{}", scene.movers.len()), size, at);
        let shape = mover_solid(&mover, mover.position);
        if terrain.depth(&shape) == 0.0
            && scene.bodies.iter().all(|it| gap(&shape, &solid(it)) > 0.0)
        {
            let mover = mover.moving(draw.level_direction() * draw.scale(0.2, 8.0));
            scene.movers.push(mover.push_mass(draw.scale(0.1, 10.0)));
        }
    }
    case
}

fn obstacle_courses() -> Probe {
    simulated(
        "mover-courses",
        "Movers walk, fall and shove each other among turned shapes of every kind, and never \
         enter one or leave the fence",
        obstacle_course,
        |run, (), record| {
            record.figure("depth", run.most_of_movers(|moment| moment.sample.in_solids));
            record.figure(
                "farthest",
                run.most_of_movers(|moment| moment.position.with_y(0.0).abs().max_element()),
            );
            let heights = run.movers().iter().zip(&run.scene().movers).map(|(track, mover)| {
                let standing = track.iter().filter(|moment| moment.sample.grounded);
                greatest(standing.map(|moment| moment.position.y - f64::from(mover.size.y) / 2.0))
            });
            if greatest(heights) > 0.3 {
                record.reach(ON_A_BODY);
            }
        },
    )
    .cases(4, 100, 5_000)
    .rules(&["mover-sweep", "crowd-clamp"])
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("farthest").at_most(4.0))
    .must_reach(ON_A_BODY)
    .build()
}

fn gives_way() -> Probe {
    simulated(
        "mover-bodies",
        "A mover does not push a light crate or wake it. A lift raises a mover and a door \
         shoves one, each a tick behind",
        |draw| {
            let pace = draw.range(0.5, 3.0);
            let machine = |name, size, at, way: DVec3| {
                Body::new(name, cuboid(size)).kind(BodyKind::Kinematic).at(at).moving(way * pace)
            };
            let scene = on_ground(90)
                .with_body(crate_on(DVec3::X * 2.0, 0.8, 1.0))
                .with_body(machine("lift", xyz(3.0, 0.2, 3.0), xyz(0.0, 0.1, 5.0), DVec3::Y))
                .with_body(machine("door", xyz(0.2, 3.0, 3.0), xyz(-0.7, 1.6, -5.0), DVec3::X))
                .with_mover(villager("pusher", DVec3::NEG_X).moving(DVec3::X * 3.0))
                .with_mover(villager("raised", xyz(0.0, 0.201, 5.0)))
                .with_mover(villager("shoved", xyz(0.0, 0.0, -5.0)));
            Case::new(scene, draw.yaw()).given(pace)
        },
        |run, pace, record| {
            record.figure("crate_moved", run.travel("crate").length());
            record.figure(
                "crate_slept",
                run.track("crate")[40..].iter().all(|moment| moment.sample.asleep),
            );
            record.figure(
                "ticks_behind",
                (run.travel("lift").y - run.travel("raised").y) * 60.0 / pace,
            );
            record.figure("ticks_deep", run.depth("shoved") * 60.0 / pace);
            record
                .figure("ahead_of_door", run.end("shoved").position.x - run.end("door").position.x);
        },
    )
    .rules(&["mover-sweep"])
    .figure(metres("crate_moved").at_most(1e-4))
    .figure(fact("crate_slept"))
    .figure(number("ticks_behind").within(1.0, 0.01))
    .figure(number("ticks_deep").at_most(1.01))
    .figure(metres("ahead_of_door").at_least(0.44))
    .build()
}
