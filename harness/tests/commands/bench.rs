//! `bench`. No test here sets a limit on how long anything may take.

use libtest_mimic::Trial;

use crate::{
    diff::{project::Project, sim::SETTINGS},
    program::{Place, assert_has, finish},
    trial,
};

pub fn all() -> Vec<Trial> {
    trials![
        self::each_contender_gets_a_row_with_its_warm_allocations,
        self::a_bench_that_cannot_be_run_says_why,
        #[cfg(unix)]
        self::two_commits_are_timed_in_the_scenes_that_both_have,
    ]
}

fn each_contender_gets_a_row_with_its_warm_allocations() {
    let place = Place::of("sim");
    assert_has(&place.run("bench --list", 0).stdout, "fall   10     ours, =<i>peer");
    assert_has(&place.run("bench --rounds 2 --out out", 0).stdout, "1 scene timed");
    let table = place.read("out/bench.csv");
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0].join(","), "scene,engine,threads,median_ns,worst_ns,allocations");
    let untimed = |row: &Vec<&str>| [row[0], row[1], row[2], row[5]].join(",");
    assert_eq!(
        Vec::from_iter(rows[1..].iter().map(untimed)),
        ["fall,ours,1,0", "fall,'=<i>peer,2,3"]
    );
    let [median, worst] = [3, 4].map(|column| rows[1][column].parse::<u64>().unwrap());
    assert!(median <= worst);
    let page = place.read("out/index.html");
    assert!(page.contains("<svg") && !page.contains("<i>") && !page.contains("<b>ball"));
    assert_eq!(place.manifest("out")["finished"], true);
}

fn a_bench_that_cannot_be_run_says_why() {
    let place = Place::of("sim");
    place.run("sweep --size quick --out swept", 0);
    let misuses = [
        ("fal", "the nearest is `fall`"),
        ("--out swept", "is not a bench run"),
        ("--features rapier", "--against"),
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
