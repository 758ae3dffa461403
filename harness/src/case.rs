//! Runs one case and judges it.

use crate::{Draw, Figure, Probe, Record, Value, panics, trace::Step};

/// Runs cases of one probe, one after another, in the same buffers.
pub(crate) struct Bench<'a> {
    probe: &'a Probe,
    seed: u64,
    record: Record,
}

impl<'a> Bench<'a> {
    pub fn new(probe: &'a Probe, seed: u64) -> Self {
        let record = Record::new(probe.spec.figures.as_slice().into());
        Bench {
            probe,
            seed,
            record,
        }
    }

    /// Keeps every step from here on.
    pub fn keep_steps(&mut self) {
        self.record.steps = Some(Vec::new());
    }

    pub fn run(&mut self, index: u64) -> Case<'_> {
        let record = &mut self.record;
        record.clear();
        let mut draw = Draw::new(self.seed, self.probe.name(), index);
        let mut inputs = None;
        let ran = panics::catch(|| self.probe.code.run(&mut draw, &mut inputs, record));
        if let Err(panic) = &ran {
            record.digest.bytes(b"panicked");
            record.faults.insert(0, panic.clone());
        }
        Case {
            index,
            inputs,
            digest: record.digest.take(),
            panicked: ran.is_err(),
            record,
        }
    }
}

/// A case that has run.
pub(crate) struct Case<'a> {
    pub index: u64,
    /// `None` if the generator panicked, or its case could not be serialized.
    pub inputs: Option<u64>,
    pub digest: u64,
    panicked: bool,
    record: &'a Record,
}

impl Case<'_> {
    /// Each declared figure, and its value if one was recorded.
    pub fn figures(&self) -> impl Iterator<Item = (&Figure, Option<Value>)> {
        self.record
            .figures
            .iter()
            .zip(self.record.values.iter().copied())
    }

    pub fn marks(&self) -> &[String] {
        &self.record.marks
    }

    pub fn steps(&self) -> &[Step] {
        self.record.steps.as_deref().unwrap_or_default()
    }

    /// Whether it failed for a reason other than a figure against its limit.
    pub fn has_faults(&self) -> bool {
        !self.record.faults.is_empty()
    }

    pub fn ok(&self) -> bool {
        let holds = |(figure, value): (&Figure, _)| !figure.limit.severity(value).fails();
        !self.has_faults() && self.figures().all(holds)
    }

    /// Why it failed, on one line.
    pub fn why(&self) -> String {
        let broken = self.figures().filter_map(|(figure, value)| {
            let Figure { name, limit, .. } = figure;
            match value {
                // The panic is the cause, and the missing figures would only bury it.
                None if self.panicked => None,
                None => Some(format!("{name} was never recorded")),
                Some(value) if value.to_f64().is_nan() => Some(format!("{name} is NaN")),
                Some(value) if limit.holds(value) => None,
                Some(value) => Some(format!(
                    "{name} is {}, and must be {limit}",
                    figure.with_unit(value)
                )),
            }
        });
        let reasons: Vec<_> = self.record.faults.iter().cloned().chain(broken).collect();
        reasons.join("; ").replace(char::is_control, " ")
    }
}
