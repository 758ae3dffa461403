//! `history`.

use std::fs;

use super::{edit_manifest, place};
use crate::program::{Place, assert_has, finish};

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
    assert_has(&place.run("history", 0).stdout, "1 not seen again, 0 mended, in 4 runs");
}

pub fn a_figure_is_mended_only_if_its_old_failures_are_replayed_and_hold() {
    let place = place();
    for (day, broken) in [(1, Some(40)), (2, None), (3, Some(50)), (4, None)] {
        night(&place, day, day, broken, "--cases 99 fall");
    }
    let history = |settings: &[(&str, &str)], code| {
        finish(place.command("history").envs(settings.iter().copied()), code).stdout
    };
    assert_has(&history(&[], 0), "the old failure holds when replayed");
    assert_has(&history(&[("BREAK", "50")], 1), "Still failing: gated, x");
    assert_has(&history(&[("BREAK", "40")], 1), "replay gated 40 --seed 1");
    for (settings, doubt) in [
        (&[("BREAK", "50"), ("LIMIT", "2")][..], "only against a looser limit"),
        (&[("DIVISOR", "2")], "the generator no longer makes"),
    ] {
        let told = history(settings, 0);
        assert_has(&told, doubt);
        assert_has(&told, "1 not seen again, 0 mended");
    }
}

pub fn an_unfinished_or_damaged_night_is_said_first_and_never_passes() {
    type Damage = fn(&Place);
    let damages: [(Damage, &str); 5] = [
        (|it| edit_manifest(it, "reports/runs/7", "finished", false), "7 is unfinished"),
        (|it| fs::write(it.path("reports/runs/7/summary.csv"), "").unwrap(), "7/summary.csv"),
        (|it| fs::write(it.path("reports/runs/7/run.json"), "{").unwrap(), "7/run.json"),
        (|it| fs::remove_file(it.path("reports/runs/7/run.json")).unwrap(), "7/run.json"),
        (|it| drop(it.run("sweep gated --shard 0/2 --out reports/runs/7", 0)), "not merged"),
    ];
    for (damage, cause) in damages {
        let place = place();
        (1..=3).for_each(|day| night(&place, day, 1, None, "--cases 9"));
        damage(&place);
        let told = place.run("history", 3).stdout;
        assert!(told.starts_with("Unfinished or damaged\n"), "{told}");
        assert_has(told.lines().nth(1).unwrap(), cause);
        assert_has(&place.read("reports/runs/history.md"), "### History: 1 night unfinished");
        assert_has(&place.read("reports/runs/history.html"), "<header class=\"bad\">");
        assert_has(&place.run("history reports/runs/7", 3).stdout, cause);
    }
}

pub fn merged_shards_are_no_broken_night() {
    let place = place();
    for shard in [0, 1] {
        place.run(&format!("sweep fall --shard {shard}/2 --out reports/runs/{shard}"), 0);
    }
    place.run("merge reports/runs/0 reports/runs/1 --out reports/runs/whole", 0);
    assert_has(&place.run("history", 0).stdout, "in 1 run");

    // A shard that is unfinished, or older than the merged run, is not one of its parts.
    let merged = place.read("reports/runs/0/run.json");
    let older = serde_json::Value::from("2001-01-01T00:00:00Z");
    for (key, value) in [("finished", false.into()), ("started", older)] {
        edit_manifest(&place, "reports/runs/0", key, value);
        assert_has(&place.run("history", 3).stdout, "0 is a shard of a sweep that is not merged");
        fs::write(place.path("reports/runs/0/run.json"), &merged).unwrap();
    }

    place.run("sweep fall --cases 7 --shard 0/2 --out reports/runs/later", 0);
    assert_has(&place.run("history", 3).stdout, "later is a shard of a sweep that is not merged");
}

pub fn a_file_that_is_no_history_is_not_written_over() {
    let place = place();
    place.run("sweep fall", 0);
    fs::write(place.path("history.md"), "mine").unwrap();
    assert_has(&place.run("history --out .", 2).stderr, "history.md is not a history");
    assert_eq!(place.read("history.md"), "mine");
}

pub fn a_lone_shard_is_a_night_and_another_engines_run_is_none() {
    let place = place();
    place.run("sweep fall --shard 0/1 --out reports/runs/lone", 0);
    night(&place, 1, 1, Some(4), "--cases 9");
    edit_manifest(&place, "reports/runs/8", "engine", "other");
    fs::create_dir(place.path("reports/runs/notes")).unwrap();
    assert_has(&place.run("history", 0).stdout, "0 new, 0 still failing, 0 mended, in 1 run");
    assert_has(&place.run("history nowhere", 2).stderr, "nowhere is not a folder");
}

pub fn an_old_crash_is_replayed_though_a_figures_name_begins_its_message() {
    let place = place();
    let run = |words: &str, crash: &str, code| {
        finish(place.command(words).env("FIGURE", "c").env("CRASH", crash), code).stdout
    };
    run("sweep fragile --cases 9 --out reports/runs/1", "7=abort", 1);
    run("sweep fragile --cases 9 --out reports/runs/2", "", 0);
    assert_has(&run("history", "7=abort", 1), "Still failing: fragile, (other failures)");
}

pub fn a_crash_is_named_by_its_own_case_though_an_earlier_one_broke_a_limit() {
    let place = place();
    finish(place.command("sweep fragile --cases 9").env("BREAK", "3").env("CRASH", "7=abort"), 1);
    let told = place.run("history", 1).stdout;
    assert!(told.contains("replay fragile 3") && told.contains("replay fragile 7"), "{told}");
}
