//! Kinds of failure and their examples, features, and a program's own input file.

mod features;
mod hunts;
mod inputs;
pub mod program;
mod sweeps;

use std::{collections::BTreeSet, fs};

use libtest_mimic::Trial;

use crate::{program::Place, trial};

pub fn all() -> Vec<Trial> {
    trials![
        sweeps::every_kind_is_counted_and_has_an_example_from_its_smallest_case_that_gives_one,
        sweeps::a_common_kind_hides_no_rare_one,
        sweeps::the_bytes_are_the_same_for_any_jobs_and_for_merged_shards,
        sweeps::a_reused_folder_loses_its_kinds_and_keeps_the_users_files,
        sweeps::an_example_that_hangs_costs_only_its_own_kind,
        sweeps::replay_gives_the_details_and_what_is_undeclared_fails,
        hunts::a_hunt_follows_rare_kinds_and_figures_that_hold,
        hunts::shrinking_keeps_the_kind_and_an_example_is_its_scene,
        features::features_and_pairs_are_counted_and_the_missing_are_named,
        features::a_probe_that_runs_only_when_named_is_listed_and_left_out,
        #[cfg(unix)]
        inputs::commands_repeat_the_input_and_runs_of_another_are_never_joined,
        inputs::each_input_has_a_history_of_its_own,
    ]
}

fn place() -> Place {
    Place::of("kinds")
}

/// Less the header.
fn rows(place: &Place, file: &str) -> Vec<Vec<String>> {
    let rows = csv::Reader::from_path(place.path(file)).unwrap().into_records();
    rows.map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

/// The files in a run's `kinds/`, as its report names them.
fn files(place: &Place, folder: &str) -> BTreeSet<String> {
    let files = fs::read_dir(place.path(folder).join("kinds")).into_iter().flatten();
    files.map(|file| format!("kinds/{}", file.unwrap().file_name().display())).collect()
}

#[track_caller]
fn assert_same(place: &Place, [a, b]: [&str; 2], tables: &[&str]) {
    assert_eq!(files(place, a), files(place, b));
    for file in files(place, a).iter().map(String::as_str).chain(tables.iter().copied()) {
        assert_eq!(place.read(&format!("{a}/{file}")), place.read(&format!("{b}/{file}")));
    }
}
