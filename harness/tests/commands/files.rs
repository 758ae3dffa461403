//! What a sweep leaves in its folder.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use crate::program::{MARKUP, Place, assert_has};

pub fn the_bytes_depend_on_the_seed_and_not_on_the_jobs_or_the_order_of_arguments() {
    let place = Place::new();
    place.run("sweep noise canary fall --jobs 1 --out one", 1);
    place.run("sweep fall canary noise canary --jobs 5 --out five", 1);
    place.run("sweep noise canary --seed 2 --out other", 1);
    for file in ["summary.csv", "figures/noise.csv", "figures/canary.csv"] {
        let read = |folder| place.read(&format!("{folder}/{file}"));
        assert!(read("one") == read("five"), "{file}");
        assert!(read("one") != read("other"), "{file}");
    }
    assert_eq!(place.manifest("one")["probes"], place.manifest("five")["probes"]);
}

pub fn rows_are_in_case_order_and_their_decimals_read_back_to_their_bits() {
    let place = Place::new();
    place.run("sweep noise --jobs 3 --out run", 0);
    let table = place.read("run/figures/noise.csv");
    let (header, rows) = table.split_once('\n').unwrap();
    assert_eq!(header, "case,ok,inputs,digest,narrow,narrow_bits,wide,wide_bits");
    assert_eq!(rows.lines().count(), 12_000);
    for (index, row) in rows.lines().enumerate() {
        let cells: Vec<_> = row.split(',').collect();
        assert_eq!(cells[..2], [&index.to_string(), "true"]);
        assert_eq!(format!("{:08x}", cells[4].parse::<f32>().unwrap().to_bits()), cells[5]);
        assert_eq!(format!("{:016x}", cells[6].parse::<f64>().unwrap().to_bits()), cells[7]);
    }
}

/// If this must change, so must the format's version: older runs would no longer compare.
pub fn the_digests_of_a_known_case_never_change() {
    let place = Place::new();
    place.run("sweep fall --cases 1 --out run", 0);
    assert_has(
        &place.read("run/figures/fall.csv"),
        "\n0,true,a2a27a2a65b09a01,72e3471b52c5eb6c,1.0,3ff0000000000000\n",
    );
}

pub fn the_summary_has_each_figures_statistics_and_a_row_for_every_probe() {
    let place = Place::new();
    place.run("sweep fall lone --out run", 0);
    let expected = "probe,figure,unit,cases,failed,min,median,p99,max,worst_case,limit\n\
        fall,height,m,200,0,1.0,100.0,198.0,200.0,0,at least 1\n\
        lone,(other failures),,1,0,,,,,,\n";
    assert_eq!(place.read("run/summary.csv"), expected);
}

pub fn failures_surface_in_every_file_and_the_run_goes_on() {
    let place = Place::new();
    place.run("sweep canary --out run", 1);
    let table = place.read("run/figures/canary.csv");
    let rows: Vec<_> = table.lines().skip(1).collect();
    assert_eq!(rows.len(), 1000);
    assert_eq!(rows.iter().filter(|row| row.contains(",false,")).count(), 30);
    assert!(rows[5].ends_with(",NaN,7ff8000000000000") && rows[8].ends_with(",,"));

    let summary = place.read("run/summary.csv");
    assert_has(&summary, "canary,depth,m,1000,30,");
    assert_has(&summary, ",5,1\ncanary,(other failures),,1000,10,");
    let manifest = place.manifest("run");
    assert_eq!([&manifest["finished"], &manifest["passed"]], [true, false]);
    let page = place.read("run/index.html");
    for part in ["<h1>FAILED: 1 of 1 probe", "the canary died", "canary 8 --seed 1", "<svg"] {
        assert_has(&page, part);
    }
}

pub fn a_probes_text_stays_text_in_the_page_and_in_cells() {
    let place = Place::new();
    place.run("sweep hostile --out run", 1);
    let page = place.read("run/index.html");
    assert!(page.contains("alert(1)") && !page.contains("<script"));
    let summary = place.read("run/summary.csv");
    assert_has(&summary, &format!("hostile,'={MARKUP},'@{MARKUP},3,0,"));
    assert_has(&summary, &format!("hostile,(not reached: never {MARKUP}),,3,3,"));
    assert_has(&place.read("run/figures/hostile.csv"), &format!(",'={MARKUP}_bits\n"));
}

pub fn runs_without_out_each_get_a_folder_and_need_no_git() {
    let place = Place::new();
    for _ in 0..2 {
        let ran = crate::program::finish(place.command("sweep lone").env("PATH", ""), 0);
        let (_, report) = ran.stdout.trim_end().split_once("Report: ").unwrap();
        assert_has(&place.read(report), "<h1>Passed: 1 probe, 1 case");
        let manifest = place.manifest(report.strip_suffix("index.html").unwrap());
        assert!(manifest["commit"].is_null() && manifest["format"] == 1);
        assert_has(manifest["toolchain"].as_str().unwrap(), "rustc 1.");
    }
    assert_eq!(fs::read_dir(place.path("reports/runs")).unwrap().count(), 2);
}

pub fn an_earlier_sweep_is_replaced_whole_and_other_files_are_kept() {
    let place = Place::new();
    place.run("sweep fall lone --out run", 0);
    fs::write(place.path("run/notes.txt"), "mine").unwrap();
    assert_has(&place.run("sweep fall --cases 2 --out run", 0).stderr, "Replacing");
    assert!(!place.path("run/figures/lone.csv").exists());
    assert_eq!(place.read("run/figures/fall.csv").lines().count(), 3);
    assert_eq!(place.read("run/notes.txt"), "mine");
}

pub fn a_folder_with_files_that_would_be_lost_is_refused_untouched() {
    let place = Place::new();
    fs::write(place.path("summary.csv"), "mine").unwrap();
    place.run("sweep lone --out .", 2);
    place.run("sweep lone --out summary.csv", 2);
    assert_eq!(place.read("summary.csv"), "mine");

    place.run("sweep lone --out run", 0);
    fs::write(place.path("run/figures/fall.csv"), "mine").unwrap();
    assert_has(&place.run("sweep fall --out run", 2).stderr, "fall.csv");
    assert_eq!(place.read("run/figures/fall.csv"), "mine");
    assert_eq!(place.manifest("run")["finished"], true);
}

pub fn a_running_sweep_holds_its_folder_and_a_killed_one_is_unfinished() {
    let place = Place::new();
    let mut endless = place.command("sweep noise --cases 1000000000 --jobs 1 --out run");
    let mut sweep = endless.stderr(Stdio::piped()).spawn().unwrap();
    // Its first line comes once it has taken the folder.
    BufReader::new(sweep.stderr.take().unwrap()).lines().next();
    let second = place.command("sweep lone --out run").output();
    sweep.kill().unwrap();
    sweep.wait().unwrap();
    if cfg!(unix) {
        assert_has(&String::from_utf8_lossy(&second.unwrap().stderr), "another sweep");
    }
    assert_eq!(place.manifest("run")["finished"], false);
}

#[cfg(unix)]
pub fn a_write_that_fails_halfway_gives_no_verdict() {
    let place = Place::new();
    let limited = "trap '' XFSZ; ulimit -f 100; \"$0\" sweep noise --jobs 3 --out run";
    let ran = place.shell(limited, 3);
    assert_has(&ran.stderr, "cannot write run/figures/noise.csv");
    assert_eq!(ran.stdout, "");
    assert_eq!(place.manifest("run")["finished"], false);
}
