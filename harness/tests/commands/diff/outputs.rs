//! What `diff --run` compares: the order of lines, standard error and written files.

use std::fs;

use super::project::{Project, manifest};
use crate::program::{assert_has, finish};

fn changing(before: &str, after: &str) -> Project {
    let project = Project::new();
    project.commit_script(before);
    project.write("sim.sh", after);
    project
}

pub fn order_counts_unless_any_order_is_given() {
    for (before, after) in [
        (
            r"vertex 3 0.5\nvertex 7 0.25\nvertex 9 1.5",
            r"vertex 9 1.5\nvertex 7 0.25\nvertex 3 0.5",
        ),
        (r"pit 0.5\nball 1.5\nhill 0.7", r"pit 0.5\nhill 0.7\nball 1.5"),
        (r"height 0.5\nheight 0.7", r"height 0.7\nheight 0.5"),
    ] {
        let project = changing(&format!("printf '{before}\\n'"), &format!("printf '{after}\\n'"));
        project.run_script("diff HEAD", 1);
        project.run_script("diff HEAD --any-order", 0);
    }
    changing("echo x 1; echo x 1; echo x 2", "echo x 2; echo x 1; echo x 2")
        .run_script("diff HEAD --any-order", 1);
}

pub fn standard_error_counts_and_redact_blanks_a_part_of_a_line() {
    let project =
        changing("echo x 1; echo sank 2 in $$ ms >&2", "echo x 1; echo sank 3 in $$ ms >&2");
    let ran = project.run_script("diff HEAD --redact 'in \\d+ ms'", 1);
    assert_has(&ran.stdout, "1 of standard error");
    assert_has(&project.place.read("out/diff.csv"), "\nstderr,1,sank # <redacted>,2,3,");
    project.run_script("diff HEAD HEAD --redact 'in \\d+ ms'", 0);
}

pub fn a_written_file_counts_whatever_is_in_it() {
    for (before, after, listed) in [
        ("echo y 1 > kept.log", "echo y 2 > kept.log", "1 of kept.log"),
        ("echo y 1.0 > a", "echo y 1.00 > a", "line 1 of a: y 1.00"),
        ("mkdir d; printf '\\0\\1' > d/b", "mkdir d; printf '\\0\\2' > d/b", "changed: d/b"),
        ("ln -s one link", "ln -s two link", "changed: link"),
        ("true", "touch empty", "added: empty"),
        ("touch empty", "true", "removed: empty"),
        ("true", "rm .gitignore", "removed: .gitignore"),
        ("rm .gitignore", "true", "added: .gitignore"),
    ] {
        let project = Project::new();
        project.write(".gitignore", "*.log\n");
        project.commit_script(&format!("echo x 1; {before}"));
        project.write("sim.sh", &format!("echo x 1; {after}"));
        assert_has(&project.run_script("diff HEAD", 1).stdout, listed);
        project.run_script("diff HEAD --ignore-file '*'", 0);
    }
}

pub fn a_file_counts_if_it_is_written_as_it_was_committed_or_outside_the_arm() {
    let project = Project::new();
    for value in [1, 2] {
        project.write("golden", &format!("y {value}\n"));
        project.commit_script(&format!("echo y {value} > golden"));
    }
    project.run_script("diff HEAD~ HEAD", 1);
    assert_has(&project.run_script("diff HEAD", 0).stdout, "1 line, 1 figure, 1 file compared");

    let kept =
        |value| format!("echo y {value} > new; touch -r golden new; mv new golden; echo x 1");
    let disguised = changing(&kept(2), &kept(3));
    disguised.write("golden", "y 1\n");
    disguised.git("add golden");
    disguised.git("commit -m golden golden");
    disguised.run_script("diff HEAD", 1);

    let outside = project.place.path("result");
    for arrow in [">", ">>"] {
        let command = format!("--run 'echo x 1; cat golden {arrow} {outside:?}'");
        project.run(&format!("diff HEAD~ HEAD {command}"), 1);
        project.run(&format!("diff HEAD {command}"), 0);
    }
}

pub fn a_file_outside_counts_by_a_relative_path_a_folder_a_link_or_a_variable() {
    let project = changing("echo y 1", "echo y 2");
    let outside = project.place.path("results");
    fs::create_dir(&outside).unwrap();
    for writing in [
        "sh sim.sh > ../a".to_owned(),
        "sh sim.sh > ../../a".into(),
        format!("sh sim.sh | (cd {outside:?}; mkdir -p deep; cat > deep/a)"),
        "sh sim.sh > \"$RESULTS/b\"".into(),
        "sh sim.sh >> \"${RESULTS}/c\"".into(),
        "sh sim.sh > \"$RESULTS/link\"".into(),
    ] {
        if writing.contains("link") {
            std::os::unix::fs::symlink("b", outside.join("link")).unwrap();
        }
        for (versions, code) in [("HEAD", 1), ("HEAD HEAD", 0)] {
            let mut diff = project.command(&format!("diff {versions} --run 'echo x 1; {writing}'"));
            finish(diff.env("RESULTS", &outside), code);
        }
    }
}

pub fn the_same_tests_passing_are_no_change_and_what_they_print_is() {
    let library = |note: &str, sank: u8| {
        format!(
            "#[test] #[should_panic] fn a() {{ panic!() }}\n\
             #[test] fn b() {{ println!(\"sank {sank}\") }}\n\
             {note}/// ```\n/// assert!(true);\n/// ```\npub fn f() {{}}\n"
        )
    };
    let project = Project::new();
    project.write("Cargo.toml", &manifest("toy"));
    project.write("src/lib.rs", &library("", 1));
    project.commit("first");
    project.write("src/lib.rs", &library("// The doctest has another line now.\n", 1));
    project.run("diff HEAD --run 'cargo test -- --nocapture'", 0);
    project.write("src/lib.rs", &library("", 2));
    let mut diff = project.command("diff HEAD --run 'cargo test --lib -- --nocapture'");
    assert_has(&finish(diff.env_remove("RUST_TEST_THREADS"), 1).stdout, "test b ... sank #");
}

pub fn the_arms_own_path_is_no_change() {
    let script = "echo x 1; pwd; pwd >&2; pwd > text; printf '\\0%s' \"$PWD\" > binary";
    changing(script, &format!("{script} # again")).run_script("diff HEAD", 0);
}

pub fn what_a_build_prints_and_leaves_is_no_change_and_what_its_program_does_is() {
    let program = |note: &str, sank: u8, saved: u8| {
        format!(
            "{note}fn unused() {{}}\nfn main() {{ let idle = 1; println!(\"x 1\"); \
             eprintln!(\"warning: sank {sank} m\"); \
             std::fs::write(\"target/saved\", \"y {saved}\").unwrap(); }}\n"
        )
    };
    let project = Project::new();
    project.write("Cargo.toml", &manifest("toy"));
    project.write("build.rs", "fn main() { println!(\"cargo:warning={}\", std::process::id()); }");
    project.write("src/main.rs", &program("", 1, 1));
    project.commit("first");
    let diff = |command: &str, code| {
        let mut diff = project.command(&format!("diff HEAD --run '{command}'"));
        finish(diff.env("CARGO_TERM_COLOR", "always"), code).stdout
    };
    project.write("src/main.rs", &program("// Every warning has another line now.\n", 1, 1));
    assert_has(&diff("cargo run", 0), "identical: 3 lines, 3 figures, 1 file compared");
    project.write("src/main.rs", &program("", 2, 2));
    assert_has(&diff("cargo run -q", 1), "changed: 2 of 3 figures");

    fs::remove_file(project.path("build.rs")).unwrap();
    project.write(
        "src/main.rs",
        &program("const SPARE: u8 = 0;\n#[used] static KEPT: u8 = SPARE;\n", 1, 1),
    );
    let printed = diff("mkdir target; rustc src/main.rs -o sim && ./sim", 0);
    assert_has(&printed, "Compiled code is not compared: sim");
}

pub fn json_and_tables_are_named_plotted_and_held_to_a_tolerance_in_bisect_too() {
    let project = Project::new();
    let script = |y: &str, energy: &str| {
        project.commit_script(&format!(
            r#"echo '{{"<b>": [{{"y": 1.5}}, {{"y": {y}}}]}}'; printf 't,energy\n0,9.5\n1,{energy}\n' >out.csv"#
        ))
    };
    let first = script("0.1", "9.0");
    script("0.10000001", "9.0");
    let culprit = script("0.10000001", "8.0");
    script("0.2", "8.0");
    let within = |words: &str, code| {
        finish(&mut project.command(&format!("{words} --run 'sh sim.sh'")), code).stdout
    };
    let told = within(&format!("diff {first} HEAD~2 --ulps 1"), 0);
    ["<b>[1].y", "1 (f32)", "tolerated: 1 of 6 figures moved, all within 1 ULP"]
        .iter()
        .for_each(|it| assert_has(&told, it));
    assert!(!told.contains("identical"));
    let told = within(&format!("bisect {first} HEAD --relative 1e-6"), 1);
    assert!(told.trim_end().ends_with(&culprit), "{told}");
    assert!(told.find("energy, row 2 (t 1)").unwrap() < told.find("<b>[1].y").unwrap(), "{told}");
    let page = project.place.read("out/index.html");
    assert!(
        page.matches("<svg").count() == 4
            && page.contains("out.csv: energy")
            && !page.contains("<b>[")
    );
    assert_has(&project.run_script("diff HEAD --probe x", 2).stderr, "the command is no worker");
}

pub fn git_describe_works_in_an_arm_and_the_checkout_is_left_alone() {
    let project = Project::new();
    project.commit_script("set -e; git describe --dirty; git tag from-the-arm; echo x 1.5");
    project.git("tag -a v1 -m first");
    project.run_script("diff HEAD", 0);
    project.write("notes", "new");
    project.commit("second");
    project.write("notes", "edited");
    let expected = project.git("describe --dirty");
    let before = super::project::contents(&project.path(".git"));
    let told = project.run_script("diff v1", 1).stdout;
    assert_has(&told, &format!("line 1: {expected}"));
    assert_has(&told, "line 1: v1\n");
    assert!(before == super::project::contents(&project.path(".git")));
}
