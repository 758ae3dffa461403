//! `rules`, `mutants` and `merge`, with the real cargo-mutants on a tiny workspace.

mod catalogue;
mod choosing;
mod economies;
mod false_catches;
mod interruptions;
mod settings;
mod spelling;
mod switching;
mod verdicts;
pub mod witnesses;
pub mod workspace;

use std::process::Command;

use libtest_mimic::Trial;

use crate::trial;

pub fn all() -> Vec<Trial> {
    let trials = trials![
        verdicts::a_kill_a_survivor_a_timeout_and_an_unviable_mutant_are_told_apart,
        verdicts::a_test_that_fails_in_the_other_package_is_no_verdict_and_not_a_clean_sweep,
        verdicts::a_baseline_that_stops_passing_takes_its_kills_with_it,
        verdicts::named_mutants_meet_their_own_checks_first_and_a_wrong_entry_is_flagged,
        verdicts::a_new_check_mends_a_survivor_in_a_project_without_git_or_a_catalogue,
        #[cfg(target_os = "linux")]
        verdicts::a_mutant_that_eats_memory_is_stopped_and_a_crash_is_a_kill,
        switching::every_kind_of_function_and_of_test_gives_the_verdicts_of_cargo_mutants,
        switching::named_mutants_are_switched_or_else_rebuilt,
        switching::constants_are_switched_with_the_verdicts_of_a_rebuild,
        switching::a_baseline_that_fails_before_or_after_is_no_verdict,
        switching::a_rebuild_names_its_cause,
        switching::a_fault_that_needs_two_tests_in_one_process_is_killed,
        switching::extra_mutants_find_a_parameter_with_no_case_and_the_gate_finds_a_survivor,
        economies::a_comparison_is_reached_only_where_its_mutant_answers_otherwise,
        economies::verdicts_are_reused_until_the_code_or_a_check_changes,
        economies::mutants_tried_side_by_side_get_the_same_verdicts_even_if_the_tests_collide,
        economies::a_trusted_equivalent_is_not_tried_and_no_later_run_takes_it_for_tried,
        economies::no_verdict_is_reused_after_a_change_outside_the_repository_or_in_a_fixture,
        false_catches::a_test_that_fails_once_by_chance_kills_nothing,
        false_catches::a_test_that_only_the_switch_slows_or_fails_catches_nothing,
        false_catches::a_watched_comparison_calls_nothing_new_under_a_mutant,
        false_catches::a_rebuilt_mutant_meets_the_tests_that_the_arguments_choose,
        false_catches::a_test_with_new_inputs_each_time_kills_what_its_baseline_did_not_reach,
        false_catches::a_test_that_also_fails_now_and_then_with_no_mutant_gives_no_verdict,
        false_catches::a_doctest_is_cited_by_its_real_line_when_a_mutant_has_moved_it,
        witnesses::an_equivalent_stands_only_with_no_witness_and_a_tolerated_one_within_its_bound,
        witnesses::a_witness_that_fails_crashes_or_hangs_is_past_any_bound_and_can_be_replayed,
        witnesses::a_tolerated_entry_needs_a_bound_and_an_equivalent_has_none,
        settings::a_setting_that_cannot_be_obeyed_is_refused_by_name,
        settings::a_mutant_meets_the_packages_that_cargo_mutants_would_test,
        settings::code_that_cfg_leaves_out_is_no_survivor_and_untested_code_is,
        catalogue::every_way_of_going_stale_is_named,
        catalogue::a_second_catalogue_need_not_repeat_the_rules_of_the_usual_one,
        catalogue::a_malformed_catalogue_is_refused_with_its_file_and_line,
        catalogue::an_equivalent_outlives_moved_lines_and_is_flagged_when_killed_or_gone,
        choosing::files_rules_diffs_and_samples_choose_what_they_say,
        choosing::bad_options_and_empty_selections_are_said_plainly,
        choosing::shards_merge_into_the_whole_and_nothing_less_does,
        choosing::a_missing_cargo_mutants_is_installed_into_the_cache,
        #[cfg(target_os = "linux")]
        interruptions::an_interrupted_run_leaves_no_process_and_resumes_where_it_was,
        #[cfg(target_os = "linux")]
        interruptions::a_resumed_run_keeps_no_kill_that_came_of_what_a_test_left_behind,
        #[cfg(target_os = "linux")]
        interruptions::a_resumed_run_checks_its_earlier_killers_again,
    ];
    let slow = trials![switching::cargo_mutants_itself_gives_the_verdicts_expected_of_the_switch,];
    let slow = slow.into_iter().map(|trial| trial.with_ignored_flag(true));
    let nextest = Command::new("cargo").args(["nextest", "--version"]).output();
    let lacks_nextest = !nextest.is_ok_and(|it| it.status.success());
    let with_nextest = trials![settings::nextest_runs_the_tests_with_its_own_settings,];
    let optional =
        slow.chain(with_nextest.into_iter().map(|it| it.with_ignored_flag(lacks_nextest)));
    // `harness/mutants.toml` skips all but these, which alone reach the placebo and `--verify`.
    let controls = trials![
        switching::verify_tells_agreement_from_a_test_that_sees_the_switch,
        spelling::a_test_of_the_source_kills_nothing_and_hides_no_other_killer,
        spelling::a_test_that_passes_with_the_switch_in_does_not_kill_a_rebuilt_mutant_for_its_text,
        spelling::a_build_that_fails_for_spelling_alone_gives_no_verdict,
    ];
    let controls = controls.into_iter().map(|trial| trial.with_kind("mutants: controls"));
    // So that one filter runs them all.
    let others = trials.into_iter().chain(optional).map(|trial| trial.with_kind("mutants"));
    others.chain(controls).collect()
}
