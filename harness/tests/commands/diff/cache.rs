//! The cache of arms, and diffs that run at once or are killed.

use std::{
    fs::{self, File},
    io::Read,
    process::{Command, Stdio},
};

use super::project::{Project, write};
use crate::program::{Ran, assert_has, finish};

/// Two commits that differ, each of which counts its runs in `runs`.
fn counting() -> Project {
    let project = Project::new();
    for value in [1, 2] {
        project.commit_script(&format!("echo >> {:?}; echo x {value}", project.place.path("runs")));
    }
    project
}

fn runs(project: &Project) -> usize {
    project.place.read("runs").len()
}

pub fn a_command_runs_again_since_it_may_read_anything() {
    let project = counting();
    let [outer, inner] = ["outer.sh", "inner.sh"].map(|name| project.place.path(name));
    let words = format!("diff HEAD~ HEAD --run 'sh {outer:?}'");
    write(&outer, &format!("sh {inner:?}"));
    write(&inner, "echo x 0");
    project.run(&words, 0);
    write(&inner, "sh sim.sh");
    project.run(&words, 1);
}

pub fn with_reuse_a_repeat_runs_nothing_until_the_files_the_command_or_the_environment_change() {
    let project = counting();
    project.run_script("diff --reuse HEAD~ HEAD", 1);
    assert_has(&project.run_script("diff --reuse HEAD~ HEAD", 1).stderr, "from the cache");
    project.run_script("diff --reuse HEAD~", 1);
    assert_eq!(runs(&project), 2);
    // The command can ask git which commit it is in.
    project.commit("same-files");
    project.run_script("diff --reuse HEAD~2 HEAD", 1);
    assert_eq!(runs(&project), 3);
    project.run("diff --reuse HEAD~2 --run 'sh ./sim.sh'", 1);
    finish(project.command("diff --reuse HEAD~2 --run 'sh sim.sh'").env("CFLAGS", "-O3"), 1);
    project.run_script("diff HEAD~2", 1);
    assert_eq!(runs(&project), 9);
}

pub fn an_edit_to_a_script_outside_the_repository_is_noticed() {
    let project = counting();
    let script = project.place.path("outside.sh");
    let words = format!("diff --reuse HEAD~ HEAD --run 'sh {script:?}'");
    write(&script, "echo x 0");
    project.run(&words, 0);
    write(&script, "sh sim.sh");
    project.run(&words, 1);
}

pub fn a_damaged_result_is_made_again() {
    let project = counting();
    project.run_script("diff --reuse HEAD~ HEAD", 1);
    let outputs: Vec<_> =
        project.cached_files().into_iter().filter(|file| file.ends_with("stdout")).collect();
    assert_eq!(outputs.len(), 2);
    outputs.iter().for_each(|output| write(output, "x 0\n"));
    project.run_script("diff --reuse HEAD~ HEAD", 1);
    assert_eq!(runs(&project), 4);
}

pub fn the_cache_evicts_the_arms_used_longest_ago() {
    let project = Project::new();
    for value in 1..=3 {
        project.commit_script(&format!("printf 'x {value}%400000s\\n' ."));
    }
    write(&project.place.path("cache/mine/notes"), "kept");
    project.run_script("diff --reuse HEAD~2 HEAD~ --cache-mib 1", 1);
    project.run_script("diff --reuse HEAD~ HEAD --cache-mib 1", 1);
    let bytes: u64 = project.cached_files().iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!((800_000..1 << 20).contains(&bytes), "{bytes}");
    let again = project.run_script("diff --reuse HEAD~ HEAD --cache-mib 0", 1).stderr;
    assert_has(&again, "Running");
    assert_eq!(project.cached_files().len(), 2, "the lock and the notes");
}

pub fn diffs_at_once_agree_and_run_each_arm_once() {
    let project = counting();
    for limit in [4096, 0] {
        let start = |(index, arms)| {
            let mut command = project.command(&format!(
                "diff --reuse {arms} --run 'sleep 0.1; sh sim.sh' --cache-mib {limit} --out out{index}"
            ));
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        };
        let children: Vec<_> =
            ["HEAD~ HEAD", "HEAD HEAD~"].repeat(2).into_iter().enumerate().map(start).collect();
        for (index, child) in children.into_iter().enumerate() {
            let ran = Ran::from(child.wait_with_output().unwrap());
            assert_eq!(ran.code, Some(1), "{}", ran.stderr);
            assert_has(
                &project.place.read(&format!("out{index}/diff.csv")),
                ["x #,1,2,", "x #,2,1,"][index % 2],
            );
        }
        assert!(limit == 0 || runs(&project) == 2);
    }
}

pub fn a_diff_that_is_killed_leaves_no_process_and_no_result() {
    for signal in ["INT", "KILL"] {
        let project = Project::of_shell();
        let (pipe, hang) = (project.place.path("pipe"), project.place.path("hang"));
        finish(Command::new("mkfifo").arg(&pipe), 0);
        write(&hang, "");
        project.commit_script(&format!(
            "echo x 1.5; if [ -e {hang:?} ]; then sleep 600 > {pipe:?} & wait; fi; echo y 2"
        ));
        let mut diff = project
            .command("diff --reuse HEAD~ HEAD --run 'sh sim.sh'")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();

        // The pipe opens when `sleep` has started, and ends when it has died.
        let mut pipe = File::open(pipe).unwrap();
        // TERM is for test runners that ignore INT, as a shell's background jobs do.
        finish(
            Command::new("sh").args([
                "-c",
                &format!("kill -s {signal} {0}; kill -s TERM {0} || true", diff.id()),
            ]),
            0,
        );
        assert_eq!(diff.wait().unwrap().code(), None);
        assert_eq!(pipe.read(&mut [0]).unwrap(), 0);

        assert_eq!(project.place.manifest("out")["finished"], false);
        fs::remove_file(hang).unwrap();
        assert_has(&project.run_script("diff --reuse HEAD~ HEAD", 1).stdout, "y 2");
    }
}
