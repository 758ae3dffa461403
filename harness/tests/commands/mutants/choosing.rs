//! Which mutants a run takes, and by which cargo-mutants.

use std::{env, fs, os::unix::fs::PermissionsExt};

use super::workspace::{RULE, Workspace, patch};
use crate::program::{assert_has, finish};

pub fn files_rules_diffs_and_samples_choose_what_they_say() {
    let workspace = Workspace::new();
    workspace.catalogue(&[RULE, &patch("low", "heavy", "100", "1")]);
    let list = |options: &str| -> Vec<String> {
        let ran = workspace.run(&format!("mutants --list {options}"), 0);
        ran.stdout.lines().map(String::from).collect()
    };
    let all = list("");
    assert_eq!(all.len(), 8);
    assert_eq!(list("--named"), ["weight: low"]);
    assert_eq!(list("--rule weight"), all[..6]);
    assert_eq!(list("--area all"), all[..6]);
    assert_eq!(list("--file 'r*.rs' --file core/src/token.rs"), all[6..]);

    let sample = list("--sample 3");
    assert!(sample.len() == 3 && sample.iter().all(|name| all[1..].contains(name)));
    assert_eq!(list("--sample 3 --named"), [&all[..1], &sample].concat());
    assert_ne!(list("--sample 3 --seed 2"), sample);

    // An edit in a rule's function, but on no mutant's line; and a new file that git does not track.
    workspace.write(
        "core/src/heavy.rs",
        "pub fn is_heavy(kilograms: u64) -> bool {\n    kilograms > 100\n}\n",
    );
    workspace.write("core/src/lib.rs", "pub mod heavy;\npub mod ready;\npub mod new;\n");
    workspace.write("core/src/new.rs", "pub fn yes() -> bool { true }");
    let new = "core/src/new.rs:1:24: replace yes -> bool with false";
    assert_eq!(list("--in-diff HEAD"), ["weight: low", new]);
}

pub fn bad_options_and_empty_selections_are_said_plainly() {
    let workspace = Workspace::new();
    for options in ["--in-diff HEAD", "--file nothing.rs", "--named", "--repo checks"] {
        let ran = workspace.run(&format!("mutants {options} --out ../out"), 3);
        assert_has(&ran.stderr, "no mutants were selected");
    }
    let misuses = [
        ("--shard 2/2", "K from 0 to N - 1"),
        ("--in-diff nowhere", "is no commit"),
        ("--file '['", "error parsing glob"),
        ("--rule mass", "there is no rule \"mass\""),
        ("--area mass", "no rule is in an area \"mass\""),
        ("--mutant x", "there is no mutant \"x\""),
        ("--repo ..", "is not in a Cargo project"),
        ("--since core", "is not a mutation run"),
        ("--out core", "holds files, and is not a mutation run"),
    ];
    for (options, complaint) in misuses {
        assert_has(&workspace.run(&format!("mutants {options}"), 2).stderr, complaint);
    }
    assert!(!workspace.0.path("out").exists());
    assert_eq!(workspace.git("status --porcelain --ignored"), "");
}

pub fn shards_merge_into_the_whole_and_nothing_less_does() {
    let workspace = Workspace::new();
    let (high, near) = (patch("high", "heavy", "100", "200"), patch("near", "heavy", "100", "99"));
    workspace.catalogue(&[RULE, &high, &near]);
    // Inside the checkout, where one shard's folder is among the files that the next one copies.
    for (shard, code) in [(0, 0), (1, 1), (2, 0)] {
        workspace.run(&format!("mutants --named --shard {shard}/3 --out s{shard}"), code);
    }
    workspace.run("merge s2 s1 s0 --out ../whole", 1);
    let expected = [
        "weight: high,named,weight,core/src/heavy.rs,2,killed,a_boulder_is_heavy",
        "weight: near,named,weight,core/src/heavy.rs,2,survived,",
    ];
    assert_eq!(workspace.rows("whole"), expected);

    let merge = |folders: &str, code| workspace.run(&format!("merge {folders}"), code).stderr;
    assert_has(&merge("s0 s2 --out ../part", 3), "shard 1/3 is missing");
    assert_has(&merge("s0 s1 s1 --out ../part", 2), "shard 1/3 is given twice");
    assert_has(&merge("s0 s1 s2 --out s1", 2), "is one of the shards");
    workspace.add_check("");
    workspace.run("mutants --named --shard 2/3 --out s2", 0);
    assert_has(&merge("s0 s1 s2 --out ../part", 2), "are not shards of one run");
    fs::write(workspace.path("s1/verdicts.jsonl"), "").unwrap();
    assert_has(&merge("s1 --out ../part", 2), "its verdicts are not those of the mutants");
    assert!(!workspace.0.path("part").exists());
}

/// The registry is not asked: a script stands in for `cargo install`, and for what that builds.
pub fn a_missing_cargo_mutants_is_installed_into_the_cache() {
    let workspace = Workspace::new();
    let script = |name: &str, text: &str| {
        let path = workspace.0.path(name);
        fs::write(&path, format!("#!/bin/sh\n{text}")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    };
    let run = |code| {
        let (here, path) = (workspace.0.path(""), env::var("PATH").unwrap());
        let mut command = workspace.command("mutants --list");
        command.env("XDG_CACHE_HOME", &here).env("PATH", format!("{}:{path}", here.display()));
        finish(command.env("REAL_PATH", path).env("HERE", here), code).stderr
    };
    let others = r#"[ "$1" = install ] || PATH=$REAL_PATH exec cargo "$@""#;
    script("cargo-mutants", "echo cargo-mutants 26.0.0");
    script("cargo", &format!("{others}\necho \"offline: $*\" >&2; exit 101"));
    let stderr = run(3);
    assert_has(&stderr, "cargo-mutants 27.1.0 is missing. Installing it into");
    assert_has(&stderr, "offline: install cargo-mutants --locked");

    script("built", "case $* in *--version) echo cargo-mutants 27.1.0;; *--json) echo [];; esac");
    let install = r#"for root; do :; done; mkdir -p "$root/bin"; cp "$HERE/built" "$root/bin/$2""#;
    script("cargo", &format!("{others}\n{install}"));
    assert_has(&run(3), "no mutants were selected");
    assert!(workspace.0.path("cache/cargo-mutants-27.1.0/bin/cargo-mutants").exists());
    assert!(!run(3).contains("Installing"));
}
