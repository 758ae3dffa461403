//! The parts of the survival report that are plain tables and sentences.

use std::collections::{BTreeMap, BTreeSet};

use super::VERDICTS;
use crate::{
    mutants::{
        Counts, Findings, Mutant, News, Pinning, Route, Row, RuleFindings, Verdict,
        folder::MutationRun,
    },
    page::section::Section,
    wording::{counted, grouped},
};

/// `None` if there are no rows.
fn table(title: &str, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Option<Section> {
    let header = header.iter().map(|&cell| cell.to_owned()).collect();
    let table: Vec<_> = [header].into_iter().chain(rows).collect();
    (table.len() > 1).then(|| Section { title: title.into(), table, ..Section::default() })
}

fn cells(counts: &Counts) -> [String; 7] {
    VERDICTS.map(|verdict| grouped(counts.get(verdict)))
}

const COUNTS: [&str; 7] =
    ["killed", "timeout", "survived", "equivalent", "tolerated", "unviable", "unbuilt"];

pub(super) fn flags(findings: &Findings) -> Option<Section> {
    let (title, facts) = ("Wrong in the catalogue".into(), findings.flags());
    (!facts.is_empty()).then(|| Section { title, facts, ..Section::default() })
}

pub(super) fn loose_constants(findings: &Findings) -> Option<Section> {
    let row = |it: &Mutant| {
        let name = it.name.rsplit_once(": double ").map_or(&*it.name, |(_, name)| name);
        vec![name.to_owned(), format!("{}:{}", it.file, it.start.line)]
    };
    let mut section =
        table("Parameters with no case", &["constant", "at"], findings.loose_constants().map(row))?;
    section.facts.push("No check notices if one of these is halved or doubled.".into());
    Some(section)
}

pub(super) fn unbuilt(findings: &Findings) -> Option<Section> {
    let counts = findings.modules().into_iter().map(|(file, it)| (file, it.get(Verdict::Unbuilt)));
    let rows =
        counts.filter(|(_, count)| *count > 0).map(|(file, it)| vec![file.into(), grouped(it)]);
    let mut section = table("Left out by cfg", &["file", "mutants"], rows)?;
    section
        .facts
        .push("These were not tested: they need other features, or another platform.".into());
    Some(section)
}

pub(super) fn discounted(findings: &Findings) -> Option<Section> {
    let tests = BTreeSet::from_iter(findings.rows.iter().flat_map(|row| &row.judgement.discounted));
    let rows = tests.into_iter().map(|test| vec![test.clone()]);
    let mut section = table("Tests that cannot kill", &["test"], rows)?;
    section.facts.push("These fail when the unmutated code is only spelt differently.".into());
    Some(section)
}

pub(super) fn rebuilt(findings: &Findings) -> Option<Section> {
    let mut counts = BTreeMap::<_, u64>::new();
    for Row { mutant, judgement, .. } in &findings.rows {
        if let Some(cause) = &judgement.why_rebuilt {
            *counts.entry((&mutant.file, cause)).or_default() += 1;
        }
    }
    let rows =
        counts.into_iter().map(|((file, why), it)| vec![file.clone(), grouped(it), why.clone()]);
    table("Rebuilt, not switched", &["file", "mutants", "why"], rows)
}

pub(super) fn news(findings: &Findings, earlier: &MutationRun) -> Section {
    let News { survivors, mended } = findings.news_since(&earlier.findings());
    let row = |row: &Row, then: Option<Verdict>| {
        let then = then.map_or("not tried".into(), |verdict| verdict.to_string());
        vec![row.mutant.name.clone(), then, row.judgement.verdict.to_string()]
    };
    let rows = (survivors.iter().map(|(one, then)| row(one, *then)))
        .chain(mended.iter().map(|one| row(one, Some(Verdict::Survived))));
    let (new, gone) = (counted(survivors.len() as u64, "new survivor"), mended.len() as u64);
    Section {
        title: format!("Since the run of {}", earlier.manifest.started),
        facts: vec![format!("{new}; {} dealt with.", counted(gone, "earlier survivor"))],
        ..table("", &["mutant", "then", "now"], rows).unwrap_or_default()
    }
}

/// The rules that the run says something of.
pub(super) fn rules(rules: &[RuleFindings]) -> Option<Section> {
    let (untried, tried): (Vec<_>, Vec<_>) =
        rules.iter().partition(|rule| rule.pinning == Pinning::Untried);
    let row = |one: &&RuleFindings| {
        let [killed, timeout, survived, ..] = cells(&one.counts);
        vec![one.rule.id.clone(), one.state().into(), killed, timeout, survived, one.checks()]
    };
    let header = ["rule", "state", "killed", "timeout", "survived", "pinned by"];
    let mut section = table("Rules", &header, tried.iter().map(row))?;
    if !untried.is_empty() {
        section.facts.push(format!("Not tried: {}.", counted(untried.len() as u64, "rule")));
    }
    Some(section)
}

pub(super) fn modules(findings: &Findings) -> Option<Section> {
    let row = |(file, counts): (&str, Counts)| [&[file.to_owned()], &cells(&counts)[..]].concat();
    table("Modules", &[&["file"], &COUNTS[..]].concat(), findings.modules().into_iter().map(row))
}

/// The mutants that have this `verdict` on the catalogue's word, each with its evidence.
pub(super) fn excused(findings: &Findings, verdict: Verdict, title: &str) -> Option<Section> {
    let rows = findings.rows.iter().filter(|row| row.judgement.verdict == verdict);
    let fact = |Row { mutant, judgement, .. }: &Row| {
        let reason = Vec::from_iter(mutant.equivalent.as_ref()?.split_whitespace()).join(" ");
        let bound = mutant.bound.map(|it| format!(", up to {it:?}")).unwrap_or_default();
        let evidence = match &judgement.evidence {
            Some(evidence) => evidence.to_string(),
            None if judgement.route == Route::Trusted => "not tried".into(),
            None => "no witness was looked for".into(),
        };
        Some(format!("{}{bound} ({evidence}). {reason}", mutant.name))
    };
    let (title, facts) = (title.into(), Vec::from_iter(rows.filter_map(fact)));
    (!facts.is_empty()).then(|| Section { title, facts, ..Section::default() })
}

pub(super) fn stopped(findings: &Findings) -> Option<Section> {
    let rows = findings.rows.iter().filter(|row| row.judgement.verdict == Verdict::Timeout);
    let row = |row: &Row| Some(vec![row.mutant.name.clone(), row.judgement.detail.clone()?]);
    table("Stopped", &["mutant", "why"], rows.filter_map(row))
}

pub(super) fn idle(findings: &Findings, tests: &BTreeSet<String>) -> Option<Section> {
    let rows = findings.idle(tests).into_iter().map(|test| vec![test.to_owned()]);
    let mut section = table("Checks that killed nothing", &["check"], rows)?;
    let caveat = "A mutant's run ends at the first failing test program, so these may not have had \
                  a turn at every mutant.";
    section.facts.push(caveat.into());
    Some(section)
}
