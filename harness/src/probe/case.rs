//! Runs one case and judges it.

use std::cmp::Ordering;

use super::{
    Breach, Draw, Figure, Probe, Record, Shown, Value, kinds::Symptom, rounding::brief, trace::Step,
};
use crate::{
    error::Error,
    isolation::{self, CRASHED, Stage, Task},
    wording::counted,
};

pub(crate) const HUNG: &str = "hung: it did not end within --case-timeout";
/// Of one figure, in the line that says why a case failed.
const KINDS_TOLD: usize = 3;
/// A case with a whole mesh in it would scroll its own verdict away.
const MOST_INPUT_CHARACTERS: usize = 4000;

/// Runs cases of one probe, one after another, in the same buffers.
pub(crate) struct Bench<'a> {
    probe: &'a Probe,
    seed: u64,
    record: Record,
}

impl<'a> Bench<'a> {
    pub fn new(probe: &'a Probe, seed: u64) -> Self {
        let record = Record::new(probe.spec.figures.as_slice().into(), probe.spec.features.clone());
        Bench { probe, seed, record }
    }

    /// Keeps every step from here on.
    pub fn keep_steps(&mut self) {
        self.record.steps = Some(Vec::new());
    }

    /// Keeps what the next case shows.
    pub fn keep_shown(&mut self) {
        self.record.shown = Some(Shown::default());
    }

    pub fn run(&mut self, index: u64) -> Case<'_> {
        self.run_on(&mut Draw::new(self.seed, self.probe.name(), index), &[])
    }

    /// The record of a case that is known to hang or to crash, as `why` says. It is not run.
    pub fn lost(&mut self, index: u64, why: &str) -> Case<'_> {
        let record = &mut self.record;
        record.clear();
        record.digest.bytes(match why {
            HUNG => b"hung",
            _ => b"crashed",
        });
        record.faults.push(why.into());
        self.close(index, None, true)
    }

    /// `units` are the numbers with which `draw` was made to start.
    pub fn run_on(&mut self, draw: &mut Draw, units: &[f64]) -> Case<'_> {
        let index = draw.index();
        let task = Task {
            units: units.into(),
            ..Task::new(Stage::Run, self.probe.name(), self.seed, index)
        };
        if let Some(why) = isolation::crash_of(&task) {
            return self.lost(index, why);
        }
        let (record, mut inputs) = (&mut self.record, None);
        record.clear();
        let ran = isolation::catch(&task, || self.probe.code.run(draw, &mut inputs, record));
        if let Err(panic) = &ran {
            record.digest.bytes(b"panicked");
            record.faults.insert(0, panic.clone());
            record.origin = panic.split(": ").next().map(String::from);
        }
        self.close(index, inputs, ran.is_err())
    }

    fn close(&mut self, index: u64, inputs: Option<u64>, was_cut_short: bool) -> Case<'_> {
        let record = &mut self.record;
        let was_cut_short = was_cut_short || record.is_cut_short;
        if self.probe.code.has_examples() {
            give_every_failure_a_kind(record, was_cut_short);
        }
        let figures = &record.figures;
        record.symptoms.sort_by(|a, b| {
            let severity = |it: &Symptom| Some(figures.get(it.figure)?.limit.severity(it.value));
            let worst_first = severity(b).zip(severity(a)).map(|(b, a)| b.compare(a));
            a.figure.cmp(&b.figure).then(worst_first.unwrap_or(Ordering::Equal))
        });
        if let Some(shown) = &mut record.shown {
            let all = record.figures.iter().zip(record.values.iter().copied());
            for (figure, value) in all.filter(|(it, value)| it.limit.severity(*value).fails()) {
                shown.0.push(Box::new(Breach::new(figure, value, None)));
            }
        }
        Case { index, inputs, digest: record.digest.take(), was_cut_short, record }
    }
}

/// `Inputs: …`, or why there are none.
pub(crate) fn inputs_in_words(probe: &Probe, task: &Task, mut draw: Draw) -> String {
    let json = match isolation::catch(task, || probe.code.inputs_as_json(&mut draw)) {
        Ok(Ok(json)) => json,
        Ok(Err(error)) => return format!("The inputs cannot be shown: {error}"),
        Err(why) if why.starts_with(CRASHED) => {
            return format!("There are no inputs: making them {why}");
        }
        Err(_) => return "There are no inputs: making them panicked".into(),
    };
    match json.char_indices().nth(MOST_INPUT_CHARACTERS) {
        Some((cut, _)) => format!("Inputs: {}… ({} bytes in all)", &json[..cut], json.len()),
        None if json == "null" => "Inputs: none".into(),
        None => format!("Inputs: {json}"),
    }
}

fn give_every_failure_a_kind(record: &mut Record, was_cut_short: bool) {
    let Record { figures, values, faults, symptoms, .. } = record;
    for (place, (figure, &value)) in figures.iter().zip(&*values).enumerate() {
        if symptoms.iter().all(|it| it.figure != place)
            && let Some(complaint) = complaint(figure, value, was_cut_short)
        {
            symptoms.push(Symptom::unnamed(place, value, &complaint));
        }
    }
    for fault in faults.iter().map(|message| Symptom::of_fault(figures, message)) {
        if !symptoms.iter().any(|it| it.is(fault.figure, &fault.kind)) {
            symptoms.push(fault);
        }
    }
}

/// What is wrong with a figure's value, if anything.
fn complaint(figure: &Figure, value: Option<Value>, was_cut_short: bool) -> Option<String> {
    let Figure { name, limit, .. } = figure;
    match value {
        // The panic, the crash or the hang is the cause, and the missing figures would only bury it.
        None if was_cut_short => None,
        None => Some(format!("{name} was never recorded")),
        Some(value) if value.to_f64().is_nan() => Some(format!("{name} is NaN")),
        Some(value) if limit.holds(value) => None,
        Some(value) => Some(format!("{name} is {}, and must be {limit}", figure.with_unit(value))),
    }
}

/// A case that has run.
pub(crate) struct Case<'a> {
    pub index: u64,
    /// `None` if the generator panicked, or its case could not be serialized.
    pub inputs: Option<u64>,
    pub digest: u64,
    was_cut_short: bool,
    record: &'a Record,
}

impl Case<'_> {
    /// Each declared figure, and its value if one was recorded.
    pub fn figures(&self) -> impl Iterator<Item = (&Figure, Option<Value>)> {
        self.record.figures.iter().zip(self.record.values.iter().copied())
    }

    pub fn marks(&self) -> &[String] {
        &self.record.marks
    }

    /// Its kinds of failure: by figure, and then worst first.
    pub fn symptoms(&self) -> &[Symptom] {
        &self.record.symptoms
    }

    pub fn declared_figures(&self) -> &[Figure] {
        &self.record.figures
    }

    /// The places of the features that it used.
    pub fn features(&self) -> &[usize] {
        &self.record.used
    }

    pub fn feature_names(&self) -> impl Iterator<Item = &str> {
        self.features().iter().map(|&place| &*self.record.features.names[place])
    }

    pub fn steps(&self) -> &[Step] {
        self.record.steps.as_deref().unwrap_or_default()
    }

    pub fn step_count(&self) -> u64 {
        self.record.step_count
    }

    /// Whether it failed for a reason other than a figure against its limit.
    pub fn has_faults(&self) -> bool {
        !self.record.faults.is_empty()
    }

    pub fn origin(&self) -> Option<&str> {
        self.record.origin.as_deref()
    }

    pub fn ok(&self) -> bool {
        let holds = |(figure, value): (&Figure, _)| !figure.limit.severity(value).fails();
        !self.has_faults() && self.figures().all(holds)
    }

    /// Its view, under a caption that has its verdict.
    pub fn page(&self, probe: &Probe, seed: u64, title: &str) -> Result<String, Error> {
        let (mut draw, nothing) = (Draw::new(seed, probe.name(), self.index), Shown::default());
        let shown = self.record.shown.as_ref().unwrap_or(&nothing);
        let task = Task::new(Stage::View, probe.name(), seed, self.index);
        let view = isolation::catch(&task, || probe.code.view(&mut draw, shown))
            .map_err(Error::ViewPanicked)?
            .ok_or_else(|| Error::NoView(probe.name().to_owned()))?;
        let figure = |(it, value): (&Figure, _)| format!("; {} {}", it.name, brief(it, value));
        Ok(view.html(&match self.ok() {
            true => format!("{title}: passed{}", String::from_iter(self.figures().map(figure))),
            false => format!("{title}: FAILED: {}", self.why()),
        }))
    }

    /// Why it failed, on one line.
    pub fn why(&self) -> String {
        let broken = self.figures().enumerate().filter_map(|(place, (figure, value))| {
            let mut text = complaint(figure, value, self.was_cut_short)?;
            let mut kinds = self.symptoms().iter().filter(|it| it.figure == place && it.is_named);
            for Symptom { kind, detail, .. } in kinds.by_ref().take(KINDS_TOLD) {
                text += &format!(" [{kind}: {detail}]");
            }
            if let more @ 1.. = kinds.count() {
                text += &format!(" [and {}]", counted(more as u64, "more kind"));
            }
            Some(text)
        });
        let reasons: Vec<_> = self.record.faults.iter().cloned().chain(broken).collect();
        reasons.join("; ").replace(char::is_control, " ")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use serde::Serialize;

    use super::*;

    fn inputs(case: impl Serialize + Clone + Send + Sync + 'static) -> u64 {
        let probe = Probe::new("p", "", move |_| case.clone(), |_, _| {}).build();
        Bench::new(&probe, 1).run(0).inputs.unwrap()
    }

    fn digest(run: impl Fn(&mut Record) + Send + Sync + 'static) -> u64 {
        let probe = Probe::new("p", "", |_| (), move |_, record| run(record));
        Bench::new(&probe.figure(Figure::new("f", "")).build(), 1).run(0).digest
    }

    fn step(tick: u64, name: &'static str, value: impl Into<Value>) -> u64 {
        let value = value.into();
        digest(move |record| record.step(tick, name, &["x"], &[value]))
    }

    fn assert_distinct(digests: &[u64]) {
        assert_eq!(BTreeSet::from_iter(digests).len(), digests.len(), "{digests:x?}");
    }

    #[test]
    fn the_inputs_digest_sees_every_bit_and_the_shape_of_the_case() {
        assert_distinct(&[
            inputs(0.0),
            inputs(-0.0),
            inputs(0.0_f32),
            inputs(5e-324),
            inputs(Some(0.0)),
            inputs(None::<f64>),
            inputs(vec![vec![1], vec![2]]),
            inputs(vec![vec![1, 2], vec![]]),
            inputs(["ab", "c"]),
            inputs(["a", "bc"]),
            inputs(BTreeMap::from([("a", 1)])),
            inputs(BTreeMap::from([("b", 1)])),
        ]);
    }

    #[test]
    #[expect(clippy::disallowed_types, reason = "their order is what is tested")]
    fn a_hash_map_or_set_has_one_digest_in_any_order_and_a_list_has_not() {
        use std::collections::{HashMap, HashSet};
        let map = |last| {
            let sets = (0..40).map(|key| (key, HashSet::<_>::from_iter([key, 1, 2, 3, last])));
            inputs(vec![HashMap::<_, _>::from_iter(sets)])
        };
        assert_eq!(map(99), map(99));
        let lists = [[1, 2], [2, 1]].map(|it| inputs(it.map(|x| HashSet::from([x])).to_vec()));
        let swapped = [(1, 2), (2, 1)].map(|entry| inputs(HashMap::from([entry])));
        assert_distinct(&[[map(99), map(98)], lists, swapped].concat());
    }

    #[test]
    fn the_digest_sees_every_bit_of_steps_and_figures() {
        assert_distinct(&[
            digest(|_| {}),
            digest(|record| record.fail("no")),
            digest(|record| record.figure("f", 1.0)),
            digest(|record| record.figure("f", 1.0_f64.next_up())),
            step(0, "a", 0.0),
            step(0, "a", -0.0),
            step(1, "a", 0.0),
            step(0, "b", 0.0),
            step(0, "a", u64::MAX),
            step(0, "a", u64::MAX - 1),
        ]);
    }

    #[test]
    fn one_changed_step_anywhere_in_a_long_run_changes_the_digest() {
        let with_flag_at = |odd_one: u64| {
            digest(move |record| {
                (0..400)
                    .for_each(|tick| record.step(tick, "a", &["x"], &[(tick == odd_one).into()]));
            })
        };
        assert_distinct(&(0..=400).map(with_flag_at).collect::<Vec<_>>());
    }

    #[test]
    fn all_nans_digest_alike() {
        let odd_nan = f64::from_bits(0xfff8_0000_0000_0123);
        assert_eq!(inputs(odd_nan), inputs(f64::NAN));
        assert_eq!(step(0, "a", odd_nan), step(0, "a", f64::NAN));
        assert_eq!(step(0, "a", -f32::NAN), step(0, "a", f32::NAN));
    }

    #[test]
    fn a_failure_says_what_is_wrong_with_each_figure_and_gives_it_only_its_own_kinds() {
        let run = |_: &(), record: &mut Record| {
            record.kind("a", "sinks", 2.0, "at tick 3");
            record.figure("b", f64::NAN);
        };
        let [a, b] = ["a", "b"].map(|name| Figure::new(name, "").at_most(1.0));
        let probe = Probe::new("p", "", |_| (), run).figure(a).figure(b).example(|_, _| None);
        let why = Bench::new(&probe.build(), 1).run(0).why();
        assert!(why.ends_with(" [sinks: at tick 3]; b is NaN"), "{why}");
    }

    #[test]
    fn a_hang_differs_from_a_crash_and_one_crash_not_from_another() {
        let probe = Probe::new("p", "", |_| (), |_, _| {}).build();
        let [hung, aborted, faulted] =
            [HUNG, "SIGABRT", "SIGSEGV"].map(|why| Bench::new(&probe, 1).lost(0, why).digest);
        assert!(hung != aborted && aborted == faulted);
    }
}
