//! Arms that cargo builds.

use std::fs::{self, File};

use super::{
    project::{Project, contents, main_rs, manifest, write},
    sim::HEAVIER,
};
use crate::program::{ROLE, assert_has, finish};

pub fn one_ulp_is_traced_to_its_tick_and_field_and_a_comment_is_identical() {
    let project = Project::of_cargo();
    project.write("src/main.rs", &format!("// A comment.\n{}", main_rs("\"\"")));
    assert_has(
        &project.run("diff HEAD", 0).stdout,
        "identical: 21 cases, 200 steps, 42 figures compared",
    );

    project.set(HEAVIER);
    let before = contents(&project.path(""));
    let divergence =
        "Case 0: first differs at tick 3, field ball.speed: 1.22625 in A, 1.2262500000000003 in B";
    assert_has(&project.run("diff HEAD", 1).stdout, divergence);
    assert_has(&project.place.read("out/summary.md"), divergence);
    assert_has(&project.place.read("out/index.html"), "ball.speed in case 0");
    assert_has(&project.place.read("out/index.html"), "href=\"views/drops-0.html");
    let page = project.place.read("out/views/drops-0.html");
    assert!(page.find(">9.81<").unwrap() < page.find(">9.810000000000002<").unwrap(), "{page}");
    assert!(before == contents(&project.path("")), "the repository was touched");

    project.commit("heavier");
    let again = project.run("diff HEAD~ HEAD", 1);
    assert_has(&again.stdout, divergence);
    assert!(
        !again.stderr.contains("Building") && !again.stderr.contains("Sweeping"),
        "{}",
        again.stderr
    );
    assert_has(
        &project.run("diff HEAD~ HEAD --size quick --seed 7 --probe drops", 1).stdout,
        "5 of 5 cases, in 1 of 1 probe",
    );
    assert_has(&project.run("diff HEAD~ HEAD --probe dorps", 2).stderr, "dorps");
}

pub fn each_arm_is_given_the_input_file_and_another_file_is_swept_anew() {
    let project = Project::of_cargo();
    let main = main_rs("\"\"").replace("\"sim\"", "\"kinds\"");
    project.write("src/main.rs", &main);
    project.commit("levels");
    project.write("src/main.rs", &format!("// A comment.\n{main}"));
    let run = |words: &str, code| finish(project.command(words).env(ROLE, "kinds"), code);
    for (height, is_swept) in [("1", true), ("1", false), ("2", true)] {
        fs::write(project.place.path("level"), height).unwrap();
        let ran = run("diff HEAD --level level", 0);
        assert_has(&ran.stdout, "identical: 4 cases");
        assert_eq!(ran.stderr.contains("Sweeping"), is_swept, "{}", ran.stderr);
    }
    assert_has(&run("diff HEAD --level level --run true", 2).stderr, "give one");
}

pub fn a_replay_says_what_kind_of_change_it_found() {
    let project = Project::of_cargo();
    for (settings, finding) in [
        ("spin=1", "Case 0: first differs at tick 7, field ball.spin"),
        ("tallest=30", "Case 0, whose inputs changed: first differs at tick 1, field ball.height"),
        ("limit=9", "agree in all of its 10 steps"),
        ("abort", "Failed cases: 0 in A, 20 in B"),
        ("noisy", "it is not deterministic"),
    ] {
        project.set(settings);
        assert_has(&project.run("diff HEAD", 1).stdout, finding);
    }
    assert_has(&project.run("diff --twice", 1).stdout, "unstable: 20 of 21 cases");
    project.run("diff HEAD --twice", 0);
}

pub fn an_arm_that_does_not_build_or_does_not_finish_is_no_verdict() {
    let project = Project::of_cargo();
    project.write("src/main.rs", "fn main() { no_such_function() }");
    let complaint = project.run("diff HEAD", 3).stderr;
    assert_has(&complaint, "the working tree did not build");
    assert_has(&complaint, "no_such_function");
    project.write("src/main.rs", "fn main() { panic!(\"the last words\") }");
    assert_has(&project.run("diff HEAD", 3).stderr, "the last words");
    project.write("src/main.rs", "fn main() {}");
    assert_has(&project.run("diff HEAD", 3).stderr, "left no finished sweep");
    assert_has(&finish(project.command("diff HEAD").env("PATH", ""), 3).stderr, "is it installed?");
}

pub fn no_arm_runs_anothers_code_whatever_target_directory_is_set() {
    let project = Project::of_cargo();
    let shared = project.place.path("shared");
    project.write(
        ".cargo/config.toml",
        &format!("[build]\ntarget-dir = {shared:?}\nbuild-dir = {shared:?}\n"),
    );
    project.set("gravity=9.81");
    project.commit("config");
    // The same length and the same time: nothing but its bytes shows the edit.
    let time = project.path("src/main.rs").metadata().unwrap().modified().unwrap();
    project.set("gravity=9.82");
    File::open(project.path("src/main.rs")).unwrap().set_modified(time).unwrap();

    for words in ["diff HEAD", "diff HEAD --run 'cargo run -q -- replay drops 0'"] {
        let mut command = project.command(words);
        command.env("CARGO_TARGET_DIR", &shared).env("CARGO_BUILD_TARGET_DIR", &shared);
        assert_has(&finish(&mut command, 1).stdout, "9.82");
    }
    assert!(!shared.exists());

    let sources =
        project.cached_files().into_iter().filter(|file| file.ends_with("source/src/main.rs"));
    assert_eq!(sources.map(|source| write(&source, &main_rs("\"\""))).count(), 2);
    project.run("diff HEAD", 1);
}

pub fn other_compiler_flags_are_other_results() {
    let project = Project::of_cargo();
    project.write("src/main.rs", &main_rs("if cfg!(heavy) { \"gravity=11\" } else { \"\" }"));
    project.run("diff HEAD", 0);
    finish(project.command("diff HEAD").env("RUSTFLAGS", "--cfg heavy"), 1);
    // Above the cache, where it is in no arm's files and in no variable.
    write(&project.place.path(".cargo/config.toml"), "[build]\nrustflags = ['--cfg', 'heavy']\n");
    finish(project.command("diff HEAD").env_remove("RUSTFLAGS"), 1);
}

pub fn the_program_is_found_by_this_ones_name_or_by_an_option() {
    let project = Project::of_cargo();
    project.write("examples/other.rs", &main_rs("\"\""));
    project.commit("two");
    assert_has(&project.run("diff HEAD", 3).stderr, "--bin toy, --example other");
    project.write("examples/other.rs", &main_rs("\"extra_probe\""));
    assert_has(
        &project.run("diff HEAD --example other --probe extra --probe drops", 1).stdout,
        "probe extra",
    );

    // The program under test calls itself `sim`.
    project.write("examples/sim.rs", &main_rs("\"\""));
    project.commit("three");
    project.run("diff HEAD", 0);
}

pub fn a_dependency_on_the_checkout_itself_is_refused() {
    let project = Project::of_cargo();
    project.write("physics/Cargo.toml", &manifest("physics"));
    project.write("physics/src/lib.rs", "");
    project.write(
        "Cargo.toml",
        &format!(
            "{}[dependencies]\nphysics.path = {:?}\n",
            manifest("toy"),
            project.path("physics")
        ),
    );
    project.commit("absolute");
    assert_has(&project.run("diff HEAD", 3).stderr, "make that path relative");
}

/// A project whose settings come from `published`, in a stand-in for a registry, and from `own`.
fn with_dependencies(registry: &str) -> Project {
    let project = Project::of_cargo();
    let published =
        |file: &str, text: &str| project.write(&format!("{registry}/published/{file}"), text);
    published("Cargo.toml", &manifest("published"));
    published(".cargo-checksum.json", "{\"files\":{}}");
    published("src/lib.rs", "pub const SETTINGS: &str = \"\";");
    let builds = project.place.path("builds");
    published(
        "build.rs",
        &format!(
            "fn main() {{ let old = std::fs::read_to_string({builds:?}).unwrap_or_default(); std::fs::write({builds:?}, old + \"x\").unwrap(); }}"
        ),
    );
    let folder = if registry.starts_with("..") { project.path(registry) } else { registry.into() };
    project.write(
        ".cargo/config.toml",
        &format!("source.crates-io.replace-with = 'local'\nsource.local.directory = {folder:?}\n"),
    );
    project.write("own/Cargo.toml", &manifest("own"));
    project.write("own/src/lib.rs", "pub const SETTINGS: &str = \"\";");
    project.write(
        "Cargo.toml",
        &format!("{}[dependencies]\npublished = '1'\nown.path = 'own'\n", manifest("toy")),
    );
    project.write("src/main.rs", &main_rs("[published::SETTINGS, own::SETTINGS].concat()"));
    project.commit("dependencies");
    project
}

pub fn a_published_dependency_is_built_once_and_the_repositorys_own_in_each_arm() {
    let project = with_dependencies("../registry");
    project.write("own/src/lib.rs", "pub const SETTINGS: &str = \"gravity=11\";");
    project.run("diff HEAD", 1);
    assert_eq!(fs::read(project.place.path("builds")).unwrap().len(), 1);
}

pub fn an_edit_to_a_vendored_dependency_is_built() {
    let project = with_dependencies("vendor");
    project.write("vendor/published/src/lib.rs", "pub const SETTINGS: &str = \"gravity=11\";");
    project.run("diff HEAD", 1);
}
