//! Runs the old failures of a figure that now holds. Each night has other cases, so that it holds
//! proves little.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    time::Duration,
};

use super::night::{Night, Point};
use crate::{
    error::Error,
    probe::Probe,
    sweep::hunt::{self, Trial, Trier},
};

pub(crate) enum Replayed<'a> {
    Holds,
    Fails {
        night: &'a Night,
        case: u64,
        why: String,
    },
    /// For this reason.
    ProvesNothing(&'static str),
}

/// Replays the cases of one probe, each at most once.
pub(crate) struct Retrial<'p> {
    probe: &'p Probe,
    timeout: Duration,
    /// By seed and case.
    tried: BTreeMap<(u64, u64), Trial>,
}

impl<'p> Retrial<'p> {
    pub fn new(probe: &'p Probe, timeout: Duration) -> Self {
        Retrial { probe, timeout, tried: BTreeMap::new() }
    }

    /// Any night's failure that still fails; or else what came of the last night's.
    pub fn of<'a>(&mut self, points: &[Point<'a>]) -> Result<Option<Replayed<'a>>, Error> {
        let mut last = None;
        for &point in points.iter().rev().filter(|point| point.fails()) {
            match self.of_night(point)? {
                fails @ Replayed::Fails { .. } => return Ok(Some(fails)),
                other => last = last.or(Some(other)),
            }
        }
        Ok(last)
    }

    fn of_night<'a>(&mut self, Point { night, reading }: Point<'a>) -> Result<Replayed<'a>, Error> {
        let (figures, old) = (&self.probe.spec.figures, &reading.figure);
        let place = figures.iter().position(|figure| figure.name == old.name);
        if reading.is_declared && place.is_none() {
            return Ok(Replayed::ProvesNothing("the probe no longer has this figure"));
        } else if reading.failure.is_none() {
            return Ok(Replayed::ProvesNothing("there is no case to replay"));
        }
        let mut trials = Vec::new();
        for (case, inputs) in &reading.named {
            let trial = self.replay(night.run.setup.seed, *case)?.clone();
            let now = trial.inputs.map(|digest| format!("{digest:016x}"));
            if inputs.as_ref().zip(now).is_some_and(|(then, now)| *then != now) {
                return Ok(Replayed::ProvesNothing(
                    "the generator no longer makes the cases that failed",
                ));
            }
            trials.push(trial);
        }
        let fails = |it: &&Trial| place.map_or(it.has_faults, |place| it.severities[place].fails());
        let breaks_the_old_limit =
            |it: &Trial| place.is_some_and(|place| old.limit.severity(it.values[place]).fails());
        Ok(match trials.iter().find(fails) {
            Some(Trial { point, why, .. }) => {
                Replayed::Fails { night, case: point.index, why: why.clone().unwrap_or_default() }
            }
            None if trials.iter().any(breaks_the_old_limit) => {
                Replayed::ProvesNothing("the case that failed holds only against a looser limit")
            }
            None => Replayed::Holds,
        })
    }

    fn replay(&mut self, seed: u64, case: u64) -> Result<&Trial, Error> {
        Ok(match self.tried.entry((seed, case)) {
            Entry::Occupied(tried) => tried.into_mut(),
            // On a thread of its own, since one that hangs is left behind.
            Entry::Vacant(new) => new.insert(
                Trier::new(self.probe, seed, 1, self.timeout)?.one(hunt::Point::of_sweep(case)),
            ),
        })
    }
}
