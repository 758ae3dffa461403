//! `joint`, and what joints and locked axes change in the other laws.

use super::*;
use crate::laws::state::turn_by;

/// "it", joined to the world at its centre.
fn joined(keys: &str) -> String {
    format!(
        "{SPACE}{CRATE}[[joint]]\nbodies = ['it']\nanchor = [0, 0, 0]\naxis = [1, 0, 0]\n{keys}\n"
    )
}

fn turn(it: &mut Sample, is_time: bool, by: [f64; 3]) {
    if is_time {
        it.rotation = turn_by(by.into()).as_quat();
    }
}

#[test]
fn anchors_may_part_by_a_millimetre_but_for_the_way_that_is_free() {
    let (ball, slider) = (joined("kind = 'ball'"), joined("kind = 'slider'\nlimits = [-1, 0.5]"));
    assert_holds(Law::Joint, &ball, |tick, it, _| put(it, tick > 4, [0.0006, 0.0007, 0.0]));
    assert_breaks(Law::Joint, "opens", &ball, |tick, it, _| {
        put(it, tick > 4, [0.0008, 0.0007, 0.0])
    });
    assert_holds(Law::Joint, &slider, |tick, it, _| put(it, tick > 4, [0.5009, 0.0, 0.0]));
    assert_breaks(Law::Joint, "opens", &slider, |tick, it, _| {
        put(it, tick > 4, [0.5011, 0.0, 0.0])
    });
    assert_breaks(Law::Joint, "opens", &slider, |tick, it, _| {
        put(it, tick > 4, [0.2, 0.0, 0.0011])
    });
}

#[test]
fn a_rod_keeps_its_length_and_a_rope_may_go_slack() {
    let rod = joined("kind = 'distance'")
        .replace("anchor = [0, 0, 0]", "anchors = [[0, 1, 0], [0, 0, 0]]");
    let (rope, nearer): (_, Doctor) =
        (rod.clone() + "limits = [0, 1]", |tick, it, _| put(it, tick > 4, [0.0, 0.01, 0.0]));
    assert_holds(Law::Joint, &rod, |tick, it, _| put(it, tick > 4, [0.6, 0.2, 0.0]));
    assert_breaks(Law::Joint, "opens", &rod, nearer);
    assert_holds(Law::Joint, &rope, nearer);
    assert_breaks(Law::Joint, "opens", &rope, |tick, it, _| put(it, tick > 4, [0.0, -0.002, 0.0]));
}

#[test]
fn a_locked_axis_or_a_limit_may_be_passed_by_a_hundredth_of_a_radian() {
    let (law, clause) = (Law::Joint, "turns too far");
    let hinge = joined("kind = 'hinge'\nlimits = [-3, 1]");
    assert_holds(law, &hinge, |tick, it, _| turn(it, tick > 4, [-3.009, 0.0, 0.0]));
    assert_breaks(law, clause, &hinge, |tick, it, _| turn(it, tick > 4, [1.011, 0.0, 0.0]));
    assert_holds(law, &hinge, |tick, it, _| turn(it, tick > 4, [0.0, 0.009, 0.0]));
    assert_breaks(law, clause, &hinge, |tick, it, _| turn(it, tick > 4, [0.0, 0.008, 0.008]));
    let socket = joined("kind = 'ball'\nswing_limit = 0.5");
    assert_holds(law, &socket, |tick, it, _| turn(it, tick > 4, [0.0, 0.3, 0.4]));
    assert_breaks(law, clause, &socket, |tick, it, _| turn(it, tick > 4, [0.0, 0.32, 0.4]));
    let about_y =
        joined("kind = 'generic'\naxes.about_x.limits = [0, 0]\naxes.about_z.limits = [0, 0]");
    assert_holds(law, &about_y, |tick, it, _| turn(it, true, [0.0, 0.7 * f64::from(tick), 0.0]));
}

#[test]
fn a_limit_of_several_turns_is_counted_through_them() {
    let winds: Doctor = |tick, it, _| turn(it, true, [0.8 * f64::from(tick), 0.0, 0.0]);
    assert_holds(Law::Joint, &joined("kind = 'hinge'\nlimits = [0, 8]"), winds);
    assert_breaks(Law::Joint, "turns too far", &joined("kind = 'hinge'\nlimits = [0, 7.9]"), winds);
}

#[test]
fn a_joint_that_starts_open_is_excused_only_until_it_has_closed() {
    let open =
        joined("kind = 'ball'").replace("anchor = [0, 0, 0]", "anchors = [[0, 0.1, 0], [0, 0, 0]]");
    let stays: Doctor = |_, it, _| it.position = Vec3::ZERO;
    assert_holds(Law::Joint, &open, stays);
    assert_eq!(verdict(&open, stays).excused, Some((10, 0)));
    assert_breaks(Law::Joint, "opens", &open, |tick, it, _| {
        put(it, true, [0.0, if (2..8).contains(&tick) { 0.1 } else { 0.0 }, 0.0])
    });
}

#[test]
fn events_add_remove_and_limit_what_is_judged() {
    let with =
        |event: &str| joined(&format!("name = 'j'\nkind = 'slider'\n[[event]]\ntick = 3\n{event}"));
    let slips: Doctor = |tick, it, _| put(it, tick > 4, [0.0, 0.01, 0.0]);
    assert_holds(Law::Joint, &with("remove = 'j'"), slips);
    assert_breaks(Law::Joint, "opens", &with("add = 'j'"), slips);
    assert_holds(Law::Joint, &with("add = 'j'"), |tick, it, _| put(it, tick > 1, [0.0, 0.01, 0.0]));
    assert_breaks(Law::Joint, "opens", &with("change = 'j'\nlimits = [0, 0.1]"), |tick, it, _| {
        put(it, tick > 4, [0.2, 0.0, 0.0])
    });
}

#[test]
fn only_a_joint_with_a_strength_may_let_go() {
    let lost = joined("name = 'lost'\nkind = 'ball'");
    let strays: Doctor = |tick, it, _| put(it, tick > 4, [0.0, 0.1, 0.0]);
    assert_eq!(clauses(&verdict(&lost, strays), Law::Joint), ["lets go"]);
    assert_holds(Law::Joint, &(lost + "breaks_at.force = 1"), strays);
}

#[test]
fn a_kinematic_body_excuses_a_joint_only_when_it_pulls_against_something() {
    let towed = format!(
        "{SPACE}{CRATE}velocity = [1, 0, 0]\n[[body]]\nname = 'tug'\nkind = 'kinematic'\nsphere.radius = 0.1\nposition = [5, 0, 0]\nvelocity = [1, 0, 0]\n\
         [[joint]]\nkind = 'fixed'\nbodies = ['tug', 'it']\nanchor = [0, 0, 0]\n"
    );
    let stops: Doctor = |tick, it, _| put(it, tick > 3, [0.05, 0.0, 0.0]);
    assert_breaks(Law::Joint, "opens", &towed, stops);
    let wall = "[[map]]\nblock.size = [1, 1, 1]\nposition = [0.75, 0, 0]\n";
    assert_holds(Law::Joint, &(towed + wall), stops);
}

#[test]
fn a_body_keeps_its_locked_axes() {
    let locked = |keys: &str| format!("{SPACE}{CRATE}{keys}\n");
    let (law, rail) = (Law::Joint, locked("locked_position = [false, true, true]"));
    assert_holds(law, &rail, |tick, it, _| put(it, tick > 4, [1.0, 0.0009, 0.0]));
    assert_breaks(law, "moves along a locked axis", &rail, |tick, it, _| {
        put(it, tick > 4, [0.0, 0.0, 0.0011])
    });
    let (clause, upright) =
        ("turns about a locked axis", locked("locked_rotation = [true, false, true]"));
    assert_holds(law, &upright, |tick, it, _| turn(it, tick > 4, [0.0, 2.0, 0.0]));
    assert_breaks(law, clause, &upright, |tick, it, _| turn(it, tick > 4, [0.011, 0.0, 0.0]));
    let rigid = locked("locked_rotation = [true, true, true]");
    assert_breaks(law, clause, &rigid, |tick, it, _| turn(it, tick > 4, [0.0, 0.011, 0.0]));
    assert_breaks(law, clause, &locked("locked_rotation = [false, true, false]"), |_, it, _| {
        it.spin.y = 0.1
    });
}

#[test]
fn a_spring_holds_energy_and_only_a_motor_makes_any() {
    let faster: Doctor = |tick, it, _| it.velocity *= if tick > 4 { 1.02 } else { 1.0 };
    let sprung = joined("kind = 'slider'\nmotor = { target = 0.3, hertz = 1.5, damping = 0 }");
    assert_breaks(Law::Energy, "gains energy", &sprung, faster);
    let weak = sprung.replace("damping = 0", "damping = 0, max = 300");
    assert_breaks(Law::Energy, "gains energy", &weak, |tick, it, _| {
        it.velocity *= if tick > 4 { 1.05 } else { 1.0 }
    });
    assert_holds(Law::Energy, &joined("kind = 'slider'\nmotor = { speed = 2, max = 500 }"), faster);
}

#[test]
fn joined_bodies_keep_their_momentum_together_even_with_a_motor() {
    let other = "[[body]]\nname = 'far'\nsphere.radius = 0.3\nposition = [3, 0, 0]\n";
    let pair = joined("kind = 'slider'\nmotor = { speed = 2, max = 500 }")
        .replace("['it']", "['far', 'it']")
        + other;
    let kicked: Doctor = |tick, it, _| it.velocity.y += if tick > 4 { 0.01 } else { 0.0 };
    assert_breaks(Law::Momentum, "change their momentum", &pair, kicked);
    assert_holds(Law::NoActionAtADistance, &pair, kicked);
    assert_holds(Law::Momentum, &joined("kind = 'generic'"), kicked);
}

#[test]
fn joined_bodies_are_held_apart_only_if_they_collide() {
    let other = "[[body]]\nname = 'near'\nsphere.radius = 0.3\nposition = [0.6, 0, 0]\n";
    let pair = |keys| joined(keys).replace("['it']", "['near', 'it']") + other;
    let sinks: Doctor = |tick, it, _| put(it, tick > 4, [0.12, 0.0, 0.0]);
    assert_holds(Law::Depth, &pair("kind = 'slider'"), sinks);
    assert_breaks(Law::Depth, "sinks into", &pair("kind = 'slider'\ncollide = true"), sinks);
}

#[test]
fn what_hangs_still_must_sleep_but_a_small_swing_need_not() {
    let hanging = |more: &str| {
        let hinge =
            "[[joint]]\nkind = 'hinge'\nbodies = ['it']\nanchor = [0, 1, 0]\naxis = [0, 0, 1]\n";
        format!("ticks = 1900\n{BALL}rolling_resistance = 0.1\n{more}\n{hinge}")
    };
    let wakeful: Doctor = |_, it, _| it.asleep = false;
    assert_breaks(Law::Rest, "never sleeps", &hanging(""), wakeful);
    assert_holds(Law::Rest, &hanging("velocity = [0.06, 0, 0]"), wakeful);
}
