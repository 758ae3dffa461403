//! `summary.csv`: one row for each figure.

use std::io::{self, Write};

use crate::{
    probe::{Figure, Outcome, cell::Cells, figure::Limit, tally::FigureTally},
    wording::exact,
};

const HEADER: &str = "probe,figure,unit,cases,failed,min,median,p99,max,worst_case,limit";

pub(super) fn write(writer: impl Write, outcomes: &[Outcome]) -> io::Result<()> {
    let mut cells = Cells::new(writer);
    cells.header(HEADER.split(','))?;
    for outcome in outcomes {
        for (figure, tally) in outcome.figures() {
            row(&mut cells, outcome, figure, tally)?;
        }
        for (label, failed) in failures_of_no_figure(outcome) {
            let mut tally = FigureTally::default();
            tally.failed = failed;
            row(&mut cells, outcome, &Figure::new(label, ""), &tally)?;
        }
    }
    cells.finish().map(drop)
}

/// Without these rows, a script that sums `failed` would take a failed probe for a pass.
fn failures_of_no_figure(outcome: &Outcome) -> impl Iterator<Item = (String, u64)> {
    let tally = &outcome.tally;
    let faults = (tally.faulted > 0 || tally.figures.is_empty())
        .then(|| ("(other failures)".to_owned(), tally.faulted));
    let unreached = |mark| (format!("(not reached: {mark})"), tally.cases);
    faults.into_iter().chain(outcome.unreached().map(unreached))
}

fn row(
    cells: &mut Cells<impl Write>,
    outcome: &Outcome,
    figure: &Figure,
    tally: &FigureTally,
) -> io::Result<()> {
    cells.text(outcome.probe.name())?;
    cells.text(&figure.name)?;
    cells.text(&figure.unit)?;
    cells.number(outcome.tally.cases)?;
    cells.number(tally.failed)?;
    for statistic in tally.statistics().map_or([None; 4], |all| all.map(Some)) {
        cells.optional(statistic)?;
    }
    cells.optional(tally.worst.first().map(|worst| worst.case))?;
    match figure.limit {
        Limit::None => cells.text("")?,
        Limit::AtMost { high } => cells.number(exact(high))?,
        other => cells.text(&other.to_string())?,
    }
    cells.end_row()
}
