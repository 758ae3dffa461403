//! Failures and delays that are not the mutant's doing, which the switch must not count.

use super::{
    switching::outcomes,
    workspace::{SURVIVOR, Workspace},
};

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
}

pub fn a_test_that_only_the_switch_slows_is_no_timeout() {
    let workspace = Workspace::without_git();
    // Its caller stalls if it is still called through the switch when there is nothing to record.
    let heavy = r#"pub fn is_heavy(kilograms: u32) -> bool {
    kilograms > 100 || kilograms == 0 && format!("{:?}", std::backtrace::Backtrace::force_capture()).contains("rarely")
}"#;
    workspace.write("core/src/heavy.rs", heavy);
    workspace.write("mutants.toml", "minimum_test_timeout = 1");
    workspace.add_check(
        "use tiny::heavy::is_heavy;
        for _ in 0..2 { is_heavy(100); }
        while is_heavy(0) {}",
    );
    assert_eq!(outcome_of(&workspace, SURVIVOR, 1), "survived rebuilt");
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
    workspace.write("mutants.toml", "examine_re = ['replace [+] with -', 'replace < with ==']");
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
    workspace.write("mutants.toml", "additional_cargo_test_args = ['--release']");
    assert_eq!(outcome_of(&workspace, SURVIVOR, 0), "killed rebuilt");
    workspace.write("mutants.toml", "additional_cargo_test_args = ['--skip=added']");
    workspace.run("mutants --runner switch --file heavy.rs --out ../out", 3);
}
