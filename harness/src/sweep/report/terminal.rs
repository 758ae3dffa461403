//! A sweep's results for a terminal: every failure, and a screen at most of the rest.

use super::figure::{FigureView, closest};
use crate::{
    probe::Outcome,
    wording::{counted, printable, table},
};

/// Up to here, the probes that passed are told in full.
const SCREEN: usize = 20;
const MOST_CLOSE: usize = 10;

/// Failures come last, where the eye is when the run ends.
pub(crate) fn results(outcomes: &[Outcome], is_verbose: bool) -> String {
    let (passed, failed): (Vec<_>, Vec<_>) = outcomes.iter().partition(|one| one.passed());
    let mut text = String::from_iter(passed.iter().map(ToString::to_string));
    if passed.len() > 1 && text.lines().count() > SCREEN && !is_verbose {
        let row = |view: &FigureView| {
            let used = view.percent_used().map(FigureView::percent_label).unwrap_or_default();
            let (probe, figure) =
                (view.outcome.probe.name().to_owned(), view.figure().name.clone());
            [used, probe, figure, view.worst(), view.scaled.demand()].map(|it| printable(&it))
        };
        let rows = Vec::from_iter(closest(outcomes).iter().take(MOST_CLOSE).map(row));
        let lead = if rows.is_empty() { "" } else { " Closest to their limits:" };
        let count = counted(passed.len() as u64, "probe");
        text = format!("ok    {count}, which --verbose lists.{lead}\n{}", table("      ", &rows));
    }
    text + &String::from_iter(failed.iter().map(ToString::to_string))
}
