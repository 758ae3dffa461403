//! A client that predicts ahead of a server, and rolls back whenever a snapshot arrives.
//!
//! The client knows its own player's commands at once, and the other player's only from snapshots.
//! So it is wrong for a while each time that the other does something new, and then is right again
//! to the last bit. Run it with `cargo run -p firkin-engine --example prediction`.

use std::collections::VecDeque;

use firkin_engine::glam::{Vec2, Vec3};
use firkin_engine::*;

const TICKS: usize = 600;
/// How many ticks old a snapshot is when it arrives: there and back over the network.
const DELAY: usize = 9;
/// Ticks between snapshots.
const INTERVAL: usize = 3;
/// Ticks between the other player's changes of mind.
const WHIM: usize = 50;

/// Both ends build the map for themselves. All else comes in snapshots.
fn empty_server() -> Result<Server, Error> {
    let mut map = MapBuilder::new();
    map.add_bound(Vec3::ZERO, Vec3::Y, Material::default())?;
    for inward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        map.add_bound(inward * -3.0, inward, Material::default())?;
    }
    Server::new(World::new(map.build(), WorldSettings::default())?, PlayerSettings::default())
}

fn furnish(server: &mut Server) -> Result<(), Error> {
    for x in [-1.0, 0.0, 1.0] {
        let barrel = BodyDef::new(Shape::cylinder(0.35, 0.5)?).mass(15.0);
        server.world_mut().add_body(&barrel.position(Vec3::new(x, 0.5, x * 0.3)))?;
        let villager = MoverDef::new(Vec3::new(0.6, 1.7, 0.6)).velocity(Vec3::X * -x);
        server.add_mover(&villager.position(Vec3::new(x, 0.9, 2.0)))?;
    }
    Ok(())
}

/// Stands for a keyboard whose keys change every `period` ticks.
fn input(tick: usize, period: usize) -> Result<Command, Error> {
    let ways = [[1.0, 0.1], [-0.6, 0.8], [-0.2, -1.0], [1.0, 0.7], [-1.0, -0.3]];
    let turn = tick / period;
    Ok(Command::moving(Vec2::from(ways[turn % ways.len()]))?.jump(turn % 4 == 3))
}

struct Client {
    prediction: Server,
    me: PlayerId,
    /// The commands that no snapshot has taken in yet, each with its tick.
    pending: VecDeque<(usize, Command)>,
}

impl Client {
    fn predict(&mut self, tick: usize, command: Command) -> Result<(), Error> {
        self.pending.push_back((tick, command));
        self.prediction.set_command(self.me, command)?;
        self.prediction.tick();
        Ok(())
    }

    /// Goes back to the snapshot taken after `tick`, and plays the later commands again.
    fn roll_back(&mut self, tick: usize, snapshot: &[u8]) -> Result<(), Error> {
        self.prediction.restore(snapshot)?;
        self.pending.retain(|&(given, _)| given > tick);
        for &(_, command) in &self.pending {
            self.prediction.set_command(self.me, command)?;
            self.prediction.tick();
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let mut server = empty_server()?;
    furnish(&mut server)?;
    let (me, other) = (server.add_player(Vec3::NEG_X * 2.5)?, server.add_player(Vec3::X * 2.5)?);

    // On joining, a client is sent a snapshot and the number of its player.
    let (prediction, pending) = (empty_server()?, VecDeque::new());
    let mut client = Client { prediction, me: PlayerId::from_bits(me.to_bits()), pending };
    client.prediction.restore(&server.snapshot())?;

    let (mut in_flight, mut wrong) = (VecDeque::<(usize, Vec<u8>)>::new(), 0);
    for tick in 0..TICKS {
        server.set_command(me, input(tick, 37)?)?;
        server.set_command(other, input(tick + WHIM, WHIM)?)?;
        server.tick();
        let truth = server.snapshot();

        client.predict(tick, input(tick, 37)?)?;
        if let Some((sent, snapshot)) = in_flight.front().filter(|(sent, _)| sent + DELAY <= tick) {
            client.roll_back(*sent, snapshot)?;
            in_flight.pop_front();
        }
        let is_right = client.prediction.snapshot() == truth;
        let has_heard = tick % WHIM >= DELAY + INTERVAL - 1;
        assert!(is_right || !has_heard, "tick {tick}: the client has not converged");
        wrong += usize::from(!is_right);
        if tick % INTERVAL == 0 {
            in_flight.push_back((tick, truth));
        }
    }
    assert!(wrong > 0, "the client was never wrong, so rolling back was never put to the test");
    println!("The client was wrong on {wrong} of {TICKS} ticks, while news was on its way.");
    println!("On every other tick it agreed with the server on every bit.");
    Ok(())
}

#[test]
fn the_client_converges_bit_for_bit() -> Result<(), Error> {
    main()
}
