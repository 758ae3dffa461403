//! `--runner switch`, on code and tests chosen to make it differ from a rebuild.

use serde_json::Value as Json;

use super::workspace::{LITTERS, RULE, SURVIVOR, Workspace, patch};
use crate::program::{assert_has, finish};

const AWKWARD: &str = "pub struct Token;
pub fn token() -> Token { Token }
pub fn sum(a: &u32, b: &u32) -> u32 { 2 + 3 * *a+*b }
pub mod inner { pub fn odd(n: u8) -> impl Iterator<Item = u8> { (0..n).filter(|k| k & 1 > 0) } }
pub fn guarded(n: i8) -> i8 { if n.is_positive() { return n; } -n }
pub const fn flipped(on: bool) -> bool { !on }
pub fn in_a_child() -> bool { true }
pub fn in_a_main() -> bool { true }
pub fn in_a_build() -> bool { true }
pub fn in_a_pair() -> bool { true }
/// ```
/// assert!(tiny::token::in_a_doc());
/// ```
pub fn in_a_doc() -> bool { true }
";

const CHECKS: &str = r#"use tiny::token::*;
#[test] fn sums() { assert_eq!(sum(&2, &2), 10); }
#[test] fn odds() { assert_eq!(inner::odd(4).collect::<Vec<_>>(), [1, 3]); }
#[test] fn guards() { assert_eq!(guarded(5), 5); }
#[test] fn flips() { assert!(flipped(false)); }
#[test] #[ignore] fn never() { assert_eq!(guarded(-5), 5); }
#[test] fn skipped() { assert_eq!(guarded(-5), 5); }
#[test] fn built() { assert_eq!(env!("BUILT"), "true"); }
#[test] fn child() {
    assert!(std::fs::exists("build.rs").unwrap() && std::env::var("SET").is_ok());
    let mut child = std::process::Command::new(env!("CARGO_BIN_EXE_checks"));
    assert!(child.env_clear().status().unwrap().success());
}
"#;

/// The second passes only after the first.
const PAIR: &str = "static FIRST: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
#[test] fn first() { FIRST.get_or_init(tiny::token::in_a_pair); }
#[test] fn second() { assert_eq!(FIRST.get(), Some(&true)); }";

/// Line, change, verdict and route.
const EXPECTED: [&str; 19] = [
    "2: replace token -> Token with Default::default(): unviable switched",
    "3: replace + with - in sum: killed switched",
    "3: replace + with * in sum: killed switched",
    "3: replace + with - in sum: killed switched",
    "3: replace + with * in sum: killed switched",
    "3: replace * with + in sum: killed switched",
    "3: replace * with / in sum: killed switched",
    "4: replace inner::odd -> impl Iterator<Item = u8> with ::std::iter::empty(): killed switched",
    "4: replace > with == in inner::odd: killed switched",
    "4: replace > with < in inner::odd: killed switched",
    "4: replace > with >= in inner::odd: killed switched",
    "4: replace & with | in inner::odd: killed switched",
    "4: replace & with ^ in inner::odd: killed switched",
    "5: delete - in guarded: survived unreached",
    "6: delete ! in flipped: killed rebuilt",
    "7: replace in_a_child -> bool with false: killed switched",
    "8: replace in_a_main -> bool with false: killed switched",
    "9: replace in_a_build -> bool with false: killed rebuilt",
    "10: replace in_a_pair -> bool with false: killed switched",
];
const IN_A_DOC: &str = "14: replace in_a_doc -> bool with false: killed switched";

fn awkward() -> Workspace {
    let workspace = Workspace::without_git();
    let checks = "package = { name = 'checks', edition = '2024' }
        dependencies.tiny.path = '../core'
        build-dependencies.tiny.path = '../core'
        bin = [{ name = 'checks', test = false }]
        test = [{ name = 'own', harness = false }]";
    let config = r#"test_workspace = true
        examine_globs = ['token.rs']
        exclude_re = ['(sum|guarded|flipped) ->', 'once']
        additional_cargo_args = ["--config=env.SET='a b'"]
        additional_cargo_test_args = ['--', '--skip=skipped', '--test-threads=1']"#;
    let build = r#"fn main() { println!("cargo::rustc-env=BUILT={}", tiny::token::in_a_build()) }"#;
    let files = [
        ("core/Cargo.toml", "package = { name = 'tiny', edition = '2021' }\nlib.test = false"),
        ("core/src/token.rs", AWKWARD),
        ("checks/Cargo.toml", checks),
        ("checks/build.rs", build),
        ("checks/src/main.rs", "fn main() { assert!(tiny::token::in_a_child()) }"),
        ("checks/tests/all.rs", CHECKS),
        ("checks/tests/own.rs", "fn main() { assert!(tiny::token::in_a_main()) }"),
        ("checks/tests/pair.rs", PAIR),
        ("mutants.toml", config),
    ];
    files.iter().for_each(|(file, text)| workspace.write(file, text));
    workspace
}

/// For each mutant of the run in `out`: its name less its file and column, its verdict and route.
pub fn outcomes(workspace: &Workspace) -> Vec<String> {
    let plan: Json = serde_json::from_str(&workspace.0.read("out/plan.json")).unwrap();
    let journal = workspace.0.read("out/verdicts.jsonl");
    let mut entries: Vec<Json> = journal.lines().flat_map(serde_json::from_str).collect();
    entries.sort_by_key(|entry| entry["index"].as_u64());
    let outcome = |entry: &Json| {
        let mutant = &plan["mutants"][entry["index"].as_u64().unwrap() as usize];
        let change = mutant["name"].as_str().unwrap().split_once(": ").unwrap().1;
        let [verdict, route] = ["verdict", "route"].map(|key| entry[key].as_str().unwrap());
        format!("{}: {change}: {verdict} {route}", mutant["start"]["line"])
    };
    entries.iter().map(outcome).collect()
}

pub fn every_kind_of_function_and_of_test_gives_the_verdicts_of_cargo_mutants() {
    let workspace = awkward();
    let ran = workspace.run("mutants --runner switch --out ../out", 1);
    assert_eq!(outcomes(&workspace), [&EXPECTED[..], &[IN_A_DOC]].concat());
    assert_has(&ran.stdout, "delete - in guarded\n    No check reaches it.");
    let summary = workspace.0.read("out/summary.md");
    for cause in ["it runs during the build", "const fn"] {
        assert_has(&ran.stderr, cause);
        assert_has(&summary, cause);
    }
    let rows = workspace.rows("out");
    assert!(rows[19].ends_with(",core/src/token.rs - token::in_a_doc (line 11)"), "{}", rows[19]);
    assert!(rows[1].ends_with(",sums") && rows[16].ends_with(",cargo test -p checks --test own"));
}

pub fn cargo_mutants_itself_gives_the_verdicts_expected_of_the_switch() {
    let workspace = awkward();
    workspace.run("mutants --out ../out", 1);
    let rebuilt = |it: &&str| format!("{} rebuilt", it.rsplit_once(' ').unwrap().0);
    let expected: Vec<_> = EXPECTED.iter().chain([&IN_A_DOC]).map(rebuilt).collect();
    assert_eq!(outcomes(&workspace), expected);
}

pub fn named_mutants_are_switched_or_else_rebuilt() {
    let workspace = Workspace::new();
    workspace.configure("minimum_test_timeout = 1");
    let patches = [
        patch("inverted", "heavy", "kilograms > 100", "kilograms < 100"),
        patch("same", "heavy", "> 100", ">= 101") + "equivalent = 'Whole numbers'\n",
        patch("broken", "heavy", "100", "x"),
        patch("signature", "heavy", "u32) -> bool {", "u8) -> bool { let kilograms = 0;"),
        patch("never ready", "ready", "true", "false"),
        patch("crash", "ready", "true", "std::process::abort()"),
    ];
    workspace.catalogue(&[RULE, &patches.concat()]);
    let ran = workspace.run("mutants --runner switch --named --out ../out", 1);
    let expected = [
        "2: inverted: killed switched",
        "2: same: equivalent switched",
        "2: broken: unviable rebuilt",
        "1: signature: killed rebuilt",
        "2: never ready: timeout switched",
        "2: crash: killed switched",
    ];
    assert_eq!(outcomes(&workspace), expected);
    assert_has(&ran.stdout, "weight  pinned");
    assert_has(&ran.stdout, "`weight: broken` does not compile: error[E0425]");
    let rows = workspace.rows("out");
    assert!(rows[0].ends_with(",a_boulder_is_heavy") && rows[5].ends_with(",it_gets_ready"));
    let log = workspace.0.read("out/logs/1.log");
    assert_eq!(
        log,
        "passed: a_boulder_is_heavy\npassed: a_barrel_is_light\npassed: cargo test -p checks --test all\n"
    );
}

/// Two have one name, one is read from another package, and three cannot wait until the program runs.
pub fn constants_are_switched_with_the_verdicts_of_a_rebuild() {
    let workspace = Workspace::without_git();
    let ready = "pub const LIMIT: u32 = 100;
        const SLOTS: usize = 4;
        const IDLE: f64 = 0.5;
        const STEP: u32 = 2;
        const STRIDES: [u32; 1] = [3];
        pub fn is_ready() -> bool { [0; SLOTS].len() > 3 && matches!(2, STEP) && strides().count() < 9 }
        fn strides() -> impl Iterator<Item = &'static u32> { STRIDES.iter() }
        pub fn idle() -> f64 { IDLE }";
    let files = [
        ("core/src/ready.rs", ready),
        (
            "core/src/heavy.rs",
            "use crate::ready::LIMIT;\npub fn is_heavy(it: u32) -> bool { it > LIMIT }",
        ),
        ("core/src/token.rs", "const LIMIT: u32 = 8;\npub fn token() -> u32 { LIMIT }"),
    ];
    files.iter().for_each(|(file, text)| workspace.write(file, text));
    // It fails if only one of the two places sees a mutant.
    workspace.add_check(
        "assert!(!tiny::heavy::is_heavy(tiny::ready::LIMIT) && tiny::token::token() > 4)",
    );
    workspace.configure("minimum_test_timeout = 1\nexclude_re = ['.']");
    let ran = workspace.run("mutants --runner switch --extra --out ../out", 1);
    let expected = [
        "1: halve LIMIT: survived switched",
        "1: double LIMIT: killed switched",
        "2: halve SLOTS: timeout rebuilt",
        "2: double SLOTS: survived rebuilt",
        "3: halve IDLE: survived unreached",
        "3: double IDLE: survived unreached",
        "4: halve STEP: timeout rebuilt",
        "4: double STEP: timeout rebuilt",
        "5: halve STRIDES[0]: survived rebuilt",
        "5: double STRIDES[0]: survived rebuilt",
        "1: halve LIMIT: killed switched",
        "1: double LIMIT: survived switched",
    ];
    assert_eq!(outcomes(&workspace), expected);
    assert_has(&ran.stderr, "Rebuilding for 2 mutants: its constant is named in a type");
    assert!(!workspace.0.read("out/verdicts.jsonl").contains("\"provisional\":true"));
}

pub fn a_baseline_that_fails_before_or_after_is_no_verdict() {
    let workspace = Workspace::without_git();
    let run = format!("mutants --runner switch --mutant '{SURVIVOR}' --out ../out");
    workspace.add_check("panic!()");
    assert_has(&workspace.run(&run, 3).stderr, "has no mutant in it, and yet fails in added");
    workspace.add_check(LITTERS);
    assert_has(&workspace.run(&run, 3).stderr, "passed before the mutants, but not after them");
    assert_eq!(workspace.0.read("out/verdicts.jsonl"), "");
}

pub fn a_rebuild_names_its_cause() {
    let workspace = Workspace::without_git();
    let run = |mutant: &str, code, cause| {
        let run = format!("mutants --runner switch --mutant '{mutant}' --out ../out");
        assert_has(&workspace.run(&run, code).stderr, cause);
        assert_has(&workspace.0.read("out/index.html"), cause);
        outcomes(&workspace)
    };
    workspace.add_check(r#"assert!(include_str!("../../core/src/heavy.rs").len() < 900)"#);
    let outcome = run(SURVIVOR, 1, "with the switch in, the baseline fails in added");
    assert_eq!(outcome, ["2: replace > with >= in is_heavy: survived rebuilt"]);
    workspace.write("core/src/lib.rs", "#![deny(unused_variables)] pub mod heavy; pub mod ready;");
    workspace.add_check("");
    let change = "replace is_heavy -> bool with true";
    let unused = run(&format!("core/src/heavy.rs:2:5: {change}"), 3, "a lint is denied");
    assert_eq!(unused, [format!("2: {change}: unviable rebuilt")]);
}

pub fn a_fault_that_needs_two_tests_in_one_process_is_killed() {
    let workspace = Workspace::without_git();
    let pair = "static HEAVY: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
        #[test] fn first() { HEAVY.get_or_init(|| tiny::heavy::is_heavy(100)); }
        #[test] fn second() { assert_ne!(HEAVY.get(), Some(&true)); }";
    workspace.write("checks/tests/pair.rs", pair);
    workspace.configure("additional_cargo_test_args = ['--', '--test-threads=1']");
    workspace.run(&format!("mutants --runner switch --mutant '{SURVIVOR}' --out ../out"), 0);
    assert!(workspace.rows("out")[0].ends_with(",killed,second"));
}

pub fn verify_tells_agreement_from_a_test_that_sees_the_switch() {
    let workspace = Workspace::without_git();
    let run = format!("mutants --runner switch --mutant '{SURVIVOR}' --verify 5 --out ../out");
    let ran = workspace.run(&run, 1);
    assert_has(&ran.stdout, "cargo-mutants agrees on 1 of 1");
    assert_has(&ran.stderr, "rebuilt: survived");
    assert_has(&workspace.0.read("out/summary.md"), "cargo-mutants agrees on 1 of 1, in ");
    let resume = format!("{run} --resume");
    let resumed = workspace.run(&resume, 1);
    assert_has(&resumed.stdout, "cargo-mutants agrees on 1 of 1, in ");
    assert!(!resumed.stderr.contains("rebuilt: "));
    let mut kept: serde_json::Value =
        serde_json::from_str(&workspace.0.read("out/verification.json")).unwrap();
    for verdict in kept["rebuilt"].as_object_mut().unwrap().values_mut() {
        verdict["provisional"] = true.into();
    }
    std::fs::write(workspace.0.path("out/verification.json"), kept.to_string()).unwrap();
    assert_has(&workspace.run(&resume, 1).stderr, "rebuilt: survived");
    workspace.add_check(
        r#"let is_woven = include_str!("../../core/src/heavy.rs").len() > 900;
        assert!(is_woven || !tiny::heavy::is_heavy(100))"#,
    );
    let unverified = run.replace("--verify 5", "");
    workspace.run(&unverified, 1);
    assert_has(&workspace.run(&resume, 2).stderr, "was not started with --verify");
    assert_has(&workspace.run(&run, 3).stderr, "survived when switched, killed when rebuilt");
    assert_eq!(workspace.0.read("out/verdicts.jsonl"), "");
    assert!(!workspace.run(&unverified, 1).stderr.contains("Reusing"));
}

pub fn extra_mutants_find_a_parameter_with_no_case_and_the_gate_finds_a_survivor() {
    let workspace = Workspace::new();
    let gate = |code| {
        let skips = ["format", "lint", "tests", "sweep", "diff", "bench"].join(" --skip ");
        let mut command = workspace.command(&format!("gate HEAD --skip {skips} --out ../../gate"));
        finish(command.current_dir(workspace.path("checks")), code).stdout
    };
    assert_has(&workspace.run("gate HEAD --identical", 3).stderr, "nothing has changed since HEAD");
    assert_has(&gate(0), "nothing to try");
    workspace.write("core/src/token.rs", "pub struct Token;\npub fn token() -> Token { Token }\n");
    assert_has(&gate(0), "nothing to try");
    assert_eq!(workspace.0.manifest("gate/mutants")["passed"], false);
    let heavy = "const MOST: u32 = 1000;
        pub fn is_heavy(mut kilograms: u32) -> bool {
            kilograms = kilograms.min(MOST);
            kilograms > 100
        }";
    workspace.write("core/src/heavy.rs", heavy);
    assert_has(&gate(1), "The gate FAILED: mutants");
    workspace.configure("exclude_re = ['is_heavy']");
    workspace.run("mutants --runner switch --extra --file heavy.rs --out ../out", 1);
    let expected = [
        "1: halve MOST: survived switched",
        "1: double MOST: survived switched",
        "3: delete a statement in is_heavy: survived switched",
        "3: swap min for max in is_heavy: killed switched",
    ];
    assert_eq!(outcomes(&workspace), expected);
    assert!(workspace.rows("out").iter().all(|row| row.contains(",extra,")));
    assert_has(&workspace.0.read("out/summary.md"), "| MOST | core/src/heavy.rs:1 |");
}
