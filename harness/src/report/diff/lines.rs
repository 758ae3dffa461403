//! Words the comparison of what a command printed.

use super::{Findings, Section, Sides, signed};
use crate::{
    diff::{Verdict, lines::LinesDiff},
    wording::{counted, grouped},
};

pub(super) fn findings(diff: &LinesDiff, sides: Sides) -> Findings {
    let (lines, figures) = (counted(diff.lines, "line"), counted(diff.numbers, "figure"));
    let moved = match diff.moved {
        0 => String::new(),
        moved => format!(", {} moved", grouped(moved)),
    };
    let summary = match diff.verdict() {
        Verdict::Identical => format!("{lines}, {figures} compared"),
        _ => format!(
            "{} of {figures} in {} of {lines}; {} added, {} removed{moved}",
            grouped(diff.changed_numbers),
            grouped(diff.changed_lines),
            counted(diff.lone[1], "line"),
            grouped(diff.lone[0])
        ),
    };
    let is_unstable = sides == Sides::OneArmTwice && diff.verdict() != Verdict::Identical;
    let notes = [
        (diff.ignored > 0).then(|| {
            format!("--ignore dropped {} of the two outputs", counted(diff.ignored, "line"))
        }),
        (diff.respelled > 0).then(|| {
            format!(
                "In {} the same values are written another way",
                counted(diff.respelled, "line")
            )
        }),
        diff.is_reordered.then(|| match diff.moved {
            0 => "The lines came in another order".into(),
            _ => "If the order of the lines means nothing, end the command with | sort".into(),
        }),
        is_unstable.then(|| {
            "If these lines are timings or the like, drop them with --ignore REGEX".into()
        }),
    ];
    let sections = [
        numbers(diff),
        listed("Added lines", diff.lone[1], &diff.first_lone[1]),
        listed("Removed lines", diff.lone[0], &diff.first_lone[0]),
        listed("Moved lines", diff.moved, &diff.first_moved),
    ];
    Findings {
        summary,
        notes: notes.into_iter().flatten().collect(),
        sections: sections.into_iter().flatten().collect(),
    }
}

fn numbers(diff: &LinesDiff) -> Option<Section> {
    let mut table = vec![["line", "text", "A", "B", "ULPs"].map(String::from).to_vec()];
    for change in &diff.first_changes {
        let [a, b] = change.values.clone();
        table.push(vec![
            change.line.to_string(),
            change.text.clone(),
            a,
            b,
            change.ulps.map(grouped).unwrap_or_default(),
        ]);
    }
    let facts = [
        more(diff.changed_numbers, diff.first_changes.len(), "diff.csv"),
        diff.largest.map(|change| format!("Largest change: {}", signed(change))),
        diff.most_ulps.map(|ulps| format!("Largest change in ULPs: {}", grouped(ulps))),
    ];
    let facts = facts.into_iter().flatten().collect();
    (diff.changed_numbers > 0).then(|| Section {
        title: "Changed figures".into(),
        table,
        facts,
        ..Section::default()
    })
}

fn listed(title: &str, all: u64, shown: &[(u64, String)]) -> Option<Section> {
    let lines = shown.iter().map(|(line, text)| format!("line {line}: {text}"));
    let facts = lines.chain(more(all, shown.len(), "changes.csv")).collect();
    (all > 0).then(|| Section { title: title.into(), facts, ..Section::default() })
}

fn more(all: u64, shown: usize, file: &str) -> Option<String> {
    let rest = all - shown as u64;
    (rest > 0).then(|| format!("and {} more, in {file}", grouped(rest)))
}
