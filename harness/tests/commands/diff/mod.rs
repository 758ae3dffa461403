//! `diff` and `bisect`. Arms are tested where there is a POSIX shell.

#[cfg(unix)]
mod bisect;
#[cfg(unix)]
mod cache;
#[cfg(unix)]
mod cargo;
#[cfg(unix)]
mod checkouts;
#[cfg(unix)]
mod features;
mod folders;
#[cfg(unix)]
mod gate;
#[cfg(unix)]
mod outputs;
#[cfg(unix)]
mod outside;
#[cfg(unix)]
pub mod project;
#[cfg(unix)]
mod shell;
pub mod sim;

use libtest_mimic::Trial;

use crate::trial;

pub fn of_folders() -> Vec<Trial> {
    trials![
        folders::equal_runs_are_identical_and_need_no_tools,
        folders::one_ulp_shows_in_every_output,
        folders::new_failures_are_worse_and_their_end_is_better,
        folders::the_zeros_differ_and_names_stay_text,
        folders::a_tolerance_holds_figures_and_is_never_called_identical,
        folders::a_run_that_keeps_only_notable_rows_still_shows_any_change,
        folders::a_program_reads_and_compares_run_folders,
        folders::nans_equal_each_other,
        folders::the_case_to_replay_is_one_whose_run_changed_on_the_same_inputs,
        folders::every_other_kind_of_difference_is_named,
        folders::probe_narrows_the_comparison_and_nothing_in_common_is_no_verdict,
        folders::a_table_that_a_spreadsheet_saved_reads_the_same,
        folders::a_damaged_table_gets_a_message_naming_the_damage,
        folders::bits_that_a_spreadsheet_rounded_to_valid_hex_are_not_taken_for_a_change,
        folders::an_unfinished_or_foreign_run_leaves_no_verdict_behind,
        folders::misuse_of_run_folders_is_refused_and_loses_nothing,
    ]
}

#[cfg(unix)]
pub fn of_arms() -> Vec<Trial> {
    let comparisons = trials![
        cargo::one_ulp_is_traced_to_its_tick_and_field_and_a_comment_is_identical,
        cargo::each_arm_is_given_the_input_file_and_another_file_is_swept_anew,
        cargo::a_replay_says_what_kind_of_change_it_found,
        shell::numbers_are_matched_by_their_lines_text,
        shell::rows_that_trade_headings_have_changed,
        shell::twice_finds_what_is_unstable_and_ignore_drops_it,
        shell::a_failure_or_nothing_to_compare_is_no_verdict,
        shell::bad_usage_of_arms_exits_2_before_anything_runs,
        shell::the_working_tree_is_taken_as_it_is_and_left_as_it_was,
        shell::a_diffs_own_folder_is_no_part_of_the_working_tree,
        shell::the_command_runs_in_the_folder_that_was_named,
        shell::an_old_build_in_the_working_tree_is_older_than_its_sources,
        shell::no_path_leads_an_arm_back_to_the_checkout,
        outputs::order_counts_unless_any_order_is_given,
        outputs::standard_error_counts_and_redact_blanks_a_part_of_a_line,
        outputs::a_written_file_counts_whatever_is_in_it,
        outputs::a_file_counts_if_it_is_written_as_it_was_committed_or_outside_the_arm,
        outputs::a_file_outside_counts_by_a_relative_path_a_folder_a_link_or_a_variable,
        outputs::json_and_tables_are_named_plotted_and_held_to_a_tolerance_in_bisect_too,
        outputs::git_describe_works_in_an_arm_and_the_checkout_is_left_alone,
        outputs::the_arms_own_path_is_no_change,
    ];
    // How arms are made and kept. They are slow, so `harness/mutants.toml` skips their kind.
    let making = trials![
        cargo::an_arm_that_does_not_build_or_does_not_finish_is_no_verdict,
        cargo::no_arm_runs_anothers_code_whatever_target_directory_is_set,
        cargo::other_compiler_flags_are_other_results,
        cargo::the_program_is_found_by_this_ones_name_or_by_an_option,
        cargo::a_dependency_on_the_checkout_itself_is_refused,
        cargo::a_published_dependency_is_built_once_and_the_repositorys_own_in_each_arm,
        cargo::an_edit_to_a_vendored_dependency_is_built,
        outputs::the_same_tests_passing_are_no_change_and_what_they_print_is,
        outputs::what_a_build_prints_and_leaves_is_no_change_and_what_its_program_does_is,
        checkouts::a_clean_checkout_is_identical_and_an_edit_is_not_under_any_configuration,
        checkouts::an_edit_that_git_would_undo_is_a_change,
        checkouts::an_edited_file_keeps_its_line_feeds_in_the_commits_arm,
        checkouts::a_bare_repository_has_commits_to_compare,
        checkouts::a_submodule_is_in_the_arms_or_else_its_change_is_no_verdict,
        checkouts::each_arm_chooses_its_own_toolchain,
        outside::a_path_dependency_outside_works_and_is_never_stale,
        outside::an_uncommitted_edit_to_a_path_dependency_is_a_change_however_it_is_named,
        outside::a_cargo_config_above_the_checkout_holds_in_the_arms,
        outside::a_mutants_verdict_is_not_reused_once_a_path_dependency_has_changed,
        features::a_change_that_only_a_feature_reaches_is_found_by_diff_bisect_and_the_gate,
        features::so_is_one_behind_a_dependencys_feature_or_the_lack_of_a_default,
        features::features_that_do_not_build_together_are_tried_alone_and_one_that_never_builds_is_no_verdict,
        cache::a_command_runs_again_since_it_may_read_anything,
        cache::with_reuse_a_repeat_runs_nothing_until_the_files_the_command_or_the_environment_change,
        cache::an_edit_to_a_script_outside_the_repository_is_noticed,
        cache::a_damaged_result_is_made_again,
        cache::the_cache_evicts_the_arms_used_longest_ago,
        cache::diffs_at_once_agree_and_run_each_arm_once,
        cache::a_diff_that_is_killed_leaves_no_process_and_no_result,
        gate::the_gate_gives_one_verdict_and_the_evidence,
        bisect::the_commit_is_found_wherever_it_is_in_few_runs,
        bisect::commits_that_fail_are_passed_over_and_named_if_they_may_be_the_one,
        bisect::an_added_line_is_the_answer_only_if_no_figure_moved,
        bisect::the_commit_is_found_inside_a_merged_branch,
        bisect::ends_that_agree_fail_or_are_reversed_name_no_commit,
        bisect::a_sweep_is_bisected_past_a_commit_that_does_not_build,
    ];
    comparisons.into_iter().chain(making.into_iter().map(|it| it.with_kind("arms"))).collect()
}
