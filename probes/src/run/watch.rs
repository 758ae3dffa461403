//! What one check of a scene has seen.

use std::fmt;

use firkin_harness::Value;

use crate::scene::Check;
use crate::simulation::Sample;

pub struct Watch<'a> {
    pub check: &'a Check,
    /// The run's last tick.
    end: u32,
    range: Option<[Value; 2]>,
    pub first_failure: Option<(u32, Value)>,
}

impl<'a> Watch<'a> {
    pub fn new(check: &'a Check, end: u32) -> Self {
        Self { check, end, range: None, first_failure: None }
    }

    /// Whether it has neither failed nor been seen to its last tick.
    pub fn is_undecided(&self) -> bool {
        let is_cut_short = self.check.ticks.is_some_and(|[_, last]| self.end < last);
        self.first_failure.is_none() && (self.range.is_none() || is_cut_short)
    }

    pub fn see(&mut self, tick: u32, sample: &Sample) {
        if !self.check.covers(tick) {
            return;
        }
        let value = sample.column(self.check.column);
        let [least, most] = self.range.get_or_insert([value; 2]);
        if value.to_f64() < least.to_f64() {
            *least = value;
        } else if value.to_f64() > most.to_f64() {
            *most = value;
        }
        if !self.check.allows(value.to_f64()) {
            self.first_failure.get_or_insert((tick, value));
        }
    }
}

impl fmt::Display for Watch<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let check = self.check;
        let Some([least, most]) = self.range else {
            return write!(formatter, "NOT REACHED  {check}: the run ended before its first tick");
        };
        let verdict = match self.first_failure {
            Some(_) => "FAILED",
            None if self.is_undecided() => "NOT FINISHED",
            None => "held",
        };
        write!(formatter, "{verdict}  {check}: from {least} to {most}")?;
        for (name, bound) in [("min", check.min), ("max", check.max)] {
            bound.map_or(Ok(()), |bound| write!(formatter, ", {name} {bound}"))?;
        }
        if self.is_undecided() {
            write!(formatter, "; the run ended at tick {}, before its last", self.end)?;
        }
        self.first_failure.map_or(Ok(()), |(tick, value)| {
            write!(formatter, "; first broken at tick {tick}, by {value}")
        })
    }
}
