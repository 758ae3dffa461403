//! What a sweep covers: features, and the probes that it takes.

use super::{place, rows};
use crate::program::{MARKUP, Place, assert_has};

pub fn features_and_pairs_are_counted_and_the_missing_are_named() {
    let place = place();
    assert_has(&place.run("sweep swarm --out out", 1).stdout, "4 of 5 features, 4 of 9 pairs");
    let rows = Vec::from_iter(rows(&place, "out/features.csv").iter().map(|row| row.join("|")));
    assert_eq!(rows.len(), 5 + 9);
    for row in [
        "swarm|shape: hull||20|10",
        "swarm|water||0|0",
        "swarm|place: pit|shape: hull|10|10",
        "swarm|place: room|shape: hull|10|0",
        &format!("swarm|place: pit|{MARKUP}|0|0"),
    ] {
        assert!(rows.iter().any(|found| found == row), "no {row} in {rows:?}");
    }
    let page = place.read("out/index.html");
    assert_has(&page, "Features never reached:</b> water</p>");
    assert_has(&page, "<b>place: pit</b> with &#60;script");
    assert_has(&page, r#"class="apart" title="place: room + place: pit: exclusive""#);
    assert_has(&page, r#"class="s3" title="shape: hull + place: pit: 10 cases, 10 failed""#);
    assert!(!page.contains("<script"));
    assert_has(&place.run("replay swarm 0", 1).stdout, "Features: place: pit; shape: hull\n");
}

pub fn a_probe_that_runs_only_when_named_is_listed_and_left_out() {
    let place = place();
    let list = place.run("list", 0).stdout;
    let marked = list.lines().filter(|line| line.ends_with("(only when named)"));
    let marked = Vec::from_iter(marked.filter_map(|line| line.split(' ').next()));
    assert_eq!(marked, ["vault", "stones", "odd"]);
    assert_has(&place.run("sweep --size quick --out out", 1).stdout, "2 of 2 probes");
    assert_has(&place.run("sweep odd --out out", 1).stdout, "FAIL  odd");
    let tests = Place::of("tests of kinds");
    assert_has(&tests.run("odd", 0).stdout, "1 ignored");
    assert_has(&tests.run("odd --ignored", 101).stdout, "1 failed");
}
