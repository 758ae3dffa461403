//! Kinds of failure in a sweep.

use std::fs;

use super::{assert_same, files, place, rows};
use crate::program::{MARKUP, assert_has, finish};

pub fn every_kind_is_counted_and_has_an_example_from_its_smallest_case_that_gives_one() {
    let place = place();
    assert_has(&place.run("sweep yard --out out", 1).stderr, "box through a wall panicked at");
    let rows = rows(&place, "out/kinds.csv");
    let told = Vec::from_iter(rows.iter().map(|row| row[1..8].join("|")));
    let expected = [
        "depth|box through a wall|1500|9.0|6|4|case 24",
        "depth|Box, through a wall|2|1.5|2500|2504|case 2504",
        &format!("depth|'={MARKUP}: x|1|1.5|2601|2601|case 2601"),
        "depth|ball in a floor|1|1.5|2701|2701|no scene shows it",
        "energy|(no kind given)|1|1.0|2801|2801|case 2801",
    ];
    assert_eq!(told[..told.len() - 1], expected);
    assert!(told[5].starts_with("(other failures)|panicked at"), "{told:?}");
    assert!(told[5].ends_with(": lost body #|2||2901|2903|case 2903"), "{told:?}");

    let read = |row: usize, column: usize| place.read(&format!("out/{}", rows[row][column]));
    assert!(rows[0][8].starts_with("kinds/yard-depth-box-through-a-wall-"), "{rows:?}");
    assert_eq!(read(0, 8), r#"24 depth 6 Some("box through a wall")"#);
    assert_eq!(read(4, 8), "2801 energy 1 None");
    assert_has(&read(5, 8), "2903 (other failures) NaN Some(\"panicked at");
    assert_has(&read(0, 9), "\"yard, depth, box through a wall: FAILED: case 24\">7<");
    let listed = rows.iter().flat_map(|row| &row[8..]).filter(|file| !file.is_empty());
    assert_eq!(files(&place, "out"), listed.cloned().collect());

    let page = place.read("out/index.html");
    assert_has(&page, &format!("href=\"{}\"", rows[1][8]));
    assert_has(&page, &format!("href=\"{}#worst\"", rows[1][9]));
    assert_has(&page, "replay yard 24 --seed 1");
    assert!(!page.contains(MARKUP) && !read(2, 9).contains(MARKUP));
}

pub fn a_common_kind_hides_no_rare_one() {
    let place = place();
    let shown = place.run("sweep yard --budget 1h --out out", 1).stdout;
    for line in ["depth: 4 kinds (1 more in the report)", "1,500  box through", "energy: 1 kind"] {
        assert_has(&shown, line);
    }
    let summary = place.read("out/summary.md");
    assert_has(&summary, "| ball in a floor | 1 | 1.5 m | 2701 |");
    assert!(!summary.contains(MARKUP));
    let kept = rows(&place, "out/figures/yard.csv");
    let has = |case: &str| kept.iter().any(|row| row[0] == case);
    assert_eq!(["2500", "2504", "2601", "2701", "2502"].map(has), [true, true, true, true, false]);
}

pub fn the_bytes_are_the_same_for_any_jobs_and_for_merged_shards() {
    let place = place();
    place.run("sweep --jobs 1 --out one", 1);
    place.run("sweep --jobs 5 --out five", 1);
    for shard in 0..3 {
        place.run(&format!("sweep --shard {shard}/3 --out {shard}"), 1);
        assert!(files(&place, &shard.to_string()).is_empty());
    }
    place.run("merge 2 0 1 --out merged", 1);
    for other in ["five", "merged"] {
        assert_same(&place, ["one", other], &["kinds.csv", "features.csv", "summary.md"]);
    }
}

pub fn a_reused_folder_loses_its_kinds_and_keeps_the_users_files() {
    let place = place();
    place.run("sweep --out out", 1);
    let mine = "kinds/yard-depth-mine-123abc.toml";
    fs::write(place.path("out").join(mine), "kept").unwrap();
    place.run("sweep --views 0 --out out", 1);
    let scenes = files(&place, "out");
    assert!(scenes.len() == 6 && scenes.iter().all(|file| file.ends_with(".toml")), "{scenes:?}");
    place.run("sweep --no-examples --out out", 1);
    assert_eq!(rows(&place, "out/kinds.csv")[0][7..], ["by 9", "", ""]);
    place.run("sweep odd --out out", 1);
    assert_eq!(Vec::from_iter(files(&place, "out")), [mine]);
    assert!(!place.path("out/kinds.csv").exists() && !place.path("out/features.csv").exists());
}

pub fn an_example_that_hangs_costs_only_its_own_kind() {
    let place = place();
    let mut sweep = place.command("sweep yard --jobs 1 --case-timeout 400ms --out out");
    assert_has(&finish(sweep.env("STALL", "24"), 1).stderr, "box through a wall hung");
    let rows = rows(&place, "out/kinds.csv");
    assert_eq!([0, 1, 5].map(|row| rows[row][8].is_empty()), [true, false, false]);
}

pub fn replay_gives_the_details_and_what_is_undeclared_fails() {
    let place = place();
    let shown = place.run("replay yard 2500", 1).stdout;
    assert_has(&shown, "Broke depth at 1.5 m: Box, through a wall\n    its twin\n");
    assert_has(&shown, "at most 1 [box through a wall: by 4] [Box, through a wall: its twin]");
    assert!(!place.run("replay yard 1", 0).stdout.contains("Broke"));
    let shown = place.run("replay odd 0", 1).stdout;
    assert_has(&shown, "`width`, which is not a declared figure");
    assert_has(&shown, "`wings`, which is not a declared feature");
}
