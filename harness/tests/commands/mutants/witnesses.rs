//! Survivors, run against probes with and without the mutant.

use std::{env, process::ExitCode};

use firkin_harness::{Figure, Harness, Probe, Record, test_main};

use super::workspace::{RULE, Workspace, patch};
use crate::program::{ROLE, assert_has, finish};

const TABLE: &str = "DRAG_TABLE";
const RUN: &str = "mutants --runner switch --named --out ../out";

const DRAG: &str = "pub const GRIP: f64 = 0.5;
pub fn drag(speed: u32) -> f64 {
    let speed = f64::from(speed);
    GRIP * speed / 10.0
}
pub fn unused() -> u32 { 7 }
";

/// The workspace's test works out the drag at each speed, and hands that to these probes. To build
/// the harness into the workspace would take a minute.
fn probes() -> Vec<Probe> {
    let run = |&speed: &usize, record: &mut Record| {
        let drag: f64 = env::var(TABLE).unwrap().split(' ').nth(speed).unwrap().parse().unwrap();
        match drag {
            -1.0 => std::process::abort(),
            -2.0 => loop {
                std::hint::spin_loop();
            },
            _ => {}
        }
        for tick in 0..4 {
            let slowed = if tick < 2 { 0.0 } else { drag };
            record.step(tick, "ball", &["x", "drag"], &[1.0.into(), slowed.into()]);
        }
        record.figure("drag", drag);
    };
    let drag = Figure::new("drag", "N").at_most(100.0);
    // The tests' own cases are all slow, and only a hunt gets to the fastest.
    let speed = |draw: &mut firkin_harness::Draw| match (draw.index(), draw.unit()) {
        (..100, unit) => (unit * 900.0) as usize,
        (_, unit) => (unit * 1000.0) as usize,
    };
    let unsteady = |_: &(), record: &mut Record| record.figure("process", std::process::id());
    vec![
        Probe::new("drag", "", speed, run).cases(100, 100, 100).figure(drag).build(),
        Probe::new("unsteady", "", |_| (), unsteady).figure(Figure::new("process", "")).build(),
    ]
}

pub fn main() -> ExitCode {
    match env::args().len() {
        1 => test_main(probes()),
        _ => Harness::new("drag", probes()).main(),
    }
}

fn workspace(mutants: &[(&str, &str, &str, &str)]) -> Workspace {
    let workspace = Workspace::without_git();
    workspace.write("core/src/ready.rs", &format!("{DRAG}pub fn is_ready() -> bool {{ true }}\n"));
    workspace.add_check(&format!(
        r#"let table = Vec::from_iter((0..1000).map(|it| tiny::ready::drag(it).to_string()));
        let mut probes = std::process::Command::new({:?});
        assert!(probes.env("{ROLE}", "drag").env("{TABLE}", table.join(" ")).status().unwrap().success())"#,
        env::current_exe().unwrap()
    ));
    let entry = |&(name, find, replace, claim): &(_, _, _, &str)| {
        patch(name, "ready", find, replace) + claim + "\n"
    };
    workspace.catalogue(&[RULE, &String::from_iter(mutants.iter().map(entry))]);
    workspace
}

/// The verdict and the witness.
fn outcome(workspace: &Workspace, name: &str) -> String {
    let table = workspace.0.read("out/mutants.csv");
    let mut rows = csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap);
    let row = rows.find(|row| row[0].ends_with(name)).unwrap();
    format!("{}: {}", &row[5], &row[7])
}

const SAME: &str = "equivalent = 'The same'";
const HARMLESS: &str = "tolerated = { reason = 'Rounding', bound = 1e-9 }";

pub fn an_equivalent_stands_only_with_no_witness_and_a_tolerated_one_within_its_bound() {
    let sound = [
        ("commuted", "GRIP * speed", "speed * GRIP", SAME),
        ("rounded", "/ 10.0", "* 0.1", HARMLESS),
        ("idle", "7", "8", SAME),
        ("a constant", "= 0.5;", "= 0.500000000001;", HARMLESS),
    ];
    let workspace = workspace(&sound);
    let ran = workspace.run(RUN, 0);
    assert_has(&ran.stdout, "(2 equivalent, 2 tolerated)");
    assert_has(&ran.stderr, "`unsteady` does not repeat its bits");
    assert_eq!(outcome(&workspace, "commuted"), "equivalent: no difference in 200 cases");
    assert_eq!(outcome(&workspace, "idle"), "equivalent: not reached in 200 cases");
    for name in ["rounded", "a constant"] {
        assert_has(&outcome(&workspace, name), "tolerated: it changes ");
        assert_has(&outcome(&workspace, name), "In one of `drag`, at tick 2, ball.drag is ");
    }

    // The evidence is reused, and the entries are judged by it anew.
    let strict = "tolerated = { reason = 'Rounding', bound = 1e-12 }";
    workspace.catalogue(&[
        RULE,
        &patch("rounded", "ready", "/ 10.0", "* 0.1"),
        SAME,
        "\n",
        &patch("a constant", "ready", "= 0.5;", "= 0.500000000001;"),
        strict,
    ]);
    let ran = workspace.run(RUN, 1);
    assert_has(&ran.stderr, "Reusing 2 verdicts");
    assert_has(&ran.stdout, "`weight: rounded` is listed as equivalent, but it changes ");
    assert_has(&ran.stdout, "`weight: a constant` is tolerated up to 1e-12, but it changes ");
    assert_has(&ran.stdout, "2 survived of 2 mutants; the catalogue is wrong in 2 places");
}

pub fn a_witness_that_fails_crashes_or_hangs_is_past_any_bound_and_can_be_replayed() {
    let lax = "tolerated = { reason = 'Rare', bound = 1e9 }";
    let when_fast = |drag: &str| format!("if speed > 980.0 {{ return {drag}; }} GRIP * speed");
    let [fails, crashes, hangs] = ["500.0", "-1.0", "-2.0"].map(when_fast);
    let workspace = workspace(&[
        ("fails", "GRIP * speed", &fails, lax),
        ("crashes", "GRIP * speed", &crashes, lax),
        ("hangs", "GRIP * speed", &hangs, ""),
    ]);
    let ran = workspace.run(&format!("{RUN} --seed 9 --witness-effort 3"), 1);
    assert_has(&ran.stdout, "3 survived of 3 mutants; the catalogue is wrong in 2 places");
    assert_has(&outcome(&workspace, "fails"), "the case then fails: drag is 500");
    assert_has(&outcome(&workspace, "fails"), "The largest change: drag of `drag` goes from 49.");
    assert_has(&outcome(&workspace, "crashes"), "the case then fails: it crashed");
    assert_has(&outcome(&workspace, "hangs"), "the run does not end");
    assert_has(&ran.stdout, "--seed=9 --witness-effort=3");
    assert_has(&ran.stdout, "cargo run -p checks -- replay --from ");

    let table = Vec::from_iter((0..1000).map(|speed| if speed > 980 { "500" } else { "0" }));
    let mut replay = workspace.command("replay --from ../out/witnesses/0.case");
    assert_has(
        &finish(replay.env(ROLE, "drag").env(TABLE, table.join(" ")), 1).stdout,
        "drag is 500",
    );
}

pub fn a_tolerated_entry_needs_a_bound_and_an_equivalent_has_none() {
    let workspace = Workspace::without_git();
    let entry =
        "file = 'core/src/heavy.rs'\nmutant = 'replace > with >= in is_heavy'\nreason = 'Rare'\n";
    for (table, bound, why) in [
        ("tolerated", "", "needs a bound"),
        ("tolerated", "bound = -1", "needs a bound"),
        ("tolerated", "bound = inf", "needs a bound"),
        ("equivalent", "bound = 1", "list it as [[tolerated]]"),
    ] {
        workspace.catalogue(&[&format!("format = 1\n[[{table}]]\n{entry}{bound}")]);
        assert_has(&workspace.run("rules --check", 2).stderr, why);
    }
    workspace.catalogue(&[&format!("format = 1\n[[tolerated]]\n{entry}bound = 1")]);
    workspace.configure("examine_re = ['with >=']");
    workspace.run("mutants --runner switch --out ../out", 0);
    assert_eq!(outcome(&workspace, "is_heavy"), "tolerated: ");
    assert_has(&workspace.0.read("out/summary.md"), "no witness was looked for");
}
