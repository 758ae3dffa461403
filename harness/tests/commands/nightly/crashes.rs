//! Cases that end the process.

use serde_json::json;

use super::{assert_same_results, place};
use crate::program::{Place, ROLE, Ran, assert_has, finish};

const EVERY_WAY: &str = "3=abort 40=fault 41=overflow 90=allocation 120=killed 199=exit";

#[track_caller]
fn crashing(place: &Place, crash: &str, words: &str, code: i32) -> Ran {
    finish(place.command(words).env("CRASH", crash), code)
}

pub fn a_case_that_ends_the_process_is_named_and_recorded_and_costs_nothing_else() {
    let place = place();
    place.run("sweep fragile fall --out sound", 0);
    for jobs in [1, 3] {
        let ran = crashing(
            &place,
            EVERY_WAY,
            &format!("sweep fragile fall --jobs {jobs} --out {jobs}"),
            1,
        );
        for named in [
            "Case 3 of fragile crashed: the process ended by SIGABRT",
            "Case 40 of fragile crashed: the process ended by SIGSEGV",
            "Case 120 of fragile crashed: the process ended by SIGKILL",
            "Case 199 of fragile crashed: the process exited with code 0",
        ] {
            assert_has(&ran.stderr, named);
        }
        assert_has(&ran.stdout, "replay fragile 3 --seed 1");
        assert_has(&ran.stdout, "FAILED: 1 of 2 probes, 6 of 400 cases");
    }
    assert_same_results(&place, "1", "3");
    assert_eq!(place.manifest("1")["probes"][1]["crashed"], json!([3, 40, 41, 90, 120, 199]));
    assert_eq!(place.read("sound/figures/fall.csv"), place.read("1/figures/fall.csv"));
    let [sound, crashed] =
        ["sound", "1"].map(|run| place.read(&format!("{run}/figures/fragile.csv")));
    assert_eq!(sound.lines().zip(crashed.lines()).filter(|(a, b)| a == b).count(), 1 + 194);
    assert_has(&place.run("history 1", 1).stdout, "New: fragile, (other failures)");
    assert_has(&crashing(&place, EVERY_WAY, "replay fragile 199", 1).stdout, "FAILED: crashed");
}

pub fn a_budget_ends_though_every_case_crashes_and_shards_keep_their_crashes() {
    let place = place();
    let ran = crashing(&place, "all=abort", "sweep fragile fall --budget 300ms --seed fresh", 1);
    assert_has(&ran.stdout, "ok    fall");
    assert_eq!(place.path("reports/runs").read_dir().unwrap().count(), 1);
    for shard in [0, 1] {
        crashing(
            &place,
            "3=exit 199=exit",
            &format!("sweep fragile --shard {shard}/2 --out {shard}"),
            1,
        );
    }
    crashing(&place, "3=exit 199=exit", "merge 0 1 --shrink --out whole", 1);
    assert_eq!(place.manifest("whole")["probes"][0]["crashed"], json!([3, 199]));
    assert_has(&place.read("whole/shrunk/fragile.case"), "crashed");
}

pub fn a_crash_that_does_not_repeat_fails_and_a_kill_from_outside_is_no_verdict() {
    let ran = crashing(&place(), "50=abort-once", "sweep fragile --jobs 4", 1);
    assert_has(&ran.stderr, "Case 50 of fragile crashed");
    let place = place();
    let ran = crashing(&place, "50=killed-once", "sweep fragile --out run", 3);
    assert_has(&ran.stderr, "no case does that alone");
    place.run("sweep --resume --out run", 0);
}

pub fn a_view_or_an_example_that_crashes_costs_only_itself() {
    let place = place();
    let sweep = |crash: &str, out: &str| {
        let mut sweep = place.command(&format!("sweep fragile --shrink --views 1 --out {out}"));
        finish(sweep.env("CRASH", crash).env("BREAK", "7"), 1)
    };
    sweep("", "sound");
    let ran = sweep("view=exit example=abort", "run");
    assert_has(&ran.stderr, "no view was written: making it crashed");
    assert_has(&ran.stdout, "No scene shows this failure");
    assert_eq!(ran.stdout.matches("Report: ").count(), 1);
    assert_same_results(&place, "sound", "run");
    assert!(place.path("run/shrunk/fragile.case").exists() && !place.path("run/progress").exists());
}

pub fn a_sweep_goes_on_after_a_crash_though_its_sources_have_changed() {
    let ran = crashing(&place(), "3=abort-after-a-commit", "sweep fragile --out run", 1);
    assert_has(&ran.stdout, "1 of 200 cases failed");
}

pub fn a_crash_is_a_hunts_finding() {
    let place = place();
    let ran = crashing(&place, "9=exit", "hunt fragile --seed fresh", 1);
    assert_has(&ran.stdout, "after 10 cases: crashed");
    assert_eq!(place.path("reports/runs").read_dir().unwrap().count(), 1);
    crashing(&place, "9=abort", "shrink fragile 9 --out hunt", 1);
    crashing(&place, "9=abort", "replay --from hunt/shrunk/fragile.case", 1);
    // The case that the hunt started from is sound, and must not be blamed.
    crashing(&place, "top=abort", "hunt fragile --out top", 1);
    crashing(&place, "top=abort", "replay --from top/shrunk/fragile.case", 1);
}

pub fn with_no_supervisor_a_case_that_exits_still_fails() {
    let place = place();
    let (mut test, mut sweep) = (place.command(""), place.command("sweep fragile"));
    for command in [test.env(ROLE, "fragile tests"), sweep.env("FIRKIN_IN_PROCESS", "1")] {
        let ran = Ran::from(command.env("CRASH", "5=exit").output().unwrap());
        assert_ne!(ran.code, Some(0));
        assert_has(&ran.stderr, "case 5 of fragile called `exit`");
        let ran = Ran::from(command.env("CRASH", "5=exit-aside").output().unwrap());
        assert_ne!(ran.code, Some(0));
        assert_has(&ran.stderr, "a thread called `exit`");
    }
}

pub fn a_program_that_makes_other_probes_when_started_again_sweeps_by_itself() {
    let ran = Place::of("piped").shell("echo pipe | \"$0\" sweep", 0);
    assert_has(&ran.stdout, "from-pipe");
}

pub fn main_can_tell_that_it_runs_again_and_ends_only_once() {
    let printed = Place::of("greeter").run("sweep", 0).stdout;
    assert!(printed.starts_with("hello\nagain\n"), "{printed}");
    assert_eq!(printed.matches("goodbye").count(), 1);
}
