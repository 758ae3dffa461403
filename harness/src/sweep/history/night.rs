//! Reads what the history needs of one finished sweep: `run.json` and `summary.csv`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use crate::{
    error::Error,
    probe::{Figure, Value, validate::is_safe_file_name},
    store::{Entry, Manifest, SHRUNK, SUMMARY, input_file},
};

/// Stands for every row of the summary that is no declared figure's.
const OTHER: &str = "(other failures)";

pub(crate) struct Night {
    pub path: PathBuf,
    pub run: Manifest,
    /// By probe.
    pub readings: Vec<(String, Vec<Reading>)>,
}

pub(crate) struct Reading {
    pub figure: Figure,
    pub is_declared: bool,
    pub cases: u64,
    pub failed: u64,
    /// Of the values that were numbers.
    pub worst: Option<f64>,
    /// An early case in which it failed, and why if that was kept.
    pub failure: Option<(u64, Option<String>)>,
    /// The failed cases of its probe that the run names, each with the digest of its inputs if kept.
    pub named: Vec<(u64, Option<String>)>,
}

/// One figure in one run.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    pub night: &'a Night,
    pub reading: &'a Reading,
}

impl Point<'_> {
    pub fn fails(&self) -> bool {
        self.reading.failed > 0
    }
}

#[derive(Deserialize)]
struct Row {
    probe: String,
    figure: String,
    failed: u64,
    min: Option<f64>,
    max: Option<f64>,
    worst_case: Option<u64>,
}

impl Night {
    pub fn read(path: &Path, run: Manifest) -> Result<Night, Error> {
        let file = path.join(SUMMARY);
        let damaged = |problem: String| Error::Damaged { path: file.clone(), problem };
        let bytes = fs::read(&file).map_err(Error::reading(&file))?;
        let rows: Result<Vec<Row>, _> = csv::Reader::from_reader(&*bytes).deserialize().collect();
        let rows = rows.map_err(|error| damaged(error.to_string()))?;
        let mut readings = Vec::new();
        for entry in &run.probes {
            let own: Vec<_> = rows.iter().filter(|row| row.probe == entry.name).collect();
            let read = of_probe(entry, &own).filter(|_| is_safe_file_name(&entry.name));
            let apart = || damaged(format!("its rows of {:?} do not fit run.json", entry.name));
            readings.push((entry.name.clone(), read.ok_or_else(apart)?));
        }
        Ok(Night { path: path.to_owned(), run, readings })
    }

    pub fn of(&self, probe: &str) -> Option<&[Reading]> {
        self.readings.iter().find(|(name, _)| name == probe).map(|(_, readings)| &readings[..])
    }

    pub fn has_the_code_of(&self, other: &Night) -> bool {
        let (ours, theirs) = (&self.run, &other.run);
        // A worker's digest takes in its edits, but not its commit.
        let is_comparable = ours.run.is_none() || ours.source == theirs.source;
        let is_same_program = (ours.source.dirty == Some(false) && ours.source == theirs.source)
            || (is_comparable && ours.executable.is_some() && ours.executable == theirs.executable);
        // An edit to an input file can break or mend a figure as well as a commit can.
        is_same_program && input_file::mismatch(&ours.inputs, &theirs.inputs).is_none()
    }

    /// The scene that `--shrink` left for this probe, or else the case file, and its text.
    pub fn shrunk(&self, probe: &str) -> Option<(PathBuf, String)> {
        ["toml", "case"].into_iter().find_map(|end| {
            let path = self.path.join(SHRUNK).join(format!("{probe}.{end}"));
            fs::read_to_string(&path).ok().map(|text| (path, text))
        })
    }
}

/// `None` if a figure has no row, or the rows and the entry disagree on the verdict.
fn of_probe(entry: &Entry, rows: &[&Row]) -> Option<Vec<Reading>> {
    let ending = entry.result.as_ref()?;
    let (declared, others) = rows.split_at_checked(entry.figures.len())?;
    let first = Vec::from_iter(ending.first_failures.iter().map(|it| (it.case, it.inputs.clone())));
    let mut readings = Vec::new();
    for (figure, row) in entry.figures.iter().map(|it| it.figure()).zip(declared) {
        (row.figure.strip_prefix('\'').unwrap_or(&row.figure) == figure.name).then_some(())?;
        let severity = |x: &f64| figure.limit.severity(Some(Value::F64(*x)));
        let worst =
            row.min.into_iter().chain(row.max).max_by(|a, b| severity(a).compare(severity(b)));
        let blame = format!("{} is ", figure.name);
        let blames = |why: &str| why.split("; ").any(|reason| reason.starts_with(&blame));
        let early = ending.first_failures.iter().find(|failure| blames(&failure.why));
        let early = early.map(|failure| (failure.case, Some(failure.why.clone())));
        let failure = early.or(row.worst_case.map(|case| (case, None)));
        let (cases, failed) = (entry.cases, row.failed);
        let named = first.iter().cloned().chain(row.worst_case.map(|case| (case, None))).collect();
        readings.push(Reading { figure, is_declared: true, cases, failed, worst, failure, named });
    }
    // A name alone is not enough: `c` also begins `crashed`.
    let is_a_limit = |why: &str| {
        let mut rests = readings.iter().filter_map(|it| why.strip_prefix(&it.figure.name));
        rests.any(|rest| rest.starts_with(" is ") || rest.starts_with(" was never recorded"))
    };
    let early = ending.first_failures.iter().find(|failure| !is_a_limit(&failure.why));
    readings.push(Reading {
        figure: Figure::new(OTHER, ""),
        is_declared: false,
        cases: entry.cases,
        failed: others.iter().map(|row| row.failed).max().unwrap_or(0),
        worst: None,
        named: first,
        failure: early.map(|failure| (failure.case, Some(failure.why.clone()))),
    });
    (ending.passed == readings.iter().all(|reading| reading.failed == 0)).then_some(readings)
}
