//! A game's recording: run, judged, shrunk, cut short and damaged.

use std::fs::File;

use firkin_engine::glam::{Quat, Vec2, Vec3};
use firkin_engine::*;

use super::*;

#[path = "../../../engine/examples/coop"]
mod coop {
    pub mod bots;
    pub mod level;
    pub mod rules;
    pub mod session;
}

fn file(folder: &TempDir) -> File {
    File::create(folder.path().join("game.recording")).unwrap()
}

#[track_caller]
fn assert_says(finished: &Finished, code: i32, parts: &[&str]) {
    let said = format!("{}{}", finished.out, finished.errors);
    assert!(finished.code == Some(code) && parts.iter().all(|it| said.contains(it)), "{said}");
}

#[test]
fn the_example_game_is_played_through_and_its_recording_breaks_no_law() {
    let folder = TempDir::new().unwrap();
    let report = coop::session::play(file(&folder)).unwrap();
    assert!(report.seen.len() == 7 && report.corrections > 0, "{:?}", report.seen);
    let finished = firkin(&folder, "run game.recording --laws --view game.html");
    let bits = format!("held  bits: as recorded, for {} ticks\n", report.ticks);
    assert_says(
        &finished,
        0,
        &[&bits, "held  player", "held  joint", "held  rollback", "broken: 0"],
    );
}

/// Twenty crates on a piece of map. From tick 90, a ball has the subnormal spin that breaks a law.
fn record_a_fault(folder: &TempDir) -> Result<World, Error> {
    let (mut world, mut tile) =
        (World::new(Map::default(), WorldSettings::default())?, MapBuilder::new());
    tile.add_height_field(&[0.0; 9], 3, Vec3::splat(-1.0), Vec2::splat(20.0), Material::default())?;
    world.record(file(folder)).unwrap();
    world.add_piece(&tile.build(), Vec3::ZERO, Quat::IDENTITY)?;
    let ball = BodyDef::new(Shape::sphere(0.5)?).kind(BodyKind::Kinematic).position(Vec3::Y * 9.0);
    let ball = world.add_body(&ball)?;
    for tick in 0..120_u8 {
        if tick < 20 {
            world.add_body(
                &BodyDef::new(Shape::cuboid(Vec3::ONE)?).position(Vec3::X * 1.5 * f32::from(tick)),
            )?;
        } else if tick == 90 {
            world.set_motion(ball, Vec3::ZERO, Vec3::X * 1e-40)?;
        }
        world.step();
    }
    world.stop_recording().unwrap();
    Ok(world)
}

#[test]
fn a_fault_in_a_recording_is_named_and_shrinks_to_a_scene_of_one_thing() {
    let folder = TempDir::new().unwrap();
    let world = record_a_fault(&folder).unwrap();
    assert_says(&firkin(&folder, "run game.recording --trace game.csv"), 0, &["for 120 ticks"]);
    let last = world.bodies().last().unwrap().1.position();
    let row = read(&folder, "game.csv").lines().last().unwrap().to_owned();
    let cells: Vec<_> = row.split(',').collect();
    assert_eq!(
        (&cells[..2], [2, 3, 4].map(|it| cells[it].parse().unwrap())),
        (&["120", "body20"][..], last.to_array())
    );
    assert_says(
        &firkin(&folder, "run game.recording --laws"),
        1,
        &["FAILED  finite: At tick 91, `body0`"],
    );
    assert_says(&firkin(&folder, "run game.recording --laws --ticks 90"), 0, &["broken: 0"]);
    assert_says(&firkin(&folder, "run game.recording --ticks 121"), 2, &["has 120 ticks"]);

    assert_says(&firkin(&folder, "shrink --out out game.recording"), 1, &["1 thing in 1 tick"]);
    assert_says(&firkin(&folder, "run out/shrunk/recording.toml"), 1, &["FAILED  finite"]);
}

#[test]
fn a_recording_that_is_cut_plays_up_to_the_cut_and_one_that_is_damaged_is_refused() {
    let folder = TempDir::new().unwrap();
    record_a_fault(&folder).unwrap();
    let mut bytes = fs::read(folder.path().join("game.recording")).unwrap();
    let run_on = |bytes: &[u8]| {
        fs::write(folder.path().join("crash.dump"), bytes).unwrap();
        firkin(&folder, "run crash.dump")
    };
    // The end takes 13 bytes, as does each tick before it.
    assert_says(
        &run_on(&bytes[..bytes.len() - 30]),
        0,
        &["for 117 ticks", "cut short at tick 118"],
    );
    assert_says(&run_on(&bytes[..20]), 2, &["before its first tick"]);
    let place = bytes.len() - 30;
    bytes[place] ^= 1;
    assert_says(&run_on(&bytes), 2, &["crash.dump", "damaged at tick 118"]);
    assert_says(
        &firkin(&folder, "sweep --recording none.recording"),
        2,
        &["cannot read the recording"],
    );
}

#[test]
fn a_recording_that_the_engine_does_not_repeat_is_no_pass() {
    let (folder, other) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let lengths = [(&folder, 1.0), (&other, 2.0)].map(|(folder, speed)| {
        let mut world = World::new(Map::default(), WorldSettings::default()).unwrap();
        world.record(file(folder)).unwrap();
        world
            .add_body(&BodyDef::new(Shape::sphere(1.0).unwrap()).velocity(Vec3::X * speed))
            .unwrap();
        world.step();
        let length = fs::metadata(folder.path().join("game.recording")).unwrap().len();
        world.step();
        length as usize
    });
    // One game's calls, and then the digests of another.
    let [own, theirs] =
        [&folder, &other].map(|it| fs::read(it.path().join("game.recording")).unwrap());
    fs::write(
        folder.path().join("game.recording"),
        [&own[..lengths[0]], &theirs[lengths[1]..]].concat(),
    )
    .unwrap();
    assert_says(
        &firkin(&folder, "run game.recording"),
        1,
        &["FAILED  bits: not as recorded from tick 1"],
    );
}

#[test]
fn the_laws_refuse_a_one_way_mesh_by_name() {
    let (folder, mut map) = (TempDir::new().unwrap(), MapBuilder::new());
    map.add_one_way_mesh(&Vec3::AXES, &[[0, 1, 2]], Material::default()).unwrap();
    let mut world = World::new(map.build(), WorldSettings::default()).unwrap();
    world.record(file(&folder)).unwrap();
    world.step();
    assert_says(&firkin(&folder, "run game.recording --laws"), 2, &["a one-way mesh"]);
    assert_says(&firkin(&folder, "run game.recording"), 3, &["not judged", "cut short at tick 1"]);
    world.step();
    assert_says(&firkin(&folder, "run game.recording"), 0, &["as recorded, for 1 tick"]);
    assert_says(&firkin(&folder, "bench --scene game.recording"), 2, &["is a recording"]);
}
