//! `sweep --level`.

use super::*;

fn block([x, y, z]: [f32; 3], position: [f32; 3]) -> String {
    format!("[[map]]\nblock = {{ size = [{x}, {y}, {z}] }}\nposition = {position:?}\n")
}

/// A room of 12 × 4 × 12 m. Its floor stops 2 m short of the wall at +x, and `there` fills the rest.
fn room(there: &str) -> String {
    let mut level = format!("ticks = 1\n{there}") + &block([12.0, 4.0, 14.0], [-2.0, -2.0, 0.0]);
    level += &block([14.0, 1.0, 14.0], [0.0, 4.5, 0.0]);
    for side in [-6.5, 6.5] {
        level += &block([1.0, 9.0, 14.0], [side, 0.5, 0.0]);
        level += &block([14.0, 9.0, 1.0], [0.0, 0.5, side]);
    }
    level
}

fn floor_at(y: f32) -> String {
    block([3.0, 1.0, 14.0], [5.5, y - 0.5, 0.0])
}

const SPAWN: &str = "[[player]]\nfeet = [-3, 0, 0]\n";

fn sweep(level: &str, probe: &str) -> (TempDir, Finished) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("level.toml"), level).unwrap();
    let finished =
        firkin(&folder, &format!("sweep {probe} --level level.toml --cases 16 --out out"));
    (folder, finished)
}

fn kinds(folder: &TempDir, figure: &str) -> Vec<String> {
    let table = fs::read_to_string(folder.path().join("out/kinds.csv")).unwrap_or_default();
    table.lines().filter(|row| row.split(',').nth(1) == Some(figure)).map(String::from).collect()
}

#[test]
fn a_closed_room_with_a_ditch_that_can_be_jumped_out_of_passes() {
    for spawn in ["", SPAWN] {
        let (_, finished) = sweep(&(room(&floor_at(-1.0)) + spawn), "level-players");
        assert_eq!(finished.code, Some(0), "{}{}", finished.out, finished.errors);
    }
}

#[test]
fn no_one_starts_in_a_wall_or_on_the_roof() {
    let chimney = block([1.0, 2.0, 1.0], [0.0, 6.0, 0.0]);
    let pillar = block([3.0, 4.0, 3.0], [0.0, 2.0, 0.0]);
    let (_, finished) = sweep(&room(&(floor_at(0.0) + &chimney + &pillar)), "level-players");
    assert_eq!(finished.code, Some(0), "{}{}", finished.out, finished.errors);
}

#[test]
fn a_deep_ditch_is_a_trap() {
    for spawn in ["", SPAWN] {
        let (folder, finished) = sweep(&(room(&floor_at(-2.5)) + spawn), "level-players");
        let traps = kinds(&folder, "stuck");
        assert!(finished.code == Some(1) && !traps.is_empty(), "{}", finished.out);
        assert!(traps.iter().all(|row| row.contains("trapped near [4, -4, ")), "{traps:?}");
        assert_eq!(kinds(&folder, "way-out"), [""; 0]);
    }
}

#[test]
fn a_hole_is_a_way_out_with_a_page_and_a_scene_that_fails() {
    for probe in ["level-players", "level-props"] {
        let (folder, finished) = sweep(
            &(room("[[map]]\nbound = { normal = [0, 1, 0] }\nposition = [0, -20, 0]\n") + SPAWN),
            probe,
        );
        let ways = kinds(&folder, "way-out");
        assert!(finished.code == Some(1) && !ways.is_empty(), "{}", finished.out);
        for row in ways {
            let files: Vec<_> = row.rsplit(',').take(2).collect();
            assert!(read(&folder, format!("out/{}", files[0])).contains("its last place over"));
            assert_eq!(firkin(&folder, &format!("run out/{}", files[1])).code, Some(1), "{row}");
        }
        let replay = finished.out.lines().find(|line| line.contains(" replay ")).unwrap();
        assert_eq!(firkin(&folder, replay.trim().split_once(' ').unwrap().1).code, Some(1));
    }
}

#[test]
fn a_level_that_cannot_be_swept_says_why() {
    for (level, cause) in [
        ("ticks = 1\n", "no floor"),
        ("ticks = 1\ngravity = [0, 0, 0]\n", "gravity"),
        ("tiks = 1", "line 1"),
    ] {
        let (folder, finished) = sweep(level, "level-props");
        assert!(finished.code == Some(2) && finished.errors.contains(cause), "{}", finished.errors);
        assert!(!folder.path().join("out").exists());
    }
}
