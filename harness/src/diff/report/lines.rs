//! Words the comparison of what a command printed and wrote.

use super::{Findings, Sides, curves, signed};
use crate::{
    diff::{
        Tolerance, Verdict,
        changes::{Changes, Plot},
        number::Width,
        outputs::OutputsDiff,
    },
    page::section::{Picture, Section},
    wording::{counted, grouped, named, rounded},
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
        Verdict::Tolerated => {
            format!(
                "{} of {figures} moved, all within {}",
                grouped(diff.changes.count),
                whole.tolerance
            )
        }
        _ => format!(
            "{} of {figures} in {} of {lines}; {} added, {} removed{moved}{changed}",
            grouped(diff.changes.count),
            grouped(diff.changed_lines),
            counted(diff.lone[1], "line"),
            grouped(diff.lone[0])
        ),
    };
    let is_unstable = sides == Sides::OneArmTwice && !whole.verdict().holds();
    let Changes { count, tolerated, .. } = diff.changes;
    let notes = [
        (whole.tolerance.is_given() && count > 0 && !whole.verdict().holds()).then(|| {
            format!("Within {}: {} of the figures that changed. Beyond it: {}", whole.tolerance, grouped(tolerated), grouped(count - tolerated))
        }),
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
        numbers(&diff.changes, whole.tolerance),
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

fn numbers(changes: &Changes, tolerance: Tolerance) -> Option<Section> {
    let header = ["line", "figure", "A", "B", "of its scale", "ULPs", "tolerance"];
    let mut table = vec![header.map(String::from).to_vec()];
    for change in &changes.kept {
        let ([a, b], of) =
            (change.values.clone(), if change.width == Width::Narrow { " (f32)" } else { "" });
        table.push(vec![
            change.place.clone(),
            change.name.clone(),
            a,
            b,
            change.share.map(percent).unwrap_or_default(),
            change.ulps.map(|ulps| format!("{}{of}", grouped(ulps))).unwrap_or_default(),
            if change.is_tolerated { "within" } else { "beyond" }.into(),
        ]);
    }
    table
        .iter_mut()
        .for_each(|row| row.truncate(header.len() - usize::from(!tolerance.is_given())));
    let facts = [
        more(changes.count, changes.kept.len(), "diff.csv"),
        changes.largest.map(|change| format!("Largest change: {}", signed(change))),
        changes.most_ulps.map(|ulps| format!("Largest change in ULPs: {}", grouped(ulps))),
    ];
    (changes.count > 0).then(|| Section {
        title: "Changed figures, the largest first".into(),
        table,
        facts: facts.into_iter().flatten().collect(),
        charts: changes.plots.iter().filter_map(pictures).flatten().collect(),
        ..Section::default()
    })
}

/// A small share reads better without its hundred.
fn percent(share: f64) -> String {
    match share {
        f64::INFINITY => "not finite".into(),
        0.0001.. => format!("{}%", rounded(share * 100.0, 2)),
        _ => format!("{share:.1e}"),
    }
}

fn pictures(Plot { title, points, .. }: &Plot) -> Option<[Picture; 2]> {
    let parting = points.iter().find(|(_, [a, b])| a.to_bits() != b.to_bits()).or(points.first())?;
    curves::a_and_b(title, "in order", points, parting.0)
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
