//! The commands as a user meets them. This executable is also the program that they start.

mod files;
mod program;
mod usage;
mod views;

use std::{env, process::ExitCode};

use libtest_mimic::{Arguments, Trial};

/// A test left out of the list is dead code, which the lints refuse.
macro_rules! trials {
    ($($(#[$only:meta])? $module:ident::$test:ident,)+) => {
        vec![$($(#[$only])? trial(stringify!($test), $module::$test)),+]
    };
}

// Declared after the macro, which they use.
mod bench;
mod diff;
mod kinds;
#[cfg(unix)]
mod mutants;
#[cfg(unix)]
mod nightly;
#[cfg(unix)]
mod workers;

fn trial(name: &str, test: fn()) -> Trial {
    Trial::test(name, move || {
        test();
        Ok(())
    })
}

fn main() -> ExitCode {
    if let Ok(role) = env::var(program::ROLE) {
        return program::main(&role);
    }
    let mut trials = trials![
        files::the_bytes_depend_on_the_seed_and_not_on_the_jobs_or_the_order_of_arguments,
        files::rows_are_in_case_order_and_their_decimals_read_back_to_their_bits,
        files::the_digests_of_a_known_case_never_change,
        files::the_summary_has_each_figures_statistics_and_a_row_for_every_probe,
        files::failures_surface_in_every_file_and_the_run_goes_on,
        files::a_probes_text_stays_text_in_the_page_and_in_cells,
        files::runs_without_out_each_get_a_folder_and_need_no_git,
        files::an_earlier_sweep_is_replaced_whole_and_other_files_are_kept,
        files::a_folder_with_files_that_would_be_lost_is_refused_untouched,
        files::a_running_sweep_holds_its_folder_and_a_killed_one_is_unfinished,
        #[cfg(unix)]
        files::a_write_that_fails_halfway_gives_no_verdict,
        usage::list_shows_sizes_and_rules,
        usage::bad_usage_exits_2_and_writes_nothing,
        usage::completions_offer_the_commands_and_the_probes,
        views::many_probes_that_pass_take_one_screen_and_a_few_pages,
        usage::no_probes_is_no_verdict,
        usage::a_closed_pipe_is_a_clean_error,
        usage::a_cases_panic_is_not_printed_and_another_threads_is,
        #[cfg(unix)]
        usage::a_pasted_replay_command_gives_the_recorded_bits,
        usage::replay_writes_the_scene_and_a_trace_with_the_union_of_columns,
        usage::under_test_main_each_probe_is_a_test_of_its_own,
        views::a_report_links_to_a_page_for_each_case_that_has_one_and_failures_come_first,
        views::replay_writes_what_the_run_showed_even_if_it_panicked,
        views::replay_replaces_only_a_file_of_the_kind_that_it_writes,
    ];
    trials.extend(bench::all());
    trials.extend(kinds::all());
    trials.extend(diff::of_folders());
    #[cfg(unix)]
    trials.extend(diff::of_arms());
    #[cfg(unix)]
    trials.extend(mutants::all());
    #[cfg(unix)]
    trials.extend(nightly::all());
    #[cfg(unix)]
    trials.extend(workers::all());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
