//! What becomes of each kind of mutant, and what is no verdict at all.

use serde_json::{Value as Json, json};

use super::workspace::{LITTERS, RULE, SURVIVOR, Workspace, patch};
use crate::program::{assert_has, finish};

pub fn a_kill_a_survivor_a_timeout_and_an_unviable_mutant_are_told_apart() {
    let workspace = Workspace::new();
    workspace.catalogue(&[RULE]);
    let status = workspace.git("status --porcelain --ignored");
    let ran = workspace.run("mutants --out ../out", 1);
    assert_eq!(workspace.git("status --porcelain --ignored"), status);
    assert_has(&ran.stdout, "1 survived of 7 mutants (4 killed, 1 timeout, 1 unviable)");
    assert_has(&ran.stdout, "weight  NOT pinned");

    let heavy = |change: &str, end: &str| {
        format!("core/src/heavy.rs:2:{change},cargo-mutants,weight,core/src/heavy.rs,2,{end}")
    };
    let expected = [
        heavy("5: replace is_heavy -> bool with true", "killed,a_barrel_is_light"),
        heavy("5: replace is_heavy -> bool with false", "killed,a_boulder_is_heavy"),
        heavy("15: replace > with == in is_heavy", "killed,a_boulder_is_heavy"),
        heavy("15: replace > with < in is_heavy", "killed,a_boulder_is_heavy"),
        heavy("15: replace > with >= in is_heavy", "survived,"),
    ];
    let rows = workspace.rows("out");
    assert_eq!(rows[..5], expected);
    assert!(rows[5].ends_with("with false,cargo-mutants,,core/src/ready.rs,2,timeout,"));
    assert!(rows[6].ends_with("core/src/token.rs,3,unviable,"));

    let page = workspace.0.read("out/index.html");
    assert!(page.contains("<svg") && !page.contains("<b>heavy</b>"));
    let summary = workspace.0.read("out/summary.md");
    assert_has(&summary, "-   2      kilograms > 100\n+          kilograms >= 100\n");
    assert_has(&summary, "killed nothing\n\n| check |\n|---|\n| it_gets_ready |\n\n");
    let stryker: Json = serde_json::from_str(&workspace.0.read("out/stryker.json")).unwrap();
    let survivor = &stryker["files"]["core/src/heavy.rs"]["mutants"][4];
    assert_eq!((&survivor["status"], &survivor["replacement"]), (&json!("Survived"), &json!(">=")));
    assert_eq!(survivor["location"]["end"], json!({ "line": 2, "column": 16 }));
    let manifest = workspace.0.manifest("out");
    assert_eq!(manifest["commit"], workspace.git("rev-parse HEAD").trim());
    assert_eq!(
        [&manifest["dirty"], &manifest["finished"], &manifest["passed"]],
        [true, true, false]
    );

    let (_, pasted) = ran.stdout.split_once("again: ").unwrap();
    let (_, arguments) = pasted.lines().next().unwrap().split_once(" mutants ").unwrap();
    let again = workspace.run(&format!("mutants {arguments} --list"), 0);
    assert_eq!(again.stdout.trim(), SURVIVOR);
}

pub fn a_test_that_fails_in_the_other_package_is_no_verdict_and_not_a_clean_sweep() {
    let workspace = Workspace::new();
    workspace.add_check("panic!()");
    for config in ["test_package = ['checks']", "test_workspace = true"] {
        workspace.write("mutants.toml", config);
        let ran = workspace.run("mutants --out ../out", 3);
        assert_has(&ran.stderr, "the baseline has no mutant in it, and yet fails in added");
        assert!(!workspace.0.path("out/mutants.csv").exists());
        assert_eq!(workspace.0.manifest("out")["finished"], false);
    }
}

pub fn a_baseline_that_stops_passing_takes_its_kills_with_it() {
    let workspace = Workspace::new();
    workspace.add_check(LITTERS);
    let ran = workspace.run(&format!("mutants --mutant '{SURVIVOR}' --out ../out"), 3);
    assert_has(&ran.stderr, "passed before the mutants, but not after them");
    assert_eq!(workspace.0.read("out/verdicts.jsonl"), "");
}

pub fn named_mutants_meet_their_own_checks_first_and_a_wrong_entry_is_flagged() {
    let workspace = Workspace::new();
    let inverted = patch("inverted", "heavy", "kilograms > 100", "kilograms < 100");
    let same = patch("reworded", "heavy", "> 100", ">= 101") + "equivalent = 'Whole numbers'\n";
    workspace.catalogue(&[RULE, &inverted, &same]);
    let ran = workspace.run("mutants --named --out ../out", 0);
    assert_has(&ran.stdout, "weight  pinned");
    // `a_barrel_is_light` would fail too, and is first by name.
    let expected = [
        "weight: inverted,named,weight,core/src/heavy.rs,2,killed,a_boulder_is_heavy",
        "weight: reworded,named,weight,core/src/heavy.rs,2,equivalent,",
    ];
    assert_eq!(workspace.rows("out"), expected);

    let (low, broken) = (patch("low", "heavy", "100", "1"), patch("broken", "heavy", "100", "x"));
    workspace.catalogue(&[RULE, &low, &broken, &patch("lost", "heavy", "200", "1")]);
    let ran = workspace.run("mutants --named --out ../out", 1);
    assert_has(&ran.stdout, "weight  not by its own checks");
    assert_has(&ran.stdout, "`weight: broken` does not compile: error[E0425]");
    assert_has(&ran.stdout, "the mutant `lost` does not apply");
}

pub fn a_new_check_mends_a_survivor_in_a_project_without_git_or_a_catalogue() {
    let workspace = Workspace::without_git();
    let run = |name: &str, code| {
        let mut command = workspace.command("mutants --repo 'my project'");
        finish(command.args(["--mutant", name]).current_dir(workspace.0.path("")), code).stdout
    };
    run(SURVIVOR, 1);
    workspace.add_check("assert!(!tiny::heavy::is_heavy(100))");
    workspace.write(
        "core/src/heavy.rs",
        &format!("\n{}", workspace.0.read("my project/core/src/heavy.rs")),
    );
    let stdout = run(&SURVIVOR.replace(":2:", ":3:"), 0);
    assert_has(&stdout, "in is_heavy  survived  killed\n    0 new survivors; 1 earlier survivor");
    for written in ["Cargo.lock", "target", "reports", "mutants.out", ".git"] {
        assert!(!workspace.path(written).exists(), "{written}");
    }
}

#[cfg(target_os = "linux")]
pub fn a_mutant_that_eats_memory_is_stopped_and_a_crash_is_a_kill() {
    let workspace = Workspace::new();
    workspace.configure("minimum_test_timeout = 60");
    // Bounded, so that the machine is safe even if nothing stops it.
    let eat = "let _hoard = vec![1u8; 600 << 20]; loop { std::thread::park() }";
    let glutton = patch("glutton", "heavy", "kilograms > 100", eat);
    let endless = patch("endless", "heavy", "kilograms > 100", "!is_heavy(kilograms)");
    workspace.catalogue(&[RULE, &glutton, &endless]);
    workspace.run("mutants --named --memory 200 --out ../out", 0);
    let rows = workspace.rows("out");
    assert!(rows[0].ends_with(",timeout,") && rows[1].ends_with(",killed,a_boulder_is_heavy"));
    assert_has(&workspace.0.read("out/summary.md"), "MiB of memory");
}
