//! `energy`, `momentum`, `no-action-at-a-distance` and `rest`.

use super::*;

fn flying(body: &str) -> String {
    format!("{SPACE}{body}velocity = [3, 0, 0]\n")
}

#[test]
fn energy_may_rise_by_a_hundredth_and_a_giant_elsewhere_hides_no_more() {
    let giant = "[[body]]\nsphere = { radius = 2 }\nposition = [0, 50, 0]\nvelocity = [9, 0, 0]\n";
    let scene = flying(BALL) + giant;
    assert_holds(Law::Energy, &scene, |tick, it, _| {
        it.velocity *= if tick > 4 { 1.004 } else { 1.0 }
    });
    let faster: Doctor = |tick, it, _| it.velocity *= if tick > 4 { 1.006 } else { 1.0 };
    assert_breaks(Law::Energy, "gains energy", &scene, faster);
    assert_holds(
        Law::Energy,
        &(scene + "[[event]]\ntick = 4\nchange = 'it'\nimpulse = [0, 0, 1]\n"),
        faster,
    );
}

#[test]
fn energy_that_was_lost_may_not_come_back_and_height_counts() {
    assert_breaks(Law::Energy, "gains energy", &flying(BALL), |tick, it, _| {
        it.velocity *= if tick == 4 { 0.9 } else { 1.0 };
    });
    let lying = format!("ticks = 10\n{FLOOR}{CRATE}position = [0, 0.2, 0]\n");
    assert_breaks(Law::Energy, "gains energy", &lying, |tick, it, _| {
        put(it, tick > 4, [0.0, 0.203, 0.0])
    });
}

#[test]
fn a_free_body_keeps_its_momentum_its_angular_momentum_and_its_tilt() {
    assert_holds(Law::Momentum, &flying(BALL), |tick, it, _| it.velocity.y += 2.5e-5 * tick as f32);
    assert_breaks(Law::Momentum, "changes its momentum", &flying(BALL), |tick, it, _| {
        it.velocity.y += 3.5e-5 * tick as f32;
    });
    let spinning = format!("{SPACE}{BALL}spin = [0, 0, 5]\n");
    assert_holds(Law::Momentum, &spinning, |tick, it, _| it.spin.x += 0.004 * tick as f32);
    assert_breaks(Law::Momentum, "changes its angular momentum", &spinning, |tick, it, _| {
        it.spin.x += 0.006 * tick as f32;
    });
    // Its moments are 5/12 and 2/12: it goes from a tumble to a roll of the same angular momentum.
    let rod =
        format!("{SPACE}[[body]]\nname = 'it'\nbox = {{ size = [1, 2, 1] }}\nspin = [0, 0, 2]\n");
    let rolls: Doctor = |tick, it, _| {
        if tick > 4 {
            (it.rotation, it.spin) =
                (Quat::from_xyzw(1.0, 0.0, 0.0, 1.0) / 2_f32.sqrt(), Vec3::Z * 5.0);
        }
    };
    assert_eq!(clauses(&verdict(&rod, rolls), Law::Momentum), ["changes its tilt as it tumbles"]);
}

#[test]
fn a_floor_with_no_friction_takes_no_spin_from_a_top() {
    let top = |friction: f32| {
        format!(
            "ticks = 10\n{FLOOR}{BALL}position = [1, 0.05, 3]\nspin = [0, 20, 0]\nfriction = {friction}\n"
        )
    };
    let slows: Doctor = |tick, it, _| it.spin.y -= 0.03 * tick as f32;
    assert_breaks(
        Law::Momentum,
        "changes its angular momentum on a slippery floor",
        &top(0.0),
        slows,
    );
    assert_holds(Law::Momentum, &top(0.5), slows);
}

#[test]
fn only_what_comes_within_a_tenth_of_a_millimetre_may_be_deflected() {
    let passing = |gap: f32| {
        let y = -0.55 - gap;
        flying(BALL)
            + &format!(
                "position = [-0.72, 0, 0]\n[[map]]\nblock = {{ size = [1, 1, 1] }}\nposition = [0, {y}, 0]\n"
            )
    };
    let kicked: Doctor = |tick, it, _| {
        stopped(it);
        it.position = Vec3::X * (0.05 * tick as f32 - 0.72);
        it.velocity = Vec3::new(3.0, if tick > 4 { 0.01 } else { 0.0 }, 0.0);
    };
    let law = Law::NoActionAtADistance;
    assert_eq!(clauses(&verdict(&passing(0.0002), kicked), law), ["is deflected without touching"]);
    assert_holds(law, &passing(0.00005), kicked);
    assert_holds(law, &format!("ticks = 30\n{FLOOR}{BALL}position = [0, 0.5, 0]\n"), |_, _, _| ());
    assert_breaks(law, "sleeps in the air", &format!("ticks = 5\n{BALL}"), |_, it, _| {
        *it = Sample { asleep: true, ..Sample::default() }
    });
}

#[test]
fn what_friction_holds_may_creep_10_mm_a_minute() {
    let slope = |friction: f32| {
        let tilt = "rotation = { axis = [0, 0, 1], degrees = 20 }\n";
        format!(
            "ticks = 3600\n{FLOOR}{tilt}{CRATE}{tilt}position = [-0.068404, 0.187939, 0]\nfriction = {friction}\n"
        )
    };
    assert_holds(Law::Rest, &slope(0.5), |tick, it, _| it.position.z += 2.7e-6 * tick as f32);
    assert_breaks(Law::Rest, "creeps on", &slope(0.5), |tick, it, _| {
        it.position.z += 3.4e-6 * tick as f32
    });
    assert_eq!(verdict(&slope(0.1).replace("3600", "60"), |_, _, _| ()).share(Law::Rest), None);
}

#[test]
fn a_crate_stays_where_it_is_on_its_platform() {
    let deck = "[[body]]\nkind = 'kinematic'\nbox = { size = [4, 1, 4] }\nposition = [0, -0.7, 0]\nvelocity = [1, 0, 0]\n";
    let scene = format!("ticks = 60\n{deck}{CRATE}velocity = [1, 0, 0]\n");
    assert_breaks(Law::Rest, "creeps on", &scene, |_, it, _| it.position.x *= 0.99);
}

#[test]
fn a_stack_must_stand_only_if_its_load_is_over_its_base() {
    let stack = |x: f32| {
        let lower = "[[body]]\nbox = { size = [0.4, 0.4, 0.4] }\nposition = [0, 0.2, 0]\n";
        format!("ticks = 20\n{FLOOR}{lower}{CRATE}position = [{x}, 0.6, 0]\n")
    };
    let tips: Doctor = |tick, it, _| {
        if tick > 4 {
            it.rotation = Quat::from_xyzw(0.0, 0.0, -0.1, 0.995);
            it.position.y += 0.03;
        }
    };
    assert_breaks(Law::Rest, "topples from", &stack(0.17), tips);
    assert_holds(Law::Rest, &stack(0.21), tips);
}

#[test]
fn what_has_stopped_must_fall_asleep_if_it_has_rolling_resistance() {
    let lying = |more: &str| format!("ticks = 1900\n{FLOOR}{BALL}position = [0, 0.05, 0]\n{more}");
    let wakeful: Doctor = |_, it, _| it.asleep = false;
    assert_breaks(Law::Rest, "never sleeps", &lying("rolling_resistance = 0.05\n"), wakeful);
    assert_holds(Law::Rest, &lying(""), wakeful);
}

#[test]
fn neither_an_event_elsewhere_nor_a_player_standing_by_excuses_a_creep() {
    let lying = format!("ticks = 60\n{FLOOR}{CRATE}position = [0, 0.2, 0]\n");
    let pushed = "[[body]]\nname = 'far'\nsphere = { radius = 1 }\nposition = [9, 1, 9]\n[[event]]\ntick = 0\nuntil = 60\nchange = 'far'\nforce = [9, 0, 0]\n";
    for more in [pushed, "[[player]]\nfeet = [0.8, 0, 0]\n"] {
        assert_breaks(Law::Rest, "creeps on", &(lying.clone() + more), |tick, it, _| {
            it.position.z += 5e-5 * tick as f32
        });
    }
}
