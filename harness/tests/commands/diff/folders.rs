//! `diff` of two run folders.

use std::fs;

use firkin_harness::{Exit, Run, Tolerance};

use super::sim::{HEAVIER, SETTINGS};
use crate::program::{Place, ROLE, Ran, assert_has, finish};

const DROPS: &str = "b/figures/drops.csv";
const IDENTICAL: &str = "identical: 21 cases, 200 steps, 42 figures compared\n";

fn sweep(place: &Place, folder: &str, settings: &str, options: &str) {
    let mut command = place.command(&format!("sweep --out {folder} {options}"));
    let status = command.env(ROLE, "sim").env(SETTINGS, settings).output().unwrap().status;
    assert!(matches!(status.code(), Some(0 | 1)));
}

/// The plain sweep in `a`, and this one in `b`.
fn pair(settings: &str, options: &str) -> Place {
    let place = Place::new();
    sweep(&place, "a", "", "");
    sweep(&place, "b", settings, options);
    place
}

#[track_caller]
fn diff(place: &Place, code: i32) -> Ran {
    let ran = finish(place.command("diff a b --out out").env("PATH", ""), code);
    assert_eq!(ran.stdout.contains("identical"), code == 0, "{}", ran.stdout);
    ran
}

fn edit(place: &Place, file: &str, change: impl Fn(&str) -> String) {
    let (before, after) = (place.read(file), change(&place.read(file)));
    assert_ne!(before, after);
    fs::write(place.path(file), after).unwrap();
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn equal_runs_are_identical_and_need_no_tools() {
    let place = pair("", "--jobs 1");
    assert_has(&diff(&place, 0).stdout, IDENTICAL);
    assert_eq!(place.read("out/diff.csv"), "probe,case,figure,a,b,a_bits,b_bits,ulps\n");
    assert_eq!(place.manifest("out")["identical"], true);
}

pub fn one_ulp_shows_in_every_output() {
    let place = pair(HEAVIER, "");
    let printed = words(&diff(&place, 1).stdout);
    assert_has(&printed, "drops: 20 of 20 cases changed");
    assert_has(
        &printed,
        "speed 20 9.81 m/s 9.810000000000002 m/s at most 10 0 → 0 worse +1.78e-15 m/s in case 0 1 height 0",
    );
    assert_has(&printed, "changed: 20 of 21 cases, in 1 of 2 probes");
    let table = place.read("out/diff.csv");
    assert_has(
        &table,
        "\ndrops,19,speed,9.81,9.810000000000002,40239eb851eb851f,40239eb851eb8520,1\n",
    );
    assert_eq!(table.lines().count(), 21);
    assert_has(
        &place.read("out/summary.md"),
        "| speed | 20 | 9.81 m/s | 9.810000000000002 m/s | at most 10 | 0 → 0 | worse |",
    );
    assert_has(&place.read("out/index.html"), "speed (m/s) after, in B");
}

pub fn new_failures_are_worse_and_their_end_is_better() {
    let place = pair("gravity=11", "");
    assert_has(&words(&diff(&place, 1).stdout), "9.81 m/s 11 m/s at most 10 0 → 20 worse");
    assert_has(&place.read("out/changes.csv"), "drops,0,figures,now fails");
    assert_has(&words(&place.run("diff b a --out out", 1).stdout), "20 → 0 better");
    assert_has(&place.read("out/changes.csv"), "drops,0,figures,now passes");
    let place = pair("limit=9", "");
    assert_has(&place.run("diff b a --out out", 1).stdout, "Failed cases: 20 in A, 0 in B");
}

pub fn the_zeros_differ_and_names_stay_text() {
    let place = pair("zero=-0.0", "");
    diff(&place, 1);
    assert_has(
        &place.read("out/diff.csv"),
        "constants,0,'=zero <b>|,0.0,-0.0,0000000000000000,8000000000000000,1",
    );
    assert_has(&place.read("out/summary.md"), "| =zero &lt;b\\>\\| |");
    assert!(!place.read("out/index.html").contains("zero <b>"));
}

pub fn nans_equal_each_other() {
    let place = pair("zero=NaN", "");
    diff(&place, 1);
    sweep(&place, "a", "zero=NaN", "");
    edit(&place, "b/figures/constants.csv", |text| {
        text.replace("7ff8000000000000", "fff8000000000abc")
    });
    assert_has(&diff(&place, 0).stdout, "constants fails on both sides");
}

pub fn every_other_kind_of_difference_is_named() {
    for (settings, options, finding) in [
        ("tallest=30", "", "The inputs changed in 20 cases"),
        ("unused=1", "", "In 1 of those, every step and figure kept its bits"),
        ("", "--seed 2", "The seeds differ, 1 in A and 2 in B"),
        ("", "constants --seed 2", "The seeds differ"),
        ("spin=1", "", "In 20 cases the figures are the same but the digest is not"),
        ("marked=7", "", "Cases that reached \"far\""),
        ("required", "", "constants passed in A and FAILS in B"),
        ("limit=9", "", "Failed cases: 0 in A, 20 in B"),
        ("extra_probe", "", "Added probe extra, of 1 case"),
        ("extra_figure", "", "Added figure extra of drops"),
        ("", "drops", "Removed probe constants"),
        ("", "--size quick", "Removed 15 cases of drops, from case 5"),
        ("", "--size nightly", "Added 80 cases of drops, from case 20"),
    ] {
        let place = pair(settings, options);
        assert_has(&words(&diff(&place, 1).stdout), finding);
        place.run("diff b a --out out", 1);
    }
}

pub fn probe_narrows_the_comparison_and_nothing_in_common_is_no_verdict() {
    let place = pair(HEAVIER, "");
    assert_has(
        &place.run("diff a b --probe constants", 0).stdout,
        "identical: 1 case, 0 steps, 2 figures",
    );
    assert_has(&place.run("diff a b --probe dorps", 2).stderr, "dorps");
    sweep(&place, "a", "", "constants");
    sweep(&place, "b", "", "drops");
    assert_has(&diff(&place, 3).stderr, "nothing to compare");
}

type Change = fn(&str) -> String;

fn with_lines(text: &str, change: impl Fn(&mut Vec<&str>)) -> String {
    let mut lines = text.lines().collect();
    change(&mut lines);
    lines.join("\n") + "\n"
}

pub fn a_table_that_a_spreadsheet_saved_reads_the_same() {
    let changes: [Change; 7] = [
        |text| text.replace(",true", ".0,true"),
        |text| {
            format!("\u{feff}{}", text.replace(',', ";").replace('.', ",").replace('\n', "\r\n"))
        },
        |text| text.replace(',', "\t").replace("true", "TRUE").replace("9.81", "9.8"),
        |text| format!("sep=;\n{};;;\n\n", text.replace(',', ";").replace('\n', ";;\n")),
        |text| text.lines().map(|line| format!("\"{}\"\r", line.replace(',', "\",\""))).collect(),
        |text| {
            text.lines().map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n").collect()
        },
        |text| text.trim_end().to_owned(),
    ];
    for change in changes {
        let place = pair("", "");
        edit(&place, DROPS, change);
        assert_has(&diff(&place, 0).stdout, IDENTICAL);
    }
    let place = pair("", "");
    let text = format!("\u{feff}{}", place.read(DROPS).replace(',', "\t"));
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(place.path(DROPS), utf16).unwrap();
    assert_has(&diff(&place, 0).stdout, IDENTICAL);
}

pub fn a_damaged_table_gets_a_message_naming_the_damage() {
    let changes: [(Change, i32, &str); 13] = [
        (|text| text.replace("9.81,40239eb851eb851f", ","), 2, "speed_bits is \"\""),
        (
            |text| text.replace("40239eb851eb851f", "4.02E+15"),
            2,
            "line 2: speed_bits is \"4.02E+15\"",
        ),
        (|text| text.replace("40239eb851eb851f", "0"), 2, "a spreadsheet took it for a number"),
        (|text| text.replace("40239eb851eb851f", "40239eb8"), 2, "it was cut"),
        (|text| text.replace("40239eb851eb851f", ""), 2, "speed_bits is \"\""),
        (|text| text.replace('.', ","), 2, "decimal comma"),
        (|text| text.replace("speed_bits", "bits"), 2, "no column \"speed_bits\""),
        (|text| text.chars().flat_map(|c| [c, '\0']).collect(), 2, "UTF-16"),
        (|text| with_lines(text, |lines| lines.swap(3, 4)), 2, "case 3 stands where case 2 should"),
        (|text| with_lines(text, |lines| lines.push(lines[20])), 2, "more rows than the 20 cases"),
        (|text| with_lines(text, |lines| lines.truncate(11)), 3, "ends after 10 of its 20 cases"),
        (|text| text[..text.len() / 2].to_owned(), 3, "unfinished"),
        (|_| String::new(), 3, "empty"),
    ];
    for (change, code, message) in changes {
        let place = pair("", "");
        edit(&place, DROPS, change);
        let complaint = diff(&place, code).stderr;
        assert_has(&complaint, message);
        assert_has(&complaint, "drops.csv");
        // The same damage on both sides is no agreement.
        fs::copy(place.path(DROPS), place.path("a/figures/drops.csv")).unwrap();
        diff(&place, code);
    }
}

pub fn bits_that_a_spreadsheet_rounded_to_valid_hex_are_not_taken_for_a_change() {
    let place = pair("round=3.0000000000000004", "");
    assert_has(&diff(&place, 1).stdout, "constants: 1 of 1 case changed");
    sweep(&place, "a", "round=3.0000000000000004", "");
    edit(&place, "b/figures/constants.csv", |text| {
        text.replace("3.0000000000000004,4008000000000001", "3,4008000000000000")
    });
    assert_has(&diff(&place, 2).stderr, "as a spreadsheet rounds it");
}

pub fn an_unfinished_or_foreign_run_leaves_no_verdict_behind() {
    let place = pair("", "");
    diff(&place, 0);
    fs::rename(place.path(DROPS), place.path("b/figures/other.csv")).unwrap();
    assert_has(&diff(&place, 2).stderr, "lists no such probe");
    fs::remove_file(place.path("b/figures/other.csv")).unwrap();
    assert_has(&diff(&place, 3).stderr, "the file is missing");
    edit(&place, "b/run.json", |text| text.replace("\"finished\": true", "\"finished\": false"));
    assert_has(&diff(&place, 3).stderr, "b is unfinished");
    edit(&place, "b/run.json", |text| text.replace("\"format\": 1", "\"format\": 2"));
    assert_has(&diff(&place, 2).stderr, "its format 2");
    assert_eq!(place.manifest("out")["finished"], false);
    assert_eq!(place.path("out").read_dir().unwrap().count(), 1);
}

pub fn misuse_of_run_folders_is_refused_and_loses_nothing() {
    let place = pair("", "");
    for (arguments, cause) in [
        ("diff a", "no second"),
        ("diff a HEAD", "\"HEAD\" is none"),
        ("diff a a/figures", "not a run folder"),
        ("diff a b --size quick", "leave out --size"),
        ("diff a b --out a", "nothing was changed"),
    ] {
        assert_has(&place.run(arguments, 2).stderr, cause);
    }
    diff(&place, 0);
}

pub fn the_case_to_replay_is_one_whose_run_changed_on_the_same_inputs() {
    let place = pair("", "");
    for (case, column, first) in [
        (1, 2, "case 1, whose"),
        (3, 2, "case 1, whose"),
        (3, 3, "case 3, whose"),
        (5, 3, "case 5."),
    ] {
        edit(&place, DROPS, |text| {
            text.replace(
                text.lines().nth(case + 1).unwrap().split(',').nth(column).unwrap(),
                "abcdefabcdefabcd",
            )
        });
        assert_has(&diff(&place, 1).stdout, &format!("First changed: {first}"));
    }
    assert_has(&diff(&place, 1).stdout, "In 1 of those, every step and figure kept its bits");
}

pub fn a_tolerance_holds_figures_and_is_never_called_identical() {
    let place = pair(HEAVIER, "");
    let told = place.run("diff a b --ulps 1 --out out", 0).stdout;
    assert_has(&told, "tolerated: 20 of 21 cases changed, with every figure within 1 ULP");
    let manifest = place.manifest("out");
    assert!(
        !told.contains("identical")
            && manifest["identical"] == false
            && manifest["tolerated"] == true
    );
    assert_has(
        &place.read("out/diff.csv"),
        "ulps,tolerated\ndrops,0,speed,9.81,9.810000000000002,",
    );
    place.run("diff a b --ulps 0 --out out", 1);
    // Other inputs, another verdict, or one figure of several beyond it.
    for settings in ["tallest=20.001", "gravity=9.82 limit=9.815", "gravity=9.82 round=5"] {
        sweep(&place, "b", settings, "");
        assert_has(&place.run("diff a b --absolute 1 --out out", 1).stdout, "changed: ");
    }
    let told = place.run("diff a b --out out", 1).stdout;
    assert!(told.find("constants: 1 of").unwrap() < told.find("drops: 20 of").unwrap(), "{told}");
}

pub fn a_run_that_keeps_only_notable_rows_still_shows_any_change() {
    let place = Place::of("sim");
    let told = place.run("sweep drops --cases 1500", 0).stdout;
    let report = told.lines().find_map(|line| line.strip_prefix("Report: ")).unwrap();
    fs::rename(place.path(report).parent().unwrap(), place.path("a")).unwrap();
    assert!(place.read("a/figures/drops.csv").lines().count() < 10);
    place.run("sweep --resume --out a", 0);
    sweep(&place, "b", "", "drops --cases 1500");
    assert_eq!(place.read(DROPS).lines().count(), 1501);
    assert_has(&diff(&place, 0).stdout, "identical: 1,500 cases, 15,000 steps");
    for (settings, options) in [("spin=1", "1500"), ("marked=3", "1500"), ("", "1501")] {
        sweep(&place, "b", settings, &format!("drops --rows notable --cases {options}"));
        place.run("diff a b --absolute 9 --out out", 1);
    }
    for shard in 0..2 {
        sweep(
            &place,
            &format!("s{shard}"),
            "",
            &format!("drops --rows notable --cases 1500 --shard {shard}/2"),
        );
    }
    place.run("merge s0 s1 --out b", 0);
    assert_eq!(place.read(DROPS), place.read("a/figures/drops.csv"));
    assert_eq!(place.read("b/blocks/drops.csv"), place.read("a/blocks/drops.csv"));
}

pub fn a_program_reads_and_compares_run_folders() {
    let place = pair(HEAVIER, "");
    let [a, b] = ["a", "b"].map(|name| Run::open(place.path(name)).unwrap());
    let drops = b.probe("drops").unwrap();
    let rows = drops.rows().unwrap().collect::<Result<Vec<_>, _>>().unwrap();
    assert!(
        b.passed() && drops.has_every_row() && rows.iter().map(|it| it.index).eq(0..drops.cases())
    );
    assert_eq!((rows[7].figure("speed"), rows[7].figure("none")), (Some(9.81_f64.next_up()), None));
    let strict = a.compare(&b, Tolerance::default()).unwrap();
    assert!(!strict.holds() && strict.changed_probes() == ["drops"]);
    assert_has(&strict.to_string(), "changed: 20 of 21 cases");
    let loose = a.compare(&b, Tolerance::default().ulps(1)).unwrap();
    assert!(loose.holds() && !loose.is_identical() && loose.changed_probes().is_empty());
    assert!(a.compare(&a, Tolerance::default()).unwrap().is_identical());
    edit(&place, DROPS, |text| text.replacen("true", "false", 1));
    assert_eq!(Run::open(place.path("b")).unwrap_err().exit(), Exit::BadUsage);
    sweep(&place, "b", "limit=1", "");
    assert!(!Run::open(place.path("b")).unwrap().passed());
}
