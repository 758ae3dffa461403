//! What one case writes down as it runs.

use std::{any::Any, fmt::Display, panic::Location, sync::Arc};

use super::{
    Figure, Shown, Value, digest::Digest, features::Features, kinds::Symptom, trace::Step,
};

/// Reasons kept for one case. A run that fails on every tick would otherwise keep thousands.
const MOST_FAULTS: usize = 4;

/// Takes the figures, marks, failures and steps of one case.
#[derive(Debug)]
pub struct Record {
    pub(crate) figures: Arc<[Figure]>,
    /// The worst value so far of each declared figure.
    pub(crate) values: Vec<Option<Value>>,
    pub(crate) marks: Vec<String>,
    /// The worst so far of each kind of failure.
    pub(crate) symptoms: Vec<Symptom>,
    pub(crate) features: Arc<Features>,
    /// The places of the features that this case used.
    pub(crate) used: Vec<usize>,
    /// Every reason for failure other than a figure against its limit.
    pub(crate) faults: Vec<String>,
    /// Where the first of them arose.
    pub(crate) origin: Option<String>,
    /// Whether a fault ended the run, so that it accounts for any missing figures.
    pub(crate) is_cut_short: bool,
    pub(crate) digest: Digest,
    pub(crate) step_count: u64,
    /// The steps themselves, kept only when tracing.
    pub(crate) steps: Option<Vec<Step>>,
    /// Kept only when the case is to be viewed.
    pub(crate) shown: Option<Shown>,
}

impl Record {
    pub(crate) fn new(figures: Arc<[Figure]>, features: Arc<Features>) -> Self {
        Record {
            values: vec![None; figures.len()],
            figures,
            marks: Vec::new(),
            symptoms: Vec::new(),
            features,
            used: Vec::new(),
            faults: Vec::new(),
            origin: None,
            is_cut_short: false,
            digest: Digest::new(),
            step_count: 0,
            steps: None,
            shown: None,
        }
    }

    /// Makes ready for another case, keeping the buffers.
    pub(crate) fn clear(&mut self) {
        self.values.fill(None);
        self.marks.clear();
        self.symptoms.clear();
        self.used.clear();
        self.faults.clear();
        self.origin = None;
        self.is_cut_short = false;
        self.step_count = 0;
    }

    /// Records a declared figure. Of several values in one case the worst against the limit is
    /// kept: NaN before all others, and the highest if there is no limit.
    pub fn figure(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        self.digest.bytes(name.as_bytes());
        self.digest.value(value);
        let Some(index) = self.figures.iter().position(|figure| figure.name == name) else {
            return self.fail(format_args!("recorded `{name}`, which is not a declared figure"));
        };
        let limit = self.figures[index].limit;
        let (kept, new) = (&mut self.values[index], Some(value.to_float()));
        if kept.is_none() || limit.severity(new).compare(limit.severity(*kept)).is_gt() {
            *kept = new;
        }
    }

    /// Records `value` for a declared figure and, if it breaks the limit, says in what way: `kind`
    /// is short text that like failures share, and `detail` is a sentence on this one.
    ///
    /// A case may give several kinds for a figure. Of one that it repeats, the worst is kept.
    pub fn kind(&mut self, figure: &str, kind: impl Display, value: f64, detail: impl Display) {
        self.figure(figure, value);
        let Some(place) = self.figures.iter().position(|it| it.name == figure) else { return };
        let (limit, value) = (self.figures[place].limit, Some(Value::F64(value)));
        let severity = limit.severity(value);
        if !severity.fails() {
            return;
        }
        let kind = Symptom::name(kind);
        match self.symptoms.iter_mut().find(|kept| kept.is(place, &kind)) {
            Some(kept) if severity.compare(limit.severity(kept.value)).is_le() => {}
            Some(kept) => *kept = Symptom::new(place, kind, value, detail),
            None => self.symptoms.push(Symptom::new(place, kind, value, detail)),
        }
    }

    /// Notes that this case used a declared feature. It is no part of the case's digest.
    pub fn feature(&mut self, name: &str) {
        match self.features.place(name) {
            Some(place) if self.used.contains(&place) => {}
            Some(place) => self.used.push(place),
            None => self.fail(format_args!("used `{name}`, which is not a declared feature")),
        }
    }

    /// Notes that this case got to a situation of interest. See `ProbeBuilder::must_reach`.
    pub fn reach(&mut self, mark: &str) {
        if !self.marks.iter().any(|reached| reached == mark) {
            self.marks.push(mark.to_owned());
        }
    }

    /// Whether the case is being run for its page, and so whether [`show`](Self::show) keeps anything.
    pub fn is_viewed(&self) -> bool {
        self.shown.is_some()
    }

    /// Hands something to the probe's `ProbeBuilder::view`. It is no part of the case's digest.
    pub fn show(&mut self, thing: impl Any + Send + Sync) {
        if let Some(shown) = &mut self.shown {
            shown.0.push(Box::new(thing));
        }
    }

    /// Fails this case, with a reason. The run goes on. Shrinking keeps to cases that fail at the
    /// same call, whatever their reason says.
    #[track_caller]
    pub fn fail(&mut self, message: impl Display) {
        self.fail_at(Location::caller(), message);
    }

    pub(crate) fn fail_at(&mut self, origin: impl Display, message: impl Display) {
        self.origin.get_or_insert_with(|| origin.to_string());
        // Not the message: it may hold a line number, which moves when a comment is added.
        self.digest.bytes(b"failed");
        if self.faults.len() < MOST_FAULTS {
            let message = message.to_string();
            if !self.faults.contains(&message) {
                self.faults.push(message);
            }
        }
    }

    /// Records the state of one thing at one tick: a value for each column. It always goes into the
    /// case's digest, without allocating, and is kept as a row only by `replay --trace`.
    pub fn step(
        &mut self,
        tick: u64,
        name: &str,
        columns: &'static [&'static str],
        values: &[Value],
    ) {
        if columns.len() != values.len() {
            let (values, columns) = (values.len(), columns.len());
            return self.fail(format_args!(
                "a step of `{name}` has {values} values for {columns} columns"
            ));
        }
        self.step_count += 1;
        self.digest.value(tick);
        self.digest.bytes(name.as_bytes());
        self.digest.value(values.len());
        for &value in values {
            self.digest.value(value);
        }
        if let Some(steps) = &mut self.steps {
            steps.push(Step { tick, name: name.to_owned(), columns, values: values.to_vec() });
        }
    }
}
