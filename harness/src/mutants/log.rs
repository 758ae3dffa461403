//! Reads what `cargo test --verbose` or nextest printed: which tests ran, and why it failed.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use serde::Deserialize;

#[derive(Deserialize)]
struct Artifact {
    executable: Option<String>,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    #[serde(default)]
    src_path: PathBuf,
}

/// The end of a test program that named no test as failed, or did not get as far as its result.
#[derive(Debug, PartialEq)]
pub(super) struct Crash {
    /// The test, or else the command that runs its target.
    pub name: String,
    /// Say, because the machine ran out of memory.
    pub is_from_outside: bool,
}

/// The first file of each crate of a build whose messages were JSON.
pub(super) fn crate_roots(log: &str) -> impl Iterator<Item = PathBuf> {
    log.lines().flat_map(serde_json::from_str).map(|it: Artifact| it.target.src_path)
}

/// Each test in nextest's summary that ran to an end of its own, and whether it passed.
fn nextest_results(log: &str) -> impl Iterator<Item = (&str, bool)> {
    const PASSES: [&str; 6] = ["PASS", "LEAK", "SLOW", "FLAKY", "TMPASS", "TIMEOUT-PASS"];
    const SAY_NOTHING: [&str; 5] = ["SKIP", "KILL", "TERM", "INT", "HUP"];
    let summary = log.rsplit_once("\n     Summary [").map_or("", |(_, summary)| summary);
    // Such as `  TRY 2 FAIL [   0.097s] (3/3) package::target module::test`.
    summary.lines().skip(1).filter_map(|line| {
        let (status, rest) = line.split_once(" [")?;
        let rest = rest.split_once("] ")?.1;
        let rest =
            rest.strip_prefix('(').and_then(|it| it.split_once(") ")).map_or(rest, |it| it.1);
        let has = |words: &[&str]| {
            status.split(' ').any(|word| words.contains(&word.trim_start_matches("SIG")))
        };
        let name = rest.split_once(' ')?.1.trim();
        (!has(&SAY_NOTHING)).then(|| (name, has(&PASSES) && !status.contains("FAIL")))
    })
}

/// A test's name, and the word that follows it.
fn result_in(line: &str) -> Option<(&str, &str)> {
    let (name, result) = line.strip_prefix("test ")?.split_once(" ... ")?;
    Some((name.trim().trim_end_matches(" - should panic"), result.trim()))
}

/// Each test that passed, with the cargo flags that select the targets that have it.
pub(super) fn passed(log: &str) -> BTreeMap<String, BTreeSet<String>> {
    let artifacts: Vec<Artifact> = log.lines().flat_map(serde_json::from_str).collect();
    let (mut tests, mut flag) = (BTreeMap::<_, BTreeSet<_>>::new(), None);
    for line in log.lines().map(str::trim_start) {
        if line.starts_with("Running `") {
            let is_running =
                |it: &&Artifact| it.executable.as_ref().is_some_and(|it| line.contains(it));
            let mut running = artifacts.iter().filter(is_running);
            flag = running.next().map(|Artifact { target, .. }| match target.kind.concat() {
                kind if kind.contains("lib") || kind == "proc-macro" => "--lib".into(),
                kind => format!("--{kind}={}", target.name),
            });
        } else if let Some((name, "ok")) = result_in(line) {
            tests.entry(name.to_owned()).or_default().extend(flag.clone());
        }
    }
    for (name, _) in nextest_results(log).filter(|(_, has_passed)| *has_passed) {
        tests.entry(name.to_owned()).or_default();
    }
    tests
}

pub(super) fn is_ignored(log: &str, test: &str) -> bool {
    log.lines().filter_map(result_in).any(|it| it.0 == test && it.1.starts_with("ignored"))
}

pub(super) fn overflowed(log: &str) -> bool {
    log.contains("has overflowed its stack")
}

/// The tests that failed, in order of name.
pub(super) fn failed(log: &str) -> Vec<String> {
    let results = log.lines().filter_map(result_in).filter(|(_, result)| *result == "FAILED");
    let mut names = BTreeSet::from_iter(results.map(|(name, _)| name));
    // A test that prints past the capture can break its result's line, but not this heading.
    // With `--show-output`, the tests that passed have one too.
    let mut is_among_failures = false;
    for line in log.lines() {
        is_among_failures = line == "failures:" || is_among_failures && line != "successes:";
        let heading = line.strip_prefix("---- ").and_then(|it| it.strip_suffix(" stdout ----"));
        names.extend(heading.filter(|_| is_among_failures));
    }
    names.extend(nextest_results(log).filter(|(_, has_passed)| !has_passed).map(|(name, _)| name));
    names.into_iter().map(String::from).collect()
}

/// Whether the output of one test program accounts for its failure.
pub(super) fn names_its_failures(output: &str) -> bool {
    output.contains("test result: FAILED") && !failed(output).is_empty()
}

pub(super) fn crashes(log: &str) -> Vec<Crash> {
    let parts = Vec::from_iter(log.split("test failed, to rerun pass `"));
    let crash = |pair: &[&str]| {
        let output =
            pair[0].rsplit("     Running `").next().filter(|it| !names_its_failures(it))?;
        let (target, after) = pair[1].split("     Running `").next()?.split_once('`')?;
        // There is no such line for a program with a `main` of its own that panics.
        let status = after.lines().find(|line| line.contains("process didn't exit successfully"));
        let overflow = output.lines().find(|line| line.ends_with("has overflowed its stack"));
        let thread = overflow.and_then(|line| line.split('\'').nth(1));
        let name = match thread.filter(|name| *name != "main" && !name.starts_with('<')) {
            Some(test) => test.to_owned(),
            None => format!("cargo test {target}"),
        };
        Some(Crash { name, is_from_outside: status.is_some_and(is_from_outside) })
    };
    parts.windows(2).filter_map(crash).collect()
}

/// The names of all that failed or crashed.
pub(super) fn failures(log: &str) -> BTreeSet<String> {
    failed(log).into_iter().chain(crashes(log).into_iter().map(|crash| crash.name)).collect()
}

/// The compiler's first objection to the code. A full disk or a killed compiler is none.
pub(super) fn compile_error(log: &str) -> Option<String> {
    let lines: Vec<_> = log.lines().collect();
    let is_about_code = |pair: &&[&str]| {
        pair[0].starts_with("error[E") || pair[0].starts_with("error") && pair[1].contains("--> ")
    };
    lines.windows(2).find(is_about_code).map(|pair| pair[0].to_owned())
}

pub(super) fn is_from_outside(status: &str) -> bool {
    ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"].iter().any(|signal| status.contains(signal))
}

/// Whether the machine, and not the code, may be why tests failed.
pub(super) fn ran_out_of_room(log: &str) -> bool {
    log.contains("No space left on device")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crashed(log: &str) -> Option<String> {
        crashes(log).into_iter().find(|crash| !crash.is_from_outside).map(|crash| crash.name)
    }

    #[test]
    fn a_crash_is_seen_beside_a_named_failure_and_shown_output_is_no_failure() {
        let log = "     Running `a`\ntest one ... FAILED\nfailures:\ntest result: FAILED.\n\
            error: test failed, to rerun pass `--test a`\n     Running `b`\n\
            successes:\n---- two stdout ----\ntest result: ok.\n     Running `c`\n\
            test one ... FAILED\nerror: test failed, to rerun pass `--test c`\n";
        assert_eq!(Vec::from_iter(failures(log)), ["cargo test --test c", "one"]);
    }

    #[test]
    fn nextest_is_read_from_its_summary() {
        let log = "  TRY 1 FAIL [   0.006s] (1/6) p flaky
     Summary [   0.199s] 6 tests run: 2 passed, 4 failed, 1 skipped
        PASS [   0.006s] (1/6) p::all m::holds
   FLAKY 2/3 [   0.006s] p flaky
        SKIP [         ] (───) p ignored
     SIGKILL [   0.005s] (3/6) p starved
  TRY 2 ABRT [   0.005s] (4/6) p aborts
 FAIL + LEAK [   0.097s] (5/6) p::bin/q two words
     SIGSEGV [   0.097s] (6/6) p faults
error: test run failed";
        assert_eq!(Vec::from_iter(passed(log).into_keys()), ["flaky", "m::holds"]);
        assert_eq!(failed(log), ["aborts", "faults", "two words"]);
    }

    #[test]
    fn tests_are_named_in_either_harness_and_tied_to_their_targets() {
        let log = r#"{"executable":"/t/deps/a-1","target":{"name":"a","kind":["rlib"]}}
{"executable":"/t/deps/p_q-2","target":{"name":"p-q","kind":["test"],"src_path":"p.rs"}}
     Running `/t/deps/a-1`
test m::holds - should panic ... ok
test m::skipped ... ignored
     Running `/t/deps/p_q-2 --exact`
test drops      ... ok
test escapes    ... FAILED
test noisy ... chatter
failures:
---- noisy stdout ----
test result: FAILED. 1 passed"#;
        let found = format!("{:?}", passed(log));
        assert_eq!(found, r#"{"drops": {"--test=p-q"}, "m::holds": {"--lib"}}"#);
        assert_eq!(failed(log), ["escapes", "noisy"]);
        assert_eq!(crate_roots(log).last().unwrap(), PathBuf::from("p.rs"));
        assert!(!overflowed(log));
    }

    #[test]
    fn a_crash_is_a_kill_and_a_signal_from_outside_is_not() {
        let log = |signal| {
            "error: test failed, to rerun pass `-p a --lib`\n\nCaused by:\n".to_owned()
                + &format!("  process didn't exit successfully: `/t/a` (signal: {signal})")
        };
        assert_eq!(crashed(&log("6, SIGABRT")).unwrap(), "cargo test -p a --lib");
        assert_eq!(crashed(&log("9, SIGKILL: kill")), None);
        let panic = "error: test failed, to rerun pass `--test own`";
        assert_eq!(crashed(panic).unwrap(), "cargo test --test own");
        let overflow = format!("thread 'm::deep' (7) has overflowed its stack\n{}", log("6"));
        assert_eq!(crashed(&overflow).unwrap(), "m::deep");
    }

    #[test]
    fn only_an_error_in_the_code_makes_a_mutant_unviable() {
        let lint = "error: unused variable: `x`\n --> src/lib.rs:1:6\n";
        assert_eq!(compile_error(lint).unwrap(), "error: unused variable: `x`");
        let killed =
            "warning: a\n --> a.rs:1:1\nerror: could not compile `a`\n\nCaused by: SIGKILL";
        assert_eq!(compile_error(killed), None);
    }

    #[test]
    fn an_ignored_test_an_overflow_and_a_full_disk_are_each_told() {
        let log = "test a ... ignored, slow\ntest b ... ok\nthread 'main' has overflowed its stack\n\
               error: test failed, to rerun pass `--lib`";
        assert_eq!(["a", "b", "c"].map(|test| is_ignored(log, test)), [true, false, false]);
        assert_eq!((overflowed(log), crashed(log).unwrap()), (true, "cargo test --lib".into()));
        // Not in the assertion: printed, it would make a failure here look like a full disk.
        let full = "Error: No space left on device (os error 28)";
        assert_eq!([full, log].map(ran_out_of_room), [true, false]);
    }
}
