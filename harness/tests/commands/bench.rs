//! `bench`. No test here sets a limit on how long anything may take.

use std::{fs, path::Path};

use firkin_harness::Benchmark;
use libtest_mimic::Trial;

use crate::{
    diff::{project::Project, sim::SETTINGS},
    program::{Place, assert_has, finish},
    trial,
};

pub fn all() -> Vec<Trial> {
    trials![
        self::each_contender_gets_a_row_with_its_warm_allocations,
        self::only_the_contenders_named_are_timed,
        self::files_are_timed_in_place_of_the_scenes_or_beside_those_named,
        self::a_file_that_cannot_be_timed_is_refused_before_any_folder_is_made,
        self::a_bench_that_cannot_be_run_says_why,
        #[cfg(unix)]
        self::two_commits_are_timed_in_the_scenes_that_both_have,
    ]
}

fn each_contender_gets_a_row_with_its_warm_allocations() {
    let place = Place::of("sim");
    assert_has(&place.run("bench --list", 0).stdout, "fall   10     ours, =<i>peer, [rare]");
    assert_has(&place.run("bench --rounds 2 --out out", 0).stdout, "1 scene timed");
    let table = place.read("out/bench.csv");
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(
        rows[0].join(","),
        "scene,engine,threads,median_ns,worst_ns,allocations,mean_ns,p99_ns,depth"
    );
    let untimed = |row: &Vec<&str>| [row[0], row[1], row[2], row[5]].join(",");
    assert_eq!(
        Vec::from_iter(rows[1..].iter().map(untimed)),
        ["fall,ours,1,0", "fall,'=<i>peer,2,3"]
    );
    let [median, worst, mean, p99] = [3, 4, 6, 7].map(|at| rows[1][at].parse::<u64>().unwrap());
    assert!(median <= worst && mean <= worst && p99 == worst && rows[1][8].is_empty());
    let page = place.read("out/index.html");
    assert!(page.contains("<svg") && !page.contains("<i>") && !page.contains("<b>ball"));
    assert_eq!(place.manifest("out")["finished"], true);
}

fn only_the_contenders_named_are_timed() {
    let place = Place::of("sim");
    place.run("bench --contender rare --contender ours --rounds 1 --out out", 0);
    let table = place.read("out/bench.csv");
    let engines = table.lines().skip(1).filter_map(|line| line.split(',').nth(1));
    assert_eq!(Vec::from_iter(engines), ["ours", "rare"]);
}

/// The file holds its ticks, each of which sinks 0.25 m.
pub fn of_file(path: &Path) -> Result<Benchmark, String> {
    let ticks = fs::read_to_string(path).ok().and_then(|text| text.parse().ok());
    let ticks = ticks.ok_or_else(|| format!("{} holds no ticks", path.display()))?;
    let sunk = |ticks| (f64::from(ticks) / 4.0, Some("by eye".into()));
    let benchmark = Benchmark::new(path.file_stem().unwrap().to_string_lossy(), "", ticks);
    Ok(benchmark.contender("ours", || || ()).depth(sunk).note("the <i>peer lacks water"))
}

fn files_are_timed_in_place_of_the_scenes_or_beside_those_named() {
    let place = Place::of("sim");
    fs::write(place.path("=a.toml"), "5").unwrap();
    fs::write(place.path("b.toml"), "20").unwrap();
    let depths = |options: &str| {
        let shown = place.run(&format!("bench {options} --rounds 1 --out out"), 0).stdout;
        let ends = |row: &str| {
            [row.split(',').next(), row.rsplit(',').next()].map(Option::unwrap).join(" ")
        };
        (Vec::from_iter(place.read("out/bench.csv").lines().skip(1).map(ends)), shown)
    };
    let (rows, shown) = depths("--scene b.toml --scene ./=a.toml");
    assert_eq!(rows, ["b 5", "'=a 1.25"]);
    for part in ["p99", "1.25 m", "b: the <i>peer lacks water.", "b: by eye."] {
        assert_has(&shown, part);
    }
    assert!(!place.read("out/index.html").contains("<i>"));
    assert_eq!(depths("fall --scene b.toml --ticks 2").0, ["fall ", "fall ", "b 0.5"]);
}

fn a_file_that_cannot_be_timed_is_refused_before_any_folder_is_made() {
    let place = Place::of("sim");
    fs::write(place.path("fall.toml"), "5").unwrap();
    for (options, complaint) in [
        ("--scene none.toml", "none.toml holds no ticks"),
        ("fall", "two scenes would be named \"fall\""),
        ("--scene fall.toml", "two scenes would be named \"fall\""),
        ("--against HEAD", "leave out --scene"),
    ] {
        assert_has(&place.run(&format!("bench --scene fall.toml {options}"), 2).stderr, complaint);
    }
    assert!(!place.path("reports").exists());
    assert_has(&Place::new().run("bench --scene a", 2).stderr, "times no files");
}

fn a_bench_that_cannot_be_run_says_why() {
    let place = Place::of("sim");
    place.run("sweep --size quick --out swept", 0);
    let misuses = [
        ("fal", "the nearest is `fall`"),
        ("--out swept", "is not a bench run"),
        ("--features rapier", "--against"),
        ("--contender our", "runs on \"our\""),
        ("--seed 2", "have no seed"),
        ("--against HEAD --rounds 6", "at least 7 rounds"),
    ];
    for (options, complaint) in misuses {
        assert_has(&place.run(&format!("bench {options}"), 2).stderr, complaint);
    }
    assert_has(&Place::new().run("bench", 3).stderr, "has no benchmark scenes");
    place.run("bench --rounds 1 --out out", 0);
    let tripped = finish(place.command("bench --out out").env(SETTINGS, "trip"), 3);
    assert_has(&tripped.stderr, "ours in the scene fall panicked");
    assert!(!place.path("out/bench.csv").exists());
}

#[cfg(unix)]
fn two_commits_are_timed_in_the_scenes_that_both_have() {
    let project = Project::of_cargo();
    // A sleep has a least length, so its arm can be told from the other however busy the machine.
    project.set("nap=2 extra_scene");
    finish(&mut project.command("bench --against HEAD --rounds 7"), 1);
    let table = project.place.read("out/against.csv");
    let row: Vec<_> = table.lines().nth(1).unwrap().split(',').collect();
    assert!(
        table.lines().count() == 2 && row[0] == "fall" && row[2].parse::<f64>().unwrap() >= 1e6
    );
    assert_eq!(row[8], "slower");
    assert_has(&project.place.read("out/summary.md"), "has extra.");
    let run = |words, code| finish(&mut project.command(words), code).stderr;
    assert_has(&run("bench extra --against HEAD", 3), "no scene is in both");
    assert_has(&run("bench flal --against HEAD", 2), "neither arm has a scene");
}
