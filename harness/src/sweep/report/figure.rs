//! One figure of one probe, as a report shows it.

use std::cmp::Reverse;

use crate::{
    page::histogram::Chart,
    probe::{
        Figure, Outcome, Value,
        figure::Limit,
        rounding::{brief, short},
        scale::Scaled,
        tally::{FigureTally, Worst},
    },
};

pub(crate) struct FigureView<'a> {
    pub outcome: &'a Outcome,
    pub scaled: Scaled,
    pub tally: &'a FigureTally,
}

/// Of each probe that passed, the figure that is nearest to its limit. The nearest come first.
pub(crate) fn closest(outcomes: &[Outcome]) -> Vec<FigureView<'_>> {
    let tightest = outcomes.iter().filter(|it| it.passed()).filter_map(FigureView::tightest);
    let mut all = Vec::from_iter(tightest.filter(|view| view.percent_used() > Some(0)));
    all.sort_by_key(|view| Reverse(view.percent_used()));
    all
}

impl<'a> FigureView<'a> {
    pub fn all(outcome: &'a Outcome) -> impl DoubleEndedIterator<Item = Self> {
        let view = move |(figure, tally)| FigureView {
            outcome,
            scaled: Scaled::new(figure, tally),
            tally,
        };
        Vec::from_iter(outcome.figures()).into_iter().map(view)
    }

    /// The figure that stands for a probe: one that failed, or else the one nearest to its limit,
    /// or else the first.
    pub fn tightest(outcome: &'a Outcome) -> Option<Self> {
        FigureView::all(outcome).rev().max_by_key(FigureView::urgency)
    }

    pub fn figure(&self) -> &Figure {
        &self.scaled.figure
    }

    pub fn urgency(&self) -> impl Ord + use<> {
        (self.tally.failed > 0, self.percent_used(), self.figure().limit != Limit::None)
    }

    /// Min, median, p99 and max.
    pub fn statistics(&self) -> [String; 4] {
        let shown = |value| short(self.figure().limit, self.scaled.value(value));
        self.tally.statistics().map(|all| all.map(shown)).unwrap_or_default()
    }

    /// One bar would say no more than the table does.
    pub fn chart(&self) -> Option<Chart> {
        let varies = self.tally.statistics().is_some_and(|[min, .., max]| min != max);
        varies.then(|| Chart::new(&self.scaled, self.tally)).flatten()
    }

    fn worst_value(&self) -> Option<Value> {
        Some(self.scaled.value(self.tally.worst.first()?.value?))
    }

    pub fn worst(&self) -> String {
        brief(self.figure(), self.worst_value())
    }

    pub fn show(&self, worst: &Worst) -> String {
        brief(self.figure(), worst.value.map(|value| self.scaled.value(value)))
    }

    /// How much of what the limit allows the worst case takes, where that has a meaning.
    pub fn percent_used(&self) -> Option<u64> {
        let worst = self.worst_value()?.to_f64();
        let (taken, allowed) = match self.figure().limit.bounds() {
            (None, Some(high)) => (worst, high),
            (Some(low), None) if low < 0.0 => (-worst, -low),
            (Some(low), Some(high)) => ((worst - low.midpoint(high)).abs(), (high - low) / 2.0),
            _ => return None,
        };
        (allowed > 0.0 && taken.is_finite()).then(|| (100.0 * taken / allowed).round() as u64)
    }

    pub fn percent_label(percent: u64) -> String {
        match percent {
            0..1000 => format!("{percent}%"),
            1000..100_000 => format!("{}×", percent / 100),
            _ => "> 999×".into(),
        }
    }
}
