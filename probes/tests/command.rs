//! The `firkin` command, run as a user runs it.

#[path = "command/bench.rs"]
mod bench;
#[path = "command/changes.rs"]
mod changes;
#[path = "command/events.rs"]
mod events;
#[path = "command/laws.rs"]
mod laws;
#[path = "command/level_sweeps.rs"]
mod level_sweeps;
#[path = "command/levels.rs"]
mod levels;
#[path = "command/recordings.rs"]
mod recordings;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const SCENE: &str = include_str!("../scenes/barrel.toml");

struct Finished {
    code: Option<i32>,
    out: String,
    errors: String,
}

fn firkin(folder: &TempDir, arguments: &str) -> Finished {
    let mut command = Command::new(env!("CARGO_BIN_EXE_firkin"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished { code: output.status.code(), out: text(output.stdout), errors: text(output.stderr) }
}

fn read(folder: &TempDir, name: impl AsRef<Path>) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn run(scene: &str, options: &str) -> (TempDir, Finished) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("scene.toml"), scene).unwrap();
    let finished = firkin(&folder, format!("run scene.toml {options}").trim_end());
    (folder, finished)
}

fn trace_of(scene: &str) -> String {
    let (folder, finished) = run(scene, "--trace trace.csv");
    assert_eq!(finished.code, Some(0), "{}{}", finished.out, finished.errors);
    read(&folder, "trace.csv")
}

#[test]
fn a_trace_has_a_row_for_each_thing_from_tick_0_to_the_last() {
    let trace = trace_of(SCENE);
    let rows: Vec<_> = trace.lines().collect();
    assert_eq!(rows[0], "tick,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,grounded,asleep,depth");
    assert_eq!(rows.len(), 1 + 3 * 181);
    assert!(rows[3].starts_with("0,p1,-3.0,0.0,4.0,0.0,0.0,0.0,1.0,"), "{}", rows[3]);
    assert!(
        rows[3 * 181].starts_with("180,p1,1.39") && rows[3 * 181].ends_with(",1,0,0.0"),
        "{}",
        rows[3 * 181]
    );
}

#[test]
fn a_byte_order_mark_crlf_and_integers_run_the_same_as_a_clean_file() {
    let integers =
        SCENE.replace(".0,", ",").replace(".0]", "]").replace(".0 }", " }").replace(".0\n", "\n");
    assert!(integers.contains("mass = 30\n"));
    for variant in [format!("\u{feff}{SCENE}"), SCENE.replace('\n', "\r\n"), integers] {
        assert_eq!(trace_of(&variant), trace_of(SCENE));
    }
}

#[test]
fn a_bad_scene_exits_2_with_its_line_and_cause_and_writes_nothing() {
    let faults = [
        ("mass = 30.0", "mas = 30.0", "mass"),
        ("radius = 0.534", "radius = -0.534", "-0.534"),
        ("mass = 20.0", "mass = nan", "nan"),
        ("{ axis = [1.0, 0.0, 0.0], degrees = 90.0 }", "[0, 0, 0, 0]", "rotation"),
        ("[0.0, 0.4, 4.0]", "[0.0, 1e30, 4.0]", "1e30"),
        ("format = 1", "format = 2", "newer"),
        ("size = [32.0, 32.0], cell = 2.0", "size = [32000, 32000], cell = 1", "triangles"),
    ];
    for (good, bad, cause) in faults {
        let line = 1 + SCENE.lines().position(|line| line.contains(good)).unwrap();
        let (folder, finished) = run(&SCENE.replace(good, bad), "--trace trace.csv");
        assert_eq!(finished.code, Some(2), "{bad}");
        let place = format!("scene.toml, line {line}:");
        assert!(
            finished.errors.contains(&place) && finished.errors.contains(cause),
            "{}",
            finished.errors
        );
        assert!(!folder.path().join("trace.csv").exists());
    }
}

#[test]
fn a_broken_check_exits_1_and_names_its_first_tick() {
    let (_, finished) = run(&SCENE.replace("max = 1.4", "max = -2.9"), "");
    assert_eq!(finished.code, Some(1));
    assert!(
        finished.out.contains("FAILED  p1.x") && finished.out.contains("at tick 2,"),
        "{}",
        finished.out
    );
}

#[test]
fn a_check_that_a_shortened_run_never_reaches_is_no_pass() {
    let (_, finished) = run(SCENE, "--ticks 10");
    assert_eq!(finished.code, Some(3));
    assert!(finished.out.contains("NOT REACHED  barrel.speed"), "{}", finished.out);
}

#[test]
fn a_check_that_a_shortened_run_leaves_unfinished_is_no_pass_but_can_fail() {
    let scene = "ticks = 120\n[[body]]\nname = 'b'\nsphere = { radius = 0.5 }\nposition = [0, 1, 0]\n\
        [[check]]\nfigure = 'b.y'\nmin = 0\nticks = [0, 120]";
    let (_, finished) = run(scene, "--ticks 10");
    assert_eq!(finished.code, Some(3));
    assert!(finished.out.contains("NOT FINISHED  b.y"), "{}", finished.out);
    assert_eq!(run(scene, "--ticks 60").1.code, Some(1));
    assert_eq!(run(&scene.replace("120]", "10]"), "--ticks 10").1.code, Some(0));
}

#[test]
fn a_body_under_an_upper_floor_has_no_depth_in_it() {
    let trace = trace_of(
        "ticks = 10\n[[map]]\nground = { size = [8, 8] }\n\
         [[map]]\nground = { size = [8, 8] }\nposition = [0, 3, 0]\n\
         [[body]]\nname = 'b'\nbox = { size = [1, 1, 1] }\nposition = [0, 0.5, 0]\n\
         [[check]]\nfigure = 'b.depth'\nmax = 0.001",
    );
    assert!(trace.lines().nth(1).unwrap().ends_with(",0.0"), "{trace}");
}

#[test]
fn a_trace_never_overwrites_its_scene() {
    let (folder, finished) = run(SCENE, "--trace ./scene.toml");
    assert_eq!((finished.code, read(&folder, "scene.toml").as_str()), (Some(2), SCENE));
}

#[test]
fn the_depth_column_sees_overlaps_with_the_map_and_with_other_things() {
    let trace = trace_of(
        "ticks = 1\n[[map]]\nground = { size = [8, 8] }\n\
         [[body]]\nname = '=sunk'\nkind = 'fixed'\nsphere = { radius = 1 }\nposition = [2, 0.75, 0]\n\
         [[body]]\nname = 'high'\nsphere = { radius = 0.5 }\nposition = [0, 5, 0]\n\
         [[body]]\nname = 'higher'\nbox = { size = [1, 1, 1] }\nposition = [0, 5.875, 0]\n\
         [[event]]\ntick = 0\nremove = 'high'\n",
    );
    let rows = trace.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
    let depths: Vec<_> = rows.map(|cells| format!("{} {}", cells[1], cells[17])).collect();
    assert_eq!(depths, ["'=sunk 0.25", "high 0.125", "higher 0.125", "'=sunk 0.25", "higher 0.0"]);
}

#[test]
fn a_case_saved_as_a_scene_runs_to_the_same_trace() {
    let folder = TempDir::new().unwrap();
    for case in ["drops 300", "ridge-rests 77"] {
        assert_eq!(
            firkin(
                &folder,
                &format!("replay {case} --seed 9 --scene case.toml --trace replayed.csv")
            )
            .code,
            Some(0)
        );
        assert_eq!(firkin(&folder, "run case.toml --trace run.csv").code, Some(0));
        assert!(read(&folder, "replayed.csv") == read(&folder, "run.csv"));
    }
}

#[test]
fn one_job_and_two_write_the_same_bytes() {
    let (folder, probes) =
        (TempDir::new().unwrap(), ["escapes", "drops", "ridge-rests", "sweeps-short"]);
    for jobs in [1, 2] {
        let finished = firkin(
            &folder,
            &format!("sweep {} --size quick --jobs {jobs} --out {jobs}", probes.join(" ")),
        );
        assert_eq!(finished.code, Some(0), "{}", finished.out);
    }
    for file in
        probes.map(|probe| format!("figures/{probe}.csv")).into_iter().chain(["summary.csv".into()])
    {
        assert!(read(&folder, format!("1/{file}")) == read(&folder, format!("2/{file}")), "{file}");
    }
}

// No test may run `rules --check` on this workspace: it would fail for every named mutant.
#[test]
fn the_rules_are_listed_far_from_the_source_but_not_checked() {
    let folder = TempDir::new().unwrap();
    let listed = firkin(&folder, "rules");
    assert_eq!(listed.code, Some(0), "{}", listed.errors);
    assert!(listed.out.contains("\nescape-ways\n") && listed.out.contains("mutant: no own axes"));
    assert!(listed.out.ends_with("no source here to check it against\n"));
    assert_eq!(firkin(&folder, "rules --check").code, Some(2));
}

#[test]
fn a_sweep_on_a_named_engine_says_so_and_is_kept_apart_from_others() {
    let folder = TempDir::new().unwrap();
    let sweep = "sweep rolling-ball --cases 2 --out out";
    let named = firkin(&folder, &format!("{sweep} --engine firkin --shard 0/1"));
    assert!(named.out.contains("2 cases in shard 0/1 on firkin"), "{}", named.errors);
    let refusals = [
        (format!("{sweep} --resume"), "its --engine is firkin"),
        ("merge out --out whole".into(), "the --engine that ran the shards"),
        ("bench --engine firkin".into(), "only for the commands that run probes"),
        #[cfg(not(feature = "rapier"))]
        (format!("{sweep} --engine rapier"), "--features rapier"),
    ];
    for (arguments, complaint) in refusals {
        let refused = firkin(&folder, &arguments);
        assert!(
            refused.code == Some(2) && refused.errors.contains(complaint),
            "{}",
            refused.errors
        );
    }
}

#[test]
#[cfg(feature = "rapier")]
fn each_engine_is_given_the_same_case_and_does_its_own_work_with_it() {
    for probe in ["landings", "drops", "escapes", "sweeps-long"] {
        let folder = TempDir::new().unwrap();
        let [ours, theirs] = ["firkin", "rapier"].map(|engine| {
            firkin(&folder, &format!("sweep {probe} --cases 4 --engine {engine} --out {engine}"));
            let table = read(&folder, format!("{engine}/figures/{probe}.csv"));
            let row = |line: &str| line.split(',').map(String::from).collect::<Vec<_>>();
            table.lines().skip(1).map(row).collect::<Vec<_>>()
        });
        assert_eq!(theirs.len(), 4);
        assert!(ours.iter().zip(&theirs).all(|(a, b)| a[2] == b[2]), "{probe}: other inputs");
        assert!(ours.iter().zip(&theirs).any(|(a, b)| a[4..] != b[4..]), "{probe}: no difference");
        assert!(theirs.iter().flatten().all(|cell| !cell.is_empty()), "{probe}: a case broke off");
    }
}
