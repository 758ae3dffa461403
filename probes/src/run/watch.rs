//! What one check of a scene has seen.

use std::fmt;

use firkin_harness::Value;

use crate::scene::Check;
use crate::simulation::Sample;

pub struct Watch<'a> {
    pub check: &'a Check,
    pub range: Option<[Value; 2]>,
    pub first_failure: Option<(u32, Value)>,
}

impl<'a> Watch<'a> {
    pub fn new(check: &'a Check) -> Self {
        Self { check, range: None, first_failure: None }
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
        let verdict = if self.first_failure.is_some() { "FAILED" } else { "held" };
        write!(formatter, "{verdict}  {check}: from {least} to {most}")?;
        for (name, bound) in [("min", check.min), ("max", check.max)] {
            bound.map_or(Ok(()), |bound| write!(formatter, ", {name} {bound}"))?;
        }
        self.first_failure.map_or(Ok(()), |(tick, value)| {
            write!(formatter, "; first broken at tick {tick}, by {value}")
        })
    }
}
