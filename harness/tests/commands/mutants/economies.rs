//! What the switch runner does to save time, none of which may change a verdict.

use super::{
    switching::outcomes,
    workspace::{SURVIVOR, Workspace},
};
use crate::program::{assert_has, finish};

const RUN: &str = "mutants --runner switch --file heavy.rs --out ../out";

pub fn a_comparison_is_reached_only_where_its_mutant_answers_otherwise() {
    let workspace = Workspace::without_git();
    let heavy = "pub fn is_heavy(kilograms: u32) -> bool {
            kilograms > 100
        }
        pub fn counts(mut next: impl FnMut() -> u8) -> bool { next() < next() }
        pub async fn later(kilograms: u32) -> bool { async { kilograms }.await < 5 }";
    workspace.write("core/src/heavy.rs", heavy);
    workspace.configure("exclude_re = ['-> bool']");
    workspace.add_check(
        "use std::{pin::pin, task::*};
        let mut calls = 0;
        assert!(tiny::heavy::counts(|| { calls += 1; calls }) && calls == 2);
        let polled = pin!(tiny::heavy::later(5)).poll(&mut Context::from_waker(Waker::noop()));
        assert_eq!(polled, Poll::Ready(false))",
    );
    workspace.run(RUN, 1);
    let expected = [
        "2: replace > with == in is_heavy: killed switched",
        "2: replace > with < in is_heavy: killed switched",
        "2: replace > with >= in is_heavy: survived unreached",
        "4: replace < with == in counts: killed switched",
        "4: replace < with > in counts: killed switched",
        "4: replace < with <= in counts: survived unreached",
        "5: replace < with == in later: killed switched",
        "5: replace < with > in later: survived unreached",
        "5: replace < with <= in later: killed switched",
    ];
    assert_eq!(outcomes(&workspace), expected);
}

pub fn verdicts_are_reused_until_the_code_or_a_check_changes() {
    let workspace = Workspace::without_git();
    let run = |options: &str, code| {
        let run = format!("mutants --runner switch --mutant '{SURVIVOR}' --out ../out {options}");
        workspace.run(&run, code).stderr.contains("Reusing 1 verdict")
    };
    workspace.write("checks/weight.txt", "99");
    workspace.add_check(
        r#"let weight = std::fs::read_to_string("weight.txt").unwrap();
        assert!(!tiny::heavy::is_heavy(weight.parse().unwrap()))"#,
    );
    assert!(!run("", 1));
    workspace.write("README.md", "No test reads this.");
    assert!(run("", 1));
    assert!(!run("--fresh", 1));
    let mut elsewhere =
        workspace.command(&format!("mutants --runner switch --mutant '{SURVIVOR}'"));
    elsewhere.args(["--out", "../out"]).env("CASES", "1000");
    assert!(!finish(&mut elsewhere, 1).stderr.contains("Reusing"));
    workspace.write("checks/weight.txt", "100");
    assert!(!run("", 0));
    assert_has(&workspace.run("mutants --config lax.toml", 2).stderr, "no file lax.toml");
    workspace.write(
        "lax.toml",
        "test_workspace = true\nadditional_cargo_test_args = ['--', '--skip=added']",
    );
    assert!(!run("", 0) && !run("--config lax.toml", 1));
    workspace.add_check("");
    assert!(!run("", 1));
}

pub fn mutants_tried_side_by_side_get_the_same_verdicts_even_if_the_tests_collide() {
    let workspace = Workspace::without_git();
    workspace.run(RUN, 1);
    let alone = outcomes(&workspace);
    let ran = workspace.run(&format!("{RUN} --fresh --jobs 3"), 1);
    assert_eq!(outcomes(&workspace), alone);
    assert!(!ran.stderr.contains("side by side"));

    let turns = r#"fn take_turn() {
            std::fs::create_dir("turn").unwrap();
            std::thread::sleep(std::time::Duration::from_millis(400));
            std::fs::remove_dir("turn").unwrap();
        }
        #[test] fn first() { take_turn() }
        #[test] fn second() { take_turn() }"#;
    workspace.write("checks/tests/turns.rs", turns);
    workspace.configure("additional_cargo_test_args = ['--', '--test-threads=1']");
    workspace.run(&format!("{RUN} --jobs 3"), 1);
    assert_eq!(outcomes(&workspace), alone);
    assert_has(&workspace.run("mutants --jobs 3", 2).stderr, "add --runner switch");
}

pub fn a_trusted_equivalent_is_not_tried_and_no_later_run_takes_it_for_tried() {
    let workspace = Workspace::without_git();
    workspace.configure("exclude_re = ['-> bool', 'with >=']");
    workspace.catalogue(&["format = 1
        [[equivalent]]
        file = 'core/src/heavy.rs'
        mutant = 'replace > with < in is_heavy'
        reason = 'A wrong entry: a test kills it'"]);
    let trusting = format!("{RUN} --trust-equivalents");
    let refuted = "is listed as equivalent, but its verdict is killed";
    for untrusting in ["", "--resume"] {
        workspace.run(&trusting, 0);
        assert_has(&outcomes(&workspace).concat(), "with < in is_heavy: equivalent trusted");
        assert_has(&workspace.0.read("out/summary.md"), "(not tried)");
        assert_has(&workspace.run(&format!("{RUN} {untrusting}"), 1).stdout, refuted);
    }
    assert_has(&workspace.run(&format!("{trusting} --verify 2"), 1).stdout, refuted);
    workspace.configure("examine_re = ['with < in']");
    assert_has(&workspace.run(&trusting, 3).stderr, "nothing was tested");
}

pub fn no_verdict_is_reused_after_a_change_outside_the_repository_or_in_a_fixture() {
    let workspace = Workspace::new();
    let weigh = |kilograms: u32| {
        workspace.write("../inner/src/lib.rs", &format!("pub const WEIGHT: u32 = {kilograms};"));
    };
    let outer =
        "package = { name = 'outer', edition = '2024' }\ndependencies.inner.path = '../inner'";
    workspace.write("../outer/Cargo.toml", outer);
    workspace.write("../outer/src/lib.rs", "pub use inner::*;");
    workspace.write("../inner/Cargo.toml", "package = { name = 'inner', edition = '2024' }");
    weigh(100);
    let manifest = workspace.0.read("my project/checks/Cargo.toml");
    let path = workspace.0.path("outer");
    workspace
        .write("checks/Cargo.toml", &format!("{manifest}\ndependencies.outer.path = {path:?}"));
    workspace.write("checks/cases/one.md", "");
    workspace.add_check(
        r#"assert!(!tiny::heavy::is_heavy(outer::WEIGHT));
        for case in std::fs::read_dir("cases").unwrap() {
            assert!(!tiny::heavy::is_heavy(case.unwrap().metadata().unwrap().len() as u32));
        }"#,
    );
    let run = format!("mutants --runner switch --mutant '{SURVIVOR}' --out ../out");
    workspace.run(&run, 0);
    assert_has(&workspace.run(&run, 0).stderr, "Reusing 1 verdict");
    weigh(99);
    assert_has(&workspace.run(&format!("{run} --resume"), 2).stderr, "cannot be resumed");
    workspace.run(&run, 1);
    workspace.write("checks/cases/one.md", &"x".repeat(100));
    workspace.run(&run, 0);
}
