//! `same-anywhere`, `rollback` and `finite`.

use super::*;
use crate::laws::bits::Rollback;

fn pair() -> String {
    format!(
        "{SPACE}{CRATE}velocity = [6, 0, 0]\n[[body]]\nsphere = {{ radius = 1 }}\nposition = [0, 9, 0]\n"
    )
}

fn start_of_it(scene: &Scene) -> &crate::scene::Body {
    scene.bodies.iter().find(|body| body.name == "it").unwrap()
}

fn strays(tick: u32, it: &mut Sample, does: bool) {
    it.position.y += if does { 0.002 * tick as f32 } else { 0.0 };
}

#[test]
fn a_twin_moves_as_the_scene_does() {
    let law = Law::SameAnywhere;
    assert_breaks(law, "moves otherwise when turned", &pair(), |tick, it, scene| {
        strays(tick, it, start_of_it(scene).velocity.x < 0.0);
    });
    assert_breaks(
        law,
        "moves otherwise when listed in another order",
        &pair(),
        |tick, it, scene| {
            strays(tick, it, scene.bodies.last().unwrap().name == "it");
        },
    );
    assert_breaks(law, "moves otherwise 16 km away", &pair(), |tick, it, _| {
        strays(2 * tick, it, it.position.x > 15_000.0);
    });
    assert_holds(law, &pair(), |tick, it, scene| {
        strays(tick / 2, it, start_of_it(scene).velocity.x < 0.0)
    });
}

#[test]
fn a_scene_that_any_jog_upsets_is_chaotic_and_its_twins_may_stray() {
    assert_holds(Law::SameAnywhere, &pair(), |tick, it, scene| {
        strays(tick, it, start_of_it(scene).velocity != Vec3::X * 6.0);
    });
}

#[test]
fn a_twin_that_strays_only_until_it_is_jogged_has_met_a_rare_chaos() {
    // A turn leaves the velocity level, and any jog tips it.
    assert_holds(Law::SameAnywhere, &pair(), |tick, it, scene| {
        let velocity = start_of_it(scene).velocity;
        strays(tick, it, velocity.x < 0.0 && velocity.y == 0.0);
    });
}

#[test]
fn a_bystander_changes_no_bit() {
    assert_breaks(
        Law::SameAnywhere,
        "has other bits beside a body that touches nothing",
        &pair(),
        |_, it, scene| {
            it.velocity.x =
                if scene.bodies.len() > 2 { it.velocity.x.next_up() } else { it.velocity.x };
        },
    );
}

#[test]
fn a_kinematic_body_keeps_its_course() {
    let scene = format!("{SPACE}{CRATE}kind = 'kinematic'\nvelocity = [6, 0, 0]\n");
    assert_breaks(Law::SameAnywhere, "is off its course", &scene, |_, it, _| it.position.x *= 0.98);
}

#[test]
fn a_restored_run_has_every_bit_of_the_original() {
    let scene = Scene::parse(&pair()).unwrap();
    let site = Site::of(&scene).unwrap();
    let shares = [0.0, f32::EPSILON].map(|nudge| {
        let run = site.start(&scene).unwrap();
        let mut rollback = Rollback::new(&run);
        let restore = |run: &_, copies: &mut Vec<(usize, Sample)>| {
            rollback.step(run, copies)?;
            copies[0].1.velocity.x *= 1.0 + nudge;
            Ok(true)
        };
        Trial::new(&scene, &site).follow(run, restore, |_, _| ()).unwrap().share(Law::Rollback)
    });
    assert_eq!(shares, [Some(0.0), Some(2.0)]);
}

#[test]
fn every_number_is_finite_and_none_is_subnormal() {
    let not_finite = "has a state that is not finite";
    assert_breaks(Law::Finite, not_finite, &pair(), |tick, it, _| put(it, tick > 4, [f32::NAN; 3]));
    assert_breaks(Law::Finite, not_finite, &pair(), |tick, it, _| {
        it.spin.x = if tick > 4 { f32::INFINITY } else { 0.0 }
    });
    assert_breaks(Law::Finite, "has a subnormal number", &pair(), |_, it, _| it.spin.x = 1e-40);
}

#[test]
fn a_twin_turns_as_the_scene_does() {
    assert_breaks(Law::SameAnywhere, "moves otherwise when turned", &pair(), |tick, it, scene| {
        if tick > 4 && start_of_it(scene).velocity.x < 0.0 {
            it.rotation = Quat::IDENTITY;
        }
    });
}

#[test]
fn a_dead_tie_may_fall_either_way() {
    let mover = "[[mover]]\nsize = [0.6, 1, 0.6]\n";
    let rider = "name = 'it'\nseat = { on = 'mover0', offset = [0, 0.5, 0] }\n[[event]]\ntick = 2\nchange = 'it'\nseat = false\n";
    assert_holds(Law::SameAnywhere, &format!("{SPACE}{mover}{mover}{rider}"), |_, _, _| ());
}
