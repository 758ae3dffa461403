//! The first map, as baked from `maps/first_map.py`: its props, and players among them.

use std::sync::LazyLock;

use firkin_engine::level::Level;
use firkin_harness::{Draw, Probe, Record};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::kit::*;
use crate::oracle::{Solid, Terrain, gap, greatest, least};
use crate::scene::{Body, Check, Column, Command, Scene};
use crate::simulation::player_solid;

static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    Level::from_bytes(include_bytes!("../../maps/first-map.world")).expect("the first map loads")
});
static MAP: LazyLock<Terrain> = LazyLock::new(|| Terrain::new(&first_map(0).map));

/// Ticks by which every prop is asleep.
const SETTLED: u32 = 90;
const LYING: [&str; 2] = ["barrel.lying.0", "barrel.lying.1"];
const BALL: &str = "cannon-ball";

pub fn probes() -> Vec<Probe> {
    vec![settling(), rolling(), prop_walks(), spawn_sprints(), spawned_in_a_barrel()]
}

fn first_map(ticks: u32) -> Scene {
    Scene::of_level(&LEVEL, ticks)
}

fn is_a_barrel(body: &&Body) -> bool {
    body.name.starts_with("barrel")
}

/// The height of the terrain, which is the largest mesh. Past its edge there is none: NaN.
fn ground_at(place: DVec2) -> f64 {
    let terrain = LEVEL.meshes.iter().max_by_key(|mesh| mesh.triangles.len());
    let terrain = terrain.expect("the first map has a terrain");
    let height = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|at| terrain.vertices[at as usize].as_dvec3());
        let area = |from: DVec3, to: DVec3| (to.xz() - place).perp_dot(from.xz() - place);
        let shares = DVec3::new(area(b, c), area(c, a), area(a, b));
        (shares.min_element() >= 0.0).then(|| shares.dot(xyz(a.y, b.y, c.y)) / shares.element_sum())
    };
    terrain.triangles.iter().find_map(height).unwrap_or(f64::NAN)
}

/// How far the player is in the map, or under its terrain, where an overlap no longer shows.
fn feet_sink(run: &Run) -> f64 {
    run.most("player", |moment| {
        let player = player_solid(moment.sample.position, moment.sample.crouched);
        greatest([MAP.depth(&player), ground_at(moment.position.xz()) - moment.position.y])
    })
}

fn settling() -> Probe {
    simulated(
        "first-map-settles",
        "The first map's 20 props come to rest where they were put, and sleep. A game that loads \
         the file gets the same bits",
        |_| Case::new(first_map(SETTLED), 0.0),
        |run, (), record| {
            let props = &run.scene.bodies;
            record.figure("props", props.len());
            record.figure("barrels", props.iter().filter(is_a_barrel).count());
            record.figure("asleep", run.all_asleep());
            record.figure("depth", run.deepest());
            let strays = props.iter().map(|prop| run.travel(&prop.name).xz().length());
            record.figure("strayed", greatest(strays));

            let mut world = LEVEL.world().expect("a level that was read makes a world");
            (0..SETTLED).for_each(|_| world.step());
            let is_alike = world.bodies().zip(props).all(|((_, body), prop)| {
                let end = run.end(&prop.name).sample;
                (body.position(), body.rotation()) == (end.position, end.rotation)
            });
            record.figure("as_a_game_loads_it", is_alike && world.bodies().count() == props.len());
        },
    )
    .cases(1, 1, 1)
    .rules(&["first-map"])
    .figure(number("props").exactly(20.0))
    .figure(number("barrels").exactly(5.0))
    .figure(fact("asleep"))
    .figure(metres("depth").at_most(0.001))
    .figure(metres("strayed").at_most(0.005))
    .figure(fact("as_a_game_loads_it"))
    .build()
}

fn rolling() -> Probe {
    simulated(
        "first-map-rolls",
        "The two lying barrels and the cannon ball are given 2 m/s, one way or the other. The \
         barrels roll on without slip, and outlast the ball",
        |draw| {
            let mut scene = first_map(300);
            let is_pushed = |body: &&mut Body| body.name == BALL || LYING.contains(&&*body.name);
            for body in scene.bodies.iter_mut().filter(is_pushed) {
                body.velocity.x = if draw.index() % 2 == 0 { 2.0 } else { -2.0 };
            }
            Case::new(scene, 0.0)
        },
        |run, (), record| {
            let ball = run.end(BALL).velocity.length();
            record.figure("ball_speed", ball);
            for name in LYING {
                record.figure("travel", run.travel(name).length());
                record.figure("lead_over_ball", run.end(name).velocity.length() - ball);
                let slip = |it: &Moment| it.velocity.length() - it.spin.length() * BARREL_RADIUS;
                let slips = run.track(name)[30..].iter().map(|moment| slip(moment).abs());
                record.figure("slip", greatest(slips));
            }
        },
    )
    .cases(2, 2, 2)
    .rules(&["first-map"])
    .figure(metres("travel").at_least(3.0))
    .figure(speed("slip").at_most(0.005))
    .figure(speed("lead_over_ball").at_least(0.0))
    .figure(speed("ball_speed").within(0.6, 0.05))
    .build()
}

/// A place on level ground, clear of everything, from which to walk at `target`; and the way there.
fn approach(draw: &mut Draw, scene: &Scene, target: &Body) -> (DVec3, DVec3) {
    loop {
        let (way, aside) = (draw.level_direction(), draw.either_way(0.3));
        let aim = target.position.as_dvec3().with_y(0.0) + way.cross(DVec3::Y) * aside;
        let feet = aim - way * draw.range(1.2, 2.2);
        let player = player_solid(feet.as_vec3(), false);
        let nearest = least(scene.bodies.iter().map(|body| gap(&player, &solid(body))));
        if nearest > 0.05 && ground_at(feet.xz()) == 0.0 && MAP.depth(&player) < 1e-6 {
            return (feet, way);
        }
    }
}

const MOVED: &str = "a prop that was pushed along";
const STOOD: &str = "a prop that would not be moved";

fn prop_walks() -> Probe {
    simulated(
        "prop-walks",
        "A player walks or sprints into each of the first map's settled props, from any side, \
         and goes on for two seconds",
        |draw| {
            let scene = first_map(SETTLED + 120);
            let count = scene.bodies.len() as u64;
            let target = scene.bodies[(draw.index() % count) as usize].clone();
            let (feet, way) = approach(draw, &scene, &target);
            let sprint = (draw.index() + draw.index() / count) % 2 == 1;
            let command = Command { sprint, ..Command::walk(way.x, way.z) };
            let scene = scene
                .with_player(idle_player(feet).starting_at(SETTLED, command))
                .with_check(Check::at_most("player", Column::Depth, 0.0005));
            Case::new(scene, 0.0).given(target.name)
        },
        |run, name, record| {
            record.figure("feet_sink", feet_sink(run));
            record.figure("depth", run.depth("player"));
            let (prop, player) = (run.track(name), run.track("player"));
            record.figure("settled", prop[SETTLED as usize].sample.asleep);

            let body = run.scene.bodies.iter().find(|body| body.name == *name);
            let body = body.expect("it was chosen from the scene");
            let apart = |(prop, player): (&Moment, &Moment)| {
                let prop = Solid::of_shape(&body.shape, prop.sample.position, prop.sample.rotation);
                gap(&prop, &player_solid(player.sample.position, false))
            };
            let has_moved = run.travel(name).length() > 0.1;
            record.figure("met", has_moved || least(prop.iter().zip(player).map(apart)) < 0.05);
            record.reach(if has_moved { MOVED } else { STOOD });
        },
    )
    .cases(20, 160, 16_000)
    .rules(&["first-map"])
    .figure(metres("feet_sink").at_most(0.0005))
    .figure(metres("depth").at_most(0.0005))
    .figure(fact("settled"))
    .figure(fact("met"))
    .must_reach(MOVED)
    .must_reach(STOOD)
    .build()
}

const SWAM: &str = "a swim in the pool";
const CLIMBED: &str = "a climb up the slopes";
const STEPPED: &str = "a run over the stairs";

fn mark_the_way(run: &Run, record: &mut Record) {
    for Moment { position, sample, .. } in run.track("player") {
        if sample.swimming {
            record.reach(SWAM);
        } else if sample.grounded && position.y > 1.0 {
            record.reach(if ground_at(position.xz()) > 0.0 { CLIMBED } else { STEPPED });
        }
    }
}

fn spawn_sprints() -> Probe {
    simulated(
        "spawn-sprints",
        "From each of the first map's spawn markers, a player sprints for 180 ticks: first the \
         way that it faces, and then any way",
        |draw| {
            let (count, any_way) = (LEVEL.spawns.len() as u64, draw.level_direction());
            let spawn = &LEVEL.spawns[(draw.index() % count) as usize];
            let way = if draw.index() < count { spawn.facing.as_dvec3() } else { any_way };
            let sprinter = player(spawn.feet.as_dvec3(), Command::walk(way.x, way.z).sprinting());
            Case::new(first_map(180).with_player(sprinter), 0.0)
        },
        |run, (), record| {
            record.figure("feet_sink", feet_sink(run));
            record.figure("depth", run.depth("player"));
            record.figure("travel", run.travel("player").length());
            mark_the_way(run, record);
        },
    )
    .cases(8, 64, 6_400)
    .rules(&["first-map"])
    .figure(metres("feet_sink").at_most(0.0005))
    .figure(metres("depth").at_most(0.0005))
    .figure(metres("travel"))
    .must_reach(SWAM)
    .must_reach(CLIMBED)
    .must_reach(STEPPED)
    .build()
}

fn spawned_in_a_barrel() -> Probe {
    simulated(
        "first-map-spawn-inside",
        "A player who is put inside one of the first map's barrels gets out of it, and stays \
         above the terrain",
        |draw| {
            let scene = first_map(60);
            let barrels: Vec<_> = scene.bodies.iter().filter(is_a_barrel).collect();
            let middle = barrels[draw.index() as usize % barrels.len()].position.as_dvec3();
            let aside = draw.point_within(xyz(0.4, 0.0, 0.4));
            let feet = middle.with_y(0.0) + if draw.index() < 5 { DVec3::ZERO } else { aside };
            Case::new(scene.with_player(idle_player(feet)), 0.0)
        },
        |run, (), record| {
            record.figure("start_depth", run.track("player")[0].sample.depth);
            record.figure("feet_sink", feet_sink(run));
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(5, 60, 6_000)
    .rules(&["first-map"])
    .figure(metres("start_depth").at_least(0.1))
    .figure(metres("feet_sink").at_most(0.0005))
    .figure(metres("depth").at_most(0.0005))
    .build()
}
