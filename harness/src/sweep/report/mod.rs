//! `index.html`: a sweep as one page that needs no network.

pub(crate) mod features;
pub(crate) mod junit;
pub(crate) mod kinds;
pub(crate) mod markdown;

use std::{cmp::Reverse, collections::BTreeSet};

use askama::Template;
use rayon::prelude::*;

use super::verdict::verdict;
use crate::{
    page::histogram::Chart,
    probe::{
        Figure, Outcome, Value,
        figure::Limit,
        rounding::{brief, short},
        tally::{FAILURES_KEPT, Failure, FigureTally, Worst},
    },
    store::{Manifest, view_name},
    wording::{counted, grouped},
};

/// The probe and the case of each view that the folder has.
pub(crate) type Views = BTreeSet<(String, u64)>;

/// What was written after the results, for the report to link to.
#[derive(Default)]
pub(crate) struct Links {
    pub views: Views,
    pub examples: kinds::Examples,
}

pub(crate) fn kinds_of(outcome: &Outcome, links: &Links) -> kinds::Table {
    kinds::Table::new(outcome.probe.name(), &outcome.kinds(), &links.examples, |_, case| {
        kinds::Replay { command: outcome.replay_command(case), file: None }
    })
}

/// The cases that the report names, most urgent first: each figure's worst, then its next worst.
pub(crate) fn cases_to_view(outcome: &Outcome) -> Vec<u64> {
    let mut figures: Vec<_> =
        (outcome.figures()).map(|(figure, tally)| FigureView::new(figure, tally, true)).collect();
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
    let mut sections: Vec<_> = outcomes.par_iter().map(|it| Section::new(it, links)).collect();
    sections.sort_by_key(|section| (section.passed, section.is_single));
    let page =
        Page { run, passed: run.passed == Some(true), verdict: verdict(run, outcomes), sections };
    page.render().expect("rendering into a string cannot fail")
}

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    run: &'a Manifest,
    passed: bool,
    verdict: String,
    /// Failed probes first, then those of many cases.
    sections: Vec<Section<'a>>,
}

/// One probe.
struct Section<'a> {
    outcome: &'a Outcome,
    name: &'a str,
    passed: bool,
    /// With one case there is no distribution to show.
    is_single: bool,
    figures: Vec<FigureView<'a>>,
    failures: Vec<Failure>,
    kinds: kinds::Table,
    features: Option<features::Matrix<'a>>,
    views: &'a Views,
}

impl<'a> Section<'a> {
    fn new(outcome: &'a Outcome, links: &'a Links) -> Self {
        let is_single = outcome.tally.cases == 1;
        let view = |(figure, tally)| FigureView::new(figure, tally, is_single);
        Section {
            outcome,
            name: outcome.probe.name(),
            passed: outcome.passed(),
            is_single,
            figures: outcome.figures().map(view).collect(),
            failures: outcome.tally.first_failures(FAILURES_KEPT),
            kinds: kinds_of(outcome, links),
            features: outcome.coverage().map(features::Matrix::new),
            views: &links.views,
        }
    }

    fn view_of(&self, case: u64) -> Option<String> {
        self.views.contains(&(self.name.to_owned(), case)).then(|| view_name(self.name, case))
    }

    /// The most urgent of its cases that has one.
    fn first_view(&self) -> Option<String> {
        cases_to_view(self.outcome).into_iter().find_map(|case| self.view_of(case))
    }

    /// The figure that stands for the probe in the overview: one that failed, or else the one
    /// nearest to its limit, or else the first.
    fn tightest(&self) -> Option<&FigureView<'a>> {
        self.figures.iter().rev().max_by_key(|view| view.urgency())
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

struct FigureView<'a> {
    figure: &'a Figure,
    tally: &'a FigureTally,
    /// Min, median, p99 and max.
    statistics: [String; 4],
    chart: Option<Chart>,
}

impl<'a> FigureView<'a> {
    fn new(figure: &'a Figure, tally: &'a FigureTally, is_single: bool) -> Self {
        let statistics = tally.statistics();
        // One bar would say no more than the table does.
        let varies = !is_single && statistics.is_some_and(|[min, .., max]| min != max);
        let shown = |all: [Value; 4]| all.map(|value| short(figure.limit, value));
        FigureView {
            figure,
            tally,
            statistics: statistics.map(shown).unwrap_or_default(),
            chart: varies.then(|| Chart::new(figure, tally)).flatten(),
        }
    }

    fn urgency(&self) -> impl Ord + use<> {
        (self.tally.failed > 0, self.percent_used(), self.figure.limit != Limit::None)
    }

    fn worst_value(&self) -> Option<Value> {
        self.tally.worst.first()?.value
    }

    fn worst(&self) -> String {
        brief(self.figure, self.worst_value())
    }

    fn show(&self, worst: &Worst) -> String {
        brief(self.figure, worst.value)
    }

    /// How much of what the limit allows the worst case takes, where that has a meaning.
    fn percent_used(&self) -> Option<u64> {
        let worst = self.worst_value()?.to_f64();
        let (taken, allowed) = match self.figure.limit.bounds() {
            (None, Some(high)) => (worst, high),
            (Some(low), Some(high)) => ((worst - low.midpoint(high)).abs(), (high - low) / 2.0),
            _ => return None,
        };
        (allowed > 0.0 && taken.is_finite()).then(|| (100.0 * taken / allowed).round() as u64)
    }

    fn percent_label(percent: u64) -> String {
        match percent {
            0..1000 => format!("{percent}%"),
            1000..100_000 => format!("{}×", percent / 100),
            _ => "> 999×".into(),
        }
    }
}
