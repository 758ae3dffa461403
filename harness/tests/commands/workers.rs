//! Probes in another language: here, the shell's.

use std::fs;

use libtest_mimic::Trial;

use crate::{
    diff::project::Project,
    program::{Place, assert_has, finish},
    trial,
};

pub fn all() -> Vec<Trial> {
    trials![
        self::a_workers_probes_are_swept_sharded_replayed_hunted_shrunk_and_looked_back_on,
        self::a_worker_that_dies_hangs_or_garbles_fails_that_case_alone,
        self::a_mark_that_only_one_run_reaches_is_a_change,
        self::a_new_failure_in_the_last_block_of_a_budget_is_a_change,
        self::a_case_that_hangs_has_not_changed_its_inputs,
        self::a_commit_to_a_file_that_the_worker_reads_can_mend_a_figure,
        self::a_bad_worker_is_refused_by_its_fault,
        self::a_workers_probes_are_diffed_and_bisected_and_not_what_it_prints,
    ]
}

const RUN: &str = "--run 'sh sim.sh'";

/// Its probe `p` has the figure `x`, of at most 899. `case` is run with the inputs in `$x`.
fn worker(inputs: &str, case: &str) -> String {
    format!(
        r#"echo noise from a build; echo firkin-worker 1
        echo 'probe {{"name": "p", "inputs": {inputs}, "cases": [9, 40, 99], "figures": [{{"name": "x", "at_most": 899}}]}}'
        echo ready
        while read -r _ ticket _ x; do {case}; printf 'done %s\r\n' "$ticket"; done"#
    )
}

fn place_with(script: &str) -> Place {
    let place = Place::of("empty");
    fs::write(place.path("sim.sh"), script).unwrap();
    place
}

#[track_caller]
fn run(place: &Place, words: &str, code: i32) -> String {
    let ran = place.shell(&format!("\"$0\" {words} {RUN}"), code);
    ran.stdout + &ran.stderr
}

fn a_workers_probes_are_swept_sharded_replayed_hunted_shrunk_and_looked_back_on() {
    let each = r#"echo figure x 0; for it in $(echo $x | tr '[],' '   '); do echo "step 1 it x=$it"; echo figure x $it; done"#;
    let place = place_with(&worker(r#"{"list": [0, 6, {"int": [0, 1000]}]}"#, each));
    assert_has(&run(&place, "list", 0), "p      9      40    99");
    let told = run(&place, "sweep --shrink --jobs 3 --out runs/whole", 1);
    assert_has(&told, "Inputs: [900]");
    let page = place.read("runs/whole/index.html");
    assert!(page.find("Inputs: [900]").unwrap() < page.rfind("Inputs: [").unwrap());
    for line in told.lines().filter(|line| line.contains(" replay ")) {
        let command = line.trim_start_matches("The shrunk case:");
        assert_has(&place.shell(command, 1).stdout, "FAILED: x is ");
    }
    for shard in 0..2 {
        place.shell(
            &format!("\"$0\" sweep {RUN} --jobs 1 --shard {shard}/2 --out s{shard}; test $? -le 1"),
            0,
        );
    }
    assert_has(&place.run("merge s0 s1 --out merged", 2).stderr, &format!("merge with {RUN}"));
    run(&place, "merge s0 s1 --out merged", 1);
    assert_eq!(place.read("merged/figures/p.csv"), place.read("runs/whole/figures/p.csv"));
    assert_has(&run(&place, "hunt p --cases 60 --out hunt", 1), "Inputs: [900]");
    assert_has(&run(&place, "history runs --out runs", 1), &format!("replay {RUN} p "));
    fs::write(place.path("sim.sh"), place.read("sim.sh") + "\n# edited").unwrap();
    assert_has(&run(&place, "sweep --resume --out s0", 2), "another build");
}

fn a_worker_that_dies_hangs_or_garbles_fails_that_case_alone() {
    let case = r#"case $x in 1) exit 0;; 2) kill -s SEGV $$;; 3) echo hello;; 4) echo done 99;; 5) echo figure x one;;
        6) echo 'fail Oops: no';; 7) kill -s KILL $$;; 8) sleep 600;;
        9) test -e killed || { : >killed; echo figure x 1000; kill -s TERM $$; };; esac; echo figure x $x"#;
    let place = place_with(&worker(r#""index""#, case));
    run(&place, "sweep --cases 11 --case-timeout 2s --out run", 1);
    let table = place.read("run/figures/p.csv");
    let held = table.lines().filter(|row| row.contains(",true,")).map(|row| &row[..2]);
    assert_eq!(Vec::from_iter(held), ["0,", "9,", "10"]);
    assert_eq!(place.manifest("run")["probes"][0]["hung"], serde_json::json!([8]));
    for (case, why) in [
        (
            1,
            "FAILED: crashed: the worker ended before it said `done`: the process exited with code 0\n",
        ),
        (3, "said \"hello\": `figure`, `step`"),
        (4, "not the ticket of this case"),
        (5, "must be a decimal number"),
        (6, "FAILED: Oops: no\n"),
    ] {
        assert_has(&run(&place, &format!("replay p {case}"), 1), why);
    }
}

/// Sweeps two workers that differ in a `case`, each with its options, and says how they differ.
fn diff_of(arms: [(&str, &str); 2], code: i32) -> String {
    let place = place_with("");
    for ((case, options), out) in arms.into_iter().zip(["a", "b"]) {
        fs::write(place.path("sim.sh"), worker(r#""index""#, case)).unwrap();
        place.shell(&format!("\"$0\" sweep {RUN} {options} --out {out}; test $? -le 1"), 0);
    }
    place.run("diff b a --out out", code);
    place.run("diff a b --out out", code).stdout
}

fn a_mark_that_only_one_run_reaches_is_a_change() {
    let told = diff_of([("echo reach far; echo figure x 0", ""), ("echo figure x 0", "")], 1);
    assert_has(&told, "Cases that reached \"far\": 40 in A, 0 in B");
}

fn a_new_failure_in_the_last_block_of_a_budget_is_a_change() {
    let before = ("echo figure x 0", "--budget 5m --cases 129");
    for (failing, code) in [(128, 1), (129, 0)] {
        let after = format!("echo figure x $((1000 * (x == {failing})))");
        diff_of([before, (&after, "--budget 5m --cases 130")], code);
    }
}

fn a_case_that_hangs_has_not_changed_its_inputs() {
    let hanging = ("test $x = 3 && sleep 600; echo figure x 0", "--case-timeout 2s");
    let told = diff_of([("echo figure x 0", ""), hanging], 1);
    assert!(told.contains("changed: 1 of 40 cases") && !told.contains("inputs changed"), "{told}");
}

fn a_commit_to_a_file_that_the_worker_reads_can_mend_a_figure() {
    let project = Project::new();
    let run = |words: &str, code| {
        project.place.shell(&format!("cd {:?} && \"$0\" {words} {RUN}", project.path("")), code)
    };
    for (night, value, code) in [(1, 1_000, 1), (2, 0, 0)] {
        project.write("value", &value.to_string());
        project.commit_script(&worker(r#""index""#, "echo figure x $(cat value)"));
        run(&format!("sweep --out ../runs/{night}"), code);
    }
    assert_has(&run("history ../runs --out ../history", 0).stdout, "1 mended");
}

fn a_bad_worker_is_refused_by_its_fault() {
    let good = worker(r#"{"range": [0, 1]}"#, ":");
    for (old, new, cause) in [
        (
            "echo noise",
            "exit 4; echo",
            "ended before it said `firkin-worker 1`: the process exited with code 4",
        ),
        ("worker 1", "worker 2", "only version 1"),
        ("at_most", "at_mots", "unknown field `at_mots`"),
        ("[0, 1]", "[1, 0]", "a lower bound is above"),
        (r#"{"range": [0, 1]}"#, r#"{"list": [0, 2000, {"text": [0, 2000]}]}"#, "1,000,000 values"),
        ("echo 'probe", ": 'probe", "declared no probes"),
        ("\"p\"", "\"../p\"", "badly defined"),
    ] {
        assert_has(&run(&place_with(&good.replace(old, new)), "sweep", 2), cause);
    }
    assert_has(&run(&place_with(&good), "sweep", 1), "x was never recorded");
}

fn a_workers_probes_are_diffed_and_bisected_and_not_what_it_prints() {
    let project = Project::new();
    let script = |end: &str| {
        worker(r#"{"int": [1, 9]}"#, &format!("echo step 3 ball y=$x{end}; echo figure x $x{end}"))
    };
    let first = project.commit_script(&script(""));
    project.commit_script(&script(".0"));
    assert_has(&project.run_script(&format!("diff {first}"), 0).stdout, "40 cases, 40 steps");
    let culprit = project.commit_script(&script(".001"));
    let told = project.run_script(&format!("bisect {first} HEAD --probe p --size quick"), 1).stdout;
    assert_has(&told, "p: 9 of 9 cases changed");
    assert_has(&told, "first differs at tick 3, field ball.y");
    assert!(told.trim_end().ends_with(&culprit));
    finish(&mut project.command(&format!("diff {first} {RUN} --absolute 0.002")), 0);
    project.write("sim.sh", "echo x 1");
    assert_has(&project.run_script("diff HEAD", 3).stderr, "a worker in only one arm");
}
