//! A player on and beside bodies that move.

use firkin_engine::{Error, Server};
use firkin_harness::{Draw, Probe};
use glam::{DVec3, Vec3};

use super::kit::*;
use crate::scene::{Body, BodyKind, Command, Scene, Shape};

pub fn probes() -> Vec<Probe> {
    vec![lifts(), platforms(), jumps(), walls(), obstacles(), oncoming_slabs()]
}

fn machine(name: &str, shape: Shape) -> Body {
    Body::new(name, shape).kind(BodyKind::Kinematic)
}

/// A box or a disc called `deck`, 12 m across, with its top at `height`.
fn deck(draw: &mut Draw, height: f64) -> Body {
    let shape = if draw.chance(0.5) { cuboid(xyz(12.0, 0.2, 12.0)) } else { cylinder(6.0, 0.1) };
    machine("deck", shape).at(DVec3::Y * (height - 0.1))
}

/// Where the player's feet are, in the frame of the deck.
fn on_deck(run: &Run) -> Vec<DVec3> {
    let moments = run.track("player").iter().zip(run.track("deck"));
    let place = |(player, deck): (&Moment, &Moment)| {
        deck.rotation.conjugate() * (player.position + DVec3::Y * PLAYER_RADIUS - deck.position)
    };
    moments.map(place).map(|ankle| ankle - DVec3::Y * (PLAYER_RADIUS + 0.1)).collect()
}

/// Sends the deck's top to y = 3 + 1.5 sin 2t.
fn work_the_lift(tick: u32, server: &mut Server) -> Result<(), Error> {
    let (id, deck) = server.world().bodies().next().expect("the scene has a deck");
    let wanted = 2.9 + 1.5 * libm::sin(2.0 * f64::from(tick + 1) / 60.0);
    let velocity = Vec3::Y * ((wanted - f64::from(deck.position().y)) * 60.0) as f32;
    server.world_mut().set_motion(id, velocity, Vec3::ZERO)
}

fn lifts() -> Probe {
    queried(
        "ride-lifts",
        "For 1,200 ticks an idle rider stays on the deck of a lift at y = 3 + 1.5 sin 2t, which \
         the probe drives. Its camera is owed nothing",
        |draw| {
            let feet = draw.point_within(xyz(2.0, 0.0, 2.0)) + DVec3::Y * 3.0;
            let scene = on_ground(1200).rides(true).with_body(deck(draw, 3.0));
            Case::new(scene.with_player(idle_player(feet)), draw.yaw())
        },
        |_, case, record| {
            let run = Run::driven(case, record, work_the_lift)?;
            on_deck(&run).iter().for_each(|feet| record.figure("off_the_deck", feet.y));
            record.figure("grounded", run.always_grounded("player"));
            record.figure("highest", run.most("player", |moment| moment.position.y));
            record.figure("owed", run.most("player", |moment| moment.sample.lift.abs().into()));
            Ok(())
        },
    )
    .cases(2, 16, 800)
    .rules(&["rides"])
    .figure(metres("off_the_deck").within(0.0, 0.001))
    .figure(fact("grounded"))
    .figure(metres("highest").within(4.5, 0.002))
    .figure(metres("owed").at_most(0.001))
    .build()
}

fn platforms() -> Probe {
    simulated(
        "ride-platforms",
        "A rider keeps its place on a deck that travels, turns and tilts. With riding off, the \
         deck slides from under it",
        |draw| {
            let (rides, feet) = (draw.index() % 3 > 0, draw.level_direction() + DVec3::Y * 4.0);
            let (mut velocity, mut spin) =
                (draw.level_direction() * 2.0, DVec3::Y * draw.either_way(2.0));
            if draw.index() % 3 == 2 {
                velocity = draw.direction() * draw.range(0.0, 8.0);
                spin += draw.level_direction() * 0.3;
            }
            let deck = deck(draw, 4.0).moving(velocity).spinning(spin);
            let scene = Scene::new(120).rides(rides).with_body(deck);
            Case::new(scene.with_player(idle_player(feet)), draw.yaw()).given(rides)
        },
        |run, &rides, record| {
            let places = on_deck(run);
            let slip = if rides { places[120] - places[0] } else { run.travel("player") };
            record.figure("slip", slip.length());
            record.figure("grounded", run.always_grounded("player"));
            record.figure("depth", run.depth("player"));
        },
    )
    .cases(9, 96, 6_000)
    .rules(&["rides", "stand-on-bodies", "server-tick"])
    .figure(metres("slip").at_most(0.001))
    .figure(fact("grounded"))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn jumps() -> Probe {
    simulated(
        "ride-jumps",
        "On a lift going down at 3 m/s, or a deck going any way, a rider jumps as high as on the \
         ground and lands where it left",
        |draw| {
            let velocity = match draw.index() % 2 {
                0 => DVec3::NEG_Y * 3.0,
                _ => draw.direction() * draw.range(0.0, 12.0),
            };
            let idle = Command::default();
            let script =
                idle_player(DVec3::ZERO).starting_at(10, idle.jumping()).starting_at(11, idle);
            let scene = Scene::new(90).rides(true).with_body(deck(draw, 0.0).moving(velocity));
            Case::new(scene.with_player(script), draw.yaw())
        },
        |run, (), record| {
            let places = on_deck(run);
            let highest = crate::oracle::greatest(places.iter().map(|feet| feet.y));
            record.figure("share_of_a_jump", highest / (25.0 / (2.0 * GRAVITY)));
            record.figure("landed_off", places[90].length());
            record.figure("depth", run.depth("player"));
        },
    )
    .rules(&["rides"])
    .figure(number("share_of_a_jump").within(1.0, 0.01))
    .figure(metres("landed_off").at_most(0.002))
    .figure(metres("depth").at_most(1e-4))
    .build()
}

fn walls() -> Probe {
    simulated(
        "ride-walls",
        "A rider who stands on the ground is not taken along by a wall that it touches, which \
         slides past at 5 m/s",
        |draw| {
            let wall = machine("wall", cuboid(xyz(0.5, 3.0, 30.0))).at(xyz(
                0.25 + PLAYER_RADIUS,
                1.5,
                -5.0,
            ));
            let command = Command::walk(draw.pick(&[0.0, 1.0]), 0.0);
            let scene = on_ground(120).rides(true).with_body(wall.moving(DVec3::Z * 5.0));
            Case::new(scene.with_player(player(DVec3::ZERO, command)), draw.yaw())
        },
        |run, (), record| record.figure("moved", run.most("player", |at| at.position.length())),
    )
    .rules(&["rides"])
    .figure(metres("moved").at_most(0.001))
    .build()
}

fn obstacles() -> Probe {
    simulated(
        "ride-obstacles",
        "A deck does not carry its rider through a thin wall, nor leave behind a crate that stands \
         at the rider's back",
        |draw| {
            let pace = if draw.index() % 2 == 0 { draw.range(2.0, 4.0) } else { 40.0 };
            let (velocity, ticks) = (DVec3::X * pace, (240.0 / pace) as u32);
            let load = crate_on(DVec3::NEG_X * 0.71, 0.8, 5.0).moving(velocity);
            let scene = Scene::new(ticks)
                .rides(true)
                .with_map(block(xyz(1.0, 0.1, 1.0), xyz(1.01, 3.0, 3.0)));
            let scene = scene.with_body(deck(draw, 0.0).moving(velocity)).with_body(load);
            let stopped = crate::scene::Player::new("stopped", DVec3::Z * 2.0);
            let scene = scene.with_player(idle_player(DVec3::ZERO)).with_player(stopped);
            Case::new(scene, draw.yaw())
        },
        |run, (), record| {
            record.figure("stopped_at", run.end("stopped").position.x);
            record.figure("depth", run.depth("stopped"));
            record.figure("load_slipped", run.travel("crate").distance(run.travel("deck")));
        },
    )
    .rules(&["rides"])
    .figure(metres("stopped_at").within(0.7, 0.001))
    .figure(metres("depth").at_most(1e-4))
    .figure(metres("load_slipped").at_most(0.002))
    .build()
}

fn oncoming_slabs() -> Probe {
    simulated(
        "oncoming-slabs",
        "An idle player is always ahead of a slab, thick or thin, that comes on at 1.5 m/s",
        |draw| {
            let thickness = draw.scale(0.01, 2.0);
            let slab = machine("slab", cuboid(xyz(thickness, 3.0, 6.0))).moving(DVec3::X * 1.5);
            let slab = slab.at(xyz(-0.5 - thickness / 2.0, 1.5, draw.either_way(2.0)));
            let scene = on_ground(300).rides(draw.chance(0.5)).with_body(slab);
            Case::new(scene.with_player(idle_player(DVec3::ZERO)), draw.yaw()).given(thickness)
        },
        |run, thickness, record| {
            for (player, slab) in run.track("player").iter().zip(run.track("slab")).skip(10) {
                record.figure("ahead", player.position.x - slab.position.x - thickness / 2.0);
            }
            record.figure("grounded", run.always_grounded("player"));
        },
    )
    .rules(&["push-out-order", "server-tick"])
    .figure(metres("ahead").at_least(0.2999).at_most(0.301))
    .figure(fact("grounded"))
    .build()
}
