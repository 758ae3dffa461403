//! Tests that read the source, and so fail for how a mutant is written and not for what it does.

use super::{
    switching::outcomes,
    workspace::{SURVIVOR, Workspace},
};
use crate::program::assert_has;

const FORMAT: &str = r#"#[test] fn a_formatting() {
    let mut rustfmt = std::process::Command::new("rustfmt");
    assert!(rustfmt.args(["--check", "../core/src/heavy.rs"]).status().unwrap().success());
}"#;

/// A program with no harness, which wants the text of the comparison as it is.
const QUOTE: &str = r#"fn main() {
    assert!(std::fs::read_to_string("../core/src/heavy.rs").unwrap().contains("kilograms > 100"));
}"#;

const LINT: &str = r#"#[test] fn lints() {
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(["-Dunused", "--crate-type=lib", "--emit=metadata", "../core/src/heavy.rs"]);
    assert!(rustc.args(["--out-dir", env!("CARGO_TARGET_TMPDIR")]).status().unwrap().success());
}"#;

pub fn a_test_of_the_source_kills_nothing_and_hides_no_other_killer() {
    let workspace = Workspace::without_git();
    let checks = "package = { name = 'checks', edition = '2024' }
        dependencies.tiny.path = '../core'
        test = [{ name = 'a_quote', harness = false }]";
    workspace.write("checks/Cargo.toml", checks);
    workspace.write("checks/tests/a_quote.rs", QUOTE);
    let boulder = "#[test] fn boulder() { assert!(tiny::heavy::is_heavy(110)) }";
    workspace.write("checks/tests/all.rs", &[FORMAT, LINT, boulder].join("\n"));
    workspace.configure("examine_re = ['is_heavy -> bool', 'with >=']");
    for (runner, route) in [("switch", "switched"), ("cargo-mutants", "rebuilt")] {
        let ran = workspace.run(&format!("mutants --runner {runner} --out ../out"), 1);
        let rows = workspace.rows("out");
        let ends = Vec::from_iter(rows.iter().map(|row| row.split_once(".rs,2,").unwrap().1));
        assert_eq!(ends, ["survived,", "killed,boulder", "survived,"], "{runner}");
        assert!(outcomes(&workspace)[1].ends_with(route));
        for said in ["Tests that cannot kill", "a_formatting", "--test a_quote", "lints"] {
            assert_has(&ran.stdout, said);
        }
    }
}

pub fn a_test_that_passes_with_the_switch_in_does_not_kill_a_rebuilt_mutant_for_its_text() {
    let workspace = Workspace::without_git();
    workspace.write("core/src/ready.rs", "pub const fn is_ready() -> bool { 1 < 2 }");
    workspace.add_check(r#"assert!(include_str!("../../core/src/ready.rs").contains("1 < 2"))"#);
    let rebuilt = "core/src/ready.rs:1:37: replace < with <= in is_ready";
    let run =
        format!("mutants --runner switch --mutant '{SURVIVOR}' --mutant '{rebuilt}' --out ../out");
    workspace.run(&run, 1);
    assert_eq!(outcomes(&workspace)[1], "1: replace < with <= in is_ready: survived rebuilt");
}

pub fn a_build_that_fails_for_spelling_alone_gives_no_verdict() {
    let workspace = Workspace::without_git();
    let build = r#"fn main() { assert!(!include_str!("src/heavy.rs").contains("/*")) }"#;
    workspace.write("core/build.rs", build);
    let ran = workspace.run(&format!("mutants --mutant '{SURVIVOR}' --out ../out"), 3);
    assert_has(&ran.stderr, "when it is only spelt differently, does not build");
}
