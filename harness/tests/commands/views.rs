//! The pages of cases, and the links to them.

use std::{collections::BTreeSet, fs};

use crate::program::{Place, assert_has};

pub fn a_report_links_to_a_page_for_each_case_that_has_one_and_failures_come_first() {
    let place = Place::new();
    let pages = |options: &str| {
        place.run(&format!("sweep canary fall --size quick --out out {options}"), 1);
        let files = fs::read_dir(place.path("out/views")).into_iter().flatten();
        let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let files: BTreeSet<_> = files.filter(|file| file != "mine.html").collect();
        let report = place.read("out/index.html");
        let links = report.split("href=\"views/").skip(1).map(|it| it.split('#').next().unwrap());
        assert_eq!(files, links.map(String::from).collect());
        Vec::from_iter(files)
    };
    assert_eq!(pages(""), ["canary-3.html", "canary-5.html", "canary-8.html"]);
    assert_has(
        &place.read("out/views/canary-3.html"),
        "canary, case 3, seed 1: FAILED: depth is 2",
    );
    let figures = place.read("out/figures/canary.csv");

    fs::write(place.path("out/views/mine.html"), "kept").unwrap();
    assert_eq!(pages("--views 1").len(), 1);
    assert_eq!(pages("--views 0").len(), 0);
    assert_eq!(place.read("out/views/mine.html"), "kept");
    assert_eq!(place.read("out/figures/canary.csv"), figures);
}

pub fn replay_writes_what_the_run_showed_even_if_it_panicked() {
    let place = Place::new();
    place.run("replay canary 8 --view v.html", 1);
    assert_has(&place.read("v.html"), "the canary died\">[8]</script>");
    assert_has(&place.run("replay fall 0 --view w.html", 2).stderr, "have no view");
    assert_has(
        &place.run("replay canary 0 --view w.html --trace w.html", 2).stderr,
        "its own file",
    );
    assert!(!place.path("w.html").exists());
}

pub fn replay_replaces_only_a_file_of_the_kind_that_it_writes() {
    let place = Place::new();
    let outputs = [("fall 4 --trace", "t"), ("fall 4 --scene", "s"), ("canary 0 --view", "v")];
    fs::write(place.path("notes"), "format = 1\n").unwrap();
    for _ in ["new", "replaced"] {
        outputs.iter().for_each(|(it, file)| drop(place.run(&format!("replay {it} {file}"), 0)));
    }
    for (command, own) in outputs {
        for file in ["t", "s", "v", "notes"].into_iter().filter(|file| *file != own) {
            let before = place.read(file);
            let ran = place.run(&format!("replay {command} {file}"), 2);
            assert_has(&ran.stderr, "is already there, and is not a");
            assert_eq!(place.read(file), before);
        }
    }
    place.run("replay fall 3 --scene s --trace notes", 2);
    assert_eq!(place.read("s"), "height = 5\n");
    fs::create_dir(place.path("in")).unwrap();
    assert_has(&place.run("replay fall 4 --scene a --trace in/../a", 2).stderr, "its own file");
}

pub fn many_probes_that_pass_take_one_screen_and_a_few_pages() {
    let place = Place::of("many");
    let told = place.run("sweep --out run", 1).stdout;
    assert!(told.lines().count() < 24 && !told.contains("gap-29"), "{told}");
    assert_has(&told, "limits:\n      100%  gap-39  gap  3.9 mm  at most 3.9 mm\n      97%");
    assert_has(&told, "FAIL  gap-40");
    assert_eq!(place.path("run/views").read_dir().unwrap().count(), 9);
    let page = place.read("run/index.html");
    let parts = [
        "Inputs: 0.004<",
        "Closest to",
        ">gap-39<",
        ">gap-38<",
        "<b>even",
        "id=\"gap-2\"",
        "<b>odd",
    ];
    assert!(parts.map(|part| page.find(part).unwrap()).is_sorted());
    assert_has(&place.run("sweep --verbose --out run", 1).stdout, "ok    gap-29");
}
