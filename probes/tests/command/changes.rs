//! Scenes whose map, gravity and bodies change as they run.

use super::*;

const TILES: &str = r#"
ticks = 200
laws = true
[[piece]]
name = "west"
[[piece.map]]
heights = { rows = [[0, 0, 0], [0, 0, 0]], cell = 4 }
position = [-8, 0, -2]
[[piece]]
name = "pond"
position = [0, -9, 0]
rotation = { axis = [0, 1, 0], degrees = 90 }
[[piece.water]]
size = [20, 10, 40]
[[body]]
name = "crate"
box = { size = [2, 0.5, 2] }
mass = 1000
position = [-4, 0.25, 0]
"#;

fn between(figure: &str, [min, max]: [f32; 2], tick: u32) -> String {
    format!("[[check]]\nfigure = '{figure}'\nmin = {min}\nmax = {max}\nticks = [{tick}, {tick}]\n")
}

#[track_caller]
fn assert_holds(scene: &str) {
    let (_, finished) = run(scene, "--view page.html");
    assert_eq!(finished.code, Some(0), "{}{}", finished.out, finished.errors);
}

#[test]
fn a_crate_follows_its_piece_down_and_floats_when_that_has_gone() {
    let events = "[[event]]\ntick = 40\nchange = 'west'\nposition = [0, -1, 0]\n[[event]]\ntick = 100\nremove = 'west'\n";
    let checks = [
        between("crate.y", [0.249, 0.251], 40),
        between("crate.y", [-0.751, -0.749], 100),
        between("crate.y", [-4.01, -3.99], 900),
    ];
    assert_holds(&format!("{}{events}{}", TILES.replace("200", "900"), checks.concat()));
}

#[test]
fn a_body_is_frozen_led_let_go_and_pulled_up_by_events() {
    let events = [
        "tick = 10\nchange = 'crate'\nkind = 'kinematic'\ntarget = { position = [-4, 1, 0] }",
        "tick = 50\nchange = 'crate'\nkind = 'dynamic'\nmass = 10\nrestitution = 1\ngravity_scale = 0",
        "tick = 60\nchange = 'crate'\nimpulse = [0, -20, 0]",
        "tick = 100\nchange = 'crate'\ngravity_scale = 1\nlinear_damping = 9",
        "tick = 100\ngravity = [0, 9, 0]",
    ];
    let checks = [
        between("crate.y", [0.999, 1.001], 60),
        between("crate.vy", [1.99, 2.0], 100),
        between("crate.vy", [0.999, 1.001], 200),
    ];
    assert_holds(&format!(
        "{TILES}{}{}",
        events.map(|it| format!("[[event]]\n{it}\n")).concat(),
        checks.concat()
    ));
}

#[test]
fn what_a_piece_or_a_body_cannot_take_is_refused_by_name() {
    for (more, why) in [
        ("[[piece]]", "has nothing in it"),
        ("[[piece]]\n[[piece.map]]\nbound = { normal = [0, 1, 0] }", "no bounds"),
        ("[[map]]\nheights = { rows = [[0, 0], [0]] }", "all of one length"),
        ("[[map]]\nheights = { rows = [[0, 0], [0, 0]], cell = 20000 }", "keep the map within"),
        (
            "[[event]]\ntick = 1\nchange = 'pond'\nrotation = { axis = [0, 1, 0], degrees = 10 }",
            "quarter turns",
        ),
        ("[[event]]\ntick = 1\nchange = 'west'\nposition = [-16380, 0, 0]", "keep the map within"),
        ("[[event]]\ntick = 1\nchange = 'west'\nmass = 3", "is a piece, which takes no `mass`"),
        (
            "[[event]]\ntick = 1\nremove = 'west'\n[[event]]\ntick = 2\nchange = 'west'\nposition = [0, 0, 0]",
            "not in the world at tick 2",
        ),
        (
            "[[event]]\ntick = 1\nchange = 'crate'\ntarget = { position = [0, 0, 0] }",
            "takes no `target`",
        ),
        ("[[event]]\ntick = 1\nchange = 'crate'\nbuoyancy = -1", "out of range"),
        ("[[check]]\nfigure = 'west.y'\nmin = 0", "no row in the trace"),
    ] {
        let (_, finished) = run(&format!("{TILES}{more}\n"), "");
        assert!(
            finished.code == Some(2) && finished.errors.contains(why),
            "{more}\n{}",
            finished.errors
        );
    }
}
