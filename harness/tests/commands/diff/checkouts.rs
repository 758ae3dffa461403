//! The files of the arms, however git is set up.

use std::{fs, os::unix::fs::PermissionsExt};

use super::project::{Project, write};
use crate::program::{assert_has, finish};

/// Shows every file's name, bytes and whether it can be run.
const EVERYTHING: &str =
    "diff HEAD --run 'find . -type f | sort | xargs cksum; find . -type f -perm -u+x | sort'";

fn with_data(attributes: &str, text: &str) -> Project {
    let project = Project::new();
    project.write("data/table", text);
    project.write("other/table", "y 2\n");
    project.commit("data");
    project.write(".gitattributes", attributes);
    project.git("add .gitattributes");
    project.git("commit -m attributes");
    project
}

fn set_mode(project: &Project, file: &str, mode: u32) {
    fs::set_permissions(project.path(file), fs::Permissions::from_mode(mode)).unwrap();
}

fn check_out_again(project: &Project) {
    fs::remove_file(project.path("data/table")).unwrap();
    project.git("checkout data/table");
}

pub fn a_clean_checkout_is_identical_and_an_edit_is_not_under_any_configuration() {
    type SetUp = fn(&Project);
    let setups: [(&str, &str, SetUp); 9] = [
        ("", "x 1\n", |it| drop(it.git("sparse-checkout set --sparse-index data"))),
        ("", "x 1\n", |it| {
            set_mode(it, "other/table", 0o755);
            it.commit("executable");
            it.git("config core.fileMode false");
            set_mode(it, "other/table", 0o644);
            set_mode(it, "data/table", 0o755);
        }),
        ("", "x 1\n", |it| {
            it.git("config core.autocrlf true");
            it.git("config core.safecrlf true");
        }),
        ("", "x 1\n", |it| {
            it.git("config core.autocrlf true");
            check_out_again(it);
        }),
        ("", "x 1\r\n", |it| {
            it.git("config core.autocrlf input");
            it.git("config core.safecrlf true");
        }),
        ("* text=auto", "x 1\r\n", |_| {}),
        ("table ident", "x 1 $Id$\n", check_out_again),
        ("data/table filter=case", "x 1\n", |it| {
            write(
                &it.path(".git/info/filters"),
                "[filter \"case\"]\nsmudge = tr x X\nclean = tr X x\n",
            );
            it.git("config include.path info/filters");
            check_out_again(it);
        }),
        ("data export-ignore\ntable export-subst", "x 1 $Format:%H$\n", |_| {}),
    ];
    for (attributes, text, set_up) in setups {
        let project = with_data(attributes, text);
        set_up(&project);
        project.run(EVERYTHING, 0);
        project.write("data/table", "x 2\n");
        project.run(EVERYTHING, 1);
    }
}

pub fn an_edit_that_git_would_undo_is_a_change() {
    let project = with_data("* text=auto", "x 1\n");
    project.write("data/table", "x 1\r\n");
    project.run(EVERYTHING, 1);

    let project = with_data("table eol=crlf", "x 1\n");
    check_out_again(&project);
    project.write("data/table", "x 1\n");
    project.run(EVERYTHING, 1);
}

pub fn an_edited_file_keeps_its_line_feeds_in_the_commits_arm() {
    let project = with_data("", "x 1\ny 2\n");
    project.git("config core.autocrlf true");
    project.write("data/table", "x 1\ny 3\n");
    project.run("diff HEAD --run 'head -n 1 data/table'", 0);
}

pub fn a_bare_repository_has_commits_to_compare() {
    let project = Project::of_shell();
    project.commit_script("echo x 2");
    project.git("clone --bare . ../bare");
    let mut diff = project.place.command("diff HEAD~ HEAD --repo bare --cache cache --run");
    assert_has(&finish(diff.arg("sh sim.sh"), 1).stdout, "changed: 1 of 1 figure");
}

pub fn a_submodule_is_in_the_arms_or_else_its_change_is_no_verdict() {
    let project = Project::new();
    project.git("init vendor");
    for value in [1, 2] {
        project.write("vendor/file", &format!("y {value}\n"));
        project.git("-C vendor add .");
        project.git("-C vendor commit -m next");
        project.commit_script("echo x 1; cat vendor/* 2>/dev/null || true");
    }
    project.run_script("diff HEAD", 0);
    project.run_script("diff HEAD~ HEAD", 1);
    project.write("vendor/file", "y 3\n");
    project.run_script("diff HEAD", 1);

    fs::remove_dir_all(project.path("vendor")).unwrap();
    assert_has(&project.run_script("diff HEAD", 0).stdout, "are in no arm: vendor\n");
    assert_has(&project.run_script("diff HEAD~ HEAD", 3).stderr, "NOT tested: vendor\n");
    assert_has(&project.place.read("out/run.json"), "\"identical\": null");
    assert_has(&project.run_script("bisect HEAD~ HEAD", 3).stderr, "NOT tested: vendor\n");
}

pub fn each_arm_chooses_its_own_toolchain() {
    // As rustup chooses: by the variable, or else by the nearest file.
    let project = Project::new();
    project.commit_script("cd game; echo x 1 ${RUSTUP_TOOLCHAIN:-$(cat rust-toolchain.toml)}");
    for channel in ["old", "new"] {
        project.write("game/rust-toolchain.toml", channel);
        project.commit(channel);
    }
    let mut diff = project.command("diff HEAD~ HEAD --run 'sh sim.sh'");
    finish(diff.env("RUSTUP_TOOLCHAIN", "new"), 1);
}
