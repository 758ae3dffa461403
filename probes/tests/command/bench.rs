//! `bench --scene`.

use super::*;

#[test]
fn a_scene_file_is_timed_under_its_stem_and_a_bad_one_makes_no_folder() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("yard.toml"), SCENE).unwrap();
    fs::write(folder.path().join("bad.toml"), "format = 1\ntiks = 3\n").unwrap();
    let refused = firkin(&folder, "bench --scene yard.toml --scene bad.toml --out out");
    assert_eq!((refused.code, folder.path().join("out").exists()), (Some(2), false));
    assert_eq!(refused.errors, firkin(&folder, "run bad.toml").errors);

    let timed = firkin(&folder, "bench --scene yard.toml --rounds 1 --out out");
    assert!(timed.out.contains("1 scene timed"), "{}", timed.errors);
    let table = read(&folder, "out/bench.csv");
    let row = Vec::from_iter(table.lines().nth(1).unwrap().split(','));
    assert_eq!(row[..3], ["yard", "firkin", "1"]);
    assert!((0.0..0.05).contains(&row[8].parse::<f64>().unwrap()), "{table}");
}

#[test]
fn a_seed_draws_another_scene_and_the_same_one_again() {
    let folder = TempDir::new().unwrap();
    let depth = |seed: u64| {
        let timed =
            firkin(&folder, &format!("bench crates --seed {seed} --rounds 1 --ticks 90 --out out"));
        assert!(timed.out.contains(&format!("drawn from seed {seed}.")), "{}", timed.out);
        read(&folder, "out/bench.csv")
            .lines()
            .nth(1)
            .unwrap()
            .rsplit(',')
            .next()
            .unwrap()
            .to_owned()
    };
    let [first, other, again] = [5, 6, 5].map(depth);
    assert!(first == again && first != other, "{first} {other} {again}");
}
