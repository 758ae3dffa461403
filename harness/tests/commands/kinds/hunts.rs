//! Kinds of failure in `hunt` and `shrink`.

use super::{assert_same, files, place, rows};
use crate::program::assert_has;

pub fn a_hunt_follows_rare_kinds_and_figures_that_hold() {
    let place = place();
    let shown = place.run("hunt vault --cases 8000 --jobs 1 --out one", 1).stdout;
    assert_has(&shown, "noise: 7 kinds (4 more in the report)");
    assert_has(&shown, "crack: 1 kind");
    let page = place.read("one/index.html");
    for row in rows(&place, "one/kinds.csv").iter().filter(|row| row[1] == "noise") {
        let replay = format!("replay --from one/{}", row[6]);
        assert_has(&page, &replay);
        assert_has(&page, &format!("{}#worst", row[9]));
        assert_has(&place.run(&replay, 1).stdout, &format!("[{}: ]", row[2]));
        assert_has(&place.read(&format!("one/{}", row[8])), &row[2]);
    }
    place.run("hunt vault --cases 8000 --jobs 3 --out three", 1);
    assert_same(&place, ["one", "three"], &["kinds.csv"]);
    place.run("hunt odd --out one", 1);
    assert!(files(&place, "one").is_empty() && !place.path("one/kinds.csv").exists());
}

pub fn shrinking_keeps_the_kind_and_an_example_is_its_scene() {
    let place = place();
    place.run("shrink stones 0 --out out", 1);
    assert_eq!(place.read("out/shrunk/stones.toml"), r#"3 Some("many")"#);
    assert_has(&place.run("shrink yard 2500 --out out", 1).stdout, "Its example: case 2500");
    assert_eq!(place.read("out/shrunk/yard.toml"), r#"2500 depth 4 Some("box through a wall")"#);
    place.run("shrink yard 2901 --out out", 1);
    assert_has(&place.read("out/shrunk/yard.toml"), "lost body #");

    // Its draws are left as they were.
    place.run("sweep vault --cases 1 --shrink --out swept", 1);
    let inputs = |case| place.run(case, 1).stdout.lines().nth(3).unwrap().to_owned();
    assert_eq!(inputs("replay --from swept/shrunk/vault.case"), inputs("replay vault 0"));
}
