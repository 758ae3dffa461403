//! Compounds, which are judged part by part, and bodies that state their mass or their gravity.

use super::*;

/// Two balls of radius 0.1, a metre to each side of its origin along z. `keys` are the second's.
fn dumbbell(keys: &str) -> String {
    let ball = |z: i32| format!("sphere.radius = 0.1, position = [0, 0, {z}]");
    format!("[[body]]\nname = 'it'\nparts = [{{ {} }}, {{ {}{keys} }}]\n", ball(-1), ball(1))
}

/// A thin pane across x = 0.3, about this z.
fn pane(section: &str, z: i32) -> String {
    let shape = if section == "map" { "block" } else { "box" };
    format!("[[{section}]]\n{shape}.size = [0.02, 9, 1.5]\nposition = [0.3, 0, {z}]\n")
}

#[test]
fn a_part_may_not_pass_through_what_the_gap_between_parts_goes_round() {
    let jumps: Doctor = |tick, it, _| {
        stopped(it);
        put(it, true, [if tick > 4 { 0.6 } else { 0.0 }, 0.0, 0.0]);
    };
    for (section, law) in [("map", Law::Contained), ("body", Law::NoTunnelling)] {
        let scene = |keys, z| format!("{SPACE}{}{}", dumbbell(keys), pane(section, z));
        assert_breaks(law, "passes through", &scene("", 1), jumps);
        assert_holds(law, &scene("", 0), jumps);
        assert_holds(law, &scene(", sensor = true", 1), jumps);
        assert_holds(law, &scene(", filter.meets = 2", 1), jumps);
    }
}

#[test]
fn a_thin_part_is_held_to_its_own_thickness_beside_a_deeper_thick_one() {
    let scene = format!(
        "{SPACE}{FLOOR}[[body]]\nname = 'it'\nparts = [{{ box.size = [1, 1, 1], position = [0, 0.5, 0] }}, \
         {{ box.size = [1, 0.004, 1], position = [1, 0.004, 0] }}]\n"
    );
    assert_holds(Law::Depth, &scene, |tick, it, _| put(it, tick > 4, [0.0, -0.0029, 0.0]));
    assert_breaks(Law::Depth, "sinks into", &scene, |tick, it, _| {
        put(it, tick > 4, [0.0, -0.0031, 0.0])
    });
}

#[test]
fn a_part_counts_from_when_it_is_added_until_it_is_removed() {
    let with = |z, change: &str| {
        format!(
            "{SPACE}{}{}[[event]]\ntick = 2\nchange = 'it'\n{change}\n",
            dumbbell(""),
            pane("map", z)
        )
    };
    let leans: Doctor = |tick, it, _| put(it, tick > 4, [0.2, 0.0, 0.0]);
    let added = "add_part = { sphere.radius = 0.1 }";
    assert_breaks(Law::Depth, "sinks into", &with(0, added), leans);
    assert_breaks(Law::Depth, "sinks into", &with(1, "remove_part = 0"), leans);
    assert_holds(Law::Depth, &with(1, "remove_part = 1"), leans);
}

#[test]
fn a_body_tumbles_by_the_inertia_that_it_states() {
    let tumbling =
        |keys| format!("{SPACE}{}spin = [3, 0, 4]\n{keys}\n", dumbbell(", density = 3000"));
    let steady: Doctor = |tick, it, _| {
        it.spin = Vec3::new(3.0, 0.0, 4.0);
        it.rotation =
            crate::laws::state::turn_by(it.spin.as_dvec3() * f64::from(tick) / 60.0).as_quat();
    };
    assert_breaks(Law::Momentum, "changes its angular momentum", &tumbling(""), steady);
    assert_holds(Law::Momentum, &tumbling("inertia = [2, 2, 2]"), steady);
}

#[test]
fn a_body_falls_by_its_own_scale_of_gravity() {
    let balloon = format!("ticks = 10\n{BALL}gravity_scale = -0.5\n");
    let falls: Doctor = |_, it, _| (it.position, it.velocity) = (-it.position, -it.velocity);
    assert_breaks(Law::NoActionAtADistance, "is deflected without touching", &balloon, falls);
    assert_breaks(Law::Momentum, "changes its momentum", &balloon, falls);
    assert_breaks(Law::Energy, "gains energy", &balloon, falls);
}

#[test]
fn what_stands_by_a_combine_rule_may_not_creep() {
    let slope = |rule: &str| {
        let tilt = "rotation = { axis = [0, 0, 1], degrees = 20 }\n";
        format!(
            "ticks = 60\n{FLOOR}{tilt}{CRATE}{tilt}position = [-0.068404, 0.187939, 0]\nfriction = 0.1\nfriction_rule = '{rule}'\n"
        )
    };
    let creeps: Doctor = |tick, it, _| it.position.z += 5e-5 * tick as f32;
    assert_breaks(Law::Rest, "creeps on", &slope("maximum"), creeps);
    assert_holds(Law::Rest, &slope("minimum"), creeps);
}
