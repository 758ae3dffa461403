//! `contained`, `no-tunnelling`, `depth` and `parting`.

use super::*;

const THROUGH: &str = "passes through";

/// A still ball just left of x = 0, and something there.
fn beside(wall: &str) -> String {
    format!("{SPACE}{BALL}position = [-0.1, 1, 0]\n{wall}")
}

fn jumps_the_wall(tick: u32, it: &mut Sample, _: &Scene) {
    put(it, tick > 4, [0.1, 1.0, 0.0]);
}

#[test]
fn a_ball_that_has_jumped_a_wall_has_no_depth_and_is_not_contained() {
    let quad = "[[map]]\nmesh.vertices = [[0, -4, -5], [0, 6, -5], [0, 6, 5], [0, -4, 5]]\nmesh.triangles = ";
    for (wall, clause) in [
        ("[[map]]\nblock = { size = [0.02, 10, 10] }\n", THROUGH),
        ("[[map]]\nbound = { normal = [-1, 0, 0] }\n", THROUGH),
        ("[[body]]\nkind = 'fixed'\nbox = { size = [0.02, 10, 10] }\n", THROUGH),
        (&format!("{quad}[[0, 2, 1], [0, 3, 2]]\n"), THROUGH),
        (&format!("{quad}[[0, 1, 2], [0, 2, 3]]\n"), "passes through the back of"),
    ] {
        assert_breaks(Law::Contained, clause, &beside(wall), jumps_the_wall);
    }
    assert_holds(
        Law::Depth,
        &beside("[[map]]\nblock = { size = [0.02, 10, 10] }\n"),
        jumps_the_wall,
    );
}

#[test]
fn a_ball_may_have_gone_round_an_edge_unless_the_floor_bars_that_way() {
    let fast: Doctor = |tick, it, scene| {
        jumps_the_wall(tick, it, scene);
        it.velocity = Vec3::Y * if tick > 4 { 30.0 } else { -30.0 };
    };
    let wall = "[[map]]\nblock = { size = [0.02, 10, 10] }\nposition = [0, 5.9, 0]\n";
    assert_holds(Law::Contained, &beside(wall), fast);
    assert_breaks(
        Law::Contained,
        THROUGH,
        &beside(&format!("{wall}{FLOOR}position = [0, 0.9, 0]\n")),
        fast,
    );
}

#[test]
fn what_starts_in_a_floor_may_leave_by_its_front_alone() {
    let sunk = |y: f32| format!("{SPACE}{FLOOR}{BALL}position = [0, {y}, 0]\n");
    assert_holds(Law::Contained, &sunk(-0.01), |tick, it, _| put(it, tick > 0, [0.0, 0.05, 0.0]));
    assert_breaks(Law::Contained, THROUGH, &sunk(0.01), |tick, it, _| {
        put(it, tick > 0, [0.0, -0.05, 0.0])
    });
}

#[test]
fn a_ball_on_the_far_side_of_a_loose_pane_has_tunnelled_unless_they_do_not_meet() {
    let pane = "[[body]]\nbox = { size = [0.02, 4, 4] }\nposition = [0, 1, 0]\n";
    assert_breaks(Law::NoTunnelling, THROUGH, &beside(pane), jumps_the_wall);
    for ghost in ["sensor = true\n", "filter = { meets = 0 }\n"] {
        assert_holds(Law::NoTunnelling, &beside(&format!("{pane}{ghost}")), jumps_the_wall);
    }
}

#[test]
fn a_bullet_or_a_bat_that_feels_nothing_has_tunnelled() {
    let unfelt = "sweeps unfelt through";
    let bullet = format!("{SPACE}{BALL}position = [-3, 0, 0]\nvelocity = [120, 0, 0]\n");
    let flies_on: Doctor = |tick, it, _| {
        stopped(it);
        (it.position, it.velocity) = (Vec3::X * (2.0 * tick as f32 - 3.0), Vec3::X * 120.0);
    };
    let post = format!("{bullet}[[map]]\nblock = {{ size = [0.1, 9, 0.1] }}\n");
    assert_breaks(Law::Contained, unfelt, &post, flies_on);
    let anvil = format!("{bullet}[[body]]\nmass = 1e9\nsphere = {{ radius = 0.1 }}\n");
    assert_breaks(Law::NoTunnelling, unfelt, &anvil, flies_on);

    let bat = "[[body]]\nkind = 'kinematic'\nbox = { size = [4, 0.2, 0.04] }\nspin = [0, 30, 0]\n";
    let swing = format!("ticks = 1\ngravity = [0, 0, 0]\n{BALL}position = [1.5, 0, -0.38]\n{bat}");
    assert_breaks(Law::NoTunnelling, unfelt, &swing, |_, it, _| {
        stopped(it);
        put(it, true, [1.5, 0.0, -0.38]);
    });
}

#[test]
fn a_depth_is_held_to_5_mm_to_a_quarter_of_a_thickness_and_to_less_at_rest() {
    let lying = |body: &str, y: f32, ticks: u32| {
        format!("ticks = {ticks}\n{FLOOR}{body}position = [0, {y}, 0]\n")
    };
    let (moving, resting) = (lying(CRATE, 0.2, 10), lying(CRATE, 0.2, 90));
    assert_holds(Law::Depth, &moving, |tick, it, _| put(it, tick > 4, [0.0, 0.1955, 0.0]));
    assert_breaks(Law::Depth, "sinks into", &moving, |tick, it, _| {
        put(it, tick > 4, [0.0, 0.1945, 0.0])
    });
    assert_holds(Law::Depth, &resting, |tick, it, _| put(it, tick > 4, [0.0, 0.19955, 0.0]));
    assert_breaks(Law::Depth, "rests sunk in", &resting, |tick, it, _| {
        put(it, tick > 4, [0.0, 0.19945, 0.0])
    });
    let card = lying("[[body]]\nname = 'it'\nbox = { size = [0.1, 0.002, 0.1] }\n", 0.001, 10);
    assert_holds(Law::Depth, &card, |tick, it, _| put(it, tick > 4, [0.0, 0.00055, 0.0]));
    assert_breaks(Law::Depth, "sinks into", &card, |tick, it, _| {
        put(it, tick > 4, [0.0, 0.00045, 0.0])
    });
}

#[test]
fn a_touch_from_behind_is_as_shallow_as_it_looks() {
    let under = format!("{SPACE}{FLOOR}{BALL}position = [0, -0.06, 0]\n");
    assert_holds(Law::Depth, &under, |tick, it, _| put(it, tick > 4, [0.0, -0.049, 0.0]));
    assert_breaks(Law::Depth, "sinks into", &under, |tick, it, _| {
        put(it, tick > 4, [0.0, -0.044, 0.0])
    });
}

#[test]
fn a_press_may_take_the_overlap_only_of_what_has_nowhere_to_go() {
    let press = "[[body]]\nkind = 'kinematic'\nbox = { size = [2, 0.02, 2] }\nposition = [0, 0.45, 0]\nvelocity = [0, -3, 0]\n";
    let free = format!("{SPACE}{CRATE}position = [0, 0.2, 0]\n{press}");
    let stays: Doctor = |_, it, _| {
        stopped(it);
        put(it, true, [0.0, 0.2, 0.0]);
    };
    assert_breaks(Law::Depth, "sinks into", &free, stays);
    assert_breaks(Law::NoTunnelling, THROUGH, &free, stays);
    assert_holds(Law::Depth, &format!("{free}{FLOOR}"), stays);
    assert_holds(Law::NoTunnelling, &format!("{free}{FLOOR}"), stays);
}

#[test]
fn what_starts_inside_another_is_excused_its_depth_and_held_to_a_walking_pace() {
    let pair = format!(
        "{SPACE}{CRATE}[[body]]\nkind = 'fixed'\nbox = {{ size = [1, 1, 1] }}\nposition = [-0.55, 0, 0]\n"
    );
    let walks: Doctor =
        |tick, it, _| (it.position, it.velocity) = (Vec3::X * 0.08 * tick as f32, Vec3::ZERO);
    assert_holds(Law::Depth, &pair, walks);
    assert_holds(Law::Parting, &pair, walks);
    let leaps: Doctor =
        |tick, it, _| (it.position, it.velocity) = (Vec3::X * 0.09 * tick as f32, Vec3::ZERO);
    assert!(verdict(&pair, leaps).share(Law::Parting).unwrap() > 1.0);
    let is_flung: Doctor =
        |tick, it, _| (it.position, it.velocity) = (Vec3::ZERO, Vec3::X * tick as f32);
    assert_eq!(clauses(&verdict(&pair, is_flung), Law::Parting), ["is flung out of"]);
}

#[test]
fn a_hair_of_overlap_at_the_start_excuses_no_depth() {
    let lying = format!("ticks = 90\n{FLOOR}{CRATE}position = [0, 0.1999, 0]\n");
    assert_breaks(Law::Depth, "sinks into", &lying, |tick, it, _| {
        put(it, tick > 0, [0.0, 0.19, 0.0])
    });
    assert_breaks(Law::Depth, "rests sunk in", &lying, |tick, it, _| {
        put(it, tick > 0, [0.0, 0.199, 0.0])
    });
}
