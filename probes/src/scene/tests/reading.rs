use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DQuat, DVec3, Quat, Vec3};

use crate::scene::{
    Body, Check, Column, Command, Fault, MapPiece, Player, Scene, SceneError, Shape, limits,
};

/// The example in the manual.
fn example() -> String {
    let manual = include_str!("../../../../docs/scenes.md").replace('\r', "");
    manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap().to_owned()
}

fn load(bytes: &[u8]) -> Result<Scene, SceneError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    open(file.path())
}

fn ball(lines: &str) -> Body {
    let text = format!("ticks = 1\n[[body]]\nsphere.radius = 1\n{lines}");
    Scene::parse(&text).unwrap().bodies.remove(0)
}

#[test]
fn the_example_in_the_manual_is_the_scene_that_it_describes() {
    let barrel = Body::new("barrel", Shape::Cylinder { radius: 0.534, half_length: 0.4917 })
        .mass(30.0)
        .at(DVec3::new(0.0, 0.534, 0.0))
        .turned(DQuat::from_xyzw(1.0, 0.0, 0.0, 1.0))
        .moving(DVec3::X * 2.0);
    let player = Player::new("p1", DVec3::new(-3.0, 0.0, 2.0))
        .starting_at(90, Command::default())
        .starting_at(0, Command::walk(1.0, 0.0).sprinting());
    let expected = Scene::new(180)
        .with_map(MapPiece::ground(32.0, 2.0))
        .with_map(MapPiece::block(DVec3::ONE).at(DVec3::new(8.0, 0.5, 0.0)))
        .with_body(barrel)
        .with_player(player)
        .with_removal(120, "p1")
        .with_check(Check::at_most("barrel", Column::Depth, 0.003))
        .with_check(Check::at_least("barrel", Column::Speed, 1.3).during(60, 180));
    assert_eq!(Scene::parse(&example()).unwrap(), expected);
}

#[test]
fn the_way_a_file_was_saved_does_not_change_the_scene() {
    let clean = example();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let respelled =
        clean.replace("= 180", "= 180.0").replace("= 30", "= 0x1e").replace("[2, 0", "[+2e0, 0.0");
    for bytes in [
        windows.clone().into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        respelled.into_bytes(),
    ] {
        assert_eq!(load(&bytes).unwrap(), Scene::parse(&clean).unwrap());
    }
}

#[test]
fn a_file_that_is_not_text_is_refused_at_its_first_bad_line() {
    for (bytes, line) in [
        (&b"ticks = 1\n# caf\xe9\n"[..], 2),
        (b"t\0i\0", 1),
        (b"\xff\xfe\n\0\n\0\x00\xd8", 3),
        (b"\xff\xfet", 1),
    ] {
        let error = load(bytes).unwrap_err();
        assert!(matches!(error.fault(), Fault::NotText), "{error}");
        assert_eq!(error.line(), Some(line));
    }
}

#[test]
fn a_missing_or_oversized_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    assert!(matches!(open(&path).unwrap_err().fault(), Fault::Unreadable(_)));
    std::fs::File::create(&path).unwrap().set_len(limits::MAX_FILE_BYTES as u64 + 1).unwrap();
    let message = open(&path).unwrap_err().to_string();
    assert!(
        message.starts_with(&format!("{}: the file is larger than 64 MiB", path.display())),
        "{message}"
    );
}

#[test]
fn a_number_is_rounded_once() {
    // Just above the midpoint of two f32s, but so near that an f64 holds the midpoint itself.
    assert_eq!(ball("mass = 1.00000005960464477539063").mass, Some(1.0 + f32::EPSILON));
}

#[test]
fn a_rough_quaternion_is_normalised() {
    let exact = Quat::from_xyzw(0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    for rotation in
        ["[0, 0, 0.707, 0.707]", "[0, 0, 1e-30, 1e-30]", "{ axis = [0, 0, 1e300], degrees = 810 }"]
    {
        assert_eq!(ball(&format!("rotation = {rotation}")).rotation, exact);
    }
}

#[test]
fn the_ends_of_each_range_are_allowed() {
    let body = ball(
        "mass = 1e-6\nposition = [16384, -16384, 0]\nvelocity = [300, 400, 0]\nrestitution = 1",
    );
    assert_eq!((body.mass, body.velocity), (Some(1e-6), Vec3::new(300.0, 400.0, 0.0)));
    let text = "ticks = 10_000_000\nrate = 1000.0\nbody = [{ box.size = [0.001, 8192, 1] }]\n\
                player = [{ commands = [{ tick = 0, move = [0.7072, 0.7072] }] }]\n\
                map = [{ ground = { size = [2000, 1000], cell = 1 } }]";
    assert_eq!(Scene::parse(text).unwrap().rate, 1000);
}

#[test]
fn the_unnamed_are_numbered_and_names_may_contain_dots() {
    let text = "ticks = 1\nplayer = [{ name = 'a.x' }, {}]\nbody = [{ sphere.radius = 1 }]\n\
                check = [{ figure = 'a.x.y', min = 0 }]";
    let scene = Scene::parse(text).unwrap();
    assert_eq!([&scene.bodies[0].name, &scene.players[1].name], ["body0", "player1"]);
    assert_eq!(scene.checks, [Check::at_least("a.x", Column::Y, 0.0)]);
}

#[test]
fn a_command_holds_from_its_tick_until_the_next() {
    let (walk, jump) = (Command::walk(0.0, 1.0), Command::default().jumping());
    let player = Player::new("p", DVec3::ZERO)
        .starting_at(2, jump)
        .starting_at(2, walk)
        .starting_at(4, jump);
    assert_eq!(
        [1, 2, 3, 4, 99].map(|tick| player.command_at(tick)),
        [Command::default(), walk, walk, jump, jump]
    );
}

#[test]
fn a_check_includes_its_ends_and_never_allows_nan() {
    let check = Check::at_most("a", Column::X, 0.1).during(3, 5);
    assert_eq!([2, 3, 5, 6].map(|tick| check.covers(tick)), [false, true, true, false]);
    let values = [0.1f32, 0.1f32.next_up(), f32::NAN].map(f64::from);
    assert_eq!(values.map(|value| check.allows(value)), [true, false, false]);
    assert!(!Check::at_most("a", Column::Depth, 0.1).allows(values[0]));
    assert!(!Check::at_least("a", Column::Speed, 1.0).allows(0.5));
}

fn open(path: &std::path::Path) -> Result<Scene, crate::scene::SceneError> {
    Scene::open(path, &Default::default()).map(|opened| opened.scene)
}
