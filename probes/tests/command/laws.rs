//! `run --laws`, `run --engine` and `sweep worlds`.

use super::*;

const DROP: &str = "ticks = 60\n[[map]]\nground = { size = [8, 8] }\n";

#[test]
fn a_lawful_run_says_which_laws_held_and_which_had_nothing_to_judge() {
    let lying = format!("{DROP}[[body]]\nbox = {{ size = [1, 1, 1] }}\nposition = [0, 0.5, 0]\n");
    let (_, finished) = run(&lying, "--laws");
    assert_eq!(finished.code, Some(0), "{}", finished.out);
    for line in ["held  depth: 0%", "held  rest: ", "held  rollback: ", "broken: 0"] {
        assert!(finished.out.contains(line), "{}", finished.out);
    }
    let idle = finished.out.lines().find(|line| line.starts_with("not judged")).unwrap();
    assert!(idle.contains("player") && !idle.contains("depth"), "{idle}");
}

#[test]
fn what_the_laws_could_not_judge_is_said() {
    let sunk = format!(
        "{DROP}[[body]]\nname = 'ball'\nsphere = {{ radius = 1 }}\nposition = [0, 0.99, 0]\n"
    );
    let (_, finished) = run(&sunk, "--laws");
    for line in ["`ball` first", "twins compared for only 0 ticks"] {
        assert!(finished.out.contains(line), "{}", finished.out);
    }
    assert_eq!(run(&sunk, "--laws --ticks 0").1.code, Some(3));
}

/// A kinematic body keeps the spin that it was given, and a subnormal one breaks a law.
fn lawless() -> String {
    format!(
        "{DROP}[[body]]\nname = 'ball'\nkind = 'kinematic'\nsphere = {{ radius = 1 }}\nposition = [0, 5, 0]\nspin = [1e-40, 0, 0]\n"
    )
}

#[test]
fn a_broken_law_exits_1_and_names_the_law_the_thing_and_the_tick() {
    assert_eq!(run(&lawless(), "").1.code, Some(0));
    for (scene, options) in [(lawless(), "--laws"), (format!("laws = true\n{}", lawless()), "")] {
        let (_, finished) = run(&scene, options);
        assert_eq!(finished.code, Some(1));
        assert!(finished.out.contains("FAILED  finite: At tick 1, `ball` has"), "{}", finished.out);
    }
}

#[test]
fn a_scene_that_breaks_a_law_is_shrunk_to_one_that_still_does() {
    let crowded =
        format!("{}[[body]]\nbox = {{ size = [1, 1, 1] }}\nposition = [3, 1, 3]\n", lawless());
    let (folder, finished) = run(&crowded, "--shrink small.toml");
    assert!(finished.out.contains("shrunk to 1 thing in 1 tick"), "{}", finished.out);
    let again = firkin(&folder, "run small.toml");
    assert!(again.out.contains("FAILED  finite: "), "{}", again.out);
    assert_eq!([finished.code, again.code], [Some(1); 2]);

    assert_eq!(firkin(&folder, "run scene.toml --shrink small.toml").code, Some(1));
    assert_eq!(firkin(&folder, "run small.toml --shrink scene.toml").code, Some(2));
    assert_eq!(read(&folder, "scene.toml"), crowded);
    let (folder, lawful) = run(SCENE, "--shrink small.toml");
    assert!(lawful.code == Some(0) && !folder.path().join("small.toml").exists());
}

#[test]
fn a_scene_runs_on_the_engine_that_is_named_or_says_why_not() {
    assert_eq!(run(SCENE, "--engine firkin").1.code, Some(0));
    let (_, finished) = run(&format!("{DROP}[[mover]]\nsize = [1, 1, 1]\n"), "--engine rapier");
    let cause = if cfg!(feature = "rapier") { "not given movers" } else { "--features rapier" };
    assert!(finished.code == Some(2) && finished.errors.contains(cause), "{}", finished.errors);
}

#[test]
fn each_kind_that_a_sweep_of_worlds_finds_has_a_scene_that_breaks_its_law() {
    let folder = TempDir::new().unwrap();
    let swept = firkin(&folder, "sweep worlds --cases 12 --views 0 --out out");
    assert!(swept.out.contains(" features, "), "{}{}", swept.out, swept.errors);
    let kinds = fs::read_to_string(folder.path().join("out/kinds.csv")).unwrap_or_default();
    assert_eq!(swept.code, Some(i32::from(kinds.lines().count() > 1)));
    for row in kinds.lines().skip(1) {
        let (law, scene) = (row.split(',').nth(1).unwrap(), row.rsplit(',').nth(1).unwrap());
        let finished = firkin(&folder, &format!("run out/{scene} --laws"));
        assert!(finished.out.contains(&format!("FAILED  {law}: ")), "{row}\n{}", finished.out);
    }
}
