//! What cargo reads outside the repository.

use std::{fs, os::unix::fs::symlink};

use super::project::{Project, REPO, main_rs, manifest};
use crate::program::{assert_has, finish};

const ENGINE: &str = "../engine/core/src/lib.rs";

/// A game whose settings come from a member of the workspace `../engine`, which it names by `path`.
fn with_an_engine(path: impl Fn(&Project) -> String) -> Project {
    let project = Project::new();
    project.write(
        "../engine/Cargo.toml",
        "[workspace]\nmembers = ['core']\npackage.version = '1.0.0'",
    );
    project
        .write("../engine/core/Cargo.toml", "[package]\nname = 'engine'\nversion.workspace = true");
    set_engine(&project, "", "");
    let dependency = format!("[dependencies]\nengine = {{ path = {:?} }}\n", path(&project));
    project.write("Cargo.toml", &(manifest("toy") + &dependency));
    project.write("src/main.rs", &main_rs("engine::OLD"));
    project.commit("first");
    project
}

fn set_engine(project: &Project, old: &str, new: &str) {
    project
        .write(ENGINE, &format!("pub const OLD: &str = {old:?}; pub const NEW: &str = {new:?};"));
}

pub fn a_path_dependency_outside_works_and_is_never_stale() {
    let project = with_an_engine(|_| "../engine/core".into());
    project.write("src/main.rs", &main_rs("engine::NEW"));
    assert_has(&project.run("diff HEAD", 0).stdout, "engine is outside the repository");
    set_engine(&project, "", "gravity=11");
    project.run("diff HEAD", 1);
    assert!(!project.path("../engine/target").exists());
}

pub fn an_uncommitted_edit_to_a_path_dependency_is_a_change_however_it_is_named() {
    let paths: [fn(&Project) -> String; 2] = [
        |project| project.place.path("engine/core").display().to_string(),
        |project| {
            symlink("../engine", project.path("link")).unwrap();
            "link/core".into()
        },
    ];
    for path in paths {
        let project = with_an_engine(path);
        for words in ["init", "add .", "commit -m first"] {
            project.git(&format!("-C ../engine {words}"));
        }
        set_engine(&project, "gravity=11", "");
        assert_has(&project.run("diff HEAD", 1).stdout, "A has it as at its own HEAD");
    }
}

pub fn a_cargo_config_above_the_checkout_holds_in_the_arms() {
    let project = Project::new();
    project.write("Cargo.toml", &(manifest("toy") + "[dependencies]\npublished = '1'\n"));
    project.write("src/main.rs", &main_rs("[published::NONE, env!(\"ABOVE\")].concat()"));
    project.commit("first");
    project.write("../above/vendor/published/Cargo.toml", &manifest("published"));
    project.write("../above/vendor/published/.cargo-checksum.json", "{\"files\":{}}");
    project.write("../above/vendor/published/src/lib.rs", "pub const NONE: &str = \"\";");
    project.write(
        "../above/.cargo/config.toml",
        "env.ABOVE = ''\nsource.crates-io.replace-with = 'local'\nsource.local.directory = 'vendor'",
    );
    fs::rename(project.place.path(REPO), project.place.path("above/game")).unwrap();
    let ran = project.place.run("diff HEAD --repo above/game --cache cache", 0);
    assert_has(&ran.stdout, "identical");
}

pub fn a_mutants_verdict_is_not_reused_once_a_path_dependency_has_changed() {
    let project = with_an_engine(|_| "../engine/core".into());
    fs::remove_file(project.path("src/main.rs")).unwrap();
    project.write(
        "src/lib.rs",
        "pub fn ready() -> bool { true }\n#[test] fn it_is() { assert!(ready() || engine::OLD == \"lax\"); }",
    );
    crate::mutants::workspace::Workspace::without_git();
    let mutants = |code| finish(&mut project.command("mutants --runner switch"), code);
    mutants(0);
    set_engine(&project, "lax", "");
    mutants(1);
}
