//! A run that is stopped while a mutant loops.
#![cfg(target_os = "linux")]

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use super::workspace::{RULE, Workspace, patch};
use crate::program::{assert_has, finish};

/// Only a test that is about to fail waits to the end.
#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let pause = |_| thread::sleep(Duration::from_millis(20));
    assert!((0..15_000).map(pause).any(|()| holds()), "it never happened");
}

/// The processes whose current folder is in the workspace's cache.
fn processes(workspace: &Workspace) -> usize {
    let cache = fs::canonicalize(workspace.0.path("cache")).unwrap();
    let folders = fs::read_dir("/proc").unwrap().flatten();
    let folders = folders.filter_map(|process| fs::read_link(process.path().join("cwd")).ok());
    folders.filter(|folder| folder.starts_with(&cache)).count()
}

pub fn an_interrupted_run_leaves_no_process_and_resumes_where_it_was() {
    let workspace = Workspace::new();
    let (hangs, hanging) = (workspace.0.path("hangs"), workspace.0.path("hanging"));
    // Its child ignores every signal that can be ignored.
    let check = format!(
        r#"if !tiny::ready::is_ready() && std::fs::exists({hangs:?}).unwrap() {{
            let script = "trap '' HUP INT TERM; touch \"$0\"; exec sleep 600";
            std::process::Command::new("sh").args(["-c", script, {hanging:?}]).status().unwrap();
        }}
        assert!(tiny::ready::is_ready())"#
    );
    workspace.write(
        "checks/tests/all.rs",
        &format!(
            "#[test] fn a_boulder_is_heavy() {{ assert!(tiny::heavy::is_heavy(110)); {check} }}"
        ),
    );
    workspace.write("mutants.toml", "minimum_test_timeout = 600\nexclude_re = ['heavy', 'token']");
    workspace.catalogue(&[RULE, &patch("high", "heavy", "100", "200")]);
    let status = workspace.git("diff HEAD");

    fs::write(&hangs, "").unwrap();
    for signal in ["INT", "KILL"] {
        let mut command = workspace.command("mutants --resume --out ../out");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| fs::remove_file(&hanging).is_ok());
        assert!(processes(&workspace) > 0);
        finish(Command::new("sh").args(["-c", &format!("kill -s {signal} {}", child.id())]), 0);
        // A shell's background job inherits an ignored SIGINT, and so may this test.
        thread::sleep(Duration::from_millis(100));
        child.kill().and_then(|()| child.wait()).unwrap();
        wait_until(|| processes(&workspace) == 0);
        assert_eq!(workspace.git("diff HEAD"), status);
        assert_eq!(workspace.0.manifest("out")["finished"], false);
    }
    fs::remove_file(&hangs).unwrap();
    assert_has(&workspace.run("merge ../out --out ../whole", 3).stderr, "is unfinished");
    let other = workspace.run("mutants --named --resume --out ../out", 2);
    assert_has(&other.stderr, "cannot be resumed");

    let journal = workspace.0.read("out/verdicts.jsonl");
    fs::write(workspace.0.path("out/verdicts.jsonl"), journal + r#"{"index":1,"verd"#).unwrap();
    let ran = workspace.run("mutants --resume --out ../out", 0);
    assert_has(&ran.stderr, "with 1 verdict kept");
    assert!(!ran.stderr.contains("weight: high"));
    assert_has(&ran.stdout, "none survived of 2 mutants (2 killed)");
}
