//! `bake`, and `run` on levels. What needs Blender or a browser is in `tests/python`.

use super::*;

const FIRST_MAP: &[u8] = include_bytes!("../../maps/first-map.world");
/// A ball above an endless floor.
const BALL: &str = r#"{
  "asset": { "version": "2.0" },
  "nodes": [
    { "extensions": { "KHR_physics_rigid_bodies": {
      "collider": { "geometry": { "shape": 0 } } } } },
    { "translation": [0, 2, 0], "extensions": { "KHR_physics_rigid_bodies": {
      "motion": {}, "collider": { "geometry": { "shape": 1 } } } } }
  ],
  "extensions": { "KHR_implicit_shapes": {
    "shapes": [{ "type": "plane" }, { "type": "sphere" }] } }
}"#;

fn with_levels() -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    fs::create_dir(folder.path().join("in")).unwrap();
    write("in/first.world", FIRST_MAP);
    write("cut.world", &FIRST_MAP[..1000]);
    write("ball.gltf", BALL.as_bytes());
    write("torus.gltf", BALL.replace("sphere", "torus").as_bytes());
    write("a.blend", b"BLENDER");
    folder
}

#[track_caller]
fn expect(folder: &TempDir, arguments: &str, code: i32, said: &str) {
    let Finished { code: exit, out, errors } = firkin(folder, arguments);
    assert!(exit == Some(code) && (out.clone() + &errors).contains(said), "{exit:?} {out}{errors}");
}

#[test]
fn a_gltf_file_runs_just_as_its_world_file_does() {
    let folder = with_levels();
    expect(&folder, "bake ball.gltf -o ball.world --strict", 0, "bounds 1, bodies 1");
    expect(&folder, "run ball.gltf --trace a.csv", 0, "ticks: 300");
    expect(&folder, "run ball.world --trace b.csv --view b.html", 0, "ticks: 300");
    let trace = read(&folder, "a.csv");
    assert_eq!(trace, read(&folder, "b.csv"));
    let end: Vec<_> = trace.lines().last().unwrap().split(',').collect();
    assert!(end[1] == "node1" && (end[3].parse::<f32>().unwrap() - 0.5).abs() < 1e-4, "{end:?}");
    assert!(read(&folder, "b.html").contains(r#"data-caption="ball.world""#));
}

#[test]
fn a_failed_bake_leaves_the_old_file_whole_and_strict_fails_on_a_warning() {
    let folder = with_levels();
    expect(
        &folder,
        "bake torus.gltf -o in/first.world --strict",
        2,
        "\"node1\": its type of shape",
    );
    expect(
        &folder,
        "bake cut.world -o in/first.world",
        2,
        "cut.world: the world file is truncated",
    );
    expect(&folder, "bake a.blend -o in/first.world --blender ./none", 3, "Install Blender");
    expect(&folder, "bake ball.gltf -o ball.gltf", 2, "another name");
    expect(&folder, "bake ball.gltf -o no/such.world", 2, "no/such.world");
    assert_eq!(fs::read(folder.path().join("in/first.world")).unwrap(), FIRST_MAP);
    expect(&folder, "run torus.gltf --strict", 2, "\"node1\": its type of shape");
    expect(
        &folder,
        "bake torus.gltf -o in/first.world",
        0,
        "warning: \"node1\": its type of shape",
    );
}

#[test]
fn a_scene_adds_to_a_world_that_is_beside_it_and_checks_its_bodies() {
    let folder = with_levels();
    let run = |scene: &str, options: &str, code: i32, said: &str| {
        fs::write(folder.path().join("in/s.toml"), format!("ticks = 20\n{scene}")).unwrap();
        expect(&folder, format!("run in/s.toml {options}").trim_end(), code, said);
    };
    let scene = "world = 'first.world'\n[[player]]\nname = 'p'\nspawn = 'spawn.pool'\n\
        [[check]]\nfigure = 'p.z'\nmax = -8\n[[check]]\nfigure = 'barrel.0.y'\nmin = 0.49\n";
    run(scene, "", 0, "checks held: 2");
    run(scene, "--view in/first.world", 2, "a file that this command reads");
    run(scene, "--view x --trace ./x", 2, "is also the file of --trace");
    run(&scene.replace("spawn.pool", "spawn.pol"), "", 2, "the nearest is `spawn.pool`");
    run(&scene.replace("'p'", "'crate.0'"), "", 2, "line 4: the name `crate.0` is also");
    run("world = '..\\ball.gltf'\n[[check]]\nfigure = 'node1.y'\nmin = 1.9", "", 1, "FAILED");
    run(
        "world = '../cut.world'",
        "",
        2,
        "s.toml, line 2: in/../cut.world: the world file is trunc",
    );
    run("world = 'none.world'", "", 2, "none.world: cannot read");
}

#[test]
fn viewing_a_case_changes_none_of_its_bits() {
    let folder = TempDir::new().unwrap();
    let digest = |options: &str| {
        let out = firkin(&folder, &format!("replay prop-walks 1{options}")).out;
        out.lines().find(|line| line.starts_with("Digest of the run")).unwrap().to_owned()
    };
    assert_eq!(digest(""), digest(" --view v.html"));
    assert!(read(&folder, "v.html").contains("prop-walks, case 1, seed 1: passed"));
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind_that_is_no_input() {
    let folder = with_levels();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("empty.toml"), "ticks = 1").unwrap();
    fs::write(path("other.toml"), SCENE).unwrap();
    fs::write(path("mine.html"), "<!doctype html>").unwrap();
    let outputs = [
        ("run empty.toml --trace", "t.csv"),
        ("run empty.toml --view", "v.html"),
        ("bake ball.gltf -o", "b.world"),
        ("replay drops 0 --scene", "case.toml"),
    ];
    for (command, file) in outputs.iter().chain(&outputs) {
        expect(&folder, &format!("{command} {file}"), 0, "");
    }
    let refused = |command: &str, file: &str, said: &str| {
        let before = fs::read(path(file)).unwrap();
        expect(&folder, &format!("{command} {file}"), 2, said);
        assert_eq!(fs::read(path(file)).unwrap(), before);
    };
    for (command, own) in outputs {
        let others = outputs.iter().map(|(_, file)| *file).filter(|file| *file != own);
        for file in others.chain(["mine.html", "torus.gltf"]) {
            refused(command, file, "is already there, and is not");
        }
    }
    refused(outputs[0].0, "other.toml", "is not a trace");
    fs::write(path("kept.toml"), read(&folder, "case.toml").split_once('\n').unwrap().1).unwrap();
    refused(outputs[3].0, "kept.toml", "is not a scene that this command wrote");
    fs::hard_link(path("empty.toml"), path("link.csv")).unwrap();
    refused(outputs[0].0, "link.csv", "a file that this command reads");
    fs::hard_link(path("in/first.world"), path("link.world")).unwrap();
    refused("bake in/first.world -o", "link.world", "a file that this command reads");
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_that_fails_leaves_the_old_view_whole() {
    let folder = with_levels();
    expect(&folder, "run ball.gltf --ticks 1 --view v.html", 0, "");
    let old = read(&folder, "v.html");
    expect(&folder, "run ball.gltf --view v.html --trace no/such.csv", 2, "no/such.csv");
    expect(&folder, "run ball.gltf --view v.html --trace /dev/full", 3, "cannot write the trace");
    assert_eq!(read(&folder, "v.html"), old);
}
