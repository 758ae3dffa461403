//! Past sweeps, figure by figure: what fails, since when, and what no longer does.

pub(crate) mod command;
mod night;
mod report;
mod retrial;

use std::collections::BTreeSet;

use crate::probe::Figure;
use night::Reading;
pub(crate) use night::{Night, Point};
pub(crate) use retrial::{Replayed, Retrial};

/// For so many runs of its probe, a figure that has stopped failing is still news.
const RUNS_OF_NEWS: usize = 7;

/// One figure of one probe, in every run that has it, oldest first.
pub(crate) struct Series<'a> {
    pub probe: &'a str,
    pub points: Vec<Point<'a>>,
    /// What came of running its old failures again, if it now holds.
    pub replayed: Option<Replayed<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    New,
    StillFailing,
    /// It held later, but not in a fair test, or its old failures cannot be replayed.
    NotSeenAgain,
    /// It held later in a fair test, and its old failures hold when replayed.
    Mended,
}

/// The last unbroken run of failures in a series.
pub(crate) struct Spell<'a> {
    pub state: State,
    pub held_before: Option<Point<'a>>,
    pub first: Point<'a>,
    pub last: Point<'a>,
    pub held_after: Option<Point<'a>>,
}

/// In the order of the latest run that has each probe. `nights` are oldest first.
pub(crate) fn series(nights: &[Night]) -> Vec<Series<'_>> {
    let (mut all, mut probes) = (Vec::new(), BTreeSet::new());
    for (probe, latest) in nights.iter().rev().flat_map(|night| &night.readings) {
        if !probes.insert(probe) {
            continue;
        }
        let runs: Vec<_> = nights.iter().filter_map(|it| Some((it, it.of(probe)?))).collect();
        for Reading { figure, is_declared, .. } in latest {
            let points = runs.iter().filter_map(|&(night, readings)| {
                let reading = readings.iter().find(|it| it.figure.name == figure.name)?;
                Some(Point { night, reading })
            });
            let points: Vec<_> = points.collect();
            if *is_declared || points.iter().any(Point::fails) {
                all.push(Series { probe, points, replayed: None });
            }
        }
    }
    all
}

impl<'a> Series<'a> {
    pub fn latest(&self) -> Point<'a> {
        self.points[self.points.len() - 1]
    }

    pub fn figure(&self) -> &'a Figure {
        &self.latest().reading.figure
    }

    pub fn spell(&self) -> Option<Spell<'a>> {
        let end = self.points.iter().rposition(Point::fails)?;
        let start =
            self.points[..end].iter().rposition(|it| !it.fails()).map_or(0, |held| held + 1);
        let (last, after) = (self.points[end], &self.points[end + 1..]);
        let is_a_fair_test = |later: &Point| {
            !later.night.has_the_code_of(last.night)
                && later.reading.cases >= last.reading.cases / 2
                && later.reading.figure.limit == last.reading.figure.limit
        };
        let is_replayed = matches!(self.replayed, Some(Replayed::Holds));
        let state = match after.len() {
            0 if start == end => State::New,
            0 => State::StillFailing,
            _ if matches!(self.replayed, Some(Replayed::Fails { .. })) => State::StillFailing,
            runs if runs > RUNS_OF_NEWS && after.iter().any(is_a_fair_test) => return None,
            _ if is_replayed && after.iter().any(is_a_fair_test) => State::Mended,
            _ => State::NotSeenAgain,
        };
        let held_before = start.checked_sub(1).map(|held| self.points[held]);
        let held_after = after.first().copied();
        Some(Spell { state, held_before, first: self.points[start], last, held_after })
    }
}

#[cfg(test)]
mod tests;
