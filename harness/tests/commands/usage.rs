//! What the commands print, and their exit codes.

use std::io;

use crate::program::{Place, ROLE, assert_has, finish};

pub fn list_shows_sizes_and_rules() {
    let listed = Place::new().run("list --long", 0).stdout;
    let words = listed.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&words, "noise 10 12,000 1,000,000 rule-a, rule-b Any float");
    assert_has(&words, "depth (m): at most 1");
}

pub fn bad_usage_exits_2_and_writes_nothing() {
    let place = Place::new();
    for (arguments, cause) in [
        ("sweep fall cnaary", "the nearest is `canary`"),
        ("replay noize 0", "the nearest is `noise`"),
        ("sweep --cases 0", "--cases"),
        ("sweep --jobs 0", "--jobs"),
        ("sweep --size huge", "quick, full, nightly"),
        ("replay noise 0 --scene a.toml", "no scene file"),
        ("replay fall 0 --scene a --trace a", "its own file"),
        ("replay fall 0 --trace nowhere/a.csv", "a.csv"),
    ] {
        assert_has(&place.run(arguments, 2).stderr, cause);
    }
    let twins = finish(place.command("sweep").env(ROLE, "twins"), 2);
    assert_has(&twins.stderr, "the same name");
    assert_eq!(place.path("").read_dir().unwrap().count(), 0);
}

pub fn no_probes_is_no_verdict() {
    finish(Place::new().command("sweep").env(ROLE, "empty"), 3);
}

pub fn a_closed_pipe_is_a_clean_error() {
    let place = Place::new();
    for arguments in ["list", "sweep lone --out run", "replay lone 0"] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let ran = finish(place.command(arguments).stdout(writer), 3);
        assert_has(&ran.stderr, "error: cannot write to standard output");
    }
}

pub fn a_cases_panic_is_not_printed_and_another_threads_is() {
    let ran = Place::new().run("sweep canary threads --out run", 1);
    assert_has(&ran.stdout, "the canary died");
    assert_has(&ran.stderr, "a bystander");
    assert!(!ran.stderr.contains("the canary died"), "{}", ran.stderr);
}

#[cfg(unix)]
pub fn a_pasted_replay_command_gives_the_recorded_bits() {
    let place = Place::new();
    let swept =
        place.shell("ln -s \"$0\" 'my sim'; './my sim' sweep canary --seed 99 --out run", 1);
    let command = swept.stdout.lines().find(|line| line.contains(" replay "));
    let replayed = place.shell(command.unwrap(), 1).stdout;
    let table = place.read("run/figures/canary.csv");
    let row = table.lines().find_map(|row| row.strip_prefix("3,false,"));
    row.unwrap().split(',').for_each(|cell| assert_has(&replayed, cell));
    assert_has(&replayed, "FAILED: depth is 2.");
}

pub fn replay_writes_the_scene_and_a_trace_with_the_union_of_columns() {
    let place = Place::new();
    let ran = place.run("replay fall 4 --trace steps.csv --scene case.toml", 0);
    assert_has(&ran.stdout, "Inputs: 5\n");
    assert_eq!(place.read("case.toml"), "height = 5\n");
    let expected = "tick,name,y,asleep,lit\n0,ball,0.1,0,\n1,'+lamp,-0.0,,1\n";
    assert_eq!(place.read("steps.csv"), expected);
}

pub fn under_test_main_each_probe_is_a_test_of_its_own() {
    let place = Place::new();
    let all = finish(place.command("").env(ROLE, "tests"), 101).stdout;
    assert_has(&all, "4 passed; 2 failed");
    assert_has(&all, "-- replay canary 3 --seed 1");
    let one = finish(place.command("--exact fall --nocapture").env(ROLE, "tests"), 0).stdout;
    assert_has(&one, "height  1 m  at least 1");
}

pub fn completions_offer_the_commands_and_the_probes() {
    let script = Place::new().run("completions bash", 0).stdout;
    ["--case-timeout", "noise canary fall"].iter().for_each(|it| assert_has(&script, it));
    assert_has(&Place::of("empty").run("completions zsh", 0).stdout, "#compdef sim");
}
