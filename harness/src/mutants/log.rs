//! Reads what `cargo test --verbose` printed: which tests ran, and why it failed.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

#[derive(Deserialize)]
struct Artifact {
    executable: String,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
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
            let mut running = artifacts.iter().filter(|it| line.contains(&it.executable));
            flag = running.next().map(|Artifact { target, .. }| match target.kind.concat() {
                kind if kind.contains("lib") || kind == "proc-macro" => "--lib".into(),
                kind => format!("--{kind}={}", target.name),
            });
        } else if let Some((name, "ok")) = result_in(line) {
            tests.entry(name.to_owned()).or_default().extend(flag.clone());
        }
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
    // A test that prints past the capture can break its result's line, but not this heading.
    let headings =
        log.lines().filter_map(|it| it.strip_prefix("---- ")?.strip_suffix(" stdout ----"));
    let names: BTreeSet<_> = results.map(|(name, _)| name).chain(headings).collect();
    names.into_iter().map(String::from).collect()
}

/// The test, or else the test target, that crashed. `None` if none did, or if it was killed from
/// outside, say when the machine ran out of memory.
pub(super) fn crashed(log: &str) -> Option<String> {
    let status = log.lines().rfind(|line| line.contains("process didn't exit successfully"));
    // There is no such line for a program with a `main` of its own that panics.
    if status.is_some_and(is_from_outside) {
        return None;
    }
    let target = log.split_once("test failed, to rerun pass `")?.1.split('`').next()?;
    let overflow = log.lines().find(|line| line.ends_with("has overflowed its stack"));
    let thread = overflow.and_then(|line| line.split('\'').nth(1));
    Some(match thread.filter(|name| *name != "main" && !name.starts_with('<')) {
        Some(test) => test.to_owned(),
        None => format!("cargo test {target}"),
    })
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

    #[test]
    fn tests_are_named_in_either_harness_and_tied_to_their_targets() {
        let log = r#"{"executable":"/t/deps/a-1","target":{"name":"a","kind":["rlib"]}}
{"executable":"/t/deps/p_q-2","target":{"name":"p-q","kind":["test"]}}
     Running `/t/deps/a-1`
test m::holds - should panic ... ok
test m::skipped ... ignored
     Running `/t/deps/p_q-2 --exact`
test drops      ... ok
test escapes    ... FAILED
test noisy ... chatter
---- noisy stdout ----
test result: FAILED. 1 passed"#;
        let found = format!("{:?}", passed(log));
        assert_eq!(found, r#"{"drops": {"--test=p-q"}, "m::holds": {"--lib"}}"#);
        assert_eq!(failed(log), ["escapes", "noisy"]);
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
