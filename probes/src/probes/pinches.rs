//! A player squeezed from the sides, from above and from below.

use firkin_harness::{Draw, Probe, Record};
use glam::{DQuat, DVec3};

use super::kit::*;
use crate::oracle::{Terrain, gap, greatest, least};
use crate::scene::{Command, MapPiece, Scene};
use crate::simulation::player_solid;

/// Metres: one step of an `f32` at the 8 m to which these scenes reach.
const ROUNDING: f64 = 1e-6;

pub fn probes() -> Vec<Probe> {
    vec![corners(), ceilings(), corridors(), troughs(), slants(), chutes()]
}

/// A slab of the map or a fixed body, with a face 16 m wide through `point` that looks along
/// `turned` times +y.
fn with_face(draw: &mut Draw, scene: Scene, point: DVec3, turned: DQuat) -> Scene {
    let (size, centre) = (xyz(16.0, 0.5, 16.0), point - turned * DVec3::Y * 0.25);
    if draw.chance(0.5) {
        return scene.with_map(MapPiece::block(size).at(centre).turned(turned));
    }
    let name = format!("slab{}", scene.bodies.len());
    scene.with_body(fixed(&name, cuboid(size)).at(centre).turned(turned))
}

/// Turns +y to look along z times `side`, `lean` above the level, and then by `yaw`.
fn wall(side: f64, lean: f64, yaw: f64) -> DQuat {
    turn(DVec3::Y, yaw) * turn(DVec3::X, side * (std::f64::consts::FRAC_PI_2 - lean))
}

/// Two seconds on the ground at some tick rate.
fn floor(draw: &mut Draw) -> Scene {
    let rate = draw.pick(&[30, 60, 240]);
    on_ground(2 * rate).rate(rate)
}

/// Adds a player who goes at `angle` from +x and at any pace. The case is given its velocity.
fn going(draw: &mut Draw, scene: Scene, feet: DVec3, angle: f64) -> Case<DVec3> {
    let ((aside, ahead), share) = (libm::sincos(angle), draw.scale(0.05, 1.0));
    let command = Command::walk(ahead * share, aside * share).sprinting();
    let scene = scene.with_player(player(feet, command));
    Case::new(scene, draw.yaw()).given(xyz(ahead, 0.0, aside) * share * 7.0)
}

/// The place on the line y = z = 0 that is about 2 cm short of being pinched.
fn just_short(scene: &Scene) -> DVec3 {
    let terrain = Terrain::new(&scene.map[1..]);
    let is_clear = |feet: &DVec3| {
        let player = player_solid(feet.as_vec3(), false);
        let bodies = scene.bodies.iter().map(|body| gap(&player, &solid(body)));
        least(bodies.chain([terrain.gap(&player, 1.0)])) > 0.02
    };
    (0..).map(|step| DVec3::X * (2.0 - 0.05 * f64::from(step))).find(is_clear).expect("it ends")
}

fn judge_pinch(run: &Run, asked: &DVec3, record: &mut Record) {
    let track = &run.track("player")[1..];
    let moves: Vec<_> = track.windows(2).map(|at| at[1].position - at[0].position).collect();
    let stride = asked.length() / f64::from(run.scene.rate);
    for made in &moves {
        record.figure("too_far", made.with_y(0.0).length() - stride);
        record.figure("thrown_back", -made.dot(asked.normalize()));
    }
    // Rounding a position can make a square turn onto a slow slide look like a turn back.
    let turns_back = |pair: &&[DVec3]| {
        pair[0].dot(pair[1]) < -ROUNDING * greatest([pair[0].length(), pair[1].length()])
    };
    for pair in moves.windows(2).filter(turns_back) {
        record.figure("shiver", least([pair[0].length(), pair[1].length()]));
    }
    record.figure("shiver", 0.0);
    record.figure("depth", run.depth("player"));
    record.figure("lifted", run.most("player", |moment| moment.position.y));
    record.figure("grounded", run.always_grounded("player"));
}

fn pinch(
    name: &'static str,
    about: &'static str,
    generate: fn(&mut Draw) -> Case<DVec3>,
    judge: fn(&Run, &DVec3, &mut Record),
) -> firkin_harness::ProbeBuilder<Case<DVec3>> {
    simulated(name, about, generate, judge)
        .cases(24, 600, 30_000)
        .rules(&["move-pinches"])
        .figure(metres("too_far").at_most(1e-5))
        .figure(metres("thrown_back").at_most(1e-5))
        .figure(metres("shiver").at_most(1e-5))
        .figure(metres("depth").at_most(1e-4))
        .figure(metres("lifted").at_most(0.001))
        .figure(fact("grounded"))
}

fn corners() -> Probe {
    pinch(
        "pinch-corners",
        "Into a corner of 2° to 170°, its walls upright, leaning back or overhanging, a player \
         goes no faster than asked, and is neither thrown back, lifted nor shaken",
        |draw| {
            let (half, mut scene) = (draw.scale(1.0, 85.0).to_radians(), floor(draw));
            for side in [-1.0, 1.0] {
                let lean = if draw.chance(0.5) { 0.0 } else { draw.either_way(0.6) };
                let turned = wall(side, lean, -side * half);
                // It touches a player who stands at the origin.
                let normal = turned * DVec3::Y;
                let ball = DVec3::Y * if lean < 0.0 { 1.5 } else { 0.3 };
                scene = with_face(draw, scene, ball - normal * PLAYER_RADIUS, turned);
            }
            let (feet, angle) = (just_short(&scene), draw.either_way(1.2));
            going(draw, scene, feet, angle)
        },
        judge_pinch,
    )
    .build()
}

fn ceilings() -> Probe {
    pinch(
        "pinch-ceilings",
        "Under a ceiling that comes down at 1° to 85°, a player stops, or slides along with all of \
         its speed that way, and is not pressed into the floor or shaken",
        |draw| {
            let (slope, scene) = (draw.scale(1.0, 85.0).to_radians(), floor(draw));
            let turned = turn(DVec3::Z, std::f64::consts::PI - slope);
            let touch = DVec3::Y * 1.5 - turned * DVec3::Y * PLAYER_RADIUS;
            let scene = with_face(draw, scene, touch, turned);
            let (feet, angle) = (just_short(&scene) + DVec3::NEG_Z * 7.0, draw.range(0.0, 1.4));
            going(draw, scene, feet, angle)
        },
        |run, asked, record| {
            judge_pinch(run, asked, record);
            record.figure("snagged", 2.0 * asked.z - run.travel("player").z);
        },
    )
    .figure(metres("snagged").at_most(0.002))
    .build()
}

fn corridors() -> Probe {
    pinch(
        "pinch-corridors",
        "In a corridor or under a roof with 0.01 mm to 2 cm to spare, a player keeps all of its \
         speed along it, and is not shaken",
        |draw| {
            let (spare, mut scene) = (draw.scale(1e-5, 0.02), floor(draw));
            if draw.index() % 3 > 0 {
                for side in [-1.0, 1.0] {
                    let point = DVec3::Z * -side * (PLAYER_RADIUS + spare / 2.0);
                    scene = with_face(draw, scene, point, wall(side, 0.0, 0.0));
                }
            }
            if draw.index() % 3 < 2 {
                let roof = turn(DVec3::X, std::f64::consts::PI);
                scene = with_face(draw, scene, DVec3::Y * (1.8 + spare), roof);
            }
            let angle = draw.either_way(0.5);
            going(draw, scene, DVec3::NEG_X * 7.0, angle)
        },
        |run, asked, record| {
            judge_pinch(run, asked, record);
            record.figure("snagged", 2.0 * asked.x - run.travel("player").x);
            record.figure("crushed", run.track("player").iter().any(|at| at.sample.crushed));
        },
    )
    .figure(metres("snagged").at_most(0.002))
    .figure(never("crushed"))
    .build()
}

fn troughs() -> Probe {
    simulated(
        "pinch-troughs",
        "Dropped between two slopes too steep to stand on, a player comes to rest on both, walks \
         along them at its own pace, and can jump",
        |draw| {
            let (rate, mut scene) = (draw.pick(&[30, 60, 240]), Scene::new(0));
            for side in [-1.0, 1.0] {
                let turned = wall(side, draw.range(0.05, 0.75), 0.0);
                let touch = DVec3::Y * 0.3 - turned * DVec3::Y * PLAYER_RADIUS;
                scene = with_face(draw, scene, touch, turned);
            }
            let script = idle_player(DVec3::Y * draw.range(0.01, 1.0))
                .starting_at(rate, Command::walk(1.0, 0.0))
                .starting_at(2 * rate, Command::default().jumping());
            let scene = Scene { ticks: 3 * rate, ..scene.rate(rate).with_player(script) };
            Case::new(scene, draw.yaw()).given(rate as usize)
        },
        |run, &rate, record| {
            let track = run.track("player");
            record.figure("shiver", track[rate].position.distance(track[rate - 1].position));
            let walk = &track[rate * 3 / 4..=2 * rate];
            record.figure("grounded", walk.iter().all(|moment| moment.sample.grounded));
            record.figure("walked", track[2 * rate].position.x);
            record.figure("jumped", track[5 * rate / 2].position.y);
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(12, 300, 15_000)
    .rules(&["move-pinches"])
    .figure(metres("shiver").at_most(1e-5))
    .figure(fact("grounded"))
    .figure(metres("walked").within(4.0, 0.002))
    .figure(metres("jumped").at_least(1.25))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn slants() -> Probe {
    simulated(
        "pinch-slants",
        "A player who creeps into a wall at a slant of 2° to 10° keeps its whole skin of 0.5 mm",
        |draw| {
            let scene = floor(draw);
            let scene = with_face(draw, scene, DVec3::Z * -PLAYER_RADIUS, wall(1.0, 0.0, 0.0));
            let (aside, ahead) = libm::sincos(draw.range(2.0, 10.0).to_radians());
            let share = draw.range(0.02, 0.1);
            let creeping = player(DVec3::Z * 0.002, Command::walk(ahead * share, -aside * share));
            Case::new(scene.with_player(creeping), draw.yaw())
        },
        |run, (), record| record.figure("gap", run.least("player", |at| at.position.z)),
    )
    .rules(&["move-pinches"])
    .figure(metres("gap").within(0.0005, 5e-5))
    .build()
}

fn chutes() -> Probe {
    simulated(
        "pinch-chutes",
        "A player who slips from a steep slope onto a less steep one goes sideways by at most half of its fall",
        |draw| {
            let (kink, lower) = (DVec3::Y * 10.0, draw.range(46.0, 60.0).to_radians());
            let upper = lower + draw.range(5.0, 28.0).to_radians();
            let mut scene = floor(draw);
            for slope in [upper, lower] {
                scene = with_face(draw, scene, kink, turn(DVec3::Z, -slope));
            }
            let over_the_slope = turn(DVec3::Z, -upper) * xyz(-draw.range(1.0, 6.0), 0.4, 0.0);
            let scene = scene.with_player(player(kink + over_the_slope, Command::walk(0.0, 0.0)));
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            let dt = 1.0 / f64::from(run.scene.rate);
            for at in run.track("player").windows(2) {
                let fall = (at[0].velocity.y.abs() + GRAVITY * dt) * dt;
                let made = (at[1].position - at[0].position).with_y(0.0).length();
                record.figure("too_far", made - 0.5 * fall);
            }
            record.figure("past_the_kink", 10.0 - run.track("player").last().map_or(10.0, |it| it.position.y));
        },
    )
    .cases(24, 600, 30_000)
    .rules(&["move-pinches"])
    .figure(metres("too_far").at_most(1e-5))
    .figure(metres("past_the_kink").at_least(1.0))
    .build()
}
