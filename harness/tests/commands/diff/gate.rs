//! `gate`, on a crate that starts the simulation.

use super::{project::Project, sim::HEAVIER};
use crate::program::{assert_has, finish};

pub fn the_gate_gives_one_verdict_and_the_evidence() {
    let project = Project::of_cargo();
    project.write(".gitignore", "target\n");
    let gate = |words: &str, code| {
        let mut command = project.command(&format!("gate --skip lint --skip bench {words}"));
        finish(command.env_remove("CARGO_TARGET_DIR"), code);
        project.place.read("out/summary.md")
    };
    let plain = "--skip format --skip tests --skip mutants";
    let same = gate(&format!("{plain} --identical"), 0);
    assert_has(&same, "### The gate passed, without format, lint, tests, mutants, bench");
    assert_has(&same, "| diff | ok | bit-identical |");

    project.set(HEAVIER);
    let changed = gate(plain, 0);
    assert_has(&changed, "| diff | ok | bits have changed |");
    assert_has(&changed, "ball.speed");
    assert_has(&gate(&format!("{plain} --identical"), 1), "### The gate FAILED: diff\n");

    project.set("gravity=11");
    project.write("tests/wrong.rs", "#[test] fn wrong() { panic!() }");
    let failed = gate("--skip mutants --skip diff", 1);
    assert_has(&failed, "### The gate FAILED: format, tests, sweep\n");
    assert_has(&failed, "| sweep | FAILED | drops |");
    assert!(!failed.contains("ball.speed"), "the last gate's diff is no evidence for this one");

    project.write("src/main.rs", "fn main() { nonsense }");
    assert_has(&gate(plain, 3), "### The gate has no verdict: sweep, diff\n");
}
