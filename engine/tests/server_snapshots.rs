//! A server's snapshot: old ones still open, and bad ones are refused.

mod common;

use common::{busy_server, yard};
use firkin_engine::glam::Vec3;
use firkin_engine::*;
use xxhash_rust::xxh3::xxh3_64;

fn empty_server(map: Map) -> Server {
    let world = World::new(map, WorldSettings::default()).unwrap();
    Server::new(world, PlayerSettings::default()).unwrap()
}

/// A second on, with one player dead and another gone.
fn played() -> Server {
    let mut server = busy_server(3).unwrap();
    let players: Vec<_> = server.players().map(|(id, _)| id).collect();
    server.player_mut(players[0]).unwrap().set_dead(true);
    server.remove_player(players[3]).unwrap();
    (0..60).for_each(|_| server.tick());
    server
}

/// What `played` gave when each format was new. Never make one again: add another beside it.
const VERSION_1: &[u8] = include_bytes!("fixtures/server-1.snapshot");
const VERSION_2: &[u8] = include_bytes!("fixtures/server-2.snapshot");

#[test]
fn a_snapshot_of_each_version_still_opens() {
    [VERSION_1, VERSION_2].into_iter().for_each(assert_opens);
}

fn assert_opens(snapshot: &[u8]) {
    let mut server = empty_server(yard());
    server.restore(snapshot).unwrap();
    let settings = server.controller().settings();
    assert_eq!((settings.rides, settings.push_mass, settings.swim_speed), (true, Some(2.0), 2.5));
    assert_eq!((server.world().bodies().count(), server.movers().count()), (6, 5));

    let [dead, rider, swimmer] =
        [0, 1, 2].map(|it| *server.player(PlayerId::from_bits(it)).unwrap());
    assert!(dead.is_dead() && swimmer.is_swimming() && swimmer.eye_height() == 1.65);
    assert_eq!(rider.standing_on(), Some(Struck::Body(BodyId::from_bits(0))));
    assert!((rider.carried().length() - 1.0).abs() < 0.001);
    let hat = server.mover(MoverId::from_bits(3)).unwrap();
    assert_eq!((hat.kind(), hat.carrier()), (MoverKind::Sensor, Some(MoverId::from_bits(2))));
    // The place of the player who left is used again, under a new handle.
    assert_eq!(server.add_player(Vec3::ZERO).unwrap().to_bits(), 1 << 32 | 3);

    (0..60).for_each(|_| server.tick());
    let swum = server.player(PlayerId::from_bits(2)).unwrap().feet() - swimmer.feet();
    assert!(swum.distance(Vec3::X * 0.25) < 0.001, "its command was lost: it swam {swum}");
}

fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

#[test]
fn bytes_that_are_damaged_newer_or_of_something_else_are_refused_and_change_nothing() {
    let (good, mut server) = (played().snapshot(), busy_server(1).unwrap());
    let before = server.snapshot();
    let mut refusal = |bytes: &[u8]| match server.restore(bytes) {
        Err(Error::Snapshot(cause)) if server.snapshot() == before => cause,
        other => panic!("{other:?}, or the server changed"),
    };
    for place in 4..good.len() {
        let mut flipped = good.clone();
        flipped[place] ^= 1 << (place % 8);
        assert_eq!(refusal(&flipped), SnapshotError::Damaged);
        assert_eq!(refusal(&good[..place]), SnapshotError::Damaged);
    }
    let mut newer = good.clone();
    newer[4] = 99;
    assert_eq!(refusal(&resealed(newer)), SnapshotError::Newer(99));
    assert_eq!(refusal(b""), SnapshotError::NotASnapshot);
    assert_eq!(refusal(&played().world().snapshot()), SnapshotError::NotOfA("server"));
    assert_eq!(refusal(&empty_server(Map::default()).snapshot()), SnapshotError::OtherMap);
}

#[test]
fn a_change_with_a_good_checksum_is_refused_or_runs_without_a_panic() {
    let (good, mut refused) = (played().snapshot(), 0);
    for (place, value) in
        (4..good.len() - 8).flat_map(|at| [0, 0x4f, 0x7f, 0xff].map(|it| (at, it)))
    {
        let (mut server, mut bytes) = (empty_server(yard()), good.clone());
        bytes[place] = value;
        if server.restore(&resealed(bytes)).is_err() {
            refused += 1;
            assert_eq!(server.snapshot(), empty_server(yard()).snapshot());
            continue;
        }
        (0..2).for_each(|_| server.tick());
        server.find_touches(&mut Touches::default());
        let feet = server.players().map(|(_, state)| state.eye());
        let mut places = feet.chain(server.movers().map(|(_, mover)| mover.position()));
        assert!(places.all(Vec3::is_finite), "byte {place} as {value}");
    }
    assert!(refused > good.len() / 2, "only {refused} were refused");
}
