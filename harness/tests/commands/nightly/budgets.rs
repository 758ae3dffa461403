//! `--budget`, and what else a night's run writes. `--cases` ends these runs, and not the clock.

use std::fs;

use super::place;
use crate::program::{assert_has, finish};

pub fn a_budgeted_run_keeps_failures_worst_cases_and_blocks() {
    let place = place();
    place.run("sweep noise canary --cases 40000 --out fixed", 1);
    for jobs in [1, 3] {
        place.run(
            &format!("sweep noise canary --cases 40000 --budget 1h --jobs {jobs} --out {jobs}"),
            1,
        );
    }
    assert_eq!(place.read("3/summary.csv"), place.read("fixed/summary.csv"));
    for file in ["figures/noise.csv", "figures/canary.csv", "blocks/noise.csv"] {
        assert!(place.read(&format!("1/{file}")) == place.read(&format!("3/{file}")), "{file}");
    }
    let (kept, all) = (place.read("3/figures/noise.csv"), place.read("fixed/figures/noise.csv"));
    assert!((4..=7).contains(&kept.lines().count()) && kept.lines().all(|row| all.contains(row)));
    let worst =
        place.read("3/summary.csv").lines().nth(2).unwrap().split(',').nth(9).unwrap().to_owned();
    assert_has(&kept, &format!("\n{worst},true,"));
    assert_eq!(place.read("3/figures/canary.csv").matches(",false,").count(), 1000);
    assert_eq!(place.manifest("3")["probes"][0]["ranges"], serde_json::json!([[0, 40000]]));

    // The clock alone ends this one, and a probe with nothing more for a night is not repeated.
    place.run("sweep noise lone --budget 50ms --out clock", 0);
    assert_eq!(place.manifest("clock")["probes"][1]["cases"], 1);
}

pub fn budgeted_runs_are_compared_over_the_blocks_that_both_have() {
    let place = place();
    let sweep = |cases, folder| format!("sweep gated --budget 1h --cases {cases} --out {folder}");
    place.run(&sweep(1001, "short"), 0);
    finish(place.command(&sweep(5000, "long")).env("BREAK", "4000"), 1);
    finish(place.command(&sweep(3000, "nudged")).env("NUDGE", "701"), 0);
    let same = place.run("diff short long --out diff", 0).stdout;
    assert_has(&same, "identical: 1,000 cases, in the 397 blocks that both runs have");
    let nudged = place.run("diff short nudged --out diff", 1).stdout;
    assert!(nudged.contains("cases 700 to 703") && !nudged.contains("The inputs"), "{nudged}");
    assert_has(&place.read("diff/changes.csv"), "gated,700,block,to case 703");
    finish(place.command(&sweep(5000, "both")).env("BREAK", "4000").env("NUDGE", "4000"), 1);
    place.run("diff long both --out diff", 1);
    assert_has(&place.read("diff/diff.csv"), "gated,4000,");
    finish(place.command(&sweep(1001, "first")).env("BREAK", "0"), 1);
    place.run("diff first first --out diff", 0);
    finish(place.command(&sweep(9, "halved")).env("DIVISOR", "2"), 0);
    let halved = place.run("diff short halved --out diff", 1).stdout;
    assert_has(&halved, "The inputs changed in 9 blocks");

    let blocks = place.read("long/blocks/gated.csv");
    fs::write(place.path("long/blocks/gated.csv"), &blocks[..blocks.find("\n700,").unwrap()])
        .unwrap();
    assert_has(&place.run("diff nudged long --out diff", 2).stderr, "it has 700 cases");
}

pub fn budgeted_shards_join_and_agree_with_a_fixed_run() {
    let place = place();
    place.run("sweep gated noise --out fixed", 0);
    for shard in 0..3 {
        place.run(&format!("sweep gated noise --budget 30ms --shard {shard}/3 --out s{shard}"), 0);
    }
    place.run("merge s0 s1 s2 --out merged", 0);
    let cases = |folder| place.manifest(folder)["probes"][0]["cases"].as_u64().unwrap();
    assert_eq!(cases("merged"), cases("s0") + cases("s1") + cases("s2"));
    assert_has(&place.run("diff merged fixed --out diff", 0).stdout, "blocks that both runs have");
}

pub fn a_fresh_seed_is_new_and_recorded() {
    let place = place();
    place.run("sweep noise --size quick --seed fresh --out a", 0);
    place.run("sweep noise --size quick --seed fresh --out b", 0);
    let seed = &place.manifest("a")["seed"];
    assert_ne!(seed, &place.manifest("b")["seed"]);
    place.run(&format!("sweep noise --size quick --seed {seed} --out b"), 0);
    super::assert_same_results(&place, "a", "b");
    assert_has(&place.run("sweep --seed fresh --shard 0/2", 2).stderr, "one seed");
    assert_has(&place.run("sweep --budget 8", 2).stderr, "with its unit");
}

pub fn junit_has_a_test_for_each_probe_and_its_text_stays_text() {
    let place = place();
    place.run("sweep hostile fall --out run", 1);
    let xml = place.read("run/junit.xml");
    assert_has(&xml, r#"<testsuite name="sim" tests="2" failures="1""#);
    assert_has(&xml, r#"name="fall"><system-out>"#);
    assert_has(&xml, r#"name="hostile"><failure message="3 of 3 cases failed">"#);
    for text in [xml, place.read("run/summary.md")] {
        assert!(text.contains("&lt;script") && !text.contains("<script"), "{text}");
    }
}
