//! cargo-mutants' settings, and the code that they leave out.

use super::{
    switching::outcomes,
    workspace::{SURVIVOR, Workspace},
};
use crate::program::assert_has;

const INVERTED: &str = "core/src/heavy.rs:2:15: replace > with < in is_heavy";

pub fn a_setting_that_cannot_be_obeyed_is_refused_by_name() {
    let workspace = Workspace::without_git();
    let settings = [
        "build_timeout_multiplier = 2",
        "copy_target = true",
        "copy_vcs = true",
        "gitignore = false",
        "minimum_test_timeout = 0",
        "output = 'elsewhere'",
        "sharding = 'slice'",
        "test_package = ['gone']",
        "test_tool = 'make'",
        "test_workspaces = true",
        "timeout_multiplier = 0.5",
    ];
    for setting in settings {
        workspace.write("mutants.toml", setting);
        let ran = workspace.run("mutants --shard 0/2", 2);
        assert_has(&ran.stderr, setting.split(' ').next().unwrap());
    }
}

pub fn a_mutant_meets_the_packages_that_cargo_mutants_would_test() {
    let workspace = Workspace::without_git();
    let core = "package = { name = 'tiny', edition = '2024' }\nlib.doctest = false";
    workspace.write("core/Cargo.toml", core);
    let own = "pub mod heavy; pub mod ready; #[test] fn own() { assert!(!heavy::is_heavy(100)) }";
    workspace.write("core/src/lib.rs", own);
    let obeyed = "test_workspace = false\ncopy_vcs = false\ngitignore = true\noutput = 'x'";
    let run =
        format!("mutants --runner switch --mutant '{INVERTED}' --mutant '{SURVIVOR}' --out ../out");
    let cases = [
        ("", "--verify 2", ["survived,", "killed,own"]),
        (obeyed, "", ["survived,", "killed,own"]),
        ("test_package = ['checks']", "--verify 2", ["killed,a_b", "survived,"]),
    ];
    for (settings, options, expected) in cases {
        workspace.write("mutants.toml", settings);
        let ran = workspace.run(&format!("{run} {options}"), 1);
        assert_eq!(ran.stderr.contains("only its own package's tests"), settings.is_empty());
        workspace.rows("out").iter().zip(expected).for_each(|(row, end)| assert_has(row, end));
    }
}

pub fn nextest_runs_the_tests_with_its_own_settings() {
    let workspace = Workspace::without_git();
    workspace.configure(
        "test_tool = 'nextest'
        minimum_test_timeout = 1
        additional_cargo_test_args = ['--max-fail', '1']",
    );
    let filter = "profile.default.default-filter = 'not test(added)'";
    workspace.write(".config/nextest.toml", filter);
    workspace.add_check("panic!()");
    let tidy =
        r#"#[test] fn a_tidy() { assert!(include_str!("../../core/src/heavy.rs").len() < 80) }"#;
    workspace.write("checks/tests/a_tidy.rs", tidy);
    let endless = "core/src/ready.rs:2:5: replace is_ready -> bool with false";
    let chosen = [INVERTED, SURVIVOR, endless].map(|name| format!("--mutant '{name}'")).join(" ");
    let ran =
        workspace.run(&format!("mutants --runner switch {chosen} --verify 3 --out ../out"), 1);
    assert_has(&ran.stdout, "cargo-mutants agrees on 3 of 3");
    let rows = workspace.rows("out");
    rows.iter()
        .zip([",killed,a_b", ",survived,", ",timeout,"])
        .for_each(|(row, end)| assert_has(row, end));
    assert!(outcomes(&workspace)[0].ends_with("switched"));
    #[cfg(target_os = "linux")]
    super::interruptions::wait_until(|| super::interruptions::processes(&workspace) == 0);
}

pub fn code_that_cfg_leaves_out_is_no_survivor_and_untested_code_is() {
    let workspace = Workspace::without_git();
    let core = "package = { name = 'tiny', edition = '2024' }
        lib = { test = false, doctest = false }
        bin = [{ name = 'tool', path = 'tool/main.rs', test = false }]
        features.extra = []";
    workspace.write("core/Cargo.toml", core);
    workspace.write("core/tool/main.rs", "fn main() { let _ = !true; }");
    let library = "pub mod heavy; pub mod ready;
        #[cfg(feature = \"extra\")] pub mod token;
        #[cfg(windows)] pub fn elsewhere(on: bool) -> bool { !on }
        #[cfg(unix)] pub fn here(on: bool) -> bool {
            #[cfg(windows)] let on = !on;
            !on
        }";
    workspace.write("core/src/lib.rs", library);
    workspace.write("core/src/token.rs", "pub fn extra(on: bool) -> bool { !on }");
    let verdicts = |settings: &str, options: &str, code| {
        workspace.configure(&format!("examine_re = ['delete !']\n{settings}"));
        let stdout = workspace.run(&format!("mutants {options} --out ../out"), code).stdout;
        let verdict = |row: &String| row.split(',').nth(5).unwrap().to_owned();
        (Vec::from_iter(workspace.rows("out").iter().map(verdict)).join(" "), stdout)
    };
    let (all, stdout) = verdicts("", "--runner switch", 1);
    assert_eq!(all, "unbuilt unbuilt survived survived unbuilt");
    assert_has(&stdout, "2 survived of 5 mutants (3 unbuilt)");
    assert_has(&stdout, "Left out by cfg");
    assert_eq!(verdicts("", "--file token.rs", 3).0, "unbuilt");
    assert_eq!(verdicts("features = ['tiny/extra']", "--file token.rs", 1).0, "survived");
}
