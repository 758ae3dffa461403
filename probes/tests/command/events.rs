//! What a scene can tell the engine: filters, sensors, settings and events.

use super::*;

const SPACE: &str = "ticks = 60\ngravity = [0, 0, 0]\nsleep = false\n";
const FLOOR: &str = "[[map]]\nground = { size = [40, 40] }\n";
const BALL: &str = "[[body]]\nname = 'it'\nsphere = { radius = 0.5 }\nmass = 2\n";
const WALKER: &str = "[[player]]\nname = 'it'\ncommands = [{ tick = 0, move = [1, 0] }]\n";
const MOVER: &str = "[[mover]]\nname = 'it'\nsize = [0.5, 1, 0.5]\n";

/// The last value of a column of the thing called "it".
fn last(scene: &str, column: &str) -> f64 {
    let trace = trace_of(scene);
    let place = trace.lines().next().unwrap().split(',').position(|it| it == column).unwrap();
    let row = trace.lines().rfind(|row| row.split(',').nth(1) == Some("it")).unwrap();
    row.split(',').nth(place).unwrap().parse().unwrap()
}

fn change(keys: &str) -> String {
    format!("[[event]]\ntick = 30\nchange = 'it'\n{keys}\n")
}

#[track_caller]
fn assert_ends(scene: &str, column: &str, expected: f64) {
    let found = last(scene, column);
    assert!((found - expected).abs() < 0.01, "{column} is {found} in\n{scene}");
}

#[test]
fn an_event_moves_strikes_or_pushes_a_body() {
    // Its moment of inertia is 0.2 kg m².
    for (keys, column, expected) in [
        ("position = [3, 0, 0]", "x", 3.0),
        ("rotation = { axis = [0, 1, 0], degrees = 60 }", "qy", 0.5),
        ("velocity = [4, 0, 0]", "x", 2.0),
        ("spin = [0, 3, 0]", "wy", 3.0),
        ("impulse = [6, 0, 0]", "vx", 3.0),
        ("impulse = [6, 0, 0]\npoint = [0, 0, 0.1]", "wy", 3.0),
        ("angular_impulse = [0, 0, 1]", "wz", 5.0),
        ("force = [120, 0, 0]", "vx", 1.0),
        ("force = [120, 0, 0]\nuntil = 39", "vx", 10.0),
        ("torque = [12, 0, 0]", "wx", 1.0),
    ] {
        assert_ends(&format!("{SPACE}{BALL}{}", change(keys)), column, expected);
    }
}

#[test]
fn what_is_added_has_no_rows_before_and_is_in_nothing_s_way() {
    let late = "[[event]]\ntick = 30\nadd = 'it'\n";
    let shot = "[[body]]\nsphere = { radius = 0.1 }\nposition = [-2, 0, 0]\nvelocity = [9, 0, 0]\n";
    let scene = format!("{SPACE}{BALL}velocity = [0, 2, 0]\n{shot}{late}");
    let first = trace_of(&scene).lines().find(|row| row.contains(",it,")).map(String::from);
    assert!(first.unwrap().starts_with("31,it,0.0,0.033"));
    assert_ends(&scene, "x", 0.0);
}

#[test]
fn what_does_not_meet_passes_through_and_has_no_depth() {
    let lying = format!("ticks = 15\n{FLOOR}{BALL}position = [0, 0.5, 0]\n");
    assert_ends(&lying, "y", 0.5);
    for key in ["filter = { meets = 0x7fff_ffff }", "sensor = true"] {
        assert!(last(&format!("{lying}{key}\n"), "y") < 0.2, "{key}");
        assert_ends(&format!("{lying}{key}\n"), "depth", 0.0);
    }
    let later = lying.replace("15", "45") + &change("filter = { meets = 0 }");
    assert!(last(&later, "y") < 0.2);
}

#[test]
fn players_take_settings_and_can_be_moved_and_killed() {
    let walking = format!("ticks = 60\n{FLOOR}{WALKER}");
    assert_ends(&format!("player_settings = {{ walk_speed = 1.5 }}\n{walking}"), "x", 1.5);
    assert_ends(&(walking.clone() + &change("feet = [-9, 0, 0]")), "x", -7.0);
    assert_ends(&(walking.clone() + &change("dead = true")), "x", 2.0);
    let wall = "[[map]]\nblock = { size = [2, 9, 9] }\nposition = [3, 0, 0]\n";
    let wide = format!("{walking}{wall}[player_settings]\nradius = 0.5\n");
    assert_ends(&wide, "x", 1.5);
    assert_ends(&wide, "depth", 0.0);
}

#[test]
fn movers_can_be_steered_seated_and_left_unparted() {
    let other = "[[mover]]\nname = 'other'\nsize = [0.5, 1, 0.5]\nposition = [0.1, 0, 0]\n";
    assert_ends(&format!("{SPACE}{MOVER}{}", change("steer = [2, 0]")), "x", 1.0);
    assert_ends(&format!("{SPACE}{MOVER}{other}"), "x", -0.2);
    let unparted = format!("separation = false\n{SPACE}{MOVER}{other}");
    assert_ends(&unparted, "x", 0.0);
    assert_ends(&format!("{unparted}[[event]]\ntick = 9\nseparation = true\n"), "x", -0.2);
    assert_ends(&(unparted + &change("seat = { on = 'other', offset = [0, 2, 0] }")), "y", 2.0);

    let kerb = "[[map]]\nblock = { size = [9, 0.6, 9] }\nposition = [5.5, 0, 0]\n";
    let walking =
        format!("ticks = 60\n{FLOOR}{kerb}{MOVER}position = [0, 0.501, 0]\nvelocity = [2, 0, 0]\n");
    assert_ends(&walking, "x", 2.0);
    assert_ends(&format!("{walking}step_height = 0.2\n"), "x", 0.75);
    assert!(last(&format!("{walking}meets = 1\n"), "y") < -1.0);
}

#[test]
fn an_event_that_can_do_nothing_is_refused_with_the_cause() {
    let removed = "[[event]]\ntick = 9\nremove = 'it'\n";
    for (events, cause) in [
        (change(""), "changes nothing of `it`"),
        (
            format!("{0}name = 'a'\n{0}name = 'b'\nseat = {{ on = 'a' }}\n", "[[mover]]\nsize = [1, 1, 1]\n")
                + "[[event]]\ntick = 1\nchange = 'a'\nseat = { on = 'b' }\n",
            "`b` is riding `a`",
        ),
        (change("feet = [0, 0, 0]"), "is a dynamic body, which takes no `feet`"),
        (change("spin = [0, 1, 0]\npoint = [0, 0, 0]"), "has neither"),
        (change("spin = [0, 1, 0]\nuntil = 3"), "from 30"),
        (change("remove = 'it'"), "both `change` and `remove`"),
        (change("spin = [0, 1, 0]") + removed, "not in the world at tick 30"),
        ("[[event]]\ntick = 1\n".into(), "does nothing"),
        ("[[event]]\ntick = 20\nadd = 'it'\n[[check]]\nfigure = 'it.x'\nmax = 1\nticks = [0, 20]\n".into(), "added at tick 20"),
        ("[player_settings]\nheight = 0.1\n".into(), "height"),
    ] {
        let (_, finished) = run(&format!("{SPACE}{BALL}{events}"), "");
        assert_eq!(finished.code, Some(2), "{events}");
        assert!(finished.errors.contains(cause) && finished.errors.contains("line"), "{}", finished.errors);
    }
}
