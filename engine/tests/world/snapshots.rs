use firkin_engine::glam::Quat;
use quickcheck::{Gen, QuickCheck};
use xxhash_rust::xxh3::xxh3_64;

use super::*;

/// Something of all that a snapshot holds: every shape and kind, sleepers, loads, touches, a hole
/// where a body was, and a force still to act.
fn busy_world() -> World {
    let mut world = on_ground();
    let rough = Material::new(0.8, 0.3).unwrap().with_rolling_resistance(0.05).unwrap();
    let at = |shape: Shape, x| BodyDef::new(shape).position(Vec3::new(x, 0.5, 0.0));
    let defs = [
        cube(0.0, 0.5).reports_contacts(true),
        cube(9.0, 0.5),
        cube(0.1, 1.5).filter(Filter::new(3, !4)),
        ball(2.0, 0.5).velocity(Vec3::Z).material(rough),
        at(wedge(), 4.0).spin(Vec3::ONE).damping(0.1, 0.2),
        at(Shape::capsule(0.2, 0.3).unwrap(), -2.0).kind(BodyKind::Kinematic).velocity(Vec3::Z),
        at(Shape::cylinder(0.4, 0.5).unwrap(), -4.0).rotation(Quat::from_xyzw(0.1, 0.0, 0.0, 1.0)),
        ball(0.0, 2.0).kind(BodyKind::Fixed).sensor(true),
    ];
    let ids = defs.map(|def| world.add_body(&def).unwrap());
    world.remove_body(ids[1]).unwrap();
    run(&mut world, 50);
    world.apply_torque(ids[3], Vec3::Y).unwrap();
    world
}

/// What `busy_world` gave when each format was new. Never make one again: add another beside it.
const VERSION_1: &[u8] = include_bytes!("../fixtures/world-1.snapshot");
const VERSION_2: &[u8] = include_bytes!("../fixtures/world-2.snapshot");

#[test]
fn a_snapshot_of_each_version_still_opens() {
    [VERSION_1, VERSION_2].into_iter().for_each(assert_opens);
}

fn assert_opens(snapshot: &[u8]) {
    let mut world = on_ground();
    world.restore(snapshot).unwrap();
    assert_eq!((world.settings(), world.bodies().count()), (&WorldSettings::default(), 7));
    let body = |index| world.body(BodyId::from_bits(index)).unwrap();
    assert!(world.body(BodyId::from_bits(1)).is_err());
    assert_near(body(0).position(), [0.0, 0.5, 0.0], 0.001);
    assert_eq!((body(2).filter(), body(2).is_asleep()), (Filter::new(3, !4), true));
    assert_eq!(body(3).material().rolling_resistance(), 0.05);
    assert_near(body(4).shape().centre_of_mass(), [0.25; 3], 1e-6);
    assert_eq!((body(5).kind(), body(5).velocity()), (BodyKind::Kinematic, Vec3::Z));
    assert!(body(7).is_sensor());
    // It knows what was touching already, so nothing begins.
    assert_eq!(run(&mut world, 1), []);
}

/// With the checksum made to match.
pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len().saturating_sub(8));
    let checksum = xxh3_64(&bytes);
    bytes.extend(checksum.to_le_bytes());
    bytes
}

fn refusal(world: &mut World, bytes: &[u8]) -> SnapshotError {
    let before = world.snapshot();
    let Err(Error::Snapshot(error)) = world.restore(bytes) else { panic!("it was not refused") };
    assert_eq!(world.snapshot(), before);
    error
}

#[test]
fn a_restored_world_has_the_same_handles_settings_events_and_bytes() {
    let (mut original, mut settings) = (busy_world(), WorldSettings::default());
    settings.rate = 30;
    let mut copy = World::new(ground(), settings).unwrap();
    copy.add_body(&ball(0.0, 0.5).reports_contacts(true)).unwrap();
    copy.step();
    copy.restore(&original.snapshot()).unwrap();
    assert_eq!((copy.settings(), copy.events()), (original.settings(), &[][..]));
    let intruder = ball(0.0, 4.0).velocity(Vec3::new(0.3, -5.0, 0.0)).reports_contacts(true);
    assert_eq!(copy.add_body(&intruder), original.add_body(&intruder));
    for _ in 0..90 {
        assert_eq!(run(&mut copy, 1), run(&mut original, 1));
        assert_eq!(copy.snapshot(), original.snapshot());
    }
}

#[test]
fn a_restored_world_keeps_its_bits_among_fixed_bodies_that_came_and_went() {
    let (mut original, mut copy) = (on_ground(), on_ground());
    let post = |place: u8| {
        let [x, z] = [place % 5, place / 5].map(|it| f32::from(it) * 0.3 - 0.6);
        let tip = BodyDef::new(Shape::sphere(0.1).unwrap()).kind(BodyKind::Fixed);
        tip.position(Vec3::new(x, 1.0 + 0.01 * x * z, z))
    };
    let posts = Vec::from_iter((0..25).map(|place| original.add_body(&post(place)).unwrap()));
    let renewed: [u8; 6] = [12, 6, 18, 8, 16, 7];
    for place in renewed {
        original.remove_body(posts[usize::from(place)]).unwrap();
    }
    renewed.into_iter().for_each(|place| _ = original.add_body(&post(place)).unwrap());
    original.add_body(&cube(0.01, 1.7).spin(Vec3::Y)).unwrap();
    copy.restore(&original.snapshot()).unwrap();
    for world in [&mut original, &mut copy] {
        run(world, 30);
    }
    assert_eq!(copy.snapshot(), original.snapshot());
}

#[test]
fn each_kind_of_wrong_bytes_is_refused_by_name_and_changes_nothing() {
    let (mut world, bytes) = (on_ground(), busy_world().snapshot());
    assert_eq!(refusal(&mut in_space(), &bytes), SnapshotError::OtherMap);
    assert_eq!(refusal(&mut world, b"format = 1"), SnapshotError::NotASnapshot);
    for place in 4..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        assert_eq!(refusal(&mut world, &flipped), SnapshotError::Damaged);
        assert_eq!(refusal(&mut world, &bytes[..place]), SnapshotError::Damaged);
    }
    let mut newer = bytes.clone();
    newer[4] += 1;
    assert_eq!(refusal(&mut world, &resealed(newer)), SnapshotError::Newer(3));
    let longer = resealed([&bytes[..], &[0]].concat());
    assert_eq!(refusal(&mut world, &longer), SnapshotError::Malformed("length"));
}

#[test]
fn a_map_that_differs_in_a_vertex_a_material_or_a_bound_is_another_map() {
    let world = |x, friction, bounds| {
        let (mut map, material) = (MapBuilder::new(), Material::new(friction, 0.0).unwrap());
        map.add_mesh(&[Vec3::ZERO, Vec3::Z, Vec3::X * x], &[[0, 1, 2]], material).unwrap();
        for _ in 0..bounds {
            map.add_bound(Vec3::ZERO, Vec3::X, material).unwrap();
        }
        World::new(map.build(), WorldSettings::default()).unwrap()
    };
    let bytes = world(1.0, 0.5, 0).snapshot();
    world(1.0, 0.5, 0).restore(&bytes).unwrap();
    for mut other in [world(1.0_f32.next_up(), 0.5, 0), world(1.0, 0.6, 0), world(1.0, 0.5, 1)] {
        assert_eq!(refusal(&mut other, &bytes), SnapshotError::OtherMap);
    }
}

#[test]
fn a_box_at_rest_takes_under_210_bytes() {
    let mut world = on_ground();
    for place in 0..20 {
        world.add_body(&cube(1.5 * place as f32 - 15.0, 0.5)).unwrap();
    }
    run(&mut world, 10);
    assert!(world.snapshot().len() < 20 * 210, "{}", world.snapshot().len());
}

/// Whatever is let in must then run, and save again.
fn survives(changes: Vec<(u16, u8)>) -> bool {
    thread_local!(static BYTES: Vec<u8> = busy_world().snapshot());
    let (mut bytes, mut world) = (BYTES.with(Vec::clone), on_ground());
    for &(place, value) in changes.iter().take(1 + changes.len() % 3) {
        let place = usize::from(place) % bytes.len();
        bytes[place] = value;
    }
    let _ = world.restore(&resealed(bytes));
    run(&mut world, 3);
    on_ground().restore(&world.snapshot()).is_ok()
}

#[test]
fn damage_under_a_matching_checksum_never_panics() {
    let mut check = QuickCheck::new().rng(Gen::from_size_and_seed(16, 1)).tests(5_000);
    check.quickcheck(survives as fn(_) -> _);
}

#[test]
fn a_heap_that_is_restored_as_it_falls_keeps_its_bits_in_under_550_bytes_a_body() {
    let mut world = on_ground();
    let shapes = [Shape::cuboid(Vec3::splat(0.5)), Shape::cylinder(0.25, 0.25)].map(Result::unwrap);
    for index in 0..216_u8 {
        let place = Vec3::from([index % 6, index / 36, index / 6 % 6].map(f32::from));
        let at = place * 0.52 + Vec3::new(0.1 * place.y, 0.3, 0.07 * place.y);
        world
            .add_body(&BodyDef::new(shapes[usize::from(index % 5 / 3)].clone()).position(at))
            .unwrap();
    }
    let mut copy = world.clone();
    for tick in 0..60 {
        let snapshot = world.snapshot();
        assert!(
            snapshot == copy.snapshot() && snapshot.len() < 216 * 550,
            "{tick}: {}",
            snapshot.len()
        );
        copy.restore(&snapshot).unwrap();
        world.step();
        copy.step();
    }
}
