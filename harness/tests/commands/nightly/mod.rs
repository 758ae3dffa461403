//! Long runs: budgets, interruptions, shards, hunts and the history.

mod budgets;
mod crashes;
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
        interruptions::resuming_with_no_folder_takes_the_last_unfinished_sweep_of_that_shard,
        interruptions::a_case_that_hangs_is_named_and_recorded_and_the_rest_run,
        interruptions::an_unfinished_sweep_is_replaced_by_nothing,
        interruptions::a_finished_sweep_has_passed_only_while_its_files_say_so,
        interruptions::a_sweep_that_has_lost_a_table_is_not_finished,
        crashes::a_case_that_ends_the_process_is_named_and_recorded_and_costs_nothing_else,
        crashes::a_budget_ends_though_every_case_crashes_and_shards_keep_their_crashes,
        crashes::a_crash_that_does_not_repeat_fails_and_a_kill_from_outside_is_no_verdict,
        crashes::a_view_or_an_example_that_crashes_costs_only_itself,
        crashes::main_can_tell_that_it_runs_again_and_ends_only_once,
        crashes::a_sweep_goes_on_after_a_crash_though_its_sources_have_changed,
        crashes::a_crash_is_a_hunts_finding,
        crashes::with_no_supervisor_a_case_that_exits_still_fails,
        crashes::a_program_that_makes_other_probes_when_started_again_sweeps_by_itself,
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
        hunts::an_earlier_finding_outlasts_an_interrupted_hunt_and_a_finished_one,
        history::a_figure_is_mended_only_if_its_old_failures_are_replayed_and_hold,
        history::an_unfinished_or_damaged_night_is_said_first_and_never_passes,
        history::merged_shards_are_no_broken_night,
        history::a_lone_shard_is_a_night_and_another_engines_run_is_none,
        history::an_old_crash_is_replayed_though_a_figures_name_begins_its_message,
        history::a_crash_is_named_by_its_own_case_though_an_earlier_one_broke_a_limit,
        history::a_file_that_is_no_history_is_not_written_over,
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
