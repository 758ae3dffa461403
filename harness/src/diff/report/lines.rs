//! Words the comparison of what a command printed and wrote.

use super::{Findings, Sides, signed};
use crate::{
    diff::{Verdict, lines::LinesDiff, outputs::OutputsDiff},
    page::section::Section,
    wording::{counted, grouped, named},
};

const MOST_FILES: usize = 20;

pub(super) fn findings(whole: &OutputsDiff, sides: Sides) -> Findings {
    let diff = &whole.lines;
    let (lines, figures) = (counted(diff.lines, "line"), counted(diff.numbers, "figure"));
    let moved = match diff.moved {
        0 => String::new(),
        moved => format!(", {} moved", grouped(moved)),
    };
    let files = |count: u64, start: &str, noun: &str| match count {
        0 => String::new(),
        _ => format!("{start}{}", counted(count, noun)),
    };
    let (written, changed) = (
        files(whole.files, ", ", "file"),
        files(whole.changed_files.len() as u64, "; also ", "whole file"),
    );
    let summary = match whole.verdict() {
        Verdict::Identical => format!("{lines}, {figures}{written} compared"),
        _ => format!(
            "{} of {figures} in {} of {lines}; {} added, {} removed{moved}{changed}",
            grouped(diff.changed_numbers),
            grouped(diff.changed_lines),
            counted(diff.lone[1], "line"),
            grouped(diff.lone[0])
        ),
    };
    let is_unstable = sides == Sides::OneArmTwice && whole.verdict() != Verdict::Identical;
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
            _ => "If the order of the lines means nothing, give --any-order".into(),
        }),
        is_unstable.then(|| {
            "If these are timings or the like, use --redact REGEX, --ignore REGEX or --ignore-file GLOB".into()
        }),
        named(&whole.recompiled).map(|names| format!("Compiled code is not compared: {names}")),
    ];
    let sections = [
        numbers(diff),
        listed("Added lines", diff.lone[1], &diff.first_lone[1]),
        listed("Removed lines", diff.lone[0], &diff.first_lone[0]),
        listed("Moved lines", diff.moved, &diff.first_moved),
        whole_files(whole),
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
            change.place.clone(),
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

fn listed(title: &str, all: u64, shown: &[(String, String)]) -> Option<Section> {
    let lines = shown.iter().map(|(line, text)| format!("line {line}: {text}"));
    let facts = lines.chain(more(all, shown.len(), "changes.csv")).collect();
    (all > 0).then(|| Section { title: title.into(), facts, ..Section::default() })
}

fn whole_files(OutputsDiff { changed_files: all, .. }: &OutputsDiff) -> Option<Section> {
    let shown = &all[..all.len().min(MOST_FILES)];
    let files = shown.iter().map(|(name, change)| format!("{}: {name}", change.word()));
    let facts = files.chain(more(all.len() as u64, shown.len(), "changes.csv")).collect();
    (!all.is_empty()).then(|| Section {
        title: "Written files".into(),
        facts,
        ..Section::default()
    })
}

fn more(all: u64, shown: usize, file: &str) -> Option<String> {
    let rest = all - shown as u64;
    (rest > 0).then(|| format!("and {} more, in {file}", grouped(rest)))
}
