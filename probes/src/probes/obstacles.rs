//! What must not hinder a player or a mover, nor speed it up, at any size, angle and rate.

use firkin_harness::Probe;
use glam::DVec3;

use super::kit::*;
use crate::scene::{Abilities, Body, BodyKind, Command, MapPiece, Mover, Scene};

pub fn probes() -> Vec<Probe> {
    vec![leaning_walls(), doorways(), turned_walls(), cans(), platforms(), paddles(), grazes()]
}

fn for_seconds(seconds: u32, rate: u32) -> Scene {
    Scene::new(seconds * rate).rate(rate).with_map(MapPiece::ground(80.0, 20.0))
}

fn leaning_walls() -> Probe {
    simulated(
        "leaning-walls",
        "Beside a wall that leans over it by θ, up to 20°, a jump reaches at least cos²θ of its height",
        |draw| {
            let (rate, lean) = (any_rate(draw), draw.scale(0.05, 20.0).to_radians());
            let wall = MapPiece::block(xyz(1.0, 12.0, 8.0)).turned(turn(DVec3::Z, lean)).at(DVec3::X * 2.0);
            let idle = Command::default();
            let script = player(DVec3::ZERO, Command::walk(1.0, 0.0))
                .starting_at(rate, idle.jumping())
                .starting_at(rate + 1, idle);
            Case::new(for_seconds(2, rate).with_map(wall).with_player(script), draw.yaw()).given(lean)
        },
        |run, &lean, record| {
            let expected = 25.0 / (2.0 * GRAVITY) * libm::cos(lean) * libm::cos(lean);
            record.figure("share_of_a_jump", run.most("player", |it| it.position.y) / expected);
            record.figure("depth", run.deepest());
        },
    )
    .rules(&["move-modes"])
    .figure(number("share_of_a_jump").at_least(0.995).at_most(1.14))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn doorways() -> Probe {
    simulated(
        "doorways",
        "A player and a mover step over a sill into a doorway that clears their heads by as little as 1 cm",
        |draw| {
            let (rate, sill, spare) = (any_rate(draw), draw.range(0.02, 0.34), draw.scale(0.01, 0.3));
            let (pace, slant) = (draw.range(0.5, 1.0), draw.either_way(0.5));
            let heading = xyz(libm::cos(slant), 0.0, libm::sin(slant)) * pace;
            let scene = for_seconds(2, rate)
                .with_map(block(xyz(1.0, -1.0, -20.0), xyz(12.0, sill, 20.0)))
                .with_map(block(xyz(1.0, sill + 1.8 + spare, -20.0), xyz(12.0, 4.0, 20.0)))
                .with_player(player(DVec3::ZERO, Command::walk(heading.x, heading.z)))
                .with_mover(villager("mover", DVec3::Y * 0.001).moving(heading * 4.0));
            Case::new(scene, 0.0).given(heading.x * 8.0)
        },
        |run, walk, record| {
            ["player", "mover"].into_iter().for_each(|name| record.figure("share_of_its_walk", run.travel(name).x / walk));
            record.figure("depth", run.deepest());
        },
    )
    .cases(16, 200, 8_000)
    .rules(&["move-modes", "mover-step"])
    .figure(number("share_of_its_walk").at_least(0.9).at_most(1.001))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn turned_walls() -> Probe {
    simulated(
        "turned-walls",
        "A mover of any size keeps the part of its velocity that is along a wall, however that is turned",
        |draw| {
            let (width, speed, slant) = (draw.scale(0.1, 1.5), draw.scale(0.5, 10.0), draw.range(0.05, 1.3));
            let mover = Mover::new("mover", xyz(width, 1.8, width), xyz(0.0, 0.901, -0.75 * width));
            let velocity = xyz(libm::cos(slant), 0.0, libm::sin(slant)) * speed;
            let wall = block(xyz(-30.0, 0.0, 0.0), xyz(30.0, 3.0, 1.0));
            let scene = for_seconds(2, any_rate(draw)).with_map(wall).with_mover(mover.moving(velocity));
            Case::new(scene, draw.yaw()).given(velocity.x * 2.0)
        },
        |run, slide, record| {
            record.figure("share_of_its_slide", run.travel("mover").x / slide);
            record.figure("depth", run.deepest());
        },
    )
    .rules(&["mover-sweep"])
    .figure(number("share_of_its_slide").within(1.0, 0.01))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn cans() -> Probe {
    simulated(
        "cans-underfoot",
        "A player who rides, with a mass or without, walks over a can or a ball no faster than it asks",
        |draw| {
            let radius = draw.range(0.02, 0.1);
            let (shape, turned) = (if draw.chance(0.5) { cylinder(radius, 1.5 * radius) } else { ball(radius) }, draw.chance(0.5));
            let can = Body::new("can", shape).mass(draw.scale(0.05, 2.0));
            let can = if turned { can.turned(along_z()) } else { can };
            let can = lowest_at(can.at(xyz(draw.range(1.0, 2.0), 0.0, draw.either_way(0.25))), 0.0);
            let own = Abilities { mass: draw.chance(0.5).then_some(80.0), ..Abilities::default() };
            let walker = player(DVec3::ZERO, Command::walk(1.0, 0.0)).with(own.into());
            Case::new(for_seconds(2, any_rate(draw)).rides(true).with_body(can).with_player(walker), draw.yaw())
        },
        |run, (), record| {
            record.figure("walked", run.travel("player").with_y(0.0).length());
            record.figure("carried", run.most("player", |it| it.sample.carried.into()));
        },
    )
    .cases(16, 200, 8_000)
    .rules(&["rides"])
    .figure(metres("walked").at_most(8.1))
    .figure(never("carried"))
    .build()
}

fn platforms() -> Probe {
    simulated(
        "mover-platforms",
        "A mover keeps its place on a platform that travels any way at up to 8 m/s, and turns",
        |draw| {
            let (rate, place) = (any_rate(draw), draw.level_direction() * draw.range(0.0, 2.0));
            let deck = Body::new("deck", cuboid(xyz(8.0, 0.2, 8.0)))
                .kind(BodyKind::Kinematic)
                .at(DVec3::Y * -0.1);
            let deck = deck
                .moving(draw.direction() * draw.range(0.0, 8.0))
                .spinning(DVec3::Y * draw.either_way(2.0));
            let scene = Scene::new(2 * rate).rate(rate).rides(true).with_body(deck);
            Case::new(scene.with_mover(villager("mover", place + DVec3::Y * 0.001)), 0.0)
                .given(place + DVec3::Y * 1.001)
        },
        |run, &place, record| {
            let [mover, deck] = ["mover", "deck"].map(|name| run.end(name));
            record.figure(
                "slip",
                (deck.rotation.conjugate() * (mover.position - deck.position)).distance(place),
            );
        },
    )
    .rules(&["rides"])
    .figure(metres("slip").at_most(0.002))
    .build()
}

fn paddles() -> Probe {
    simulated(
        "thin-paddles",
        "A paddle as thin as 2 mm, at up to 100 rad/s, never gets past a player that it can reach",
        |draw| {
            let (rate, spin, arm) =
                (draw.pick(&[10, 20, 60, 240]), draw.scale(2.0, 100.0), draw.range(0.8, 1.5));
            let blade = cuboid(xyz(
                2.0 * draw.range(2.0, 4.0),
                draw.scale(0.5, 6.0),
                draw.scale(0.002, 0.2),
            ));
            let paddle = Body::new("paddle", blade).kind(BodyKind::Kinematic).at(DVec3::Y * 0.9);
            let paddle =
                paddle.turned(turn(DVec3::Y, -draw.range(0.8, 2.3))).spinning(DVec3::Y * spin);
            let ticks = (7.0 / spin * f64::from(rate)).ceil() as u32;
            let scene = Scene { ticks, ..for_seconds(1, rate) }.with_body(paddle);
            Case::new(scene.with_player(idle_player(DVec3::X * arm)), draw.yaw())
        },
        |run, (), record| {
            let crate::scene::Shape::Box { size } = run.scene.bodies[0].shape else { return };
            for (player, paddle) in run.track("player").iter().zip(run.track("paddle")) {
                let place = paddle.rotation.conjugate() * player.position;
                // Until it has gone round the tip, it is still on the side that it was struck from.
                let is_within = place.with_y(0.0).length() < f64::from(size.x) / 2.0;
                record.figure(
                    "is_passed",
                    is_within && (place.z > 0.0 || place.x < 0.0 && place.z > -0.3),
                );
            }
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(16, 200, 8_000)
    .rules(&["giving-way"])
    .figure(never("is_passed"))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn grazes() -> Probe {
    simulated(
        "grazes",
        "A thin blade that goes by within a tick, and clips a player by as little as 4 mm, moves it aside",
        |draw| {
            let (clip, speed) = (draw.scale(0.004, 0.02), draw.range(80.0, 150.0));
            let blade = Body::new("blade", cuboid(xyz(2.0, 1.0, 0.002))).kind(BodyKind::Kinematic);
            let start = xyz(1.0 + PLAYER_RADIUS - clip, 0.9, -draw.range(0.4, 0.9));
            let scene = on_ground(2).with_body(blade.at(start).moving(DVec3::Z * speed));
            Case::new(scene.with_player(idle_player(DVec3::ZERO)), draw.yaw()).given(clip)
        },
        |run, clip, record| record.figure("left_in_its_way", clip + run.travel("player").x),
    )
    .cases(32, 200, 8_000)
    .rules(&["giving-way"])
    .figure(metres("left_in_its_way").at_most(0.002))
    .build()
}
