//! Changes behind cargo features.

use super::project::{Project, main_rs, manifest};
use crate::program::{assert_has, finish};

/// The program takes `settings`, which may use `physics::GRAVITY`.
fn with_features(features: &str, settings: &str) -> Project {
    let project = Project::new();
    let rest = format!("[dependencies]\nphysics.path = 'physics'\n[features]\n{features}");
    project.write("Cargo.toml", &(manifest("toy") + &rest));
    project.write(".gitignore", "target\n");
    project.write("physics/Cargo.toml", &manifest("physics"));
    project.write("src/main.rs", &main_rs(settings));
    set_gravity(&project, 9);
    project.commit("first");
    project
}

fn set_gravity(project: &Project, gravity: u8) {
    project
        .write("physics/src/lib.rs", &format!("pub const GRAVITY: &str = \"gravity={gravity}\";"));
}

pub fn a_change_that_only_a_feature_reaches_is_found_by_diff_bisect_and_the_gate() {
    let project = with_features(
        "fast = []",
        "if cfg!(feature = \"fast\") { physics::GRAVITY } else { \"\" }",
    );
    project.write("notes", "");
    assert_has(&project.run("diff HEAD", 0).stdout, "The arms agree with --features=fast");
    project.commit("notes");
    set_gravity(&project, 11);
    assert_has(&project.run("diff HEAD", 1).stdout, "differ with --features=fast");
    assert_has(&project.run("diff HEAD --skip-feature fast", 0).stdout, "not tried: fast");

    project.write("tests/fast.rs", "#[test] fn slow() { assert!(!cfg!(feature = \"fast\")) }");
    let gate =
        "gate HEAD --identical --skip format --skip lint --skip mutants --skip bench --out gate";
    let ran = finish(project.command(gate).env_remove("CARGO_TARGET_DIR"), 1);
    assert_has(&ran.stdout, "The gate FAILED: tests, sweep, diff");

    let culprit = project.commit("heavier");
    assert!(project.run("bisect HEAD~2 HEAD", 1).stdout.ends_with(&format!("{culprit}\n")));
}

pub fn so_is_one_behind_a_dependencys_feature_or_the_lack_of_a_default() {
    let project = with_features("", "physics::GRAVITY");
    project.write("physics/Cargo.toml", &(manifest("physics") + "[features]\nmoon = []"));
    let code = "pub const GRAVITY: &str = if cfg!(feature = \"moon\") { \"gravity=2\" } else { \"gravity=9\" };";
    project.write("physics/src/lib.rs", code);
    assert_has(&project.run("diff HEAD", 1).stdout, "differ with --features=physics/moon");

    let settings = "if cfg!(feature = \"std\") { \"\" } else { physics::GRAVITY }";
    let project = with_features("default = ['std']\nstd = []", settings);
    set_gravity(&project, 8);
    assert_has(&project.run("diff HEAD", 1).stdout, "differ with --no-default-features");
}

pub fn features_that_do_not_build_together_are_tried_alone_and_one_that_never_builds_is_no_verdict()
{
    let settings = "{ #[cfg(feature = \"gpu\")] compile_error!(\"no card\"); \
                    if cfg!(feature = \"cpu\") { physics::GRAVITY } else { \"\" } }";
    let project = with_features("cpu = []\ngpu = []", settings);
    set_gravity(&project, 8);
    assert_has(&project.run("diff HEAD", 1).stdout, "differ with --features=cpu\n");
    let ran = project.run("diff HEAD --skip-feature cpu", 3);
    assert_has(&ran.stderr, "give --skip-feature gpu");
    assert_has(&ran.stderr, "no card");
}
