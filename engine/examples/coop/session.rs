//! A whole game: a server that records it, and a client that guesses ahead and is rolled back.

use std::collections::BTreeSet;
use std::error::Error;
use std::io::Write;

use firkin_engine::{Axis, Server, Struck};

use super::bots::Bot;
use super::level::{PLATEAU, Tag};
use super::rules::{Game, Input};

/// Ticks between the server's packets.
const INTERVAL: u32 = 8;
const MOST_TICKS: u32 = 6_000;

pub struct Report {
    pub ticks: u32,
    /// How often the client had guessed wrong when a packet came.
    pub corrections: u32,
    pub seen: BTreeSet<&'static str>,
}

pub fn play(recording: impl Write + Send + 'static) -> Result<Report, Box<dyn Error>> {
    let (mut host, mut client) = (Game::new()?, Game::new()?);
    host.server.record(recording)?;
    let mut bots = [Bot::join(&mut host.server, -1.5)?, Bot::join(&mut host.server, 1.5)?];
    let mut report = Report { ticks: 0, corrections: 0, seen: BTreeSet::new() };
    let mut guess = Input::default();
    client.server.restore(&host.server.snapshot())?;
    while let Some(task) = bots.iter().find_map(Bot::task) {
        if report.ticks > MOST_TICKS {
            return Err(format!("a player is stuck at {task}").into());
        }
        // A packet has a snapshot, and both players' inputs since.
        let (snapshot, mut inputs) = (host.server.snapshot(), Vec::new());
        let ticks = report.ticks..report.ticks + INTERVAL;
        for tick in ticks.clone() {
            let both = [bots[0].input(&host.server)?, bots[1].input(&host.server)?];
            host.tick(tick, &both)?;
            client.tick(tick, &[both[0], guess])?;
            inputs.push(both);
            report.seen.extend(sights(&host.server));
        }
        report.corrections += u32::from(client.server.snapshot() != host.server.snapshot());
        client.server.restore(&snapshot)?;
        for (tick, both) in ticks.zip(inputs) {
            client.tick(tick, &both)?;
            guess = both[1];
        }
        report.ticks += INTERVAL;
        if client.server.snapshot() != host.server.snapshot() {
            return Err(format!("the client has other bits at tick {}", report.ticks).into());
        }
    }
    host.server.stop_recording()?;
    Ok(report)
}

/// What an onlooker would say is going on.
fn sights(server: &Server) -> impl Iterator<Item = &'static str> {
    let world = server.world();
    let all_ride = |tag: Tag, is_far: fn(&firkin_engine::Body) -> bool| {
        let on = |id| server.players().all(|(_, it)| it.standing_on() == Some(Struck::Body(id)));
        tag.find(world).any(|(id, body)| is_far(body) && on(id))
    };
    let is_carried = |(_, it): (_, &firkin_engine::PlayerState)| {
        it.holding().and_then(|id| world.body(id).ok()).is_some_and(|it| it.position().y > 1.0)
    };
    let is_open = |(id, _)| world.joint_position(id, Axis::AboutX).is_ok_and(|angle| angle > 0.8);
    let sights = [
        ("crates carried", server.players().all(is_carried)),
        ("crates thrown", Tag::Crate.find(world).filter(|it| it.1.position().x > 9.0).count() == 2),
        ("the door opened", world.joints().any(is_open)),
        ("the lift ridden", all_ride(Tag::Lift, |it| it.position().y > 0.8 * PLATEAU)),
        ("the raft ridden", all_ride(Tag::Raft, |it| it.position().x > 42.0)),
        ("players blown back", server.players().all(|(_, it)| it.knockback().length() > 1.0)),
        ("the start streamed out", world.map().pieces().all(|(_, it)| it.user_data() > 1)),
    ];
    sights.into_iter().filter_map(|(what, is_seen)| is_seen.then_some(what))
}
