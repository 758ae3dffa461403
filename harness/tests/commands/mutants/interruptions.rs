//! A run that is stopped while a mutant loops.
#![cfg(target_os = "linux")]

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use super::workspace::{LITTERS, RULE, SURVIVOR, Workspace, patch};
use crate::program::{assert_has, finish};

/// Only a test that is about to fail waits to the end.
#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let pause = |_| thread::sleep(Duration::from_millis(20));
    assert!((0..15_000).map(pause).any(|()| holds()), "it never happened");
}

/// The processes whose current folder is in the workspace's cache.
pub fn processes(workspace: &Workspace) -> usize {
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
    workspace.configure("minimum_test_timeout = 600\nexclude_re = ['heavy', 'token']");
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

/// Runs until the `ready` mutant, which comes after the survivor, and is killed there.
fn interrupt(workspace: &Workspace, run: &str) {
    let (hangs, hanging) = (workspace.0.path("hangs"), workspace.0.path("hanging"));
    fs::write(&hangs, "").unwrap();
    let mut child =
        workspace.command(run).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fs::remove_file(&hanging).is_ok());
    child.kill().and_then(|()| child.wait()).unwrap();
    wait_until(|| processes(workspace) == 0);
    fs::remove_file(&hangs).unwrap();
}

pub fn a_resumed_run_keeps_no_kill_that_came_of_what_a_test_left_behind() {
    let workspace = Workspace::without_git();
    let [hangs, hanging, outside] = ["hangs", "hanging", "litter"].map(|it| workspace.0.path(it));
    let stall = format!(
        r#"if !tiny::ready::is_ready() && std::fs::exists({hangs:?}).unwrap() {{
            std::fs::write({hanging:?}, "").unwrap();
            loop {{ std::thread::park() }}
        }}"#
    );
    workspace.configure("minimum_test_timeout = 600");
    let ready = "core/src/ready.rs:2:5: replace is_ready -> bool with false";
    for (out, litter) in [("inside", "litter".as_ref()), ("outside", outside.as_path())] {
        let litters = LITTERS.replace("\"litter\"", &format!("{litter:?}"));
        workspace
            .write("checks/tests/all.rs", &format!("#[test] fn one() {{ {stall} {litters} }}"));
        let run =
            format!("mutants --mutant '{SURVIVOR}' --mutant '{ready}' --resume --out ../{out}");
        let journal = || workspace.0.read(&format!("{out}/verdicts.jsonl"));
        interrupt(&workspace, &run);
        assert_has(&journal(), "killed");
        assert_has(&workspace.run(&run, 3).stderr, "fails in one");
        assert_eq!(journal(), "");
    }
}

pub fn a_resumed_run_checks_its_earlier_killers_again() {
    let workspace = Workspace::without_git();
    let tickets = workspace.0.path("tickets");
    // Once there is a folder for tickets, it passes only once.
    let check = format!(
        r#"#[test] fn one() {{
            assert!(!tiny::heavy::is_heavy(100));
            let tickets = std::path::Path::new({tickets:?});
            assert!(!tickets.exists() || std::fs::create_dir(tickets.join("only")).is_ok());
        }}"#
    );
    workspace.write("checks/tests/all.rs", &check);
    for runner in ["switch", "cargo-mutants"] {
        let run =
            format!("mutants --runner {runner} --mutant '{SURVIVOR}' --resume --out ../{runner}");
        workspace.run(&run, 0);
        fs::create_dir(&tickets).unwrap();
        assert_has(&workspace.run(&run, 3).stderr, "but not after them: it fails in one");
        fs::remove_dir_all(&tickets).unwrap();
    }
}
