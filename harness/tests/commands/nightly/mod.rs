//! Long runs: budgets, interruptions, shards, hunts and the history.

mod budgets;
mod history;
mod hunts;
mod interruptions;
pub mod program;
mod shards;

use std::fs;

use libtest_mimic::Trial;

use crate::{program::Place, trial};

pub fn all() -> Vec<Trial> {
    trials![
        interruptions::a_sweep_that_is_interrupted_and_killed_resumes_to_the_same_bytes,
        interruptions::after_a_full_disk_the_rows_are_whole_and_the_sweep_resumes,
        interruptions::resuming_refuses_another_sweep_and_redoes_a_damaged_table,
        interruptions::a_case_that_hangs_is_named_and_recorded_and_the_rest_run,
        shards::merged_shards_are_the_bytes_of_a_single_run,
        shards::a_missing_repeated_foreign_or_damaged_shard_is_refused_by_name,
        shards::the_documented_line_for_gnu_parallel_works,
        budgets::a_budgeted_run_keeps_failures_worst_cases_and_blocks,
        budgets::budgeted_runs_are_compared_over_the_blocks_that_both_have,
        budgets::budgeted_shards_join_and_agree_with_a_fixed_run,
        budgets::a_fresh_seed_is_new_and_recorded,
        budgets::junit_has_a_test_for_each_probe_and_its_text_stays_text,
        hunts::a_hunt_finds_a_narrow_fault_that_sampling_misses,
        hunts::a_hunt_repeats_whatever_the_jobs,
        hunts::a_hunt_reports_a_hang_a_panic_or_nothing,
        hunts::a_failure_is_shrunk_and_its_file_replays_until_the_generator_changes,
        history::it_tells_what_is_new_since_when_and_what_is_mended,
        history::a_pass_that_proves_nothing_mends_nothing,
    ]
}

fn place() -> Place {
    Place::of("night")
}

#[track_caller]
fn assert_same_results(place: &Place, a: &str, b: &str) {
    let tables = fs::read_dir(place.path(a).join("figures")).unwrap();
    let tables = tables.map(|table| format!("figures/{}", table.unwrap().file_name().display()));
    for file in tables.chain(["summary.csv".into()]) {
        assert!(place.read(&format!("{a}/{file}")) == place.read(&format!("{b}/{file}")), "{file}");
    }
    assert_eq!(place.manifest(a)["probes"], place.manifest(b)["probes"]);
}

fn edit_manifest(place: &Place, folder: &str, key: &str, value: impl Into<serde_json::Value>) {
    let mut manifest = place.manifest(folder);
    manifest[key] = value.into();
    fs::write(place.path(folder).join("run.json"), manifest.to_string()).unwrap();
}
