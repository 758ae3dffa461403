//! `diff --run`, and through it the making of arms.

use std::fs;

use super::project::{Project, REPO, contents};
use crate::program::{assert_has, finish};

pub fn numbers_are_matched_by_their_lines_text() {
    let project = Project::new();
    project.commit_script(
        "echo 'speed 0.1 m/s'; echo bits 0x3f800000; echo count 9007199254740992; echo gone 1",
    );
    project.commit_script("echo new 7; echo 'speed 0.10000000000000002 m/s'; echo bits 0x3f800002; echo count 9007199254740993");
    let ran = project.run_script("diff HEAD~ HEAD", 1);
    assert_has(&ran.stdout, "changed: 3 of 3 figures in 3 of 3 lines; 1 line added, 1 removed");
    let expected = "probe,case,figure,a,b,a_bits,b_bits,ulps
run,1,speed # m/s,0.1,0.10000000000000002,3fb999999999999a,3fb999999999999b,1
run,2,bits #,0x3f800000,0x3f800002,3f800000,3f800002,2
run,3,count #,9007199254740992,9007199254740993,4340000000000000,4340000000000000,0
";
    assert_eq!(project.place.read("out/diff.csv"), expected);
    assert_has(&project.place.read("out/changes.csv"), "run,4,removed,gone 1\nrun,1,added,new 7\n");
}

pub fn rows_that_trade_headings_have_changed() {
    let project = Project::new();
    project.commit_script("echo ball; echo 0 0 1; echo box; echo 5 0 1");
    project.write("sim.sh", "echo ball; echo 5 0 1; echo box; echo 0 0 1");
    assert_has(&project.run_script("diff HEAD", 1).stdout, "0 removed, 2 moved");
    assert_has(&project.place.read("out/changes.csv"), "run,2,moved,0 0 1\n");
}

pub fn twice_finds_what_is_unstable_and_ignore_drops_it() {
    let project = Project::new();
    project.commit_script("echo x 1; echo took $$ ms");
    for arms in ["", "HEAD", "HEAD HEAD"] {
        let ran = project.run_script(&format!("diff {arms} --twice"), 1);
        assert_has(&ran.stdout, "unstable: 1 of 2 figures");
        assert_has(&ran.stdout, "took # ms");
    }
    project.run_script("diff HEAD --twice --ignore '^took.*ms$'", 0);
    project.commit_script("echo x 2");
    assert_has(&project.run_script("diff HEAD~ HEAD --twice --ignore took", 1).stdout, "changed:");
}

pub fn a_failure_or_nothing_to_compare_is_no_verdict() {
    let project = Project::of_shell();
    for (script, cause) in [
        ("echo x 1.5; seq 100 >&2; echo the end >&2; exit 1", "  100\n  the end"),
        ("echo x 1.5; kill -9 $$", "failed in its command"),
        ("echo", "in B the command printed nothing"),
    ] {
        project.write("sim.sh", script);
        // The second time, the failure must not have been cached as a result.
        for _ in 0..2 {
            assert_has(&project.run_script("diff HEAD --reuse", 3).stderr, cause);
        }
    }
    assert_has(
        &project.run_script("diff HEAD HEAD --ignore .", 3).stderr,
        "but what --ignore drops",
    );
    assert_has(&project.run("diff HEAD --run 'echo fine'", 3).stderr, "no numbers");
    assert_has(&project.run("diff HEAD", 3).stderr, "no Cargo.toml");
}

pub fn bad_usage_of_arms_exits_2_before_anything_runs() {
    let project = Project::of_shell();
    for (words, cause) in [
        ("diff HEAD nowhere", "\"nowhere\" is neither a commit"),
        ("diff HEAD:sim.sh", "neither a commit"),
        ("diff ^HEAD", "neither a commit"),
        ("diff HEAD --ignore '('", "unclosed group"),
        ("diff HEAD --relative 1", "from 0 to below 1"),
        ("diff HEAD --cache 'my repo/cache'", "inside the repository"),
        ("bisect nowhere HEAD", "neither a commit"),
    ] {
        assert_has(&project.run_script(words, 2).stderr, cause);
    }
    assert_has(&project.place.run("diff HEAD --repo nowhere", 2).stderr, "not in a git repository");
    assert_eq!(project.place.path("").read_dir().unwrap().count(), 1);
}

pub fn the_working_tree_is_taken_as_it_is_and_left_as_it_was() {
    let project = Project::new();
    for (file, text) in [
        ("edited", "edited 1\n"),
        ("deleted", "deleted 1\n"),
        ("hidden", "hidden 1\n"),
        (".gitignore", "ignored\n"),
    ] {
        project.write(file, text);
    }
    project.commit("first");
    project.git("update-index --assume-unchanged hidden");
    for file in ["edited", "hidden", "staged", "untracked é", "ignored"] {
        project.write(file, &format!("{file} 2\n"));
    }
    project.git("add staged");
    fs::remove_file(project.path("deleted")).unwrap();

    project.git("config core.splitIndex true");

    let before = contents(&project.path(""));
    project.run("diff HEAD --run 'cat *; git commit -qam oops >/dev/null 2>&1; rm -r *'", 1);
    assert!(before == contents(&project.path("")), "the repository was touched");
    assert_eq!(project.place.read("out/diff.csv").matches(",1,2,").count(), 2);
    let expected = "probe,case,change,text\nrun,1,removed,deleted 1\nrun,3,added,staged 2\nrun,4,added,untracked é 2\n";
    assert_eq!(project.place.read("out/changes.csv"), expected);
}

pub fn a_diffs_own_folder_is_no_part_of_the_working_tree() {
    let project = Project::of_shell();
    for out in [&[][..], &[], &["--out", "mine"]] {
        let mut command = project.place.command("diff HEAD --cache ../cache --run");
        finish(command.arg("find . | wc -l").args(out).current_dir(project.path("")), 0);
    }
}

pub fn the_command_runs_in_the_folder_that_was_named() {
    let project = Project::of_shell();
    project.write("sub/sim.sh", "echo sub 1");
    project.commit("sub");
    project.write("sub/sim.sh", "echo sub 2");
    let mut command = project.place.command("diff HEAD --cache cache --repo");
    assert_has(
        &finish(command.args([&format!("{REPO}/sub"), "--run", "sh sim.sh"]), 1).stdout,
        "sub #",
    );
}

pub fn an_old_build_in_the_working_tree_is_older_than_its_sources() {
    let project = Project::new();
    project.write("source", "x 1\n");
    project.commit_script(
        "if [ ! -e built ] || [ source -nt built ]; then cp source built; fi; cat built",
    );
    project.write("built", "x 1\n");
    project.write("source", "x 2\n");
    project.run_script("diff HEAD", 1);
}

pub fn no_path_leads_an_arm_back_to_the_checkout() {
    let project = Project::new();
    project.write("lib/value", "x 1\n");
    project.commit_script("cat \"$LIBRARY/value\"");
    project.write("lib/value", "x 2\n");
    finish(project.command("diff HEAD --run 'sh sim.sh'").env("LIBRARY", project.path("lib")), 1);

    let absolute = format!("cat {:?}", project.path("lib/value"));
    assert_has(
        &finish(project.command("diff HEAD").args(["--run", &absolute]), 2).stderr,
        "relative path",
    );

    let mut command = project.command("diff HEAD --run 'cat ~/lib/value'");
    assert_has(&finish(command.env("HOME", project.path("")), 2).stderr, "relative path");

    project.write(".gitignore", "build\n");
    project.write("build/value", "x 1\n");
    let mut command = project.command("diff HEAD --run 'cat \"$PYTHONPATH/value\"'");
    let ran = finish(command.env("PYTHONPATH", project.path("build")), 0);
    assert_has(&ran.stdout, "names the checkout's build");
    project.write("build/physics.so", "\x7fELF");
    let mut command = project.command("diff HEAD --run 'cat \"$PYTHONPATH/value\"'");
    let ran = finish(command.env("PYTHONPATH", project.path("build")), 3);
    assert_has(&ran.stderr, "both use what was built in the checkout: build.");
    let words = format!("diff HEAD --run 'echo 1 {:?}'", project.path("build/physics.so"));
    project.run(&words, 3);
    project.write("build/pyvenv.cfg", "");
    project.run(&words, 0);
    let mut command = project.command("diff HEAD --run 'cat \"$LD_LIBRARY_PATH/value\"'");
    finish(command.env("LD_LIBRARY_PATH", project.path("build")), 3);

    std::os::unix::fs::symlink(project.path("lib/value"), project.path("link")).unwrap();
    project.commit("link");
    assert_has(&project.run("diff HEAD --run 'cat link'", 3).stderr, "make that link relative");
}
