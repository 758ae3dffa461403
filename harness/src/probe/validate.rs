//! Refuses probes that could not be recorded, or judged, as they are defined.

use std::collections::BTreeSet;

use super::{Figure, Probe, features::MOST_FEATURES, figure::columns};
use crate::error::Error;

const LONGEST_NAME: usize = 80;

/// The most cases of one probe in one run: weeks of work even at a microsecond each.
pub(crate) const MOST_CASES: u64 = 1_000_000_000_000;

pub(crate) fn probes(probes: &[Probe]) -> Result<(), Error> {
    if probes.is_empty() {
        return Err(Error::NoProbes);
    }
    let mut names = BTreeSet::new();
    for probe in probes {
        // Some file systems do not tell `Drops.csv` from `drops.csv`.
        let problem = match names.insert(probe.name().to_ascii_lowercase()) {
            true => problem(probe),
            false => Some("another probe has the same name".into()),
        };
        if let Some(problem) = problem {
            let probe = probe.name().to_owned();
            return Err(Error::BadProbe { probe, problem });
        }
    }
    Ok(())
}

fn problem(probe: &Probe) -> Option<String> {
    let spec = &probe.spec;
    if !is_safe_file_name(&spec.name) {
        return Some(format!(
            "its name becomes a file name, so it takes up to {LONGEST_NAME} ASCII letters, digits, \
             `-`, `_` and `.`, starts with a letter or a digit, and is not a Windows device's"
        ));
    }
    if !spec.cases.iter().all(|count| (1..=MOST_CASES).contains(count)) {
        return Some(format!("every size takes from 1 to {MOST_CASES} cases"));
    }
    let features = &spec.features.names;
    if features.len() > MOST_FEATURES || features.iter().any(String::is_empty) {
        return Some(format!("it takes up to {MOST_FEATURES} features, each with a name"));
    }
    let mut seen = BTreeSet::new();
    let mut header = columns(&spec.figures);
    if let Some(column) = header.find(|column| !seen.insert(column.clone())) {
        return Some(format!("its table would have two columns named `{column}`: rename a figure"));
    }
    spec.figures.iter().find_map(figure_problem)
}

fn figure_problem(figure: &Figure) -> Option<String> {
    let Figure { name, limit, .. } = figure;
    let (low, high) = limit.bounds();
    if name.is_empty() {
        Some("a figure has no name".into())
    } else if ![low, high, figure.goal].into_iter().flatten().all(f64::is_finite) {
        Some(format!("the limit or the goal of `{name}` is not finite"))
    } else if low.zip(high).is_some_and(|(low, high)| low > high) {
        Some(format!("no value of `{name}` can be {limit}"))
    } else {
        None
    }
}

pub(crate) fn is_safe_file_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    );
    name.len() <= LONGEST_NAME
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        && !is_device
}
