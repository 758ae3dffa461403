//! `hunt` and `shrink`.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use super::{interruptions::interrupt, place};
use crate::{
    diff::project::contents,
    program::{assert_has, finish},
};

pub fn a_hunt_finds_a_narrow_fault_that_sampling_misses() {
    let place = place();
    place.run("sweep needle --cases 300000 --budget 1h --out sampled", 0);
    for seed in 1..=5 {
        let ran = place.run(&format!("hunt needle --cases 3000 --seed {seed} --out hunt"), 1);
        assert_has(&ran.stdout, "It first failed after");
        assert_has(&place.run("replay --from hunt/shrunk/needle.case", 1).stdout, "error is 1.0");
    }
}

pub fn a_hunt_repeats_whatever_the_jobs() {
    let place = place();
    let worst = |options: &str| {
        place.run(&format!("hunt noise --figure wide {options} --out hunt"), 0);
        place.read("hunt/worst.case")
    };
    assert_eq!(worst("--cases 500 --jobs 1"), worst("--cases 500 --jobs 4"));
    assert_ne!(worst("--cases 500"), worst("--cases 500 --seed 2"));
    let by_the_clock = worst("--budget 30ms");
    assert_eq!(by_the_clock, worst(&format!("--cases {}", place.manifest("hunt")["cases"])));
}

pub fn a_hunt_reports_a_hang_a_panic_or_nothing() {
    let place = place();
    let mut hunt = place.command("hunt gated --cases 100 --case-timeout 500ms --out hunt");
    assert_has(&finish(hunt.env("STALL", "9"), 1).stdout, "after 10 cases: hung");
    assert_has(&place.run("shrink canary 8 --out hunt", 1).stdout, "the canary died");
    assert_has(&place.run("hunt lone --out hunt", 0).stdout, "Held: lone");
    assert!(!place.path("hunt/shrunk").exists());
    assert_has(&place.run("hunt fall --figure width", 2).stderr, "[\"height\"]");
    assert_has(&place.run("shrink fall 0", 0).stdout, "nothing to shrink");
    assert_has(&place.run("hunt lone --out .", 2).stderr, "holds files");
}

pub fn a_failure_is_shrunk_and_its_file_replays_until_the_generator_changes() {
    let place = place();
    assert_has(&place.run("sweep heap fall --shrink --out run", 1).stdout, "run/shrunk/heap.toml");
    assert_eq!(place.read("run/shrunk/heap.toml"), "<stone> = 9.0\n");
    let replay = "replay --from run/shrunk/heap.case";
    let shown = place.run(replay, 1).stdout;
    let stones = shown.lines().find_map(|line| line.strip_prefix("Inputs: ")).unwrap();
    let stones: Vec<f64> = serde_json::from_str(stones).unwrap();
    let (heavy, rest) = stones.split_last().unwrap();
    assert!(rest.iter().all(|&stone| stone == 0.0) && heavy.to_string().len() <= 5, "{stones:?}");

    assert_has(&finish(place.command(replay).env("HEAVIEST", "5"), 1).stdout, "no longer give");
    let text = place.read("run/shrunk/heap.case");
    for (old, new, cause) in [
        ("draws = [", "draws = [1.5, ", "less than 1"),
        ("format = 1", "format = 2", "format = 1"),
        ("seed", "sead", "line 4"),
    ] {
        fs::write(place.path("bad.case"), text.replace(old, new)).unwrap();
        assert_has(&place.run("replay --from bad.case", 2).stderr, cause);
    }
}

pub fn an_earlier_finding_outlasts_an_interrupted_hunt_and_a_finished_one() {
    let place = place();
    place.run("hunt heap --cases 50 --out hunt", 1);
    let (before, finding) = (contents(&place.path("hunt")), place.read("hunt/shrunk/heap.case"));
    for (probe, code) in [("noise", 3), ("canary", 1)] {
        let mut hunt = place.command(&format!("hunt {probe} --budget 1h --jobs 1 --out hunt"));
        let mut hunt = hunt.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // It says this once it is ready for a signal.
        let mut log = BufReader::new(hunt.stderr.take().unwrap()).lines();
        assert_has(&log.next().unwrap().unwrap(), "Hunting");
        let ran = interrupt(&place, hunt);
        assert_eq!(ran.code, Some(code));
        assert_eq!(ran.stdout.contains("--from reports/runs/"), code == 1);
        assert!(before == contents(&place.path("hunt")));
    }
    let told = place.run("hunt lone --out hunt", 0).stderr;
    let (_, aside) = told.trim_end().split_once("finding is now in ").unwrap();
    assert_eq!(place.read(&format!("{aside}/shrunk/heap.case")), finding);
    assert_eq!(place.manifest(aside)["probe"], "heap");
}
