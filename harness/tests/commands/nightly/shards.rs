//! `--shard` and `merge`.

use std::{fs, process::Command};

use super::{assert_same_results, edit_manifest, place};
use crate::program::assert_has;

const MANUAL: &str = include_str!("../../../../docs/nightly.md");

pub fn merged_shards_are_the_bytes_of_a_single_run() {
    let place = place();
    let sweep = "sweep noise canary hostile lone gated --seed 5";
    place.run(&format!("{sweep} --out whole"), 1);
    for shard in 0..5 {
        place.run(&format!("{sweep} --shard {shard}/5 --out s{shard}"), 1);
    }
    place.run("merge s3 s0 s4 s1 s2 --out merged", 1);
    assert_same_results(&place, "whole", "merged");
    assert_has(&place.run("diff whole merged --out diff", 0).stdout, "identical");
    assert_has(&place.run("diff whole s1 --out diff", 2).stderr, "`merge` them first");
}

pub fn a_missing_repeated_foreign_or_damaged_shard_is_refused_by_name() {
    let place = place();
    // Only one of them reaches the mark, which fails none.
    for (options, folder) in [
        ("--shard 0/2", "a"),
        ("--shard 1/2", "b"),
        ("--shard 1/2", "copy"),
        ("--shard 1/2 --seed 2", "seeded"),
        ("--shard 1/3", "third"),
        ("--shard 1/2 fall", "wider"),
        ("--shard 1/2", "older"),
        ("--shard 1/2", "stopped"),
        ("--shard 1/2", "cut"),
        ("", "whole"),
    ] {
        place.run(&format!("sweep gated --size quick {options} --out {folder}"), 0);
    }
    edit_manifest(&place, "older", "commit", "abc");
    edit_manifest(&place, "stopped", "finished", false);
    fs::write(place.path("cut/figures/gated.csv"), "case\n").unwrap();
    for (shards, code, cause) in [
        ("a", 3, "shard 1/2 is missing"),
        ("a b copy", 2, "shard 1/2 is given twice, as b and as copy"),
        ("a seeded", 2, "seeded is not of the same sweep as a: its seed is 2"),
        ("a third", 2, "third is not of the same sweep as a: it is 1/3"),
        ("a wider", 2, "has the probe fall"),
        ("a older", 2, "its commit is abc"),
        ("a stopped", 3, "stopped, shard 1/2, is unfinished"),
        ("a cut", 2, "cut/figures/gated.csv"),
        ("a whole", 2, "whole is a whole sweep"),
        ("a nowhere", 2, "nowhere/run.json"),
    ] {
        assert_has(&place.run(&format!("merge {shards} --out merged"), code).stderr, cause);
    }
    assert!(!place.path("merged").exists());
    assert_has(&place.run("merge a b --out b", 2).stderr, "is one of the shards");
    place.run("merge a b --out merged", 0);
}

pub fn the_documented_line_for_gnu_parallel_works() {
    let version = Command::new("parallel").arg("--version").output();
    if !version.is_ok_and(|version| version.stdout.starts_with(b"GNU parallel")) {
        return eprintln!("GNU parallel is not installed, so its line was not run");
    }
    let place = place();
    let mut lines = MANUAL.lines().skip_while(|line| !line.starts_with("parallel "));
    let (sweep, merge) = (lines.next().unwrap(), lines.next().unwrap());
    let sweep = sweep.replace("sweep", "sweep gated noise").replace("--size nightly", "");
    let path = "mkdir bin; ln -s \"$0\" bin/firkin; export PATH=\"$PWD/bin:$PATH\" HOME=\"$PWD\"";
    place.shell(&format!("{path}\n{sweep}\n{merge}"), 0);
    place.run("sweep gated noise --seed 7 --out whole", 0);
    assert_same_results(&place, "whole", "night");
}
