//! The events of players and movers.

use firkin_engine::{Actor, ActorEvent, Against, Error, TouchKind};
use firkin_harness::{Probe, Record};
use glam::DVec3;

use super::kit::*;
use crate::scene::{Abilities, Body, Change, Command, Mover, MoverKind, Player, Scene};
use crate::simulation::{OnFirkin, Restorable, Stepper, map};

pub fn probes() -> Vec<Probe> {
    vec![landings(), blows(), sensors()]
}

/// Every event with its tick. Each tick is taken on a server restored from a snapshot, which must
/// know the touches that have begun, and whose each is.
fn events_of(scene: &Scene, record: &mut Record) -> Result<Vec<(u32, ActorEvent)>, Error> {
    let (mut run, mut events) = (OnFirkin::new(scene, map(scene)?)?, Vec::new());
    let stranger =
        firkin_engine::Server::new(crate::simulation::world(scene)?, Default::default())?;
    for tick in 1..=scene.ticks {
        let mut server = stranger.clone();
        server.restore(&run.server().snapshot())?;
        run = run.continued_on(server);
        run.step()?;
        for event in run.server().events() {
            let number = run.server().user_data(event.actor).unwrap_or(NUMBER);
            record.figure("has_its_number", number == NUMBER);
            events.push((tick, *event));
        }
    }
    Ok(events)
}

/// The game's number for every actor here.
const NUMBER: u64 = 0x7654_3210_fedc_ba98;

fn numbered(player: Player) -> Player {
    Player { user_data: NUMBER, ..player }
}

fn reporting(mover: Mover) -> Mover {
    Mover { user_data: NUMBER, reports_contacts: true, ..mover }
}

fn landings() -> Probe {
    queried(
        "actor-landings",
        "A player and a mover fall, cross the seams of the ground and meet a wall. Each has just two \
         events, with the speed of its fall or its walk, and its mass times that",
        |draw| {
            let (height, mass) = (draw.range(0.5, 4.0), draw.scale(20.0, 200.0));
            let own = Abilities { mass: Some(mass as f32), ..Abilities::default() };
            let walker = player(xyz(-9.0, height, draw.either_way(2.0)), Command::walk(1.0, 0.0));
            let mover = villager("mover", xyz(-9.0, height, 5.0)).moving(DVec3::X * 4.0).push_mass(mass);
            let scene = on_ground(180)
                .with_map(block(xyz(1.0, -1.0, -9.0), xyz(2.0, 3.0, 9.0)))
                .with_player(numbered(walker.with(own.into())))
                .with_mover(reporting(mover))
                .with_mover(villager("silent", xyz(-9.0, height, -5.0)));
            Case::new(scene, 0.0).given(((2.0 * GRAVITY * height).sqrt(), mass))
        },
        |_, case, record| {
            let (events, (fall, mass)) = (events_of(&case.scene, record)?, case.given);
            record.figure("events", events.len());
            for (_, event) in events {
                let is_a_landing = event.kind == TouchKind::Underfoot;
                // It is told the speed as the tick began, which is up to a tick's gravity less.
                let (speed, normal) = if is_a_landing { (fall - GRAVITY / 120.0, DVec3::Y) } else { (4.0, DVec3::NEG_X) };
                record.figure("speed_error", f64::from(event.speed) - speed);
                record.figure("mass_error", f64::from(event.impulse / event.speed) / mass - 1.0);
                record.figure("normal_error", event.normal.as_dvec3().distance(normal));
                record.figure("off_the_surface", if is_a_landing { event.point.y } else { event.point.x - 1.0 });
                record.figure("began_on_the_map", event.began && event.against == Against::Map);
            }
            Ok(())
        },
    )
    .rules(&["actor-events"])
    .figure(number("events").exactly(4.0))
    .figure(speed("speed_error").within(0.0, 0.09))
    .figure(number("mass_error").within(0.0, 1e-5))
    .figure(number("normal_error").at_most(1e-4))
    .figure(metres("off_the_surface").within(0.0, 0.002))
    .figure(fact("began_on_the_map"))
    .figure(fact("has_its_number"))
    .build()
}

fn blows() -> Probe {
    queried(
        "actor-blows",
        "In space a ball hits a walker, or a player with a mass. The event has the speed of the ball, \
         and the momentum that it lost",
        |draw| {
            let (mass, speed) = (draw.scale(0.1, 100.0), draw.scale(2.0, 60.0));
            let thrown = Body::new("ball", ball(0.2)).mass(mass).moving(DVec3::X * speed);
            let scene = in_space(60).with_body(thrown.at(xyz(-draw.range(1.0, 2.0), 0.9, 0.0)));
            let own = Abilities { mass: Some(80.0), ..Abilities::default() };
            let (scene, reduced) = match draw.chance(0.5) {
                true => (scene.with_mover(reporting(villager("mover", DVec3::ZERO))), mass),
                false => (scene.with_player(numbered(idle_player(DVec3::ZERO).with(own.into()))), 80.0 * mass / (80.0 + mass)),
            };
            Case::new(scene, 0.0).given((speed, reduced * speed))
        },
        |_, case, record| {
            let (events, (speed, impulse)) = (events_of(&case.scene, record)?, case.given);
            let Some(&(_, first)) = events.first() else { record.fail("there is no event"); return Ok(()) };
            record.figure("speed_error", f64::from(first.speed) / speed - 1.0);
            record.figure("impulse_error", f64::from(first.impulse) / impulse - 1.0);
            record.figure("normal_error", first.normal.as_dvec3().distance(DVec3::X));
            Ok(())
        },
    )
    .cases(16, 200, 8_000)
    .rules(&["actor-events"])
    .figure(number("speed_error").within(0.0, 0.01))
    .figure(number("impulse_error").within(0.0, 0.01))
    .figure(number("normal_error").at_most(1e-3))
    .figure(fact("has_its_number"))
    .build()
}

fn sensors() -> Probe {
    queried(
        "actor-sensors",
        "A player and a projectile cross a sensor 1 cm thick at up to 400 m/s. Each enters it in the \
         tick that its front does, and leaves once. Decor and the dead are not sensed",
        |draw| {
            let (speed, at) = (draw.scale(3.0, 400.0), draw.range(1.0, 2.0));
            let gate = Body { sensor: true, ..fixed("gate", cuboid(xyz(0.01, 9.0, 30.0))).at(DVec3::X * (at + 0.005)) };
            let shot = |name, kind, z| {
                let shot = Mover::new(name, DVec3::splat(0.6), DVec3::Z * z).kind(kind);
                Mover { user_data: NUMBER, ..shot.moving(DVec3::X * speed) }
            };
            let launch = Change { velocity: Some((DVec3::X * speed).as_vec3()), ..Change::default() };
            let scene = in_space(60)
                .with_body(gate)
                .with_player(numbered(idle_player(DVec3::ZERO)))
                .with_player(Player::new("dead", DVec3::Z * 2.0))
                .with_mover(shot("shot", MoverKind::Projectile, 4.0))
                .with_mover(shot("decor", MoverKind::Decor, 6.0))
                .with_change(0, "player", launch.clone())
                .with_change(0, "dead", Change { dead: Some(true), ..launch });
            Case::new(scene, 0.0).given((at - 0.3) / speed * 60.0)
        },
        |_, case, record| {
            let events = events_of(&case.scene, record)?;
            for is_a_player in [true, false] {
                let own = events.iter().filter(|it| matches!(it.1.actor, Actor::Player(_)) == is_a_player);
                let own: Vec<_> = own.map(|(tick, it)| (*tick, it.began, it.kind)).collect();
                let [(tick, true, TouchKind::Sensed), (_, false, TouchKind::Sensed)] = own[..] else {
                    record.fail(format!("the events are {own:?}"));
continue;
                };
                record.figure("ticks_late", f64::from(tick) - case.given);
            }
            Ok(())
        },
    )
    .rules(&["actor-events"])
    .figure(number("ticks_late").at_least(-1e-4).at_most(1.0001))
    .figure(fact("has_its_number"))
    .build()
}
