//! `index.html`: a sweep as one page that needs no network.

pub(crate) mod features;
pub(crate) mod figure;
pub(crate) mod junit;
pub(crate) mod kinds;
pub(crate) mod markdown;
pub(crate) mod terminal;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use askama::Template;
use rayon::prelude::*;

use super::verdict::verdict;
use crate::{
    page::histogram::Chart,
    probe::{
        Outcome,
        tally::{FAILURES_KEPT, Failure},
    },
    store::{Manifest, view_name},
    wording::{counted, grouped},
};
use figure::{FigureView, closest};

const MOST_CLOSE: usize = 12;
/// Up to so many, the probes that passed are shown open.
const FEW_PROBES: usize = 3;

/// The probe and the case of each view that the folder has.
pub(crate) type Views = BTreeSet<(String, u64)>;

/// What was written after the results, for the report to link to.
#[derive(Default)]
pub(crate) struct Links {
    pub views: Views,
    pub examples: kinds::Examples,
    /// Of some failures, by their probe and case.
    pub inputs: BTreeMap<(String, u64), String>,
    /// By probe.
    pub shrunk: BTreeMap<String, ShrunkCase>,
}

pub(crate) struct ShrunkCase {
    /// Each is a sentence, and perhaps a command or a path that follows it.
    pub facts: Vec<(String, Option<String>)>,
    pub scene: Option<String>,
}

pub(crate) fn kinds_of(outcome: &Outcome, links: &Links) -> kinds::Table {
    kinds::Table::new(outcome.probe.name(), &outcome.kinds(), &links.examples, |_, case| {
        kinds::Replay { command: outcome.replay_command(case), file: None }
    })
}

/// The cases that the report names, most urgent first: each figure's worst, then its next worst.
pub(crate) fn cases_to_view(outcome: &Outcome) -> Vec<u64> {
    let mut figures = Vec::from_iter(FigureView::all(outcome));
    figures.sort_by_key(|view| Reverse(view.urgency()));
    let ranked = figures.iter().flat_map(|view| view.tally.worst.iter().enumerate());
    let mut cases: Vec<_> =
        ranked.map(|(rank, it)| (!it.severity.fails(), rank, it.case)).collect();
    let failures = outcome.tally.first_failures(FAILURES_KEPT);
    cases.extend(failures.iter().map(|failure| (false, 1, failure.case)));
    cases.sort_by_key(|&(holds, rank, _)| (holds, rank));
    let mut seen = BTreeSet::new();
    cases.into_iter().map(|(.., case)| case).filter(|&case| seen.insert(case)).collect()
}

/// Renders the page, drawing the charts on every core.
pub(crate) fn page(run: &Manifest, outcomes: &[Outcome], links: &Links) -> String {
    let sections: Vec<_> = outcomes.par_iter().map(|it| Section::new(run, it, links)).collect();
    let (rest, failed): (Vec<_>, Vec<_>) = sections.iter().partition(|section| section.passed);
    let mut areas = BTreeMap::<_, Vec<_>>::new();
    for &section in &rest {
        areas.entry(&*section.outcome.probe.spec.area).or_default().push(section);
    }
    let with_section =
        |view: FigureView<'_>| rest.iter().copied().find(|it| it.name == view.outcome.probe.name());
    let page = Page {
        run,
        passed: run.passed == Some(true),
        verdict: verdict(run, outcomes),
        failed,
        closest: closest(outcomes).into_iter().take(MOST_CLOSE).filter_map(with_section).collect(),
        is_open: rest.len() <= FEW_PROBES,
        areas,
    };
    page.render().expect("rendering into a string cannot fail")
}

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    run: &'a Manifest,
    passed: bool,
    verdict: String,
    failed: Vec<&'a Section<'a>>,
    closest: Vec<&'a Section<'a>>,
    /// The probes that passed.
    areas: BTreeMap<&'a str, Vec<&'a Section<'a>>>,
    is_open: bool,
}

impl Page<'_> {
    fn most_used(sections: &[&Section]) -> Option<u64> {
        sections.iter().filter_map(|it| it.tightest.as_ref()?.percent_used()).max()
    }
}

/// One probe.
#[derive(Template)]
#[template(path = "probe.html")]
struct Section<'a> {
    outcome: &'a Outcome,
    name: &'a str,
    passed: bool,
    /// With one case there is no distribution to show.
    is_single: bool,
    /// Whether its table has only the notable rows.
    is_sparse: bool,
    figures: Vec<(FigureView<'a>, Option<Chart>)>,
    tightest: Option<FigureView<'a>>,
    failures: Vec<Failure>,
    kinds: kinds::Table,
    features: Option<features::Matrix<'a>>,
    shrunk: Option<&'a ShrunkCase>,
    links: &'a Links,
}

impl<'a> Section<'a> {
    fn new(run: &Manifest, outcome: &'a Outcome, links: &'a Links) -> Self {
        let with_chart = |view: FigureView<'a>| {
            let chart = view.chart();
            (view, chart)
        };
        Section {
            outcome,
            name: outcome.probe.name(),
            passed: outcome.passed(),
            is_single: outcome.tally.cases == 1,
            is_sparse: run.setup.is_sparse(outcome.tally.cases),
            figures: FigureView::all(outcome).map(with_chart).collect(),
            tightest: FigureView::tightest(outcome),
            failures: outcome.tally.first_failures(FAILURES_KEPT),
            kinds: kinds_of(outcome, links),
            features: outcome.coverage().map(features::Matrix::new),
            shrunk: links.shrunk.get(outcome.probe.name()),
            links,
        }
    }

    fn inputs_of(&self, case: u64) -> Option<&String> {
        self.links.inputs.get(&(self.name.to_owned(), case))
    }

    fn shrink_command(&self) -> Option<String> {
        let (launcher, case) = (self.outcome.launcher.of("shrink"), self.failures.first()?.case);
        Some(format!("{launcher} {} {case} --seed {}", self.name, self.outcome.seed))
    }

    fn view_of(&self, case: u64) -> Option<String> {
        self.links.views.contains(&(self.name.to_owned(), case)).then(|| view_name(self.name, case))
    }

    /// The most urgent of its cases that has one.
    fn first_view(&self) -> Option<String> {
        cases_to_view(self.outcome).into_iter().find_map(|case| self.view_of(case))
    }

    fn marks(&self) -> impl Iterator<Item = (&str, String)> {
        let reached = self.outcome.tally.marks.iter().filter(|(_, count)| **count > 0);
        reached.map(|(mark, &count)| (mark.as_str(), counted(count, "case")))
    }

    fn unlisted_failures(&self) -> Option<String> {
        let unlisted = self.outcome.tally.failed - self.failures.len() as u64;
        (unlisted > 0).then(|| counted(unlisted, "more failure"))
    }
}
