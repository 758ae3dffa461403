//! A program whose probes are made from a file.

use std::fs;

use super::place;
use crate::program::assert_has;

#[cfg(unix)]
pub fn commands_repeat_the_input_and_runs_of_another_are_never_joined() {
    let place = place();
    for (file, height) in [("it's $a", "7"), ("copy", "7"), ("other", "8")] {
        fs::write(place.path(file), height).unwrap();
    }
    let shown = place.shell(r#""$0" sweep --level "it's \$a" --shard 0/2 --out 0"#, 1).stdout;
    let replay = shown.lines().find(|line| line.contains(" replay level 0")).unwrap();
    assert_has(&place.shell(replay, 1).stdout, "height is 7");
    let recorded = &place.manifest("0")["inputs"][0];
    assert_eq!([&recorded["value"], &recorded["digest"]], ["it's $a", "0000000000000007"]);

    place.run("sweep --level copy --shard 1/2 --out 1", 1);
    place.run("sweep --level other --shard 1/2 --out foreign", 1);
    place.run("sweep swarm --out plain", 1);
    for (command, complaint) in [
        ("sweep level --resume --out 1", "run with --level copy: give that option"),
        ("sweep --level other --resume --out 1", "give the file as it was then"),
        ("sweep --level copy --resume --out plain", "without --level: leave that out"),
        ("merge 1 0 --out whole", "run with --level copy: give that option"),
        ("merge --level other 0 1 --out whole", "give the file as it was then"),
        ("merge --level copy 0 foreign --out whole", "their input files differ"),
        ("diff --level copy 0 1", "--level is for comparing commits"),
        ("bench --level copy", "--level is only for the commands that run probes"),
    ] {
        assert_has(&place.run(command, 2).stderr, complaint);
    }
    assert!(!place.path("whole").exists());
    assert_has(&place.run("merge --level copy 0 1 --out whole", 1).stdout, "4 of 4 cases");
    assert_has(&place.run("sweep --level copy --resume --out 0", 1).stdout, "already finished");
}

pub fn each_input_has_a_history_of_its_own() {
    let place = place();
    for (night, (file, height, code)) in [("a", 7, 1), ("b", 9, 1), ("a", 3, 0)].iter().enumerate()
    {
        fs::write(place.path(file), height.to_string()).unwrap();
        place.run(&format!("sweep --level {file} --out runs/{night}"), *code);
    }
    place.run("sweep swarm --out runs/3", 1);
    let mended = place.run("history runs --level a", 0);
    assert_has(&mended.stdout, "1 mended, in 2 runs");
    assert_has(&mended.stderr, "Left out: 1 run with no input file");
    assert_has(&place.run("history runs --level b", 1).stdout, "0 mended, in 1 run");
    let plain = place.run("history runs", 1);
    assert_has(&plain.stdout, "in 1 run");
    assert_has(&plain.stderr, "Left out: 2 runs with --level a,");
}
