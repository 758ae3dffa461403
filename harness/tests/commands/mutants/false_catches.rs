//! Failures and delays that are not the mutant's doing, which a run must not count.

use super::{
    switching::outcomes,
    workspace::{SURVIVOR, Workspace},
};
use crate::program::assert_has;

fn outcome_of(workspace: &Workspace, mutant: &str, code: i32) -> String {
    workspace.run(&format!("mutants --runner switch --mutant '{mutant}' --out ../out"), code);
    outcomes(workspace).concat().rsplit_once(": ").unwrap().1.into()
}

pub fn a_test_that_fails_once_by_chance_kills_nothing() {
    let workspace = Workspace::without_git();
    workspace.add_check(
        r#"assert!(!tiny::heavy::is_heavy(100) || std::fs::create_dir("chance").is_err())"#,
    );
    assert_eq!(outcome_of(&workspace, SURVIVOR, 1), "survived switched");
    workspace.run(&format!("mutants --mutant '{SURVIVOR}' --out ../out"), 1);
}

pub fn a_test_that_only_the_switch_slows_or_fails_catches_nothing() {
    let workspace = Workspace::without_git();
    // Its caller stalls if it is still called through the switch when there is nothing to record.
    let heavy = r#"pub fn is_heavy(kilograms: u32) -> bool {
    kilograms > 100 || kilograms == 0 && format!("{:?}", std::backtrace::Backtrace::force_capture()).contains("rarely")
}"#;
    workspace.write("core/src/heavy.rs", heavy);
    workspace.configure("minimum_test_timeout = 1");
    for harm in ["while is_heavy(0) {}", "assert!(!is_heavy(0))"] {
        workspace.add_check(&format!(
            "use tiny::heavy::is_heavy; for _ in 0..2 {{ is_heavy(100); }} {harm}"
        ));
        assert_eq!(outcome_of(&workspace, SURVIVOR, 1), "survived rebuilt");
    }
}

pub fn a_watched_comparison_calls_nothing_new_under_a_mutant() {
    let workspace = Workspace::without_git();
    let token = "pub struct Token(pub u8);
impl PartialEq for Token { fn eq(&self, other: &Self) -> bool { self.0 + 1 == other.0 + 1 } }
impl PartialOrd for Token {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> { Some(self.0.cmp(&other.0)) }
}
pub fn is_before(one: Token, other: Token) -> bool { one < other }";
    workspace.write("core/src/token.rs", token);
    workspace.configure("examine_re = ['replace [+] with -', 'replace < with ==']");
    workspace.add_check("use tiny::token::*; assert!(is_before(Token(0), Token(1)))");
    workspace.run("mutants --runner switch --file token.rs --out ../out", 1);
    let survived = Vec::from_iter(outcomes(&workspace).iter().map(|it| it.contains("survived")));
    assert_eq!(survived, [true, true, false]);
}

pub fn a_rebuilt_mutant_meets_the_tests_that_the_arguments_choose() {
    let workspace = Workspace::without_git();
    let heavy = "pub const fn is_heavy(kilograms: u32) -> bool {\n    kilograms > 100\n}\n";
    workspace.write("core/src/heavy.rs", heavy);
    workspace.add_check("assert!(!tiny::heavy::is_heavy(100))");
    workspace.configure("additional_cargo_test_args = ['--release']");
    assert_eq!(outcome_of(&workspace, SURVIVOR, 0), "killed rebuilt");
    workspace.configure("additional_cargo_test_args = ['--skip=added']");
    workspace.run("mutants --runner switch --file heavy.rs --out ../out", 3);
}

/// A check that counts its runs, in which `fails` sees the `run` and whether the survivor `is_in`.
fn add_changeable_check(workspace: &Workspace, fails: &str) {
    let counter = workspace.0.path("runs");
    let check = format!(
        "#[test] fn changeable() {{
            let run = std::fs::read({counter:?}).unwrap_or_default().len();
            std::fs::write({counter:?}, vec![0; run + 1]).unwrap();
            let is_in = || tiny::heavy::is_heavy(100);
            assert!(!({fails}));
        }}"
    );
    workspace.write("checks/tests/all.rs", &check);
}

pub fn a_test_with_new_inputs_each_time_kills_what_its_baseline_did_not_reach() {
    let workspace = Workspace::without_git();
    add_changeable_check(&workspace, "run % 3 == 1 && is_in()");
    assert_eq!(outcome_of(&workspace, SURVIVOR, 0), "killed switched");
}

pub fn a_test_that_also_fails_now_and_then_with_no_mutant_gives_no_verdict() {
    let workspace = Workspace::without_git();
    add_changeable_check(&workspace, "run % 5 == 1");
    let ran =
        workspace.run(&format!("mutants --runner switch --mutant '{SURVIVOR}' --out ../out"), 3);
    assert_has(&ran.stderr, "but not after them: it fails in changeable");
}

pub fn a_doctest_is_cited_by_its_real_line_when_a_mutant_has_moved_it() {
    let workspace = Workspace::without_git();
    workspace.write("core/Cargo.toml", "package = { name = 'tiny', edition = '2021' }");
    let token = "pub fn two() -> u8 {\n let one = 1;\n one + one\n}\n\
        /// ```\n/// assert_eq!(tiny::token::two(), 2);\n/// ```\npub struct Token;";
    workspace.write("core/src/token.rs", token);
    workspace.write("mutants.toml", "examine_re = ['two -> u8 with 0']");
    workspace.run("mutants --out ../out", 0);
    assert_has(&workspace.rows("out")[0], ",killed,core/src/token.rs - token::Token (line 5)");
}
