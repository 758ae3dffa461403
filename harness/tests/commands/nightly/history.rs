//! `history`.

use std::fs;

use super::{edit_manifest, place};
use crate::program::{Place, assert_has};

/// A sweep on that day of March, as if of a commit made of that digit, in which that case breaks.
fn night(place: &Place, day: u8, commit: u8, broken: Option<u64>, options: &str) {
    let folder = format!("reports/runs/{}", 9 - day);
    let mut sweep = place.command(&format!("sweep gated --seed {day} {options} --out {folder}"));
    sweep.envs(broken.map(|case| ("BREAK", case.to_string()))).output().unwrap();
    edit_manifest(place, &folder, "started", format!("2026-03-0{day}T02:00:00Z"));
    edit_manifest(place, &folder, "commit", commit.to_string().repeat(40));
    edit_manifest(place, &folder, "executable", commit.to_string());
    edit_manifest(place, &folder, "dirty", false);
}

pub fn it_tells_what_is_new_since_when_and_what_is_mended() {
    let place = place();
    place.run("history", 3);
    night(&place, 1, 1, None, "--cases 99");
    assert_has(&place.run("history", 0).stdout, "0 new, 0 still failing, 0 mended, in 1 run");
    night(&place, 2, 2, Some(40), "--cases 99");
    assert_has(&place.run("history", 1).stdout, "New: gated, x");
    night(&place, 3, 3, Some(50), "--cases 99");
    let told = place.run("history", 1).stdout;
    for part in [
        "Still failing: gated, x",
        "Since 2026-03-02 02:00 (2222222). It held on 2026-03-01 02:00 (1111111)",
        "replay gated 50 --seed 3",
        "bisect 111111111111 222222222222 --probe gated --seed 2 --cases 41",
    ] {
        assert_has(&told, part);
        assert_has(&place.read("reports/runs/history.html").replace("</span>", ":"), part);
    }
    night(&place, 4, 4, None, "--cases 99");
    assert_has(&place.run("history", 0).stdout, "Mended: gated, x");

    night(&place, 5, 5, None, "--cases 99 hostile heap --shrink");
    assert_has(&place.run("history", 1).stdout, "New: hostile, (other failures)");
    let page = place.read("reports/runs/history.html");
    assert!(page.contains("stone&#62; = 9.0") && !page.contains("<script"), "{page}");
}

pub fn a_pass_that_proves_nothing_mends_nothing() {
    let place = place();
    night(&place, 1, 1, None, "--cases 99");
    night(&place, 2, 1, Some(40), "--cases 99");
    assert_has(&place.run("history", 1).stdout, "new cases found an old fault");
    night(&place, 3, 1, None, "--cases 99");
    night(&place, 4, 2, None, "--cases 9");
    night(&place, 5, 2, None, "--cases 99");
    night(&place, 6, 2, None, "--cases 99");
    edit_manifest(&place, "reports/runs/4", "finished", false);
    fs::write(place.path("reports/runs/3/summary.csv"), "").unwrap();
    let ran = place.run("history", 0);
    assert_has(&ran.stdout, "1 not seen again, 0 mended, in 4 runs");
    assert_has(&ran.stderr, "reports/runs/4 is unfinished");
    assert_has(&ran.stderr, "reports/runs/3/summary.csv");
}
