//! `junit.xml`: a sweep for a CI service, with each probe as a test.

use crate::{probe::Outcome, store::Manifest};

pub(crate) fn xml(run: &Manifest, outcomes: &[Outcome]) -> String {
    let failures = outcomes.iter().filter(|outcome| !outcome.passed()).count();
    let (program, seconds) = (escaped(&run.program), run.seconds.unwrap_or_default());
    let totals = format!(
        r#"name="{program}" tests="{}" failures="{failures}" errors="0" time="{seconds}""#,
        outcomes.len()
    );
    let (started, seed) = (escaped(run.started.trim_end_matches('Z')), run.setup.seed);
    let tests: String = outcomes.iter().map(|outcome| test(&program, outcome)).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {totals}>
  <testsuite {totals} timestamp="{started}">
    <properties><property name="seed" value="{seed}"/></properties>
{tests}  </testsuite>
</testsuites>
"#
    )
}

fn test(program: &str, outcome: &Outcome) -> String {
    let (name, text) = (outcome.probe.name(), escaped(&outcome.to_string()));
    let message = match outcome.unreached().next() {
        Some(mark) if outcome.tally.failed == 0 => outcome.complaint_about(mark),
        _ => outcome.score(),
    };
    let body = match outcome.passed() {
        true => format!("<system-out>{text}</system-out>"),
        false => format!(r#"<failure message="{}">{text}</failure>"#, escaped(&message)),
    };
    format!("    <testcase classname=\"{program}\" name=\"{name}\">{body}</testcase>\n")
}

/// XML has no way at all to write most control characters.
fn escaped(text: &str) -> String {
    let is_banned = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_banned, "\u{fffd}").replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
