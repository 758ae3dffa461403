//! Signals, a full disk and hangs.

use std::{
    fs,
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use super::{assert_same_results, edit_manifest, place};
use crate::{
    diff::project::contents,
    program::{Place, Ran, assert_has, finish},
};

const SWEEP: &str = "sweep gated canary noise --seed 7 --jobs 1";

pub fn wait_until(is_so: impl Fn() -> bool) {
    let tries = (0..6000).inspect(|_| thread::sleep(Duration::from_millis(10)));
    assert!(tries.into_iter().any(|_| is_so()), "it never happened");
}

/// Starts the sweep, and waits until it is in that case of `gated`.
fn stalled_at(place: &Place, case: u64, options: &str) -> Child {
    let _ = fs::remove_file(place.path("stalled"));
    let mut command = place.command(&format!("{SWEEP} --out run {options}"));
    let sweep = command.env("STALL", case.to_string()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| place.path("stalled").exists());
    sweep
}

pub fn interrupt(place: &Place, sweep: Child) -> Ran {
    place.shell(&format!("kill -INT {}", sweep.id()), 0);
    sweep.wait_with_output().unwrap().into()
}

pub fn a_sweep_that_is_interrupted_and_killed_resumes_to_the_same_bytes() {
    let place = place();
    place.run(&format!("{SWEEP} --out whole"), 1);
    let stopped = interrupt(&place, stalled_at(&place, 3000, ""));
    assert_eq!(stopped.code, Some(3));
    assert_has(&stopped.stderr, "sweep --resume --out run");
    assert_has(&place.read("run/index.html"), "<h1>Unfinished: 30 of ");
    assert_has(&place.read("run/progress/summary.csv"), "canary,depth,m,1000,30,");
    assert!(!place.path("run/summary.csv").exists());

    // Once with rows past the checkpoint, and once after a checkpoint that the sweep made itself.
    for (case, waits) in [(5000, false), (8000, true)] {
        let saved = || fs::read(place.path("run/progress/gated.state")).unwrap();
        let before = saved();
        let mut sweep = stalled_at(&place, case, "--resume");
        wait_until(|| !waits || saved() != before);
        sweep.kill().unwrap();
        sweep.wait().unwrap();
    }
    // It would stall if it ran this case again.
    let resumed = finish(place.command("sweep --resume --out run").env("STALL", "6000"), 1);
    assert_has(&resumed.stderr, "seed 7, going on after");
    assert_same_results(&place, "whole", "run");
    assert!(!place.path("run/progress").exists());
    assert_has(&place.run("sweep --resume --out run", 1).stdout, "already finished, and FAILED");
}

pub fn after_a_full_disk_the_rows_are_whole_and_the_sweep_resumes() {
    let place = place();
    place.run("sweep noise canary --out whole", 1);
    place.shell("trap '' XFSZ; ulimit -f 600; \"$0\" sweep noise canary --jobs 3 --rows all", 3);
    let run = fs::read_dir(place.path("reports/runs")).unwrap().next().unwrap().unwrap().path();
    let rows = fs::read_to_string(run.join("figures/noise.csv")).unwrap();
    assert!(rows.len() > 100_000 && rows.ends_with('\n'));
    assert!(place.read("whole/figures/noise.csv").starts_with(&rows));
    assert_has(&place.run("sweep --resume", 1).stderr, "going on after");
    assert_same_results(&place, "whole", run.to_str().unwrap());
}

pub fn resuming_refuses_another_sweep_and_redoes_a_damaged_table() {
    let place = place();
    place.run(&format!("{SWEEP} --resume --out whole"), 1);
    interrupt(&place, stalled_at(&place, 3000, ""));
    let manifest = place.read("run/run.json");
    for (options, cause) in [
        ("--seed 8", "its seed is 7, and the other's is 8"),
        ("--cases 5", "--cases"),
        ("--size quick", "its size is full"),
        ("--budget 1s", "--budget"),
        ("--shard 0/2", "--shard"),
        ("gated", "has the probe noise"),
    ] {
        assert_has(&place.run(&format!("sweep --resume --out run {options}"), 2).stderr, cause);
    }
    assert_eq!(place.read("run/run.json"), manifest);
    for (key, cause) in [("commit", "its commit is abc"), ("executable", "another build")] {
        edit_manifest(&place, "run", key, "abc");
        assert_has(&place.run("sweep --resume --out run", 2).stderr, cause);
        fs::write(place.path("run/run.json"), &manifest).unwrap();
    }
    let edited = place.read("run/figures/canary.csv").replacen("\n3,false", "\n3,true ", 1);
    fs::write(place.path("run/figures/canary.csv"), edited).unwrap();
    fs::write(place.path("run/progress/gated.state"), "").unwrap();
    let resumed = place.run("sweep --resume --out run", 1).stderr;
    assert_has(&resumed, "so canary starts again");
    assert_has(&resumed, "so gated starts again");
    assert_same_results(&place, "whole", "run");
}

pub fn resuming_with_no_folder_takes_the_last_unfinished_sweep_of_that_shard() {
    let place = place();
    let runs = [("0/2", false), ("0/2", false), ("1/2", false), ("0/2", true)];
    let folder = |number| format!("reports/runs/{number}");
    for (number, (shard, finished)) in runs.into_iter().enumerate() {
        place.run(&format!("sweep fall --shard {shard} --out {}", folder(number)), 0);
        edit_manifest(&place, &folder(number), "finished", finished);
    }
    place.run("sweep fall --shard 0/2 --resume", 0);
    let finished = [0, 1, 2, 3].map(|number| place.manifest(&folder(number))["finished"] == true);
    assert_eq!(finished, [false, true, false, true]);
}

pub fn a_case_that_hangs_is_named_and_recorded_and_the_rest_run() {
    let place = place();
    for (options, folder) in [("--jobs 2", "fixed"), ("--budget 200ms --jobs 1", "budgeted")] {
        let sweep = format!("sweep gated fall --case-timeout 500ms {options} --out {folder}");
        let ran = finish(place.command(&sweep).env("STALL", "0"), 1);
        assert_has(&ran.stderr, "Case 0 of gated hung");
        assert_has(&ran.stdout, "replay gated 0 --seed 1");
        assert_has(&ran.stdout, "ok    fall");
        assert_has(&place.read(&format!("{folder}/figures/gated.csv")), "\n0,false,,");
        let manifest = place.manifest(folder);
        assert_eq!(manifest["probes"][1]["hung"], serde_json::json!([0]));
        assert_eq!(manifest["probes"][1]["failed"], 1);
    }
    assert_eq!(place.read("fixed/figures/gated.csv").lines().count(), 9001);
}

pub fn an_unfinished_sweep_is_replaced_by_nothing() {
    let place = place();
    place.run("sweep lone --shard 0/1 --out shard", 0);
    interrupt(&place, stalled_at(&place, 3000, ""));
    let before = contents(&place.path("run"));
    for words in [SWEEP, "sweep lone", "merge shard"] {
        assert_has(
            &place.run(&format!("{words} --out run"), 2).stderr,
            "holds an unfinished sweep",
        );
    }
    assert!(before == contents(&place.path("run")));
}

pub fn a_finished_sweep_has_passed_only_while_its_files_say_so() {
    let place = place();
    for options in ["", "--budget 1h --cases 50", "--shard 1/2"] {
        let mut files = vec!["figures/fall.csv"];
        files.extend((!options.contains("shard")).then_some("summary.csv"));
        files.extend(options.contains("budget").then_some("blocks/fall.csv"));
        place.run(&format!("sweep fall {options} --out run"), 0);
        for file in files.into_iter().map(|file| place.path("run").join(file)) {
            let text = fs::read_to_string(&file).unwrap();
            let without_its_last_row = &text[..=text.trim_end().rfind('\n').unwrap()];
            for left in [Some(without_its_last_row), None] {
                left.map_or_else(|| fs::remove_file(&file), |it| fs::write(&file, it)).unwrap();
                let ran = Ran::from(place.command("sweep --resume --out run").output().unwrap());
                assert!(matches!(ran.code, Some(2 | 3)) && ran.stdout.is_empty(), "{}", ran.stdout);
                assert_has(&ran.stderr, file.file_name().unwrap().to_str().unwrap());
            }
            fs::write(&file, text).unwrap();
        }
        assert_has(
            &place.run("sweep --resume --out run", 0).stdout,
            "already finished, and passed",
        );
    }
    place.run("sweep fall --out run", 0);
    let failing = place.read("run/figures/fall.csv").replacen("true", "false", 1);
    fs::write(place.path("run/figures/fall.csv"), failing).unwrap();
    assert_has(&place.run("sweep --resume --out run", 2).stderr, "run.json says 0");
}

pub fn a_sweep_that_has_lost_a_table_is_not_finished() {
    let place = place();
    let mut sweep = place.command("sweep lone gated --jobs 1 --out run");
    assert_has(&finish(sweep.env("ERASE", "8000"), 3).stderr, "lone.csv was changed");
    assert_eq!(place.manifest("run")["finished"], false);
    place.run("sweep --resume --out run", 0);
    assert_eq!(place.read("run/figures/lone.csv").lines().count(), 2);
}
