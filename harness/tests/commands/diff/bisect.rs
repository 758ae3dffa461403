//! `bisect`.

use super::{project::Project, sim::HEAVIER};
use crate::program::{Ran, assert_has};

/// One commit for each script, after a first one tagged `good` that prints `x 1.5`.
fn history(scripts: &[&str]) -> (Project, Vec<String>) {
    let project = Project::of_shell();
    project.git("tag good");
    let commit = |(index, script)| project.commit_script(&format!("# {index}\n{script}"));
    let commits = scripts.iter().enumerate().map(commit).collect();
    (project, commits)
}

fn found(ran: &Ran) -> &str {
    ran.stdout.lines().last().unwrap()
}

pub fn the_commit_is_found_wherever_it_is_in_few_runs() {
    for culprit in [0, 3, 6, 11] {
        let scripts: Vec<_> = (0..12)
            .map(|index| if index < culprit { "echo x 1.5" } else { "echo x 1.6" })
            .collect();
        let (project, commits) = history(&scripts);
        let ran = project.run_script("bisect good HEAD", 1);
        assert_eq!(found(&ran), commits[culprit]);
        assert!(ran.stderr.matches("Running").count() <= 6, "{}", ran.stderr);
    }
}

pub fn commits_that_fail_are_passed_over_and_named_if_they_may_be_the_one() {
    let (project, commits) =
        history(&["exit 1", "true", "exit 1", "echo x 1.5", "echo x 2", "exit 1", "echo x 3"]);
    let ran = project.run_script("bisect good HEAD", 1);
    assert_eq!(found(&ran), commits[4]);
    assert!(!ran.stdout.contains("Passed over"), "{}", ran.stdout);

    let (project, commits) = history(&["echo x 1.5", "exit 1", "echo x 2", "echo x 2"]);
    let ran = project.run_script("bisect good HEAD", 1);
    assert_eq!(found(&ran), commits[2]);
    assert_has(&ran.stdout, &format!("as early as this: {}", &commits[1][..7]));
}

pub fn an_added_line_is_the_answer_only_if_no_figure_moved() {
    let (project, commits) = history(&[
        "echo x 1.5",
        "echo x 1.5; echo y 1",
        "echo x 1.5; echo y 1",
        "echo x 2; echo y 1",
    ]);
    assert_eq!(found(&project.run_script("bisect good HEAD", 1)), commits[3]);
    assert_eq!(found(&project.run_script("bisect good HEAD~", 1)), commits[1]);
}

pub fn the_commit_is_found_inside_a_merged_branch() {
    let (project, _) = history(&[]);
    project.git("checkout -b side");
    project.commit("before");
    let culprit = project.commit_script("echo x 2");
    project.commit("after");
    project.git("checkout main");
    project.write("other", "");
    project.commit("meanwhile");
    project.git("merge side -m merge");
    assert_eq!(found(&project.run_script("bisect good HEAD", 1)), culprit);
}

pub fn ends_that_agree_fail_or_are_reversed_name_no_commit() {
    let (project, _) = history(&["echo x 1.5", "echo x $$", "exit 1"]);
    project.run_script("bisect good HEAD~2", 0);
    project.run_script("bisect good HEAD", 3);
    assert_has(&project.run_script("bisect HEAD good", 2).stderr, "not an ancestor");
    project.commit_script("echo x 1");
    assert_has(&project.run_script("bisect HEAD~2 HEAD --twice", 3).stdout, "unstable");
}

pub fn a_sweep_is_bisected_past_a_commit_that_does_not_build() {
    let project = Project::of_cargo();
    project.set("extra_probe");
    project.commit("probe");
    project.set(HEAVIER);
    let culprit = project.commit("heavier");
    project.write("src/main.rs", "broken");
    project.commit("broken");
    project.set("gravity=11");
    project.commit("last");
    let ran = project.run("bisect HEAD~4 HEAD --size quick", 1);
    assert_eq!(found(&ran), culprit);
    assert_has(&ran.stdout, "tick 3, field ball.speed");
}
